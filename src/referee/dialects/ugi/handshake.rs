//! The handshake of UGI, UCI and UAI, and the options that are set after it.

use std::ops::RangeInclusive;

use super::Ugi;
use crate::formats::journal::engine::Proto;
use crate::formats::journal::record::Reason;
use crate::protocol::native::{Flavor, OptionKind, OptionLine, Reply};
use crate::referee::dialects::options::Setting;
use crate::referee::dialects::queries::synchronize;
use crate::referee::error::Failure;
use crate::referee::process::connection::Connection;

/// Seeds fit in a signed 32-bit integer, so that an engine in any language can read them.
const SEEDS: RangeInclusive<i128> = 0..=i32::MAX as i128;

/// What we keep from an engine's list of options. The list itself could be endless.
#[derive(Default)]
struct Offer {
    /// The options that the user set, except the one that selects the game.
    settings: Vec<Setting>,
    game: Option<Setting>,
    seeds: Option<(String, RangeInclusive<i128>)>,
    /// Whether the engine's game option offers our game. `None` if it has no such option.
    takes_game: Option<bool>,
}

impl Ugi<'_> {
    /// Greets a new process and sets its options. Returns warnings about those that it may ignore.
    pub(super) fn shake_hands(&mut self, engine: &mut Connection) -> Result<Vec<String>, Failure> {
        let mut offer = self.handshake(engine)?;
        self.set_options(engine, &mut offer)?;
        let has_settings = !self.config.options.is_empty() || offer.takes_game.is_some();
        if let Some(complaint) = synchronize(engine)?
            && has_settings
        {
            return Err(Failure::Fault(Reason::Crash, format!("refused an option: {complaint}")));
        }
        self.seeds = offer.seeds.filter(|(_, seeds)| !seeds.is_empty());
        let is_users =
            self.game_option.as_ref().is_some_and(|it| self.config.option(it.0).is_some());
        let settings = offer.settings.into_iter().chain(if is_users { offer.game } else { None });
        Ok(settings.filter_map(Setting::into_warning).collect())
    }

    fn handshake(&self, engine: &mut Connection) -> Result<Offer, Failure> {
        let mut settings: Vec<_> = self.config.options.iter().map(Setting::new).collect();
        let game = self.game_option.as_ref().map(|(name, game)| {
            settings.retain(|setting| !setting.is_named(name));
            Setting::new(&((*name).to_owned(), game.clone()))
        });
        if self.config.ponder && self.config.option("Ponder").is_none() {
            settings.push(Setting::new(&("Ponder".to_owned(), "true".to_owned())));
        }
        let mut offer = Offer { settings, game, ..Offer::default() };
        let done = format!("{}ok", self.protocol_name());
        engine.send(self.protocol_name())?;
        engine.expect(&done, None, |line| {
            if let Some(Reply::Option(option)) = Reply::parse(line) {
                self.take_note(&option, &mut offer);
            }
            line.split_whitespace().next()?.eq_ignore_ascii_case(&done).then_some(())
        })?;
        Ok(offer)
    }

    /// The word of the handshake, with which `uciok` and `ucinewgame` also begin.
    pub(super) fn protocol_name(&self) -> &'static str {
        match self.config.proto {
            Proto::Uci => "uci",
            Proto::Uai => "uai",
            _ => "ugi",
        }
    }

    fn take_note(&self, option: &OptionLine, offer: &mut Offer) {
        let OptionLine { name, kind } = option;
        offer.settings.iter_mut().chain(&mut offer.game).for_each(|it| it.compare(option));
        if name.eq_ignore_ascii_case("Seed") {
            let seeds = match *kind {
                OptionKind::Spin { min, max, .. } => {
                    min.max(*SEEDS.start())..=max.min(*SEEDS.end())
                }
                _ => SEEDS,
            };
            offer.seeds = Some(((*name).to_owned(), seeds));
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

    /// Sends the options. The game comes last, since an earlier option may load more variants.
    fn set_options(&self, engine: &mut Connection, offer: &mut Offer) -> Result<(), Failure> {
        offer.settings.iter().try_for_each(|setting| engine.send(setting.command()))?;
        let Some((name, game)) = &self.game_option else { return Ok(()) };
        if offer.takes_game == Some(false) {
            let second_offer = self.handshake(engine)?;
            if second_offer.takes_game == Some(false) {
                return Err(Failure::Fault(Reason::Crash, format!("lists no {name} {game}")));
            }
            offer.game = second_offer.game;
        }
        let is_wanted =
            (self.flavor == Flavor::Uci && !self.is_generic) || self.config.option(name).is_some();
        let game = if is_wanted || offer.takes_game.is_some() { offer.game.as_ref() } else { None };
        game.map_or(Ok(()), |game| engine.send(game.command()))
    }
}
