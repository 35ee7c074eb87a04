//! Opens a task's journals, and recovers the games of runs that did not finish it.

use std::collections::{HashSet, VecDeque};
use std::path::Path;

use super::job::Part;
use crate::formats::journal::Reader;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::Block;
use crate::referee::error::Error;
use crate::referee::event::identity::Identity;
use crate::tasks::Task;

/// What to do about a damaged result.
pub const REMEDY: &str = "remove it, and run --plan and its tasks again";

/// A task's result, or an attempt at it, whose settings and builds have been checked.
pub struct TaskJournal {
    reader: Reader,
    /// Games that have been read and checked, but not yet taken.
    ahead: VecDeque<GameRecord>,
    pub builds: Identity,
    /// Whether builds other than the planned ones played in it.
    pub has_other_builds: bool,
}

impl TaskJournal {
    /// Fails unless the journal at `path` holds this `block` of `part`, played by the planned builds.
    pub fn open(path: &Path, part: &Part, block: Block, same_builds: bool) -> Result<Self, Error> {
        let mut reader = Reader::open(path, drop)?;
        let recorded =
            reader.settings()?.ok_or_else(|| reader.error(format!("it is empty; {REMEDY}")))?;
        if let Some(difference) = recorded.difference(&part.settings_of(block)) {
            return Err(reader
                .error(format!("it is not of this plan: its {difference}; {REMEDY}"))
                .into());
        }
        let builds = Identity { code: reader.first_builds.clone(), data: recorded.data_files };
        let differ = part.admit(&builds, same_builds || recorded.same_builds);
        let has_other_builds = differ.map_err(|cause| reader.error(cause))? || recorded.same_builds;
        Ok(Self { reader, ahead: VecDeque::new(), builds, has_other_builds })
    }

    /// Reads up to `count` games now, so that another thread can take them without the delay.
    pub fn read_ahead(mut self, count: usize) -> Result<Self, Error> {
        while self.ahead.len() < count
            && let Some(game) = self.reader.next_game()?
        {
            self.ahead.push_back(game);
        }
        Ok(self)
    }

    pub fn next_game(&mut self) -> Result<Option<GameRecord>, Error> {
        self.ahead.pop_front().map_or_else(|| Ok(self.reader.next_game()?), |game| Ok(Some(game)))
    }
}

/// The games of the unfinished runs of one task.
pub struct Attempts(Vec<TaskJournal>);

impl Attempts {
    /// Leaves out an attempt that cannot be used, since its games are then simply played again.
    pub fn open(task: &Task, part: &Part, block: Block) -> Result<Self, Error> {
        let paths = task.attempts()?;
        Ok(Self(
            paths.iter().filter_map(|it| TaskJournal::open(it, part, block, false).ok()).collect(),
        ))
    }

    pub fn have_other_builds(&self) -> bool {
        self.0.iter().any(|journal| journal.has_other_builds)
    }

    /// Each game once, as the oldest attempt played it. An attempt is read up to any damage.
    pub fn into_games(self) -> impl Iterator<Item = GameRecord> {
        let games_of =
            |mut journal: TaskJournal| std::iter::from_fn(move || journal.next_game().ok()?);
        let mut seen = HashSet::new();
        self.0.into_iter().flat_map(games_of).filter(move |game| seen.insert(game.index))
    }
}
