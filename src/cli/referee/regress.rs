//! The `regress` subcommand.

use std::process::ExitCode;

use clap::Args;

use super::flags::RevisionArgs;
use crate::referee::error::Error;
use crate::referee::regress::Comparison;

#[derive(Args, Debug)]
pub struct RegressArgs {
    /// The revision to compare against
    base: String,
    /// The revision to judge [default: HEAD]
    new: Option<String>,
    #[command(flatten)]
    flags: RevisionArgs,
}

impl RegressArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let Self { base, new, flags } = &self;
        let (event, out) = (&flags.event, flags.out.as_deref());
        if event.plan.is_given() && out.is_some() {
            return Err(Error::input("--out does not go with --plan; give it to `report`"));
        }
        let recipe = flags.recipe()?;
        let trials = flags.gated_trials(1.0)?;
        let (run, claims) = flags.claim(&trials)?;
        let comparison = Comparison { base, new: new.as_deref(), recipe, out };
        match event.plan.planner()? {
            Some(planner) => planner.plan_comparison(&comparison, trials, run),
            None => comparison.run(trials, run, claims, || event.halt()),
        }
    }
}
