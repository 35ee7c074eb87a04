//! Reads a journal as a file of positions. Each line stands alone, so an excerpt works too.

use serde::Deserialize;

use super::error::describe_damage;
use super::header::check_format;
use crate::api::Board;
use crate::formats::{Cause, Record};
use crate::rules::notation::quoted;

/// The fields that this reader needs, from either the header or a game's line.
#[derive(Deserialize)]
struct Fields {
    format: Option<u64>,
    game: Option<String>,
    fen: Option<String>,
    moves: Option<Vec<String>>,
    first: Option<String>,
    second: Option<String>,
}

/// The spec of the game, if `line` is a journal's header.
pub fn named_game(line: &str) -> Option<String> {
    serde_json::from_str::<Fields>(line).ok()?.game
}

/// Reads one line. Returns `None` for the header, after checking that it names this game.
pub fn read(board: &Board, line: &str) -> Result<Option<Record>, Cause> {
    let fields: Fields =
        serde_json::from_str(line).map_err(|it| Cause::Journal(describe_damage(&it)))?;
    fields.format.map_or(Ok(()), check_format).map_err(Cause::Journal)?;
    match fields {
        Fields { format: Some(_), game: Some(game), .. } => {
            let is_ours = Board::new(&game).is_ok_and(|named| named.spec() == board.spec());
            let other =
                || Cause::OtherGame { found: quoted(&game), expected: board.spec().to_owned() };
            is_ours.then_some(None).ok_or_else(other)
        }
        Fields { format: Some(_), moves: None, .. } => Ok(None),
        Fields { fen, moves: Some(moves), first, second, .. } => {
            let mut board = board.clone();
            let setup = board.set_up_from(fen.as_deref(), &moves.join(" "))?;
            let names = [("first", first), ("second", second)].into_iter();
            let tags = names.filter_map(|(key, name)| Some((key.to_owned(), name?))).collect();
            Ok(Some(Record { tags, ..Record::of(board, setup) }))
        }
        _ => Err(Cause::Journal("it holds neither settings nor moves".to_owned())),
    }
}
