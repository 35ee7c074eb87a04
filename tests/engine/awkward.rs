//! Small inputs that other programs for these games got wrong.

use serde_json::Value;

use crate::process::{answers, solve};

const TABLE: &str = include_str!("data/awkward.tsv");

fn solution(game: &str, input: &str) -> Value {
    let run = solve(game, &[], input);
    assert_eq!(run.code, Some(0), "{run:?}");
    run.json_lines().remove(0)
}

fn refusal(game: &str, input: &str) -> String {
    let run = solve(game, &[], input);
    assert_eq!((run.code, run.stdout.as_str()), (Some(2), ""));
    run.stderr
}

fn query(game: &str, input: &str, what: &str) -> String {
    let start = if input.contains('/') || input == "startpos" { "fen" } else { "startpos moves" };
    let lines = answers(format!("newgame {game}\nposition {start} {input}\nquery {what}\n"));
    lines[0].strip_prefix("response ").unwrap().to_owned()
}

/// Checks one row, by the words of its expected result.
fn check(game: &str, input: &str, right_result: &str) {
    let plays = |best: &str, field: &str, value: i32| {
        let solution = solution(game, input);
        assert_eq!(
            (solution["best"].as_str(), &solution[field]),
            (Some(best), &value.into()),
            "{input}"
        );
    };
    let scores = |score: i32| assert_eq!(solution(game, input)["score"], score, "{input}");
    let refuses = |words: &[&str]| {
        let message = refusal(game, input);
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    };
    let ask = |what| query(game, input, what);
    match right_result.split(" (").next().unwrap() {
        "g7, +32" => plays("g7", "score", 32),
        "pass, -60" => plays("pass", "score", -60),
        "o to move, +64" => {
            assert_eq!(ask("p1turn"), "false");
            scores(64);
        }
        "x to move; legal d3 c4 d7 f7 g7 h7" => {
            assert_eq!([ask("p1turn"), ask("moves")], ["true", "d3 c4 d7 f7 g7 h7"])
        }
        "error naming move 2, d4: occupied" => refuses(&["move 2", "d4", "occupied"]),
        "game over at once, p1win" => {
            assert_eq!([ask("gameover"), ask("result")], ["true", "p1win"])
        }
        "score +7" => scores(7),
        "error: no such column" => refuses(&["no such column"]),
        "error naming move 7: the column is full" => refuses(&["move 7", "the column is full"]),
        "error naming move 8: the game is over" => refuses(&["move 8", "the game is over"]),
        "9 wins at once" => plays("9", "plies", 1),
        "a1 is the only move, and wins" => {
            assert_eq!(ask("moves"), "a1");
            assert_eq!(solution(game, input)["result"], "win");
        }
        "225 legal moves" => assert_eq!(ask("moves").split(' ').count(), 225),
        other => panic!("no check for {other:?}"),
    }
}

#[test]
fn every_awkward_input_gives_its_right_result() {
    for row in TABLE.lines().skip(1) {
        let [game, input, right_result] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        check(game, input, right_result);
    }
}
