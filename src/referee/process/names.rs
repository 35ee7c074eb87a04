//! Names for the engines that were given none.

use std::collections::HashSet;
use std::path::{Component, Path};

use super::builds::script;
use crate::formats::journal::engine::EngineConfig;
use crate::referee::error::Error;
use crate::text::printable;

/// The most path components in a name.
const MAX_DEPTH: usize = 6;

/// Names each engine after its script or program. If names clash, it adds the folders, as in
/// `alice/bot.py`, or else a number, as in `bot-2`.
pub fn give_names(engines: &mut [EngineConfig]) -> Result<(), Error> {
    let is_match = engines.len() == 2;
    let mut wanted: Vec<String> = engines.iter().map(plain_name).collect();
    for depth in 2..=MAX_DEPTH {
        let longer = |(place, engine): (usize, &EngineConfig)| {
            let own = path_of(engine);
            let is_told_apart = |(other, name): (&EngineConfig, &String)| {
                *name == wanted[place] && path_of(other) != own
            };
            // In a match between two builds of one program, keep the names `NAME-1` and `NAME-2`.
            let may_grow = engine.name.is_empty() && (!is_match || script(engine).is_some());
            if may_grow && engines.iter().zip(&wanted).any(is_told_apart) {
                printable(&own[own.len().saturating_sub(depth)..].join("/"))
            } else {
                wanted[place].clone()
            }
        };
        wanted = engines.iter().enumerate().map(longer).collect();
    }
    let mut taken = HashSet::new();
    for (place, (engine, name)) in (1..).zip(engines.iter_mut().zip(&wanted)) {
        if engine.name.is_empty() {
            let clashes = wanted.iter().filter(|other| *other == name).count() > 1;
            engine.has_default_name = true;
            engine.name = if clashes { format!("{name}-{place}") } else { name.clone() };
        }
        if !taken.insert(engine.name.clone()) {
            return Err(Error::Input(format!("two engines are named {:?}", engine.name)));
        }
    }
    Ok(())
}

fn plain_name(engine: &EngineConfig) -> String {
    match engine.name.as_str() {
        "" => {
            let file = script(engine).unwrap_or(&engine.command[0]);
            printable(file.rsplit(std::path::is_separator).next().unwrap_or_default())
        }
        name => name.to_owned(),
    }
}

/// The folders and the file of the engine's script, or else of its program.
fn path_of(engine: &EngineConfig) -> Vec<String> {
    let file = script(engine).unwrap_or(&engine.command[0]);
    let path = Path::new(engine.dir.as_deref().unwrap_or_default()).join(file);
    let parts = path.components().filter(|part| matches!(part, Component::Normal(_)));
    parts.map(|part| part.as_os_str().to_string_lossy().into_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn engines_of_one_program_are_told_apart_by_their_files() {
        for (engines, names) in [
            ("python3 alice/bot.py|python3 -u /class/bob/bot.py", "alice/bot.py bob/bot.py"),
            ("python3 bot.py,dir=alice|python3 bot.py,dir=./bob|./c", "alice/bot.py bob/bot.py c"),
            ("a/build/bot|b/build/bot|c/bot", "a/build/bot b/build/bot c/bot"),
            ("python3 a.py 1|python3 a.py 2|python3 b.py", "a.py-1 a.py-2 b.py"),
            ("python3 a.py 1|python3 a.py 2", "a.py-1 a.py-2"),
            ("bash x.sh|./y", "x.sh y"),
            ("old/x|new/x", "x-1 x-2"),
            ("x|x --fast|x", "x-1 x-2 x-3"),
        ] {
            let words = |engine: &str| engine.split(',').map(str::to_owned).collect();
            let words: Vec<Vec<String>> = engines.split('|').map(words).collect();
            let configs = EngineConfig::parse_all(&words, &[]).unwrap();
            let found: Vec<String> = configs.into_iter().map(|config| config.name).collect();
            assert_eq!(found.join(" "), names);
        }
    }
}
