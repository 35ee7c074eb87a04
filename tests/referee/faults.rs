//! Each way that an engine can go wrong costs it one game, under the right name.

use serde_json::json;

use crate::support::{Scratch, fields, in_parallel, wait_until, with_enough_time};

/// A pair of tic-tac-toe games, in which the faulty engine moves first in the first.
fn pair(fault: &str, limit: &str) -> String {
    format!(
        "match --game ttt --games 2 --openings none --journal j \
         --engine './faulty.sh {fault}' name=faulty {limit} --engine './faulty.sh none' name=sound depth=1"
    )
}

#[test]
fn every_fault_costs_one_game_and_leaves_no_process() {
    let (untimed, timed, stalling) =
        ("nodes=1", "movetime=1 --margin {S}000", "nodes=1 --stall {S}");
    let cases = [
        ("crash", untimed, "crash", "exited with status 3"),
        ("abort", untimed, "crash", "was killed by signal 9"),
        ("crash-leaving-child", untimed, "crash", "exited with status 3"),
        ("close-stdout", untimed, "crash", "closed its standard output"),
        ("close-stdin", untimed, "crash", "closed its standard input"),
        ("illegal", untimed, "illegal-move", "\"d4\" is illegal"),
        ("no-move", untimed, "illegal-move", "\"\" is illegal"),
        ("late", timed, "timeout", "no bestmove in {S}001 ms"),
        ("late", "tc=0.5 --margin {S}000", "timeout", "no bestmove in {S}500 ms"),
        ("endless-info", timed, "timeout", "no bestmove"),
        ("flood", timed, "timeout", "no bestmove"),
        ("flood-stderr", timed, "timeout", "no bestmove"),
        ("endless-line", timed, "timeout", "no bestmove"),
        ("stop-reading", stalling, "stall", "no bestmove in {S}000 ms"),
        ("never-ready", stalling, "stall", "no readyok"),
    ];
    in_parallel(cases, |(fault, limit, reason, detail)| {
        with_enough_time(|seconds| {
            let [limit, detail] = [limit, detail].map(|it| it.replace("{S}", &seconds.to_string()));
            let scratch = Scratch::new();
            let summary = scratch.summary(4, &pair(fault, &limit));
            assert_eq!(fields(&summary, "games losses faults"), json!([2, 2, 1]), "{fault}");
            let games = scratch.games(&["j"]);
            assert_eq!(fields(&games[0], "result reason"), json!(["p2win", reason]), "{fault}");
            assert_eq!(fields(&games[1], "result reason"), json!(["p1win", "rules"]), "{fault}");
            let found = games[0]["fault"]["detail"].as_str().unwrap();
            assert!(found.contains(&detail), "{fault}: {found}");
            assert!(scratch.read("j").len() < 20_000, "{fault}");
            wait_until(|| scratch.survivors().is_empty());
        })
    });
}

#[test]
fn a_fault_is_shown_with_the_position_the_last_lines_and_standard_error() {
    let report = Scratch::new().run(4, &pair("illegal", "depth=3")).stdout;
    for part in
        ["(illegal-move): faulty", "3/3/3 x", "< go depth 3", "> bestmove d4", "about to go wrong"]
    {
        assert!(report.contains(part), "no {part:?} in {report}");
    }
}

#[test]
fn untidy_output_and_resigning_are_no_fault() {
    for (habit, reason) in [("messy", "rules"), ("twice", "rules"), ("resign", "resign")] {
        let scratch = Scratch::new();
        assert_eq!(scratch.summary(0, &pair(habit, "depth=1"))["faults"], 0, "{habit}");
        assert_eq!(scratch.games(&["j"])[0]["reason"], reason, "{habit}");
    }
}

#[test]
fn faults_are_tolerated_up_to_the_allowance_and_win_over_gates() {
    for (flags, code) in [
        ("--max-faults 1", 0),
        ("max-faults=1", 0),
        ("max-faults=0 --max-faults 5", 4),
        ("--max-faults 1 --min-score 0.5", 1),
        ("--min-score 0.5", 4),
        ("--sprt elo0=0 elo1=5", 4),
    ] {
        Scratch::new().run(code, &pair("crash", &format!("depth=1 {flags}")));
    }
}

#[test]
fn an_engine_that_cannot_start_is_an_error_before_any_journal() {
    let scratch = Scratch::new();
    for (engine, cause) in [
        ("./missing", "./missing"),
        ("'./faulty.sh dead-on-arrival'", "cannot find my weights"),
        ("cat --stall 0.2", "no ugiok"),
        ("'sed s/ugi/ugiok/' --stall 0.2", "flush its output"),
        ("./plyline option.Hash=lots", "refused an option"),
    ] {
        scratch.refuse(&format!("match --journal j --engine {engine} --engine ./plyline"), cause);
        assert!(!scratch.path("j").exists());
    }
}
