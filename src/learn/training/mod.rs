//! Learns a game's network from nothing, in generations: play games by it, label them, and fit it to the latest.
//!
//! A run depends only on its seed and its plan, not on the CPU or the number of threads.

mod adam;
mod fitter;
mod input;
mod self_play;

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use fitter::Fitter;
pub use input::{Input, MoveFeatures};
use rand::RngExt;
use rayon::prelude::*;
pub use self_play::Example;
use self_play::SelfPlay;

use super::network::{Architecture, Network, Provenance};
use crate::agents::BestParts;
use crate::rules::random::{Rng, derive_seed, random_move, seeded};
use crate::rules::{Game, Move};
use crate::search::alphabeta::evaluator::Evaluator;
use crate::search::alphabeta::style::Style;
use crate::search::tables::Tables;

const TABLE_BYTES: usize = 1 << 20;

type Position<C> = <<C as Curriculum>::Game as Game>::Position;
type State<C> = <<C as Curriculum>::Evaluator as Evaluator<<C as Curriculum>::Game>>::State;

/// What a game gives the trainer.
pub trait Curriculum: Sync {
    type Game: BestParts;
    type Evaluator: Evaluator<Self::Game>;
    /// What is kept of a position until it is learned from.
    type Sample: Send + Sync;

    const ARCHITECTURE: Architecture;
    const METHOD: Method;
    const STYLE: Style = <Self::Game as BestParts>::STYLE;

    /// The boards to play on, equally often.
    fn boards(&self) -> Vec<Self::Game>;

    fn evaluator(game: &Self::Game, network: Arc<Network>) -> Self::Evaluator;

    /// Where a game starts.
    fn opening(game: &Self::Game, rng: &mut Rng) -> Position<Self>;

    /// `None` if a search would never ask the network about the position. `best` is the search's move.
    fn sample(
        evaluator: &Self::Evaluator,
        game: &Self::Game,
        position: &Position<Self>,
        state: &State<Self>,
        best: Move,
    ) -> Option<Self::Sample>;

    /// What the network sees of `sample`, or of a random image of it. It may be built in `scratch`.
    fn input<'a>(
        &self,
        sample: &'a Self::Sample,
        rng: &mut Rng,
        scratch: &'a mut Input,
    ) -> &'a Input;

    /// Rows past the network's own that `row` shares with similar features, so that a rare one learns from the others.
    fn factors(_row: usize) -> Vec<usize> {
        Vec::new()
    }

    /// As [`Curriculum::factors`], for a weight of the policy.
    fn policy_factors(_feature: usize) -> Vec<usize> {
        Vec::new()
    }
}

/// How one game is best learned.
#[derive(Clone, Copy, Debug)]
pub struct Method {
    /// That of the built-in network.
    pub plan: Plan,
    /// The chance of a move that is not the search's. Searches meet far more mistakes than games do.
    pub exploration: f64,
    /// The share of a label that comes from the rest of the game, not from the position's own search (TD's λ).
    pub hindsight: f32,
    /// An opening whose value is further from level than this is seldom played out.
    pub level: i64,
    /// With this many moves left or fewer, the solver gives the labels.
    pub solved_from: u32,
    pub learning_rate: f32,
    pub batch: usize,
    /// How often, on average, a position is learned from.
    pub passes: usize,
    /// The most positions that are kept to learn from.
    pub window: usize,
}

/// The size of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub generations: u32,
    /// In each generation.
    pub games: u32,
    /// A search goes no deeper once it has spent these.
    pub nodes: u32,
}

impl Plan {
    /// The first quarter of the generations are smaller, since their labels are soon outdated.
    pub fn of_generation(self, generation: u32) -> Self {
        let share = (4.0 * f64::from(generation + 1) / f64::from(self.generations)).min(1.0);
        let part = |whole: u32| (f64::from(whole) * (0.2 + 0.8 * share)).ceil() as u32;
        Self { games: part(self.games), nodes: part(self.nodes), ..self }
    }
}

/// What a generation has come to.
pub struct Generation<'a> {
    pub network: &'a Network,
    pub positions: usize,
    pub error: HeldOutError,
}

/// How well the network of the generation before did on these games, which it had not been fitted to.
#[derive(Clone, Copy, Debug)]
pub struct HeldOutError {
    /// The root mean square error: in points of a margin, or in percent of a win.
    pub value: f64,
    /// The share of positions in which the policy's favourite was the search's.
    pub policy_hits: Option<f64>,
}

/// The face of a [`Curriculum`] that needs no types.
pub trait Trainer {
    fn architecture(&self) -> Architecture;
    fn plan(&self) -> Plan;

    /// Goes on from `network` to the end of `plan`, on the threads of the current pool.
    fn train(
        &self,
        network: Arc<Network>,
        plan: Plan,
        after_game: &(dyn Fn() + Sync),
        after_generation: &mut dyn FnMut(Generation) -> io::Result<()>,
    ) -> io::Result<()>;
}

impl<C: Curriculum> Trainer for C {
    fn architecture(&self) -> Architecture {
        C::ARCHITECTURE
    }

    fn plan(&self) -> Plan {
        C::METHOD.plan
    }

    fn train(
        &self,
        mut network: Arc<Network>,
        plan: Plan,
        after_game: &(dyn Fn() + Sync),
        after_generation: &mut dyn FnMut(Generation) -> io::Result<()>,
    ) -> io::Result<()> {
        let Provenance { generations: done, seed } = network.provenance();
        let mut fitter = Fitter::new(C::ARCHITECTURE, &network, C::factors, C::policy_factors);
        let (mut window, scratch) = (VecDeque::new(), &mut Input::default());
        let mut played = 0;
        for generation in done..plan.generations {
            let seed = derive_seed(seed, generation.into());
            let fresh = play_games(
                self,
                &|game| C::evaluator(game, Arc::clone(&network)),
                plan.of_generation(generation),
                seed,
                after_game,
            )?;
            let (positions, rng) = (fresh.len(), &mut seeded(seed));
            for Example { sample, label } in fresh.iter().take(fitter::SURVEYED_POSITIONS) {
                fitter.survey(self.input(sample, rng, scratch), *label);
            }
            let error = fitter.conclude_survey((generation == 0).then_some(rng));

            // The oldest labels are the worst, so early in a run only the later half is kept.
            played += positions;
            window.extend(fresh);
            let kept = (played / 2).min(C::METHOD.window).max(positions).min(window.len());
            window.drain(..window.len() - kept);

            let rate =
                C::METHOD.learning_rate * (1.0 - generation as f32 / plan.generations as f32);
            for _ in 0..(C::METHOD.passes * positions).div_ceil(C::METHOD.batch) {
                for _ in 0..C::METHOD.batch {
                    let Example { sample, label } =
                        &window[rng.random_range(0..kept as u64) as usize];
                    fitter.learn(self.input(sample, rng, scratch), *label);
                }
                fitter.step(rate);
            }
            network =
                fitter.network(Provenance { generations: generation + 1, ..network.provenance() });
            after_generation(Generation { network: &network, positions, error })?;
        }
        Ok(())
    }
}

/// The labelled positions of one generation's games, in which `evaluator` plays both sides.
pub fn play_games<C: Curriculum>(
    curriculum: &C,
    evaluator: &dyn Fn(&C::Game) -> C::Evaluator,
    plan: Plan,
    seed: u64,
    after_game: &(dyn Fn() + Sync),
) -> io::Result<Vec<Example<C::Sample>>> {
    const GAMES_A_JOB: u32 = 64;
    let tutor = |game| SelfPlay::<C>::new(evaluator(&game), game, plan.nodes.into());
    let boards: Vec<_> = curriculum.boards().into_iter().map(tutor).collect();
    let play_job = |job: u32| -> io::Result<Vec<_>> {
        let (mut tables, mut examples) = (Tables::new(TABLE_BYTES)?, Vec::new());
        for number in (job * GAMES_A_JOB..plan.games).take(GAMES_A_JOB as usize) {
            let rng = &mut seeded(derive_seed(seed, number.into()));
            examples.extend(boards[number as usize % boards.len()].play(&mut tables, rng));
            after_game();
        }
        Ok(examples)
    };
    let jobs: Vec<_> =
        (0..plan.games.div_ceil(GAMES_A_JOB)).into_par_iter().map(play_job).collect();
    Ok(jobs.into_iter().collect::<io::Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// The position after so many random moves, or fewer if the game ends.
pub fn random_opening<G: Game>(game: &G, plies: u32, rng: &mut Rng) -> G::Position {
    (0..plies).fold(game.start(), |position, _| {
        random_move(game, &position, rng).map_or(position, |mv| game.play(&position, mv))
    })
}
