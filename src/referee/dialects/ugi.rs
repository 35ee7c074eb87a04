//! The native protocol, plain UGI and UCI, which share a grammar.

use std::fmt::Write;
use std::ops::RangeInclusive;
use std::time::Instant;

use super::{Dialect, uci};
use crate::games::Board;
use crate::protocol::native::{Command, Flavor, Go, OptionKind, OptionLine, Position, Reply};
use crate::referee::connection::Connection;
use crate::referee::console::printable;
use crate::referee::engine_config::{EngineConfig, Proto};
use crate::referee::error::Failure;
use crate::referee::game::{Answer, Thought, Turn};
use crate::referee::history::History;
use crate::referee::record::{Reason, Score};

/// Seeds stay within what every language's plain integer holds.
const SEEDS: RangeInclusive<i128> = 0..=i32::MAX as i128;

pub struct Ugi<'a> {
    config: &'a EngineConfig,
    flavor: Flavor,
    /// The option that chooses the game where `newgame` does not, and its value.
    game_option: Option<(&'static str, String)>,
    /// The seeds that the engine takes, if it takes any.
    seeds: Option<RangeInclusive<i128>>,
    /// The current game as `position` spells it, up to move number `spelled`.
    fen: Option<String>,
    moves: String,
    spelled: usize,
}

/// What matters in an engine's list of options. The list itself may be endless, so it is not kept.
#[derive(Default)]
struct Offer<'a> {
    /// The user's options that are not on it.
    unlisted: Vec<&'a str>,
    seeds: Option<RangeInclusive<i128>>,
    /// Whether the game option allows our game, if there is such an option.
    takes_game: Option<bool>,
}

impl<'a> Ugi<'a> {
    pub fn new(config: &'a EngineConfig, game: &Board) -> Self {
        let choose = |name, usual: Option<&str>| {
            config.option(name).or(usual).map(|value| (name, value.to_owned()))
        };
        let (flavor, game_option) = match config.proto {
            Proto::Uci => (Flavor::Uci, choose("UCI_Variant", game.uci_variant())),
            Proto::Ugi => (Flavor::Ugi, choose("Game", Some(game.spec()))),
            _ => (Flavor::Ugi, None),
        };
        Self {
            config,
            flavor,
            game_option,
            seeds: None,
            fen: None,
            moves: String::new(),
            spelled: 0,
        }
    }

    fn handshake(&self, engine: &mut Connection) -> Result<Offer<'a>, Failure> {
        let unlisted = self.config.options.iter().map(|(name, _)| name.as_str()).collect();
        let mut offer = Offer { unlisted, ..Offer::default() };
        let done = Reply::HandshakeOk(self.flavor);
        engine.send(Command::Handshake(self.flavor))?;
        engine.expect(&done.to_string(), None, |line| {
            let reply = Reply::parse(line)?;
            if let Reply::Option(option) = &reply {
                self.take_note(option, &mut offer);
            }
            (reply == done).then_some(())
        })?;
        Ok(offer)
    }

    fn take_note(&self, OptionLine { name, kind }: &OptionLine, offer: &mut Offer) {
        offer.unlisted.retain(|wanted| !wanted.eq_ignore_ascii_case(name));
        if name.eq_ignore_ascii_case("Seed") {
            offer.seeds = Some(match *kind {
                OptionKind::Spin { min, max, .. } => {
                    min.max(*SEEDS.start())..=max.min(*SEEDS.end())
                }
                _ => SEEDS,
            });
        }
        if let Some((_, game)) =
            self.game_option.as_ref().filter(|it| it.0.eq_ignore_ascii_case(name))
        {
            offer.takes_game = Some(match kind {
                OptionKind::Combo { choices, .. } if self.flavor == Flavor::Uci => {
                    choices.iter().any(|choice| choice.eq_ignore_ascii_case(game))
                }
                _ => true,
            });
        }
    }

    /// Sets the game last, as the options before it may load more games.
    fn set_options(&self, engine: &mut Connection, offer: &Offer) -> Result<(), Failure> {
        let game_option = self.game_option.as_ref();
        for (name, value) in &self.config.options {
            if game_option.is_none_or(|(game, _)| !game.eq_ignore_ascii_case(name)) {
                engine.send(Command::SetOption { name, value: Some(value) })?;
            }
        }
        let Some((name, game)) = game_option else { return Ok(()) };
        if offer.takes_game == Some(false) && self.handshake(engine)?.takes_game == Some(false) {
            return Err(Failure::Fault(Reason::Crash, format!("lists no {name} {game}")));
        }
        let is_wanted = self.flavor == Flavor::Uci || self.config.option(name).is_some();
        if is_wanted || offer.takes_game.is_some() {
            engine.send(Command::SetOption { name, value: Some(game) })?;
        }
        Ok(())
    }

    fn spell_new_moves(&mut self, history: &History) {
        for ply in &history.plies()[self.spelled..] {
            if !self.moves.is_empty() {
                self.moves.push(' ');
            }
            match ply.target.filter(|_| self.flavor == Flavor::Uci) {
                Some(square) => drop(write!(self.moves, "P@{square}")),
                None => self.moves.push_str(&ply.text),
            }
        }
        self.spelled = history.plies().len();
    }
}

/// Waits for the engine to catch up. Returns the first error that it reported on the way.
fn synchronize(engine: &mut Connection) -> Result<Option<String>, Failure> {
    let mut complaint = None;
    engine.send(Command::IsReady)?;
    engine.expect("readyok", None, |line| match Reply::parse(line)? {
        Reply::ReadyOk => Some(complaint.take()),
        Reply::Error(cause) if complaint.is_none() => {
            complaint = Some(printable(cause));
            None
        }
        _ => None,
    })
}

impl Dialect for Ugi<'_> {
    fn objection(&self, game: &Board, _openings_have_fens: bool) -> Option<String> {
        let limits = self.config.limits.as_settings();
        match self.config.proto {
            Proto::Uci => uci::objection(game, self.game_option.is_some()),
            Proto::Ugi if limits.len() > 1 => {
                Some(format!("UGI carries one limit at a time, not {}", limits.join(" and ")))
            }
            _ => None,
        }
    }

    fn greet(&mut self, engine: &mut Connection) -> Result<Vec<String>, Failure> {
        let offer = self.handshake(engine)?;
        self.set_options(engine, &offer)?;
        let has_settings = !self.config.options.is_empty() || offer.takes_game.is_some();
        if let Some(complaint) = synchronize(engine)?.filter(|_| has_settings) {
            return Err(Failure::Fault(Reason::Crash, format!("refused an option: {complaint}")));
        }
        self.seeds = offer.seeds.filter(|seeds| !seeds.is_empty());
        Ok(offer.unlisted.iter().map(|name| format!("does not list the option {name}")).collect())
    }

    fn start_game(
        &mut self,
        engine: &mut Connection,
        opening: &History,
        seed: u64,
    ) -> Result<(), Failure> {
        self.fen = opening.fen().and_then(|fen| match self.flavor {
            Flavor::Ugi => Some(fen.to_owned()),
            Flavor::Uci => opening.start().uci_fen(),
        });
        self.moves.clear();
        self.spelled = 0;
        if let Some(seeds) = &self.seeds {
            let seed = seeds.start() + i128::from(seed) % (seeds.end() - seeds.start() + 1);
            // The user's own seed is sent again too, so that no game depends on those before it.
            let seed = self.config.option("Seed").map_or_else(|| seed.to_string(), str::to_owned);
            engine.send(Command::SetOption { name: "Seed", value: Some(&seed) })?;
        }
        engine.send(match self.config.proto {
            Proto::Plyline => Command::NewGame(Some(opening.board().spec())),
            _ => Command::Restart(self.flavor),
        })?;
        synchronize(engine).map(drop)
    }

    fn choose(&mut self, engine: &mut Connection, turn: &Turn) -> Result<Answer, Failure> {
        self.spell_new_moves(turn.history);
        engine.skip_unasked()?;
        engine
            .send(Command::Position(Position { fen: self.fen.as_deref(), moves: &self.moves }))?;
        // UGI promises an `isready` after each position.
        if self.config.proto == Proto::Ugi {
            synchronize(engine)?;
        }
        let limits = &self.config.limits;
        engine.send(Go {
            flavor: self.flavor,
            time: [0, 1].map(|side| turn.clocks.map(|clocks| clocks[side].left())),
            increment: [0, 1].map(|side| turn.clocks.map(|clocks| clocks[side].increment)),
            movetime: limits.movetime(),
            depth: limits.depth,
            nodes: limits.nodes,
            ..Go::default()
        })?;
        let (mut score, mut depth) = (None, None);
        let asked = Instant::now();
        let word = engine.expect("bestmove", turn.allowance, |line| match Reply::parse(line)? {
            Reply::BestMove(word) => Some(word.to_owned()),
            Reply::Info(info) if info.multipv.is_none_or(|rank| rank <= 1) => {
                score = info.score.map(|it| Score::from_info(it, self.flavor)).or(score);
                depth = info.depth.or(depth);
                (turn.on_thought)(Thought { score, depth, line: info.pv });
                None
            }
            _ => None,
        })?;
        let elapsed = asked.elapsed();
        let word = match self.flavor {
            Flavor::Ugi => word,
            Flavor::Uci => uci::landing_square(&word).to_owned(),
        };
        Ok(Answer { word, elapsed, score, depth })
    }
}
