//! The `work` command: proves the positions of one task.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::PROGRAM;
use crate::api::{Board, Narrowed};
use crate::cli::engine::failure::Failure;
use crate::cli::engine::resources::Resources;
use crate::cli::engine::solve::local::Local;
use crate::cli::engine::solve::saved::Saved;
use crate::cli::engine::{checkpoint, interrupt};
use crate::search::Limits;
use crate::search::proof::table::Bounds;
use crate::tasks::{MAX_TASKS, Plan, PlanError, Task};
use crate::text::number;

#[derive(Debug, Args)]
pub struct Work {
    /// The folder of `solve --plan`
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The task's number in the current round, from 1
    #[arg(value_parser = |text: &str| number(text, 1..=MAX_TASKS))]
    task: usize,

    #[command(flatten)]
    resources: Resources,
}

/// A position to prove. A value at or beyond either end of `window` is needed only as a bound.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Goal {
    pub fen: String,
    pub window: Bounds,
}

#[derive(Serialize, Deserialize)]
pub struct Input {
    pub game: String,
    pub book: bool,
    pub goals: Vec<Goal>,
}

/// What was proven for one goal. A task's result has a line of JSON for each.
#[derive(Serialize, Deserialize)]
pub struct Proven {
    pub fen: String,
    pub bounds: Bounds,
    /// A move whose value is at least the lower bound, once both are clamped to the goal's window.
    pub best: String,
    pub nodes: u64,
    pub ms: u64,
    /// Ties the bounds and the move to the game and the position.
    pub checksum: u32,
}

impl Proven {
    pub fn expected_checksum(&self, game: &str) -> u32 {
        let Self { fen, bounds: Bounds { lower, upper }, best, .. } = self;
        crc32fast::hash(format!("{game};{fen};{lower};{upper};{best}").as_bytes())
    }
}

impl Work {
    pub fn run(&self) -> Result<ExitCode, Failure> {
        let Some(task) = Plan::open(&self.folder, PROGRAM)?.task_to_do(self.task)? else {
            return Ok(ExitCode::SUCCESS);
        };
        match self.prove(&task) {
            // If another run of this task finishes first, it removes the files that this run was
            // writing.
            Err(_) if task.is_done() => Ok(ExitCode::SUCCESS),
            ended => ended,
        }
    }

    fn prove(&self, task: &Task) -> Result<ExitCode, Failure> {
        let Input { game, book, goals } = task.input()?;
        let mut board = Board::new(&game)?;
        let solver = board.solver(self.resources.hash)?;
        // An attempt is a checkpoint, so a task that was killed goes on from where it was.
        let earlier = task.attempts()?;
        let mut saved = Saved::open(&task.begin_attempt()?, &task.result(), &board, &solver)?;
        earlier.iter().rev().any(|path| saved.go_on_from(path).is_ok_and(|has_work| has_work));

        let local =
            Local::new(solver, Some(saved), Limits::default(), self.resources.threads, book);
        let lines = local.run(|local| {
            let mut lines = String::new();
            for Goal { fen, window } in goals {
                let is_open = board.set_fen(&fen).is_ok()
                    && board.outcome().is_none()
                    && window.lower < window.upper;
                if !is_open {
                    return Err(PlanError::damaged(
                        &self.folder,
                        format_args!("task {} has a bad position", self.task),
                    )
                    .into());
                }
                let started = Instant::now();
                let Narrowed { bounds, best, nodes } = local.narrow(self.task, &board, window);
                if !bounds.settle(window) {
                    return Ok(None);
                }
                let (best, ms) = (board.format_move(best), started.elapsed().as_millis() as u64);
                let mut proven = Proven { fen, bounds, best, nodes, ms, checksum: 0 };
                proven.checksum = proven.expected_checksum(&game);
                lines += &(serde_json::to_string(&proven).map_err(std::io::Error::from)? + "\n");
            }
            Ok(Some(lines))
        })?;
        let Some(lines) = lines else { return Ok(interrupt::EXIT_CODE.into()) };
        let draft = task.begin_attempt()?;
        fs::write(&draft, lines).map_err(|cause| checkpoint::unusable(&draft, cause))?;
        task.publish(&draft)?;
        Ok(ExitCode::SUCCESS)
    }
}
