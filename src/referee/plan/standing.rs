//! Adds up the results of an event's tasks, up to the pair at which a run without `--plan` would
//! have stopped.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::attempts::{Attempts, REMEDY, TaskJournal};
use super::job::Part;
use super::outline::PlannedTask;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::{Block, Gates, Settings};
use crate::referee::error::Error;
use crate::referee::report::Reports;
use crate::referee::results::tally::Tally;
use crate::referee::results::verdict::Extent;
use crate::tasks::PlanError;

/// Together these two limit the memory that reading takes to about 50 MiB.
const MAX_THREADS: usize = 4;
const GAMES_READ_AHEAD: usize = 1000;

pub struct Standing<'a> {
    part: &'a Part,
    /// The event's settings, with the gates that are applied.
    pub settings: Settings,
    pub tally: Tally,
    /// The journals that have been counted.
    pub journals: Vec<PathBuf>,
    /// Whether `--same-builds` was given.
    accepts_other_builds: bool,
    /// How many results are read at once.
    threads: usize,
    /// The reports to which each counted game is passed.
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
        Self {
            part,
            settings,
            tally,
            journals: Vec::new(),
            accepts_other_builds: same_builds,
            threads: std::thread::available_parallelism().map_or(1, |it| it.get().min(MAX_THREADS)),
            reports: None,
        }
    }

    /// Reads on one thread, so as not to take CPU time from engines that are playing.
    pub fn on_one_thread(self) -> Self {
        Self { threads: 1, ..self }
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
        let mut journals = Vec::new().into_iter();
        for (at, PlannedTask { span, task }) in tasks.iter().enumerate() {
            if journals.len() == 0 && !self.is_over() {
                journals = self.open_next(&tasks[at..]).into_iter();
            }
            let (Some(journal), false) = (journals.next(), self.is_over()) else {
                return Ok(&tasks[at..]);
            };
            self.count(journal?, &task.result(), span.block)?;
            // A task stops short only if the planned gates have ended the event.
            let is_short = !self.is_over() && self.tally.next_pair() < span.block.end;
            if is_short && self.settings.gates == self.part.settings.gates {
                let cause = format!("games are missing; {REMEDY}");
                return Err(PlanError::damaged(&task.result(), cause).into());
            }
        }
        Ok(&[])
    }

    /// Opens the results of the first few `tasks`, up to the first that is not done. Checking the
    /// games takes most of the time, so each of several threads begins on one result.
    fn open_next(&self, tasks: &[PlannedTask]) -> Vec<Result<TaskJournal, Error>> {
        let (part, same_builds) = (self.part, self.accepts_other_builds);
        let open = |it: &PlannedTask| {
            TaskJournal::open(&it.task.result(), part, it.span.block, same_builds)
        };
        let done = tasks.iter().take(self.threads).take_while(|it| it.task.is_done()).count();
        match &tasks[..done] {
            [] => Vec::new(),
            [only] => vec![open(only)],
            several => {
                several.par_iter().map(|it| open(it)?.read_ahead(GAMES_READ_AHEAD)).collect()
            }
        }
    }

    /// Counts the games of a journal of `block` in order, until the event is over.
    pub fn add_journal(&mut self, path: &Path, block: Block) -> Result<(), Error> {
        self.count(
            TaskJournal::open(path, self.part, block, self.accepts_other_builds)?,
            path,
            block,
        )
    }

    fn count(&mut self, mut journal: TaskJournal, path: &Path, block: Block) -> Result<(), Error> {
        self.settings.same_builds |= journal.has_other_builds;
        self.journals.push(path.to_owned());
        // Games that ran at the same time may have ended out of order.
        let (mut waiting, mut next_index) = (BTreeMap::new(), 2 * block.first);
        while !self.tally.test_has_ended() {
            if let Some(game) = waiting.remove(&next_index) {
                self.add_game(&game).map_err(|cause| PlanError::damaged(path, cause))?;
                next_index += 1;
                continue;
            }
            let Some(game) = journal.next_game()? else { break };
            let index = game.index;
            if index < next_index || waiting.insert(index, game).is_some() {
                let cause = format!("game {index} is there twice; {REMEDY}");
                return Err(PlanError::damaged(path, cause).into());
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
