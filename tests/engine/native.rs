//! The native protocol's promises about order, errors and limits.

use std::io::Write;
use std::process::Stdio;

use crate::process::{Run, Session, answers, assert_lines, fits, plyline, transcript};

const ERROR: &str = "info string error: ...";
const GAMES: [&str; 5] = ["othello", "connect", "quarto", "isolation", "gomoku"];

fn last_word(line: &str) -> &str {
    line.rsplit(' ').next().unwrap()
}

fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split(' ').skip_while(|&word| word != name).nth(1)
}

#[test]
fn the_smallest_limits_still_give_a_legal_move_after_a_summary() {
    for game in GAMES {
        for limit in
            ["movetime 0", "depth 0", "nodes 0", "p1time -5 p2time 0", "p2time 9", "infinite\nstop"]
        {
            let lines = transcript(format!("newgame {game}\nquery moves\ngo {limit}\n"));
            let [legal, .., summary, best] = &lines[..] else {
                panic!("{game} {limit}: {lines:?}")
            };
            assert!(
                ["nodes", "nps", "time"].iter().all(|name| field(summary, name).is_some()),
                "{summary}"
            );
            assert!(
                legal.split(' ').any(|mv| *best == format!("bestmove {mv}")),
                "{game} {limit}: {best}"
            );
        }
    }
}

#[test]
fn stop_ends_the_searches_before_it_and_none_after_it() {
    let lines = transcript("go\ngo movetime 9999999\ngo perft 30\nstop\ngo depth 5\n");
    assert_eq!(lines.iter().filter(|line| line.starts_with("bestmove")).count(), 3);
    assert_eq!(
        lines.iter().filter(|line| fits(line, ERROR)).count(),
        1,
        "a stopped perft has no total"
    );
    assert_eq!(field(&lines[lines.len() - 2], "depth"), Some("5"));
}

#[test]
fn quit_gets_past_waiting_commands_and_nothing_after_it_runs() {
    let mut engine = Session::start(&[]);
    engine.send("go infinite\nquery p1turn\ngo depth 60\nquit\nquery fen");
    let mut lines = engine.until_exit();
    lines.retain(|line| !line.starts_with("info"));
    assert_lines(&lines, &["bestmove ...", "response true", "bestmove ..."]);
}

#[test]
fn an_infinite_search_keeps_a_proven_move_until_it_is_stopped() {
    let mut engine = Session::start(&["--game", "tictactoe"]);
    engine.send("position startpos moves a1 a2 b1 b2\ngo infinite");
    engine.until("info ...mate 1...");
    for _ in 0..20 {
        engine.send("isready");
        assert!(!engine.until("readyok").iter().any(|line| line.starts_with("bestmove")));
    }
    engine.send("stop\nisready");
    assert!(engine.until("readyok").contains(&"bestmove c1".to_owned()));
}

#[test]
fn isready_is_answered_whichever_search_it_waits_behind() {
    let mut engine = Session::start(&[]);
    engine.send("go\nstop\ngo\nposition startpos\nisready");
    assert_eq!(
        engine.until("readyok").iter().filter(|line| line.starts_with("bestmove")).count(),
        1
    );
}

#[test]
fn the_end_of_input_stops_only_infinite_searches() {
    let lines = transcript("go infinite\ngo depth 6\ngo\nquery gameover");
    let summaries: Vec<_> =
        lines.windows(2).filter(|pair| pair[1].starts_with("bestmove")).collect();
    assert_eq!(summaries.len(), 3);
    assert_eq!(field(&summaries[1][0], "depth"), Some("6"));
    assert_eq!(lines.last().unwrap(), "response false");
}

#[test]
fn a_bad_line_gets_one_short_error_and_changes_nothing() {
    let long_word = "x".repeat(100_000);
    let long_line = format!("setoption name Seed value {}", "1".repeat(1 << 20));
    for bad in [
        "castle",
        "uci",
        "query",
        "query score",
        "setoption Hash 3",
        "setoption name Colour value red",
        "setoption name Hash",
        "setoption name Hash value 0",
        "setoption name Hash value 65537",
        "setoption name Threads value 257",
        "setoption name MultiPV value many",
        "setoption name Seed value -1",
        "setoption name ProofBook value perhaps",
        "setoption name Agent value oracle",
        "setoption name Game value chess",
        &long_word,
        &long_line,
    ] {
        let lines = answers(format!(
            "newgame ttt\nposition startpos moves a1 a2 b1 b2\n{bad}\ngo depth 2\n"
        ));
        assert_lines(&lines, &[ERROR, "bestmove c1"]);
        assert!(lines[0].len() < 250, "{}", lines[0]);
    }
}

#[test]
fn nothing_is_played_after_a_rejected_position_until_a_good_one_arrives() {
    let long_line = format!("position startpos moves {}", " f5".repeat(1 << 19));
    for bad in [
        "position startpos moves f5 f5",
        "position fen 8/8 x",
        "position",
        "position f5",
        "newgame chess",
        "newgame connect:w=20",
        &long_line,
    ] {
        let input = format!(
            "position startpos moves f5\n{bad}\nquery p1turn\ngo depth 1\ngo\nnewgame\ngo depth 1\n"
        );
        let lines = answers(input);
        assert_lines(
            &lines,
            &[
                ERROR,
                "response false",
                ERROR,
                "bestmove none",
                ERROR,
                "bestmove none",
                "bestmove ...",
            ],
        );
        assert_ne!(lines[6], "bestmove none");
    }
}

#[test]
fn a_malformed_go_gets_an_error_and_no_move() {
    let long_line = format!("searchmoves {}", " f5".repeat(1 << 19));
    for bad in
        ["fast", "depth", "nodes -1", "movetime 99999999999999999999", "searchmoves a1", &long_line]
    {
        assert_lines(&answers(format!("go {bad}\n")), &[ERROR, "bestmove none"]);
    }
}

#[test]
fn windows_habits_and_stray_bytes_are_harmless() {
    let input = b"\xef\xbb\xbfNEWGAME\tConnect4\r\n\r\n\xff\xfe\r\nPosition StartPos Moves D,P@D2 \r\nQUERY FEN";
    assert_lines(&answers(input), &[ERROR, "response 7/7/7/7/3o3/3x3 x"]);
}

#[test]
fn what_runners_make_of_position_is_read() {
    let input = "newgame ttt\nposition fen startpos moves b2 moves a1\nquery fen\n\
        position fen 3/1x1/3 o moves\nquery fen\n";
    assert_lines(&answers(input), &["response 3/1x1/o2 x", "response 3/1x1/3 o"]);
}

#[test]
fn multipv_ranks_different_moves() {
    let lines =
        transcript("setoption name MultiPV value 3\nposition startpos moves f5\ngo depth 4\n");
    let mut moves: Vec<_> = ["1", "2", "3"]
        .map(|rank| lines.iter().rfind(|line| field(line, "multipv") == Some(rank)).unwrap())
        .map(|line| field(line, "pv").unwrap())
        .into();
    assert_eq!(moves[0], last_word(lines.last().unwrap()));
    moves.sort_unstable();
    assert_eq!(moves, ["d6", "f4", "f6"]);
}

#[test]
fn the_random_stream_restarts_with_seed_and_runs_on_across_games() {
    let game = "newgame gomoku\ngo depth 1\ngo depth 1\ngo depth 1\n";
    let seed = |seed| format!("setoption name Seed value {seed}\n");
    let input = format!(
        "setoption name Agent value random\n{}{game}{game}{}{game}{}{game}",
        seed(7),
        seed(7),
        seed(8)
    );
    let lines = answers(input);
    let [first, second, reseeded, other] = lines.chunks(3).collect::<Vec<_>>()[..] else {
        panic!("{lines:?}")
    };
    assert_eq!(first, reseeded);
    assert_ne!(first, second);
    assert_ne!(first, other);
}

#[test]
fn a_new_game_searches_as_a_new_process_does() {
    for game in GAMES {
        let lines = transcript(format!("newgame {game}\ngo nodes 20000\n").repeat(2));
        let ends: Vec<_> =
            lines.windows(2).filter(|pair| pair[1].starts_with("bestmove")).collect();
        let [first, second] =
            [0, 1].map(|n| (field(&ends[n][0], "nodes"), field(&ends[n][0], "cp"), &ends[n][1]));
        assert_eq!(first, second, "{game}");
    }
}

#[test]
fn flags_set_the_options() {
    let flags =
        ["--game", "Connect4", "--agent", "random", "--hash", "2", "--threads", "2", "--seed", "5"];
    let run = Run::of(plyline(&flags), "ugi\nquery moves\n");
    for expected in [
        "option name Agent type string default random",
        "option name Hash type spin default 2 ...",
        "option name Threads type spin default 2 ...",
        "option name Seed type string default 5",
        "response 1 2 3 4 5 6 7",
    ] {
        assert!(run.stdout.lines().any(|line| fits(line, expected)), "{expected} in {run:?}");
    }
}

#[test]
fn a_closed_output_ends_the_engine_quietly() {
    let mut child = plyline(&[])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"ugi\ngo infinite\n").unwrap();
    // Another test's child may hold the pipe for a moment, so keep asking.
    while input.write_all(b"isready\n").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
