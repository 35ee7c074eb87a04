//! `--plan`, `work` and `report` on a plan. A plain run gives the expected results.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{RANDOM, Scratch, UNEVEN, fields, finish, in_parallel, untimed, wait_until};

const GAME: &str = "--game isolation:w=7,h=7 --seed 3";

/// Requires that `command` gives the same games and summary in tasks as in one run. Returns the
/// number of rounds.
#[track_caller]
fn compare_with_plain_run(scratch: &Scratch, command: &str, tasks: usize) -> usize {
    let plain = scratch.summary(0, &format!("{command} --journal plain"));
    let rounds = scratch.finish_plan(&format!("{command} --tasks {tasks}"));
    assert_eq!(scratch.planned_games(), scratch.games(&["plain"]), "{command}");
    assert_eq!(untimed(scratch.summary(0, "report plan")), untimed(plain), "{command}");
    rounds
}

#[test]
fn tasks_play_the_games_of_a_plain_match_or_tournament() {
    let third = "--engine './plyline --hash 1' name=c";
    for command in [
        format!("match {GAME} {UNEVEN} --games 22 --openings balanced --record-pv"),
        format!("match --game ttt --seed 3 {RANDOM} --games 200"),
        format!("match --game ttt --seed 3 {RANDOM} --games 40 --openings random:1 --repeat-openings"),
        format!("tournament {GAME} {third} --engine ./absent {RANDOM} --games 6 --skip-broken"),
        "match --game generic --seed 3 --arbiter ./pile.sh --engine ./pile.sh --engine ./pile.sh --games 10"
            .to_owned() + " --each nodes=1",
    ] {
        assert_eq!(compare_with_plain_run(&Scratch::new(), &command, 4), 1);
    }
}

#[test]
fn a_tuning_run_in_rounds_reaches_the_values_of_a_plain_one() {
    let command = "tune --game generic --engine ./darts.sh nodes=1 --param A=80,0,100 --games 44";
    // Each round has the four pairs whose options are known.
    assert_eq!(compare_with_plain_run(&Scratch::new(), command, 3), 6);
}

#[test]
fn a_plan_plays_nothing_and_is_undecided_until_its_last_task() {
    let scratch = Scratch::new();
    let command = format!("match {RANDOM} --game ttt --games 6");
    assert_eq!([scratch.plan(&command), scratch.plan(&command)], [3, 3]);
    for (task, games) in [(3, 0), (1, 2), (1, 4), (2, 4)] {
        let summary = scratch.summary(3, "report plan --html html");
        assert_eq!(fields(&summary, "games final"), json!([games, false]));
        assert!(scratch.read("html").contains("Not final"));
        // A task runs from any folder.
        let mut work = scratch.command(&format!("work . {task}"));
        assert_eq!(finish(work.current_dir(scratch.path("plan"))).code, 0);
    }
    assert_eq!(fields(&scratch.summary(0, "report plan"), "games final"), json!([6, true]));
    assert_eq!(scratch.plan(&command), 0);
}

#[test]
fn a_score_is_not_judged_before_all_its_games_are_in() {
    let scratch = Scratch::new();
    scratch.plan(&format!("match {GAME} {UNEVEN} --games 100 --min-score 0.1 --tasks 2"));
    scratch.run(0, "work plan 1");
    assert_eq!(scratch.summary(3, "report plan")["verdict"], "undecided");
}

#[test]
fn an_sprt_ends_as_in_a_plain_run_and_the_tasks_stop_by_themselves() {
    let command = format!("match {GAME} {UNEVEN} --games 2000 --sprt elo0=0 elo1=40");
    let plain = untimed(Scratch::new().summary(0, &command));
    let needed = plain["games"].as_u64().unwrap() as usize;
    for tasks in [1, 250] {
        let scratch = Scratch::new();
        assert_eq!(scratch.plan(&format!("{command} --tasks {tasks}")), tasks);
        for task in (1..=tasks.min(30)).map(|task| task ^ usize::from(task > 1)) {
            scratch.run(0, &format!("work plan {task}"));
        }
        assert!(scratch.path("plan/decided").exists());
        assert!((needed..needed + 20).contains(&scratch.planned_games().len()));
        assert_eq!(untimed(scratch.summary(0, "report plan")), plain);
        assert_eq!(scratch.plan(&command), 0);
    }
}

#[test]
fn a_killed_task_keeps_its_games_and_its_faults() {
    let scratch = Scratch::new();
    // The first engine crashes once. The second hangs in its fifth game, while the file exists.
    scratch.write("hang", "");
    let count = "case $l in newgame*) n=$((n+1)); [ $n = 5 ] && [ -e hang ] && echo >hung && sleep 600;; esac";
    scratch.write(
        "hangs.sh",
        format!("while read -r l; do {count}; echo \"$l\"; done | ./plyline --hash 1"),
    );
    let engines = "--engine './faulty.sh crash' --engine 'sh hangs.sh' --each nodes=50";
    scratch.plan(&format!("match --game ttt {engines} --games 12 --tasks 1"));
    let mut work = scratch.spawn("work plan 1");
    wait_until(|| scratch.path("hung").exists());
    work.kill().unwrap();
    work.wait().unwrap();
    fs::remove_file(scratch.path("hang")).unwrap();
    let attempt = fs::read_dir(scratch.path("plan/round-1/attempts-1")).unwrap().next().unwrap();
    let attempt = attempt.unwrap().path();
    let kept = fs::read_to_string(&attempt).unwrap();
    fs::write(&attempt, format!("{kept}{{\"index\":4,\"fir")).unwrap();

    assert_eq!(scratch.summary(3, "report plan")["games"], 4);
    scratch.run(0, "work plan 1");
    let result = scratch.read("plan/round-1/task-1.jsonl");
    assert!(result.lines().skip(1).take(4).eq(kept.lines().skip(1)));
    assert_eq!(fields(&scratch.summary(4, "report plan"), "games faults"), json!([12, 1]));
}

#[test]
fn tasks_that_run_several_times_at_once_double_nothing_and_follow_sees_the_end() {
    let scratch = Scratch::new();
    let command = format!("match {GAME} {RANDOM} --games 120");
    scratch.plan(&format!("{command} --tasks 2"));
    let mut follow = scratch.command("report plan --follow --json json");
    let mut follow = follow.stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| scratch.read("json").contains("\"final\": false"));
    in_parallel([1, 1, 1, 2, 2, 2], |task| {
        drop(scratch.run(0, &format!("work plan {task} --concurrency 2")))
    });
    assert_eq!(follow.wait().unwrap().code(), Some(0));
    let followed: Value = serde_json::from_str(&scratch.read("json")).unwrap();
    assert_eq!(untimed(followed), untimed(scratch.summary(0, &command)));
}

#[test]
fn a_plan_is_found_again_where_the_shared_folder_has_another_path() {
    let scratch = Scratch::new();
    scratch.write("old/engine.sh", "exec ../plyline --hash 1");
    let engines = "--engine 'sh engine.sh' --engine 'sh engine.sh' --each nodes=50";
    let mut plan = scratch.command(&format!("match --game ttt --games 2 {engines} --plan plan"));
    assert_eq!(finish(plan.current_dir(scratch.path("old"))).stdout, "1\n");
    fs::rename(scratch.path("old"), scratch.path("new")).unwrap();
    scratch.run(0, "work new/plan 1");
    assert_eq!(scratch.summary(0, "report new/plan")["games"], 2);
}

#[test]
fn another_build_or_data_file_plays_no_part_unless_the_user_vouches_for_it() {
    for (file, change) in [("e.sh", "was rebuilt"), ("net", "was replaced")] {
        let scratch = Scratch::new();
        scratch.write("e.sh", "exec ./plyline --hash 1\n");
        scratch.write("net", "weights\n");
        let command =
            "match --game ttt --games 4 --engine 'sh e.sh net' --engine ./plyline --each nodes=50";
        scratch.plan(command);
        scratch.run(0, "work plan 1");
        scratch.write(file, scratch.read(file) + "# again\n");
        scratch.refuse("work plan 2", change);
        scratch.refuse(&format!("{command} --plan plan"), change);
        assert_eq!(scratch.summary(3, "report plan")["games"], 2);
        scratch.run(0, "work plan 2 --same-builds");
        assert!(scratch.run(0, "report plan").stdout.contains("--same-builds said"));
    }
}

#[test]
fn a_damaged_or_misplaced_result_is_named_and_can_be_played_again() {
    let scratch = Scratch::new();
    let command = format!("match {RANDOM} --game ttt --games 8 --tasks 2");
    scratch.finish_plan(&command);
    let [first, second] = [1, 2].map(|task| format!("plan/round-1/task-{task}.jsonl"));
    let whole = scratch.read(&second);
    let lines: Vec<&str> = whole.split_inclusive('\n').collect();
    for (text, cause) in [
        (lines[..3].concat(), "games are missing"),
        ([&lines[..2], &lines[1..]].concat().concat(), "is there twice"),
        (scratch.read(&first), "is not of this plan"),
        (String::new(), "is empty"),
    ] {
        scratch.write(&second, text);
        scratch.refuse("report plan", cause);
        scratch.refuse("report plan", "remove it, and run --plan");
    }
    fs::remove_file(scratch.path(&second)).unwrap();
    assert!(scratch.run(3, "report plan").stdout.contains("A result has been removed"));
    assert_eq!(scratch.finish_plan(&command), 1);
    assert_eq!(scratch.summary(0, "report plan")["games"], 8);
}

#[test]
fn a_result_that_is_removed_from_an_earlier_round_is_played_again() {
    let scratch = Scratch::new();
    // The first two rounds have four tasks each, and the last has one.
    let command = "tune --game generic --engine ./darts.sh nodes=1 --param A=80,0,100 --games 18";
    assert_eq!(scratch.finish_plan(command), 3);
    let whole = untimed(scratch.summary(0, "report plan"));
    fs::remove_file(scratch.path("plan/round-1/task-3.jsonl")).unwrap();
    assert_eq!(scratch.finish_plan(command), 1);
    assert_eq!(untimed(scratch.summary(0, "report plan")), whole);
}

#[test]
fn misuse_is_refused_with_the_cause() {
    let scratch = Scratch::new();
    let command = format!("match {RANDOM} --game ttt --games 4");
    scratch.finish_plan(&command);
    let job = scratch.read("plan/job.json");
    for (arguments, cause) in [
        (format!("{command} --plan plan --min-score 0.5"), "its --min-score is none, not 0.5"),
        (format!("{command} --plan plan --each nodes=9"), "different settings"),
        (format!("{command} --plan data"), "holds other files"),
        (format!("{command} --plan other --shard 1/2"), "--shard does not go with --plan"),
        (format!("{command} --plan other --pgn pgn"), "give it to `report`"),
        (format!("{command} --tasks 2"), "--tasks needs --plan"),
        ("match --engine ./absent --engine ./plyline --plan other".to_owned(), "cannot be started"),
        ("work plan 3".to_owned(), "numbered from 1 to 2"),
        ("work data 1".to_owned(), "holds no plan"),
        ("report plan/round-1/task-1.jsonl".to_owned(), "name the plan's folder"),
        ("report plan data".to_owned(), "name only its folder"),
        ("ratings plan".to_owned(), "name the journals in it"),
        ("report data/format-1.jsonl --follow".to_owned(), "the folder of one plan"),
        ("report plan --json plan/job.json".to_owned(), "nothing replaces one"),
    ] {
        scratch.refuse(&arguments, cause);
    }
    assert_eq!(scratch.read("plan/job.json"), job);
}

#[test]
fn a_plan_of_version_1_can_be_reported_on_and_finished() {
    let scratch = Scratch::new();
    for name in
        ["plan.json", "job.json", "round-1/round.json", "round-1/inputs", "round-1/task-1.jsonl"]
    {
        scratch.write(&format!("plan/{name}"), scratch.read(&format!("data/plan-1/{name}")));
    }
    assert_eq!(scratch.summary(3, "report plan")["games"], 2);
    scratch.run(0, "work plan 2 --same-builds");
    assert_eq!(scratch.summary(0, "report plan")["games"], 4);
}
