//! Computes a book: for either colour, one proven move against every reply, until proofs are quick.
//!
//! The result depends on neither the threads, the size of the table, nor where the work was interrupted.

use std::collections::BTreeMap;
use std::io;

use rayon::prelude::*;

use crate::agents::BestParts;
use crate::platform::memory::MIB;
use crate::search::alphabeta::deepening::Deepening;
use crate::search::alphabeta::transposition::TranspositionTable;
use crate::search::proof::book::{Book, Entry};
use crate::search::proof::root::{Goal, Proof, SolverHandle};
use crate::search::proof::table::ProofTable;
use crate::search::{Budget, Limits, Stopped, Task};

/// The node limit of the heuristic search that chooses among the moves with the best result.
const CHOICE_NODES: u64 = 30_000;
/// The number of positions between two saves.
const BATCH: usize = 256;
const SCRATCH_BYTES: usize = 4 * MIB;

/// Which positions a book holds.
#[derive(Clone, Copy)]
pub struct Scope {
    /// The book holds only positions before this ply.
    pub plies: u8,
    /// A position that can be proven within this many nodes is left out of the book, as are the
    /// positions after it.
    pub easy_nodes: u64,
}

/// How far the work has got.
pub struct Progress<'a> {
    pub ply: u8,
    pub done: usize,
    pub positions: usize,
    pub entries: usize,
    /// The book so far.
    pub file: &'a [u8],
}

/// Completes `book`, with a table of `bytes` on the threads of the current pool.
pub fn complete<G: BestParts, E: From<io::Error>>(
    game: &G,
    scope: Scope,
    book: Book,
    bytes: usize,
    on_progress: &mut dyn FnMut(Progress) -> Result<(), E>,
) -> Result<(), E> {
    let (solver, table) = (game.solver(), ProofTable::new(bytes)?);
    let author = Author { handle: SolverHandle { game, solver: &solver, table: &table }, scope };
    let mut entries: BTreeMap<u64, Entry> = book.entries().collect();
    let by_key = |position| (game.key(&position), position);
    let replies = |position: G::Position| -> Vec<_> {
        let children = game.moves(&position).map(|mv| game.canonical(&game.play(&position, mv)));
        children.filter(|child| game.outcome(child).is_none()).map(by_key).collect()
    };
    // `level` has the positions at this ply, and `next_level` those at the next, where the other
    // colour is to move.
    let mut level = BTreeMap::from([by_key(game.start())]);
    let mut next_level = BTreeMap::from_iter(replies(game.start()));
    for ply in 0..scope.plies {
        let open = level.iter().filter(|(key, _)| !entries.contains_key(key));
        let open: Vec<_> = if ply < book.complete_plies { Vec::new() } else { open.collect() };
        let mut done = 0;
        for batch in open.chunks(BATCH) {
            let found = batch.par_iter().map_init(Scratch::new, |scratch, &(&key, position)| {
                let scratch = scratch.as_mut().map_err(|error| io::Error::from(error.kind()))?;
                Ok(author.entry(position, scratch).ok().flatten().map(|entry| (key, entry)))
            });
            entries.extend(found.collect::<io::Result<Vec<_>>>()?.into_iter().flatten());
            done += batch.len();
            let file = &Book::file(ply + u8::from(done == open.len()), &entries);
            on_progress(Progress {
                ply,
                done,
                positions: open.len(),
                entries: entries.len(),
                file,
            })?;
        }
        let played = level.iter().filter_map(|(key, position)| {
            let mv = entries.get(key)?.mv;
            game.moves(position).any(|legal| legal == mv).then(|| game.play(position, mv))
        });
        let later = if ply + 2 < scope.plies {
            played.flat_map(replies).collect()
        } else {
            BTreeMap::new()
        };
        level = std::mem::replace(&mut next_level, later);
    }
    Ok(())
}

/// One thread's own tables, for searches whose results must not depend on earlier searches.
struct Scratch {
    transpositions: TranspositionTable,
    proofs: ProofTable,
}

impl Scratch {
    fn new() -> io::Result<Self> {
        Ok(Self {
            transpositions: TranspositionTable::new(MIB)?,
            proofs: ProofTable::new(SCRATCH_BYTES)?,
        })
    }
}

struct Author<'a, G: BestParts> {
    handle: SolverHandle<'a, G, G::Solver>,
    scope: Scope,
}

impl<G: BestParts> Author<'_, G> {
    /// The entry for a position, if it needs one.
    fn entry(
        &self,
        position: &G::Position,
        scratch: &mut Scratch,
    ) -> Result<Option<Entry>, Stopped> {
        let (game, task) = (self.handle.game, Task::new(Limits::default()));
        let budget = &mut Budget::new(&task, game.remaining(position));

        scratch.proofs.forget();
        let fresh = SolverHandle { table: &scratch.proofs, ..self.handle };
        let mut proof = Proof::new(fresh, position, &game.moves(position).collect::<Vec<_>>());
        proof.survey(budget)?;
        if budget
            .slice(self.scope.easy_nodes, |budget| proof.solve(budget, Goal::Result.into()))
            .is_ok()
        {
            return Ok(None);
        }

        scratch.transpositions.forget();
        let evaluator = game.evaluator();
        let mut search =
            Deepening::new(game, &evaluator, &scratch.transpositions, G::STYLE, position, &task);
        budget.slice(
            CHOICE_NODES,
            |budget| {
                while !search.is_finished() && search.deepen(budget).is_ok() {}
            },
        );
        let mut proof = Proof::new(self.handle, position, &search.moves());
        proof.solve(budget, Goal::Result.into())?;
        Ok(Some(Entry { result: proof.bounds().lower.signum(), mv: proof.best().mv }))
    }
}
