//! Thinking on the opponent's time.

use crate::process::{Session, answers, assert_lines, fits};

const WIN_IN_ONE: &str = "newgame ttt\nposition startpos moves a1 a2 b1 b2";

#[test]
fn a_reply_is_named_only_while_ponder_is_true_and_the_game_goes_on() {
    let ponder = |value| format!("setoption name Ponder value {value}");
    let commands = format!(
        "uci\n{}\ngo depth 2\n{WIN_IN_ONE}\ngo depth 2\nnewgame connect\n{}\ngo depth 2",
        ponder(true),
        ponder(false)
    );
    let lines = answers(commands);
    let expected = ["bestmove P@d1 ponder P@...", "bestmove P@c1", "bestmove P@d1"];
    assert_lines(&lines[lines.len() - 3..], &expected);
}

#[test]
fn no_move_comes_before_ponderhit_or_stop_whatever_the_limit() {
    for (position, limit) in [
        ("newgame othello", "movetime 0"),
        ("newgame othello", "p1time 1 p2time 1"),
        ("newgame othello", "depth 1"),
        (WIN_IN_ONE, "movetime 3600000"),
    ] {
        for ending in ["ponderhit", "stop"] {
            let mut engine = Session::start(&["--hash", "1"]);
            engine.send(&format!("{position}\ngo ponder {limit}"));
            engine.until("info depth 1 ...");
            engine.send("isready");
            assert!(!engine.until("readyok").iter().any(|line| fits(line, "bestmove...")));
            engine.send(ending);
            assert_ne!(engine.until("bestmove ...").pop().unwrap(), "bestmove none");
            engine.close_input();
            assert_eq!(engine.until_exit(), [""; 0]);
        }
    }
}

#[test]
fn after_a_hit_the_search_goes_on_to_its_limit() {
    let mut engine = Session::start(&["--hash", "1"]);
    engine.send("go ponder depth 7\nponderhit");
    let lines = engine.until("bestmove ...");
    assert!(fits(&lines[lines.len() - 2], "info depth 7 ..."), "{lines:#?}");
}

#[test]
fn a_stray_ponderhit_ends_nothing_and_the_end_of_input_ends_pondering() {
    let lines = answers("ponderhit\ngo depth 1\nponderhit\ngo ponder movetime 3600000");
    assert_lines(&lines, &["bestmove ...", "bestmove ..."]);
}
