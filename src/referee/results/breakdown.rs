//! An event's games by colour, by the way in which they ended, and by machine.

use std::collections::BTreeMap;

use super::conduct::Searches;
use crate::formats::journal::record::{GameRecord, Reason};
use crate::rules::Side;

#[derive(Default)]
pub struct Breakdown {
    /// Losses, draws and wins as the first and as the second player.
    pub by_colour: [[u64; 3]; 2],
    pub by_reason: BTreeMap<Reason, u64>,
    pub by_machine: BTreeMap<String, MachineTotals>,
}

#[derive(Default)]
pub struct MachineTotals {
    /// Losses, draws and wins.
    pub games: [u64; 3],
    pub faults: u64,
    /// The searches of all the engines.
    pub searches: Searches,
    /// The sum of the speeds that its games record.
    pub speeds: f64,
}

impl Breakdown {
    /// `first_engine` is the side that the first engine of a match had, and results are counted for
    /// that engine. A tournament has none, so its results are counted for each colour, and a
    /// machine's for the first player.
    pub fn add(&mut self, record: &GameRecord, first_engine: Option<Side>) {
        let points = |side| usize::from(record.result.half_points(side));
        for side in [Side::First, Side::Second] {
            if first_engine.is_none_or(|own| own == side) {
                self.by_colour[side.index()][points(side)] += 1;
            }
        }
        *self.by_reason.entry(record.reason).or_default() += 1;
        if let Some(machine) = &record.machine {
            let totals = self.by_machine.entry(machine.name.clone()).or_default();
            totals.games[points(first_engine.unwrap_or(Side::First))] += 1;
            totals.faults += u64::from(record.offender().is_some());
            totals.speeds += machine.speed;
            (0..record.moves.len()).for_each(|ply| totals.searches.add(record, ply));
        }
    }
}
