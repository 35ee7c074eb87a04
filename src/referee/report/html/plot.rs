//! Line and bar plots as inline SVG, coloured by the page's style sheet.

use maud::{Markup, html};

const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 270.0;
/// The left edge of the plot area, which is the part inside the axes.
const LEFT: f64 = 50.0;
const TOP: f64 = 14.0;
const INNER_WIDTH: f64 = WIDTH - LEFT - 24.0;
const INNER_HEIGHT: f64 = HEIGHT - TOP - 40.0;
/// Early estimates swing wildly, so this fraction of the games, at the start, does not affect the
/// axis range.
const WILD_SHARE: f64 = 0.1;

pub struct Plot<'a> {
    pub title: &'a str,
    pub points: Vec<(f64, f64)>,
    /// A shaded interval.
    pub band: Vec<(f64, [f64; 2])>,
    /// Labelled horizontal lines. Each label is also the line's CSS class.
    pub marks: Vec<(&'a str, f64)>,
    /// The range of the vertical axis. If `None`, it is fitted to the points.
    pub range: Option<[f64; 2]>,
}

/// A range that begins and ends on round numbers.
struct Axis {
    low: f64,
    step: f64,
    steps: u32,
}

impl Axis {
    /// An axis that includes 0 and all of `values`.
    fn holding(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = values.fold((0f64, 0f64), |(low, high), it| (low.min(it), high.max(it)));
        Self::spanning(low, high, ((high - low) / 6.0).max(1.0))
    }

    fn spanning(low: f64, high: f64, least_step: f64) -> Self {
        let power = 10f64.powf(least_step.log10().floor());
        let step =
            power * [1.0, 2.0, 5.0].into_iter().find(|it| it * power >= least_step).unwrap_or(10.0);
        let (first, last) = ((low / step).floor(), (high / step).ceil());
        Self { low: first * step, step, steps: ((last - first) as u32).max(1) }
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(|tick| self.low + f64::from(tick) * self.step)
    }

    /// Formats a tick without floating-point noise such as 0.30000000000000004.
    fn label(&self, tick: f64) -> String {
        format!("{:.*}", (-self.step.log10().floor()).max(0.0) as usize, tick + 0.0)
    }

    /// The height at which `value` is drawn, if this is the vertical axis.
    fn y(&self, value: f64) -> f64 {
        INNER_HEIGHT - self.place(value, INNER_HEIGHT)
    }

    /// A labelled horizontal line for each tick.
    fn grid(&self) -> Markup {
        html! {
            @for tick in self.ticks() {
                line.grid.zero[tick == 0.0] x2=(INNER_WIDTH) y1=(self.y(tick)) y2=(self.y(tick)) {}
                text.end x="-6" y=(self.y(tick) + 4.0) { (self.label(tick)) }
            }
        }
    }

    /// The value's position along an axis that is `length` long, rounded to one decimal.
    fn place(&self, value: f64, length: f64) -> f64 {
        ((value - self.low) / (self.step * f64::from(self.steps)) * length * 10.0).round() / 10.0
    }
}

fn figure(title: &str, drawing: Markup) -> Markup {
    html! {
        figure {
            figcaption { (title) }
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(title) {
                g transform={ "translate(" (LEFT) " " (TOP) ")" } { (drawing) }
            }
        }
    }
}

impl Plot<'_> {
    pub fn draw(&self) -> Markup {
        let points = || self.points.iter().copied();
        let Some(games) = points().map(|(games, _)| games).reduce(f64::max) else {
            let excuse = html! { text x=(INNER_WIDTH / 2.0) y=(INNER_HEIGHT / 2.0) { "Nothing can be estimated from these games" } };
            return figure(self.title, excuse);
        };
        let [lower, upper] =
            [0, 1].map(|end| self.band.iter().map(move |(x, ends)| (*x, ends[end])));
        let outline = lower.chain(upper.rev());
        let settled = points().chain(outline.clone()).filter(|&(x, _)| x >= WILD_SHARE * games);
        let across = Axis::holding([games].into_iter());
        let up = match self.range {
            Some([low, high]) => Axis::spanning(low, high, (high - low) / 6.0),
            None => Axis::holding(settled.map(|(_, y)| y).chain(self.marks.iter().map(|it| it.1))),
        };
        let x = |value| across.place(value, INNER_WIDTH);
        let y = |value| up.y(value);
        let path = |points: &mut dyn Iterator<Item = (f64, f64)>| -> String {
            points.map(|(games, value)| format!("{},{:.1} ", x(games), y(value))).collect()
        };
        let drawing = html! {
            (up.grid())
            @for tick in across.ticks() { text x=(x(tick)) y=(INNER_HEIGHT + 16.0) { (tick) } }
            text x=(INNER_WIDTH / 2.0) y=(INNER_HEIGHT + 34.0) { "games" }
            @for &(label, level) in &self.marks {
                line.mark.(label) x2=(INNER_WIDTH) y1=(y(level)) y2=(y(level)) {}
                text.start x="4" y=(y(level) + if level > 0.0 { 14.0 } else { -5.0 }) { (label) }
            }
            // A nested `svg` element clips points that lie outside the axes.
            svg width=(INNER_WIDTH) height=(INNER_HEIGHT) {
                polygon.band points=(path(&mut outline.clone())) {}
                polyline.series.colour0 points=(path(&mut points())) {}
            }
            @if let Some((games, value)) = points().next_back() {
                circle.dot.colour0 cx=(x(games)) cy=(y(value)) r="3" {}
            }
        };
        figure(self.title, drawing)
    }
}

/// One of a row of measurements.
pub struct Estimate {
    /// A few characters for the horizontal axis.
    pub label: String,
    /// Shown when the pointer rests on the measurement.
    pub description: String,
    pub value: Option<f64>,
    pub interval: Option<[f64; 2]>,
}

/// Plots each estimate as a dot with an error bar. One that has no value leaves a gap.
pub fn estimates(title: &str, estimates: &[Estimate]) -> Markup {
    const MAX_LABELS: usize = 6;
    let ends = estimates.iter().flat_map(|it| it.interval.into_iter().flatten().chain(it.value));
    let (up, pitch) = (Axis::holding(ends), INNER_WIDTH / estimates.len() as f64);
    let drawing = html! {
        (up.grid())
        @for (place, Estimate { label, description, value, interval }) in estimates.iter().enumerate() {
            @let x = format!("{:.1}", (place as f64 + 0.5) * pitch);
            @if place.is_multiple_of(estimates.len().div_ceil(MAX_LABELS)) {
                text x=(x) y=(INNER_HEIGHT + 16.0) { (label) }
            }
            g {
                title { (description) }
                @if let Some([low, high]) = *interval {
                    line.series.colour0 x1=(x) x2=(x) y1=(up.y(low)) y2=(up.y(high)) {}
                }
                @if let Some(value) = *value { circle.dot.colour0 cx=(x) cy=(up.y(value)) r="3" {} }
            }
        }
        text x=(INNER_WIDTH / 2.0) y=(INNER_HEIGHT + 34.0) { "commits, the oldest first" }
    };
    figure(title, drawing)
}

pub fn bars<const N: usize>(title: &str, labels: [&str; N], counts: [u64; N]) -> Markup {
    let most = counts.into_iter().fold(1, u64::max) as f64;
    let pitch = (INNER_WIDTH / N as f64).round();
    let drawing = html! {
        @for (place, (label, count)) in labels.into_iter().zip(counts).enumerate() {
            @let middle = (place as f64 + 0.5) * pitch;
            @let height = (count as f64 / most * (INNER_HEIGHT - 10.0)).ceil();
            rect.bar x=(middle - 25.0) y=(INNER_HEIGHT - height) width="50" height=(height) {}
            text x=(middle) y=(INNER_HEIGHT - height - 5.0) { (count) }
            text x=(middle) y=(INNER_HEIGHT + 16.0) { (label) }
        }
        line.grid.zero x2=(INNER_WIDTH) y1=(INNER_HEIGHT) y2=(INNER_HEIGHT) {}
    };
    figure(title, drawing)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_has_round_ticks_that_hold_zero_and_the_values() {
        let ticks =
            |values: &[f64]| Axis::holding(values.iter().copied()).ticks().collect::<Vec<_>>();
        assert_eq!(ticks(&[-2.94, 3.08]), [-4.0, -2.0, 0.0, 2.0, 4.0]);
        assert_eq!(ticks(&[130.0, 180.0]), [0.0, 50.0, 100.0, 150.0, 200.0]);
        assert_eq!(ticks(&[0.0]), [0.0, 1.0]);
    }
}
