//! One search with many more nodes than the match gives.
//!
//! It shows faults and changes of play that need depth. It also compares the builds' speed, which a
//! match of very short searches blurs with the cost of passing lines between processes.

use std::time::Duration;

use super::Findings;
use super::table::{BASE, NEW, Prober, Terms};
use super::timing::cpu_ms;
use crate::formats::journal::engine::Limits;
use crate::formats::journal::record::{GameRecord, Score};
use crate::referee::error::Failure;
use crate::referee::game::MoveList;
use crate::referee::process::connection::Context;

/// The search is sized to take about this long.
const SEARCH_MS: f64 = 80.0;
const STALL: Duration = Duration::from_secs(8);
/// A search that ends sooner, as in a small game, says too little about speed.
const LEAST_CPU_MS: f64 = 3.0;
/// If the new build takes more than this many times the base's CPU time, both are timed again.
const SUSPECT_SLOWDOWN: f64 = 1.15;
const FURTHER_TIMINGS: usize = 4;

pub struct LongSearch<'a> {
    pub prober: Prober<'a>,
    pub opening: &'a MoveList,
    /// The base's mean time per move under the match's limits.
    pub usual_ms: f64,
    /// Whether the builds report the same scores and depths under the match's limits.
    pub search_alike: bool,
}

impl LongSearch<'_> {
    /// Compares the builds. Returns a description of the search, if it could be run.
    pub fn examine(&self, findings: &mut Findings) -> Result<Option<String>, Failure> {
        let Some(nodes) = self.nodes() else { return Ok(None) };
        let play = |build| self.play(build, nodes);
        let phrase = format!("with nodes={nodes}");
        let new = play(NEW)?;
        if new.offender().is_some() {
            if play(BASE)?.offender().is_none()
                && let GameRecord { reason, fault: Some(fault), .. } = play(NEW)?
            {
                findings.convict(phrase, reason, fault);
            }
            return Ok(None);
        }
        if self.search_alike
            && let base = play(BASE)?
            && base.offender().is_none()
        {
            if searches(&new) == searches(&base) {
                findings.preflight.slowdown = self.slowdown(nodes, [&new, &base].map(cpu_ms))?;
            } else if searches(&base) == searches(&play(BASE)?)
                && searches(&new) == searches(&play(NEW)?)
            {
                findings.note_untested(&phrase, &format!("--each nodes={nodes}"));
            }
        }
        Ok(Some(phrase))
    }

    /// `None` if the match has no node limit, or if its own searches are about as long.
    fn nodes(&self) -> Option<u64> {
        let usual = self.prober.settings.engines[NEW].limits.nodes?;
        let factor = SEARCH_MS / self.usual_ms.max(0.01);
        (factor > 2.0)
            .then(|| ((usual as f64 * factor) as u64).checked_next_power_of_two().unwrap_or(usual))
    }

    fn play(&self, build: usize, nodes: u64) -> Result<GameRecord, Failure> {
        let limits = Limits { nodes: Some(nodes), ..self.prober.settings.engines[NEW].limits };
        let max_plies = Some(self.opening.moves.len() + 1);
        let stall = self.prober.context.stall.min(STALL);
        let prober = Prober { context: Context { stall, ..self.prober.context }, ..self.prober };
        prober.play(
            Terms { limits: Some(limits), max_plies, ..Terms::self_play(build) },
            self.opening,
        )
    }

    /// How many times the base's CPU time the new build takes, given a first timing of each. Load
    /// only ever adds time, so each build's least time counts.
    fn slowdown(&self, nodes: u64, mut least_ms: [f64; 2]) -> Result<Option<f64>, Failure> {
        // A few per cent can decide `--max-slowdown`, so with that flag no timing is skipped.
        let is_rough = self.prober.settings.gates.max_slowdown.is_none();
        for _ in 0..FURTHER_TIMINGS {
            if is_rough && least_ms[NEW] <= SUSPECT_SLOWDOWN * least_ms[BASE] {
                break;
            }
            for build in [NEW, BASE] {
                least_ms[build] = least_ms[build].min(cpu_ms(&self.play(build, nodes)?));
            }
        }
        Ok((least_ms[BASE] >= LEAST_CPU_MS).then(|| least_ms[NEW] / least_ms[BASE]))
    }
}

/// The moves of a game, with the score and the depth that came with each.
pub fn searches(game: &GameRecord) -> (&[String], &[Option<Score>], &[Option<u32>]) {
    (&game.moves, &game.scores, &game.depths)
}
