//! The page's plots: Elo and LLR as the games went on, and the pairs by score.

use maud::{Markup, html};

use super::plot::{Plot, Series, bars};
use crate::referee::report::summary::{Results, SprtGate, Summary};
use crate::referee::results::timeline::Timeline;
use crate::stats::Pentanomial;

pub fn all(summary: &Summary, timeline: &Timeline) -> Markup {
    html! {
        (elo(summary, timeline))
        @if let Some(gate) = &summary.sprt { (llr(gate, timeline)) }
        @if let Results::Match(pairing) = &summary.results {
            @let title = format!("Pairs by the points of {}", pairing.engine);
            (bars(&title, ["0", "½", "1", "1½", "2"], pairing.pentanomial.0))
        }
    }
}

fn games(counts: &Pentanomial) -> f64 {
    2.0 * counts.pairs() as f64
}

fn elo(summary: &Summary, timeline: &Timeline) -> Markup {
    // What the summary withholds, the plot must not show.
    let is_withheld = summary.pairings().iter().any(|pairing| pairing.is_repetitive);
    let history = |place| if is_withheld { Vec::new() } else { timeline.of(place) };
    let series = |place: usize| Series {
        name: &summary.engines[place].name,
        points: history(place)
            .iter()
            .filter_map(|counts| Some((games(counts), counts.estimate().elo?)))
            .collect(),
    };
    let plot = match summary.results {
        Results::Match(_) => Plot {
            title: "Elo, with its 95% interval",
            series: vec![series(0)],
            band: history(0)
                .iter()
                .filter_map(|counts| Some((games(counts), counts.supported_estimate().elo95?)))
                .collect(),
            marks: Vec::new(),
        },
        Results::Tournament { .. } => Plot {
            title: "Each engine's Elo against its opponents",
            series: (0..summary.engines.len()).map(series).collect(),
            band: Vec::new(),
            marks: Vec::new(),
        },
    };
    plot.draw()
}

fn llr(gate: &SprtGate, timeline: &Timeline) -> Markup {
    let mut taken = timeline.of(0);
    taken.retain(|counts| counts.pairs() < gate.pentanomial.pairs());
    taken.push(gate.pentanomial);
    let points = taken.iter().filter_map(|counts| Some((games(counts), gate.sprt.llr(counts)?)));
    let [lower, upper] = gate.bounds;
    let plot = Plot {
        title: "Log-likelihood ratio (LLR)",
        series: vec![Series { name: "LLR", points: points.collect() }],
        band: Vec::new(),
        marks: vec![("fail", lower), ("pass", upper)],
    };
    plot.draw()
}
