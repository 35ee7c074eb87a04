//! `plyline train network`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};

use crate::cli::engine::checkpoint;
use crate::cli::engine::failure::Failure;
use crate::games::connect::ConnectCurriculum;
use crate::games::isolation::IsolationCurriculum;
use crate::games::othello;
use crate::games::tictactoe::GomokuCurriculum;
use crate::learn::network::{Network, Provenance, Target};
use crate::learn::training::{Generation, Plan, Trainer};

/// It saves after each generation, and goes on from FILE if that exists. Play with the result by
/// `--agent best:model=FILE`. It uses every core, or RAYON_NUM_THREADS of them.
#[derive(Debug, Args)]
pub struct Options {
    /// One network serves all the sizes of its game; in gomoku, five in a row from 9x9 up
    #[arg(long, ignore_case = true)]
    game: Subject,
    /// Where the network goes
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Fixes every game
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Rounds of playing and fitting [default: as for the built-in network]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    generations: Option<u32>,
    /// Games in each generation [default: as for the built-in network]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    games: Option<u32>,
    /// A search goes no deeper once it has spent these [default: as for the built-in network]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    nodes: Option<u32>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Subject {
    Connect,
    Gomoku,
    Isolation,
    Othello,
}

impl Subject {
    fn trainer(self) -> Box<dyn Trainer> {
        match self {
            Self::Connect => Box::new(ConnectCurriculum),
            Self::Gomoku => Box::new(GomokuCurriculum),
            Self::Isolation => Box::new(IsolationCurriculum),
            Self::Othello => othello::trainer(),
        }
    }
}

pub(super) fn run(
    &Options { game, ref out, seed, generations, games, nodes }: &Options,
) -> Result<(), Failure> {
    let (output, trainer) = (checkpoint::claim(out, [])?, game.trainer());
    let (architecture, usual) = (trainer.architecture(), trainer.plan());
    let plan = Plan {
        generations: generations.unwrap_or(usual.generations),
        games: games.unwrap_or(usual.games),
        nodes: nodes.unwrap_or(usual.nodes),
    };
    let network = match checkpoint::load(out, crate::learn::model::MAX_FILE_BYTES)? {
        Some(file) => {
            Network::read(&architecture, &file).map_err(|error| checkpoint::unusable(out, error))?
        }
        None => Network::of_weights(
            &architecture,
            Provenance { generations: 0, seed },
            &mut std::iter::empty(),
        ),
    };
    let before = network.provenance();
    if before.seed != seed {
        return Err(checkpoint::unusable(
            out,
            format!("it was trained from seed {}, not {seed}", before.seed),
        ));
    }
    let to_do = before.generations..plan.generations;
    let bar =
        checkpoint::progress_bar(to_do.map(|it| u64::from(plan.of_generation(it).games)).sum());
    bar.set_message("games");
    trainer.train(
        network,
        plan,
        &|| bar.inc(1),
        &mut |Generation { network, positions, error }| {
            checkpoint::save(&output, network.file())
                .map_err(|error| io::Error::other(error.to_string()))?;
            let unit = if architecture.target == Target::Margin { " discs" } else { "%" };
            let policy = error
                .policy_hits
                .map(|share| format!(", best move foreseen {:.1}%", 100.0 * share));
            let news = format!(
                "{positions} positions, held-out error {:.3}{unit}{}",
                error.value,
                policy.unwrap_or_default()
            );
            bar.suspend(|| {
                writeln!(io::stdout(), "generation {}: {news}", network.provenance().generations)
            })
        },
    )?;
    bar.finish_and_clear();
    let held = plan.generations.max(before.generations);
    Ok(writeln!(io::stdout(), "{} holds {held} generations", out.display())?)
}
