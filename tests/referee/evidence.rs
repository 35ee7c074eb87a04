//! No verdict without the evidence: matches cut short, unfinished shards and edited journals.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::made_up::made_up_journal;
use crate::support::{RANDOM, Scratch, UNEVEN, fields, finish};

fn first_lines(text: &str, count: usize) -> String {
    text.split_inclusive('\n').take(count).collect()
}

#[test]
fn a_match_cut_short_is_decided_only_by_a_sure_score_or_an_interval() {
    let scratch = Scratch::new();
    for (pairs, planned, required, code) in [
        (&[4][..], 1000, 0.99, 3),
        (&[0], 1000, 0.5, 3),
        (&[4; 19], 1000, 0.5, 3),
        (&[4; 20], 1000, 0.5, 0),
        (&[0; 20], 1000, 0.5, 1),
        (&[4; 20], 1000, 0.99, 3),
        (&[2; 20], 1000, 0.49, 3),
        (&[4; 3], 12, 0.5, 0),
        (&[0; 3], 12, 0.5, 3),
        (&[0, 0, 0, 3], 12, 0.6, 1),
    ] {
        scratch.write("j", made_up_journal(planned, pairs.iter().copied().zip(0..)));
        let summary = scratch.summary(code, &format!("report j --min-score {required}"));
        assert_eq!(summary["cut_short"], true);
    }
    scratch.write("j", made_up_journal(1000, [(4, 0); 40].into_iter()));
    scratch.run(3, "report j --min-score 0.5");
}

#[test]
fn a_time_limit_that_ends_a_match_early_leaves_it_undecided() {
    crate::support::with_enough_time(|seconds| {
        let scratch = Scratch::new();
        let engines = "--engine './faulty.sh none' --engine './faulty.sh hang' --each depth=1";
        let flags =
            format!("match --game ttt --games 1000 {engines} --min-score 0.99 --max-faults 999");
        let limits = format!("--stall {} --time-limit {seconds}", f64::from(seconds) / 4.0);
        let summary = scratch.summary(3, &format!("{flags} {limits} --journal j"));
        assert_eq!(fields(&summary, "verdict cut_short"), json!(["undecided", true]));
        assert_eq!(scratch.summary(3, "report j"), summary);
    });
}

#[test]
fn openings_played_to_their_end_and_a_finished_test_are_not_cut_short() {
    let scratch = Scratch::new();
    scratch.write("book", "a1\nb1\nb2\n");
    for (name, openings) in [("drawn", "random:1"), ("read", "book")] {
        let flags = format!("match --game ttt {UNEVEN} --openings {openings} --min-score 0.5");
        let summary = scratch.summary(0, &format!("{flags} --journal {name}"));
        assert_eq!(fields(&summary, "games cut_short"), json!([6, false]));
        assert_eq!(scratch.summary(0, &format!("report {name}")), summary);
        scratch.write("cut", first_lines(&scratch.read(name), 3));
        scratch.run(3, "report cut");
        for shard in 1..=2 {
            scratch.run(0, &format!("{flags} --shard {shard}/2 --journal {name}{shard}"));
        }
        scratch.run(0, &format!("report {name}1 {name}2"));
    }
    let flags = "--game connect --seed 1 --sprt elo0=0 elo1=150 --journal tested";
    scratch.run(0, &format!("match {UNEVEN} {flags}"));
    assert_eq!(scratch.summary(0, "report tested --min-score 0.6")["cut_short"], false);
}

/// The verdict that these games allow, worked out from the rule's own words.
fn allowed(games: &[Value], planned: usize, required: f64) -> &'static str {
    let points = |game: &Value| match (game["result"].as_str().unwrap(), game["first"] == "a") {
        ("draw", _) => 0.5,
        (result, is_first) => f64::from(u8::from((result == "p1win") == is_first)),
    };
    let total: f64 = games.iter().map(points).sum();
    let pair = |game: &Value| game["index"].as_u64().unwrap() / 2;
    let pairs = games.chunk_by(|a, b| pair(a) == pair(b)).filter(|pair| pair.len() == 2);
    let scores: Vec<f64> = pairs.map(|it| (points(&it[0]) + points(&it[1])) / 2.0).collect();
    let count = scores.len() as f64;
    let mean = scores.iter().sum::<f64>() / count;
    let margin = 1.96 * scores.iter().map(|it| (it - mean).powi(2)).sum::<f64>().sqrt() / count;
    if total / planned as f64 >= required || (count >= 20.0 && mean - margin >= required) {
        "pass"
    } else if (total + (planned - games.len()) as f64) / (planned as f64) < required
        || (count >= 20.0 && mean + margin < required)
    {
        "fail"
    } else {
        "undecided"
    }
}

#[test]
fn journals_and_shards_cut_at_random_never_get_a_verdict_that_the_rule_forbids() {
    let scratch = Scratch::new();
    let flags = format!("match --game connect --games 120 --seed 4 {RANDOM}");
    scratch.run(0, &format!("{flags} --concurrency 3 --journal whole"));
    for shard in 1..=3 {
        scratch.run(0, &format!("{flags} --shard {shard}/3 --journal whole{shard}"));
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    let mut verdicts = std::collections::HashSet::new();
    for _ in 0..100 {
        let required = rng.random_range(0.1..0.9);
        let mut cut = |name: &str| {
            let whole = scratch.read(&format!("whole{name}"));
            let header = whole.find('\n').unwrap();
            let kept = &whole[..rng.random_range(header..whole.len() * 3 / 2).min(whole.len())];
            scratch.write(&format!("cut{name}"), kept);
            let games = kept.lines().skip(1).filter_map(|line| serde_json::from_str(line).ok());
            let mut games: Vec<Value> = games.collect();
            games.sort_by_key(|game| game["index"].as_u64());
            games
        };
        let report = |journals: &str| {
            let arguments = format!("report {journals} --min-score {required} --json -");
            let run = finish(&mut scratch.command(&arguments));
            let summary: Value = serde_json::from_str(&run.stdout).unwrap();
            (run.code, summary["verdict"].as_str().unwrap().to_owned())
        };
        let games = cut("");
        let (code, verdict) = report("cut");
        assert_eq!(["pass", "fail", "", "undecided"][code as usize], verdict);
        let allowed = allowed(&games, 120, required);
        assert!(verdict == allowed || (verdict == "undecided" && games.len() < 120));
        verdicts.insert(verdict);

        let is_whole = ["1", "2", "3"].map(|shard| cut(shard).len()) == [40; 3];
        let (code, verdict) = report("cut1 cut2 cut3");
        assert_eq!((code == 2, verdict == "undecided"), (!is_whole, !is_whole));
    }
    assert_eq!(verdicts.len(), 3);
}

#[test]
fn shards_that_all_stopped_early_are_named() {
    let scratch = Scratch::new();
    for (shard, lines) in [(1, 3), (2, 1)] {
        let flags = format!("--game connect --games 8 --min-score 0.5 --shard {shard}/2");
        scratch.run(0, &format!("match {UNEVEN} {flags} --journal {shard}"));
        let name = shard.to_string();
        scratch.write(&name, first_lines(&scratch.read(&name), lines));
    }
    scratch.refuse("report 1 2 --junit xml", "unfinished shards: 1/2, 2/2");
    assert!(scratch.read("xml").contains("unfinished shards"));
}

#[test]
fn a_journal_is_replayed_and_not_believed() {
    let scratch = Scratch::new();
    let sample = scratch.read("data/format-1.jsonl");
    for (old, new, cause) in [
        (r#""result":"p1win""#, r#""result":"p2win""#, "j:2: game 0: its moves do not end"),
        (r#""result":"p2win""#, r#""result":"p1win""#, "j:4: game 3: its moves do not end"),
        (r#""reason":"rules""#, r#""reason":"resign""#, "j:2: game 0: its moves do not end"),
        (r#""reason":"crash""#, r#""reason":"resign""#, "j:4: game 3: it has a fault"),
        (r#""min_score":0.5"#, r#""min_score":-4"#, "j:1: min_score"),
        (r#"{"index":2"#, r#"{"index":4"#, "j:5: game 4 is past the last"),
        (r#""opening_plies":1"#, r#""opening_plies":2"#, "j:3: game 1 has another opening"),
        (r#""opening_plies":1"#, r#""opening_plies":9"#, "j:2: game 0: its opening is longer"),
        ("[null,5.0,", "[null,-5.0,", "j:2: game 0: a time"),
        ("[null,5.0,", "[", "j:2: game 0: its times"),
        (r#""a1","a2""#, r#""} 0-1 [Event x]","a2""#, "j:2: game 0: move 1"),
        (r#""reason":"rules""#, r#""reason":"\u001b[2J""#, r"\u{1b}[2J"),
    ] {
        scratch.write("j", sample.replacen(old, new, 1));
        for command in ["report j", "audit j"] {
            scratch.refuse(command, cause);
        }
    }
    scratch.write("j", sample.replace("out of memory", r"\uffff\u001b"));
    let xml = scratch.run(4, "report j --junit -").stdout;
    assert!(xml.contains(r"\u{ffff}\u{1b}") && !xml.contains(['\u{ffff}', '\u{1b}']));
}

#[test]
fn every_form_of_the_verdict_counts_the_forfeits() {
    let scratch = Scratch::new();
    scratch.write(
        "j",
        scratch.read("data/format-1.jsonl").replace(r#""max_faults":0"#, r#""max_faults":9"#),
    );
    let run = scratch.run(0, "report j --min-score 0.5 --junit xml --html html --json json");
    for report in [run.stdout, scratch.read("xml"), scratch.read("html")] {
        assert!(report.contains("pass; forfeits: 1 of the 4 games (1 by old)"), "{report}");
    }
    let summary: Value = serde_json::from_str(&scratch.read("json")).unwrap();
    assert_eq!(summary["min_score"]["forfeits"], 1);
}

#[test]
fn a_few_pairs_get_no_interval_but_stats_still_calculates_one() {
    let scratch = Scratch::new();
    scratch.write("j", made_up_journal(6, [(3, 0), (2, 1), (3, 2)].into_iter()));
    let summary = scratch.summary(3, "report j");
    assert_eq!(fields(&summary, "elo95 nelo95 los"), json!([null, null, null]));
    assert!(summary["elo"].is_number());
    assert!(scratch.summary(0, "stats --pentanomial 0,0,1,2,0")["elo95"].is_array());
}

#[test]
fn a_tournament_is_played_round_by_round_and_says_when_it_was_cut_short() {
    let scratch = Scratch::new();
    let engines = "--engine './faulty.sh none' ".repeat(8);
    scratch
        .run(0, &format!("tournament --game ttt --games 2 {engines} --each depth=1 --journal j"));
    scratch.write("cut", first_lines(&scratch.read("j"), 1 + 16));
    let summary = scratch.summary(0, "report cut");
    assert!(summary["ratings"].as_array().unwrap().iter().all(|row| row["games"] == 4));
    assert!(summary["notes"][0].as_str().unwrap().contains("the tournament was cut short"));
}

#[test]
fn a_mean_time_far_from_the_limit_is_noted() {
    let scratch = Scratch::new();
    // The sample's `new` takes 2 ms a move.
    let sample = scratch.read("data/format-1.jsonl");
    let slower = sample.replace("2.0", "72.0");
    for (journal, limit, is_noted) in
        [(&sample, 1000, true), (&sample, 3, false), (&slower, 20, true), (&slower, 70, false)]
    {
        scratch
            .write("j", journal.replace("\"movetime_ms\":20", &format!("\"movetime_ms\":{limit}")));
        assert_eq!(scratch.run(4, "report j").stdout.contains("Warning: new took"), is_noted);
    }
}

#[test]
fn the_audit_gate_needs_games_and_counts_giving_up() {
    let scratch = Scratch::new();
    let sound = "--engine './plyline --hash 1' name=sound --each depth=9 --max-faults 9";
    for fault in ["resign", "crash"] {
        let flags = format!("--game ttt --games 2 --openings none --journal {fault}.jsonl");
        scratch.run(0, &format!("match {flags} --engine './faulty.sh {fault}' name=weak {sound}"));
        let findings = scratch.summary(1, &format!("audit {fault}.jsonl --gate weak"));
        assert_eq!(
            fields(&findings["blunders"][0], "index ply move before after"),
            json!([0, 1, fault, "draw", "loss"])
        );
    }
    let printed = scratch.run(0, "audit crash.jsonl --gate sound").stdout;
    assert!(printed.contains("No blunder by sound: pass (0 of its"), "{printed}");
    for lines in [1, 2] {
        scratch.write("cut", first_lines(&scratch.read("crash.jsonl"), lines));
        scratch.run(3, "audit cut --gate sound");
    }
}
