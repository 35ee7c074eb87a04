//! Everything that the page shows, as JSON.

use serde_json::{Value as Json, json};

use super::desk::Desk;
use super::reviewing::Reviewing;
use crate::api::Board;
use crate::api::appraisal::Appraisal;
use crate::formats::journal::record::Score;
use crate::page::frames::{Remark, Step, cell_numbers, frame, layout};
use crate::page::review::{findings, player};
use crate::play::inquiry::Inquiry;
use crate::review::{expected_result, side_name, value_in_words};
use crate::rules::{Outcome, Side};
use crate::search::Bound;

const SIDES: [Side; 2] = [Side::First, Side::Second];
/// How many of the best moves come with their lines.
const LINES_SHOWN: usize = 4;

impl Desk<'_> {
    pub fn view(&self) -> Json {
        let (session, board) = (&self.session, self.session.board());
        let step = session.history().plies().last().map(|ply| Step {
            text: ply.text.clone(),
            side: ply.side,
            target: ply.target,
            remark: Remark::default(),
        });
        let nodes = session.nodes().map(|it| it.map(|(up, ply)| (up, &ply.text, ply.side.index())));
        let (number, terms) = (cell_numbers(board), session.terms());
        let legal = board.moves().into_iter().map(
            |mv| json!({ "text": board.format_move(mv), "cell": board.target(mv).map(&number) }),
        );
        let book = if self.shows_analysis { board.book_moves() } else { Vec::new() };
        json!({
            "version": self.version,
            "game": board.title(),
            "layout": layout(board),
            "frame": frame(Some(board), step),
            "position": session.history().to_string(),
            "wholeGame": session.whole_game().to_string(),
            "hasNewMoves": session.has_new_moves(),
            "side": board.side().index(),
            "legal": Vec::from_iter(legal),
            "mayMove": self.is_persons_turn() || session.is_browsing(),
            "isHeld": session.is_browsing(),
            "isOver": session.is_over(),
            "status": self.status(),
            "evidence": session.forfeit_cause().map(|_| self.evidence.to_string()),
            "players": SIDES.map(|side| self.seat(side)),
            "level": terms.level,
            "clock": terms.clock.map(|clock| clock.to_string()),
            "nodes": Vec::from_iter(nodes),
            "mainLine": session.main_line(),
            "cursor": session.cursor(),
            "showsAnalysis": self.shows_analysis,
            "analysis": self.analysis.as_ref().map(|it| inquiry(board, it)),
            "book": board.format_moves(&book),
            "hint": self.hint.as_ref().map(|it| inquiry(board, it)),
            "review": self.review.as_ref().map(|it| self.review(it)),
            "extensions": self.extensions(),
            "archive": self.archive.as_ref().map(|it| it.summary()),
        })
    }

    fn seat(&self, side: Side) -> Json {
        let (session, seat) = (&self.session, self.session.seat(side));
        json!({
            "name": seat.name,
            "isPerson": seat.is_person(),
            "ms": session.clock(side).as_millis() as u64,
            "isThinking": session.thinking_time(side).is_some(),
            "opinion": session.opinion(side).to_string(),
        })
    }

    fn player(&self, side: Side) -> String {
        player(self.session.board(), side, Some(&self.session.seat(side).name))
    }

    /// Whose turn it is in the displayed position, or how the game ended there.
    fn status(&self) -> String {
        let (session, board) = (&self.session, self.session.board());
        let (side, points) = (board.side(), board.diagram().points);
        let score = points.map(|[x, o]| format!(", {} to {}", x.max(o), x.min(o)));
        let score = score.unwrap_or_default();
        let has_passed = session.history().plies().last().is_some_and(|ply| ply.text == "pass");
        match (session.forfeit_cause(), board.outcome()) {
            (Some(cause), _) => {
                format!("{} wins, as {} {cause}.", self.player(side.opponent()), self.player(side))
            }
            (_, Some(Outcome::Win(winner))) => format!("{} wins{score}.", self.player(winner)),
            (_, Some(Outcome::Draw)) => format!("The game is a draw{score}."),
            (_, None) if has_passed => {
                let passer = side_name(board, side.opponent());
                format!("{} to move, as {passer} had to pass.", self.player(side))
            }
            (_, None) => format!("{} to move.", self.player(side)),
        }
    }

    fn review(&self, review: &Reviewing) -> Json {
        let mut found = findings(&review.judgements(), &SIDES.map(|side| self.player(side)));
        found["plies"] = review.record.moves.len().into();
        found
    }
}

fn inquiry(board: &Board, inquiry: &Inquiry) -> Json {
    let progress = inquiry.progress();
    match progress.answer.as_deref() {
        None => json!({ "moves": [] }),
        Some(Err(cause)) => json!({ "moves": [], "error": cause }),
        Some(Ok(found)) => json!({
            "moves": valued_moves(board, found),
            "depth": found.depth,
            "isFinished": progress.is_finished,
        }),
    }
}

/// The moves with their values, best first.
fn valued_moves(board: &Board, found: &Appraisal) -> Vec<Json> {
    let number = cell_numbers(board);
    let valued = found.moves.iter().map(|&(mv, value)| {
        let line = found.lines.iter().take(LINES_SHOWN).find(|line| line[0] == mv);
        let cells = line.map(|line| {
            let mut board = board.clone();
            let play = |&mv| {
                let cell = board.target(mv).map(&number);
                board.make(mv);
                cell
            };
            Vec::from_iter(line.iter().map(play))
        });
        json!({
            "text": board.format_move(mv),
            "cell": board.target(mv).map(&number),
            "score": Score::from(value.score),
            "proof": value.proof.map(|bound| match bound {
                Bound::Exact => "exact",
                Bound::Lower => "lower",
                Bound::Upper => "upper",
            }),
            "expected": expected_result(board, value),
            "words": value_in_words(board, value),
            "line": line.map(|line| board.format_moves(line)),
            "lineCells": cells,
        })
    });
    valued.collect()
}
