//! Draws the board and the pieces beside it. Every highlight uses a character as well as a colour,
//! so it works without colour.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Text};
use ratatui::widgets::Widget;

use super::layout::Layout;
use super::pieces;
use super::values::{brief, value_of};
use crate::api::appraisal::Value;
use crate::rules::diagram::{Diagram, FORBIDDEN, Reserve};
use crate::rules::grid::EMPTY;
use crate::rules::{Side, Square};

const BLACK: Color = Color::Indexed(16);
const WHITE: Color = Color::Indexed(231);
const YELLOW: Color = Color::Indexed(220);
const FELT: Style = Style::new().fg(Color::Indexed(151)).bg(Color::Indexed(29));
const FELT_LINES: Color = Color::Indexed(22);
const TABLE: Style = Style::new().fg(BLACK).bg(Color::Indexed(223));
const TABLE_LINES: Color = Color::Indexed(137);

/// The cells and pieces to highlight.
#[derive(Default)]
pub struct Marks {
    pub legal: Vec<Square>,
    pub last: Option<Square>,
    pub hint: Option<Square>,
    pub cursor: Option<Square>,
    /// In Quarto, the cell chosen for the piece in hand, while the player is still choosing the
    /// piece to give.
    pub placed: Option<Square>,
    pub hinted_piece: Option<char>,
    pub piece_cursor: Option<char>,
    /// The value of moving to each cell, best first.
    pub values: Vec<(Square, Value)>,
    /// The value of giving each piece to the opponent.
    pub piece_values: Vec<(char, Value)>,
}

/// The characters on both sides of a cell's symbol, and the colour behind them.
#[derive(Clone, Copy)]
struct Mark(char, char, Option<Color>);

const NO_MARK: Mark = Mark(' ', ' ', None);
const LAST: Mark = Mark('[', ']', None);
const WINNING: Mark = Mark('*', '*', Some(Color::Indexed(209)));
const HINT: Mark = Mark('?', '?', Some(Color::Indexed(117)));
const CURSOR: Mark = Mark('>', '<', Some(YELLOW));

impl Mark {
    fn around(self, symbol: char) -> String {
        String::from_iter([self.0, symbol, self.1])
    }

    fn over(self, style: Style) -> Style {
        self.2.map_or(style, |colour| style.fg(BLACK).bg(colour))
    }
}

pub fn side_style(side: Side) -> Style {
    let (behind, ink) = side.arrange(BLACK, WHITE);
    Style::new().fg(ink).bg(behind).bold()
}

pub fn draw(layout: &Layout, diagram: &Diagram, marks: &Marks, screen: &mut Buffer) {
    let in_hand = diagram.reserve.as_ref().and_then(|reserve| reserve.in_hand);
    let (ground, lines) =
        if diagram.reserve.is_some() { (TABLE, TABLE_LINES) } else { (FELT, FELT_LINES) };
    screen.set_style(layout.board, ground.fg(lines));
    if layout.scale.has_lines {
        draw_grid(layout, screen);
    }
    draw_labels(layout, diagram, screen);
    for (square, symbol) in diagram.grid.cells() {
        let here = Some(square);
        let mark = match () {
            () if diagram.winning.contains(&square) => WINNING,
            () if marks.cursor == here => CURSOR,
            () if marks.hint == here => HINT,
            () if marks.placed.or(marks.last) == here => LAST,
            () => NO_MARK,
        };
        let area = layout.cell(square);
        let symbol = if marks.placed == here { in_hand.unwrap_or(symbol) } else { symbol };
        let side = [Side::First, Side::Second].into_iter().find(|side| side.symbol() == symbol);
        screen.set_style(area, mark.over(side.map_or(ground, side_style)));
        let text = match symbol {
            _ if let Some(value) = value_of(&marks.values, square) => {
                let is_best = value == marks.values[0].1 && marks.cursor != here;
                // Without grid lines, shade alternate cells so that neighbouring values stay
                // distinct.
                let is_shaded = !layout.scale.has_lines && (square.column + square.row) % 2 == 0;
                let style = match () {
                    () if is_best => HINT.over(ground),
                    () if is_shaded && mark.2.is_none() => ground.bg(lines),
                    () => Style::new(),
                };
                // A value fills the cell, so show the cursor by underlining instead of by brackets.
                let style = if marks.cursor == here { style.underlined() } else { style };
                screen.set_style(area, style.bold());
                brief(value, area.width.into())
            }
            EMPTY if diagram.forbidden.contains(&square) => mark.around(FORBIDDEN),
            EMPTY if marks.legal.contains(&square) => mark.around('•'),
            EMPTY => mark.around(if layout.scale.has_lines { ' ' } else { '.' }),
            _ if side.is_some() => mark.around(symbol.to_ascii_uppercase()),
            _ if diagram.reserve.is_some() => {
                pieces::draw(symbol, mark.around(symbol), area, screen);
                continue;
            }
            // Anything else is a blocked cell.
            _ if mark.2.is_none() => "▒".repeat(area.width.into()),
            _ => mark.around('▒'),
        };
        let x = area.x + area.width.saturating_sub(text.chars().count() as u16) / 2;
        screen.set_stringn(x, area.y + area.height / 2, text, area.width.into(), Style::new());
    }
}

fn draw_grid(layout: &Layout, screen: &mut Buffer) {
    const CROSSINGS: [[char; 3]; 3] = [['┌', '┬', '┐'], ['├', '┼', '┤'], ['└', '┴', '┘']];
    let Layout { board, scale, .. } = *layout;
    let third =
        |offset: u16, length: u16| usize::from(offset > 0) + usize::from(offset == length - 1);
    for at in board.positions() {
        let (x, y) = (at.x - board.x, at.y - board.y);
        screen[at].set_char(match (x % scale.width, y % scale.height) {
            (0, 0) => CROSSINGS[third(y, board.height)][third(x, board.width)],
            (0, _) => '│',
            (_, 0) => '─',
            _ => ' ',
        });
    }
}

fn draw_labels(layout: &Layout, diagram: &Diagram, screen: &mut Buffer) {
    for row in 0..layout.frame.height {
        let cell = layout.cell(Square { column: 0, row });
        screen.set_string(0, cell.y + cell.height / 2, format!("{:>2}", row + 1), Style::new());
    }
    for column in 0..layout.frame.width {
        let (cell, label) = (layout.cell(Square { column, row: 0 }), diagram.column_label(column));
        let x = cell.x + cell.width / 2 + 1 - label.len() as u16;
        // If labels touch each other, alternate their style so that they can be told apart.
        let is_crowded = label.len() as u16 >= layout.scale.width && column % 2 == 0;
        let style = if is_crowded { Style::new().reversed() } else { Style::new() };
        screen.set_string(x, layout.board.bottom(), label, style);
    }
}

/// Draws the unused pieces, each in its place among `slots`, and the piece in hand.
pub fn draw_reserve(
    layout: &Layout,
    reserve: &Reserve,
    slots: &[char],
    marks: &Marks,
    screen: &mut Buffer,
) {
    screen.set_style(layout.reserve, TABLE);
    for (slot, &piece) in slots.iter().enumerate() {
        let mark = match Some(piece) {
            here if marks.piece_cursor == here => CURSOR,
            here if marks.hinted_piece == here => HINT,
            _ => NO_MARK,
        };
        let area = layout.slot(slot);
        screen.set_style(area, mark.over(TABLE));
        if reserve.unused.contains(&piece) {
            let value = value_of(&marks.piece_values, piece);
            let valued = value.map(|value| format!("{piece}{}{}", mark.0, brief(value, 3)));
            pieces::draw(piece, valued.unwrap_or_else(|| mark.around(piece)), area, screen);
        } else {
            Text::from(format!("\n{}", mark.around(' '))).centered().render(area, screen);
        }
    }
    let in_hand = if marks.placed.is_none() { reserve.in_hand } else { None };
    if let Some(piece) = marks.piece_cursor.filter(|it| reserve.unused.contains(it)).or(in_hand) {
        let area = layout.hand();
        let title = if in_hand.is_some() { "To place" } else { "To give" };
        let mut lines = vec![Line::from(""), Line::styled(title, Style::new().bold())];
        lines.resize(6, Line::from(""));
        lines.extend(pieces::attributes(piece).map(Line::from));
        Text::from(lines).centered().render(area, screen);
        pieces::draw(piece, piece.to_string(), Rect { y: area.y + 3, height: 3, ..area }, screen);
    }
}
