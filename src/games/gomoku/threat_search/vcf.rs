//! Victory by continuous fours (VCF), by depth-first search. Each four leaves the defender one answer.

use super::Search;
use crate::games::gomoku::patterns::Threat;
use crate::games::gomoku::threats::{Cells, cells_reaching, five_of};
use crate::rules::bits::Bits;
use crate::search::Stopped;

/// A limit on the number of fours that no game reaches.
const UNLIMITED: u8 = u8::MAX;
/// The search for a shorter win than the first one found may always use this many nodes.
const LEAST_SHORTENING_NODES: u64 = 200_000;

/// Which fours the search tries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fours {
    /// Those that prepare another four, or that win at once. They find most wins, and cheaply.
    Promising,
    All,
}

enum Outcome {
    /// The cells of both sides' moves, from the five back to the first four.
    Win(Vec<u32>),
    /// There is no win within the limit, but a longer one is possible.
    CutOff,
    NoWin,
}

impl Search<'_, '_> {
    /// A win by fours for the attacker, who is to move, if there is any. It is the shortest,
    /// unless finding that would take much longer than finding the first.
    pub fn shortest_vcf(&mut self) -> Result<Option<Vec<u32>>, Stopped> {
        let found = match self.vcf(Fours::Promising, &[UNLIMITED])? {
            None => self.vcf(Fours::All, &[4, UNLIMITED])?,
            found => found,
        };
        let Some(mut line) = found else { return Ok(None) };
        self.last_node = 5 * self.worker.nodes() + LEAST_SHORTENING_NODES;
        while let Some(fewer) = (line.len() as u8 / 2).checked_sub(1)
            && let Ok(Some(shorter)) = self.vcf(Fours::All, &[fewer])
        {
            line = shorter;
        }
        Ok(Some(line))
    }

    /// Searches with each of the `limits` on the number of fours in turn. Returns both sides' moves
    /// up to the five.
    pub fn vcf(&mut self, fours: Fours, limits: &[u8]) -> Result<Option<Vec<u32>>, Stopped> {
        for &limit in limits {
            match self.attack(fours, limit)? {
                Outcome::Win(line) => return Ok(Some(line.into_iter().rev().collect())),
                Outcome::CutOff => {}
                Outcome::NoWin => break,
            }
        }
        Ok(None)
    }

    fn attack(&mut self, fours: Fours, limit: u8) -> Result<Outcome, Stopped> {
        let (layout, attacker) = (&self.evaluation.layout, self.attacker);
        if self.board.count(attacker, Threat::Five) > 0 {
            return Ok(Outcome::Win(vec![five_of(&self.board, attacker)]));
        }
        let cells = &mut Cells::new();
        self.list_fours(fours, cells);
        if cells.is_empty() {
            return Ok(Outcome::NoWin);
        }
        let key = self.board.frame.key ^ self.salt(fours as u64);
        match self.tables.vcf.get(&key).copied().unwrap_or(0) {
            UNLIMITED => return Ok(Outcome::NoWin),
            searched if searched >= limit => return Ok(Outcome::CutOff),
            _ => {}
        }
        let mut outcome = Outcome::NoWin;
        for cell in cells.iter().map(|&cell| u32::from(cell)) {
            let shape = self.board.shape(cell, attacker);
            if limit == 1
                && !shape.reaches(Threat::OpenFour)
                && self.board.frame.possible_fouls == 0
            {
                outcome = Outcome::CutOff;
                continue;
            }
            self.tick()?;
            self.board.place(layout, None, cell, attacker);
            let after = self.defend(fours, limit - u8::from(limit != UNLIMITED))?;
            self.board.unmake(layout, cell, attacker);
            match after {
                Outcome::Win(mut line) => {
                    line.push(cell);
                    return Ok(Outcome::Win(line));
                }
                Outcome::CutOff => outcome = Outcome::CutOff,
                Outcome::NoWin => {}
            }
        }
        if self.tables.vcf.len() >= self.tables.capacity {
            self.tables.vcf.clear();
        }
        self.tables.vcf.insert(key, if let Outcome::CutOff = outcome { limit } else { UNLIMITED });
        Ok(outcome)
    }

    /// The defender answers a four. It has no five of its own to make.
    fn defend(&mut self, fours: Fours, limit: u8) -> Result<Outcome, Stopped> {
        let (layout, defender) = (&self.evaluation.layout, self.attacker.opponent());
        let Some(reply) = self.reply_to_four() else { return Ok(Outcome::NoWin) };
        self.board.place(layout, None, reply, defender);
        let mut outcome = self.attack(fours, limit)?;
        self.board.unmake(layout, reply, defender);
        if let Outcome::Win(line) = &mut outcome {
            line.push(reply);
        }
        Ok(outcome)
    }

    /// A block of the attacker's four. If renju forbids every block, it is any legal move, and
    /// `None` if there is none.
    pub fn reply_to_four(&self) -> Option<u32> {
        let (layout, fives) = (&self.evaluation.layout, &mut Cells::new());
        cells_reaching(&self.board, self.attacker, Threat::Five, fives);
        let mut blocks = fives.iter().map(|&cell| u32::from(cell));
        blocks
            .find(|&cell| !self.board.is_forbidden(layout, cell, self.attacker.opponent()))
            .or_else(|| self.board.fouls(layout).first_legal_cell())
    }

    /// Lists the attacker's legal fours that leave the defender no five, most promising first.
    fn list_fours(&self, fours: Fours, cells: &mut Cells) {
        let (layout, board, attacker) = (&self.evaluation.layout, &self.board, self.attacker);
        match board.count(attacker.opponent(), Threat::Five) {
            0 => {
                let is_picky = fours == Fours::Promising && board.frame.possible_fouls == 0;
                let least = if is_picky { Threat::FourAndMore } else { Threat::Four };
                cells_reaching(board, attacker, least, cells);
            }
            1 => {
                let block = five_of(board, attacker.opponent());
                cells
                    .extend(board.frame.fours[attacker.index()].has(block).then_some(block as u16));
            }
            _ => {}
        }
        cells.retain(|&mut cell| !board.is_forbidden(layout, cell.into(), attacker));
        let last_four = board.frame.recent[1];
        cells.sort_unstable_by_key(|&cell| {
            let shape = board.shape(cell.into(), attacker);
            let follows = last_four
                .is_some_and(|last| layout.shared_direction(last.into(), cell.into()).is_some());
            std::cmp::Reverse((shape.reaches(Threat::OpenFour), follows, shape, cell))
        });
    }
}
