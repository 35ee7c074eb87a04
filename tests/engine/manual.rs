//! The examples in `protocol.md`.

use crate::process::{Session, fits};

/// Whether `lines` are `patterns`, in which a lone `...` stands for any lines.
fn all_fit(lines: &[String], patterns: &[&str]) -> bool {
    match patterns {
        [] => lines.is_empty(),
        ["...", rest @ ..] => (0..=lines.len()).any(|skip| all_fit(&lines[skip..], rest)),
        [first, rest @ ..] => {
            !lines.is_empty() && fits(&lines[0], first) && all_fit(&lines[1..], rest)
        }
    }
}

fn run(example: &str) {
    let mut engine = Session::start(&[]);
    let lines: Vec<_> = example.lines().collect();
    for turn in lines.chunk_by(|a, b| a.starts_with("> ") == b.starts_with("> ")) {
        if turn[0].starts_with("> ") {
            turn.iter().for_each(|line| engine.send(&line[2..]));
            continue;
        }
        let last = turn[turn.len() - 1];
        let times = turn.iter().filter(|&&line| line == last).count();
        let printed: Vec<_> = (0..times).flat_map(|_| engine.until(last)).collect();
        assert!(all_fit(&printed, turn), "{printed:#?} is not {turn:#?}");
    }
    engine.close_input();
    assert_eq!(engine.until_exit(), [""; 0], "left over from\n{example}");
}

#[test]
fn every_example_in_the_manual_is_what_the_engine_does() {
    let examples: Vec<_> =
        include_str!("../../protocol.md").split("```session\n").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        run(example.split_once("```").unwrap().0);
    }
}
