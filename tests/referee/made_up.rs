//! Journals with whatever results a test needs, made of real games of tic-tac-toe.

use serde_json::{Value, json};

const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const RESULTS: [&str; 3] = ["p2win", "draw", "p1win"];

/// Adds the games that go on from `moves` to those with their result, until each has plenty.
fn play_on(moves: &mut Vec<u16>, games: &mut [Vec<Vec<u16>>; 3]) {
    let last_mover: u16 = moves.iter().rev().step_by(2).map(|cell| 1 << cell).sum();
    if LINES.iter().any(|line| line & !last_mover == 0) {
        return games[2 * (moves.len() % 2)].push(moves.clone());
    }
    if moves.len() == 9 {
        return games[1].push(moves.clone());
    }
    for cell in 0..9 {
        if !moves.contains(&cell) && games.iter().any(|games| games.len() < 500) {
            moves.push(cell);
            play_on(moves, games);
            moves.pop();
        }
    }
}

/// A match of `planned` games between `new` and `old`, written last game first. Each pair is
/// given as the half-points of `new` and a number; where both are equal, so are the moves.
pub fn made_up_journal(planned: u64, pairs: impl Iterator<Item = (usize, usize)>) -> String {
    let mut by_result = Default::default();
    play_on(&mut Vec::new(), &mut by_result);
    let mut games = Vec::new();
    for (pair, (half_points, number)) in pairs.enumerate() {
        let (as_first, as_second) = (half_points / 2, half_points.div_ceil(2));
        for (index, first, second, result) in
            [(2 * pair, "new", "old", as_first), (2 * pair + 1, "old", "new", 2 - as_second)]
        {
            let square =
                |cell: &u16| format!("{}{}", char::from(b'a' + *cell as u8 % 3), cell / 3 + 1);
            let moves: Vec<String> = by_result[result][number].iter().map(square).collect();
            games.push(json!({"index": index, "first": first, "second": second, "fen": null,
                "moves": moves, "opening_plies": 0, "result": RESULTS[result], "reason": "rules"}));
        }
    }
    let sample = include_str!("data/format-1.jsonl").lines().next().unwrap();
    let mut header: Value = serde_json::from_str(sample).unwrap();
    header["games"] = planned.into();
    header["openings"] = "none".into();
    header["shard"] = Value::Null;
    [&header].into_iter().chain(games.iter().rev()).map(|line| format!("{line}\n")).collect()
}
