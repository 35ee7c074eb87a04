//! `ratings`: one rating table from any journals of one game.
//!
//! The games are renumbered as one round robin among all the entries, in which most pairings may be
//! unplayed. That lets a rating list use a tournament's tally and reports.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::entrants::{Source, name_entrants};
use crate::formats::journal::Reader;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::{Event, MAX_GAMES, Settings};
use crate::referee::console::warn;
use crate::referee::error::Error;
use crate::referee::report::{Anchor, Ending, Outputs, Reports, Summary};
use crate::referee::results::tally::{Tally, hash};
use crate::referee::results::verdict::Extent;

const MAX_NAMES: usize = 512;

/// A pair's number in the combined list, and a hash of each of its games.
type CountedPair = (u64, [Option<u64>; 2]);

/// Renumbers games for the combined list, and recognises a game that two journals both hold.
struct List {
    places: HashMap<String, usize>,
    pairings: HashMap<[usize; 2], u64>,
    /// The pairs counted so far, by a hash of their pairing, opening, seed and place in the
    /// journal.
    pairs: HashMap<u64, Vec<CountedPair>>,
    /// How often each pairing has played each opening.
    uses: HashMap<(u64, u64), u64>,
    /// The number given to each (opening, repetition count), so that a repeated opening gets a new
    /// number.
    openings: HashMap<(u64, u64), u64>,
}

/// Rates the engines of `journals`, except those named in `without`.
pub fn rate(
    journals: &[PathBuf],
    anchor: Option<Anchor>,
    without: &[String],
    same_builds: bool,
    outputs: &Outputs,
) -> Result<(), Error> {
    let sources = journals.iter().map(|path| read_source(path)).collect::<Result<Vec<_>, _>>()?;
    let entrants = name_entrants(&sources, same_builds);
    let mut settings = gather_engines(journals, sources, &entrants.names)?;
    settings.same_builds |= entrants.are_merged;
    choose_engines(&mut settings, anchor.as_ref(), without)?;
    let mut list = List::new(&settings);
    let mut tally = Tally::new(&settings);
    let mut reports = Reports::new(outputs, outputs.console(), &settings)?;
    for (path, names) in journals.iter().zip(&entrants.names) {
        list.read(path, names, |record| tally.add(record).map(|()| reports.add(record)))?;
    }
    tally.close();
    // A rating list has no gate, so allow every fault.
    settings.gates.max_faults = tally.engines.iter().map(|engine| engine.faults).sum();
    settings.engines.iter_mut().for_each(|engine| engine.max_faults = None);
    let summary = Summary::anchored(&settings, &tally, Extent::Whole, anchor);
    Ending::new(summary, reports, None).publish().1
}

/// Leaves out the engines named in `without`, and checks that the rest can be rated.
pub(super) fn choose_engines(
    settings: &mut Settings,
    anchor: Option<&Anchor>,
    without: &[String],
) -> Result<(), Error> {
    let names: Vec<&String> = settings.engines.iter().map(|engine| &engine.name).collect();
    if let Some(name) =
        without.iter().chain(anchor.map(|it| &it.name)).find(|it| !names.contains(it))
    {
        return Err(Error::Input(format!("no engine is named {name:?}; the files have {names:?}")));
    }
    if anchor.is_some_and(|anchor| without.contains(&anchor.name)) {
        return Err(Error::input("the anchor cannot be left out"));
    }
    settings.engines.retain(|engine| !without.contains(&engine.name));
    if !(2..=MAX_NAMES).contains(&settings.engines.len()) {
        let count = settings.engines.len();
        return Err(Error::Input(format!(
            "a rating list has 2 to {MAX_NAMES} engines, not {count}"
        )));
    }
    Ok(())
}

fn read_source(path: &Path) -> Result<Source, Error> {
    let mut reader = Reader::open(path, drop)?;
    Ok(Source { settings: reader.required_settings()?, builds: reader.first_builds })
}

/// Builds the rating list's settings. Each entry's settings come from the last journal that has it.
fn gather_engines(
    journals: &[PathBuf],
    sources: Vec<Source>,
    names: &[Vec<String>],
) -> Result<Settings, Error> {
    let mut list = Settings { games: MAX_GAMES, ..Settings::new(Event::RatingList, 0) };
    let mut differing = BTreeSet::new();
    for (at, Source { settings, .. }) in sources.into_iter().enumerate() {
        let (game, name) = (settings.game_spec()?.to_string(), journals[at].display());
        if settings.event == Event::Tune {
            return Err(Error::Input(format!("{name} is of a tuning run, whose engines change")));
        }
        if at > 0 && game != list.game {
            let first = journals[0].display();
            return Err(Error::Input(format!(
                "{name} is of {game}, but {first} is of {}",
                list.game
            )));
        }
        list.game = game;
        list.started = list.started.into_iter().chain(settings.started).min();
        list.same_builds |= settings.same_builds;
        for (mut engine, name) in settings.engines.into_iter().zip(&names[at]) {
            engine.name.clone_from(name);
            match list.engines.iter_mut().find(|known| known.name == engine.name) {
                Some(known) => {
                    let differences = [
                        (known.limits != engine.limits, "limits"),
                        (known.command != engine.command, "commands"),
                    ];
                    differing.extend(
                        differences.iter().filter(|it| it.0).map(|it| (engine.name.clone(), it.1)),
                    );
                    *known = engine;
                }
                None => list.engines.push(engine),
            }
        }
    }
    for (name, what) in differing {
        warn(format_args!(
            "{name} has different {what} in different journals, and is rated as one; name= tells engines apart"
        ));
    }
    Ok(list)
}

impl List {
    fn new(settings: &Settings) -> Self {
        Self {
            places: settings.engines.iter().map(|engine| engine.name.clone()).zip(0..).collect(),
            pairings: settings.pairings().into_iter().zip(0..).collect(),
            pairs: HashMap::new(),
            uses: HashMap::new(),
            openings: HashMap::new(),
        }
    }

    /// Passes each game that is not yet in the list to `count`, renumbered and with the entries'
    /// `names`.
    fn read(
        &mut self,
        path: &Path,
        names: &[String],
        mut count: impl FnMut(&GameRecord) -> Result<(), String>,
    ) -> Result<(), Error> {
        let mut reader = Reader::open(path, warn)?;
        let settings = reader.required_settings()?;
        // A tally of this journal alone makes the same checks as `report` does.
        let (mut own, mut builds) = (Tally::new(&settings), None);
        while let Some(mut record) = reader.next_game()? {
            own.add(&record).map_err(|cause| reader.error(cause))?;
            builds = record.builds.take().map(|it| self.place_builds(it, names)).or(builds);
            for name in [&mut record.first, &mut record.second] {
                if let Some(place) = settings.engines.iter().position(|it| it.name == *name) {
                    name.clone_from(&names[place]);
                }
            }
            if let Some(index) = self.renumber(&record, &settings) {
                count(&GameRecord { index, builds: builds.take(), ..record })
                    .map_err(|it| reader.error(it))?;
            }
        }
        Ok(())
    }

    fn place_builds(&self, builds: Vec<String>, names: &[String]) -> Vec<String> {
        let mut placed = vec![String::new(); self.places.len()];
        for (name, build) in names.iter().zip(builds) {
            if let Some(&place) = self.places.get(name) {
                placed[place] = build;
            }
        }
        placed
    }

    /// The game's index in the combined list. `None` if one of its engines is left out, or if the
    /// same game has already been counted from another journal.
    fn renumber(&mut self, record: &GameRecord, settings: &Settings) -> Option<u64> {
        let (&first, &second) =
            self.places.get(&record.first).zip(self.places.get(&record.second))?;
        let pairing = *self.pairings.get(&[first.min(second), first.max(second)])?;
        let colour = usize::from((first > second) != record.has_swapped());
        let opening = hash((&record.fen, record.shared_opening()));
        let seed = settings.openings_in_file().map_or(settings.seed, |_| 0);
        let place = record.index / 2 / settings.pairing_count();
        let known = self.pairs.entry(hash((pairing, opening, seed, place))).or_default();
        let game = Some(hash((&record.moves, record.loser().map(|side| side.index()))));
        if known.iter().any(|(_, games)| games[colour] == game) {
            return None;
        }
        let at = known.iter().position(|(_, games)| games[colour].is_none()).unwrap_or_else(|| {
            let uses =
                self.uses.entry((pairing, opening)).and_modify(|uses| *uses += 1).or_default();
            let next = self.openings.len() as u64;
            let number = *self.openings.entry((opening, *uses)).or_insert(next);
            known.push((number * self.pairings.len() as u64 + pairing, [None; 2]));
            known.len() - 1
        });
        known[at].1[colour] = game;
        Some(2 * known[at].0 + colour as u64)
    }
}
