//! Grows an opening book by our own search, along the likeliest lines of play (drop-out expansion).
//!
//! Each expanded position has the moves that the book follows, and also its best other move, as a
//! leaf with a searched value. Values are backed up from the leaves by minimax.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;

use rayon::prelude::*;

use crate::agents::BestParts;
use crate::rules::{Game, Move};
use crate::search::opening_book::{OpeningBook, TOLERANCE, key};
use crate::search::{Limits, Score, Task};

/// The cost of one ply. Cheaper lines are expanded first, and a line costs this much per ply, plus
/// the value that its moves lose compared with the best moves.
const PLY_COST: i64 = 45;
/// Only lines that cost no more than a limit, called the reach, are expanded. The reach grows by
/// this much whenever no such line is left.
const STEP: i64 = 10;
const TABLE_BYTES: usize = 4 << 20;
const SEARCHES_A_JOB: usize = 16;
/// The entries with keys below this store the book's nodes per search, 16 bits in each. Position
/// keys are hashes, so look-ups never hit these entries.
const NODES_ENTRIES: u64 = 4;

/// How far to grow a book.
#[derive(Clone, Copy, Debug)]
pub struct Growth {
    pub entries: usize,
    /// The node limit of each search.
    pub nodes: u64,
}

struct Grower<'a, G: Game> {
    game: &'a G,
    values: BTreeMap<u64, i16>,
    nodes: u64,
}

/// A position that needs a new leaf, and the candidate moves for that leaf.
type Wanted<G> = (<G as Game>::Position, Vec<Move>);

/// The nodes per search that `book` was made with. Books from before version 0.3.0 do not record
/// it.
pub fn recorded_nodes(book: &OpeningBook) -> Option<u64> {
    let parts: Vec<_> = book.entries().take_while(|&(key, _)| key < NODES_ENTRIES).collect();
    let nodes = parts.iter().map(|&(key, part)| u64::from(part.cast_unsigned()) << (16 * key));
    (!parts.is_empty()).then(|| nodes.sum())
}

/// Grows `book` to `growth.entries` entries. After each round, calls `save` with the file and its
/// number of entries.
///
/// Values from searches of different sizes must not be mixed. So unless the book records that it
/// was made with the same node limit, its leaves are first searched again.
pub fn grow<G: BestParts, E: From<io::Error>>(
    game: &G,
    book: OpeningBook,
    growth: Growth,
    save: &mut impl FnMut(&[u8], usize) -> Result<(), E>,
) -> Result<(), E> {
    let positions = book.entries().filter(|&(key, _)| key >= NODES_ENTRIES);
    let mut grower = Grower { game, values: positions.collect(), nodes: growth.nodes };
    grower.values.entry(key(game, &game.start())).or_insert(0);
    if grower.values.len() < growth.entries && recorded_nodes(&book) != Some(growth.nodes) {
        let mut old_leaves = Vec::new();
        grower.find_leaves(&game.start(), &mut HashSet::new(), &mut old_leaves);
        grower.search(&old_leaves)?;
    }
    let mut reach = 0;
    while grower.values.len() < growth.entries {
        let (mut wanted, mut seen) = (Vec::new(), HashMap::new());
        grower.find_wanted(&game.start(), reach, &mut seen, &mut wanted);
        if wanted.is_empty() {
            reach += STEP;
            continue;
        }
        wanted.truncate(growth.entries - grower.values.len());
        grower.search(&wanted)?;
        save(&grower.file(), grower.values.len())?;
    }
    Ok(())
}

fn leaves<G: BestParts>(game: &G, wanted: &[Wanted<G>], nodes: u64) -> io::Result<Vec<(u64, i16)>> {
    let mut spec = "best".parse().map_err(io::Error::other)?;
    let mut agent = game.best(&mut spec, TABLE_BYTES).map_err(io::Error::other)?;
    let leaf = |(position, moves): &Wanted<G>| {
        agent.new_game(1);
        let task = Task { search_moves: moves.clone(), ..Task::new(Limits::nodes(nodes)) };
        let choice = agent.choose(game, position, &task);
        let value = match choice.line.map(|line| line.score) {
            Some(Score::Centi(value)) => value.clamp(-30_000, 30_000) as i16,
            Some(Score::Mate(plies)) => 30_000 * plies.signum() as i16,
            None => 0,
        };
        (key(game, &game.play(position, choice.mv)), -value)
    };
    Ok(wanted.iter().map(leaf).collect())
}

impl<G: BestParts> Grower<'_, G> {
    /// Stores the best of the given moves of each position, and backs the values up.
    fn search(&mut self, wanted: &[Wanted<G>]) -> io::Result<()> {
        let jobs: Vec<_> = wanted
            .par_chunks(SEARCHES_A_JOB)
            .map(|wanted| leaves(self.game, wanted, self.nodes))
            .collect();
        for job in jobs {
            self.values.extend(job?);
        }
        self.back_up(&self.game.start(), &mut HashMap::new());
        Ok(())
    }

    fn file(&self) -> Vec<u8> {
        let mut entries = self.values.clone();
        entries.extend((0..NODES_ENTRIES).map(|key| (key, (self.nodes >> (16 * key)) as i16)));
        OpeningBook::file(&entries)
    }

    /// Lists, once each, the moves that lead from the book's inner positions to its leaves.
    fn find_leaves(
        &self,
        position: &G::Position,
        seen: &mut HashSet<u64>,
        found: &mut Vec<Wanted<G>>,
    ) {
        for (mv, child, value) in self.children(position) {
            if value.is_none() || !seen.insert(key(self.game, &child)) {
                continue;
            }
            if self.children(&child).iter().all(|(.., value)| value.is_none()) {
                found.push((*position, vec![mv]));
            } else {
                self.find_leaves(&child, seen, found);
            }
        }
    }

    /// Each move, the position after it, and its value for the mover if that position is in the book.
    fn children(&self, position: &G::Position) -> Vec<(Move, G::Position, Option<i64>)> {
        let child = |mv| {
            let child = self.game.play(position, mv);
            (mv, child, self.values.get(&key(self.game, &child)).map(|&value| -i64::from(value)))
        };
        self.game.moves(position).map(child).collect()
    }

    /// Lists the positions that need a new leaf, following lines that cost at most `reach`.
    ///
    /// `seen` has the greatest reach with which each position was visited, and whether it was
    /// listed.
    fn find_wanted(
        &self,
        position: &G::Position,
        reach: i64,
        seen: &mut HashMap<u64, (i64, bool)>,
        wanted: &mut Vec<Wanted<G>>,
    ) {
        let own_key = key(self.game, position);
        let (earlier, is_listed) = seen.get(&own_key).copied().unwrap_or((-1, false));
        if reach <= earlier {
            return;
        }
        let children = self.children(position);
        let values = || children.iter().filter_map(|&(.., value)| value);
        let (best, worst) = (values().max().unwrap_or(0), values().min().unwrap_or(0));
        let unknown: Vec<Move> =
            children.iter().filter(|it| it.2.is_none()).map(|it| it.0).collect();
        // The book needs every move that it might choose, and every move that the reach allows it
        // to follow.
        let needs_leaf = !unknown.is_empty() && best - worst < (reach - PLY_COST).max(TOLERANCE);
        seen.insert(own_key, (reach, is_listed || needs_leaf));
        if needs_leaf && !is_listed {
            wanted.push((*position, unknown));
        }
        for (_, child, value) in &children {
            if let Some(value) = value {
                self.find_wanted(child, reach - PLY_COST - (best - value), seen, wanted);
            }
        }
    }

    fn back_up(&mut self, position: &G::Position, done: &mut HashMap<u64, i16>) -> i16 {
        let own_key = key(self.game, position);
        if let Some(&value) = done.get(&own_key) {
            return value;
        }
        let known = self.children(position).into_iter().filter(|it| it.2.is_some());
        let value = known
            .map(|(_, child, _)| -self.back_up(&child, done))
            .max()
            .unwrap_or(self.values[&own_key]);
        self.values.insert(own_key, value);
        done.insert(own_key, value);
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::Othello;
    use crate::games::othello::kernel::Portable;
    use crate::rules::random::seeded;

    #[test]
    fn a_book_that_is_grown_further_loses_no_position_and_leads_several_moves_in() {
        let game = Othello { kernel: Portable };
        let grown = |book, entries| {
            let mut last = Vec::new();
            let save = &mut |file: &[u8], _| {
                last = file.to_vec();
                io::Result::Ok(())
            };
            grow(&game, book, Growth { entries, nodes: 300 }, save).unwrap();
            last
        };
        let small = grown(OpeningBook::default(), 30);
        let small = OpeningBook::read(&small).unwrap();
        let large = grown(small, 120);
        let large = OpeningBook::read(&large).unwrap();
        let values: BTreeMap<_, _> = large.entries().collect();
        assert!(
            values.len() == 120 + NODES_ENTRIES as usize
                && small.entries().all(|(key, _)| values.contains_key(&key))
        );

        let rng = &mut seeded(1);
        let next = |at: &_| {
            Some(
                game.play(at, large.choose(&game, at, &game.moves(at).collect::<Vec<_>>(), rng)?.0),
            )
        };
        assert!(std::iter::successors(Some(game.start()), next).count() > 4);
    }

    #[test]
    fn the_values_of_a_book_that_records_no_nodes_are_searched_again() {
        let game = Othello { kernel: Portable };
        let first = game.play(&game.start(), game.moves(&game.start()).next().unwrap());
        // After one move of Othello, nobody is 90 discs ahead.
        let absurd = [(key(&game, &game.start()), -9000), (key(&game, &first), 9000)];
        let (old, mut new) = (OpeningBook::file(&absurd.into()), Vec::new());
        let save = &mut |file: &[u8], _| {
            new = file.to_vec();
            io::Result::Ok(())
        };
        let growth = Growth { entries: 3, nodes: 70_000 };
        grow(&game, OpeningBook::read(&old).unwrap(), growth, save).unwrap();
        let new = OpeningBook::read(&new).unwrap();
        assert_eq!(recorded_nodes(&new), Some(70_000));
        assert!(new.entries().all(|(key, value)| key < NODES_ENTRIES || value.abs() < 1000));
    }
}
