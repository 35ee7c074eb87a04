//! Saves a session's game as PGN, without ever overwriting a file.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::session::Session;
use crate::formats::{Casual, pgn};
use crate::rules::Side;
use crate::text::printable;

/// Saves the game in `folder`, as `path` or else under the first unused name such as
/// `othello-1.pgn`. Returns a message for the user, on success or failure.
pub fn save(session: &Session, folder: &Path, path: Option<&str>) -> Result<String, String> {
    let title = session.board().title();
    let game = title.split(':').next().unwrap_or_default();
    let mut number = 1_u64;
    loop {
        let name = path.map_or_else(|| format!("{game}-{number}.pgn"), str::to_owned);
        match write(session, &folder.join(&name)) {
            Ok(()) => return Ok(format!("Saved as {}, in PGN", printable(&name))),
            Err(error) if error.kind() == ErrorKind::AlreadyExists && path.is_none() => number += 1,
            Err(error) => return Err(format!("cannot save as {}: {error}", printable(&name))),
        }
    }
}

fn write(session: &Session, path: &Path) -> io::Result<()> {
    let mut text = Vec::new();
    pgn::write_casual(&mut text, &to_save(session))?;
    File::create_new(path)?.write_all(&text)
}

/// The whole game, with the settings needed to resume it.
pub fn to_save(session: &Session) -> Casual<'_> {
    let (history, sides) = (session.whole_game(), [Side::First, Side::Second]);
    Casual {
        names: sides.map(|side| session.seat(side).name.as_str()),
        start: history.start(),
        fen: history.fen(),
        moves: history.plies().iter().map(|ply| ply.text.as_str()).collect(),
        outcome: session.outcome(),
        tags: session.terms().tags(sides.map(|side| session.latest_clock(side))),
    }
}
