//! From the words of `--engine` and `--each` to an engine's settings, and from those to a process.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::ValueEnum;

use crate::formats::journal::engine::{EngineConfig, Limits, Proto};
use crate::referee::error::Error;
use crate::text::{MAX_MILLIS, number, setting};

const DEFAULT_MOVETIME_MS: u64 = 100;
const MAX_DEPTH: u32 = 10_000;
const SETTINGS: &str = "name, dir, proto, movetime, tc, depth, nodes, max-faults or option.NAME";

impl EngineConfig {
    /// Reads the words of each `--engine`, on top of those of `--each`, and names every engine.
    pub fn parse_all(engines: &[Vec<String>], each: &[String]) -> Result<Vec<Self>, Error> {
        let mut shared = Self::default();
        for word in each {
            shared.apply(word).map_err(|why| Error::Input(format!("--each {word:?}: {why}")))?;
        }
        let mut configs: Vec<Self> =
            engines.iter().map(|words| shared.clone().complete(words)).collect::<Result<_, _>>()?;
        give_names(&mut configs)?;
        Ok(configs)
    }

    fn complete(mut self, words: &[String]) -> Result<Self, Error> {
        let is_command =
            |word: &str| setting(word).is_some_and(|it| it.0.eq_ignore_ascii_case("cmd"));
        let command_comes_first = !words.iter().any(|word| is_command(word));
        for (place, word) in words.iter().enumerate() {
            let applied = if place == 0 && command_comes_first {
                self.set_command(word)
            } else {
                self.apply(word)
            };
            applied.map_err(|why| Error::Input(format!("--engine {word:?}: {why}")))?;
        }
        if let Some(dir) = self.dir.as_ref().filter(|dir| !Path::new(dir).is_dir()) {
            return Err(Error::Input(format!("dir={dir}: there is no such directory")));
        }
        if self.limits == Limits::default() {
            self.limits.movetime_ms = Some(DEFAULT_MOVETIME_MS);
        }
        Ok(self)
    }

    fn set_command(&mut self, line: &str) -> Result<(), String> {
        let words = shlex::split(line).ok_or("a quote in the command is not closed")?;
        self.command =
            Some(words).filter(|words| !words.is_empty()).ok_or("the command is empty")?;
        Ok(())
    }

    fn apply(&mut self, word: &str) -> Result<(), String> {
        let (key, value) = setting(word).ok_or(
            "expected KEY=VALUE; a command with arguments goes in quotes, as in './engine --hash 16'",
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
                    proto.map_err(|_| "expected plyline, ugi, uci, gtp, nboard or gomocup")?;
            }
            "movetime" => self.limits.movetime_ms = Some(number(value, 0..=MAX_MILLIS)?),
            "tc" => self.limits.tc = Some(value.parse()?),
            "depth" => self.limits.depth = Some(number(value, 0..=MAX_DEPTH)?),
            "nodes" => self.limits.nodes = Some(number(value, 0..=u64::MAX)?),
            "max-faults" => self.max_faults = Some(number(value, 0..=u64::MAX)?),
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

    /// The command to spawn. A relative path is looked for in `dir`, then where the referee runs.
    pub fn process(&self) -> Command {
        let mut program = PathBuf::from(self.command.first().map_or("", String::as_str));
        if let Some(dir) = &self.dir {
            let is_path = program.components().count() > 1;
            if is_path && !Path::new(dir).join(&program).exists() {
                program = std::path::absolute(&program).unwrap_or(program);
            }
        }
        let mut process = Command::new(program);
        process.args(self.command.iter().skip(1));
        if let Some(dir) = &self.dir {
            process.current_dir(dir);
        }
        process
    }
}

/// Names unnamed engines after their programs, adding their places where that would clash.
fn give_names(engines: &mut [EngineConfig]) -> Result<(), Error> {
    let wanted_name = |engine: &EngineConfig| match engine.name.as_str() {
        "" => crate::text::printable(engine.command[0].rsplit('/').next().unwrap_or_default()),
        name => name.to_owned(),
    };
    let wanted: Vec<String> = engines.iter().map(wanted_name).collect();
    let mut taken = HashSet::new();
    for (place, (engine, name)) in (1..).zip(engines.iter_mut().zip(&wanted)) {
        if engine.name.is_empty() {
            let clashes = wanted.iter().filter(|other| *other == name).count() > 1;
            engine.name = if clashes { format!("{name}-{place}") } else { name.clone() };
        }
        if !taken.insert(engine.name.clone()) {
            return Err(Error::Input(format!("two engines are named {:?}", engine.name)));
        }
    }
    Ok(())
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
    fn bad_settings_are_refused_by_name() {
        for word in [
            "movetme=1",
            "movetime=-1",
            "movetime=1e99",
            "tc=40/60",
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
