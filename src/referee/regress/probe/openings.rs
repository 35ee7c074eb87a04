//! The positions from which probe games begin.

use std::collections::HashSet;

use crate::formats::journal::game::GameSpec;
use crate::formats::journal::settings::Settings;
use crate::referee::error::Failure;
use crate::referee::game::MoveList;
use crate::referee::openings::{OpeningChoice, OpeningPlan, Openings};
use crate::referee::process::connection::Context;

/// The maximum number of short openings. They are prefixes of longer openings, of which at most
/// this many are drawn.
const MAX_SHORT: usize = 100;
/// How many of the short openings are checked for faults and differences.
const SHORT_IN_LADDER: usize = 24;
/// How many of the match's openings are truncated at every ply, to give openings of each length.
const LADDERS: usize = 2;
/// A book's openings may be very long, and only this many of their plies count as early.
const MAX_EARLY_PLIES: usize = 40;

pub struct ProbeOpenings {
    /// The match's own first opening.
    pub first: MoveList,
    /// The number of plies that the match's openings skip.
    pub early_plies: usize,
    /// The start position, and then at least one opening of each length below `early_plies`.
    pub ladder: Vec<MoveList>,
    /// The shortest openings, beginning with the start position.
    pub short: Vec<MoveList>,
    /// Openings of about the usual length.
    pub usual: Vec<MoveList>,
}

impl ProbeOpenings {
    pub fn new(
        settings: &Settings,
        game: &GameSpec,
        openings: &Openings,
        context: Context,
    ) -> Result<Self, Failure> {
        let drafts = openings.drafts(settings.arbiter.as_ref(), context)?;
        let mut drafts = drafts.take(MAX_SHORT).collect::<Result<Vec<_>, _>>()?;
        let complete = |(number, draft)| openings.complete(number, draft, context.halt);
        let mut long: Vec<MoveList> =
            (0..).zip(&drafts).take(LADDERS).filter_map(complete).collect();
        let first = long.first().ok_or(Failure::Halted)?.clone();

        if game.board().is_some() {
            // A book may have few distinct first moves, and its fens do not give the moves that led
            // to them.
            let choice = OpeningChoice::Random(None);
            let plan = OpeningPlan { choice, plies: None, shuffle: false, first: None };
            let random = Openings::new(&plan, game, settings.seed)?;
            if let Ok(random) = random.drafts(None, context) {
                drafts = random.take(MAX_SHORT).collect::<Result<_, _>>()?;
            }
            if first.fen.is_some() {
                long = drafts.iter().take(LADDERS).cloned().collect();
            }
        }
        let early_plies =
            long.iter().map(|it| it.moves.len()).max().unwrap_or(0).min(MAX_EARLY_PLIES);
        let count = MAX_SHORT.min(settings.games as usize / 4).max(1);
        let short = prefixes(&drafts, early_plies, count);
        let mut ladder = prefixes(&long, early_plies, usize::MAX);
        let mut more = prefixes(&drafts, early_plies, SHORT_IN_LADDER);
        more.retain(|opening| !ladder.contains(opening));
        ladder.extend(more);
        Ok(Self { first, early_plies, ladder, short, usual: drafts })
    }
}

/// The start position and up to `most` distinct beginnings of `openings`, shortest first.
fn prefixes(openings: &[MoveList], below_plies: usize, most: usize) -> Vec<MoveList> {
    let cut = (0..below_plies).flat_map(|plies| {
        let long_enough = openings.iter().filter(move |it| it.moves.len() >= plies);
        long_enough.map(move |it| MoveList { fen: it.fen.clone(), moves: it.moves[..plies].into() })
    });
    let mut seen = HashSet::new();
    let all = std::iter::once(MoveList::default()).chain(cut);
    all.filter(|opening| seen.insert(opening.clone())).take(most).collect()
}
