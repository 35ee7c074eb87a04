//! Replays a data file of `train games` into observations with their labels.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::encoder::Encoder;
use super::{Board, GAMES};
use crate::games::gomoku::RenjuCurriculum;
use crate::learn::training::Curriculum;
use crate::learn::training::{BoardSize, DataError, GameRecord, Item, Reader, size_of_file};
use crate::rules::Move;

/// The scored positions on one size of board. Each column has a row for each position.
pub struct Positions {
    pub start: Board,
    pub encoder: Encoder,
    pub observations: Vec<u8>,
    pub legal_masks: Vec<u8>,
    pub played: Vec<i64>,
    pub best: Vec<i64>,
    pub scores: Vec<i16>,
    pub proven: Vec<u8>,
    /// How the game ended for the side to move: 1, 0 or -1.
    pub results: Vec<i8>,
    /// The game's place in the file, from 0.
    pub games: Vec<i64>,
}

pub struct LabelledGames {
    pub boards: BTreeMap<BoardSize, Positions>,
    /// Whether the file ends in the middle of a record.
    pub is_cut_short: bool,
}

/// Reads every whole game of a file, or those before `stop` is raised.
pub fn read(path: &Path, stop: &AtomicBool) -> Result<LabelledGames, DataError> {
    let game = game_of(path)?;
    let mut reader = Reader::new(BufReader::new(File::open(path)?), game, 0);
    let (mut boards, mut count) = (BTreeMap::new(), 0);
    while !stop.load(Relaxed) {
        let offset = reader.offset();
        let damaged = |cause| DataError::Damaged { offset, cause };
        let record = match reader.next_item()? {
            Some(Item::Game(record)) => record,
            Some(Item::Header(_)) => continue,
            None => break,
        };
        let positions = match boards.entry(record.board) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let start = open(game, record.board);
                entry.insert(Positions::new(start.ok_or(damaged("a game is on an unknown board"))?))
            }
        };
        positions.add(&record, count).map_err(damaged)?;
        count += 1;
    }
    Ok(LabelledGames { boards, is_cut_short: reader.is_cut_short() })
}

/// The game that the file's first header names.
fn game_of(path: &Path) -> Result<&'static str, DataError> {
    size_of_file(path)?;
    // A reader that expects no game refuses the header, and says which game it found there.
    match Reader::new(File::open(path)?, "", 0).next_item() {
        Err(DataError::OtherGame { found, .. }) => {
            let presets = GAMES.iter().flat_map(|game| game.presets).map(|&(name, _)| name);
            let mut names = GAMES.iter().map(|game| game.name).chain(presets);
            let cause = "its header names an unknown game";
            names.find(|&name| name == found).ok_or(DataError::Damaged { offset: 0, cause })
        }
        Err(error) => Err(error),
        Ok(_) => Err(DataError::Damaged { offset: 0, cause: "its header is incomplete" }),
    }
}

/// The start position of `game` on a board of this size, if the game has one.
fn open(game: &str, size: BoardSize) -> Option<Board> {
    let usual = Board::open(game).ok()?;
    if game == "renju" {
        return RenjuCurriculum::BOARDS.contains(&size).then_some(usual);
    }
    let BoardSize { width, height, line, rule } = size;
    let mut parameters = Vec::new();
    for (key, value) in [("w", width), ("h", height), ("n", line)] {
        if usual.parameter(key).is_some() {
            parameters.push(format!("{key}={value}"));
        }
    }
    match rule {
        0 => {}
        1 => parameters.push("exact=true".to_owned()),
        _ => return None,
    }
    if parameters.is_empty() {
        let frame = usual.diagram().grid.frame;
        return (size == BoardSize::new(frame.width as u8, frame.height as u8, 0)).then_some(usual);
    }
    let has_line = usual.parameter("n").is_some();
    (has_line || line == 0)
        .then(|| Board::open(&format!("{game}:{}", parameters.join(","))).ok())?
}

impl Positions {
    fn new(start: Board) -> Self {
        Self {
            encoder: Encoder::new(&start),
            start,
            observations: Vec::new(),
            legal_masks: Vec::new(),
            played: Vec::new(),
            best: Vec::new(),
            scores: Vec::new(),
            proven: Vec::new(),
            results: Vec::new(),
            games: Vec::new(),
        }
    }

    /// Adds a row for each ply after the opening. The error says what is wrong with the record.
    fn add(&mut self, record: &GameRecord, place: i64) -> Result<(), &'static str> {
        let legal = |board: &Board, mv: Move| {
            board.position().is_legal(mv).then_some(mv).ok_or("a game has an illegal move")
        };
        let (encoder, mut board) = (&self.encoder, self.start.clone());
        for &mv in &record.opening {
            board.make(legal(&board, mv)?);
        }
        let mut movers = Vec::new();
        for ply in &record.plies {
            encoder.observe(&board, new_row(&mut self.observations, encoder.observation_bytes()));
            encoder.mark_legal(&board, new_row(&mut self.legal_masks, encoder.action_count()));
            self.played.push(encoder.action(legal(&board, ply.played)?) as i64);
            self.best.push(encoder.action(legal(&board, ply.best)?) as i64);
            self.scores.push(ply.score);
            self.proven.push(ply.is_exact.into());
            self.games.push(place);
            movers.push(board.side());
            board.make(ply.played);
        }
        let outcome = board.outcome().ok_or("a game is unfinished")?;
        self.results.extend(movers.into_iter().map(|mover| outcome.reward(mover)));
        Ok(())
    }
}

/// Appends `length` zeros to `column`, and returns them.
fn new_row(column: &mut Vec<u8>, length: usize) -> &mut [u8] {
    let start = column.len();
    column.resize(start + length, 0);
    &mut column[start..]
}
