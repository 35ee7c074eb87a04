//! The built-in books, against published results and against the solvers.

use super::{after, board};
use crate::api::{Board, Question};
use crate::rules::Move;
use crate::rules::random::seeded;
use crate::search::{Limits, Task};

/// The result for the mover and a move that achieves it, if they are found within `nodes`.
fn proven(board: &Board, proof_book: bool, nodes: u64) -> Option<(i32, Move)> {
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    let task = Task { proof_book, ..Task::new(limits) };
    let solution = board.solver(16).unwrap().prove(
        board,
        Question { weak: true, every_move: false },
        &task,
    )?;
    Some((solution.verdict.result as i32, solution.best?))
}

/// Allen and Allis: the middle column wins, its neighbours draw, and the rest lose. Goossens: Quarto is a draw.
#[test]
fn the_books_give_the_published_results_with_no_search() {
    let result = |spec, position: &str| proven(&board(spec, position), true, 1).map(|it| it.0);
    assert_eq!(result("connect", "startpos"), Some(1));
    let replies = (1..=7).map(|column| result("connect", &column.to_string()).unwrap());
    assert_eq!(replies.collect::<Vec<_>>(), [1, 1, 0, -1, 0, 1, 1]);
    assert_eq!(result("quarto", "startpos"), Some(0));
    assert_eq!(result("quarto", ":b c2:4"), Some(0));
    assert_eq!(result("quarto:squares=true", "startpos"), None);
    assert_eq!(result("connect:w=7,h=7", "startpos"), None);
}

#[test]
fn best_opens_from_the_book_unless_it_is_turned_off() {
    let start = Board::new("connect").unwrap();
    let choose = |proof_book| {
        let task = Task { proof_book, ..Task::new(Limits { depth: Some(3), ..Limits::default() }) };
        start.engine("best", 1).unwrap().choose(&start, &task).unwrap()
    };
    assert_eq!((start.format_move(choose(true).mv).as_str(), choose(true).nodes), ("4", 1));
    assert!(choose(false).nodes > 1);
}

#[test]
fn the_solver_confirms_the_last_book_move_against_random_replies() {
    for spec in ["connect", "quarto"] {
        let mut confirmed = 0;
        for seed in 0..12 {
            let rng = &mut seeded(seed);
            let mut board = Board::new(spec).unwrap().after_random_moves(seed as u32 % 2, rng);
            let mut last = None;
            while let Some((result, mv)) = proven(&board, true, 1) {
                board = after(&board, mv);
                last = board.outcome().is_none().then(|| (board.clone(), -result)).or(last);
                board = board.after_random_moves(1, rng);
                if board.outcome().is_some() {
                    break;
                }
            }
            let (position, expected) = last.unwrap();
            if let Some((result, _)) = proven(&position, false, 500_000) {
                assert_eq!(result, expected, "{position:?}");
                confirmed += 1;
            }
        }
        assert!(confirmed >= 4, "{spec}: {confirmed}");
    }
}
