//! A tournament's tables. Each row and cell links to its games, if the page has them.

use maud::{Markup, html};

use super::selection::Selection;
use crate::referee::report::cross_table::{Cell, CrossTable, MAX_PRINTED};
use crate::referee::report::ranking::{Ranking, RatingRow};
use crate::referee::report::summary::{PairingSummary, Summary};
use crate::referee::report::text::{figure, margin, percent};

/// With more pairings than this, the table of pairings is left out.
const MAX_PAIRING_ROWS: usize = 120;

pub fn ranking(ranking: &Ranking, games: &Selection) -> Markup {
    let ends = ranking.ratings.iter().filter_map(interval).flatten();
    let (low, high) =
        ends.fold((f64::MAX, f64::MIN), |(low, high), end| (low.min(end), high.max(end)));
    let across = |elo: f64| format!("{:.1}%", 4.0 + 92.0 * (elo - low) / (high - low).max(1.0));
    html! {
        h2 { "Ranking" }
        div.wide {
            table #ranking {
                tr {
                    th { "Rank" } th.name { "Engine" } th { "Elo" } th { "±" } th { "Score" }
                    th.spare {} th.spare { "Games" } th.spare { "Won" } th.spare { "Drawn" } th.spare { "Lost" }
                    th.spare { "Forfeited" }
                }
                @for row in &ranking.ratings {
                    tr {
                        td { (row.rank) }
                        td.name { (link(games.has_engine(row.place).then(|| format!("engine={}", row.place)), &row.name)) }
                        td { (whole(row.elo)) } td { (whole(margin(row.elo95))) } td { (percent(row.score)) }
                        td.spare {
                            @if let Some((elo, [from, to])) = row.elo.zip(interval(row)) {
                                svg.interval.colour0 aria-hidden="true" {
                                    line.series x1=(across(from)) x2=(across(to)) y1="50%" y2="50%" {}
                                    circle.dot cx=(across(elo)) cy="50%" r="4" {}
                                }
                            }
                        }
                        @for count in [row.games, row.wins, row.draws, row.losses, row.faults] { td.spare { (count) } }
                    }
                }
            }
        }
        p.quiet {
            "Elo is fitted to all the games at once, with "
            @match &ranking.anchor {
                Some(anchor) => { (anchor.name) " fixed at " (anchor.elo) }
                None => "the average at 0",
            }
            ". An engine 200 above another is expected to take three points in four from it. "
            "± is half the width of the 95% interval. A win is a point, and a draw is half of one."
        }
    }
}

fn interval(row: &RatingRow) -> Option<[f64; 2]> {
    row.elo95.or(row.elo.map(|elo| [elo; 2]))
}

fn whole(value: Option<f64>) -> String {
    value.map_or_else(|| figure(None), |value| (value.round() + 0.0).to_string())
}

fn link(address: Option<String>, text: impl maud::Render) -> Markup {
    html! { @if let Some(address) = address { a href={ "#" (address) } { (text) } } @else { (text) } }
}

/// The link to a pairing's games. It includes how many were `played`, so that the page can say how
/// many of them it does not embed.
fn games_of(games: &Selection, [engine, opponent]: [usize; 2], played: u64) -> Option<String> {
    let address = || format!("engine={engine}&opponent={opponent}&of={played}");
    games.has_pairing([engine, opponent]).then(address)
}

pub fn cross_table(summary: &Summary, games: &Selection) -> Markup {
    let table = CrossTable::of(summary);
    let name = |place: usize| &summary.engines[place].name;
    let results = |Cell { wins, draws, losses }| {
        (table.places.len() <= MAX_PRINTED)
            .then(|| format!("won {wins}, drew {draws}, lost {losses}"))
    };
    html! {
        h2 { "Cross table" }
        p.quiet { "The points that each row's engine took from each column's, in the order of the ranking." }
        div.wide {
            table #cross {
                tr { th {} @for (number, &place) in (1..).zip(&table.places) { th title=(name(place)) { (number) } } }
                @for (number, &place) in (1..).zip(&table.places) {
                    tr {
                        th { (number) ": " (name(place)) }
                        @for (cell, &opponent) in table.row(place).zip(&table.places) {
                            @if let Some(cell) = cell {
                                @let class = if cell.wins > cell.losses { "up" } else if cell.wins < cell.losses { "down" } else { "level" };
                                td.(class) title=[results(cell)] { (link(games_of(games, [place, opponent], cell.wins + cell.draws + cell.losses), cell.points())) }
                            } @else {
                                td {}
                            }
                        }
                    }
                }
            }
        }
    }
}

pub fn pairings(pairings: &[PairingSummary], games: &Selection) -> Markup {
    html! {
        @if pairings.len() <= MAX_PAIRING_ROWS {
            details #pairings open[pairings.len() <= 10] {
                summary { "Each pairing" }
                p.quiet {
                    "From the first-named engine's side. A pair is two games from one opening, with the colours swapped."
                }
                div.wide {
                    table {
                        tr { th colspan="4" {} th colspan="5" { "Pairs in which it took this many points" } }
                        tr { @for column in ["Engines", "Won", "Drawn", "Lost", "0", "½", "1", "1½", "2"] { th { (column) } } }
                        @for it in pairings {
                            tr {
                                td { (link(games_of(games, it.places, it.wins + it.draws + it.losses), format!("{} vs {}", it.engine, it.opponent))) }
                                @for count in [it.wins, it.draws, it.losses].iter().chain(&it.pentanomial.0) { td { (count) } }
                            }
                        }
                    }
                }
            }
        }
    }
}
