//! `history` and `bisect`, in a repository where some commits do not build.

use serde_json::{Value, json};

use crate::repository::{git, repository};
use crate::support::{Scratch, fields};

const FLAGS: &str = "--build 'echo >> ../../../../builds && ! grep -q broken source' --run 'sh source' \
                     --each nodes=200 --game isolation:w=7,h=7 --openings random";
const BROKEN: &str = "# broken";
const WEAK: &str = "--agent random";

fn id(scratch: &Scratch, tag: &str) -> Value {
    git(scratch, &["rev-parse", tag]).into()
}

fn column(rows: &Value, name: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

#[test]
fn history_shows_a_step_and_later_plays_only_the_new_commits() {
    let scratch = repository(&[("a", ""), ("b", ""), ("c", BROKEN), ("d", WEAK), ("e", "")]);
    let command =
        |range: &str| format!("history {range} {FLAGS} --games 60 --html html --markdown md");
    let rows = scratch.summary(0, &command("a..d"))["commits"].take();
    assert_eq!(column(&rows, "commit"), ["a", "b", "c", "d"].map(|tag| id(&scratch, tag)));
    assert_eq!(column(&rows, "elo")[..3], [json!(0.0), json!(0.0), Value::Null]);
    assert!(rows[3]["elo"].as_f64().unwrap() < -150.0 && rows[3]["subject"] == "d");
    assert!(rows[2]["error"].as_str().unwrap().contains("failed") && rows[3]["error"].is_null());
    assert_eq!(scratch.read("html").matches("<circle").count(), 3);
    assert!(!scratch.read("html").contains("grep") && !scratch.read("md").contains("grep"));

    // The games are enough. Only the first commit, the broken one and the new one are built.
    std::fs::remove_dir_all(scratch.path("cache/plyline/builds")).unwrap();
    scratch.write("builds", "");
    let again = scratch.run(0, &(command("a..") + " --json json"));
    assert_eq!(again.stdout.matches("Playing ").count(), 1);
    assert_eq!(scratch.read("builds").lines().count(), 3);
    let longer: Value = serde_json::from_str(&scratch.read("json")).unwrap();
    assert_eq!(longer["commits"][3], rows[3]);

    for (range, subjects) in [("a..e --every 3", ["a", "d", "e"]), ("e a d", ["a", "d", "e"])] {
        assert_eq!(column(&scratch.summary(0, &command(range))["commits"], "subject"), subjects);
    }
}

#[test]
fn a_commit_that_is_far_ahead_becomes_the_reference() {
    let scratch = repository(&[("a", WEAK), ("b", ""), ("c", "")]);
    let rows = scratch.summary(0, &format!("history a..c {FLAGS} --games 200"))["commits"].take();
    assert_eq!(column(&rows, "opponent"), [Value::Null, id(&scratch, "a"), id(&scratch, "b")]);
    assert_eq!(fields(&rows[2], "elo elo95"), fields(&rows[1], "elo elo95"));
}

#[test]
fn bisect_names_a_commit_only_if_the_one_before_it_was_judged() {
    let commits = [("a", ""), ("b", BROKEN), ("c", ""), ("d", WEAK), ("e", BROKEN), ("f", WEAK)];
    let scratch = repository(&commits);
    let flags = format!("{FLAGS} --sprt elo0=-100 elo1=0 --games 100");
    let found = scratch.summary(0, &format!("bisect a f {flags}"));
    assert_eq!(
        fields(&found, "first_bad candidates"),
        json!([id(&scratch, "d"), [id(&scratch, "d")]])
    );
    let tests = found["tests"].as_array().unwrap().iter();
    let alphas: Vec<f64> =
        tests.filter_map(|test| test["games"][0]["sprt"]["alpha"].as_f64()).collect();
    assert!(alphas.len() == 3 && alphas.iter().sum::<f64>() < 0.050001, "{alphas:?}");

    let scratch = repository(&[("a", ""), ("b", BROKEN), ("c", WEAK), ("d", "")]);
    let candidates = [id(&scratch, "b"), id(&scratch, "c")];
    let found = scratch.summary(3, &format!("bisect a c {flags}"));
    assert_eq!(fields(&found, "first_bad candidates"), json!([null, candidates]));
    let found = scratch.summary(3, &format!("bisect a d {flags}"));
    assert_eq!(fields(&found, "first_bad candidates"), json!([null, []]));
}

#[test]
fn a_commit_that_lacks_the_good_one_is_not_blamed() {
    let scratch = repository(&[("root", WEAK), ("gain", ""), ("more", "")]);
    git(&scratch, &["checkout", "root"]);
    git(&scratch, &["commit", "--allow-empty", "-m", "innocent"]);
    git(&scratch, &["merge", "--strategy=ours", "more", "-m", "drops the gain"]);
    let command = format!("bisect gain HEAD {FLAGS} --sprt elo0=-100 elo1=0 --games 100");
    assert_eq!(scratch.summary(0, &command)["first_bad"], id(&scratch, "HEAD"));
}

#[test]
fn misuse_is_refused_with_the_cause() {
    let scratch = repository(&[("a", BROKEN), ("b", "")]);
    for (command, cause) in [
        ("bisect a b", "the build of"),
        ("bisect b a", "is not an ancestor"),
        ("bisect b b", "the same commit"),
        ("bisect a b --plan plan", "--plan is for a single match"),
        ("bisect a b --sprt elo0=0 elo1=5", "asks for a gain"),
        ("bisect a b --min-score 0.6", "asks for a gain"),
        ("history a...b", "two dots"),
        ("history b", "at least two commits"),
        ("history a..nope", "is not a revision"),
        ("history a..b --sprt elo0=0 elo1=5", "has no gate"),
        ("history a..b --game ttt", "one --game at a time"),
    ] {
        scratch.refuse(&format!("{command} {FLAGS}"), cause);
    }
}
