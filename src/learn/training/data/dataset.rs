//! A set of data files, checked once and then streamed in shuffled order.
//!
//! Only an index of spans (byte ranges of whole records) is kept in memory. Spans grow with the
//! data, so the index stays small.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Take};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rand::RngExt;
use rayon::prelude::*;

use super::format::{Item, Reader, Run};
use super::{BoardSize, DataError, GameRecord};
use crate::learn::training::trainer::TrainingBoard;
use crate::learn::training::{Trainer, TrainingError};
use crate::rules::random::Rng;

/// A game is held out if its number is a multiple of this. It is prime, so that games on every
/// board size are held out.
const HELD_OUT_PERIOD: u32 = 41;
const MIN_SPAN_BYTES: u64 = 8 << 10;
/// Each call of `Dataset::add` indexes its files as at most this many spans (byte ranges), plus one
/// for each file.
const MAX_SPANS: u64 = 1 << 14;

/// Which games of a dataset to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    All,
    Training,
    HeldOut,
}

impl Selection {
    fn includes(self, game: &GameRecord) -> bool {
        let is_held_out = game.number.is_multiple_of(HELD_OUT_PERIOD);
        self == Self::All || is_held_out == (self == Self::HeldOut)
    }
}

/// A data file as it was when it was checked. Games that are appended later are ignored.
pub struct DataFile {
    pub path: PathBuf,
    pub games: u64,
    pub held_out_games: u64,
    pub positions: u64,
    /// Whether the file ends in the middle of a record.
    pub is_cut_short: bool,
    /// The runs whose first game is in this file.
    runs: Vec<Run>,
    boards: BTreeSet<BoardSize>,
    /// The offsets at which the spans start, and the end of the last one.
    boundaries: Vec<u64>,
}

pub struct Dataset<'a> {
    pub trainer: &'a dyn Trainer,
    files: Vec<DataFile>,
    boards: BTreeMap<BoardSize, Box<dyn TrainingBoard>>,
}

/// A range of whole items in one file.
#[derive(Clone, Copy)]
struct Span<'a> {
    path: &'a Path,
    start: u64,
    end: u64,
}

impl<'a> Dataset<'a> {
    pub fn new(trainer: &'a dyn Trainer) -> Self {
        Self { trainer, files: Vec::new(), boards: BTreeMap::new() }
    }

    /// Checks every checksum and every move of these files, and adds them.
    pub fn add(&mut self, paths: &[PathBuf], stop: &AtomicBool) -> Result<(), TrainingError> {
        let mut total_bytes = 0;
        for path in paths {
            total_bytes +=
                size_of_file(path).map_err(|cause| TrainingError::in_file(path, cause))?;
        }
        let span_bytes = MIN_SPAN_BYTES.max(total_bytes / MAX_SPANS);
        let check = |path: &PathBuf| {
            check_file(self.trainer, path, span_bytes, stop)
                .map_err(|cause| TrainingError::in_file(path, cause))?
                .ok_or(TrainingError::Stopped)
        };
        let files: Vec<_> = paths.par_iter().map(check).collect::<Result<_, _>>()?;
        let network = self.trainer.built_in_network();
        for &size in files.iter().flat_map(|file| &file.boards) {
            if let Entry::Vacant(entry) = self.boards.entry(size) {
                entry.insert(self.trainer.open(size, &network).expect("the check opened it"));
            }
        }
        self.files.extend(files);
        Ok(())
    }

    /// The files, in the order in which they were added.
    pub fn files(&self) -> &[DataFile] {
        &self.files
    }

    pub fn remove_oldest(&mut self) -> DataFile {
        self.files.remove(0)
    }

    pub fn games(&self) -> u64 {
        self.files.iter().map(|file| file.games).sum()
    }

    pub fn held_out_games(&self) -> u64 {
        self.files.iter().map(|file| file.held_out_games).sum()
    }

    pub fn positions(&self) -> u64 {
        self.files.iter().map(|file| file.positions).sum()
    }

    /// The first two files that hold the same run, and so the same games.
    pub fn first_repeat(&self) -> Option<[&Path; 2]> {
        let mut seen = HashMap::new();
        self.files.iter().find_map(|file| {
            let earlier = file.runs.iter().find_map(|run| seen.insert(run, &file.path))?;
            Some([earlier.as_path(), &file.path])
        })
    }

    /// The board that replays a game from [`Dataset::stream`].
    pub fn board(&self, game: &GameRecord) -> &dyn TrainingBoard {
        self.boards[&game.board].as_ref()
    }

    /// Reads each selected game once. With `shuffle` the spans come in a random order.
    pub fn stream(&self, selection: Selection, shuffle: Option<&mut Rng>) -> Stream<'_> {
        let mut spans = Vec::new();
        for DataFile { path, boundaries, .. } in &self.files {
            spans.extend(boundaries.array_windows().map(|&[start, end]| Span { path, start, end }));
        }
        if let Some(rng) = shuffle {
            // Drawing 64-bit numbers gives the same order on every platform.
            for last in (1..spans.len()).rev() {
                spans.swap(last, rng.random_range(0..=last as u64) as usize);
            }
        }
        Stream { dataset: self, selection, spans: spans.into_iter(), current: None }
    }
}

/// The length of a data file, which must be a regular file that is not empty.
pub fn size_of_file(path: &Path) -> Result<u64, DataError> {
    match path.metadata()? {
        // A pipe cannot be read twice, and opening one could wait for ever.
        found if !found.is_file() => Err(DataError::NotAFile),
        found if found.len() == 0 => Err(DataError::Empty),
        found => Ok(found.len()),
    }
}

/// Reads a whole file, and divides it into spans of about `span_bytes`. Returns `None` if it was stopped.
fn check_file(
    trainer: &dyn Trainer,
    path: &Path,
    span_bytes: u64,
    stop: &AtomicBool,
) -> Result<Option<DataFile>, DataError> {
    let mut reader = Reader::new(BufReader::new(File::open(path)?), trainer.architecture().game, 0);
    let (network, mut boards) = (trainer.built_in_network(), BTreeMap::new());
    let (mut games, mut held_out_games, mut positions) = (0, 0, 0);
    let (mut run, mut runs, mut boundaries) = (None, Vec::new(), Vec::new());
    loop {
        let offset = reader.offset();
        let Some(item) = reader.next_item()? else { break };
        if stop.load(Relaxed) {
            return Ok(None);
        }
        if boundaries.last().is_none_or(|start| offset - start >= span_bytes) {
            boundaries.push(offset);
        }
        let game = match item {
            Item::Game(game) => game,
            Item::Header(found) => {
                run = Some(found);
                continue;
            }
        };
        let damaged = |cause| DataError::Damaged { offset, cause };
        let board = boards.entry(game.board).or_insert_with(|| trainer.open(game.board, &network));
        let board = board.as_ref().ok_or_else(|| damaged("a game is on an unknown board"))?;
        if !board.is_legal(&game) {
            return Err(damaged("a game has an illegal move"));
        }
        if game.number == 0 {
            runs.extend(run);
        }
        games += 1;
        held_out_games += u64::from(Selection::HeldOut.includes(&game));
        positions += game.plies.len() as u64;
    }
    boundaries.push(reader.offset());
    Ok(Some(DataFile {
        path: path.to_owned(),
        games,
        held_out_games,
        positions,
        is_cut_short: reader.is_cut_short(),
        runs,
        boards: boards.into_keys().collect(),
        boundaries,
    }))
}

/// The games of a dataset, read with one file open at a time.
pub struct Stream<'a> {
    dataset: &'a Dataset<'a>,
    selection: Selection,
    spans: std::vec::IntoIter<Span<'a>>,
    current: Option<(Span<'a>, Reader<BufReader<Take<File>>>)>,
}

impl Stream<'_> {
    /// The next `count` games, or as many as are left.
    pub fn next_games(&mut self, count: usize) -> Result<Vec<GameRecord>, TrainingError> {
        let mut games = Vec::with_capacity(count);
        while games.len() < count {
            let Some((span, reader)) = &mut self.current else {
                let Some(span) = self.spans.next() else { break };
                let reader = span.open(self.dataset.trainer.architecture().game);
                self.current =
                    Some((span, reader.map_err(|cause| TrainingError::in_file(span.path, cause))?));
                continue;
            };
            match reader.next_item().map_err(|cause| TrainingError::in_file(span.path, cause))? {
                Some(Item::Header(_)) => {}
                Some(Item::Game(game)) if self.dataset.boards.contains_key(&game.board) => {
                    if self.selection.includes(&game) {
                        games.push(game);
                    }
                }
                None if reader.offset() == span.end => self.current = None,
                _ => {
                    let cause = "it changed while it was being read";
                    let error = DataError::Damaged { offset: reader.offset(), cause };
                    return Err(TrainingError::in_file(span.path, error));
                }
            }
        }
        Ok(games)
    }
}

impl Span<'_> {
    fn open(self, game: &'static str) -> Result<Reader<BufReader<Take<File>>>, DataError> {
        let mut file = File::open(self.path)?;
        file.seek(SeekFrom::Start(self.start))?;
        let source = BufReader::with_capacity(64 << 10, file.take(self.end - self.start));
        Ok(Reader::new(source, game, self.start))
    }
}
