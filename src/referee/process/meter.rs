//! Measures the CPU time and the memory of an engine's process and its children.

use std::time::{Duration, Instant};

use super::system::usage;
use crate::formats::journal::record::{Reason, Usage};
use crate::platform::process::cpu_time;
use crate::referee::error::Failure;

/// The usual time between readings. A reading takes as long as a dozen instant moves.
const READING_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub struct Meter {
    /// The process ids of the engine and then of its descendants, as of the last scan.
    family: Vec<u32>,
    limit_mib: Option<u64>,
    /// The total CPU time that earlier readings have covered. `None` before the first game.
    counted: Option<Duration>,
    last_reading: Option<Instant>,
    /// How many moves earlier readings have covered.
    counted_moves: u32,
    /// The usage gathered so far for the next reading.
    pending: Usage,
}

/// While this guard lives, the engine's CPU time is counted as used during its opponent's turn.
pub struct Watch<'a> {
    meter: &'a mut Meter,
    began: (Instant, Duration),
}

impl Meter {
    pub fn new(process: u32, limit_mib: Option<u64>) -> Self {
        Self {
            family: vec![process],
            limit_mib,
            counted: None,
            last_reading: None,
            counted_moves: 0,
            pending: Usage::default(),
        }
    }

    /// Call it at the start of each game. CPU time before the first game is not counted.
    pub fn start(&mut self) {
        if self.counted.is_none() {
            self.family = usage::family(self.family[0]);
            self.counted = Some(self.total_cpu());
        }
    }

    pub fn count_move(&mut self) {
        self.pending.moves = self.pending.moves.saturating_add(1);
    }

    pub fn watch(&mut self) -> Watch<'_> {
        Watch { began: (Instant::now(), self.running_cpu()), meter: self }
    }

    pub fn has_limit(&self) -> bool {
        self.limit_mib.is_some()
    }

    /// Returns a fault if the engine's peak memory has passed its limit.
    pub fn check_memory(&mut self) -> Result<(), Failure> {
        let Some(limit) = self.limit_mib else { return Ok(()) };
        match self.measure_memory().div_ceil(1024) {
            used if used > limit => {
                let detail = format!("used {used} MiB of memory, and may use {limit}");
                Err(Failure::Fault(Reason::Memory, detail))
            }
            _ => Ok(()),
        }
    }

    /// The usage since the last reading. `None` if no reading is due, unless `is_last` forces one.
    pub fn reading(&mut self, is_last: bool) -> Option<Usage> {
        if !is_last && !self.is_due() {
            return None;
        }
        self.last_reading = Some(Instant::now());
        self.counted_moves = self.counted_moves.saturating_add(self.pending.moves);
        self.measure_memory();
        if let Some(counted) = self.counted {
            // The total can fall, because an orphaned child's CPU time vanishes when it exits.
            let total = self.total_cpu();
            self.pending.cpu_us = total.saturating_sub(counted).as_micros() as u64;
            self.counted = Some(total);
        }
        Some(std::mem::take(&mut self.pending)).filter(|usage| usage.peak_kib > 0)
    }

    /// Readings cover more than half of the moves at all times. Otherwise a very short match would
    /// be judged by its first game, in which the engine's caches are still cold.
    fn is_due(&self) -> bool {
        self.pending.moves >= self.counted_moves.max(1)
            || self.last_reading.is_none_or(|then| then.elapsed() >= READING_INTERVAL)
    }

    /// The peak memory in KiB since the last reading. The kernel tracks each process's own peak,
    /// but the combined peak of several processes has to be sampled.
    fn measure_memory(&mut self) -> u64 {
        self.family = usage::family(self.family[0]);
        let each = self.family.iter().filter_map(|&id| usage::memory(id));
        let (sum, largest) = each.fold((0, 0), |(sum, most), it| (sum + it.now, it.peak.max(most)));
        let mut peak = self.pending.peak_kib.max(largest);
        // Summed RSS counts shared pages many times. PSS is exact but slower, so it is read only
        // when the sum is above the peak.
        if sum > peak {
            // Take the lower of two readings, since a process that starts or exits can distort one.
            peak = peak.max(self.shared_memory().min(self.shared_memory()));
        }
        self.pending.peak_kib = peak;
        peak
    }

    /// The memory of all the processes in KiB, with each page that they share counted once.
    fn shared_memory(&self) -> u64 {
        let share =
            |&id: &u32| usage::proportional_memory(id).or_else(|| Some(usage::memory(id)?.now));
        self.family.iter().filter_map(share).sum()
    }

    fn running_cpu(&self) -> Duration {
        self.family.iter().filter_map(|&id| cpu_time(id)).sum()
    }

    fn total_cpu(&self) -> Duration {
        self.running_cpu() + self.family.iter().filter_map(|&id| usage::reaped_cpu_time(id)).sum()
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let (time, cpu) = self.began;
        let used = self.meter.running_cpu().saturating_sub(cpu);
        self.meter.pending.waiting_cpu_us += used.as_micros() as u64;
        self.meter.pending.waiting_us += time.elapsed().as_micros() as u64;
    }
}
