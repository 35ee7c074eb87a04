//! Each engine's move times, CPU and memory use, and faults.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::formats::journal::preflight::ProbeFault;
use crate::formats::journal::record::{Fault, GameRecord, Reason, Score, Usage};
use crate::rules::Side;

#[derive(Clone, Default)]
pub struct EngineTotals {
    pub games: u64,
    pub faults: u64,
    /// The fault in the game with the lowest index.
    pub first_fault: Option<FaultReport>,
    /// How many of its expected lines held an illegal move.
    pub bad_lines: u64,
    /// The lowest index of a game with such a line, and the first in that game.
    pub first_bad_line: Option<(u64, String)>,
    pub times: MoveTimes,
    /// The same times, without moves scored as a mate or exactly 0, which may rightly be instant.
    pub unsettled_times: MoveTimes,
    pub searches: Searches,
    /// The checksums of the builds that played.
    pub builds: BTreeSet<String>,
    /// How many moves the CPU and memory readings cover.
    metered_moves: u64,
    /// The total CPU time of those moves.
    cpu_us: u128,
    peak_kib: u64,
    waiting_us: u128,
    waiting_cpu_us: u128,
}

#[derive(Clone, Copy, Default)]
pub struct MoveTimes {
    pub moves: u64,
    total_micros: u128,
    longest_micros: u64,
}

/// The nodes and depths of the moves for which an engine reported them.
#[derive(Clone, Copy, Default)]
pub struct Searches {
    nodes: u128,
    /// The time of the moves that `nodes` covers.
    micros: u128,
    depths: u128,
    moves_with_depth: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct FaultReport {
    /// The game's index; `None` for a probe game of `regress`, which `probe` describes.
    pub index: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probe: Option<String>,
    pub engine: String,
    pub reason: Reason,
    #[serde(flatten)]
    pub fault: Fault,
}

impl EngineTotals {
    pub fn add(&mut self, record: &GameRecord, side: Side) {
        self.games += 1;
        if record.offender() == Some(side) {
            self.faults += 1;
            if self.first_fault.as_ref().is_none_or(|first| Some(record.index) < first.index) {
                self.first_fault = FaultReport::of(record);
            }
        }
        if let Some(lines) = &record.bad_pvs[side.index()] {
            self.bad_lines += u64::from(lines.count);
            if self.first_bad_line.as_ref().is_none_or(|first| record.index < first.0) {
                self.first_bad_line = Some((record.index, lines.first.clone()));
            }
        }
        for (ply, millis) in record.times_ms.iter().enumerate() {
            let (&Some(millis), true) = (millis, record.mover(ply) == side) else { continue };
            self.times.add(millis);
            self.searches.add(record, ply);
            if !matches!(record.scores.get(ply), Some(Some(Score::Mate(_) | Score::Cp(0)))) {
                self.unsettled_times.add(millis);
            }
        }
        if let Some(Usage { moves, cpu_us, peak_kib, waiting_us, waiting_cpu_us }) =
            record.usage[side.index()]
        {
            self.metered_moves += u64::from(moves);
            self.cpu_us += u128::from(cpu_us);
            self.peak_kib = self.peak_kib.max(peak_kib);
            self.waiting_us += u128::from(waiting_us);
            self.waiting_cpu_us += u128::from(waiting_cpu_us);
        }
    }

    pub fn cpu_ms_per_move(&self) -> Option<f64> {
        self.cpu_us.checked_div(self.metered_moves.into()).map(|micros| micros as f64 / 1000.0)
    }

    /// How much more CPU time all the measured moves took than they would have at `other`'s rate.
    pub fn extra_cpu_ms(&self, other: &Self) -> Option<f64> {
        Some((self.cpu_ms_per_move()? - other.cpu_ms_per_move()?) * self.metered_moves as f64)
    }

    /// How much more CPU time per move this engine takes than `other`, in per cent.
    pub fn slowdown_against(&self, other: &Self) -> Option<f64> {
        let [own, other] = [self, other].map(|it| it.cpu_us as f64 / it.metered_moves as f64);
        Some(100.0 * (own / other - 1.0)).filter(|percent| percent.is_finite() && other.is_finite())
    }

    pub fn peak_mib(&self) -> Option<f64> {
        (self.peak_kib > 0).then(|| (self.peak_kib as f64 / 102.4).round() / 10.0)
    }

    /// The share of its opponents' thinking time during which the engine used the CPU. `None` if
    /// that is negligible.
    pub fn pondering(&self) -> Option<f64> {
        const LEAST_CPU_US: u128 = 30_000;
        const LEAST_SHARE: f64 = 0.15;
        let share = self.waiting_cpu_us as f64 / self.waiting_us.max(1) as f64;
        (self.waiting_cpu_us >= LEAST_CPU_US && share >= LEAST_SHARE).then_some(share)
    }
}

impl Searches {
    pub fn add(&mut self, record: &GameRecord, ply: usize) {
        if let (Some(&Some(nodes)), Some(&Some(millis))) =
            (record.nodes.get(ply), record.times_ms.get(ply))
        {
            self.nodes += u128::from(nodes);
            self.micros += u128::from(as_micros(millis));
        }
        if let Some(&Some(depth)) = record.depths.get(ply) {
            self.depths += u128::from(depth);
            self.moves_with_depth += 1;
        }
    }

    /// Nodes a second, by the referee's clock.
    pub fn nps(&self) -> Option<u64> {
        self.nodes.saturating_mul(1_000_000).checked_div(self.micros)?.try_into().ok()
    }

    pub fn mean_depth(&self) -> Option<f64> {
        (self.moves_with_depth > 0).then(|| self.depths as f64 / self.moves_with_depth as f64)
    }
}

/// Rounds to the nearest microsecond. `millis` is never negative.
pub fn as_micros(millis: f64) -> u64 {
    (millis * 1000.0 + 0.5) as u64
}

impl MoveTimes {
    fn add(&mut self, millis: f64) {
        let micros = as_micros(millis);
        self.moves += 1;
        self.total_micros += u128::from(micros);
        self.longest_micros = self.longest_micros.max(micros);
    }

    pub fn mean_ms(&self) -> Option<f64> {
        self.total_micros.checked_div(self.moves.into()).map(|micros| micros as f64 / 1000.0)
    }

    pub fn longest_ms(&self) -> Option<f64> {
        (self.moves > 0).then_some(self.longest_micros as f64 / 1000.0)
    }
}

impl FaultReport {
    pub fn of(record: &GameRecord) -> Option<Self> {
        Some(Self {
            engine: record.name(record.offender()?).to_owned(),
            index: Some(record.index),
            probe: None,
            reason: record.reason,
            fault: record.fault.clone().unwrap_or_default(),
        })
    }

    pub fn of_probe(engine: &str, ProbeFault { probe, reason, fault }: &ProbeFault) -> Self {
        let (probe, engine) = (Some(probe.clone()), engine.to_owned());
        Self { index: None, probe, engine, reason: *reason, fault: fault.clone() }
    }

    /// Such as `game 3`, or `a probe game with movetime=1000`.
    pub fn game(&self) -> String {
        match self.index {
            Some(index) => format!("game {index}"),
            None => format!("a probe game {}", self.probe.as_deref().unwrap_or_default()),
        }
    }
}

impl std::fmt::Display for FaultReport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { engine, reason, fault: Fault { detail, position, evidence }, .. } = self;
        write!(f, "Fault in {} ({reason}): {engine} {detail}", self.game())?;
        write!(f, "\n  position: {position}{evidence}")
    }
}
