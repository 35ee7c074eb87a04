//! Translates each flag of fastchess and cutechess-cli, or refuses it.

use super::words::Flag;
use crate::formats::journal::record::MAX_GENERIC_PLIES;
use crate::formats::journal::settings::MAX_GAMES;
use crate::text::{MAX_MILLIS, number};

const UNSUPPORTED: &str = "this flag is not supported; docs/fastchess.md lists those that are";
/// The flags that are accepted with some values, or with none, and refused with others.
const PARTLY_SUPPORTED: [&str; 11] = [
    "-repeat",
    "-tournament",
    "-use-affinity",
    "-output",
    "-recover",
    "-force-concurrency",
    "-testEnv",
    "-report",
    "-seeds",
    "-wait",
    "-outcomeinterval",
];
/// The switches of `-pgnout` that add to the comments what we do not record.
const UNRECORDED: [&str; 6] = ["nps", "hashfull", "tbhits", "timeleft", "latency", "pv"];

/// What has been read of a command line.
#[derive(Default)]
pub struct Translation<'a> {
    /// Our own long flags. They replace translated ones.
    pub own: Vec<Flag<'a>>,
    pub translated: Vec<(&'static str, Vec<String>)>,
    pub engines: Vec<&'a [String]>,
    pub each: Vec<String>,
    pub variant: Option<&'a str>,
    pub games_in_a_round: Option<u64>,
    pub rounds: Option<u64>,
    pub repeats: bool,
    pub is_gauntlet: bool,
    /// The longest of the waits that have been given.
    stall_ms: u64,
}

fn unsupported(key: &str, value: &str) -> String {
    format!("{key}{}{value} is not supported", if value.is_empty() { "" } else { "=" })
}

/// Converts a number of full moves to plies.
fn plies(moves: &str) -> Result<usize, String> {
    Ok(2 * number(moves, 0..=MAX_GENERIC_PLIES / 2)?)
}

impl<'a> Translation<'a> {
    pub fn is_own(&self, name: &str) -> bool {
        self.own.iter().any(|flag| flag.is(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.is_own(name) || self.translated.iter().any(|(known, _)| *known == name)
    }

    /// Gives our flag `name` these values, in place of any earlier ones.
    pub fn set(&mut self, name: &'static str, values: impl IntoIterator<Item = impl ToString>) {
        self.translated.retain(|(known, _)| *known != name);
        self.translated.push((name, values.into_iter().map(|it| it.to_string()).collect()));
    }

    pub fn read(&mut self, flag: Flag<'a>) -> Result<(), String> {
        let values: Vec<&str> = flag.values.iter().map(String::as_str).collect();
        match (flag.name, &values[..]) {
            ("-engine", _) => self.engines.push(flag.values),
            ("-each", _) => self.each.extend_from_slice(flag.values),
            ("-variant", _) => self.variant = Some(flag.single()?),
            ("-games", _) => self.games_in_a_round = Some(number(flag.single()?, 1..=MAX_GAMES)?),
            ("-rounds", _) => self.rounds = Some(number(flag.single()?, 0..=MAX_GAMES)?),
            ("-repeat", [] | ["2"]) => self.repeats = true,
            ("-tournament", ["roundrobin" | "round-robin"]) => self.is_gauntlet = false,
            ("-tournament", ["gauntlet"]) => self.is_gauntlet = true,
            ("-concurrency", _) => self.set("--concurrency", [concurrency(flag.single()?)?]),
            ("-srand", _) => self.set("--seed", [flag.single()?]),
            ("-sprt", [_, ..]) => self.set("--sprt", values),
            ("-openings", _) => self.read_openings(flag)?,
            ("-resign", _) => self.read_agreement("--resign", flag)?,
            ("-draw", _) => self.read_agreement("--draw", flag)?,
            ("-maxmoves", ["0"]) => {}
            ("-maxmoves", _) => self.set("--max-plies", [plies(flag.single()?)?]),
            ("-use-affinity", []) => self.set("--pin", values),
            ("-startup-ms" | "-ucinewgame-ms" | "-ping-ms", _) => {
                self.stall_ms = self.stall_ms.max(number(flag.single()?, 1..=MAX_MILLIS)?);
                self.set("--stall", [self.stall_ms.max(60_000) as f64 / 1000.0]);
            }
            ("-output", ["format=fastchess"]) => self.set("--runner-output", ["fastchess"]),
            ("-output", ["format=cutechess"]) => self.set("--runner-output", ["cutechess"]),
            ("-ratinginterval", _) => self.set("--runner-rating-interval", [count(flag)?]),
            ("-scoreinterval", _) => self.set("--runner-score-interval", [count(flag)?]),
            ("-event", [_, ..]) => self.set("--runner-event", [values.join(" ")]),
            ("-site", [_, ..]) => self.set("--runner-site", [values.join(" ")]),
            ("-pgnout", _) => self.read_pgnout(flag)?,
            ("-log", _) => self.read_log(flag)?,
            // These ask for what we always do.
            ("-recover" | "-force-concurrency" | "-testEnv", [])
            | ("-report", ["penta=true"])
            | ("-seeds", ["1"])
            | ("-wait" | "-autosaveinterval" | "-outcomeinterval", ["0"]) => {}
            ("-config" | "-autosaveinterval", _) => {
                return Err("this flag is not supported; use --journal FILE --resume".to_owned());
            }
            ("-debug", _) => return Err("this flag is not supported; use --log FILE".to_owned()),
            (name, [_, ..]) if PARTLY_SUPPORTED.contains(&name) => {
                return Err(format!("with {:?}, {UNSUPPORTED}", values.join(" ")));
            }
            _ => return Err(UNSUPPORTED.to_owned()),
        }
        Ok(())
    }

    fn read_openings(&mut self, flag: Flag) -> Result<(), String> {
        for (key, value) in flag.settings() {
            match (key, value) {
                // The folder keeps a file named `random` or `none` from being read as that word.
                ("file", _) => {
                    self.set("--openings", [std::path::Path::new(".").join(value).display()])
                }
                ("order", "random") => self.set("--shuffle", [""; 0]),
                ("plies", _) => self.set("--opening-plies", [value]),
                ("start", _) => self.set("--first-opening", [value]),
                // A file's format is known by its contents.
                ("format", "epd" | "pgn") | ("order", "sequential") => {}
                ("policy", "round" | "default") => {}
                _ => return Err(unsupported(key, value)),
            }
        }
        if self.has("--openings") { Ok(()) } else { Err("expected file=FILE".to_owned()) }
    }

    fn read_agreement(&mut self, name: &'static str, flag: Flag) -> Result<(), String> {
        let is_resign = name == "--resign";
        let mut words = vec![if is_resign { "twosided=false" } else { "score=0" }.to_owned()];
        for (key, value) in flag.settings() {
            words.push(match key {
                "score" => format!("score={value}"),
                "movecount" if value == "0" => return Ok(()),
                "movecount" => format!("moves={value}"),
                "movenumber" if !is_resign => format!("after={}", plies(value)?),
                "twosided" if is_resign => format!("twosided={value}"),
                _ => return Err(unsupported(key, value)),
            });
        }
        self.set(name, words);
        Ok(())
    }

    fn read_pgnout(&mut self, flag: Flag) -> Result<(), String> {
        let mut file = None;
        for (place, (key, value)) in flag.settings().enumerate() {
            match (key, value) {
                ("file", _) => file = Some(value),
                // cutechess-cli takes the file as a bare word.
                (_, "") if place == 0 => file = Some(key),
                ("append", "true") | ("notation", "uci") | ("fi", "") => {}
                ("append", "false") => self.set("--runner-replace-pgn", [""; 0]),
                ("nodes", "true") => self.set("--runner-pgn-nodes", [""; 0]),
                ("seldepth", "true") => self.set("--runner-pgn-seldepth", [""; 0]),
                ("min", "true" | "") => self.set("--runner-pgn-minimal", [""; 0]),
                ("nodes" | "seldepth" | "min", "false") => {}
                (_, "false") if UNRECORDED.contains(&key) => {}
                _ => return Err(unsupported(key, value)),
            }
        }
        self.set("--runner-pgn", [file.ok_or("expected file=FILE")?]);
        Ok(())
    }

    /// Our log always holds the engines' lines, and nothing else.
    fn read_log(&mut self, flag: Flag) -> Result<(), String> {
        for (key, value) in flag.settings() {
            match (key, value) {
                ("file", _) => self.set("--log", [value]),
                ("level" | "engine" | "realtime", _) | ("compress" | "append", "false") => {}
                _ => return Err(unsupported(key, value)),
            }
        }
        Ok(())
    }
}

fn count(flag: Flag) -> Result<u64, String> {
    Ok(number(flag.single()?, 0..=MAX_GAMES)?)
}

/// fastchess reads 0 as all the CPUs, and a negative number as all but so many.
fn concurrency(text: &str) -> Result<i64, String> {
    let cpus = std::thread::available_parallelism().map_or(1, |count| count.get() as i64);
    let given = number(text, -1_000_000..=1_000_000)?;
    Ok(if given > 0 { given } else { (cpus + given).max(1) })
}
