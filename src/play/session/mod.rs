//! A game between people and engines that can be stepped through, taken back and begun again.

mod seat;
mod variations;

use std::time::{Duration, Instant};

pub use self::seat::Seat;
use super::terms::Terms;
use super::thinker::{Opinion, Reply, Thinker};
pub use super::timeline::NodeId;
use super::timeline::Timeline;
use crate::api::Board;
use crate::formats::Record;
use crate::formats::journal::record::Evidence;
use crate::referee::game::Clock;
use crate::referee::game::history::History;
use crate::rules::{Move, Outcome, Side};

const OUT_OF_TIME: &str = "ran out of time";

/// The state of the game after some number of moves, which an undo restores.
#[derive(Clone)]
struct State {
    history: History,
    clocks: [Option<Clock>; 2],
    used: [Duration; 2],
    /// Each engine's score and depth for its last move.
    opinions: [Opinion; 2],
    /// Why the side to move forfeited, if it did.
    forfeit: Option<String>,
}

/// An event that `Session::advance` reports to the interface.
pub enum News {
    Moved(Side),
    Forfeit(Evidence),
}

pub struct Session {
    seats: [Seat; 2],
    terms: Terms,
    timeline: Timeline<State>,
    /// The latest state of the game itself. Every other state is an earlier position or a
    /// variation.
    tip: NodeId,
    /// The game as it was loaded, kept for "new game".
    opening: Timeline<State>,
    turn_began: Instant,
    /// Whether the user is viewing an earlier position. If so, no engine thinks and no clock runs.
    is_browsing: bool,
}

impl Session {
    /// Begins at the end of `record`, whose moves can be stepped through and taken back.
    pub fn new(record: &Record, seats: [Seat; 2], terms: Terms) -> Self {
        let mut opening = Timeline::new(State {
            history: History::new(record.start(), record.fen.clone()),
            clocks: seats.each_ref().map(|seat| seat.clock),
            used: Default::default(),
            opinions: Default::default(),
            forfeit: None,
        });
        for &mv in &record.moves {
            let mut next = opening.now().clone();
            next.history.play(mv);
            opening.push(next, None);
        }
        let mut timeline = opening.clone();
        for (clock, side) in timeline.now_mut().clocks.iter_mut().zip([Side::First, Side::Second]) {
            if let (Some(clock), Some(left)) = (clock, terms.time_left(record, side)) {
                clock.set_left(left);
            }
        }
        let (tip, turn_began) = (timeline.cursor(), Instant::now());
        Self { seats, terms, timeline, tip, opening, turn_began, is_browsing: false }
    }

    pub fn terms(&self) -> Terms {
        self.terms
    }

    fn now(&self) -> &State {
        self.timeline.now()
    }

    /// The state after the last move played, even if the user has stepped back to an earlier
    /// position.
    fn latest(&self) -> &State {
        self.timeline.get(self.tip)
    }

    pub fn whole_game(&self) -> &History {
        &self.latest().history
    }

    /// How the whole game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        let State { history, forfeit, .. } = self.latest();
        let forfeited = forfeit.as_ref().map(|_| Outcome::Win(history.board().side().opponent()));
        forfeited.or(history.board().outcome())
    }

    pub fn is_browsing(&self) -> bool {
        self.is_browsing
    }

    /// The game up to the displayed position.
    pub fn history(&self) -> &History {
        &self.now().history
    }

    pub fn board(&self) -> &Board {
        self.now().history.board()
    }

    pub fn seat(&self, side: Side) -> &Seat {
        &self.seats[side.index()]
    }

    pub fn has_people(&self) -> bool {
        self.seats.iter().any(Seat::is_person)
    }

    pub fn is_over(&self) -> bool {
        self.now().forfeit.is_some() || self.board().outcome().is_some()
    }

    /// Whether a person is to choose a move.
    pub fn awaits_person(&self) -> bool {
        !self.is_over() && self.is_persons_choice(self.board())
    }

    /// Why the side to move has forfeited in the displayed position, if it has.
    pub fn forfeit_cause(&self) -> Option<&str> {
        self.now().forfeit.as_deref()
    }

    fn is_persons_choice(&self, board: &Board) -> bool {
        self.seat(board.side()).is_person() && board.forced_pass().is_none()
    }

    /// How long `side` has been thinking about the current move; `None` if it is not thinking.
    pub fn thinking_time(&self, side: Side) -> Option<Duration> {
        match &self.seat(side).engine {
            Some(engine) => engine.thinking_time(),
            None => {
                let is_due = side == self.board().side() && !self.is_over() && !self.is_browsing;
                is_due.then(|| self.turn_began.elapsed())
            }
        }
    }

    /// The time that `side` has left or, with no clock, the time that it has used.
    pub fn clock(&self, side: Side) -> Duration {
        let running = self.thinking_time(side).unwrap_or_default();
        match self.now().clocks[side.index()] {
            Some(_)
                if side == self.board().side()
                    && self.now().forfeit.as_deref() == Some(OUT_OF_TIME) =>
            {
                Duration::ZERO
            }
            Some(clock) => clock.left().saturating_sub(running),
            None => self.now().used[side.index()] + running,
        }
    }

    /// The time that `side` has left in the game itself, whichever position is displayed.
    pub fn latest_clock(&self, side: Side) -> Duration {
        match self.latest().clocks[side.index()] {
            Some(clock) if self.is_browsing => clock.left(),
            _ => self.clock(side),
        }
    }

    /// The score and depth of the current search by the engine of `side`, or of its last search.
    pub fn opinion(&self, side: Side) -> Opinion {
        let engine = self.seat(side).engine.as_ref().filter(|it| it.thinking_time().is_some());
        engine.map_or_else(|| self.now().opinions[side.index()].clone(), Thinker::opinion)
    }

    /// A sentence on whose turn it is, or how the game ended.
    pub fn status(&self) -> String {
        let (at, plies) = (self.history().plies().len(), self.whole_game().plies());
        if let Some(next) = plies.get(at) {
            let (number, side) = (at + 1, next.side.symbol());
            return format!("Ply {number} of {}: {side} went on with {}", plies.len(), next.text);
        }
        let title = |side: Side| format!("{} ({})", side.symbol(), self.seat(side).name);
        let side = self.board().side();
        let points = self.board().diagram().points;
        let points =
            points.map_or_else(String::new, |[x, o]| format!(", {} to {}", x.max(o), x.min(o)));
        match (&self.now().forfeit, self.board().outcome()) {
            (Some(cause), _) => {
                format!("Game over: {} wins, as {} {cause}", title(side.opponent()), side.symbol())
            }
            (_, Some(Outcome::Win(winner))) => format!("Game over: {} wins{points}", title(winner)),
            (_, Some(Outcome::Draw)) => format!("Game over: a draw{points}"),
            (_, None) => format!("{} to move", title(side)),
        }
    }

    /// Lets engines think and clocks run, waiting up to `timeout` for an engine's answer.
    pub fn advance(&mut self, timeout: Duration) -> Option<News> {
        if self.is_over() || self.is_browsing {
            return None;
        }
        let side = self.board().side();
        let Some(engine) = &mut self.seats[side.index()].engine else {
            return self.attend_to_person(side);
        };
        let now = self.timeline.now();
        engine.ask(&now.history, now.clocks);
        match engine.reply(timeout)? {
            Reply::Move(mv, elapsed) => {
                let opinion = engine.opinion();
                self.make(mv, elapsed);
                self.timeline.now_mut().opinions[side.index()] = opinion;
                Some(News::Moved(side))
            }
            Reply::GaveUp(cause, evidence) => Some(self.forfeit(cause, evidence)),
            Reply::Halted => None,
        }
    }

    fn attend_to_person(&mut self, side: Side) -> Option<News> {
        if let Some(pass) = self.board().forced_pass() {
            self.make(pass, Duration::ZERO);
            return Some(News::Moved(side));
        }
        let is_late = self.now().clocks[side.index()].is_some() && self.clock(side).is_zero();
        is_late.then(|| self.forfeit(OUT_OF_TIME.to_owned(), Evidence::default()))
    }

    fn forfeit(&mut self, cause: String, evidence: Evidence) -> News {
        self.timeline.now_mut().forfeit = Some(cause);
        self.timeline.end_line();
        News::Forfeit(evidence)
    }

    /// Plays a human's move, which must be legal. Does nothing unless it is a human's turn.
    pub fn play(&mut self, mv: Move) {
        if self.awaits_person() {
            self.make(mv, self.thinking_time(self.board().side()).unwrap_or_default());
        }
    }

    fn make(&mut self, mv: Move, elapsed: Duration) {
        let (side, mut next) = (self.board().side().index(), self.now().clone());
        next.history.play(mv);
        next.used[side] += elapsed;
        if let Some(clock) = &mut next.clocks[side] {
            clock.charge(elapsed);
        }
        self.timeline.push(next, self.child_after(mv));
        self.play_on();
    }

    /// Resumes play from the displayed position.
    pub fn play_on(&mut self) {
        (self.is_browsing, self.turn_began) = (false, Instant::now());
        self.tip = self.timeline.cursor();
    }

    /// Steps `plies` forward, or backward if negative, stopping at either end of the game. Returns
    /// whether the displayed position changed.
    pub fn step(&mut self, plies: isize) -> bool {
        let at = self.timeline.past().len();
        let wanted = at.saturating_add_signed(plies).min(at + self.timeline.future().len());
        if wanted != at {
            self.go_to(wanted);
            self.is_browsing = !self.timeline.future().is_empty();
            self.tip = self.timeline.future().last().copied().unwrap_or(self.tip);
        }
        wanted != at
    }

    /// Takes back moves to the last point at which a human chose one. Between two engines, takes
    /// back one move. Returns whether anything was taken back.
    pub fn undo(&mut self) -> bool {
        let is_stop = |&node: &NodeId| {
            !self.has_people() || self.is_persons_choice(self.timeline.get(node).history.board())
        };
        self.timeline.past().iter().rposition(is_stop).map(|plies| self.go_to(plies)).is_some()
    }

    /// Starts a new game from the final position of the loaded game or, if that game is finished,
    /// from its first position.
    pub fn restart(&mut self) {
        self.timeline = self.opening.clone();
        self.go_to(if self.is_over() { 0 } else { usize::MAX });
    }

    fn go_to(&mut self, plies: usize) {
        self.stop_engines();
        self.timeline.go_to(plies);
        self.play_on();
    }

    fn stop_engines(&mut self) {
        self.seats.iter_mut().filter_map(|seat| seat.engine.as_mut()).for_each(Thinker::forget);
    }
}
