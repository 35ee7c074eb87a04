//! Collects the search results for the page that `--html` writes.

use std::path::Path;

use super::job::Finding;
use super::row;
use crate::api::Board;
use crate::formats::Record;
use crate::output::{Output, OutputError};
use crate::page::review::{Reviewed, page};
use crate::review::{Judgement, table};

/// The most records on a page.
const MAX_RECORDS: usize = 200;

pub struct Page {
    output: Output,
    /// The name of the input, without its folder, since a page may be published.
    name: String,
    start: Board,
    /// Whether every legal move has been valued.
    all: bool,
    shown: Vec<Reviewed>,
    records: u64,
    /// The moves so far of the game that is still being reviewed.
    unfinished: Option<Record>,
    /// The judgement of each of those moves.
    judgements: Vec<Judgement>,
}

impl Page {
    pub fn new(output: Output, file: &str, start: &Board, all: bool) -> Self {
        let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (start, shown, judgements) = (start.clone(), Vec::new(), Vec::new());
        Self { output, name, start, all, shown, records: 0, unfinished: None, judgements }
    }

    /// Adds a search result. Results must arrive in the order of the input file.
    pub fn add(&mut self, finding: Finding) {
        self.records += u64::from(finding.job.record.is_some());
        if self.shown.len() == MAX_RECORDS {
            return;
        }
        if let Some(judgement) = finding.judgement() {
            let start = || Record::at(&judgement.board, finding.job.line);
            self.unfinished.get_or_insert_with(start).push(judgement.played);
            self.judgements.push(judgement);
        }
        let answer = finding.job.played.is_none().then(|| row::for_people(&finding, self.all));
        if let Some(record) = finding.job.record {
            self.unfinished = None;
            self.show(*record, answer);
        }
    }

    /// `answer` is the text for a record whose final position alone was searched.
    fn show(&mut self, record: Record, answer: Option<String>) {
        let judgements = std::mem::take(&mut self.judgements);
        let text = answer.unwrap_or_else(|| table::whole(record.line, &judgements, self.all));
        self.shown.push(Reviewed { names: record.names(), record, judgements, text });
    }

    /// Whether no result has been added yet.
    pub fn is_empty(&self) -> bool {
        self.shown.is_empty() && self.unfinished.is_none()
    }

    /// Writes the page with all results so far, including those of a partly reviewed game.
    pub fn write(&mut self) -> Result<(), OutputError> {
        if let Some(record) = self.unfinished.take() {
            self.records += 1;
            self.show(record, None);
        }
        let text = page(&self.name, &self.start, &self.shown, self.records);
        self.output.write(|out| out.write_all(text.as_bytes()))
    }
}
