//! Adds up the results of an event's tasks, as far as a plain run would have played.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::attempts::{Attempts, TaskJournal};
use super::job::Part;
use super::outline::PlannedTask;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::{Block, Gates, Settings};
use crate::referee::error::Error;
use crate::referee::report::Reports;
use crate::referee::results::tally::Tally;
use crate::referee::results::verdict::Extent;
use crate::tasks::PlanError;

pub struct Standing<'a> {
    part: &'a Part,
    /// The event's settings, with the gates that are applied.
    pub settings: Settings,
    pub tally: Tally,
    /// The journals that have been counted.
    pub journals: Vec<PathBuf>,
    /// Whether `--same-builds` was given.
    accepts_other_builds: bool,
    /// Is told of each game that is counted.
    reports: Option<&'a mut Reports>,
}

impl<'a> Standing<'a> {
    /// A standing with no games yet.
    pub fn new(part: &'a Part, gates: Gates, same_builds: bool) -> Self {
        let settings = Settings { gates, ..part.settings.clone() };
        let mut tally = Tally::new(&settings);
        if let Some(sprt) = part.settings.gates.sprt.filter(|&sprt| Some(sprt) != gates.sprt) {
            tally.played_under(sprt);
        }
        let (journals, reports) = (Vec::new(), None);
        Self { part, settings, tally, journals, accepts_other_builds: same_builds, reports }
    }

    pub fn reporting_to(self, reports: &'a mut Reports) -> Self {
        Self { reports: Some(reports), ..self }
    }

    /// Whether the event needs no more games.
    pub fn is_over(&self) -> bool {
        Extent::of(&self.tally) == Extent::Whole
    }

    /// Counts the results of `tasks` in order, until one is missing or the event is over. Returns
    /// the tasks that it did not count.
    pub fn add_finished<'t>(
        &mut self,
        tasks: &'t [PlannedTask],
    ) -> Result<&'t [PlannedTask], Error> {
        if let Some(PlannedTask { span, .. }) = tasks.last().filter(|it| it.span.ends_openings) {
            self.tally.end_openings_at(span.block.end / self.settings.pairing_count());
        }
        for (at, PlannedTask { span, task }) in tasks.iter().enumerate() {
            if self.is_over() || !task.is_done() {
                return Ok(&tasks[at..]);
            }
            self.add_journal(&task.result(), span.block)?;
            // A task stops short only if the planned gates have ended the event.
            let is_short = !self.is_over() && self.tally.next_pair() < span.block.end;
            if is_short && self.settings.gates == self.part.settings.gates {
                let cause = "games are missing; remove it, and run --plan and its tasks again";
                return Err(PlanError::damaged(&task.result(), cause).into());
            }
        }
        Ok(&[])
    }

    /// Counts the games of a journal of `block` in order, until the event is over.
    pub fn add_journal(&mut self, path: &Path, block: Block) -> Result<(), Error> {
        let TaskJournal { mut reader, has_other_builds, .. } =
            TaskJournal::open(path, self.part, block, self.accepts_other_builds)?;
        self.settings.same_builds |= has_other_builds;
        self.journals.push(path.to_owned());
        // Games that ran at the same time may have ended out of order.
        let (mut waiting, mut next_index) = (BTreeMap::new(), 2 * block.first);
        while !self.tally.test_has_ended() {
            if let Some(game) = waiting.remove(&next_index) {
                self.add_game(&game).map_err(|cause| reader.error(cause))?;
                next_index += 1;
                continue;
            }
            let Some(game) = reader.next_game()? else { break };
            let index = game.index;
            if index < next_index || waiting.insert(index, game).is_some() {
                return Err(reader.error(format!("game {index} is there twice")).into());
            }
        }
        Ok(())
    }

    /// Counts whatever `tasks` have played so far. That is only for showing progress: a game of an
    /// unfinished task may yet be replaced by that of another run of the task.
    pub fn add_progress(&mut self, tasks: &[PlannedTask]) -> Result<(), Error> {
        for PlannedTask { span, task } in tasks {
            if task.is_done() {
                self.add_journal(&task.result(), span.block)?;
                continue;
            }
            for game in Attempts::open(task, self.part, span.block)?.into_games() {
                self.add_game(&game).map_err(Error::Input)?;
            }
        }
        Ok(())
    }

    fn add_game(&mut self, game: &GameRecord) -> Result<(), String> {
        self.tally.add(game)?;
        self.reports.iter_mut().for_each(|reports| reports.add(game));
        Ok(())
    }
}
