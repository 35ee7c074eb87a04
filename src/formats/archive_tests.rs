//! The formats in which people keep whole games, and reading as the bytes arrive.

use std::io::Read;

use super::tests::{assert_refused, encodings, outline, read};
use super::*;

/// A WTHOR file whose header promises `promised` games.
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
    assert_refused("gomoku", "(;GM[1]SZ[15];B[hh])", "a game of Go");
    assert_refused("gomoku", "(;GM[4]SZ[19];B[hh])", "size \"19x19\"");
    assert_refused("gomoku", "(;GM[4];B[hh];B[hi])", "move 2 is played out of turn");
    assert_refused("gomoku", "(;GM[4];B[hh];W[hz])", "move 2");
    assert_refused("gomoku", "(;GM[4];B[hh];AW[aa];B[hi])", "set up after");
    assert_refused("gomoku", "(;GM[4];B[hh];W[h", "bad SGF");
    assert_refused("gomoku", &format!("(;GM[4]{})", ";".repeat(99_999)), "limit");
}

const PSQ: &str = "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,1,120\n1,15,31\npbrain-a.exe\npbrain b.exe\n-1\n2,Standard\n";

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
        ["3: 4 4 5", "4: 4 4"]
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
        ("id,moves,,\n1,4,4,5", "the row has 4 cells, and the header 2"),
    ] {
        let found = outline("connect", table);
        assert!(
            found.len() == 1 && found[0].starts_with("file:") && found[0].contains(cause),
            "{found:?}"
        );
    }
}

/// Gives a byte at a time.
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
