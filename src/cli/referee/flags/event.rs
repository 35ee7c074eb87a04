//! The flags shared by all subcommands that play games, and how they become `Settings`.
//!
//! A flag that is not given takes its value from the journal when resuming, or else its default.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use rand::TryRng;
use rand::rngs::SysRng;

use super::adjudication::AdjudicationArgs;
use super::imitation::ImitationArgs;
use super::openings::OpeningArgs;
use super::plan::PlanArgs;
use super::reports::OutputArgs;
use super::resume::{adopt_recorded_form, find_home};
use crate::formats::journal;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::settings::{Event, MAX_GAMES, Settings, Shard};
use crate::output::{Claims, Kind};
use crate::referee::console::{Console, warn};
use crate::referee::error::Error;
use crate::referee::event::runner::Run;
use crate::referee::halt::Halt;
use crate::referee::openings::{OpeningPlan, Openings};
use crate::referee::process::builds;
use crate::referee::process::system::Supervisor;
use crate::referee::report::KINDS;
use crate::text::{MAX_MILLIS, duration, number};

pub const MAX_CONCURRENCY: usize = 256;
const DEFAULT_SPRT_GAMES: u64 = 100_000;
/// The default seed of `regress` and `tune`. It is fixed so that cached openings are reused.
pub const STABLE_SEED: u64 = 1;

#[derive(Args, Debug)]
pub struct EventArgs {
    /// Read flags and engines from a TOML file; those on the command line win
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Most games between two engines, in pairs [default: 100; 100000 with an SPRT; 1000 for history]
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, 2..=MAX_GAMES))]
    pub games: Option<u64>,
    /// Games at once, up to 256
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = |text: &str| number(text, 1..=MAX_CONCURRENCY))]
    concurrency: usize,
    /// Pin each running game to CPUs of its own
    #[arg(long)]
    pin: bool,
    #[command(flatten)]
    openings: OpeningArgs,
    /// Start again from the first opening when they run out
    #[arg(long)]
    repeat_openings: bool,
    /// Fixes the openings and the engines' seeds [default: random, and printed; 1 for regress and tune]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The UGI engine that knows the rules of a generic game, and its settings
    #[arg(long, value_names = ["COMMAND", "SETTING"], num_args = 1..)]
    arbiter: Vec<String>,
    #[command(flatten)]
    adjudication: AdjudicationArgs,
    /// Extra milliseconds that an engine may take past its time limit [default: 250]
    #[arg(long, value_name = "MS", value_parser = |text: &str| number(text, 0..=MAX_MILLIS))]
    margin: Option<u64>,
    /// Longest wait for any answer that has no time limit of its own [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    stall: Option<Duration>,
    /// Stop after this much wall time, and judge the games that were finished
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    time_limit: Option<Duration>,
    /// Record each game as it ends, as JSON Lines
    #[arg(long, value_name = "FILE")]
    pub journal: Option<PathBuf>,
    /// Continue the journal if it exists; flags that are left out come from it
    #[arg(long)]
    pub resume: bool,
    /// Resume though an engine's checksum has changed: it is the same program, compiled again
    #[arg(long)]
    same_builds: bool,
    /// Play only shard I of N; `report` then merges the shards and applies the gates
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    pub plan: PlanArgs,
    /// Keep the line that the engine expects after each move in the journal, as pvs
    #[arg(long)]
    record_pv: bool,
    /// Keep every line to and from the engines
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    imitation: ImitationArgs,
    #[command(flatten)]
    outputs: OutputArgs,
}

impl EventArgs {
    /// Reads the settings of the journal to resume. Fails if it holds another kind of `event`.
    pub fn recorded(&self, event: Event) -> Result<Option<Settings>, Error> {
        self.check_files()?;
        let Some(path) = self.begun_journal() else { return Ok(None) };
        let mut recorded = journal::read_settings(path)?;
        if let Some(settings) = &mut recorded
            && let Some(home) = find_home(settings, path)
        {
            if let Some(file) = &mut settings.opening_file {
                file.path = home.join(&file.path).display().to_string();
            }
            for engine in settings.engines.iter_mut().chain(&mut settings.arbiter) {
                engine.home = Some(home.clone());
            }
        }
        let fits =
            |kind: Event| kind == event || (kind, event) == (Event::Gauntlet, Event::RoundRobin);
        match recorded.as_ref().map(|settings| settings.event).filter(|&kind| !fits(kind)) {
            Some(kind) => {
                let refusal = format!(
                    "cannot resume with different settings: its event is {kind}, not {event}"
                );
                Err(Error::Input(format!("{}:1: {refusal}", path.display())))
            }
            None => Ok(recorded),
        }
    }

    /// The defaults of a new event.
    pub fn fresh(&self, event: Event) -> Result<Settings, Error> {
        // Shards default to seed 0, so that they all draw the same openings.
        let seed = self.seed.or(self.shard.map(|_| 0)).or_else(|| self.plan.seed());
        Ok(Settings::new(event, seed.map_or_else(fresh_seed, Ok)?))
    }

    /// Applies these flags to `settings`, whose game and gates must be set. Returns the opening
    /// plan.
    pub fn apply(&self, settings: &mut Settings, is_new: bool) -> Result<OpeningPlan, Error> {
        let for_sprt = (is_new && settings.gates.sprt.is_some()).then_some(DEFAULT_SPRT_GAMES);
        let games = self.games.or(for_sprt).unwrap_or(settings.games);
        if games % 2 == 1 {
            warn(format_args!("games are played in pairs, so --games {games} plays {}", games - 1));
        }
        settings.games = games / 2 * 2;
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.margin_ms = self.margin.unwrap_or(settings.margin_ms);
        settings.stall_ms = self.stall.map_or(settings.stall_ms, |stall| stall.as_millis() as u64);
        settings.shard = self.shard.or(settings.shard);
        settings.repeat_openings |= self.repeat_openings;
        settings.record_pv |= self.record_pv;
        settings.adjudication = self.adjudication.over(settings.adjudication)?;
        if !self.arbiter.is_empty() {
            let mut arbiter = EngineConfig::arbiter(&self.arbiter)?;
            if let Some(recorded) = &settings.arbiter {
                adopt_recorded_form(&mut arbiter, recorded);
            }
            settings.arbiter = Some(arbiter);
        }
        if is_new {
            settings.folder = std::env::current_dir().ok().map(|it| it.display().to_string());
            settings.started = Some(format!("{:.0}", jiff::Timestamp::now()));
        }
        let plan = self.openings.over(settings)?;
        settings.opening_file = plan.opening_file();
        Ok(plan)
    }

    /// Reserves the run's output files, refusing any that is also one of its `inputs`.
    pub fn claim(&self, inputs: impl Iterator<Item = PathBuf>) -> Result<(Run, Claims), Error> {
        let mut claims = Claims::reading(inputs.chain(self.config.clone()));
        let journal = self.journal.as_deref().map(|path| claims.journal(path)).transpose()?;
        let log = claims.optional(self.log.as_deref(), Kind::Log)?;
        let outputs = self.outputs.claim(&mut claims)?;
        let Self { concurrency, pin, resume, same_builds, .. } = *self;
        // `--plan` prints its number of tasks alone on standard output.
        let console = if self.plan.is_given() { Console::Stderr } else { outputs.console() };
        let imitation = self.imitation.claim(&mut claims, console, resume)?;
        // The other runner's lines have standard output to themselves.
        let console = if imitation.is_some() { Console::Stderr } else { console };
        let run = Run {
            concurrency,
            pin,
            skip_broken: false,
            journal,
            resume,
            same_builds,
            log,
            outputs,
            overall: None,
            imitation,
            console,
        };
        Ok((run, claims))
    }

    /// A halt flag that is raised when `--time-limit` has passed, counting from now.
    pub fn halt(&self) -> Halt {
        Halt::after(self.time_limit)
    }

    /// Plays an event whose game, engines and gates are set. `prepare` may change it before play.
    pub fn play(
        &self,
        mut settings: Settings,
        is_new: bool,
        inputs: Option<PathBuf>,
        prepare: impl FnOnce(&mut Run, &mut Settings, &Halt) -> Result<(), Error>,
    ) -> Result<ExitCode, Error> {
        let plan = self.apply(&mut settings, is_new)?;
        let programs = settings.programs().flat_map(builds::files);
        let (mut run, _) = self.claim(programs.chain(plan.file().map(Into::into)).chain(inputs))?;
        let halt = self.halt();
        let openings = Openings::new(&plan, &settings.game_spec()?, settings.seed)?;
        settings.openings.clone_from(&openings.identity);
        settings.validate().map_err(Error::Input)?;
        let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
        let secrets = settings.secrets();
        prepare(&mut run, &mut settings, &halt).map_err(|error| error.hiding(&secrets))?;
        if let Some(planner) = self.plan.planner()? {
            return planner.plan_event(settings, &openings, &run, &halt);
        }
        let (summary, published) = run.play(settings, &openings, &halt)?.publish();
        published.map(|()| halt.exit_code(summary.exit_code()))
    }

    fn check_files(&self) -> Result<(), Error> {
        self.check_journal()?;
        if self.resume && self.journal.is_none() {
            return Err(Error::input("--resume needs --journal FILE"));
        }
        Ok(())
    }

    /// The first of these `flags` that was given, without its dashes.
    pub fn first_given<'a>(&self, flags: &[&'a str]) -> Option<&'a str> {
        flags.iter().copied().find(|&flag| match flag {
            "journal" => self.journal.is_some(),
            "log" => self.log.is_some(),
            "plan" => self.plan.is_given(),
            "resume" => self.resume,
            "shard" => self.shard.is_some(),
            "time-limit" => self.time_limit.is_some(),
            report => self.outputs.has(report),
        })
    }

    /// Refuses the flags that are about playing, if the games are only to be planned.
    fn check_plan(&self) -> Result<(), Error> {
        let reports: Vec<&str> = KINDS.iter().map(|kind| kind.flag).collect();
        let misplaced: [(&[&str], &str); 4] = [
            (
                &["journal", "resume", "shard"],
                "a plan keeps its own journals, and resumes by itself",
            ),
            (&["time-limit"], "let the scheduler limit the tasks"),
            (&["log"], "give it to `work`"),
            (&reports, "give it to `report`"),
        ];
        let found = misplaced.iter().find_map(|(flags, why)| Some((self.first_given(flags)?, why)));
        match found {
            Some((flag, why)) if self.plan.is_given() => {
                Err(Error::Input(format!("--{flag} does not go with --plan; {why}")))
            }
            _ => Ok(()),
        }
    }

    pub fn check_journal(&self) -> Result<(), Error> {
        self.check_plan()?;
        if !self.resume
            && let Some(path) = self.begun_journal()
        {
            let advice = "add --resume to go on from it, or name another file";
            return Err(Error::Input(format!("the journal {} exists; {advice}", path.display())));
        }
        if self.journal.iter().chain(&self.log).any(|path| path == Path::new("-")) {
            return Err(Error::input("--journal and --log need a file, not -"));
        }
        Ok(())
    }

    fn begun_journal(&self) -> Option<&Path> {
        let holds_something =
            |path: &&Path| path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        self.journal.as_deref().filter(holds_something)
    }
}

/// A random 32-bit seed: short enough to type, and exact in any JSON reader.
pub fn fresh_seed() -> Result<u64, Error> {
    SysRng
        .try_next_u32()
        .map(u64::from)
        .map_err(|error| Error::Input(format!("give --seed: {error}")))
}
