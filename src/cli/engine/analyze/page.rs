//! Collects the search results for the page that `--html` writes.

use std::path::Path;

use super::job::{Finding, Job};
use super::review::{self, Review};
use super::row;
use crate::api::Board;
use crate::formats::Record;
use crate::output::{Output, OutputError};
use crate::page::review::{Remark, Reviewed, page};

/// The most records on a page.
const MAX_RECORDS: usize = 200;

pub struct Page {
    output: Output,
    /// The name of the input, without its folder, since a page may be published.
    name: String,
    start: Board,
    shown: Vec<Reviewed>,
    records: u64,
    /// The moves judged so far in the game that is still being reviewed.
    unfinished: Option<Record>,
    /// The running totals of the game being reviewed.
    review: Review,
    /// The remarks so far on the game being reviewed.
    remarks: Vec<Remark>,
    /// The text so far of that game's review.
    lines: Vec<String>,
}

impl Page {
    pub fn new(output: Output, file: &str, start: &Board) -> Self {
        let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (shown, review, remarks, lines) = Default::default();
        let start = start.clone();
        Self { output, name, start, shown, records: 0, unfinished: None, review, remarks, lines }
    }

    /// Adds a search result. Results must arrive in the order of the input file.
    pub fn add(&mut self, finding: Finding, all: bool) {
        self.records += u64::from(finding.job.record.is_some());
        if self.shown.len() == MAX_RECORDS {
            return;
        }
        let Job { line, ref board, played, .. } = finding.job;
        match played {
            Some(played) => {
                self.remarks.push(remark(&finding, all));
                self.lines.push(self.review.add(&finding, played, all));
                self.unfinished.get_or_insert_with(|| Record::at(board, line)).push(played.mv);
            }
            None => self.lines.push(row::for_people(&finding, all)),
        }
        if let Some(record) = finding.job.record {
            self.unfinished = None;
            self.show(*record);
        }
    }

    fn show(&mut self, record: Record) {
        self.shown.push(Reviewed {
            record,
            totals: (!self.remarks.is_empty()).then(|| self.review.totals()),
            remarks: std::mem::take(&mut self.remarks),
            text: std::mem::take(&mut self.lines).join("\n"),
        });
    }

    /// Whether no result has been added yet.
    pub fn is_empty(&self) -> bool {
        self.shown.is_empty() && self.unfinished.is_none()
    }

    /// Writes the page with all results so far, including those of a partly reviewed game.
    pub fn write(&mut self) -> Result<(), OutputError> {
        if let Some(record) = self.unfinished.take() {
            self.records += 1;
            self.show(record);
        }
        let text = page(&self.name, &self.start, &self.shown, self.records);
        self.output.write(|out| out.write_all(text.as_bytes()))
    }
}

fn remark(finding: &Finding, all: bool) -> Remark {
    let (value, advice) = (finding.played_value(), review::advice(finding));
    let loss = finding.loss().filter(|&loss| loss > 0).map(review::units);
    let mut facts = vec![value.to_string()];
    facts.extend(loss.iter().map(|loss| format!("gives up {loss}")));
    facts.extend((!advice.is_empty()).then(|| format!("better: {advice}")));
    facts.extend(all.then(|| finding.every_value()));
    let blunder = if finding.is_blunder() { "??" } else { "" };
    let loss = loss.map(|loss| format!(" ({loss})")).unwrap_or_default();
    Remark {
        score: Some(value.score.into()),
        depth: Some(finding.appraisal.depth),
        ms: None,
        comment: Some(facts.join(" · ")),
        mark: Some(format!("{blunder}{loss}")),
    }
}
