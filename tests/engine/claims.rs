//! What the engine claims of its lines, how it plays when lost, and what small jobs cost.

use crate::process::{Run, assert_lines, fits, plyline, solve, transcript};

/// An Othello ending of 18 empty cells, worth -12.
const ENDING: &str =
    "f5d6c4g5c6c5d7d3b4c3e3b5f6f3c2a4d2b6b3e2a3c7g6f4c8a2e6c1a6d8e8e7f8g4f7h6d1e1g3f2h4h5";

fn search(game: &str, moves: &str, commands: &str) -> Vec<String> {
    transcript(format!("newgame {game}\nposition startpos moves {moves}\n{commands}\n"))
}

fn summary(lines: &[String]) -> &str {
    &lines[lines.len() - 2]
}

fn number(line: &str, name: &str) -> i64 {
    line.split(' ').skip_while(|&word| word != name).nth(1).unwrap().parse().unwrap()
}

fn pv_length(line: &str) -> usize {
    line.split_once(" pv ").unwrap().1.split(' ').count()
}

#[test]
fn a_selective_solve_is_told_from_a_proof() {
    let lines = search("othello", ENDING, "go depth 18");
    let to_the_end: Vec<_> = lines.iter().filter(|line| fits(line, "info depth 18 ...")).collect();
    assert!((1..100).contains(&number(to_the_end[0], "certainty")), "{lines:#?}");
    assert!(fits(summary(&lines), "...score cp -1200 nodes ... certainty 100 pv ..."));
    assert!(!lines[0].contains("certainty"));
    let lines = transcript(format!(
        "uci\nnewgame othello\nposition startpos moves {ENDING}\ngo depth 18\n"
    ));
    assert!(summary(&lines).contains("cp -1200") && !lines.concat().contains("certainty"));
}

#[test]
fn an_ending_too_large_to_prove_is_searched_past_its_end_but_reported_within_it() {
    // FFO position 40 has 20 empty cells. Its only best move is a2, worth +38.
    let board = "O--OOOOX-OOOOOOXOOXXOOOXOOXOOOXXOOOOOOXX---OOOOX----O--X-------- X";
    let lines = transcript(format!("newgame othello\nposition fen {board}\ngo nodes 300000\n"));
    assert!(
        fits(summary(&lines), "info depth 20 ...cp 3800 ... certainty 50 pv a2..."),
        "{lines:#?}"
    );
    let mut infos = lines.iter().filter(|line| line.starts_with("info depth"));
    assert!(infos.all(|line| number(line, "seldepth") <= 20), "{lines:#?}");
}

#[test]
fn nboard_says_100_percent_only_of_a_proof() {
    let moves: String = ENDING
        .as_bytes()
        .chunks(2)
        .map(|mv| format!("move {}\n", str::from_utf8(mv).unwrap()))
        .collect();
    let lines = transcript(format!("nboard 2\nset depth 20\n{moves}hint 1\n"));
    let (exact, selective): (Vec<_>, Vec<_>) =
        lines.iter().filter(|line| line.ends_with('%')).partition(|line| line.ends_with(" 100%"));
    assert!(!selective.is_empty() && !exact.is_empty(), "{lines:#?}");
    assert!(exact.iter().all(|line| line.contains(" -12.00 ")), "{lines:#?}");
}

#[test]
fn no_estimate_follows_a_proof_that_every_move_loses() {
    let moves = "17666643444764146333777311433767";
    let lines = search("connect:w=9,h=7", moves, "go nodes 5000 searchmoves 2 5");
    let mut from_the_proof = lines.iter().skip_while(|line| !line.contains("score mate -"));
    assert!(from_the_proof.next().is_some(), "{lines:#?}");
    assert!(from_the_proof.all(|line| !line.contains("score cp")), "{lines:#?}");
}

#[test]
fn the_move_that_replaces_a_refuted_favourite_has_a_line() {
    for nodes in [20, 300, 2000] {
        for moves in ["5777544444174897784555718881155", "17666643444764146333777311433767"] {
            let lines = search("connect:w=9,h=7", moves, &format!("go nodes {nodes}"));
            let best = lines.last().unwrap().split(' ').nth(1).unwrap();
            assert!(summary(&lines).contains(&format!(" pv {best}")), "{lines:#?}");
        }
    }
}

#[test]
fn a_mate_that_may_not_be_the_quickest_is_a_bound() {
    let lines = transcript("newgame ttt:w=15,h=1,n=3\nposition fen ooxox9x x\ngo depth 1\n");
    assert!(
        fits(summary(&lines), "...score mate ... lowerbound ... certainty 100 pv ..."),
        "{lines:#?}"
    );
}

/// Allis: the middle column wins, its neighbours draw, and the rest lose.
#[test]
fn what_the_book_proves_holds_on_every_line() {
    for count in [2, 7] {
        let lines =
            search("connect", "", &format!("setoption name MultiPV value {count}\ngo nodes 20000"));
        assert_eq!(lines.last().unwrap(), "bestmove 4");
        for line in &lines[..lines.len() - 1] {
            let expected = match number(line, "pv") {
                4 => "...multipv 1 score mate 41 lowerbound ... certainty 100 ...",
                3 | 5 => "...score cp 0 nodes ... certainty 100 ...",
                _ => "...score mate -... upperbound ... certainty 100 ...",
            };
            assert!(fits(line, expected), "{line}");
        }
    }
}

#[test]
fn a_mate_has_a_whole_line_and_the_depth_that_was_searched() {
    let lines =
        search("connect", "226744515337", "setoption name ProofBook value false\ngo depth 42");
    assert_eq!((number(summary(&lines), "mate"), pv_length(summary(&lines))), (17, 17));
    for limit in ["depth 1", "nodes 200000"] {
        let lines = search("gomoku", "h8 a1 i8 o1 j8 a15", &format!("go {limit}"));
        let line = summary(&lines);
        assert_eq!((number(line, "mate"), pv_length(line)), (3, 3), "{line}");
        assert!(number(line, "seldepth") < 10, "{line}");
    }
}

#[test]
fn a_lost_side_still_blocks() {
    for (game, moves, blocks) in [
        ("connect", "4 4 3 3 5", ["2", "6"]),
        ("connect:w=10,h=8", "5 5 6 6 7", ["4", "8"]),
        ("gomoku", "h8 a1 i8 o1 j8 a15 k8", ["g8", "l8"]),
    ] {
        for limit in ["nodes 0", "depth 1", "depth 6", "nodes 3000", "nodes 50000"] {
            let lines = search(game, moves, &format!("go {limit}"));
            let mv = lines.last().unwrap().strip_prefix("bestmove ").unwrap();
            assert!(blocks.contains(&mv), "{game} {limit}: {mv}");
        }
    }
}

#[test]
fn the_loser_blocks_in_a_proven_line_too() {
    let lines = search(
        "connect",
        "4 4 3 3",
        "setoption name ProofBook value false\ngo depth 9 searchmoves 5",
    );
    assert!(["pv 5 2 6", "pv 5 6 2"].iter().any(|pv| summary(&lines).ends_with(pv)), "{lines:#?}");
}

#[test]
fn no_time_is_spent_among_equivalent_moves() {
    for agent in ["best", "minimax", "mcts"] {
        for game in ["quarto:squares=true", "othello"] {
            let commands =
                format!("setoption name Agent value {agent}\ngo p1time 8000 p2time 8000");
            let lines = search(game, "", &commands);
            assert!(number(summary(&lines), "nodes") < 100, "{agent} {game}: {lines:#?}");
        }
    }
}

#[test]
fn many_lines_cost_one_pass_over_the_moves() {
    let lines = search("ttt:w=19,h=19,n=5", "", "setoption name MultiPV value 361\ngo depth 1");
    assert!(lines.iter().any(|line| line.contains("multipv 361 ")));
    assert!(number(summary(&lines), "nodes") < 2 * 361);
}

#[test]
fn a_board_with_no_room_for_a_line_is_a_draw_at_once() {
    for game in ["connect:w=7,h=6,n=8", "connect:w=12,h=12,n=13", "ttt:w=9,h=9,n=10"] {
        let row = &solve(game, &[], "startpos\n").json_lines()[0];
        assert_eq!(row["result"], "draw", "{game}");
        let lines = search(game, "", "go nodes 100000");
        assert!(fits(summary(&lines), "...score cp 0 ... certainty 100 ..."), "{game}");
    }
}

#[test]
fn a_dialect_for_othello_refuses_another_game() {
    let output = |input: &str| -> Vec<String> {
        let run = Run::of(plyline(&["--game", "connect"]), input);
        run.stdout.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect()
    };
    let refusal = "? GTP carries only othello, not connect";
    assert_lines(
        &output("name\ngenmove black\nplay b f5\nset_game Othello\nplay b f5\n"),
        &["= plyline", refusal, refusal, "= ", "= "],
    );
    assert_lines(
        &output("nboard 2\ngo\nping 1\n"),
        &["set myname plyline", "status error: NBoard carries only othello, not connect", "pong 1"],
    );
}
