//! The network's advice on the order of moves, for nodes large enough to repay its cost.

use std::sync::OnceLock;

use arrayvec::ArrayVec;

use super::MAX_COLUMNS;
use crate::agents::BestParts;
use crate::games::connect::Connect;
use crate::games::connect::evaluation::{Evaluation, built_in_network};
use crate::games::lines::{Size, Stones};
use crate::rules::bits::Bits;
use crate::rules::{Game, Move};
use crate::search::alphabeta::evaluator::Evaluator;
use crate::search::alphabeta::scout::Scout;
use crate::search::alphabeta::value::{Value, WINNING_LEAD};
use crate::search::{Stopped, Worker};

/// The network's values are clamped to this. A larger lead does not make a proof smaller.
const MOST_VALUE: Value = 3000;
/// This much of the network's value counts as one point of rank.
const VALUE_PER_RANK: u32 = 5;
/// From this many empty cells up, the proof of a result is large enough to evaluate each move.
const EVALUATED_CELLS: i32 = 23;
/// A value further from a draw than this is a quick win, which the threats alone find sooner.
const MOST_FROM_DRAW: i32 = 5;
/// From this many empty cells up, a proof is large enough for a search to pick a move.
const SCOUTED_CELLS: i32 = 34;
/// The fewest nodes of the search that picks a move. They grow by about half for each further cell, as the proof does.
const LEAST_SCOUT_NODES: u64 = 500;
const MOST_SCOUT_DOUBLINGS: u32 = 11;
/// What the search's move gains in rank.
const SCOUT_BONUS: u32 = 40;
/// If no move is worth more than this, all will probably have to be tried, in any order.
const LOST_CAUSE: Value = -150;
/// In judging a proof's size, a lead of this much counts as one empty cell fewer.
const VALUE_PER_CELL: Value = 200;

/// What the network makes of one position's moves.
#[derive(Default)]
pub struct Advice {
    /// What to add to the rank of each move, from the leftmost.
    pub bonuses: ArrayVec<u32, MAX_COLUMNS>,
    pub expects_win: bool,
}

/// Whether to guide the proof that a position's value exceeds `alpha`.
///
/// The network judges who wins, and not how soon, so it helps less as `alpha` moves away from a
/// draw. On boards of under six rows it makes proofs larger.
#[inline(always)]
pub fn pays(size: Size, empty_cells: u32, alpha: i32) -> bool {
    let from_draw = alpha.max(-alpha - 1);
    size.line == 4
        && size.height >= 6
        && from_draw <= MOST_FROM_DRAW
        && empty_cells as i32 - 2 * from_draw >= EVALUATED_CELLS
}

/// The nodes of the search that picks a move, if the proof is worth one.
fn scout_nodes(empty_cells: u32, best_value: Value) -> Option<u64> {
    let cells = empty_cells as i32 - (best_value.abs() / VALUE_PER_CELL) as i32;
    let doublings = u32::try_from(cells - SCOUTED_CELLS).ok()? * 3 / 5;
    (best_value > LOST_CAUSE).then(|| LEAST_SCOUT_NODES << doublings.min(MOST_SCOUT_DOUBLINGS))
}

/// The evaluation is set up at its first use, since that takes longer than most small proofs.
#[derive(Default)]
pub struct Guide(OnceLock<Evaluation>);

impl Guide {
    /// The advice on the moves to `cells`. There must be at least one, and none may win at once.
    pub fn advice<B: Bits>(
        &self,
        game: &Connect<B>,
        position: &Stones<B>,
        cells: B,
        worker: &mut Worker,
    ) -> Result<Advice, Stopped> {
        let evaluator = self.0.get_or_init(|| Evaluation::new(game, built_in_network()));
        let (mut bonuses, mut best_value) = (ArrayVec::new(), -MOST_VALUE);
        game.accelerated(
            #[inline(always)]
            || {
                let mut state = evaluator.state(game, position);
                for cell in cells.cells() {
                    let value = evaluator.value_of_move(game, position, &mut state, cell);
                    let value = value.clamp(-MOST_VALUE, MOST_VALUE);
                    best_value = best_value.max(value);
                    bonuses.push((MOST_VALUE + value) as u32 / VALUE_PER_RANK);
                }
            },
        );
        // In a game, the solver has many short turns, and would repeat the search in each.
        let is_affordable = |nodes: &u64| 64 * nodes < worker.nodes_left();
        if let Some(nodes) = scout_nodes(game.remaining(position), best_value).filter(is_affordable)
        {
            let moves =
                || cells.cells().map(|cell| Move::new(game.geometry.size.square(cell).column));
            let scout = Scout { game, evaluator, parameters: Connect::<B>::STYLE.parameters };
            if let Some(best) = scout.best_move(position, moves(), nodes, worker)?
                && let Some(place) = moves().position(|mv| mv == best.mv)
            {
                bonuses[place] += SCOUT_BONUS;
                best_value = best.value;
            }
        }
        Ok(Advice { bonuses, expects_win: best_value > WINNING_LEAD })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::cpu::Tier;
    use crate::search::{Budget, Limits, Task};

    #[test]
    fn it_favours_an_open_three_and_expects_to_win_by_it() {
        let game = Connect::<u64>::new(Size { width: 8, height: 6, line: 4 }, Tier::Portable);
        let task = Task::new(Limits::default());
        let advice_after = |columns: &[u32]| {
            let at = columns.iter().fold(game.start(), |at, &it| game.play(&at, Move::new(it)));
            Budget::new(&task, 48)
                .solo(|worker| Guide::default().advice(&game, &at, game.landings(&at), worker))
                .unwrap()
        };
        let Advice { bonuses, expects_win } = advice_after(&[3, 3, 4, 4]);
        let favourite = (0..8).max_by_key(|&column| bonuses[column]);
        assert!(expects_win && matches!(favourite, Some(2 | 5)), "{bonuses:?}");
        // The second player wins this board, as published.
        assert!(!advice_after(&[]).expects_win);
    }
}
