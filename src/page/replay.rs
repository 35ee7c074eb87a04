//! The game viewer's HTML and the JSON that it replays. Every position is computed here, so that
//! the viewer's script needs no game rules.

use maud::{Markup, PreEscaped, html};
use serde_json::{Value, json};

use crate::api::Board;
use crate::formats::journal::record::{GameRecord, Score};
use crate::rules::grid::EMPTY;
use crate::rules::{Move, Side, Square};

/// Annotations to show with a move.
#[derive(Clone, Default)]
pub struct Remark {
    pub score: Option<Score>,
    pub depth: Option<u32>,
    pub ms: Option<f64>,
    /// Shown with the move's position.
    pub comment: Option<String>,
    /// A suffix for the move in the move list, such as `??`.
    pub mark: Option<String>,
}

/// A move with its annotations.
struct Step {
    text: String,
    side: Side,
    target: Option<Square>,
    remark: Remark,
}

/// Encodes a position and the move that led to it as a JSON array, in the order of `FIELDS` in
/// `replay.js`.
fn frame(board: Option<&Board>, step: Option<Step>) -> Value {
    let diagram = board.map(Board::diagram);
    let number =
        |square: Square| diagram.as_ref()?.grid.frame.squares().position(|other| other == square);
    let winning: Vec<usize> =
        diagram.iter().flat_map(|it| &it.winning).filter_map(|&it| number(it)).collect();
    let reserve = diagram.as_ref().and_then(|it| it.reserve.as_ref());
    let remark = step.as_ref().map(|step| step.remark.clone()).unwrap_or_default();
    let mut fields = vec![
        json!(board.map(Board::fen)),
        json!(step.as_ref().map(|step| &step.text)),
        json!(step.as_ref().map(|step| step.side.index())),
        json!(step.and_then(|step| number(step.target?))),
        json!(remark.score),
        json!(remark.depth),
        json!(remark.ms),
        json!(diagram.as_ref().and_then(|diagram| diagram.points)),
        json!(reserve.map(|it| (it.in_hand, String::from_iter(&it.unused)))),
        json!(Some(winning).filter(|cells| !cells.is_empty())),
        json!(remark.comment),
        json!(remark.mark),
    ];
    while fields.pop_if(|field| field.is_null()).is_some() {}
    fields.into()
}

/// Encodes a game. `positions` holds the position before each move, and the final position.
pub fn frames(moves: &[Move], positions: &[Board], remark: &dyn Fn(usize) -> Remark) -> Vec<Value> {
    let step = |ply: usize| {
        let (board, mv) = (&positions[ply], moves[ply]);
        Step {
            text: board.format_move(mv),
            side: board.side(),
            target: board.target(mv),
            remark: remark(ply),
        }
    };
    positions
        .iter()
        .enumerate()
        .map(|(plies, board)| frame(Some(board), plies.checked_sub(1).map(step)))
        .collect()
}

/// The frames of a game whose rules we do not know.
pub fn frames_without_board(record: &GameRecord, remark: &dyn Fn(usize) -> Remark) -> Vec<Value> {
    let step = |ply: usize| Step {
        text: record.moves[ply].clone(),
        side: record.mover(ply),
        target: None,
        remark: remark(ply),
    };
    (0..=record.moves.len()).map(|plies| frame(None, plies.checked_sub(1).map(step))).collect()
}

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
    let layout = start.map(|start| {
        let diagram = start.diagram();
        let frame = diagram.grid.frame;
        let columns: Vec<String> = (0..frame.width).map(|it| diagram.column_label(it)).collect();
        let rows: Vec<u32> = (0..frame.height).map(|line| frame.row_on(line) + 1).collect();
        // `runs` tells the script whether a digit in a fen is a run of empty cells. In Quarto,
        // digits are pieces.
        json!({ "columns": columns, "rows": rows, "runs": !start.fen().contains(EMPTY) })
    });
    let [layout, engines] = [json!(layout), json!(engines)].map(|value| embeddable(&value));
    html! {
        noscript { p { "The replay needs JavaScript." } }
        (controls(start))
        script #games type="application/json" {
            (PreEscaped(format!(r#"{{"layout":{layout},"engines":{engines},"games":["#)))
            @for (place, game) in games.enumerate() { @if place > 0 { "," } (PreEscaped(game)) }
            "]}"
        }
        script type="module" { (PreEscaped(concat!(include_str!("drawing.js"), include_str!("replay.js")))) }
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
            div #shown .replay {
                @if let Some(start) = start { svg #board .(start.name()) role="img" aria-label="The board" {} }
                div {
                    p.buttons {
                        button #first title="Home" { "Start" }
                        button #previous title="Left arrow" { "Back" }
                        button #next title="Right arrow" { "Next" }
                        button #last title="End" { "End" }
                        input #ply type="range" min="0" aria-label="Move" autocomplete="off";
                    }
                    p #status aria-live="polite" {}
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
