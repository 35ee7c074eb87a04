//! The results by colour, by the way in which games ended, and by machine, as a summary holds them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::text::{figure, percent};
use crate::formats::journal::record::Reason;
use crate::referee::results::breakdown::{Breakdown, MachineTotals};
use crate::stats::score;

/// A machine is named in a warning if the median machine is this many times as fast.
const SLOW_MACHINE_RATIO: f64 = 1.5;
/// A machine is named in a warning if its score is this many standard errors from the others'. The
/// margin is wide because a cluster has many machines.
const STANDARD_ERRORS: f64 = 4.0;

#[derive(Clone, Debug, Serialize)]
pub struct Breakdowns {
    by_colour: ByColour,
    by_reason: BTreeMap<Reason, u64>,
    pub by_machine: Vec<MachineRow>,
}

#[derive(Clone, Debug, Serialize)]
struct ByColour {
    first: Counts,
    second: Counts,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Counts {
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    score: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct MachineRow {
    name: String,
    #[serde(flatten)]
    counts: Counts,
    faults: u64,
    speed: f64,
    nps: Option<u64>,
}

impl Breakdowns {
    pub fn of(Breakdown { by_colour, by_reason, by_machine }: &Breakdown) -> Self {
        let [first, second] = by_colour.map(Counts::of);
        Self {
            by_colour: ByColour { first, second },
            by_reason: by_reason.clone(),
            by_machine: by_machine.iter().map(MachineRow::of).collect(),
        }
    }

    /// A line for the colours and one for the reasons; none if there are no games.
    pub fn lines(&self) -> Vec<String> {
        if self.by_reason.is_empty() {
            return Vec::new();
        }
        let ByColour { first, second } = self.by_colour;
        let reasons = self.by_reason.iter().map(|(reason, games)| format!("{reason} {games}"));
        vec![
            format!("As the first player: {first}; as the second: {second}"),
            format!("Games ended by: {}", reasons.collect::<Vec<_>>().join(", ")),
        ]
    }

    /// A sentence for each machine that stands out from the others.
    pub fn warnings(&self) -> Vec<String> {
        let mut speeds: Vec<f64> = self.by_machine.iter().map(|row| row.speed).collect();
        speeds.sort_by(f64::total_cmp);
        let Some(&median) = speeds.get(speeds.len() / 2) else { return Vec::new() };
        let sum = |at: usize| self.by_machine.iter().map(|row| row.counts.as_array()[at]).sum();
        let all: [u64; 3] = [0, 1, 2].map(sum);
        let mut warnings = Vec::new();
        for MachineRow { name, counts, speed, .. } in &self.by_machine {
            if speed * SLOW_MACHINE_RATIO < median {
                let share = 100.0 * speed / median;
                warnings.push(format!(
                    "Warning: machine {name} has only {share:.0} % of the median machine's speed."
                ));
            }
            let others = Counts::of([0, 1, 2].map(|at| all[at] - counts.as_array()[at]));
            if counts.differ_from(others) {
                let [own, others] = [counts.score, others.score].map(percent);
                warnings.push(format!(
                    "Warning: the score is {own} on machine {name} and {others} on the others, \
                     which chance does not explain."
                ));
            }
        }
        warnings
    }
}

impl Counts {
    fn of(games @ [losses, draws, wins]: [u64; 3]) -> Self {
        Self { games: losses + draws + wins, wins, draws, losses, score: score(games) }
    }

    fn as_array(self) -> [u64; 3] {
        [self.losses, self.draws, self.wins]
    }

    fn differ_from(self, other: Self) -> bool {
        let Some((own_score, other_score)) = self.score.zip(other.score) else { return false };
        // The variance of a game's score is at most a quarter.
        let error = (0.25 / self.games as f64 + 0.25 / other.games as f64).sqrt();
        (own_score - other_score).abs() > STANDARD_ERRORS * error
    }
}

impl std::fmt::Display for Counts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "+{} ={} -{} ({})", self.wins, self.draws, self.losses, percent(self.score))
    }
}

impl MachineRow {
    pub const COLUMNS: [&str; 6] =
        ["Machine", "Games", "Results", "Faults", "Speed", "Nodes a second"];

    fn of((name, totals): (&String, &MachineTotals)) -> Self {
        let counts = Counts::of(totals.games);
        let (speed, nps) = (totals.speeds / counts.games as f64, totals.searches.nps());
        Self { name: name.clone(), counts, faults: totals.faults, speed, nps }
    }

    pub fn cells(&self) -> [String; 6] {
        let Self { name, counts, faults, speed, nps } = self;
        let nps = nps.map_or_else(|| figure(None), |nps| nps.to_string());
        let [games, faults] = [counts.games, *faults].map(|count| count.to_string());
        [name.clone(), games, counts.to_string(), faults, figure(Some(*speed)), nps]
    }
}
