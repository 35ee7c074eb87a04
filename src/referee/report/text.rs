//! Results as text, laid out as fastchess users know them.

use super::ranking::RatingRow;
use super::summary::{EngineSummary, PairingSummary, Results, Summary};
use crate::stats::{Estimate, Sprt, Verdict};

const RULE: &str = "--------------------------------------------------";

/// The results so far.
pub fn standings(summary: &Summary) -> String {
    let mut lines = match &summary.results {
        Results::Match(pairing) => match_lines(summary, pairing),
        Results::Tournament { ratings, .. } => rating_table(ratings),
    };
    lines.extend(summary.sprt.as_ref().map(|gate| llr_line(&gate.sprt, summary.llr)));
    format!("{RULE}\n{}\n{RULE}", lines.join("\n"))
}

/// The final results, with each engine's conduct and what each gate says.
pub fn conclusion(summary: &Summary) -> String {
    let mut lines = vec![standings(summary)];
    if let Results::Tournament { pairings, .. } = &summary.results {
        lines.extend(pairings.iter().map(|it| {
            let PairingSummary { engine, opponent, estimate, .. } = it;
            let elo = with_margin(estimate.elo, estimate.elo95);
            format!("{engine} vs {opponent}: {}, Elo {elo}", it.tally_text())
        }));
    }
    lines.extend(summary.engines.iter().map(engine_line));
    lines.extend(summary.notes.iter().cloned());
    lines.extend(gate_lines(summary).into_iter().map(|(_, _, line)| line));
    lines.extend(summary.too_many_faults.then(|| fault_line(summary)));
    lines.join("\n")
}

/// Each gate's name, verdict and sentence.
pub fn gate_lines(summary: &Summary) -> Vec<(&'static str, Verdict, String)> {
    let sprt = summary.sprt.as_ref().map(|gate| {
        let finding = match gate.verdict {
            Verdict::Pass => "H1 was accepted",
            Verdict::Fail => "H0 was accepted",
            Verdict::Undecided => "neither hypothesis was accepted",
        };
        let Sprt { elo0, elo1, model, .. } = gate.sprt;
        let line = format!("SPRT [{elo0:.2}, {elo1:.2}] {model}: {} ({finding})", gate.verdict);
        ("sprt", gate.verdict, line)
    });
    let min_score = summary.min_score.as_ref().map(|gate| {
        let required = percent(Some(gate.required));
        ("min-score", gate.verdict, format!("Score of at least {required}: {}", gate.verdict))
    });
    let forfeits = forfeits(summary);
    let gates = sprt.into_iter().chain(min_score);
    gates.map(|(name, verdict, line)| (name, verdict, line + &forfeits)).collect()
}

/// What follows a verdict that rests on forfeits, however many are allowed.
fn forfeits(summary: &Summary) -> String {
    let offenders = summary.engines.iter().filter(|engine| engine.faults > 0);
    let shares: Vec<String> = offenders.map(|it| format!("{} by {}", it.faults, it.name)).collect();
    match summary.faults {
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

fn rating_table(rows: &[RatingRow]) -> Vec<String> {
    let width =
        rows.iter().map(|row| row.name.chars().count()).fold("Name".len(), usize::max).min(60);
    let line = |[rank, name, elo, margin, games, score]: [String; 6]| {
        format!("{rank:>4} {name:<width$} {elo:>8} {margin:>7} {games:>7} {score:>9}")
    };
    let heading = ["Rank", "Name", "Elo", "+/-", "Games", "Score"].map(str::to_owned);
    let cells = rows.iter().map(|RatingRow { rank, name, elo, elo95, games, score }| {
        [
            rank.to_string(),
            name.clone(),
            figure(*elo),
            figure(margin(*elo95)),
            games.to_string(),
            percent(*score),
        ]
    });
    std::iter::once(heading).chain(cells).map(line).collect()
}

fn engine_line(engine: &EngineSummary) -> String {
    let EngineSummary { name, moves, faults, .. } = engine;
    let (mean, longest) = (figure(engine.ms_per_move), figure(engine.longest_move_ms));
    format!("{name}: {mean} ms a move (longest {longest}), moves: {moves}, faults: {faults}")
}

pub fn figure(value: Option<f64>) -> String {
    // Adding zero turns a rounded -0.00 into 0.00.
    value.map_or("n/a".to_owned(), |value| format!("{:.2}", (value * 100.0).round() / 100.0 + 0.0))
}

pub fn percent(fraction: Option<f64>) -> String {
    fraction.map_or("n/a".to_owned(), |fraction| format!("{:.2} %", 100.0 * fraction))
}

fn margin(interval: Option<[f64; 2]>) -> Option<f64> {
    interval.map(|[low, high]| (high - low) / 2.0)
}

pub fn with_margin(value: Option<f64>, interval: Option<[f64; 2]>) -> String {
    match value {
        Some(_) => format!("{} +/- {}", figure(value), figure(margin(interval))),
        None => figure(None),
    }
}
