//! `play` without a terminal, where moves are read a line at a time.

use std::fs::File;

use crate::support::{Scratch, finish};

/// What `play` prints, ending with code 0, when `input` is typed.
#[track_caller]
fn typed(arguments: &str, input: impl AsRef<[u8]>) -> String {
    let scratch = Scratch::new();
    scratch.write("input", input);
    let mut command = scratch.command(&format!("play {arguments}"));
    let finished = finish(command.stdin(File::open(scratch.path("input")).unwrap()));
    assert_eq!(finished.code, 0, "{}{}", finished.stdout, finished.stderr);
    finished.stdout
}

#[track_caller]
fn assert_in_order(mut printed: &str, parts: &[&str]) {
    for part in parts {
        let found = printed.split_once(part);
        printed = found.unwrap_or_else(|| panic!("no {part:?} in {printed}")).1;
    }
}

#[test]
fn with_only_a_game_a_person_meets_the_bundled_engine_at_a_moderate_level() {
    assert!(typed("--game ttt", "a1\nback\ngo\n").contains("o plays"));
    for (arguments, name) in [
        ("", "x (plyline level 4)"),
        ("--level 9", "x (plyline level 9)"),
        ("--each depth=9", "x (plyline)"),
    ] {
        let printed =
            typed(&format!("--game ttt --side o --position 'a1 a2 b1 b2 c1' {arguments}"), "");
        assert!(printed.contains(name), "{printed}");
    }
}

#[test]
fn the_engines_line_is_hidden_until_it_is_asked_for() {
    let printed = typed("--each depth=4", "f5\nline\nnew\nf5\n");
    let (before, after) = printed.split_once("lines are shown").unwrap();
    assert!(before.contains("depth 4") && !before.contains("expecting"), "{printed}");
    assert_in_order(after, &["o was expecting", "o plays", "expecting"]);
}

#[test]
fn a_bound_is_shown_as_one() {
    // The first player wins by the middle column, on the 41st ply at the latest.
    assert_in_order(&typed("--game connect --each nodes=100", "4\n"), &["o plays", ", <=-M40"]);
}

#[test]
fn a_saved_game_loads_again_and_replaces_no_file() {
    let scratch = Scratch::new();
    let play = |arguments: &str, input: &str| {
        scratch.write("input", input);
        let mut command = scratch.command(&format!("play --game ttt --people 2 {arguments}"));
        finish(command.stdin(File::open(scratch.path("input")).unwrap())).stdout
    };
    let printed =
        play("--position '3/1x1/3 o'", "a1\nsave\nb1\nback\nsave\nsave input\nSAVE My game\n");
    assert_in_order(
        &printed,
        &["tictactoe-1.pgn", "tictactoe-2.pgn", "error: cannot save as input", "as My game"],
    );
    assert!(scratch.read("tictactoe-2.pgn").ends_with("\n1... a1 2. b1 *\n\n"));
    scratch.write("both.pgn", scratch.read("tictactoe-1.pgn") + &scratch.read("My game"));
    let printed = play("--load both.pgn --record 2", "first\nnext\nvalues\nlast\nc1\nb3\n");
    let parts =
        ["Ply 1 of 2: o went on with a1", "Ply 2 of 2", "Values: ", "3/1x1/3 o moves a1 b1 c1 b3"];
    assert_in_order(&printed, &parts);
    scratch.refuse("play --game ttt --load both.pgn --record 3", "ends with game 2");
    scratch.refuse("play --game othello --load both.pgn", "not of othello");
}

#[test]
fn a_saved_game_goes_on_with_its_game_sides_level_and_clocks() {
    let scratch = Scratch::new();
    let play = |arguments: &str, input: &str| {
        scratch.write("input", input);
        let mut command = scratch.command(&format!("play {arguments}"));
        finish(command.stdin(File::open(scratch.path("input")).unwrap())).stdout
    };
    play("--game connect --side o --level 3 --clock 3000+2", "save game.pgn\n");
    let saved = scratch.read("game.pgn");
    let clock = saved.lines().find(|line| line.starts_with("[WhiteClock \"0:")).unwrap();
    scratch.write("game.pgn", saved.replace(clock, "[WhiteClock \"0:20:34.500\"]"));
    let printed = play("--load game.pgn", "4\n");
    assert_in_order(&printed, &["o (You) to move (clocks: x 1234.5 s", "o plays 4", "x plays"]);
    play("--load game.pgn", "save again.pgn\n");
    assert!(scratch.read("again.pgn").contains("[White \"plyline level 3\"]"));
}

#[test]
fn at_full_strength_the_bundled_engine_makes_no_mistake() {
    // Only the centre holds against a corner, and then c1 must be blocked.
    let printed = typed("--game ttt --level 10", "a1\nb1\na2\n");
    let end =
        ["o plays a3", "Game over: o (plyline level 10) wins", "startpos moves a1 b2 b1 c1 a2 a3"];
    assert_in_order(
        &printed,
        &[&["x (You) to move", "o plays b2", "o plays c1"][..], &end].concat(),
    );
}

#[test]
fn untidy_and_wrong_lines_lose_nothing() {
    let input =
        [b"\xef\xbb\xbfA1\r\n\n# mine\n a2 \na2\n\xff\x1b\n", &[b'x'; 99_999][..], b"\nb1\nb2\nc1"];
    let printed = typed("--game ttt --people 2", input.concat());
    assert_in_order(
        &printed,
        &["occupied", "error", "error", "x (Player 1) wins", "a1 a2 b1 b2 c1"],
    );
    assert!(printed.len() < 3000 && !printed.contains('\x1b'));
}

#[test]
fn hint_undo_new_moves_and_quit_are_commands() {
    let input = "undo\nundo\nundo\nnew\nhint\nc1\nb3\nundo\nmoves\nc3\nNEW\nquit\nc1\n";
    let printed =
        typed("--game ttt --position 'a1 a2 b1 b2' --engine './faulty.sh none' depth=1", input);
    let parts = [
        "no move to take back",
        "Hint: c1 +M1, then c2 =+0.00",
        "x (You) wins",
        "the game is over",
        "a3 b3 c1 c2 c3",
        "o plays c1",
    ];
    assert_in_order(&printed, &parts);
    assert_eq!(printed.matches("x plays c1").count(), 1);
}

#[test]
fn a_forced_pass_may_be_typed_or_left_out() {
    let arguments = "--people 2 --position 'd3 c3 b3 b2 f5 a3 a1'";
    for input in ["c1\npass\ne3\n", "c1\ne3\n"] {
        let printed = typed(arguments, input);
        assert_in_order(&printed, &["o plays c1", "x plays pass", "o plays e3"]);
        assert!(!printed.contains("error"), "{printed}");
    }
}

#[test]
fn two_engines_play_every_game_to_its_end() {
    for game in ["tictactoe", "connect", "othello", "quarto", "isolation"] {
        let printed = typed(&format!("--game {game} --people 0 --each nodes=200"), "");
        assert_in_order(
            &printed,
            &["x plays", "depth", "expecting", "Game over", "startpos moves"],
        );
    }
}

#[test]
fn engines_of_other_dialects_follow_an_undo() {
    for settings in ["proto=gtp movetime=1", "proto=nboard depth=1", "proto=ugi depth=1"] {
        let arguments = format!("--engine './plyline --hash 1' {settings} --margin 60000");
        let printed = typed(&arguments, "f5\nundo\nd3\nnew\nc4\n");
        assert_eq!(printed.matches("o plays").count(), 3, "{printed}");
    }
}

#[test]
fn a_person_whose_clock_runs_out_loses() {
    let scratch = Scratch::new();
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = scratch.command("play --game ttt --people 2 --clock 0.05");
    command.stdin(reader).stdout(File::create(scratch.path("printed")).unwrap());
    let mut referee = command.spawn().unwrap();
    crate::support::wait_until(|| scratch.read("printed").contains("wins, as x ran out of time"));
    drop(writer);
    assert!(referee.wait().unwrap().success());
}

#[test]
fn a_fault_is_shown_and_what_cannot_be_played_is_refused() {
    let printed = typed("--game ttt --side o --engine './faulty.sh illegal' depth=1", "");
    assert_in_order(&printed, &["o (You) wins, as x broke the rules", "> bestmove d4"]);
    let scratch = Scratch::new();
    scratch.refuse("play --engine ./missing", "cannot be started");
    scratch.refuse("play --people 2 --engine ./plyline", "two players");
    scratch.refuse("play --position 'f5 f5'", "--position: move 2");
    scratch.refuse("play --game connect --each proto=gtp", "only othello");
}

#[test]
fn both_programs_print_completions() {
    let script = Scratch::new().run(0, "completions bash").stdout;
    assert!(["audit", "--min-score", "--people"].iter().all(|word| script.contains(word)));
    let mut engine = std::process::Command::new(env!("CARGO_BIN_EXE_plyline"));
    let script = finish(engine.args(["completions", "zsh"])).stdout;
    assert!(script.starts_with("#compdef plyline") && script.contains("--weak"));
}
