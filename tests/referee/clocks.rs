//! Clocks with periods, and adjudication.

use serde_json::json;

use crate::support::{Scratch, fields};

#[test]
fn every_form_of_a_clock_has_the_increment_before_the_first_move() {
    for (tc, first, moves_to_go) in [
        (
            "2/100+1",
            "go p1time 101000 p2time 101000 p1inc 1000 p2inc 1000 movestogo 2",
            "2 2 1 1 2 2 1",
        ),
        ("1:30+1", "go p1time 91000 p2time 91000 p1inc 1000 p2inc 1000", ""),
        ("0+50", "go p1time 50000 p2time 50000 p1inc 50000 p2inc 50000", ""),
        ("90+1", "go p1time 91000 p2time 91000 p1inc 1000 p2inc 1000", ""),
    ] {
        let scratch = Scratch::new();
        let engines = "--engine ./faulty.sh --engine ./faulty.sh";
        scratch.run(
            0,
            &format!(
                "match --game ttt --openings none --games 2 {engines} --each tc={tc} --log log"
            ),
        );
        let log = scratch.read("log");
        let sent: Vec<&str> =
            log.lines().filter_map(|line| Some(&line[line.find("go p1")?..])).take(7).collect();
        assert_eq!(sent[0], first);
        let counts: Vec<&str> =
            sent.iter().filter_map(|go| Some(go.split_once("movestogo ")?.1)).collect();
        assert_eq!(counts.join(" "), moves_to_go);
    }
}

#[test]
fn games_are_adjudicated_on_both_engines_scores_and_that_is_no_fault() {
    for (scores, flags, ending, plies) in [
        ([500, -500], "--resign score=500 moves=2", ["p1win", "adjudication"], 4),
        ([500, 500], "--resign score=500 moves=2", ["p1win", "rules"], 7),
        ([3, -5], "--draw score=5 moves=1 after=3", ["draw", "adjudication"], 3),
        ([3, -6], "--draw score=5 moves=1 after=3 --max-plies 5", ["draw", "adjudication"], 5),
    ] {
        let scratch = Scratch::new();
        let engines = scores.map(|score| format!("--engine './faulty.sh score={score}'")).join(" ");
        scratch.run(0, &format!("match --game ttt --openings none --games 2 {engines} {flags} --margin 60000 --journal j"));
        let game = &scratch.games(&["j"])[0];
        assert_eq!(fields(game, "result reason"), json!(ending));
        assert_eq!(game["nodes"], json!(vec![7; plies]));
        assert_eq!(scratch.summary(0, "report j")["faults"], 0);
    }
    Scratch::new().refuse("match --resign moves=3", "--resign: expected score=CP");
}
