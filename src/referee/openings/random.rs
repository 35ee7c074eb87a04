//! Random openings: distinct up to symmetry, unfinished, and not decided by a short tactic.

use std::collections::{HashSet, VecDeque};

use rand::RngExt;

use super::tactics::Tactics;
use crate::api::Board;
use crate::referee::game::history::History;
use crate::referee::halt::Halt;
use crate::rules::Move;
use crate::rules::random::{Rng, seeded};

/// The default length of an opening is the shortest that allows this many move sequences.
pub const WANTED_LINES: f64 = 100_000.0;
/// Replaces `MAX_TRIES` for the last opening length, which has no other length to fall back on.
const MAX_TRIES_AT_LAST_LENGTH: u32 = 20_000;
/// An opening length counts as used up after this many failed tries in a row.
const MAX_TRIES: u32 = 256;
/// An opening length also counts as used up after searching this many positions without finding a
/// new opening.
const MAX_FRUITLESS_NODES: u64 = 20_000_000;

pub struct RandomOpenings<'a> {
    start: Board,
    rng: Rng,
    /// The opening lengths that are not yet used up. The first is the current one.
    lengths: VecDeque<usize>,
    /// Every position that has already been used or rejected.
    seen: HashSet<u64>,
    halt: &'a Halt,
}

impl<'a> RandomOpenings<'a> {
    /// Generates openings of `plies` plies, and stops if `halt` is set.
    ///
    /// If `plies` is `None`, it starts at the game's usual length, and adds a ply whenever it finds
    /// no more new openings. After twice the usual length, it tries the lengths below the usual one.
    pub fn new(start: &Board, plies: Option<usize>, seed: u64, halt: &'a Halt) -> Self {
        let suitable = || {
            let plies = suitable_length(start);
            (plies..=2 * plies).chain((1..plies).rev()).collect()
        };
        let lengths = plies.map_or_else(suitable, |plies| [plies].into());
        Self { start: start.clone(), rng: seeded(seed), lengths, seen: HashSet::new(), halt }
    }

    fn draw(&mut self, plies: usize, tactics: &mut Tactics) -> Option<History> {
        let mut board = self.start.clone();
        let moves: Vec<Move> =
            (0..plies).map_while(|_| play_any(&mut board, &mut self.rng)).collect();
        let is_new = board.outcome().is_none() && self.seen.insert(board.canonical_key());
        if !is_new || tactics.decide(&board) {
            return None;
        }
        History::replay(&self.start, None, &moves).ok()
    }
}

impl Iterator for RandomOpenings<'_> {
    type Item = History;

    fn next(&mut self) -> Option<History> {
        loop {
            let plies = *self.lengths.front()?;
            let mut tactics = Tactics::new(self.halt);
            for _ in 0..if self.lengths.len() == 1 { MAX_TRIES_AT_LAST_LENGTH } else { MAX_TRIES } {
                if let Some(opening) = self.draw(plies, &mut tactics) {
                    return Some(opening);
                }
                if self.halt.is_set() {
                    return None;
                }
                if tactics.nodes > MAX_FRUITLESS_NODES {
                    break;
                }
            }
            self.lengths.pop_front();
        }
    }
}

/// A random legal move, or `None` if the game is over.
pub fn random_move(board: &Board, rng: &mut Rng) -> Option<Move> {
    let moves = board.moves();
    moves.get(rng.random_range(0..moves.len().max(1) as u32) as usize).copied()
}

pub fn play_any(board: &mut Board, rng: &mut Rng) -> Option<Move> {
    random_move(board, rng).inspect(|&mv| board.make(mv))
}

/// The fewest plies that allow `WANTED_LINES` move sequences, but at most a third of a game. Both
/// figures are estimated from random games, so this works for any game.
pub fn suitable_length(start: &Board) -> usize {
    const SAMPLES: usize = 64;
    let mut rng = seeded(0);
    // Knuth's estimate of the move sequences at each ply, summed over the sample games.
    let mut lines: Vec<f64> = Vec::new();
    let mut total_plies = 0;
    for _ in 0..SAMPLES {
        let (mut board, mut product, mut ply) = (start.clone(), 1.0, 0);
        while board.outcome().is_none() {
            product *= board.moves().len() as f64;
            play_any(&mut board, &mut rng);
            lines.resize(lines.len().max(ply + 1), 0.0);
            lines[ply] += product;
            ply += 1;
        }
        total_plies += ply;
    }
    let enough = 1 + lines.iter().take_while(|&&sum| sum < WANTED_LINES * SAMPLES as f64).count();
    enough.min(total_plies / SAMPLES / 3).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::referee::game::MoveList;
    use crate::rules::Outcome;

    fn board(game: &str) -> Board {
        Board::new(game).unwrap()
    }

    /// Plain minimax for the mover: 1 or -1 if a win or loss is forced within `plies`, else 0.
    fn value(board: &Board, plies: u32) -> i32 {
        match board.outcome() {
            Some(Outcome::Win(side)) => {
                if side == board.side() {
                    1
                } else {
                    -1
                }
            }
            None if plies > 0 => {
                let values = board.moves().into_iter().map(|mv| {
                    let mut next = board.clone();
                    next.make(mv);
                    -value(&next, plies - 1)
                });
                values.max().unwrap()
            }
            _ => 0,
        }
    }

    #[test]
    fn small_sets_are_found_whole_and_then_end() {
        // Up to symmetry tic-tac-toe has 3 first moves and 12 replies; Othello has 1 and 3.
        for (game, plies, count) in
            [("ttt", 1, 3), ("ttt", 2, 12), ("othello", 1, 1), ("othello", 2, 3), ("ttt", 9, 0)]
        {
            assert_eq!(
                RandomOpenings::new(&board(game), Some(plies), 5, &Halt::default()).count(),
                count,
                "{game} {plies}"
            );
        }
    }

    #[test]
    fn default_openings_are_distinct_and_hold_no_short_tactic() {
        for game in ["tictactoe", "connect", "othello", "isolation:w=5,h=5"] {
            let openings: Vec<History> =
                RandomOpenings::new(&board(game), None, 9, &Halt::default()).take(50).collect();
            let keys: HashSet<u64> = openings.iter().map(|it| it.board().canonical_key()).collect();
            assert_eq!(keys.len(), 50, "{game}");
            for opening in &openings {
                assert_eq!((opening.board().outcome(), value(opening.board(), 4)), (None, 0));
            }
        }
    }

    /// A journal stores only the seed of its openings, so a seed must always give the same ones.
    #[test]
    fn a_seed_gives_the_openings_of_the_first_release() {
        for (game, first, three_hundredth) in [
            ("othello", "e6 f6 d3 d6 f5 c4 g7 f4", Some("d3 e3 f2 e2 d2 c5 f3 g2")),
            ("connect", "6 6 1 6 2 5", Some("7 4 6 2 6 4")),
            ("isolation", "d8 h7 c6 j8", Some("a5 c5 c6 a6")),
            ("quarto", ":c d3:f b1:7", Some(":4 d2:f d3:2 c4:1")),
            ("gomoku", "m3 l3 b8", Some("g14 m5 l6")),
            ("tictactoe", "c2 b3", None),
        ] {
            let halt = Halt::default();
            let openings = RandomOpenings::new(&board(game), None, 1, &halt).take(300);
            let openings: Vec<String> =
                openings.map(|it| MoveList::from(&it).moves.join(" ")).collect();
            assert_eq!(
                (&*openings[0], openings.get(299).map(String::as_str)),
                (first, three_hundredth)
            );
            assert_eq!(openings.len(), if three_hundredth.is_some() { 300 } else { 63 });
        }
    }

    #[test]
    fn the_default_length_suits_the_game() {
        let games = ["othello", "connect", "isolation", "quarto", "gomoku", "tictactoe"];
        assert_eq!(games.map(|game| suitable_length(&board(game))), [8, 6, 4, 3, 3, 2]);
    }
}
