//! The games in a referee's journal: JSON Lines, the settings first.

use serde::Deserialize;

use super::{Cause, Record};
use crate::api::Board;
use crate::rules::notation::quoted;

const FORMAT: u64 = 1;

/// The fields that matter here, of the first line or of a game's.
#[derive(Deserialize)]
struct Fields {
    format: Option<u64>,
    game: Option<String>,
    fen: Option<String>,
    moves: Option<Vec<String>>,
}

/// `None` for a line of settings that are for this game.
pub(super) fn read(board: &Board, line: &str) -> Result<Option<Record>, Cause> {
    let damaged = |error: serde_json::Error| {
        Cause::Journal(error.to_string().replace(" at line 1 column", " at column"))
    };
    match serde_json::from_str(line).map_err(damaged)? {
        Fields { format: Some(FORMAT), game: Some(game), .. } => {
            let is_ours = Board::new(&game).is_ok_and(|named| named.spec() == board.spec());
            let other =
                || Cause::OtherGame { found: quoted(&game), expected: board.spec().to_owned() };
            is_ours.then_some(None).ok_or_else(other)
        }
        Fields { format: Some(FORMAT), moves: None, .. } => Ok(None),
        Fields { format: Some(format), .. } if format != FORMAT => {
            Err(Cause::Journal(format!("this release reads format {FORMAT}, not {format}")))
        }
        Fields { fen, moves: Some(moves), .. } => {
            let mut board = board.clone();
            let setup = board.set_up_from(fen.as_deref(), &moves.join(" "))?;
            Ok(Some(Record::of(board, setup)))
        }
        _ => Err(Cause::Journal("it holds neither settings nor moves".to_owned())),
    }
}
