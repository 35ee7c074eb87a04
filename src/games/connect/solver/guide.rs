//! The network's advice on the order of moves, for nodes large enough to repay its cost.

use std::sync::OnceLock;

use arrayvec::ArrayVec;

use super::MAX_COLUMNS;
use crate::games::connect::Connect;
use crate::games::connect::evaluation::{Evaluation, built_in_network};
use crate::games::lines::{Size, Stones};
use crate::rules::bits::Bits;
use crate::search::alphabeta::evaluator::Evaluator;

/// Values beyond this are all but certain, and no longer tell which proof is smaller.
const MOST_VALUE: i64 = 3000;
/// This much of the network's value counts as one point of rank.
const VALUE_PER_RANK: u32 = 5;
/// From this many empty cells up, a proof of the result is large enough to guide.
const GUIDED_CELLS: i32 = 24;

/// Whether to guide the proof that a position's value exceeds `alpha`.
///
/// The network judges who wins, and not how soon, so it helps less as `alpha` moves away from a
/// draw. On boards of under six rows it makes proofs larger.
#[inline(always)]
pub fn pays(size: Size, empty_cells: u32, alpha: i32) -> bool {
    let from_draw = alpha.max(-alpha - 1);
    size.line == 4 && size.height >= 6 && empty_cells as i32 - 3 * from_draw >= GUIDED_CELLS
}

/// What to add to the rank of each move, from the leftmost.
pub type Bonuses = ArrayVec<u32, MAX_COLUMNS>;

/// The evaluation is set up at its first use, since that takes longer than most small proofs.
#[derive(Default)]
pub struct Guide(OnceLock<Evaluation>);

impl Guide {
    /// The bonuses of the moves to `cells`, none of which may win at once.
    pub fn bonuses<B: Bits>(&self, game: &Connect<B>, position: &Stones<B>, cells: B) -> Bonuses {
        let evaluation = self.0.get_or_init(|| Evaluation::new(game, built_in_network()));
        game.tier.run(
            #[inline(always)]
            || {
                let (mut state, mut bonuses) = (evaluation.state(game, position), Bonuses::new());
                for cell in cells.cells() {
                    let value = evaluation.value_of_move(game, position, &mut state, cell);
                    let merit = MOST_VALUE + value.clamp(-MOST_VALUE, MOST_VALUE);
                    bonuses.push(merit as u32 / VALUE_PER_RANK);
                }
                bonuses
            },
        )
    }
}
