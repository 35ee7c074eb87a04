//! The page's plots: Elo and LLR as the games went on, the pairs by score, and tuned values.

use maud::{Markup, html};

use super::plot::{Plot, bars};
use crate::referee::report::gates::SprtGate;
use crate::referee::report::summary::{PairingSummary, Results, Summary};
use crate::referee::report::tuning::Tuning;
use crate::stats::Pentanomial;

/// The maximum number of parameters that a tuning run's page plots. Later ones are left out.
const MAX_PARAMETER_PLOTS: usize = 256;

pub fn all(summary: &Summary) -> Markup {
    html! {
        @match &summary.results {
            Results::Match(pairing) => {
                (elo(pairing, &summary.timeline))
                @if let Some(gate) = &summary.gates.sprt { (llr(gate, &summary.timeline)) }
                @let title = format!("Pairs by the points of {}", pairing.engine);
                (bars(&title, ["0", "½", "1", "1½", "2"], pairing.pentanomial.0))
            }
            Results::Tuning { params, .. } => {
                @for place in 0..params.parameters.len().min(MAX_PARAMETER_PLOTS) { (parameter(params, place)) }
            }
            Results::Tournament { .. } => {}
        }
    }
}

fn games(counts: &Pentanomial) -> f64 {
    2.0 * counts.pairs() as f64
}

fn elo(pairing: &PairingSummary, timeline: &[Pentanomial]) -> Markup {
    // If the summary withholds its estimates, the plot shows none either.
    let history = || if pairing.is_repetitive { &[] } else { timeline }.iter();
    let points = history().filter_map(|counts| Some((games(counts), counts.estimate().elo?)));
    let band =
        history().filter_map(|counts| Some((games(counts), counts.supported_estimate().elo95?)));
    let title = "Elo, with its 95% interval";
    Plot { title, points: points.collect(), band: band.collect(), marks: Vec::new(), range: None }
        .draw()
}

fn llr(gate: &SprtGate, timeline: &[Pentanomial]) -> Markup {
    let earlier = timeline.iter().filter(|counts| counts.pairs() < gate.pentanomial.pairs());
    let taken = earlier.chain([&gate.pentanomial]);
    let points = taken.filter_map(|counts| Some((games(counts), gate.sprt.llr(counts)?))).collect();
    let marks = vec![("fail", gate.bounds[0]), ("pass", gate.bounds[1])];
    Plot { title: "Log-likelihood ratio (LLR)", points, band: Vec::new(), marks, range: None }
        .draw()
}

fn parameter(tuning: &Tuning, place: usize) -> Markup {
    let parameter = &tuning.parameters[place];
    let points =
        tuning.history.iter().map(|(pairs, values)| (2.0 * *pairs as f64, values[place])).collect();
    let range = Some([parameter.min, parameter.max]);
    Plot { title: &parameter.name, points, band: Vec::new(), marks: Vec::new(), range }.draw()
}
