//! Runs the referee in a scratch folder, and reads what it leaves there.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// Two engines that answer at once, and play as the seed has them.
pub const RANDOM: &str = "--engine './plyline --agent random --hash 1' name=a \
                          --engine './plyline --agent random --hash 1' name=b --each depth=1";
/// A searching engine against a random one.
pub const UNEVEN: &str = "--engine './plyline --hash 1' name=best \
                          --engine './plyline --agent random --hash 1' name=random --each nodes=500";

/// A folder that holds `./plyline`, the scripts of `mocks`, and `./data`. It holds the cache too.
pub struct Scratch(TempDir);

pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(TempDir::new().unwrap());
        let here = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/referee");
        let mocks = fs::read_dir(here.join("mocks")).unwrap().map(|entry| entry.unwrap().path());
        for source in mocks.chain([here.join("data"), env!("CARGO_BIN_EXE_plyline").into()]) {
            std::os::unix::fs::symlink(&source, scratch.0.path().join(source.file_name().unwrap()))
                .unwrap();
        }
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plyline-referee"));
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .env("XDG_CACHE_HOME", self.path("cache"))
            .stdin(Stdio::null());
        command
    }

    pub fn spawn(&self, arguments: &str) -> Child {
        self.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    /// Runs the referee to its end, which must be the exit `code`.
    #[track_caller]
    pub fn run(&self, code: i32, arguments: &str) -> Finished {
        let finished = finish(&mut self.command(arguments));
        assert_eq!(finished.code, code, "{arguments}\n{}\n{}", finished.stdout, finished.stderr);
        finished
    }

    /// As `run`, giving the JSON summary.
    #[track_caller]
    pub fn summary(&self, code: i32, arguments: &str) -> Value {
        serde_json::from_str(&self.run(code, &format!("{arguments} --json -")).stdout).unwrap()
    }

    /// Requires exit code 2 and a message that holds `cause`.
    #[track_caller]
    pub fn refuse(&self, arguments: &str, cause: &str) {
        let message = self.run(2, arguments).stderr;
        assert!(message.contains(cause), "{arguments}: no {cause:?} in {message}");
    }

    /// The games of these journals in index order, without their times.
    pub fn games(&self, journals: &[&str]) -> Vec<Value> {
        let texts: Vec<String> = journals.iter().map(|name| self.read(name)).collect();
        let lines = texts.iter().flat_map(|text| text.lines().skip(1));
        let mut games: Vec<Value> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
        games
            .iter_mut()
            .for_each(|game| (game["times_ms"], game["usage"]) = (Value::Null, Value::Null));
        games.sort_by_key(|game| game["index"].as_u64());
        games
    }

    /// Plans the next round of `command` in the folder `plan`, and gives its number of tasks.
    #[track_caller]
    pub fn plan(&self, command: &str) -> usize {
        self.run(0, &format!("{command} --plan plan")).stdout.trim_end().parse().unwrap()
    }

    /// Plans and does all the rounds of `command`, the last task first. Gives the number of rounds.
    #[track_caller]
    pub fn finish_plan(&self, command: &str) -> usize {
        let counts = std::iter::repeat_with(|| self.plan(command)).take_while(|&count| count > 0);
        let work = |task| drop(self.run(0, &format!("work plan {task}")));
        counts.take(100).map(|count| (1..=count).rev().for_each(work)).count()
    }

    /// The games in the results of the plan, like [`Self::games`].
    pub fn planned_games(&self) -> Vec<Value> {
        let results = (1..100).flat_map(|round| {
            (1..100).map(move |task| format!("plan/round-{round}/task-{task}.jsonl"))
        });
        let results: Vec<String> = results.filter(|name| self.path(name).exists()).collect();
        self.games(&results.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// The mocks and their children that still run.
    pub fn survivors(&self) -> Vec<String> {
        let pids = self.read("pids");
        assert!(!pids.is_empty());
        let runs = |pid: &&str| {
            fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
        };
        pids.lines().filter(runs).map(str::to_owned).collect()
    }
}

pub fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { code: output.status.code().unwrap(), stdout, stderr }
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Runs a test in which a faulty engine must miss a time limit that a sound engine must meet.
///
/// `test` is given the limit in seconds. If it fails, it is run again with a longer one, so a loaded
/// machine makes the test slower but does not fail it.
pub fn with_enough_time(test: impl Fn(u32)) {
    let passes = |seconds| catch_unwind(AssertUnwindSafe(|| test(seconds))).is_ok();
    if !passes(2) && !passes(10) {
        test(60);
    }
}

/// Runs all the cases at once, for those that spend their time waiting.
pub fn in_parallel<T: Send>(cases: impl IntoIterator<Item = T>, test: impl Fn(T) + Sync) {
    std::thread::scope(|scope| {
        for case in cases {
            scope.spawn(|| test(case));
        }
    });
}

/// A summary without the figures that depend on when and how fast its games were played.
pub fn untimed(mut summary: Value) -> Value {
    for name in ["started", "engines"] {
        summary[name].take();
    }
    summary
}

/// The values of `names` in a JSON object, as an array.
pub fn fields(object: &Value, names: &str) -> Value {
    names
        .split(' ')
        .map(|name| object.get(name).unwrap_or_else(|| panic!("no {name}")).clone())
        .collect()
}
