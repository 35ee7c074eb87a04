//! `solve` under limits, with a checkpoint, and divided into tasks.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::{Run, plyline, solve};

const OTHELLO_ENDING: &str = "--XXXX----XXXXO-XOOOOOX-OOOOOXXX-OOXXXX--OOOOXXO--OOOXX----OXXX- X";

/// Positions of each game that take some tens of thousands of nodes or more.
const CASES: [(&str, &str); 5] = [
    ("connect:w=6,h=5", "startpos"),
    ("othello", OTHELLO_ENDING),
    ("isolation:w=7,h=5", "startpos"),
    ("tictactoe:w=6,h=4,n=4", "a1"),
    ("quarto", ":0 a1:1 b2:2 c4:3 d1:4 b3:8"),
];

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn value(row: &Value) -> [Value; 3] {
    ["result", "score", "plies"].map(|field| row[field].clone())
}

fn run(arguments: &[&str]) -> Run {
    Run::of(plyline(arguments), "")
}

#[test]
fn a_position_past_its_limit_is_unknown_and_the_others_are_still_solved() {
    let run = solve("connect", &["--no-book", "--nodes", "5000"], "4\n445566\n");
    let rows = run.json_lines();
    assert_eq!((&rows[0]["result"], &rows[0]["best"]), (&json!("unknown"), &Value::Null));
    assert_eq!((&rows[1]["result"], run.code), (&json!("win"), Some(3)));
    assert_eq!(solve("connect", &["--no-book", "--movetime", "1"], "4").code, Some(3));
    assert_eq!(solve("connect", &["--no-book", "--nodes", "5000"], "4\n445566 -3").code, Some(1));
}

#[test]
fn the_bounds_of_an_unfinished_proof_hold_the_value() {
    let solved = solve("connect:w=6,h=5", &[], "3 1").json_lines().remove(0);
    let (score, nodes) = (solved["score"].as_i64(), solved["nodes"].as_u64().unwrap());
    let row = solve("connect:w=6,h=5", &["--nodes", &(nodes - 1).to_string()], "3 1")
        .json_lines()
        .remove(0);
    let [least, most] = ["at_least", "at_most"].map(|field| row[field]["score"].as_i64());
    assert!(least.is_some() && least <= score && score <= most, "{row}");
}

#[test]
fn short_runs_with_one_checkpoint_add_up_to_the_whole_proof() {
    for (game, position) in CASES {
        let (folder, whole) =
            (TempDir::new().unwrap(), solve(game, &["--no-book"], position).json_lines().remove(0));
        let path = folder.path().join("proof");
        let step = (whole["nodes"].as_u64().unwrap() * 2 / 3).to_string();
        let attempt = |nodes: &str| {
            solve(game, &["--no-book", "--nodes", nodes, "--checkpoint", text(&path)], position)
        };
        let runs = (1..=8).find(|_| attempt(&step).code == Some(0));
        assert!(runs >= Some(2), "{game}: {runs:?} runs of {step} nodes");
        assert_eq!(value(&attempt("1").json_lines()[0]), value(&whole), "{game}");
    }
}

#[test]
fn a_checkpoint_of_another_game_or_any_other_file_is_refused_and_kept() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("proof");
    assert_eq!(solve("tictactoe", &["--checkpoint", text(&path)], "b2").code, Some(0));
    let checkpoint = fs::read(&path).unwrap();
    for (contents, cause) in [
        (&checkpoint[..], r#"a checkpoint of "tictactoe""#),
        (&checkpoint[..checkpoint.len() - 1], "damaged"),
        (b"my notes", "not a checkpoint"),
    ] {
        fs::write(&path, contents).unwrap();
        let run = solve("connect", &["--checkpoint", text(&path)], "445566");
        assert!(run.code == Some(2) && run.stderr.contains(cause), "{run:?}");
        assert_eq!(fs::read(&path).unwrap(), contents);
    }
}

#[cfg(unix)]
#[test]
fn a_checkpoint_that_another_run_holds_is_refused() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("proof");
    let attempt = || solve("tictactoe", &["--checkpoint", text(&path)], "b2");
    assert_eq!(attempt().code, Some(0));
    let held = fs::File::open(&path).unwrap();
    held.lock().unwrap();
    let run = attempt();
    assert!(run.code == Some(2) && run.stderr.contains("another run"), "{run:?}");
    held.unlock().unwrap();
    assert_eq!(attempt().code, Some(0));
}

/// Plans and works until the job is finished, and returns the number of tasks in each round.
fn run_plan(folder: &Path, game: &str, flags: &[&str], input: &str) -> Vec<u32> {
    let flags = [flags, &["--plan", text(folder)]].concat();
    let round = || {
        let planned = solve(game, &flags, input);
        let tasks: u32 = planned.stdout.trim().parse().unwrap_or_else(|_| panic!("{planned:?}"));
        for task in (1..=tasks).rev() {
            assert_eq!(
                run(&["work", text(folder), &task.to_string(), "--hash", "4"]).code,
                Some(0)
            );
        }
        (tasks > 0).then_some(tasks)
    };
    std::iter::from_fn(round).take(60).collect()
}

#[test]
fn tasks_prove_what_one_run_proves() {
    for (game, position) in CASES {
        let folder = TempDir::new().unwrap();
        let rounds = run_plan(folder.path(), game, &["--no-book", "--tasks", "6"], position);
        assert!(rounds.iter().all(|&tasks| tasks <= 6) && !rounds.is_empty(), "{game}: {rounds:?}");
        let report = run(&["report", text(folder.path()), "--json"]);
        let (found, whole) =
            (&report.json_lines()[0], &solve(game, &["--all"], position).json_lines()[0]);
        assert_eq!((value(found), report.code), (value(whole), Some(0)), "{game}");
        assert_eq!(value(&whole["moves"][found["best"].as_str().unwrap()]), value(whole), "{game}");
    }
}

#[test]
fn a_plan_of_many_positions_reports_every_move_and_a_wrong_answer() {
    let (folder, input) = (TempDir::new().unwrap(), "445566 -3\n4455667\n22674451533722\n");
    assert_eq!(run_plan(folder.path(), "connect", &["--all", "--tasks", "2"], input)[0], 2);
    let (report, whole) =
        (run(&["report", text(folder.path()), "--json"]), solve("connect", &["--all"], input));
    let shown = |run: &Run| {
        run.json_lines().iter().map(|row| (value(row), row["moves"].clone())).collect::<Vec<_>>()
    };
    assert_eq!(
        (shown(&report), &report.stderr, report.code),
        (shown(&whole), &whole.stderr, Some(1))
    );
}

#[test]
fn a_plan_refuses_other_settings_and_a_result_that_is_not_its_tasks_own() {
    let folder = TempDir::new().unwrap();
    let (path, input) = (text(folder.path()), "22674451533722\n226744515337\n");
    let plan = |flags: &[&str], input| {
        solve("connect", &[flags, &["--plan", path, "--tasks", "2"]].concat(), input)
    };
    assert_eq!(plan(&[], input).stdout, "2\n");
    assert_eq!((plan(&["--weak"], input).code, plan(&[], "4").code), (Some(2), Some(2)));
    assert_eq!(run(&["work", path, "1"]).code, Some(0));
    assert_eq!((run(&["report", path]).code, plan(&[], input).stdout.as_str()), (Some(3), "2\n"));

    let result = |task: u32| folder.path().join(format!("round-1/task-{task}.jsonl"));
    let first = fs::read_to_string(result(1)).unwrap();
    for (task, contents) in [(2, first.clone()), (1, first.replace(r#""upper":"#, r#""upper":1"#))]
    {
        fs::write(result(task), contents).unwrap();
        let report = run(&["report", path]);
        assert!(
            report.code == Some(2) && report.stderr.contains(&format!("task-{task}.jsonl")),
            "{report:?}"
        );
    }
}
