//! What the patterns and the threat search claim, against searches that know only the rules.

use rand::seq::IndexedRandom;

use super::board::Board;
use super::{Evaluation, architecture, built_in_network};
use crate::games::lines::{Rule, Size, Stones, TicTacToe};
use crate::learn::network::Network;
use crate::platform::cpu::Tier;
use crate::rules::bits::{Bits, Wide};
use crate::rules::random::seeded;
use crate::rules::{Game, Move, Side};
use crate::search::alphabeta::evaluator::{Candidates, Evaluator};
use crate::search::alphabeta::value::{self, Value};
use crate::search::ordering::{History, MoveQueue};

pub type Gomoku = TicTacToe<Wide>;
pub type Position = Stones<Wide>;

pub const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Exact, Rule::Renju];

/// Calls `check` on each position of random games under each rule, with the incrementally updated
/// board.
fn for_positions(
    sizes: &[(u32, u32)],
    mut check: impl FnMut(&Gomoku, &Evaluation, &Position, &mut Board),
) {
    for (seed, &(width, height)) in (0..).zip(sizes) {
        let game =
            Gomoku::new(Size { width, height, line: 5 }, RULES[seed as usize % 3], Tier::chosen());
        let (evaluation, rng) =
            (Evaluation::new(&game, built_in_network(game.rule)), &mut seeded(seed));
        let mut position = game.start();
        let mut board = evaluation.state(&game, &position);
        while let Some(&mv) = game.moves(&position).collect::<Vec<_>>().choose(rng) {
            check(&game, &evaluation, &position, &mut board);
            let next = evaluation.make(&game, &position, &mut board, mv).0;
            assert_eq!(next, game.play(&position, mv));
            position = next;
        }
    }
}

/// Whether the mover wins within `plies` by moves that each threaten five.
pub fn wins_by_fours(game: &Gomoku, position: &Position, plies: u32) -> bool {
    let mover = position.side();
    let succeeds = |mv| {
        let next = game.play(position, mv);
        let fives = game.threats(&next, mover);
        let mut blocks = fives.cells().map(Move::new).filter(|&block| game.is_legal(&next, block));
        fives.any()
            && game.outcome(&next).is_none()
            && !game.threats(&next, mover.opponent()).any()
            && blocks.all(|block| wins_by_fours(game, &game.play(&next, block), plies - 2))
    };
    game.threats(position, mover).any() || (plies >= 3 && game.moves(position).any(succeeds))
}

/// Whether every move loses by fours within `plies`.
fn is_lost(game: &Gomoku, position: &Position, plies: u32) -> bool {
    let loses = |mv| wins_by_fours(game, &game.play(position, mv), plies - 1);
    position.lost || (game.outcome(position).is_none() && game.moves(position).all(loses))
}

fn plies_of(value: Value, remaining: u32) -> u32 {
    remaining - (value.abs() - value::win(0)) as u32
}

#[test]
fn the_built_in_networks_are_whole() {
    Network::read(&architecture(Rule::Freestyle), include_bytes!("data/network.bin")).unwrap();
    Network::read(&architecture(Rule::Renju), include_bytes!("data/renju.bin")).unwrap();
}

#[test]
fn a_board_kept_move_by_move_is_judged_as_a_fresh_sum_is() {
    for_positions(
        &[(15, 15), (15, 15), (15, 15), (20, 20), (20, 20), (9, 20), (13, 9)],
        |game, evaluation, position, board| {
            let mv = game.moves(position).next().unwrap();
            let undo = evaluation.make(game, position, board, mv).1;
            Evaluator::<Gomoku>::unmake(evaluation, board, undo);
            let fresh = evaluation.state(game, position);
            let value = evaluation.evaluate(game, position, board);
            assert_eq!(value, evaluation.evaluate(game, position, &fresh));
            assert_eq!((board.frame.key, board.frame.fours), (fresh.frame.key, fresh.frame.fours));
            let input = &mut crate::learn::training::Input::default();
            if evaluation.describe(board, position.side(), mv, input) {
                let searched = if input.cells.empty.is_empty() {
                    value
                } else {
                    evaluation.refined(board, position.side(), value)
                };
                let network = built_in_network(game.rule);
                assert_eq!(searched, input.value(&network));
            }
            let (layout, empty) = (&evaluation.layout, board.empty_cells(&evaluation.layout));
            assert_eq!(board.legal(layout, empty, position.side()), game.playable(position));
            assert_eq!(board.legal(layout, empty, Side::Second), empty);
        },
    );
}

#[test]
fn every_win_that_is_claimed_holds_and_every_move_that_is_left_out_loses() {
    let (mut long_wins, mut defences) = (0, 0);
    for_positions(&[(9, 9), (9, 9), (10, 10)].repeat(10), |game, evaluation, position, board| {
        let (mut queue, remaining) = (MoveQueue::new(), game.remaining(position));
        let candidates =
            evaluation.rank_moves(game, position, board, 4, &History::new(), &mut queue);
        let queued = queue.into_sorted();
        match candidates {
            Candidates::Settled(value) if value > 0 => {
                let plies = plies_of(value, remaining);
                assert!(is_lost(game, &game.play(position, queued[0]), plies - 1), "{position:?}");
                long_wins += u32::from(plies >= 5);
            }
            Candidates::Settled(value) => {
                assert!(is_lost(game, position, plies_of(value, remaining)), "{position:?}");
            }
            Candidates::Complete => {
                let mut left_out = game.moves(position).filter(|mv| !queued.contains(mv));
                assert!(
                    left_out.all(|mv| wins_by_fours(game, &game.play(position, mv), 3)),
                    "{position:?}"
                );
                defences += u32::from(queued.len() > 1);
            }
            Candidates::Likely | Candidates::Selected => assert!(!queued.is_empty()),
        }
        assert!(queued.iter().all(|&mv| game.is_legal(position, mv)), "{position:?}");
    });
    assert!(long_wins > 10 && defences > 10, "{long_wins} {defences}");
}

#[test]
fn the_same_stones_have_another_key_with_the_other_side_to_move() {
    let game = Gomoku::new(Size { width: 9, height: 9, line: 5 }, Rule::Freestyle, Tier::chosen());
    let evaluation = Evaluation::new(&game, built_in_network(game.rule));
    let [first, second] = ["x", "o"].map(|side| {
        let fen = format!("9/9/9/3xx4/3o5/9/9/9/9 {side}");
        let position = crate::rules::Notation::parse_fen(&game, &fen).unwrap();
        evaluation.key(&game, &position, &evaluation.state(&game, &position))
    });
    assert_ne!(first, second);
}
