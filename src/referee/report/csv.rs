//! The cross table as CSV: each engine's points against each opponent, and then its totals.

use std::io::{self, Write};

use super::cross_table::{Cell, CrossTable};
use super::kind::{Kind, Report};
use super::summary::{Results, Summary};
use super::text::figure;

pub const KIND: Kind = Kind {
    flag: "csv",
    help: "Write the cross table as CSV",
    contents: crate::output::Kind::Csv,
    has_previews: false,
    begin: |_| Ok(Box::new(Csv)),
    write_regression: None,
    write_failure: None,
};

struct Csv;

impl Report for Csv {
    fn write(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        let table = CrossTable::of(summary);
        let name = |place: &usize| as_text(&summary.engines[*place].name);
        let totals = ["points", "games", "faults", "rank", "elo"].map(str::to_owned);
        let opponents = table.places.iter().map(name);
        write_row(out, ["name".to_owned()].into_iter().chain(opponents).chain(totals))?;
        for (at, &place) in table.places.iter().enumerate() {
            let rating = match &summary.results {
                Results::Tournament { ranking, .. } => Some(&ranking.ratings[at]),
                _ => None,
            };
            let cells = || table.row(place).flatten();
            let totals = [
                cells().map(Cell::points).fold(0.0, |sum, points| sum + points).to_string(),
                cells().map(Cell::games).sum::<u64>().to_string(),
                summary.engines[place].faults.to_string(),
                rating.map(|row| row.rank.to_string()).unwrap_or_default(),
                rating
                    .filter(|row| row.elo.is_some())
                    .map(|row| figure(row.elo))
                    .unwrap_or_default(),
            ];
            write_row(
                out,
                [name(&place)].into_iter().chain(table.points(place, "")).chain(totals),
            )?;
        }
        Ok(())
    }
}

/// Keeps a spreadsheet from running a name as a formula.
fn as_text(name: &str) -> String {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{name}") } else { name.to_owned() }
}

fn write_row(out: &mut dyn Write, fields: impl Iterator<Item = String>) -> io::Result<()> {
    let mut writer = ::csv::Writer::from_writer(out);
    writer.write_record(fields)?;
    writer.flush()
}
