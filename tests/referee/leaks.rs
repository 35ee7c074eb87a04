//! What reports must not hold: option values, standard error on a page, and an earlier run's verdict.

use crate::support::{RANDOM, Scratch};

const REPORTS: [&str; 6] = ["json", "junit", "html", "markdown", "csv", "pgn"];

fn report_flags() -> String {
    REPORTS.map(|flag| format!("--{flag} {flag}")).join(" ")
}

#[test]
fn no_report_holds_an_option_value_even_where_the_engine_echoes_it() {
    let script = r#"while read -r command _ _ _ value; do
        case $command in
        ugi) printf 'option name ApiKey type string default none\nugiok\n' ;;
        setoption) key=$value && [ "$1" = early ] && echo "bad key $key" >&2 && exit 1 ;;
        isready) echo readyok ;;
        go) echo "info string key=$key" && echo "bad key $key" >&2 && echo "bestmove $key" ;;
        esac
    done"#;
    let secret = format!("sk-{}", "Zq7xW2".repeat(100));
    for (when, code) in [("late", 4), ("early", 2)] {
        let scratch = Scratch::new();
        scratch.write("bot.sh", script);
        let engines =
            format!("--engine 'sh bot.sh {when}' option.ApiKey={secret} --engine ./faulty.sh");
        let command =
            format!("match --game ttt --games 2 {engines} --journal j {}", report_flags());
        let mut runs = vec![scratch.run(code, &command)];
        let mut texts = REPORTS.map(|name| scratch.read(name)).to_vec();
        assert!(scratch.read("json").contains("bad key [hidden]"));
        if when == "late" {
            runs.push(scratch.run(4, &format!("report j {}", report_flags())));
            texts.extend(REPORTS.map(|name| scratch.read(name)));
            runs.push(scratch.run(2, "match --journal j --resume --each option.ApiKey=other"));
        }
        for text in texts.into_iter().chain(runs.into_iter().flat_map(|it| [it.stdout, it.stderr]))
        {
            assert!(!text.contains("Zq7xW2Zq"), "{text}");
        }
    }
}

#[test]
fn standard_error_and_command_lines_reach_json_and_junit_whole_and_no_page() {
    let complaint = "cannot open /srv/My Files/net.bin: total / count // 2";
    let whole =
        format!("echo '{complaint}' >&2; echo 'info string net.bin'; exec ./faulty.sh \"$1\"");
    for (fault, code) in [("crash", 4), ("dead-on-arrival", 2)] {
        for event in ["match", "tournament"] {
            let scratch = Scratch::new();
            scratch.write("bot.sh", &whole);
            let engines = format!("--engine 'sh bot.sh {fault}' --engine './faulty.sh none'");
            scratch
                .run(code, &format!("{event} --game ttt --games 2 {engines} {}", report_flags()));
            for name in ["json", "junit", "html", "markdown"] {
                let (report, is_private) = (scratch.read(name), name.starts_with('j'));
                assert!(!report.is_empty());
                assert_eq!(report.contains(complaint), is_private, "{report}");
                assert!(is_private || !report.contains("net.bin"), "{report}");
            }
        }
    }
}

#[test]
fn markdown_makes_no_mention_and_no_link_of_a_name() {
    let engines =
        RANDOM.replace("name=a", "name=@someone").replace("name=b", "name=https://example.org/#1");
    let markdown = Scratch::new().run(0, &format!("match --games 2 {engines} --markdown -")).stdout;
    let outside_code: String = markdown.split('`').step_by(2).collect();
    assert!(markdown.contains("`@someone`") && markdown.contains("`https://example.org/#1`"));
    assert!(!outside_code.contains('@') && !outside_code.contains("://"), "{markdown}");
}

#[test]
fn a_run_that_cannot_start_leaves_its_error_in_place_of_the_last_verdict() {
    let reports = "--json json --junit junit --html html --markdown markdown";
    for (command, cause) in [
        ("match --engine ./absent --engine ./plyline", "./absent"),
        ("match --each movetme=1", "movetme"),
        ("match --config absent.toml", "absent.toml"),
        ("report absent.jsonl", "absent.jsonl"),
        ("regress main", "--run"),
    ] {
        let scratch = Scratch::new();
        scratch.run(0, &format!("match --games 2 {RANDOM} --min-score 0 {reports}"));
        scratch.run(2, &format!("{command} {reports}"));
        assert!(scratch.read("json").contains(cause) && scratch.read("junit").contains(cause));
        for name in ["json", "junit", "html", "markdown"] {
            assert!(
                !scratch.read(name).contains(": pass") && !scratch.read(name).contains("\"pass\"")
            );
        }
    }
}

#[test]
fn a_run_that_is_killed_leaves_no_verdict_of_an_earlier_one() {
    let scratch = Scratch::new();
    scratch.run(0, &format!("match --games 2 {RANDOM} --min-score 0 --json json"));
    let engines = "--engine './faulty.sh hang' --engine './faulty.sh hang' --each depth=1";
    let mut referee = scratch.spawn(&format!("match --game ttt {engines} --json json"));
    crate::support::wait_until(|| scratch.path("searching").exists());
    referee.kill().unwrap();
    referee.wait().unwrap();
    assert!(scratch.read("json").contains("has not finished"));
}

#[test]
fn a_mistyped_command_leaves_no_earlier_verdict_and_harms_no_other_file() {
    let scratch = Scratch::new();
    let reports = "--json json --markdown=md --pgn pgn";
    scratch.run(0, &format!("match --games 2 {RANDOM} --min-score 0 {reports} --journal journal"));
    let read = |names: [&str; 2]| names.map(|name| scratch.read(name));
    let (verdicts, games) = (read(["json", "md"]), read(["pgn", "journal"]));
    scratch.run(0, &format!("match {reports} --help"));
    assert_eq!(read(["json", "md"]), verdicts);

    scratch.refuse(&format!("match --game nosuch {RANDOM} {reports} --html new"), "nosuch");
    scratch.refuse("report --nosuch --json journal", "nosuch");
    for report in read(["json", "md"]) {
        assert!(
            report.contains("command line is not valid") && !report.contains("pass"),
            "{report}"
        );
    }
    assert_eq!(read(["pgn", "journal"]), games);
    assert!(!scratch.path("new").exists());

    scratch.refuse("regress main --out . --nosuch", "nosuch");
    assert!(scratch.read("error.json").contains("command line is not valid"));
}
