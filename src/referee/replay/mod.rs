//! `replay`: works out the lines that an engine was sent in one game of a journal.
//!
//! The game is played again through the engine's dialect, with a stand-in for its process. So the
//! lines come from the same code as in the real game, and no program is started.

mod stand_in;

use std::path::Path;
use std::time::Duration;

use stand_in::StandIn;

use super::console::warn;
use super::engine_player::Briefing;
use super::error::{Error, Failure};
use super::event::table::{paired_seed, player};
use super::game::{MoveList, Player, Position, Status, Turn};
use super::generic::rules_of;
use super::halt::Halt;
use super::process::connection::{Context, Script};
use super::results::conduct::as_micros;
use super::results::tally::Tally;
use super::results::tuner::Options;
use crate::formats::journal::Reader;
use crate::formats::journal::record::{GameRecord, Reason};
use crate::formats::journal::settings::{Event, Settings};
use crate::rules::{Outcome, Side};

/// A game with all that is needed to play it again.
pub struct RecordedGame {
    settings: Settings,
    record: GameRecord,
    /// In a tuning run, each engine's options in this game.
    options: Option<[Options; 2]>,
}

impl RecordedGame {
    /// Finds game `index` in a journal. `options` are those of its pair, if the journal is a task of
    /// a tuning run.
    pub fn find(path: &Path, index: u64, mut options: Option<[Options; 2]>) -> Result<Self, Error> {
        let mut reader = Reader::open(path, warn)?;
        let settings = reader.required_settings()?;
        let mut tally = Tally::new(&settings);
        while let Some(record) = reader.next_game()? {
            // A game is played only after those that its options depend on.
            options = options.or_else(|| tally.tuner.as_ref()?.options(index / 2));
            tally.add(&record).map_err(|cause| reader.error(cause))?;
            if record.index != index {
                continue;
            }
            if settings.event == Event::Tune && options.is_none() {
                let cause = "this game's options depend on other games; name the plan's folder";
                return Err(reader.error(cause).into());
            }
            return Ok(Self { settings, record, options });
        }
        Err(Error::Input(format!("{} has no game with the index {index}", path.display())))
    }

    /// The lines that a new process of the engine `name` would be sent in this game.
    pub fn lines_sent_to(&self, name: &str) -> Result<Vec<String>, Error> {
        let Self { settings, record, .. } = self;
        let side = [Side::First, Side::Second].into_iter().find(|&side| record.name(side) == name);
        let side = side.ok_or_else(|| {
            let GameRecord { index, first, second, .. } = record;
            Error::Input(format!("game {index} is {first:?} against {second:?}, not {name:?}"))
        })?;
        if record.swapped.is_some() {
            return Err(Error::input("a game that began with swap2 cannot be replayed; use --log"));
        }
        if settings.engines[self.place(side)].ponder {
            return Err(Error::input(
                "a journal does not say what an engine pondered on; use --log",
            ));
        }
        if settings.greetings.is_empty() {
            warn(
                "this journal does not hold the handshake, so a line that sets Seed or Game may be missing",
            );
        }
        let stand_in = StandIn::new(settings.engines[self.place(side)].proto, record, side);
        let played = self.play_again(side, &stand_in).err().and_then(Failure::into_error);
        played.map_or_else(|| Ok(stand_in.into_lines()), Err)
    }

    /// The index of the engine that had `side`. The tally has checked that there is one.
    fn place(&self, side: Side) -> usize {
        let name = self.record.name(side);
        self.settings.engines.iter().position(|engine| engine.name == name).unwrap_or_default()
    }

    fn play_again(&self, side: Side, stand_in: &StandIn) -> Result<(), Failure> {
        let Self { settings, record, options } = self;
        let (place, game) = (self.place(side), settings.game_spec().map_err(Error::from)?);
        let (halt, respond) = (Halt::default(), |line: &str| stand_in.respond(line));
        let context = Context { halt: &halt, log: None, stall: Duration::ZERO };
        let mut engine = player(settings, place, &game, context);
        let greeting = settings.greetings.get(place).map_or(&[][..], Vec::as_slice);
        engine.start_stand_in(Script::new(greeting, &respond))?;

        let mut rules = rules_of(&game, None, context)?;
        let opening = record.moves[..record.opening_plies].to_vec();
        rules.set_up(&MoveList { fen: record.fen.clone(), moves: opening })?;
        let asks_players = rules.needs_players_lists() && settings.arbiter.is_none();
        engine.briefing = Briefing {
            seed: paired_seed(settings, side, record.index),
            options: options.as_ref().map(|it| it[place].clone()).unwrap_or_default(),
            checks_opponent: asks_players,
        };
        engine.start_game(record.index, rules.position())?;

        let configs = [Side::First, Side::Second].map(|side| &settings.engines[self.place(side)]);
        let mut clocks = configs.map(|engine| settings.clock_of(engine));
        let own = configs[side.index()];
        for ply in record.opening_plies..=record.moves.len() {
            let status = self.status_at(ply, rules.position());
            if let (true, Position::Opaque(moves)) = (asks_players, rules.position()) {
                stand_in.believe(status);
                engine.status(moves)?;
                if status == Status::ToMove(side.opponent()) {
                    engine.legal_moves(None)?;
                }
            }
            let Status::ToMove(mover) = status else { break };
            if mover == side {
                let margin = settings.margin_of(own);
                engine.choose(&Turn::of(rules.position(), side, own.limits, clocks, margin))?;
            }
            let Some(word) = record.moves.get(ply) else { break };
            rules.play(word)?;
            if let (Some(clock), Some(&Some(millis))) =
                (&mut clocks[mover.index()], record.times_ms.get(ply))
            {
                clock.charge(Duration::from_micros(as_micros(millis)));
            }
        }
        Ok(())
    }

    /// Who was asked for move number `ply`, counting from 0, or how the game ended before it.
    fn status_at(&self, ply: usize, position: Position) -> Status {
        let record = &self.record;
        let is_given_up = !matches!(record.reason, Reason::Rules | Reason::Adjudication);
        match (position, record.loser()) {
            _ if ply < record.moves.len() => Status::ToMove(record.mover(ply)),
            (Position::Known(history), Some(loser)) if history.board().side() != loser => {
                Status::Over(Outcome::Win(loser.opponent()))
            }
            (_, Some(loser)) if is_given_up => Status::ToMove(loser),
            (_, loser) => {
                Status::Over(loser.map_or(Outcome::Draw, |it| Outcome::Win(it.opponent())))
            }
        }
    }
}
