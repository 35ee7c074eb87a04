//! The other dialects, spoken to our own engine, which knows them all.

use serde_json::json;

use crate::support::{Scratch, fields, in_parallel};

const ENGINE: &str = "./plyline --agent random --hash 1";

/// The lines sent to an engine with these `settings`, in a match that must have no fault.
fn exchange(scratch: &Scratch, command: &str, settings: &str, flags: &str) -> Vec<String> {
    let engines = format!("--engine '{command}' name=guest {settings} --engine '{ENGINE}' depth=1");
    scratch.run(0, &format!("match --seed 1 --margin 60000 {engines} --log log {flags}"));
    let log = scratch.read("log");
    let sent = log
        .lines()
        .filter(|line| line.contains(" guest["))
        .filter_map(|line| line.split_once("] < "));
    sent.map(|(_, line)| line.to_owned()).collect()
}

#[track_caller]
fn assert_sent(sent: &[String], expected: &[&str]) {
    let matches =
        |lines: &[String]| lines.iter().zip(expected).all(|(line, start)| line.starts_with(start));
    assert!(
        sent.windows(expected.len()).any(matches),
        "no {expected:?} in {:?}",
        &sent[..sent.len().min(30)]
    );
}

#[test]
fn plain_ugi_gets_only_what_its_spec_has() {
    let sent = exchange(
        &Scratch::new(),
        ENGINE,
        "proto=ugi tc=5+0.1",
        "--game quarto --games 2 --openings none",
    );
    assert_sent(&sent, &["ugi", "setoption name Game value quarto", "isready"]);
    let go = "go p1time 5100 p2time 5100 p1inc 100 p2inc 100";
    assert_sent(&sent, &["uginewgame", "isready", "position startpos", "isready", go]);
    assert!(!sent.iter().any(|line| line.starts_with("newgame")));
}

#[test]
fn a_ugi_engine_hears_a_pass_by_its_own_word_even_before_it_has_passed() {
    let scratch = Scratch::new();
    let script = format!(
        "sed -u 's/ pass/ unknown/g;/^quit/q' | {ENGINE} | sed -u 's/^bestmove pass/bestmove 0000/'"
    );
    scratch.write("zeros.sh", script);
    scratch.write("book", "d3 c3 b3 b2 f5 a3 a1 c1 pass\n");
    let sent =
        exchange(&scratch, "sh zeros.sh", "proto=ugi depth=1", "--openings book --journal j");
    assert_sent(&sent, &["position startpos moves d3 c3 b3 b2 f5 a3 a1 c1 0000"]);
    assert!(!sent.iter().any(|line| line.contains("pass")));
    assert_eq!(scratch.games(&["j"])[0]["moves"][8], "pass");
}

#[test]
fn mate_0_is_no_resignation_and_is_a_win_on_the_winning_move() {
    let scratch = Scratch::new();
    scratch.write("mate.sh", "./faulty.sh score=0 | sed -u 's/cp 0/mate 0/'");
    let engines = "--engine 'sh mate.sh' --engine './faulty.sh score=500' --each depth=1";
    let flags = "--game ttt --games 2 --openings none --resign score=100 moves=1 --journal j";
    scratch.run(0, &format!("match {engines} {flags}"));
    // Both take the first empty cell, so the first player makes a diagonal with its fourth move.
    let game = &scratch.games(&["j"])[0];
    assert_eq!(fields(game, "result reason"), json!(["p1win", "rules"]));
    assert_eq!(game["scores"][6], json!({"mate": 1}));
}

#[test]
fn gomocup_scores_adjudicate_and_an_engine_without_them_is_named() {
    let scratch = Scratch::new();
    let run = |name: &str, message: &str| {
        scratch.write(name, format!("{ENGINE} | sed -u 's/^[0-9]*,[0-9]*$/{message}\\n&/'"));
        let engine = format!("--engine 'sh {name}' proto=gomocup");
        let flags = "--game gomoku --games 4 --draw score=10 moves=2 --max-plies 30 --margin 60000";
        scratch.run(0, &format!("match {engine} name=a {engine} name=b {flags} --journal {name}.j"))
    };
    let told = run("info", "INFO DEPTH 4\\nINFO EVAL -7").stderr;
    let game = &scratch.games(&["info.j"])[0];
    let first = game["opening_plies"].as_u64().unwrap() as usize;
    assert_eq!(game["moves"].as_array().unwrap().len(), first + 4);
    assert_eq!([&game["scores"][first], &game["depths"][first]], [&json!({"cp": -7}), &json!(4)]);
    assert!(!told.contains("no score"), "{told}");
    let silent = run("silent", "MESSAGE thinking").stderr;
    assert_eq!(silent.matches("engine a gave no score").count(), 1, "{silent}");
}

#[test]
fn gomocup_gets_the_stones_of_a_puzzle_with_their_owners() {
    let scratch = Scratch::new();
    scratch.write("book", "7/7/7/xxx4/o6 x\n");
    let flags = "--game gomoku:w=7,h=5 --openings book";
    let sent = exchange(&scratch, ENGINE, "proto=gomocup", flags);
    assert_sent(&sent, &["BOARD", "0,3,1", "1,3,1", "2,3,1", "0,4,2", "DONE"]);
}

#[test]
fn uci_gets_its_variant_last_and_drops_on_landing_squares() {
    let scratch = Scratch::new();
    scratch.write("book", "4 4\n7/7/7/7/7/3x3 o moves 4 5\n");
    let sent = exchange(
        &scratch,
        ENGINE,
        "proto=uci tc=5 option.Threads=1",
        "--game connect --openings book",
    );
    assert_sent(
        &sent,
        &[
            "uci",
            "setoption name Threads value 1",
            "setoption name UCI_Variant value cfour",
            "isready",
        ],
    );
    assert_sent(
        &sent,
        &["ucinewgame", "isready", "position startpos moves P@d1 P@d2", "go wtime 5000 btime 5000"],
    );
    let pockets = format!("[{}{}]", "P".repeat(20), "p".repeat(21));
    assert_sent(
        &sent,
        &[&format!("position fen 7/7/7/7/7/3P3{pockets} b - - 0 1 moves P@d2 P@e1")],
    );
    scratch.refuse(
        "match --game connect:w=8 --each proto=uci option.UCI_Variant=wide",
        "lists no UCI_Variant wide",
    );
}

#[test]
fn gtp_plays_through_passes_whether_or_not_the_engine_accepts_them() {
    for command in [ENGINE.to_owned(), format!("./filter.sh refuses-pass {ENGINE}")] {
        let sent = exchange(&Scratch::new(), &command, "proto=gtp movetime=50", "--games 20");
        assert_sent(
            &sent,
            &["boardsize 8", "komi 0", "time_settings 0 0.05 1", "clear_board", "play black"],
        );
        assert_sent(&sent, &["time_left white 0.05 1", "genmove white"]);
        assert!(sent.iter().any(|line| line.ends_with(" pass")));
    }
}

#[test]
fn nboard_plays_from_fens_and_through_passes_with_and_without_a_clock() {
    let scratch = Scratch::new();
    let sent = exchange(&scratch, ENGINE, "proto=nboard depth=3", "--games 20");
    assert_sent(
        &sent,
        &["nboard 2", "set depth 3", "ping 1", "set game (;GM[Othello]", "ping 2", "go", "move "],
    );
    assert_sent(&sent, &["move PA"]);
    scratch.write("book", "8/8/8/3ox3/3xxx2/8/8/8 o\n");
    let sent = exchange(&scratch, ENGINE, "proto=nboard depth=3 tc=90", "--openings book");
    assert!(sent.iter().any(|line| line.contains("TB[01:30]TW[01:30]")
        && line.contains("***-------------------------- O]")));
}

#[test]
fn gomocup_gets_its_limits_and_the_stones_in_order() {
    let scratch = Scratch::new();
    scratch.write("book", "0,0, 1,-2\n");
    let flags = "--game gomoku:w=9,h=7 --openings book";
    let settings = "proto=gomocup tc=9+1 option.max_memory=50000000";
    let sent = exchange(&scratch, ENGINE, settings, flags);
    assert_sent(&sent, &["RECTSTART 9,7", "INFO rule 0", "INFO timeout_turn 10000"]);
    assert_sent(
        &sent,
        &["INFO timeout_match 10000", "INFO time_increment 1000", "INFO max_memory 5"],
    );
    assert_sent(&sent, &["INFO time_left 10000", "BOARD", "4,3,1", "5,1,2", "DONE"]);
    assert_sent(&sent, &["BOARD", "4,3,2", "5,1,1"]);
    assert_sent(&sent, &["INFO time_left", "TURN "]);
    assert_eq!(sent.last().unwrap(), "END");
}

#[test]
fn faults_are_judged_alike_in_every_dialect() {
    let cases = [
        ("mute", "proto=gtp movetime=1 margin=20", "timeout"),
        ("refuses-moves", "proto=gtp", "illegal-move"),
        ("mute", "proto=nboard depth=1 tc=0.001 margin=20", "timeout"),
        ("illegal", "proto=ugi depth=1", "illegal-move"),
    ];
    in_parallel(cases, |(defect, settings, reason)| {
        let scratch = Scratch::new();
        let engines = format!(
            "--engine './filter.sh {defect} {ENGINE}' {settings} --engine '{ENGINE}' depth=1"
        );
        let summary =
            scratch.summary(4, &format!("match --games 2 --margin 60000 {engines} --journal j"));
        assert_eq!(fields(&summary, "losses faults"), json!([2, 2]));
        assert_eq!(scratch.games(&["j"])[1]["reason"], reason, "{defect} {settings}");
    });
}

#[test]
fn short_clocks_and_increments_reach_gtp_and_nboard_engines() {
    let (scratch, stranger) = (Scratch::new(), format!("./filter.sh stranger {ENGINE}"));
    for (command, settings, expected) in [
        (ENGINE, "proto=gtp tc=1+0.01", "time_settings 1.01 0.01 1"),
        (ENGINE, "proto=gtp tc=1+0.01", "time_left black 1 0"),
        (&stranger, "proto=gtp tc=0.6+0.03", "time_left black 1 20"),
        (&stranger, "proto=gtp tc=60+1", "time_left black 61 20"),
        (&stranger, "proto=gtp movetime=50", "time_left black 1 20"),
        (ENGINE, "proto=nboard depth=1 tc=0.9+0.1", "TI[00:01/00:00.100]"),
        (&stranger, "proto=nboard depth=1 tc=90+2", "TI[01:32/00:02]"),
    ] {
        let sent = exchange(&scratch, command, settings, "--games 2 --openings none");
        assert!(sent.iter().any(|line| line.contains(expected)), "{settings}: {sent:?}");
    }
    let engines = format!("--engine '{stranger}' proto=nboard depth=1 tc=0.9 --engine '{ENGINE}'");
    scratch.refuse(&format!("match {engines}"), "whole seconds");
}

#[test]
fn the_last_exact_score_is_recorded_with_its_own_depth() {
    for habit in ["bound", "currmove"] {
        let scratch = Scratch::new();
        let engines = format!("--engine './faulty.sh {habit}' --engine './faulty.sh none'");
        let flags = "--game ttt --games 2 --openings none --each depth=6 --journal j";
        scratch.run(0, &format!("match {engines} {flags}"));
        let game = &scratch.games(&["j"])[0];
        assert_eq!([&game["scores"][0], &game["depths"][0]], [&json!({"cp": 26}), &json!(5)]);
    }
}

#[test]
fn options_are_held_against_the_engines_list_and_sent_as_it_spells_them() {
    let scratch = Scratch::new();
    let run = |options: &str| {
        let engines =
            format!("--engine './faulty.sh options' {options} --engine './faulty.sh none'");
        let flags = "--game ttt --games 2 --openings none --each depth=1 --log log";
        scratch.run(0, &format!("match {engines} {flags}")).stderr
    };
    for (option, takes) in [
        ("Parity=9999", "from 0 to 200"),
        ("Threat=abc", "from 0 to 200"),
        ("Book=yes", "true or false"),
        ("Style=odd", "Solid or Wild"),
    ] {
        assert!(run(&format!("option.{option}")).contains(takes), "{option}");
    }
    assert!(!run("option.centre=50 option.STYLE=wild").contains("the option"));
    for sent in ["name Centre value 50", "name Style value Wild", "name seed value"] {
        assert!(scratch.read("log").contains(sent), "{sent}");
    }
}

/// A Gomocup engine that knows no RESTART, and answers swap2's three questions as its arguments say.
/// It plays the first free cell, writes a word after it, and ends its lines with a carriage return.
const SCRIPTED_BRAIN: &str = r#"
say() { printf '%s\r' "$1"; }
move() {
    n=0
    while case " $taken " in *" $((n % 9)),$((n / 9)) "*) true ;; *) false ;; esac do n=$((n + 1)); done
    taken="$taken $((n % 9)),$((n / 9))"
    say "$((n % 9)),$((n / 9)) (first free)"
}
while read -r word rest; do
    case $word in
    START) [ -z "$started" ] || exit 1; started=1; say OK ;;
    BOARD | SWAP2BOARD) list=$word taken= stones=0 ;;
    [0-9]*) taken="$taken $(echo "$word" | cut -d, -f1,2)" stones=$((stones + 1)) ;;
    DONE) case $list$stones in SWAP2BOARD0) say "$1" ;; SWAP2BOARD3) say "$2" ;; SWAP2BOARD5) say "$3" ;; *) move ;; esac ;;
    TURN) taken="$taken $rest"; move ;;
    BEGIN) move ;;
    INFO) ;;
    END) exit ;;
    *) say UNKNOWN ;;
    esac
done
"#;

#[test]
fn a_gomocup_engine_without_restart_gets_a_new_process_and_is_told_its_memory() {
    let scratch = Scratch::new();
    scratch.write("brain", SCRIPTED_BRAIN);
    let engines =
        "--engine 'sh brain' name=a --engine 'sh brain' name=b --each proto=gomocup memory=64";
    scratch.run(0, &format!("match --game gomoku:w=9,h=9 --games 4 --concurrency 1 --margin 60000 {engines} --journal j --log log"));
    assert!(scratch.games(&["j"]).iter().all(|game| game["reason"] == "rules"));
    assert!(scratch.read("log").contains("INFO max_memory 67108864"));
}

#[test]
fn swap2_gives_each_engine_the_colour_that_the_answers_choose() {
    // Engine a opens game 0. Each case has b's answer to three stones, and a's to five.
    for (to_three, to_five, black, plies, reason) in [
        ("SWAP", "SWAP", "b", 3, "rules"),
        ("1,8", "SWAP", "a", 4, "rules"),
        ("1,8 2,8", "SWAP", "a", 5, "rules"),
        ("1,8 2,8", "3,8", "b", 6, "rules"),
        ("1,8 2,8 3,8", "SWAP", "a", 3, "illegal-move"),
        ("8,8", "SWAP", "a", 3, "illegal-move"),
    ] {
        let scratch = Scratch::new();
        scratch.write("brain", SCRIPTED_BRAIN);
        scratch.write("player", format!("exec sh brain '8,8 7,8 6,8' '{to_three}' '{to_five}'"));
        let engines =
            "--engine 'sh player' name=a --engine 'sh player' name=b --each proto=gomocup";
        let flags =
            "--game gomoku:w=9,h=9 --games 2 --openings swap2 --margin 60000 --max-faults 9";
        scratch.run(0, &format!("match {flags} {engines} --journal j"));
        let games = scratch.games(&["j"]);
        let found = [&games[0]["first"], &games[0]["opening_plies"], &games[0]["reason"]];
        assert_eq!(found, [&json!(black), &json!(plies), &json!(reason)], "{to_three}, {to_five}");
        assert_eq!(
            (&games[0]["swapped"], &games[1]["second"]),
            (&json!(black == "b"), &json!(black))
        );
        scratch.run(0, "report j");
    }
}

#[test]
fn an_engine_that_refuses_the_bare_stones_of_swap2_is_sent_their_owners() {
    let brain = SCRIPTED_BRAIN
        .replace("    BOARD |", "    RESTART) say OK ;;\n    BOARD |")
        .replace("    [0-9]*)", "    ?,?) say 'ERROR no colour' ;;\n    [0-9]*)");
    let scratch = Scratch::new();
    scratch.write("brain", brain);
    scratch.write("player", "exec sh brain '8,8 7,8 6,8' SWAP SWAP");
    let engines = "--engine 'sh player' name=a --engine 'sh player' name=b --each proto=gomocup";
    scratch.run(0, &format!("match --game gomoku:w=9,h=9 --games 2 --openings swap2 --margin 60000 {engines} --journal j"));
    assert!(
        scratch.games(&["j"]).iter().all(|it| it["reason"] == "rules" && it["swapped"] == true)
    );
}

#[test]
fn our_engine_plays_swap2_and_renju_over_gomocup_and_other_protocols_are_refused() {
    let scratch = Scratch::new();
    let command = format!(
        "match --game renju --games 2 --openings swap2 --margin 60000 --engine '{ENGINE}' name=a --engine '{ENGINE}' name=b --each nodes=300"
    );
    scratch.run(0, &format!("{command} proto=gomocup --journal j"));
    assert!(
        scratch
            .games(&["j"])
            .iter()
            .all(|game| game["reason"] == "rules" && game["swapped"].is_boolean())
    );
    assert!(scratch.run(2, &command).stderr.contains("proto=gomocup"));
}
