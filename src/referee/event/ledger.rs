//! Where finished games go: to the journal first, and then to the tally and the reports.

use super::progress::Progress;
use super::recorder::Recorder;
use crate::formats::journal::Secrets;
use crate::formats::journal::record::{GameRecord, Machine};
use crate::formats::journal::settings::Settings;
use crate::referee::error::Error;
use crate::referee::halt::Halt;
use crate::referee::imitation::Imitator;
use crate::referee::report::{Overall, PreviewTimer, Reports, Summary};
use crate::referee::results::tally::Tally;
use crate::referee::results::verdict::Extent;

/// Records finished games. Threads lock it only between games, never while generating an opening.
pub struct Ledger<'a> {
    pub settings: &'a Settings,
    pub journal: Option<Recorder>,
    pub secrets: Secrets,
    /// Set if each game is to record where it was played.
    pub machine: Option<Machine>,
    pub tally: Tally,
    pub reports: Reports,
    /// The reports on all the matches of `regress`, of which this is one.
    pub overall: Option<&'a Overall>,
    pub preview_timer: PreviewTimer,
    pub progress: Progress<'a>,
    pub imitator: Option<Imitator<'a>>,
    pub error: Option<Error>,
}

impl Ledger<'_> {
    pub fn record(&mut self, mut record: GameRecord) -> Result<(), Error> {
        record.machine.clone_from(&self.machine);
        let stored = self.journal.as_mut().map_or(Ok(()), |journal| journal.add(&mut record));
        if stored.is_err() {
            self.journal = None;
        }
        if let Some(fault) = &mut record.fault {
            self.secrets.hide_in(fault);
        }
        self.tally.add(&record).map_err(Error::Input)?;
        self.reports.add(&record);
        self.progress.game_ended(&record, &self.tally);
        let imitated =
            self.imitator.as_mut().map_or(Ok(()), |it| it.game_ended(&record, &self.tally));
        if self.preview_timer.is_due() {
            let summary = Summary::new(self.settings, &self.tally, Extent::Running);
            self.reports.preview(&summary);
            self.overall.inspect(|overall| overall.preview(Some(summary)));
        }
        stored.and(imitated)
    }

    pub fn fail(&mut self, error: Error, halt: &Halt) {
        self.error.get_or_insert(error);
        halt.abort();
    }
}
