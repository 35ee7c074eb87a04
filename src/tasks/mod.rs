//! A job that is divided into tasks, for many machines that share a folder.
//!
//! Both programs use this scheme, and each chooses what its job, its tasks and their results hold.
//! A job runs in rounds. `--plan` adds a round, `work` does one task of the latest round, and
//! `report` reads the results. The folder holds:
//!
//! | Path | Contents |
//! |---|---|
//! | `plan.json` | The version of this layout, and the program that the folder belongs to |
//! | `job.json` | The job's settings |
//! | `round-R/round.json`, `round-R/inputs` | The round's outline, and a line for each task |
//! | `round-R/attempts-T/` | A file for each unfinished run of task T |
//! | `round-R/task-T.jsonl` | The result of task T |
//! | `decided` | An empty file, which says that no task needs to run any more |
//!
//! Locks are unreliable on network file systems, so none is used. Each file is written under a name
//! of its own and then moved into place, where it never changes. If two processes write the same
//! file, the first one wins.

mod error;
mod files;
mod plan;
mod round;
mod task;
#[cfg(test)]
mod tests;

pub use error::PlanError;
pub use plan::Plan;
pub use round::Round;
pub use task::Task;

/// How many tasks a round has, unless `--tasks` says otherwise. Slurm's default limit on the size of
/// an array allows this many.
pub const DEFAULT_TASKS: usize = 1000;
pub const MAX_TASKS: usize = 100_000;
