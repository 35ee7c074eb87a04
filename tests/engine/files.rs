//! Files on disk, as `solve` meets them.

use std::io::Write;

use tempfile::NamedTempFile;

use crate::process::{Run, plyline};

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
fn a_file_of_another_format_gets_twenty_errors_and_a_count() {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(("<game/>\n".repeat(500) + "121212\n").as_bytes()).unwrap();
    let run = solve_file(&file);
    assert_eq!((run.code, run.stderr.lines().count(), run.json_lines().len()), (Some(2), 21, 1));
    assert!(run.stderr.ends_with("480 more bad lines, 500 in all\n"), "{run:?}");
}

#[test]
fn a_mismatch_names_the_other_reading_of_a_score() {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(b"121212,3\n").unwrap();
    let run = solve_file(&file);
    assert!(run.code == Some(1) && run.stderr.contains("not a score but moves"), "{run:?}");
}
