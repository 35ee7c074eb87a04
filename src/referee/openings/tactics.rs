//! Finds the positions in which a side can force a win in a few moves, by the rules alone.

use crate::api::Board;
use crate::referee::halt::Halt;
use crate::rules::grid::EMPTY;
use crate::rules::{Move, Outcome};

/// A position is decided if either side can force a win in this many plies.
const TACTIC_PLIES: u32 = 4;
const NODES_BETWEEN_LOOKS: u64 = 1 << 14;

pub struct Tactics<'a> {
    /// How many positions have been searched.
    pub nodes: u64,
    halt: &'a Halt,
    /// Once this is set, every move is treated as a win, which ends the search at once.
    is_halted: bool,
}

impl<'a> Tactics<'a> {
    pub fn new(halt: &'a Halt) -> Self {
        Self { nodes: 0, halt, is_halted: false }
    }

    /// Whether either side can force a quick win on `board`. Unreliable once the run is halted.
    pub fn decide(&mut self, board: &Board) -> bool {
        may_end_soon(board)
            && (self.wins_within(board, TACTIC_PLIES)
                || self.loses_within(board, TACTIC_PLIES)
                || self.is_halted)
    }

    fn after(&mut self, board: &Board, mv: Move) -> Board {
        self.nodes += 1;
        self.is_halted |= self.nodes.is_multiple_of(NODES_BETWEEN_LOOKS) && self.halt.is_set();
        let mut next = board.clone();
        next.make(mv);
        next
    }

    fn wins_within(&mut self, board: &Board, plies: u32) -> bool {
        let win = Some(Outcome::Win(board.side()));
        let moves = board.moves();
        // Look for an immediate win first, since that refutes most bad defences cheaply.
        self.is_halted
            || moves.iter().any(|&mv| self.after(board, mv).outcome() == win)
            || plies > 2
                && moves.iter().any(|&mv| {
                    let next = self.after(board, mv);
                    next.outcome().is_none() && self.loses_within(&next, plies - 1)
                })
    }

    /// Whether the mover loses within `plies` whatever it plays.
    fn loses_within(&mut self, board: &Board, plies: u32) -> bool {
        board.moves().into_iter().all(|mv| {
            let next = self.after(board, mv);
            match next.outcome() {
                Some(outcome) => outcome == Outcome::Win(next.side()),
                None => self.wins_within(&next, plies - 1),
            }
        })
    }
}

/// A quick test that skips the search on large boards: is any line nearly complete?
fn may_end_soon(board: &Board) -> bool {
    let Some(length) = board.free_line_length() else {
        return true;
    };
    let grid = board.diagram().grid;
    let rows: Vec<&[char]> = grid.rows().collect();
    let cell = |column: i32, row: i32| {
        rows.get(usize::try_from(row).ok()?)?.get(usize::try_from(column).ok()?).copied()
    };
    let (length, wanted) = (length as i32, length.saturating_sub(TACTIC_PLIES / 2) as usize);
    let is_near_line = |column: i32, row: i32, stone: char| {
        // Try each stone as the start of a nearly complete line, in each of the four directions.
        [(1, 0), (0, 1), (1, 1), (-1, 1)].into_iter().any(|(across, down)| {
            let line = (0..length).map(|step| cell(column + step * across, row + step * down));
            line.filter(|&other| other == Some(stone)).count() >= wanted
        })
    };
    let mut cells =
        (0..).zip(&rows).flat_map(|(row, cells)| (0..).zip(*cells).map(move |it| (row, it)));
    wanted == 0
        || cells.any(|(row, (column, &stone))| stone != EMPTY && is_near_line(column, row, stone))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::referee::openings::random_move;
    use crate::rules::random::seeded;

    #[test]
    fn the_shortcut_spares_only_searches_that_would_find_nothing() {
        let (halt, mut rng, mut spared) = (Halt::default(), seeded(1), 0);
        for _ in 0..60 {
            let mut board = Board::new("ttt:w=6,h=5,n=5").unwrap();
            while board.outcome().is_none() && !may_end_soon(&board) {
                let mut tactics = Tactics::new(&halt);
                assert!(!tactics.wins_within(&board, 4) && !tactics.loses_within(&board, 4));
                spared += 1;
                board.make(random_move(&board, &mut rng).unwrap());
            }
        }
        assert!(spared > 300);
    }

    #[test]
    fn a_halt_ends_the_search_at_its_next_look() {
        let halt = Halt::default();
        halt.abort();
        let mut tactics = Tactics::new(&halt);
        let mut board = Board::new("ttt:w=19,h=19,n=3").unwrap();
        board.set_position("a1 s19").unwrap();
        assert!(tactics.decide(&board) && tactics.nodes < 2 * NODES_BETWEEN_LOOKS);
    }
}
