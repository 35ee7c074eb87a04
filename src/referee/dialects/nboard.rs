//! The NBoard protocol for Othello engines.

use super::dialect::{Dialect, forced_pass, reads_fractions};
use crate::api::Board;
use crate::formats::ggf;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::record::{Reason, Score};
use crate::protocol::nboard::{Command, Depth, Reply, move_name};
use crate::referee::error::Failure;
use crate::referee::game::history::History;
use crate::referee::game::{Answer, Clock, Thought, Turn};
use crate::referee::process::connection::Connection;

pub struct NBoard<'a> {
    config: &'a EngineConfig,
    /// How many of the game's moves the engine already knows.
    told: usize,
    pings: u32,
    reads_fractions: bool,
}

impl<'a> NBoard<'a> {
    pub fn new(config: &'a EngineConfig) -> Self {
        Self { config, told: 0, pings: 0, reads_fractions: false }
    }

    fn synchronize(&mut self, engine: &mut Connection) -> Result<(), Failure> {
        self.pings = self.pings % 1_000_000 + 1;
        let number = self.pings.to_string();
        engine.send(Command::Ping(&number))?;
        engine.expect("pong", None, |line| {
            let reply = Reply::parse(line)?;
            if let Reply::MyName(name) = reply {
                self.reads_fractions = reads_fractions(name);
            }
            (reply == Reply::Pong(&number)).then_some(())
        })
    }

    fn set_game(
        &self,
        engine: &mut Connection,
        history: &History,
        clocks: Option<[Clock; 2]>,
    ) -> Result<(), Failure> {
        let moves: Vec<_> = history.plies().iter().map(|ply| ply.text.as_str()).collect();
        let told = |clock: Clock| ggf::Clock { left: clock.left(), increment: clock.increment };
        let clocks = clocks.map(|clocks| clocks.map(told));
        engine.send(Command::SetGame(&ggf::write(
            history.start(),
            &moves,
            clocks,
            self.reads_fractions,
        )))
    }

    /// Rejects a clock that NBoard cannot express. Returns a warning if the increment cannot be
    /// sent.
    fn check_clock(&self) -> Result<Option<String>, Failure> {
        let (Some(tc), false) = (self.config.limits.tc, self.reads_fractions) else {
            return Ok(None);
        };
        if tc.start_ms() < 1000 {
            let why = format!("cannot be told tc={tc}, since NBoard's clocks count whole seconds");
            return Err(Failure::Fault(Reason::Crash, why));
        }
        Ok((!tc.increment_ms.is_multiple_of(1000)).then(|| {
            format!(
                "sees the increment of tc={tc} only once it is on its clock, \
                 since NBoard's increments are whole seconds"
            )
        }))
    }
}

impl Dialect for NBoard<'_> {
    fn objection(&self, game: &Board, _openings_have_fens: bool) -> Option<String> {
        let EngineConfig { limits, options, .. } = self.config;
        let objection = if game.name() != "othello" {
            "NBoard carries only othello"
        } else if limits.depth.is_none() || limits.movetime_ms.is_some() || limits.nodes.is_some() {
            "NBoard needs depth=N, and has no movetime or node limit; give those to the other engine alone"
        } else if options.iter().any(|(name, _)| !name.eq_ignore_ascii_case("contempt")) {
            "NBoard has no option but contempt"
        } else {
            return None;
        };
        Some(objection.to_owned())
    }

    fn greet(&mut self, engine: &mut Connection) -> Result<Vec<String>, Failure> {
        engine.send(Command::Hello)?;
        engine.send(Command::SetDepth(self.config.limits.depth.unwrap_or_default()))?;
        if let Some(contempt) = self.config.option("contempt") {
            engine.send(Command::SetContempt(contempt))?;
        }
        self.synchronize(engine)?;
        Ok(self.check_clock()?.into_iter().collect())
    }

    fn start_game(
        &mut self,
        engine: &mut Connection,
        opening: &History,
        _seed: u64,
    ) -> Result<(), Failure> {
        self.told = opening.plies().len();
        self.set_game(engine, opening, None)?;
        self.synchronize(engine)
    }

    fn choose(&mut self, engine: &mut Connection, turn: &Turn) -> Result<Answer, Failure> {
        if let Some(pass) = forced_pass(turn.history) {
            return Ok(pass);
        }
        engine.skip_unasked()?;
        let plies = turn.history.plies();
        if turn.clocks.is_some() {
            // NBoard can send clocks only in a full game record, so send the whole game again.
            self.set_game(engine, turn.history, turn.clocks)?;
        } else {
            // `go` does not play the move on the engine's board, so its own moves are sent back
            // too.
            for ply in &plies[self.told..] {
                engine.send(Command::Move(&move_name(&ply.text)))?;
            }
        }
        self.told = plies.len();
        engine.send(Command::Go)?;
        let mut progress = Progress::default();
        let (word, discs) =
            engine.expect("move", turn.allowance, |line| match Reply::parse(line)? {
                Reply::Move { mv, eval, .. } => Some((mv.to_owned(), eval)),
                reply => {
                    progress.note(reply);
                    None
                }
            })?;
        let (score, depth) = progress.conclude(discs.and_then(score));
        (turn.on_thought)(Thought { score, bound: None, depth, line: "" });
        Ok(Answer { word, elapsed: engine.answer_time(), score, depth, ..Answer::default() })
    }
}

fn score(discs: f64) -> Option<Score> {
    discs.is_finite().then(|| Score::Cp((discs * 100.0).round() as i64))
}

#[derive(Default)]
struct Progress {
    /// The last exact score, and its depth. The depth is `None` if the search reached the game's
    /// end.
    exact: Option<(Score, Option<u32>)>,
    /// The score of the last line, if that was a bound.
    bound: Option<Score>,
}

impl Progress {
    fn note(&mut self, reply: Reply) {
        let Reply::Search { eval, depth, .. } = reply else { return };
        let Some(score) = score(eval) else { return };
        self.bound = (depth == Depth::Result).then_some(score);
        match depth {
            Depth::Result => {}
            Depth::Plies(plies) => self.exact = Some((score, Some(plies))),
            _ => self.exact = Some((score, None)),
        }
    }

    /// The score and depth to record for the move. `with_move` is the score sent with the move
    /// itself.
    fn conclude(&self, with_move: Option<Score>) -> (Option<Score>, Option<u32>) {
        let score = with_move.filter(|&it| Some(it) != self.bound).or(self.exact.map(|it| it.0));
        (score, self.exact.filter(|it| Some(it.0) == score).and_then(|it| it.1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_keeps_its_own_depth_and_a_bound_is_no_score() {
        let conclude = |lines: &[&str], with_move: Option<i64>| {
            let mut progress = Progress::default();
            lines.iter().for_each(|line| progress.note(Reply::parse(line).unwrap()));
            progress.conclude(with_move.map(Score::Cp))
        };
        let (shallow, its_own) = ("search D6  +0.97 0   6", (Some(Score::Cp(97)), Some(6)));
        assert_eq!(conclude(&[shallow], Some(97)), its_own);
        assert_eq!(conclude(&[shallow], None), its_own);
        assert_eq!(conclude(&[shallow, "search D6 +2 0 100%W"], Some(200)), its_own);
        let solved = conclude(&[shallow, "search D6 +2 0 100%"], Some(200));
        assert_eq!(solved, (Some(Score::Cp(200)), None));
    }
}
