//! WTHOR's `.wtb`, the binary archive of Othello tournament games.
//!
//! It is decoded into one line of moves per game, so a game's line number is its number in the
//! file.

use super::Cause;
use crate::rules::Square;

const HEADER_BYTES: usize = 16;
const GAME_BYTES: usize = 68;
/// The offset of the moves in a game record, after the tournament, the players and two scores.
const MOVES_AT: usize = 8;
/// The bytes that fill a record after its last move: 0, or 92 in files that Edax wrote.
const PADDING: [u8; 2] = [0, 92];

/// Whether the file's name and first bytes show it to be WTHOR. The first byte of a WTHOR file is
/// the century of its date.
pub(super) fn starts(name: &str, bytes: &[u8]) -> bool {
    let is_binary = bytes.iter().take(HEADER_BYTES).any(|&byte| byte == 0);
    matches!(bytes, [19 | 20, ..]) || (is_binary && name.to_ascii_lowercase().ends_with(".wtb"))
}

#[derive(Default)]
pub(super) struct Decoder {
    /// Bytes that are not yet a whole header or game.
    pending: Vec<u8>,
    /// The number of games that the header declares, once it has been read.
    promised: Option<usize>,
    games: usize,
}

impl Decoder {
    /// Returns one line of moves for each game that `bytes` completes. An empty `bytes` means the
    /// end of the file.
    pub(super) fn decode(&mut self, bytes: &[u8]) -> Result<String, Cause> {
        if bytes.is_empty() {
            return self.check_end().map(|()| String::new());
        }
        self.pending.extend(bytes);
        if self.promised.is_none() {
            let Some(header) = self.pending.first_chunk() else { return Ok(String::new()) };
            self.promised = Some(count_of_games(header)?);
            self.pending.drain(..HEADER_BYTES);
        }
        let (games, rest) = self.pending.as_chunks();
        self.games += games.len();
        let lines = games.iter().map(move_list).collect();
        self.pending = rest.to_vec();
        Ok(lines)
    }

    fn check_end(&self) -> Result<(), Cause> {
        let cause = match self.promised {
            Some(promised) if promised != self.games => {
                format!("its header promises {promised} games, and it holds {}", self.games)
            }
            // Allow a trailing 0x1a, the end-of-file marker of DOS.
            Some(_) if matches!(self.pending[..], [] | [0x1a]) => return Ok(()),
            _ => "it is cut short".to_owned(),
        };
        Err(Cause::Wthor(cause))
    }
}

fn count_of_games(header: &[u8; HEADER_BYTES]) -> Result<usize, Cause> {
    let [_, _, _, _, a, b, c, d, names_low, names_high, _, _, size, puzzles, ..] = *header;
    let games = u32::from_le_bytes([a, b, c, d]) as usize;
    let found = match size {
        _ if puzzles == 1 => "WTHOR's file of puzzles",
        _ if games == 0 && [names_low, names_high] != [0, 0] => {
            "WTHOR's list of players or tournaments"
        }
        0 | 8 => return Ok(games),
        10 => "a WTHOR file for the 10x10 board",
        _ => return Err(Cause::Wthor(format!("its header gives a board of size {size}"))),
    };
    Err(Cause::Unsupported(found, "only .wtb files of 8x8 games are"))
}

/// Each move is stored as `10 * row + column`, both counted from 1. Passes are omitted.
fn move_list(game: &[u8; GAME_BYTES]) -> String {
    let moves = &game[MOVES_AT..];
    let last = moves.iter().rposition(|byte| !PADDING.contains(byte));
    let played = &moves[..last.map_or(0, |last| last + 1)];
    let name = |&byte: &u8| match (u32::from(byte % 10), u32::from(byte / 10)) {
        (column @ 1..=8, row @ 1..=8) => {
            format!(" {}", Square { column: column - 1, row: row - 1 })
        }
        _ => format!(" byte-{byte}"),
    };
    format!("startpos{}\n", played.iter().map(name).collect::<String>())
}
