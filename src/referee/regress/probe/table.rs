//! Plays probe games, which are not written to the journal.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::formats::journal::adjudication::Adjudication;
use crate::formats::journal::engine::{EngineConfig, Limits};
use crate::formats::journal::game::GameSpec;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::Settings;
use crate::referee::dialects;
use crate::referee::error::{Error, Failure};
use crate::referee::event::table::{Fixture, Table};
use crate::referee::game::MoveList;
use crate::referee::process::connection::Context;
use crate::rules::Side;
use crate::stats::{Pentanomial, score_from_elo};

/// The index of the new build among a match's engines.
pub const NEW: usize = 0;
/// The index of the base build among a match's engines.
pub const BASE: usize = 1;

/// A generic game may never end, so its probe games stop after this many plies.
const MAX_GENERIC_PROBE_PLIES: usize = 400;

/// A build is clearly weaker if it scores this many standard errors below what the gate allows. The
/// margin is wide because probe games resemble each other.
const STANDARD_ERRORS: f64 = 4.0;

/// The settings that probe games share with their match.
#[derive(Clone, Copy)]
pub struct Prober<'a> {
    pub settings: &'a Settings,
    pub game: &'a GameSpec,
    pub context: Context<'a>,
    pub concurrency: usize,
}

/// The players and limits for a set of probe games.
#[derive(Clone, Copy)]
pub struct Terms {
    /// The indices of the two players, which may be the same build.
    pub players: [usize; 2],
    /// Overrides the match's limits.
    pub limits: Option<Limits>,
    /// Overrides the limits for the first player only.
    pub first_limits: Option<Limits>,
    /// The games stop when they have this many plies, opening included.
    pub max_plies: Option<usize>,
}

impl Terms {
    /// Whole games of one build against itself, under the match's limits.
    pub fn self_play(build: usize) -> Self {
        Self { players: [build; 2], limits: None, first_limits: None, max_plies: None }
    }
}

impl Prober<'_> {
    /// Whether the engines' protocol can express these limits, and a fen if `has_fens`.
    pub fn supports(&self, limits: Limits, has_fens: bool) -> bool {
        let engine = EngineConfig { limits, ..self.settings.engines[NEW].clone() };
        dialects::check_support(&engine, self.game, has_fens).is_ok()
    }

    /// Whether these results of the new build are so bad that chance cannot explain them.
    pub fn is_clearly_weaker(&self, pairs: &Pentanomial) -> bool {
        let at_best = pairs.mean_and_error().map(|(score, error)| score + STANDARD_ERRORS * error);
        at_best.is_some_and(|score| score < self.least_score())
    }

    /// Whether these results of the new build show, with 95% confidence, that it is no weaker.
    pub fn is_shown_no_weaker(&self, pairs: &Pentanomial) -> bool {
        pairs.score_interval().is_some_and(|[low, _]| low >= self.least_score())
    }

    /// Fails if the build cannot be started.
    pub fn start(&self, build: usize) -> Result<(), Error> {
        let settings = self.settings_for(Terms::self_play(build));
        Table::new(&settings, self.game, self.context).start_first_engine()
    }

    /// One game, with fresh processes.
    pub fn play(&self, terms: Terms, opening: &MoveList) -> Result<GameRecord, Failure> {
        let settings = self.settings_for(terms);
        play_at(&mut Table::new(&settings, self.game, self.context), 0, opening)
    }

    /// Plays one game from each opening, swapping colours at odd indices. Stops early once
    /// `is_enough` returns true for a game; the unplayed games are `None`.
    pub fn play_all(
        &self,
        terms: Terms,
        openings: &[MoveList],
        is_enough: impl FnMut(&GameRecord) -> bool + Send,
    ) -> Result<Vec<Option<GameRecord>>, Failure> {
        let settings = self.settings_for(terms);
        let (is_enough, stop) = (Mutex::new(is_enough), AtomicBool::new(false));
        let tables = self.concurrency.min(openings.len().div_ceil(2)).max(1);
        // Each table gets a fixed set of games, so that any state kept from earlier games is the
        // same for both builds.
        let work = |number: usize| {
            let mut table = Table::new(&settings, self.game, self.context);
            let own = openings.iter().enumerate().filter(|(at, _)| at / 2 % tables == number);
            let mut records = Vec::new();
            for (at, opening) in own.take_while(|_| !stop.load(Ordering::Relaxed)) {
                let record = play_at(&mut table, at as u64, opening)?;
                if is_enough.lock().is_ok_and(|mut is_enough| is_enough(&record)) {
                    stop.store(true, Ordering::Relaxed);
                }
                records.push(record);
            }
            Ok::<_, Failure>(records)
        };
        let mut games = vec![None; openings.len()];
        std::thread::scope(|scope| {
            let threads = (0..tables).map(|number| {
                let work = &work;
                std::thread::Builder::new().spawn_scoped(scope, move || work(number))
            });
            for thread in threads.collect::<Vec<_>>() {
                let joined = thread.map_err(Error::System)?.join();
                for record in joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))? {
                    let at = record.index as usize;
                    games[at] = Some(record);
                }
            }
            Ok(games)
        })
    }

    /// Plays the builds against each other, with both colours from each opening. Returns the new
    /// build's results, leaving out pairs that are void, have two identical games, or repeat
    /// another pair.
    pub fn play_pairs(
        &self,
        limits: Option<Limits>,
        openings: &[MoveList],
        is_enough: impl FnMut(&GameRecord) -> bool + Send,
    ) -> Result<Pentanomial, Failure> {
        let twice: Vec<_> = openings.iter().flat_map(|it| [it.clone(), it.clone()]).collect();
        let terms = Terms { players: [NEW, BASE], limits, ..Terms::self_play(NEW) };
        let games = self.play_all(terms, &twice, is_enough)?;
        let (mut pairs, mut seen) = (Pentanomial::default(), HashSet::new());
        for pair in games.chunks(2) {
            let [Some(one), Some(other)] = pair else { continue };
            let is_void =
                [one, other].iter().any(|it| it.offender() == Some(side_of_new(it).opponent()));
            // Short time limits make either build forfeit now and then, which says nothing of strength.
            let is_void =
                is_void || (limits.is_some() && one.offender().or(other.offender()).is_some());
            if !is_void && one.moves != other.moves && seen.insert((&one.moves, &other.moves)) {
                pairs.add(
                    [one, other].iter().map(|it| it.result.half_points(side_of_new(it))).sum(),
                );
            }
        }
        Ok(pairs)
    }

    /// Roughly the lowest score that the match's gates are meant to pass, capped at 50%.
    pub fn least_score(&self) -> f64 {
        let gates = &self.settings.gates;
        let by_sprt = gates.sprt.map(|sprt| score_from_elo(sprt.elo0));
        by_sprt.into_iter().chain(gates.min_score).fold(0.5, f64::min)
    }

    fn settings_for(&self, Terms { players, limits, first_limits, max_plies }: Terms) -> Settings {
        let player = |place: usize, limits: Option<Limits>| {
            let engine = &self.settings.engines[place];
            EngineConfig { limits: limits.unwrap_or(engine.limits), ..engine.clone() }
        };
        let longest = self
            .game
            .board()
            .is_none()
            .then(|| self.settings.adjudication.max_plies.unwrap_or(MAX_GENERIC_PROBE_PLIES));
        let max_plies = max_plies.into_iter().chain(longest).min();
        Settings {
            engines: vec![player(players[0], first_limits.or(limits)), player(players[1], limits)],
            adjudication: Adjudication { max_plies, ..Adjudication::default() },
            ..self.settings.clone()
        }
    }
}

/// The side that the new build had in a game of [`Prober::play_pairs`].
pub fn side_of_new(record: &GameRecord) -> Side {
    Side::after((record.index % 2) as u32 + u32::from(record.has_swapped()))
}

fn play_at(table: &mut Table, index: u64, opening: &MoveList) -> Result<GameRecord, Failure> {
    let places = if index.is_multiple_of(2) { [0, 1] } else { [1, 0] };
    table.play(Fixture { index, places, opening, options: Default::default() })
}
