//! The stones on a Gomocup board. The protocol says who owns each, and never which colour it has.

use std::collections::HashMap;

use super::axes::Axes;
use crate::protocol::gomocup::{Cell, Owner};
use crate::rules::Side;
use crate::rules::grid::{EMPTY, Frame, Grid};

#[derive(Clone)]
pub struct Stones {
    pub axes: Axes,
    owners: HashMap<Cell, Owner>,
    pub mover: Owner,
}

impl Stones {
    pub fn empty(axes: Axes) -> Self {
        Self { axes, owners: HashMap::new(), mover: Owner::Own }
    }

    pub fn count(&self) -> usize {
        self.owners.len()
    }

    /// Adds a stone. The other player is then to move.
    pub fn place(&mut self, cell: Cell, owner: Owner) -> Result<(), String> {
        let Frame { width, height, .. } = self.axes.frame;
        if self.axes.square(cell).is_none() {
            return Err(format!("{cell} is off the board of {width}x{height}"));
        }
        if self.owners.contains_key(&cell) {
            return Err(format!("{cell} is occupied"));
        }
        self.owners.insert(cell, owner);
        self.mover = owner.other();
        Ok(())
    }

    pub fn take_back(&mut self, cell: Cell) -> Result<(), String> {
        self.mover = self.owners.remove(&cell).ok_or_else(|| format!("{cell} holds no stone"))?;
        Ok(())
    }

    /// The players change colours.
    pub fn swap(&mut self) {
        self.owners.values_mut().for_each(|owner| *owner = owner.other());
        self.mover = self.mover.other();
    }

    /// The mover is `x` if the number of stones is even.
    pub fn fen(&self) -> String {
        let side = Side::after(self.count() as u32);
        let grid = Grid::from_fn(self.axes.frame, |square| {
            match self.owners.get(&self.axes.cell(square)) {
                Some(&owner) if owner == self.mover => side.symbol(),
                Some(_) => side.opponent().symbol(),
                None => EMPTY,
            }
        });
        format!("{} {}", grid.to_runs(), side.symbol())
    }
}
