//! Parses `--engine` and `--each` into an engine's settings, and builds the command that starts it.

use std::path::PathBuf;
use std::process::Command;

use clap::ValueEnum;

use super::names::give_names;
use crate::formats::journal::engine::{EngineConfig, Limits, Proto};
use crate::formats::journal::settings::MAX_ENGINES;
use crate::platform::{command_line, program};
use crate::referee::error::Error;
use crate::text::{MAX_MILLIS, number, setting};

const DEFAULT_MOVETIME_MS: u64 = 100;
const MAX_DEPTH: u32 = 10_000;
const MAX_MEMORY_MIB: u64 = 1 << 24;
const SETTINGS: &str = "name, dir, proto, movetime, tc, depth, nodes, margin, restart, ponder, memory, max-faults or option.NAME";

impl EngineConfig {
    /// Reads the words of each `--engine`, on top of those of `--each`, and names every engine.
    pub fn parse_all(engines: &[Vec<String>], each: &[String]) -> Result<Vec<Self>, Error> {
        if engines.len() > MAX_ENGINES {
            let count = engines.len();
            return Err(Error::Input(format!(
                "an event has at most {MAX_ENGINES} engines, not {count}"
            )));
        }
        let shared = Self::default().with_each(each)?;
        let mut configs: Vec<Self> = engines
            .iter()
            .map(|words| shared.clone().complete("--engine", words))
            .collect::<Result<_, _>>()?;
        give_names(&mut configs)?;
        Ok(configs)
    }

    pub fn arbiter(words: &[String]) -> Result<Self, Error> {
        Self { name: "arbiter".to_owned(), ..Self::default() }.complete("--arbiter", words)
    }

    pub fn with_each(mut self, each: &[String]) -> Result<Self, Error> {
        for word in each {
            self.apply(word).map_err(|why| Error::Input(format!("--each {word:?}: {why}")))?;
        }
        Ok(self)
    }

    fn complete(mut self, flag: &str, words: &[String]) -> Result<Self, Error> {
        let is_command =
            |word: &str| setting(word).is_some_and(|it| it.0.eq_ignore_ascii_case("cmd"));
        // After `--each cmd=...` an engine may consist of settings alone.
        let begins_with_setting = !self.command.is_empty()
            && words.first().is_some_and(|word| Self::default().apply(word).is_ok());
        let command_comes_first =
            !begins_with_setting && !words.iter().any(|word| is_command(word));
        for (place, word) in words.iter().enumerate() {
            let applied = if place == 0 && command_comes_first {
                self.set_command(word)
            } else {
                self.apply(word)
            };
            applied.map_err(|why| Error::Input(format!("{flag} {word:?}: {why}")))?;
        }
        if self.limits == Limits::default() {
            self.limits.movetime_ms = Some(DEFAULT_MOVETIME_MS);
        }
        Ok(self)
    }

    pub fn set_command(&mut self, line: &str) -> Result<(), String> {
        let words = command_line::split(line).ok_or("a quote in the command is not closed")?;
        self.command =
            Some(words).filter(|words| !words.is_empty()).ok_or("the command is empty")?;
        Ok(())
    }

    pub fn apply(&mut self, word: &str) -> Result<(), String> {
        let (key, value) = setting(word).ok_or(
            "expected KEY=VALUE; a command with arguments goes in quotes, as in './engine --hash 16', \
             and a path with a space in two kinds of quotes, as in \"'my folder/engine'\"",
        )?;
        let key_in_lower_case = key.to_ascii_lowercase();
        if key_in_lower_case == "cmd" {
            return self.set_command(value);
        }
        if word.contains(char::is_control) {
            return Err("a setting cannot hold control characters".to_owned());
        }
        match key_in_lower_case.as_str() {
            "name" if value.trim().is_empty() => return Err("the name is empty".to_owned()),
            "name" => self.name = value.to_owned(),
            "dir" => self.dir = Some(value.to_owned()),
            "proto" => {
                let proto = Proto::from_str(value, true);
                self.proto =
                    proto.map_err(|_| "expected plyline, ugi, uci, uai, gtp, nboard or gomocup")?;
            }
            "movetime" => self.limits.movetime_ms = Some(number(value, 0..=MAX_MILLIS)?),
            "tc" => self.limits.tc = Some(value.parse()?),
            "depth" => self.limits.depth = Some(number(value, 0..=MAX_DEPTH)?),
            "nodes" => self.limits.nodes = Some(number(value, 0..=u64::MAX)?),
            "margin" => self.margin_ms = Some(number(value, 0..=MAX_MILLIS)?),
            "memory" => self.memory_mib = Some(number(value, 1..=MAX_MEMORY_MIB)?),
            "restart" => self.restart = switch(value)?,
            "ponder" => self.ponder = switch(value)?,
            "max-faults" | "max_faults" => self.max_faults = Some(number(value, 0..=u64::MAX)?),
            other => match other.strip_prefix("option.").filter(|name| !name.trim().is_empty()) {
                Some(name) => self.set_option(&key[key.len() - name.len()..], value),
                None => return Err(format!("unknown setting (expected {SETTINGS})")),
            },
        }
        Ok(())
    }

    fn set_option(&mut self, name: &str, value: &str) {
        self.options.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
        self.options.push((name.to_owned(), value.to_owned()));
    }

    /// The value that the user gave the option `name`.
    pub fn option(&self, name: &str) -> Option<&str> {
        let found = self.options.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// The engine's working directory, which is empty for the referee's own.
    pub fn folder(&self) -> PathBuf {
        let home = self.home.clone().unwrap_or_default();
        self.dir.as_ref().map_or_else(|| home.clone(), |dir| home.join(dir))
    }

    /// The command's first word. A relative path is looked for in `dir`, then where the referee runs.
    pub fn program_path(&self) -> PathBuf {
        let path = PathBuf::from(self.command.first().map_or("", String::as_str));
        let is_path = path.components().count() > 1;
        if self.dir.is_some() && is_path && program::find(&path, &self.folder()).is_none() {
            let beside_referee = self.home.clone().unwrap_or_default().join(&path);
            return std::path::absolute(beside_referee).unwrap_or(path);
        }
        path
    }

    /// The command to spawn.
    pub fn process(&self) -> Command {
        let mut process = program::command(&self.program_path(), &self.folder());
        process.args(self.command.iter().skip(1));
        process
    }

    /// A hint to add quotes, if the command begins with a file's path that was split at its spaces.
    pub fn quoting_hint(&self) -> Option<String> {
        let paths = (2..=self.command.len()).map(|count| self.command[..count].join(" "));
        let path =
            paths.into_iter().find(|path| program::file_at(&self.folder().join(path)).is_some())?;
        Some(format!("; a path with a space needs quotes of its own, as in \"'{path}'\""))
    }
}

fn switch(value: &str) -> Result<bool, &'static str> {
    match value.to_ascii_lowercase().as_str() {
        "on" | "true" => Ok(true),
        "off" | "false" => Ok(false),
        _ => Err("expected on or off"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(engines: &[&[&str]], each: &[&str]) -> Result<Vec<EngineConfig>, Error> {
        let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect::<Vec<_>>();
        EngineConfig::parse_all(
            &engines.iter().map(|words| owned(words)).collect::<Vec<_>>(),
            &owned(each),
        )
    }

    #[test]
    fn an_engines_own_settings_win_over_shared_ones() {
        let own = ["name=b", "cmd='my dir/b' --x=1 ';'", "TC=1.5+0.02", "option.HASH=8"];
        let engines =
            parse(&[&["./a"], &own], &["tc=10", "option.Hash=1", "option.A b=c=d"]).unwrap();
        assert_eq!((engines[0].name.as_str(), engines[0].option("hash")), ("a", Some("1")));
        assert_eq!(engines[0].limits.as_settings(), ["tc=10+0"]);
        assert_eq!(engines[1].command, ["my dir/b", "--x=1", ";"]);
        assert_eq!(engines[1].limits.as_settings(), ["tc=1.5+0.02"]);
        assert_eq!((engines[1].option("Hash"), engines[1].option("A b")), (Some("8"), Some("c=d")));
    }

    #[test]
    fn twins_get_distinct_names_and_the_default_limit() {
        let engines = parse(&[&["old/x"], &["new/x"]], &[]).unwrap();
        assert_eq!([&engines[0].name, &engines[1].name], ["x-1", "x-2"]);
        assert_eq!(engines[0].limits.as_settings(), ["movetime=100"]);
    }

    #[test]
    fn engines_may_share_a_command_and_give_only_settings() {
        let engines = parse(&[&["name=a"], &["./y", "name=b"]], &["cmd=./x 1"]).unwrap();
        assert_eq!(
            (&*engines[0].name, &engines[0].command[..]),
            ("a", &["./x".into(), "1".into()][..])
        );
        assert_eq!(engines[1].command, ["./y"]);
    }

    #[test]
    fn bad_settings_are_refused_by_name() {
        for word in [
            "movetme=1",
            "movetime=-1",
            "movetime=1e99",
            "tc=40/",
            "restart=maybe",
            "memory=0",
            "tc=nan",
            "tc=0+0",
            "depth=x",
            "proto=xboard",
            "option.=1",
            "option.A=1\nquit",
            "name=",
            "cmd=",
            "cmd='a",
            "16",
        ] {
            let error = parse(&[&["a", word]], &[]).unwrap_err().to_string();
            assert!(error.starts_with("--engine"), "{word}: {error}");
        }
        assert!(parse(&[&["a"], &["b"]], &["name=same"]).is_err());
    }
}
