//! Fits a network to a dataset by mini-batch gradient descent, holding only two batches of games in
//! memory.
//!
//! Consecutive positions of a game are nearly alike, so a batch should not have many of them.
//! Rather than shuffle positions in a large buffer, an epoch reads the data [`STRIDE`] times, and
//! each pass takes different plies from every game.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rand::RngExt;
use rayon::prelude::*;

use super::data::{Dataset, GameRecord, Selection};
use super::float_network::{BatchPart, FloatNetwork, Rates};
use super::labels::labels;
use super::{Input, Trainer, TrainingError};
use crate::learn::network::{Network, Provenance};
use crate::rules::random::{Rng, derive_seed, seeded};

/// Each pass over the data takes every `STRIDE`-th ply of a game. It is odd, so that a pass takes
/// both sides' plies.
const STRIDE: usize = 7;
/// The fewest batches in a pass over the data. Batches shrink for a small dataset to keep to this.
const MIN_BATCHES: u64 = 8;
/// The number of games sampled to estimate how often each feature's weight row is used.
const CALIBRATION_GAMES: usize = 512;
/// A batch is divided into this many parts for each thread, to even out their loads.
const PARTS_PER_THREAD: usize = 4;
const MAX_PARTS: usize = 64;

pub struct Fitter {
    network: FloatNetwork,
    parts: Vec<(BatchPart, Input)>,
    /// The number of passes so far. It decides which plies the next one takes.
    passes: usize,
}

/// A stretch of training.
pub struct Stage<'a> {
    pub selection: Selection,
    /// The length of the stage, measured in games. A length equal to the number of selected games
    /// is one epoch.
    pub games: u64,
    /// The games in a batch. Larger batches use more threads well, and smaller ones learn more from few games.
    pub batch_games: u64,
    /// The learning rate changes linearly from the start of this range to its end.
    pub rates: Range<f32>,
    /// Multiplies the learning rate of every weight but the policy's.
    pub value_rate_scale: f32,
    pub stop: &'a AtomicBool,
    /// Called after each batch with the share of the stage that is done.
    pub on_progress: &'a (dyn Fn(f64) + Sync),
}

impl Fitter {
    /// Starts from the weights of `network`. [`Fitter::calibrate`] must be called before training.
    pub fn new(trainer: &dyn Trainer, network: &Network) -> Self {
        let network = FloatNetwork::new(
            network,
            trainer.architecture().convolution,
            &|row| trainer.factors(row),
            &|feature| trainer.policy_factors(feature),
            &|feature| trainer.cell_factors(feature),
        );
        let parts = (PARTS_PER_THREAD * rayon::current_num_threads()).min(MAX_PARTS);
        let parts = (0..parts).map(|_| (network.new_batch_part(), Input::default())).collect();
        Self { network, parts, passes: 0 }
    }

    /// Sets each row's learning rate from a sample of the data, and gives random weights to unused hidden units.
    pub fn calibrate(&mut self, dataset: &Dataset, rng: &mut Rng) -> Result<(), TrainingError> {
        let (mut usage, input) = (self.network.new_usage(), &mut Input::default());
        for game in dataset.stream(Selection::All, Some(rng)).next_games(CALIBRATION_GAMES)? {
            dataset.board(&game).replay(&game, &|_| true, rng, input, &mut |_, input| {
                self.network.count_usage(input, &mut usage);
            });
        }
        self.network.calibrate(&usage, rng);
        Ok(())
    }

    /// Runs one stage. If it is stopped, the network keeps the steps that were taken.
    pub fn train(
        &mut self,
        dataset: &Dataset,
        stage: &Stage,
        rng: &mut Rng,
    ) -> Result<(), TrainingError> {
        let batch_games = (dataset.games() / MIN_BATCHES).clamp(1, stage.batch_games) as usize;
        let (total, mut done) = (stage.games * STRIDE as u64, 0);
        while done < total {
            let mut stream = dataset.stream(stage.selection, Some(rng));
            let mut batch = stream.next_games(batch_games)?;
            if batch.is_empty() {
                break;
            }
            while !batch.is_empty() && done < total {
                if stage.stop.load(Relaxed) {
                    return Err(TrainingError::Stopped);
                }
                let Range { start, end } = stage.rates;
                let rate = start + (end - start) * (done as f64 / total as f64) as f32;
                let rates = Rates { value: rate * stage.value_rate_scale, policy: rate };
                let seed = rng.random();
                // The next batch is read while this one is learned.
                let ((), next) = rayon::join(
                    || self.learn_batch(dataset, &batch, rates, seed),
                    || stream.next_games(batch_games),
                );
                done += batch.len() as u64;
                (stage.on_progress)(done as f64 / total as f64);
                batch = next?;
            }
            self.passes += 1;
        }
        Ok(())
    }

    fn learn_batch(&mut self, dataset: &Dataset, games: &[GameRecord], rates: Rates, seed: u64) {
        let (target, method) = (dataset.trainer.architecture().target, dataset.trainer.method());
        let Self { network, parts, passes } = self;
        let games_per_part = games.len().div_ceil(parts.len());
        parts.par_iter_mut().enumerate().for_each(|(number, (part, input))| {
            part.clear();
            for (place, game) in (0..).zip(games).skip(number * games_per_part).take(games_per_part)
            {
                let labels = labels(&game.plies, target, method.td_lambda);
                let residue = (*passes + game.number as usize % STRIDE) % STRIDE;
                let is_wanted = |ply| ply % STRIDE == residue;
                let rng = &mut seeded(derive_seed(seed, place));
                dataset.board(game).replay(game, &is_wanted, rng, input, &mut |ply, input| {
                    network.add_gradient(input, labels[ply], part);
                });
            }
        });
        let batch: Vec<_> = parts.iter().map(|(part, _)| part).collect();
        network.step(&batch, rates);
    }

    /// Makes the network's file compress better, at almost no cost in accuracy. It is meant for
    /// the end of a fit, since it undoes small changes to rare features.
    pub fn round_rare_rows(&mut self) {
        self.network.round_rare_rows();
    }

    /// The quantised network as it is now.
    pub fn network(&self, provenance: Provenance) -> Arc<Network> {
        self.network.quantised(provenance)
    }
}
