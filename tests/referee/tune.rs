//! `tune`, on a mock whose best options are known.

use crate::support::{Scratch, finish, wait_until};

const DARTS: &str = "tune --game generic --engine ./darts.sh nodes=1";
const PARAMS: &str = "--param A=80,0,100 --param b=20,0,100 --params params";

#[test]
fn four_parameters_reach_their_optimum_also_when_killed_and_resumed() {
    let scratch = Scratch::new();
    scratch.write(
        "params",
        "\u{feff}C, int, 30, -50, 50, 10, 0.01\r\n\r\nD, int, 100, 0, 1000, 100, 0.01\r\n",
    );
    let tuned =
        scratch.summary(0, &format!("{DARTS} {PARAMS} --games 3000 --html html"))["params"].take();
    for (name, best, range) in [("A", 30, 100), ("B", 70, 100), ("C", -20, 100), ("D", 500, 1000)] {
        assert!((tuned[name].as_i64().unwrap() - best).abs() <= range / 10, "{tuned}");
        assert!(scratch.read("html").contains(&format!("<figcaption>{name}</figcaption>")));
    }

    let mut referee =
        scratch.spawn(&format!("{DARTS} {PARAMS} --games 3000 --journal j --concurrency 2"));
    wait_until(|| scratch.read("j").lines().count() > 500);
    referee.kill().unwrap();
    referee.wait().unwrap();
    assert_eq!(scratch.summary(0, "tune --journal j --resume --concurrency 3")["params"], tuned);
    assert_eq!(scratch.summary(0, "report j")["params"], tuned);
    scratch
        .refuse("tune --journal j --resume --games 4000", "its number of games is 3000, not 4000");
}

#[test]
fn bad_parameters_are_refused_with_the_cause_and_the_place() {
    let scratch = Scratch::new();
    scratch.write("params", "A, int, 1, 0, 9, 1, 0.01\nB, int, 10, 0, 9, 1, 0.01\n");
    for (flags, cause) in [
        ("--param E=1,0,9", "does not list the option E"),
        ("--param A=1,0,900", "from -100 to 100"),
        ("--param A=1,0,9 --param a=1,0,9", "given twice"),
        ("--params params", "params:2: "),
        ("", "needs a --param"),
    ] {
        scratch.refuse(&format!("{DARTS} --games 10 --journal j {flags}"), cause);
    }
    scratch.refuse(&format!("{DARTS} --param A=1,0,9"), "--games");
    assert!(!scratch.path("j").exists());
}

#[test]
fn openings_come_again_when_they_run_out() {
    let flags = "--game ttt --engine './plyline --hash 1' nodes=20 --param Hash=1,1,2 --games 120";
    assert_eq!(Scratch::new().summary(0, &format!("tune {flags}"))["games"], 120);
}

#[test]
fn the_tuned_settings_reach_a_match_as_words_without_quotes() {
    let scratch = Scratch::new();
    let engine = "--engine './plyline --hash 1' nodes=20";
    let tune = format!("tune --game ttt {engine} --param 'Move Overhead=500,400,600' --games 4");
    let printed = scratch.run(0, &tune).stdout;
    let settings = printed.lines().last().unwrap().split_once(": ").unwrap().1;
    let value = settings.rsplit('=').next().unwrap();
    let mut command =
        scratch.command(&format!("match --game ttt --games 2 --log log {engine} {engine}"));
    // This is how a shell splits the result of `$(...)`.
    let played = finish(command.args(settings.split_whitespace()));
    assert!(played.code == 0 && !played.stderr.contains("the option"), "{}", played.stderr);
    assert!(scratch.read("log").contains(&format!("setoption name Move Overhead value {value}\n")));
}
