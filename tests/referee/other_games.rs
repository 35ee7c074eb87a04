//! Engines that speak their own game's protocol, think on their opponent's time, or expect an
//! illegal line.

use serde_json::json;

use crate::support::{Scratch, fields};

const PILE: &str = "match --game generic --arbiter ./pile.sh --games 2 --openings none --log log";

/// The lines that the log shows were sent to the engine `name`.
fn sent(scratch: &Scratch, name: &str) -> Vec<String> {
    let log = scratch.read("log");
    let own = log.lines().filter(|line| line.contains(&format!(" {name}[")));
    own.filter_map(|line| Some(line.split_once("] < ")?.1.to_owned())).collect()
}

#[test]
fn the_first_player_has_wtime_under_uci_and_btime_under_uai() {
    let scratch = Scratch::new();
    let engines = "--engine ./count.sh name=a proto=uai tc=1000 --engine ./count.sh name=b proto=uci tc=2000+3";
    let summary = scratch.summary(0, &format!("{PILE} {engines} --journal j"));
    assert_eq!(fields(&summary, "wins losses faults"), json!([1, 1, 0]));
    let [a, b] = ["a", "b"].map(|name| sent(&scratch, name));
    let first_go = |lines: &[String]| lines.iter().find(|it| it.starts_with("go")).unwrap().clone();
    assert_eq!(first_go(&a), "go wtime 2003000 btime 1000000 winc 3000 binc 0");
    assert!(first_go(&b).ends_with(" btime 2003000 winc 0 binc 3000"), "{b:?}");
    assert!(a[0] == "uai" && a.contains(&"uainewgame".to_owned()), "{a:?}");
    let replayed = scratch.run(0, "replay j --index 0 --name a").stdout;
    let replayed: Vec<&str> = replayed.lines().collect();
    assert_eq!(replayed, a[..replayed.len()]);
}

#[test]
fn a_chess_engine_gets_a_fen_for_a_line_of_epd() {
    const BOARD: &str = "7k/8/6K1/8/8/8/8/R7 w - -";
    let scratch = Scratch::new();
    let command = PILE.replace("generic", "generic:chess").replace("none", "book");
    for (rest, sent_rest) in [
        ("", "0 1"),
        (r#"bm Ra8; c0 "two moves; hmvc 5;";"#, "0 1"),
        ("hmvc 12; fmvn 40;", "12 40"),
        ("3 9; id x;", "3 9"),
        ("3 9 moves One", "3 9 moves One"),
    ] {
        scratch.write("book", format!("{BOARD} {rest}\n"));
        let engines = "--engine name=a --engine name=b --each cmd=./count.sh proto=uci nodes=1";
        scratch.run(0, &format!("{command} {engines}"));
        let lines = [sent(&scratch, "a"), sent(&scratch, "b")].concat();
        assert!(lines.contains(&format!("position fen {BOARD} {sent_rest}")), "{lines:?}");
    }
}

#[test]
fn a_gtp_engine_is_told_each_move_and_may_answer_in_capitals() {
    let scratch = Scratch::new();
    scratch.write("book", "startpos moves Two One Two\n");
    let engines = "--engine ./count.sh name=a proto=gtp option.boardsize=9 --engine ./count.sh name=b proto=uci";
    let command = format!("{} {engines} --each movetime=60000", PILE.replace("none", "book"));
    scratch.run(0, &format!("{command} --journal j"));
    assert_eq!(scratch.games(&["j"])[0]["moves"][4], "One");
    let lines = sent(&scratch, "a").join(";").to_lowercase();
    let game = "clear_board;play black two;play white one;play black two;play white one;time_left";
    assert!(lines.contains(";boardsize 9;") && lines.contains(game), "{lines}");
    scratch.refuse(&format!("{command} option.komi=7"), "komi 7");
}

#[test]
fn engines_that_cannot_be_asked_for_the_rules_need_an_arbiter() {
    let engines = "--engine ./count.sh --engine ./count.sh --each proto=uci";
    Scratch::new().refuse(&format!("match --game generic {engines}"), "--arbiter");
}

#[test]
fn a_pondering_engine_is_told_of_a_hit_and_stopped_after_a_miss() {
    // In the two games an engine makes 30 moves. It does not ponder after its last in either game,
    // nor on the one Two that would end a game.
    for (oddity, hits, stops) in [("right", 28, 0), ("wrong", 0, 27), ("wild", 0, 0)] {
        let scratch = Scratch::new();
        let engines =
            format!("--engine './count.sh {oddity}' name=a ponder=on --engine ./count.sh name=b");
        scratch.run(0, &format!("{PILE} {engines} --each proto=uci tc=1000"));
        let lines = sent(&scratch, "a");
        let count = |start: &str| lines.iter().filter(|line| line.starts_with(start)).count();
        let counts =
            ["go ponder", "ponderhit", "stop", "setoption name Ponder value true"].map(count);
        assert_eq!(counts, [hits + stops, hits, stops, 1], "{oddity}");
        assert!(!sent(&scratch, "b").concat().contains("ponder"));
    }
}

#[test]
fn our_engine_ponders_and_expects_only_legal_lines() {
    for (game, proto) in [("othello", "plyline"), ("connect", "uci")] {
        let scratch = Scratch::new();
        let each = format!("--each 'cmd=./plyline --hash 1' proto={proto} nodes=2000 ponder=on");
        let command =
            format!("match --game {game} --engine name=a --engine name=b {each} --games 2");
        let summary = scratch.summary(0, &format!("{command} --seed 1 --log log"));
        assert_eq!(fields(&summary["engines"][0], "faults bad_pvs"), json!([0, 0]));
        assert!(scratch.read("log").contains("< go ponder"), "{game}");
    }
}

#[test]
fn lines_with_an_illegal_move_are_counted_and_the_first_is_shown() {
    let scratch = Scratch::new();
    let engines =
        "--engine './count.sh dreamer' name=a --engine ./count.sh name=b --each proto=uci nodes=1";
    let summary = scratch.summary(0, &format!("{PILE} {engines} --journal j"));
    // The last line of each game reaches the end of the game before its illegal move.
    assert_eq!([0, 1].map(|place| summary["engines"][place]["bad_pvs"].clone()), [28, 0]);
    assert!(summary["notes"].to_string().contains("game 0, move 1: "), "{summary}");
    assert!(summary["notes"].to_string().contains("in pv One One Three"));
    assert_eq!(scratch.summary(0, "report j"), summary);
}

#[test]
fn the_players_of_any_pgn_are_rated_by_its_tags() {
    let scratch = Scratch::new();
    let game = |white: &str, black: &str, result: &str| {
        format!(
            "[Event \"?\"]\r\n[White \"{white}\"]\r\n[Black \"{black}\"]\r\n[Result \"{result}\"]\r\n\r\n\
             1. e4 {{a note\r\n[%clk 0:01]}} (1. d4) e5 {result}\r\n\r\n"
        )
    };
    let four = [game("A", "B", "1-0"), game("B", "A", "0-1"), game("B", "A", "1/2-1/2").repeat(2)];
    let games = four.concat().repeat(250) + &game("A", "C", "*");
    scratch.write("games.pgn", format!("\u{feff}{games}"));
    let summary = scratch.summary(0, "ratings games.pgn --anchor B=2000");
    let best = &summary["ratings"][0];
    assert_eq!(fields(best, "name games wins draws losses"), json!(["A", 1000, 500, 500, 0]));
    // A score of 75 % is 190.85 Elo.
    assert!((best["elo"].as_f64().unwrap() - 2190.85).abs() < 0.5, "{best}");
    assert!((summary["pairings"][0]["elo"].as_f64().unwrap() - 190.85).abs() < 0.01, "{summary}");
    scratch.write("bad.pgn", game("A", "B", "1-0") + &game("A", "B", "2-0"));
    scratch.refuse("ratings bad.pgn", "bad.pgn:9: the result");
    scratch.refuse("ratings games.pgn data/format-1.jsonl", "not PGN");
}

#[test]
fn names_in_latin_1_stay_apart_and_a_pgn_given_twice_counts_once() {
    let scratch = Scratch::new();
    let game = |white: &[u8]| {
        [b"[White \"", white, b"\"]\n[Black \"B\"]\n[Result \"1-0\"]\n\n1-0\n\n"].concat()
    };
    scratch.write(
        "old.pgn",
        [&b"M\xfcller"[..], b"M\xf6ller", "Müller".as_bytes()].map(game).concat(),
    );
    let summary = scratch.summary(0, "ratings old.pgn ./old.pgn");
    assert_eq!(
        [0, 1, 2].map(|rank| fields(&summary["ratings"][rank], "name games")),
        [json!(["Müller", 2]), json!(["Möller", 1]), json!(["B", 3])]
    );
}
