//! The `Desk`: the game that the page shows, with its background searches.

use std::time::{Duration, Instant};

use super::archive::Archive;
use super::reviewing::Reviewing;
use crate::formats::Record;
use crate::formats::journal::record::Evidence;
use crate::play::inquiry::Inquiry;
use crate::play::session::{News, NodeId, Session};
use crate::play::terms::Terms;
use crate::referee::error::Error;

/// Makes the session of a new game. Its engines are those of the command line, never a page's.
pub type Begin<'a> = dyn Fn(&Record, Terms) -> Result<Session, Error> + 'a;

pub struct Desk<'a> {
    pub session: Session,
    begin: &'a Begin<'a>,
    /// Grows with every change to what the page shows.
    pub version: u64,
    /// How far the background searches had got at the last tick.
    seen_updates: [usize; 3],
    /// The pause between the moves of two engines.
    delay: Duration,
    last_moved: Instant,
    /// What an engine printed before the last forfeit.
    pub evidence: Evidence,
    pub shows_analysis: bool,
    /// The searches of the displayed position.
    pub analysis: Option<Inquiry>,
    pub hint: Option<Inquiry>,
    pub review: Option<Reviewing>,
    /// The games of the file that was opened last.
    pub archive: Option<Archive>,
}

impl<'a> Desk<'a> {
    pub fn new(session: Session, begin: &'a Begin, delay: Duration) -> Self {
        Self {
            session,
            begin,
            version: 0,
            seen_updates: [0; 3],
            delay,
            last_moved: Instant::now(),
            evidence: Evidence::default(),
            shows_analysis: false,
            analysis: None,
            hint: None,
            review: None,
            archive: None,
        }
    }

    /// Replaces the game. If that fails, the old one stays.
    pub fn start(&mut self, record: &Record, terms: Terms) -> Result<(), String> {
        self.session = (self.begin)(record, terms).map_err(|cause| cause.to_string())?;
        (self.review, self.evidence) = (None, Evidence::default());
        self.position_changed();
        Ok(())
    }

    /// Displays `node`. A game under review stays paused, since its next move would end the review.
    pub fn visit(&mut self, node: NodeId) {
        self.session.visit(node);
        if self.review.is_some() {
            self.session.hold();
        }
    }

    pub fn position_changed(&mut self) {
        (self.analysis, self.hint, self.last_moved) = (None, None, Instant::now());
        self.review.take_if(|review| review.line != self.session.main_line());
        self.version += 1;
    }

    /// Advances the engines, the clocks and the searches, without blocking. Analysis runs only while
    /// the desk `is_watched`.
    pub fn tick(&mut self, is_watched: bool) {
        self.advance_game();
        if let Some(node) = self.review.as_mut().and_then(Reviewing::take_turning_point) {
            self.visit(node);
            self.position_changed();
        }
        let board = self.session.board();
        if self.shows_analysis && is_watched && board.outcome().is_none() {
            self.analysis.get_or_insert_with(|| Inquiry::values(board));
        } else {
            self.analysis = None;
        }
        let [analysis, hint] = [&self.analysis, &self.hint]
            .map(|it| it.as_ref().map_or(0, |it| it.progress().updates));
        let updates = [analysis, hint, self.review.as_ref().map_or(0, Reviewing::updates)];
        self.version += u64::from(std::mem::replace(&mut self.seen_updates, updates) != updates);
    }

    fn advance_game(&mut self) {
        let is_thinking = |it: &Session| it.thinking_time(it.board().side()).is_some();
        let was_thinking = is_thinking(&self.session);
        if !was_thinking && !self.session.has_people() && self.last_moved.elapsed() < self.delay {
            return;
        }
        match self.session.advance(Duration::ZERO) {
            Some(News::Moved(_)) => self.position_changed(),
            Some(News::Forfeit(evidence)) => {
                self.evidence = evidence;
                self.position_changed();
            }
            None => self.version += u64::from(was_thinking != is_thinking(&self.session)),
        }
    }
}
