//! `suite`, with an engine that takes the first empty cell.

use serde_json::json;

use crate::support::{Scratch, fields};

#[test]
fn the_right_moves_are_the_answers_best_or_those_after_bm_or_the_solvers() {
    let scratch = Scratch::new();
    let lines = [
        "a1 b2; b1:+1; c3:+1; a2:0;",
        "a1 b2; c3:+1; b1:0;",
        "b2 ; bm a1 c1",
        "b2 ; bm c3",
        "a1 a2 b1 b2",
        "a3 b2 b3",
        "a1 a2 b1 b2 c1",
    ];
    scratch.write("suite", lines.join("\n"));
    let command = "suite --game ttt --margin 60000 --engine ./faulty.sh depth=1 suite";
    let findings = scratch.summary(0, &format!("{command} --min-score 0.5"));
    assert_eq!(fields(&findings, "positions right unjudged score"), json!([7, 3, 1, 0.5]));
    let misses = [(2, "c3"), (4, "c3"), (6, "c3")].map(|(line, best)| {
        json!({"line": line, "played": if line > 2 { "a1" } else { "b1" }, "best": [best]})
    });
    assert_eq!(findings["misses"], json!(misses));
    scratch.run(1, &format!("{command} --min-score 0.51"));
    scratch.write("suite", "a1\nb2 ; bm b2\n");
    scratch.refuse(command, "suite:2: ");
}

#[test]
fn a_column_of_best_moves_is_the_answer() {
    let scratch = Scratch::new();
    // The solver would accept a1 in both rows.
    scratch.write("suite", "moves,bm\nb2,a1 c1\nb2,c3\n");
    let findings = scratch.summary(0, "suite suite --game ttt --engine ./faulty.sh depth=1");
    assert_eq!(findings["misses"], json!([{"line": 3, "played": "a1", "best": ["c3"]}]));
    scratch.write("suite", "moves,bm\nb2,b2\n");
    scratch.refuse("suite suite --game ttt", "suite:2: in the answer");
}

#[test]
fn the_gate_is_undecided_while_the_unjudged_positions_could_change_it() {
    let scratch = Scratch::new();
    // One is right, one is wrong, and two are too hard for a solver with one node.
    scratch.write("suite", "b2 ; bm a1\nb2 ; bm c3\nb2\nc3\n");
    let command = "suite suite --game ttt:w=5,h=5,n=4 --nodes 1 --engine ./faulty.sh depth=1";
    for (least, code) in [(0.25, 0), (0.5, 3), (0.75, 3), (0.76, 1)] {
        scratch.run(code, &format!("{command} --min-score {least}"));
    }
}

#[test]
fn a_crash_is_a_miss_and_the_engine_is_started_afresh() {
    let scratch = Scratch::new();
    scratch.write("suite", "b2 ; bm a1\nb2 ; bm a1\n");
    let findings =
        scratch.summary(4, "suite suite --game ttt --engine './faulty.sh crash' depth=1");
    assert_eq!(fields(&findings, "right faults"), json!([1, 1]));
}
