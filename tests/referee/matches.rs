//! Matches and tournaments between real engines.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::support::{RANDOM, Scratch, UNEVEN, fields};

fn opening(game: &Value) -> Value {
    game["moves"].as_array().unwrap()[..game["opening_plies"].as_u64().unwrap() as usize].into()
}

#[test]
fn every_game_is_played_in_pairs_with_swapped_colours() {
    for game in ["tictactoe", "connect", "othello", "quarto", "isolation"] {
        let scratch = Scratch::new();
        let summary = scratch.summary(
            0,
            &format!("match --game {game} --games 12 --concurrency 3 {RANDOM} --journal j"),
        );
        let games = scratch.games(&["j"]);
        let mut pentanomial = [0; 5];
        for pair in games.chunks(2) {
            assert_eq!(fields(&pair[0], "first second reason"), json!(["a", "b", "rules"]));
            assert_eq!(fields(&pair[1], "first second reason"), json!(["b", "a", "rules"]));
            assert_eq!(opening(&pair[0]), opening(&pair[1]));
            let first_players_points = |game: &Value| {
                ["p2win", "draw", "p1win"].iter().position(|it| game["result"] == *it).unwrap()
            };
            pentanomial[first_players_points(&pair[0]) + 2 - first_players_points(&pair[1])] += 1;
        }
        assert_eq!(games.iter().map(opening).collect::<HashSet<_>>().len(), 6, "{game}");
        assert_eq!(
            fields(&summary, "games pentanomial distinct_pairs verdict"),
            json!([12, pentanomial, 6, null])
        );
    }
}

#[test]
fn with_no_engine_the_bundled_one_plays_itself_and_the_seed_is_printed() {
    let scratch = Scratch::new();
    let printed = scratch
        .run(0, "match --game ttt --games 2 --each depth=9 --openings none --journal j")
        .stdout;
    let header: Value = serde_json::from_str(scratch.read("j").lines().next().unwrap()).unwrap();
    assert_eq!(header["format"], 1);
    assert!(printed.contains(&format!("seed {}", header["seed"])), "{printed}");
    assert!(printed.contains("Games: 2, Wins: 0, Losses: 0, Draws: 2"), "{printed}");
}

#[test]
fn the_log_shows_the_promised_exchange_and_a_new_seed_for_each_game() {
    let scratch = Scratch::new();
    scratch.run(
        0,
        &format!("match --game ttt --games 2 --openings none {RANDOM} option.Threads=1 --log log"),
    );
    let log = scratch.read("log");
    let sent_to = |name: &str| -> Vec<&str> {
        log.lines()
            .filter(|line| line.contains(&format!(" {name}[")))
            .filter_map(|line| Some(line.split_once(" < ")?.1))
            .collect()
    };
    let sent = sent_to("a");
    assert_eq!(sent[..3], ["ugi", "setoption name Threads value 1", "isready"]);
    assert_eq!(sent[4..8], ["newgame tictactoe", "isready", "position startpos", "go depth 1"]);
    assert_eq!(sent.last(), Some(&"quit"));
    let seeds: HashSet<&str> =
        sent.into_iter().chain(sent_to("b")).filter(|line| line.contains("Seed")).collect();
    assert_eq!(seeds.len(), 4);
}

#[test]
fn when_the_openings_run_out_the_match_ends_and_says_so() {
    let scratch = Scratch::new();
    let arguments = format!("match --game ttt --openings random:1 {RANDOM}");
    let printed = scratch.run(0, &arguments).stdout;
    assert!(
        printed.contains("openings ran out after 3") && printed.contains("Games: 6,"),
        "{printed}"
    );
    scratch.run(3, &format!("{arguments} --sprt elo0=0 elo1=5"));
    scratch.refuse("match --game ttt --openings random:9", "--openings none");
}

#[test]
fn an_opening_file_is_played_in_order_whatever_its_spelling() {
    let scratch = Scratch::new();
    scratch.write("plain", "f5 d6\n8/8/8/3ox3/3xxx2/8/8/8 o moves f6\n");
    scratch
        .write("typed", "\u{feff}# two lines\r\n\r\n1. F5,D6\r\n8/8/8/3OX3/3XXX2/8/8/8 O moves F6");
    for name in ["plain", "typed"] {
        scratch
            .run(0, &format!("match {RANDOM} --seed 1 --openings {name} --journal {name}.jsonl"));
    }
    let games = scratch.games(&["plain.jsonl"]);
    assert_eq!(games, scratch.games(&["typed.jsonl"]));
    let starts: Vec<Value> =
        games.iter().step_by(2).map(|game| json!([game["fen"], opening(game)])).collect();
    assert_eq!(starts, [json!([null, ["f5", "d6"]]), json!(["8/8/8/3ox3/3xxx2/8/8/8 o", ["f6"]])]);
    scratch.run(0, &format!("match {RANDOM} --openings typed --journal plain.jsonl --resume"));
}

#[test]
fn an_opening_file_is_checked_whole_before_play() {
    let scratch = Scratch::new();
    let arguments = format!("match --game ttt --games 2 {RANDOM} --openings book");
    scratch.write("book", "b2\n\nb2 b2\na1 a2 b1 b2 c1\n");
    scratch.refuse(&arguments, "book:3: move 2");
    scratch.refuse(&arguments, "book:4: the game is already over");
    scratch.write("book", "# nothing\n");
    scratch.refuse(&arguments, "holds no openings");
    scratch.write("book", "a1\nb2\nc3\n");
    assert!(scratch.run(0, &arguments).stderr.contains("book:3: repeats the position of line 1"));
}

#[test]
fn the_openings_command_writes_the_positions_that_a_match_plays() {
    let scratch = Scratch::new();
    scratch.run(0, "openings --game connect --count 3 --seed 7 --moves --out lines");
    scratch.run(0, &format!("match --game connect --games 6 --seed 7 {RANDOM} --journal random"));
    scratch
        .run(0, &format!("match --game connect --seed 7 {RANDOM} --openings lines --journal file"));
    assert_eq!(scratch.games(&["random"]), scratch.games(&["file"]));
    scratch.write("lines", "4 4\n");
    assert_eq!(
        scratch.run(0, "openings --game connect --openings lines").stdout,
        "7/7/7/7/3o3/3x3 x\n"
    );
}

#[test]
fn a_tournament_ranks_graded_node_limits_in_order() {
    let engines = [100, 20_000, 3, 1500].map(|nodes| {
        format!("--engine './plyline --hash 1' name=n{nodes} nodes={nodes} option.ProofBook=false")
    });
    let scratch = Scratch::new();
    let arguments = format!(
        "tournament --game isolation --games 30 --seed 1 --concurrency 2 {}",
        engines.join(" ")
    );
    let summary = scratch.summary(0, &format!("{arguments} --journal j"));
    let ranking: Vec<Value> = summary["ratings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| fields(row, "name games"))
        .collect();
    assert_eq!(ranking, ["n20000", "n1500", "n100", "n3"].map(|name| json!([name, 90])));
    assert_eq!(scratch.summary(0, "report j"), summary);
}

#[test]
fn a_gauntlet_plays_only_the_first_engines_games() {
    let third = "--engine './plyline --agent random --hash 1' name=third";
    let summary = Scratch::new()
        .summary(0, &format!("tournament --gauntlet --game connect --games 4 {UNEVEN} {third}"));
    let pairings: Vec<Value> = summary["pairings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| fields(it, "engine opponent games"))
        .collect();
    assert_eq!(pairings, [json!(["best", "random", 4]), json!(["best", "third", 4])]);
}

#[test]
fn bad_usage_is_refused_at_once_with_the_cause() {
    let scratch = Scratch::new();
    for (arguments, cause) in [
        ("match --game chess", "unknown game"),
        ("match --concurrency 257", "1 to 256"),
        ("match --games 0", "--games"),
        ("match --engine ./plyline", "two engines"),
        ("match --each movetime=fast", "movetime=fast"),
        ("match --shard 3/2", "I/N"),
        ("match --stall 1e300", "--stall"),
        ("match --min-score 55", "0 to 1"),
        ("match --sprt elo0=5", "elo1"),
        ("match --sprt elo0=-1500 elo1=-500", "no results fit"),
        ("match --resume", "--journal"),
        ("match --json nowhere/summary.json", "nowhere/summary.json"),
        ("match --journal j --pgn ./j", "two purposes"),
        ("match --game connect --each proto=gtp", "only othello"),
        ("tournament", "2 to 256 engines"),
        ("report", "journal"),
        ("stats --pentanomial 1,2,3", "five counts"),
    ] {
        scratch.refuse(arguments, cause);
    }
}

#[test]
fn engines_that_play_alike_make_every_pair_identical() {
    let scratch = Scratch::new();
    let twins = "--engine './plyline --hash 1' --engine './plyline --hash 1' --each nodes=300 option.Seed=1";
    assert_eq!(
        scratch.summary(0, &format!("match --games 8 --seed 1 {twins}"))["identical_pairs"],
        4
    );
    assert_eq!(
        scratch.summary(0, &format!("match --games 8 --seed 1 {UNEVEN}"))["identical_pairs"],
        0
    );
}

#[test]
fn a_path_with_a_space_gets_a_hint_however_it_was_quoted() {
    let scratch = Scratch::new();
    scratch.write("my folder/engine", "");
    scratch.refuse(
        "match --engine './my folder/engine' --engine ./plyline",
        "\"'./my folder/engine'\"",
    );
    scratch.refuse("match --engine ./my folder/engine --engine ./plyline", "a path with a space");
}
