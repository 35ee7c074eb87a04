//! The exact solvers, against plain minimax and against positions that other programs solved.

use std::collections::HashMap;

use super::{after, board, random_game, rows};
use crate::api::{Answer, Board, Question, Verdict};
use crate::platform::cpu::Tier;
use crate::rules::Outcome;
use crate::rules::random::seeded;
use crate::search::{Limits, Task};

/// Larger than any game's length, so that `LONG - plies` ranks wins.
const LONG: i32 = 1000;

/// Plain minimax that uses only the rules' public interface.
#[derive(Default)]
pub struct Minimax(HashMap<String, i32>);

impl Minimax {
    /// The mover's disc margin in Othello; elsewhere 0 for a draw and ±(`LONG` − plies) otherwise.
    pub fn value(&mut self, board: &Board) -> i32 {
        let fen = board.fen();
        if let Some(&value) = self.0.get(&fen) {
            return value;
        }
        let best =
            board.moves().into_iter().map(|mv| self.value_of(board, &after(board, mv))).max();
        let value = best.unwrap_or_else(|| final_value(board));
        self.0.insert(fen, value);
        value
    }

    /// The value for the mover in `board` of the move that leads to `child`.
    pub fn value_of(&mut self, board: &Board, child: &Board) -> i32 {
        let value = -self.value(child);
        if board.name() == "othello" { value } else { value - value.signum() }
    }
}

fn final_value(board: &Board) -> i32 {
    if board.name() != "othello" {
        return if board.outcome() == Some(Outcome::Draw) { 0 } else { -LONG };
    }
    let count = |symbol| board.diagram().grid.holding(symbol).count() as i32;
    let lead = count(board.side().symbol()) - count(board.side().opponent().symbol());
    lead + lead.signum() * count('.')
}

/// Converts a verdict with an exact value to the scale of [`Minimax`].
fn value(verdict: Verdict) -> i32 {
    verdict
        .plies
        .map_or(verdict.score.unwrap_or(0), |plies| verdict.result as i32 * (LONG - plies as i32))
}

fn solve(board: &Board, question: Question, threads: usize) -> Answer {
    let task = Task { threads, proof_book: false, ..Task::new(Limits::default()) };
    board.solver(4).unwrap().prove(board, question, &task).unwrap()
}

/// For each game, the most empty cells that plain minimax gets through quickly.
const ENDINGS: [(&str, usize); 23] = [
    ("tictactoe", 9),
    ("tictactoe:w=2,h=2,n=1", 4),
    ("tictactoe:w=4,h=4,n=3", 8),
    ("tictactoe:w=5,h=4,n=4", 7),
    ("tictactoe:w=9,h=8,n=7", 6),
    ("tictactoe:w=12,h=11,n=8", 6),
    ("tictactoe:w=5,h=3,n=3,exact=true", 8),
    ("tictactoe:w=9,h=1,n=2,exact=true", 8),
    ("tictactoe:w=6,h=5,n=4,exact=true", 7),
    ("connect", 13),
    ("connect:w=4,h=3,n=3", 11),
    ("connect:w=4,h=5,n=4", 12),
    ("connect:w=5,h=1,n=2", 5),
    ("connect:w=9,h=7,n=6", 11),
    ("connect:w=12,h=11,n=8", 10),
    ("othello", 8),
    ("quarto", 5),
    ("quarto:squares=true", 5),
    ("isolation:w=3,h=3", 9),
    ("isolation:w=4,h=3", 12),
    ("isolation:w=4,h=4", 15),
    ("isolation:w=5,h=5", 19),
    ("isolation:w=7,h=5", 21),
];

/// Calls `check` on the endings of `count` random games of each kind that last long enough to have one.
pub fn for_endings(count: u64, mut check: impl FnMut(&Board, &mut Minimax)) {
    for (spec, empty_cells) in ENDINGS {
        let mut minimax = Minimax::default();
        let start = Board::new(spec).unwrap();
        let is_ending = |board: &Board| board.diagram().grid.holding('.').count() <= empty_cells;
        let games = (0..).map(|seed| random_game(&start, &mut seeded(seed)));
        for game in games.filter(|game| game.last().is_some_and(is_ending)).take(count as usize) {
            game.iter()
                .rev()
                .take_while(|board| is_ending(board))
                .for_each(|board| check(board, &mut minimax));
        }
    }
}

#[test]
fn solvers_agree_with_plain_minimax_on_random_endings() {
    for_endings(6, |board, minimax| {
        let expected = minimax.value(board);
        for weak in [false, true] {
            let seen = |value: i32| if weak { value.signum() } else { value };
            let found =
                |verdict: Verdict| if weak { verdict.result as i32 } else { value(verdict) };
            let solution = solve(board, Question { weak, every_move: false }, 1);
            assert_eq!(found(solution.verdict), seen(expected), "{board:?}");
            let best = solution.best.map(|mv| seen(minimax.value_of(board, &after(board, mv))));
            assert_eq!(best, board.outcome().is_none().then_some(seen(expected)), "{board:?}");

            let moves = solve(board, Question { weak, every_move: true }, 1).moves;
            assert_eq!(moves.len(), board.moves().len());
            for (mv, verdict) in moves {
                assert_eq!(
                    found(verdict),
                    seen(minimax.value_of(board, &after(board, mv))),
                    "{board:?}"
                );
            }
        }
    });
}

#[test]
fn positions_that_other_programs_solved_are_right_on_1_2_and_16_threads() {
    let tables = [
        include_str!("../../../tests/data/connect-solved.tsv"),
        include_str!("../../../tests/data/quarto-solved.tsv"),
        include_str!("../../../tests/data/isolation-solved.tsv"),
    ];
    for (number, row) in tables.into_iter().flat_map(rows).enumerate() {
        let board = board(row[0], row[1]);
        let Answer { verdict, best, .. } =
            solve(&board, Question::default(), [1, 2, 16][number % 3]);
        assert_eq!(
            ["loss", "draw", "win"][(verdict.result as i32 + 1) as usize],
            row[2],
            "{row:?}"
        );
        assert!(row[4] == "-" || verdict.plies == row[4].parse().ok(), "{row:?}: {verdict:?}");
        assert!(
            row[5] == "-" || row[5].split(' ').any(|mv| board.parse_move(mv).ok() == best),
            "{row:?}"
        );
    }
}

/// The positions have 20 empty cells, and are from tournament games in the French Othello
/// Federation's WTHOR database.
#[test]
fn othello_endings_that_edax_solved_are_right_on_1_2_and_16_threads() {
    for (number, row) in rows(include_str!("../../../tests/data/othello-solved.tsv")).enumerate() {
        let mut board = Board::new("othello").unwrap();
        board.set_fen(&row[0].to_lowercase()).unwrap();
        let verdict = solve(&board, Question::default(), [1, 2, 16][number % 3]).verdict;
        assert_eq!(verdict.score, Some(row[1].parse().unwrap()), "{row:?}");
    }
}

#[test]
fn drawn_boards_that_need_a_pairing_strategy_are_proven() {
    for (spec, threads) in [("tictactoe:w=7,h=4,n=4", 1), ("tictactoe:w=6,h=6,n=5", 16)] {
        let question = Question { weak: true, every_move: false };
        assert_eq!(solve(&Board::new(spec).unwrap(), question, threads).verdict.result as i32, 0);
    }
}

/// The table's other rows take too long for a test.
#[test]
fn empty_boards_of_up_to_25_cells_have_their_published_values() {
    for row in rows(include_str!("../../../tests/data/start-values.tsv")) {
        let board = Board::new(row[0]).unwrap();
        if board.parameter("w").zip(board.parameter("h")).is_some_and(|(w, h)| w * h <= 25) {
            let verdict = solve(&board, Question::default(), 2).verdict;
            assert_eq!(
                ["second", "draw", "first"][(verdict.result as i32 + 1) as usize],
                row[1],
                "{row:?}"
            );
            assert!(
                row[2] == "-" || row[1] == "draw" || verdict.plies == row[2].parse().ok(),
                "{row:?}: {verdict:?}"
            );
        }
    }
}

/// These endings are too deep for plain minimax, and exercise the evaluation, the table and the
/// selective solves. A position's value must be the best of its moves' values, each proven
/// separately, whatever the CPU tier, table size or thread count.
#[test]
fn deep_othello_endings_are_consistent_however_they_are_solved() {
    for seed in 0..3 {
        let game = random_game(&Board::new("othello").unwrap(), &mut seeded(seed));
        let position = &game[42];
        let expected = solve(position, Question { weak: false, every_move: true }, 1).verdict;
        for (threads, tier) in (1..).zip(Tier::available()) {
            let mut board = Board::on_tier("othello", tier).unwrap();
            board.set_fen(&position.fen()).unwrap();
            let task = Task { threads, ..Task::new(Limits::default()) };
            assert_eq!(
                board.solver(0).unwrap().prove(&board, Question::default(), &task).unwrap().verdict,
                expected
            );
        }
    }
}
