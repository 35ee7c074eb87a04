//! The NBoard dialect.

use crate::process::{BEFORE_A_PASS, Session, WIPEOUT, assert_lines, fits, transcript};

const START: &str = "BO[8 ---------------------------O*------*O--------------------------- *]";

fn set_game(tags: &str, moves: &str) -> String {
    let moves: String = (0..moves.len() / 2)
        .map(|n| format!("{}[{}]", ["B", "W"][n % 2], &moves[2 * n..][..2]))
        .collect();
    format!("set game (;GM[Othello]PC[NBoard]{tags}TY[8]{START}{moves};)")
}

fn lines_starting(prefix: &str, commands: &str) -> Vec<String> {
    let lines = transcript(format!("nboard 2\nset depth 3\n{commands}\n"));
    lines.into_iter().filter(|line| line.starts_with(prefix)).collect()
}

#[test]
fn go_names_a_move_without_playing_it() {
    let game = set_game("", BEFORE_A_PASS);
    let lines = lines_starting("===", &format!("{game}\ngo\ngo\nmove PA//0.1\ngo"));
    assert_lines(&lines, &["=== PA/...", "=== PA/...", "=== ..."]);
    assert!(!lines[2].contains("PA"));
    assert_lines(
        &lines_starting("===", &format!("{}\ngo", set_game("", &WIPEOUT.concat()))),
        &["=== PA/..."],
    );
}

#[test]
fn hint_evaluates_as_many_moves_as_asked() {
    let lines = lines_starting("search", &format!("{}\nhint 3", set_game("", "F5")));
    let mut moves: Vec<_> =
        lines.iter().filter(|line| line.ends_with(" 0 3")).map(|line| &line[7..9]).collect();
    moves.sort_unstable();
    moves.dedup();
    assert_eq!(moves, ["D6", "F4", "F6"]);
}

#[test]
fn a_solved_ending_is_reported_as_exact() {
    let board = "--O*-OO---OOOO-*-OOOO-O*-OOOOO***OO**O**-OOOOOO**O**-O-*O--***** *";
    let lines = lines_starting(
        "search",
        &format!("set depth 30\nset game (;GM[Othello]BO[8 {board}];)\nhint 1"),
    );
    assert!(fits(lines.last().unwrap(), "search G7... 32.00 0 100%"), "{lines:#?}");
}

#[test]
fn ping_stops_a_search_and_nothing_follows_pong() {
    let mut engine = Session::start(&[]);
    engine.send("nboard 2\nset depth 60\nhint 2");
    engine.until("search ...");
    engine.send("ping 7\nwhatever else\nlearn\nquit");
    engine.until("pong 7");
    assert_eq!(engine.until_exit(), ["learned"]);
}

#[test]
fn go_keeps_within_what_is_left_of_the_clock() {
    let game = set_game("TI[99:00:00]", "");
    let lines =
        lines_starting("===", &format!("set depth 60\n{game}\nmove F5//356399.5\nmove D6\ngo"));
    assert_eq!(lines.len(), 1);
}

#[test]
fn nothing_is_played_in_a_rejected_game() {
    let lines = transcript(format!("nboard 2\n{}\ngo\n", set_game("", "F5F5")));
    assert_lines(
        &lines,
        &["set myname plyline", "status error: ...occupied...", "status error: ..."],
    );
}

#[test]
fn analyze_evaluates_every_position_for_its_mover_and_leaves_the_game_as_it_was() {
    let game = set_game("", &WIPEOUT[..8].concat());
    let lines = lines_starting("analysis", &format!("{game}\nmove C5\nanalyze\nanalyze"));
    assert_eq!(lines.len(), 20);
    assert_lines(&lines[..2], &["analysis 9 -64.00", "analysis 8 64.00"]);
    assert_lines(&lines[9..11], &["analysis 0 ...", "analysis 9 -64.00"]);
}
