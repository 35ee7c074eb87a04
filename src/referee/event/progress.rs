//! How the event is going: a bar on a terminal, and plain lines elsewhere.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::Settings;
use crate::referee::console::Console;
use crate::referee::report::{Summary, standings_so_far};
use crate::referee::results::conduct::FaultReport;
use crate::referee::results::tally::{MAX_FAULTS_SHOWN, Tally};
use crate::referee::results::verdict::Extent;

const BAR_INTERVAL: Duration = Duration::from_millis(200);
const PLAIN_INTERVAL: Duration = Duration::from_secs(10);
/// The bar is narrower than the terminal. Otherwise an echoed `^C` would wrap and leave a stale
/// bar.
const BAR_TEMPLATE: &str = "{msg}\n{bar:25} {pos}/{len} games, {elapsed} (at most {eta} more)";
/// Fitting a large tournament's ratings is slow, so it is limited to `1 / REFIT_TIME_DIVISOR` of
/// the elapsed time.
const REFIT_TIME_DIVISOR: u32 = 50;

pub struct Progress<'a> {
    settings: &'a Settings,
    console: Console,
    shows_standings: bool,
    bar: Option<ProgressBar>,
    last_shown: Instant,
    /// How long it took to compute the standings last time.
    cost: Duration,
    faults_shown: usize,
    /// The engines of a tournament for which a fault has already been printed.
    offenders: HashSet<String>,
}

impl<'a> Progress<'a> {
    pub fn new(settings: &'a Settings, console: Console, games_so_far: u64) -> Self {
        let target = match console {
            Console::Stdout => io::stdout().is_terminal().then(ProgressDrawTarget::stdout),
            Console::Stderr => io::stderr().is_terminal().then(ProgressDrawTarget::stderr),
        };
        let bar = target.filter(|target| !target.is_hidden()).map(|target| {
            let style = ProgressStyle::with_template(BAR_TEMPLATE);
            let bar = ProgressBar::with_draw_target(Some(settings.planned_games()), target)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_position(games_so_far);
            bar.reset_eta();
            bar.enable_steady_tick(BAR_INTERVAL);
            bar
        });
        let mut progress = Self::of_faults(settings, console);
        (progress.shows_standings, progress.bar) = (true, bar);
        progress
    }

    /// Shows nothing but the faults.
    pub fn of_faults(settings: &'a Settings, console: Console) -> Self {
        Self {
            settings,
            console,
            shows_standings: false,
            bar: None,
            last_shown: Instant::now(),
            cost: Duration::ZERO,
            faults_shown: 0,
            offenders: HashSet::new(),
        }
    }

    /// Shows the game that `tally` has just counted.
    pub fn game_ended(&mut self, record: &GameRecord, tally: &Tally) {
        if let Some(report) = FaultReport::of(record) {
            self.show_fault(&report);
        }
        if !self.shows_standings {
            return;
        }
        let (games, planned) = (tally.games(), self.settings.planned_games());
        let results = || standings_so_far(&Summary::new(self.settings, tally, Extent::of(tally)));
        let (waited, began) = (self.last_shown.elapsed(), Instant::now());
        let is_too_soon = self.cost > BAR_INTERVAL / 10 && waited < self.cost * REFIT_TIME_DIVISOR;
        if let Some(bar) = &self.bar {
            bar.set_position(games);
            if waited < BAR_INTERVAL || is_too_soon {
                return;
            }
            bar.set_message(results());
        } else {
            let is_milestone = games.is_multiple_of(2 * (planned / 20).max(5));
            if games == planned || is_too_soon || !(is_milestone || waited >= PLAIN_INTERVAL) {
                return;
            }
            self.console.say(format_args!("Finished {games} of {planned} games\n{}", results()));
        }
        (self.last_shown, self.cost) = (Instant::now(), began.elapsed());
    }

    /// Prints the first faults in full and later ones in one line. In a tournament, where a broken
    /// engine can fault thousands of times, it prints only each engine's first.
    fn show_fault(&mut self, report: &FaultReport) {
        if self.settings.event.is_tournament() && !self.offenders.insert(report.engine.clone()) {
            return;
        }
        self.faults_shown += 1;
        let whole = report.to_string();
        let is_brief = self.faults_shown > MAX_FAULTS_SHOWN;
        let text = if is_brief { whole.lines().next().unwrap_or_default() } else { &whole };
        match &self.bar {
            Some(bar) => bar.suspend(|| self.console.say(text)),
            None => self.console.say(text),
        }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
