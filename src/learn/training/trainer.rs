//! A [`Curriculum`] with its types erased, so that the rest of the training is compiled once for all games.

use std::sync::Arc;

use super::data::{BoardSize, GameRecord};
use super::self_play::{self, Player};
use super::{Curriculum, Input, Method};
use crate::agents::BestParts;
use crate::learn::network::{Architecture, Network};
use crate::rules::Game;
use crate::rules::random::Rng;
use crate::search::alphabeta::evaluator::Evaluator;

/// The object-safe form of a [`Curriculum`], whose items have the same meanings.
pub trait Trainer: Sync {
    fn architecture(&self) -> Architecture;
    fn relative(&self) -> Option<Architecture>;
    fn method(&self) -> Method;
    fn boards(&self) -> &'static [BoardSize];
    fn built_in_network(&self) -> Arc<Network>;
    fn factors(&self, row: usize) -> Vec<usize>;
    fn policy_factors(&self, feature: usize) -> Vec<usize>;
    fn cell_factors(&self, feature: usize) -> Vec<usize>;

    /// A board of this `size` on which `network` plays; `None` if the game has no such board.
    fn open(&self, size: BoardSize, network: &Arc<Network>) -> Option<Box<dyn TrainingBoard>>;
}

/// One board size of a game, on which games are played and replayed.
pub trait TrainingBoard: Send + Sync {
    /// Plays the game with this `number` in its run. Returns `None` if the player was stopped.
    fn play(&self, number: u32, player: &mut Player, rng: &mut Rng) -> Option<GameRecord>;

    /// Whether every move in the record is legal.
    fn is_legal(&self, record: &GameRecord) -> bool;

    /// Replays a legal game, and calls `visit` with the index and the features of each ply that `is_wanted`.
    ///
    /// It skips the positions that a search would not ask the network about. `input` is scratch space.
    fn replay(
        &self,
        record: &GameRecord,
        is_wanted: &dyn Fn(usize) -> bool,
        rng: &mut Rng,
        input: &mut Input,
        visit: &mut dyn FnMut(usize, &Input),
    );
}

pub(super) struct Board<C: Curriculum> {
    pub size: BoardSize,
    pub game: C::Game,
    pub evaluator: C::Evaluator,
    pub solver: <C::Game as BestParts>::Solver,
}

impl<C: Curriculum> Trainer for C {
    fn architecture(&self) -> Architecture {
        C::ARCHITECTURE
    }

    fn relative(&self) -> Option<Architecture> {
        C::RELATIVE
    }

    fn method(&self) -> Method {
        C::METHOD
    }

    fn boards(&self) -> &'static [BoardSize] {
        C::BOARDS
    }

    fn built_in_network(&self) -> Arc<Network> {
        C::built_in_network()
    }

    fn factors(&self, row: usize) -> Vec<usize> {
        C::factors(row)
    }

    fn policy_factors(&self, feature: usize) -> Vec<usize> {
        C::policy_factors(feature)
    }

    fn cell_factors(&self, feature: usize) -> Vec<usize> {
        C::cell_factors(feature)
    }

    fn open(&self, size: BoardSize, network: &Arc<Network>) -> Option<Box<dyn TrainingBoard>> {
        let game = Curriculum::open(self, size)?;
        let (evaluator, solver) = (C::evaluator(&game, Arc::clone(network)), game.solver());
        Some(Box::new(Board::<C> { size, game, evaluator, solver }))
    }
}

impl<C: Curriculum> TrainingBoard for Board<C> {
    fn play(&self, number: u32, player: &mut Player, rng: &mut Rng) -> Option<GameRecord> {
        self_play::play_game(self, number, player, rng).ok()
    }

    fn is_legal(&self, record: &GameRecord) -> bool {
        let opening = record.opening.iter().map(|&mv| (mv, mv));
        let mut moves = opening.chain(record.plies.iter().map(|ply| (ply.played, ply.best)));
        let end = moves.try_fold(self.game.start(), |position, (played, best)| {
            let is_legal = self.game.is_legal(&position, played)
                && (best == played || self.game.is_legal(&position, best));
            is_legal.then(|| self.game.play(&position, played))
        });
        end.is_some()
    }

    fn replay(
        &self,
        record: &GameRecord,
        is_wanted: &dyn Fn(usize) -> bool,
        rng: &mut Rng,
        input: &mut Input,
        visit: &mut dyn FnMut(usize, &Input),
    ) {
        let Self { game, evaluator, .. } = self;
        let mut position = record.opening.iter().fold(game.start(), |at, &mv| game.play(&at, mv));
        let mut state = evaluator.state(game, &position);
        game.accelerated(
            #[inline(always)]
            || {
                for (index, ply) in record.plies.iter().enumerate() {
                    if is_wanted(index) {
                        input.clear();
                        if C::describe(evaluator, game, &position, &state, ply.best, rng, input) {
                            visit(index, input);
                        }
                    }
                    position = evaluator.make(game, &position, &mut state, ply.played).0;
                }
            },
        );
    }
}
