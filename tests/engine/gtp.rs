//! The GTP dialect.

use crate::process::{BEFORE_A_PASS, WIPEOUT, assert_lines, transcript};

/// The responses, each without the blank line that must close it.
fn responses(commands: &str) -> Vec<String> {
    let output = transcript(commands).join("\n") + "\n";
    assert!(output.ends_with("\n\n"), "{output:?}");
    output.split_terminator("\n\n").map(str::to_owned).collect()
}

/// The responses to `commands`, after `moves` have been played by each side in turn.
fn after(moves: &str, commands: &str) -> Vec<String> {
    let count = moves.len() / 2;
    let plays: String = (0..count)
        .map(|n| format!("play {} {}\n", ["b", "w"][n % 2], &moves[2 * n..][..2]))
        .collect();
    let mut all = responses(&format!("time_settings 0 0.01 1\n{plays}{commands}"));
    assert!(all[..=count].iter().all(|response| response == "= "), "{all:?}");
    all.split_off(count + 1)
}

#[test]
fn a_controller_can_ask_what_the_engine_is() {
    let input = "# hello\n1 protocol_version\nname\nknown_command undo\nknown_command dance\n7 dance\n\
        list_games\nset_game Othello\nset_game Go\nboardsize 19\nkomi 0.0\nplay b\nquit\nname\n";
    let expected = [
        "=1 2",
        "= plyline",
        "= true",
        "= false",
        "?7 unknown command",
        "= Othello",
        "= ",
        "? ...",
        "? unacceptable size",
        "= ",
        "? syntax error",
        "= ",
    ];
    assert_lines(&responses(input), &expected);
}

#[test]
fn a_forced_pass_may_be_played_generated_or_left_out() {
    for (commands, expected) in [
        ("play black PASS\ngogui-rules_side_to_move", &["= ", "= white"][..]),
        ("genmove b\ngogui-rules_side_to_move", &["= pass", "= white"]),
        ("reg_genmove b\ngogui-rules_legal_moves", &["= pass", "= pass"]),
        ("genmove w\nundo\ngogui-rules_legal_moves", &["= ...", "= ", "= pass"]),
        ("play w d4\ngogui-rules_side_to_move", &["? illegal move", "= black"]),
    ] {
        assert_lines(&after(BEFORE_A_PASS, commands), expected);
    }
}

#[test]
fn a_move_out_of_turn_or_an_unforced_pass_is_refused() {
    let expected = ["? illegal move", "? illegal move", "? ...", "? cannot undo", "? cannot score"];
    assert_lines(&responses("play w d3\nplay b pass\ngenmove w\nundo\nfinal_score\n"), &expected);
}

#[test]
fn a_finished_game_is_passed_out_scored_and_taken_back() {
    let commands =
        "genmove w\nplay b pass\nfinal_score\nundo\nundo\nfinal_score\nundo\nfinal_score";
    let expected = ["= pass", "= ", "= B+64", "= ", "= ", "= B+64", "= ", "? cannot score"];
    assert_lines(&after(&WIPEOUT.concat(), commands), &expected);
}

#[test]
fn only_genmove_plays_its_move() {
    let commands = "reg_genmove b\ngogui-rules_side_to_move\ngenmove b\ngogui-rules_side_to_move\nclear_board\nundo";
    assert_lines(
        &after("", commands),
        &["= ...", "= black", "= ...", "= white", "= ", "? cannot undo"],
    );
}

#[test]
fn time_left_overrides_the_settings() {
    assert_lines(
        &responses("time_settings 9999999 0 0\ntime_left b 0 0\ngenmove b\n"),
        &["= ", "= ", "= ..."],
    );
}

#[test]
fn gogui_gets_the_board_with_row_one_at_the_bottom() {
    let board = after("d3", "gogui-rules_board\ngogui-rules_legal_moves");
    let rows = "........\n........\n........\n...XO...\n...XX...\n...X....\n........\n........";
    assert_eq!(board, [format!("= \n{rows}"), "= C3 E3 C5".to_owned()]);
}
