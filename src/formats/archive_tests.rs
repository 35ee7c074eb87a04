//! Tests of the formats that hold whole games, and of reading input that arrives in pieces.

use std::io::Read;

use super::tests::{assert_refused, encodings, outline, read};
use super::*;

/// A WTHOR file whose header says that it has `promised` games.
fn wthor(promised: u8, games: &[&[u8]]) -> Vec<u8> {
    let mut file = vec![20, 25, 1, 31, promised, 0, 0, 0, 0, 0, 0xe8, 7, 8, 0, 22, 0];
    for moves in games {
        let end = file.len() + 68;
        file.extend([13, 0, 10, 0, 26, 0, 32, 32].iter().chain(*moves));
        file.resize(end, 0);
    }
    file
}

fn refusal(name: &str, bytes: &[u8]) -> String {
    Source::from_bytes(name, bytes).unwrap_err().to_string()
}

#[test]
fn wthor_games_are_numbered_and_get_their_passes() {
    let file = wthor(4, &[&[56, 64, 33], &[], &[34, 33, 32, 22, 56, 31, 11, 13, 35], &[56, 0, 64]]);
    let found = outline("othello", &file);
    assert_eq!(found[..3], ["1: f5 d6 c3", "2: ", "3: d3 c3 b3 b2 f5 a3 a1 c1 pass e3"]);
    assert!(found[3].starts_with("file:4: move 2"), "{found:?}");
    assert!(outline("gomoku", &file)[0].contains("a game of othello"));
}

#[test]
fn a_wthor_file_that_is_cut_short_or_holds_no_games_is_named() {
    let file = wthor(2, &[&[56], &[56]]);
    assert!(refusal("f", &file[..100]).contains("promises 2 games, and it holds 1"));
    assert!(refusal("f", &file[..9]).contains("cut short"));
    let mut players = wthor(0, &[]);
    players[8] = 9;
    assert!(refusal("WTHOR.JOU", &players).contains("list of players"));
    assert!(refusal("f", b"PK\x03\x04\0").contains("xlsx"));
    assert!(refusal("f", b"\x1f\x8b\x08\0").contains("gzip"));
}

#[test]
fn sgf_is_read_along_its_main_line_whichever_way_up() {
    for game in [
        "(;FF[4]GM[2]SZ[8]C[a ;) \\] (;];B[fe](;W[df];B[cc])(;W[ff]))",
        "(\n;GM[2]AB[de][ed]AW[dd][ee]\n;B[fe]BL[9]\n;W[df];B[cc];W[resign])",
        "(;FF[4]CA[UTF-8]AP[gogui-twogtp:1.5.1]SZ[8]\nKM[0]\n;B[fd];W[dc];B[cf])",
        "(;GM[2];B[F5];W[d6];B[c3];)",
        "(;B[fe];W[df];B[cc])",
    ] {
        assert_eq!(outline("othello", game), ["1: f5 d6 c3"], "{game}");
    }
    let passes = "(;GM[2];B[dc];W[cc];B[bc];W[bb];B[fe];W[ac];B[aa];W[ca]";
    let text = format!("{passes};B[];W[ec])\n{passes};B[tt];W[ec]){passes};W[ec])(;B[f5];)");
    let found = outline("othello", &text);
    assert!(
        found.len() == 4 && found[..3].iter().all(|it| it.ends_with("c1 pass e3")),
        "{found:?}"
    );
    assert_eq!(outline("gomoku", "(;FF[4]GM[4]SZ[15];B[hh];W[ia];B[ao])"), ["1: h8 i15 a1"]);
    let set_up = &read("ttt", "(;GM[4]SZ[3]AB[aa:ba]AW[cc];W[bb])")[0];
    assert_eq!(set_up.as_ref().unwrap().board.fen(), "xx1/1o1/2o x");
}

#[test]
fn sgf_of_another_game_or_with_a_flaw_is_refused() {
    assert_refused("gomoku", "(;GM[4]SZ[19];B[hh])", "size \"19x19\"");
    assert_refused("gomoku", "(;GM[4];B[hh];B[hi])", "move 2 is played out of turn");
    assert_refused("gomoku", "(;GM[4];B[hh];W[hz])", "move 2");
    assert_refused("gomoku", "(;GM[4];B[hh];AW[aa];B[hi])", "set up after");
    assert_refused("gomoku", "(;GM[4];B[hh];W[h", "bad SGF");
    assert_refused("gomoku", &format!("(;GM[4]{})", ";".repeat(99_999)), "limit");
}

#[track_caller]
fn assert_position(game: &str, text: impl AsRef<[u8]>, fen: &str) {
    let found: Vec<_> =
        read(game, text).into_iter().map(|it| it.map(|it| it.board.fen())).collect();
    assert_eq!(found, [Ok(fen.to_owned())]);
}

#[test]
fn sgf_under_other_rules_is_refused_and_names_its_game() {
    let game = |rules: &str| format!("(;GM[4]RU[{rules}]SZ[15];B[hh])");
    for (spec, rules, found) in [
        ("gomoku", "1", "a game of gomoku:exact=true, not of gomoku"),
        ("gomoku", "Standard", "a game of gomoku:exact=true,"),
        ("gomoku:exact=true", "0", "a game of gomoku, not"),
        ("gomoku:exact=true", "Free-style", "a game of gomoku, not"),
        ("gomoku", "Renju", "a game of renju"),
        ("gomoku:exact=true", "4", "a game of renju"),
        ("gomoku", "9", "a game of caro"),
        ("gomoku", "Soosyrv-8", "a game of renju"),
        ("renju", "0", "a game of gomoku, not of renju"),
        ("gomoku", "Pente", "the rules \"Pente\""),
    ] {
        assert_refused(spec, &game(rules), found);
    }
    for (spec, rules) in [
        ("gomoku", "0"),
        ("gomoku", "Japanese"),
        ("gomoku:exact=true", "1"),
        ("renju", "4"),
        ("renju", "Renju"),
    ] {
        assert_eq!(outline(spec, game(rules)), ["1: h8"], "{rules}");
    }
}

#[test]
fn sgf_of_a_renju_editor_is_gomoku_unless_it_may_be_go() {
    for game in ["1", "5"] {
        let text = format!("(;GM[{game}]SZ[15];B[hh];W[ig];B[ii])");
        assert_eq!(outline("gomoku", text), ["1: h8 i9 i7"]);
    }
    assert_refused("gomoku:w=19,h=19", "(;GM[1]SZ[19];B[dd])", "a game of Go");
    assert_refused("gomoku", "(;GM[1];B[dd])", "a game of Go");
    assert_refused("gomoku", "(;GM[1]SZ[15]RU[Japanese];B[dd])", "a game of Go");
}

#[test]
fn sgf_with_stones_in_an_unread_property_is_refused() {
    assert_refused("gomoku", "(;GM[4]SZ[15];QPR[hh,hg];B[aa];W[bb])", "\"QPR\"");
    let harmless = "(;GM[4]SZ[15]PB[al]XY[some text];B[hh]TR[aa][bb]C[ok])";
    assert_eq!(outline("gomoku", harmless), ["1: h8"]);
}

#[test]
fn sgf_variations_do_not_count_towards_the_limit() {
    let variations = "(;W[aa];B[bb])".repeat(3000) + &"(;W[cc]".repeat(9000) + &")".repeat(9000);
    let text = format!("(;GM[4]SZ[15];B[hh](;W[ig]C[ :-) ](;B[ii])(;B[jj])){variations})");
    assert_eq!(outline("gomoku", text), ["1: h8 i9 i7"]);
}

#[test]
fn sgf_is_decoded_by_the_character_set_that_it_declares() {
    // In Shift_JIS, the second bytes of these two characters are the ASCII codes of `\` and `]`.
    let file = b"(;GM[4]CA[Shift_JIS]SZ[15]PB[\x95\x5c]PW[\x83\x5d(]C[\x95\x5c];B[hh];W[ig])";
    assert_eq!(outline("gomoku", file), ["1: h8 i9"]);
}

#[test]
fn the_files_of_edax_are_read() {
    let after_f5_d6_c3 = "8/8/2x5/3xx3/3oxx2/3o4/8/8 o";
    for moves in [";B[f5];W[d6];B[c3]", "RE[Void]B[f5];W[d6];B[c3];"] {
        let sgf = format!("(;FF[4]GM[2]SZ[8]AB[e4][d5]AW[d4][e5]PL[B]{moves})");
        assert_position("othello", sgf, after_f5_d6_c3);
    }
    let fen = "8/8/3p4/3pPP2/3pp3/4p3/8/8 w - - 0 1";
    assert_position("othello", fen, "8/8/4x3/3xx3/3xoo2/3x4/8/8 o");
    let pgn = format!("[Site \"edax\"]\n[FEN \"{fen}\"]\n\n 1. c5 *");
    assert_position("othello", pgn, "8/8/4x3/3xx3/2oooo2/3x4/8/8 x");
    let padded = [&[56, 64, 33][..], &[92; 57]].concat();
    assert_position("othello", wthor(1, &[&padded]), after_f5_d6_c3);
}

#[test]
fn an_othello_board_is_read_in_brackets_and_before_moves() {
    let cells = "---------------------------O*------*O---------------------------";
    assert_position("othello", format!("[8 {cells} *]"), "8/8/8/3ox3/3xo3/8/8/8 x");
    let obf = cells.replace('*', "X");
    for line in [
        format!("BO[8 {cells} *] f5 d6"),
        format!("{obf} X f5 d6"),
        format!("{obf} X;F5D6"),
        format!("{obf} X moves f5 d6"),
    ] {
        assert_eq!(outline("othello", &line), ["1: f5 d6"], "{line}");
    }
    assert_refused("othello", &format!("{obf} X f5 f5"), "move 2");
}

const PSQ: &str = "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,1,120\n1,15,31\npbrain-a.exe\npbrain b.exe\n-1\n2,Standard\n";

#[test]
fn a_game_of_renju_that_is_lost_by_a_forbidden_move_is_read_up_to_that_move() {
    // h9 makes two open threes.
    let sgf = "(;GM[4]SZ[15]RU[Renju];B[hh];W[aa];B[hi];W[ac];B[ig];W[ae];B[jg];W[oa];B[hg])";
    let pgn = "[Game \"renju\"]\n\nh8 a15 h7 a13 i9 a11 j9 o15 h9 0-1";
    let psq = "Piskvorky 15x15, 11:11, 0\n8,8\n1,1\n8,9\n1,3\n9,7\n1,5\n10,7\n15,1\n8,7\na\nb";
    for game in [sgf, pgn, psq] {
        assert_eq!(outline("renju", game), ["1: h8 a15 h7 a13 i9 a11 j9 o15"]);
    }
    assert_refused("renju", &sgf.replace(')', ";W[oo])"), "double three");
    assert_refused("renju", &pgn.replace("0-1", "o1 0-1"), "double three");
}

#[test]
fn a_piskvork_game_ends_where_the_names_begin() {
    assert_eq!(outline("gomoku", PSQ.repeat(2)), ["1: h8 i15 a1", "9: h8 i15 a1"]);
    assert_eq!(outline("gomoku", PSQ.replace(',', ";").replace('\n', ";;\n")), ["1: h8 i15 a1"]);
    assert_refused("gomoku:w=9,h=9", PSQ, "gomoku:w=15,h=15");
    assert_refused("gomoku", &PSQ.replace("9,1,", "9,x,"), "bad Piskvork game");
    assert_refused("gomoku", &PSQ.replace("9,1,", "9,0,"), "bad Piskvork game");
}

#[test]
fn csv_is_read_by_its_header_with_any_separator() {
    let table = "Club games, 2024\n\n,Opening,Game Moves,note\n0,Tiger,f5d6,\"two\nlines\"\n,,,\n,?,\"['f5', 'f6']\"\n";
    for separator in [",", ";", "\t", "|"] {
        for bytes in encodings(&table.replace(", ", " ").replace(',', separator)) {
            assert_eq!(outline("othello", bytes), ["4: f5 d6", "7: f5 f6"], "{separator}");
        }
    }
    assert_eq!(
        outline("connect", "sep=;\nmoves;score\n445;3\n\"=\"\"44\"\"\";1"),
        ["3: 4 4 5 = 3", "4: 4 4 = 1"]
    );
    assert_eq!(outline("connect", "moves\n4,4,5\nmoves\n44"), ["2: 4 4 5", "4: 4 4"]);
    assert_eq!(outline("connect", "id,moves\n1,445.0"), ["2: 4 4 5"]);
    let with_fens = "fen,moves\n3/1x1/3 o,a1\n3/1x1/o2 x,b2 a1\n,c3";
    assert_eq!(outline("ttt", with_fens), ["2: a1", "3: b2 a1", "4: c3"]);
    assert_eq!(outline("othello", "startpos,moves,f5\nmoves,f5"), ["1: f5", "2: f5"]);
}

#[test]
fn a_csv_row_that_could_be_misread_is_refused() {
    for (table, cause) in [
        ("id,moves\n1,4,4,5", "the row has 4 cells, and the header 2"),
        ("id,moves\n1", "the row has 1 cells"),
        ("id,moves\n1,\"44", "never closed"),
        ("id,moves\n1,4.45321E+17", "rounded the moves"),
        ("id;moves\n1;4,45321E+17", "rounded the moves"),
        ("id,moves\nTotal,", "write startpos"),
        ("Game,Record\n1,4453", "may each hold"),
        ("Game,Columns\n1,4453\n2,44", "numbers or single moves"),
        ("Ply,Move\n1,4\n2,4", "numbers or single moves"),
        ("moves,bm\n4455,9", "in the answer"),
        ("moves,score\n4455,0.35", "not a whole number"),
        ("id,moves,,\n1,4,4,5", "the row has 4 cells, and the header 2"),
    ] {
        let found = outline("connect", table);
        assert!(
            found.len() == 1 && found[0].starts_with("file:") && found[0].contains(cause),
            "{found:?}"
        );
    }
}

/// A reader that returns one byte at a time.
struct Trickle(std::vec::IntoIter<u8>);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        Ok(self.0.next().map(|byte| buffer[0] = byte).map_or(0, |()| 1))
    }
}

#[test]
fn a_file_that_trickles_in_is_read_as_a_whole_one() {
    let othello = "f5 # \u{e9}\n\n[Round \"1\"]\n1. f5 {1-0\n} d6\n*\n(;GM[Othello]\nB[f5];)\n(\n;GM[2]\n;B[fe]\n)\nzz\nid,moves\n\"a\nb\",d3";
    let files =
        encodings(othello).into_iter().chain([wthor(2, &[&[56], &[34]])]).map(|it| ("othello", it));
    for (game, bytes) in files.chain([("gomoku", PSQ.repeat(2).into())]) {
        let board = Board::new(game).unwrap();
        let plain = |read: Result<Record, LineError>| read.map(|it| (it.line, it.moves));
        let whole: Vec<_> = read(game, &bytes).into_iter().map(plain).collect();
        let stream = Stream::new("file", Trickle(bytes.into_iter()));
        assert!(whole.len() > 1);
        assert_eq!(Records::of_stream(stream, &board).map(plain).collect::<Vec<_>>(), whole);
    }
}
