//! The swap2 opening of five in a row: one player places three stones, and the other picks a colour.
//!
//! Instead of picking, that player may add two stones, and so hand the choice back.

use std::time::Duration;

use super::Game;
use super::player::{Turn, illegal};
use super::position::Position;
use super::rules::{Rules, SideFailure};
use crate::referee::error::Error;
use crate::rules::Side;

/// A player's answer during the opening.
pub struct Swap2Answer {
    /// The stones that it adds, not yet checked. With none, it takes Black.
    pub stones: Vec<String>,
    pub elapsed: Duration,
}

impl Game<'_> {
    /// Plays the opening, which the first of the players begins. Afterwards the players are ordered
    /// by colour, and a failure names its side in that order too.
    pub(super) fn play_swap2(&mut self, rules: &mut dyn Rules) -> Result<(), SideFailure> {
        self.ask_swap2(Side::First, rules, &[3])?;
        let has_swapped = match self.ask_swap2(Side::Second, rules, &[0, 1, 2])? {
            0 => true,
            1 => false,
            _ => self.ask_swap2(Side::First, rules, &[0, 1])? == 1,
        };
        if has_swapped {
            self.players.reverse();
            self.clocks.reverse();
            self.margins.reverse();
            self.has_swapped = true;
        }
        Ok(())
    }

    /// Plays the stones that `seat` answers with, and returns their number, which must be `allowed`.
    fn ask_swap2(
        &mut self,
        seat: Side,
        rules: &mut dyn Rules,
        allowed: &[usize],
    ) -> Result<usize, SideFailure> {
        let Position::Known(history) = rules.position() else {
            return Err((seat, Error::input("swap2 needs five in a row").into()));
        };
        let player = &mut self.players[seat.index()];
        let turn = Turn::of(
            history,
            seat,
            player.config().limits,
            self.clocks,
            self.margins[seat.index()],
        );
        let Swap2Answer { stones, elapsed } =
            player.choose_swap2(&turn).map_err(|it| (seat, it))?;
        if !allowed.contains(&stones.len()) {
            let answer = if stones.is_empty() { "SWAP".to_owned() } else { stones.join(" ") };
            let cause = format!("{answer} is no answer to {} stones in swap2", self.opening_plies);
            return Err((seat, illegal(cause)));
        }
        for stone in &stones {
            rules.play(stone).map_err(|it| (seat, it))?;
            self.opening_plies += 1;
        }
        self.clocks[seat.index()].iter_mut().for_each(|clock| clock.charge(elapsed));
        Ok(stones.len())
    }
}
