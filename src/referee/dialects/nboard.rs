//! The NBoard protocol for Othello engines.

use nom::Parser;
use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{char, space0, space1};
use nom::combinator::opt;
use nom::number::complete::double;
use nom::sequence::preceded;

use super::{Dialect, forced_pass, ggf, reads_fractions};
use crate::api::Board;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::record::{Reason, Score};
use crate::protocol::words::{Parsed, keyword, number, word};
use crate::referee::error::Failure;
use crate::referee::game::history::History;
use crate::referee::game::{Answer, Thought, Turn};
use crate::referee::process::connection::Connection;

pub struct NBoard<'a> {
    config: &'a EngineConfig,
    /// How many of the game's moves the engine's board has.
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
        engine.send(format_args!("ping {}", self.pings))?;
        engine.expect("pong", None, |line| {
            if let Ok((name, _)) = (keyword("set"), keyword("myname")).parse(line) {
                self.reads_fractions = reads_fractions(name);
            }
            let (_, echo) = preceded(keyword("pong"), number::<u32>).parse(line).ok()?;
            (echo == self.pings).then_some(())
        })
    }

    /// Refuses a clock that this engine cannot be told, and warns of an increment that it cannot.
    fn vet_clock(&self) -> Result<Option<String>, Failure> {
        let Some(tc) = self.config.limits.tc.filter(|_| !self.reads_fractions) else {
            return Ok(None);
        };
        if tc.base_ms < 1000 {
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
        engine.send("nboard 2")?;
        engine.send(format_args!("set depth {}", self.config.limits.depth.unwrap_or_default()))?;
        if let Some(contempt) = self.config.option("contempt") {
            engine.send(format_args!("set contempt {contempt}"))?;
        }
        self.synchronize(engine)?;
        Ok(self.vet_clock()?.into_iter().collect())
    }

    fn start_game(
        &mut self,
        engine: &mut Connection,
        opening: &History,
        _seed: u64,
    ) -> Result<(), Failure> {
        self.told = opening.plies().len();
        engine.send(format_args!("set game {}", ggf::record(opening, None, false)))?;
        self.synchronize(engine)
    }

    fn choose(&mut self, engine: &mut Connection, turn: &Turn) -> Result<Answer, Failure> {
        if let Some(pass) = forced_pass(turn.history) {
            return Ok(pass);
        }
        engine.skip_unasked()?;
        let plies = turn.history.plies();
        if turn.clocks.is_some() {
            // Only a whole game record carries clocks.
            let record = ggf::record(turn.history, turn.clocks, self.reads_fractions);
            engine.send(format_args!("set game {record}"))?;
        } else {
            // `go` plays nothing, so the engine is told its own moves too.
            for ply in &plies[self.told..] {
                engine.send(format_args!("move {}", ggf::spell(ply)))?;
            }
        }
        self.told = plies.len();
        engine.send("go")?;
        let mut progress = Progress::default();
        let (word, score) = engine.expect("move", turn.allowance, |line| {
            search(line).into_iter().for_each(|search| progress.note(search));
            chosen_move(line).map(|(word, score)| (word.to_owned(), score))
        })?;
        let (score, depth) = progress.conclude(score);
        (turn.on_thought)(Thought { score, depth, line: "" });
        Ok(Answer { word, elapsed: engine.answer_time(), score, depth })
    }
}

/// Reads `=== F5`, `=== F5/1.50/0.2` or `=== f5 1.50 0.2`. The evaluation is in discs.
fn chosen_move(line: &str) -> Option<(&str, Option<Score>)> {
    let word = take_till1(|next: char| next == '/' || next.is_whitespace());
    let evaluation = preceded(char('/').map(drop).or(space1.map(drop)), double);
    let parsed: Parsed<_> = (tag("==="), space0, word, opt(evaluation)).parse(line.trim());
    let (_, (_, _, word, discs)) = parsed.ok().filter(|(_, found)| !found.2.starts_with('='))?;
    Some((word, discs.and_then(score)))
}

/// A line `search PV EVAL 0 DEPTH`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Search {
    score: Score,
    /// `None` for a solve, whose depth is given as a percentage.
    depth: Option<u32>,
    /// Whether it sought only the winner, so that its score is a bound.
    is_bound: bool,
}

fn search(line: &str) -> Option<Search> {
    let (_, (_, _, discs, _, depth)) =
        (keyword("search"), word, number, word, word).parse(line).ok()?;
    Some(Search {
        score: score(discs)?,
        depth: depth.split('@').next()?.parse().ok(),
        is_bound: depth.ends_with(['W', 'w']),
    })
}

fn score(discs: f64) -> Option<Score> {
    discs.is_finite().then(|| Score::Cp((discs * 100.0).round() as i64))
}

/// What a search has reported.
#[derive(Default)]
struct Progress {
    exact: Option<Search>,
    /// The score of the last line, if that was a bound.
    bound: Option<Score>,
}

impl Progress {
    fn note(&mut self, search: Search) {
        self.bound = search.is_bound.then_some(search.score);
        self.exact = Some(search).filter(|it| !it.is_bound).or(self.exact);
    }

    /// The last exact score and its own depth, given the score that came with the move.
    fn conclude(&self, with_move: Option<Score>) -> (Option<Score>, Option<u32>) {
        let score =
            with_move.filter(|&it| Some(it) != self.bound).or(self.exact.map(|it| it.score));
        (score, self.exact.filter(|it| Some(it.score) == score).and_then(|it| it.depth))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_the_answer_is_read() {
        assert_eq!(chosen_move("=== F5"), Some(("F5", None)));
        assert_eq!(chosen_move("=== F5//0.01"), Some(("F5", None)));
        assert_eq!(chosen_move("=== D6/0.97/0.00"), Some(("D6", Some(Score::Cp(97)))));
        assert_eq!(chosen_move("=== d6 -1.00 0.0"), Some(("d6", Some(Score::Cp(-100)))));
        assert_eq!(["status ===", "========"].map(chosen_move), [None, None]);
    }

    #[test]
    fn a_score_keeps_its_own_depth_and_a_bound_is_no_score() {
        let conclude = |lines: &[&str], with_move: Option<i64>| {
            let mut progress = Progress::default();
            lines.iter().for_each(|line| progress.note(search(line).unwrap()));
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
