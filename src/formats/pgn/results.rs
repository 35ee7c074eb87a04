//! Reads who played and who won from the tags of any PGN, whatever its game.

use nom::Parser;
use nom::multi::many0_count;
use nom::sequence::preceded;

use super::reader::{ignored, length, tag_pair};
use crate::formats::journal::record::GameResult;
use crate::formats::tags::unescaped;
use crate::rules::notation::quoted;
use crate::text::printable;

const TAGS: [&str; 3] = ["White", "Black", "Result"];

pub struct Played {
    pub white: String,
    pub black: String,
    /// `None` if the game was not finished.
    pub result: Option<GameResult>,
}

/// Passes each game of `text` to `take`. An error has the line on which its game begins.
pub fn read_results(text: &str, mut take: impl FnMut(Played)) -> Result<(), (usize, String)> {
    let mut unread = text;
    loop {
        let start = many0_count(ignored).parse(unread).map_or(unread, |(rest, _)| rest);
        if start.is_empty() {
            return Ok(());
        }
        let (values, rest) = heading(start);
        let line = || 1 + text[..text.len() - start.len()].matches('\n').count();
        take(played(values).map_err(|cause| (line(), cause))?);
        // A game may consist of tags alone.
        let is_bare = tag_pair(rest.trim_start()).is_ok();
        unread = if is_bare { rest } else { &rest[length(rest)..] };
    }
}

/// The values of [`TAGS`] in the game at the head of `text`, and what follows its tags.
fn heading(mut text: &str) -> ([Option<&str>; 3], &str) {
    let mut values = [None; 3];
    while let Ok((rest, (name, value))) = preceded(many0_count(ignored), tag_pair).parse(text) {
        match TAGS.iter().position(|tag| tag.eq_ignore_ascii_case(name)) {
            Some(place) if values[place].is_some() => break,
            Some(place) => values[place] = Some(value),
            None => {}
        }
        text = rest;
    }
    (values, text)
}

fn played(values: [Option<&str>; 3]) -> Result<Played, String> {
    let [white, black, result] = [0, 1, 2].map(|place| {
        let value = values[place].map(|value| printable(unescaped(value).trim()));
        value.ok_or_else(|| format!("this game has no readable tag [{} \"...\"]", TAGS[place]))
    });
    let (white, black) = (white?, black?);
    let result = match result?.as_str() {
        "1-0" => Some(GameResult::P1Win),
        "0-1" => Some(GameResult::P2Win),
        "1/2-1/2" | "½-½" => Some(GameResult::Draw),
        "*" => None,
        other => return Err(format!("the result {} is not 1-0, 0-1, 1/2-1/2 or *", quoted(other))),
    };
    Ok(Played { white, black, result })
}
