//! What engines may use of the machine, and what is reported of it.

use serde_json::{Value, json};

use crate::support::{RANDOM, Scratch, fields};

const MATCH: &str = "match --game ttt --games 4 --each depth=1 --engine ./faulty.sh";

#[test]
fn memory_that_a_child_hoards_forfeits_that_game_alone() {
    let scratch = Scratch::new();
    let summary = scratch.summary(
        4,
        &format!("{MATCH} memory=40 --engine './faulty.sh hog' name=hog memory=40 --openings none"),
    );
    assert_eq!(fields(&summary, "games faults"), json!([4, 1]));
    assert_eq!(fields(&summary["fault_reports"][0], "engine reason"), json!(["hog", "memory"]));
    let peaks = [0, 1].map(|place| summary["engines"][place]["peak_mib"].as_f64().unwrap());
    // A peak is given to a tenth of a MiB, so one just past the limit reads as the limit.
    assert!(peaks[0] < 40.0 && peaks[1] >= 40.0, "{peaks:?}");
    assert_eq!(scratch.survivors(), [""; 0]);
}

#[test]
fn memory_that_forked_workers_share_is_counted_once() {
    let scratch = Scratch::new();
    // Twenty workers share a table of 10 MB.
    let script = "table=$(head -c 10000000 /dev/zero | tr '\\0' x)
        for _ in $(seq 20); do (sleep 600; :) >/dev/null & done
        ./faulty.sh; kill 0";
    scratch.write("forks.sh", script);
    let summary = scratch.summary(0, &format!("{MATCH} --engine 'sh forks.sh' memory=100"));
    assert!(summary["engines"][1]["peak_mib"].as_f64().unwrap() > 9.0, "{summary}");
}

#[test]
fn restart_gives_each_game_a_process_and_a_margin_is_the_engines_own() {
    let scratch = Scratch::new();
    scratch.run(0, &format!("{MATCH} --engine ./faulty.sh restart=on"));
    assert_eq!(scratch.read("pids").lines().count(), 1 + 4);
    let late = "--engine './faulty.sh late' movetime=10 margin=7 --margin 60000 --openings none";
    let summary = scratch.summary(4, &format!("{MATCH} {late}"));
    assert!(summary["fault_reports"][0]["detail"].as_str().unwrap().contains(" in 17 ms"));
}

#[test]
fn pinned_tables_share_no_cpu() {
    let scratch = Scratch::new();
    let tables = std::thread::available_parallelism().unwrap().get().min(2);
    let engines = "--engine './faulty.sh cpus' --engine './faulty.sh cpus' --each depth=1";
    scratch.run(0, &format!("match --game ttt --games 100 {engines} --pin --concurrency {tables}"));
    let lists = scratch.read("cpus");
    assert_eq!(lists.lines().collect::<std::collections::HashSet<_>>().len(), tables, "{lists}");
}

/// A journal in which `a` and `b` have these readings in each game.
fn write_with_usage(scratch: &Scratch, usage: [Value; 2]) {
    scratch.run(0, &format!("match --game ttt --games 4 {RANDOM} --journal played"));
    let mut journal = scratch.read("played").lines().next().unwrap().to_owned();
    for mut game in scratch.games(&["played"]) {
        let first = usize::from(game["first"] == "b");
        (game["times_ms"], game["usage"]) = (json!([]), json!([usage[first], usage[1 - first]]));
        journal += &format!("\n{game}");
    }
    scratch.write("j", journal);
}

#[test]
fn cpu_time_is_reported_and_gated_and_pondering_is_warned_of() {
    let scratch = Scratch::new();
    let usage = |cpu_us, waiting_cpu_us| json!({"moves": 5, "cpu_us": cpu_us, "peak_kib": 3072, "waiting_us": 100_000, "waiting_cpu_us": waiting_cpu_us});
    write_with_usage(&scratch, [usage(15_000, 100), usage(10_000, 90_000)]);
    let summary = scratch.summary(1, "report j --max-slowdown 49 --min-score 0");
    assert_eq!(fields(&summary["engines"][0], "cpu_ms_per_move peak_mib"), json!([3.0, 3.0]));
    assert_eq!(summary["slowdown"], json!({"allowed": 49.0, "found": 50.0, "verdict": "fail"}));
    let notes = summary["notes"].to_string();
    assert!(notes.contains("b computes on its opponent's time") && !notes.contains(" a computes"));
    scratch.run(0, "report j --max-slowdown 50");
}

#[test]
fn cpu_time_is_measured_over_most_moves_however_short_the_match() {
    let scratch = Scratch::new();
    scratch.run(0, &format!("match --game ttt --games 60 {RANDOM} --journal j"));
    let (mut played, mut measured) = (0, 0);
    for line in scratch.read("j").lines().skip(1) {
        let game: Value = serde_json::from_str(line).unwrap();
        let plies = game["moves"].as_array().unwrap().len() as u64;
        played += plies - game["opening_plies"].as_u64().unwrap();
        measured += (0..2).filter_map(|side| game["usage"][side]["moves"].as_u64()).sum::<u64>();
    }
    assert!(played / 2 <= measured && measured <= played, "{measured} of {played}");
}
