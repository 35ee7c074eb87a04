//! Finds one game in a plan, for `replay`.

use std::path::Path;

use super::PROGRAM;
use super::job::Job;
use super::outline::{Input, Outline, PlannedTask};
use crate::referee::error::Error;
use crate::referee::replay::RecordedGame;
use crate::tasks::Plan;

pub fn find_game(folder: &Path, index: u64) -> Result<RecordedGame, Error> {
    let plan = Plan::open(folder, PROGRAM)?;
    let outline = Outline::read(&plan, &Job::load(&plan)?)?;
    let holds_game =
        |it: &&PlannedTask| (it.span.block.first..it.span.block.end).contains(&(index / 2));
    let tasks: Vec<_> = outline.parts.iter().filter_map(|it| it.iter().find(holds_game)).collect();
    let absent =
        || Error::Input(format!("{} has no game with the index {index}", folder.display()));
    let task = match tasks[..] {
        [] => return Err(absent()),
        [PlannedTask { task, .. }] => task,
        _ => {
            let journals: Vec<_> =
                tasks.iter().map(|it| it.task.result().display().to_string()).collect();
            return Err(Error::Input(format!(
                "each --game of this plan has a game {index}; name one of these journals: {}",
                journals.join(", ")
            )));
        }
    };
    let options = task.input::<Input>()?.options_of(index / 2);
    if task.is_done() {
        return RecordedGame::find(&task.result(), index, options);
    }
    let find = |path: &Path| RecordedGame::find(path, index, options.clone()).ok();
    task.attempts()?.iter().find_map(|path| find(path)).ok_or_else(absent)
}
