use std::time::Duration;

use plyline::{Board, Engine, Error, Goal, Limits, Options, Outcome, Side, Solver, Stop};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const GAMES: [&str; 6] = ["othello", "connect", "quarto", "isolation", "tictactoe", "gomoku"];

fn small() -> Options {
    let mut options = Options::default();
    options.hash_mib = 1;
    options
}

#[test]
fn every_game_is_played_to_its_end_and_undone_to_its_start_on_a_small_stack() {
    let play = |spec| {
        let mut board = Board::new(spec).unwrap();
        let mut engine = Engine::new(&board, &small()).unwrap();
        let mut played = Vec::new();
        while board.outcome().is_none() {
            let mv = engine.search(&board, &Limits::nodes(300)).unwrap().best;
            played.push((board.fen(), mv.clone()));
            board.play(&mv).unwrap();
        }
        assert_eq!(engine.search(&board, &Limits::depth(1)), Err(Error::GameOver));
        for (fen, mv) in played.into_iter().rev() {
            assert_eq!((board.undo(), board.fen()), (Some(mv), fen));
        }
        assert_eq!(board.undo(), None);
    };
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    thread.spawn(move || GAMES.map(play)).unwrap().join().unwrap();
}

#[test]
fn each_mistake_has_its_own_kind_of_error() {
    let (mut board, other) = (Board::new("connect").unwrap(), Board::new("othello").unwrap());
    assert!(matches!(Board::new("chess"), Err(Error::Game(_))));
    assert!(matches!(board.set_position("4444444"), Err(Error::Position(_))));
    assert!(matches!(board.play("0"), Err(Error::Move(_))));
    let mut engine = Engine::new(&board, &small()).unwrap();
    assert!(matches!(engine.search(&other, &Limits::depth(1)), Err(Error::Game(_))));
    let mut options = small();
    options.threads = 0;
    assert!(matches!(Solver::new(&board, &options), Err(Error::Options(_))));
    let mut solver = Solver::new(&other, &small()).unwrap();
    let stopped = solver.solve_with(&other, Goal::Result, &Limits::nodes(99), &Stop::default());
    assert_eq!(stopped, Err(Error::Stopped));
}

#[test]
fn extreme_limits_and_an_early_stop_still_give_a_legal_move() {
    let stopped = Stop::default();
    stopped.stop();
    for spec in GAMES {
        let board = Board::new(spec).unwrap();
        let mut engine = Engine::new(&board, &small()).unwrap();
        for (limits, stop) in [
            (Limits::nodes(0), &Stop::default()),
            (Limits::depth(0), &Stop::default()),
            (Limits::movetime(Duration::ZERO), &Stop::default()),
            (Limits::movetime(Duration::MAX), &stopped),
        ] {
            let best = engine.search_with(&board, &limits, stop, |_| ()).unwrap().best;
            assert!(board.legal_moves().contains(&best), "{spec} {limits:?}");
        }
    }
}

#[test]
fn the_second_player_wins_connect_4_on_6x4_as_tromp_found() {
    let board = Board::new("connect:w=6,h=4").unwrap();
    let solution = Solver::new(&board, &small()).unwrap().solve(&board, Goal::Result).unwrap();
    assert_eq!(solution.outcome, Outcome::Win(Side::Second));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn text_that_is_refused_leaves_the_board_as_it_was(game in 0..GAMES.len(), text in "[a-h1-9xo/:. é]{0,12}") {
        let mut board = Board::new(GAMES[game]).unwrap();
        let first = board.legal_moves().remove(0);
        board.play(&first).unwrap();
        let fen = board.fen();
        if board.play(&text).is_err() && board.set_position(&text).is_err() {
            prop_assert_eq!((board.fen(), board.undo()), (fen, Some(first)));
        }
    }
}
