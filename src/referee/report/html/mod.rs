//! One self-contained page. The templates escape all text.

mod charts;
mod plot;
mod selection;
mod tournament;

use std::io::{self, Write};

use maud::{Markup, html};
pub use plot::{Estimate, estimates};
use selection::Selection;

use super::breakdown::MachineRow;
use super::kind::{Kind, Report};
use super::summary::{Results, Summary};
use super::text::{self, ENGINE_COLUMNS};
use super::tuning::Tuning;
use crate::formats::journal::record::GameRecord;
use crate::page::document;
use crate::referee::results::conduct::FaultReport;
use crate::stats::Verdict;

pub const KIND: Kind = Kind {
    flag: "html",
    help: "Write one self-contained page with the verdict, plots, faults and replays",
    contents: crate::output::Kind::Html,
    has_previews: true,
    begin: |settings| Ok(Box::new(Html(Selection::new(settings).map_err(io::Error::other)?))),
    write_regression: None,
    write_failure: Some(|out, error| {
        let body = html! { section #verdict .fail { strong { "Error" } p { (error.headline()) } } };
        out.write_all(document("Error", body).as_bytes())
    }),
};

struct Html(Selection);

impl Report for Html {
    fn add(&mut self, record: &GameRecord) {
        self.0.offer(record);
    }

    fn write(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        out.write_all(page(summary, &self.0).as_bytes())
    }
}

fn page(summary: &Summary, games: &Selection) -> String {
    let title = text::title(summary);
    let body = html! {
        h1 { (title) }
        p.quiet {
            (summary.game) ", " (summary.games()) " games"
            @if let Some(seed) = summary.own_seed() { ", seed " (seed) }
        }
        @match &summary.results {
            Results::Match(pairing) => {
                (verdict(summary, text::outcome(summary).or(Some("No gate was set"))))
                dl.figures {
                    @for (name, value) in text::key_figures(summary, pairing) { div { dt { (name) } dd { (value) } } }
                }
            }
            Results::Tournament { ranking, pairings, .. } => {
                (tournament::ranking(ranking, games))
                (verdict(summary, text::outcome(summary)))
                (tournament::cross_table(summary, games))
                (tournament::pairings(pairings, games))
            }
            Results::Tuning { params, .. } => {
                (table("Tuned values", Tuning::COLUMNS, params.rows()))
                pre { (params.as_settings()) }
                (verdict(summary, text::outcome(summary)))
            }
        }
        div.charts { (charts::all(summary)) }
        (games.section(summary))
        (table("Engines", ENGINE_COLUMNS, summary.engines.iter().map(text::engine_row)))
        @for line in text::particulars(summary) { p.quiet { (line) } }
        @let machines = &summary.breakdowns.by_machine;
        @if !machines.is_empty() {
            (table("Machines", MachineRow::COLUMNS, machines.iter().map(MachineRow::cells)))
        }
        (faults(summary, games))
    };
    document(&format!("{title} at {}", summary.game), body)
}

/// The page of `history` or `bisect`.
pub fn series<const N: usize>(
    title: &str,
    chart: Option<Markup>,
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let body = html! {
        h1 { (title) }
        @if let Some(chart) = chart { div.charts { (chart) } }
        (table("Commits", columns, rows))
    };
    document(title, body)
}

/// The gates and the notes under `headline`; nothing if there is nothing to say.
fn verdict(summary: &Summary, headline: Option<&str>) -> Markup {
    let class = match summary.verdict {
        _ if headline.is_none() => "ungated",
        _ if !summary.is_final => "undecided",
        _ if summary.error.is_some() || summary.too_many_faults => "fail",
        Some(Verdict::Pass) => "pass",
        Some(Verdict::Fail) => "fail",
        Some(Verdict::Undecided) => "undecided",
        None => "ungated",
    };
    html! {
        @if headline.is_some() || summary.faults > 0 || !summary.notes.is_empty() {
            section #verdict .(class) {
                @if let Some(headline) = headline { strong { (headline) } }
                @if let Some(error) = &summary.error_headline { p { (error) } }
                @for (_, _, line) in text::gate_lines(summary) { p { (line) } }
                @if summary.faults > 0 { p { a href="#faults" { "Forfeits: " (summary.faults) } } }
                @for statement in &summary.evidence { p { (text::evidence_line(statement)) } }
                @for note in &summary.notes { p { (note) } }
            }
        }
    }
}

fn table<const N: usize>(
    heading: &str,
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Markup {
    // Prose is aligned left and may wrap, unlike figures.
    let is_prose = |place: usize| columns[place] == "Subject";
    html! {
        h2 { (heading) }
        div.wide {
            table {
                tr { @for place in 0..N { th.name[is_prose(place)] { (columns[place]) } } }
                @for row in rows {
                    tr { @for place in 0..N { td.name[is_prose(place)] { (row[place]) } } }
                }
            }
        }
    }
}

/// A page may be published, so it omits the engines' standard error. A tournament's page also omits
/// the protocol lines.
fn faults(summary: &Summary, games: &Selection) -> Markup {
    let shown = summary.fault_reports.len() as u64;
    html! {
        h2 #faults { "Faults" }
        @if summary.faults == 0 { p { "None." } }
        @if summary.faults > shown {
            p { "These are " (shown) " of the " (summary.faults) ". A journal has them all." }
        }
        @for (place, report) in summary.fault_reports.iter().enumerate() {
            @let FaultReport { index, engine, reason, fault, .. } = report;
            details open[place == 0] {
                summary { "Fault in " (report.game()) " (" (reason) "): " (engine) " " (fault.detail) }
                pre {
                    "  position: " (fault.position)
                    @if !summary.event.is_tournament() && !fault.evidence.transcript.is_empty() {
                        "\n  last lines:"
                        @for line in fault.evidence.transcript.iter().filter(|it| is_protocol(it)) { "\n    " (line) }
                    }
                }
                @if let Some(index) = index.filter(|&index| games.has(index)) {
                    a href={ "#game=" (index) "&ply=end" } { "Replay this game" }
                } @else if index.is_some() {
                    p.quiet { "This game is not on this page. A journal or a PGN file has every game." }
                }
            }
        }
    }
}

/// Whether a line of a transcript is a command or an answer, and not an engine's free text.
fn is_protocol(line: &str) -> bool {
    const ANSWERS: [&str; 9] =
        ["bestmove", "info", "readyok", "ugiok", "uciok", "response", "=", "===", "OK"];
    let Some(answer) = line.strip_prefix("> ") else { return true };
    let first = answer.split_whitespace().next().unwrap_or_default();
    ANSWERS.contains(&first) && !answer.contains("string")
}
