//! The `bisect` subcommand.

use std::process::ExitCode;

use clap::Args;

use super::flags::RevisionArgs;
use crate::referee::error::Error;
use crate::referee::regress::bisect;

#[derive(Args, Debug)]
pub struct BisectArgs {
    /// A revision that is as strong as it should be
    good: String,
    /// A later revision that is weaker
    bad: String,
    #[command(flatten)]
    flags: RevisionArgs,
}

impl BisectArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let Self { good, bad, flags } = &self;
        let (recipe, trials) = (flags.recipe()?, flags.gated_trials(1.0)?);
        if trials.iter().any(|trial| !trial.settings.gates.accept_equal_strength()) {
            return Err(Error::input(
                "this gate asks for a gain, so bisect would blame a commit that is as strong as \
                 GOOD; give one that allows a loss, such as --sprt elo0=-30 elo1=0",
            ));
        }
        let series = flags.series("bisect", recipe, &trials)?;
        bisect(series, [good, bad], flags.out.as_deref(), |share| flags.gated_trials(share))
    }
}
