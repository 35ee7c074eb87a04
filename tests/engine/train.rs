//! `plyline train`, and the model files that it writes.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::process::{Run, plyline};

/// A learner with options that make it quick, its game, and the agent that takes its model.
const LEARNERS: [(&str, &str, &str); 4] = [
    ("lms --games 2000", "tictactoe", "lms:model="),
    ("quarto-rl --games 10", "quarto", "policy:place=rl,model="),
    (
        "connect-ga --depth 1 --population 4 --generations 2 --openings 1",
        "connect",
        "minimax:eval=runs,depth=4,model=",
    ),
    ("isolation --games 200 --nodes 10", "isolation", "best:model="),
];

fn train(options: &str, out: &Path, input: impl Into<Vec<u8>>) -> Run {
    let mut command = plyline(&["train"]);
    command.args(options.split(' ')).arg("--out").arg(out);
    Run::of(command, input)
}

/// The model's file, and the score that the first report gives.
fn trained(options: &str, input: impl Into<Vec<u8>>) -> (String, f64) {
    let folder = TempDir::new().unwrap();
    let out = folder.path().join("A model, new.json");
    let run = train(options, &out, input);
    assert_eq!((run.code, fs::read_dir(folder.path()).unwrap().count()), (Some(0), 1), "{run:?}");
    let score = run.stdout.split(['%']).next().unwrap().rsplit(' ').next().unwrap();
    (fs::read_to_string(out).unwrap(), score.parse().unwrap())
}

fn play(game: &str, agent: &str, model: impl AsRef<[u8]>, commands: &str) -> Run {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("Model.json");
    fs::write(&path, model).unwrap();
    let agent = format!("{agent}{}", path.display());
    Run::of(plyline(&["--hash", "1", "--game", game, "--agent", &agent]), commands)
}

fn sample(learner: &str) -> String {
    let name = learner.split(' ').next().unwrap();
    fs::read_to_string(format!("tests/engine/data/models/{name}-format-1.json")).unwrap()
}

#[test]
fn a_seed_fixes_the_model() {
    for (options, ..) in LEARNERS {
        let [first, again, other] =
            [7, 7, 8].map(|seed| trained(&format!("{options} --seed {seed}"), "").0);
        let numbers = |file: &str| file.split_once("\"model\"").unwrap().1.to_owned();
        assert!(first == again && numbers(&first) != numbers(&other), "{options}");
    }
}

#[test]
fn lms_learns_from_each_source_of_experience() {
    for source in [
        "random-positions",
        "untried-moves",
        "random-opponent",
        "expert-positions",
        "self-play,untried-moves",
    ] {
        let (_, score) = trained(&format!("lms --games 3000 --experience {source}"), "");
        assert!(score >= 85.0, "{source}: {score}");
    }
}

#[test]
fn a_teacher_gives_the_same_model_however_its_games_are_written() {
    let journal = r#"{"format":1,"game":"tictactoe"}
{"index":0,"fen":null,"moves":["b2","a1","c3","a2","a3","b1","c1"],"result":"p1win"}
{"index":1,"fen":"3/1x1/3 o","moves":["a1","a2"],"result":"p1win","reason":"crash"}
"#;
    let list = "# Mine\r\n1. B2,A1 2. C3,A2 3. A3,B1 4. C1\r\n\r\n3/1x1/3 o moves a1a2";
    let wide: Vec<u8> =
        format!("\u{feff}{journal}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let model = |input: &[u8]| trained("lms --games 100 --teacher -", input).0;
    assert_eq!([model(list.as_bytes()), model(&wide)], [(); 2].map(|()| model(journal.as_bytes())));
    assert_ne!(model(b"b2 a1 c3 a2 a3 b1 c1"), model(journal.as_bytes()));
}

#[test]
fn a_failed_training_says_why_and_leaves_the_old_file() {
    let folder = TempDir::new().unwrap();
    let out = folder.path().join("model.json");
    fs::write(&out, sample("lms")).unwrap();
    for (options, input, cause) in [
        ("lms --teacher -", "b2 a1\nb2 b2", "stdin:2: move 2"),
        ("lms --teacher -", "b2 a1", "no finished game"),
        ("lms --teacher -", r#"{"format":1,"game":"othello"}"#, "game of \"othello\""),
        ("lms --teacher -", r#"{"format":2,"game":"tictactoe"}"#, "format 1, not 2"),
        ("lms --rate 1 --games 2000", "", "lower --rate"),
        ("connect-ga --game othello", "", "connect or tictactoe"),
    ] {
        let run = train(options, &out, input);
        assert!(run.code == Some(2) && run.stderr.contains(cause), "{run:?}");
        assert_eq!(fs::read_to_string(&out).unwrap(), sample("lms"));
    }
    for out in [folder.path(), &folder.path().join("missing/model.json")] {
        let run = train("quarto-rl --games 4000000000", out, "");
        assert!(run.code == Some(2) && run.stderr.contains("cannot use"), "{run:?}");
    }
}

/// Each sample was written by an earlier build, and what it must do is worked out from its numbers.
#[test]
fn models_of_format_1_still_play() {
    let expectations = [
        ("position startpos\ngo depth 1 searchmoves b2", "score cp 2321 "),
        (
            "position fen ..../..../..../8.90 3 x\ngo depth 1 searchmoves a3:1 c3:1 d3:1 b1 a4:1 c4:1 d4:1",
            "bestmove b1",
        ),
        ("position startpos\ngo depth 1 searchmoves 4", "score cp 59434 "),
        ("position startpos moves f5 c4\ngo depth 1 searchmoves d6", "score cp 373 "),
    ];
    for ((learner, game, agent), (commands, expected)) in LEARNERS.into_iter().zip(expectations) {
        let as_notepad_saves_it = format!("\u{feff}{}", sample(learner).replace("\n  ", "\r\n\t"));
        for model in [sample(learner), as_notepad_saves_it] {
            let run = play(game, agent, model, commands);
            assert!(run.stdout.contains(expected), "{run:?}");
        }
    }
}

#[test]
fn a_damaged_foreign_or_newer_model_is_refused_with_the_cause() {
    for (number, (learner, game, agent)) in LEARNERS.into_iter().enumerate() {
        let good = sample(learner);
        let digit = good.rfind(|c: char| ('1'..='8').contains(&c)).unwrap();
        for (model, cause) in [
            (good[..good.len() - 5].to_owned(), "damaged"),
            (format!("{}9{}", &good[..digit], &good[digit + 1..]), "checksum"),
            (good.replace("\"format\": 1", "\"format\": 2"), "format 2"),
            (sample(LEARNERS[(number + 1) % LEARNERS.len()].0), "is a model of"),
            ("{\"weights\": [1, 2]}".to_owned(), "not a model file"),
            (String::new(), "not a model file"),
        ] {
            let run = play(game, agent, model, "go depth 1");
            let is_told = run.stderr.contains(cause) && run.stderr.contains("Model.json");
            assert!(run.code == Some(2) && is_told && run.stdout.is_empty(), "{run:?}");
        }
    }
}

/// A file in the format of the former `train othello`, with arbitrary weights.
fn othello_weights_of_format_1() -> Vec<u8> {
    let mut file = b"plyline othello\n\x01\0\x10\0\x01\0\0\0\0\0\0\0".to_vec();
    let weights = (0..1_911_272_i64).map(|index| (index * 7919 % 257 - 128) as i16);
    file.extend(weights.flat_map(i16::to_le_bytes));
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

/// The expected scores are those that the last release with `train othello` gave for the same file.
#[test]
fn othello_weights_of_format_1_still_play() {
    let game = "f5d6c3d3c4f4f6f3e3b4c5c6e6e2e7d2f1d7a3a4b3g6a5a2a1f2g5f7b2c2b5e1b1g1c1";
    let file = othello_weights_of_format_1();
    for (plies, score) in [(4, "cp 989 "), (20, "cp 710 "), (35, "cp 457 ")] {
        let commands = format!("position startpos moves {}\ngo depth 1", &game[..2 * plies]);
        let run = play("othello", "best:model=", &file, &commands);
        assert!(run.stdout.contains(score), "{run:?}");
    }
}

#[test]
fn damaged_foreign_or_newer_othello_weights_are_refused_with_the_cause() {
    let good = othello_weights_of_format_1();
    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    for (file, cause) in [
        (changed(0), "not a file of"),
        (changed(16), "format 3"),
        (changed(2_000_000), "damaged"),
        (good[..17].to_vec(), "damaged"),
        (good[..good.len() - 1].to_vec(), "damaged"),
    ] {
        let run = play("othello", "best:model=", file, "go depth 1");
        assert!(run.code == Some(2) && run.stderr.contains(cause), "{run:?}");
    }
}

/// A Connect-N network of format 1, which is 32 wide and has no buckets, with arbitrary weights.
fn connect_network_of_format_1() -> Vec<u8> {
    let (rows, heads, policy_weights, generations, seed) = (5304, 12, 0, 1, 1);
    let mut file = b"plyline network\n\x01\0connect\0\0\0\0\0\0\0".to_vec();
    let numbers = [rows, heads, policy_weights, generations, seed, 0, 0, 0];
    file.extend(numbers.into_iter().flat_map(u32::to_le_bytes));
    let weights = (0..i64::from(rows + heads) * 32).map(|index| (index * 7919 % 257 - 128) as i16);
    file.extend(weights.flat_map(i16::to_le_bytes));
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

/// An Othello network of format 1, which is rectified and has no policy, with arbitrary weights.
/// Its last rows are padding.
fn othello_network_of_format_1() -> Vec<u8> {
    let (rows, features, heads, policy_weights, generations, seed) =
        (232_801, 226_704, 30, 0, 1, 1);
    let mut file = b"plyline network\n\x01\0othello\0\0\0\0\0\0\0".to_vec();
    let numbers = [rows, heads, policy_weights, generations, seed, 0, 0, 0];
    file.extend(numbers.into_iter().flat_map(u32::to_le_bytes));
    file.extend((0..features * 32_i64).map(|index| (index * 7919 % 61 - 30) as u8));
    file.resize(64 + rows as usize * 32, 0);
    let outputs = (0..i64::from(heads) * 32).map(|index| (index * 7919 % 101 - 50) as i16);
    file.extend(outputs.flat_map(i16::to_le_bytes));
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

/// The expected scores are those that the last release of format 1 gave for the same weights.
#[test]
fn networks_of_each_format_play() {
    let knights = |format| {
        fs::read(format!("tests/engine/data/networks/isolation-format-{format}.bin")).unwrap()
    };
    for (game, file, moves, depth, score) in [
        ("connect:w=9,h=7", connect_network_of_format_1(), "5 5 4", 2, -171),
        ("connect:w=10,h=8,n=5", connect_network_of_format_1(), "5 6 5 6", 2, 28),
        ("othello", othello_network_of_format_1(), "f5d6c3d3", 1, 33),
        (
            "othello",
            othello_network_of_format_1(),
            "f5d6c3d3c4f4f6f3e3b4c5c6e6e2e7d2f1d7a3a4",
            1,
            -62,
        ),
        ("isolation:w=7,h=7", knights(1), "d4 c2", 1, -481),
        ("isolation:w=7,h=7", knights(2), "d4 c2", 1, -459),
    ] {
        let commands = format!("position startpos moves {moves}\ngo depth {depth}");
        let run = play(game, "best:model=", file, &commands);
        let last_line = run.stdout.lines().rfind(|line| line.contains("score"));
        assert!(last_line.is_some_and(|line| line.contains(&format!("cp {score} "))), "{run:?}");
    }
}
