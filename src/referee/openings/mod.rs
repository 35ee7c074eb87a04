//! Provides the openings from which the pairs of games begin.

mod arbitrated;
mod balanced;
mod file;
mod plan;
mod random;
mod repeating;
mod solved;
mod tactics;

use balanced::Balancer;
pub use balanced::is_small_and_drawn;
pub use plan::{Drafts, OpeningChoice, OpeningPlan};
use random::RandomOpenings;
pub use random::random_move;

use super::error::{Error, Failure};
use super::game::MoveList;
use super::halt::Halt;
use super::process::connection::Context;
use super::results::tally::Tally;
use super::results::verdict::Extent;
use crate::api::Board;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::game::GameSpec;
use crate::formats::journal::settings::{Settings, Share};

/// A run's openings. The same plan and seed always give the same ones.
///
/// Each is made in two steps. First comes a cheap draft, which depends on all earlier drafts, so
/// every shard generates them all. [`Self::complete`] then does any costly balancing, only for the
/// shard's own openings.
pub struct Openings {
    /// How a journal's settings name these openings, such as `random:8`.
    pub identity: String,
    pub have_fens: bool,
    seed: u64,
    source: Source,
    /// In a task of a plan, the number of its first opening, and the drafts that the plan gives it.
    planned: Option<(u64, Vec<MoveList>)>,
}

enum Source {
    Start,
    File(file::Book),
    /// Random openings of this many plies, or of the game's default length.
    Random(Board, Option<usize>),
    Balanced(Box<Balancer>),
    Lines(GameSpec, arbitrated::Lines),
    /// Random moves among those that an arbiter lists.
    Listed(GameSpec, Option<usize>),
}

impl Openings {
    /// Prepares the openings of `plan`. An opening file is read and checked in full here.
    pub fn new(plan: &OpeningPlan, game: &GameSpec, seed: u64) -> Result<Self, Error> {
        let plies = plan.length()?;
        let named = |kind: &str| plies.map(|plies| format!("{kind}:{plies}"));
        let random = || named("random").unwrap_or_else(|| "default".to_owned());
        let (identity, source) = match (&plan.choice, game) {
            (OpeningChoice::None, _) => ("none".to_owned(), Source::Start),
            (OpeningChoice::Swap2, _) => (plan::SWAP2.to_owned(), Source::Start),
            (OpeningChoice::File(path), GameSpec::Known(start)) => {
                let book = file::Book::read(path, start, plan, seed)?;
                (file::identity(book.openings()), Source::File(book))
            }
            (OpeningChoice::File(path), _) => {
                let lines = arbitrated::Lines::read(path, game, plan, seed)?;
                (file::identity(lines.openings(false)), Source::Lines(game.clone(), lines))
            }
            (OpeningChoice::Random(_), GameSpec::Known(start)) => {
                (random(), Source::Random(start.clone(), plies))
            }
            (OpeningChoice::Random(_), _) => (random(), Source::Listed(game.clone(), plies)),
            (OpeningChoice::Balanced(_), _) => {
                let start = game.required_board("--openings balanced").map_err(Error::Input)?;
                let identity = named("balanced").unwrap_or_else(|| "balanced".to_owned());
                (identity, Source::Balanced(Box::new(Balancer::new(start, plies, seed)?)))
            }
        };
        let have_fens = matches!(&source, Source::File(book) if book.has_fens());
        Ok(Self { identity, have_fens, seed, source, planned: None })
    }

    /// The openings of a task, whose `drafts` begin with opening number `first`.
    pub fn planned(settings: &Settings, first: u64, drafts: Vec<MoveList>) -> Result<Self, Error> {
        // Only balanced openings need more than their drafts.
        let choice = match settings.openings.parse() {
            Ok(balanced @ OpeningChoice::Balanced(_)) => balanced,
            _ => OpeningChoice::None,
        };
        let plan = OpeningPlan { choice, plies: None, shuffle: false, first: None };
        let openings = Self::new(&plan, &settings.game_spec()?, settings.seed)?;
        Ok(Self { planned: Some((first, drafts)), ..openings })
    }

    /// The number of the opening with which [`Self::drafts_for`] begins.
    pub fn first_draft(&self) -> u64 {
        self.planned.as_ref().map_or(0, |(first, _)| *first)
    }

    /// The drafts that the event of `settings` plays, in order.
    pub fn drafts_for<'a>(
        &'a self,
        settings: &'a Settings,
        context: Context<'a>,
    ) -> Result<Drafts<'a>, Error> {
        if let Some((_, drafts)) = &self.planned {
            return Ok(Box::new(drafts.iter().cloned().map(Ok)));
        }
        let all = move || self.drafts(settings.arbiter.as_ref(), context);
        if settings.reuses_openings() { Ok(repeating::repeating(all()?, all)) } else { all() }
    }

    /// All the drafts, in order. Fails if there are none, unless the run was halted.
    pub fn drafts<'a>(
        &'a self,
        arbiter: Option<&'a EngineConfig>,
        context: Context<'a>,
    ) -> Result<Drafts<'a>, Error> {
        let mut drafts = match self.unchecked_drafts(arbiter, context).map_err(Failure::into_error)
        {
            Ok(drafts) => drafts,
            Err(error) => return error.map_or_else(|| Ok(Box::new(std::iter::empty()) as _), Err),
        };
        match drafts.next() {
            Some(Err(Failure::Fatal(error))) => Err(error),
            None if !context.halt.is_set() => Err(Error::Input(format!(
                "--openings {}: every such opening is over or decided by a short tactic; \
                 use fewer plies, a file, or --openings none",
                self.identity
            ))),
            first => Ok(Box::new(first.into_iter().chain(drafts))),
        }
    }

    fn unchecked_drafts<'a>(
        &'a self,
        arbiter: Option<&'a EngineConfig>,
        context: Context<'a>,
    ) -> Result<Drafts<'a>, Failure> {
        Ok(match &self.source {
            Source::Start => Box::new(std::iter::repeat_with(|| Ok(MoveList::default()))),
            Source::File(book) => Box::new(book.openings().map(Ok)),
            Source::Random(start, plies) => {
                let random = RandomOpenings::new(start, *plies, self.seed, context.halt);
                Box::new(random.map(|history| Ok(MoveList::from(&history))))
            }
            Source::Balanced(balancer) => Box::new(balancer.drafts(context.halt).map(Ok)),
            Source::Lines(game, lines) => {
                let are_moves = lines.are_moves(game, arbiter, context)?;
                Box::new(lines.openings(are_moves).map(Ok))
            }
            Source::Listed(game, plies) => {
                arbitrated::random(game, arbiter, *plies, self.seed, context)?
            }
        })
    }

    /// Turns draft `number` into its final opening. Returns `None` if the run is halted.
    pub fn complete(&self, number: u64, draft: &MoveList, halt: &Halt) -> Option<MoveList> {
        match &self.source {
            Source::Balanced(balancer) => balancer.complete(number, draft, halt),
            _ => Some(draft.clone()),
        }
    }

    /// The number of openings, if it is below `most`. A generic game's random openings never run
    /// out.
    pub fn count_below(&self, most: usize, halt: &Halt) -> Result<Option<usize>, Error> {
        if matches!(self.source, Source::Listed(..)) {
            return Ok(None);
        }
        let context = Context { halt, log: None, stall: std::time::Duration::ZERO };
        Ok(Some(self.drafts(None, context)?.take(most).count()).filter(|&count| count < most))
    }
}

/// Tells `tally` if a journal ends because its random openings ran out. The journal does not record
/// that, so the openings are regenerated to find out.
pub fn find_end(settings: &Settings, share: Share, tally: &mut Tally) -> Result<(), Error> {
    let choice = settings.openings.parse().map_err(Error::Input)?;
    let is_drawn = matches!(choice, OpeningChoice::Random(_) | OpeningChoice::Balanced(_));
    if !is_drawn
        || settings.reuses_openings()
        || settings.block.is_some()
        || Extent::of(tally) == Extent::Whole
    {
        return Ok(());
    }
    let pairs = tally.last_index().map_or(0, |index| index / 2 + 1);
    let per_opening = tally.pairings.len() as u64;
    let wanted = (pairs + share.step).div_ceil(per_opening);
    // A real journal is never this sparse, and generating openings up to its last index could take
    // hours.
    if wanted / share.step > tally.games() + 1000 {
        return Ok(());
    }
    let plan = OpeningPlan { choice, plies: None, shuffle: false, first: None };
    let openings = Openings::new(&plan, &settings.game_spec()?, settings.seed)?;
    let found = openings.count_below(wanted as usize, &Halt::default())?.map(|it| it as u64);
    if let Some(found) = found.filter(|found| found * per_opening >= pairs) {
        tally.end_openings_at(found);
    }
    Ok(())
}
