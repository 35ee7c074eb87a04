//! Where finished games go: to the journal first, and then to the tally and the reports.

use super::progress::Progress;
use crate::formats::journal;
use crate::formats::journal::record::GameRecord;
use crate::referee::error::Error;
use crate::referee::halt::Halt;
use crate::referee::report::Reports;
use crate::referee::results::tally::Tally;

/// It is locked between games only, and never while an opening is drawn.
pub struct Ledger<'a> {
    pub journal: Option<journal::Writer>,
    /// This run's builds, until a line of the journal has named them.
    pub new_builds: Option<Vec<String>>,
    pub tally: Tally,
    pub reports: Reports,
    pub progress: Progress<'a>,
    /// The first fatal error.
    pub error: Option<Error>,
}

impl Ledger<'_> {
    pub fn record(&mut self, mut record: GameRecord) -> Result<(), Error> {
        record.builds = self.new_builds.take();
        let stored = self.journal.as_mut().map_or(Ok(()), |journal| journal.append(&record));
        if stored.is_err() {
            self.journal = None;
        }
        self.tally.add(&record).map_err(Error::Input)?;
        self.reports.add(&record);
        self.progress.game_ended(&record, &self.tally);
        Ok(stored?)
    }

    pub fn fail(&mut self, error: Error, halt: &Halt) {
        self.error.get_or_insert(error);
        halt.abort();
    }
}
