//! The network over every empty cell's shapes, and the moves that its policy selects for the search.

use std::sync::Arc;

use super::board::{Board, Layout, ShapeRows};
use super::patterns::{PATTERNS, SHAPE_PATTERNS, SHAPES, Threat, threat_of};
use super::policy::{self, PolicyFeatures};
use super::threats::{self, Cells, QuickVcf};
use crate::games::lines::{Rule, Stones, TicTacToe};
use crate::learn::network::{Aligned, Architecture, Network, POLICY_UNIT, Target};
use crate::learn::training::Input;
use crate::rules::bits::{Bits, Wide};
use crate::rules::{Game, MAX_MOVES, Move, Side};
use crate::search::alphabeta::evaluator::{Candidates, Evaluator};
use crate::search::alphabeta::value::{self, Value};
use crate::search::ordering::{History, MoveQueue, TOP_RANK};

/// The index of the bias row, which every position uses. It follows both sides' shape rows.
const BIAS: usize = 2 * SHAPES;

/// How far below the policy's best move a move may rank and still be searched.
const BREADTH: i32 = POLICY_UNIT * 5 / 2;
/// What each ply of depth adds to `BREADTH`.
const BREADTH_A_PLY: i32 = POLICY_UNIT / 2;

pub const WIDTH: usize = 32;

const ARCHITECTURE: Architecture = Architecture {
    game: "gomoku",
    target: Target::Odds,
    width: WIDTH,
    rows: BIAS + 1,
    weight_bytes: 2,
    heads: 2 * 3,
    buckets: 1,
    policy_weights: policy::WEIGHTS,
};

/// Renju has a network of its own, of the same shape. The other two rules share one.
pub const fn architecture(rule: Rule) -> Architecture {
    match rule {
        Rule::Renju => Architecture { game: "renju", ..ARCHITECTURE },
        Rule::Freestyle | Rule::Exact => ARCHITECTURE,
    }
}

pub fn built_in_network(rule: Rule) -> Arc<Network> {
    static GOMOKU: &Aligned<[u8]> = &Aligned(*include_bytes!("data/network.bin"));
    static RENJU: &Aligned<[u8]> = &Aligned(*include_bytes!("data/renju.bin"));
    Network::built_in(&architecture(rule), if rule == Rule::Renju { RENJU } else { GOMOKU })
}

/// The factors (shared virtual weight rows) of a shape. It shares weights with shapes that have the
/// same pattern in a given slot, or the same threat.
pub fn factors(row: usize) -> Vec<usize> {
    let (side, shape) = (row / SHAPES, row % SHAPES);
    if shape == 0 {
        return Vec::new();
    }
    let patterns = SHAPE_PATTERNS[shape];
    let [first, second, third, last] = patterns.map(usize::from);
    let groups = [
        first,
        PATTERNS + third,
        2 * PATTERNS + last,
        3 * PATTERNS + threat_of(patterns) as usize,
        (4 + first) * PATTERNS + second,
    ];
    groups.map(|at| ARCHITECTURE.rows + side * (4 + PATTERNS) * PATTERNS + at).into()
}

/// What the mover has to answer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pressure {
    Nothing,
    OpenThree,
    Four,
}

#[inline(always)]
fn pressure(board: &Board, mover: Side) -> Pressure {
    let faces = |threat| board.count(mover.opponent(), threat) > 0;
    if faces(Threat::Five) {
        Pressure::Four
    } else if faces(Threat::OpenFour) && !board.is_crowded() {
        Pressure::OpenThree
    } else {
        Pressure::Nothing
    }
}

#[inline(always)]
fn head(board: &Board, mover: Side) -> usize {
    2 * pressure(board, mover) as usize + mover.index()
}

/// The value of a game that ends in `plies` plies, an odd number if the mover wins.
#[inline(always)]
fn end_in(plies: u32, remaining: u32) -> Value {
    let value = value::win(remaining.saturating_sub(plies));
    if plies % 2 == 1 { value } else { -value }
}

pub struct Evaluation {
    pub(super) layout: Layout,
    policy_features: PolicyFeatures,
    network: Arc<Network>,
}

impl Evaluation {
    pub fn new<B: Bits>(game: &TicTacToe<B>, network: Arc<Network>) -> Self {
        let policy_features = PolicyFeatures::new(game.geometry.size);
        Self { layout: Layout::new(game), policy_features, network }
    }

    #[inline(always)]
    fn shape_rows(&self) -> &ShapeRows {
        self.network.rows().as_chunks().0.first_chunk().expect("the architecture has the rows")
    }

    pub(super) fn board<B: Bits>(&self, position: &Stones<B>) -> Board {
        let bias = &self.network.rows::<WIDTH, i16>()[BIAS];
        Board::of(&self.layout, position, Some((self.shape_rows(), bias)))
    }

    /// Puts a stone on the empty `cell`, and keeps the network's sum up to date.
    #[inline(always)]
    pub(super) fn place(&self, board: &mut Board, cell: u32, side: Side) {
        board.place(&self.layout, Some(self.shape_rows()), cell, side);
    }

    /// The network's value for `mover`.
    #[inline(always)]
    pub(super) fn estimate(&self, board: &Board, mover: Side) -> Value {
        self.network.value(head(board, mover), &board.frame.accumulator.rectified())
    }

    /// A function that gives the policy's score for each of the `mover`'s moves.
    #[inline(always)]
    pub(super) fn logits<'a>(&'a self, board: &'a Board, mover: Side) -> impl Fn(u32) -> i32 + 'a {
        let is_defending = pressure(board, mover) == Pressure::OpenThree;
        let features = self.policy_features.features(board, mover, is_defending);
        let policy = self.network.policy();
        #[inline(always)]
        move |cell| {
            let [a, b, c, d] = features(cell);
            policy.weight(a) + policy.weight(b) + policy.weight(c) + policy.weight(d)
        }
    }

    /// The legal moves that the policy chooses among. The mover does not face a four.
    #[inline(always)]
    fn candidates(&self, board: &Board, mover: Side) -> Wide {
        let layout = &self.layout;
        if pressure(board, mover) == Pressure::OpenThree {
            return board.legal(layout, threats::defences(layout, board, mover), mover);
        }
        let (size, empty) = (layout.geometry.size, board.empty_cells(layout));
        match board.legal(layout, board.frame.near & empty, mover) {
            near if near.any() => near,
            _ if empty == layout.geometry.board => {
                Wide::cell(size.width / 2 * size.stride() + size.height / 2)
            }
            _ => board.legal(layout, empty, mover),
        }
    }

    /// Adds what the network sees to the empty `input`. Returns false if the threats decide the game instead.
    pub fn describe(&self, board: &Board, mover: Side, best: Move, input: &mut Input) -> bool {
        let layout = &self.layout;
        if threats::plies_to_end(layout, board, mover).is_some() {
            return false;
        }
        input.output = head(board, mover);
        input.count(BIAS);
        board.empty_cells(layout).for_each_cell(|cell| {
            for side in [Side::First, Side::Second] {
                let shape = board.shape(cell, side).number();
                if shape > 0 {
                    input.count(side.index() * SHAPES + shape);
                }
            }
        });
        let (mut others, pressure) = (self.candidates(board, mover), pressure(board, mover));
        if pressure != Pressure::Four && others.has(best.index()) && others.several() {
            let features =
                self.policy_features.features(board, mover, pressure == Pressure::OpenThree);
            others.toggle(best.index());
            input.moves.push(features(best.index()));
            others.for_each_cell(|cell| input.moves.push(features(cell)));
        }
        true
    }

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
        let value = self.evaluate(game, position, board);
        if value < beta
            && value::is_estimate(value)
            && let Some((_, plies)) = QuickVcf::find(&self.layout, board, position.side())
        {
            return end_in(plies, game.remaining(position));
        }
        value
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
        let logit = self.logits(board, mover);
        let (mut ranked, mut top) = (arrayvec::ArrayVec::<(u32, u32), MAX_MOVES>::new(), 0);
        self.candidates(board, mover).for_each_cell(
            #[inline(always)]
            |cell| {
                let rank = (TOP_RANK / 2).wrapping_add_signed(logit(cell))
                    + history.rank(mover, Move::new(cell)) / 8;
                top = top.max(rank);
                ranked.push((cell, rank));
            },
        );
        let breadth =
            if is_defending { top } else { (BREADTH + BREADTH_A_PLY * depth as i32) as u32 };
        for (cell, rank) in ranked {
            if rank + breadth >= top {
                queue.push(Move::new(cell), rank);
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
