//! Shows on standard error how a long proof is going: as a bar on a terminal, and otherwise in lines.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::row::Limits;
use crate::api::{Board, Question, Valuation};
use crate::cli::engine::interrupt::lock;
use crate::search::per_second;
use crate::search::watch::{RootState, Watch};

/// A proof that is quicker than this shows nothing.
const QUIET_TIME: Duration = Duration::from_secs(5);
const LINE_PERIOD: Duration = Duration::from_secs(10);

/// The proof that is running.
pub struct Running {
    line: usize,
    pub board: Board,
    question: Question,
    valuation: Valuation,
    pub watch: Watch,
    started: Instant,
    /// `None` once the proof has ended.
    display: Mutex<Option<Display>>,
}

struct Display {
    next_line: Duration,
    bar: Option<ProgressBar>,
}

impl Running {
    pub fn new(line: usize, board: Board, question: Question, valuation: Valuation) -> Self {
        let display = Mutex::new(Some(Display { next_line: QUIET_TIME, bar: None }));
        Self {
            line,
            board,
            question,
            valuation,
            watch: Watch::default(),
            started: Instant::now(),
            display,
        }
    }

    pub fn show(&self) {
        let (elapsed, mut display) = (self.started.elapsed(), lock(&self.display));
        let Some(Display { next_line, bar }) = &mut *display else { return };
        if elapsed < *next_line {
            return;
        }
        let (root, text) = (self.watch.root(), self.text(elapsed));
        if io::stderr().is_terminal() {
            let style = || {
                ProgressStyle::with_template("{bar:14} {wide_msg}").expect("the template is valid")
            };
            let bar = bar.get_or_insert_with(|| ProgressBar::new(1).with_style(style()));
            bar.set_length(root.map_or(1, |root| root.moves as u64));
            bar.set_position(root.map_or(0, |root| root.tested as u64));
            bar.set_message(text);
        } else {
            let _ = writeln!(io::stderr(), "{text}");
            *next_line += LINE_PERIOD;
        }
    }

    fn text(&self, elapsed: Duration) -> String {
        let (line, seconds, nodes) = (self.line, elapsed.as_secs(), self.watch.nodes());
        let speed = per_second(nodes, elapsed) as f64 / 1e6;
        let state = match self.watch.root() {
            // When every move is solved in turn, the bounds are those of one move.
            Some(RootState { bounds, tested, moves }) if !self.question.every_move => {
                let limits = Limits::new(&self.valuation, bounds, self.question.weak);
                format!(", move {} of {moves}{limits}", tested + 1)
            }
            _ => String::new(),
        };
        format!("line {line}: {seconds} s, {} nodes, {speed:.1} M/s{state}", HumanCount(nodes))
    }

    /// Clears the bar, so that the answer can be printed.
    pub fn finish(&self) {
        if let Some(Display { bar: Some(bar), .. }) = lock(&self.display).take() {
            bar.finish_and_clear();
        }
    }
}
