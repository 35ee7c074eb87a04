//! Gathers the findings that `--html` shows.

use std::path::Path;

use super::job::Finding;
use super::review::{self, Review};
use super::row;
use crate::api::Board;
use crate::output::{Output, OutputError};
use crate::referee::report::review::{Remark, Reviewed, page};

/// The most records on a page.
const MAX_RECORDS: usize = 200;

pub struct Page {
    output: Output,
    shown: Vec<Reviewed>,
    records: u64,
    /// Of the record in hand.
    review: Review,
    remarks: Vec<Remark>,
    lines: Vec<String>,
}

impl Page {
    pub fn new(output: Output) -> Self {
        let (shown, review, remarks, lines) = Default::default();
        Self { output, shown, records: 0, review, remarks, lines }
    }

    /// Whether the page is to have standard output to itself.
    pub fn is_stdout(&self) -> bool {
        self.output.is_dash()
    }

    /// Takes the findings in the order of the file.
    pub fn add(&mut self, finding: Finding, all: bool) {
        self.records += u64::from(finding.job.record.is_some());
        if self.shown.len() == MAX_RECORDS {
            return;
        }
        let played = finding.job.played;
        self.remarks.extend(played.map(|_| remark(&finding, all)));
        self.lines.push(match played {
            Some(played) => self.review.add(&finding, played, all),
            None => row::for_people(&finding, all),
        });
        if let Some(record) = finding.job.record {
            self.shown.push(Reviewed {
                record: *record,
                remarks: std::mem::take(&mut self.remarks),
                totals: played.map(|_| self.review.totals()),
                text: std::mem::take(&mut self.lines).join("\n"),
            });
        }
    }

    pub fn write(&self, file: &str, start: &Board) -> Result<(), OutputError> {
        // A page may be published, so it does not give the file's folder away.
        let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
        let text = page(&name, start, &self.shown, self.records);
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
