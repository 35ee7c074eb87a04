//! A genetic search over numbers from 0 to 1.

use rand::RngExt;

use crate::rules::random::Rng;

/// The number of best genomes that pass into the next generation unchanged.
const ELITE: usize = 2;
const MUTATION_CHANCE: f64 = 0.4;
/// The most that a mutation moves a gene.
const MUTATION_REACH: f64 = 0.15;

/// Genes, each from 0 to 1.
pub type Genome = Vec<f64>;

/// A first generation: `founder`, and the rest drawn at random.
pub fn populate(founder: Genome, size: usize, rng: &mut Rng) -> Vec<Genome> {
    let genes = founder.len();
    let stranger = |_| (0..genes).map(|_| rng.random()).collect();
    std::iter::once(founder).chain((1..size).map(stranger)).collect()
}

/// Breeds the next generation from the better half of `ranked`, which is sorted best first.
pub fn breed(ranked: &[Genome], rng: &mut Rng) -> Vec<Genome> {
    let parents = ranked.len().div_ceil(2) as u32;
    let child = |_| {
        let [mother, father] = [(); 2].map(|()| &ranked[rng.random_range(0..parents) as usize]);
        mother.iter().zip(father).map(|(&a, &b)| inherit(a, b, rng)).collect()
    };
    ranked.iter().take(ELITE).cloned().chain((ELITE..ranked.len()).map(child)).collect()
}

/// One parent's gene, perhaps mutated; small changes are likelier than large ones.
fn inherit(mother: f64, father: f64, rng: &mut Rng) -> f64 {
    let gene = if rng.random() { mother } else { father };
    let change = MUTATION_REACH * (rng.random::<f64>() - rng.random::<f64>());
    if rng.random_bool(MUTATION_CHANCE) { (gene + change).clamp(0.0, 1.0) } else { gene }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::random::seeded;

    #[test]
    fn breeding_climbs_to_a_known_peak() {
        let peak = [0.9, 0.1, 0.5, 0.0];
        let distance = |genome: &Genome| -> f64 {
            genome.iter().zip(peak).map(|(gene, best)| (gene - best).abs()).sum()
        };
        let mut rng = seeded(1);
        let mut population = populate(vec![0.0, 1.0, 0.0, 1.0], 16, &mut rng);
        for _ in 0..40 {
            population.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            population = breed(&population, &mut rng);
        }
        assert_eq!(population.len(), 16);
        assert!(distance(&population[0]) < 0.03, "{population:?}");
    }
}
