//! A game of `play`, and the formats in which it can be saved.

use super::{ggf, pgn, sgf};
use crate::api::Board;
use crate::rules::Outcome;

/// A game that has no referee's record, and may be unfinished.
pub struct Casual<'a> {
    pub names: [&'a str; 2],
    /// The position that the moves start from.
    pub start: &'a Board,
    pub fen: Option<&'a str>,
    pub moves: Vec<&'a str>,
    pub outcome: Option<Outcome>,
    /// Further tags, which only PGN keeps.
    pub tags: Vec<(&'static str, String)>,
}

impl Casual<'_> {
    /// The file extensions of the formats that can hold a game on `board`.
    pub fn extensions(board: &Board) -> Vec<&'static str> {
        let sgf = sgf::game_properties(board).map(|_| "sgf");
        let ggf = (board.name() == "othello").then_some("ggf");
        [Some("pgn"), sgf, ggf].into_iter().flatten().collect()
    }

    /// The game in the format with this extension, if that can hold it.
    pub fn write(&self, extension: &str) -> Option<Vec<u8>> {
        match extension {
            "pgn" => {
                let mut text = Vec::new();
                pgn::write_casual(&mut text, self).ok().map(|()| text)
            }
            "sgf" => sgf::write(self).map(String::into_bytes),
            "ggf" if self.start.name() == "othello" => Some(ggf::write_casual(self).into_bytes()),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use rand::seq::IndexedRandom;

    use super::*;
    use crate::formats::{Records, Stream};
    use crate::rules::random::seeded;

    #[test]
    fn a_game_reads_back_from_each_of_its_formats_with_its_name_and_players() {
        let specs =
            ["othello", "gomoku:w=9,h=7", "gomoku:exact=true", "renju", "quarto", "connect"];
        for (spec, seed) in specs.into_iter().flat_map(|it| (0..8).map(move |seed| (it, seed))) {
            let (mut board, rng) = (Board::new(spec).unwrap(), &mut seeded(seed));
            let mut advance = |board: &mut Board| {
                let mv = board.legal_moves().choose(rng)?.clone();
                board.play(&mv).ok().map(|()| mv)
            };
            (0..seed % 4).for_each(|_| drop(advance(&mut board)));
            let (start, fen) = (board.clone(), board.fen());
            let moves: Vec<String> = std::iter::from_fn(|| advance(&mut board)).collect();
            let game = Casual {
                names: ["Zoë \"Z\"", "Ann"],
                start: &start,
                fen: (seed % 4 > 0).then_some(&fen),
                moves: moves.iter().map(String::as_str).collect(),
                outcome: board.outcome(),
                tags: Vec::new(),
            };
            for extension in Casual::extensions(&start) {
                let mut stream = Stream::new("file", Cursor::new(game.write(extension).unwrap()));
                let named = stream.named_game().unwrap().unwrap();
                let read = Records::of_stream(stream, &named).next().unwrap().unwrap();
                let found = (named.spec(), read.board.fen(), read.names());
                let expected = (start.spec(), board.fen(), game.names.map(|it| Some(it.into())));
                assert_eq!(found, expected, "{extension} {seed}");
            }
        }
    }
}
