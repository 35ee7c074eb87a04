//! What the classic learners share: their output file, and the report on how it plays.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use clap::Args;

use crate::api::Board;
use crate::api::duel::duel;
use crate::cli::engine::failure::Failure;
use crate::cli::engine::{checkpoint, interrupt};
use crate::learn::model::{self, Model};
use crate::learn::network::is_network;
use crate::output::{Kind, Output};
use crate::rules::spec::Spec;

/// The number of game pairs played to measure a trained model.
pub const TRIAL_PAIRS: usize = 1000;

#[derive(Debug, Args)]
pub struct ModelArgs {
    /// The file to write the model to; an existing file must be a model from the same learner
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The seed for all random choices
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

/// The file that a trained model will be saved to.
pub struct ModelFile {
    file: Output,
    pub seed: u64,
}

impl ModelArgs {
    /// Checks the output file before training starts. Fails if it cannot be written, is the
    /// `input`, or holds anything other than a model of type `M`.
    pub fn claim<M: Model>(&self, input: Option<&Path>) -> Result<ModelFile, Failure> {
        let file = checkpoint::claim(&self.out, input)?;
        if checkpoint::load(&self.out, model::MAX_FILE_BYTES)?.is_some_and(|old| is_network(&old)) {
            return Err(checkpoint::unusable(
                &self.out,
                "it holds a network of `plyline train network`",
            ));
        }
        Ok(ModelFile { file: file.of_kind(Kind::Model(M::LEARNER))?, seed: self.seed })
    }
}

impl ModelFile {
    /// Writes the model, with a note of the `options` that it was trained with.
    fn save(&self, model: &impl Model, options: impl Display) -> Result<(), Failure> {
        let text = model::encode(model, format!("--seed {} {options}", self.seed))?;
        checkpoint::save(&self.file, text.as_bytes())?;
        Ok(writeln!(io::stdout(), "wrote {}", self.file.path().display())?)
    }

    /// Runs `train`, saves the model, and then runs `afterwards`. `train` reports each intermediate
    /// model through its callback, and Ctrl-C saves the latest one.
    pub fn train_and_save<M: Model + Clone + Send>(
        &self,
        options: &str,
        train: impl FnOnce(&dyn Fn(&M)) -> Result<M, Failure>,
        afterwards: impl FnOnce(M) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let unsaved = Mutex::new(None);
        let save_early = |unsaved: &mut Option<M>| match unsaved {
            Some(model) => self.save(model, format_args!("{options}, interrupted")),
            None => Ok(()),
        };
        interrupt::saving(&unsaved, save_early, || {
            let model = train(&|model| *interrupt::lock(&unsaved) = Some(model.clone()))?;
            let mut unsaved = interrupt::lock(&unsaved);
            *unsaved = None;
            self.save(&model, options)?;
            drop(unsaved);
            afterwards(model)
        })
    }

    /// Prints how `agent`, with the saved model, plays against `random`.
    pub fn report(&self, game: &Board, agent: &str) -> Result<(), Failure> {
        let spec = agent.parse::<Spec>()?.with("model", &self.file.path().to_string_lossy());
        let (mut learned, mut random) = (game.engine_of(spec, 1)?, game.engine("random", 1)?);
        let results = duel(&mut learned, &mut random, &vec![game.clone(); TRIAL_PAIRS], !self.seed);
        Ok(writeln!(io::stdout(), "{agent} against random: {results}")?)
    }
}

/// Returns a function to call after each step. It updates a progress bar on a terminal, and
/// otherwise prints a line to standard error after each tenth of the work.
pub fn progress(steps: u64, unit: &'static str) -> impl FnMut() {
    let bar = checkpoint::progress_bar(steps).with_message(unit);
    let mut done = 0;
    move || {
        done += 1;
        bar.set_position(done);
        if bar.is_hidden() && 10 * done / steps > 10 * (done - 1) / steps {
            // Keep training even if standard error is closed.
            let _ = writeln!(io::stderr(), "{done} of {steps} {unit}");
        }
    }
}
