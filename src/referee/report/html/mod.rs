//! One self-contained page. The templates escape all text, and its policy forbids loading anything.

mod charts;
mod plot;
mod replay;
pub mod review;

use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};
use replay::Selection;

use super::kind::{Kind, Report};
use super::ranking::RatingRow;
use super::summary::{PairingSummary, Results, Summary};
use super::text::{fault_line, figure, gate_lines, percent, with_margin};
use crate::api::Board;
use crate::formats::journal::record::GameRecord;
use crate::referee::results::conduct::FaultReport;
use crate::stats::Verdict;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub const KIND: Kind = Kind {
    flag: "html",
    help: "Write one self-contained page with the verdict, plots, faults and replays",
    begin: |settings| {
        Ok(Box::new(Html {
            start: settings.game_spec().map_err(io::Error::other)?.board().cloned(),
            first_engine: settings.engines[0].name.clone(),
            selection: Selection::default(),
        }))
    },
    write_regression: None,
};

struct Html {
    start: Option<Board>,
    first_engine: String,
    /// The games that the page is to replay.
    selection: Selection,
}

impl Report for Html {
    fn add(&mut self, record: &GameRecord) {
        self.selection.offer(record, &self.first_engine);
    }

    fn write(self: Box<Self>, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        out.write_all(page(summary, &self.selection, self.start.as_ref()).as_bytes())
    }
}

fn page(summary: &Summary, games: &Selection, start: Option<&Board>) -> String {
    let title = super::text::title(summary);
    let played = summary.games();
    let body = html! {
        h1 { (title) }
        p.quiet { (summary.game) ", " (played) " games, seed " (summary.seed) }
        (verdict(summary))
        @match &summary.results {
            Results::Match(pairing) => (key_figures(summary, pairing)),
            Results::Tournament { ranking, pairings, .. } => (tables(&ranking.ratings, pairings)),
            Results::Tuning { params, .. } => (table("Parameters", super::tuning::Tuning::COLUMNS, params.rows())),
        }
        div.charts { (charts::all(summary)) }
        @if let Some(start) = start { (replay::section(games, start, played)) }
        (engines(summary))
        (faults(summary))
    };
    document(&format!("{title} at {}", summary.game), body)
}

fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { (body) }
        }
    };
    page.into_string()
}

fn verdict(summary: &Summary) -> Markup {
    let (class, headline) = match summary.verdict {
        _ if summary.error.is_some() => ("fail", "Error"),
        _ if summary.too_many_faults => ("fail", "Too many faults"),
        Some(Verdict::Pass) => ("pass", "Pass"),
        Some(Verdict::Fail) => ("fail", "Fail"),
        Some(Verdict::Undecided) => ("undecided", "Undecided"),
        None => ("ungated", "No gate was set"),
    };
    html! {
        section #verdict .(class) {
            strong { (headline) }
            @if let Some(error) = &summary.error { p { (error) } }
            @for (_, _, line) in gate_lines(summary) { p { (line) } }
            @if summary.too_many_faults { p { (fault_line(summary)) } }
            @for note in &summary.notes { p { (note) } }
        }
    }
}

fn key_figures(summary: &Summary, pairing: &PairingSummary) -> Markup {
    let estimate = &pairing.estimate;
    let figures = [
        ("Elo", with_margin(estimate.elo, estimate.elo95)),
        ("Normalized Elo", with_margin(estimate.nelo, estimate.nelo95)),
        ("LOS", percent(estimate.los)),
        ("Score", percent(pairing.score)),
        ("Wins, draws, losses", pairing.tally_text()),
    ];
    let llr = summary.sprt.as_ref().map(|_| ("LLR", figure(summary.llr)));
    html! {
        dl.figures {
            @for (name, value) in figures.into_iter().chain(llr) {
                div { dt { (name) } dd { (value) } }
            }
        }
    }
}

fn table<const N: usize>(
    heading: &str,
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Markup {
    html! {
        h2 { (heading) }
        div.wide {
            table {
                tr { @for column in columns { th { (column) } } }
                @for row in rows { tr { @for cell in row { td { (cell) } } } }
            }
        }
    }
}

fn tables(ratings: &[RatingRow], pairings: &[PairingSummary]) -> Markup {
    let ratings =
        ratings.iter().map(|RatingRow { rank, name, elo, elo95, games, score, .. }| {
            [
                format!("{rank}. {name}"),
                with_margin(*elo, *elo95),
                games.to_string(),
                percent(*score),
            ]
        });
    let pairings = pairings.iter().map(|it| {
        [
            format!("{} vs {}", it.engine, it.opponent),
            with_margin(it.estimate.elo, it.estimate.elo95),
            it.tally_text(),
            format!("{:?}", it.pentanomial.0),
        ]
    });
    html! {
        (table("Ratings", ["Engine", "Elo", "Games", "Score"], ratings))
        (table("Pairings", ["Engines", "Elo", "Games", "Pairs scoring 0 to 2"], pairings))
    }
}

fn engines(summary: &Summary) -> Markup {
    let rows = summary.engines.iter().map(|it| {
        let [mean, longest] = [it.ms_per_move, it.longest_move_ms].map(figure);
        let [moves, faults] = [it.moves, it.faults].map(|count| count.to_string());
        [it.name.clone(), it.limits.clone(), moves, mean, longest, faults]
    });
    table("Engines", ["Engine", "Limits", "Moves", "ms a move", "Longest, ms", "Faults"], rows)
}

fn faults(summary: &Summary) -> Markup {
    let shown = summary.fault_reports.len() as u64;
    html! {
        h2 { "Faults" }
        @if summary.faults == 0 { p { "None." } }
        @if summary.faults > shown {
            p { "The first " (shown) " of " (summary.faults) ". A journal has them all." }
        }
        @for (place, report) in summary.fault_reports.iter().enumerate() {
            @let FaultReport { index, engine, reason, fault } = report;
            details open[place == 0] {
                summary { "Game " (index) " (" (reason) "): " (engine) " " (fault.detail) }
                pre { "  position: " (fault.position) (fault.evidence) }
                a href="#replay" data-game=(index) { "Replay this game" }
            }
        }
    }
}
