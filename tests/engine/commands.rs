//! `perft`, `solve` and `bench`.

use serde_json::{Value, json};

use crate::process::{Run, WIPEOUT, fits, plyline, solve};

/// Black wins by 32 with g7.
const ENDING: &str = "--OX-OO---OOOO-X-OOOO-OX-OOOOOXXXOOXXOXX-OOOOOOXXOXX-O-XO--XXXXX X";

fn run(arguments: &[&str]) -> Run {
    Run::of(plyline(arguments), "")
}

/// The objects printed, without the costs that each must hold.
fn solutions(run: &Run) -> Vec<Value> {
    let mut solutions = run.json_lines();
    for solution in &mut solutions {
        for cost in ["nodes", "ms"] {
            assert!(solution.as_object_mut().unwrap().remove(cost).unwrap().is_number());
        }
    }
    solutions
}

#[test]
fn perft_counts_sequences_of_exactly_that_length() {
    for (game, depth, position, count) in [
        ("othello", "6", "startpos", "8200"),
        ("othello", "0", "F5D6", "1"),
        (
            "othello",
            "1",
            "---------------------------OX------XO--------------------------- X;",
            "4",
        ),
        ("ttt", "9", "startpos", "127872"),
        ("ttt", "2", "3/oo1/xx1 x moves a3 c2", "0"),
        ("connect", "1", "444444", "6"),
    ] {
        let run = run(&["perft", "--game", game, "--depth", depth, "--position", position]);
        assert_eq!(
            (run.code, run.stdout.lines().last()),
            (Some(0), Some(count)),
            "{game} {position}"
        );
    }
}

#[test]
fn bad_usage_exits_2_with_the_cause() {
    for (arguments, cause) in [
        ("--game chess", "unknown game"),
        ("--agent oracle", "unknown agent"),
        ("--hash 65537", "from 1 to 65536"),
        ("--threads 0", "from 1 to 256"),
        ("solve --game ttt --threads 257 -", "from 1 to 256"),
        ("solve --game ttt no-such-file", "cannot read no-such-file"),
        ("solve --game ttt -", "holds no positions"),
        ("perft --game ttt --depth 1 --position a1a1", "occupied"),
    ] {
        let run = run(&arguments.split(' ').collect::<Vec<_>>());
        assert!(
            run.code == Some(2) && run.stdout.is_empty() && run.stderr.contains(cause),
            "{run:?}"
        );
    }
}

#[test]
fn solve_prints_the_fields_that_suit_the_game_and_the_flags() {
    // With a1 and b1 against a2 and b2: c1 wins at once, c2 draws, and all else loses to c2.
    let loss = json!({"result": "loss", "plies": 2});
    let moves = json!({"c1": {"result": "win", "plies": 1}, "c2": {"result": "draw"}, "a3": loss, "b3": loss, "c3": loss});
    let first_wins_on_stone_7 = 1 + (42 - 7) / 2;
    for (game, flags, position, expected) in [
        (
            "ttt",
            &["--all"][..],
            "a1a2b1b2",
            json!({"line": 1, "result": "win", "best": "c1", "plies": 1, "moves": moves}),
        ),
        ("ttt", &["--weak"], "a1a2b1b2", json!({"line": 1, "result": "win", "best": "c1"})),
        ("ttt", &["--no-book"], "\na1", json!({"line": 2, "result": "draw", "best": "b2"})),
        (
            "connect",
            &[],
            "121212",
            json!({"line": 1, "result": "win", "best": "1", "score": first_wins_on_stone_7, "plies": 1}),
        ),
        (
            "othello",
            &["--threads", "2"],
            ENDING,
            json!({"line": 1, "result": "win", "best": "g7", "score": 32}),
        ),
        (
            "othello",
            &[],
            &WIPEOUT.concat(),
            json!({"line": 1, "result": "loss", "best": null, "score": -64}),
        ),
    ] {
        assert_eq!(solutions(&solve(game, flags, position)), [expected]);
    }
}

#[test]
fn solve_checks_the_answers_that_lines_carry() {
    for (game, flags, line, code) in [
        ("connect", &[][..], "121212 18".to_owned(), 0),
        ("connect", &[], "121212 17".to_owned(), 1),
        ("connect", &["--weak"], "121212 17".to_owned(), 0),
        ("connect", &["--weak"], "121212 -1".to_owned(), 1),
        ("othello", &[], format!("{ENDING};"), 0),
        ("othello", &[], format!("{ENDING}; G7:+32;"), 0),
        ("othello", &[], format!("{ENDING}; G7:+30;"), 1),
        ("othello", &[], format!("{ENDING}; B1:+32;"), 1),
        ("othello", &["--all"], format!("{ENDING}; G7:+32; B1:+31;"), 1),
    ] {
        let run = solve(game, flags, line.as_str());
        assert_eq!((run.code, run.json_lines().len()), (Some(code), 1), "{line}: {run:?}");
        assert_eq!(run.stderr.contains("stdin:1: "), code == 1);
    }
}

#[test]
fn a_bad_line_is_reported_and_the_rest_are_solved() {
    let run = solve("connect", &[], "121212 17\n129\n121212 18\n");
    let lines: Vec<_> = run.json_lines().iter().map(|solution| solution["line"].clone()).collect();
    assert_eq!((run.code, lines), (Some(2), vec![json!(1), json!(3)]));
    assert!(run.stderr.contains("stdin:2: move 3"), "{run:?}");
}

#[test]
fn nothing_carries_over_from_one_position_to_the_next() {
    let solutions = solve("othello", &[], format!("{ENDING}\n{ENDING}\n")).json_lines();
    assert_eq!(solutions[0]["nodes"], solutions[1]["nodes"]);
}

#[test]
fn solve_prints_a_line_a_position_for_people() {
    let run = Run::of(plyline(&["solve", "--game", "connect", "-"]), "121212");
    assert!(
        fits(&run.stdout, "line 1: win, score +18, plies 1, best 1 (... nodes, ... ms)\n"),
        "{run:?}"
    );
}

#[test]
fn bench_has_one_signature_on_every_cpu_tier() {
    let signatures = ["portable", "avx2", "avx512"].map(|tier| {
        let mut command = plyline(&["bench"]);
        command.env("PLYLINE_CPU", tier);
        let run = Run::of(command, "");
        assert!(tier != "portable" || run.stdout.contains("portable"), "{run:?}");
        let last = run.stdout.lines().last().unwrap();
        assert!(fits(last, "... nodes ... nps"), "{run:?}");
        last.split(' ').next().unwrap().parse::<u64>().unwrap()
    });
    assert!(signatures[0] > 0);
    assert_eq!(signatures, [signatures[0]; 3]);
}
