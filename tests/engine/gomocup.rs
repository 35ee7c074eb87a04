//! The Gomocup dialect.

use crate::process::{Run, Session, assert_lines, plyline, transcript};

/// The answers to `commands`, which are set apart by semicolons, with lines ended as on Windows.
fn answers(commands: &str) -> Vec<String> {
    let lines = transcript(commands.replace(';', "\r\n"));
    lines.into_iter().filter(|line| !line.starts_with("MESSAGE")).collect()
}

#[test]
fn x_runs_across_and_y_down_a_board_that_is_not_square() {
    let own_four = "11,0,1;11,1,1;11,2,1;11,3,1;0,0,2;2,0,2;4,0,2;6,0,2";
    let their_four = "0,6,2;1,6,2;2,6,2;3,6,2;5,0,1;7,0,1;9,0,1";
    let commands =
        format!("RECTSTART 12,7;INFO max_depth 2;BOARD;{own_four};DONE;BOARD;{their_four};DONE");
    assert_lines(&answers(&commands), &["OK", "11,4", "4,6"]);
}

#[test]
fn a_board_may_have_any_numbers_of_stones() {
    let own_four = "0,0,1;1,0,1;2,0,1;3,0,1";
    let their_four = "0,6,2;1,6,2;2,6,2;3,6,2;9,9,1";
    let commands =
        format!("START 15;INFO max_depth 2;BOARD;{own_four};DONE;BOARD;{their_four};DONE");
    assert_lines(&answers(&commands), &["OK", "4,0", "4,6"]);
}

#[test]
fn the_engine_plays_its_own_move_and_takes_stones_back() {
    let mut engine = Session::start(&["--hash", "1"]);
    engine.send("start 15\ninfo timeout_turn 0\nbegin");
    let own = engine.until("...,...").pop().unwrap();
    engine.send(&format!("TURN {own}\nTAKEBACK {own}\nTAKEBACK {own}\nPLAY 0,0\nEND"));
    assert_lines(&engine.until_exit(), &["ERROR ... is occupied", "OK", "ERROR ...", "0,0"]);
}

#[test]
fn each_bad_request_gets_one_refusal_and_the_session_goes_on() {
    for (request, refusal) in [
        ("TURN 15,0", "ERROR 15,0 is off the board..."),
        ("TURN 7", "ERROR expected: TURN X,Y"),
        ("BOARD;1,1,1;1,1,2;2,2,9;DONE", "ERROR 1,1 is occupied"),
        ("INFO rule 5;BEGIN;INFO rule 0", "ERROR rule 5 ..."),
        ("INFO rule 9;BEGIN;INFO rule 0", "ERROR ...caro..."),
        ("INFO max_memory 1000;BEGIN;INFO max_memory 0", "ERROR max_memory..."),
        ("SWAP2BOARD;1,1;DONE", "ERROR ...0, 3 or 5 stones..."),
        ("BOARD;1,1;DONE", "ERROR expected: X,Y,1..."),
        ("INFO rule 2;BEGIN;INFO rule 0", "ERROR ...continuous..."),
        ("DANCE", "UNKNOWN ..."),
    ] {
        let lines = answers(&format!("START 15;INFO max_depth 1;INFO folder x;{request};TURN 7,7"));
        assert_lines(&lines, &["OK", refusal, "...,..."]);
    }
    assert_lines(
        &answers("ABOUT;START 4;START 21;BEGIN"),
        &["name=\"plyline\", version=...", "ERROR ...", "ERROR ...", "ERROR ...START first"],
    );
    assert!(Run::of(plyline(&["--game", "quarto"]), "START 15").stdout.starts_with("ERROR"));
}

#[test]
fn under_rule_1_the_engine_makes_five_and_not_six() {
    let own = "0,0,1;1,0,1;2,0,1;4,0,1;5,0,1;19,16,1;19,17,1;19,18,1;19,19,1";
    let theirs: String = (0..9).map(|step| format!("{},9,2;", 2 * step)).collect();
    let commands = format!("START 20;INFO rule 1;INFO max_depth 2;BOARD;{own};{theirs}DONE");
    assert_lines(&answers(&commands), &["OK", "19,15"]);
}

#[test]
fn the_clock_bounds_a_move_whose_own_limit_is_an_hour() {
    let commands =
        "START 15;INFO timeout_turn 3600000;INFO timeout_match 3600000;INFO time_left 50";
    assert_lines(&answers(&format!("{commands};TURN 7,7")), &["OK", "...,..."]);
}

#[test]
fn yixin_board_is_obeyed_as_it_sends_its_commands() {
    let stones = "5,7,1;0,0,2;6,7,1;0,2,2;7,5,1;0,4,2;7,6,1;0,6,2";
    let setup =
        "yxshowinfo;START 15 15;INFO max_node -1;INFO max_depth 2;INFO hash_size 1024;INFO rule 2";
    let script =
        format!("{setup};yxboard;{stones};done;yxshowforbid;yxhashclear;yxnbest 2;yxshowforbid");
    let run = Run::of(plyline(&[]), script.replace(';', "\r"));
    let (messages, others): (Vec<String>, Vec<String>) =
        run.stdout.lines().map(str::to_owned).partition(|line| line.starts_with("MESSAGE"));
    assert_lines(&others, &["OK", "FORBID 0707.", "...,...", "FORBID ."]);
    assert_ne!(others[2], "7,7");
    assert_lines(
        &messages[..2],
        &["MESSAGE INFO MAX_THREAD_NUM 256", "MESSAGE INFO MAX_HASH_SIZE 26"],
    );
    assert!(messages.iter().any(|line| line.contains("multipv 2 pv ")), "{messages:?}");
}

#[test]
fn yixin_board_writes_the_row_first_and_sends_lists_that_are_skipped() {
    let skipped = "yxquerydatabaseall;7,7;8,8;done;yxblock;3,3;done";
    let own_four = "2,14,1;2,13,1;2,12,1;2,11,1;0,0,2;2,0,2;4,0,2;6,0,2";
    let script = format!("yxshowinfo;START 15 12;INFO max_depth 2;{skipped};board;{own_four};done");
    assert_lines(&answers(&script), &["OK", "UNKNOWN ...yxblock...", "2,10"]);
    assert!(transcript(script.replace(';', "\n")).iter().any(|line| line.ends_with(" pv k10")));
}

#[test]
fn swap2_opens_alike_only_under_a_given_seed() {
    let openings = |flags: &[&str]| {
        let open =
            |_| Run::of(plyline(flags), "START 20\nINFO max_node 16\nSWAP2BOARD\nDONE").stdout;
        (0..3).map(open).collect::<std::collections::HashSet<_>>().len()
    };
    assert!(openings(&["--hash", "1"]) > 1);
    assert_eq!(openings(&["--hash", "1", "--seed", "5"]), 1);
}

#[test]
fn in_swap2_the_engine_opens_with_three_stones_and_takes_the_better_colour() {
    let ask = |stones: &str| {
        answers(&format!("START 15;INFO max_node 4000;SWAP2BOARD;{stones}DONE")).pop().unwrap()
    };
    assert_lines(&[ask("")], &["...,... ...,... ...,..."]);
    assert_eq!(ask("7,7;0,0;8,7;"), "SWAP");
    let hurried = answers("START 15;INFO timeout_turn 0;SWAP2BOARD;7,7;0,0;8,7;DONE");
    assert_lines(&hurried, &["OK", "SWAP"]);
    assert_eq!(ask("7,7;0,0;8,7;0,14;8,8;"), "SWAP");
    assert_lines(&[ask("0,0;7,7;14,14;8,7;0,14;")], &["...,..."]);
}
