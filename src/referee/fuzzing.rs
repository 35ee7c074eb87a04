//! Runs any bytes through the journal reader and every report, for fuzzing and property tests.

use std::io;
use std::path::Path;

use super::error::Error;
use super::report::{KINDS, Summary};
use super::results::tally::Tally;
use super::results::verdict::Extent;
use crate::formats::journal::Reader;

/// Reads `bytes` as a journal, makes every report on it, and throws them away.
pub fn report_on(bytes: &[u8]) -> Result<(), Error> {
    let mut reader = Reader::new(bytes, Path::new("journal"), drop);
    let Some(settings) = reader.settings()? else { return Ok(()) };
    let mut tally = Tally::new(&settings);
    let reports = KINDS.iter().map(|kind| (kind.begin)(&settings));
    let mut reports: Vec<_> = reports.collect::<Result<_, _>>().map_err(Error::input)?;
    while let Some(record) = reader.next_game()? {
        tally.add(&record).map_err(|cause| reader.error(cause))?;
        reports.iter_mut().for_each(|report| report.add(&record));
    }
    tally.close();
    let summary = Summary::new(&settings, &tally, Extent::of(&tally));
    let written = reports.into_iter().try_for_each(|mut it| it.write(&mut io::sink(), &summary));
    written.map_err(Error::input)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::report_on;
    use crate::rules::random::seeded;

    const SAMPLE: &str = include_str!("../../tests/referee/data/format-1.jsonl");

    #[test]
    fn a_damaged_journal_is_read_or_refused_with_its_line() {
        let values = ["0", "-1", "18446744073709551615", "1e308", "null", "[]", "\"\""];
        let (mut rng, mut refused) = (seeded(3), 0);
        for _ in 0..3000 {
            let mut fields: Vec<String> = SAMPLE.split(',').map(str::to_owned).collect();
            for _ in 0..rng.random_range(1..3) {
                let at = rng.random_range(0..fields.len());
                let key_end = fields[at].rfind(':').map_or(0, |colon| colon + 1);
                let value_end = fields[at].trim_end_matches([']', '}']).len().max(key_end);
                fields[at]
                    .replace_range(key_end..value_end, values[rng.random_range(0..values.len())]);
            }
            if let Err(error) = report_on(fields.join(",").as_bytes()) {
                assert!(error.to_string().starts_with("journal:"), "{error}");
                refused += 1;
            }
        }
        assert!((1000..2990).contains(&refused), "{refused}");
    }
}
