//! Measures a quantised network's error on games that it was not fitted to.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::data::{Dataset, GameRecord, Selection};
use super::labels::labels;
use super::{Input, TrainingError};
use crate::learn::network::convolution::Activations;
use crate::learn::network::{Network, Target};
use crate::platform::cpu::Tier;
use crate::rules::random::seeded;

const GAMES_AT_ONCE: usize = 256;

#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    positions: u64,
    squared_error: f64,
    /// The number of positions in which the policy had a choice of moves.
    choices: u64,
    /// The number of those positions in which the policy preferred the search's move.
    hits: u64,
}

/// Prints as the root mean square error, in discs or in percent of a win, and the policy's accuracy if there is a policy.
#[derive(Clone, Copy, Debug)]
pub struct HeldOutError {
    target: Target,
    totals: Totals,
}

impl fmt::Display for HeldOutError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Totals { positions, squared_error, choices, hits } = self.totals;
        if positions == 0 {
            return write!(out, "no held-out positions");
        }
        let error = (squared_error / positions as f64).sqrt();
        match self.target {
            Target::Margin => {
                let discs = error * f64::from(Target::Margin.scale()) / 100.0;
                write!(out, "held-out error {discs:.3} discs")?;
            }
            Target::Odds => write!(out, "held-out error {:.3}%", 100.0 * error)?,
        }
        // A network with no policy foresees nothing.
        if hits > 0 {
            write!(out, ", best move foreseen {:.1}%", 100.0 * hits as f64 / choices as f64)?;
        }
        Ok(())
    }
}

/// The error of `network` on the selected games.
pub fn held_out_error(
    dataset: &Dataset,
    selection: Selection,
    network: &Network,
    stop: &AtomicBool,
) -> Result<HeldOutError, TrainingError> {
    let (mut stream, mut totals) = (dataset.stream(selection, None), Totals::default());
    loop {
        if stop.load(Relaxed) {
            return Err(TrainingError::Stopped);
        }
        let games = stream.next_games(GAMES_AT_ONCE)?;
        if games.is_empty() {
            return Ok(HeldOutError { target: dataset.trainer.architecture().target, totals });
        }
        let measure = |input: &mut Input, game| measure_game(dataset, network, game, input);
        // The sum is taken in the games' order, so that rounding does not depend on the threads.
        for game in games.par_iter().map_init(Input::default, measure).collect::<Vec<_>>() {
            totals.positions += game.positions;
            totals.squared_error += game.squared_error;
            totals.choices += game.choices;
            totals.hits += game.hits;
        }
    }
}

fn measure_game(
    dataset: &Dataset,
    network: &Network,
    game: &GameRecord,
    input: &mut Input,
) -> Totals {
    let architecture = dataset.trainer.architecture();
    let labels = labels(&game.plies, architecture.target, dataset.trainer.method().td_lambda);
    let scratch = &mut Activations::default();
    let (mut totals, rng) = (Totals::default(), &mut seeded(game.number.into()));
    dataset.board(game).replay(game, &|_| true, rng, input, &mut |ply, input| {
        let (value, logits) = Tier::chosen().run(
            #[inline(always)]
            || input.judge(network, scratch),
        );
        let error = f64::from(architecture.target.prediction_of_score(value as i16) - labels[ply]);
        totals.positions += 1;
        totals.squared_error += error * error;
        if let [best, others @ ..] = &logits[..] {
            totals.choices += 1;
            totals.hits += u64::from(others.iter().all(|other| other < best));
        }
    });
    totals
}
