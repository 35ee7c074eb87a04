//! Choosing an agent.

use crate::process::{Run, Session, answers, assert_lines, plyline};

#[test]
fn a_wrong_name_gets_the_choices() {
    for (game, agent, choices) in [
        ("quarto", "minmax", "best, random, greedy, minimax, mcts, policy"),
        ("othello", "lms", "best, random, greedy, minimax, mcts)"),
        ("gomoku", "lms", "minimax"),
        ("isolation", "greedy:eval=hybrid", "own, moves, shared, territory"),
        ("connect", "minimax:driver=pvs", "alphabeta, mtdf, plain"),
        ("connect", "greedy:weight=1", "eval, model, weights, defensiveness"),
        ("connect", "greedy:weights=1/nan", "numbers"),
        ("quarto", "policy:give=rl", "greedy, random, tree, montecarlo"),
        ("othello", "mcts:c=-1", "from 0 to"),
    ] {
        let run = Run::of(plyline(&["--game", game, "--agent", agent]), "");
        assert!(run.code == Some(2) && run.stderr.contains(choices), "{run:?}");
    }
}

#[test]
fn everything_that_list_shows_can_be_chosen() {
    let list = Run::of(plyline(&["list"]), "").stdout;
    let (mut game, mut prefix, mut commands) = ("othello", "", String::new());
    for line in list.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["Game", spec] => game = spec,
            ["Evaluators", ..] => prefix = "minimax:eval=",
            ["Agents", ..] => prefix = "",
            [name, _, ..] if line.starts_with("    ") => {
                commands += &format!(
                    "newgame {game}\nsetoption name Agent value {prefix}{name}\ngo nodes 50\n"
                );
            }
            _ => {}
        }
    }
    let lines = answers(commands);
    assert_eq!(lines.len(), 5 + 15 + 2);
    assert!(
        lines.iter().all(|line| line.starts_with("bestmove") && !line.ends_with("none")),
        "{lines:?}"
    );
}

#[test]
fn the_agent_may_be_set_before_its_game() {
    let native = answers("setoption name Agent value lms\nnewgame ttt\ngo depth 1 searchmoves a1");
    assert_lines(&native, &["bestmove a1"]);
    let commands = "setoption name Agent value lms\nsetoption name UCI_Variant value tictactoe";
    let uci = answers(format!("uci\n{commands}\ngo depth 1 searchmoves a1"));
    assert_lines(&uci[uci.len() - 2..], &["uciok", "bestmove P@a1"]);
    let missing = answers("setoption name Agent value lms:model=no-such-file");
    assert_lines(&missing, &["info string error: cannot load the model ..."]);
}

#[test]
fn a_specs_own_limit_ends_a_bare_go() {
    for (agent, last_info) in
        [("minimax:depth=3", "info depth 3 "), ("mcts:iterations=77", " nodes 77 ")]
    {
        let mut engine = Session::start(&["--agent", agent]);
        engine.send("go");
        let lines = engine.until("bestmove ...");
        assert!(lines[lines.len() - 2].contains(last_info), "{lines:?}");
    }
}

#[test]
fn greedy_looks_at_every_move_however_little_time_it_has() {
    assert_lines(
        &answers(
            "setoption name Agent value greedy\nnewgame connect\ngo movetime 0\ngo nodes 9 searchmoves 137",
        ),
        &["bestmove 4", "bestmove 3"],
    );
}
