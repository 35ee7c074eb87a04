//! The agents `best` and `random`.

use std::cell::RefCell;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::solving::for_endings;
use super::{SPECS, after, board, random_game};
use crate::api::{Board, Engine};
use crate::platform::cpu::Tier;
use crate::rules::random::{derive_seed, seeded};
use crate::rules::{Outcome, Side};
use crate::search::{Choice, Clock, Limits, Report, Score, Task};

fn best(board: &Board) -> Engine {
    board.engine("best", 1).unwrap()
}

fn nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

fn choose(board: &Board, task: &Task) -> Choice {
    best(board).choose(board, task).unwrap()
}

/// An opening and a middlegame position from one random game per variant.
fn samples() -> impl Iterator<Item = Board> {
    SPECS.into_iter().flat_map(|spec| {
        let game = random_game(&Board::new(spec).unwrap(), &mut seeded(5));
        [game[0].clone(), game[(game.len() - 1) / 2].clone()]
    })
}

#[test]
fn the_move_and_its_line_are_legal_however_little_the_limits_allow() {
    let stop = AtomicBool::new(true);
    for board in samples() {
        let tasks = [
            Task::new(Limits { movetime: Some(Duration::ZERO), ..Limits::default() }),
            Task::new(Limits { clock: Some(Clock::default()), ..Limits::default() }),
            Task::new(Limits { depth: Some(0), ..Limits::default() }),
            Task::new(nodes(1)),
            Task { threads: 2, multi_pv: 3, ..Task::new(nodes(25_000)) },
            Task { stop: &stop, ..Task::new(Limits::default()) },
        ];
        for task in tasks {
            let Choice { mv, line, .. } = choose(&board, &task);
            let moves = line.map_or(vec![mv], |line| line.moves);
            assert_eq!(moves[0], mv);
            moves.into_iter().fold(board.clone(), |board, mv| {
                assert!(board.moves().contains(&mv), "{board:?}");
                after(&board, mv)
            });
        }
    }
}

#[test]
fn a_node_limit_gives_the_same_search_on_every_tier_and_after_a_new_game() {
    for sample in samples() {
        let expected = choose(&sample, &Task::new(nodes(5000)));
        assert!(expected.nodes <= 5500, "{sample:?}: {}", expected.nodes);
        for tier in Tier::available() {
            let mut board = Board::on_tier(sample.spec(), tier).unwrap();
            board.set_fen(&sample.fen()).unwrap();
            let mut player = best(&board);
            player.choose(&board, &Task::new(nodes(3000)));
            player.new_game();
            assert_eq!(
                player.choose(&board, &Task::new(nodes(5000))),
                Some(expected.clone()),
                "{board:?}"
            );
        }
    }
}

#[test]
fn with_no_limit_best_plays_a_best_move_and_reports_the_true_values_of_its_lines() {
    for_endings(2, |board, minimax| {
        if board.outcome().is_some() {
            return;
        }
        for multi_pv in [1, 3] {
            let reports = RefCell::new(Vec::new());
            let on_report = |report: &Report| reports.borrow_mut().push(report.line.clone());
            let choice = choose(
                board,
                &Task { multi_pv, on_report: &on_report, ..Task::new(Limits::default()) },
            );
            let mut values: Vec<i32> = board
                .moves()
                .iter()
                .map(|&mv| minimax.value_of(board, &after(board, mv)))
                .collect();
            values.sort_by_key(|value| -value);
            values.truncate(multi_pv);
            assert_eq!(minimax.value_of(board, &after(board, choice.mv)), values[0], "{board:?}");

            let reports = reports.into_inner();
            for (line, &value) in reports[reports.len() - values.len()..].iter().zip(&values) {
                let reported = match line.score {
                    Score::Centi(centi) => centi as i32 / 100,
                    Score::Mate(plies) => 1000 * plies.signum() - plies,
                };
                assert_eq!(
                    (reported, minimax.value_of(board, &after(board, line.moves[0]))),
                    (value, value),
                    "{board:?}"
                );
            }
        }
    });
}

#[test]
fn only_the_search_moves_are_played() {
    for board in samples() {
        let last = *board.moves().last().unwrap();
        for agent in ["best", "random"] {
            let task = Task { search_moves: vec![last], ..Task::new(nodes(2000)) };
            assert_eq!(
                board.engine(agent, 1).unwrap().choose(&board, &task).unwrap().mv,
                last,
                "{board:?}"
            );
        }
    }
}

#[test]
fn best_beats_random_with_either_colour() {
    for spec in ["connect", "connect:w=10,h=8,n=5", "gomoku", "othello", "isolation"] {
        for side in [Side::First, Side::Second] {
            let mut board = Board::new(spec).unwrap();
            let (mut strong, mut weak) = (best(&board), board.engine("random", 1).unwrap());
            for ply in 0.. {
                let task = Task { seed: derive_seed(1, ply), ..Task::new(nodes(5000)) };
                let mover = if board.side() == side { &mut strong } else { &mut weak };
                let Some(choice) = mover.choose(&board, &task) else { break };
                board.make(choice.mv);
            }
            assert_eq!(board.outcome(), Some(Outcome::Win(side)), "{board:?}");
        }
    }
}

#[test]
fn best_never_loses_tictactoe_whatever_the_opponent_plays() {
    fn explore(board: &Board, player: &mut Engine, side: Side) {
        assert_ne!(board.outcome(), Some(Outcome::Win(side.opponent())), "{board:?}");
        let chosen = (board.side() == side)
            .then(|| player.choose(board, &Task::new(nodes(10_000))))
            .flatten();
        for mv in chosen.map_or(board.moves(), |choice| vec![choice.mv]) {
            explore(&after(board, mv), player, side);
        }
    }
    let start = Board::new("tictactoe").unwrap();
    for side in [Side::First, Side::Second] {
        explore(&start, &mut best(&start), side);
    }
}

/// A corner leaves one safe reply of eight; the centre and an edge leave four.
#[test]
fn among_drawing_moves_best_picks_the_one_that_is_hardest_to_answer() {
    let start = Board::new("tictactoe").unwrap();
    let mv = start.format_move(choose(&start, &Task::new(Limits::default())).mv);
    assert!(["a1", "a3", "c1", "c3"].contains(&mv.as_str()), "{mv}");
}

#[test]
fn the_second_knight_takes_the_other_colour_or_the_mirror_image() {
    let reply = |spec, first| {
        let board = board(spec, first);
        board.format_move(choose(&board, &Task::new(nodes(20_000))).mv)
    };
    let colour = |square: &str| square.bytes().sum::<u8>() % 2;
    for first in ["a1", "b1", "c2", "c3", "e4", "e5", "f5", "k8"] {
        assert_ne!(colour(&reply("isolation", first)), colour(first), "{first}");
    }
    assert_eq!(
        [reply("isolation:w=10,h=8", "c2"), reply("isolation:w=10,h=9", "e5")],
        ["h7", "f5"]
    );
}

/// The winning square is a single move, while each of the other twelve squares has twelve, one per
/// piece to give. So a uniform choice of square wins 1 time in 13.
#[test]
fn random_picks_a_quarto_square_uniformly() {
    let board = board("quarto", ":0 a1:1 b1:2 c1:3");
    let mut player = board.engine("random", 1).unwrap();
    let mut mv =
        |seed| player.choose(&board, &Task { seed, ..Task::new(Limits::default()) }).unwrap().mv;
    let wins = (0..1300).filter(|&seed| board.format_move(mv(seed)) == "d1").count();
    assert!((70..130).contains(&wins), "{wins}");
}
