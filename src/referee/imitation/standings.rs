//! The results so far, as fastchess and cutechess-cli lay them out.

use std::path::Path;

use super::Runner;
use crate::formats::journal::engine::{EngineConfig, Limits};
use crate::formats::journal::settings::Settings;
use crate::referee::results::tally::{PairingTally, Tally, Test};
use crate::stats::{self, Pentanomial, PlainEstimate, Sprt, Verdict};

const RULE: &str = "--------------------------------------------------";

pub fn standings(runner: Runner, settings: &Settings, tally: &Tally) -> String {
    let mut lines = match (&tally.pairings[..], runner) {
        ([pairing], Runner::Fastchess) => head_to_head(settings, pairing),
        ([pairing], Runner::Cutechess) => vec![elo_difference(pairing)],
        _ => table(runner, settings, tally),
    };
    lines.extend(tally.test.as_ref().map(|test| sprt_line(runner, test)));
    match runner {
        Runner::Fastchess => format!("{RULE}\n{}\n{RULE}", lines.join("\n")),
        Runner::Cutechess => lines.join("\n"),
    }
}

/// cutechess's running score, which only a match has.
pub fn score(settings: &Settings, tally: &Tally) -> Option<String> {
    let ([pairing], [first, second]) = (&tally.pairings[..], &settings.engines[..]) else {
        return None;
    };
    let ([losses, draws, wins], share) = (pairing.games, stats::score(pairing.games)?);
    let (first, second, games) = (&first.name, &second.name, tally.games());
    Some(format!("Score of {first} vs {second}: {wins} - {losses} - {draws}  [{share:.3}] {games}"))
}

/// fastchess's last word on an SPRT that was decided.
pub fn decision(tally: &Tally) -> Option<String> {
    let test = tally.test.as_ref()?;
    let Sprt { elo0, elo1, .. } = test.sprt;
    Some(format!("SPRT ([{elo0:.2}, {elo1:.2}]) completed - {} was accepted", accepted(test)?))
}

fn accepted(test: &Test) -> Option<&'static str> {
    match test.verdict {
        Verdict::Pass => Some("H1"),
        Verdict::Fail => Some("H0"),
        Verdict::Undecided => None,
    }
}

fn sprt_line(runner: Runner, test: &Test) -> String {
    let (llr, [lower, upper]) = (test.llr.unwrap_or(0.0), test.sprt.bounds());
    let share = 100.0 * llr / if llr < 0.0 { -lower } else { upper };
    let Sprt { elo0, elo1, .. } = test.sprt;
    match runner {
        Runner::Fastchess => {
            format!("LLR: {llr:.2} ({share:.1}%) ({lower:.2}, {upper:.2}) [{elo0:.2}, {elo1:.2}]")
        }
        Runner::Cutechess => {
            let end = accepted(test).map(|it| format!(" - {it} was accepted")).unwrap_or_default();
            format!("SPRT: llr {llr:.2} ({share:.1}%), lbound {lower:.2}, ubound {upper:.2}{end}")
        }
    }
}

/// Formats as C does, which writes `nan` and `inf` in lower case.
fn figure(value: f64) -> String {
    format!("{value:.2}").to_lowercase()
}

fn ratio(part: u64, whole: u64) -> String {
    figure(part as f64 / whole as f64)
}

/// Elo and its margin, normalized Elo and its margin, and the LOS as a percentage.
fn figures<const CELLS: usize>(counts: [u64; CELLS]) -> [String; 5] {
    let PlainEstimate { elo, elo_margin, nelo, nelo_margin, los } = PlainEstimate::of(counts);
    [elo, elo_margin, nelo, nelo_margin, 100.0 * los].map(figure)
}

fn elo_difference(pairing: &PairingTally) -> String {
    let [losses, draws, wins] = pairing.games;
    // cutechess takes each game as a sample of its own.
    let [elo, margin, .., los] = figures(pairing.games);
    let drawn = ratio(100 * draws, losses + draws + wins);
    format!("Elo difference: {elo} +/- {margin}, LOS: {los} %, DrawRatio: {drawn} %")
}

fn head_to_head(settings: &Settings, pairing: &PairingTally) -> Vec<String> {
    let [elo, margin, nelo, nelo_margin, los] = figures(pairing.pairs.0);
    let ([losses, draws, wins], cells) = (pairing.paired_games, pairing.pairs.0);
    let (games, half_points) = (losses + draws + wins, 2 * wins + draws);
    let double_draws = (draws - cells[1] - cells[3]) / 2;
    vec![
        heading(settings),
        format!("Elo: {elo} +/- {margin}, nElo: {nelo} +/- {nelo_margin}"),
        format!(
            "LOS: {los} %, DrawRatio: {} %, PairsRatio: {}",
            ratio(100 * cells[2], games / 2),
            ratio(cells[3] + cells[4], cells[0] + cells[1]),
        ),
        format!(
            "Games: {games}, Wins: {wins}, Losses: {losses}, Draws: {draws}, Points: {:.1} ({} %)",
            half_points as f64 / 2.0,
            ratio(50 * half_points, games),
        ),
        format!(
            "Ptnml(0-2): {cells:?}, WL/DD Ratio: {}",
            ratio(cells[2] - double_draws, double_draws)
        ),
    ]
}

fn heading(settings: &Settings) -> String {
    let of_both = |describe: &dyn Fn(&EngineConfig) -> String| {
        let mut texts: Vec<String> = settings.engines.iter().map(describe).collect();
        texts.dedup();
        texts.join(" - ")
    };
    let option = |name: &str, unit: &str| {
        of_both(&|engine| match engine.option(name).map(str::parse::<u32>) {
            Some(Ok(value)) => format!("{value}{unit}"),
            _ => "NULL".to_owned(),
        })
    };
    let mut terms =
        vec![of_both(&|engine| limit(engine.limits)), option("Threads", "t"), option("Hash", "MB")];
    let book = settings.opening_file.as_ref().and_then(|file| Path::new(&file.path).file_name());
    terms.extend(book.map(|name| name.display().to_string()));
    let [first, second] = [0, 1].map(|place| &settings.engines[place].name);
    format!("Results of {first} vs {second} ({}):", terms.join(", "))
}

fn limit(Limits { movetime_ms, tc, depth, nodes }: Limits) -> String {
    let texts = [
        tc.map(|tc| tc.to_string().trim_end_matches("+0").to_owned()),
        movetime_ms.map(|millis| format!("{}/move", millis as f64 / 1000.0)),
        depth.map(|depth| format!("{depth} plies")),
        nodes.map(|nodes| format!("{nodes} nodes")),
    ];
    texts.into_iter().flatten().next().unwrap_or_default()
}

/// Each engine's results against the whole field, the best score first.
fn table(runner: Runner, settings: &Settings, tally: &Tally) -> Vec<String> {
    let mut rows: Vec<_> =
        settings.engines.iter().map(|it| (&it.name, [0; 3], Pentanomial::default())).collect();
    for pairing in &tally.pairings {
        let [host, guest] = pairing.engines;
        for (points, count) in pairing.paired_games.into_iter().enumerate() {
            rows[host].1[points] += count;
            rows[guest].1[2 - points] += count;
        }
        for (points, count) in pairing.pairs.0.into_iter().enumerate() {
            rows[host].2.0[points] += count;
            rows[guest].2.0[4 - points] += count;
        }
    }
    let share = |games: [u64; 3]| stats::score(games).unwrap_or(0.0);
    rows.sort_by(|a, b| share(b.1).total_cmp(&share(a.1)));
    let width = rows.iter().map(|row| row.0.chars().count()).fold(25, usize::max);
    let line = |rank: &str, name: &str, cells: [&str; 7], pairs: &str| {
        let cells = cells.map(|cell| format!("{cell:>10}")).join(" ");
        match runner {
            Runner::Fastchess => format!("{rank:>4} {name:<width$} {cells} {pairs:>20}"),
            Runner::Cutechess => format!("{rank:>4} {name:<width$} {cells}"),
        }
    };
    let columns = ["Elo", "+/-", "nElo", "+/-", "Games", "Score", "Draw"];
    let mut lines = vec![line("Rank", "Name", columns, "Ptnml(0-2)")];
    for (rank, (name, games, pairs)) in (1u32..).zip(rows) {
        let [elo, margin, nelo, nelo_margin, _] = match runner {
            Runner::Fastchess => figures(pairs.0),
            Runner::Cutechess => figures(games),
        };
        let count = 2 * pairs.pairs();
        let drawn = if runner == Runner::Fastchess { 2 * pairs.0[2] } else { games[1] };
        let [score, drawn] = [share(games), drawn as f64 / count.max(1) as f64]
            .map(|share| format!("{:.1}%", 100.0 * share));
        let cells = [&elo, &margin, &nelo, &nelo_margin, &count.to_string(), &score, &drawn];
        lines.push(line(
            &rank.to_string(),
            name,
            cells.map(String::as_str),
            &format!("{:?}", pairs.0),
        ));
    }
    lines
}
