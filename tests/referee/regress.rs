//! `regress`, in a repository whose engine is a script around ours.

use std::process::Command;

use serde_json::json;

use crate::support::{Scratch, fields, finish, wait_until};

const FLAGS: &str = "--build 'echo $$ >> ../../../../builds && cp source engine' --run 'sh ./engine' --each nodes=300";

/// Gives the scratch folder a commit tagged with each name, whose engine takes these arguments.
fn repository(revisions: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.current_dir(scratch.path(""))
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        let done = finish(
            git.args(["-c", "user.name=t", "-c", "user.email=t@example.org"]).args(arguments),
        );
        assert_eq!(done.code, 0, "{}", done.stderr);
    };
    git(&["init"]);
    for (tag, arguments) in revisions {
        scratch.write(
            "source",
            format!("exec '{}' --hash 1 {arguments} # {tag}\n", env!("CARGO_BIN_EXE_plyline")),
        );
        git(&["add", "source"]);
        git(&["commit", "-m", tag]);
        git(&["tag", tag]);
    }
    scratch
}

#[test]
fn a_refactoring_passes_as_no_change_and_each_revision_is_built_once() {
    let scratch = repository(&[("old", "--agent random"), ("new", "--agent random")]);
    let command =
        format!("regress old {FLAGS} --game ttt --game isolation:w=7,h=7 --openings random");
    let summary =
        scratch.summary(0, &format!("{command} --markdown md --junit xml --out out --log out/log"));
    assert_eq!(fields(&summary, "verdict no_change"), json!(["pass", true]));
    assert_eq!(
        fields(&summary["games"][0], "game no_change games"),
        json!(["tictactoe", true, 126])
    );
    assert_eq!(fields(&summary["games"][1], "no_change games"), json!([true, 400]));
    assert_eq!(
        fields(&summary["games"][1]["sprt"], "elo0 alpha beta"),
        json!([-10.0, 0.025, 0.025])
    );
    assert!(summary["games"][1]["engines"][0]["cpu_ms_per_move"].is_f64());
    assert!(scratch.read("md").starts_with("## HEAD against old: pass, no change\n"));
    assert!(scratch.read("xml").contains("no-change") && !scratch.read("xml").contains("<failure"));
    assert_eq!(scratch.summary(0, "report out/tictactoe.jsonl")["no_change"], true);

    assert!(
        scratch.run(0, &format!("{command} --out out")).stdout.contains("Resuming after 400 games")
    );
    let kept = scratch.read("out/tictactoe.jsonl");
    scratch.run(0, &format!("regress new old {FLAGS} --game ttt --out out"));
    assert!(
        scratch.read("out/tictactoe.jsonl") == kept
            && scratch.path("out/tictactoe-2.html").exists()
    );
    assert_eq!(scratch.read("builds").lines().count(), 2);
    assert!(!scratch.path("engine").exists());
}

#[test]
fn a_weaker_build_fails_and_a_stronger_one_passes() {
    let scratch = repository(&[("good", ""), ("bad", "--agent random")]);
    let flags =
        format!("{FLAGS} --game isolation:w=7,h=7 --openings random --sprt elo0=-100 elo1=0");
    assert_eq!(scratch.summary(1, &format!("regress good bad {flags}"))["verdict"], "fail");
    assert_eq!(
        fields(&scratch.summary(0, &format!("regress bad good {flags}")), "verdict no_change"),
        json!(["pass", false])
    );
}

#[test]
fn a_blunder_in_a_solved_game_fails_whatever_the_score() {
    let scratch = repository(&[("good", ""), ("bad", "--agent random")]);
    let command = format!("regress good {FLAGS} nodes=20000 --game ttt --fallback-score 0");
    let summary = scratch.summary(1, &command);
    let game = &summary["games"][0];
    assert_eq!([&game["min_score"]["verdict"], &game["audit"]["verdict"]], ["pass", "fail"]);
    scratch.run(0, &format!("{command} --audit none"));
}

#[test]
fn bad_input_exits_2_with_the_cause() {
    let scratch = repository(&[("old", "")]);
    scratch.refuse(&format!("regress nope {FLAGS}"), "\"nope\" is not a revision");
    let broken = "regress old --game ttt --build 'echo x.c:3: oops >&2; exit 7' --run ./engine --markdown md";
    scratch.refuse(broken, "x.c:3: oops");
    assert!(
        scratch.read("md").contains("against old: error")
            && scratch.read("md").contains("x.c:3: oops")
    );
    // The working tree has one, which must not stand in for a revision's.
    scratch.refuse("regress old --game ttt --run ./plyline", "there is no ./plyline in the");
    scratch.refuse(
        &format!("regress old {FLAGS} --game ttt --game quarto --openings none --html h"),
        "--out",
    );
    scratch.refuse("regress old", "--run");
}

#[test]
fn an_engine_that_is_in_neither_build_is_refused() {
    let scratch = repository(&[("old", "")]);
    let root = scratch.path("").canonicalize().unwrap().display().to_string();
    for (flags, cause) in [
        (format!("--run '{root}/plyline'"), "is in neither build"),
        (format!("--run 'sh {root}/source'"), "is in neither build"),
        (format!("--run 'sh source' --each 'dir={root}'"), "is in neither build"),
        ("--run source".to_owned(), "the build's own is ./source"),
    ] {
        scratch.refuse(&format!("regress old --game ttt {flags}"), cause);
    }
}

#[test]
fn no_build_outlives_the_referee() {
    for (signal, code) in [("TERM", Some(130)), ("KILL", None)] {
        let scratch = repository(&[("old", "")]);
        let build = "sleep 600 & echo $! > ../../../../pids; wait";
        let mut referee =
            scratch.spawn(&format!("regress old --game ttt --run ./x --build '{build}'"));
        wait_until(|| !scratch.read("pids").is_empty());
        finish(Command::new("sh").args(["-c", &format!("kill -s {signal} {}", referee.id())]));
        assert_eq!(referee.wait().unwrap().code(), code);
        wait_until(|| scratch.survivors().is_empty());
    }
}
