//! The network's value and policy on a board, and the moves that it selects for the search.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::board::{Board, Layout, ShapeRows};
use super::cells;
use super::convolver::{Convolver, Query};
use super::patterns::{self, SHAPE_FACTORS, SHAPES, Threat};
use super::policy::{self, PolicyFeatures};
use super::threats::{self, Cells, QuickVcf};
use crate::games::lines::{Rule, Stones, TicTacToe};
use crate::learn::network::{Aligned, Architecture, Network, Target};
use crate::learn::training::Input;
use crate::rules::bits::{Bits, Wide};
use crate::rules::{Game, MAX_MOVES, Move, Side};
use crate::search::alphabeta::evaluator::{Candidates, Evaluator};
use crate::search::alphabeta::value::{self, Value};
use crate::search::ordering::{History, MoveQueue, TOP_RANK};

/// The index of the bias row, which every position uses. It follows both sides' shape rows.
const BIAS: usize = 2 * SHAPES;

/// How far below the policy's best move a move may rank and still be searched.
const BREADTH: i32 = 550;
/// What each ply of depth adds to `BREADTH`.
const BREADTH_A_PLY: i32 = 120;
/// The convolution takes about as long as two nodes, so only a node of this depth or more uses it
/// to rank its moves.
const POLICY_DEPTH: u32 = 3;
/// The convolution corrects a leaf's estimate only if that is this close to beta (lazy evaluation).
const LAZY_MARGIN: Value = 80;

pub const WIDTH: usize = 32;
/// There is a head for each side to move under each kind of [`Pressure`].
const HEADS: usize = 2 * 3;

const ARCHITECTURE: Architecture = Architecture {
    game: "gomoku",
    target: Target::Odds,
    width: WIDTH,
    rows: BIAS + 1,
    weight_bytes: 2,
    heads: HEADS,
    buckets: 1,
    policy_weights: policy::WEIGHTS,
    convolution: None,
};

/// Renju has a network of its own. The other two rules share one.
pub const fn architecture(rule: Rule) -> Architecture {
    let game = if matches!(rule, Rule::Renju) { "renju" } else { "gomoku" };
    Architecture { game, convolution: Some(cells::shape(rule, HEADS)), ..ARCHITECTURE }
}

pub fn built_in_network(rule: Rule) -> Arc<Network> {
    static GOMOKU: &Aligned<[u8]> = &Aligned(*include_bytes!("data/network.bin"));
    static RENJU: &Aligned<[u8]> = &Aligned(*include_bytes!("data/renju.bin"));
    Network::built_in(&architecture(rule), if rule == Rule::Renju { RENJU } else { GOMOKU })
}

/// The factors (shared virtual weight rows) of one of the accumulator's rows.
pub fn factors(row: usize) -> Vec<usize> {
    let (side, shape) = (row / SHAPES, row % SHAPES);
    if shape == 0 {
        return Vec::new();
    }
    patterns::factors(shape).map(|factor| ARCHITECTURE.rows + side * SHAPE_FACTORS + factor).into()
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
    policy_features: Box<PolicyFeatures>,
    convolver: Convolver,
    network: Arc<Network>,
}

impl Evaluation {
    pub fn new<B: Bits>(game: &TicTacToe<B>, network: Arc<Network>) -> Self {
        let policy_features = Box::new(PolicyFeatures::new(game.geometry.size));
        let layout = Layout::new(game);
        Self { convolver: Convolver::new(&layout), layout, policy_features, network }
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

    /// The accumulator's value for `mover`. It is quick, since it leaves out the convolution.
    #[inline(always)]
    pub(super) fn estimate(&self, board: &Board, mover: Side) -> Value {
        self.network.value(head(board, mover), &board.frame.accumulator.rectified())
    }

    /// The position for the convolution, if the network has one and any of `cells` is near the stones.
    #[inline(always)]
    fn query<'a>(&'a self, board: &'a Board, mover: Side, cells: Wide) -> Option<Query<'a>> {
        let convolution =
            self.network.convolution().filter(|_| (cells & board.frame.near).any())?;
        Some(Query { convolution, layout: &self.layout, board, mover, head: head(board, mover) })
    }

    /// The whole network's value for `mover`, given the [`Evaluation::estimate`].
    #[inline(always)]
    pub(super) fn refined(&self, board: &Board, mover: Side, estimate: Value) -> Value {
        match self.query(board, mover, board.empty_cells(&self.layout)) {
            Some(query) => self.convolver.value(query, estimate),
            None => estimate,
        }
    }

    /// A function that gives the policy's score for each of the `mover`'s moves, without the convolution.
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

    /// Adds what the network sees to the empty `input`. Returns false if the threats or a quick VCF
    /// decide the game instead.
    pub fn describe(&self, board: &Board, mover: Side, best: Move, input: &mut Input) -> bool {
        let layout = &self.layout;
        if threats::plies_to_end(layout, board, mover).is_some()
            || (pressure(board, mover) != Pressure::Four
                && QuickVcf::find(layout, &mut board.clone(), mover).is_some())
        {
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
        if pressure == Pressure::Four {
            return true;
        }
        self.convolver.features.describe(layout, board, mover, input.output, &mut input.cells);
        if others.has(best.index()) && others.several() && board.frame.near.has(best.index()) {
            let features =
                self.policy_features.features(board, mover, pressure == Pressure::OpenThree);
            others.toggle(best.index());
            let mut add = |cell| {
                input.moves.push(features(cell));
                input.move_places.push(self.convolver.features.place(cell));
            };
            add(best.index());
            others.for_each_cell(add);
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
