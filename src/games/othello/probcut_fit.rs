//! Measures the noise that sets Multi-ProbCut's margins, by comparing searches of two depths.

use std::io;

use rand::RngExt;
use rayon::prelude::*;

use super::kernel::{Kernel, with_kernel};
use super::probcut::{horizon, shallow_depth};
use super::rules::Othello;
use super::weights::{PHASES, phase};
use crate::agents::BestParts;
use crate::learn::training::random_moves;
use crate::platform::cpu::Tier;
use crate::platform::memory::MIB;
use crate::rules::Game;
use crate::rules::random::{Rng, derive_seed, seeded};
use crate::search::alphabeta::deepening::Deepening;
use crate::search::alphabeta::evaluator::Evaluator;
use crate::search::alphabeta::transposition::TranspositionTable;
use crate::search::{Budget, Limits, Task};

/// Each position is searched to this depth.
const DEPTH: u32 = 10;

/// A deep search beside the shallow one that would predict it.
struct Sample {
    phase: usize,
    /// The difference of their values, in discs.
    difference: f64,
    /// The difference of their [`horizon`]s.
    span: f64,
}

/// Each phase's noise in discs, to one decimal place, from this many `games` of self-play.
pub fn midgame_noise(games: u32, seed: u64) -> io::Result<[f64; PHASES]> {
    let play = |number: u32| {
        let rng = &mut seeded(derive_seed(seed, number.into()));
        with_kernel!(Tier::chosen(), |kernel| samples_of_game(&Othello { kernel }, rng))
    };
    let games: Vec<Vec<Sample>> =
        (0..games).into_par_iter().map(play).collect::<io::Result<_>>()?;
    Ok(std::array::from_fn(|phase| noise(games.iter().flatten().filter(|it| it.phase == phase))))
}

fn noise<'a>(samples: impl Iterator<Item = &'a Sample>) -> f64 {
    let (squares, spans) = samples.fold((0.0, f64::MIN_POSITIVE), |(squares, spans), sample| {
        (squares + sample.difference * sample.difference, spans + sample.span)
    });
    (10.0 * (squares / spans).sqrt()).round() / 10.0
}

fn samples_of_game<K: Kernel>(game: &Othello<K>, rng: &mut Rng) -> io::Result<Vec<Sample>> {
    let (evaluator, task) = (game.evaluator(), Task::new(Limits::default()));
    let (mut table, mut samples) = (TranspositionTable::new(MIB)?, Vec::new());
    // The value at every depth is wanted, so none may be skipped.
    let mut style = Othello::<K>::STYLE;
    style.parameters.double_step_depth = DEPTH as i32;
    let opening = random_moves(game, rng.random_range(4..=12), rng);
    let mut position = opening.into_iter().fold(game.start(), |at, mv| game.play(&at, mv));
    while game.outcome(&position).is_none() {
        // What the last move's search left in the table would make a shallow search a deep one.
        table.forget();
        let empties = game.remaining(&position);
        let mut search = Deepening::new(game, &evaluator, &table, style, &position, &task);
        let budget = &mut Budget::new(&task, empties);
        let mut values =
            vec![evaluator.evaluate(game, &position, &evaluator.state(game, &position))];
        while search.depth() < DEPTH.min(empties) && search.deepen(budget).is_ok() {
            values.push(search.best_value());
        }
        samples.extend((2..=search.depth()).map(|deep| {
            let shallow = shallow_depth(deep);
            Sample {
                phase: phase(empties),
                difference: (values[deep as usize] - values[shallow as usize]) as f64 / 100.0,
                span: (horizon(deep) - horizon(shallow)).into(),
            }
        }));
        position = game.play(&position, search.best_move());
    }
    Ok(samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_noise_is_the_deviation_over_a_span_of_one() {
        let samples = [(3.0, 0.25), (-4.0, 0.75)];
        let samples = samples.map(|(difference, span)| Sample { phase: 0, difference, span });
        assert_eq!(noise(samples.iter()), 5.0);
        assert_eq!(noise([].iter()), 0.0);
    }

    #[test]
    fn every_phase_of_a_game_is_measured_and_a_seed_fixes_the_result() {
        let noise = midgame_noise(2, 1).unwrap();
        assert!(noise.iter().all(|discs| (0.5..30.0).contains(discs)), "{noise:?}");
        assert_eq!(midgame_noise(2, 1).unwrap(), noise);
    }
}
