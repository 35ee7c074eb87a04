//! The figures by colour, reason, engine and machine, checked against the journal's games.

use serde_json::{Value, json};

use crate::repository::{FLAGS, git, repository};
use crate::support::{RANDOM, Scratch, UNEVEN, fields};

#[test]
fn colours_reasons_speeds_and_lines_are_those_of_the_games() {
    let scratch = Scratch::new();
    let flags = "--game connect --games 20 --max-plies 14 --record-pv --journal j";
    let summary = scratch.summary(0, &format!("match {UNEVEN} {flags}"));
    let text = scratch.read("j");
    let games: Vec<Value> =
        text.lines().skip(1).map(|it| serde_json::from_str(it).unwrap()).collect();
    let count = |name: &str, value: &str, parity: &[u64]| {
        let is_counted = |game: &&Value| parity.contains(&(game["index"].as_u64().unwrap() % 2));
        games.iter().filter(is_counted).filter(|game| game[name] == value).count()
    };
    let [first, second] =
        [0, 1].map(|at| ["p1win", "draw", "p2win"].map(|it| count("result", it, &[at])));
    assert_eq!(fields(&summary["by_colour"]["first"], "wins draws losses"), json!(first));
    assert_eq!(fields(&summary["by_colour"]["second"], "losses draws wins"), json!(second));
    let [rules, adjudication] = ["rules", "adjudication"].map(|it| count("reason", it, &[0, 1]));
    assert_eq!(summary["by_reason"], json!({"rules": rules, "adjudication": adjudication}));

    let (mut nodes, mut millis, mut depths) = (0.0, 0.0, Vec::new());
    for game in &games {
        let plies = game["opening_plies"].as_u64().unwrap() as usize
            ..game["moves"].as_array().unwrap().len();
        assert!(game["pvs"][0].is_null());
        for ply in plies.filter(|ply| (ply % 2 == 0) == (game["first"] == "best")) {
            assert_eq!(game["pvs"][ply][0], game["moves"][ply]);
            nodes += game["nodes"][ply].as_f64().unwrap();
            millis += game["times_ms"][ply].as_f64().unwrap();
            depths.extend(game["depths"][ply].as_f64());
        }
    }
    let figure = |name: &str| summary["engines"][0][name].as_f64().unwrap();
    assert!((figure("nps") - 1000.0 * nodes / millis).abs() < 2.0);
    assert_eq!(figure("depth"), depths.iter().sum::<f64>() / depths.len() as f64);
}

#[test]
fn repeating_the_openings_extends_a_match_that_ran_out_and_keeps_its_start() {
    let scratch = Scratch::new();
    scratch.write("book", "a1\nb2\nb1\n");
    let flags = "--game ttt --games 14 --openings book --journal j";
    assert_eq!(scratch.summary(0, &format!("match {RANDOM} {flags}"))["games"], 6);
    let started = scratch.summary(0, "report j")["started"].take();
    let pattern = started.as_str().unwrap().replace(|it: char| it.is_ascii_digit(), "0");
    assert_eq!(pattern, "0000-00-00T00:00:00Z");
    scratch
        .write("j", scratch.read("j").replace(started.as_str().unwrap(), "2001-02-03T04:05:06Z"));
    scratch.run(0, "match --journal j --resume --repeat-openings");
    assert_eq!(
        fields(&scratch.summary(0, "report j"), "games started"),
        json!([14, "2001-02-03T04:05:06Z"])
    );
    let openings: Vec<_> =
        scratch.games(&["j"]).iter().step_by(2).map(|it| it["moves"][0].clone()).collect();
    assert_eq!(openings, ["a1", "b2", "b1", "a1", "b2", "b1", "a1"]);
}

#[test]
fn under_a_clock_a_slow_machine_and_one_with_another_score_stand_out() {
    let scratch = Scratch::new();
    // On the machine `odd` the first engine resigns at once, and elsewhere the second does.
    scratch.write(
        "e.sh",
        "[ $1 = \"$(cat loser)\" ] && exec sh resign.sh; exec ./plyline --agent random",
    );
    scratch
        .write("resign.sh", "./plyline --agent random | sed -u 's/^bestmove.*/bestmove resign/'");
    scratch.write("loser", "");
    let engines = "--engine 'sh e.sh a' name=a --engine 'sh e.sh b' name=b --each movetime=9000";
    scratch.plan(&format!("match --game connect {engines} --games 60 --tasks 3"));
    for (task, machine, loser, speed) in
        [(1, "one", "b", 90), (2, "odd", "a", 100), (3, "slow", "b", 25)]
    {
        scratch.write("loser", loser);
        scratch.run(0, &format!("work plan {task} --machine {machine}"));
        let result = format!("plan/round-1/task-{task}.jsonl");
        let measured = &scratch.games(&[&result])[0]["machine"]["speed"];
        assert!(measured.is_f64());
        let edited = scratch
            .read(&result)
            .replace(&format!("\"speed\":{measured}"), &format!("\"speed\":{speed}"));
        scratch.write(&result, edited);
    }
    let summary = scratch.summary(0, "report plan --html html --markdown md");
    assert_eq!(
        fields(&summary["by_machine"][0], "name games losses speed"),
        json!(["odd", 20, 20, 100.0])
    );
    for report in [summary["notes"].to_string(), scratch.read("html"), scratch.read("md")] {
        assert!(
            report.contains("machine slow has only 28 %")
                && report.contains("0.00 % on machine odd")
        );
        assert!(!report.contains("machine one"));
    }
}

#[test]
fn every_report_of_regress_names_its_commits_and_their_dates() {
    let scratch = repository(&[("old", "--agent random"), ("new", "--agent random")]);
    scratch.run(0, &format!("regress old {FLAGS} --game ttt --journal j"));
    let printed =
        scratch.run(0, "report j --json 1 --html 2 --markdown 3 --junit 4 --pgn 5").stdout;
    for report in
        ["1", "2", "3", "4", "5"].map(|name| scratch.read(name)).into_iter().chain([printed])
    {
        for (tag, format) in [("old", "%H"), ("new", "%H"), ("new", "%cI")] {
            let fact = git(&scratch, &["log", "-1", &format!("--format={format}"), tag]);
            assert!(report.contains(&fact), "no {fact} in {report}");
        }
    }
}
