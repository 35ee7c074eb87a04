//! The classic agents: what holds for each in every game.

use std::cell::RefCell;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::solving::for_endings;
use super::{SPECS, after, board, random_game};
use crate::api::duel::duel;
use crate::api::{Board, GAMES};
use crate::platform::cpu::Tier;
use crate::rules::random::seeded;
use crate::rules::{Move, Outcome};
use crate::search::{Choice, Clock, Limits, Report, Score, Task};

pub fn unlimited() -> Task<'static> {
    Task::new(Limits::default())
}

pub fn choose(board: &Board, agent: &str, task: &Task) -> Choice {
    board.engine(agent, 1).unwrap().choose(board, task).unwrap()
}

fn nodes(nodes: u64) -> Task<'static> {
    Task::new(Limits { nodes: Some(nodes), ..Limits::default() })
}

fn agents_of(board: &Board) -> Vec<&'static str> {
    let mut agents = vec![
        "greedy",
        "minimax",
        "minimax:driver=mtdf,lmr=true",
        "mcts",
        "mcts:policy=heuristic,solver=true,rollouts=2",
    ];
    match board.name() {
        "tictactoe" if board.parameter("n") == Some(3) => agents.extend(["lms", "lms:depth=3"]),
        "quarto" => agents.extend(["policy:place=rl,give=tree", "policy:give=montecarlo"]),
        "isolation" => agents.push("greedy:eval=shared,mirror=true"),
        _ => {}
    }
    agents
}

/// The first, a middle and the last unfinished position of one random game per variant.
fn samples() -> impl Iterator<Item = Board> {
    SPECS.into_iter().flat_map(|spec| {
        let game = random_game(&Board::new(spec).unwrap(), &mut seeded(6));
        [0, (game.len() - 1) / 2, game.len() - 2].map(|ply| game[ply].clone())
    })
}

#[test]
fn every_limit_ends_the_search_with_a_legal_line_among_the_search_moves() {
    let stop = AtomicBool::new(true);
    for board in samples() {
        let last = *board.moves().last().unwrap();
        let tasks = [
            Task::new(Limits { movetime: Some(Duration::ZERO), ..Limits::default() }),
            Task::new(Limits { clock: Some(Clock::default()), ..Limits::default() }),
            Task::new(Limits { depth: Some(0), nodes: Some(20), ..Limits::default() }),
            nodes(0),
            Task { multi_pv: 3, ..nodes(30) },
            Task { search_moves: vec![last], ..nodes(10) },
            Task { stop: &stop, ..unlimited() },
        ];
        for (agent, task) in
            agents_of(&board).into_iter().flat_map(|it| tasks.iter().map(move |task| (it, task)))
        {
            let Choice { mv, line, nodes } = choose(&board, agent, task);
            assert!(nodes <= task.limits.nodes.unwrap_or(u64::MAX).max(1), "{agent} {board:?}");
            assert!(task.search_moves.is_empty() || mv == last, "{agent} {board:?}");
            let moves = line.map_or(vec![mv], |line| line.moves);
            assert_eq!(moves[0], mv);
            moves.into_iter().fold(board.clone(), |board, mv| {
                assert!(board.moves().contains(&mv), "{agent} {board:?}");
                after(&board, mv)
            });
        }
    }
}

#[test]
fn the_lower_of_two_limits_holds() {
    let start = board("othello", "");
    let at_depth = |depth| Task::new(Limits { depth: Some(depth), ..Limits::default() });
    let depth = |agent, task| choose(&start, agent, &task).line.unwrap().depth;
    assert_eq!(
        [depth("minimax:depth=3", at_depth(5)), depth("minimax:depth=5", at_depth(2))],
        [3, 2]
    );
    assert_eq!(depth("mcts", at_depth(2)), 2);
    let iterations = |limit| choose(&start, "mcts:iterations=10003", &nodes(limit)).nodes;
    assert_eq!([iterations(70), iterations(20_000)], [70, 10_003]);
}

#[test]
fn a_seed_gives_the_same_choice_on_every_tier_and_after_a_new_game() {
    for entry in GAMES {
        let sample = Board::new(entry.name).unwrap().after_random_moves(4, &mut seeded(2));
        for agent in agents_of(&sample) {
            // Renju's playouts are too slow for this many iterations.
            let is_long = agent == "mcts" && entry.name != "renju";
            let task = Task { seed: 9, ..nodes(if is_long { 10_500 } else { 1000 }) };
            let expected = choose(&sample, agent, &task);
            for tier in Tier::available() {
                let mut board = Board::on_tier(entry.name, tier).unwrap();
                board.set_fen(&sample.fen()).unwrap();
                let mut player = board.engine(agent, 1).unwrap();
                player.choose(&board, &nodes(300));
                player.new_game();
                assert_eq!(
                    player.choose(&board, &task).as_ref(),
                    Some(&expected),
                    "{agent} {board:?}"
                );
            }
        }
    }
}

/// Each driver reuses one engine, which also tests table entries left from other positions and
/// sides.
#[test]
fn the_three_drivers_give_the_same_value_and_move_at_a_fixed_depth() {
    let games = [("ttt", 6), ("ttt:w=5,h=4,n=3", 3), ("connect", 4), ("connect:w=10,h=8,n=5", 3)];
    for (spec, most) in games.into_iter().chain([("othello", 3), ("quarto", 2), ("isolation", 5)]) {
        let start = Board::new(spec).unwrap();
        for (seed, evaluator) in (0..).zip(start.catalogue().evaluators) {
            let mut players = ["plain", "alphabeta", "mtdf"].map(|driver| {
                start
                    .engine(&format!("minimax:eval={},driver={driver}", evaluator.name), 1)
                    .unwrap()
            });
            let positions =
                (0..2).flat_map(|game| random_game(&start, &mut seeded(2 * seed + game)));
            for (number, board) in
                (0..).zip(positions).filter(|(_, board)| board.outcome().is_none())
            {
                let width = board.moves().len();
                let depth = if width > 40 { 2 } else { most + u32::from(width < 9) - number % 3 };
                let task = Task::new(Limits { depth: Some(depth), ..Limits::default() });
                let [plain, alpha_beta, mtdf] = players.each_mut().map(|player| {
                    let choice = player.choose(&board, &task).unwrap();
                    (choice.mv, choice.line.unwrap().score)
                });
                assert_eq!([alpha_beta, mtdf], [plain; 2], "{} {depth} {board:?}", evaluator.name);
            }
        }
    }
}

#[test]
fn each_refinement_of_minimax_visits_fewer_nodes() {
    let board = board("othello", "f5d6c3d3c4f4f6f3e3b4");
    let [plain, pruned, reduced] = ["driver=plain", "driver=alphabeta", "lmr=true"].map(|style| {
        choose(&board, &format!("minimax:eval=static,depth=5,{style}"), &unlimited()).nodes
    });
    assert!(plain > 5 * pruned && pruned > reduced, "{plain} {pruned} {reduced}");
}

#[test]
fn with_no_limit_minimax_wins_as_fast_and_loses_as_slowly_as_can_be() {
    for_endings(1, |board, minimax| {
        if board.outcome().is_none() {
            let mv = choose(board, "minimax", &unlimited()).mv;
            let (found, best) = (minimax.value_of(board, &after(board, mv)), minimax.value(board));
            // In Othello the reference counts discs, and the classic agent only who wins.
            assert!(found == best || (board.name() == "othello" && found * best > 0), "{board:?}");
        }
    });
}

#[test]
fn what_the_mcts_solver_proves_is_true() {
    let mut proofs = 0;
    for_endings(1, |board, minimax| {
        let choice = board.engine("mcts:solver=true", 1).unwrap().choose(board, &nodes(500));
        let Some(Choice { mv, line: Some(line), nodes }) = choice else { return };
        if let Score::Mate(plies) = line.score {
            let values = [minimax.value(board), minimax.value_of(board, &after(board, mv))];
            assert_eq!(values.map(i32::signum), [plies.signum(); 2], "{board:?}");
            proofs += u32::from(nodes < 500 && plies.abs() > 2);
        }
    });
    assert!(proofs > 10, "{proofs}");
}

#[test]
fn a_win_in_one_is_taken() {
    let wins =
        |board: &Board, mv: Move| after(board, mv).outcome() == Some(Outcome::Win(board.side()));
    for board in samples().filter(|board| board.moves().iter().any(|&mv| wins(board, mv))) {
        for (agent, limit) in [("greedy", 1), ("minimax", 1), ("mcts:solver=true", 400)] {
            assert!(wins(&board, choose(&board, agent, &nodes(limit)).mv), "{agent} {board:?}");
        }
    }
}

#[test]
fn mcts_beats_random_with_either_policy() {
    for (entry, policy) in GAMES.iter().flat_map(|entry| [(entry, "uniform"), (entry, "heuristic")])
    {
        let start = Board::new(entry.name).unwrap();
        // The iterations must be enough to try each move.
        if start.moves().len() > 200 {
            continue;
        }
        let mut mcts = start.engine(&format!("mcts:iterations=200,policy={policy}"), 1).unwrap();
        let results = duel(&mut mcts, &mut start.engine("random", 1).unwrap(), &vec![start; 5], 1);
        assert!(results.half_points() >= 16, "{} {policy}: {results}", entry.name);
    }
}

#[test]
fn mcts_goes_on_in_a_full_tree_and_ranks_its_lines() {
    let board = board("tictactoe", "a1 b2 a2");
    let reports = RefCell::new(Vec::new());
    let on_report =
        |report: &Report| reports.borrow_mut().push((report.rank, report.line.moves[0]));
    let task = Task { multi_pv: 2, on_report: &on_report, ..nodes(20_000) };
    let choice = board.engine("mcts:c=3", 0).unwrap().choose(&board, &task).unwrap();
    assert_eq!((board.format_move(choice.mv).as_str(), choice.nodes), ("a3", 20_000));
    let [first, second] = *reports.into_inner().last_chunk().unwrap();
    assert!(first == (1, choice.mv) && second.0 == 2 && second.1 != choice.mv);
}
