//! Draws the side panel: the players, their clocks, the engines' scores, and the move list.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use super::board::side_style;
use crate::play::session::Session;
use crate::rules::Side;

pub fn draw(session: &Session, shows_lines: bool, area: Rect, screen: &mut Buffer) {
    let width = usize::from(area.width);
    let mut lines = Vec::new();
    for side in [Side::First, Side::Second] {
        lines.push(player_line(session, side, width));
        if !session.seat(side).is_person() {
            let opinion = session.opinion(side);
            lines.push(Line::from(format!("      {opinion}")));
            let expected = if shows_lines { fitting(&opinion.line, width - 6) } else { "" };
            lines.push(Line::from(format!("      {expected}")).dim());
        }
    }
    lines.push(Line::default());
    let (moves, present) = move_lines(session, width);
    let room = usize::from(area.height).saturating_sub(lines.len());
    // Scroll so that the current move is in the middle, but not past the end of the list.
    let hidden = moves.len().saturating_sub(room).min(present.saturating_sub(room / 2));
    lines.extend(moves.into_iter().skip(hidden));
    Text::from(lines).render(area, screen);
}

fn player_line(session: &Session, side: Side, width: usize) -> Line<'static> {
    let board = session.board();
    let points = board.diagram().points.map(|points| format!(" {:>2}", points[side.index()]));
    let figures = format!("{}  {}", points.unwrap_or_default(), clock(session.clock(side)));
    let room = width.saturating_sub(6 + figures.len());
    Line::from(vec![
        Span::from(if side == board.side() && !session.is_over() { "> " } else { "  " }),
        Span::styled(format!(" {} ", side.symbol().to_ascii_uppercase()), side_style(side)),
        Span::from(format!(" {:<room$.room$}", session.seat(side).name)).bold(),
        Span::from(figures),
    ])
}

fn clock(time: Duration) -> String {
    let seconds = time.as_secs();
    format!("{}:{:02}.{}", seconds / 60, seconds % 60, time.subsec_millis() / 100)
}

/// As many of the first words as fit in `width`.
fn fitting(words: &str, width: usize) -> &str {
    let ends = words.match_indices(' ').map(|(at, _)| at).chain([words.len()]);
    &words[..ends.take_while(|&end| end <= width).last().unwrap_or(0)]
}

/// Lays the moves out in numbered pairs, in as many columns as fit `width`. Also returns the index
/// of the line that holds the current move.
fn move_lines(session: &Session, width: usize) -> (Vec<Line<'static>>, usize) {
    const ENTRY_WIDTH: usize = 14;
    let game = session.whole_game();
    let skipped = game.start().side().index();
    let played = skipped + session.history().plies().len();
    let words = std::iter::repeat_n("..", skipped).chain(game.plies().iter().map(|it| &*it.text));
    let plies_in_a_line = 2 * (width / ENTRY_WIDTH).max(1);
    let mut lines = vec![Line::default(); (skipped + game.plies().len()).div_ceil(plies_in_a_line)];
    for (ply, word) in words.enumerate() {
        let line = &mut lines[ply / plies_in_a_line];
        line.push_span(if ply % 2 == 0 { format!("{:>3}. ", ply / 2 + 1) } else { " ".to_owned() });
        let word = Span::from(format!("{word:<4}"));
        line.push_span(match () {
            () if ply >= played => word.dim(),
            () if ply + 1 == played && session.is_browsing() => word.reversed(),
            () => word,
        });
    }
    (lines, played.saturating_sub(1) / plies_in_a_line)
}
