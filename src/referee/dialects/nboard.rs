//! The NBoard protocol for Othello engines.

use std::fmt::Write;
use std::time::Instant;

use nom::Parser;
use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{char, space0, space1};
use nom::combinator::opt;
use nom::number::complete::double;
use nom::sequence::preceded;

use super::{Dialect, forced_pass};
use crate::games::Board;
use crate::protocol::words::{Parsed, keyword, number, word};
use crate::referee::connection::Connection;
use crate::referee::engine_config::EngineConfig;
use crate::referee::error::Failure;
use crate::referee::game::{Answer, Clock, Thought, Turn};
use crate::referee::history::{History, Ply};
use crate::referee::record::Score;

pub struct NBoard<'a> {
    config: &'a EngineConfig,
    /// How many of the game's moves the engine's board has.
    told: usize,
    pings: u32,
}

impl<'a> NBoard<'a> {
    pub fn new(config: &'a EngineConfig) -> Self {
        Self { config, told: 0, pings: 0 }
    }

    fn synchronize(&mut self, engine: &mut Connection) -> Result<(), Failure> {
        self.pings = self.pings % 1_000_000 + 1;
        engine.send(format_args!("ping {}", self.pings))?;
        engine.expect("pong", None, |line| {
            let (_, echo) = preceded(keyword("pong"), number::<u32>).parse(line).ok()?;
            (echo == self.pings).then_some(())
        })
    }
}

impl Dialect for NBoard<'_> {
    fn objection(&self, game: &Board, _openings_have_fens: bool) -> Option<String> {
        let EngineConfig { limits, options, .. } = self.config;
        let objection = if game.name() != "othello" {
            "NBoard carries only othello"
        } else if limits.depth.is_none() || limits.movetime_ms.is_some() || limits.nodes.is_some() {
            "NBoard needs depth=N, and has no movetime or node limit; give those to the other engine alone"
        } else if options.iter().any(|(name, _)| !name.eq_ignore_ascii_case("contempt")) {
            "NBoard has no option but contempt"
        } else {
            return None;
        };
        Some(objection.to_owned())
    }

    fn greet(&mut self, engine: &mut Connection) -> Result<Vec<String>, Failure> {
        engine.send("nboard 2")?;
        engine.send(format_args!("set depth {}", self.config.limits.depth.unwrap_or_default()))?;
        if let Some(contempt) = self.config.option("contempt") {
            engine.send(format_args!("set contempt {contempt}"))?;
        }
        self.synchronize(engine).map(|()| Vec::new())
    }

    fn start_game(
        &mut self,
        engine: &mut Connection,
        opening: &History,
        _seed: u64,
    ) -> Result<(), Failure> {
        self.told = opening.plies().len();
        engine.send(format_args!("set game {}", ggf(opening, None)))?;
        self.synchronize(engine)
    }

    fn choose(&mut self, engine: &mut Connection, turn: &Turn) -> Result<Answer, Failure> {
        if let Some(pass) = forced_pass(turn.history) {
            return Ok(pass);
        }
        engine.skip_unasked()?;
        let plies = turn.history.plies();
        if turn.clocks.is_some() {
            // Only a whole game record carries clocks.
            engine.send(format_args!("set game {}", ggf(turn.history, turn.clocks)))?;
        } else {
            // `go` plays nothing, so the engine is told its own moves too.
            for ply in &plies[self.told..] {
                engine.send(format_args!("move {}", spell(ply)))?;
            }
        }
        self.told = plies.len();
        engine.send("go")?;
        let mut depth = None;
        let asked = Instant::now();
        let (word, score) = engine.expect("move", turn.allowance, |line| {
            depth = search_depth(line).or(depth);
            chosen_move(line).map(|(word, score)| (word.to_owned(), score))
        })?;
        let elapsed = asked.elapsed();
        (turn.on_thought)(Thought { score, depth, line: "" });
        Ok(Answer { word, elapsed, score, depth })
    }
}

fn spell(ply: &Ply) -> String {
    if ply.target.is_some() { ply.text.to_ascii_uppercase() } else { "PA".to_owned() }
}

/// The game in the Generic Game Format. Its moves take no time, so its clocks are the time left.
fn ggf(history: &History, clocks: Option<[Clock; 2]>) -> String {
    let mut record = "(;GM[Othello]PC[plyline]PB[x]PW[o]RE[?]".to_owned();
    match clocks {
        None => record.push_str("TI[15:00]"),
        Some(clocks) => {
            let own = clocks[history.board().side().index()];
            for (tag, clock) in [("TI", own), ("TB", clocks[0]), ("TW", clocks[1])] {
                let seconds = clock.left().as_secs();
                let _ = write!(record, "{tag}[{:02}:{:02}]", seconds / 60, seconds % 60);
            }
        }
    }
    let disc = |cell: char| match cell {
        'x' => '*',
        'o' => 'O',
        _ => '-',
    };
    let start = history.start();
    let cells: String = start.diagram().grid.rows().flatten().map(|&cell| disc(cell)).collect();
    let _ = write!(record, "TY[8]BO[8 {cells} {}]", disc(start.side().symbol()));
    for ply in history.plies() {
        let _ = write!(record, "{}[{}]", ['B', 'W'][ply.side.index()], spell(ply));
    }
    record + ";)"
}

/// Reads `=== F5`, `=== F5/1.50/0.2` or `=== f5 1.50 0.2`. The evaluation is in discs.
fn chosen_move(line: &str) -> Option<(&str, Option<Score>)> {
    let word = take_till1(|next: char| next == '/' || next.is_whitespace());
    let evaluation = preceded(char('/').map(drop).or(space1.map(drop)), double);
    let parsed: Parsed<_> = (tag("==="), space0, word, opt(evaluation)).parse(line.trim());
    let (_, (_, _, word, discs)) = parsed.ok().filter(|(_, found)| !found.2.starts_with('='))?;
    let score =
        discs.filter(|discs| discs.is_finite()).map(|it| Score::Cp((it * 100.0).round() as i64));
    Some((word, score))
}

/// The depth in `search PV EVAL 0 DEPTH`, unless it is a percentage that stands for a solve.
fn search_depth(line: &str) -> Option<u32> {
    let (_, (.., depth)) = (keyword("search"), word, word, word, number).parse(line).ok()?;
    Some(depth)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_the_answer_is_read() {
        assert_eq!(chosen_move("=== F5"), Some(("F5", None)));
        assert_eq!(chosen_move("=== F5//0.01"), Some(("F5", None)));
        assert_eq!(chosen_move("=== D6/0.97/0.00"), Some(("D6", Some(Score::Cp(97)))));
        assert_eq!(chosen_move("=== d6 -1.00 0.0"), Some(("d6", Some(Score::Cp(-100)))));
        assert_eq!(["status ===", "========"].map(chosen_move), [None, None]);
        assert_eq!(
            ["search D6  +0.97 0   6", "search D6 +2 0 100%"].map(search_depth),
            [Some(6), None]
        );
    }

    #[test]
    fn a_game_record_has_the_start_board_and_the_moves() {
        let mut history = History::new(Board::new("othello").unwrap(), None);
        ["f5", "d6"].iter().for_each(|word| history.play_word(word).unwrap());
        let board = "---------------------------O*------*O---------------------------";
        assert!(ggf(&history, None).ends_with(&format!("TY[8]BO[8 {board} *]B[F5]W[D6];)")));
    }
}
