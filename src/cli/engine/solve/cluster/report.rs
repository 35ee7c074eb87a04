//! The `report` command: what the tasks of a plan have proven so far.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;

use super::tree::Tree;
use super::{Job, PROGRAM};
use crate::cli::engine::failure::Failure;
use crate::cli::engine::solve::print;
use crate::cli::engine::status::Status;
use crate::tasks::Plan;

const FOLLOW_PERIOD: Duration = Duration::from_secs(1);

#[derive(Debug, Args)]
pub struct Report {
    /// The folder of `solve --plan`
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Show progress until every position is solved
    #[arg(long)]
    follow: bool,

    /// Print a JSON object for each position
    #[arg(long)]
    json: bool,
}

impl Report {
    pub fn run(&self) -> Result<ExitCode, Failure> {
        let plan = Plan::open(&self.folder, PROGRAM)?;
        let job: Job = plan.required_job()?;
        let mut shown = String::new();
        loop {
            let rounds = plan.rounds()?;
            let progress = rounds.last().map_or("no round is planned".to_owned(), |round| {
                let done = round.tasks().filter(|task| task.is_done()).count();
                format!("round {}: {done} of {} tasks are done", round.number, round.task_count())
            });
            if progress != shown {
                let mut tree = Tree::load(&job.game, &rounds)?;
                job.answer(&mut tree, Status::silent(), &|_| Ok(()))?;
                if tree.open.is_empty() {
                    // The mark only saves the tasks from needless work, so a read-only folder is
                    // not an error.
                    let _ = plan.mark_decided();
                } else {
                    let _ = writeln!(io::stderr(), "{progress}");
                }
                if tree.open.is_empty() || !self.follow {
                    let status =
                        job.answer(&mut tree, Status::default(), &|row| print(row, self.json))?;
                    return status.exit_code(job.source.name());
                }
                shown = progress;
            }
            std::thread::sleep(FOLLOW_PERIOD);
        }
    }
}
