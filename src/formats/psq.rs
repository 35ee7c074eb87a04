//! Piskvork's `.psq`: `Piskvorky 20x20, 11:11, 0`, a line of `X,Y,MILLISECONDS` for each move, and
//! then the players' names. Cells count from 1 at the top left.

use nom::Parser;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, one_of, space0, u32 as whole};
use nom::combinator::opt;
use nom::sequence::{preceded, separated_pair};

use super::{Cause, Record, is_blank};
use crate::api::Board;
use crate::protocol::gomocup::Cell;
use crate::protocol::words::{Parsed, integer};
use crate::rules::notation::quoted;

fn title(input: &str) -> Parsed<'_, &str> {
    preceded(opt(char('"')), tag_no_case("Piskvorky")).parse(input)
}

/// The length of the game at the head of `text`, if one starts there.
pub(super) fn length(text: &str) -> Option<usize> {
    title(text).ok()?;
    let mut starts = text.match_indices('\n').map(|(end, _)| end + 1);
    let is_title = |&start: &usize| title(text[start..].trim_start_matches('\u{feff}')).is_ok();
    Some(starts.find(is_title).unwrap_or(text.len()))
}

/// The width and the height that the title at the head of `text` gives.
fn size(text: &str) -> Option<(u32, u32)> {
    let size = preceded((title, space0), separated_pair(whole, one_of("xX"), whole)).parse(text);
    size.ok().map(|(_, size)| size)
}

/// The spec of the game at the head of `text`. Gomocup ends each of its games with the result and
/// the league, as in `1,Standard2`, and the league's name starts with that of the rule.
pub(super) fn named_game(text: &str) -> Option<String> {
    let (width, height) = size(text)?;
    let last_line = text[..length(text)?].trim_end_matches(is_gap).lines().next_back()?;
    let league = last_line.split_once(is_gap).unwrap_or_default().1.to_ascii_lowercase();
    Some(match (width, height) {
        (15, 15) if league.starts_with("renju") => "renju".to_owned(),
        _ => format!("gomoku:w={width},h={height},exact={}", league.starts_with("standard")),
    })
}

/// Reads one game. The caller uses [`length`] to find where it ends.
pub(super) fn read(board: &Board, text: &str) -> Result<Record, Cause> {
    let mut lines = text.lines().filter(|line| !line.chars().all(is_gap));
    let first = lines.next().unwrap_or_default();
    let (width, height) = size(first).ok_or_else(|| Cause::Psq(quoted(first)))?;
    let frame = board.diagram().grid.frame;
    if !matches!(board.name(), "tictactoe" | "renju")
        || (width, height) != (frame.width, frame.height)
    {
        return Err(Cause::other_game(format!("gomoku:w={width},h={height}"), board));
    }
    let (mut moves, mut has_ended) = (Vec::new(), false);
    for line in lines {
        let numbers = line.split(is_gap).filter(|word| !word.is_empty()).map(integer);
        let square = |x: i128, y: i128| {
            let from_one = |number: i128| u32::try_from(number).ok()?.checked_sub(1);
            Cell { x: from_one(x)?, y: from_one(y)? }.square(frame)
        };
        let bad = || Cause::Psq(quoted(line));
        match numbers.collect::<Option<Vec<_>>>().as_deref() {
            Some(&[x, y] | &[x, y, _]) if !has_ended => {
                moves.push(square(x, y).ok_or_else(bad)?.to_string())
            }
            Some([_, _, _, ..]) => return Err(bad()),
            _ => has_ended = true,
        }
    }
    Record::of_game(board, "startpos", &moves.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Whether `character` separates fields. Semicolons, tabs and quotes appear when a spreadsheet has
/// saved the file.
fn is_gap(character: char) -> bool {
    is_blank(character) || ",;\"".contains(character)
}
