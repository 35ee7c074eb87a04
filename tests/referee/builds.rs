//! Games of different builds share no result: on a resume, across shards, or in a rating list.

use crate::support::{Scratch, fields, wait_until};

const BOT: &str = "--game ttt --engine 'sh bot.sh none' --engine './faulty.sh none' --each depth=1";

fn with_bot() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("bot.sh", scratch.read("faulty.sh"));
    scratch
}

fn rebuild(scratch: &Scratch, name: &str) {
    scratch.write("next", scratch.read(name) + "# Changed.\n");
    std::fs::rename(scratch.path("next"), scratch.path(name)).unwrap();
}

#[test]
fn a_finished_match_gives_a_rebuilt_engine_no_verdict() {
    let scratch = with_bot();
    let command =
        format!("match {BOT} --games 4 --min-score 0.45 --journal j --resume --json json");
    scratch.run(0, &command);
    let journal = scratch.read("j");
    rebuild(&scratch, "bot.sh");
    scratch.refuse(&command, "engine bot.sh was rebuilt");
    assert_eq!(scratch.read("j"), journal);
    assert!(!scratch.read("json").contains("pass"));
    std::fs::remove_file(scratch.path("bot.sh")).unwrap();
    scratch.refuse(&command, "bot.sh of engine bot.sh is missing");
}

#[test]
fn same_builds_lets_a_match_go_on_and_every_later_report_notes_it() {
    let scratch = with_bot();
    let resume =
        |games| format!("match {BOT} --min-score 0.45 --journal j --resume --games {games}");
    scratch.run(0, &resume(2));
    assert!(
        !scratch.run(0, &format!("{} --same-builds", resume(4))).stdout.contains("--same-builds")
    );
    rebuild(&scratch, "bot.sh");
    scratch.run(0, &format!("{} --same-builds", resume(6)));
    let printed =
        scratch.run(0, "report j --junit xml --html html --json json --markdown md").stdout;
    for report in
        ["xml", "html", "json", "md"].map(|name| scratch.read(name)).into_iter().chain([printed])
    {
        assert_eq!(report.matches("--same-builds said").count(), 1, "{report}");
    }
    scratch.run(0, &resume(8));
    rebuild(&scratch, "bot.sh");
    scratch.refuse(&resume(10), "was rebuilt");
}

#[test]
fn a_build_includes_its_data_files_and_its_arbiter() {
    for (flags, file, cause) in [
        ("--engine './pile.sh best:model=net.bin'", "net.bin", "net.bin of engine a was replaced"),
        ("--engine ./pile.sh option.Net=net.bin", "net.bin", "of engine a was replaced"),
        ("--engine \"sh -c './pile.sh net.bin'\"", "net.bin", "net.bin of engine a was replaced"),
        ("--engine ./pile.sh", "rules.sh", "engine arbiter was rebuilt"),
    ] {
        let scratch = Scratch::new();
        scratch.write("net.bin", "weights");
        scratch.write("rules.sh", scratch.read("pile.sh"));
        let command = format!(
            "match --game generic --arbiter 'sh rules.sh' {flags} name=a --engine ./pile.sh --each nodes=1 --games 4"
        );
        scratch.run(0, &format!("{command} --journal j"));
        scratch.run(0, &format!("{command} --shard 1/2 --journal s1"));
        rebuild(&scratch, file);
        scratch.refuse("match --journal j --resume --games 8", cause);
        scratch.run(0, &format!("{command} --shard 2/2 --journal s2"));
        scratch.refuse("report s1 s2", cause);
        assert!(scratch.run(0, "report s1 s2 --same-builds").stdout.contains("--same-builds said"));
    }
}

#[test]
fn a_file_that_the_engine_itself_writes_is_no_part_of_its_build() {
    for script in ["echo started >>$1; exec ./faulty.sh none", "./faulty.sh none; echo quit >>$1"] {
        let scratch = Scratch::new();
        scratch.write("bot.sh", script);
        scratch.write("engine.log", "an earlier run\n");
        let engines = "--engine 'sh bot.sh engine.log' --engine './faulty.sh none' --each depth=1";
        for games in [4, 6, 8] {
            scratch.run(
                0,
                &format!("match --game ttt {engines} --journal j --resume --games {games}"),
            );
        }
        assert_eq!(scratch.read("engine.log").lines().count(), 4);
    }
}

#[test]
fn an_engine_that_is_rebuilt_during_play_is_not_started_again() {
    let scratch = with_bot();
    let engines = "--engine 'sh bot.sh await-resume' restart=on --engine './faulty.sh none'";
    let flags = format!("match --game ttt {engines} --each depth=1 --journal j --json json");
    let mut referee = scratch.spawn(&flags);
    wait_until(|| scratch.path("searching").exists());
    rebuild(&scratch, "bot.sh");
    scratch.write("resumed", "");
    assert_eq!(referee.wait().unwrap().code(), Some(2));
    assert!(scratch.read("json").contains("bot.sh was rebuilt during play"));
    assert_eq!(scratch.games(&["j"]).len(), 1);
}

#[test]
fn a_rating_list_gives_each_build_an_entry_of_its_own() {
    let scratch = with_bot();
    scratch.run(0, &format!("match {BOT} --games 4 --seed 1 --journal before"));
    rebuild(&scratch, "bot.sh");
    scratch.run(0, &format!("match {BOT} --games 4 --seed 2 --journal after"));
    let games = |flags: &str| {
        let summary = scratch.summary(0, &format!("ratings before after {flags}"));
        let rows = summary["ratings"].as_array().unwrap().iter();
        let mut rows: Vec<_> = rows
            .map(|row| {
                (row["name"].as_str().unwrap().contains("bot.sh@"), row["games"].as_u64().unwrap())
            })
            .collect();
        rows.sort_unstable();
        rows
    };
    assert_eq!(games(""), [(false, 8), (true, 4), (true, 4)]);
    assert_eq!(games("--same-builds"), [(false, 8), (false, 8)]);
}

/// The samples were written by version 0.2.0.
#[test]
fn stored_journals_resume_to_the_games_that_they_were_to_hold() {
    let pile =
        "--arbiter ./pile.sh --engine ./pile.sh name=a --engine ./pile.sh name=b --each nodes=1";
    for (sample, command) in [
        ("generic", format!("match {pile}")),
        ("tuning", "tune --engine 'sh darts.sh' nodes=1".to_owned()),
        (
            "clock",
            "match --engine 'sh faulty.sh none' --engine './faulty.sh none' --each tc=90+1"
                .to_owned(),
        ),
    ] {
        let (scratch, whole) = (Scratch::new(), format!("data/format-1-{sample}.jsonl"));
        scratch.run(0, &format!("report {whole}"));
        scratch.write("j", scratch.read(&whole).split_inclusive('\n').take(2).collect::<String>());
        // The checksums include the shell of the machine that wrote the samples.
        scratch.run(0, &format!("{command} --journal j --resume --same-builds --log log"));
        let games = |journal: &str| -> Vec<_> {
            scratch
                .games(&[journal])
                .iter()
                .map(|it| fields(it, "first second moves result"))
                .collect()
        };
        assert_eq!(games("j"), games(&whole));
        assert_eq!(scratch.read("log").contains("go p1time 90000 "), sample == "clock");
    }
}
