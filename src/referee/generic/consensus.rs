//! Rules that only the players know. They must agree on how the game stands.

use super::word::check_form;
use crate::referee::error::{Error, Failure};
use crate::referee::game::{Blame, MoveList, Players, Position, Rules, Status};
use crate::rules::Side;

#[derive(Default)]
pub struct Consensus(MoveList);

impl Rules for Consensus {
    fn set_up(&mut self, opening: &MoveList) -> Result<(), Failure> {
        self.0.clone_from(opening);
        Ok(())
    }

    fn position(&self) -> Position<'_> {
        Position::Opaque(&self.0)
    }

    fn status(&mut self, players: &mut Players) -> Result<Status, Blame> {
        let mut ask = |side: Side| players[side.index()].status(&self.0).map_err(|it| (side, it));
        let (first, second) = (ask(Side::First)?, ask(Side::Second)?);
        if first == second {
            return Ok(first);
        }
        let [one, other] = players.each_ref().map(|player| &player.config().name);
        let cause = format!(
            "the engines disagree about the position {}\n  {one} says: {first}\n  {other} says: {second}",
            self.0
        );
        Err((Side::First, Error::Input(cause).into()))
    }

    fn play(&mut self, word: &str) -> Result<(), Failure> {
        check_form(word).map(|()| self.0.moves.push(word.to_owned()))
    }

    fn take_moves(&mut self) -> Vec<String> {
        std::mem::take(&mut self.0.moves)
    }
}
