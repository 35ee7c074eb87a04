//! No game is lost or counted twice: not by a kill, a full disk, a resume or a merge.

use std::process::Command;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::support::{RANDOM, Scratch, UNEVEN, fields, finish, wait_until};

const TOTALS: &str =
    "games wins draws losses pentanomial distinct_pairs elo elo95 nelo los llr verdict";

#[test]
fn a_match_killed_at_random_and_resumed_or_in_shards_is_the_plain_match() {
    let scratch = Scratch::new();
    let engines = "--engine './plyline --hash 1' nodes=300 --engine './plyline --hash 1' nodes=200";
    let arguments = format!("match --game othello --games 40 --seed 5 {engines} --min-score 0.01");
    let plain = scratch.summary(0, &format!("{arguments} --journal plain"));

    let resume = format!("{arguments} --journal killed --resume --concurrency 3");
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for stage in 0..5 {
        let lines = 7 * stage + rng.random_range(0..7);
        let mut referee = scratch.spawn(&resume);
        wait_until(|| scratch.read("killed").lines().count() >= lines);
        referee.kill().unwrap();
        referee.wait().unwrap();
        let journal = scratch.read("killed");
        scratch.write("torn", &journal[..journal.len().saturating_sub(rng.random_range(0..200))]);
        std::fs::rename(scratch.path("torn"), scratch.path("killed")).unwrap();
    }
    assert_eq!(fields(&scratch.summary(0, &resume), TOTALS), fields(&plain, TOTALS));
    assert_eq!(scratch.games(&["killed"]), scratch.games(&["plain"]));

    for shard in 1..=3 {
        let summary =
            scratch.summary(0, &format!("{arguments} --shard {shard}/3 --journal s{shard}"));
        assert_eq!(
            fields(&summary, "games verdict"),
            json!([if shard < 3 { 14 } else { 12 }, null])
        );
    }
    assert_eq!(scratch.games(&["s1", "s2", "s3"]), scratch.games(&["plain"]));
    assert_eq!(fields(&scratch.summary(0, "report s3 s1 s2"), TOTALS), fields(&plain, TOTALS));
}

#[test]
fn a_journal_cut_anywhere_resumes_to_the_same_games() {
    let scratch = Scratch::new();
    let arguments = format!("match --game ttt --games 4 --seed 3 {RANDOM}");
    scratch.run(0, &format!("{arguments} --journal whole"));
    let whole = scratch.read("whole");
    let header_end = whole.find('\n').unwrap();
    let near_line_ends =
        [0, 1, 5, header_end - 1, header_end, header_end + 1, header_end + 2, whole.len() - 1];
    for cut in near_line_ends.into_iter().chain((0..whole.len()).step_by(131)) {
        scratch.write("cut", &whole[..cut]);
        scratch.run(0, &format!("{arguments} --journal cut --resume"));
        assert_eq!(scratch.games(&["cut"]), scratch.games(&["whole"]), "cut at {cut}");
    }
}

#[test]
fn a_journal_is_never_overwritten_or_resumed_with_other_settings() {
    let scratch = Scratch::new();
    let arguments = format!("match --games 4 --journal j {RANDOM}");
    scratch.run(0, &format!("{arguments} --seed 1"));
    let journal = scratch.read("j");
    scratch.refuse(&arguments, "--resume");
    scratch.refuse(&format!("{arguments} --resume --seed 2"), "seed is 1, not 2");
    scratch.refuse(&format!("{arguments} depth=2 --resume"), "a has depth=1, not depth=2");
    scratch.refuse(&format!("{arguments} --resume --game connect"), "game is");
    scratch.refuse(&format!("{arguments} --resume --sprt elo0=0 elo1=5"), "--sprt is none");
    scratch.refuse(&format!("match --games 2 --journal j {RANDOM} --resume"), "games is 4, not 2");
    scratch.refuse("report j --json j", "two purposes");
    assert_eq!(scratch.read("j"), journal);

    scratch.write("j", "my notes");
    scratch.refuse(&format!("{arguments} --resume"), "j:1: not a journal");
    assert_eq!(scratch.read("j"), "my notes");
}

#[test]
fn a_match_can_be_made_longer() {
    let scratch = Scratch::new();
    scratch.run(0, &format!("match --games 4 --seed 1 --journal grown {RANDOM}"));
    scratch.run(0, &format!("match --games 8 --journal grown --resume {RANDOM}"));
    scratch.run(0, &format!("match --games 8 --seed 1 --journal whole {RANDOM}"));
    assert_eq!(scratch.games(&["grown"]), scratch.games(&["whole"]));
    let [grown, whole] = ["grown", "whole"].map(|name| {
        let text = scratch.read(name);
        let mut header: serde_json::Value =
            serde_json::from_str(text.lines().next().unwrap()).unwrap();
        header["started"].take();
        header
    });
    assert_eq!(grown, whole);
}

#[test]
fn two_referees_cannot_share_a_journal() {
    let scratch = Scratch::new();
    let arguments = "match --game ttt --engine './faulty.sh hang' --engine './faulty.sh hang' --each depth=1 --journal j --resume";
    let mut first = scratch.spawn(arguments);
    wait_until(|| scratch.path("searching").exists());
    scratch.refuse(arguments, "in use");
    first.kill().unwrap();
    first.wait().unwrap();
}

#[test]
fn a_full_disk_is_a_clear_error_and_the_journal_resumes() {
    let scratch = Scratch::new();
    scratch.refuse(&format!("match {RANDOM} --journal /dev/full"), "No space left");
    scratch.refuse(&format!("match --games 2 {RANDOM} --json /dev/full"), "No space left");
    scratch.refuse(&format!("match {RANDOM} --log /dev/full"), "No space left");

    let arguments = format!("match --games 20 --concurrency 2 {RANDOM} --journal j --resume");
    let script = format!("ulimit -f 12; exec \"$0\" {arguments}");
    let referee = env!("CARGO_BIN_EXE_plyline-referee");
    let stopped =
        finish(Command::new("sh").args(["-c", &script, referee]).current_dir(scratch.path("")));
    assert!(
        stopped.code == 2 && stopped.stderr.contains("cannot write the journal j"),
        "{}",
        stopped.stderr
    );
    assert_eq!(scratch.summary(0, &arguments)["games"], 20);
    assert_eq!(scratch.games(&["j"]).len(), 20);
}

#[test]
fn a_merge_refuses_what_is_not_one_whole_match() {
    let scratch = Scratch::new();
    for (name, flags) in
        [("1", "1/3"), ("2", "2/3"), ("3", "3/3"), ("half", "1/2"), ("other", "3/3 --seed 9")]
    {
        scratch.run(
            0,
            &format!("match --game connect --games 18 {UNEVEN} --journal {name} --shard {flags}"),
        );
    }
    scratch.refuse("report 1 2 3 2", "overlap");
    scratch.refuse("report 1 half", "overlap");
    scratch.refuse("report 1 2 other", "seed is 9, not 0");
    scratch.refuse("report 2 --min-score 0.1", "missing shards: 1/3, 3/3");
    assert_eq!(scratch.summary(2, "report 1 3 --min-score 0.1")["verdict"], "undecided");
    scratch.run(0, "report 1 2 3 --min-score 0.1");

    let second = scratch.read("2");
    let lines: Vec<&str> = second.lines().collect();
    for (contents, cause) in [
        (lines[..3].join("\n"), "unfinished shards: 2/3"),
        ([&lines[..], &lines[1..2]].concat().join("\n"), "2:8: game 2 is there twice"),
        (second.replace("{\"index\":3,", "{\"index\":4,"), "2:3: game 4 belongs to another shard"),
        (second.replace("{\"index\":3,", "{\"index\""), "2:3: the line is damaged"),
        (second.replace("\"first\":\"best\"", "\"first\":\"else\""), "2:2: game 2 should be"),
        (second.replace("\"random\",\"command", "\"best\",\"command"), "2:1: two engines have"),
        (second.replace("\"name\":\"best", "\"name\":\"\\u001b"), "2:1: an engine's name holds"),
        (second.replace("\"format\":1", "\"format\":2"), "not 2"),
    ] {
        scratch.write("2", contents);
        scratch.refuse("report 1 2 3", cause);
    }
}

#[test]
fn a_journal_of_format_1_opens_whole_however_it_was_saved() {
    let scratch = Scratch::new();
    let sample = scratch.read("data/format-1.jsonl");
    scratch.write("windows", format!("\u{feff}{}", sample.replace('\n', "\r\n\r\n")));
    for name in ["data/format-1.jsonl", "windows"] {
        let summary = scratch.summary(4, &format!("report {name}"));
        assert_eq!(fields(&summary, "games wins draws losses faults"), json!([4, 2, 1, 1, 1]));
        assert_eq!(summary["pentanomial"], json!([0, 0, 1, 1, 0]));
        assert_eq!(
            fields(&summary["engines"][0], "name moves ms_per_move"),
            json!(["new", 10, 2.0])
        );
        assert_eq!(summary["fault_reports"][0]["stderr"], json!(["out of memory"]));
    }
}

/// The sample was played by the first release, whose tournaments went in another order.
#[test]
fn a_tournament_of_format_1_resumes_with_its_own_openings_and_pairings() {
    let scratch = Scratch::new();
    let sample = scratch.read("data/format-1-tournament.jsonl");
    scratch.write("j", sample.lines().take(4).map(|line| format!("{line}\n")).collect::<String>());
    scratch.run(0, "tournament --journal j --resume");
    let fixtures = |journal: &str| -> Vec<_> {
        let opening = |game: &serde_json::Value| game["moves"].as_array().unwrap()[..6].to_vec();
        scratch
            .games(&[journal])
            .iter()
            .map(|game| (fields(game, "index first second opening_plies"), opening(game)))
            .collect()
    };
    assert_eq!(fixtures("j"), fixtures("data/format-1-tournament.jsonl"));
}

#[test]
fn a_mistyped_journal_does_not_start_a_match_of_defaults() {
    let scratch = Scratch::new();
    scratch.refuse("match --journal typo --resume", "no journal typo to resume");
    assert!(!scratch.path("typo").exists());
}
