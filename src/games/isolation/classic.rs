//! The classic evaluators of Isolation.

use super::reach::Flood;
use super::rules::{Isolation, Knights, UNPLACED};
use crate::agents::{Catalogue, ClassicParts, Listing};
use crate::rules::bits::Bits;
use crate::rules::spec::{Spec, SpecError};
use crate::rules::{Game, Move, Side, Square};
use crate::search::mcts::{MAX_LEVEL, Playouts};

/// The customary order of jumps, as (columns, rows).
const JUMPS: [(i32, i32); 8] =
    [(-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1), (2, 1), (1, 2)];

pub enum ClassicEvaluator {
    Own,
    Moves,
    Shared { mirror: bool },
    Territory(Flood),
}

impl ClassicParts for Isolation {
    type ClassicEvaluator = ClassicEvaluator;

    const CATALOGUE: Catalogue = Catalogue {
        evaluators: &[
            Listing::new("own", "", "Own moves"),
            Listing::new("moves", "", "Own moves less the opponent's"),
            Listing::new("shared", "mirror=false", "Cells that both can move to, else own moves"),
            Listing::new("territory", "", "Cells reached first, less the opponent's"),
        ],
        for_greedy: "own",
        for_minimax: "moves",
        agents: &[],
    };

    fn evaluator(
        &self,
        name: &str,
        spec: &mut Spec,
    ) -> Result<Option<ClassicEvaluator>, SpecError> {
        Ok(Some(match name {
            "own" => ClassicEvaluator::Own,
            "moves" => ClassicEvaluator::Moves,
            "shared" => ClassicEvaluator::Shared { mirror: spec.flag("mirror")?.unwrap_or(false) },
            "territory" => ClassicEvaluator::Territory(Flood::new(self)),
            _ => return Ok(None),
        }))
    }

    #[inline(always)]
    fn estimate(&self, evaluator: &ClassicEvaluator, position: &Knights, searcher: Side) -> f64 {
        let (movers, others) =
            (self.targets(position), self.jumps(position.theirs) & position.open);
        let is_mover = position.side == searcher;
        let (own, theirs) = if is_mover { (movers, others) } else { (others, movers) };
        f64::from(match evaluator {
            ClassicEvaluator::Moves => own.count() as i32 - theirs.count() as i32,
            ClassicEvaluator::Shared { .. } if own & theirs != 0 => (own & theirs).count() as i32,
            ClassicEvaluator::Own | ClassicEvaluator::Shared { .. } => own.count() as i32,
            ClassicEvaluator::Territory(flood) => {
                let lead = territory(flood, [movers, others], position.open);
                if is_mover { lead } else { -lead }
            }
        })
    }

    /// The mirror rule: the first player opens in the centre, and then moves to a mirror image of
    /// the opponent's cell.
    fn prescribed_move(&self, evaluator: &ClassicEvaluator, position: &Knights) -> Option<Move> {
        if !matches!(evaluator, ClassicEvaluator::Shared { mirror: true })
            || position.side != Side::First
        {
            return None;
        }
        let centre = Square { column: self.frame.width / 2, row: self.frame.height / 2 };
        let image = |symmetry| match position.theirs {
            UNPLACED => self.index(centre),
            cell => self.image(cell.into(), symmetry),
        };
        (1..=3).map(image).find(|&cell| self.targets(position).has(cell)).map(Move::new)
    }

    fn precedence(&self, position: &Knights, mv: Move) -> u32 {
        let (from, to) = (self.square(position.own.into()), self.square(mv.index()));
        let jump = (to.column as i32 - from.column as i32, to.row as i32 - from.row as i32);
        let place = JUMPS.iter().position(|&known| known == jump);
        match place {
            Some(place) if position.own != UNPLACED => place as u32,
            _ => mv.index(),
        }
    }
}

/// The number of cells that the mover reaches first, minus the opponent's number. `fronts` has the
/// cells that each can move to.
#[inline(always)]
fn territory(flood: &Flood, mut fronts: [u128; 2], mut open: u128) -> i32 {
    let mut lead = 0;
    while fronts != [0, 0] {
        for (front, sign) in fronts.iter_mut().zip([1, -1]) {
            let claimed = *front & open;
            open ^= claimed;
            lead += sign * claimed.count() as i32;
            *front = flood.spread(claimed) & open;
        }
    }
    lead
}

impl Playouts for Isolation {
    /// Ranks a move by the number of jumps that it leaves open.
    #[inline(always)]
    fn rank(&self, position: &Knights, mut visit: impl FnMut(Move, u32)) {
        let replies = self.jumps(position.theirs) & position.open;
        for mv in self.moves(position) {
            let wins = replies & !u128::cell(mv.index()) == 0;
            let onward = (self.jumps(mv.index() as u8) & position.open).count();
            visit(mv, if wins { MAX_LEVEL } else { onward });
        }
    }
}
