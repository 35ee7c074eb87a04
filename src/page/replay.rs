//! The HTML of the viewer that replays games.

use maud::{Markup, PreEscaped, html};
use serde_json::{Value, json};

use super::DRAWING_SCRIPT;
use super::frames::layout;
use crate::api::Board;

const SCRIPT: &str = concat!(include_str!("scores.js"), include_str!("replay.js"));

/// Serialises JSON with `<` escaped, so that it cannot close the `<script>` element that holds it.
pub fn embeddable(value: &Value) -> String {
    value.to_string().replace('<', r"\u003c")
}

/// The viewer's board, controls and script. There must be at least one game, encoded by
/// [`embeddable`].
pub fn viewer<'a>(
    start: Option<&Board>,
    engines: &[&str],
    games: impl Iterator<Item = &'a str>,
) -> Markup {
    let [layout, engines] =
        [json!(start.map(layout)), json!(engines)].map(|value| embeddable(&value));
    html! {
        noscript { p { "The replay needs JavaScript." } }
        (controls(start))
        script #games type="application/json" {
            (PreEscaped(format!(r#"{{"layout":{layout},"engines":{engines},"games":["#)))
            @for (place, game) in games.enumerate() { @if place > 0 { "," } (PreEscaped(game)) }
            "]}"
        }
        script type="module" { (PreEscaped(DRAWING_SCRIPT)) (PreEscaped(SCRIPT)) }
    }
}

fn controls(start: Option<&Board>) -> Markup {
    let line = |id: &str, label: &str| {
        html! {
            p.copy {
                label for=(id) { (label) }
                input #(id) readonly autocomplete="off";
                button data-copy=(id) aria-label={ "Copy the " (id) } { "Copy" }
            }
        }
    };
    html! {
        div #viewer tabindex="0" {
            p #filters {
                select #engine aria-label="Engine" autocomplete="off" {}
                select #opponent aria-label="Opponent" autocomplete="off" {}
                select #show aria-label="Result" autocomplete="off" {}
            }
            select #game aria-label="Game" autocomplete="off" {}
            p #absent .notice role="status" hidden {}
            div #shown .replay {
                @if start.is_some() { svg #board role="img" aria-label="The board" {} }
                div {
                    p.buttons {
                        button #first title="Home" { "Start" }
                        button #previous title="Left arrow" { "Back" }
                        button #next title="Right arrow" { "Next" }
                        button #last title="End" { "End" }
                        input #ply type="range" min="0" aria-label="Move" autocomplete="off";
                    }
                    p #status aria-live="polite" {}
                    div #review hidden {}
                    p #players .legend {}
                    p #ending {}
                    figure #graph {
                        svg #scores viewBox="0 0 400 160" role="img" aria-labelledby="caption" {}
                        figcaption #caption .quiet {}
                    }
                    p #moves {}
                    @if start.is_some() { (line("fen", "Fen")) }
                    (line("position", "Position"))
                }
            }
        }
    }
}
