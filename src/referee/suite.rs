//! `suite`: how often an engine finds the right move in a file of positions.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use indicatif::ProgressBar;
use serde::Serialize;

use super::console::warn;
use super::dialects;
use super::engine_player::EnginePlayer;
use super::error::{Error, Failure};
use super::game::history::History;
use super::game::{Clock, Player, Position, Turn};
use super::halt::Halt;
use super::process::connection::Context;
use super::results::verdict;
use crate::api::{Board, Question, Solver};
use crate::formats::journal::Secrets;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::game::GameSpec;
use crate::formats::{Problems, Record, Source};
use crate::rules::Move;
use crate::search::parallel::stack::on_search_stack;
use crate::search::{Limits, Task};
use crate::stats::Verdict;
use crate::text::printable;

const HASH_MIB: usize = 64;
const MISSES_SHOWN: usize = 50;

/// The positions of a file, all read and checked before the engine is started.
pub struct Suite {
    start: Board,
    name: String,
    records: Vec<Record>,
}

pub struct Terms<'a> {
    pub engine: &'a EngineConfig,
    pub seed: u64,
    pub margin: Duration,
    /// The most nodes for solving a position that has no answer in the file.
    pub nodes: u64,
    pub min_score: Option<f64>,
    pub max_faults: u64,
}

/// The results of a suite. `--json` serialises this directly.
#[derive(Debug, Default, Serialize)]
pub struct Findings {
    game: String,
    engine: String,
    positions: u64,
    right: u64,
    /// Positions where the game is over, that the solver could not solve, or that the run did not
    /// reach.
    unjudged: u64,
    /// The share of the judged positions in which the engine's move was right.
    score: Option<f64>,
    faults: u64,
    too_many_faults: bool,
    min_score: Option<f64>,
    verdict: Option<Verdict>,
    misses: Vec<Miss>,
}

#[derive(Debug, Serialize)]
struct Miss {
    line: usize,
    /// `None` if the engine named no move.
    played: Option<String>,
    best: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
}

impl Suite {
    pub fn read(path: &Path, start: &Board) -> Result<Self, Error> {
        let source = Source::open(path).map_err(Error::input)?;
        let (name, mut problems) = (source.name().to_owned(), Problems::default());
        let records = source
            .records_with_answers(start)
            .filter_map(|it| it.map_err(|it| problems.add(it)).ok());
        let records: Vec<Record> = records.collect();
        problems.into_result().map_err(Error::Input)?;
        if records.is_empty() {
            return Err(Error::Input(format!("{name} holds no positions")));
        }
        Ok(Self { start: start.clone(), name, records })
    }

    /// Runs the suite. A `Supervisor` must be installed.
    pub fn run(&self, terms: &Terms, context: Context) -> Result<Findings, Error> {
        let has_fens = self.records.iter().any(|record| record.fen.is_some());
        dialects::check_support(terms.engine, &GameSpec::Known(self.start.clone()), has_fens)?;
        let mut solver = self.start.solver(HASH_MIB)?;
        let mut engine = EnginePlayer::new(terms.engine, &self.start, terms.seed, context);
        for warning in engine.try_out()? {
            warn(format_args!("engine {} {warning}", terms.engine.name));
        }
        let mut findings = Findings {
            game: self.start.spec().to_owned(),
            engine: terms.engine.name.clone(),
            positions: self.records.len() as u64,
            ..Findings::default()
        };
        let bar = ProgressBar::new(findings.positions);
        for record in bar.wrap_iter(self.records.iter()).take_while(|_| !context.halt.is_set()) {
            let best = stated_moves(record)
                .or_else(|| proven_moves(&mut solver, &record.board, terms.nodes, context.halt));
            let Some(best) = best else { continue };
            let (played, fault) = match self.ask(&mut engine, record, terms) {
                Ok((_, Ok(Some(mv)))) if best.contains(&mv) => {
                    findings.right += 1;
                    continue;
                }
                Ok((word, judged)) => (Some(word), judged.err()),
                Err(failure) => (None, Some(failure)),
            };
            let fault = match fault {
                None => None,
                Some(Failure::Halted) => break,
                Some(Failure::Fatal(error)) => return Err(error),
                Some(Failure::Fault(_, detail)) => {
                    let secrets = Secrets::of([terms.engine]);
                    let told = secrets.hide(&format!("{detail}{}", engine.forfeit()));
                    bar.suspend(|| {
                        warn(format_args!("{}:{}: the engine {told}", self.name, record.line))
                    });
                    Some(secrets.hide(&detail))
                }
            };
            findings.misses.push(Miss {
                line: record.line,
                played,
                best: self.start.format_moves(&best),
                fault,
            });
        }
        bar.finish_and_clear();
        engine.dismiss();
        let finished = self.records.iter().filter(|it| it.board.outcome().is_some()).count();
        findings.conclude(terms, finished as u64, context.halt.is_set());
        Ok(findings)
    }

    /// Asks the engine for a move. Returns its text, and the parsed move or the fault.
    fn ask(
        &self,
        engine: &mut EnginePlayer,
        record: &Record,
        terms: &Terms,
    ) -> Result<Judged, Failure> {
        let history = History::replay(&self.start, record.fen.clone(), &record.moves);
        let history = history.map_err(Error::input)?;
        let EngineConfig { limits, margin_ms, restart, .. } = *terms.engine;
        let margin = margin_ms.map_or(terms.margin, Duration::from_millis);
        let clocks = [limits.tc.map(|tc| Clock::new(tc, margin)); 2];
        engine.start_game(record.line as u64, Position::Known(&history))?;
        let answer = engine.choose(
            &Turn::new(&history, limits, clocks, margin).about(Position::Known(&history)),
        )?;
        let judged = answer.judge(&record.board);
        if restart && judged.is_ok() {
            engine.dismiss();
            engine.forfeit();
        }
        let plain = judged.as_ref().ok().copied().flatten().map(|mv| self.start.format_move(mv));
        Ok((plain.unwrap_or_else(|| printable(&answer.word)), judged))
    }
}

type Judged = (String, Result<Option<Move>, Failure>);

/// The right moves according to the file: those with the best score, or else those after `bm`.
fn stated_moves(record: &Record) -> Option<Vec<Move>> {
    let scored = || record.claims.iter().filter_map(|claim| Some((claim.mv?, claim.score)));
    match scored().map(|(_, score)| score).max() {
        Some(best) => {
            Some(scored().filter(|&(_, score)| score == best).map(|(mv, _)| mv).collect())
        }
        None => Some(record.best_moves.clone()).filter(|moves| !moves.is_empty()),
    }
}

/// The best moves according to our solver: by score in games that have one, or else by result.
fn proven_moves(solver: &mut Solver, board: &Board, nodes: u64, halt: &Halt) -> Option<Vec<Move>> {
    let has_score = matches!(board.name(), "othello" | "connect");
    // Clear the table, so that whether a position is solved does not depend on earlier ones.
    solver.forget();
    let question = Question { weak: !has_score, every_move: true };
    let answer = on_search_stack(|| {
        let task = Task { stop: halt.interrupt_flag(), ..Task::new(Limits::nodes(nodes)) };
        solver.prove(board, question, &task)
    });
    let answer = answer.ok()??;
    let value = (answer.verdict.result, answer.verdict.score);
    let kept = answer.moves.iter().filter(|(_, verdict)| (verdict.result, verdict.score) == value);
    Some(kept.map(|&(mv, _)| mv).collect()).filter(|moves: &Vec<Move>| !moves.is_empty())
}

impl Findings {
    /// Gives a verdict only if the unjudged positions could not change it. The `finished`
    /// positions, where the game is over, do not count.
    fn conclude(&mut self, terms: &Terms, finished: u64, is_cut_short: bool) {
        let judged = self.right + self.misses.len() as u64;
        self.unjudged = self.positions - judged;
        self.score = (judged > 0).then(|| self.right as f64 / judged as f64);
        self.faults = self.misses.iter().filter(|miss| miss.fault.is_some()).count() as u64;
        self.too_many_faults = self.faults > terms.engine.max_faults.unwrap_or(terms.max_faults);
        self.min_score = terms.min_score;
        let open = self.unjudged - finished;
        let share = |right: u64| right as f64 / (judged + open) as f64;
        self.verdict = terms.min_score.map(|required| {
            if judged == 0 || is_cut_short {
                Verdict::Undecided
            } else if share(self.right) >= required {
                Verdict::Pass
            } else if share(self.right + open) < required {
                Verdict::Fail
            } else {
                Verdict::Undecided
            }
        });
    }

    pub fn exit_code(&self) -> u8 {
        if self.too_many_faults { 4 } else { verdict::exit_code(self.verdict) }
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { engine, positions, right, unjudged, faults, misses, .. } = self;
        for Miss { line, played, best, .. } in misses.iter().take(MISSES_SHOWN) {
            let played = played.as_deref().unwrap_or("nothing");
            writeln!(f, "Line {line}: played {played}, not {}", best.join(" or "))?;
        }
        if misses.len() > MISSES_SHOWN {
            writeln!(f, "And {} more misses, which --json lists", misses.len() - MISSES_SHOWN)?;
        }
        let share = self.score.map(|it| format!(" ({:.2} %)", 100.0 * it)).unwrap_or_default();
        write!(f, "{engine} was right in {right} of {} positions{share}; ", positions - unjudged)?;
        write!(f, "not judged: {unjudged}, faults: {faults}")?;
        match self.min_score.zip(self.verdict) {
            Some((least, verdict)) => {
                write!(f, "\nScore of at least {:.2} %: {verdict}", 100.0 * least)?;
                if verdict == Verdict::Undecided {
                    f.write_str(
                        "\nToo few positions were judged. Give their answers after bm, or raise --nodes",
                    )?;
                }
                Ok(())
            }
            None => Ok(()),
        }
    }
}
