//! Threat search: proving a win by forcing moves alone, long before the solver could.

use super::root::SolverHandle;
use super::solver::{Solver, SolverContext};
use crate::rules::{Game, Move, Side};
use crate::search::{Budget, Stopped};

const FIRST_TURN_NODES: u64 = 256;

/// The forcing moves that a threat search tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threats {
    /// Victory by continuous fours: each move threatens to win at once.
    Vcf,
    /// Victory by continuous threats: each move is a four, or threatens a win by fours.
    Vct,
}

/// A proven win for one side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForcedEnd {
    /// The game ends within this many plies: an odd number if the mover wins. A quicker win may exist.
    pub plies: u32,
    /// Both sides' moves to the end of the game, against the longest defence that was found.
    pub line: Vec<Move>,
}

impl<G: Game, S: Solver<G>> SolverHandle<'_, G, S> {
    /// A win for `attacker` by these `threats`, or `None` if there is none. The game must not be
    /// over. After [`Stopped`], asking again goes on from where the search was.
    pub fn forced_win(
        &self,
        budget: &mut Budget,
        position: &G::Position,
        attacker: Side,
        threats: Threats,
    ) -> Result<Option<ForcedEnd>, Stopped> {
        let Self { game, solver, table } = *self;
        budget.solo(|worker| {
            let context = SolverContext { table, worker, selectivity: 0 };
            solver.forced_win(game, context, position, attacker, threats)
        })
    }
}

/// One question for the threat search, with the percentage of each turn's nodes that it gets.
pub type Query = (Side, Threats, u64);

/// Several questions about one position, which take turns until they are answered.
pub struct ThreatQueries(pub Vec<Query>);

impl ThreatQueries {
    /// Gives each open question its share of `nodes`. The first win that is found closes them all.
    pub fn take_turn<G: Game, S: Solver<G>>(
        &mut self,
        handle: SolverHandle<G, S>,
        position: &G::Position,
        budget: &mut Budget,
        nodes: u64,
    ) -> Option<ForcedEnd> {
        for query @ (attacker, threats, percent) in std::mem::take(&mut self.0) {
            let search =
                |budget: &mut Budget| handle.forced_win(budget, position, attacker, threats);
            match budget.slice(nodes * percent / 100, search) {
                Ok(None) => {}
                Ok(found) => {
                    self.0.clear();
                    return found;
                }
                Err(Stopped) => self.0.push(query),
            }
        }
        None
    }
}

/// A win by threats for either side. Its node budget is at most the cube of the number of moves
/// left, since the solver does better on a small or nearly full board.
pub fn forced_end<G: Game, S: Solver<G>>(
    handle: SolverHandle<G, S>,
    position: &G::Position,
    budget: &mut Budget,
) -> Option<ForcedEnd> {
    let (mover, most_nodes) =
        (handle.game.side(position), u64::from(handle.game.remaining(position)).pow(3));
    let mut queries = ThreatQueries(vec![
        (mover, Threats::Vcf, 100),
        (mover, Threats::Vct, 100),
        (mover.opponent(), Threats::Vct, 100),
    ]);
    let mut nodes = FIRST_TURN_NODES;
    while nodes <= most_nodes && !queries.0.is_empty() && !budget.is_spent() {
        if let Some(end) = queries.take_turn(handle, position, budget, nodes) {
            return Some(end);
        }
        nodes *= 2;
    }
    None
}
