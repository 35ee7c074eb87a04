//! `replay` must print what the `--log` of the real game shows.

use crate::support::{Scratch, in_parallel};

/// The lines that the log shows as sent to the process of engine `name` that played game `index`.
fn logged(scratch: &Scratch, name: &str, index: u64) -> Vec<String> {
    let log = scratch.read("log");
    let lines = || log.lines().filter_map(|line| line.split_once(' ')?.1.split_once(' '));
    let begins = format!("# game {index} begins");
    let is_own = |label: &str| label.starts_with(&format!("{name}["));
    let (process, _) = lines().find(|&(label, text)| is_own(label) && text == begins).unwrap();
    let sent =
        lines().filter(|(label, _)| *label == process).filter_map(|it| it.1.strip_prefix("< "));
    sent.filter(|line| !["quit", "END"].contains(line)).map(str::to_owned).collect()
}

#[track_caller]
fn compare(scratch: &Scratch, journal: &str, name: &str, indices: std::ops::Range<u64>) {
    for index in indices {
        let replayed =
            scratch.run(0, &format!("replay {journal} --index {index} --name {name}")).stdout;
        assert_eq!(replayed.lines().collect::<Vec<_>>(), logged(scratch, name, index));
    }
}

#[test]
fn each_protocol_is_replayed_line_for_line_without_the_engine() {
    let ours = "'./plyline --hash 1 --agent random'";
    let passes = "'sh passes.sh'";
    let cases = [
        ("connect", ours, "tc=20+0.1 option.move_overhead=7"),
        ("othello", passes, "proto=ugi nodes=9"),
        ("connect", ours, "proto=uci depth=1"),
        ("othello", ours, "proto=gtp tc=20+0.1"),
        ("othello", ours, "proto=nboard depth=1"),
        ("gomoku:w=9,h=9", ours, "proto=gomocup tc=20"),
        ("generic", "./pile.sh", "nodes=1"),
        ("generic", "'./pile.sh no-moves'", "nodes=1"),
        ("generic --arbiter ./pile.sh", "./pile.sh", "nodes=1"),
        ("ttt", "'./faulty.sh crash'", "nodes=1"),
    ];
    in_parallel(cases, |(game, engine, settings)| {
        let scratch = Scratch::new();
        scratch.write(
            "passes.sh",
            "./plyline --agent random | sed -u 's/^bestmove pass/bestmove 0000/'",
        );
        let engines = format!(
            "--engine {engine} name=a --engine {engine} name=b --each restart=on {settings}"
        );
        let flags = "--games 6 --seed 2 --max-faults 9 --journal j --log log";
        scratch.run(0, &format!("match --game {game} {engines} {flags}"));
        for program in ["plyline", "pile.sh", "faulty.sh"] {
            std::fs::remove_file(scratch.path(program)).unwrap();
        }
        // The processes of game 0 were also asked whether they know a generic game's queries.
        let first = u64::from(game == "generic");
        ["a", "b"].into_iter().for_each(|name| compare(&scratch, "j", name, first..6));
    });
}

#[test]
fn a_game_of_a_tuning_run_has_its_options_from_a_journal_or_a_plan() {
    let scratch = Scratch::new();
    let command = "tune --game generic --engine ./darts.sh name=a nodes=1 restart=on --param A=80,0,100 --games 24";
    scratch.run(0, &format!("{command} --journal j --log log --concurrency 2"));
    scratch.finish_plan(&format!("{command} --tasks 2"));
    for journal in ["j", "plan"] {
        compare(&scratch, journal, "a-", 20..24);
    }
}

#[test]
fn a_game_or_an_engine_that_is_not_there_is_named() {
    let scratch = Scratch::new();
    scratch.refuse("replay data/format-1.jsonl --index 99 --name new", "no game with the index 99");
    let index = &scratch.games(&["data/format-1.jsonl"])[0]["index"];
    let command = format!("replay data/format-1.jsonl --index {index} --name");
    scratch.refuse(&format!("{command} nobody"), "not \"nobody\"");
    assert!(
        scratch.run(0, &format!("{command} new")).stderr.contains("does not hold the handshake")
    );
}
