//! The Go Text Protocol, as Othello programs speak it.

use std::fmt::Display;
use std::time::{Duration, Instant};

use nom::Parser;
use nom::character::complete::{digit0, one_of};
use nom::combinator::rest;

use super::{Dialect, forced_pass};
use crate::games::Board;
use crate::protocol::words::{Parsed, Quoted};
use crate::referee::connection::Connection;
use crate::referee::engine_config::EngineConfig;
use crate::referee::error::Failure;
use crate::referee::game::{Answer, Turn};
use crate::referee::history::History;
use crate::referee::record::Reason;
use crate::rules::Side;

pub struct Gtp<'a> {
    config: &'a EngineConfig,
    /// How many of the game's moves the engine's board has.
    told: usize,
    /// Whether the engine accepted `time_settings`.
    keeps_time: bool,
}

/// The first line of a response: its text after `=`, or after `?` for a refusal.
type Response = Result<String, String>;

fn response(line: &str) -> Option<Response> {
    let parsed: Parsed<_> = (one_of("=?"), digit0, rest).parse(line.trim());
    let (_, (mark, _id, text)) = parsed.ok()?;
    // A rule of equal signs in an engine's chatter is not a response.
    let text = Some(text).filter(|text| !text.starts_with(['=', '?']))?.trim().to_owned();
    Some(if mark == '=' { Ok(text) } else { Err(text) })
}

fn ask(engine: &mut Connection, command: impl Display) -> Result<Response, Failure> {
    engine.send(command)?;
    engine.expect("response", None, response)
}

/// Sends a command without which the game cannot go on.
fn demand(engine: &mut Connection, command: &str, reason: Reason) -> Result<(), Failure> {
    ask(engine, command)?.map(drop).map_err(|text| refusal(reason, command, &text))
}

fn refusal(reason: Reason, command: &str, text: &str) -> Failure {
    Failure::Fault(reason, format!("refused {command:?}: {}", Quoted::new(text)))
}

fn colour(side: Side) -> &'static str {
    ["black", "white"][side.index()]
}

/// A time for one move as GTP can say it: whole seconds for a whole number of moves.
fn period(movetime: Duration) -> (u128, u128) {
    let millis = movetime.as_millis().max(1);
    let moves = (1..1000).find(|moves| (millis * moves).is_multiple_of(1000)).unwrap_or(1000);
    (millis * moves / 1000, moves)
}

impl<'a> Gtp<'a> {
    pub fn new(config: &'a EngineConfig) -> Self {
        Self { config, told: 0, keeps_time: false }
    }

    fn tell_new_moves(
        &mut self,
        engine: &mut Connection,
        history: &History,
    ) -> Result<(), Failure> {
        for ply in &history.plies()[self.told..] {
            let command = format!("play {} {}", colour(ply.side), ply.text);
            match ply.target {
                Some(_) => demand(engine, &command, Reason::IllegalMove)?,
                // Some engines pass by themselves, and refuse to be told.
                None => drop(ask(engine, command)?),
            }
        }
        self.told = history.plies().len();
        Ok(())
    }

    /// The arguments of `time_left`. GTP has no increments, but they show in the time left.
    fn time_left(&self, turn: &Turn, side: Side) -> Option<(u128, u128)> {
        let on_clock = turn.clocks.map(|clocks| (clocks[side.index()].left().as_secs().into(), 0));
        on_clock.or(self.config.limits.movetime().map(period)).filter(|_| self.keeps_time)
    }
}

impl Dialect for Gtp<'_> {
    fn objection(&self, game: &Board, openings_have_fens: bool) -> Option<String> {
        let EngineConfig { limits, options, .. } = self.config;
        let objection = if game.name() != "othello" {
            "GTP carries only othello"
        } else if openings_have_fens {
            "GTP cannot set up a fen; give the openings as move lists"
        } else if limits.depth.is_some() || limits.nodes.is_some() {
            "GTP has no depth or node limit; set a level on the engine's command line"
        } else if limits.movetime_ms.is_some() && limits.tc.is_some() {
            "GTP carries movetime or tc, not both"
        } else if !options.is_empty() {
            "GTP has no options; set them on the engine's command line"
        } else {
            return None;
        };
        Some(objection.to_owned())
    }

    fn greet(&mut self, engine: &mut Connection) -> Result<Vec<String>, Failure> {
        // Engines that play one game need not know `set_game`, and none needs komi.
        drop(ask(engine, "protocol_version")?);
        drop(ask(engine, "set_game Othello")?);
        demand(engine, "boardsize 8", Reason::Crash)?;
        drop(ask(engine, "komi 0")?);
        let limits = &self.config.limits;
        let (main, (seconds, moves)) = match limits.tc {
            Some(tc) => (tc.base_ms.div_ceil(1000), (0, 0)),
            None => (0, period(limits.movetime().unwrap_or_default())),
        };
        self.keeps_time =
            ask(engine, format_args!("time_settings {main} {seconds} {moves}"))?.is_ok();
        let warning = "refused time_settings, so it does not know the time limit that it must keep";
        Ok((!self.keeps_time).then(|| warning.to_owned()).into_iter().collect())
    }

    fn start_game(
        &mut self,
        engine: &mut Connection,
        _: &History,
        _seed: u64,
    ) -> Result<(), Failure> {
        self.told = 0;
        engine.skip_unasked()?;
        demand(engine, "clear_board", Reason::Crash)
    }

    fn choose(&mut self, engine: &mut Connection, turn: &Turn) -> Result<Answer, Failure> {
        if let Some(pass) = forced_pass(turn.history) {
            return Ok(pass);
        }
        engine.skip_unasked()?;
        self.tell_new_moves(engine, turn.history)?;
        let side = turn.history.board().side();
        if let Some((seconds, moves)) = self.time_left(turn, side) {
            drop(ask(engine, format_args!("time_left {} {seconds} {moves}", colour(side)))?);
        }
        let command = format!("genmove {}", colour(side));
        engine.send(&command)?;
        let asked = Instant::now();
        let text = engine.expect("move", turn.allowance, response)?;
        let elapsed = asked.elapsed();
        let text = text.map_err(|text| refusal(Reason::IllegalMove, &command, &text))?;
        // `genmove` plays the move on the engine's board.
        self.told += 1;
        let word = text.split_whitespace().next().unwrap_or_default().to_owned();
        Ok(Answer { word, elapsed, ..Answer::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_movetime_becomes_whole_seconds_for_whole_moves() {
        let periods = [100, 2000, 1500, 7].map(|millis| period(Duration::from_millis(millis)));
        assert_eq!(periods, [(1, 10), (2, 1), (3, 2), (7, 1000)]);
    }

    #[test]
    fn responses_are_told_from_chatter() {
        assert_eq!(response("=12 D6 "), Some(Ok("D6".to_owned())));
        assert_eq!(response("="), Some(Ok(String::new())));
        assert_eq!(response("? syntax error"), Some(Err("syntax error".to_owned())));
        assert_eq!(["", "=======", "depth = 4"].map(response), [None, None, None]);
    }
}
