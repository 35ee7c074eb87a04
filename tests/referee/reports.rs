//! The report files.

use serde_json::Value;

use crate::support::{RANDOM, Scratch};

#[test]
fn report_rebuilds_the_very_files_that_the_match_wrote() {
    let scratch = Scratch::new();
    let outputs = |name: &str| {
        format!(
            "--json {name}.json --junit {name}.xml --pgn {name}.pgn --html {name}.html --markdown {name}.md"
        )
    };
    scratch.run(
        3,
        &format!(
            "match --games 12 --concurrency 2 {RANDOM} --sprt elo0=0 elo1=5 --journal j {}",
            outputs("match")
        ),
    );
    scratch.run(3, &format!("report j {}", outputs("report")));
    for extension in ["json", "xml", "pgn", "html", "md"] {
        let written = scratch.read(&format!("match.{extension}"));
        assert!(!written.is_empty());
        assert_eq!(written, scratch.read(&format!("report.{extension}")));
    }
}

#[test]
fn pgn_has_the_tags_the_numbers_and_the_comments() {
    let pgn = Scratch::new().run(4, "report data/format-1.jsonl --pgn -").stdout.replace('\n', " ");
    for part in [
        r#"[White "new"] [Black "old"] [Result "1-0"] [Game "tictactoe"]"#,
        "1. a1 a2 {-0.85/4 0.005s} 2. b1 {+M3/3 0.002s} b2 {-M2/2 0.005s} 3. c1 {+M1/1 0.002s} 1-0",
        r#"[Termination "abandoned"] [SetUp "1"] [FEN "3/1x1/3 o"]  1... a1 {0.002s} 2. c3"#,
    ] {
        assert!(pgn.contains(part), "no {part:?} in {pgn}");
    }
}

#[test]
fn our_own_reader_takes_the_pgn_back() {
    let scratch = Scratch::new();
    scratch.run(4, "report data/format-1.jsonl --pgn games.pgn");
    let third_game = scratch.read("games.pgn").split("[Event ").nth(3).unwrap().to_owned();
    scratch.write("third.pgn", format!("[Event {third_game}"));
    assert_eq!(scratch.run(0, "openings --game ttt --openings third.pgn").stdout, "2x/1x1/o1o x\n");
}

#[test]
fn junit_fails_the_cases_that_set_the_exit_code() {
    let xml = Scratch::new().run(4, "report data/format-1.jsonl --junit -").stdout;
    for part in [
        r#"tests="3""#,
        r#"failures="2""#,
        r#"type="undecided""#,
        r#"type="faults""#,
        "out of memory",
    ] {
        assert!(xml.contains(part), "no {part:?} in {xml}");
    }
}

#[test]
fn names_stay_text() {
    let scratch = Scratch::new();
    let engines = RANDOM.replace("name=a", r#"'name=<b>"x\&'"#);
    let summary =
        scratch.summary(0, &format!("match --games 2 {engines} --junit xml --pgn pgn --html html"));
    assert_eq!(summary["engine"], r#"<b>"x\&"#);
    assert!(
        scratch.read("xml").contains(r"&lt;b&gt;&quot;x\&amp;")
            && !scratch.read("xml").contains("<b>")
    );
    let page = scratch.read("html");
    assert!(page.contains(r"&lt;b&gt;&quot;x\&amp;") && !page.contains("<b>"));
    assert!(scratch.read("pgn").contains(r#"[White "<b>\"x\\&"]"#));
}

#[test]
fn the_page_has_the_verdict_the_plots_and_the_faults_and_loads_nothing() {
    let page = Scratch::new().run(4, "report data/format-1.jsonl --html -").stdout;
    for part in [
        "Too many faults",
        "SPRT [",
        "Elo, with",
        "(LLR)",
        "Pairs by",
        "go depth 9",
        "embeds 4 of the 4",
    ] {
        assert!(page.contains(part), "no {part:?} in {page}");
    }
    assert_eq!(page.matches("<polyline").count(), 2);
    // `url(#` refers to a gradient in the page itself.
    let page = page.replace("url(#", "");
    assert!(!["http:", "https:", "src=", "url(", "@import"].iter().any(|it| page.contains(it)));
}

#[test]
fn the_page_of_a_long_match_embeds_the_first_games_and_the_first_losses() {
    let scratch = Scratch::new();
    let flags = "--game connect --games 600 --concurrency 2 --seed 1 --journal j --html -";
    let page = scratch.run(0, &format!("match {RANDOM} {flags}")).stdout;
    let data = page.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
    let data: Value = serde_json::from_str(data).unwrap();
    let embedded: Vec<&Value> =
        data["games"].as_array().unwrap().iter().map(|it| &it["index"]).collect();

    let games = scratch.games(&["j"]);
    let is_loss =
        |game: &&Value| game["result"] == if game["first"] == "a" { "p2win" } else { "p1win" };
    let later_losses =
        games.iter().filter(is_loss).take(100).filter(|it| it["index"].as_u64() > Some(99));
    let expected: Vec<&Value> =
        games[..100].iter().chain(later_losses).map(|it| &it["index"]).collect();
    assert_eq!(embedded, expected);
    assert!(page.contains(&format!("embeds {} of the 600 games", expected.len())));
}

#[test]
fn the_page_plots_no_elo_that_the_summary_withholds() {
    let arguments = format!("match --game ttt --openings none --games 40 {RANDOM} option.Seed=1");
    let page = Scratch::new().run(0, &format!("{arguments} --html -")).stdout;
    assert!(page.contains("are withheld") && !page.contains("<polyline"));
}
