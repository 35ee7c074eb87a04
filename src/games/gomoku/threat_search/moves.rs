//! The moves of a victory by continuous threats.
//!
//! A threat is a four, or a move after which the attacker would have a short win by fours if the
//! defender passed: an open three, for example. The defender tries every move that could spoil that win.

use super::Search;
use super::vcf::Fours;
use crate::games::gomoku::patterns::{Pattern, Threat};
use crate::games::gomoku::threats::{Cells, cells_reaching, defences, five_of};
use crate::games::lines::renju::Fouls;
use crate::rules::Side;
use crate::rules::bits::{Bits, Wide};
use crate::search::Stopped;

/// A move is a threat if it prepares a win within this many fours. The limits are tried in turn.
const THREAT_FOURS: [u8; 2] = [1, 3];
/// The limits on the number of fours, tried in turn, when looking for a win that ends the search.
const WINNING_FOURS: [u8; 3] = [1, 3, 8];

/// What a node's threats say before any of its moves is searched.
pub enum Node {
    /// The attacker wins by fours in this many plies.
    Won(u16),
    /// The attack has failed.
    Over,
    /// The moves to search. If the defender is to move, its other moves lose within `plies`.
    Open { moves: Wide, plies: u16 },
}

impl Search<'_, '_> {
    /// The attacker's moves that may be threats.
    pub fn attacks(&mut self, is_first_visit: bool) -> Result<Node, Stopped> {
        if is_first_visit && let Some(line) = self.vcf(Fours::Promising, &WINNING_FOURS)? {
            return Ok(Node::Won(line.len() as u16));
        }
        let (layout, board, attacker) = (&self.evaluation.layout, &self.board, self.attacker);
        let moves = match board.count(attacker.opponent(), Threat::Five) {
            0 if board.count(attacker.opponent(), Threat::OpenFour) > 0 => {
                defences(layout, board, attacker)
            }
            0 => {
                let fours = &mut Cells::new();
                cells_reaching(board, attacker, Threat::Four, fours);
                let mut moves = Wide::EMPTY;
                (board.frame.near & board.empty_cells(layout)).for_each_cell(|cell| {
                    let pattern = board.shape(cell, attacker).strongest();
                    // A two is a threat if it turns another cell's four into a four-three.
                    let prepares =
                        |&four: &u16| layout.shared_direction(cell, four.into()).is_some();
                    if pattern >= Pattern::ClosedThree as u8
                        || pattern >= Pattern::OpenTwo as u8 && fours.iter().any(prepares)
                    {
                        moves.toggle(cell);
                    }
                });
                moves
            }
            1 => Wide::cell(five_of(board, attacker.opponent())),
            _ => Wide::EMPTY,
        };
        Ok(Node::Open { moves: board.legal(layout, moves, attacker), plies: 0 })
    }

    /// The defender's moves that may answer the attacker's threat, if there is one.
    pub fn defences(&mut self) -> Result<Node, Stopped> {
        let (attacker, defender) = (self.attacker, self.attacker.opponent());
        if self.board.count(defender, Threat::Five) > 0 {
            return Ok(Node::Over);
        }
        if self.board.count(attacker, Threat::Five) > 0 {
            let open = |cell| Node::Open { moves: Wide::cell(cell), plies: 2 };
            return Ok(self.reply_to_four().map_or(Node::Over, open));
        }
        let Some(line) = self.vcf(Fours::Promising, &THREAT_FOURS)? else {
            return Ok(Node::Over);
        };
        self.attacker = defender;
        let counter_attack = self.vcf(Fours::Promising, &WINNING_FOURS[2..])?;
        self.attacker = attacker;
        Ok(match self.relevancy_zone(&line) {
            Some(moves) if counter_attack.is_none() => {
                Node::Open { moves, plies: 1 + line.len() as u16 }
            }
            _ => Node::Over,
        })
    }

    /// The legal moves by which the defender might spoil this `line` of fours. `None` if the board
    /// is too crowded to tell.
    fn relevancy_zone(&mut self, line: &[u32]) -> Option<Wide> {
        let (layout, board) = (&self.evaluation.layout, &mut self.board);
        let (attacker, defender) = (self.attacker, self.attacker.opponent());
        let (empty, mut zone) = (board.empty_cells(layout), Wide::EMPTY);
        let (&five, played) = line.split_last()?;
        let moves = || played.iter().copied().zip([attacker, defender].into_iter().cycle());
        for (ply, (cell, side)) in moves().enumerate() {
            if side == attacker {
                // The defender gains a tempo on any cell where it makes a four, alone or together
                // with its blocks so far.
                zone = zone | board.frame.fours[defender.index()];
                // Whether a double three is a foul can depend on a stone anywhere.
                if board.shape(cell, side).may_be_foul() {
                    zone = empty;
                }
            } else if ply + 1 == played.len() && board.is_forbidden(layout, five, defender) {
                // The last four wins because its block is a foul, which another stone may undo.
                let fouls = board.fouls(layout);
                board.empty_cells(layout).for_each_cell(|other| {
                    let after = Fouls { black: fouls.black | Wide::cell(other), ..fouls };
                    if after.foul(five).is_none() {
                        zone = zone | Wide::cell(other);
                    }
                });
            }
            zone = zone | Wide::cell(cell);
            board.place(layout, None, cell, side);
        }
        let is_crowded = board.is_crowded();
        let played: Vec<(u32, Side)> = moves().collect();
        played.into_iter().rev().for_each(|(cell, side)| board.unmake(layout, cell, side));
        (!is_crowded).then(|| board.legal(layout, (zone | Wide::cell(five)) & empty, defender))
    }
}
