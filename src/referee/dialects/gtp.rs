//! The Go Text Protocol, as Othello programs speak it, and for a generic game such as Hex or Go.

use std::fmt::Display;
use std::time::Duration;

use super::dialect::{Dialect, forced_pass, reads_fractions};
use crate::api::Board;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::record::Reason;
use crate::protocol::gtp::{Command, Period, Response};
use crate::referee::error::{Error, Failure};
use crate::referee::game::history::History;
use crate::referee::game::{Answer, Clock, MoveList, Turn};
use crate::referee::process::connection::Connection;
use crate::rules::Side;
use crate::rules::grid::EMPTY;
use crate::rules::notation::quoted;

/// With this much time left, rounding the clock to whole seconds does no harm.
const AMPLE_TIME: Duration = Duration::from_secs(10);

/// The moves that a clock is taken to have to last in a generic game, whose length we do not know.
const GENERIC_MOVES_LEFT: u32 = 30;
const NO_FENS: &str = "GTP cannot set up a fen; give the openings as move lists";

pub struct Gtp<'a> {
    config: &'a EngineConfig,
    is_generic: bool,
    /// How many of the game's moves the engine already knows.
    told: usize,
    /// Whether the engine accepted `time_settings`.
    keeps_time: bool,
    reads_fractions: bool,
}

/// Reads the first line of a response: its text, as `Ok` after `=` and `Err` after `?`.
fn response(line: &str) -> Option<Result<String, String>> {
    Response::parse(line).map(|response| response.body)
}

fn ask(engine: &mut Connection, command: impl Display) -> Result<Result<String, String>, Failure> {
    engine.send(command)?;
    engine.expect("response", None, response)
}

/// Sends a command, and treats a refusal as a fault.
fn demand(engine: &mut Connection, command: impl Display, reason: Reason) -> Result<(), Failure> {
    ask(engine, &command)?.map(drop).map_err(|text| refusal(reason, command, &text))
}

fn refusal(reason: Reason, command: impl Display, text: &str) -> Failure {
    Failure::Fault(reason, format!("refused \"{command}\": {}", quoted(text)))
}

/// Converts a time per move to a GTP period: whole seconds for a whole number of moves.
fn period(movetime: Duration) -> Period {
    let millis = movetime.as_millis().max(1);
    let moves = (1..1000).find(|moves| (millis * moves).is_multiple_of(1000)).unwrap_or(1000);
    Period { time: Duration::from_millis((millis * moves) as u64), stones: moves as u32 }
}

/// Converts a clock to a GTP period. GTP has no fractions or increments, so the period is the whole
/// seconds left, and the number of moves that they should last.
fn paced(clock: Clock, moves_left: u32) -> Period {
    let left = clock.left();
    let whole = Duration::from_secs(left.as_secs().max(1));
    if left >= AMPLE_TIME && clock.increment.is_zero() {
        return Period { time: whole, stones: 0 };
    }
    let pace = (left / moves_left.max(1) + clock.increment).min(left);
    Period { time: whole, stones: whole.as_nanos().div_ceil(pace.as_nanos()) as u32 }
}

/// Converts a clock for an engine that accepts fractions. The increment becomes byo-yomi time.
fn exact(clock: Clock) -> Period {
    match clock.left().checked_sub(clock.increment) {
        Some(main) => Period { time: main, stones: 0 },
        None => Period { time: clock.left(), stones: 1 },
    }
}

pub fn objection_to_limits(EngineConfig { limits, .. }: &EngineConfig) -> Option<&'static str> {
    if limits.depth.is_some() || limits.nodes.is_some() {
        Some("GTP has no depth or node limit; set a level on the engine's command line")
    } else if limits.movetime_ms.is_some() && limits.tc.is_some() {
        Some("GTP carries movetime or tc, not both")
    } else {
        None
    }
}

impl<'a> Gtp<'a> {
    pub fn new(config: &'a EngineConfig) -> Self {
        Self { config, is_generic: false, told: 0, keeps_time: false, reads_fractions: false }
    }

    pub fn generic(config: &'a EngineConfig) -> Self {
        Self { is_generic: true, ..Self::new(config) }
    }

    /// Sets up the board. In a generic game, each option is a command, such as `boardsize 9`.
    fn set_game(&self, engine: &mut Connection) -> Result<(), Failure> {
        if !self.is_generic {
            // Refusals are ignored here: an Othello-only engine need not know `set_game` or `komi`.
            drop(ask(engine, Command::SetGame("Othello"))?);
            demand(engine, Command::BoardSize(8), Reason::Crash)?;
            return ask(engine, Command::Komi(0.0)).map(drop);
        }
        self.config.options.iter().try_for_each(|(name, value)| {
            demand(engine, format!("{name} {value}").trim_end(), Reason::Crash)
        })
    }

    fn clear_board(&mut self, engine: &mut Connection) -> Result<(), Failure> {
        self.told = 0;
        engine.skip_unasked()?;
        demand(engine, Command::ClearBoard, Reason::Crash)
    }

    /// Asks for a move, once the engine knows the game so far. Its clock must last `moves_left`.
    fn generate(
        &mut self,
        engine: &mut Connection,
        turn: &Turn<()>,
        moves_left: u32,
    ) -> Result<Answer, Failure> {
        if self.keeps_time {
            drop(ask(engine, Command::TimeLeft(turn.side, self.time_left(turn, moves_left)))?);
        }
        let command = Command::GenMove(turn.side);
        engine.send(command)?;
        let text = engine.expect("move", turn.allowance, response)?;
        let elapsed = engine.answer_time();
        let text = text.map_err(|text| refusal(Reason::IllegalMove, command, &text))?;
        // `genmove` plays the move on the engine's board.
        self.told += 1;
        let word = text.split_whitespace().next().unwrap_or_default().to_owned();
        Ok(Answer { word, elapsed, ..Answer::default() })
    }

    fn tell_new_moves(
        &mut self,
        engine: &mut Connection,
        history: &History,
    ) -> Result<(), Failure> {
        for ply in &history.plies()[self.told..] {
            let command = Command::Play(ply.side, &ply.text);
            match ply.target {
                Some(_) => demand(engine, command, Reason::IllegalMove)?,
                // Some engines pass by themselves and reject a `play` of a pass, so a refusal is
                // ignored.
                None => drop(ask(engine, command)?),
            }
        }
        self.told = history.plies().len();
        Ok(())
    }

    fn time_for_a_move(&self) -> Period {
        let movetime = self.config.limits.movetime().unwrap_or_default();
        if self.reads_fractions { Period { time: movetime, stones: 1 } } else { period(movetime) }
    }

    /// The main time and the byo-yomi period, for `time_settings`.
    fn time_settings(&self) -> (Duration, Period) {
        let Some(tc) = self.config.limits.tc else {
            return (Duration::ZERO, self.time_for_a_move());
        };
        if self.reads_fractions {
            let time = Duration::from_millis(tc.increment_ms);
            let overtime = Period { time, stones: (!time.is_zero()).into() };
            (Duration::from_millis(tc.start_ms()), overtime)
        } else {
            (Duration::from_secs(tc.start_ms().div_ceil(1000)), Period::default())
        }
    }

    fn time_left(&self, turn: &Turn<()>, moves_left: u32) -> Period {
        match turn.clocks.map(|clocks| clocks[turn.side.index()]) {
            None => self.time_for_a_move(),
            Some(clock) if self.reads_fractions => exact(clock),
            Some(clock) => paced(clock, moves_left),
        }
    }

    fn time_warning(&self) -> Option<String> {
        let limits = &self.config.limits;
        let fractions_matter = match limits.tc {
            Some(tc) => Duration::from_millis(tc.start_ms()) < AMPLE_TIME,
            None => self.time_for_a_move().stones > 1,
        };
        if !self.keeps_time {
            Some(
                "refused time_settings, so it does not know the time limit that it must keep"
                    .into(),
            )
        } else if fractions_matter && !self.reads_fractions {
            let limit = limits.as_settings().concat();
            Some(format!(
                "is told {limit} as whole seconds for several moves, since GTP has no fractions; \
                 it may lose on time unless it spends them evenly"
            ))
        } else {
            None
        }
    }
}

impl Dialect for Gtp<'_> {
    fn objection(&self, game: &Board, openings_have_fens: bool) -> Option<String> {
        let objection = if game.name() != "othello" {
            "GTP carries only othello"
        } else if openings_have_fens {
            NO_FENS
        } else if !self.config.options.is_empty() {
            "GTP has no options; set them on the engine's command line"
        } else {
            objection_to_limits(self.config)?
        };
        Some(objection.to_owned())
    }

    fn greet(&mut self, engine: &mut Connection) -> Result<Vec<String>, Failure> {
        drop(ask(engine, Command::ProtocolVersion)?);
        self.reads_fractions = ask(engine, Command::Name)?.is_ok_and(|name| reads_fractions(&name));
        self.set_game(engine)?;
        let (main, overtime) = self.time_settings();
        self.keeps_time = ask(engine, Command::TimeSettings { main, overtime })?.is_ok();
        Ok(self.time_warning().into_iter().collect())
    }

    fn start_game(
        &mut self,
        engine: &mut Connection,
        _: &History,
        _seed: u64,
    ) -> Result<(), Failure> {
        self.clear_board(engine)
    }

    fn choose(&mut self, engine: &mut Connection, turn: &Turn) -> Result<Answer, Failure> {
        if let Some(pass) = forced_pass(turn.history) {
            return Ok(pass);
        }
        engine.skip_unasked()?;
        self.tell_new_moves(engine, turn.history)?;
        let empties = turn.history.board().diagram().grid.holding(EMPTY).count();
        self.generate(engine, &turn.about(()), empties.div_ceil(2) as u32)
    }

    fn start_generic_game(&mut self, engine: &mut Connection, _seed: u64) -> Result<(), Failure> {
        self.clear_board(engine)
    }

    fn choose_generic(
        &mut self,
        engine: &mut Connection,
        turn: &Turn<&MoveList>,
    ) -> Result<Answer, Failure> {
        let MoveList { fen: None, moves } = turn.history else {
            return Err(Error::input(NO_FENS).into());
        };
        engine.skip_unasked()?;
        for (ply, word) in moves.iter().enumerate().skip(self.told) {
            // The sides alternate up to the engine's first move. After it, it knows its own moves.
            let side = if self.told == 0 { Side::after(ply as u32) } else { turn.side.opponent() };
            demand(engine, Command::Play(side, word), Reason::IllegalMove)?;
        }
        self.told = moves.len();
        self.generate(engine, &turn.about(()), GENERIC_MOVES_LEFT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_movetime_becomes_whole_seconds_for_whole_moves() {
        let periods = [100, 2000, 1500, 7].map(|millis| period(Duration::from_millis(millis)));
        assert_eq!(periods.map(|it| it.to_string()), ["1 10", "2 1", "3 2", "7 1000"]);
    }

    #[test]
    fn whole_seconds_carry_the_pace_that_a_clock_allows() {
        let told =
            |tc: &str| paced(Clock::new(tc.parse().unwrap(), Duration::ZERO), 20).to_string();
        assert_eq!(["60.5", "59+1"].map(told), ["60 0", "60 15"]);
        assert_eq!(["0.79+0.01", "1.6", "0+2"].map(told), ["1 20", "1 13", "2 1"]);
    }
}
