//! Each program says when a subcommand belongs to the other.

use std::process::Command;

use crate::process::Run;

const ENGINE: (&str, &str) = ("plyline", env!("CARGO_BIN_EXE_plyline"));
const REFEREE: (&str, &str) = ("plyline-referee", env!("CARGO_BIN_EXE_plyline-referee"));

fn run(path: &str, arguments: &[&str]) -> Run {
    let mut command = Command::new(path);
    command.args(arguments);
    Run::of(command, "")
}

#[test]
fn every_subcommand_of_one_program_is_pointed_to_by_the_other() {
    for ((owner, path), (_, other)) in [(ENGINE, REFEREE), (REFEREE, ENGINE)] {
        let help = run(path, &["--help"]).stdout;
        let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
        let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
        assert!(names.len() > 5, "{help}");
        let in_both = ["help", "completions", "work", "report"];
        for name in names.into_iter().filter(|name| !in_both.contains(name)) {
            let refusal = run(other, &[name, "--game", "othello"]);
            let advice = format!("run `{owner} {name}`");
            assert!(refusal.code == Some(2) && refusal.stderr.contains(&advice), "{refusal:?}");
        }
    }
}
