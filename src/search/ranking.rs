//! Collects the latest line for each of a search's best moves.

use std::cell::RefCell;

use super::{Choice, Line, Report, Task};

/// A search that chooses a move, or gives `None` if the game is over.
pub type Search<'a> = dyn FnMut(&Task) -> Option<Choice> + 'a;

/// Searches for up to `count` lines without reporting them. Returns the choice and the lines,
/// beginning with the line of the chosen move.
///
/// A move that the search had no time for has no line.
pub fn ranked_lines(task: &Task, count: usize, search: &mut Search) -> Option<(Choice, Vec<Line>)> {
    let reported = RefCell::new(Vec::<Line>::new());
    let note = |line: &Line| {
        let mut lines = reported.borrow_mut();
        lines.retain(|earlier| earlier.moves[0] != line.moves[0]);
        lines.push(line.clone());
    };
    let choice = search(&Task {
        multi_pv: count,
        on_report: &|report: &Report| note(&report.line),
        ..task.narrowed(task.limits.clone(), task.search_moves.clone())
    })?;
    choice.line.iter().for_each(note);
    let mut lines = reported.into_inner();
    lines.sort_by_key(|line| (line.moves[0] != choice.mv, -line.score.merit()));
    Some((choice, lines))
}
