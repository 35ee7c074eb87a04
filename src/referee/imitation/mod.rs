//! Reports an event in the lines and the PGN of fastchess or cutechess-cli, for the scripts that
//! read them. The first player is called White in every game.

mod standings;

use std::io::{self, Write};
use std::time::Instant;

use clap::ValueEnum;

use super::console::{Console, warn};
use super::error::Error;
use super::results::tally::{PairingTally, Tally};
use crate::formats::journal::record::{GameRecord, Reason};
use crate::formats::journal::settings::Settings;
use crate::formats::pgn::{self, Detail, Labels};
use crate::output::Output;
use crate::rules::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Runner {
    Fastchess,
    Cutechess,
}

/// Whose output is imitated, and how much of it.
#[derive(Clone)]
pub struct Imitation {
    pub runner: Runner,
    pub console: Console,
    /// The standings are printed after this many of fastchess's pairs or cutechess's games. With 0,
    /// they are printed only at the end.
    pub rating_interval: u64,
    /// cutechess's score is printed after this many games.
    pub score_interval: u64,
    pub pgn: Option<PgnOut>,
}

/// A PGN file to which each game is added as it ends.
#[derive(Clone)]
pub struct PgnOut {
    pub output: Output,
    pub appends: bool,
    pub detail: Detail,
    pub event: Option<String>,
    pub site: Option<String>,
}

impl PgnOut {
    /// Opens the file so that the next game begins on a line of its own.
    fn open(&self) -> io::Result<Box<dyn Write + Send>> {
        let mut file = self.output.open(self.appends)?;
        if self.output.ends_within_a_line() {
            file.write_all(b"\n\n")?;
        }
        Ok(file)
    }
}

/// The imitation of one running event.
pub struct Imitator<'a> {
    terms: &'a Imitation,
    settings: &'a Settings,
    pgn: Option<(&'a PgnOut, Box<dyn Write + Send>)>,
    began: Instant,
    /// How many rating intervals had passed when the standings were last printed.
    intervals_shown: u64,
}

impl<'a> Imitator<'a> {
    pub fn new(terms: &'a Imitation, settings: &'a Settings) -> Result<Self, Error> {
        let open = |pgn: &'a PgnOut| {
            pgn.open().map(|file| (pgn, file)).map_err(|it| pgn.output.failure(it))
        };
        let pgn = terms.pgn.as_ref().map(open).transpose()?;
        Ok(Self { terms, settings, pgn, began: Instant::now(), intervals_shown: 0 })
    }

    /// `places` are the indices of the first and the second player in `Settings::engines`.
    pub fn game_began(&self, index: u64, places: [usize; 2]) {
        let [first, second] = places.map(|place| &self.settings.engines[place].name);
        let (number, games) = (index + 1, 2 * self.settings.total_pairs());
        self.terms
            .console
            .say(format_args!("Started game {number} of {games} ({first} vs {second})"));
    }

    /// Reports the game that `tally` has just counted.
    pub fn game_ended(&mut self, record: &GameRecord, tally: &Tally) -> Result<(), Error> {
        let Imitation { runner, console, rating_interval, score_interval, .. } = *self.terms;
        let GameRecord { index, first, second, .. } = record;
        let (number, result, ending) = (index + 1, pgn::result(record), ending(record));
        console.say(format_args!(
            "Finished game {number} ({first} vs {second}): {result} {{{ending}}}"
        ));
        let is_last = tally.games() == self.settings.planned_games() || tally.test_has_ended();
        if runner == Runner::Cutechess && (is_last || tally.games().is_multiple_of(score_interval))
        {
            standings::score(self.settings, tally).into_iter().for_each(|line| console.say(line));
        }
        let played = match runner {
            Runner::Fastchess => tally.pairings.iter().map(|it| it.pairs.pairs()).sum(),
            Runner::Cutechess => tally.games(),
        };
        let intervals = played.checked_div(rating_interval).unwrap_or(0);
        if intervals > self.intervals_shown && !is_last {
            self.intervals_shown = intervals;
            console.say(standings::standings(runner, self.settings, tally));
        }
        self.write_pgn(record, &ending)
    }

    fn write_pgn(&mut self, record: &GameRecord, ending: &str) -> Result<(), Error> {
        let Some((terms, file)) = &mut self.pgn else { return Ok(()) };
        let labels = Labels {
            event: terms.event.as_deref(),
            site: terms.site.as_deref(),
            round: Some(record.index / 2 + 1),
            ending: Some(ending),
            detail: terms.detail,
            commits: None,
        };
        // One write for each game keeps apart the games of runs that share the file.
        let mut text = Vec::new();
        pgn::write_labelled(&mut text, &self.settings.game, record, labels)
            .and_then(|()| file.write_all(&text))
            .map_err(|cause| terms.output.failure(cause).into())
    }

    pub fn conclude(&self, tally: &Tally) {
        let Imitation { runner, console, .. } = *self.terms;
        if tally.games() > 0 {
            console.say(standings::standings(runner, self.settings, tally));
        }
        if tally.pairings.iter().any(PairingTally::is_repetitive) {
            warn("these standings count repeated pairs, so their Elo is not to be trusted");
        }
        if runner == Runner::Fastchess {
            standings::decision(tally).into_iter().for_each(|line| console.say(line));
        }
        console.say("Finished match");
        if runner == Runner::Fastchess {
            let seconds = self.began.elapsed().as_secs();
            let [hours, minutes, seconds] = [seconds / 3600, seconds / 60 % 60, seconds % 60];
            console.say(format_args!(
                "Total Time: {hours:02}:{minutes:02}:{seconds:02} (hours:minutes:seconds)"
            ));
        }
    }
}

/// How the game ended. Scripts count faults by these words.
fn ending(record: &GameRecord) -> String {
    let (loser, winner) = match record.loser() {
        Some(Side::First) => ("White", "Black"),
        Some(Side::Second) => ("Black", "White"),
        None if record.reason == Reason::Adjudication => return "Draw by adjudication".to_owned(),
        None => return "Draw".to_owned(),
    };
    match record.reason {
        Reason::Rules => format!("{winner} wins"),
        Reason::Adjudication => format!("{winner} wins by adjudication"),
        Reason::Resign => format!("{loser} resigns"),
        Reason::IllegalMove => format!("{loser} makes an illegal move"),
        Reason::Timeout => format!("{loser} loses on time"),
        Reason::Stall => format!("{loser}'s connection stalls"),
        Reason::Crash | Reason::Memory => format!("{loser} disconnects"),
    }
}
