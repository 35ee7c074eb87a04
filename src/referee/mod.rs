//! The referee: plays engines against each other by our own rules, and says what the games prove.
//!
//! From the bottom up: a `connection` is one engine process, `dialects` speak to it, a `player`
//! restarts it after a fault, `game` plays one game, and `runner` plays a `schedule` of them.
//! Finished games go to the `journal` and the `tally`, from which every `report` is made.

mod check;
mod cli;
mod connection;
mod console;
mod dialects;
mod engine_config;
mod error;
mod game;
mod halt;
mod history;
mod journal;
mod merge;
mod openings;
mod player;
mod progress;
mod record;
mod report;
mod runner;
mod schedule;
mod settings;
mod system;
mod tally;
mod words;

pub use cli::Cli;

/// Reads `bytes` as a journal and reports on it, for the fuzzer.
#[cfg(any(fuzzing, test))]
pub(crate) fn fuzz_journal(bytes: &[u8]) -> Result<(), error::Error> {
    let mut reader = journal::Reader::new(bytes, std::path::Path::new("journal"));
    let Some(settings) = reader.settings()? else { return Ok(()) };
    let mut tally = tally::Tally::new(&settings);
    while let Some(record) = reader.next_game(&settings)? {
        tally.add(&record).map_err(|cause| reader.error(cause))?;
    }
    tally.close();
    report::standings(&report::Summary::new(&settings, &tally, false));
    Ok(())
}
