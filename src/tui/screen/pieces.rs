//! Draws Quarto pieces so that all four attributes are visible without colour.
//!
//! A piece is a hex digit. Its bits, from the least significant, mean tall, square, dark and
//! hollow.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::text::{Line, Text};
use ratatui::widgets::Widget;

const WOOD: Color = Color::Indexed(94);
const ATTRIBUTES: [[&str; 2]; 4] =
    [["short", "tall"], ["round", "square"], ["light", "dark"], ["solid", "hollow"]];

fn bits(piece: char) -> [bool; 4] {
    [0, 1, 2, 3].map(|bit| piece.to_digit(16).unwrap_or(0) >> bit & 1 == 1)
}

pub fn attributes(piece: char) -> [&'static str; 4] {
    std::array::from_fn(|bit| ATTRIBUTES[bit][usize::from(bits(piece)[bit])])
}

/// The two text lines that draw a piece. The upper line is empty for a short piece.
fn picture(piece: char) -> [String; 2] {
    let [is_tall, is_square, is_dark, is_hollow] = bits(piece);
    let (left, right) = if is_square { ('[', ']') } else { ('(', ')') };
    let fill = if is_dark { '█' } else { '░' };
    let line = |middle| String::from_iter([left, fill, middle, fill, right]);
    let top = line(if is_hollow { 'o' } else { fill });
    if is_tall { [top, line(fill)] } else { [String::new(), top] }
}

/// Draws the piece in the first two lines of `area`, and `label` under it.
pub fn draw(piece: char, label: String, area: Rect, screen: &mut Buffer) {
    let [upper, lower] = picture(piece).map(|line| Line::styled(line, WOOD));
    Text::from(vec![upper, lower, Line::from(label)]).centered().render(area, screen);
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn all_sixteen_pieces_differ_without_colour_or_label() {
        assert_eq!("0123456789abcdef".chars().map(picture).collect::<HashSet<_>>().len(), 16);
        assert_eq!(picture('0'), ["", "(░░░)"]);
        assert_eq!(picture('f'), ["[█o█]", "[███]"]);
        assert_eq!(attributes('9'), ["tall", "round", "light", "hollow"]);
    }
}
