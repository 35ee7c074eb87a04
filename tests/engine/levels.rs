//! The levels of `best`.

use std::collections::HashSet;

use plyline::{Board, Engine, Limits, Options, Outcome, Side};

use crate::process::{Run, answers, assert_lines, plyline, transcript};

/// A game from the start between two levels, and its outcome.
fn game(spec: &str, levels: [usize; 2], seed: u64) -> (Vec<String>, Outcome) {
    let mut board = Board::new(spec).unwrap();
    let mut engines = levels.map(|level| {
        let mut options = Options::default();
        (options.level, options.seed, options.hash_mib) = (level, seed * 16 + level as u64, 1);
        Engine::new(&board, &options).unwrap()
    });
    let mut moves = Vec::new();
    while board.outcome().is_none() {
        let best = engines[moves.len() % 2].search(&board, &Limits::default()).unwrap().best;
        board.play(&best).unwrap();
        moves.push(best);
    }
    (moves, board.outcome().unwrap())
}

#[test]
fn a_middle_level_beats_the_lowest_in_games_that_the_seed_fixes() {
    for spec in ["othello", "connect", "isolation", "quarto", "gomoku:w=9,h=9"] {
        let games: Vec<_> = (0..12).map(|seed| game(spec, [1, 6], seed)).collect();
        let wins = games.iter().filter(|game| game.1 == Outcome::Win(Side::Second)).count();
        assert!(wins >= 9, "{spec}: {wins}");
        assert_eq!(games.iter().map(|game| &game.0).collect::<HashSet<_>>().len(), 12, "{spec}");
        assert_eq!(game(spec, [1, 6], 0), games[0]);
    }
}

#[test]
fn a_level_uses_no_book_and_plays_alike_whatever_its_time_and_threads() {
    let searches = |flags: &str, limit: &str| {
        let flags: Vec<_> = "--game connect --level 7".split(' ').chain(flags.split(' ')).collect();
        let run = Run::of(plyline(&flags), format!("go {limit}\n").repeat(30));
        assert!(!run.stdout.contains("certainty"), "{run:?}");
        run.stdout.lines().filter(|it| it.starts_with("bestmove")).collect::<String>()
    };
    assert_eq!(
        searches("--threads 1", "movetime 100000"),
        searches("--threads 2", "movetime 900000")
    );
    assert_ne!(searches("--seed 1", ""), searches("--seed 2", ""));
}

#[test]
fn a_level_that_overlooks_a_win_does_not_call_the_position_lost() {
    let position = "newgame ttt\nposition startpos moves a1 a2 b1 b2";
    let lines =
        transcript(format!("setoption name Level value 3\n{position}\n{}", "go\n".repeat(60)));
    assert!(lines.iter().any(|line| line.starts_with("bestmove") && line != "bestmove c1"));
    for line in lines.iter().filter(|line| line.contains("certainty")) {
        assert!(line.contains("mate 1 ") || line.contains("lowerbound"), "{line}");
    }
}

#[test]
fn a_level_out_of_range_is_refused() {
    assert_lines(&answers("setoption name Level value 0"), &["info string error: ...1 to 10..."]);
    assert_eq!(Run::of(plyline(&["--level", "11"]), "").code, Some(2));
}
