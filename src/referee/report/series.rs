//! Writes the reports of `history` and `bisect`, which hold a table with a row for each commit.

use std::io::{self, Write};

use maud::Markup;
use serde::Serialize;

use super::{Outputs, first_of, html, json, markdown, text};
use crate::formats::journal::preflight::Commit;
use crate::output::Output;
use crate::referee::console::Console;
use crate::referee::error::Error;

/// The flags of the reports that a series can write.
pub const SERIES_REPORTS: [&str; 3] = ["json", "html", "markdown"];

pub trait SeriesReport: Serialize + Sized {
    const COLUMNS: [&'static str; 6];

    /// The headline must contain " at " or " against ", by which a Markdown file is recognised as
    /// ours.
    fn headline(&self) -> String;

    /// The last cell of each row is free text.
    fn rows(&self) -> impl Iterator<Item = [String; 6]>;

    fn chart(&self) -> Option<Markup> {
        None
    }

    /// Rewrites the reports that are watched during a run.
    fn preview(&self, outputs: &Outputs) {
        for (kind, output) in outputs.0.iter().filter(|(kind, it)| kind.is_previewed_in(it)) {
            // If the error persists, it is reported when the final report is written.
            let _ = write(self, kind.flag, output);
        }
    }

    /// Prints the table, and writes every file that can be written.
    fn publish(&self, outputs: &Outputs, console: Console) -> Result<(), Error> {
        let table = text::columns(Self::COLUMNS.map(str::to_owned), self.rows(), 5);
        let lines: Vec<&str> = table.iter().map(|line| line.trim_end()).collect();
        console.say(format_args!("\n{}\n{}", lines.join("\n"), self.headline()));
        let failures = outputs.0.iter().filter_map(|(kind, it)| write(self, kind.flag, it).err());
        first_of(failures).map_err(|error| Error::Reported(Box::new(error)))
    }
}

impl Commit {
    /// The subject, followed by a `remark` if there is one.
    pub(super) fn subject_with(&self, remark: Option<&str>) -> String {
        remark.map_or_else(|| self.subject.clone(), |remark| format!("{} ({remark})", self.subject))
    }
}

fn write<R: SeriesReport>(report: &R, flag: &str, output: &Output) -> Result<(), Error> {
    let fill = |out: &mut dyn Write| -> io::Result<()> {
        match flag {
            "html" => {
                let page =
                    html::series(&report.headline(), report.chart(), R::COLUMNS, report.rows());
                out.write_all(page.as_bytes())
            }
            "markdown" => {
                writeln!(out, "## {}", markdown::escape(&report.headline()))?;
                markdown::write_table(out, R::COLUMNS.map(str::to_owned), report.rows())
            }
            _ => json::write(out, report),
        }
    };
    Ok(output.write(fill)?)
}
