//! Balanced, cut and shuffled openings.

use std::process::Command;

use serde_json::Value;

use crate::support::{RANDOM, Scratch, finish};

/// What `solve` makes of each line of the file `book`.
fn solved(scratch: &Scratch, game: &str) -> Vec<Value> {
    let mut solve = Command::new(scratch.path("plyline"));
    let rows =
        finish(solve.args(["solve", "--json", "--game", game]).arg(scratch.path("book"))).stdout;
    rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}

#[test]
fn balanced_openings_are_level_by_the_solver_and_are_those_that_a_match_plays() {
    let scratch = Scratch::new();
    let flags = "--game connect:w=6,h=5 --openings balanced --seed 3";
    scratch.run(0, &format!("openings {flags} --count 20 --moves --out book"));
    let rows = solved(&scratch, "connect:w=6,h=5");
    let level = rows.iter().filter(|row| row["score"].as_i64().unwrap().abs() <= 1).count();
    assert!(rows.len() == 20 && level >= 14, "{rows:?}");

    scratch.run(0, &format!("match {flags} {RANDOM} --games 12 --shard 2/3 --journal j"));
    for game in scratch.games(&["j"]) {
        let moves =
            &game["moves"].as_array().unwrap()[..game["opening_plies"].as_u64().unwrap() as usize];
        let moves: Vec<&str> = moves.iter().map(|word| word.as_str().unwrap()).collect();
        let line = scratch
            .read("book")
            .lines()
            .nth(game["index"].as_u64().unwrap() as usize / 2)
            .unwrap()
            .to_owned();
        assert_eq!(line, format!("startpos moves {}", moves.join(" ")));
    }

    scratch.run(0, "openings --game ttt --openings balanced --out book");
    let rows = solved(&scratch, "ttt");
    assert!(rows.len() > 20 && rows.iter().all(|row| row["result"] == "draw"), "{rows:?}");
}

#[test]
fn a_files_games_are_cut_and_shuffled_by_the_seed() {
    let scratch = Scratch::new();
    scratch.write("games", (1..=7).map(|column| format!("{column} 4 4 1\n")).collect::<String>());
    let book = |flags: &str| {
        let command =
            format!("openings --game connect --openings games --moves --opening-plies 1 {flags}");
        scratch.run(0, &command).stdout.replace("startpos moves ", "").replace('\n', "")
    };
    let shuffled = book("--shuffle --seed 1");
    let mut sorted: Vec<char> = shuffled.chars().collect();
    sorted.sort_unstable();
    assert_eq!([book(""), String::from_iter(sorted)], ["1234567"; 2]);
    assert!(shuffled == book("--shuffle --seed 1") && shuffled != book("--shuffle --seed 2"));
}

#[test]
fn a_book_for_cutechess_has_its_fens_and_may_come_through_a_pipe() {
    let scratch = Scratch::new();
    scratch.write("in", "b2\n");
    let mut command = scratch.command("openings --game ttt --count 1 --openings - --uci");
    let written = finish(command.stdin(std::fs::File::open(scratch.path("in")).unwrap())).stdout;
    assert_eq!(written, "3/1P1/3[PPPPpppp] b - - 0 1\n");
}

#[test]
fn a_file_with_many_bad_lines_gets_twenty_errors_and_a_count() {
    let scratch = Scratch::new();
    scratch.write("book", "f5\nf5 d6\nwhat is this\n".repeat(500));
    let error = scratch.run(2, "match --openings book").stderr;
    assert!(error.lines().count() == 21 && error.contains("500 bad lines"), "{error}");
}

#[test]
fn a_generic_game_refuses_a_book_whose_lines_are_not_positions() {
    let scratch = Scratch::new();
    for (book, format) in [
        ("; A book\n[Event \"?\"]\n\n1. 2 1 *\n", "this is PGN"),
        ("(;GM[4];B[hh])\n", "this is SGF"),
    ] {
        scratch.write("book", book);
        let engines = "--engine ./pile.sh --engine ./pile.sh";
        scratch.refuse(&format!("match --game generic {engines} --openings book"), format);
    }
}
