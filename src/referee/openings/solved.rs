//! Caches the openings that the solver has balanced, so that each is computed only once.
//!
//! Each line of the file has an opening's number and then its moves. It is safe to delete.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::output::Claims;
use crate::referee::cache;
use crate::referee::game::MoveList;

/// Part of the file's name. Raise it whenever the same seed would give different openings.
const VERSION: u32 = 1;
/// The file is written only if there are at least this many new openings.
const WORTH_SAVING: usize = 20;
const SAVE_EVERY: usize = 500;

pub struct Solved {
    path: Option<PathBuf>,
    openings: Mutex<Openings>,
}

#[derive(Default)]
struct Openings {
    by_number: BTreeMap<u64, String>,
    unsaved: usize,
}

impl Solved {
    pub fn open(spec: &str, seed: u64, plies: usize) -> Self {
        let name = format!("{}-{plies}-{seed}.{VERSION}.txt", cache::stem(spec));
        let path = cache::folder("openings").ok().map(|folder| folder.join(name));
        let solved = Self { path, openings: Mutex::default() };
        solved.load(&mut solved.lock());
        solved
    }

    /// The cached opening with this number, provided that it begins with `draft`.
    pub fn find(&self, number: u64, draft: &MoveList) -> Option<MoveList> {
        let moves: Vec<String> =
            self.lock().by_number.get(&number)?.split(' ').map(String::from).collect();
        moves.starts_with(&draft.moves).then_some(MoveList { fen: None, moves })
    }

    pub fn keep(&self, number: u64, opening: &MoveList) {
        let mut openings = self.lock();
        openings.by_number.insert(number, opening.moves.join(" "));
        openings.unsaved += 1;
        self.save(&mut openings, SAVE_EVERY);
    }

    fn lock(&self) -> MutexGuard<'_, Openings> {
        self.openings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn load(&self, openings: &mut Openings) {
        let text = self.path.as_ref().and_then(|path| std::fs::read_to_string(path).ok());
        for (number, moves) in
            text.iter().flat_map(|it| it.lines()).filter_map(|it| it.split_once(' '))
        {
            if let Ok(number) = number.parse() {
                openings.by_number.entry(number).or_insert_with(|| moves.to_owned());
            }
        }
    }

    fn save(&self, openings: &mut Openings, least_unsaved: usize) {
        let (Some(path), true) = (&self.path, openings.unsaved >= least_unsaved) else {
            return;
        };
        // Reload first, since other shards may have added openings to the file.
        self.load(openings);
        openings.unsaved = 0;
        let _ = Claims::default().file(path).and_then(|file| {
            file.write(|out| {
                openings
                    .by_number
                    .iter()
                    .try_for_each(|(number, moves)| writeln!(out, "{number} {moves}"))
            })
        });
    }
}

impl Drop for Solved {
    fn drop(&mut self) {
        self.save(&mut self.lock(), WORTH_SAVING);
    }
}
