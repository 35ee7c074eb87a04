//! A table: the two engines and the rules with which one thread plays its games.

use super::identity::RebuildWatch;
use super::roll_call::check_engine;
use crate::formats::journal::game::GameSpec;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::Settings;
use crate::referee::engine_player::{Briefing, EnginePlayer};
use crate::referee::error::{Error, Failure};
use crate::referee::game::{self, MoveList, Player, Rules};
use crate::referee::generic::rules_of;
use crate::referee::process::connection::Context;
use crate::referee::results::tuner::Options;
use crate::rules::Side;
use crate::rules::random::derive_seed;

pub struct Fixture<'a> {
    pub index: u64,
    /// The indices in `Settings::engines` of the first and the second player.
    pub places: [usize; 2],
    pub opening: &'a MoveList,
    /// The options that each of the two players gets for this game.
    pub options: [Options; 2],
}

pub struct Table<'a> {
    settings: &'a Settings,
    game: &'a GameSpec,
    context: Context<'a>,
    /// Created at the first game, since that may start an arbiter process.
    rules: Option<Box<dyn Rules + 'a>>,
    /// At most two engines, each with its index in `Settings::engines`.
    seated: Vec<(usize, EnginePlayer<'a>)>,
    /// Consulted before an engine is started.
    rebuilds: Option<&'a RebuildWatch>,
}

impl<'a> Table<'a> {
    pub fn new(settings: &'a Settings, game: &'a GameSpec, context: Context<'a>) -> Self {
        Self { settings, game, context, rules: None, seated: Vec::new(), rebuilds: None }
    }

    /// Makes the table refuse to start an engine that has been rebuilt.
    pub fn watching(mut self, rebuilds: &'a RebuildWatch) -> Self {
        self.rebuilds = Some(rebuilds);
        self
    }

    /// Starts the first engine and keeps it for the first game, without printing its warnings.
    pub fn start_first_engine(&mut self) -> Result<(), Error> {
        self.seat([0, 1]);
        self.seated[0].1.try_out().map(drop)
    }

    /// Starts both engines of a match and keeps them for its first game. Returns any errors.
    pub fn try_out_both(&mut self) -> Vec<Error> {
        self.seat([0, 1]);
        let settings = self.settings;
        self.seated
            .iter_mut()
            .filter_map(|(_, engine)| check_engine(engine, settings).err())
            .collect()
    }

    /// What the seated engines said in their handshakes.
    pub fn greetings(&self) -> Vec<Vec<String>> {
        self.seated.iter().map(|(_, engine)| engine.greeting.clone()).collect()
    }

    pub fn open_rules(&mut self) -> Result<(), Failure> {
        if self.rules.is_none() {
            self.rules = Some(rules_of(self.game, self.settings.arbiter.as_ref(), self.context)?);
        }
        Ok(())
    }

    pub fn play(&mut self, fixture: Fixture) -> Result<GameRecord, Failure> {
        let Fixture { index, places, opening, options } = fixture;
        self.open_rules()?;
        self.seat(places);
        if let Some(rebuilds) = self.rebuilds {
            for (place, engine) in self.seated.iter().filter(|(_, engine)| !engine.is_running()) {
                rebuilds.verify(*place, &engine.config().name)?;
            }
        }
        let settings = self.settings;
        let checks_opponent = self.rules.as_ref().is_some_and(|rules| rules.needs_players_lists());
        for ((side, (_, engine)), options) in
            [Side::First, Side::Second].into_iter().zip(&mut self.seated).zip(options)
        {
            engine.briefing =
                Briefing { seed: paired_seed(settings, side, index), options, checks_opponent };
        }
        let (Some(rules), [(_, first), (_, second)]) = (&mut self.rules, &mut self.seated[..])
        else {
            return Err(Failure::Halted);
        };
        let record = game::play(index, opening, &mut **rules, [first, second], settings);
        self.dismiss(|_, engine| engine.config().restart);
        record?.ok_or(Failure::Halted)
    }

    /// Makes the engines at `places` the table's players, in that order. Any others quit first.
    fn seat(&mut self, places: [usize; 2]) {
        self.dismiss(|place, _| !places.contains(&place));
        for place in places {
            if self.seated.iter().all(|(seated, _)| *seated != place) {
                self.seated.push((place, player(self.settings, place, self.game, self.context)));
            }
        }
        self.seated.sort_by_key(|(place, _)| *place != places[0]);
    }

    /// Sends `quit` to each engine that `leaves` selects, and only then waits for them to exit.
    fn dismiss(&mut self, leaves: impl Fn(usize, &EnginePlayer) -> bool) {
        let leaving = self.seated.extract_if(.., |(place, engine)| leaves(*place, engine));
        leaving.collect::<Vec<_>>().iter_mut().for_each(|(_, engine)| engine.dismiss());
    }
}

/// The engine with index `place`, not yet started.
pub fn player<'a>(
    settings: &'a Settings,
    place: usize,
    game: &GameSpec,
    context: Context<'a>,
) -> EnginePlayer<'a> {
    let seed = derive_seed(settings.seed, place as u64);
    EnginePlayer::of(&settings.engines[place], game, seed, context)
}

/// The seed of `side` in game `index`, if both games of a pair have the same seeds.
pub fn paired_seed(settings: &Settings, side: Side, index: u64) -> Option<u64> {
    let of_side = derive_seed(settings.seed, side.index() as u64);
    settings.paired_seeds.then(|| derive_seed(of_side, index / 2))
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        self.dismiss(|_, _| true);
    }
}
