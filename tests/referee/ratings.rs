//! `ratings`, on made-up journals of a generic game, which need no real moves.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::{Scratch, fields};

const STRENGTHS: [f64; 8] = [0.0, 60.0, -90.0, 150.0, 30.0, -40.0, 210.0, -120.0];

/// An event of 40 games a pairing among these engines, which win as `STRENGTHS` has them.
fn journal(event: &str, engines: &[usize], seed: u64) -> String {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let sample = include_str!("data/format-1.jsonl").lines().next().unwrap();
    let mut header: Value = serde_json::from_str(sample).unwrap();
    let entry = |&engine: &usize| {
        let mut entry = header["engines"][0].clone();
        entry["name"] = format!("e{engine}").into();
        entry
    };
    header["engines"] = engines.iter().map(entry).collect();
    let changes = json!({"game": "generic", "event": event, "games": 40, "openings": "default", "seed": seed, "gates": {"max_faults": 0}});
    header.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let hosts = if event == "round-robin" { engines.len() } else { 1 };
    let pairings =
        (0..hosts).flat_map(|at| engines[at + 1..].iter().map(move |&guest| [engines[at], guest]));
    let games = (0..20).flat_map(|opening| {
        pairings.clone().flat_map(move |[a, b]| [(opening, a, b), (opening, b, a)])
    });
    let lines = games.enumerate().map(|(index, (opening, x, o))| {
        let wins = rng.random_bool(1.0 / (1.0 + 10f64.powf((STRENGTHS[o] - STRENGTHS[x]) / 400.0)));
        json!({"index": index, "first": format!("e{x}"), "second": format!("e{o}"), "fen": null,
            "moves": [format!("{seed}-{opening}")], "opening_plies": 1, "movers": "",
            "result": if wins { "p1win" } else { "p2win" }, "reason": "rules"})
    });
    [header].into_iter().chain(lines).map(|line| format!("{line}\n")).collect()
}

#[test]
fn a_round_robin_and_two_later_gauntlets_recover_the_strengths_with_intervals_that_hold() {
    const RUNS: u64 = 60;
    let (scratch, mut held, mut errors) = (Scratch::new(), 0, [0.0; 8]);
    for run in 0..RUNS {
        scratch.write("class", journal("round-robin", &[0, 1, 2, 3, 4, 5], 3 * run));
        scratch.write("late", journal("gauntlet", &[6, 0, 1, 2, 3, 4, 5], 3 * run + 1));
        scratch.write("later", journal("gauntlet", &[7, 5, 4, 3, 2, 1, 0], 3 * run + 2));
        for row in scratch.summary(0, "ratings class late later --anchor e0=1000")["ratings"]
            .as_array()
            .unwrap()
        {
            let engine: usize = row["name"].as_str().unwrap()[1..].parse().unwrap();
            let [elo, low, high] = [&row["elo"], &row["elo95"][0], &row["elo95"][1]]
                .map(|it| it.as_f64().unwrap() - 1000.0);
            held += u64::from(engine > 0 && (low..=high).contains(&STRENGTHS[engine]));
            errors[engine] += (elo - STRENGTHS[engine]) / RUNS as f64;
        }
    }
    let rate = held as f64 / (7 * RUNS) as f64;
    println!("held {rate:.3}; mean errors {errors:.1?}");
    assert!((0.90..=0.99).contains(&rate) && errors.iter().all(|error| error.abs() < 15.0));
}

#[test]
fn a_game_in_two_journals_counts_once_and_strangers_are_named() {
    let scratch = Scratch::new();
    let class = journal("round-robin", &[0, 1, 2], 1);
    scratch.write("class", &class);
    scratch
        .write("copy", class.lines().take(50).map(|line| format!("{line}\n")).collect::<String>());
    scratch.write("apart", journal("match", &[3, 4], 2));
    let summary = scratch.summary(0, "ratings copy class class apart --html html --csv csv");
    assert_eq!(fields(&summary, "games unconnected"), json!([160, ["e3", "e4"]]));
    assert!(summary["notes"].to_string().contains("no Elo: e3, e4"));
    assert_eq!(scratch.read("csv").lines().count(), 6);
    assert_eq!(scratch.summary(0, "ratings class apart --anchor e4")["ratings"][1]["elo"], 0.0);
    assert_eq!(scratch.summary(0, "ratings class --without e1")["games"], 40);
    scratch.refuse("ratings class --anchor e7", "no engine is named \"e7\"");
    scratch.refuse("ratings class data/format-1.jsonl", "is of tictactoe");
}
