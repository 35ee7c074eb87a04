//! Tournaments of a whole class.

use serde_json::{Value, json};

use crate::support::{Scratch, fields};

fn roster(commands: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let entries =
        (0..).zip(commands).map(|(at, it)| format!("[[engine]]\nname = 'e{at}'\ncmd = '{it}'\n"));
    entries
        .fold("game = 'ttt'\ngames = 2\nseed = 1\n[each]\ndepth = 1\n".to_owned(), |all, entry| {
            all + &entry
        })
}

fn row<'a>(summary: &'a Value, name: &str) -> &'a Value {
    summary["ratings"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

#[test]
fn a_class_of_forty_with_broken_entries_is_played_to_its_end_with_four_engines_alive() {
    let scratch = Scratch::new();
    let odd = [
        "./absent",
        "./faulty.sh dead-on-arrival",
        "./faulty.sh hog",
        "./faulty.sh crash",
        "./faulty.sh hang",
    ];
    let commands = odd.into_iter().chain(["./faulty.sh census"]).chain(["./faulty.sh"; 34]);
    let tight = "hang'\nmovetime = 1\nmargin = 0\n";
    scratch.write(
        "class",
        roster(commands).replace("hang'\n", tight).replace("hog'\n", "hog'\nmemory = 40\n"),
    );
    let error = scratch.run(2, "tournament --config class").stderr;
    assert!(
        error.contains("engine e0 cannot") && error.contains("cannot find my weights"),
        "{error}"
    );

    let command = "tournament --config class --skip-broken --concurrency 2 --max-faults 100 --journal j --resume";
    let summary = scratch.summary(0, command);
    assert_eq!(fields(&summary, "skipped games cut_short"), json!([["e0", "e1"], 38 * 37, false]));
    assert_eq!(["e2", "e3", "e4", "e5"].map(|name| &row(&summary, name)["faults"]), [1, 1, 74, 0]);
    assert_eq!(fields(row(&summary, "e4"), "rank wins draws losses"), json!([38, 0, 0, 74]));
    let reports = summary["fault_reports"].as_array().unwrap();
    assert!(["e2", "e3", "e4"].iter().all(|name| reports.iter().any(|it| it["engine"] == *name)));
    let most_alive =
        scratch.read("census").lines().map(|count| count.trim().parse::<u32>().unwrap()).max();
    assert!(matches!(most_alive, Some(2..=4)), "{most_alive:?}");
    assert_eq!(scratch.summary(0, command), summary);
    assert_eq!(scratch.survivors(), [""; 0]);
}

#[test]
fn a_tournament_resumes_from_another_folder_and_its_field_may_lose_an_engine() {
    let (home, elsewhere) = (Scratch::new(), Scratch::new());
    for name in ["e0.sh", "e1.sh", "e2.sh"] {
        home.write(name, format!("[ -e {name}.broken ] && exit 1\n{}", home.read("faulty.sh")));
    }
    home.write("book", "a1\nb1\nb2\n");
    home.write("class", roster(["sh e0.sh", "sh e1.sh", "sh e2.sh"]));
    home.run(0, "tournament --config class --openings book --skip-broken --journal j");
    let resume = |games| format!("tournament --skip-broken --journal j --resume --games {games}");

    elsewhere.write("j", home.read("j"));
    assert_eq!(fields(&elsewhere.summary(0, &resume(4)), "games faults"), json!([12, 0]));
    let config = format!("--config '{}'", home.path("class").display());
    let summary = elsewhere.summary(0, &format!("{} {config}", resume(6)));
    assert_eq!(fields(&summary, "games faults"), json!([18, 0]));

    home.write("e2.sh.broken", "");
    assert_eq!(fields(&home.summary(4, &resume(4)), "games faults"), json!([12, 4]));
    home.write("e1.sh.broken", "");
    home.refuse(&resume(6), "2 of 3 engines no longer start");
}

#[test]
fn one_engine_past_the_limit_is_refused_before_any_is_started() {
    let scratch = Scratch::new();
    scratch.write("class", roster(["./faulty.sh"; 257]));
    scratch.refuse("tournament --config class", "at most 256 engines");
    assert_eq!(scratch.read("pids"), "");
}

#[test]
fn the_cross_table_is_in_every_form_and_equal_results_share_a_rank() {
    let scratch = Scratch::new();
    // The first empty cell wins for whoever begins, and the third engine never moves.
    let engines = "--engine './filter.sh illegal ./faulty.sh' 'name==1,\"<b>|' --engine ./faulty.sh name=a --engine ./faulty.sh name=b";
    let flags =
        "--game ttt --openings none --games 2 --each depth=1 --csv csv --markdown md --html html";
    let text = scratch.run(4, &format!("tournament {engines} {flags}")).stdout;
    let csv = scratch.read("csv");
    let rows: Vec<&str> = csv.lines().map(|line| line.rsplit_once(',').unwrap().0).collect();
    let odd = r#""'=1,""<b>|""#;
    let header = format!("name,a,b,{odd},points,games,faults,rank");
    assert_eq!(rows, [&header, "a,,1,2,3,4,0,1", "b,1,,2,3,4,0,1", &format!("{odd},0,0,,0,4,4,3")]);
    assert!(
        text.lines().any(|line| line.split_whitespace().eq(["2", "b", "1", ".", "2"])),
        "{text}"
    );
    assert!(scratch.read("md").contains("| 3: =1,\"&lt;b&gt;\\| | 0 | 0 |  |\n"));
    let page = scratch.read("html");
    assert!(
        page.contains("Cross table") && !page.contains("Too many faults") && !page.contains("<b>")
    );
}

#[test]
fn one_pairing_of_repeated_games_costs_nobody_their_rating() {
    let random = "--engine './plyline --agent random --hash 1'";
    let engines = format!("{random} option.Seed=1 {random} option.Seed=2 {random} {random}");
    let summary = Scratch::new().summary(
        0,
        &format!(
            "tournament --game connect --openings none --games 30 --seed 1 --each depth=1 {engines}"
        ),
    );
    assert_eq!(summary["pairings"][0]["distinct_pairs"], 1);
    assert!(
        summary["ratings"].as_array().unwrap().iter().all(|row| row["elo95"].is_array()),
        "{summary}"
    );
}
