//! Tunes the evaluator `runs` by a genetic search.

use rand::RngExt;
use rayon::prelude::*;

use super::duel::{Results, duel};
use super::{Board, Engine};
use crate::games::lines::runs::{MAX_WEIGHT, RunWeights};
use crate::learn::genetic::{self, Genome};
use crate::learn::model::rounded;
use crate::rules::random::{Rng, seeded};
use crate::rules::spec::SpecError;

/// The most that a weight can be, as a multiple of the one before it.
const MAX_RATIO: f64 = 1000.0;
/// The number of the last generation's best entrants that enter the final play-off.
const FINALISTS: usize = 5;
/// The play-off has this many times as many openings as a generation's tournament.
const PLAY_OFF_LENGTH: u32 = 40;

/// The settings of a search.
pub struct Tuning {
    pub game: Board,
    pub depth: u32,
    pub population: usize,
    pub generations: u32,
    /// The number of openings that each pair of entrants plays, with both colours.
    pub openings: u32,
    pub seed: u64,
}

impl Tuning {
    /// Returns the best weights found, and calls `on_generation` with each tournament's winner.
    pub fn run(&self, mut on_generation: impl FnMut(&RunWeights)) -> Result<RunWeights, SpecError> {
        let mut rng = seeded(self.seed);
        let counts = self.game.parameter("n").map_or(1, |line| line.max(2) - 1);
        let founder = genome_of(&RunWeights::default(), counts as usize);
        let mut population = genetic::populate(founder, self.population, &mut rng);
        for generation in 0..self.generations {
            if generation > 0 {
                population = genetic::breed(&population, &mut rng);
            }
            population = self.ranked(population, self.openings, &mut rng)?;
            on_generation(&weights_of(&population[0]));
        }
        population.truncate(FINALISTS);
        Ok(weights_of(&self.ranked(population, PLAY_OFF_LENGTH * self.openings, &mut rng)?[0]))
    }

    /// How `weights` fare against the defaults from `openings`.
    pub fn against_defaults(
        &self,
        weights: &RunWeights,
        openings: &[Board],
    ) -> Result<Results, SpecError> {
        self.duel(weights, &RunWeights::default(), openings)
    }

    fn duel(&self, a: &RunWeights, b: &RunWeights, from: &[Board]) -> Result<Results, SpecError> {
        Ok(duel(&mut self.engine(a)?, &mut self.engine(b)?, from, 0))
    }

    fn engine(&self, weights: &RunWeights) -> Result<Engine, SpecError> {
        let spec = format!("minimax:eval=runs,depth={},{}", self.depth, weights.as_parameters());
        self.game.engine(&spec, 1)
    }

    /// Best first, by a round robin in which the default weights play too.
    fn ranked(
        &self,
        genomes: Vec<Genome>,
        openings: u32,
        rng: &mut Rng,
    ) -> Result<Vec<Genome>, SpecError> {
        let entrants: Vec<RunWeights> =
            genomes.iter().map(|it| weights_of(it)).chain([RunWeights::default()]).collect();
        let mut opening = |_| self.game.after_random_moves(rng.random_range(2..=7), rng);
        let pairings: Vec<(usize, usize, Vec<Board>)> = (0..entrants.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .map(|(a, b)| (a, b, (0..openings).map(&mut opening).collect()))
            .collect();
        let results: Vec<Results> = pairings
            .par_iter()
            .map(|(a, b, openings)| self.duel(&entrants[*a], &entrants[*b], openings))
            .collect::<Result<_, _>>()?;
        let mut half_points = vec![0; entrants.len()];
        for (&(a, b, _), results) in pairings.iter().zip(results) {
            half_points[a] += results.half_points();
            half_points[b] += 2 * results.games() - results.half_points();
        }
        let mut table: Vec<(u32, Genome)> = half_points.into_iter().zip(genomes).collect();
        table.sort_by_key(|&(half_points, _)| std::cmp::Reverse(half_points));
        Ok(table.into_iter().map(|(_, genome)| genome).collect())
    }
}

/// The genes: the defensiveness, then each weight's ratio to the previous weight, scaled to the
/// range 0 to 1. Taking the ratio's fourth root spreads the genes well over that range.
fn genome_of(model: &RunWeights, counts: usize) -> Genome {
    let weights = model.by_count();
    let gene =
        |pair: &[f64]| ((pair[1] / pair[0].max(1.0) - 1.0) / (MAX_RATIO - 1.0)).sqrt().sqrt();
    std::iter::once(model.defensiveness).chain(weights.windows(2).map(gene).take(counts)).collect()
}

fn weights_of(genome: &[f64]) -> RunWeights {
    let weights = genome[1..].iter().scan(1.0, |weight: &mut f64, gene| {
        *weight *= 1.0 + (MAX_RATIO - 1.0) * (gene * gene) * (gene * gene);
        Some(rounded(*weight).min(MAX_WEIGHT))
    });
    RunWeights { weights: weights.collect(), defensiveness: rounded(genome[0]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_founder_has_the_default_weights() {
        let weights = vec![10.0, 50.0, 5000.0, 1e6, 1e9];
        let founder = weights_of(&genome_of(&RunWeights::default(), 5));
        assert_eq!(founder, RunWeights { weights, defensiveness: 0.65 });
    }
}
