//! What the targets in `.ci/fuzz` call. Each function panics if it finds a fault.

use crate::api::Board;
use crate::formats::{Records, Stream};
use crate::games::isolation;
use crate::games::lines::runs::RunWeights;
use crate::games::othello::weights::FILE_BYTES;
use crate::games::quarto::PlacementValues;
use crate::games::tictactoe::LineWeights;
use crate::learn::model::{self, Model};
use crate::protocol::native::Reply;
use crate::rules::random::seeded;
use crate::rules::spec::Spec;
use crate::search::{Limits, Task};
use crate::server::unattended;

/// Runs `input` as an engine session, and also parses each of its lines as an engine's reply.
pub fn protocol(input: &[u8]) {
    let text = String::from_utf8_lossy(input).to_ascii_lowercase();
    for reply in text.lines().filter_map(Reply::parse) {
        assert!(Reply::parse(&reply.to_string()).is_some(), "{reply:?}");
    }
    // Skip inputs with options that would use a lot of memory or threads, or open files.
    let letters: String = text.split_whitespace().collect();
    if !["hash", "thread", "model"].iter().any(|option| letters.contains(option)) {
        let output = unattended::output(input);
        let mut moves = output.lines().filter(|line| line.starts_with("bestmove"));
        assert!(moves.all(|line| line.split(' ').count() == 2), "{output}");
    }
}

/// Reads each line of `input` as both sides of the Gomocup protocol do, and runs it as a session.
pub fn gomocup(input: &[u8]) {
    use crate::protocol::gomocup::{Command, Reply};
    for line in String::from_utf8_lossy(input).lines() {
        if let Ok(command) = Command::parse(line) {
            assert_eq!(Command::parse(&command.to_string()), Ok(command));
        }
        if let Some(reply) = Reply::parse(line) {
            assert_eq!(Reply::parse(&reply.to_string()), Some(reply));
        }
    }
    protocol(&[b"ABOUT\n", input].concat());
}

/// Loads `input` as the kind of model that its first byte picks, and plays with it.
///
/// A fuzzer cannot guess a checksum, so half of the kinds first wrap the input in a valid file.
pub fn models(input: &[u8]) {
    let Some((&kind, file)) = input.split_first() else { return };
    let (game, agent, seal): (_, _, fn(&[u8]) -> Option<Vec<u8>>) = match kind % 4 {
        0 => ("tictactoe", "lms:depth=2", sealed::<LineWeights>),
        1 => ("connect:n=7", "minimax:driver=mtdf", sealed::<RunWeights>),
        2 => ("quarto", "policy:place=rl", sealed::<PlacementValues>),
        _ if kind >= 128 => ("isolation", "best", sealed::<isolation::Weights>),
        _ => ("othello", "best", sealed_weights),
    };
    let Some(file) = (if kind & 4 == 0 { Some(file.to_vec()) } else { seal(file) }) else { return };
    let path = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&path, file).unwrap();
    let spec = agent.parse::<Spec>().unwrap().with("model", path.path().to_str().unwrap());
    let start = Board::new(game).unwrap();
    match start.engine_of(spec, 1) {
        Ok(mut player) => {
            let board = start.after_random_moves(2 * u32::from(kind / 8), &mut seeded(0));
            let task = Task::new(Limits { nodes: Some(2000), ..Limits::default() });
            assert!(board.moves().contains(&player.choose(&board, &task).unwrap().mv));
        }
        Err(error) => assert_eq!(error.to_string().lines().count(), 1, "{error}"),
    }
}

fn sealed<M: Model>(json: &[u8]) -> Option<Vec<u8>> {
    let model: M = serde_json::from_slice(json).ok()?;
    let file = model::encode(&model, String::new()).unwrap().into_bytes();
    assert_eq!(model::decode::<M>(&file).is_ok(), model.is_sound());
    Some(file)
}

/// A valid Othello weights file whose weights are `pattern` repeated.
fn sealed_weights(pattern: &[u8]) -> Option<Vec<u8>> {
    let magic_and_version: &[u8] = b"plyline othello\n\x01\0";
    let mut file =
        [magic_and_version, &pattern.repeat(FILE_BYTES.checked_div(pattern.len())?)].concat();
    file.resize(FILE_BYTES - 4, 0);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    Some(file)
}

/// Reads `input` as a file of the game that its first byte picks.
pub fn positions(input: &[u8]) {
    const GAMES: [&str; 8] = [
        "othello",
        "connect",
        "connect:w=19,h=2",
        "quarto",
        "isolation",
        "isolation:w=3,h=4",
        "ttt",
        "gomoku",
    ];
    let Some((&game, file)) = input.split_first() else { return };
    let mut board = Board::new(GAMES[usize::from(game) % GAMES.len()]).unwrap();
    let stream = Stream::new("input", std::io::Cursor::new(file.to_vec()));
    for read in Records::of_stream(stream, &board.clone()) {
        match read {
            Ok(record) => {
                let moves: Vec<_> = record.moves.iter().map(|&mv| board.format_move(mv)).collect();
                board.set_up_from(record.fen.as_deref(), &moves.join(" ")).unwrap();
                assert_eq!(board.fen(), record.board.fen());
                board.set_up(&record.board.fen()).unwrap();
                assert_eq!(board.legal_moves(), record.board.legal_moves());
            }
            Err(error) => assert_eq!(error.to_string().lines().count(), 1),
        }
    }
}

/// Reads `input` as a journal and makes every report on it. A refusal must name the line.
pub fn journal(input: &[u8]) {
    if let Err(error) = crate::referee::fuzzing::report_on(input) {
        assert!(error.to_string().starts_with("journal:"), "{error}");
    }
}
