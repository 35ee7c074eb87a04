//! Requests moves in ways that the match does not: from a fen, to a fixed depth, with many more
//! nodes, and with other options.
//!
//! The new build must not forfeit where the base does not. If its play differs only under one of
//! these requests, the match has not tested the change.

use std::collections::BTreeMap;

use super::Findings;
use super::long_search::LongSearch;
use super::table::{BASE, NEW, Prober, Terms};
use crate::formats::journal::engine::{Limits, Proto};
use crate::formats::journal::preflight::{Statement, Topic};
use crate::formats::journal::record::GameRecord;
use crate::protocol::native::OptionKind;
use crate::referee::error::{Error, Failure};
use crate::referee::event::roll_call::list_options;
use crate::referee::game::MoveList;

/// How many plies are played to try each way of requesting moves.
const PLIES: usize = 4;
/// How many openings each way of requesting moves is tried from.
const OPENINGS: usize = 8;
const DEPTH: u32 = 3;
/// Options that are not varied, since they concern the machine and not the play.
const RESOURCE_OPTIONS: [&str; 4] = ["hash", "threads", "seed", "multipv"];
const MAX_OPTION_RANGE: i128 = 10_000;

type Options = Vec<(String, String)>;

/// One way of requesting moves, such as from a fen or to a fixed depth.
#[derive(Clone)]
struct Form {
    /// Completes "new played", as in "from fens".
    phrase: String,
    /// The flags that would make a match request moves in this way.
    flags: String,
    limits: Limits,
    options: Options,
    is_fen: bool,
}

pub struct OtherForms<'a> {
    pub prober: Prober<'a>,
    pub openings: &'a [MoveList],
    pub long_search: LongSearch<'a>,
}

impl OtherForms<'_> {
    pub fn examine(&self, findings: &mut Findings) -> Result<(), Failure> {
        let mut tried = Vec::new();
        for form in self.forms()? {
            if !findings.is_faulty() && self.compare(&form, findings)? {
                tried.push(form.phrase);
            }
        }
        if !findings.is_faulty() {
            tried.extend(self.long_search.examine(findings)?);
        }
        if !tried.is_empty() && !findings.is_faulty() {
            findings.hold(format!("new also played {}.", tried.join("; ")));
        }
        Ok(())
    }

    /// The way in which the match itself requests moves.
    fn usual(&self) -> Form {
        let engine = &self.prober.settings.engines[NEW];
        let (phrase, flags) = Default::default();
        Form {
            phrase,
            flags,
            limits: engine.limits,
            options: engine.options.clone(),
            is_fen: false,
        }
    }

    fn forms(&self) -> Result<Vec<Form>, Failure> {
        let usual = self.usual();
        let form = |phrase: &str, flags: &str| Form {
            phrase: phrase.into(),
            flags: flags.into(),
            ..usual.clone()
        };
        let mut forms = Vec::new();
        if self.prober.game.board().is_some() && self.prober.supports(usual.limits, true) {
            let flags = "--openings and a file that `plyline-referee openings` writes";
            forms.push(Form { is_fen: true, ..form("from fens", flags) });
        }
        // The match's own limit stays, so that an engine which ignores the depth still answers.
        let limits = Limits { depth: Some(DEPTH), ..usual.limits };
        if usual.limits.depth.is_none() && self.prober.supports(limits, false) {
            let setting = format!("depth={DEPTH}");
            forms.push(Form {
                limits,
                ..form(&format!("with {setting}"), &format!("--each {setting}"))
            });
        }
        if matches!(
            self.prober.settings.engines[NEW].proto,
            Proto::Plyline | Proto::Ugi | Proto::Uci
        ) {
            let [new, base] = [self.numeric_options(NEW)?, self.numeric_options(BASE)?];
            // The user's other options may be needed for the engine to play at all.
            let mut options = usual.options.clone();
            options.retain(|(name, _)| !new.keys().any(|listed| listed.eq_ignore_ascii_case(name)));
            if options != usual.options {
                let flags = "no option. settings";
                forms.push(Form {
                    options: options.clone(),
                    ..form("with its options at their defaults", flags)
                });
            }
            let shared = new.iter().filter(|&(name, spin)| base.get(name) == Some(spin));
            let moved: Options = (1..)
                .zip(shared)
                .map(|(place, (name, &spin))| (name.clone(), moved(spin, place)))
                .collect();
            if !moved.is_empty() {
                options.extend(moved);
                let flags = "--each option.NAME=VALUE for each option";
                forms.push(Form { options, ..form("with its options set to other values", flags) });
            }
        }
        Ok(forms)
    }

    /// The default, minimum and maximum of each numeric option of `build`.
    fn numeric_options(&self, build: usize) -> Result<BTreeMap<String, [i128; 3]>, Failure> {
        let mut options = BTreeMap::new();
        list_options(&self.prober.settings.engines[build], self.prober.context, |option| {
            let is_resource =
                RESOURCE_OPTIONS.iter().any(|it| option.name.eq_ignore_ascii_case(it));
            if let OptionKind::Spin { default, min, max } = option.kind
                && !is_resource
                && (min..=max).contains(&default)
                && max.checked_sub(min).is_some_and(|range| range <= MAX_OPTION_RANGE)
            {
                options.insert(option.name.to_owned(), [default, min, max]);
            }
        })?;
        Ok(options)
    }

    /// Compares the builds under `form`. Returns false if the base does not support it.
    fn compare(&self, form: &Form, findings: &mut Findings) -> Result<bool, Failure> {
        let new = self.play(NEW, form)?;
        let usual_of = |build| self.play(build, &self.usual()).map(|games| lines(&games));
        if form.is_fen && forfeit(&new).is_none() && lines(&new) == usual_of(NEW)? {
            return Ok(true);
        }
        let base = self.play(BASE, form)?;
        // An engine that supports fens plays the same from a fen as from the moves that lead to it.
        if forfeit(&base).is_some() || (form.is_fen && lines(&base) != usual_of(BASE)?) {
            return Ok(false);
        }
        if forfeit(&new).is_some() {
            if let Some(game) = forfeit(&self.play(NEW, form)?) {
                findings.convict(
                    form.phrase.clone(),
                    game.reason,
                    game.fault.clone().unwrap_or_default(),
                );
            }
        } else if form.is_fen && self.is_clearly_weaker_from_fens()? {
            let text = "new plays clearly worse than base when a position is given as a fen.";
            findings.add(Statement::against(Topic::Coverage, text));
        } else if lines(&new) != lines(&base)
            && lines(&base) == lines(&self.play(BASE, form)?)
            && self.is_heeded_by_base(form, &base)?
        {
            findings.note_untested(&form.phrase, &form.flags);
        }
        Ok(true)
    }

    /// Whether the base's `games` show that `form` affects it. If the base ignores `form`, the new
    /// build may respond to it in any way.
    fn is_heeded_by_base(&self, form: &Form, games: &[GameRecord]) -> Result<bool, Failure> {
        let mut control = self.usual();
        if form.is_fen || form.options.len() < control.options.len() {
            return Ok(true);
        }
        if form.limits != control.limits {
            control.limits.depth = Some(1);
        }
        Ok(lines(games) != lines(&self.play(BASE, &control)?))
    }

    fn is_clearly_weaker_from_fens(&self) -> Result<bool, Failure> {
        let pairs = self.prober.play_pairs(None, &self.as_fens(self.openings)?, |_| false)?;
        Ok(self.prober.is_clearly_weaker(&pairs))
    }

    /// A few short games of `build` against itself. They stop at the first forfeit.
    fn play(&self, build: usize, form: &Form) -> Result<Vec<GameRecord>, Failure> {
        let openings = &self.openings[..self.openings.len().min(OPENINGS)];
        let openings = if form.is_fen { self.as_fens(openings)? } else { openings.to_vec() };
        let longest = openings.iter().map(|opening| opening.moves.len()).max().unwrap_or(0);
        let mut settings = self.prober.settings.clone();
        settings.engines[build].options.clone_from(&form.options);
        let terms = Terms {
            limits: Some(form.limits),
            max_plies: Some(longest + PLIES),
            ..Terms::self_play(build)
        };
        let prober = Prober { settings: &settings, concurrency: 1, ..self.prober };
        let games = prober.play_all(terms, &openings, |game| game.offender().is_some())?;
        Ok(games.into_iter().flatten().collect())
    }

    fn as_fens(&self, openings: &[MoveList]) -> Result<Vec<MoveList>, Error> {
        let start = self.prober.game.required_board("a fen").map_err(Error::Input)?;
        let as_fen = |opening: &MoveList| {
            let fen = opening.replay(start).map_err(Error::Input)?.board().fen();
            Ok(MoveList { fen: Some(fen), moves: Vec::new() })
        };
        openings.iter().map(as_fen).collect()
    }
}

/// A value near the default. The offset depends on the option's index `place`, so that an engine
/// which confuses two options is detected.
fn moved([default, min, max]: [i128; 3], place: i128) -> String {
    let step = ((max - min) / 20).max(1) * (1 + place % 5);
    let value = if default + step <= max { default + step } else { (default - step).max(min) };
    value.to_string()
}

fn forfeit(games: &[GameRecord]) -> Option<&GameRecord> {
    games.iter().find(|game| game.offender().is_some())
}

/// The first moves that the engine itself made in each game.
fn lines(games: &[GameRecord]) -> Vec<Vec<String>> {
    let line =
        |game: &GameRecord| game.moves[game.opening_plies..].iter().take(PLIES).cloned().collect();
    games.iter().map(line).collect()
}
