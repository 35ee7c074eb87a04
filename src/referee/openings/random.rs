//! Random openings: distinct up to symmetry, unfinished, and not decided by a short tactic.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use rand::RngExt;

use crate::api::Board;
use crate::referee::game::history::History;
use crate::referee::halt::Halt;
use crate::rules::random::{Rng, seeded};
use crate::rules::{Move, Outcome};

/// An opening is decided if either side can force a win in this many plies.
const TACTIC_PLIES: u32 = 4;
/// Default openings are just long enough to be played in this many ways.
const WANTED_LINES: f64 = 100_000.0;
/// Failed tries in a row after which a length is spent, if it is the last and if it is not.
const LAST_PATIENCE: u32 = 20_000;
const PATIENCE: u32 = 256;
/// Positions searched since the last find, after which a length is spent whatever the tries.
const MAX_FRUITLESS_NODES: u64 = 20_000_000;

pub struct RandomOpenings {
    start: Board,
    rng: Rng,
    /// The numbers of plies still to draw from; the first is in use.
    lengths: VecDeque<usize>,
    /// Every position that has been given or rejected.
    seen: HashSet<u64>,
    halt: Arc<Halt>,
}

impl RandomOpenings {
    pub fn of_length(start: &Board, plies: usize, seed: u64) -> Self {
        Self {
            start: start.clone(),
            rng: seeded(seed),
            lengths: [plies].into(),
            seen: HashSet::new(),
            halt: Arc::default(),
        }
    }

    /// Begins at the length that suits the game. As each is spent, goes on to longer ones up to
    /// twice that, and last to shorter ones.
    pub fn to_suit(start: &Board, seed: u64) -> Self {
        let plies = suitable_length(start);
        let lengths = (plies..=2 * plies).chain((1..plies).rev()).collect();
        Self { lengths, ..Self::of_length(start, plies, seed) }
    }

    /// Gives up drawing once `halt` is set.
    pub fn until(self, halt: &Arc<Halt>) -> Self {
        Self { halt: Arc::clone(halt), ..self }
    }

    fn draw(&mut self, plies: usize, nodes: &mut u64) -> Option<History> {
        let mut board = self.start.clone();
        let moves: Vec<Move> =
            (0..plies).map_while(|_| play_any(&mut board, &mut self.rng)).collect();
        let is_new = board.outcome().is_none() && self.seen.insert(board.canonical_key());
        if !is_new
            || wins_within(&board, TACTIC_PLIES, nodes)
            || loses_within(&board, TACTIC_PLIES, nodes)
        {
            return None;
        }
        History::replay(&self.start, None, &moves).ok()
    }
}

impl Iterator for RandomOpenings {
    type Item = History;

    fn next(&mut self) -> Option<History> {
        loop {
            let plies = *self.lengths.front()?;
            let mut nodes = 0;
            for _ in 0..if self.lengths.len() == 1 { LAST_PATIENCE } else { PATIENCE } {
                if let Some(opening) = self.draw(plies, &mut nodes) {
                    return Some(opening);
                }
                if self.halt.is_set() {
                    return None;
                }
                if nodes > MAX_FRUITLESS_NODES {
                    break;
                }
            }
            self.lengths.pop_front();
        }
    }
}

/// Any legal move, or `None` if the game is over.
pub fn random_move(board: &Board, rng: &mut Rng) -> Option<Move> {
    let moves = board.moves();
    moves.get(rng.random_range(0..moves.len().max(1) as u32) as usize).copied()
}

fn play_any(board: &mut Board, rng: &mut Rng) -> Option<Move> {
    random_move(board, rng).inspect(|&mv| board.make(mv))
}

/// The fewest plies that give enough lines of play, but no more than a third of a game.
/// Both are measured on random games, so that this module need know no game.
fn suitable_length(start: &Board) -> usize {
    const SAMPLES: usize = 64;
    let mut rng = seeded(0);
    // The sum over the samples of the product of the choices so far, by ply (Knuth's estimate).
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

/// The position after `mv`, which is counted in `nodes`.
fn after(board: &Board, mv: Move, nodes: &mut u64) -> Board {
    let mut next = board.clone();
    next.make(mv);
    *nodes += 1;
    next
}

/// Whether the mover, in a game that is not over, can force a win within `plies`.
fn wins_within(board: &Board, plies: u32, nodes: &mut u64) -> bool {
    let win = Some(Outcome::Win(board.side()));
    let moves = board.moves();
    // Looking for a win at once first keeps the refutation of a careless defence cheap.
    moves.iter().any(|&mv| after(board, mv, nodes).outcome() == win)
        || plies > 2
            && moves.iter().any(|&mv| {
                let next = after(board, mv, nodes);
                next.outcome().is_none() && loses_within(&next, plies - 1, nodes)
            })
}

/// Whether the mover, in a game that is not over, loses within `plies` whatever it plays.
fn loses_within(board: &Board, plies: u32, nodes: &mut u64) -> bool {
    board.moves().into_iter().all(|mv| {
        let next = after(board, mv, nodes);
        match next.outcome() {
            Some(outcome) => outcome == Outcome::Win(next.side()),
            None => wins_within(&next, plies - 1, nodes),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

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
                let values = board
                    .moves()
                    .into_iter()
                    .map(|mv| -value(&after(board, mv, &mut 0), plies - 1));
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
                RandomOpenings::of_length(&board(game), plies, 5).count(),
                count,
                "{game} {plies}"
            );
        }
    }

    #[test]
    fn default_openings_are_distinct_and_hold_no_short_tactic() {
        for game in ["tictactoe", "connect", "othello", "isolation:w=5,h=5"] {
            let openings: Vec<History> =
                RandomOpenings::to_suit(&board(game), 9).take(50).collect();
            let keys: HashSet<u64> = openings.iter().map(|it| it.board().canonical_key()).collect();
            assert_eq!(keys.len(), 50, "{game}");
            for opening in &openings {
                assert_eq!((opening.board().outcome(), value(opening.board(), 4)), (None, 0));
            }
        }
    }

    #[test]
    fn the_default_length_suits_the_game() {
        let games = ["othello", "connect", "isolation", "quarto", "gomoku", "tictactoe"];
        assert_eq!(games.map(|game| suitable_length(&board(game))), [8, 6, 4, 3, 3, 2]);
    }
}
