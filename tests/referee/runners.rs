//! The command lines and the output of fastchess and cutechess-cli.

use serde_json::json;

use crate::support::{Scratch, fields};

const RANDOM: &str = "-variant cfour -engine name=a -engine name=b -srand 1 \
                      -each cmd=plyline 'args=--agent random --hash 1' depth=1";

fn lines<'a>(text: &'a str, start: &str) -> Vec<&'a str> {
    text.lines().filter(|line| line.starts_with(start)).collect()
}

#[test]
fn their_command_line_plays_the_games_of_ours() {
    let scratch = Scratch::new();
    scratch.write("book.epd", "1\n22\n343\n");
    let book = "-openings file=book.epd format=epd order=sequential start=2";
    scratch.run(0, &format!("{RANDOM} -rounds 4 -repeat -recover {book} --journal theirs"));
    scratch.write("rotated", "22\n343\n1\n");
    scratch.run(
        0,
        "match --game connect --engine name=a --engine name=b --seed 1 --games 8 --journal ours \
         --each 'cmd=./plyline --agent random --hash 1' depth=1 proto=uci \
         --openings rotated --repeat-openings",
    );
    let games = scratch.games(&["theirs"]);
    assert_eq!((games.len(), &games), (8, &scratch.games(&["ours"])));
    assert_eq!(scratch.summary(0, "match --journal theirs --resume --games 10")["games"], 10);
}

#[test]
fn a_script_can_count_the_pairs_from_the_finished_games() {
    let scratch = Scratch::new();
    let sprt = "-sprt elo0=0 elo1=5 alpha=0.05 beta=0.05";
    // Pairs count in order, so with two games at once a slow one could put off the first standings.
    let out = scratch.run(3, &format!("{RANDOM} -rounds 12 -concurrency 1 {sprt}")).stdout;
    assert!(out.contains("Started game 2 of 24 (b vs a)\n"), "{out}");
    let mut points = [0; 12];
    for line in lines(&out, "Finished game") {
        let words: Vec<&str> = line.split(' ').collect();
        let index = words[2].parse::<usize>().unwrap() - 1;
        let whites = ["0-1", "1/2-1/2", "1-0"].iter().position(|it| *it == words[6]).unwrap();
        points[index / 2] += if index.is_multiple_of(2) { whites } else { 2 - whites };
    }
    let cells = [0, 1, 2, 3, 4].map(|cell| points.iter().filter(|&&it| it == cell).count());
    assert!(lines(&out, "Ptnml")[1].starts_with(&format!("Ptnml(0-2): {cells:?}, WL/DD")), "{out}");
    assert_eq!(lines(&out, "Results"), ["Results of a vs b (1 plies, NULL, NULL):"; 2]);
    assert!(lines(&out, "LLR: ")[1].ends_with("%) (-2.94, 2.94) [0.00, 5.00]"));
    assert_eq!(lines(&out, "Finished match").len(), 1);
}

#[test]
fn a_fault_is_named_in_their_words_and_games_are_appended_by_round() {
    let scratch = Scratch::new();
    let command = "-engine cmd=./pile.sh name=fair -engine cmd=./pile.sh arg=cheat name=cheat \
                   -each proto=ugi nodes=1 -variant generic -games 2 -rounds 1 -pgnout out.pgn \
                   -output format=cutechess --arbiter ./pile.sh";
    scratch.run(4, command);
    let out = scratch.run(4, command).stdout;
    for line in [
        "Finished game 1 (fair vs cheat): 1-0 {Black makes an illegal move}",
        "Score of fair vs cheat: 2 - 0 - 0  [1.000] 2",
    ] {
        assert_eq!(lines(&out, line), [line], "{out}");
    }
    let pgn = scratch.read("out.pgn");
    assert_eq!(lines(&pgn, "[Round"), ["[Round \"1\"]"; 4]);
    assert_eq!(pgn.matches("makes an illegal move}").count(), 4);
    scratch.write("out.pgn", "notes\n");
    scratch.refuse(command, "out.pgn");
    assert_eq!(scratch.read("out.pgn"), "notes\n");
}

/// fastchess printed these lines for the same counts of pairs, though with a sign before each `nan`.
#[test]
fn results_that_never_vary_have_the_elo_that_fastchess_prints() {
    let scratch = Scratch::new();
    let command = "-engine name=a -engine name=b -each cmd=./count.sh nodes=1 -rounds 3 \
                   -variant generic --arbiter ./pile.sh";
    let even = scratch.run(0, command);
    assert_eq!(lines(&even.stdout, "Elo"), ["Elo: -0.00 +/- 0.00, nElo: nan +/- nan"]);
    assert_eq!(lines(&even.stdout, "LOS"), ["LOS: nan %, DrawRatio: 100.00 %, PairsRatio: nan"]);
    assert!(even.stderr.contains("count repeated pairs"), "{}", even.stderr);

    let command = command.replace("name=b", "name=b arg=gloomy");
    let swept = scratch.run(0, &format!("{command} -resign movecount=1 score=300")).stdout;
    assert_eq!(lines(&swept, "Elo"), ["Elo: inf +/- nan, nElo: inf +/- nan"]);
    assert_eq!(lines(&swept, "LOS"), ["LOS: 100.00 %, DrawRatio: 0.00 %, PairsRatio: inf"]);
}

#[test]
fn pgnout_chooses_what_is_said_about_each_move() {
    let scratch = Scratch::new();
    let pgn = |settings: &str| {
        let command = "-engine name=a -engine name=b -each cmd=./count.sh nodes=1 -rounds 1 \
                       -variant generic --arbiter ./pile.sh -pgnout file=out.pgn append=false";
        scratch.run(0, &format!("{command} {settings}"));
        scratch.read("out.pgn")
    };
    assert!(pgn("nodes=true seldepth=true").contains("s, n=7, sd=4}"));
    let usual = pgn("notation=uci nps=false");
    assert!(usual.contains("s}") && usual.contains("[Termination") && !usual.contains('='));
    let minimal = pgn("min=true nodes=true");
    assert!(minimal.contains("1. One One 2. One"), "{minimal}");
    assert!(!minimal.contains('{') && !minimal.contains("[Termination"), "{minimal}");
}

#[test]
fn a_game_is_appended_on_a_line_of_its_own() {
    let scratch = Scratch::new();
    for (old, gap) in
        [("[Event \"?\"]\n\n1. e4 *", "\n\n"), ("[Event \"?\"]\n\n*\n\n", ""), ("", "")]
    {
        scratch.write("out.pgn", old);
        scratch.run(0, &format!("{RANDOM} -rounds 1 -pgnout out.pgn"));
        assert!(scratch.read("out.pgn").starts_with(&format!("{old}{gap}[Event ")), "{old}");
    }
}

#[test]
fn our_own_flags_may_come_first_but_a_subcommand_may_not() {
    let scratch = Scratch::new();
    scratch.run(0, &format!("--journal j {RANDOM} -rounds 1"));
    assert_eq!(scratch.games(&["j"]).len(), 2);
    scratch.refuse(&format!("match {RANDOM}"), "leave out `match`");
}

#[test]
fn three_engines_play_a_tournament() {
    let scratch = Scratch::new();
    let out = scratch.run(0, &format!("{RANDOM} -engine name=c -rounds 1")).stdout;
    assert_eq!([lines(&out, "Finished game").len(), lines(&out, "Rank Name").len()], [6, 1]);
    let gauntlet = format!("{RANDOM} -engine name=c -rounds 1 -tournament gauntlet");
    assert_eq!(scratch.summary(0, &gauntlet)["games"], 4);
}

#[test]
fn a_variant_has_cutechesss_meaning_and_a_move_is_two_plies() {
    let command = format!("{RANDOM} -variant gomoku -maxmoves 2 -rounds 1 --journal j");
    let scratch = Scratch::new();
    let summary = scratch.summary(0, &command);
    assert!(summary["game"].as_str().unwrap().contains("exact=true"));
    assert_eq!(scratch.games(&["j"])[0]["moves"].as_array().unwrap().len(), 4);
}

#[test]
fn an_engine_resigns_by_its_own_score_unless_both_must_agree() {
    let scratch = Scratch::new();
    let command = "-engine name=a arg=gloomy -engine name=b -each cmd=./count.sh nodes=1 -rounds 1 \
                   -variant generic --arbiter ./pile.sh -resign movecount=2 score=300";
    let summary = scratch.summary(0, &format!("{command} --journal one"));
    assert_eq!(fields(&summary, "wins losses"), json!([0, 2]));
    assert_eq!(
        fields(&scratch.games(&["one"])[0], "reason movers"),
        json!(["adjudication", "xox"])
    );
    scratch.run(0, "report one");
    scratch.run(0, &format!("{command} twosided=true --journal two"));
    assert_eq!(scratch.games(&["two"])[0]["reason"], "rules");
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    let scratch = Scratch::new();
    for (flags, cause) in [
        ("-tb syzygy", "-tb: this flag is not supported"),
        ("-noswap", "-noswap: "),
        ("-games 1", "-games 1"),
        ("-games 3 -rounds 1", "pairs"),
        ("-repeat 4", "-repeat: with \"4\", "),
        ("-tournament knockout", "knockout"),
        ("-each whitepov", "whitepov"),
        ("-each proto=xboard", "xboard"),
        ("-openings file=book policy=encounter", "policy=encounter"),
        ("-sprt elo0=0 elo1=5 model=bayesian", "bayesian"),
        ("-pgnout file=out.pgn notation=san", "notation=san"),
        ("-pgnout file=out.pgn timeleft=true", "timeleft=true"),
        ("-pgnout file=out.pgn match_line=info", "match_line=info"),
        ("-variant standard", "--arbiter"),
        ("-rounds", "-rounds: expected one value"),
    ] {
        scratch.refuse(&format!("{RANDOM} {flags}"), cause);
    }
}
