//! The flags that divide a command's games into tasks, instead of playing them.

use std::path::PathBuf;

use clap::Args;

use crate::referee::error::Error;
use crate::referee::plan::Planner;
use crate::tasks::{DEFAULT_TASKS, MAX_TASKS};
use crate::text::number;

#[derive(Args, Debug)]
pub struct PlanArgs {
    /// Divide the games into tasks for `work` in this folder, and print how many there are; 0 when finished
    #[arg(long, value_name = "DIR")]
    plan: Option<PathBuf>,
    /// The most tasks in a round of --plan [default: 1000]
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, 1..=MAX_TASKS))]
    tasks: Option<usize>,
}

impl PlanArgs {
    pub fn is_given(&self) -> bool {
        self.plan.is_some()
    }

    /// The seed of the plan, if it has been made already.
    pub fn seed(&self) -> Option<u64> {
        self.plan.as_deref().and_then(Planner::seed_in)
    }

    /// Opens the plan, or makes its folder. `None` without `--plan`.
    pub fn planner(&self) -> Result<Option<Planner>, Error> {
        match (&self.plan, self.tasks) {
            (None, Some(_)) => Err(Error::input("--tasks needs --plan DIR")),
            (None, None) => Ok(None),
            (Some(folder), tasks) => {
                Planner::open(folder, tasks.unwrap_or(DEFAULT_TASKS)).map(Some)
            }
        }
    }
}
