//! Names and measures the machine, so that games under a time limit can be compared by machine.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use crate::api::Board;
use crate::formats::journal::record::Machine;
use crate::formats::journal::settings::Settings;
use crate::referee::process::system;
use crate::text::printable;

const MEASURING_TIME: Duration = Duration::from_millis(50);
const PERFT_DEPTH: u32 = 7;

/// This machine, if the run is one of several parts of an event whose games depend on its speed.
pub fn describe(settings: &Settings, name: Option<&str>) -> Option<Machine> {
    if settings.is_whole() || !settings.engines.iter().any(|engine| engine.limits.is_timed()) {
        return None;
    }
    let name = name.map_or_else(system::host_name, str::to_owned);
    Some(Machine { name: printable(&name), speed: measure_speed()? })
}

/// Uses wall-clock time, as the engines' clocks do, so an overloaded machine counts as slow.
fn measure_speed() -> Option<f64> {
    let board = Board::new("othello").ok()?;
    let (began, mut positions) = (Instant::now(), 0);
    while began.elapsed() < MEASURING_TIME {
        positions += board.perft(PERFT_DEPTH, &AtomicBool::new(false))?;
    }
    let millions_a_second = positions as f64 / began.elapsed().as_micros() as f64;
    Some((100.0 * millions_a_second).round() / 100.0)
}
