//! What a round stores about each of its tasks.

use serde::{Deserialize, Serialize};

use super::job::Job;
use crate::formats::journal::settings::Block;
use crate::referee::error::Error;
use crate::referee::game::MoveList;
use crate::referee::results::tuner::Options;
use crate::tasks::{Plan, PlanError, Task};

/// The pairs that a task plays. A round's outline lists these.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Span {
    /// The index of its event among the job's parts.
    pub part: usize,
    pub block: Block,
    /// Whether the event's openings run out with this block.
    pub ends_openings: bool,
}

/// Everything that a task needs besides the job, so that it can start at once even if its pairs
/// come late in the event.
#[derive(Serialize, Deserialize)]
pub struct Input {
    pub span: Span,
    pub drafts: Vec<Draft>,
    /// In a tuning run, the engines' options in each pair.
    pub options: Vec<[Options; 2]>,
}

/// The draft of an opening: its fen and its moves, stored compactly since a round may have a million.
#[derive(Clone, Serialize, Deserialize)]
pub struct Draft(Option<Box<str>>, Box<str>);

pub struct PlannedTask {
    pub span: Span,
    pub task: Task,
}

/// The tasks of all the rounds so far.
pub struct Outline {
    /// For each of the job's parts, its tasks in the order of their pairs.
    pub parts: Vec<Vec<PlannedTask>>,
    pub rounds: usize,
    /// How many tasks the current round has.
    pub current_tasks: usize,
}

impl Outline {
    pub fn read(plan: &Plan, job: &Job) -> Result<Self, Error> {
        let mut parts: Vec<Vec<PlannedTask>> = job.parts.iter().map(|_| Vec::new()).collect();
        let rounds = plan.rounds()?;
        for round in &rounds {
            for (span, task) in round.outline::<Vec<Span>>()?.into_iter().zip(round.tasks()) {
                let follows = |tasks: &&mut Vec<PlannedTask>| {
                    let settings = &job.parts[span.part].settings;
                    span.block.first == tasks.last().map_or(0, |last| last.span.block.end)
                        && (span.block.first + 1..=settings.total_pairs()).contains(&span.block.end)
                };
                let cause = || format!("the tasks of round {} are out of order", round.number);
                let tasks = parts.get_mut(span.part).filter(follows);
                let tasks = tasks.ok_or_else(|| PlanError::damaged(plan.path(), cause()))?;
                tasks.push(PlannedTask { span, task });
            }
        }
        let current_tasks = rounds.last().map_or(0, |round| round.task_count());
        Ok(Self { parts, rounds: rounds.len(), current_tasks })
    }
}

impl Input {
    pub fn options_of(&self, pair: u64) -> Option<[Options; 2]> {
        self.options.get(pair.checked_sub(self.span.block.first)? as usize).cloned()
    }
}

impl From<MoveList> for Draft {
    fn from(MoveList { fen, moves }: MoveList) -> Self {
        Self(fen.map(Box::from), moves.join(" ").into())
    }
}

impl From<&Draft> for MoveList {
    fn from(Draft(fen, moves): &Draft) -> Self {
        let moves = moves.split_whitespace().map(str::to_owned).collect();
        Self { fen: fen.as_deref().map(str::to_owned), moves }
    }
}
