//! `solve`, against answers that came from other programs and from publications.

use serde_json::Value;

use crate::process::solve;

/// The rows of `start-values.tsv` with more than 25 cells that take about a second or less. Unit tests
/// check the smaller boards, and `scripts/bench/start_values.py` checks every row.
const QUICK_BOARDS: [&str; 16] = [
    "connect:w=4,h=7,n=4",
    "connect:w=4,h=8,n=4",
    "connect:w=4,h=9,n=4",
    "connect:w=5,h=6,n=4",
    "connect:w=5,h=7,n=4",
    "connect:w=6,h=5,n=4",
    "connect:w=6,h=6,n=4",
    "connect:w=7,h=4,n=4",
    "connect:w=7,h=5,n=4",
    "connect:w=5,h=6,n=3",
    "connect:w=6,h=5,n=3",
    "connect:w=6,h=6,n=3",
    "connect:w=7,h=4,n=3",
    "connect:w=7,h=5,n=3",
    "connect:w=7,h=6,n=3",
    "tictactoe:w=6,h=5,n=4",
];

fn rows(table: &str) -> Vec<Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect()).collect()
}

#[test]
fn othello_endings_of_10_to_18_empty_squares_have_the_scores_that_edax_found() {
    let endings = rows(include_str!("../data/othello-endings.tsv"));
    let positions: String = endings.iter().map(|row| format!("{}\n", row[0])).collect();
    let solutions = solve("othello", &[], positions).json_lines();
    assert_eq!(solutions.len(), 216);
    for (row, solution) in endings.iter().zip(solutions) {
        assert_eq!(solution["score"].to_string(), row[1], "{}", row[0]);
    }
}

#[test]
fn larger_empty_boards_have_their_known_values() {
    let table = rows(include_str!("../data/start-values.tsv"));
    for game in QUICK_BOARDS {
        let row = table.iter().find(|row| row[0] == game).unwrap();
        let solution: Value = solve(game, &["--no-book"], "startpos").json_lines().remove(0);
        let result = match row[1] {
            "first" => "win",
            "second" => "loss",
            _ => "draw",
        };
        assert_eq!(solution["result"], result, "{game}");
        if result != "draw" && row[2] != "-" {
            assert_eq!(solution["plies"].to_string(), row[2], "{game}");
        }
    }
}
