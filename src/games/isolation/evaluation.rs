//! The evaluation of `best`, and the order in which it tries moves.

use super::colours::{Colouring, Halves};
use super::rules::{Isolation, Knights, UNPLACED};
use super::territory::Weights;
use crate::rules::bits::Bits;
use crate::rules::{Game, Move};
use crate::search::alphabeta::evaluator::{Candidates, Evaluator};
use crate::search::alphabeta::value::Value;
use crate::search::ordering::{History, MoveQueue, TOP_RANK};

/// The weights count in this many parts of a reported point.
const PARTS: i32 = 8;
/// What it is worth to be the hunter. The roles never change, so this bears only on the placements:
/// it has the second knight take the other colour, and so become the hunter.
const HUNTERS_LEAD: i32 = 200;
/// From this depth up, it pays to order moves by the evaluation.
const EVALUATED_DEPTH: u32 = 3;

pub struct Territory {
    colouring: Colouring,
    weights: Weights,
}

impl Territory {
    pub fn new(game: &Isolation, weights: Weights) -> Self {
        Self { colouring: Colouring::new(game), weights }
    }

    /// The mover's advantage. It is out of line since it is large and has several callers.
    #[inline(never)]
    fn advantage(&self, game: &Isolation, open: Halves, own: u8, theirs: u8) -> i32 {
        if own == UNPLACED {
            return if theirs == UNPLACED { -HUNTERS_LEAD } else { HUNTERS_LEAD };
        }
        let knights = [self.colouring.spot(own), self.colouring.spot(theirs)];
        let is_hunter = knights[0].colour() == knights[1].colour();
        let lead = game.accelerated(
            #[inline(always)]
            || self.weights.lead(open, knights),
        );
        lead / PARTS + if is_hunter { HUNTERS_LEAD } else { -HUNTERS_LEAD }
    }

    /// Ranks `mv` by the evaluation of the position after it.
    #[inline(always)]
    pub fn rank(&self, game: &Isolation, position: &Knights, open: Halves, mv: Move) -> u32 {
        let cell = mv.index() as u8;
        let reply = self.advantage(game, self.colouring.toggled(open, cell), position.theirs, cell);
        (TOP_RANK / 2).saturating_add_signed(-reply)
    }
}

impl Evaluator<Isolation> for Territory {
    /// The open cells.
    type State = Halves;

    const ASPIRATION: Value = 25;
    const TABLE_DEPTH: u32 = 2;

    #[inline(always)]
    fn state(&self, _: &Isolation, position: &Knights) -> Halves {
        self.colouring.halves(position.open)
    }

    #[inline(always)]
    fn advance(&self, _: &Isolation, open: &Halves, _: &Knights, after: &Knights) -> Halves {
        self.colouring.toggled(*open, after.theirs)
    }

    #[inline(always)]
    fn evaluate(&self, game: &Isolation, position: &Knights, open: &Halves) -> Value {
        self.advantage(game, *open, position.own, position.theirs).into()
    }

    #[inline(always)]
    fn rank_moves(
        &self,
        game: &Isolation,
        position: &Knights,
        open: &Halves,
        depth: u32,
        history: &History,
        queue: &mut MoveQueue,
    ) -> Candidates {
        for mv in game.moves(position) {
            let rank = if depth >= EVALUATED_DEPTH {
                self.rank(game, position, *open, mv)
            } else {
                600 * promise(game, position, mv) + history.rank(position.side, mv)
            };
            queue.push(mv, rank);
        }
        Candidates::Complete
    }
}

/// The moves that `mv` leaves the mover, and more if it takes one from the opponent.
#[inline(always)]
pub fn promise(game: &Isolation, position: &Knights, mv: Move) -> u32 {
    (game.jumps(mv.index() as u8) & position.open).count()
        + 2 * u32::from(game.jumps(position.theirs).has(mv.index()))
}
