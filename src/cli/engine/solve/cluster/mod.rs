//! A solve that is spread over many machines: `solve --plan`, `work` and `report`.
//!
//! Each round proves some positions as tasks. Only their proven bounds are combined, by minimax, so
//! a wrong guess about which positions are needed costs another round and never a wrong result.

mod report;
mod split;
mod tree;
mod work;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use serde::{Deserialize, Serialize};

pub use self::report::Report;
use self::tree::Tree;
use self::work::Input;
pub use self::work::Work;
use crate::api::{Board, Question};
use crate::cli::engine::failure::Failure;
use crate::cli::engine::status::Status;
use crate::formats::Source;
use crate::tasks::Plan;

const PROGRAM: &str = "plyline";

/// What the plan is to answer.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub game: String,
    pub question: Question,
    pub book: bool,
    pub source: Source,
}

impl Job {
    fn difference(&self, wanted: &Self) -> Option<String> {
        let flag = |name: &str, stored: bool, wanted: bool| {
            (stored != wanted)
                .then(|| format!("command {} {name}", if stored { "had" } else { "lacked" }))
        };
        (self.game != wanted.game)
            .then(|| format!("game is {}, not {}", self.game, wanted.game))
            .or_else(|| flag("--weak", self.question.weak, wanted.question.weak))
            .or_else(|| flag("--all", self.question.every_move, wanted.question.every_move))
            .or_else(|| flag("--no-book", !self.book, !wanted.book))
            .or_else(|| {
                (self.source.text() != wanted.source.text())
                    .then(|| "file of positions has other contents".to_owned())
            })
    }

    /// Answers the job from `tree`, which notes the questions that are still open.
    fn answer(
        &self,
        tree: &mut Tree,
        mut status: Status,
        show: &dyn Fn(&super::Row) -> io::Result<()>,
    ) -> Result<Status, Failure> {
        let game = Board::new(&self.game)?;
        status.take_records(self.source.records_to_check(&game), |record, status| {
            super::answer(tree, &self.source, record, self.question, status, show)
        })?;
        Ok(status)
    }
}

/// Adds a round of at most `most_tasks` tasks if one is needed, and prints the number of its tasks.
pub fn plan(folder: &Path, job: Job, most_tasks: usize) -> Result<ExitCode, Failure> {
    // A long job should not be started on a file that has a mistake in it.
    let mut status = Status::default();
    status.take_records(job.source.records_to_check(&Board::new(&job.game)?), |_, _| Ok(()))?;
    let code = status.exit_code(job.source.name())?;
    if code != ExitCode::SUCCESS {
        return Ok(code);
    }

    let plan = Plan::create(folder, PROGRAM)?;
    let job = plan.settle_job(&job, Job::difference)?;
    let rounds = plan.rounds()?;
    let mut tree = Tree::load(&job.game, &rounds)?;
    job.answer(&mut tree, Status::silent(), &|_| Ok(()))?;
    let count = if tree.open.is_empty() {
        plan.mark_decided()?;
        0
    } else {
        plan.unmark()?;
        match rounds.last() {
            Some(round) if !round.tasks().all(|task| task.is_done()) => round.task_count(),
            _ => {
                let (expanded, goals) = split::split(&mut tree, most_tasks)?;
                let tasks = most_tasks.min(goals.len());
                let input = |task: usize| Input {
                    game: job.game.clone(),
                    book: job.book,
                    goals: goals[task * goals.len() / tasks..(task + 1) * goals.len() / tasks]
                        .to_vec(),
                };
                plan.add_round(rounds.len() + 1, &expanded, (0..tasks).map(input))?.task_count()
            }
        }
    };
    writeln!(io::stdout(), "{count}")?;
    Ok(ExitCode::SUCCESS)
}
