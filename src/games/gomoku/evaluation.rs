//! The network's value and policy on a board.

use std::sync::Arc;

use super::board::{Board, Layout, ShapeRows};
use super::convolver::{Convolver, Query};
use super::network::{BIAS, WIDTH};
use super::patterns::{SHAPES, Threat};
use super::policy::PolicyFeatures;
use super::threats::{self, QuickVcf};
use crate::games::lines::{Stones, TicTacToe};
use crate::learn::network::Network;
use crate::learn::training::Input;
use crate::rules::bits::{Bits, Wide};
use crate::rules::{Move, Side};
use crate::search::alphabeta::value::Value;

/// What the mover has to answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pressure {
    Nothing,
    OpenThree,
    Four,
}

#[inline(always)]
pub(super) fn pressure(board: &Board, mover: Side) -> Pressure {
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

pub struct Evaluation {
    pub(super) layout: Layout,
    policy_features: Box<PolicyFeatures>,
    pub(super) convolver: Convolver,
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
    pub(super) fn query<'a>(
        &'a self,
        board: &'a Board,
        mover: Side,
        cells: Wide,
    ) -> Option<Query<'a>> {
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
    pub(super) fn candidates(&self, board: &Board, mover: Side) -> Wide {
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
                input.moves.push(features(cell).into_iter().collect());
                input.move_places.push(self.convolver.features.place(cell));
            };
            add(best.index());
            others.for_each_cell(add);
        }
        true
    }
}
