//! `regress --plan` needs the same evidence as a plain `regress`.

use std::fs;

use serde_json::json;

use crate::repository::{FLAGS, git, repository};
use crate::support::fields;

#[test]
fn each_game_stops_by_itself_and_the_tasks_need_no_cache() {
    let scratch = repository(&[("old", "--agent random"), ("new", "--agent random")]);
    let games = "--game ttt --game isolation:w=7,h=7 --openings random --games 2000";
    let command =
        format!("regress old --build 'cp source engine' --run 'sh engine' {games} --tasks 8");
    assert_eq!(scratch.plan(&command), 8);
    assert_eq!(
        fields(&scratch.summary(3, "report plan"), "verdict final"),
        json!(["undecided", false])
    );
    assert!(!scratch.path("cache/plyline/builds").exists());
    (1..=8).for_each(|task| drop(scratch.run(0, &format!("work plan {task}"))));
    assert!(scratch.planned_games().len() < 126 + 450);
    assert_eq!(scratch.plan(&command), 0);

    let summary = scratch.summary(0, "report plan --out out");
    assert_eq!(fields(&summary, "verdict no_change"), json!(["pass", true]));
    assert_eq!([&summary["games"][0]["games"], &summary["games"][1]["games"]], [126, 400]);
    assert_eq!(summary["commits"]["new"]["commit"], git(&scratch, &["rev-parse", "new"]));
    assert!(scratch.read("out/tictactoe.html").contains("from the start position"));

    scratch.refuse(
        &format!("{command} --plan plan --accept-untested"),
        "--accept-untested is different",
    );
    git(&scratch, &["commit", "--allow-empty", "-m", "later"]);
    scratch.refuse(&format!("{command} --plan plan"), "its commits are");
}

#[test]
fn a_blunder_in_any_task_fails_the_audit() {
    let scratch = repository(&[("good", ""), ("bad", "--agent random")]);
    let flags = "--run 'sh source' --each nodes=20000 --game ttt --fallback-score 0 --tasks 3";
    scratch.finish_plan(&format!("regress good {flags}"));
    assert_eq!(scratch.summary(1, "report plan")["games"][0]["audit"]["verdict"], "fail");
}

#[test]
fn a_fault_in_a_probe_game_leaves_no_task_and_no_pass() {
    let scratch = repository(&[("old", "--agent random")]);
    let engine = env!("CARGO_BIN_EXE_plyline");
    scratch.write(
        "source",
        format!("sed -u '/^position startpos$/Q' | exec '{engine}' --agent random"),
    );
    git(&scratch, &["commit", "-am", "broken"]);
    assert_eq!(scratch.plan(&format!("regress old {FLAGS} --game ttt")), 0);
    assert_eq!(scratch.summary(4, "report plan")["verdict"], "fail");
}

#[test]
fn an_engine_from_outside_its_build_or_one_changed_after_planning_is_refused() {
    let scratch = repository(&[("old", "--agent random"), ("new", "--agent random")]);
    let outside = scratch.path("source").canonicalize().unwrap();
    let command = "regress old --game ttt --tasks 1";
    scratch.refuse(
        &format!("{command} --plan plan --run 'sh {}'", outside.display()),
        "in neither build",
    );
    scratch.refuse("work plan 1", "holds no plan");

    scratch.plan(&format!("{command} --run 'sh source'"));
    for build in fs::read_dir(scratch.path("plan/builds")).unwrap() {
        let _ =
            fs::write(build.unwrap().path().join("source"), scratch.read("source") + "# edited");
    }
    scratch.refuse("work plan 1", "was replaced");
    scratch.run(3, "report plan");
    fs::rename(scratch.path("plan"), scratch.path("moved")).unwrap();
    scratch.refuse("work moved 1", "cannot be moved");
}
