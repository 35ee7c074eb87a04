//! Nothing stored is lost: no output replaces a journal or an input, and games reach the reports.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::symlink;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Finished, RANDOM, Scratch, finish, wait_until};

/// Runs `script` in a shell, where `$0` is the referee.
fn shell(scratch: &Scratch, script: &str) -> Finished {
    let referee = env!("CARGO_BIN_EXE_plyline-referee");
    finish(Command::new("sh").args(["-c", script, referee]).current_dir(scratch.path("")))
}

#[test]
fn no_output_of_either_program_replaces_a_journal() {
    let scratch = Scratch::new();
    let sample = scratch.read("data/format-1.jsonl");
    let other = "data/format-1.jsonl";
    for journal in [&sample, &format!("\u{feff}\r\n{sample}"), &sample[..40]] {
        scratch.write("old", journal);
        for flag in ["json", "junit", "html", "pgn"] {
            scratch.refuse(&format!("report --{flag} old {other}"), "old is a journal");
        }
        for arguments in [
            format!("match {RANDOM} --json old"),
            format!("match {RANDOM} --log old"),
            format!("audit {other} --json old"),
            "stats --pentanomial 1,1,1,1,1 --json old".to_owned(),
            "openings --out old".to_owned(),
        ] {
            scratch.refuse(&arguments, "old is a journal");
        }
        for job in ["train lms", "train isolation", "book --game quarto"] {
            let run = shell(&scratch, &format!("./plyline {job} --out old"));
            assert!(run.code == 2 && run.stderr.contains("old is a journal"), "{}", run.stderr);
        }
        assert_eq!(&scratch.read("old"), journal);
    }
}

/// A command for each kind of output. `$0` is the referee, and the file's name goes at the end.
fn writers() -> Vec<String> {
    let play = format!("$0 match --game ttt --games 2 {RANDOM}");
    let reports = ["json", "junit", "html", "markdown", "csv", "pgn", "log"];
    let others = [
        "$0 openings --game ttt --count 3 --out",
        "./plyline train lms --games 50 --out",
        "./plyline train quarto-rl --games 50 --out",
    ];
    let reports = reports.iter().map(|flag| format!("{play} --{flag}"));
    reports.chain(others.map(str::to_owned)).collect()
}

#[test]
fn an_output_replaces_an_empty_file_or_its_own_kind_and_no_other_output() {
    let (scratch, writers) = (Scratch::new(), writers());
    for (number, writer) in writers.iter().enumerate() {
        scratch.write(&format!("out{number}"), "");
        for _ in ["empty", "its own"] {
            let run = shell(&scratch, &format!("{writer} out{number}"));
            assert_eq!(run.code, 0, "{writer}: {}", run.stderr);
        }
    }
    for (number, writer) in writers.iter().enumerate() {
        for other in (0..writers.len()).filter(|&other| other != number) {
            let before = scratch.read(&format!("out{other}"));
            let run = shell(&scratch, &format!("{writer} out{other}"));
            assert!(run.code == 2 && run.stderr.contains("so it is kept"), "{writer} out{other}");
            assert_eq!(scratch.read(&format!("out{other}")), before);
        }
    }
}

#[test]
fn no_output_replaces_a_file_of_the_users_own() {
    let (scratch, mut writers) = (Scratch::new(), writers());
    scratch.write("game", "b2 ; bm a1\n");
    writers.extend(
        [
            "./plyline analyze --game ttt game --html",
            "./plyline train isolation --out",
            "./plyline train connect-ga --out",
            "$0 suite game --game ttt --json",
            "$0 stats --pentanomial 1,1,1,1,1 --json",
            "$0 audit data/format-1.jsonl --json",
        ]
        .map(str::to_owned),
    );
    for contents in [
        "(;GM[4]SZ[15];B[hh])",
        "plyline opening book\n\u{1}",
        "{\"game\": \"generic\", \"games\": 20}",
        "<!DOCTYPE html><title>My page</title>",
        "[Event \"Club night\"]\n\n1. f5 *",
        "## Notes\n\n| Idea |\n|---|\n",
        "f5 d6 c3\n",
    ] {
        scratch.write("mine", contents);
        for writer in &writers {
            let run = shell(&scratch, &format!("{writer} mine"));
            assert!(run.code == 2 && run.stderr.contains("so it is kept"), "{writer} {contents}");
            assert_eq!((run.stdout.as_str(), scratch.read("mine").as_str()), ("", contents));
        }
    }
}

/// Starts the engine with pipes, to write into the empty folder `out`.
fn start_engine(scratch: &Scratch, arguments: &str) -> Child {
    std::fs::create_dir(scratch.path("out")).unwrap();
    let mut command = Command::new(scratch.path("plyline"));
    command.args(arguments.split(' ')).current_dir(scratch.path(""));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Sends Ctrl-C, which must end the program and leave one file in `out`. Gives that file's text.
#[track_caller]
fn interrupt(scratch: &Scratch, mut child: Child) -> String {
    // Waiting would close its input, and let it finish.
    let _input = child.stdin.take();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let files: Vec<_> = std::fs::read_dir(scratch.path("out")).unwrap().collect();
    assert_eq!(files.len(), 1, "{files:?}");
    scratch.read("out/file")
}

#[test]
fn ctrl_c_keeps_the_moves_that_a_review_has_judged() {
    let scratch = Scratch::new();
    let flags = "--game gomoku --every-move --depth 99 --hash 1 --html out/file -";
    let mut child = start_engine(&scratch, &format!("analyze {flags}"));
    // The first move misses a five and is judged at once. The search of the last never ends.
    let game = "15/15/15/15/15/15/15/15/15/15/15/15/15/15/xxxx7oooo x moves h8 e1 k1 a15";
    writeln!(child.stdin.as_mut().unwrap(), "{game}").unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("x h8")));
    assert!(interrupt(&scratch, child).contains("x h8"));
}

#[test]
fn ctrl_c_keeps_the_best_model_so_far() {
    for (job, player) in [
        (
            "connect-ga --depth 1 --population 4 --generations 4000",
            "connect --agent minimax:eval=runs,depth=1,",
        ),
        ("isolation --nodes 1 --games 100000", "isolation --hash 1 --agent best:"),
        ("lms --games 2000000", "tictactoe --agent lms:"),
        ("quarto-rl --games 4000000", "quarto --agent policy:place=rl,"),
    ] {
        let scratch = Scratch::new();
        let mut child = start_engine(&scratch, &format!("train {job} --out out/file"));
        // The first line of progress comes after a tenth of the work.
        BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        assert!(interrupt(&scratch, child).contains("interrupted"));
        let play = format!("echo go depth 1 | ./plyline --game {player}model=out/file");
        let played = shell(&scratch, &play);
        assert!(played.stdout.contains("bestmove"), "{}", played.stderr);
    }
}

#[test]
fn ctrl_c_keeps_the_openings_that_have_been_made() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("out")).unwrap();
    let child = scratch.spawn("openings --game gomoku --count 1000000 --moves --out out/file");
    let has_begun = |file: std::fs::DirEntry| file.metadata().is_ok_and(|it| it.len() > 0);
    wait_until(|| std::fs::read_dir(scratch.path("out")).unwrap().flatten().any(has_begun));
    let book = interrupt(&scratch, child);
    assert!(book.ends_with('\n') && book.lines().all(|line| line.starts_with("startpos moves ")));
}

#[test]
fn no_output_replaces_an_input_or_another_output_under_any_name() {
    let scratch = Scratch::new();
    symlink("new.jsonl", scratch.path("latest")).unwrap();
    scratch.refuse(&format!("match {RANDOM} --journal new.jsonl --json latest"), "two purposes");
    assert!(!scratch.path("new.jsonl").exists());

    scratch.write("games", "a1 a2 b1 b2 c1\n");
    std::fs::hard_link(scratch.path("games"), scratch.path("twin")).unwrap();
    scratch.refuse("openings --game ttt --openings games --out twin", "two purposes");
    scratch.refuse("match --engine 'sh games' --engine ./plyline --pgn games", "two purposes");
    for script in [
        "./plyline train lms --teacher games --out games",
        "./plyline train lms --teacher - --out games <games",
    ] {
        assert!(shell(&scratch, script).stderr.contains("two purposes"), "{script}");
    }
    assert_eq!(scratch.read("games"), "a1 a2 b1 b2 c1\n");
    let piped = shell(&scratch, "echo f5d6 | $0 openings --count 1 --openings -");
    assert_eq!(piped.stdout, "8/8/8/3ox3/3oxx2/3o4/8/8 x\n");
}

#[test]
fn links_are_followed_streams_are_added_to_and_a_pipe_holds_no_model() {
    let scratch = Scratch::new();
    symlink("real.json", scratch.path("link.json")).unwrap();
    for _ in ["made", "replaced"] {
        assert_eq!(shell(&scratch, "./plyline train lms --games 50 --out link.json").code, 0);
        assert!(
            scratch.path("link.json").is_symlink() && scratch.read("real.json").contains("lms")
        );
    }
    let piped = shell(&scratch, "mkfifo pipe; ./plyline book --game connect --out pipe");
    assert!(piped.code == 2 && piped.stderr.contains("not a regular file"));
    for redirection in ["/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/3 3>>log"] {
        scratch.write("log", "earlier\n");
        shell(&scratch, &format!("$0 stats --pentanomial 1,2,3,4,5 --json {redirection}"));
        let log = scratch.read("log");
        assert!(log.starts_with("earlier\n") && log.contains("\"games\": 30"), "{log}");
    }
}

#[test]
fn a_file_that_cannot_be_written_fails_before_play() {
    let scratch = Scratch::new();
    symlink("loop", scratch.path("loop")).unwrap();
    scratch.write("file", "");
    for path in ["nodir/", "nodir/.", "data", "file/x", "file/", "loop", "''", &"x".repeat(300)] {
        let run = scratch.run(2, &format!("match {RANDOM} --json {path}"));
        assert!(run.stdout.is_empty(), "{path}: {}", run.stdout);
    }
}

#[test]
fn whatever_ends_a_match_its_games_reach_the_reports() {
    let scratch = Scratch::new();
    let assert_reported = |run: Finished, cause: &str| {
        assert!(run.code == 2 && run.stderr.contains(cause), "{}", run.stderr);
        assert!(run.stdout.contains("Results of"), "{}", run.stdout);
        let summary: Value = serde_json::from_str(&scratch.read("json")).unwrap();
        assert!(summary["games"].as_u64() > Some(0));
        std::fs::remove_file(scratch.path("json")).unwrap();
    };
    let vanishing = "printf '#!/bin/sh\\nrm bot; exec ./faulty.sh crash\\n' >bot; chmod +x bot";
    let flags = "--game ttt --engine ./bot --engine ./plyline --each depth=1 --json json";
    assert_reported(shell(&scratch, &format!("{vanishing}; $0 match {flags}")), "bot");
    let arguments = format!("match --games 20 {RANDOM} --json json");
    for flag in ["--pgn", "--log"] {
        assert_reported(scratch.run(2, &format!("{arguments} {flag} /dev/full")), "No space left");
    }
    for flag in ["--pgn", "--journal"] {
        let script = format!("ulimit -f 12; exec $0 {arguments} {flag} large");
        assert_reported(shell(&scratch, &script), "large");
    }
}

#[test]
fn a_report_spares_the_journals_openings_and_the_console_may_not_be_the_journal() {
    let scratch = Scratch::new();
    scratch.write("book", "4455\n");
    let command = format!("match --game connect {RANDOM} --openings book");
    scratch.run(0, &format!("{command} --journal j"));
    scratch.refuse("report j --pgn book", "two purposes");
    assert_eq!(scratch.read("book"), "4455\n");

    let console = std::fs::File::create(scratch.path("both")).unwrap();
    let mut redirected = scratch.command(&format!("{command} --journal both --resume"));
    assert_eq!(redirected.stdout(console).output().unwrap().status.code(), Some(2));
}

#[test]
fn a_finished_journal_resumes_from_any_spelling_of_its_folder() {
    let scratch = Scratch::new();
    let script = "exec ./plyline --agent random --hash 1\n";
    scratch.write("bot.sh", script);
    let command = "match --game ttt --games 2 --engine 'sh bot.sh' --engine 'sh bot.sh' --journal j --resume --each depth=1";
    scratch.run(0, command);
    let resumed = scratch.run(0, &format!("{command} 'dir={}'", scratch.path("").display()));
    assert!(resumed.stdout.contains("Resuming after 2 games"));
}
