//! Draws the players, with their clocks and what the engines think, and the moves.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use super::board::side_style;
use crate::referee::game::history::History;
use crate::rules::Side;
use crate::tui::session::Session;

pub fn draw(session: &Session, area: Rect, screen: &mut Buffer) {
    let width = usize::from(area.width);
    let mut lines = Vec::new();
    for side in [Side::First, Side::Second] {
        lines.push(player_line(session, side, width));
        if !session.seat(side).is_person() {
            let opinion = session.opinion(side);
            lines.push(Line::from(format!("      {opinion}")));
            lines.push(Line::from(format!("      {}", fitting(&opinion.line, width - 6))).dim());
        }
    }
    lines.push(Line::default());
    let moves = move_lines(session.history(), width);
    let room = usize::from(area.height).saturating_sub(lines.len());
    lines.extend(moves[moves.len().saturating_sub(room)..].iter().cloned().map(Line::from));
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

/// The moves, numbered in twos, in columns that fill `width`.
fn move_lines(history: &History, width: usize) -> Vec<String> {
    let skipped = std::iter::repeat_n("..", history.start().side().index());
    let moves: Vec<&str> =
        skipped.chain(history.plies().iter().map(|it| it.text.as_str())).collect();
    let entry = |(number, pair): (usize, &[&str])| {
        format!("{:>3}. {:<4} {:<4}", number + 1, pair[0], pair.get(1).unwrap_or(&""))
    };
    let entries: Vec<String> = moves.chunks(2).enumerate().map(entry).collect();
    let columns = entries.first().map_or(1, |entry| (width / entry.len()).max(1));
    entries.chunks(columns).map(<[String]>::concat).collect()
}
