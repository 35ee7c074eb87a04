//! The games that the page replays. The rules are applied here, so that its script needs none.

use std::collections::BTreeMap;

use maud::{Markup, PreEscaped, html};
use serde::Serialize;
use serde_json::{Value, json};

use crate::api::Board;
use crate::formats::journal::record::{GameRecord, Score};
use crate::referee::results::tally::MAX_FAULTS_SHOWN;
use crate::rules::grid::EMPTY;
use crate::rules::{Move, Side, Square};

const FIRST_GAMES: usize = 100;
const FIRST_LOSSES: usize = 100;

/// The games worth embedding, each kind by index: the same ones in whatever order they come.
#[derive(Default)]
pub struct Selection {
    first: BTreeMap<u64, GameRecord>,
    losses: BTreeMap<u64, GameRecord>,
    forfeits: BTreeMap<u64, GameRecord>,
}

impl Selection {
    /// Keeps the game if it is among the first, the first that `engine` lost, or the first forfeits.
    pub fn offer(&mut self, record: &GameRecord, engine: &str) {
        let is_loser = |side| record.name(side) == engine && record.result.half_points(side) == 0;
        for (kept, most, qualifies) in [
            (&mut self.first, FIRST_GAMES, true),
            (&mut self.losses, FIRST_LOSSES, is_loser(Side::First) || is_loser(Side::Second)),
            (&mut self.forfeits, MAX_FAULTS_SHOWN, record.offender().is_some()),
        ] {
            if qualifies && kept.range(..record.index).nth(most - 1).is_none() {
                kept.insert(record.index, record.clone());
            }
            if kept.len() > most {
                kept.pop_last();
            }
        }
    }

    fn games(&self) -> Vec<&GameRecord> {
        let all = self.first.iter().chain(&self.losses).chain(&self.forfeits);
        all.collect::<BTreeMap<_, _>>().into_values().collect()
    }
}

/// A position, as what the move to it changed. Cells are numbered in reading order.
#[derive(Default, Serialize)]
pub struct Frame {
    changes: Vec<(usize, char)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    winning: Vec<usize>,
    /// The piece in hand and the unused ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    reserve: Option<(Option<char>, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<[u32; 2]>,
    #[serde(flatten)]
    step: Option<Step>,
}

/// A move, and what its player made of it.
#[derive(Serialize)]
struct Step {
    #[serde(rename = "move")]
    text: String,
    side: usize,
    cell: Option<usize>,
    #[serde(flatten)]
    remark: Remark,
}

/// What is known of a move.
#[derive(Clone, Default, Serialize)]
pub struct Remark {
    pub score: Option<Score>,
    pub depth: Option<u32>,
    pub ms: Option<f64>,
    /// Shown with the move's position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// Follows the move in the list, as `??` does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<String>,
}

fn recorded_frames(record: &GameRecord, start: &Board) -> Result<Vec<Frame>, String> {
    let (moves, positions) = record.replay(start)?;
    Ok(frames(&moves, &positions, &|ply| Remark {
        score: record.scores.get(ply).copied().flatten(),
        depth: record.depths.get(ply).copied().flatten(),
        ms: record.times_ms.get(ply).copied().flatten(),
        ..Remark::default()
    }))
}

/// A frame for each of `positions`, which are those before each move and after the last.
pub fn frames(moves: &[Move], positions: &[Board], remark: &dyn Fn(usize) -> Remark) -> Vec<Frame> {
    let start = &positions[0];
    let squares: Vec<Square> = start.diagram().grid.frame.squares().collect();
    let number = |square: Square| squares.iter().position(|&other| other == square);
    let step = |ply: usize| Step {
        text: start.format_move(moves[ply]),
        side: positions[ply].side().index(),
        cell: positions[ply].target(moves[ply]).and_then(number),
        remark: remark(ply),
    };
    let mut shown = vec![EMPTY; squares.len()];
    let frame = |(plies, board): (usize, &Board)| {
        let diagram = board.diagram();
        let mut changes: Vec<_> = diagram.grid.rows().flatten().copied().enumerate().collect();
        changes.retain(|&(cell, symbol)| std::mem::replace(&mut shown[cell], symbol) != symbol);
        Frame {
            changes,
            winning: diagram.winning.into_iter().filter_map(number).collect(),
            reserve: diagram.reserve.map(|it| (it.in_hand, String::from_iter(it.unused))),
            points: diagram.points,
            step: plies.checked_sub(1).map(step),
        }
    };
    positions.iter().enumerate().map(frame).collect()
}

fn game(record: &GameRecord, start: &Board) -> Value {
    let (frames, error) = match recorded_frames(record, start) {
        Ok(frames) => (frames, None),
        Err(cause) => (vec![Frame::default()], Some(cause)),
    };
    json!({
        "index": record.index,
        "names": [record.first, record.second],
        "result": record.result,
        "reason": record.reason,
        "opening": record.opening_plies,
        "frames": frames,
        "error": error,
    })
}

/// The replay of the selected games, out of `played`.
pub fn section(selection: &Selection, start: &Board, played: u64) -> Markup {
    let games: Vec<Value> = selection.games().into_iter().map(|it| game(it, start)).collect();
    html! {
        h2 #replay { "Replay" }
        p #embedded .quiet {
            "This page embeds " (games.len()) " of the " (played) " games"
            @if (games.len() as u64) < played {
                ": the first " (FIRST_GAMES) ", the first engine's first " (FIRST_LOSSES)
                " losses, and the first " (MAX_FAULTS_SHOWN) " forfeits"
            }
            "."
        }
        @if !games.is_empty() { (viewer(start, &games)) }
    }
}

/// The board, its controls and its script, for one game or more.
pub fn viewer(start: &Board, games: &[Value]) -> Markup {
    let diagram = start.diagram();
    let frame = diagram.grid.frame;
    let columns: Vec<String> = (0..frame.width).map(|it| diagram.column_label(it)).collect();
    let rows: Vec<u32> = (0..frame.height).map(|line| frame.row_on(line) + 1).collect();
    // With no `<` in it, nothing in the data can end its element.
    let data = json!({ "columns": columns, "rows": rows, "games": games }).to_string();
    let data = data.replace('<', r"\u003c");
    html! {
        (controls(start))
        script #games type="application/json" { (PreEscaped(data)) }
        script type="module" { (PreEscaped(include_str!("replay.js"))) }
    }
}

fn controls(start: &Board) -> Markup {
    html! {
        noscript { p { "The replay needs JavaScript." } }
        div.replay {
            svg #board .(start.name()) role="img" aria-label="The board" {}
            div {
                select #game aria-label="Game" {}
                p.buttons {
                    button #first title="Home" { "Start" }
                    button #previous title="Left arrow" { "Back" }
                    button #next title="Right arrow" { "Next" }
                    button #last title="End" { "End" }
                    input #ply type="range" min="0" aria-label="Move";
                }
                p #status aria-live="polite" {}
                svg #scores viewBox="0 0 480 150" role="img" aria-label="The engines' scores" {}
                p #players .legend {}
                p #moves {}
            }
        }
    }
}
