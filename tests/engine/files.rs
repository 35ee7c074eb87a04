//! Files on disk, as `solve` meets them.

use std::io::Write;

use tempfile::NamedTempFile;

use crate::process::{Run, plyline, solve};

fn solve_file(file: &NamedTempFile) -> Run {
    let mut command = plyline(&["solve", "--json", "--game", "connect"]);
    command.arg(file.path());
    Run::of(command, "")
}

#[test]
fn a_test_set_saved_by_notepad_is_solved_and_checked() {
    let text = "\u{feff}# Wins in one\r\n\r\n121212\t18\r\n1212123\t-18\r\n";
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(&text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    let run = solve_file(&file);
    // After 1212123 it is the second player who has a line to complete.
    let found: Vec<_> =
        run.json_lines().iter().map(|line| format!("{} {}", line["line"], line["best"])).collect();
    assert_eq!((run.code, found), (Some(1), vec![r#"3 "1""#.to_owned(), r#"4 "2""#.to_owned()]));
    assert!(run.stderr.contains(":4: ") && !run.stderr.contains(":3: "), "{run:?}");
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    let run = solve_file(&file);
    assert!(run.code == Some(2) && run.stderr.contains("limit of 256 MiB"), "{run:?}");
}

#[test]
fn bad_lines_get_twenty_errors_and_a_count_and_the_good_ones_are_solved() {
    let run = solve("connect", &[], "121212\n121212\n<game/>\n".repeat(50));
    assert_eq!((run.code, run.stderr.lines().count(), run.json_lines().len()), (Some(2), 21, 100));
    assert!(run.stderr.ends_with("30 more bad lines, 50 in all\n"), "{run:?}");
}

#[test]
fn a_file_that_is_not_of_positions_gets_one_message_and_no_labels() {
    let episode = "{\n  \"actions\": [\n    1,\n    2\n  ]\n}\n".to_owned();
    for text in [episode, "<game/>\n".repeat(500) + "121212\n"] {
        for command in ["solve", "analyze"] {
            let run = Run::of(plyline(&[command, "--game", "connect", "-"]), text.as_str());
            assert_eq!((run.code, run.stderr.lines().count(), &*run.stdout), (Some(2), 1, ""));
        }
    }
}

#[test]
fn best_moves_and_columns_of_scores_are_checked() {
    // After 121212 the first player wins at once in column 1, which scores 18.
    for (text, code) in [
        ("121212 ; bm 1", 0),
        ("121212 ; bm 1 7", 1),
        ("moves,bm,score\n121212,1,18", 0),
        ("moves,bm\n121212,7", 1),
        ("moves,score\n121212,17", 1),
    ] {
        let run = solve("connect", &[], text);
        assert_eq!(run.code, Some(code), "{text}: {run:?}");
    }
    // Only a corner answers the centre, and any corner does.
    for (moves, code) in [("a1 c1 a3 c3", 0), ("b1", 1)] {
        let line = format!("b2 ; bm {moves}");
        assert_eq!(solve("ttt", &[], line.as_str()).code, Some(code));
        let analyze = plyline(&["analyze", "--game", "ttt", "--all", "--nodes", "99999", "-"]);
        assert_eq!(Run::of(analyze, line).code, Some(code));
    }
}

#[test]
fn a_puzzle_of_five_in_a_row_is_played_with_either_side_to_move() {
    let rows = "15/15/15/15/15/15/15/5xxx7/6oo7/15/15/15/15/15/15";
    let run = solve("gomoku", &[], format!("{rows} x\n{} o", rows.replace("xxx", "ooo")));
    // The open three becomes an open four, and then a five.
    let plies: Vec<_> = run.json_lines().iter().map(|row| row["plies"].as_u64()).collect();
    assert_eq!(plies, [Some(3); 2], "{run:?}");

    let mut board = plyline::Board::new("gomoku:w=5,h=1").unwrap();
    board.set_position("xxo2 x moves d1").unwrap();
    assert_eq!((board.fen().as_str(), board.outcome()), ("xxox1 o", None));
    board.play("e1").unwrap();
    assert_eq!(board.outcome(), Some(plyline::Outcome::Draw));
}

#[test]
fn a_mismatch_names_the_other_reading_of_a_score() {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(b"121212,3\n").unwrap();
    let run = solve_file(&file);
    assert!(run.code == Some(1) && run.stderr.contains("not a score but moves"), "{run:?}");
}
