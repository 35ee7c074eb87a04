//! Rules that a third program knows. Whatever goes wrong with it ends the run, and is nobody's fault.

use super::word::check_form;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::game::GameSpec;
use crate::protocol::native::Query;
use crate::referee::dialects::queries;
use crate::referee::engine_player::EnginePlayer;
use crate::referee::error::{Error, Failure};
use crate::referee::game::{Blame, MoveList, Player, Players, Position, Rules, Status, illegal};
use crate::referee::process::connection::Context;
use crate::rules::Side;
use crate::rules::notation::quoted;
use crate::text::printable;

/// What engines answer to a query that they do not know.
const REFUSALS: [&str; 6] = ["none", "unknown", "error", "unsupported", "false", "?"];
const MOVES_SHOWN: usize = 12;

pub struct Arbiter<'a> {
    engine: EnginePlayer<'a>,
    lists_moves: bool,
    game: MoveList,
}

impl<'a> Arbiter<'a> {
    /// Starts it, and learns what it can answer.
    pub fn start(
        config: &'a EngineConfig,
        game: &GameSpec,
        context: Context<'a>,
    ) -> Result<Self, Failure> {
        let mut engine = EnginePlayer::of(config, game, 0, context);
        engine.try_out()?;
        engine.try_queries()?;
        let listed = match engine.connection().and_then(|it| queries::try_query(it, Query::Moves)) {
            // One that dies of the question cannot answer it.
            Err(Failure::Fault(..)) => {
                engine.forfeit();
                None
            }
            listed => listed?,
        };
        let is_list = |text: String| {
            let first = text.split([' ', ':']).next().unwrap_or_default().to_lowercase();
            !text.is_empty() && !REFUSALS.contains(&first.as_str())
        };
        Ok(Self { engine, lists_moves: listed.is_some_and(is_list), game: MoveList::default() })
    }

    pub fn lists_moves(&self) -> bool {
        self.lists_moves
    }

    /// The legal moves after `game`, which are none if it is over. It must list moves.
    pub fn legal_moves(&mut self, game: &MoveList) -> Result<Vec<String>, Failure> {
        let listed = self.engine.status(game).and_then(|status| match status {
            Status::Over(_) => Ok(String::new()),
            Status::ToMove(_) => queries::moves(self.engine.connection()?),
        });
        let listed = listed.map_err(|failure| self.breakdown(failure, game))?;
        Ok(listed.split_whitespace().map(str::to_owned).collect())
    }

    /// The first move of `game` that is illegal, if it lists moves.
    pub fn first_illegal<'b>(&mut self, game: &'b MoveList) -> Result<Option<&'b str>, Failure> {
        let mut before = MoveList { fen: game.fen.clone(), moves: Vec::new() };
        for word in if self.lists_moves { &game.moves[..] } else { &[] } {
            if !self.legal_moves(&before)?.contains(word) {
                return Ok(Some(word));
            }
            before.moves.push(word.clone());
        }
        Ok(None)
    }

    fn breakdown(&mut self, failure: Failure, game: &MoveList) -> Failure {
        let Failure::Fault(_, detail) = failure else { return failure };
        let evidence = self.engine.forfeit();
        Error::Input(format!("the arbiter {detail}, at the position {game}{evidence}")).into()
    }
}

impl Rules for Arbiter<'_> {
    fn set_up(&mut self, opening: &MoveList) -> Result<(), Failure> {
        self.game.clone_from(opening);
        let started = self.engine.start_game(0, Position::Opaque(opening));
        started.map_err(|failure| self.breakdown(failure, opening))?;
        match self.first_illegal(opening)?.map(quoted) {
            Some(word) => {
                Err(Error::Input(format!("{word} is illegal in the opening {opening}")).into())
            }
            None => Ok(()),
        }
    }

    fn position(&self) -> Position<'_> {
        Position::Opaque(&self.game)
    }

    fn status(&mut self, _: &mut Players) -> Result<Status, Blame> {
        let status = self.engine.status(&self.game);
        status.map_err(|failure| (Side::First, self.breakdown(failure, &self.game.clone())))
    }

    fn play(&mut self, word: &str) -> Result<(), Failure> {
        check_form(word)?;
        if self.lists_moves {
            let listed = self.engine.connection().and_then(queries::moves);
            let listed = listed.map_err(|failure| self.breakdown(failure, &self.game.clone()))?;
            if !listed.split_whitespace().any(|legal| legal == word) {
                let mut shown: Vec<&str> =
                    listed.split_whitespace().take(MOVES_SHOWN + 1).collect();
                shown.get_mut(MOVES_SHOWN).into_iter().for_each(|last| *last = "...");
                let legal = printable(&shown.join(" "));
                return Err(illegal(format_args!("{} is illegal (legal: {legal})", quoted(word))));
            }
        }
        self.game.moves.push(word.to_owned());
        Ok(())
    }

    fn take_moves(&mut self) -> Vec<String> {
        std::mem::take(&mut self.game.moves)
    }
}

impl Drop for Arbiter<'_> {
    fn drop(&mut self) {
        self.engine.dismiss();
    }
}
