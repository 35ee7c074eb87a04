//! A short search by one worker, with which a solver picks the move to try first.

use super::evaluator::Evaluator;
use super::node::Searcher;
use super::parameters::Parameters;
use super::progress::RootMove;
use super::statistics::Statistics;
use super::transposition::TranspositionTable;
use super::value;
use crate::rules::{Game, Move};
use crate::search::{Stopped, Worker};

const TABLE_BYTES_PER_NODE: usize = 16;

pub struct Scout<'a, G, E> {
    pub game: &'a G,
    pub evaluator: &'a E,
    pub parameters: Parameters,
}

impl<G: Game, E: Evaluator<G>> Scout<'_, G, E> {
    /// The best of `moves`, of which there must be at least one. The search deepens until it has
    /// spent `nodes`. It gives `None` if there is no memory for its table.
    pub fn best_move(
        &self,
        position: &G::Position,
        moves: impl Iterator<Item = Move>,
        nodes: u64,
        worker: &mut Worker,
    ) -> Result<Option<RootMove>, Stopped> {
        let Ok(table) = TranspositionTable::new(nodes as usize * TABLE_BYTES_PER_NODE) else {
            return Ok(None);
        };
        let mut moves: Vec<RootMove> = moves.map(RootMove::new).collect();
        // The worker leaves its team meanwhile, so that every thread picks the same move.
        let member = worker.member.take();
        let ended = self.deepen(position, &mut moves, &table, nodes, worker);
        worker.member = member;
        ended.map(|()| Some(moves[0]))
    }

    fn deepen(
        &self,
        position: &G::Position,
        moves: &mut [RootMove],
        table: &TranspositionTable,
        nodes: u64,
        worker: &mut Worker,
    ) -> Result<(), Stopped> {
        let (enough, remaining) = (worker.nodes() + nodes, self.game.remaining(position));
        let mut searcher = Searcher {
            game: self.game,
            evaluator: self.evaluator,
            table,
            parameters: self.parameters,
            state: &mut self.evaluator.state(self.game, position),
            statistics: &mut Statistics::new(),
            root_rank_gaps: &[0; _],
            last_move: moves[0].mv,
            worker,
            least_remaining: remaining,
        };
        for depth in 1..=remaining {
            searcher.find_best(position, moves, depth)?;
            if searcher.worker.nodes() >= enough || !value::is_estimate(moves[0].value) {
                break;
            }
        }
        Ok(())
    }
}
