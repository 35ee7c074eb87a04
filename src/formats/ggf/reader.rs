//! Reads games in GGF, with their clocks.

use std::time::Duration;

use nom::Parser;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{alpha1, char, digit0, multispace0, space0};
use nom::multi::many0;
use nom::sequence::{delimited, preceded, terminated};

use crate::api::Board;
use crate::formats::{Cause, Record};
use crate::protocol::words::{Parsed, keyword, seconds};
use crate::rules::Side;
use crate::rules::notation::quoted;

/// A game and its clocks.
pub struct Game {
    pub record: Record,
    /// The clocks of the first and second players; `None` if the game is not timed.
    pub clocks: [Option<Clock>; 2],
}

/// One player's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub left: Duration,
    pub increment: Duration,
}

impl Clock {
    /// Reads `TIME[/INCREMENT[/EXTENSION]]`. A time of zero means no clock.
    fn parse(text: &str) -> Option<Self> {
        let mut fields = text.split('/').map(time);
        let left = fields.next()?.filter(|left| !left.is_zero())?;
        Some(Self { left, increment: fields.next().flatten().unwrap_or_default() })
    }

    /// Accounts for a move that took `time`.
    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.saturating_sub(time).saturating_add(self.increment);
    }
}

/// Splits `MOVE[/EVAL[/TIME]]` into the move and the time that it took.
pub fn timed_move(text: &str) -> (&str, Duration) {
    let mut fields = text.split('/');
    (fields.next().unwrap_or_default().trim(), fields.nth(1).and_then(time).unwrap_or_default())
}

/// Reads `[[HOURS:]MINUTES:]SECONDS`.
fn time(text: &str) -> Option<Duration> {
    let add = |sum: Duration, part: &str| Some(sum * 60 + seconds(part.trim())?);
    text.splitn(3, ':').try_fold(Duration::ZERO, add)
}

/// Parses the start of a game. In archives, a line may begin with a count of its games.
fn opening(input: &str) -> Parsed<'_, &str> {
    preceded((digit0, space0), tag("(;")).parse(input)
}

fn properties(input: &str) -> Parsed<'_, Vec<(&str, &str)>> {
    let value = delimited(char('['), take_till(|c| c == ']'), char(']'));
    terminated(many0(preceded(multispace0, (alpha1, value))), multispace0).parse(input)
}

/// The length in bytes of the game at the start of `text`, if there is one.
///
/// A truncated or malformed game extends to the start of the next game.
pub fn length(text: &str) -> Option<usize> {
    let (body, _) = opening(text).ok()?;
    let own = body.find("(;").map_or(body, |next| &body[..next]);
    let unread = terminated(properties, tag(";)")).parse(own).map_or(0, |(rest, _)| rest.len());
    Some(text.len() - body.len() + own.len() - unread)
}

pub fn read(board: &Board, text: &str) -> Result<Game, Cause> {
    let (rest, properties) =
        preceded(opening, properties).parse(text).map_err(|_| Cause::Ggf(quoted(text)))?;
    match rest.trim() {
        ";)" => {}
        _ if !rest.contains(";)") => return Err(Cause::GgfCutShort),
        _ => return Err(Cause::Ggf(quoted(rest))),
    }
    let property = |name: &str| {
        properties
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|found| found.1.trim())
    };
    check_rules(board, property("GM").unwrap_or("Othello"), property("TY").unwrap_or("8"))?;
    let clock = |name| property(name).or(property("TI")).and_then(Clock::parse);
    let mut game =
        Game { record: start(board, property("BO"))?, clocks: [clock("TB"), clock("TW")] };
    let tag = |name: &str| Some((name.to_owned(), property(name)?.to_owned()));
    game.record.tags = ["PB", "PW", "RE"].into_iter().filter_map(tag).collect();
    let moves = properties.iter().filter_map(|&(key, value)| match key {
        "B" | "b" => Some((Side::First, value)),
        "W" | "w" => Some((Side::Second, value)),
        _ => None,
    });
    for (number, (side, text)) in (1..).zip(moves) {
        let (word, time) = timed_move(text);
        game.record.play_as(side, word, number)?;
        game.clocks[side.index()].iter_mut().for_each(|clock| clock.spend(time));
    }
    Ok(game)
}

/// Checks that the record is of ordinary Othello. An `a` in `kind` means anti-Othello, where fewer
/// discs win.
fn check_rules(board: &Board, name: &str, kind: &str) -> Result<(), Cause> {
    let found = match Board::new(name) {
        Ok(_) if kind.contains(['a', 'A']) => "anti-Othello",
        Ok(named) if named.spec() == board.spec() && named.name() == "othello" => return Ok(()),
        _ => name,
    };
    Err(Cause::OtherGame { found: quoted(found), expected: board.spec().to_owned() })
}

fn start(board: &Board, setting: Option<&str>) -> Result<Record, Cause> {
    let mut record = Record::new(board, "startpos")?;
    if let Some(setting) = setting {
        let (cells, _) = keyword("8").parse(setting).map_err(|_| {
            let size = setting.split_whitespace().next().unwrap_or_default();
            Cause::OtherGame {
                found: format!("size {}", quoted(size)),
                expected: "size 8".to_owned(),
            }
        })?;
        let usual = record.board.fen();
        record.fen =
            record.board.set_up_from(Some(cells.trim()), "")?.fen.filter(|fen| *fen != usual);
    }
    Ok(record)
}
