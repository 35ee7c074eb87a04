//! `--engine` and `--each`. Parsed by hand, since clap's derive merges repeated flags into one
//! list.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::formats::journal::engine::EngineConfig;
use crate::platform::{command_line, program};
use crate::referee::error::Error;

#[derive(Clone, Debug, Default)]
pub struct EngineArgs {
    engines: Vec<Vec<String>>,
    each: Vec<String>,
}

impl EngineArgs {
    pub fn count(&self) -> usize {
        self.engines.len()
    }

    pub fn is_empty(&self) -> bool {
        self.engines.is_empty() && self.each.is_empty()
    }

    /// Gives every engine `setting`, unless the command line overrides it.
    pub fn default_to(&mut self, setting: String) {
        self.each.insert(0, setting);
    }

    /// Returns the engines named on the command line. If there are none, returns the journal's
    /// `recorded` engines or, failing that, the defaults from [`Self::configs`].
    pub fn over(
        &self,
        recorded: &[EngineConfig],
        copies: usize,
    ) -> Result<Vec<EngineConfig>, Error> {
        if self.engines.is_empty() && !recorded.is_empty() {
            return recorded.iter().map(|engine| engine.clone().with_each(&self.each)).collect();
        }
        self.configs(copies)
    }

    /// Removes the last word of `--engine` or `--each` if `is_foreign` says it is not a setting.
    pub fn take_last_word(&mut self, is_foreign: impl Fn(&str) -> bool) -> Option<String> {
        let mut lists =
            self.engines.iter_mut().filter(|words| words.len() > 1).chain([&mut self.each]);
        lists.find_map(|words| words.pop_if(|word| is_foreign(word)))
    }

    /// The only engine. More than one is an error that names `subcommand`.
    pub fn single(&self, subcommand: &str) -> Result<EngineConfig, Error> {
        let only = <[_; 1]>::try_from(self.configs(1)?).map(|[engine]| engine);
        only.map_err(|_| Error::Input(format!("{subcommand} takes one engine at a time")))
    }

    /// The engines given or, if there are none, `copies` instances of the `plyline` binary beside
    /// this program.
    pub fn configs(&self, copies: usize) -> Result<Vec<EngineConfig>, Error> {
        if !self.engines.is_empty() {
            return EngineConfig::parse_all(&self.engines, &self.each);
        }
        let path = program::beside("plyline").map_err(Error::System)?;
        let command = command_line::join([&*path.to_string_lossy()]).map_err(Error::input)?;
        EngineConfig::parse_all(&vec![vec![command]; copies], &self.each)
    }
}

impl Args for EngineArgs {
    fn augment_args(command: Command) -> Command {
        let words = |name| Arg::new(name).long(name).num_args(1..).action(ArgAction::Append);
        command
            .arg(words("engine").value_names(["COMMAND", "SETTING"]).num_args(1..).help(
                "An engine's command line in one word, then its settings: name=, dir=, \
                 proto=plyline|ugi|uci|uai|gtp|nboard|gomocup, movetime=MS, tc=[MOVES/]S+INC, depth=, nodes=, \
                 margin=MS, restart=on, ponder=on, memory=MIB, max-faults=, option.NAME= [default: the plyline beside this program]",
            ))
            .arg(
                words("each")
                    .value_name("SETTING")
                    .help("Settings for every engine; with no limit at all it is movetime=100"),
            )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for EngineArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let engines = matches.get_occurrences::<String>("engine").into_iter().flatten();
        Ok(Self {
            engines: engines.map(|words| words.cloned().collect()).collect(),
            each: matches.get_many("each").into_iter().flatten().cloned().collect(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}
