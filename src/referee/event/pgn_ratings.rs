//! `ratings` from PGN files. Only the players and the results are read, so any game will do.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::rating_list::choose_engines;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::game::GameSpec;
use crate::formats::journal::settings::{Event, MAX_GAMES, Settings};
use crate::formats::pgn::{self, Played};
use crate::formats::{Source, Stream};
use crate::referee::console::warn;
use crate::referee::error::Error;
use crate::referee::report::{Anchor, Ending, Outputs, Reports, Summary};
use crate::referee::results::tally::Tally;
use crate::referee::results::verdict::Extent;
use crate::rules::Side;

/// How much of a file is searched for its first tag.
const HEAD_BYTES: usize = 4096;

/// Whether the file is PGN, by its name or by its first lines.
pub fn is_pgn(path: &Path) -> bool {
    let has_tags = |mut stream: Stream| {
        let mut head = String::new();
        while head.len() < HEAD_BYTES && matches!(stream.read_lines(&mut head), Ok(true)) {}
        pgn::has_tags(&head)
    };
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("pgn"))
        || (path.is_file() && Stream::open(path).is_ok_and(has_tags))
}

/// Rates the players of `files`, except those named in `without`.
pub fn rate(
    files: &[PathBuf],
    anchor: Option<Anchor>,
    without: &[String],
    outputs: &Outputs,
) -> Result<(), Error> {
    if let Some(other) = files.iter().find(|path| !is_pgn(path)) {
        let advice = "give either journals or PGN files";
        return Err(Error::Input(format!("{} is not PGN; {advice}", other.display())));
    }
    if outputs.0.iter().any(|(kind, _)| kind.flag == "pgn") {
        return Err(Error::input(
            "--pgn needs journals, since the moves of PGN files are not read",
        ));
    }
    let (names, games) = read(files)?;
    let engine = |name: &String| EngineConfig { name: name.clone(), ..EngineConfig::default() };
    let mut settings = Settings {
        game: GameSpec::Generic(None).to_string(),
        games: MAX_GAMES,
        engines: names.iter().map(engine).collect(),
        ..Settings::new(Event::RatingList, 0)
    };
    choose_engines(&mut settings, anchor.as_ref(), without)?;
    let place = |name: &String| settings.engines.iter().position(|engine| engine.name == *name);
    let places: Vec<Option<usize>> = names.iter().map(place).collect();
    let pairings: HashMap<[usize; 2], usize> = settings.pairings().into_iter().zip(0..).collect();
    let mut tally = Tally::new(&settings);
    for Game { players, half_points } in games {
        match players.map(|player| places[player]) {
            [Some(white), Some(black)] if white < black => {
                tally.add_unpaired(pairings[&[white, black]], half_points);
            }
            [Some(white), Some(black)] => {
                tally.add_unpaired(pairings[&[black, white]], 2 - half_points);
            }
            _ => {}
        }
    }
    let reports = Reports::new(outputs, outputs.console(), &settings)?;
    let summary = Summary::anchored(&settings, &tally, Extent::Whole, anchor);
    Ending::new(summary, reports, None).publish().1
}

struct Game {
    /// The indices of White and Black among the names. They differ.
    players: [usize; 2],
    /// White's score, from 0 to 2.
    half_points: u8,
}

/// The players' names, in the order in which they appear, and the games that can be rated.
fn read(files: &[PathBuf]) -> Result<(Vec<String>, Vec<Game>), Error> {
    let (mut names, mut places, mut games) = (Vec::new(), HashMap::new(), Vec::new());
    let mut seen = HashSet::new();
    for path in files {
        if path.canonicalize().is_ok_and(|file| !seen.insert(file)) {
            warn(format_args!("{} is given twice, but its games count once", path.display()));
            continue;
        }
        let source = Source::open_with_latin1(path).map_err(Error::input)?;
        let mut left_out = 0u64;
        let take = |Played { white, black, result }| {
            let is_named = |name: &String| !["", "?"].contains(&name.as_str());
            let (Some(result), true) =
                (result, white != black && is_named(&white) && is_named(&black))
            else {
                left_out += 1;
                return;
            };
            let players = [white, black].map(|name| {
                *places.entry(name).or_insert_with_key(|name| {
                    names.push(name.clone());
                    names.len() - 1
                })
            });
            games.push(Game { players, half_points: result.half_points(Side::First) });
        };
        let name = source.name();
        pgn::read_results(source.text(), take)
            .map_err(|(line, cause)| Error::Input(format!("{name}:{line}: {cause}")))?;
        if left_out > 0 {
            warn(format_args!(
                "{name}: games left out, for want of a result or of two different names: {left_out}"
            ));
        }
    }
    Ok((names, games))
}
