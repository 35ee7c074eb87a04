use super::*;
use crate::api::Board;
use crate::api::appraisal::{Appraisal, Value};
use crate::rules::Side;
use crate::search::{Bound, Score};

fn estimate(centi: i64) -> Value {
    Value { score: Score::Centi(centi), proof: None }
}

fn proven(score: Score) -> Value {
    Value { score, proof: Some(Bound::Exact) }
}

/// A game in which each mover plays the last legal move, and the best is the first. Each pair has
/// the values of the best move and of the played one.
fn judged(game: &str, values: &[(Value, Value)]) -> Vec<Judgement> {
    let mut board = Board::new(game).unwrap();
    let judge = |&(value, played_value): &(Value, Value)| {
        let (best, played) = (board.moves()[0], board.moves().pop().unwrap());
        let moves = vec![(best, value), (played, played_value)];
        let appraisal =
            Appraisal { value, pv: vec![best], depth: 1, nodes: 1, moves, lines: Vec::new() };
        let judgement = Judgement::new(board.clone(), played, appraisal);
        board.make(played);
        judgement
    };
    values.iter().map(judge).collect()
}

#[test]
fn a_grade_follows_what_the_move_did_to_the_result() {
    let discs = |count: i64| proven(Score::Centi(100 * count));
    for (game, best, played, grade) in [
        ("othello", estimate(50), estimate(-56), None),
        ("othello", estimate(0), estimate(-300), Some(Grade::Inaccuracy)),
        ("othello", estimate(0), estimate(-600), Some(Grade::Mistake)),
        ("othello", estimate(0), estimate(-2387), Some(Grade::Blunder)),
        ("othello", discs(2), discs(0), Some(Grade::Blunder)),
        ("othello", discs(40), discs(20), Some(Grade::Inaccuracy)),
        ("connect", proven(Score::Mate(3)), proven(Score::Mate(9)), None),
        ("connect", proven(Score::Mate(3)), estimate(20), Some(Grade::Blunder)),
        ("connect", proven(Score::Mate(41)), estimate(20), None),
        ("connect", proven(Score::Mate(-36)), proven(Score::Mate(-2)), Some(Grade::Mistake)),
        ("connect", proven(Score::Mate(-4)), proven(Score::Mate(-2)), None),
        ("connect", estimate(-900), proven(Score::Mate(-8)), None),
    ] {
        assert_eq!(judged(game, &[(best, played)])[0].grade(), grade, "{game} {best} {played}");
    }
}

#[test]
fn the_totals_are_the_sum_of_the_rows() {
    let (win, draw, loss) = [Score::Mate(5), Score::Centi(0), Score::Mate(-4)].map(proven).into();
    let game = judged("connect", &[(win, draw), (draw, loss), (win, loss), (win, win)]);
    assert_eq!(game.iter().map(Judgement::loss).collect::<Vec<_>>(), [50, 50, 100, 0]);
    assert_eq!(
        Totals::of(&game, Side::First).to_string(),
        "lost 1.50 points in all, with 2 blunders, 0 mistakes and 0 inaccuracies"
    );
}

#[test]
fn the_game_is_lost_by_the_last_error_from_which_there_was_no_return() {
    let values = [(0, -2000), (2000, 0), (0, -700), (700, 700), (-700, -3000), (3000, 3000)];
    let game = judged("othello", &values.map(|(best, played)| (estimate(best), estimate(played))));
    assert_eq!(turning_point(&game), Some(2));
    assert_eq!(turning_point(&game[..2]), None);
}
