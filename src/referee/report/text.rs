//! Results as text, laid out as fastchess users know them.

use super::breakdown::MachineRow;
use super::cross_table::{CrossTable, MAX_PRINTED};
use super::gates::AuditGate;
use super::ranking::RatingRow;
use super::summary::{EngineSummary, PairingSummary, Results, Summary};
use super::tuning::Tuning;
use crate::formats::journal::preflight::{Commit, Commits, Statement, Status};
use crate::formats::journal::settings::Event;
use crate::stats::{Estimate, Sprt, Verdict};

const RULE: &str = "--------------------------------------------------";
/// With more pairings than this, a tournament prints only its cross table.
const MAX_PAIRING_LINES: usize = 10;
/// How many rows of a table are printed while the event is still running.
const ROWS_SO_FAR: usize = 10;
const MAX_NAME_WIDTH: usize = 60;

pub const NO_CROSS_TABLE: &str = "The cross table is too wide to print; --csv and --html have it.";
pub const RATING_COLUMNS: [&str; 10] =
    ["Rank", "Name", "Elo", "+/-", "Games", "Score", "Wins", "Draws", "Losses", "Faults"];
pub const ENGINE_COLUMNS: [&str; 10] = [
    "Engine",
    "Limits",
    "Moves",
    "ms a move",
    "Longest, ms",
    "CPU ms a move",
    "Peak MiB",
    "Faults",
    "Nodes a second",
    "Depth",
];

pub fn standings(summary: &Summary) -> String {
    standings_of_first(summary, usize::MAX)
}

/// The standings, short enough to be printed again and again.
pub fn standings_so_far(summary: &Summary) -> String {
    standings_of_first(summary, ROWS_SO_FAR)
}

fn standings_of_first(summary: &Summary, rows: usize) -> String {
    let mut lines = match &summary.results {
        Results::Match(pairing) => match_lines(summary, pairing),
        Results::Tournament { ranking, .. } => columns(
            RATING_COLUMNS.map(str::to_owned),
            ranking.ratings.iter().take(rows).map(rating_row),
            1,
        ),
        Results::Tuning { params, .. } => {
            columns(Tuning::COLUMNS.map(str::to_owned), params.rows().take(rows), 0)
        }
    };
    lines.extend(summary.gates.sprt.as_ref().map(|gate| llr_line(&gate.sprt, summary.llr)));
    format!("{RULE}\n{}\n{RULE}", lines.join("\n"))
}

/// The final results, with each engine's times and faults, the evidence and the verdicts.
pub fn conclusion(summary: &Summary) -> String {
    let mut lines = vec![standings(summary)];
    if let Results::Tournament { pairings, .. } = &summary.results {
        lines.extend(cross_table(summary));
        let listed = if pairings.len() <= MAX_PAIRING_LINES { &pairings[..] } else { &[] };
        lines.extend(listed.iter().map(|it| {
            let PairingSummary { engine, opponent, estimate, .. } = it;
            let elo = with_margin(estimate.elo, estimate.elo95);
            format!("{engine} vs {opponent}: {}, Elo {elo}", it.tally_text())
        }));
    }
    // Of a player in a PGN file, nothing is known but its results.
    lines.extend(summary.engines.iter().filter(|it| !it.limits.is_empty()).map(engine_line));
    lines.extend(particulars(summary));
    let machines = &summary.breakdowns.by_machine;
    if !machines.is_empty() {
        let heading = MachineRow::COLUMNS.map(str::to_owned);
        lines.extend(columns(heading, machines.iter().map(MachineRow::cells), 0));
    }
    lines.extend(remarks(summary));
    if let Results::Tuning { games, params, .. } = &summary.results {
        lines.push(format!("Tuned in {games} games: {}", params.as_settings()));
    }
    lines.join("\n")
}

/// The notes, the evidence and the verdicts.
pub fn remarks(summary: &Summary) -> Vec<String> {
    let mut lines = summary.notes.clone();
    lines.extend(summary.evidence.iter().map(evidence_line));
    lines.extend(gate_lines(summary).into_iter().map(|(_, _, line)| line));
    lines.extend(summary.too_many_faults.then(|| fault_line(summary)));
    lines
}

/// Which commits played and when, and the results by colour and by reason.
pub fn particulars(summary: &Summary) -> Vec<String> {
    let commits = summary.commits.iter().flat_map(Commits::named);
    let commits = commits.map(|(name, Commit { commit, date, .. })| {
        format!("Commit of {name}: {commit}, dated {date}")
    });
    let started = summary.started.iter().map(|time| format!("Started: {time}"));
    commits.chain(started).chain(summary.breakdowns.lines()).collect()
}

/// A title for the event, such as `new vs base`.
pub fn title(summary: &Summary) -> String {
    let count = summary.engines.len();
    match &summary.results {
        Results::Match(pairing) => format!("{} vs {}", pairing.engine, pairing.opponent),
        Results::Tuning { pairing, .. } => {
            format!("Tuning of {}", pairing.engine.strip_suffix('+').unwrap_or(&pairing.engine))
        }
        _ if summary.event == Event::RatingList => format!("Ratings of {count} engines"),
        _ => format!("Tournament of {count} engines"),
    }
}

/// The outcome in a few words. A tournament has no gate, so too many faults is not reported as its
/// outcome.
pub fn outcome(summary: &Summary) -> Option<&'static str> {
    Some(match summary.verdict {
        _ if summary.error.is_some() => "Error",
        _ if !summary.is_final => "Not final",
        _ if summary.too_many_faults && !summary.event.is_tournament() => "Too many faults",
        Some(Verdict::Pass) if summary.no_change => "Pass, no change",
        Some(Verdict::Pass) => "Pass",
        Some(Verdict::Fail) => "Fail",
        Some(Verdict::Undecided) => "Undecided",
        None => return None,
    })
}

pub fn key_figures(summary: &Summary, pairing: &PairingSummary) -> Vec<(&'static str, String)> {
    let estimate = &pairing.estimate;
    let figures = [
        ("Elo", with_margin(estimate.elo, estimate.elo95)),
        ("Normalized Elo", with_margin(estimate.nelo, estimate.nelo95)),
        ("LOS", percent(estimate.los)),
        ("Score", percent(pairing.score)),
        ("Wins, draws, losses", pairing.tally_text()),
    ];
    figures
        .into_iter()
        .chain(summary.gates.sprt.as_ref().map(|_| ("LLR", figure(summary.llr))))
        .collect()
}

/// Each gate's name, verdict and sentence.
pub fn gate_lines(summary: &Summary) -> Vec<(&'static str, Verdict, String)> {
    let sprt = summary.gates.sprt.as_ref().map(|gate| {
        let finding = match gate.verdict {
            Verdict::Pass => "H1 was accepted",
            Verdict::Fail => "H0 was accepted",
            Verdict::Undecided if summary.lacks_evidence() => "evidence is missing",
            Verdict::Undecided => "neither hypothesis was accepted",
        };
        let Sprt { elo0, elo1, model, .. } = gate.sprt;
        let line = format!("SPRT [{elo0:.2}, {elo1:.2}] {model}: {} ({finding})", gate.verdict);
        ("sprt", gate.verdict, line)
    });
    let min_score = summary.gates.min_score.as_ref().map(|gate| {
        let required = percent(Some(gate.required));
        ("min-score", gate.verdict, format!("Score of at least {required}: {}", gate.verdict))
    });
    let forfeits = forfeits(summary);
    let no_change = summary.no_change.then(|| {
        let verdict = summary.strength().unwrap_or(Verdict::Undecided);
        let line = format!("No change: {verdict} (both games of each pair were the same)");
        ("no-change", verdict, line)
    });
    let slowdown = summary.gates.slowdown.as_ref().map(|gate| {
        let found = gate.found.map_or("not measured".to_owned(), |found| format!("{found:+.1} %"));
        let line =
            format!("CPU time a move at most {} % more: {} ({found})", gate.allowed, gate.verdict);
        ("max-slowdown", gate.verdict, line)
    });
    let audit = summary.gates.audit.as_ref().map(|&AuditGate { blunders: [first, second], verdict }| {
        let (new, base) = (&summary.engines[0].name, &summary.engines[1].name);
        ("audit", verdict, format!("No blunder unless {base} makes one: {verdict} ({first} by {new}, {second} by {base})"))
    });
    let strength = if summary.no_change { [no_change, None] } else { [sprt, min_score] };
    let gates = strength.into_iter().flatten().chain(audit).chain(slowdown);
    gates.map(|(name, verdict, line)| (name, verdict, line + &forfeits)).collect()
}

pub fn evidence_line(Statement { status, text, .. }: &Statement) -> String {
    let label = match status {
        Status::Holds => "Evidence",
        Status::Missing => "Missing evidence",
        Status::Against => "Evidence against",
    };
    format!("{label}: {text}")
}

/// A note on the match's forfeits, to append to each verdict. It is empty if there were none.
fn forfeits(summary: &Summary) -> String {
    let offenders = summary.engines.iter().filter(|engine| engine.forfeited_games > 0);
    let shares: Vec<String> =
        offenders.map(|it| format!("{} by {}", it.forfeited_games, it.name)).collect();
    match summary.engines.iter().map(|engine| engine.forfeited_games).sum::<u64>() {
        0 => String::new(),
        count => {
            format!("; forfeits: {count} of the {} games ({})", summary.games(), shares.join(", "))
        }
    }
}

pub fn fault_line(summary: &Summary) -> String {
    format!("Too many engine faults: {} (see --max-faults)", summary.faults)
}

fn match_lines(summary: &Summary, pairing: &PairingSummary) -> Vec<String> {
    let PairingSummary { engine, opponent, games, wins, draws, losses, pentanomial, .. } = pairing;
    let mut limits: Vec<&str> = summary.engines.iter().map(|it| it.limits.as_str()).collect();
    limits.dedup();
    let points = *wins as f64 + *draws as f64 / 2.0;
    vec![
        format!("Results of {engine} vs {opponent} ({}, {}):", summary.game, limits.join(" - ")),
        estimate_lines(&pairing.estimate),
        format!(
            "Games: {games}, Wins: {wins}, Losses: {losses}, Draws: {draws}, Points: {points:.1} ({})",
            percent(pairing.score)
        ),
        format!(
            "Ptnml(0-2): {:?}, Distinct pairs: {}, Faults: {}",
            pentanomial.0, pairing.distinct_pairs, summary.faults
        ),
    ]
}

pub fn estimate_lines(Estimate { elo, elo95, nelo, nelo95, los }: &Estimate) -> String {
    let (elo, nelo) = (with_margin(*elo, *elo95), with_margin(*nelo, *nelo95));
    format!("Elo: {elo}, nElo: {nelo}\nLOS: {}", percent(*los))
}

pub fn llr_line(sprt: &Sprt, llr: Option<f64>) -> String {
    let [lower, upper] = sprt.bounds();
    format!("LLR: {} ({lower:.2}, {upper:.2}) [{:.2}, {:.2}]", figure(llr), sprt.elo0, sprt.elo1)
}

/// Aligns a table. The column `names` is aligned left, and all others right.
pub fn columns<Row: IntoIterator<Item = String>>(
    heading: Row,
    rows: impl Iterator<Item = Row>,
    names: usize,
) -> Vec<String> {
    let rows: Vec<Vec<String>> = std::iter::once(heading).chain(rows).map(Vec::from_iter).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> =
        (0..rows[0].len()).map(|column| width(column).min(MAX_NAME_WIDTH)).collect();
    let cell = |(column, (text, &width)): (usize, (&String, &usize))| {
        if column == names { format!("{text:<width$}") } else { format!("{text:>width$}") }
    };
    rows.iter()
        .map(|row| row.iter().zip(&widths).enumerate().map(cell).collect::<Vec<_>>().join("  "))
        .collect()
}

pub fn rating_row(row: &RatingRow) -> [String; 10] {
    let [games, wins, draws, losses, faults] =
        [row.games, row.wins, row.draws, row.losses, row.faults].map(|it| it.to_string());
    let (elo, margin, score) = (figure(row.elo), figure(margin(row.elo95)), percent(row.score));
    [row.rank.to_string(), row.name.clone(), elo, margin, games, score, wins, draws, losses, faults]
}

pub fn engine_row(engine: &EngineSummary) -> [String; 10] {
    let [mean, longest, cpu, peak] =
        [engine.ms_per_move, engine.longest_move_ms, engine.cpu_ms_per_move, engine.peak_mib]
            .map(figure);
    let [moves, faults] = [engine.moves, engine.faults].map(|count| count.to_string());
    let nps = engine.nps.map_or_else(|| figure(None), |nps| nps.to_string());
    let (name, limits, depth) = (engine.name.clone(), engine.limits.clone(), figure(engine.depth));
    [name, limits, moves, mean, longest, cpu, peak, faults, nps, depth]
}

fn cross_table(summary: &Summary) -> Vec<String> {
    if summary.engines.len() > MAX_PRINTED {
        return vec![NO_CROSS_TABLE.to_owned()];
    }
    let table = CrossTable::of(summary);
    let numbers = (1..=table.places.len()).map(|number| number.to_string());
    let heading: Vec<String> =
        [String::new(), "Points against".to_owned()].into_iter().chain(numbers.clone()).collect();
    let rows = numbers.zip(&table.places).map(|(number, &place)| {
        [number, summary.engines[place].name.clone()]
            .into_iter()
            .chain(table.points(place, "."))
            .collect()
    });
    let mut lines = columns(heading, rows, 1);
    lines.push(RULE.to_owned());
    lines
}

fn engine_line(engine: &EngineSummary) -> String {
    let [name, _, moves, mean, longest, cpu, peak, faults, nps, depth] = engine_row(engine);
    let usage = engine
        .peak_mib
        .map(|_| format!(", CPU: {cpu} ms a move, peak: {peak} MiB"))
        .unwrap_or_default();
    let nps = engine.nps.map(|_| format!(", nodes a second: {nps}")).unwrap_or_default();
    let depth = engine.depth.map(|_| format!(", depth: {depth}")).unwrap_or_default();
    let times = format!("{mean} ms a move (longest {longest})");
    format!("{name}: {times}, moves: {moves}, faults: {faults}{usage}{nps}{depth}")
}

pub fn figure(value: Option<f64>) -> String {
    // Adding zero turns a rounded -0.00 into 0.00.
    value.map_or("n/a".to_owned(), |value| format!("{:.2}", (value * 100.0).round() / 100.0 + 0.0))
}

pub fn percent(fraction: Option<f64>) -> String {
    fraction.map_or("n/a".to_owned(), |fraction| format!("{:.2} %", 100.0 * fraction))
}

pub fn margin(interval: Option<[f64; 2]>) -> Option<f64> {
    interval.map(|[low, high]| (high - low) / 2.0)
}

pub fn with_margin(value: Option<f64>, interval: Option<[f64; 2]>) -> String {
    match value {
        Some(_) => format!("{} +/- {}", figure(value), figure(margin(interval))),
        None => figure(None),
    }
}
