//! Moves, notation and symmetry.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use rand::RngExt;

use super::{SPECS, after, board, random_game, rows};
use crate::api::{Board, GAMES};
use crate::platform::cpu::Tier;
use crate::rules::random::seeded;
use crate::rules::{Outcome, Side};

fn for_random_positions(games: u64, mut check: impl FnMut(&Board)) {
    for spec in SPECS {
        let start = Board::new(spec).unwrap();
        (0..games)
            .flat_map(|seed| random_game(&start, &mut seeded(seed)))
            .for_each(|board| check(&board));
    }
}

#[test]
fn the_suite_covers_every_game() {
    for entry in GAMES {
        assert!(SPECS.contains(&entry.name), "{}", entry.name);
    }
}

#[test]
fn perft_matches_the_reference_counts_on_every_tier() {
    for row in rows(include_str!("../../../tests/data/perft.tsv")) {
        let (depth, count) = (row[2].parse().unwrap(), row[3].parse().unwrap());
        if count >= 3_000_000 {
            continue;
        }
        for tier in Tier::available() {
            let mut board = Board::on_tier(row[0], tier).unwrap();
            board.set_up(row[1]).unwrap();
            assert_eq!(
                board.perft(depth, &AtomicBool::new(false)),
                Some(count),
                "{row:?} on {}",
                tier.name()
            );
        }
    }
}

#[test]
fn sides_alternate_and_moves_run_out_exactly_at_the_end() {
    for_random_positions(5, |board| {
        let moves = board.moves();
        assert_eq!(moves.is_empty(), board.outcome().is_some(), "{board:?}");
        assert_eq!(board.perft(1, &AtomicBool::new(false)), Some(moves.len() as u64), "{board:?}");
        assert!(
            moves.iter().all(|&mv| after(board, mv).side() == board.side().opponent()),
            "{board:?}"
        );
    });
}

#[test]
fn fens_and_moves_read_back_in_any_case() {
    for_random_positions(3, |board| {
        let mut copy = Board::new(&board.spec().to_uppercase()).unwrap();
        copy.set_fen(&board.fen().to_uppercase()).unwrap();
        assert_eq!((copy.fen(), copy.outcome()), (board.fen(), board.outcome()));
        assert_eq!(copy.moves(), board.moves(), "{board:?}");
        for mv in board.moves() {
            assert_eq!(
                board.parse_move(&board.format_move(mv).to_uppercase()),
                Ok(mv),
                "{board:?}"
            );
        }
    });
}

#[test]
fn a_move_from_elsewhere_in_the_game_is_read_only_if_it_is_legal() {
    for spec in SPECS {
        let game = random_game(&Board::new(spec).unwrap(), &mut seeded(3));
        let sample = || game.iter().step_by(1 + game.len() / 12).chain(game.last());
        for (board, other) in sample().flat_map(|board| sample().map(move |other| (board, other))) {
            for mv in other.moves().into_iter().take(20) {
                let expected = board.moves().contains(&mv).then_some(mv);
                assert_eq!(board.parse_move(&other.format_move(mv)).ok(), expected, "{board:?}");
            }
        }
    }
}

#[test]
fn a_damaged_fen_is_refused_or_gives_a_playable_position() {
    let mut rng = seeded(9);
    for_random_positions(2, |board| {
        let mut fen: Vec<char> = board.fen().chars().collect();
        let at = rng.random_range(0..fen.len());
        fen[at] =
            ['x', 'o', '*', '.', '/', '-', ' ', '0', '1', '9', 'f', 'é'][rng.random_range(0..12)];
        let mut damaged = board.clone();
        match damaged.set_fen(&String::from_iter(fen)) {
            Ok(()) => assert!(random_game(&damaged, &mut rng).last().unwrap().outcome().is_some()),
            Err(_) => assert_eq!(damaged.fen(), board.fen()),
        }
    });
}

#[test]
fn fens_are_written_as_documented() {
    for (spec, moves, fen) in [
        ("ttt", "b2 a1", "3/1x1/o2 x"),
        ("connect4", "4 4", "7/7/7/7/3o3/3x3 x"),
        ("reversi", "startpos", "8/8/8/3ox3/3xo3/8/8/8 x"),
        ("isolation:w=5,h=4", "b1 e2 c3", "5/2x2/4o/1*3 o"),
        ("quarto", ":7 b2:c", "..../..../.7../.... c x"),
        ("quarto", ":0 a1:1 b1:2 c1:3 d1", "..../..../..../0123 - o"),
    ] {
        assert_eq!(board(spec, moves).fen(), fen);
    }
}

#[test]
fn a_line_on_the_last_cell_wins() {
    assert_eq!(board("connect:w=3,h=1,n=2", "1 3 2").outcome(), Some(Outcome::Win(Side::First)));
    assert_eq!(
        board("ttt", "a1 b1 c1 a2 b2 c2 b3 a3 c3").outcome(),
        Some(Outcome::Win(Side::First))
    );
}

#[test]
fn impossible_positions_are_refused() {
    for (spec, fen) in [
        ("connect", "7/7/7/3o3/7/3x3 x"),
        ("tictactoe", "3/1x1/3 x"),
        ("tictactoe", "xxx/ooo/3 x"),
        ("isolation:w=3,h=3", "x1x/3/o2 o"),
        ("isolation:w=3,h=3", "3/3/o2 x"),
        ("quarto", "..../..../.7../.... 7 x"),
        ("quarto", "..../..../.7../.... - x"),
    ] {
        let error = Board::new(spec).unwrap().set_fen(fen).unwrap_err();
        assert!(error.to_string().starts_with("it cannot arise in play"), "{fen}: {error}");
    }
}

/// The counts are known for the first three games. In Quarto they follow from its two kinds of cell
/// (three when blocks count) and the four distances between two pieces.
#[test]
fn symmetric_positions_share_a_key_and_others_do_not() {
    for (spec, plies, distinct) in [
        ("tictactoe", 4, 108),
        ("connect", 6, 8231),
        ("othello", 4, 60),
        ("isolation:w=5,h=5", 1, 6),
        ("quarto", 2, 8),
        ("quarto:squares=true", 2, 12),
    ] {
        let mut level = vec![Board::new(spec).unwrap()];
        for _ in 0..plies {
            let children =
                level.iter().flat_map(|board| board.moves().into_iter().map(|mv| after(board, mv)));
            level = children
                .map(|child| (child.canonical_key(), child))
                .collect::<HashMap<_, _>>()
                .into_values()
                .collect();
        }
        assert_eq!(level.len(), distinct, "{spec}");
    }
}
