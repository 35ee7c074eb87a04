//! Everything that decides which games are played and how they are judged: a journal's first line.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::adjudication::Adjudication;
use super::engine::EngineConfig;
use super::game::GameSpec;
use super::parameter::{MAX_PARAMETERS, Parameter};
use super::preflight::Preflight;
use super::secrets::Secrets;
pub use super::share::{Block, Shard, Share};
use crate::rules::spec::SpecError;
use crate::stats::Sprt;
use crate::text::{MAX_MILLIS, printable};

pub const MAX_GAMES: u64 = 1_000_000_000;
pub const MAX_ENGINES: usize = 256;
const MAX_PAIRS: u64 = MAX_GAMES * (MAX_ENGINES * MAX_ENGINES) as u64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The game with its parameters, such as `connect:w=9,h=7`.
    pub game: String,
    pub event: Event,
    pub engines: Vec<EngineConfig>,
    /// The most games between any two engines. It is always even.
    pub games: u64,
    /// `default`, `random:PLIES`, `balanced[:PLIES]`, `none`, or `file:COUNT:CHECKSUM`.
    pub openings: String,
    pub seed: u64,
    pub margin_ms: u64,
    pub stall_ms: u64,
    pub gates: Gates,
    pub shard: Option<Shard>,
    /// Where the openings were read, so that a resumed run can find them again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening_file: Option<OpeningFile>,
    #[serde(default, skip_serializing_if = "Adjudication::is_off")]
    pub adjudication: Adjudication,
    /// The program that knows the rules of a generic game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arbiter: Option<EngineConfig>,
    /// The names of the engines that were left out because they did not start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<String>,
    /// Whether each colour gets the same seed in both games of a pair, so that identical engines
    /// play identically.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paired_seeds: bool,
    /// The engine options that a tuning run adjusts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<Parameter>,
    /// The folder in which the event began, to which its relative paths refer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The data files that the engines' commands and options name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub data_files: Vec<DataFile>,
    /// Whether builds with different checksums have played, and `--same-builds` declared them the
    /// same.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub same_builds: bool,
    /// In a match of `regress`, the results of the checks made before the match.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preflight: Option<Preflight>,
    /// In the journal of a planned task, the pairs that it plays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub block: Option<Block>,
    /// When the event began, in RFC 3339. Journals of version 0.3 and earlier do not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub started: Option<String>,
    /// Whether the openings start again when they run out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub repeat_openings: bool,
    /// Whether each move's expected line is kept.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub record_pv: bool,
    /// For each engine, the handshake lines that affect what the referee sends it afterwards.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub greetings: Vec<Vec<String>>,
}

/// A file of an engine's build other than its program and its script: a network, a book or a module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DataFile {
    pub engine: String,
    /// The path as written in the command or the option.
    pub path: String,
    pub checksum: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpeningFile {
    pub path: String,
    pub plies: Option<usize>,
    pub shuffle: bool,
    /// The opening with which play begins, counting from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first: Option<usize>,
}

/// The kind of event, which decides who plays whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Match,
    RoundRobin,
    /// The first engine against each of the others.
    Gauntlet,
    /// One engine against itself, with its parameters perturbed in opposite directions.
    Tune,
    /// The games of other events, gathered to be rated. It has no journal of its own.
    #[serde(skip)]
    RatingList,
}

/// What decides the exit code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gates {
    pub sprt: Option<Sprt>,
    pub min_score: Option<f64>,
    /// Whether the whole 95% interval of the score must reach `min_score`, and not just the score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub min_score_by_interval: bool,
    /// Forfeits tolerated in total, among the engines that have no `max-faults` of their own.
    pub max_faults: u64,
    /// Whether the match passes if the engines play identically.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pass_identical: bool,
    /// How much more CPU time per move the first engine may take, in per cent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_slowdown: Option<f64>,
}

impl Settings {
    /// An event with the default settings and no engines yet.
    pub fn new(event: Event, seed: u64) -> Self {
        Self {
            game: "othello".to_owned(),
            event,
            engines: Vec::new(),
            games: 100,
            openings: "default".to_owned(),
            seed,
            margin_ms: 250,
            stall_ms: 60_000,
            gates: Gates::default(),
            shard: None,
            opening_file: None,
            adjudication: Adjudication::default(),
            arbiter: None,
            skipped: Vec::new(),
            paired_seeds: false,
            parameters: Vec::new(),
            folder: None,
            data_files: Vec::new(),
            same_builds: false,
            preflight: None,
            block: None,
            started: None,
            repeat_openings: false,
            record_pv: false,
            greetings: Vec::new(),
        }
    }

    /// The engines, and then the arbiter if there is one.
    pub fn programs(&self) -> impl Iterator<Item = &EngineConfig> {
        self.engines.iter().chain(&self.arbiter)
    }

    pub fn secrets(&self) -> Secrets {
        Secrets::of(self.programs())
    }

    /// Whether this run ends in a verdict. A shard or a task leaves that to `report`.
    pub fn is_gated(&self) -> bool {
        let Gates { pass_identical, max_slowdown, .. } = self.gates;
        self.is_whole() && (self.gates.judge_strength() || pass_identical || max_slowdown.is_some())
    }

    /// Rejects settings that contradict each other, and values that only an edited journal can
    /// hold.
    pub fn validate(&self) -> Result<(), String> {
        let require = |holds: bool, rule: &str| holds.then_some(()).ok_or_else(|| rule.to_owned());
        let (engines, is_tuning) = (self.engines.len(), self.event == Event::Tune);
        if self.event.is_tournament() {
            let rule = format!("a tournament needs 2 to {MAX_ENGINES} engines, not {engines}");
            require((2..=MAX_ENGINES).contains(&engines), &rule)?;
        } else {
            require(engines == 2, "a match needs two engines: give --engine twice, or not at all")?;
        }
        let has_gates =
            self.gates != Gates { max_faults: self.gates.max_faults, ..Gates::default() };
        let rule = "--sprt, --min-score, --pass-identical and --max-slowdown are for a match";
        require(self.event == Event::Match || !has_gates, rule)?;
        self.programs().try_for_each(EngineConfig::validate)?;
        for (place, EngineConfig { name, .. }) in self.engines.iter().enumerate() {
            let is_new = self.engines[..place].iter().all(|earlier| earlier.name != *name);
            require(is_new, "two engines have one name")?;
        }
        require((2..=MAX_GAMES).contains(&self.games), "the number of games is out of range")?;
        require(self.games.is_multiple_of(2), "the number of games is odd")?;
        require(self.margin_ms.max(self.stall_ms) <= MAX_MILLIS, "a time is out of range")?;
        let mut texts =
            self.skipped.iter().chain([&self.game, &self.openings]).chain(&self.started);
        require(texts.all(|text| *text == printable(text)), "it holds control characters")?;
        require(self.shard.is_none_or(Shard::is_sound), "the shard is out of range")?;
        let is_sound = |block: Block| block.first < block.end && block.end <= MAX_PAIRS;
        require(self.block.is_none_or(is_sound), "the task's pairs are out of range")?;
        require(!is_tuning || self.shard.is_none(), "tuning cannot be shared out by --shard")?;
        require(is_tuning != self.parameters.is_empty(), "tune needs a --param, or --params")?;
        let rule = format!("at most {MAX_PARAMETERS} parameters can be tuned");
        require(self.parameters.len() <= MAX_PARAMETERS, &rule)?;
        self.parameters.iter().try_for_each(Parameter::validate)?;
        for (place, Parameter { name, .. }) in self.parameters.iter().enumerate() {
            let is_new = self.parameters[..place]
                .iter()
                .all(|earlier| !earlier.name.eq_ignore_ascii_case(name));
            require(is_new, &format!("the parameter {name:?} is given twice"))?;
        }
        self.gates.validate()?;
        let is_generic = self.game_spec().map_err(|it| it.to_string())?.board().is_none();
        let can_ask = |engine: &EngineConfig| engine.proto.has_queries();
        require(self.arbiter.iter().all(can_ask), "an arbiter speaks UGI, so it takes no proto=")?;
        let has_rules = !is_generic || self.arbiter.is_some() || self.engines.iter().all(can_ask);
        require(has_rules, "a generic game needs an --arbiter, or proto=ugi for every engine")?;
        require(is_generic || self.arbiter.is_none(), "--arbiter is for --game generic")
    }

    /// Makes balanced openings the default, if we know the game.
    pub fn prefer_balanced_openings(&mut self) -> Result<(), SpecError> {
        if self.game_spec()?.board().is_some() {
            "balanced".clone_into(&mut self.openings);
        }
        Ok(())
    }

    pub fn game_spec(&self) -> Result<GameSpec, SpecError> {
        self.game.parse()
    }

    /// The pairs that this run plays.
    pub fn share(&self) -> Share {
        self.shard.map(Share::from).or(self.block.map(Share::from)).unwrap_or(Share::WHOLE)
    }

    /// Whether this run plays the whole event, and not a shard or a task of it.
    pub fn is_whole(&self) -> bool {
        self.shard.is_none() && self.block.is_none()
    }

    pub fn reuses_openings(&self) -> bool {
        self.repeat_openings || self.event == Event::Tune
    }

    /// How many openings the opening file has. `None` without a file, and if they are reused.
    pub fn openings_in_file(&self) -> Option<u64> {
        let count = self.openings.strip_prefix("file:")?.split(':').next()?.parse().ok();
        if self.reuses_openings() { None } else { count }
    }
}

impl Event {
    /// Whether it ends in a rating table.
    pub fn is_tournament(self) -> bool {
        !matches!(self, Self::Match | Self::Tune)
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Match => "a match",
            Self::RoundRobin => "a round robin",
            Self::Gauntlet => "a gauntlet",
            Self::Tune => "a tuning run",
            Self::RatingList => "a rating list",
        })
    }
}

impl Gates {
    pub fn judge_strength(&self) -> bool {
        self.sprt.is_some() || self.min_score.is_some()
    }

    /// Whether these gates would pass an engine that is exactly as strong as its opponent.
    pub fn accept_equal_strength(&self) -> bool {
        self.sprt.is_none_or(|sprt| sprt.accepts_equal_strength())
            && self.min_score.is_none_or(|score| score <= 0.5)
    }

    fn validate(&self) -> Result<(), String> {
        if self.min_score.is_some_and(|score| !(0.0..=1.0).contains(&score)) {
            return Err("min_score is not from 0 to 1".to_owned());
        }
        if self.max_slowdown.is_some_and(|percent| percent < 0.0) {
            return Err("max_slowdown is below 0".to_owned());
        }
        self.sprt.map_or(Ok(()), |sprt| sprt.validate()).map_err(|it| it.to_string())
    }
}
