//! What the agents call proven, against the solver's value of every move.

use std::cell::RefCell;

use super::{after, random_game};
use crate::api::{Board, Question, Verdict};
use crate::rules::random::{derive_seed, seeded};
use crate::search::{Bound, Limits, Line, Report, Score, Task};

/// Each game, and how many plies before the end of a random game its positions are taken.
const ENDINGS: [(&str, usize); 8] = [
    ("othello", 9),
    ("othello", 18),
    ("connect:w=5,h=5", 9),
    ("connect:w=6,h=4,n=3", 5),
    ("ttt:w=5,h=4,n=3", 5),
    ("ttt:w=5,h=3,n=3,exact=true", 5),
    ("quarto", 2),
    ("isolation:w=6,h=5", 9),
];

fn endings(spec: &str, plies_back: usize) -> impl Iterator<Item = Board> {
    (0..4).map(move |seed| {
        let game = random_game(&Board::new(spec).unwrap(), &mut seeded(seed));
        let earliest = if spec == "quarto" { 8 } else { 2 };
        game[game.len().saturating_sub(1 + plies_back).max(earliest).min(game.len() - 2)].clone()
    })
}

fn score_of(board: &Board, verdict: Verdict) -> Score {
    match (board.name(), verdict.plies) {
        ("othello", _) => Score::Centi(100 * i64::from(verdict.score.unwrap())),
        (_, Some(plies)) => Score::Mate(verdict.result as i32 * plies as i32),
        (_, None) => Score::Centi(0),
    }
}

fn holds(line: &Line, truth: Score) -> bool {
    match (line.score, truth, line.bound) {
        // In Othello the classic agents find the winner but not the margin.
        (Score::Mate(plies), Score::Centi(margin), _) if margin != 0 => (plies > 0) == (margin > 0),
        (score, _, Bound::Exact) => score == truth,
        (score, _, Bound::Lower) => score.merit() <= truth.merit(),
        (score, _, Bound::Upper) => score.merit() >= truth.merit(),
    }
}

#[test]
fn no_line_that_is_called_proven_disagrees_with_the_solver() {
    let (mut proven, mut selective, mut searches) = (0, 0, 0);
    for board in ENDINGS.into_iter().flat_map(|(spec, plies_back)| endings(spec, plies_back)) {
        let (question, unlimited) = (Question { weak: false, every_move: true }, Limits::default());
        let solution =
            board.solver(8).unwrap().prove(&board, question, &Task::new(unlimited)).unwrap();
        for agent in
            ["best"; 12].into_iter().chain(["minimax", "minimax:lmr=true", "mcts:solver=true"])
        {
            searches += 1;
            let random = |salt, range| derive_seed(searches, salt) % range;
            let nodes = Some(1 + random(0, 4 << random(1, if agent == "best" { 18 } else { 12 })));
            let depth = (random(2, 4) == 0).then(|| 1 + random(3, 8) as u32);
            let reports = RefCell::new(Vec::new());
            let on_report = |it: &Report| reports.borrow_mut().push((it.rank, it.line.clone()));
            let task = Task {
                multi_pv: [1, 1, 3][random(4, 3) as usize],
                on_report: &on_report,
                ..Task::new(Limits { nodes, depth, ..Limits::default() })
            };
            let choice = board.engine(agent, 1).unwrap().choose(&board, &task).unwrap();
            for (rank, line) in reports.take().into_iter().chain(choice.line.map(|line| (1, line)))
            {
                let is_mate = matches!(line.score, Score::Mate(_));
                if line.certainty != Line::PROVEN {
                    assert!(!is_mate && line.certainty.is_none_or(|it| (1..100).contains(&it)));
                    selective += usize::from(line.certainty.is_some());
                    continue;
                }
                proven += 1;
                let of_move = solution.moves.iter().find(|(mv, _)| *mv == line.moves[0]).unwrap().1;
                let subject = if rank == 1 { solution.verdict } else { of_move };
                let context = format!("{agent} {:?} {board:?} {rank} {line:?}", task.limits);
                assert!(holds(&line, score_of(&board, subject)), "{context}: {subject:?}");
                assert!(holds(&line, score_of(&board, of_move)), "{context}: {of_move:?}");
            }
        }
    }
    assert!(proven > 200 && selective > 0, "{proven} {selective}");
}

#[test]
fn a_proven_line_runs_to_the_end_of_the_game() {
    for board in ENDINGS.into_iter().flat_map(|(spec, plies_back)| endings(spec, plies_back)) {
        let choice = board.engine("best", 8).unwrap().choose(&board, &Task::new(Limits::default()));
        let line = choice.unwrap().line.unwrap();
        let end = line.moves.iter().fold(board.clone(), |board, &mv| after(&board, mv));
        assert!(end.outcome().is_some(), "{board:?} {line:?}");
        if let Score::Mate(plies) = line.score {
            assert_eq!([line.moves.len() as u32, line.depth], [plies.unsigned_abs(); 2]);
        }
    }
}
