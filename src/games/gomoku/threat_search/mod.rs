//! The threat search of five in a row: it proves wins in which every move forces the opponent.
//!
//! It plays each line out to the five, so counter-fours and renju's forbidden cells always count.

mod moves;
mod numbers;
#[cfg(test)]
mod tests;
mod vcf;
mod vct;

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::board::Board;
use super::evaluation::Evaluation;
use super::network::built_in_network;
use crate::games::lines::{Stones, TicTacToe};
use crate::rules::bits::{Bits, mix};
use crate::rules::{Move, Side};
use crate::search::proof::solver::SolverContext;
use crate::search::proof::threats::{ForcedEnd, Threats};
use crate::search::{Stopped, Worker};

/// The bytes to allow for each entry of the two tables, including the room that they need to grow.
const BYTES_AN_ENTRY: usize = 96;

/// Keeps what its searches have found until the proof table is emptied, so that a search that was
/// stopped can go on.
#[derive(Default)]
pub struct ThreatSolver(Mutex<Option<(Evaluation, Tables)>>);

/// Results by 64-bit hashes of the positions.
#[derive(Default)]
struct Tables {
    /// The lifetime of the proof table that these go with.
    lifetime: Option<u32>,
    /// The most entries in each table.
    capacity: usize,
    /// The number of fours within which the attacker is known to have no win.
    vcf: FxHashMap<u64, u8>,
    vct: FxHashMap<u64, numbers::Entry>,
}

/// One search. After [`Stopped`], its board is no longer that of the root.
struct Search<'a, 'w> {
    evaluation: &'a Evaluation,
    board: Board,
    attacker: Side,
    tables: &'a mut Tables,
    worker: &'a mut Worker<'w>,
    /// This search stops when the worker's node count reaches this value.
    last_node: u64,
}

impl ThreatSolver {
    /// A forced win for `attacker`, who need not be the side to move.
    pub fn search<B: Bits>(
        &self,
        game: &TicTacToe<B>,
        SolverContext { table, worker, .. }: SolverContext,
        position: &Stones<B>,
        attacker: Side,
        threats: Threats,
    ) -> Result<Option<ForcedEnd>, Stopped> {
        let mut kept = self.0.lock().expect("a search does not panic");
        let (evaluation, tables) = kept.get_or_insert_with(|| {
            (Evaluation::new(game, built_in_network(game.rule)), Tables::default())
        });
        let (lifetime, capacity) = (Some(table.lifetime()), table.bytes() / BYTES_AN_ENTRY);
        if tables.lifetime != lifetime {
            *tables = Tables { lifetime, capacity, ..Tables::default() };
        }
        let board = evaluation.board(position);
        let mut search =
            Search { evaluation, board, attacker, tables, worker, last_node: u64::MAX };
        search.run(position.side(), threats)
    }
}

impl Search<'_, '_> {
    fn run(&mut self, mover: Side, threats: Threats) -> Result<Option<ForcedEnd>, Stopped> {
        let found = match threats {
            _ if mover == self.attacker
                && let Some(line) = self.shortest_vcf()? =>
            {
                Some((line.len() as u32, line))
            }
            Threats::Vcf => None,
            Threats::Vct => self.vct(mover)?,
        };
        Ok(found.map(|(plies, cells)| ForcedEnd {
            plies,
            line: cells.into_iter().map(Move::new).collect(),
        }))
    }

    fn tick(&mut self) -> Result<(), Stopped> {
        if self.worker.nodes() >= self.last_node { Err(Stopped) } else { self.worker.tick() }
    }

    /// The salt that is mixed into a board's key, so that each kind of question has its own table
    /// entries.
    fn salt(&self, question: u64) -> u64 {
        mix(!(2 * question + self.attacker as u64))
    }
}
