//! The referee: plays engines against each other by our own rules, and says what the games prove.
//!
//! From the bottom up: a `connection` is one engine process, `dialects` speak to it, a `player`
//! restarts it after a fault, `game` plays one game, and `runner` plays a `schedule` of them.
//! Finished games go to the `journal` and the `tally`, from which every `report` is made.

pub mod audit;
pub mod check;
pub mod console;
pub mod dialects;
pub mod error;
pub mod event;
pub mod game;
pub mod halt;
pub mod journal;
pub mod openings;
pub mod process;
pub mod report;
pub mod results;
pub mod words;

/// Reads `bytes` as a journal and makes every report on it, for the fuzzer.
#[cfg(any(fuzzing, test))]
pub fn fuzz_journal(bytes: &[u8]) -> Result<(), error::Error> {
    let mut reader = journal::Reader::new(bytes, std::path::Path::new("journal"));
    let Some(settings) = reader.settings()? else { return Ok(()) };
    let mut tally = results::tally::Tally::new(&settings);
    let mut records = Vec::new();
    while let Some(record) = reader.next_game()? {
        tally.add(&record).map_err(|cause| reader.error(cause))?;
        records.push(record);
    }
    tally.close();
    report::render_all(&settings, &tally, &records)
}
