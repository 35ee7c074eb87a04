//! Victory by continuous threats (VCT), by depth-first proof-number search (df-pn).
//!
//! Most defences lose to the same moves as their siblings did. So each node has a twin, a position
//! that differs in a few stones and may be won already, and the twin's winning moves are tried first.

use super::Search;
use super::moves::Node;
use super::numbers::{Entry, INFINITE};
use crate::games::gomoku::board::stone_key;
use crate::games::gomoku::patterns::Threat;
use crate::rules::Side;
use crate::rules::bits::{Bits, Wide};
use crate::search::Stopped;

/// The proof and disproof numbers at which the search of a node returns.
#[derive(Clone, Copy)]
struct Thresholds {
    proof: u32,
    disproof: u32,
}

/// The difference between a node's key and its twin's key. It is 0 if the node has no twin.
type Twin = u64;

struct Child {
    cell: u32,
    entry: Entry,
}

impl Search<'_, '_> {
    /// The most plies that the attacker's win takes, and the line with the longest defence found.
    pub fn vct(&mut self, mover: Side) -> Result<Option<(u32, Vec<u32>)>, Stopped> {
        let root = self.visit(mover, 0, Thresholds { proof: INFINITE, disproof: INFINITE })?;
        let Some(plies) = root.plies else { return Ok(None) };
        Ok(self.proven_line(mover, plies)?.map(|line| (plies.into(), line)))
    }

    fn key(&self, mover: Side) -> u64 {
        self.board.frame.key ^ self.salt(mover as u64)
    }

    /// The table's entry for the position after a move, here or in the `twin`.
    fn child_entry(&self, mover: Side, cell: u32, twin: Twin) -> Option<Entry> {
        self.tables.vct.get(&(self.key(mover.opponent()) ^ stone_key(cell, mover) ^ twin)).copied()
    }

    fn is_won_in_twin(&self, mover: Side, cell: u32, twin: Twin) -> bool {
        twin != 0 && self.child_entry(mover, cell, twin).is_some_and(|entry| entry.plies.is_some())
    }

    fn visit(&mut self, mover: Side, twin: Twin, most: Thresholds) -> Result<Entry, Stopped> {
        self.tick()?;
        let (is_attacking, key) = (mover == self.attacker, self.key(mover));
        let known = self.tables.vct.get(&key).copied();
        if let Some(entry) = known
            && (entry.proof == 0 || entry.disproof == 0)
        {
            return Ok(entry);
        }
        let node = if is_attacking { self.attacks(known.is_none())? } else { self.defences()? };
        let entry = match node {
            Node::Won(plies) => Entry::decided(is_attacking, Some(plies)),
            Node::Over => Entry::decided(!is_attacking, None),
            Node::Open { moves, plies } => self.search_moves(mover, moves, plies, twin, most)?,
        };
        self.store(key, entry);
        Ok(entry)
    }

    /// Searches the most promising move again and again, until one of the node's numbers reaches its threshold.
    fn search_moves(
        &mut self,
        mover: Side,
        moves: Wide,
        plies: u16,
        twin: Twin,
        most: Thresholds,
    ) -> Result<Entry, Stopped> {
        let mut children = self.children(mover, moves, twin);
        loop {
            let entry = Entry::of_parent(
                children.iter().map(|child| child.entry),
                mover == self.attacker,
                plies,
            );
            if entry.proof >= most.proof || entry.disproof >= most.disproof {
                return Ok(entry);
            }
            let least = (0..children.len()).min_by_key(|&place| children[place].entry.disproof);
            children.swap(0, least.unwrap_or(0));
            let (best, others) = children.split_first_mut().expect("an undecided node has a move");
            // The child may go a quarter past its closest rival, so that the search does not keep
            // switching between them.
            let rival = others.iter().map(|child| child.entry.disproof).min().unwrap_or(INFINITE);
            let thresholds = Thresholds {
                proof: (most.disproof - entry.disproof).saturating_add(best.entry.proof),
                disproof: most.proof.min(rival.saturating_add(1 + rival / 4)),
            };
            let twin = self.twin_after(mover, best.cell, twin, others);
            self.evaluation.place(&mut self.board, best.cell, mover);
            best.entry = self.visit(mover.opponent(), twin, thresholds)?;
            self.board.unmake(&self.evaluation.layout, best.cell, mover);
        }
    }

    /// The twin of the position after a move. After a defender's four and its block, that is the
    /// position without those two stones. After another defence, it is a sibling that has lost.
    fn twin_after(&self, mover: Side, cell: u32, twin: Twin, siblings: &[Child]) -> Twin {
        let is_four = |cell| self.board.frame.fours[mover.index()].has(cell);
        let stone = stone_key(cell, mover);
        if self.is_won_in_twin(mover, cell, twin) {
            twin
        } else if mover == self.attacker {
            let is_block = self.board.count(mover.opponent(), Threat::Five) > 0;
            if is_block { twin ^ stone } else { twin }
        } else if is_four(cell) {
            stone
        } else {
            let lost = siblings.iter().filter(|it| it.entry.plies.is_some() && !is_four(it.cell));
            lost.max_by_key(|it| it.entry.plies)
                .map_or(twin, |it| stone ^ stone_key(it.cell, mover))
        }
    }

    /// The `moves` with their entries. For a move that was never searched, the network estimates
    /// the entry.
    fn children(&self, mover: Side, moves: Wide, twin: Twin) -> Vec<Child> {
        let (logit, value) = (
            self.evaluation.logits(&self.board, mover),
            self.evaluation.estimate(&self.board, mover),
        );
        let (is_attacking, mut top, mut children) =
            (mover == self.attacker, i32::MIN, Vec::with_capacity(32));
        if is_attacking {
            moves.for_each_cell(|cell| top = top.max(logit(cell)));
        }
        moves.for_each_cell(|cell| {
            let is_four = self.board.frame.fours[mover.index()].has(cell);
            let entry = match self.child_entry(mover, cell, 0) {
                Some(entry) => entry,
                None if self.is_won_in_twin(mover, cell, twin) => Entry::likely_won(!is_attacking),
                None if is_attacking => Entry::after_attack(value, top - logit(cell), is_four),
                None => Entry::after_defence(value, is_four),
            };
            children.push(Child { cell, entry });
        });
        children
    }

    /// When the table is full, it keeps only the attacker's wins, from which the line is read.
    fn store(&mut self, key: u64, entry: Entry) {
        let (table, capacity) = (&mut self.tables.vct, self.tables.capacity);
        if table.len() >= capacity {
            table.retain(|_, entry| entry.plies.is_some());
            if table.len() >= capacity / 2 {
                table.clear();
            }
        }
        table.insert(key, entry);
    }

    /// Follows the table from a node that is won within `plies`. `None` if the table has lost a
    /// part of the proof.
    fn proven_line(
        &mut self,
        mut mover: Side,
        mut plies: u16,
    ) -> Result<Option<Vec<u32>>, Stopped> {
        let (layout, mut line) = (&self.evaluation.layout, Vec::new());
        loop {
            let legal = self.board.legal(layout, self.board.empty_cells(layout), mover);
            let proven = |cell| Some((self.child_entry(mover, cell, 0)?.plies?, cell));
            let in_time = legal.cells().filter_map(proven).filter(|&(rest, _)| rest < plies);
            let next = if mover == self.attacker {
                in_time.min()
            } else {
                in_time.max().or(legal.cells().next().map(|cell| (plies - 1, cell)))
            };
            let Some((rest, cell)) = next else {
                let fours = self.shortest_vcf()?;
                return Ok(fours.map(|fours| [line, fours].concat()));
            };
            self.evaluation.place(&mut self.board, cell, mover);
            line.push(cell);
            (mover, plies) = (mover.opponent(), rest);
        }
    }
}
