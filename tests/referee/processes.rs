//! However the referee ends, it leaves no process behind.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};
use serde_json::Value;

use crate::support::{RANDOM, Scratch, in_parallel, wait_until};

fn against_itself(habit: &str) -> String {
    let engine = format!("--engine './faulty.sh {habit}'");
    format!(
        "match --game ttt --games 4 --concurrency 2 {engine} {engine} --each depth=1 --journal j"
    )
}

fn signal_in_mid_search(scratch: &Scratch, habit: &str, signal: Signal) -> Child {
    let referee = scratch.spawn(&against_itself(habit));
    wait_until(|| scratch.path("searching").exists());
    kill_process(Pid::from_child(&referee), signal).unwrap();
    referee
}

#[test]
fn children_and_engines_that_ignore_quit_go_at_the_end() {
    for habit in ["children", "ignore-quit"] {
        let scratch = Scratch::new();
        scratch.run(0, &against_itself(habit));
        wait_until(|| scratch.survivors().is_empty());
    }
}

#[test]
fn an_interrupt_exits_130_blames_nobody_and_ends_the_children() {
    for signal in [Signal::INT, Signal::TERM] {
        let scratch = Scratch::new();
        let status = signal_in_mid_search(&scratch, "hang-with-children", signal).wait().unwrap();
        assert_eq!(status.code(), Some(130));
        assert_eq!(scratch.read("j").lines().count(), 1);
        wait_until(|| scratch.survivors().is_empty());
    }
}

/// Whether this process was started with `signal` ignored, which its children inherit.
fn is_ignored(signal: Signal) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    (u64::from_str_radix(mask.trim(), 16).unwrap() >> (signal.as_raw() - 1)) & 1 == 1
}

#[test]
fn no_engine_or_child_of_one_outlives_any_signal() {
    for signal in [Signal::KILL, Signal::HUP, Signal::QUIT, Signal::USR1] {
        if is_ignored(signal) {
            continue;
        }
        let scratch = Scratch::new();
        let mut command = scratch.command(&against_itself("hang-wrapped"));
        let mut referee = command.process_group(0).stdout(Stdio::null()).spawn().unwrap();
        wait_until(|| scratch.path("searching").exists());
        let group = Pid::from_child(&referee);
        kill_process_group(group, signal).unwrap();
        referee.wait().unwrap();
        wait_until(|| scratch.survivors().is_empty());
    }
}

#[test]
fn no_child_outlives_a_referee_that_is_killed_as_the_engine_starts() {
    in_parallel(0..8, |_| {
        for _ in 0..8 {
            let scratch = Scratch::new();
            let status = scratch.spawn(&against_itself("kill-referee")).wait().unwrap();
            assert_eq!(status.signal(), Some(Signal::KILL.as_raw()));
            wait_until(|| scratch.survivors().is_empty());
        }
    });
}

fn awaiting_resume(limit: &str) -> String {
    format!(
        "match --game ttt --games 2 --openings none --journal j \
         --engine './faulty.sh await-resume' {limit} --engine './faulty.sh none' depth=1"
    )
}

#[test]
fn an_ignored_hangup_stays_ignored() {
    let scratch = Scratch::new();
    let mut nohup = Command::new("nohup");
    nohup.arg(env!("CARGO_BIN_EXE_plyline-referee"));
    nohup.args(shlex::split(&awaiting_resume("depth=1")).unwrap()).current_dir(scratch.path(""));
    let mut referee = nohup.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| scratch.path("searching").exists());
    kill_process(Pid::from_child(&referee), Signal::HUP).unwrap();
    scratch.write("resumed", "");
    assert_eq!(referee.wait().unwrap().code(), Some(0));
}

/// However slow the machine, the time charged must fit in the time that the referee was running.
#[test]
fn no_engine_pays_for_a_suspension() {
    const SUSPENSION: Duration = Duration::from_secs(2);
    in_parallel(["depth=1", "movetime=600000", "tc=600"], |limit| {
        let (scratch, started) = (Scratch::new(), Instant::now());
        let mut referee = scratch.spawn(&awaiting_resume(limit));
        wait_until(|| scratch.path("searching").exists());
        kill_process(Pid::from_child(&referee), Signal::STOP).unwrap();
        waitpid(Some(Pid::from_child(&referee)), WaitOptions::UNTRACED).unwrap();
        std::thread::sleep(SUSPENSION);
        kill_process(Pid::from_child(&referee), Signal::CONT).unwrap();
        scratch.write("resumed", "");
        assert_eq!(referee.wait().unwrap().code(), Some(0), "{limit}");

        let running_ms = (started.elapsed() - SUSPENSION).as_secs_f64() * 1000.0;
        let game: Value = serde_json::from_str(scratch.read("j").lines().nth(1).unwrap()).unwrap();
        assert!(game["times_ms"][0].as_f64().unwrap() <= running_ms, "{limit}: {game}");
    });
}

#[test]
fn the_time_limit_ends_a_search_and_leaves_the_gate_undecided() {
    let scratch = Scratch::new();
    let summary =
        scratch.summary(3, &format!("{} --time-limit 0.3 --min-score 0.1", against_itself("hang")));
    assert!(summary["games"] == 0 && summary["faults"] == 0 && summary["verdict"] == "undecided");
}

#[test]
fn a_closed_standard_output_does_not_stop_the_match() {
    let scratch = Scratch::new();
    let (_, closed) = std::io::pipe().unwrap();
    let mut command = scratch.command(&format!("match --games 20 {RANDOM} --journal j"));
    assert_eq!(command.stdout(closed).stderr(Stdio::null()).status().unwrap().code(), Some(0));
    assert_eq!(scratch.games(&["j"]).len(), 20);
}
