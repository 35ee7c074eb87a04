//! `plyline analyze`.

use serde_json::{Value, json};

use crate::process::{BEFORE_A_PASS, Run, Session, WIPEOUT, plyline, solve};

fn analyze(flags: &str, input: impl Into<Vec<u8>>) -> Run {
    let flags = ["analyze", "--hash", "4", "-"].into_iter().chain(flags.split(' '));
    Run::of(plyline(&flags.collect::<Vec<_>>()), input)
}

fn rows(flags: &str, input: impl Into<Vec<u8>>) -> Vec<Value> {
    let run = analyze(&format!("--json {flags}"), input);
    assert_eq!(run.code, Some(0), "{run:?}");
    run.json_lines()
}

/// A game played out by always taking the legal move that `step` picks.
fn game(spec: &str, step: usize) -> String {
    let (mut board, mut moves) = (plyline::Board::new(spec).unwrap(), Vec::new());
    while board.outcome().is_none() {
        let legal = board.legal_moves();
        moves.push(legal[(moves.len() * step + step) % legal.len()].clone());
        board.play(moves.last().unwrap()).unwrap();
    }
    moves.join(" ")
}

#[test]
fn every_proven_loss_and_blunder_is_what_the_solver_finds() {
    let mut blunders = 0;
    for (spec, flags) in
        [("othello", ""), ("othello", " --all"), ("connect:w=5,h=5", ""), ("ttt", " --all")]
    {
        let games = [3, 5, 11].map(|step| game(spec, step)).join("\n");
        let mut found = rows(&format!("--game {spec} --nodes 8000 --every-move{flags}"), games);
        found.retain(|row| row["proven"] == true);
        let fens: String =
            found.iter().map(|row| format!("{}\n", row["fen"].as_str().unwrap())).collect();
        let solved = solve(spec, &["--all"], fens).json_lines();
        assert!(found.len() > 9 && found.len() == solved.len(), "{spec}");
        for (row, truth) in found.iter().zip(solved) {
            let played = &truth["moves"][row["played"].as_str().unwrap()];
            assert_eq!(row["blunder"], played["result"] != truth["result"], "{row} {truth}");
            let loss = match spec {
                "othello" => json!(
                    100 * (truth["score"].as_i64().unwrap() - played["score"].as_i64().unwrap())
                ),
                _ if played["result"] == "draw" && truth["result"] == "draw" => json!(0),
                _ => Value::Null,
            };
            assert_eq!(row["loss"], loss, "{row} {truth}");
            blunders += usize::from(row["blunder"] == true);
        }
    }
    assert!(blunders > 5);
}

#[test]
fn plies_count_passes_and_the_last_position_is_left_out() {
    let found =
        rows("--game othello --depth 1 --every-move", format!("startpos\n{BEFORE_A_PASS}g4"));
    let last = &found[found.len() - 2];
    assert_eq!(
        [&last["line"], &last["ply"], &last["played"]],
        [&json!(2), &json!(35), &json!("pass")]
    );
    assert_eq!(found.len(), 36);
}

#[test]
fn every_move_of_every_game_gets_a_score_however_small_the_limit() {
    for (spec, moves) in
        [("gomoku", 225), ("connect", 7), ("othello", 4), ("quarto", 16), ("isolation", 99)]
    {
        let row = &rows(&format!("--game {spec} --nodes 1 --all"), "startpos")[0];
        let valued = row["moves"].as_object().unwrap();
        assert_eq!(valued.len(), moves, "{spec}");
        assert_eq!(valued[row["best"].as_str().unwrap()]["score"], row["score"]);
        assert_eq!(row["pv"][0], row["best"]);
    }
}

#[test]
fn a_finished_game_has_its_final_score_and_no_move() {
    let row = &rows("--game othello", WIPEOUT.concat())[0];
    assert_eq!(
        json!([row["best"], row["pv"], row["score"], row["proven"]]),
        json!([null, [], {"cp": -6400}, true])
    );
}

#[test]
fn an_answer_depends_on_no_other_position_and_on_no_number_of_threads() {
    let whole = game("othello", 7);
    let positions: Vec<_> = whole.match_indices(' ').map(|(end, _)| &whole[..end]).collect();
    let answers = |flags: &str, input: String| {
        let mut found = rows(&format!("--game othello --nodes 2000 {flags}"), input);
        found.iter_mut().for_each(|row| (row["ms"], row["line"]) = Default::default());
        found
    };
    let forward = answers("--threads 1", positions.join("\n"));
    let mut backward =
        answers("--threads 3", positions.iter().rev().map(|it| format!("{it}\n")).collect());
    backward.reverse();
    assert_eq!(forward, backward);
}

#[test]
fn standard_input_is_answered_while_it_stays_open() {
    let mut session =
        Session::start(&["analyze", "--game", "ttt", "--threads", "2", "--nodes", "9999", "-"]);
    session.send("a1 a2 b1 b2");
    assert!(session.next_line().starts_with("line 1: +M1, best c1"));
    session.send("[Round \"1\"]\n1. b2 *");
    assert!(session.next_line().starts_with("line 2: =+0.00"));
    session.close_input();
    assert_eq!(session.until_exit(), [""; 0]);
}

#[test]
fn a_review_names_the_better_move_and_totals_each_side() {
    let printed = analyze("--game ttt --every-move --nodes 99999", "a1 b2 b1 c3 c1").stdout;
    let blunder = printed.lines().find(|line| line.ends_with("blunder") && line.contains("o c3"));
    assert!(blunder.unwrap().contains("c1 =+0.00"), "{printed}");
    assert!(
        printed.ends_with(
            "o lost 0.50 points in all, with 1 blunder, 0 mistakes and 0 inaccuracies\n"
        ),
        "{printed}"
    );
}

#[test]
fn exit_codes_are_those_of_solve() {
    for (input, code, answers) in
        [("445566 +18", 0, 1), ("445566 -3", 1, 1), ("9\n44", 2, 1), ("", 2, 0)]
    {
        let run = analyze("--game connect --nodes 99", input);
        assert_eq!((run.code, run.stdout.lines().count()), (Some(code), answers), "{run:?}");
    }
}

#[test]
fn the_page_has_the_review_of_the_first_records_and_replaces_no_input() {
    let games = "a1 b2 b1 c3 c1\n".repeat(201);
    let page = analyze("--game ttt --every-move --nodes 99999 --html -", games).stdout;
    assert!(page.starts_with("<!DOCTYPE html>") && page.contains("first 200 of 201 records"));
    assert_eq!(page.matches(r#""grade":"blunder""#).count(), 200);
    assert_eq!(page.matches("where c1 gives a draw").count(), 200);
    assert_eq!(analyze("--game ttt --json --html -", "a1").code, Some(2));

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "a1").unwrap();
    let path = file.path().to_str().unwrap();
    let run = Run::of(plyline(&["analyze", "--game", "ttt", "--html", path, path]), "");
    assert_eq!((run.code, std::fs::read(path).unwrap()), (Some(2), b"a1".to_vec()));
}

#[test]
fn wherever_the_limit_falls_the_values_of_all_moves_are_those_of_one_depth() {
    let scores =
        |limit: String| rows(&format!("--game othello --all {limit}"), "f5d6c3")[0].clone();
    for nodes in [300, 700, 1500, 4000] {
        let cut_short = scores(format!("--nodes {nodes}"));
        // A node limit makes the search skip depths, so both searches need one to take the same steps.
        let whole = scores(format!("--depth {} --nodes 1000000000", cut_short["depth"]));
        assert_eq!(cut_short["moves"], whole["moves"]);
    }
}

#[test]
fn a_reviews_total_counts_a_forced_win_that_was_missed() {
    // 3 or 6 makes an open three.
    let printed = analyze("--game connect:w=9,h=7 --depth 4 --every-move", "4 4 5 5 9").stdout;
    assert!(
        printed.contains("+M3  blunder")
            && printed.contains("1 blunder, 0 mistakes and 0 inaccuracies\no lost"),
        "{printed}"
    );
}

#[test]
fn moves_that_are_the_same_up_to_symmetry_have_one_value() {
    let start = &rows("--game othello --all --nodes 20000", "startpos")[0];
    let values: Vec<_> = start["moves"].as_object().unwrap().values().collect();
    assert_eq!(values, [values[0]; 4]);
    for row in rows("--game othello --every-move --nodes 20000", "f5\ne6\nc4\nd3") {
        assert_eq!(json!([row["loss"], row["grade"]]), json!([0, null]));
    }
}

#[test]
fn an_early_x_square_is_a_blunder_although_nothing_is_proven() {
    let found = rows("--game othello --every-move --nodes 20000", "f5 f6 e6 f4 g7");
    let grades: Vec<_> = found.iter().map(|row| row["grade"].as_str()).collect();
    assert_eq!(grades, [vec![None; 4], vec![Some("blunder")]].concat());
}

#[test]
fn without_a_game_the_file_must_name_one() {
    let named = "[Game \"ttt\"]\n[White \"Ann\"]\n[Black \"<b>\"]\n\n1. a1 a2 2. b1 b2 *\n";
    assert_eq!(rows("--nodes 999", named)[0]["best"], "c1");
    let page = analyze("--every-move --nodes 999 --html -", named).stdout;
    assert!(page.contains("Ann vs &lt;b&gt;") && !page.contains("<b>"));
    let run = analyze("--nodes 9", "f5d6");
    assert!(run.code == Some(2) && run.stderr.contains("--game"), "{run:?}");
}
