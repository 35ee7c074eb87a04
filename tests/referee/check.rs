//! `check` passes our engine, and names the rule that each mock breaks.

use crate::support::{Scratch, in_parallel, with_enough_time};

#[test]
fn our_engine_keeps_every_rule_in_every_game() {
    in_parallel(["tictactoe", "connect", "othello", "quarto", "isolation"], |game| {
        let arguments =
            format!("check --game {game} --engine './plyline --hash 1' --margin 60000 --stall 60");
        assert!(Scratch::new().run(0, &arguments).stdout.contains("keeps 21 of 21 rules"));
    });
}

#[test]
fn the_filter_alone_breaks_no_rule() {
    let engine = "'./filter.sh none ./plyline --hash 1'";
    Scratch::new().run(0, &format!("check --game ttt --engine {engine} --margin 60000 --stall 60"));
}

#[test]
fn each_defect_fails_its_own_rule() {
    let cases = [
        ("trailing-space", "ugi is answered"),
        ("illegal", "each go gets one legal"),
        ("twice", "each go gets one legal"),
        ("ignores-fen", "position fen"),
        ("ignores-movetime", "movetime and clocks"),
        ("ignores-quit", "quit ends"),
        ("banner", "standard output is protocol only"),
        ("ponder", "standard output is protocol only"),
        ("no-info", "a last info"),
        ("ignores-stop", "go infinite"),
        ("ends-infinite", "go infinite"),
        ("always-moves", "a finished game"),
        ("no-queries", "queries agree"),
        ("wrong-result", "queries agree"),
        ("ignores-searchmoves", "searchmoves"),
        ("wrong-perft", "go perft"),
        ("no-errors", "a bad line"),
        ("no-errors", "a rejected position"),
    ];
    in_parallel(cases, |(defect, rule)| {
        with_enough_time(|seconds| {
            let engine = format!("'./filter.sh {defect} ./plyline --hash 1'");
            let printed = Scratch::new()
                .run(1, &format!("check --game ttt --engine {engine} --stall {seconds}"))
                .stdout;
            assert!(printed.contains(&format!("FAIL  {rule}")), "{defect}: {printed}");
        })
    });
}

#[test]
fn a_bot_that_can_play_matches_breaks_only_optional_rules() {
    let scratch = Scratch::new();
    let check = "check --game ttt --margin 60000 --engine";
    let bot = "'./filter.sh minimal ./plyline --hash 1'";
    let printed = scratch.run(0, &format!("{check} {bot} --required --stall 60")).stdout;
    assert!(printed.contains("keeps 6 of 6") && !printed.contains("optional"), "{printed}");
    with_enough_time(|seconds| {
        let printed = scratch.run(1, &format!("{check} {bot} --stall {seconds}")).stdout;
        let failures: Vec<_> = printed.lines().filter(|line| line.starts_with("FAIL")).collect();
        assert!(
            failures[0].contains("id author") && printed.contains("can play matches"),
            "{printed}"
        );
        assert!(failures.iter().all(|line| line.ends_with("(optional)")), "{printed}");
    });
    scratch.run(1, &format!("{check} './filter.sh illegal ./plyline --hash 1' --required"));
}

#[test]
fn a_mute_engine_fails_and_a_missing_one_is_an_error() {
    let scratch = Scratch::new();
    assert!(
        scratch.run(1, "check --engine 'sleep 600' --stall 0.05").stdout.contains("sent no ugiok")
    );
    scratch.refuse("check --engine ./missing", "cannot be started");
}
