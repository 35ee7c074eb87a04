//! A game between people and engines that can be taken back, hinted at and begun again.

use std::time::{Duration, Instant};

use super::thinker::{Opinion, Reply, Thinker};
use crate::api::Board;
use crate::formats::journal::engine::TimeControl;
use crate::formats::journal::record::Evidence;
use crate::referee::error::Error;
use crate::referee::game::Clock;
use crate::referee::game::history::History;
use crate::rules::{Move, Outcome, Side};

const OUT_OF_TIME: &str = "ran out of time";

/// Who plays one side.
pub struct Seat {
    pub name: String,
    /// The clock at the start of a game.
    clock: Option<Clock>,
    /// `None` for a person.
    engine: Option<Thinker>,
}

impl Seat {
    pub fn person(name: &str, tc: Option<TimeControl>) -> Self {
        let clock = tc.map(|tc| Clock::new(tc, Duration::ZERO));
        Self { name: name.to_owned(), clock, engine: None }
    }

    pub fn engine(thinker: Thinker) -> Result<Self, Error> {
        thinker.try_out()?;
        let clock = thinker.config.limits.tc.map(|tc| Clock::new(tc, thinker.margin));
        Ok(Self { name: thinker.config.name.clone(), clock, engine: Some(thinker) })
    }

    pub fn is_person(&self) -> bool {
        self.engine.is_none()
    }
}

/// All that an undo brings back.
#[derive(Clone)]
struct State {
    history: History,
    clocks: [Option<Clock>; 2],
    used: [Duration; 2],
    /// What each engine thought of its last move.
    opinions: [Opinion; 2],
}

/// What `Session::advance` has brought about.
pub enum News {
    Moved(Side),
    Hint(Move),
    /// Why there is no hint.
    NoHint(String),
    Forfeit(Evidence),
}

pub struct Session {
    seats: [Seat; 2],
    adviser: Thinker,
    now: State,
    /// The state before each move since the opening.
    past: Vec<State>,
    turn_began: Instant,
    /// What the side to move did to lose, other than by the rules.
    forfeit: Option<String>,
}

impl Session {
    pub fn new(opening: History, seats: [Seat; 2], adviser: Thinker) -> Self {
        let now = State {
            history: opening,
            clocks: seats.each_ref().map(|seat| seat.clock),
            used: Default::default(),
            opinions: Default::default(),
        };
        Self { seats, adviser, now, past: Vec::new(), turn_began: Instant::now(), forfeit: None }
    }

    pub fn history(&self) -> &History {
        &self.now.history
    }

    pub fn board(&self) -> &Board {
        self.now.history.board()
    }

    pub fn seat(&self, side: Side) -> &Seat {
        &self.seats[side.index()]
    }

    pub fn has_people(&self) -> bool {
        self.seats.iter().any(Seat::is_person)
    }

    pub fn is_over(&self) -> bool {
        self.forfeit.is_some() || self.board().outcome().is_some()
    }

    /// Whether a person is to choose a move.
    pub fn awaits_person(&self) -> bool {
        !self.is_over() && self.is_persons_choice(self.board())
    }

    fn is_persons_choice(&self, board: &Board) -> bool {
        self.seat(board.side()).is_person() && board.forced_pass().is_none()
    }

    pub fn awaits_hint(&self) -> bool {
        self.adviser.thinking_time().is_some()
    }

    /// How long `side` has been thinking about the present move, if it is.
    pub fn thinking_time(&self, side: Side) -> Option<Duration> {
        match &self.seat(side).engine {
            Some(engine) => engine.thinking_time(),
            None => {
                (side == self.board().side() && !self.is_over()).then(|| self.turn_began.elapsed())
            }
        }
    }

    /// The time that `side` has left or, with no clock, the time that it has used.
    pub fn clock(&self, side: Side) -> Duration {
        let running = self.thinking_time(side).unwrap_or_default();
        match self.now.clocks[side.index()] {
            Some(_)
                if side == self.board().side() && self.forfeit.as_deref() == Some(OUT_OF_TIME) =>
            {
                Duration::ZERO
            }
            Some(clock) => clock.left().saturating_sub(running),
            None => self.now.used[side.index()] + running,
        }
    }

    /// What the engine of `side` thinks now, or thought of its last move.
    pub fn opinion(&self, side: Side) -> Opinion {
        let engine = self.seat(side).engine.as_ref().filter(|it| it.thinking_time().is_some());
        engine.map_or_else(|| self.now.opinions[side.index()].clone(), Thinker::opinion)
    }

    /// A sentence on whose turn it is, or how the game ended.
    pub fn status(&self) -> String {
        let title = |side: Side| format!("{} ({})", side.symbol(), self.seat(side).name);
        let side = self.board().side();
        let points = self.board().diagram().points;
        let points =
            points.map_or_else(String::new, |[x, o]| format!(", {} to {}", x.max(o), x.min(o)));
        match (&self.forfeit, self.board().outcome()) {
            (Some(cause), _) => {
                format!("Game over: {} wins, as {} {cause}", title(side.opponent()), side.symbol())
            }
            (_, Some(Outcome::Win(winner))) => format!("Game over: {} wins{points}", title(winner)),
            (_, Some(Outcome::Draw)) => format!("Game over: a draw{points}"),
            (_, None) => format!("{} to move", title(side)),
        }
    }

    /// Lets engines think and clocks run, waiting up to `patience` for an engine's answer.
    pub fn advance(&mut self, patience: Duration) -> Option<News> {
        if self.is_over() {
            return None;
        }
        let side = self.board().side();
        let Some(engine) = &mut self.seats[side.index()].engine else {
            return self.attend_to_person(side, patience);
        };
        engine.ask(&self.now.history, self.now.clocks);
        match engine.reply(patience)? {
            Reply::Move(mv, elapsed) => {
                let opinion = engine.opinion();
                self.make(mv, elapsed);
                self.now.opinions[side.index()] = opinion;
                Some(News::Moved(side))
            }
            Reply::GaveUp(cause, evidence) => {
                self.forfeit = Some(cause);
                Some(News::Forfeit(evidence))
            }
            Reply::Halted => None,
        }
    }

    fn attend_to_person(&mut self, side: Side, patience: Duration) -> Option<News> {
        if let Some(pass) = self.board().forced_pass() {
            self.make(pass, Duration::ZERO);
            return Some(News::Moved(side));
        }
        if self.now.clocks[side.index()].is_some() && self.clock(side).is_zero() {
            self.adviser.forget();
            self.forfeit = Some(OUT_OF_TIME.to_owned());
            return Some(News::Forfeit(Evidence::default()));
        }
        match self.adviser.reply(patience)? {
            Reply::Move(mv, _) => Some(News::Hint(mv)),
            Reply::GaveUp(cause, _) => Some(News::NoHint(format!("No hint: the engine {cause}"))),
            Reply::Halted => None,
        }
    }

    /// Plays a person's move, which must be legal. It is ignored unless one is awaited.
    pub fn play(&mut self, mv: Move) {
        if self.awaits_person() {
            self.make(mv, self.turn_began.elapsed());
        }
    }

    fn make(&mut self, mv: Move, elapsed: Duration) {
        let side = self.board().side().index();
        self.past.push(self.now.clone());
        self.now.history.play(mv);
        self.now.used[side] += elapsed;
        if let Some(clock) = &mut self.now.clocks[side] {
            clock.charge(elapsed);
        }
        self.begin_turn();
    }

    fn begin_turn(&mut self) {
        self.adviser.forget();
        self.turn_began = Instant::now();
    }

    /// Has the bundled engine look for the person's move, which comes as news.
    pub fn ask_for_hint(&mut self) {
        if self.awaits_person() && !self.awaits_hint() {
            self.adviser.forget();
            self.adviser.ask(&self.now.history, [None; 2]);
        }
    }

    /// Goes back to a person's last choice or, between engines, one move. Tells whether it could.
    pub fn undo(&mut self) -> bool {
        let is_stop =
            |state: &State| !self.has_people() || self.is_persons_choice(state.history.board());
        self.past.iter().rposition(is_stop).map(|moves| self.go_back_to(moves)).is_some()
    }

    pub fn restart(&mut self) {
        self.go_back_to(0);
    }

    fn go_back_to(&mut self, moves: usize) {
        self.seats.iter_mut().filter_map(|seat| seat.engine.as_mut()).for_each(Thinker::forget);
        if let Some(state) = self.past.drain(moves..).next() {
            self.now = state;
        }
        self.forfeit = None;
        self.begin_turn();
    }
}
