//! Runs the engine as a child process.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::Value;

/// Only a hang takes this long, however loaded the machine is.
pub const HANG_LIMIT: Duration = Duration::from_secs(120);

/// A game of Othello after which Black has to pass.
pub const BEFORE_A_PASS: &str =
    "f5d6c5f4d3e3f2c6g5b5a5b4b3c4c3a6a7a3f3e6c7b6d7d8b8e7f7e8c8a8a4f8a2b7";

/// The shortest game of Othello: Black takes every disc.
pub const WIPEOUT: [&str; 9] = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"];

pub fn plyline(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyline"));
    command.args(arguments).env_remove("RUST_LOG");
    command
}

/// What a run printed, and its exit code.
#[derive(Debug)]
pub struct Run {
    pub stdout: String,
    pub stderr: String,
    pub code: Option<i32>,
}

impl Run {
    pub fn of(command: Command, input: impl Into<Vec<u8>>) -> Self {
        let mut command = assert_cmd::Command::from_std(command);
        let output = command.write_stdin(input).timeout(HANG_LIMIT).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            stdout: text(output.stdout),
            stderr: text(output.stderr),
            code: output.status.code(),
        }
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Runs `plyline solve --json` on `input`.
pub fn solve(game: &str, flags: &[&str], input: impl Into<Vec<u8>>) -> Run {
    let mut command = plyline(&["solve", "--json", "--hash", "4", "--game", game, "-"]);
    command.args(flags);
    Run::of(command, input)
}

/// Sends all of `input`, and returns every line printed before a clean exit.
pub fn transcript(input: impl Into<Vec<u8>>) -> Vec<String> {
    let run = Run::of(plyline(&["--hash", "4"]), input);
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
    run.stdout.lines().map(str::to_owned).collect()
}

/// The [`transcript`] without the reports of progress.
pub fn answers(input: impl Into<Vec<u8>>) -> Vec<String> {
    let is_progress = |line: &str| line.starts_with("info") && !line.starts_with("info string");
    transcript(input).into_iter().filter(|line| !is_progress(line)).collect()
}

/// Whether `line` is `pattern`, in which `...` stands for any text.
pub fn fits(line: &str, pattern: &str) -> bool {
    let Some((head, tail)) = pattern.split_once("...") else { return line == pattern };
    let Some(rest) = line.strip_prefix(head) else { return false };
    (0..=rest.len()).filter_map(|skip| rest.get(skip..)).any(|rest| fits(rest, tail))
}

#[track_caller]
pub fn assert_lines(lines: &[String], patterns: &[&str]) {
    let all_fit = lines.iter().zip(patterns).all(|(line, pattern)| fits(line, pattern));
    assert!(all_fit && lines.len() == patterns.len(), "{lines:#?} is not {patterns:#?}");
}

/// An engine whose input stays open.
pub struct Session {
    child: Child,
    lines: Receiver<String>,
}

impl Session {
    pub fn start(arguments: &[&str]) -> Self {
        let mut child =
            plyline(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    pub fn send(&mut self, lines: &str) {
        self.child.stdin.as_ref().unwrap().write_all(format!("{lines}\n").as_bytes()).unwrap();
    }

    #[track_caller]
    pub fn next_line(&self) -> String {
        self.lines.recv_timeout(HANG_LIMIT).expect("the engine should print another line")
    }

    /// The lines up to and including the first that fits `pattern`.
    #[track_caller]
    pub fn until(&self, pattern: &str) -> Vec<String> {
        let mut lines = vec![self.next_line()];
        while !fits(&lines[lines.len() - 1], pattern) {
            lines.push(self.next_line());
        }
        lines
    }

    /// The lines that are left when the engine exits, which it must do with code 0.
    #[track_caller]
    pub fn until_exit(mut self) -> Vec<String> {
        let lines = std::iter::from_fn(|| self.lines.recv_timeout(HANG_LIMIT).ok()).collect();
        assert_eq!(self.lines.try_recv(), Err(mpsc::TryRecvError::Disconnected));
        assert!(self.child.wait().unwrap().success());
        lines
    }

    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // Both fail only if the engine has exited already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
