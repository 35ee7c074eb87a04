//! Finds out which game a file holds, if the file says so.

use super::{Cause, SourceError, Stream, ggf, is_blank, journal, pgn, psq, sgf};
use crate::api::Board;

/// How much of a file is searched for the name of its game.
const MAX_HEAD_BYTES: usize = 1 << 20;

impl Stream {
    /// The game that the file's first record names. The text that this reads is not consumed.
    pub fn named_game(&mut self) -> Result<Option<Board>, SourceError> {
        loop {
            let goes_on = self.read_ahead()?;
            let head = self.ahead().trim_start_matches(is_blank);
            // A Piskvork game names its rule in its last line.
            if goes_on && head.len() <= MAX_HEAD_BYTES && psq::length(head) == Some(head.len()) {
                continue;
            }
            let named = if self.is_wthor() { Board::new("othello").ok() } else { named_by(head) };
            // A line of moves is a whole record, so there is no more to wait for.
            let is_plain = head.starts_with(char::is_alphanumeric);
            if named.is_some() || is_plain || !goes_on || head.len() > MAX_HEAD_BYTES {
                return Ok(named);
            }
        }
    }
}

fn named_by(text: &str) -> Option<Board> {
    let spec = if pgn::has_tags(text) {
        let game = &text[pgn::preamble(text)..];
        return pgn::named_game(&game[..pgn::length(game)]);
    } else if let Some(length) = sgf::length(text) {
        let is_it = |game: &Board| {
            !matches!(sgf::read(game, &text[..length]), Err(Cause::OtherGame { .. }))
        };
        let games = sgf::possible_games(text);
        return games.iter().filter_map(|spec| Board::new(spec).ok()).find(is_it);
    } else if ggf::length(text).is_some() {
        "othello".to_owned()
    } else if let Some(spec) = psq::named_game(text) {
        spec
    } else {
        journal::named_game(text.lines().next()?)?
    };
    Board::new(&spec).ok()
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::formats::Records;

    #[test]
    fn each_format_names_its_game_and_is_still_read_whole() {
        for (text, game) in [
            ("; mine\n[Event \"e\"]\n[Game \"connect:w=8\"]\n\n1. 4 8 *", "connect:w=8"),
            ("[Variant \"cfour\"]\n\n1. P@d1 P@d2 *", "connect"),
            ("(;GM[2]FF[4];B[fe];W[df])", "othello"),
            ("(;GM[4]SZ[13];B[fe];W[df])", "gomoku:w=13,h=13"),
            ("(;GM[4]SZ[15]RU[1];B[fe];W[df])", "gomoku:exact=true"),
            ("(;GM[4]SZ[15]RU[Renju];B[hh];W[hi])", "renju"),
            ("(;GM[Othello]TY[8]B[f5]W[d6];)", "othello"),
            ("Piskvorky 20x20, 11:11, 0\n10,10,0\n11,11,0", "gomoku:w=20,h=20"),
            (
                "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,0\na\nb\n-1\n1,Standard2\r\n",
                "gomoku:exact=true",
            ),
            ("Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,0\na\nb\n-1\n2,Renju1", "renju"),
            ("Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,0\na\nrenju.exe", "gomoku"),
            ("{\"format\":1,\"game\":\"quarto\"}\n{\"moves\":[\":0\",\"a1:1\"]}", "quarto"),
        ] {
            let mut stream = Stream::new("file", Cursor::new(text));
            let named = stream.named_game().unwrap().expect(text);
            assert_eq!(named.spec(), Board::new(game).unwrap().spec());
            assert_eq!(Records::of_stream(stream, &named).next().unwrap().unwrap().moves.len(), 2);
        }
    }

    #[test]
    fn a_game_is_not_guessed() {
        for text in ["", "f5d6", "[Event \"e\"]\n\n1. f5 *", "(;GM[1]SZ[19];B[dd])"] {
            assert!(Stream::new("file", Cursor::new(text)).named_game().unwrap().is_none());
        }
    }
}
