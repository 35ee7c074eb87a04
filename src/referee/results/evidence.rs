//! The evidence behind a verdict, gathered in one place.
//!
//! A gate passes only if every statement here holds. Each report prints them all.

use super::sample::Sample;
use super::tally::Tally;
use super::verdict::Extent;
use crate::formats::journal::preflight::{Statement, Topic};
use crate::formats::journal::record::Reason;
use crate::formats::journal::settings::Settings;
use crate::stats::{LEAST_PAIRS, Sprt};

/// Under a limit in nodes or depth, `regress` does not pass a build that takes this many times as
/// long as the base, unless the games show it to be stronger.
const GROSS_SLOWDOWN: f64 = 3.0;
/// Like `GROSS_SLOWDOWN`, but in CPU time and for a build that makes exactly the same moves as the
/// base, and so gains nothing from the extra time.
const SLOWDOWN_WITH_NO_CHANGE: f64 = 1.5;
/// Such a slowdown in the probe's long search counts if the match shows at least this much of it.
const CONFIRMING_SLOWDOWN: f64 = 1.1;
/// Up to this much CPU time per move may be due to a few more lines of output, or to the core on
/// which the system runs an engine.
const TRIVIAL_CPU_MS: f64 = 0.05;
/// Two copies of one build may differ by this much CPU time over a whole match. A few page faults
/// or interrupts are enough, and would decide a match of very few or very quick moves.
const NOISE_CPU_MS: f64 = 40.0;
/// A busy machine may add this much waiting per move.
const TRIVIAL_WALL_MS: f64 = 3.0;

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

    /// Checks for a slowdown that the score cannot show, because a node or depth limit gives a slow
    /// build unlimited time.
    fn hidden_slowdown(&self) -> Option<Statement> {
        let Self { settings, first, second, .. } = *self;
        if settings.preflight.is_none() || settings.engines[0].limits.is_timed() {
            return None;
        }
        let times = self.gross_slowdown().or_else(|| self.slowdown_with_no_change())?;
        let text = format!(
            "{first} takes {times:.1} times as long as {second} without playing better, \
             and games limited by nodes or depth cannot show what that costs. Play on a clock, \
             as with --each tc=2+0.02, or allow more CPU time with --max-slowdown."
        );
        Some(Statement::missing(Topic::Coverage, text))
    }

    /// How many times as long the first engine takes, if that is gross and it is no stronger.
    fn gross_slowdown(&self) -> Option<f64> {
        let (own, other) = (&self.tally.engines[0], &self.tally.engines[1]);
        let by_cpu = self.cpu_slowdown();
        let by_wall = ratio(own.times.mean_ms(), other.times.mean_ms(), TRIVIAL_WALL_MS);
        // `--max-slowdown` judges CPU time itself, but not time that is spent waiting.
        let times = match self.settings.gates.max_slowdown {
            None => by_cpu.into_iter().chain(by_wall).reduce(f64::max)?,
            Some(_) if by_wall? / by_cpu.unwrap_or(1.0) > GROSS_SLOWDOWN => by_wall?,
            Some(_) => return None,
        };
        let [losses, _, wins] = self.sample.games;
        let is_stronger = match self.sample.pairs.score_interval() {
            Some([least, _]) => least > 0.5,
            None => wins > losses,
        };
        (times > GROSS_SLOWDOWN && !is_stronger).then_some(times)
    }

    /// How many times as long the first engine takes, if that is too long for the same moves.
    fn slowdown_with_no_change(&self) -> Option<f64> {
        let Self { settings, tally, sample, .. } = *self;
        let is_judged = tally.shows_no_change()
            && sample.pairs.pairs() >= LEAST_PAIRS
            && settings.gates.max_slowdown.is_none();
        let in_match = tally.engines[0].cpu_ms_per_move()? / tally.engines[1].cpu_ms_per_move()?;
        let in_probe = settings.preflight.as_ref()?.slowdown;
        let in_probe = in_probe.filter(|_| in_match > CONFIRMING_SLOWDOWN);
        let mut measures = self.cpu_slowdown().into_iter().chain(in_probe);
        measures.find(|&times| is_judged && times > SLOWDOWN_WITH_NO_CHANGE)
    }

    /// How many times the second engine's CPU time the first one takes, if the excess is real.
    fn cpu_slowdown(&self) -> Option<f64> {
        let (own, other) = (&self.tally.engines[0], &self.tally.engines[1]);
        ratio(own.cpu_ms_per_move(), other.cpu_ms_per_move(), TRIVIAL_CPU_MS)
            .filter(|_| own.extra_cpu_ms(other) > Some(NOISE_CPU_MS))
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

/// `own_ms` divided by `other_ms`, if it is larger by more than `trivial_ms`.
fn ratio(own_ms: Option<f64>, other_ms: Option<f64>, trivial_ms: f64) -> Option<f64> {
    let (own, other) = own_ms.zip(other_ms)?;
    (own - other > trivial_ms).then(|| own / other)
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
