//! Rules that an arbiter program supplies. If it fails, the run ends and no engine forfeits.

use super::legality::{CrossCheck, check_form, check_listed};
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::game::GameSpec;
use crate::referee::dialects::queries;
use crate::referee::engine_player::EnginePlayer;
use crate::referee::error::{Error, Failure};
use crate::referee::game::{
    LineEnd, MoveList, Player, Players, Position, Rules, SideFailure, Status,
};
use crate::referee::process::connection::Context;
use crate::rules::Side;
use crate::rules::notation::quoted;

pub struct Arbiter<'a> {
    engine: EnginePlayer<'a>,
    lists_moves: bool,
    game: MoveList,
    /// Checks moves if the arbiter does not list the legal ones.
    cross_check: CrossCheck,
}

impl<'a> Arbiter<'a> {
    /// Starts the arbiter, and finds out whether it answers `query moves`.
    pub fn start(
        config: &'a EngineConfig,
        game: &GameSpec,
        context: Context<'a>,
    ) -> Result<Self, Failure> {
        let mut engine = EnginePlayer::of(config, game, 0, context);
        engine.try_out()?;
        engine.try_queries()?;
        let lists_moves = engine.lists_moves()?;
        let (game, cross_check) = Default::default();
        Ok(Self { engine, lists_moves, game, cross_check })
    }

    pub fn lists_moves(&self) -> bool {
        self.lists_moves
    }

    /// The legal moves after `game`; none if it is over. Call it only if `lists_moves` is true.
    pub fn legal_moves(&mut self, game: &MoveList) -> Result<Vec<String>, Failure> {
        let listed = self.engine.status(game).and_then(|status| match status {
            Status::Over(_) => Ok(String::new()),
            Status::ToMove(_) => queries::moves(self.engine.connection()?),
        });
        let listed = listed.map_err(|failure| self.breakdown(failure, game))?;
        Ok(listed.split_whitespace().map(str::to_owned).collect())
    }

    /// The first illegal move of `game`. Always `None` if the arbiter does not list moves.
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
        (self.game, self.cross_check) = (opening.clone(), CrossCheck::default());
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

    fn status(&mut self, players: &mut Players) -> Result<Status, SideFailure> {
        let status = self.engine.status(&self.game);
        let status =
            status.map_err(|failure| (Side::First, self.breakdown(failure, &self.game.clone())))?;
        if let (Status::ToMove(mover), false) = (status, self.lists_moves) {
            self.cross_check.prepare(mover, players, Some(&self.game))?;
        }
        Ok(status)
    }

    fn play(&mut self, word: &str) -> Result<(), Failure> {
        check_form(word)?;
        if self.lists_moves {
            let listed = self.engine.connection().and_then(queries::moves);
            let listed = listed.map_err(|failure| self.breakdown(failure, &self.game.clone()))?;
            check_listed(word, &listed, "legal")?;
        }
        self.cross_check.check(word)?;
        self.game.moves.push(word.to_owned());
        Ok(())
    }

    fn follow(&mut self, line: &[String]) -> Result<LineEnd, Failure> {
        if !self.lists_moves {
            return Ok(LineEnd::Unknown);
        }
        let (mut ahead, mut words) = (self.game.clone(), line.iter().enumerate());
        let end = loop {
            let legal = self.legal_moves(&ahead)?;
            match words.next() {
                _ if legal.is_empty() => break LineEnd::Over,
                Some((_, word)) if legal.contains(word) => ahead.moves.push(word.clone()),
                Some((place, _)) => break LineEnd::Illegal(place),
                None => break LineEnd::Open,
            }
        };
        // `play` expects the arbiter to hold the game's own position.
        let restored =
            self.engine.connection().and_then(|it| queries::set_position(it, &self.game));
        restored.map(|()| end).map_err(|failure| self.breakdown(failure, &ahead))
    }

    fn respell(&mut self, word: &str) -> Result<Option<String>, Failure> {
        let legal =
            if self.lists_moves { self.legal_moves(&self.game.clone())? } else { Vec::new() };
        let alike = legal.into_iter().filter(|legal| legal.eq_ignore_ascii_case(word));
        Ok(alike.min_by_key(|legal| legal != word))
    }

    fn needs_players_lists(&self) -> bool {
        !self.lists_moves
    }

    fn checked(&self) -> Option<[bool; 2]> {
        Some(self.cross_check.checked())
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
