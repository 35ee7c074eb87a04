//! Where finished games go: to the journal first, and then to the tally and the reports.

use super::progress::Progress;
use super::recorder::Recorder;
use crate::formats::journal::Secrets;
use crate::formats::journal::record::GameRecord;
use crate::referee::error::Error;
use crate::referee::halt::Halt;
use crate::referee::report::Reports;
use crate::referee::results::tally::Tally;

/// Records finished games. Threads lock it only between games, never while generating an opening.
pub struct Ledger<'a> {
    pub journal: Option<Recorder>,
    pub secrets: Secrets,
    pub tally: Tally,
    pub reports: Reports,
    pub progress: Progress<'a>,
    pub error: Option<Error>,
}

impl Ledger<'_> {
    pub fn record(&mut self, mut record: GameRecord) -> Result<(), Error> {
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
        stored
    }

    pub fn fail(&mut self, error: Error, halt: &Halt) {
        self.error.get_or_insert(error);
        halt.abort();
    }
}
