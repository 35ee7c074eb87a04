//! `regress`, in a repository whose engine is a script around ours.

use std::process::Command;

use serde_json::{Value, json};

use crate::repository::{FLAGS, git, repository};
use crate::support::{fields, finish, wait_until};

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
fn the_same_moves_in_much_more_cpu_time_do_not_pass_unless_printing_or_noise_could_explain_it() {
    let scratch = repository(&[("old", "--agent random"), ("new", "--agent random")]);
    scratch.run(0, &format!("regress old {FLAGS} --game ttt --openings random --journal played"));
    let cases = [
        // Moves a game, each build's microseconds a move, the long search's ratio, and the exit
        // codes without and with `--max-slowdown 20`.
        (20, 170, 100, None, [3, 1]),
        (20, 1400, 1000, None, [0, 1]),
        (100, 55, 33, None, [0, 1]),
        (3, 170, 100, None, [0, 1]),
        (20, 72, 70, Some(1.7), [3, 1]),
        (20, 72, 70, Some(1.4), [0, 1]),
        (20, 30, 10, Some(1.0), [0, 0]),
        (20, 170, 100, Some(1.0), [3, 1]),
        (20, 1020, 1000, Some(1.7), [0, 0]),
    ];
    for (moves, new_us, base_us, in_long_search, [code, gated_code]) in cases {
        let played = scratch.read("played");
        let mut header: Value = serde_json::from_str(played.lines().next().unwrap()).unwrap();
        header["preflight"]["slowdown"] = json!(in_long_search);
        let mut journal = header.to_string();
        for mut game in scratch.games(&["played"]) {
            let mut cpu_us = [new_us, base_us];
            cpu_us.rotate_left(usize::from(game["first"] == "base"));
            game["times_ms"] = json!([]);
            game["usage"] = json!(cpu_us.map(|cpu_us| {
                json!({"moves": moves, "cpu_us": moves * cpu_us, "peak_kib": 1, "waiting_us": 0, "waiting_cpu_us": 0})
            }));
            journal += &format!("\n{game}");
        }
        scratch.write("j", journal);
        let report = scratch.run(code, "report j").stdout;
        assert_eq!(report.contains("new takes 1.7 times as long as base"), code == 3, "{report}");
        scratch.run(gated_code, "report j --max-slowdown 20");
    }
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
    scratch.refuse(&format!("regress old {FLAGS}"), "no change to test");
    scratch.refuse(&format!("regress old {FLAGS} --game ttt --audit connect"), "no --game names");
    scratch.refuse(&format!("regress nope {FLAGS}"), "\"nope\" is not a revision");
    let broken = "regress old HEAD --game ttt --build 'echo x.c:3: oops >&2; exit 7' --run ./engine --markdown md --out out";
    scratch.refuse(broken, "x.c:3: oops");
    let markdown = scratch.read("md");
    assert!(markdown.contains("against old: error") && markdown.contains("the build of HEAD"));
    assert!(!markdown.contains("oops") && scratch.read("out/error.xml").contains("oops"));
    // The working tree has one, which must not stand in for a revision's.
    scratch.refuse("regress old HEAD --game ttt --run ./plyline", "there is no ./plyline in the");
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
        scratch.refuse(&format!("regress old HEAD --game ttt {flags}"), cause);
    }
}

#[test]
fn no_build_outlives_the_referee() {
    for (signal, code) in [("TERM", Some(130)), ("KILL", None)] {
        let scratch = repository(&[("old", "")]);
        let build = "sleep 600 & echo $! > ../../../../pids; wait";
        let mut referee =
            scratch.spawn(&format!("regress old HEAD --game ttt --run ./x --build '{build}'"));
        wait_until(|| !scratch.read("pids").is_empty());
        finish(Command::new("sh").args(["-c", &format!("kill -s {signal} {}", referee.id())]));
        assert_eq!(referee.wait().unwrap().code(), code);
        wait_until(|| scratch.survivors().is_empty());
    }
}

#[test]
fn a_cached_build_is_reused_only_in_the_environment_that_made_it() {
    let scratch = repository(&[("old", "--agent random"), ("new", "--agent random")]);
    for (variable, value, builds) in
        [("CFLAGS", "-O0", 2), ("CFLAGS", "-O3", 4), ("SHLVL", "7", 6), ("SHLVL", "8", 6)]
    {
        let mut command = scratch.command(&format!("regress old {FLAGS} --game ttt --games 2"));
        assert_eq!(finish(command.env_remove("CFLAGS").env(variable, value)).code, 0);
        assert_eq!(scratch.read("builds").lines().count(), builds);
    }
}

#[test]
fn every_report_states_the_evidence_and_a_fault_in_a_probe_game_stays_in_the_journal() {
    let scratch = repository(&[("old", "--agent random"), ("new", "--agent random")]);
    let reports = "--out out --markdown md --junit xml --json json";
    let printed = scratch.run(0, &format!("regress old {FLAGS} --game ttt {reports}")).stdout;
    let files = ["md", "xml", "json", "out/tictactoe.html"].map(|name| scratch.read(name));
    for report in files.into_iter().chain([printed]) {
        for part in [
            "new is commit",
            "from the start position",
            "these time limits",
            "Pairs that count",
            "The gate asks",
        ] {
            assert!(report.contains(part), "no {part:?} in {report}");
        }
    }

    let crashes_at_the_start = "sed -u '/^position startpos$/Q' | exec '{}' --agent random";
    scratch.write("source", crashes_at_the_start.replace("{}", env!("CARGO_BIN_EXE_plyline")));
    git(&scratch, &["commit", "-am", "broken"]);
    let summary = scratch.summary(4, &format!("regress old {FLAGS} --game ttt --journal j"));
    assert_eq!(summary["commits"]["new"]["subject"], "broken");
    let fault = &scratch.summary(4, "report j")["fault_reports"][0];
    assert_eq!(
        fields(fault, "index probe reason"),
        json!([null, "from the start position", "crash"])
    );
}

#[test]
fn a_rating_list_names_the_builds_of_several_runs_by_their_commits() {
    let scratch = repository(&[("a", ""), ("b", "--agent random"), ("c", "--agent mcts")]);
    let flags =
        format!("{FLAGS} --game isolation:w=7,h=7 --openings random --games 4 --min-score 0");
    let commits = [("a", "b"), ("a", "c")].map(|(base, new)| {
        scratch.summary(0, &format!("regress {base} {new} {flags} --journal {new}"))["commits"]
            .clone()
    });
    let list = scratch.summary(0, "ratings b c");
    for (commit, games) in
        [(&commits[0]["base"], 8), (&commits[0]["new"], 4), (&commits[1]["new"], 4)]
    {
        let name = &commit["commit"].as_str().unwrap()[..10];
        let row = list["ratings"].as_array().unwrap().iter().find(|row| row["name"] == name);
        assert_eq!(row.unwrap()["games"], games);
    }
    scratch.run(0, "ratings b --anchor base");
}

#[test]
fn the_audit_that_shards_leave_undone_is_made_when_they_are_merged() {
    let scratch = repository(&[("good", ""), ("bad", "--agent random")]);
    for shard in 1..=2 {
        let flags = format!("--game ttt --fallback-score 0 --shard {shard}/2 --journal s{shard}");
        scratch.run(0, &format!("regress good {FLAGS} nodes=20000 {flags}"));
    }
    assert_eq!(scratch.summary(1, "report s1 s2")["audit"]["verdict"], "fail");
}
