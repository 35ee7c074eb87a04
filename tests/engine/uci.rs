//! The UCI dialect.

use crate::process::{Run, answers, assert_lines, fits, plyline, transcript};

fn in_variant(variant: &str, commands: &str) -> Vec<String> {
    let lines = transcript(format!(
        "uci\nsetoption name UCI_Variant value {variant}\nucinewgame\n{commands}\n"
    ));
    lines.into_iter().skip_while(|line| line != "uciok").skip(1).collect()
}

#[test]
fn a_fen_with_pieces_in_reserve_is_read() {
    let lines =
        in_variant("tictactoe", "position fen 3/pp1/PP1[PPPpp] w - - 0 3\nquery fen\ngo depth 2");
    assert_eq!(lines[0], "response 3/oo1/xx1 x");
    assert_eq!(lines.last().unwrap(), "bestmove P@c1");
    let lines = in_variant("gomokufreestyle", "position startpos moves P@o15\nquery fen");
    assert_lines(&lines, &["response 14x/15/... o"]);
}

#[test]
fn mate_counts_moves_and_a_line_names_where_each_stone_lands() {
    // An open pair on the bottom row: either end wins, on White's second move.
    let lines = in_variant(
        "cfour",
        "position startpos moves P@c1 P@c2 P@d1 P@d2\ngo depth 6 searchmoves P@e1",
    );
    assert!(fits(&lines[lines.len() - 2], "info ...score mate 2 ... pv P@e1..."), "{lines:#?}");
    let lines = in_variant(
        "cfour",
        "setoption name Agent value minimax\n\
        position startpos moves P@d1 P@a1 P@d2 P@a2 P@d3\ngo depth 4 searchmoves P@a3",
    );
    assert!(fits(&lines[lines.len() - 2], "info ...score mate -1 ... pv P@a3 P@d4"), "{lines:#?}");
}

#[test]
fn an_unknown_variant_is_refused() {
    for variant in ["chess", "renju"] {
        let lines =
            answers(format!("uci\nsetoption name UCI_Variant value {variant}\nquery game\n"));
        assert_lines(&lines[lines.len() - 2..], &["info string error: ...", "response connect"]);
    }
}

#[test]
fn the_game_flag_sets_the_default_variant() {
    let run = Run::of(plyline(&["--game", "ttt"]), "uci\n");
    assert!(
        run.stdout.contains("option name UCI_Variant type combo default tictactoe var"),
        "{run:?}"
    );
}

#[test]
fn unknown_words_are_ignored_and_the_rest_is_read() {
    for go in ["go mate 3 searchmoves P@a1 depth 2", "joho go searchmoves P@a1 mate 3 depth 2"] {
        let mut lines = in_variant("cfour", &format!("isready now\n{go}"));
        lines.retain(|line| !line.starts_with("info depth"));
        assert_eq!(lines, ["readyok", "bestmove P@a1"]);
    }
}

#[test]
fn the_handshake_may_follow_other_commands() {
    let lines = answers("isready\nsetoption name Hash value 2\nuci\ngo depth 1\n");
    assert_eq!(lines[0], "readyok");
    assert_lines(&lines[lines.len() - 2..], &["uciok", "bestmove P@d1"]);
}

#[test]
fn six_in_a_row_win_only_freestyle_gomoku() {
    let six = "position startpos moves a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1\nquery result";
    assert_eq!(in_variant("gomokufreestyle", six), ["response p1win"]);
    assert_eq!(in_variant("gomoku", six), ["response none"]);
}
