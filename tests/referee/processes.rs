//! However the referee ends, it leaves no process behind.

use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{RANDOM, Scratch, wait_until};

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
        assert_eq!(scratch.survivors(), [""; 0], "{habit}");
    }
}

#[test]
fn an_interrupt_exits_130_blames_nobody_and_ends_the_children() {
    for signal in [Signal::INT, Signal::TERM] {
        let scratch = Scratch::new();
        let status = signal_in_mid_search(&scratch, "hang-with-children", signal).wait().unwrap();
        assert_eq!(status.code(), Some(130));
        assert_eq!(scratch.read("j").lines().count(), 1);
        assert_eq!(scratch.survivors(), [""; 0]);
    }
}

#[test]
fn no_engine_outlives_kill_9() {
    let scratch = Scratch::new();
    signal_in_mid_search(&scratch, "hang", Signal::KILL).wait().unwrap();
    wait_until(|| scratch.survivors().is_empty());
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
