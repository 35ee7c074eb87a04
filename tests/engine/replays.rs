//! What CuteGames, cutechess-cli and c-gomoku-cli sent one engine at the start of real matches.

use std::collections::HashSet;
use std::fs;

use crate::process::Session;

/// Sends a recording line by line, and waits for each answer as its runner would.
///
/// Returns the number of moves asked for, and the answers to `query gameover` and `query result`.
fn replay(name: &str) -> (usize, Vec<String>) {
    let recording = fs::read_to_string(format!("tests/engine/data/replays/{name}.txt")).unwrap();
    let mut engine = Session::start(&["--hash", "1", "--agent", "minimax:depth=2"]);
    let (mut plies, mut searches, mut verdicts) = (0, 0, Vec::new());
    for line in recording.lines() {
        engine.send(line);
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            [dialect @ ("ugi" | "uci")] => drop(engine.until(&format!("{dialect}ok"))),
            ["isready"] => assert_eq!(engine.next_line(), "readyok"),
            ["position", ..] => plies = words.len().saturating_sub(3),
            ["query", "p1turn"] => {
                assert_eq!(engine.next_line(), format!("response {}", plies % 2 == 0))
            }
            ["query", _] => verdicts.push(engine.next_line().replace("response ", "")),
            ["go", ..] => {
                let mv = engine.until("bestmove ...").pop().unwrap().replace("bestmove ", "");
                engine.send("query moves");
                assert!(engine.next_line().split(' ').skip(1).any(|legal| legal == mv), "{mv}");
                assert_eq!(mv.starts_with("P@"), name.starts_with("cutechess"));
                searches += 1;
            }
            _ => {}
        }
    }
    engine.close_input();
    assert_eq!(engine.until_exit(), [""; 0]);
    verdicts.dedup();
    (searches, verdicts)
}

#[test]
fn cutegames_gets_every_answer_that_it_waits_for() {
    for (game, result) in [
        ("tictactoe", "draw"),
        ("connect", "draw"),
        ("othello", "p2win"),
        ("quarto", "draw"),
        ("isolation", "p2win"),
    ] {
        let (searches, verdicts) = replay(&format!("cutegames-{game}"));
        assert!(searches > 2 && verdicts == ["false", "true", result], "{game}: {verdicts:?}");
    }
}

#[test]
fn cutechess_gets_a_legal_drop_for_every_go() {
    for variant in ["cfour", "tictactoe", "gomokufreestyle"] {
        assert!(replay(&format!("cutechess-{variant}")).0 > 2, "{variant}");
    }
}

#[test]
fn c_gomoku_cli_gets_an_empty_cell_for_every_turn() {
    for (rule, size) in [(0, 20), (1, 15)] {
        let path = format!("tests/engine/data/replays/c-gomoku-cli-rule-{rule}.txt");
        // The agent of the recording, so that the opponent's moves stay legal.
        let mut engine = Session::start(&["--hash", "1", "--agent", "random"]);
        let (mut taken, mut turns) = (HashSet::new(), 0);
        for line in fs::read_to_string(path).unwrap().lines() {
            engine.send(line);
            let (command, argument) = line.split_once(' ').unwrap_or((line, ""));
            match command {
                "ABOUT" => assert!(engine.next_line().starts_with("name=\"plyline\"")),
                "START" => {
                    assert_eq!(engine.next_line(), "OK");
                    taken.clear();
                }
                "BEGIN" | "TURN" | "DONE" => {
                    taken.insert(argument.to_owned());
                    let cell = engine.next_line();
                    assert!(cell.split(',').all(|it| it.parse::<u32>().unwrap() < size), "{cell}");
                    assert!(taken.insert(cell));
                    turns += 1;
                }
                stone => taken.extend(stone.rsplit_once(',').map(|it| it.0.to_owned())),
            }
        }
        assert_eq!(engine.until_exit(), [""; 0]);
        assert!(turns > 8, "{turns}");
    }
}
