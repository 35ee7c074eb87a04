//! Settings from `--config`, and from the journal.

use serde_json::json;

use crate::support::{RANDOM, Scratch, fields};

const ROSTER: &str = r#"
game = "ttt"   # a comment
games = 4
max_faults = 3
openings = "book"
journal = "j"
resume = true
sprt = { elo0 = 0, elo1 = 7.5 }
[each]
depth = 1
[[engine]]
cmd = "../../plyline --hash 1"
dir = "alice"
name = "alice"
option.Seed = 3
[[engine]]
cmd = ["./bot", "--hash", "1"]
nodes = 5
"#;

#[test]
fn a_file_gives_the_flags_with_paths_from_its_folder_and_the_command_line_wins() {
    let scratch = Scratch::new();
    scratch.write("class/roster.toml", format!("\u{feff}{}", ROSTER.replace('\n', "\r\n")));
    scratch.write("class/book", "a1\nb2\nb1\n");
    scratch.write("class/alice/notes", "");
    std::os::unix::fs::symlink("../plyline", scratch.path("class/bot")).unwrap();
    let summary =
        scratch.summary(3, "match --games 6 --config class/roster.toml --each depth=2 --log log");
    assert_eq!(
        fields(&summary, "game games max_faults engine opponent"),
        json!(["tictactoe", 6, 3, "alice", "bot"])
    );
    assert_eq!(summary["sprt"]["elo1"], 7.5);
    assert_eq!(summary["engines"][1]["limits"], "depth=2 nodes=5");
    assert!(scratch.read("log").contains("< setoption name Seed value 3\n"));
    assert_eq!(scratch.games(&["class/j"])[2]["moves"][0], "b2");
    scratch.refuse("match --config class/roster.toml --json class/roster.toml", "two purposes");
}

#[test]
fn a_bad_line_is_refused_with_its_number() {
    let scratch = Scratch::new();
    for (text, cause) in [
        ("games = 4\ngame = ttt\n", "c:2: bad TOML"),
        ("\n\ngmaes = 4", "c:3: \"gmaes\" is not a flag"),
        ("seed = 1\ngames = \"many\"", "c:2: invalid value 'many'"),
        ("games = [2, 4]", "c:1: "),
        ("pin = 1", "c:1: pin is true or false"),
        ("[[engine]]\ncmd = 'a'\nmovetme = 1", "c:3: \"movetme=1\": unknown setting"),
        ("[[engine]]\nname = 'a'", "c:2: this engine has no cmd"),
        ("config = 'c'", "c:1: "),
    ] {
        scratch.write("c", text);
        scratch.refuse("match --config c", cause);
    }
}

#[test]
fn resume_takes_what_is_not_given_from_the_journal_and_names_what_differs() {
    let scratch = Scratch::new();
    scratch.write("book", "1 2 3\n2 3 4\n3 4 5\n4 5 6\n");
    let flags = "--game connect --openings book --shuffle --opening-plies 2 --max-plies 30 --margin 900 --min-score 0";
    scratch.run(0, &format!("match {RANDOM} {flags} --seed 5 --games 8 --journal whole"));
    scratch.run(0, &format!("match {RANDOM} {flags} --seed 5 --games 2 --journal j"));
    assert_eq!(scratch.summary(0, "match --journal j --resume --games 8")["verdict"], "pass");
    assert_eq!(scratch.games(&["j"]), scratch.games(&["whole"]));
    scratch.refuse("match --journal j --resume --margin 5", "its margin is 900 ms, not 5 ms");
    scratch.refuse(
        "match --journal j --resume --each depth=2",
        "its engine a has depth=1, not depth=2",
    );
    scratch.refuse("tournament --journal j --resume", "its event is a match");
}
