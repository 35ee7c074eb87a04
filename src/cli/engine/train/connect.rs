//! The `train connect-ga` command, which tunes evaluation weights with a genetic algorithm.

use std::io::{self, Write};

use clap::{Args, value_parser};

use super::classic::{ModelArgs, progress};
use crate::api::Board;
use crate::api::genetic_tuning::Tuning;
use crate::cli::engine::failure::Failure;
use crate::games::lines::runs::RunWeights;
use crate::rules::random::seeded;

const TRIAL_PAIRS: usize = 250;
/// The length of the test openings. They are longer than the training openings, so the two never
/// overlap.
const TRIAL_PLIES: u32 = 8;

/// To play with the trained model, use `--agent minimax:eval=runs,depth=4,model=FILE`. Training
/// uses every core unless RAYON_NUM_THREADS is set.
#[derive(Debug, Args)]
pub struct Options {
    #[command(flatten)]
    output: ModelArgs,
    /// The board: any size of connect or of tictactoe
    #[arg(long, default_value = "connect", value_parser = game_of_lines)]
    game: Board,
    /// The search depth in the training games
    #[arg(long, value_name = "D", default_value_t = 4, value_parser = value_parser!(u32).range(1..=20))]
    depth: u32,
    /// The number of candidate weight sets in each generation
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u8).range(4..=100))]
    population: u8,
    /// Rounds of playing and breeding
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    generations: u32,
    /// The number of random openings that each two candidates play, with both colours
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(1..=100))]
    openings: u32,
}

fn game_of_lines(spec: &str) -> Result<Board, String> {
    let game = Board::new(spec).map_err(|error| error.to_string())?;
    game.parameter("n").map(|_| game).ok_or_else(|| "it must be connect or tictactoe".to_owned())
}

pub(super) fn run(options: &Options) -> Result<(), Failure> {
    let Options { ref output, ref game, depth, population, generations, openings } = *options;
    let output = output.claim::<RunWeights>(None)?;
    let (seed, population) = (output.seed, population.into());
    let tuning = Tuning { game: game.clone(), depth, population, generations, openings, seed };
    let mut step = progress(generations.into(), "generations");
    let size =
        format!("--population {population} --generations {generations} --openings {openings}");
    let train = |keep: &dyn Fn(&RunWeights)| {
        Ok(tuning.run(|winner| {
            log::info!("the winner has {}", winner.as_parameters());
            keep(winner);
            step();
        })?)
    };
    let options = format!("--game {} --depth {depth} {size}", game.spec());
    output.train_and_save(&options, train, |weights| report(&tuning, &weights))
}

fn report(tuning: &Tuning, weights: &RunWeights) -> Result<(), Failure> {
    let mut rng = seeded(!tuning.seed);
    let trials: Vec<Board> =
        (0..TRIAL_PAIRS).map(|_| tuning.game.after_random_moves(TRIAL_PLIES, &mut rng)).collect();
    let results = tuning.against_defaults(weights, &trials)?;
    Ok(writeln!(
        io::stdout(),
        "{}\nagainst the default weights: {results}",
        weights.as_parameters()
    )?)
}
