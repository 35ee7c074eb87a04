//! The searches that make an [`Appraisal`].

use std::cell::RefCell;
use std::time::Instant;

use super::appraisal::{Appraisal, Scope, Value};
use super::{Board, Engine};
use crate::rules::Move;
use crate::search::ranking::ranked_lines;
use crate::search::{Bound, Limits, Line, Report, Score, Task};

impl Engine {
    /// Appraises a position on its own, on this thread, which needs a search stack. The agent must
    /// be `best`.
    ///
    /// Each search that a played move needs has a fresh copy of the task's limits. A move that the
    /// limits leave no time for is searched one ply deep. `None` if the task was stopped.
    pub(crate) fn appraise(
        &mut self,
        board: &Board,
        scope: Scope,
        task: &Task,
    ) -> Option<Appraisal> {
        self.new_game();
        self.appraise_further(board, scope, task)
    }

    /// Like [`Self::appraise`], but builds on what earlier searches left in the tables.
    pub(crate) fn appraise_further(
        &mut self,
        board: &Board,
        scope: Scope,
        task: &Task,
    ) -> Option<Appraisal> {
        if let Some(outcome) = board.outcome() {
            let (value, pv, moves, lines) =
                (Value::of_finished(board, outcome), Vec::new(), Vec::new(), Vec::new());
            return Some(Appraisal { value, pv, depth: 0, nodes: 0, moves, lines });
        }
        let mut searches = Searches { engine: self, task, nodes: 0 };
        let ranks_moves = scope.every_move || scope.alternatives > 0;
        let mut classes = if ranks_moves { symmetry_classes(board) } else { Vec::new() };
        let distinct: Vec<Move> = classes.iter().map(|class| class[0]).collect();
        let count = if scope.every_move { distinct.len() } else { 1 + scope.alternatives };
        let mut lines = searches.or_shallow(board, &distinct, count)?;
        if scope.every_move {
            for mv in distinct {
                if lines.iter().all(|line| line.moves[0] != mv) {
                    lines.extend(searches.run(board, Limits::depth(1), &[mv], 1)?);
                }
            }
        } else if let Some(played) = scope.played.filter(|&mv| mv != lines[0].moves[0]) {
            let best = lines[0].moves[0];
            if board.after(played).canonical_key() == board.after(best).canonical_key() {
                classes.push(vec![best, played]);
            } else {
                lines = searches.compare(board, lines.swap_remove(0), played)?;
            }
        }
        lines[1..].sort_by_key(|line| -line.score.merit());
        let best = Value::of(&lines[0]);
        let mut moves = Vec::new();
        for line in &lines {
            let class = classes.iter().find(|class| class[0] == line.moves[0]);
            let equals = class.map_or(&line.moves[..1], Vec::as_slice);
            moves.extend(equals.iter().map(|&mv| (mv, Value::of(line).within(best))));
        }
        let (pv, depth) = (lines[0].moves.clone(), lines[0].depth);
        let lines = lines.into_iter().map(|line| line.moves).collect();
        Some(Appraisal { value: best, pv, depth, nodes: searches.nodes, moves, lines })
    }
}

/// The legal moves, grouped so that those of one group lead to the same position up to symmetry.
fn symmetry_classes(board: &Board) -> Vec<Vec<Move>> {
    let mut classes: Vec<(u64, Vec<Move>)> = Vec::new();
    for mv in board.moves() {
        let key = board.after(mv).canonical_key();
        match classes.iter_mut().find(|class| class.0 == key) {
            Some(class) => class.1.push(mv),
            None => classes.push((key, vec![mv])),
        }
    }
    classes.into_iter().map(|class| class.1).collect()
}

/// The searches of one appraisal, and the nodes that they have visited.
struct Searches<'a> {
    engine: &'a mut Engine,
    task: &'a Task<'a>,
    nodes: u64,
}

impl Searches<'_> {
    /// The lines of the `count` best of `moves`, best first. No moves means all of them.
    fn run(
        &mut self,
        board: &Board,
        limits: Limits,
        moves: &[Move],
        count: usize,
    ) -> Option<Vec<Line>> {
        let task = Task { started: Instant::now(), ..self.task.narrowed(limits, moves.to_vec()) };
        let heard = RefCell::new(Vec::new());
        let (choice, mut lines) = ranked_lines(&task, count, &mut |task| {
            let on_report = &|report: &Report| {
                heard.borrow_mut().extend((count > 1).then(|| report.line.clone()));
                (task.on_report)(report);
            };
            let same = task.narrowed(task.limits.clone(), task.search_moves.clone());
            self.engine.choose(board, &Task { on_report, ..same })
        })?;
        self.nodes += choice.nodes;
        // If only one line was requested, any others are just the best moves of earlier iterations.
        lines.truncate(count);
        even_out(&mut lines, &heard.into_inner());
        (!lines.is_empty()).then_some(lines)
    }

    /// Searches within the task's limits or, if they allow no line at all, one ply deep.
    fn or_shallow(&mut self, board: &Board, moves: &[Move], count: usize) -> Option<Vec<Line>> {
        self.run(board, self.task.limits.clone(), moves, count)
            .or_else(|| self.run(board, Limits::depth(1), moves, count))
    }

    /// The lines of the `best` move and the `played` one, the better first. If both are estimates,
    /// they were searched to the same depth.
    fn compare(&mut self, board: &Board, mut best: Line, played: Move) -> Option<Vec<Line>> {
        let mut found = None;
        if is_estimate(&best) {
            let limits = Limits { depth: Some(best.depth.max(1)), ..self.task.limits };
            for line in self.run(board, limits, &[best.moves[0], played], 2).unwrap_or_default() {
                if line.moves[0] == played {
                    found = Some(line);
                } else if is_estimate(&line) {
                    best = line;
                }
            }
        }
        let mut played = match found {
            Some(line) => line,
            None => self.or_shallow(board, &[played], 1)?.swap_remove(0),
        };
        // A search from the opponent's side finds forced wins that the mover's search misses. Such
        // a win counts against the played move only if the best move avoids it.
        if is_estimate(&played)
            && let Some(loss) = self.forced_loss(board, played.moves[0])
            && (!is_estimate(&best) || self.forced_loss(board, best.moves[0]).is_none())
        {
            played = loss;
        }
        let is_played_better = is_estimate(&best) && played.score.merit() >= best.score.merit();
        Some(if is_played_better { vec![played, best] } else { vec![best, played] })
    }

    /// The line in which the opponent wins by force after `mv`, if a search from there finds one.
    fn forced_loss(&mut self, board: &Board, mv: Move) -> Option<Line> {
        if board.diagram().points.is_some() {
            return None;
        }
        let reply = self.run(&board.after(mv), self.task.limits.clone(), &[], 1)?.swap_remove(0);
        let Score::Mate(plies @ 1..) = reply.score else { return None };
        let bound = if reply.bound == Bound::Exact { Bound::Exact } else { Bound::Upper };
        let moves = [mv].into_iter().chain(reply.moves).collect();
        Some(Line { score: Score::Mate(-plies - 1), bound, moves, ..reply })
    }
}

fn is_estimate(line: &Line) -> bool {
    line.certainty.is_none() && matches!(line.score, Score::Centi(_))
}

/// Rolls estimates back to the greatest depth that all of them reached, so that they are
/// comparable. `heard` has the lines reported earlier in the search.
fn even_out(lines: &mut [Line], heard: &[Line]) {
    let Some(depth) = lines.iter().filter(|it| is_estimate(it)).map(|it| it.depth).min() else {
        return;
    };
    for line in lines.iter_mut().filter(|it| is_estimate(it) && it.depth > depth) {
        let is_same = |it: &&Line| (it.moves[0], it.depth) == (line.moves[0], depth);
        if let Some(earlier) = heard.iter().rfind(is_same) {
            line.clone_from(earlier);
        }
    }
    if is_estimate(&lines[0]) {
        lines.sort_by_key(|line| -line.score.merit());
    }
}
