//! Each game's classic evaluators and rules, against values worked out from their definitions.

use super::classic::{choose, unlimited};
use super::solving::Minimax;
use super::{after, board, random_game};
use crate::api::Board;
use crate::api::duel::duel;
use crate::rules::random::seeded;
use crate::rules::{Move, Outcome};
use crate::search::{Score, Task};

/// Asserts what the position after `mv` is worth to its player, in hundredths, for each evaluator.
#[track_caller]
fn assert_worth(spec: &str, position: &str, mv: &str, expected: &[(&str, i64)]) {
    let board = board(spec, position);
    let task = Task { search_moves: vec![board.parse_move(mv).unwrap()], ..unlimited() };
    for &(evaluator, value) in expected {
        let line = choose(&board, &format!("greedy:eval={evaluator}"), &task).line.unwrap();
        assert_eq!(line.score, Score::Centi(value), "{evaluator}");
    }
}

fn played(spec: &str, position: &str, agent: &str) -> String {
    let board = board(spec, position);
    board.format_move(choose(&board, agent, &unlimited()).mv)
}

#[test]
fn othello_evaluators() {
    // Discs 4 to 1, moves 3 to 3, empty neighbours 5 to 13, flippable discs 1 to 3, squares 3 to 1.
    let values = [("parity", 6000), ("mobility", -2222), ("corner", 0), ("stability", -1667)];
    assert_worth("othello", "", "f5", &values);
    assert_worth("othello", "", "f5", &[("hybrid", -911), ("static", 200)]);
    // Corners held 2 to 1 and playable 0 to 1, stable discs 4 to 1, flippable discs 2 to 2.
    let corners = "xo6/7x/7o/8/8/8/8/xo4xo x";
    assert_worth("othello", corners, "c1", &[("corner", 1429), ("stability", 4000)]);
}

#[test]
fn isolation_evaluators() {
    // From b1: a3 and d2. From b3: a1, c1, d2, d4, a5 and c5.
    let values = [("own", 200), ("moves", -400), ("shared", 100)];
    assert_worth("isolation:w=5,h=5", "c3 b3", "b1", &values);
    assert_worth("isolation:w=5,h=5", "c3 e1", "b1", &[("shared", 200)]);
    // On the ring a1 b3 c1 a2 c3 b1 a3 c2, the knight on b3 gets only c1.
    assert_worth("isolation:w=3,h=3", "a1 c3", "b3", &[("territory", -300)]);
}

#[test]
fn isolation_ties_go_to_the_first_move_in_the_customary_order() {
    assert_eq!(played("isolation", "", "greedy"), "c3");
    // From f5 every jump leaves seven onward moves, so all tie. Blocking each in turn reveals the
    // next in the order.
    let order = ["e7", "d6", "d4", "e3", "g3", "h4", "h6", "g7"];
    let board = board("isolation", "f5 b1");
    for (place, agent) in
        (0..8).flat_map(|place| [(place, "greedy"), (place, "minimax:eval=own,depth=2")])
    {
        let search_moves = order[place..].iter().map(|mv| board.parse_move(mv).unwrap()).collect();
        let choice = choose(&board, agent, &Task { search_moves, ..unlimited() });
        assert_eq!(board.format_move(choice.mv), order[place], "{agent}");
    }
}

#[test]
fn the_mirror_rule_opens_in_the_centre_and_takes_an_image_when_it_can() {
    let agent = "greedy:eval=shared,mirror=true";
    assert_eq!(played("isolation", "", agent), "f5");
    assert_eq!(played("isolation", "f5 d4", agent), "h4");
    assert_eq!(played("isolation", "c4 d4", agent), "d6");
    assert_eq!(played("isolation", "j7 d4", agent), "h6");
    // The second player could mirror with h6 too, but the rule applies only to the first.
    assert_eq!(
        played("isolation", "b3 j7 d4", agent),
        played("isolation", "b3 j7 d4", "greedy:eval=shared")
    );
}

#[test]
fn runs_weighs_the_searchers_windows_against_the_opponents() {
    // d1 lies in 7 windows. d2 spoils one of them, and has 9 of its own.
    assert_worth("connect", "", "4", &[("runs", 2450), ("runs,defensiveness=0,weights=1", 700)]);
    assert_worth("connect", "4", "4", &[("runs", -750), ("runs,defensiveness=0.5", 1500)]);
    // One row: x holds windows of 5, 4, 3, 2 and 1 stones up to its end, and o's windows overlap none.
    let row = "xxxx8oooo x";
    let values = [
        ("runs,defensiveness=0", 100_100_506_000),
        ("runs,defensiveness=0,weights=1/2", 200_200_200_300),
    ];
    assert_worth("tictactoe:w=16,h=1,n=6", row, "e1", &values);
}

/// The reference is plain minimax on the text of a one-row board.
#[test]
fn defensiveness_belongs_to_the_searching_player_at_every_depth() {
    fn value(board: &Board, me: char, depth: u32) -> i64 {
        let values = board.moves().into_iter().map(|mv| value(&after(board, mv), me, depth - 1));
        if depth > 0 {
            return if board.side().symbol() == me { values.max() } else { values.min() }.unwrap();
        }
        let row: Vec<char> = board.diagram().grid.to_plain().chars().collect();
        let worth = |window: &[char]| {
            let own = window.iter().filter(|&&cell| cell == me).count();
            let theirs = window.iter().filter(|&&cell| cell != me && cell != '.').count();
            let weights = [0, 10, 50, 5000];
            if own * theirs > 0 { 0 } else { 35 * weights[own] - 65 * weights[theirs] }
        };
        row.windows(4).map(worth).sum()
    }
    for (position, depth) in
        ["", "5", "5 2"].into_iter().flat_map(|it| (1..=4).map(move |depth| (it, depth)))
    {
        let board = board("connect:w=11,h=1,n=4", position);
        let line = choose(&board, &format!("minimax:eval=runs,depth={depth}"), &unlimited()).line;
        assert_eq!(line.unwrap().score, Score::Centi(value(&board, board.side().symbol(), depth)));
    }
}

#[test]
fn lms_counts_the_lines_that_only_one_side_has_marks_in() {
    // After b2 a1 c2, x has 3 lines with one mark and 1 with two; o has 2 with one.
    assert_worth("tictactoe", "b2 a1", "c2", &[("lms,weights=1/10/100/1000/10000/0/0", 123_100)]);
}

fn wins(board: &Board, mv: Move) -> bool {
    after(board, mv).outcome() == Some(Outcome::Win(board.side()))
}

/// Calls `check` with positions of random games of Quarto, the agent's move, and the moves to the same square.
fn for_quarto_moves(agent: &str, mut check: impl FnMut(&Board, Move, &[Move])) {
    for (seed, spec) in (0..60).zip(["quarto", "quarto:squares=true"].into_iter().cycle()) {
        let game = random_game(&Board::new(spec).unwrap(), &mut seeded(seed));
        for board in &game[..game.len() - 1] {
            let mv = choose(board, agent, &Task { seed, ..unlimited() }).mv;
            let mut rivals = board.moves();
            rivals.retain(|&rival| board.target(rival) == board.target(mv));
            check(board, mv, &rivals);
        }
    }
}

#[test]
fn quarto_greedy_wins_if_it_can_and_gives_a_piece_with_the_fewest_winning_squares() {
    for agent in ["greedy", "greedy:eval=threats"] {
        for_quarto_moves(agent, |board, mv, rivals| {
            let winning_squares =
                |board: &Board| board.moves().into_iter().filter(|&mv| wins(board, mv)).count();
            assert_eq!(wins(board, mv), winning_squares(board) > 0, "{board:?}");
            let danger = |&mv: &Move| winning_squares(&after(board, mv));
            assert_eq!(rivals.iter().map(danger).min(), Some(danger(&mv)), "{board:?}");
        });
    }
}

#[test]
fn quarto_tree_gives_the_best_piece_and_monte_carlo_does_with_two_squares_left() {
    for (rule, squares) in [("tree", 4), ("montecarlo", 2)] {
        let (mut minimax, mut choices) = (Minimax::default(), 0);
        for_quarto_moves(&format!("policy:place=random,give={rule}"), |board, mv, rivals| {
            if after(board, mv).diagram().grid.holding('.').count() <= squares {
                let values: Vec<i32> =
                    rivals.iter().map(|&it| minimax.value_of(board, &after(board, it))).collect();
                let value = minimax.value_of(board, &after(board, mv));
                assert_eq!(values.iter().max(), Some(&value), "{rule} {board:?}");
                choices += u32::from(values.iter().any(|&other| other < value));
            }
        });
        assert!(choices > 0, "{rule}");
    }
}

#[test]
fn the_built_in_models_play_well() {
    let matches = [
        ("tictactoe", "lms", "random", 0.85),
        ("quarto", "policy:place=rl,give=random", "random", 0.65),
        ("connect", "minimax:depth=4,model=tuned", "minimax:depth=4", 0.52),
    ];
    for (spec, agent, opponent, least) in matches {
        let (start, mut rng) = (Board::new(spec).unwrap(), seeded(1));
        let plies = if spec == "connect" { 8 } else { 0 };
        let openings: Vec<Board> =
            (0..200).map(|_| start.after_random_moves(plies, &mut rng)).collect();
        let [mut agent, mut opponent] = [agent, opponent].map(|it| start.engine(it, 1).unwrap());
        let results = duel(&mut agent, &mut opponent, &openings, 1);
        assert!(f64::from(results.half_points()) >= least * 800.0, "{spec}: {results}");
    }
}
