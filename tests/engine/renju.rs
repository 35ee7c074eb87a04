//! Renju's forbidden moves, and the threat search of `solve` and `analyze`.

use serde_json::json;

use crate::process::{Run, answers, plyline, solve};

/// The fen of the stones on these cells.
fn fen(black: &str, white: &str, side: char) -> String {
    let cell = |column: u8, row: u8| {
        let name = format!("{}{row}", char::from(b'a' + column));
        let has = |stones: &str| stones.split(' ').any(|stone| stone == name);
        [(has(black), 'x'), (has(white), 'o'), (true, '.')].into_iter().find(|it| it.0).unwrap().1
    };
    let rows: Vec<String> =
        (1..=15).rev().map(|row| (0..15).map(|column| cell(column, row)).collect()).collect();
    format!("{} {side}", rows.join("/"))
}

fn query(fen: &str, what: &str) -> String {
    let line = answers(format!("newgame renju\nposition fen {fen}\nquery {what}")).pop().unwrap();
    line.strip_prefix("response").unwrap().trim().to_owned()
}

#[test]
fn black_may_not_make_an_overline_a_double_four_or_a_double_three() {
    for (black, white, foul) in [
        ("f8 g8 h9 h10", "", Some("double three")),
        ("f8 g8 h9 h10", "e8", None),
        ("e8 f8 g8 h9 h10 h11", "d8 h12", Some("double four")),
        ("e8 g8 i8 k8", "", Some("double four")),
        ("e8 f8 g8 i8 j8", "", Some("overline")),
        // A four and a three are allowed, and so is any foul that also makes five.
        ("e8 f8 g8 h9 h10", "d8", None),
        ("e8 f8 g8 i8 j8 h9 h10 h11 h12", "", None),
        // The row is no three: either stone that makes it a four leaves room for an overline only.
        ("f8 g8 c8 k8 h9 h10", "", None),
        // The row's only straight four is on i8, which would make two fours. So the three is false.
        ("f8 g8 h9 h10 i4 i5 i6", "d8 i3", None),
        ("f8 g8 h9 h10 i4 i5", "d8 i3", Some("double three")),
    ] {
        let fen = fen(black, white, 'x');
        let has_h8 = |what| query(&fen, what).split(' ').any(|cell| cell == "h8");
        assert_eq!(
            (has_h8("forbidden"), has_h8("moves")),
            (foul.is_some(), foul.is_none()),
            "{black}"
        );
        let played = solve("renju", &["--nodes", "1"], format!("{fen} moves h8"));
        assert!(
            foul.map_or(played.stderr.is_empty(), |foul| played.stderr.contains(foul)),
            "{played:?}"
        );
    }
}

#[test]
fn white_has_no_forbidden_move_and_wins_by_an_overline() {
    let fen = fen("a1", "e8 f8 g8 i8 j8", 'o');
    assert_eq!(query(&fen, "forbidden"), "");
    assert_eq!(query(&format!("{fen} moves h8"), "result"), "p2win");
}

#[test]
fn black_with_only_forbidden_cells_left_draws() {
    // No three stones of one colour are in a row in this tiling, apart from Black's broken six.
    let stone = |column: usize, row: usize| ['x', 'o'][(column / 2 + row) % 2];
    let mut rows: Vec<String> =
        (0..15).map(|row| (0..15).map(|column| stone(column, row)).collect()).collect();
    rows[0].replace_range(..7, "xxx.xxo");
    let rows = rows.join("/");
    assert_eq!(query(&format!("{rows} x"), "result"), "draw");
    assert_eq!(query(&format!("{rows} o"), "moves"), "d15");
}

#[test]
fn white_wins_by_a_four_whose_block_is_forbidden_but_not_in_gomoku() {
    let fen = fen("f8 g8 h9 h10 c3", "d4 e5 f6", 'o');
    let run = solve("renju", &["--threats", "vcf"], fen.clone());
    let row = &run.json_lines()[0];
    assert_eq!((&row["result"], &row["plies"], run.code), (&json!("win"), &json!(3), Some(0)));
    assert_eq!((&row["pv"][0], &row["pv"][2]), (&json!("g7"), &json!("h8")));
    let run = solve("gomoku", &["--threats", "vcf"], fen);
    assert_eq!((&run.json_lines()[0]["result"], run.code), (&json!("unknown"), Some(3)));
}

#[test]
fn a_win_by_threes_is_found_by_solve_and_followed_to_the_five_by_analyze() {
    let position = "h8 a1 i8 a15 h9 o1";
    let result =
        |flags: &[&str]| solve("gomoku", flags, position).json_lines()[0]["result"].clone();
    assert_eq!(result(&["--threats", "vcf"]), "unknown");
    let exhausted =
        |flags: &[&str]| solve("gomoku", flags, position).json_lines()[0]["exhausted"] == true;
    assert!(exhausted(&["--threats", "vcf"]) && !exhausted(&["--threats", "vct", "--nodes", "1"]));
    assert_eq!(result(&["--threats", "vct"]), "win");
    assert_eq!(result(&["--weak"]), "win");

    let analyze = plyline(&["analyze", "--game", "gomoku", "--nodes", "100000", "--json", "-"]);
    let row = Run::of(analyze, position).json_lines().remove(0);
    let pv: Vec<&str> =
        row["pv"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
    let replay = format!(
        "newgame gomoku\nposition startpos moves {position} {}\nquery result",
        pv.join(" ")
    );
    assert_eq!(answers(replay), ["response p1win"]);
}

#[test]
fn a_win_that_is_only_likely_is_shown_as_an_ordinary_estimate() {
    let position =
        "h12h13i12j12j11h11g10l11k10h10f9j10j9g9e8i9f8g8h8k8j8d7e7f7i7g7e6h6g6j6k6e5g5h5j5i4";
    for nodes in ["2000", "5000", "10000", "20000", "40000"] {
        let flags = [
            "analyze",
            "--game",
            "gomoku:exact=true",
            "--nodes",
            nodes,
            "--hash",
            "2",
            "--json",
            "-",
        ];
        let row = Run::of(plyline(&flags), position).json_lines().remove(0);
        assert!(row["score"]["cp"].as_i64().is_none_or(|cp| cp.abs() < 5000), "{row}");
    }
}

#[test]
fn threats_are_refused_in_other_games() {
    let run = solve("connect", &["--threats", "vcf"], "4");
    assert!(run.code == Some(2) && run.stderr.contains("five in a row"), "{run:?}");
}
