use std::time::Duration;

use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn command(line: &str) -> Command<'_> {
    Command::parse(line, Flavor::Ugi).unwrap().unwrap()
}

#[test]
fn plain_lines_print_as_they_were_read() {
    for line in [
        "ugi",
        "uci",
        "isready",
        "newgame",
        "newgame connect:w=5",
        "uginewgame",
        "ucinewgame",
        "setoption name Move Overhead value 5",
        "setoption name Clear Hash",
        "position startpos",
        "position fen 3/1x1/o2 x moves a2 c3",
        "go",
        "go wtime 1 btime 2 winc 3 binc 4 movestogo 5",
        "go depth 3 infinite searchmoves a1 b2",
        "go ponder p1time 9",
        "ponderhit",
        "go perft 4",
        "query gameover",
        "query game",
        "debug on",
        "stop",
        "quit",
    ] {
        assert_eq!(command(line).to_string(), line);
    }
    for line in [
        "id name some engine 1.0",
        "id author its authors",
        "option name Move Overhead type spin default 10 min 0 max 5000",
        "option name Style type combo default very solid var very solid var risky",
        "option name ProofBook type check default true",
        "option name Game type string default othello",
        "option name Clear Hash type button",
        "uciok",
        "readyok",
        "info depth 2 seldepth 3 multipv 1 score mate -4 upperbound nodes 5 nps 6 time 7 certainty 82 pv a1 b2",
        "info string error: no",
        "info string depth 3",
        "bestmove b2:c",
        "response",
        "response a1 b2",
    ] {
        assert_eq!(Reply::parse(line).unwrap().to_string(), line);
    }
}

#[test]
fn letter_case_and_white_space_do_not_matter() {
    let expected = Command::Position(Position { fen: None, moves: "F5\tD6" });
    assert_eq!(command(" POSITION\tFen  StartPos MOVES F5\tD6 \r"), expected);
    assert_eq!(command("position startpos moves"), Command::Position(Position::default()));
    assert_eq!(Command::parse(" \t\r", Flavor::Ugi), Ok(None));
}

#[test]
fn searchmoves_ends_at_the_next_limit() {
    let expected = Go { search_moves: "4 5", depth: Some(3), ..Go::default() };
    assert_eq!(command("go searchmoves 4 5 depth 3"), Command::Go(expected));
}

#[test]
fn a_negative_clock_is_zero_but_a_negative_limit_is_refused() {
    assert_eq!(command("go p1time -30").to_string(), "go p1time 0");
    for line in
        ["go depth -1", "go movetime 1e3", "go nodes 99999999999999999999", "go depth", "go x"]
    {
        assert!(matches!(Command::parse(line, Flavor::Ugi), Err(CommandError::Go(_))), "{line}");
    }
}

#[test]
fn other_engines_extras_are_skipped() {
    let expected = Info { depth: Some(3), score: Some(Score::Cp(-7)), pv: "d1", ..Info::default() };
    let line = "info depth 3 tbhits 0 score cp -7 wdl 1 2 3 pv d1 hashfull 9 string nodes 4";
    assert_eq!(Reply::parse(line), Some(Reply::Info(expected)));
    assert_eq!(Reply::parse("bestmove P@d1 ponder P@d2\r"), Some(Reply::BestMove("P@d1")));
    assert_eq!(Reply::parse("Welcome!"), None);
}

const SOUP: &str = "((go|position|setoption|query|info|option|id|name|value|type|spin|combo|default|\
    var|fen|startpos|moves|depth|wtime|p1inc|perft|searchmoves|score|cp|pv|-?[0-9]{1,25}|\\PC{1,3})\
    [ \t]{1,2}){0,9}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn any_limits_survive_printing(
        millis in prop::array::uniform5(option::of(0..1_000_000_000_000_u64)),
        depth in option::of(0..10_000_u32),
        nodes: Option<u64>,
        infinite: bool,
    ) {
        let [a, b, c, d, movetime] = millis.map(|time| time.map(Duration::from_millis));
        let go = Go { time: [a, b], increment: [c, d], movetime, depth, nodes, infinite, ..Go::default() };
        let line = go.to_string();
        prop_assert_eq!(command(&line), Command::Go(go));
    }

    #[test]
    fn any_line_is_refused_briefly_or_has_a_stable_plain_form(line in SOUP) {
        match Command::parse(&line, Flavor::Ugi) {
            Ok(Some(parsed)) => {
                let plain = parsed.to_string();
                prop_assert_eq!(&command(&plain).to_string(), &plain);
            }
            Ok(None) => prop_assert!(line.trim().is_empty()),
            Err(error) => prop_assert!(error.to_string().chars().count() < 200),
        }
        if let Some(Reply::Info(info)) = Reply::parse(&line) {
            let plain = info.to_string();
            prop_assert_eq!(Reply::parse(&plain), Some(Reply::Info(info)));
        }
    }
}
