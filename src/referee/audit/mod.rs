//! `audit`: finds the moves that turned a win into a draw or a loss, or a draw into a loss.

mod judge;

use std::fmt;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use judge::{Judgement, Value, judge, judge_giving_up};
use serde::Serialize;

use super::console::{Console, warn};
use super::error::Error;
use super::openings;
use super::results::tally::Tally;
use super::results::verdict::Extent;
use crate::api::{Board, Solver};
use crate::formats::journal::Reader;
use crate::formats::journal::record::{GameRecord, Reason};
use crate::formats::journal::settings::Shard;
use crate::rules::Side;
use crate::search::parallel::stack::STACK_BYTES;
use crate::stats::Verdict;

/// The default number of nodes for solving one position.
pub const DEFAULT_NODES: u64 = 2_000_000;
const HASH_MIB: usize = 64;

/// What an audit found. `--json` serialises it directly.
#[derive(Debug, Serialize)]
pub struct Findings {
    game: String,
    games: u64,
    /// The most nodes that were spent on one position.
    nodes: u64,
    /// Whether games that were to be played are missing.
    cut_short: bool,
    /// Which shard the journal holds, if it is not the whole event.
    shard: Option<Shard>,
    /// Whether the journal is one of the many tasks of a plan.
    #[serde(skip)]
    is_task: bool,
    /// The moves played after the openings. A resignation or a forfeit counts as a move.
    moves: u64,
    unjudged: u64,
    gate: Option<String>,
    pub verdict: Option<Verdict>,
    engines: Vec<EngineFindings>,
    blunders: Vec<Blunder>,
}

#[derive(Debug, Default, Serialize)]
struct EngineFindings {
    name: String,
    moves: u64,
    unjudged: u64,
    blunders: u64,
    /// Lost games in which no blunder was proven and the opening was not proven lost.
    unexplained_losses: u64,
}

#[derive(Debug, Serialize)]
struct Blunder {
    index: u64,
    /// The move's place in the game's `moves`, from 1.
    ply: usize,
    engine: String,
    /// The fen before the move.
    position: String,
    /// The move; or, for a resignation or a forfeit, the reason that the game ended.
    #[serde(rename = "move")]
    played: String,
    gave_up: bool,
    before: Value,
    after: Value,
    /// A move that keeps the result. `None` if the engine forfeited when it was not its turn.
    best: Option<String>,
}

/// Audits a journal with up to `nodes` nodes per position. The engine named `gate` decides the
/// verdict.
pub fn examine(journal: &Path, nodes: u64, gate: Option<String>) -> Result<Findings, Error> {
    std::thread::scope(|scope| {
        let solver = std::thread::Builder::new().stack_size(STACK_BYTES);
        let thread = solver.spawn_scoped(scope, || examine_here(journal, nodes, gate));
        thread.map_err(Error::input)?.join().unwrap_or_else(|it| std::panic::resume_unwind(it))
    })
}

/// Audits the journals of one match, prints the findings, and counts each engine's blunders.
pub fn count_blunders(journals: &[PathBuf], console: Console) -> Result<[u64; 2], Error> {
    let mut blunders = [0; 2];
    for journal in journals {
        let findings = examine(journal, DEFAULT_NODES, None)?;
        if !findings.is_task || !findings.blunders.is_empty() {
            console.say(&findings);
        }
        blunders = [0, 1].map(|place| blunders[place] + findings.engines[place].blunders);
    }
    Ok(blunders)
}

fn examine_here(journal: &Path, nodes: u64, gate: Option<String>) -> Result<Findings, Error> {
    let mut reader = Reader::open(journal, warn)?;
    let settings = reader.required_settings()?;
    let names: Vec<String> = settings.engines.iter().map(|engine| engine.name.clone()).collect();
    if let Some(name) = gate.as_ref().filter(|name| !names.contains(name)) {
        return Err(Error::Input(format!("--gate {name:?}: the journal's engines are {names:?}")));
    }
    let start = settings.game_spec()?.required_board("audit").map_err(Error::Input)?.clone();
    let solver = start.solver(HASH_MIB).map_err(Error::input)?;
    let mut findings = Findings::new(&start, names, nodes, gate);
    // The tally rejects duplicate games, and games that name other engines.
    let mut tally = Tally::new(&settings);
    let spinner = ProgressBar::new_spinner();
    while let Some(record) = reader.next_game()? {
        tally.add(&record).map_err(|cause| reader.error(cause))?;
        findings
            .add(&record, &start, &solver)
            .map_err(|cause| reader.error(format!("game {}: {cause}", record.index)))?;
        spinner.set_message(format!("{} games audited", findings.games));
    }
    spinner.finish_and_clear();
    openings::find_end(&settings, settings.share(), &mut tally)?;
    (findings.shard, findings.is_task) = (settings.shard, settings.block.is_some());
    findings.conclude(Extent::of(&tally));
    Ok(findings)
}

impl Findings {
    fn new(start: &Board, names: Vec<String>, nodes: u64, gate: Option<String>) -> Self {
        let engine = |name| EngineFindings { name, ..EngineFindings::default() };
        Self {
            game: start.spec().to_owned(),
            games: 0,
            nodes,
            cut_short: false,
            shard: None,
            is_task: false,
            moves: 0,
            unjudged: 0,
            gate,
            verdict: None,
            engines: names.into_iter().map(engine).collect(),
            blunders: Vec::new(),
        }
    }

    fn add(&mut self, record: &GameRecord, start: &Board, solver: &Solver) -> Result<(), String> {
        let (moves, positions) = record.replay(start)?;
        let first_ply = record.opening_plies;
        let judgements = (first_ply..).zip(judge(solver, self.nodes, &positions[first_ply..]));
        let played = judgements.map(|(ply, it)| (ply, positions[ply].side(), it));
        let is_given_up = !matches!(record.reason, Reason::Rules | Reason::Adjudication);
        let quitter = if is_given_up { record.loser() } else { None };
        let given_up = quitter.map(|side| {
            (moves.len(), side, judge_giving_up(solver, self.nodes, &positions[moves.len()], side))
        });
        let judgements: Vec<_> = played.chain(given_up).collect();
        if let Some(loser) = record.loser()
            && !is_loss_explained(&judgements, loser, || {
                judge_giving_up(solver, self.nodes, &positions[first_ply], loser)
                    == Judgement::Sound
            })
        {
            self.engine(record.name(loser))?.unexplained_losses += 1;
        }
        for (ply, side, judgement) in judgements {
            let (board, name) = (&positions[ply], record.name(side));
            let engine = self.engine(name)?;
            engine.moves += 1;
            engine.unjudged += u64::from(judgement == Judgement::Unknown);
            if let Judgement::Blunder { before, after, best } = judgement {
                engine.blunders += 1;
                self.blunders.push(Blunder {
                    index: record.index,
                    ply: ply + 1,
                    engine: name.to_owned(),
                    position: board.fen(),
                    played: record.moves.get(ply).cloned().unwrap_or(record.reason.to_string()),
                    gave_up: ply == moves.len(),
                    before,
                    after,
                    best: best.map(|best| board.format_move(best)),
                });
            }
        }
        self.games += 1;
        Ok(())
    }

    fn engine(&mut self, name: &str) -> Result<&mut EngineFindings, &'static str> {
        self.engines.iter_mut().find(|it| it.name == name).ok_or("it names an unknown engine")
    }

    fn conclude(&mut self, extent: Extent) {
        self.cut_short = extent != Extent::Whole;
        self.blunders.sort_by_key(|blunder| (blunder.index, blunder.ply));
        self.moves = self.engines.iter().map(|engine| engine.moves).sum();
        self.unjudged = self.engines.iter().map(|engine| engine.unjudged).sum();
        self.verdict = self.gated().map(|it| {
            extent.judge_blunders(it.blunders, it.moves - it.unjudged, it.unexplained_losses)
        });
    }

    fn gated(&self) -> Option<&EngineFindings> {
        self.engines.iter().find(|engine| Some(&engine.name) == self.gate.as_ref())
    }
}

/// Whether a loss is accounted for: by a proven blunder, by a lost opening, or by all the loser's
/// moves being proven sound.
fn is_loss_explained(
    judgements: &[(usize, Side, Judgement)],
    loser: Side,
    is_opening_lost: impl FnOnce() -> bool,
) -> bool {
    let own = || judgements.iter().filter(|(_, side, _)| *side == loser).map(|(.., it)| it);
    own().any(|it| matches!(it, Judgement::Blunder { .. }))
        || own().all(|it| *it == Judgement::Sound)
        || is_opening_lost()
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, games, nodes, moves, unjudged, .. } = self;
        for blunder in &self.blunders {
            let Blunder { index, ply, engine, position, played, gave_up, before, after, best } =
                blunder;
            let deed =
                if *gave_up { format!("gave up ({played})") } else { format!("played {played}") };
            write!(f, "Game {index}, ply {ply}: {engine} {deed}, turning a {before} ")?;
            let advice = best.as_ref().map(|best| format!("; {best} was right"));
            writeln!(f, "into a {after}{} ({position})", advice.unwrap_or_default())?;
        }
        write!(f, "Audited {games} games of {game} at up to {nodes} nodes a position: ")?;
        write!(f, "{unjudged} of {moves} moves could not be judged")?;
        for EngineFindings { name, moves, unjudged, blunders, .. } in &self.engines {
            write!(f, "\n{name}: blunders: {blunders}, moves: {moves}, not judged: {unjudged}")?;
        }
        if self.cut_short {
            write!(f, "\nThe journal was cut short: games are missing.")?;
        }
        if let Some(shard) = self.shard {
            write!(f, "\nThis is only shard {shard}: audit each of the others too.")?;
        }
        if self.is_task {
            write!(f, "\nThis is only one task of a plan.")?;
        }
        let Some((engine, verdict)) = self.gated().zip(self.verdict) else { return Ok(()) };
        let EngineFindings { name, moves, unjudged, unexplained_losses, .. } = engine;
        write!(
            f,
            "\nNo blunder by {name}: {verdict} ({unjudged} of its {moves} moves were not judged"
        )?;
        if *unexplained_losses > 0 {
            write!(
                f,
                "; lost games that no judged move or opening explains: {unexplained_losses}"
            )?;
            write!(f, "; a larger --nodes judges more")?;
        }
        write!(f, ")")
    }
}
