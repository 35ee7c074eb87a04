//! `--config`: turns the file's entries into flags, and parses them with the command line's.

use std::ffi::{OsStr, OsString};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, value_parser};

use super::reports::OutputArgs;
use crate::formats::config::{self, Entry, Word};
use crate::formats::journal::engine::EngineConfig;
use crate::formats::{Problems, Source};
use crate::referee::error::Error;
use crate::referee::openings::OpeningChoice;
use crate::text::{printable, setting};

/// The flags `T` of a subcommand, before any `--config` file has been merged into them.
#[derive(Debug)]
pub struct Configured<T> {
    matches: ArgMatches,
    flags: PhantomData<T>,
}

/// A line number, and what is wrong on that line.
type Problem = (usize, String);

/// Whether the file's `each` entry gives every engine a folder and a command.
#[derive(Clone, Copy)]
struct Shared {
    dir: bool,
    command: bool,
}

struct File<'a> {
    command: &'a Command,
    /// The folder that paths in the file are relative to.
    folder: &'a Path,
}

impl<T: Args> Configured<T> {
    /// Reads the file, and runs the subcommand's `work`. Any error is also written to the reports.
    pub fn run(self, work: impl FnOnce(T) -> Result<ExitCode, Error>) -> Result<ExitCode, Error> {
        let outputs = |matches| OutputArgs::from_arg_matches(matches).unwrap_or_default();
        let matches = outputs(&self.matches).guard(|| self.with_file())?;
        outputs(&matches).guard(|| work(T::from_arg_matches(&matches).map_err(Error::input)?))
    }

    /// The flags of the command line, with those of the file.
    fn with_file(&self) -> Result<ArgMatches, Error> {
        let Some(path) = self.matches.get_one::<PathBuf>("config") else {
            return Ok(self.matches.clone());
        };
        let command =
            T::augment_args(Command::new("config").no_binary_name(true).disable_help_flag(true));
        let source = Source::open(path).map_err(Error::input)?;
        let located =
            |(line, cause): Problem| printable(&format!("{}:{line}: {cause}", source.name()));
        let entries = config::read(&source).map_err(|problem| Error::Input(located(problem)))?;
        let folder =
            path.parent().filter(|folder| *folder != Path::new(".")).unwrap_or(Path::new(""));
        let file = File { command: &command, folder };
        let (mut words, mut problems) = (Vec::new(), Problems::default());
        let is_shared = |key| {
            let mut shared = entries.iter().filter(|entry| entry.flag == "each");
            shared.any(|entry| entry.uses.iter().any(|words| has(words, key)))
        };
        let shared = Shared { dir: is_shared("dir"), command: is_shared("cmd") };
        for entry in &entries {
            match file.spell(entry, shared) {
                // `each` is kept from both the file and the command line; the later setting wins.
                Ok((arg, _)) if self.is_given(arg) && entry.flag != "each" => {}
                Ok((_, spelled)) => words.extend(spelled),
                Err(problem) => problems.add(located(problem)),
            }
        }
        problems.into_result().map_err(Error::Input)?;
        let (operands, flags): (Vec<&Arg>, _) = command
            .get_arguments()
            .filter(|arg| self.is_given(arg))
            .partition(|arg| arg.is_positional());
        for arg in flags {
            let uses =
                self.matches.get_raw_occurrences(arg.get_id().as_str()).into_iter().flatten();
            words.extend(
                uses.flat_map(|values| flag_with(arg, values.map(OsStr::to_owned).collect())),
            );
        }
        words.push("--".into());
        words.extend(
            operands
                .iter()
                .filter_map(|arg| self.matches.get_raw(arg.get_id().as_str()))
                .flatten()
                .map(Into::into),
        );
        command
            .clone()
            .try_get_matches_from(words)
            .map_err(|error| Error::Input(first_line(&error)))
    }

    fn is_given(&self, arg: &Arg) -> bool {
        self.matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
    }
}

impl File<'_> {
    /// Finds the flag that a file entry names, and writes the entry as command-line words.
    fn spell(&self, entry: &Entry, shared: Shared) -> Result<(&Arg, Vec<OsString>), Problem> {
        let Entry { line, flag, uses } = entry;
        let arg = self
            .command
            .get_arguments()
            .find(|arg| arg.get_long() == Some(flag) && flag != "config");
        let arg = arg.ok_or_else(|| {
            (*line, format!("{flag:?} is not a flag of this command; see its --help"))
        })?;
        let mut spelled = Vec::new();
        for words in uses {
            let values = match flag.as_str() {
                "engine" | "arbiter" | "each" => self.settings(entry, words, shared)?,
                _ => words.iter().map(|word| self.value(arg, &word.text)).collect(),
            };
            match (arg.get_action().takes_values(), values.as_slice()) {
                (true, []) => {}
                (false, [truth]) if truth == "false" => {}
                (false, [truth]) if truth == "true" => spelled.extend(flag_with(arg, values)),
                (false, _) => return Err((*line, format!("{flag} is true or false"))),
                (true, _) => spelled.extend(flag_with(arg, values)),
            }
        }
        // `settings` has already checked engines, and parsing hundreds again would be slow.
        if flag != "engine" {
            let alone = self.command.clone().mut_args(|arg| arg.required(false));
            alone.try_get_matches_from(&spelled).map_err(|error| (*line, first_line(&error)))?;
        }
        Ok((arg, spelled))
    }

    fn value(&self, arg: &Arg, text: &str) -> OsString {
        let is_path = arg.get_value_parser().type_id() == value_parser!(PathBuf).type_id()
            || (arg.get_id() == "openings" && matches!(text.parse(), Ok(OpeningChoice::File(_))));
        if is_path && text != "-" { self.folder.join(text).into() } else { text.into() }
    }

    /// Turns an `engine`, `arbiter` or `each` entry into command-line words. An engine with no
    /// `dir` runs in the file's folder.
    fn settings(
        &self,
        entry: &Entry,
        words: &[Word],
        shared: Shared,
    ) -> Result<Vec<OsString>, Problem> {
        let is_shared = entry.flag == "each";
        let has_command = has(words, "cmd") || (shared.command && entry.flag == "engine");
        let needs_command = !is_shared && !has_command;
        // In `regress`, `dir` is relative to each build's copy, and not to the file.
        let has_builds =
            is_shared && self.command.get_arguments().any(|arg| arg.get_id() == "build");
        let folder = if has_builds { Path::new("") } else { self.folder };
        let mut settings = Vec::new();
        for (place, Word { line, text }) in words.iter().enumerate() {
            let is_command = needs_command && place == 0;
            let text = match setting(text) {
                Some((key, _)) if is_command && !key.contains(' ') => {
                    return Err((*line, "this engine has no cmd".to_owned()));
                }
                _ if is_command => format!("cmd={text}"),
                Some((key, dir)) if key.eq_ignore_ascii_case("dir") => {
                    format!("dir={}", folder.join(dir).display())
                }
                _ => text.clone(),
            };
            EngineConfig::default()
                .apply(&text)
                .map_err(|why| (*line, format!("{text:?}: {why}")))?;
            settings.push(text.into());
        }
        if needs_command && words.is_empty() {
            return Err((entry.line, "an engine has no cmd".to_owned()));
        }
        let has_dir = is_shared || has(words, "dir") || (shared.dir && entry.flag == "engine");
        settings.extend(
            (!has_dir && folder != Path::new(""))
                .then(|| format!("dir={}", folder.display()).into()),
        );
        Ok(settings)
    }
}

fn has(words: &[Word], key: &str) -> bool {
    words.iter().any(|word| setting(&word.text).is_some_and(|it| it.0.eq_ignore_ascii_case(key)))
}

/// Writes a flag and its values as command-line words. A flag that takes only one value is repeated
/// for each.
fn flag_with(arg: &Arg, values: Vec<OsString>) -> Vec<OsString> {
    let flag = format!("--{}", arg.get_long().unwrap_or_default());
    let attached = |value: OsString| OsString::from_iter([flag.as_ref(), OsStr::new("="), &value]);
    match arg.get_num_args() {
        _ if !arg.get_action().takes_values() => vec![flag.into()],
        Some(range) if range.max_values() > 1 && values.len() > 1 => {
            [flag.into()].into_iter().chain(values).collect()
        }
        _ => values.into_iter().map(attached).collect(),
    }
}

/// The first line of a usage error.
fn first_line(error: &clap::Error) -> String {
    error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
}

impl<T: Args> Args for Configured<T> {
    fn augment_args(command: Command) -> Command {
        T::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        T::augment_args_for_update(command)
    }
}

impl<T> FromArgMatches for Configured<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self { matches: matches.clone(), flags: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}
