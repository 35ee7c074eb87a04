//! The evaluation of `best`: who reaches each cell first.

use super::reach::Flood;
use super::rules::{Isolation, Knights, UNPLACED};
use crate::rules::bits::Bits;
use crate::rules::{Game, Move};
use crate::search::evaluator::{Candidates, Evaluator};
use crate::search::ordering::{History, MoveQueue};
use crate::search::value::Value;

pub struct Territory(pub Flood);

impl Evaluator<Isolation> for Territory {
    type State = ();

    fn state(&self, _: &Isolation, _: &Knights) {}

    #[inline(always)]
    fn evaluate(&self, game: &Isolation, position: &Knights, (): &()) -> Value {
        if position.own == UNPLACED {
            return 0;
        }
        let mut own = game.targets(position);
        let mut theirs = game.jumps(position.theirs) & position.open & !own;
        let mut open = position.open & !own & !theirs;
        let mut lead = 0;
        while own | theirs != 0 {
            lead += Value::from(own.count()) - Value::from(theirs.count());
            own = self.0.spread(own) & open;
            theirs = self.0.spread(theirs) & open & !own;
            open &= !own & !theirs;
        }
        10 * lead
    }

    #[inline(always)]
    fn rank_moves(
        &self,
        game: &Isolation,
        position: &Knights,
        (): &(),
        _depth: u32,
        history: &History,
        queue: &mut MoveQueue,
    ) -> Candidates {
        for mv in game.moves(position) {
            queue.push(mv, 600 * promise(game, position, mv) + history.rank(position.side, mv));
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
