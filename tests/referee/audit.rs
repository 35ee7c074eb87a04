//! `audit` against a plain minimax that shares no code with the program.

use serde_json::{Value, json};

use crate::support::{RANDOM, Scratch, fields};

const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// The value of tic-tac-toe for the mover: 1, 0 or -1.
fn minimax(own: u16, theirs: u16) -> i32 {
    if LINES.iter().any(|&line| line & !theirs == 0) {
        return -1;
    }
    let free = (0..9).map(|cell| 1 << cell).filter(|cell| (own | theirs) & cell == 0);
    free.map(|cell| -minimax(theirs, own | cell)).max().unwrap_or(0)
}

fn cell(word: &Value) -> u16 {
    let bytes = word.as_str().unwrap().as_bytes();
    1 << (3 * (bytes[1] - b'1') + bytes[0] - b'a')
}

#[test]
fn the_blunders_are_exactly_those_that_minimax_finds() {
    let scratch = Scratch::new();
    scratch.run(0, &format!("match --game ttt --games 150 --seed 1 {RANDOM} --journal j"));
    let findings = scratch.summary(0, "audit j");
    let mut listed = findings["blunders"].as_array().unwrap().iter();
    let name = |value: i32| ["loss", "draw", "win"][(value + 1) as usize];
    let mut count = 0;
    for game in scratch.games(&["j"]) {
        let (mut own, mut theirs) = (0, 0);
        for (ply, word) in (1..).zip(game["moves"].as_array().unwrap()) {
            let after = |word| -minimax(theirs, own | cell(word));
            if ply > game["opening_plies"].as_u64().unwrap() && after(word) < minimax(own, theirs) {
                let (blunder, before) = (listed.next().unwrap(), minimax(own, theirs));
                let engine = &game[if ply % 2 == 1 { "first" } else { "second" }];
                assert_eq!(
                    fields(blunder, "index ply engine move before after"),
                    json!([game["index"], ply, engine, word, name(before), name(after(word))])
                );
                assert_eq!(after(&blunder["best"]), before);
                count += 1;
            }
            (own, theirs) = (theirs, own | cell(word));
        }
    }
    assert!(listed.next().is_none() && count > 100, "{count}");
    assert_eq!(fields(&findings, "unjudged verdict"), json!([0, null]));
}

#[test]
fn the_gate_catches_one_game_thrown_away_in_a_hundred() {
    let scratch = Scratch::new();
    let engines = "--engine './filter.sh careless-once ./plyline --hash 1' name=careless \
                   --engine './plyline --hash 1' name=sound --each depth=9";
    let arguments = format!("match --game ttt --games 100 --openings none {engines} --journal j");
    let summary = scratch.summary(0, &arguments);
    assert_eq!(fields(&summary, "draws losses"), json!([99, 1]));
    let findings = scratch.summary(1, "audit j --gate careless");
    assert_eq!(findings["blunders"].as_array().unwrap().len(), 1);
    assert_eq!(
        fields(&findings["blunders"][0], "index engine after"),
        json!([51, "careless", "loss"])
    );
    scratch.run(0, "audit j --gate sound");
    scratch.refuse("audit j --gate careful", "\"careless\", \"sound\"");
}

#[test]
fn every_game_is_audited_and_what_the_budget_leaves_is_counted() {
    for game in ["connect", "othello", "quarto", "isolation"] {
        let scratch = Scratch::new();
        scratch.run(0, &format!("match --game {game} --games 12 --seed 1 {RANDOM} --journal j"));
        let [small, large] =
            [300, 30_000].map(|nodes| scratch.summary(0, &format!("audit j --nodes {nodes}")));
        let count = |findings: &Value, name: &str| findings[name].as_u64().unwrap();
        assert!(count(&large, "unjudged") < count(&small, "unjudged"), "{game}");
        assert!(count(&small, "unjudged") < count(&small, "moves"), "{game}");
        assert!(!large["blunders"].as_array().unwrap().is_empty(), "{game}");
    }
}

#[test]
fn a_forfeited_game_from_a_fen_is_judged_and_a_false_record_is_refused() {
    let scratch = Scratch::new();
    let header = scratch.read("data/format-1.jsonl").lines().next().unwrap().to_owned();
    let journal = |moves: Value, reason: &str| {
        let game = json!({"index": 0, "first": "new", "second": "old", "fen": "3/1x1/3 o",
            "moves": moves, "opening_plies": 0, "result": "p2win", "reason": reason});
        scratch.write("j", format!("{header}\n{game}\n"));
    };
    // Against the centre only a corner draws.
    journal(json!(["b1"]), "crash");
    let printed = scratch.run(1, "audit j --gate old").stdout;
    assert!(printed.contains("Game 0, ply 1: old played b1, turning a draw into a loss"));
    journal(json!(["b1"]), "rules");
    scratch.refuse("audit j", "j:2: game 0: its moves do not end in its result");
    journal(json!(["b2"]), "crash");
    scratch.refuse("audit j", "j:2: game 0: move 1 \"b2\" is illegal");
    scratch.refuse("audit j --json j", "two purposes");
}

#[test]
fn a_loss_that_no_judged_move_explains_leaves_the_gate_undecided() {
    let scratch = Scratch::new();
    let engines = "--engine './plyline --agent random --hash 1' name=weak \
                   --engine './plyline --hash 1' name=strong --each nodes=3000";
    let played = scratch
        .summary(0, &format!("match --game othello --games 2 --seed 1 {engines} --journal j"));
    assert_eq!(played["losses"], 2);
    let findings = scratch.summary(3, "audit j --gate weak --nodes 1000");
    assert_eq!(fields(&findings["engines"][0], "blunders unexplained_losses"), json!([0, 2]));
    scratch.run(0, "audit j --gate strong --nodes 1000");
}
