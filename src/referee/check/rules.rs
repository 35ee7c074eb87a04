//! The rules of `protocol.md`, each with its test.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

use super::probe::{Checked, Probe, require};
use crate::formats::journal::record::GameResult;
use crate::protocol::native::Reply;
use crate::referee::game::history::History;
use crate::rules::Side;
use crate::rules::notation::quoted;

type Test = fn(&mut Probe) -> Checked;

/// The rules under "Writing an engine" in `protocol.md`. A match needs only these.
pub const REQUIRED: [(&str, Test); 6] = [
    ("ugi is answered by ugiok, and isready by readyok", handshake),
    ("each go gets one legal bestmove, all through a game", whole_game),
    ("position fen sets the position", fens),
    ("movetime and clocks are kept", time_limits),
    ("depth and nodes end a search", work_limits),
    ("quit ends the process", quit),
];

/// The other rules, which other match runners and people at a terminal may rely on.
pub const OPTIONAL: [(&str, Test); 15] = [
    ("ugi is answered by id name and id author too, and ugiok stands alone", full_handshake),
    ("moves are written in their plain form", plain_moves),
    ("the first limit reached ends a search, and even a limit of 0 gives a move", odd_limits),
    ("quit ends a search too, and the exit code is 0", quit_in_search),
    ("standard output is protocol only, and bestmove is two words", clean_output),
    ("a last info with nodes, time and nps precedes bestmove", last_info),
    ("go infinite answers isready, and moves only after stop", infinite),
    ("a finished game gets bestmove none", finished_game),
    ("queries agree with the rules", queries),
    ("searchmoves narrows the choice", search_moves),
    ("go perft counts move sequences", perft),
    ("a bad line gets one error and changes nothing", bad_line),
    ("a rejected position or a malformed go gets an error and bestmove none", refusals),
    ("no handshake is needed; letter case, tabs and CRLF do not matter", loose_input),
    ("at the end of input a bounded search finishes and the exit code is 0", end_of_input),
];

fn handshake(probe: &mut Probe) -> Checked {
    probe.ask("ugi", "ugiok")?;
    probe.synchronize().map(drop)
}

fn full_handshake(probe: &mut Probe) -> Checked {
    let heard = probe.ask("ugi", "ugiok")?;
    require(heard.replies().any(|it| matches!(it, Reply::IdAuthor(_))), "sent no id author")?;
    require(heard.replies().any(|it| matches!(it, Reply::IdName(_))), "sent no id name")?;
    require(heard.last() == "ugiok", "sent more than the word ugiok on its line")
}

fn whole_game(probe: &mut Probe) -> Checked {
    probe.begin()?;
    let mut game = probe.sample_game();
    game.pop();
    game.iter().try_for_each(|history| probe.search(history, "movetime 2", None).map(drop))
}

fn plain_moves(probe: &mut Probe) -> Checked {
    probe.begin()?;
    for history in probe.sample_game().iter().filter(|it| it.board().outcome().is_none()) {
        let (board, heard) = (history.board(), probe.search(history, "movetime 2", None)?);
        let (word, plain) = (heard.best_move(), board.format_move(heard.require_legal(board)?));
        require(word == plain, format_args!("wrote the move {plain} as {}", quoted(word)))?;
    }
    Ok(())
}

fn fens(probe: &mut Probe) -> Checked {
    probe.begin()?;
    let game = probe.sample_game();
    for steps in game.windows(2).step_by(game.len() / 8 + 1) {
        let board = steps[0].board();
        let mut history = History::new(board.clone(), Some(board.fen()));
        probe.search(&history, "movetime 2", None)?;
        let next = steps[1].plies().last().map(|ply| history.play_word(&ply.text));
        if next.is_some() && history.board().outcome().is_none() {
            probe.search(&history, "movetime 2", None)?;
        }
    }
    // Play on for several moves, since an engine that ignores fens can be legal once by luck.
    let mut board = probe.start.clone();
    for _ in 0..12 {
        let history = History::new(board.clone(), Some(board.fen()));
        let heard = probe.search(&history, "movetime 2", None)?;
        board.make(heard.require_legal(&board)?);
        if board.outcome().is_some() {
            break;
        }
    }
    Ok(())
}

fn time_limits(probe: &mut Probe) -> Checked {
    probe.begin()?;
    let game = probe.sample_game();
    for history in game.iter().take(2).filter(|it| it.board().outcome().is_none()) {
        // The opponent gets a long clock, so an engine that reads the wrong clock runs out of time.
        let (first, second) = history.board().side().arrange(200, 3_600_000);
        probe.search(history, "movetime 50", Some(50))?;
        probe.search(
            history,
            &format!("p1time {first} p2time {second} p1inc 0 p2inc 0"),
            Some(200),
        )?;
    }
    Ok(())
}

fn search_under_each(probe: &mut Probe, limits: &[&str]) -> Checked {
    probe.begin()?;
    limits.iter().try_for_each(|limits| probe.search(&probe.opening(), limits, None).map(drop))
}

fn work_limits(probe: &mut Probe) -> Checked {
    search_under_each(probe, &["depth 2", "nodes 500"])
}

fn odd_limits(probe: &mut Probe) -> Checked {
    search_under_each(probe, &["depth 1 movetime 3600000", "depth 0", "movetime 0"])
}

fn quit(probe: &mut Probe) -> Checked {
    probe.begin()?;
    probe.send("quit")?;
    probe.await_exit("after quit").map(drop)
}

fn quit_in_search(probe: &mut Probe) -> Checked {
    probe.begin()?;
    probe.send("go movetime 3600000")?;
    probe.send("quit")?;
    probe.require_exit("after quit")
}

fn clean_output(probe: &mut Probe) -> Checked {
    let greeting = probe.ask("ugi", "ugiok")?;
    probe.begin()?;
    let search = probe.search(&probe.opening(), "movetime 20", None)?;
    for line in greeting.0.iter().chain(&search.0).filter(|line| !line.is_empty()) {
        require(Reply::parse(line).is_some(), format_args!("printed {}", quoted(line)))?;
    }
    let is_bare = search.last() == format!("bestmove {}", search.best_move());
    require(is_bare, format_args!("sent {}, which has more than the move", quoted(search.last())))
}

fn last_info(probe: &mut Probe) -> Checked {
    probe.begin()?;
    let heard = probe.search(&probe.opening(), "movetime 20", None)?;
    let is_complete = heard.replies().rev().find_map(|reply| match reply {
        Reply::Info(info) => Some(info.nodes.and(info.time).and(info.nps).is_some()),
        _ => None,
    });
    require(is_complete == Some(true), "sent no last info with all three")
}

fn infinite(probe: &mut Probe) -> Checked {
    probe.begin()?;
    probe.send("go infinite")?;
    for _ in 0..2 {
        require(!probe.synchronize()?.has_move(), "moved before stop")?;
        std::thread::sleep(std::time::Duration::from_millis(25));
    }
    probe.send("stop")?;
    probe.until("bestmove", Some(0))?.require_legal(probe.start)?;
    probe.send("stop")?;
    require(!probe.synchronize()?.has_move(), "answered a second stop with another bestmove")
}

fn require_no_move(probe: &mut Probe, go: &str, wants_error: bool) -> Checked {
    let heard = probe.ask(go, "bestmove")?;
    require(heard.best_move() == "none", format_args!("answered {}", quoted(heard.last())))?;
    require(!wants_error || heard.errors() > 0, "gave no info string error")
}

fn finished_game(probe: &mut Probe) -> Checked {
    probe.begin()?;
    probe.sample_game().last().map_or(Ok(()), |history| probe.set_position(history))?;
    require_no_move(probe, "go movetime 10", false)
}

fn queries(probe: &mut Probe) -> Checked {
    probe.begin()?;
    let spec = probe.query("game")?;
    let names_game = crate::api::Board::new(&spec).is_ok_and(|it| it.spec() == probe.start.spec());
    require(names_game, format_args!("answered query game with {}", quoted(&spec)))?;
    for history in probe.sample_game() {
        let board = history.board();
        let result = board.outcome().map(|outcome| GameResult::from(outcome).to_string());
        probe.set_position(&history)?;
        probe.require_response("p1turn", board.side() == Side::First)?;
        probe.require_response("gameover", result.is_some())?;
        probe.require_response("result", result.as_deref().unwrap_or("none"))?;
        probe.require_response("fen", board.fen())?;
        let listed: BTreeSet<String> =
            probe.query("moves")?.split_whitespace().map(str::to_owned).collect();
        let legal: BTreeSet<String> =
            board.moves().into_iter().map(|mv| board.format_move(mv)).collect();
        if let Some(word) = listed.symmetric_difference(&legal).next() {
            require(false, format_args!("is wrong about {} in query moves", quoted(word)))?;
        }
    }
    Ok(())
}

fn search_moves(probe: &mut Probe) -> Checked {
    probe.begin()?;
    let moves = probe.start.moves();
    for &mv in moves.first().into_iter().chain(moves.last()) {
        let word = probe.start.format_move(mv);
        let heard =
            probe.search(&probe.opening(), &format!("movetime 5 searchmoves {word}"), None)?;
        require(heard.best_move() == word, format_args!("did not play {word}, its only choice"))?;
    }
    Ok(())
}

fn perft(probe: &mut Probe) -> Checked {
    probe.begin()?;
    let expected = probe.start.perft(2, &AtomicBool::new(false)).unwrap_or_default();
    let heard = probe.ask("go perft 2", "Nodes")?;
    let is_right = heard.last() == format!("Nodes searched: {expected}");
    require(is_right, format_args!("sent {} for a count of {expected}", quoted(heard.last())))
}

fn bad_line(probe: &mut Probe) -> Checked {
    probe.begin()?;
    let game = probe.sample_game();
    let history = &game[(game.len() - 1) / 2];
    probe.set_position(history)?;
    probe.send("frobnicate 1 2")?;
    let errors = probe.synchronize()?.errors();
    require(errors == 1, format_args!("gave {errors} info string error lines"))?;
    probe.ask("go movetime 2", "bestmove")?.require_legal(history.board()).map(drop)
}

fn refusals(probe: &mut Probe) -> Checked {
    probe.begin()?;
    require_no_move(probe, "go depth -1", true)?;
    probe.send("position startpos moves z99")?;
    require(probe.synchronize()?.errors() > 0, "accepted an illegal move")?;
    require_no_move(probe, "go movetime 2", true)?;
    probe.search(&probe.opening(), "movetime 2", None).map(drop)
}

fn loose_input(probe: &mut Probe) -> Checked {
    let game = probe.sample_game();
    let history = &game[(game.len() - 1) / 2];
    for line in [
        format!("newgame {}", probe.start.spec()),
        format!("position {history}"),
        "go movetime 2".into(),
    ] {
        probe.send(format_args!("{}\r", line.to_uppercase().replace(' ', " \t")))?;
    }
    probe.until("bestmove", None)?.require_legal(history.board()).map(drop)
}

fn end_of_input(probe: &mut Probe) -> Checked {
    probe.begin()?;
    probe.send("go movetime 20")?;
    probe.engine.close_input()?;
    probe.until("bestmove", None)?.require_legal(probe.start)?;
    probe.require_exit("at the end of input")
}
