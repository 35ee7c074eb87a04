//! Rules for a generic game with no arbiter: both players are asked, and they must agree.

use super::legality::{CrossCheck, check_form};
use crate::referee::error::{Error, Failure};
use crate::referee::game::{MoveList, Players, Position, Rules, SideFailure, Status};
use crate::rules::Side;

#[derive(Default)]
pub struct Consensus {
    game: MoveList,
    cross_check: CrossCheck,
}

impl Rules for Consensus {
    fn set_up(&mut self, opening: &MoveList) -> Result<(), Failure> {
        *self = Self { game: opening.clone(), cross_check: CrossCheck::default() };
        Ok(())
    }

    fn position(&self) -> Position<'_> {
        Position::Opaque(&self.game)
    }

    fn status(&mut self, players: &mut Players) -> Result<Status, SideFailure> {
        let mut ask =
            |side: Side| players[side.index()].status(&self.game).map_err(|it| (side, it));
        let (first, second) = (ask(Side::First)?, ask(Side::Second)?);
        if first == second {
            if let Status::ToMove(mover) = first {
                self.cross_check.prepare(mover, players, None)?;
            }
            return Ok(first);
        }
        let [one, other] = players.each_ref().map(|player| &player.config().name);
        let cause = format!(
            "the engines disagree about the position {}\n  {one} says: {first}\n  {other} says: {second}",
            self.game
        );
        Err((Side::First, Error::Input(cause).into()))
    }

    fn play(&mut self, word: &str) -> Result<(), Failure> {
        check_form(word)?;
        self.cross_check.check(word)?;
        self.game.moves.push(word.to_owned());
        Ok(())
    }

    fn needs_players_lists(&self) -> bool {
        true
    }

    fn checked(&self) -> Option<[bool; 2]> {
        Some(self.cross_check.checked())
    }

    fn take_moves(&mut self) -> Vec<String> {
        std::mem::take(&mut self.game.moves)
    }
}
