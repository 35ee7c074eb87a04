//! Probe games, which test uses of the new build that the match does not cover.
//!
//! A match starts from openings and is usually limited by nodes. Probe games start from the start
//! position and from each early ply (`early`), request moves in other ways (`forms`), search
//! with many more nodes (`long_search`), and use clocks and `movetime` (`timed`).
//! They do not count towards the score.

mod early;
mod forms;
mod haste;
mod long_search;
mod openings;
mod table;
mod timed;
mod timed_strength;
mod timing;

use early::EarlyPlay;
use forms::OtherForms;
use long_search::{LongSearch, searches};
pub use openings::ProbeOpenings;
use table::Terms;
pub use table::{BASE, NEW, Prober};
use timed::TimedPlay;

use crate::formats::journal::Secrets;
use crate::formats::journal::preflight::{Preflight, ProbeFault, Statement, Topic};
use crate::formats::journal::record::{Fault, GameRecord, Reason};
use crate::referee::error::Failure;
use crate::referee::game::MoveList;
use crate::referee::results::evidence::likely_cause;
use crate::rules::Side;

/// Under a time limit a build's first games stop after this many plies, to save time.
const TIMED_FIRST_GAME_PLIES: usize = 12;

/// A build's first self-play games, during which the files that it reads are traced.
pub struct FirstGames {
    from_opening: GameRecord,
    /// `None` if the first game stalled, since a second would take as long and show nothing new.
    from_start: Option<GameRecord>,
}

impl FirstGames {
    pub fn play(prober: Prober, build: usize, openings: &ProbeOpenings) -> Result<Self, Failure> {
        prober.start(build)?;
        let is_timed = prober.settings.engines[build].limits.is_timed();
        let play = |opening: &MoveList| {
            let max_plies = is_timed.then_some(opening.moves.len() + TIMED_FIRST_GAME_PLIES);
            let terms = Terms { max_plies, ..Terms::self_play(build) };
            let game = prober.play(terms, opening)?;
            // A loss on time counts only if it repeats.
            if game.reason == Reason::Timeout { prober.play(terms, opening) } else { Ok(game) }
        };
        let from_opening = play(&openings.first)?;
        let from_start = match from_opening.reason {
            Reason::Stall if !has_moves(&from_opening) => None,
            _ => Some(play(&MoveList::default())?),
        };
        Ok(Self { from_opening, from_start })
    }

    fn games(&self) -> impl Iterator<Item = &GameRecord> {
        std::iter::once(&self.from_opening).chain(&self.from_start)
    }

    /// Whether the build forfeited every game without making a move.
    fn never_moves(&self) -> bool {
        self.games().all(|game| game.offender().is_some() && !has_moves(game))
    }

    fn mean_ms(&self) -> f64 {
        let times: Vec<f64> =
            self.games().flat_map(|it| it.times_ms.iter().flatten()).copied().collect();
        times.iter().sum::<f64>() / times.len().max(1) as f64
    }
}

fn has_moves(game: &GameRecord) -> bool {
    game.moves.len() > game.opening_plies
}

/// What the probe games have shown so far.
struct Findings<'a> {
    preflight: &'a mut Preflight,
    /// The forfeits that the user tolerates from the new build.
    allowance: u64,
    /// Whether the user accepts a change that the match does not test (`--accept-untested`).
    accepts_untested: bool,
    secrets: Secrets,
}

impl Findings<'_> {
    fn add(&mut self, statement: Statement) {
        self.preflight.statements.push(statement);
    }

    fn hold(&mut self, text: String) {
        self.add(Statement::holds(Topic::Coverage, text));
    }

    /// Records that the builds' play differs under the conditions `how`. If they then play the
    /// match identically, the match has not tested the change; one with these `flags` would.
    fn note_untested(&mut self, how: &str, flags: &str) {
        let found = format!("The builds play the match alike, but they differ {how}");
        self.preflight.if_identical.push(if self.accepts_untested {
            Statement::holds(
                Topic::Coverage,
                format!("{found}. --accept-untested vouches for that."),
            )
        } else {
            let advice =
                format!("Measure it with {flags}, or vouch for it with --accept-untested.");
            Statement::missing(
                Topic::Coverage,
                format!("{found}, so the match has not tested the change. {advice}"),
            )
        });
    }

    fn is_faulty(&self) -> bool {
        self.preflight.is_faulty
    }

    /// Counts the game if it was forfeited. Any forfeit in it must be the new build's. Returns
    /// whether the new build has now exceeded its allowance of forfeits.
    fn note_forfeit(&mut self, game: &GameRecord) -> bool {
        if game.offender().is_some() && !self.is_faulty() {
            let probe = match (game.opening_plies, &game.fen) {
                (0, None) => "from the start position".to_owned(),
                (plies, None) => format!("from ply {plies}"),
                (_, Some(_)) => "from a fen".to_owned(),
            };
            self.add_fault(probe, game.reason, game.fault.clone().unwrap_or_default());
            self.preflight.is_faulty = self.preflight.faults.len() as u64 > self.allowance;
        }
        self.is_faulty()
    }

    /// Records a fault that was reproduced. The allowance of forfeits does not cover such a fault.
    fn convict(&mut self, probe: String, reason: Reason, fault: Fault) {
        self.add_fault(probe, reason, fault);
        self.preflight.is_faulty = true;
    }

    fn add_fault(&mut self, probe: String, reason: Reason, mut fault: Fault) {
        self.secrets.hide_in(&mut fault);
        self.preflight.faults.push(ProbeFault { probe, reason, fault });
    }
}

/// Plays the probe games of one match, and adds their findings to `preflight`. `accepts_untested`
/// says whether the user accepts a change that the match does not test.
pub fn examine(
    prober: Prober,
    openings: &ProbeOpenings,
    [new, base]: &[FirstGames; 2],
    accepts_untested: bool,
    preflight: &mut Preflight,
) -> Result<(), Failure> {
    let settings = prober.settings;
    let allowance = settings.engines[NEW].max_faults.unwrap_or(settings.gates.max_faults);
    let mut findings =
        Findings { preflight, allowance, accepts_untested, secrets: settings.secrets() };
    let base_can_start = base.from_start.as_ref().is_some_and(|game| game.offender().is_none());
    // A generic game that is played from a book may have no start position.
    let has_start = prober.game.board().is_some() || base_can_start;
    findings.note_forfeit(&new.from_opening);
    if let (true, Some(game)) = (has_start, &new.from_start) {
        findings.note_forfeit(game);
    }
    if base.never_moves() || new.never_moves() {
        let (what, games) = match (new.never_moves(), base.never_moves()) {
            (true, true) => ("Neither build makes a move: both forfeit at once", base),
            (false, _) => {
                ("base cannot be measured against: it forfeits before its first move", base)
            }
            (_, false) => ("new forfeits before its first move", new),
        };
        let limits = settings.engines[NEW].limits.as_settings().join(" ");
        let cause = likely_cause(games.from_opening.reason, &limits);
        findings.add(Statement::missing(Topic::Games, format!("{what}. {cause}")));
        findings.preflight.is_unplayable = true;
        return Ok(());
    }
    if let (true, false, Some(new), Some(base)) =
        (has_start, findings.is_faulty(), &new.from_start, &base.from_start)
    {
        EarlyPlay { prober, openings }.examine([new, base], &mut findings)?;
    }
    let (start, usual_ms) = (MoveList::default(), base.mean_ms());
    if !findings.is_faulty() {
        let search_alike = searches(&new.from_opening) == searches(&base.from_opening);
        let opening = openings.usual.first().unwrap_or(&openings.first);
        let long_search = LongSearch { prober, opening, usual_ms, search_alike };
        OtherForms { prober, openings: &openings.usual, long_search }.examine(&mut findings)?;
    }
    let opening = if base_can_start { &start } else { &openings.first };
    let has_second_to_move = |it: &&MoveList| {
        let history = prober.game.board().and_then(|start| it.replay(start).ok());
        history.is_some_and(|history| history.board().side() == Side::Second)
    };
    let second_to_move = openings.ladder.iter().rfind(has_second_to_move);
    TimedPlay { prober, opening, second_to_move, openings: &openings.usual, usual_ms }
        .examine(&mut findings)?;
    if findings.is_faulty() {
        let text = "new fails in probe games, so the match is not played.";
        findings.add(Statement::against(Topic::Coverage, text));
    }
    Ok(())
}
