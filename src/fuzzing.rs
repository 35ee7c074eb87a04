//! What the targets in `tests/fuzz` call. Each function panics if it finds a fault.

use crate::engine::unattended;
use crate::games::Board;
use crate::protocol::native::Reply;
use crate::records::Source;

/// Runs `input` as a session in whichever dialect it picks, and reads its lines as replies too.
pub fn protocol(input: &[u8]) {
    let text = String::from_utf8_lossy(input).to_ascii_lowercase();
    for reply in text.lines().filter_map(Reply::parse) {
        assert!(Reply::parse(&reply.to_string()).is_some(), "{reply:?}");
    }
    // These options would claim the machine's memory and cores, or open its files.
    let letters: String = text.split_whitespace().collect();
    if !["hash", "threads", "model"].iter().any(|option| letters.contains(option)) {
        let output = unattended::output(input);
        let mut moves = output.lines().filter(|line| line.starts_with("bestmove"));
        assert!(moves.all(|line| line.split(' ').count() == 2), "{output}");
    }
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
    let Ok(source) = Source::from_bytes("input", file) else { return };
    for read in source.records(&board.clone()) {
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
    if let Err(error) = crate::referee::fuzz_journal(input) {
        assert!(error.to_string().starts_with("journal:"), "{error}");
    }
}
