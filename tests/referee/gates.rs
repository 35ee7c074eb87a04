//! Verdicts, and the exit codes that carry them.

use serde_json::json;

use crate::made_up::made_up_journal;
use crate::support::{RANDOM, Scratch, UNEVEN, fields};

const STATISTICS: &str = "elo elo95 nelo los";

#[test]
fn gates_pass_fail_and_stay_undecided() {
    let scratch = Scratch::new();
    let reversed = "--engine './plyline --agent random --hash 1' --engine './plyline --hash 1' --each nodes=500";
    for (engines, gate, code, verdict) in [
        (UNEVEN, "--sprt elo0=0 elo1=100", 0, "pass"),
        (reversed, "--sprt elo0=-100 elo1=0 model=logistic", 1, "fail"),
        (UNEVEN, "--sprt elo0=0 elo1=5 --games 10", 3, "undecided"),
        (UNEVEN, "--min-score 0.6 --games 10", 0, "pass"),
        (reversed, "--min-score 0.4 --games 10", 1, "fail"),
        (reversed, "--min-score 0.4 --games 10 --sprt elo0=0 elo1=5", 1, "fail"),
    ] {
        let summary =
            scratch.summary(code, &format!("match --game connect --seed 1 {engines} {gate}"));
        assert_eq!(summary["verdict"], verdict, "{gate}");
        assert!(summary["games"].as_u64() < Some(100), "{gate}");
    }
}

#[test]
fn concurrency_changes_neither_the_test_nor_the_count_of_games() {
    let scratch = Scratch::new();
    let arguments = format!("match --game connect --seed 2 {UNEVEN} --sprt elo0=0 elo1=60");
    let alone = scratch.summary(0, &arguments);
    let crowded = scratch.summary(0, &format!("{arguments} --concurrency 6 --journal j"));
    assert_eq!(fields(&alone, "llr sprt"), fields(&crowded, "llr sprt"));
    assert_eq!(alone["pentanomial"], alone["sprt"]["pentanomial"]);
    assert_eq!(crowded["games"], scratch.games(&["j"]).len());
    assert_eq!(scratch.summary(0, &format!("{arguments} --journal j --resume")), crowded);
}

#[test]
fn the_test_takes_pairs_in_index_order_and_stops_at_the_first_bound() {
    let scratch = Scratch::new();
    let pairs = (0..300).map(|pair| (if pair < 100 { 3 + pair % 2 } else { 0 }, pair));
    scratch.write("j", made_up_journal(600, pairs));
    let summary = scratch.summary(0, "report --sprt elo0=0 elo1=50 j");
    assert_eq!(
        fields(&summary, "games pentanomial verdict"),
        json!([600, [200, 0, 0, 50, 50], "pass"])
    );
}

#[test]
fn more_than_a_tenth_of_repeats_withholds_elo_and_the_verdict() {
    let scratch = Scratch::new();
    let with_repeats = |repeats: usize| {
        let pairs = (0..100).map(|pair| pair.min(99 - repeats)).map(|pair| (2 + pair % 3, pair));
        scratch.write("j", made_up_journal(200, pairs));
    };
    with_repeats(10);
    let fair = scratch.summary(0, "report j --sprt elo0=0 elo1=50");
    assert!(fields(&fair, STATISTICS).as_array().unwrap().iter().all(|value| !value.is_null()));
    with_repeats(11);
    let unfair = scratch.summary(3, "report j --sprt elo0=0 elo1=50");
    assert_eq!(fields(&unfair, STATISTICS), json!([null, null, null, null]));
    assert_eq!(fields(&unfair, "games distinct_pairs verdict"), json!([200, 89, "undecided"]));
    assert!(unfair["notes"][0].as_str().unwrap().contains("11 of the 100 pairs"));
}

#[test]
fn deterministic_engines_without_openings_never_pass() {
    let engines =
        "--engine './plyline --hash 1' depth=9 option.Seed=1 --engine './faulty.sh none' depth=1";
    let summary = Scratch::new()
        .summary(3, &format!("match --game ttt --openings none {engines} --sprt elo0=0 elo1=50"));
    assert_eq!(fields(&summary, "games losses distinct_pairs elo"), json!([1000, 0, 1, null]));
}

#[test]
fn stats_prints_the_reference_figures() {
    let scratch = Scratch::new();
    let arguments = "stats --pentanomial 100,400,1000,500,130 --sprt elo0=0 elo1=5";
    let printed = scratch.run(0, arguments).stdout;
    for line in
        ["Elo: 13.06 +/- 6.81, nElo: 20.03", "LOS: 99.99 %", "LLR: 3.08 (-2.94, 2.94) [0.00, 5.00]"]
    {
        assert!(printed.contains(line), "no {line:?} in {printed}");
    }
    assert_eq!(scratch.summary(0, arguments)["verdict"], "pass");
    let sweep = scratch.summary(0, "stats --pentanomial 0,0,0,0,9");
    assert_eq!(
        fields(&sweep, &format!("{STATISTICS} llr verdict")),
        json!([null, null, null, null, null, null])
    );
}

#[test]
fn games_that_nobody_moved_in_or_that_are_missing_pass_no_gate() {
    let scratch = Scratch::new();
    let command = format!("match --game connect {RANDOM} --games 4 --seed 1");
    for gate in ["--min-score 0.5", "--pass-identical"] {
        let summary = scratch.summary(3, &format!("{command} --max-plies 3 {gate}"));
        assert!(summary["notes"].to_string().contains("no engine made a move"), "{summary}");
    }
    scratch.run(0, &format!("{command} --pass-identical --journal whole"));
    scratch.write("part", scratch.read("whole").split_inclusive('\n').take(3).collect::<String>());
    scratch.run(3, "report part");
}

#[test]
fn no_change_passes_only_a_gate_that_an_equal_engine_meets() {
    let scratch = Scratch::new();
    scratch
        .run(0, &format!("match --game connect {RANDOM} --games 8 --pass-identical --journal j"));
    for (gate, code) in [
        ("--min-score 0.5", 0),
        ("--sprt elo0=-3 elo1=1", 0),
        ("--min-score 0.6", 1),
        ("--sprt elo0=0 elo1=5", 1),
    ] {
        assert_eq!(scratch.summary(code, &format!("report j {gate}"))["no_change"], true);
    }
    scratch
        .run(0, &format!("match --game ttt --openings none {RANDOM} --games 2 --pass-identical"));
    let differing =
        scratch.run(3, &format!("match --game connect {UNEVEN} --games 4 --pass-identical"));
    assert!(differing.stdout.contains("do not play alike"));
}

#[test]
fn an_opponent_that_forfeits_every_game_passes_nothing_and_ends_the_match() {
    let scratch = Scratch::new();
    scratch.write("crash.sh", "rm -rf once-crash; exec ./faulty.sh crash");
    let crashing = "--engine 'sh crash.sh' max-faults=1000";
    for (first, says) in [
        ("--engine './plyline --agent random --hash 1'", "cannot be measured against"),
        (crashing, "both engines forfeit"),
    ] {
        for gate in ["--sprt elo0=-10 elo1=0 --pass-identical", "--min-score 0.5"] {
            let command = format!("match --game ttt {first} {crashing} --each depth=1 {gate}");
            let printed = scratch.run(3, &command).stdout;
            assert!(printed.contains(says) && !printed.contains("pass"), "{printed}");
            assert!(printed.contains("Games: 6,"), "{printed}");
        }
    }
}

#[test]
fn a_pair_that_the_opponent_forfeited_in_is_left_out_of_the_gates() {
    let scratch = Scratch::new();
    // Of the sample's two pairs, `new` draws one and takes 1.5 points from the one with a forfeit.
    let sample = scratch.read("data/format-1.jsonl");
    scratch.write("j", sample.replace(r#""max_faults":0"#, r#""max_faults":9"#));
    assert_eq!(scratch.summary(1, "report j --min-score 0.6")["score"], 0.625);
}

#[test]
fn repeats_of_one_pair_are_not_evidence_of_a_score() {
    let scratch = Scratch::new();
    scratch.write("j", made_up_journal(100, [(4, 0); 50].into_iter()));
    assert!(
        scratch.run(3, "report j --min-score 0.9").stdout.contains("Only 1 of the 50 pairs differ")
    );
    let one_win_repeated = (0..30).map(|pair| (1, pair)).chain([(4, 0); 70]);
    scratch.write("j", made_up_journal(200, one_win_repeated));
    scratch.run(3, "report j --min-score 0.6");
}
