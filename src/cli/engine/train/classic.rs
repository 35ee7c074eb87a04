//! What the classic learners share: their output file, and the report on how it plays.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::api::Board;
use crate::api::duel::duel;
use crate::cli::engine::checkpoint;
use crate::cli::engine::failure::Failure;
use crate::learn::model::{self, Model};
use crate::learn::network::is_network;
use crate::output::Output;
use crate::rules::spec::Spec;

/// The pairs of games in a report.
pub const TRIAL_PAIRS: usize = 1000;

#[derive(Debug, Args)]
pub struct ModelArgs {
    /// Where the model goes; a file that is there, unless it is a network, is replaced when the training ends
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Fixes every random choice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

/// The file that a model is to go to.
pub struct ModelFile {
    file: Output,
    pub seed: u64,
}

impl ModelArgs {
    /// Fails now if the file cannot be written or is the `input`, so that no training is wasted.
    pub fn claim(&self, input: Option<&Path>) -> Result<ModelFile, Failure> {
        let file = checkpoint::claim(&self.out, input)?;
        if checkpoint::load(&self.out, model::MAX_FILE_BYTES)?.is_some_and(|old| is_network(&old)) {
            return Err(checkpoint::unusable(
                &self.out,
                "it holds a network of `plyline train network`",
            ));
        }
        Ok(ModelFile { file, seed: self.seed })
    }
}

impl ModelFile {
    /// Writes the model, with a note of the `options` that it was trained with.
    pub fn save(&self, model: &impl Model, options: impl Display) -> Result<(), Failure> {
        let text = model::encode(model, format!("--seed {} {options}", self.seed))?;
        checkpoint::save(&self.file, text.as_bytes())?;
        Ok(writeln!(io::stdout(), "wrote {}", self.file.path().display())?)
    }

    /// Prints how `agent`, with the saved model, plays against `random`.
    pub fn report(&self, game: &Board, agent: &str) -> Result<(), Failure> {
        let spec = agent.parse::<Spec>()?.with("model", &self.file.path().to_string_lossy());
        let (mut learned, mut random) = (game.engine_of(spec, 1)?, game.engine("random", 1)?);
        let results = duel(&mut learned, &mut random, &vec![game.clone(); TRIAL_PAIRS], !self.seed);
        Ok(writeln!(io::stdout(), "{agent} against random: {results}")?)
    }
}

/// A bar on a terminal; elsewhere a line on standard error for each tenth of the work.
pub fn progress(steps: u64, unit: &'static str) -> impl FnMut() {
    let bar = checkpoint::progress_bar(steps).with_message(unit);
    let mut done = 0;
    move || {
        done += 1;
        bar.set_position(done);
        if bar.is_hidden() && 10 * done / steps > 10 * (done - 1) / steps {
            // Progress that nobody can read is no reason to stop.
            let _ = writeln!(io::stderr(), "{done} of {steps} {unit}");
        }
    }
}
