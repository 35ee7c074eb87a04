//! What the heuristic search is told about a position: its value, and the moves that are worth trying.

use arrayvec::ArrayVec;

use super::board::{Board, stone_key};
use super::evaluation::{Evaluation, Pressure, pressure};
use super::patterns::Threat;
use super::threats::{self, Cells, QuickVcf};
use crate::games::lines::{Stones, TicTacToe};
use crate::rules::bits::Bits;
use crate::rules::{Game, MAX_MOVES, Move, Side};
use crate::search::alphabeta::evaluator::{Candidates, Evaluator};
use crate::search::alphabeta::value::{self, Value};
use crate::search::ordering::{History, MoveQueue, TOP_RANK};

/// How far below the policy's best move a move may rank and still be searched.
const BREADTH: i32 = 550;
/// What each ply of depth adds to `BREADTH`.
const BREADTH_A_PLY: i32 = 120;
/// The convolution takes about as long as two nodes, so only a node of this depth or more uses it
/// to rank its moves.
const POLICY_DEPTH: u32 = 3;
/// The convolution corrects a leaf's estimate only if that is this close to beta (lazy evaluation).
const LAZY_MARGIN: Value = 80;

/// The value of a game that ends in `plies` plies, an odd number if the mover wins.
#[inline(always)]
fn end_in(plies: u32, remaining: u32) -> Value {
    let value = value::win(remaining.saturating_sub(plies));
    if plies % 2 == 1 { value } else { -value }
}

impl Evaluation {
    /// Queues the moves that win in the number of plies that [`threats::plies_to_end`] gives.
    #[cold]
    fn queue_winning_moves(&self, board: &Board, mover: Side, plies: u32, queue: &mut MoveQueue) {
        let least = [Threat::Five, Threat::OpenFour, Threat::DoubleThree][plies as usize / 2];
        board.frame.near.for_each_cell(|cell| {
            let shape = board.shape(cell, mover);
            if shape.threat() == least as usize {
                queue.push(Move::new(cell), 0);
            }
        });
    }
}

impl<B: Bits> Evaluator<TicTacToe<B>> for Evaluation {
    type State = Board;
    type Undo = (u32, Side);

    fn state(&self, _: &TicTacToe<B>, position: &Stones<B>) -> Board {
        let mut board = self.board(position);
        // In a puzzle the number of stones may not match the side to move. Invert the key then, so
        // that it still tells whose turn it is.
        if position.count != position.taken.count() {
            board.frame.key = !board.frame.key;
        }
        board
    }

    #[inline(always)]
    fn make(
        &self,
        _: &TicTacToe<B>,
        position: &Stones<B>,
        board: &mut Board,
        mv: Move,
    ) -> (Stones<B>, (u32, Side)) {
        let (cell, side) = (mv.index(), position.side());
        let lost = board.shape(cell, side).reaches(Threat::Five);
        self.place(board, cell, side);
        let taken = position.taken | B::cell(cell);
        (Stones { own: position.theirs(), taken, count: position.count + 1, lost }, (cell, side))
    }

    #[inline(always)]
    fn unmake(&self, board: &mut Board, (cell, side): (u32, Side)) {
        board.unmake(&self.layout, cell, side);
    }

    #[inline(always)]
    fn key(&self, _: &TicTacToe<B>, _: &Stones<B>, board: &Board) -> u64 {
        board.frame.key
    }

    #[inline(always)]
    fn key_after(&self, _: &TicTacToe<B>, position: &Stones<B>, board: &Board, mv: Move) -> u64 {
        board.frame.key ^ stone_key(mv.index(), position.side())
    }

    #[inline(always)]
    fn evaluate(&self, game: &TicTacToe<B>, position: &Stones<B>, board: &Board) -> Value {
        match threats::plies_to_end(&self.layout, board, position.side()) {
            Some(plies) => end_in(plies, game.remaining(position)),
            None => self.estimate(board, position.side()),
        }
    }

    #[inline(always)]
    fn quiesce(
        &self,
        game: &TicTacToe<B>,
        position: &Stones<B>,
        board: &mut Board,
        beta: Value,
    ) -> Value {
        let mover = position.side();
        if let Some(plies) = threats::plies_to_end(&self.layout, board, mover) {
            return end_in(plies, game.remaining(position));
        }
        let estimate = self.estimate(board, mover);
        if estimate - LAZY_MARGIN >= beta {
            estimate
        } else if let Some((_, plies)) = QuickVcf::find(&self.layout, board, mover) {
            end_in(plies, game.remaining(position))
        } else if estimate + LAZY_MARGIN < beta && !value::is_decisive(beta) {
            estimate
        } else {
            self.refined(board, mover, estimate)
        }
    }

    #[inline(always)]
    fn rank_moves(
        &self,
        game: &TicTacToe<B>,
        position: &Stones<B>,
        board: &mut Board,
        depth: u32,
        history: &History,
        queue: &mut MoveQueue,
    ) -> Candidates {
        let (layout, mover, remaining) = (&self.layout, position.side(), game.remaining(position));
        if let Some(plies) = threats::plies_to_end(layout, board, mover) {
            if plies % 2 == 1 {
                self.queue_winning_moves(board, mover, plies, queue);
            }
            return Candidates::Settled(end_in(plies, remaining));
        }
        let pressure = pressure(board, mover);
        if pressure == Pressure::Four {
            queue.push(Move::new(threats::five_of(board, mover.opponent())), 0);
            return Candidates::Complete;
        }
        if let Some((cell, plies)) = QuickVcf::find(layout, board, mover) {
            queue.push(Move::new(cell), 0);
            return Candidates::Settled(end_in(plies, remaining));
        }

        let is_defending = pressure == Pressure::OpenThree;
        let (candidates, logit) = (self.candidates(board, mover), self.logits(board, mover));
        let mut scored = ArrayVec::<(u32, i32), MAX_MOVES>::new();
        candidates.for_each_cell(
            #[inline(always)]
            |cell| {
                scored.push((cell, logit(cell) + history.rank(mover, Move::new(cell)) as i32 / 8))
            },
        );
        if depth >= POLICY_DEPTH
            && scored.len() > 1
            && let Some(query) = self.query(board, mover, candidates)
        {
            self.convolver.correct_policy(query, &mut scored);
        }
        let top = scored.iter().map(|&(_, score)| score).max().unwrap_or(0);
        let least =
            if is_defending { i32::MIN } else { top - BREADTH - BREADTH_A_PLY * depth as i32 };
        for &(cell, score) in &scored {
            if score >= least {
                queue.push(Move::new(cell), (TOP_RANK / 2).saturating_add_signed(score));
            }
        }
        match queue.len() as u32 {
            0 => Candidates::Settled(end_in(4, remaining)),
            count if is_defending || count == remaining => Candidates::Complete,
            _ => Candidates::Selected,
        }
    }

    fn blocking_moves(&self, game: &TicTacToe<B>, position: &Stones<B>) -> Vec<Move> {
        let (board, cells) = (self.state(game, position), &mut Cells::new());
        let attacker = position.side().opponent();
        let least =
            if board.count(attacker, Threat::Five) > 0 { Threat::Five } else { Threat::OpenFour };
        threats::cells_reaching(&board, attacker, least, cells);
        cells.iter().map(|&cell| Move::new(cell.into())).collect()
    }

    #[inline(always)]
    fn is_forced(&self, _: &TicTacToe<B>, position: &Stones<B>, board: &Board) -> bool {
        pressure(board, position.side()) == Pressure::Four
    }

    /// Blocking an open three costs no depth, so the search also finds victories by continuous
    /// threats (VCT).
    #[inline(always)]
    fn is_extended(&self, _: &TicTacToe<B>, position: &Stones<B>, board: &Board, mv: Move) -> bool {
        let mover = position.side();
        pressure(board, mover) == Pressure::OpenThree
            && !board.frame.fours[mover.index()].has(mv.index())
    }
}
