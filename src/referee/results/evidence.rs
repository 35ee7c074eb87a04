//! The evidence behind a verdict, gathered in one place.
//!
//! A gate passes only if every statement here holds. Each report prints them all.

use super::sample::Sample;
use super::speed::Speeds;
use super::tally::Tally;
use super::verdict::Extent;
use crate::formats::journal::preflight::{Statement, Topic};
use crate::formats::journal::record::Reason;
use crate::formats::journal::settings::Settings;
use crate::stats::{LEAST_PAIRS, Sprt};

/// Lists the evidence that a match's gates have and the evidence that they lack. An event without
/// gates has only the statements that `regress` made before play.
pub fn gather(settings: &Settings, tally: &Tally, extent: Extent) -> Vec<Statement> {
    let mut statements = Vec::new();
    if let Some(preflight) = &settings.preflight {
        statements.extend_from_slice(&preflight.statements);
        if tally.shows_no_change() {
            statements.extend_from_slice(&preflight.if_identical);
        }
        if preflight.stops_match() {
            return statements;
        }
    }
    if settings.is_gated() {
        let [first, second] = [0, 1].map(|place| settings.engines[place].name.as_str());
        let facts = Match { settings, tally, sample: &tally.sample, first, second };
        statements.extend(facts.mixed_builds());
        statements.extend(facts.hidden_slowdown());
        statements.push(facts.games());
        statements.push(facts.gate(extent));
    }
    statements.sort_by_key(|statement| statement.topic);
    statements
}

struct Match<'a> {
    settings: &'a Settings,
    tally: &'a Tally,
    sample: &'a Sample,
    /// The engines' names.
    first: &'a str,
    second: &'a str,
}

impl Match<'_> {
    fn mixed_builds(&self) -> Option<Statement> {
        let text = "The games mix builds of an engine. Play the match again or, if they are one \
                    program compiled twice, add --same-builds.";
        (self.tally.mixes_builds() && !self.settings.same_builds)
            .then(|| Statement::missing(Topic::Builds, text))
    }

    fn hidden_slowdown(&self) -> Option<Statement> {
        let Self { settings, tally, first, second, .. } = *self;
        let times = Speeds { settings, tally }.hidden_slowdown()?;
        let text = format!(
            "{first} takes {times:.1} times as long as {second} without playing better, \
             and games limited by nodes or depth cannot show what that costs. Play on a clock, \
             as with --each tc=2+0.02, or allow more CPU time with --max-slowdown."
        );
        Some(Statement::missing(Topic::Coverage, text))
    }

    /// Whether the games that count were finished, differ, and were judged by the rules.
    fn games(&self) -> Statement {
        let Self { sample, first, second, .. } = *self;
        let (pairs, distinct, void) =
            (sample.pairs.pairs(), sample.distinct.pairs(), sample.void_pairs);
        let is_no_change = self.tally.shows_no_change();
        let missing = |text: String| Statement::missing(Topic::Games, text);
        if sample.is_all_forfeits() && self.tally.engines[0].faults > 0 {
            return missing(format!(
                "No game was finished: both engines forfeit. {}",
                self.likely_cause()
            ));
        }
        if sample.is_mostly_void() {
            return missing(format!(
                "{second} cannot be measured against: it forfeited in {void} of {} pairs, and \
                 forfeits are no evidence of strength. {}",
                void + pairs,
                self.likely_cause()
            ));
        }
        if sample.unchecked_games > 0 && !is_no_change {
            return missing(format!(
                "Nobody checked that the moves of {first} were legal. Give an --arbiter that \
                 answers `query moves`, or have {second} answer it."
            ));
        }
        if self.tally.engines.iter().all(|engine| engine.times.moves + engine.faults == 0)
            && sample.cut_off_games > 0
        {
            return missing(
                "--max-plies is no longer than the openings, so no engine made a move.".to_owned(),
            );
        }
        if 10 * sample.cut_off_games > 9 * 2 * pairs {
            return missing(format!(
                "--max-plies ended {} of the {} games unfinished. Raise it, or leave it out.",
                sample.cut_off_games,
                2 * pairs
            ));
        }
        if 2 * distinct < pairs && distinct < LEAST_PAIRS && !is_no_change {
            return missing(format!(
                "Only {distinct} of the {pairs} pairs differ, and a repeat is no new evidence. \
                 Use more varied openings."
            ));
        }
        let left_out = match void {
            0 => String::new(),
            _ => format!(" Left out, because {second} forfeited in them: {void}."),
        };
        let judge = match (&self.settings.arbiter, sample.unchecked_games) {
            _ if self.settings.game_spec().is_ok_and(|game| game.board().is_some()) => {
                "The referee checked every move."
            }
            (_, 1..) => "The engines made the same moves, so none needed checking.",
            (Some(_), 0) => "The moves were checked against the arbiter's or the opponent's list.",
            (None, 0) => "The moves were checked against the opponent's list.",
        };
        let text =
            format!("Pairs that count: {pairs}, {distinct} of them distinct.{left_out} {judge}");
        Statement::holds(Topic::Games, text)
    }

    fn likely_cause(&self) -> String {
        let reason = self.tally.engines[1].first_fault.as_ref().map(|fault| fault.reason);
        let limits = self.settings.engines[1].limits.as_settings().join(" ");
        likely_cause(reason.unwrap_or(Reason::Crash), &limits)
    }

    /// Describes the gates. If the engines play identically and a gate requires a gain, the
    /// statement counts against the first engine.
    fn gate(&self, extent: Extent) -> Statement {
        let gates = &self.settings.gates;
        let sprt = gates.sprt.map(|Sprt { elo0, elo1, model, .. }| {
            format!("an SPRT of {elo0} against {elo1} {model} Elo")
        });
        let score = gates.min_score.map(|score| {
            let sure = if gates.min_score_by_interval { ", with 95% confidence" } else { "" };
            format!("a score of at least {:.2} %{sure}", 100.0 * score)
        });
        let speed = gates.max_slowdown.map(|most| format!("at most {most} % more CPU time a move"));
        let is_audited = self.settings.preflight.as_ref().is_some_and(|it| it.audit);
        let audit = is_audited.then(|| "an audit for blunders".to_owned());
        let alike =
            (gates.pass_identical && !gates.judge_strength()).then(|| "identical play".to_owned());
        let all: Vec<String> = [sprt, score, alike, audit, speed].into_iter().flatten().collect();
        let asked = format!("The gate asks for {}.", all.join(", and "));

        if self.tally.shows_no_change() {
            return if gates.accept_equal_strength() {
                Statement::holds(Topic::Gate, format!("{asked} An equal engine meets that."))
            } else {
                let text = format!(
                    "{asked} The engines play alike, and an equal engine does not meet that."
                );
                Statement::against(Topic::Gate, text)
            };
        }
        if gates.pass_identical && !gates.judge_strength() {
            let pairing = &self.tally.pairings[0];
            let lack = if extent == Extent::Whole || pairing.identical_pairs < pairing.pairs.pairs()
            {
                "The engines do not play alike; add --sprt or --min-score to judge them."
            } else {
                "The games that would show it are missing."
            };
            return Statement::missing(Topic::Gate, format!("{asked} {lack}"));
        }
        Statement::holds(Topic::Gate, asked)
    }
}

/// Advice for an engine that repeatedly forfeits for this `reason`, under these `limits`.
pub fn likely_cause(reason: Reason, limits: &str) -> String {
    match reason {
        Reason::Stall => format!(
            "The likely cause is an engine that does not obey {limits}, or does not flush its \
             output; give it a limit that it knows, such as --each movetime=100."
        ),
        Reason::Timeout => format!(
            "The likely cause is that {limits} is too short for it, or that it does not obey that \
             limit; allow more time, or give it another limit."
        ),
        Reason::IllegalMove => {
            "The likely cause is an engine of another game or notation; look at --game and proto=."
                .to_owned()
        }
        Reason::Memory => "The likely cause is that memory= is too low for it.".to_owned(),
        _ => format!(
            "The likely cause is a crash when it is asked to search with {limits}; the console \
             shows its standard error."
        ),
    }
}
