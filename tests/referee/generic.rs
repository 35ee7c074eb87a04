//! Games whose rules the referee does not know.

use serde_json::{Value, json};

use crate::support::{Scratch, fields};

const PLAYERS: &str = "--engine ./pile.sh name=a --engine ./pile.sh name=b --each nodes=1 --seed 1";

/// The winner of a game of `pile.sh`, and who moved after the opening, worked out from the moves.
fn by_the_rules(game: &Value) -> Value {
    let (mut pile, mut mover, mut movers) = (30, 0, String::new());
    for word in game["moves"].as_array().unwrap() {
        assert!(pile > 0);
        movers.push(['x', 'o'][mover]);
        pile -= if word == "Two" { 2 } else { 1 };
        mover ^= usize::from(word != "Again");
    }
    assert!(pile <= 0);
    let result = if movers.ends_with('x') { "p1win" } else { "p2win" };
    json!([result, movers[game["opening_plies"].as_u64().unwrap() as usize..]])
}

#[test]
fn a_side_may_move_twice_running_with_or_without_an_arbiter() {
    for (arbiter, has_openings) in
        [("--arbiter ./pile.sh", true), ("--arbiter './pile.sh no-moves'", false), ("", false)]
    {
        let scratch = Scratch::new();
        let files = "--journal j --log log --html html --pgn pgn";
        let played = scratch.summary(
            0,
            &format!("match --game generic:Pile --games 6 {PLAYERS} {arbiter} {files}"),
        );
        let games = scratch.games(&["j"]);
        assert_eq!(games.len(), 6);
        for game in &games {
            assert_eq!(fields(game, "result movers"), by_the_rules(game));
            assert_eq!(game["opening_plies"] != 0, has_openings);
        }
        assert!(games.iter().any(|game| game["movers"].as_str().unwrap().contains("oo")));
        assert!(scratch.read("log").contains("< setoption name Game value Pile"));
        assert!(
            scratch.read("html").contains("\"Again\"") && scratch.read("pgn").contains("Again")
        );
        assert_eq!(scratch.summary(0, "report j"), played);
        assert_eq!(scratch.survivors(), [""; 0]);
    }
}

#[test]
fn a_move_that_the_arbiter_does_not_list_forfeits_even_for_its_letter_case() {
    let engines = "--engine ./pile.sh name=fair --engine './pile.sh cheat' name=cheat";
    let summary = Scratch::new()
        .summary(4, &format!("match --game generic --arbiter ./pile.sh --games 2 {engines}"));
    assert_eq!(fields(&summary, "wins faults"), json!([2, 2]));
    assert_eq!(
        fields(&summary["fault_reports"][0], "engine reason"),
        json!(["cheat", "illegal-move"])
    );
}

#[test]
fn players_who_disagree_stop_the_match_and_are_both_quoted() {
    let error = Scratch::new()
        .run(2, "match --game generic --engine ./pile.sh --engine './pile.sh liar'")
        .stderr;
    for part in ["position startpos moves ", "win", "result draw"] {
        assert!(error.contains(part), "no {part:?} in {error}");
    }
}

#[test]
fn a_generic_match_resumes_and_shards_like_any_other() {
    let scratch = Scratch::new();
    let play = |flags: &str| {
        scratch.run(
            0,
            &format!("match --game generic --arbiter ./pile.sh --games 12 {PLAYERS} {flags}"),
        )
    };
    play("--journal whole");
    let whole = scratch.read("whole");
    scratch.write("cut", &whole[..whole.len() / 2]);
    scratch.run(0, "match --journal cut --resume --concurrency 2");
    (1..=2).for_each(|shard| drop(play(&format!("--shard {shard}/2 --journal s{shard}"))));
    assert_eq!(scratch.games(&["cut"]), scratch.games(&["whole"]));
    assert_eq!(scratch.games(&["s1", "s2"]), scratch.games(&["whole"]));
    assert_eq!(scratch.summary(1, "report s1 s2 --min-score 1")["games"], 12);
}

#[test]
fn the_lines_of_an_opening_file_are_passed_on_as_they_are() {
    let scratch = Scratch::new();
    scratch.write("book", "\u{feff}7 Stones\r\n# none\r\nstartpos moves Again Two\r\n");
    scratch.run(0, &format!("match --game generic --openings book {PLAYERS} --log log"));
    for line in ["< position fen 7 Stones\n", "< position startpos moves Again Two\n"] {
        assert!(scratch.read("log").contains(line), "{line}");
    }
}

#[test]
fn what_needs_the_rules_is_refused() {
    let scratch = Scratch::new();
    scratch.refuse(
        &format!("match --game generic --openings balanced {PLAYERS}"),
        "a game that we know",
    );
    scratch.refuse(&format!("match --game generic --openings random:2 {PLAYERS}"), "query moves");
    scratch.refuse("match --game ttt --arbiter ./pile.sh", "--arbiter is for --game generic");
    scratch.refuse(
        "match --game generic --engine ./faulty.sh --engine ./pile.sh",
        "does not answer query",
    );
}

#[test]
fn with_no_list_from_an_arbiter_a_move_is_checked_against_the_opponents() {
    for arbiter in ["", "--arbiter './pile.sh no-moves'"] {
        let engines = "--engine './pile.sh cheat' name=cheat --engine ./pile.sh";
        let summary = Scratch::new()
            .summary(4, &format!("match --game generic --games 2 {engines} {arbiter}"));
        assert_eq!(fields(&summary, "losses faults"), json!([2, 2]));
    }
}

#[test]
fn a_gate_needs_somebody_to_check_the_first_engines_moves() {
    let scratch = Scratch::new();
    let gate = |opponent: &str| {
        format!(
            "match --game generic --engine ./pile.sh --engine '{opponent}' --each nodes=1 --min-score 0"
        )
    };
    scratch.run(0, &format!("{} --games 10", gate("./pile.sh")));
    let summary = scratch.summary(3, &gate("./pile.sh no-moves"));
    assert_eq!(fields(&summary, "games verdict"), json!([2, "undecided"]));
    assert!(summary["evidence"].to_string().contains("Nobody checked"));
}
