use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;

const START: &str =
    "BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]";

pub(super) fn read(game: &str, bytes: impl AsRef<[u8]>) -> Vec<Result<Record, LineError>> {
    let board = Board::new(game).unwrap();
    Source::from_bytes("file", bytes.as_ref()).unwrap().records_to_check(&board).collect()
}

/// Each record as `LINE: MOVES = CLAIMED SCORES`, or its error.
pub(super) fn outline(game: &str, text: impl AsRef<[u8]>) -> Vec<String> {
    let describe = |record: Record| {
        let moves: Vec<_> = record.moves.iter().map(|&mv| record.board.format_move(mv)).collect();
        let scores = record.claims.iter().map(|claim| format!(" = {}", claim.score));
        format!("{}: {}{}", record.line, moves.join(" "), scores.collect::<String>())
    };
    read(game, text)
        .into_iter()
        .map(|read| read.map_or_else(|error| error.to_string(), describe))
        .collect()
}

#[track_caller]
pub(super) fn assert_refused(game: &str, text: &str, cause: &str) {
    let found = outline(game, text);
    assert!(
        found.len() == 1 && found[0].starts_with("file:1: ") && found[0].contains(cause),
        "{found:?}"
    );
}

#[test]
fn a_connect_line_with_two_readings_follows_the_lines_before_it() {
    assert_eq!(outline("connect", "7 2"), ["1: 7 2"]);
    assert_eq!(
        outline("connect", "44 2\n7 2\n1 2 3\n7 2"),
        ["1: 4 4 = 2", "2: 7 = 2", "3: 1 2 3", "4: 7 2"]
    );
    assert_eq!(outline("connect", "4 4 -1\n4 5 2"), ["1: 4 4 = -1", "2: 4 5 = 2"]);
    assert_eq!(outline("connect", "3 0\n44 53\n1. 4"), ["1: 3 = 0", "2: 4 4 5 3", "3: 4"]);
    assert_eq!(
        outline("connect", "7/7/7/7/7/3x3 o -1\nstartpos moves 44 5"),
        ["1:  = -1", "2: 4 4 5"]
    );
    assert_eq!(outline("connect:w=12", "11 2"), ["1: 11 2"]);
}

/// The moves of each record, or its error, as read with answers ignored.
fn openings(game: &str, text: &str) -> Vec<String> {
    let board = Board::new(game).unwrap();
    let spell = |it: Record| it.moves.iter().map(|&mv| board.format_move(mv)).collect();
    let source = Source::from_bytes("file", text.as_bytes()).unwrap();
    source.records(&board).map(|it| it.map_or_else(|error| error.to_string(), spell)).collect()
}

#[test]
fn no_move_is_dropped_as_a_score_or_a_move_number() {
    for line in ["4;4;5;3", "44;53", "44;5;3;", ";4;4;5;3", "1. 4 4 2. 5 3", "1.4 2.4 3.5 4.3"] {
        assert_eq!(openings("connect", line), ["4453"], "{line}");
    }
    assert_eq!(openings("othello", "f5;d6;c3"), ["f5d6c3"]);
    assert_eq!(openings("quarto", ":7;b2:3"), [":7b2:3"]);
    for line in ["445,3", "44 12", "445;3", "4 4 5; 3", "445\t3 # a trap -1"] {
        assert!(openings("connect", line)[0].contains("moves or the position's score"), "{line}");
    }
    for line in ["4. 4. 5. 3.", "4.5", "44. 53", "4 4 5 3.", "1. 2. 3.", "4.4.5.3"] {
        assert!(openings("connect", line)[0].contains("a move number or moves"), "{line}");
    }
}

#[test]
fn one_sure_score_anywhere_makes_a_file_a_test_set() {
    assert_eq!(openings("connect", "445 3\n44 12\n4453 -2"), ["445", "44", "4453"]);
    assert_eq!(openings("connect", "445,3\n44,0"), ["445", "44"]);
    assert_eq!(outline("connect", "4;4;5;3;-2"), ["1: 4 4 5 3 = -2"]);
}

#[test]
fn the_books_and_games_of_cutechess_load() {
    let fen = "3/1P1/3[PPPPpppp] b - -";
    for text in [
        format!("{fen} 0 1"),
        fen.to_owned(),
        format!("{fen} hmvc 0; id \"centre\";"),
        format!("[Variant \"tictactoe\"]\n[FEN \"{fen} 0 1\"]\n*"),
        "[Variant \"Tictactoe\"]\n1. P@b2! {book} *".to_owned(),
    ] {
        assert_eq!(read("ttt", &text)[0].as_ref().unwrap().board.fen(), "3/1x1/3 o", "{text}");
    }
    assert_refused("ttt", &format!("{fen} 0 1 P@a1"), "bad fen");
    assert_eq!(outline("connect", "7/7/7/7/7/3P3[Pp] b - - 0 1"), ["1: "]);
}

#[test]
fn a_game_of_another_variant_is_refused() {
    let game = |variant| format!("[Variant \"{variant}\"]\n1. P@b1 P@a1 *");
    for (spec, variant) in
        [("connect", "tictactoe"), ("ttt", "cfour"), ("gomoku", "gomoku"), ("gomoku", "atomic")]
    {
        assert_refused(spec, &game(variant), "a game of the variant");
    }
    assert_eq!(outline("connect", game("cfour")), ["1: 2 1"]);
    assert_eq!(outline("connect:w=8", game("wide")), ["1: 2 1"]);
}

#[test]
fn comments_and_fillers_of_other_programs_are_ignored() {
    let cells = "---------------------------OX------XO---------------------------";
    let script = format!("% A suite\n{cells} X; F5:+0; --:-127;\n{cells} X % easy\n% End");
    assert_eq!(outline("othello", &script), ["2:  = 0", "3: "]);
    let pgn = "; A book\n{of one game}\n% escaped\n[Event \"?\"]\n; more\n[Round \"1\"]\n1. f5 *";
    assert_eq!(outline("othello", pgn), ["4: f5"]);
}

#[test]
fn gomocup_openings_count_from_the_centre_and_downward() {
    assert_eq!(outline("gomoku", "0,0, 7,-7, -1,2"), ["1: h8 o15 g6"]);
    assert_refused("gomoku", "0,0, 8,0", "move 2 is off the board");
    assert_refused("gomoku", "0,0, 1", "left over");
}

#[test]
fn obf_carries_scored_moves_and_a_bare_semicolon_none() {
    let cells = "---------------------------OX------XO---------------------------";
    let text = format!("{cells} X; F5:+0; d3:-2;\n{cells} X;\n{cells}X");
    assert_eq!(outline("othello", &text), ["1:  = 0 = -2", "2: ", "3: "]);
    assert_refused("othello", &format!("{cells} X; A1:+0"), "in the answer");
    assert_refused("othello", &format!("{cells} X; good"), "not an answer");
    assert_refused("othello", &cells[1..], "bad fen");
}

#[test]
fn pgn_games_are_read_around_their_comments() {
    let text = "[Game \"ttt\"]\n[White \"a \\\"b\\\" ] #1\"]\n\n1. b2 {two\n[lines]} a1 $1 ; c1\n2. c3 1/2-1/2\n\n\
        [FEN \"3/1x1/3 o\"]\n1... a3 *\n[Game \"quarto\"]\n*\n[Round \"4\"]\n1. a1 (1. b2) *\n[Round \"5\"]\n1. a1 {oh";
    let expected = [
        "1: b2 a1 c3",
        "8: a3",
        "file:10: this is a game of \"quarto\", not of tictactoe",
        "file:12: bad PGN at \"(1. b2) *\"",
        "file:14: bad PGN at \"{oh\"",
    ];
    assert_eq!(outline("tictactoe", text), expected);
    assert_refused("tictactoe", "[Game \"ttt\"]\n1. a1 *\n1. b2 *", "bad PGN");
}

#[test]
fn ggf_games_are_read_whatever_shares_their_line() {
    let text = format!(
        "2 (;GM[Othello]{START}B[F5//1];)(;B[d3/0.5/2]\nW[c3];)\n1 (;GM[Othello]B[f\n1 (;B[e6];)"
    );
    let cut_short = "file:3: bad GGF: the game does not end with \";)\"";
    assert_eq!(outline("othello", &text), ["1: f5", "1: d3 c3", cut_short, "4: e6"]);
    assert_refused("othello", "(;B[f5]B[d6];)", "move 2 is played out of turn");
    assert_refused("othello", "(;GM[Othello]TY[8a];)", "anti-Othello");
    assert_refused("othello", "(;GM[Othello]BO[10 --- *];)", "size \"10\"");
    assert_refused("connect", "(;GM[Othello];)", "not of connect");
}

#[test]
fn ggf_clocks_lose_what_the_moves_took() {
    let game = ggf::read(&Board::new("othello").unwrap(), "(;TI[1:05:00/2/2:00]B[f5//1:10]W[d6];)")
        .unwrap();
    assert_eq!(game.clocks.map(|clock| clock.unwrap().left.as_secs()), [3900 - 70 + 2, 3900 + 2]);
}

#[test]
fn what_is_not_a_file_of_positions_is_refused_with_its_line() {
    let error = Source::from_bytes("file", b"f5\nPK\x03\x04\0\0").unwrap_err();
    assert!(error.to_string().starts_with("file:2: this is not a text file"), "{error}");
    assert_refused("othello", "{\"moves\": 3}", "bad journal line");
    assert_refused("othello", "[1, 2]", "this is JSON");
    assert_refused("othello", &"f5".repeat(1 << 20), "1 MiB");
    assert_refused("connect", "44.", "not a move");
    assert_refused("connect:w=12", "112", "more than one way");
}

#[test]
fn a_file_of_something_else_gets_one_error_and_no_positions() {
    let episode = "{\n \"rewards\": [\n  1,\n  2\n ]\n}";
    for json in [episode, &episode[..22], "[\n1,\n2\n]"] {
        assert_refused("connect", json, "this is JSON");
    }
    assert_refused(
        "connect",
        &"<step>\n<action>\n4\n".repeat(40),
        "not a file of connect positions",
    );
    assert_eq!(outline("connect", "4\n44\nwhat\n".repeat(30)).len(), 90);
}

#[test]
fn columns_of_answers_may_hold_anything_where_they_are_not_needed() {
    assert_eq!(openings("connect", "moves,bm,score\n4455,unknown,0.35"), ["4455"]);
}

/// A random game of `spec`, cut short at a random move.
fn random_game(spec: &str, choices: &[Index]) -> (Board, Vec<String>) {
    let mut board = Board::new(spec).unwrap();
    let mut words = Vec::new();
    for choice in choices {
        if board.outcome().is_none() {
            let mv = *choice.get(&board.moves());
            words.push(board.format_move(mv));
            board.make(mv);
        }
    }
    (board, words)
}

fn spellings(board: &Board, words: &[String]) -> Vec<String> {
    let pairs = (1..).zip(words.chunks(2));
    let numbered = |gap| {
        pairs.clone().map(|(n, pair)| format!("{n}.{gap}{} ", pair.join(" "))).collect::<String>()
    };
    let last = words.len() - 1;
    let unforced = words.iter().enumerate().filter(|&(at, word)| word != "pass" || at == last);
    vec![
        words.join(" "),
        words.concat(),
        words.join(", ") + ",",
        words.join("\t") + " # a comment",
        format!("\"{}\"", words.join(",")),
        numbered(" "),
        numbered(""),
        unforced.map(|(_, word)| word.as_str()).collect(),
        format!("startpos moves {}", words.join(" ")),
        format!("position startpos moves {}", words.join(" ")),
        format!("position fen {}", board.fen()),
        board.fen(),
        format!("[Game \"{}\"]\n\n{}{{+0.3/4}}\n*", board.spec(), numbered("\n")),
    ]
}

pub(super) fn encodings(text: &str) -> [Vec<u8>; 5] {
    let windows = format!("\u{feff}{}", text.to_uppercase().replace('\n', "\r\n"));
    [
        text.into(),
        text.replace('\n', "\r").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

const GAMES: &[&str] =
    &["othello", "connect", "connect:w=9,h=1", "quarto", "isolation", "ttt", "gomoku"];

const SOUP: &str = "(\\(;|;\\)|[()]|GM\\[[145]\\]|(RU|CA|AB|QPR)\\[|\\[8 |position |[BW]\\[|BO\\[8 |TI\\[|\\[FEN \"|\\[Game \"|\"\\]|\\]|f5|d6|pa|:7|b2|moves|startpos|\
    [0-9]{1,3}|[-+.,;:#{}/*xo \n]|\\PC){0,24}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_spelling_of_a_game_gives_its_position(
        spec in select(GAMES),
        choices in prop::collection::vec(any::<Index>(), 1..90),
    ) {
        let (board, words) = random_game(spec, &choices);
        for spelling in spellings(&board, &words) {
            for bytes in encodings(&format!("# caf\u{e9}\n\n  {spelling}\n\n")) {
                let found: Vec<_> =
                    read(spec, bytes).into_iter().map(|read| read.map(|r| (r.line, r.board.fen()))).collect();
                prop_assert_eq!(found, [Ok((3, board.fen()))], "{}", spelling);
            }
        }
    }

    #[test]
    fn the_fen_that_cutechess_gets_is_read_back(
        spec in select(&["connect", "connect:w=9,h=1", "ttt", "gomoku"][..]),
        choices in prop::collection::vec(any::<Index>(), 0..60),
    ) {
        let (board, _) = random_game(spec, &choices);
        let record = position(&board, &board.uci_fen().unwrap()).unwrap();
        prop_assert_eq!((record.board.fen(), record.claims), (board.fen(), vec![]));
    }

    #[test]
    fn any_text_gives_short_errors_or_moves_that_replay(spec in select(GAMES), lines in prop::collection::vec(SOUP, 8)) {
        for read in lines.iter().flat_map(|text| read(spec, text)) {
            match read {
                Ok(record) => {
                    let moves: Vec<_> = record.moves.iter().map(|&mv| record.board.format_move(mv)).collect();
                    let mut replay = record.board.clone();
                    replay.set_up_from(record.fen.as_deref(), &moves.join(" ")).unwrap();
                    prop_assert_eq!(replay.fen(), record.board.fen());
                }
                Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
            }
        }
    }
}
