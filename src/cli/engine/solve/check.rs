//! Checks the scores and best moves that a record expects.

use super::Prover;
use super::row::Value;
use crate::api::{Answer, Board, Question, Verdict};
use crate::cli::engine::failure::Failure;
use crate::formats::Record;
use crate::rules::Move;

/// Describes any expectation of the record that the `solution` contradicts. It may have to solve
/// other moves, and fails with [`Failure::Unfinished`] if it cannot.
pub fn mismatch(
    prover: &mut dyn Prover,
    record: &Record,
    weak: bool,
    solution: &Answer,
) -> Result<Option<String>, Failure> {
    let mut checker = Checker { prover, line: record.line, weak };
    let hint = if record.answer_may_be_moves {
        " (if its last number is not a score but moves, write all the moves in one word)"
    } else {
        ""
    };
    match checker.wrong_score(record, solution)? {
        Some(mismatch) => Ok(Some(mismatch + hint)),
        None => checker.wrong_best_move(record, solution),
    }
}

struct Checker<'a> {
    prover: &'a mut dyn Prover,
    line: usize,
    weak: bool,
}

impl Checker<'_> {
    /// The value of playing `mv`. It is taken from `solution` if present there, and otherwise
    /// solved now.
    fn verdict_of(
        &mut self,
        board: &Board,
        mv: Move,
        solution: &Answer,
    ) -> Result<Verdict, Failure> {
        if solution.best == Some(mv) {
            return Ok(solution.verdict);
        }
        if let Some(&(_, verdict)) = solution.moves.iter().find(|&&(solved, _)| solved == mv) {
            return Ok(verdict);
        }
        let question = Question { weak: self.weak, every_move: false };
        let answer = self.prover.attempt(self.line, &board.after(mv), question)?.0.answer;
        let Verdict { result, score, .. } = answer.ok_or(Failure::Unfinished)?.verdict;
        Ok(Verdict { result: result.reverse(), score: score.map(|score| -score), plies: None })
    }

    /// Describes the first move listed after `bm` that has a worse result or score than the best
    /// move.
    fn wrong_best_move(
        &mut self,
        record: &Record,
        solution: &Answer,
    ) -> Result<Option<String>, Failure> {
        let best = solution.verdict;
        for &mv in &record.best_moves {
            let found = self.verdict_of(&record.board, mv, solution)?;
            let loses_score =
                found.score.zip(best.score).is_some_and(|(found, best)| found != best);
            if found.result != best.result || loses_score {
                return Ok(Some(format!(
                    "the line says that {} is best, but it is a {} and the position is a {}",
                    record.board.format_move(mv),
                    Value::from(found),
                    Value::from(best)
                )));
            }
        }
        Ok(None)
    }

    /// Describes the first of the record's scores that the solution contradicts.
    fn wrong_score(
        &mut self,
        record: &Record,
        solution: &Answer,
    ) -> Result<Option<String>, Failure> {
        let Record { board, claims, .. } = record;
        let Some(top) = claims.iter().min_by_key(|claim| std::cmp::Reverse(claim.score)) else {
            return Ok(None);
        };
        if !agrees(solution.verdict, top.score) {
            return Ok(Some(format!(
                "the line says {:+}, but it is a {}",
                top.score,
                Value::from(solution.verdict)
            )));
        }
        let mut proven = solution.moves.clone();
        proven.extend(solution.best.map(|best| (best, solution.verdict)));
        // The expected answer may name a different move from ours that is equally good.
        let names_a_proven_move =
            claims.iter().any(|claim| proven.iter().any(|&(mv, _)| claim.mv == Some(mv)));
        if let (Some(mv), false) = (top.mv, names_a_proven_move) {
            proven.push((mv, self.verdict_of(board, mv, solution)?));
        }
        Ok(claims.iter().find_map(|claim| {
            let &(mv, verdict) = proven.iter().find(|&&(mv, _)| claim.mv == Some(mv))?;
            let (name, score) = (board.format_move(mv), claim.score);
            (!agrees(verdict, score)).then(|| {
                format!("the line says {name} is {score:+}, but it is a {}", Value::from(verdict))
            })
        }))
    }
}

/// Whether the claimed score matches the verdict. If only win, draw or loss was proven, compares
/// signs.
fn agrees(verdict: Verdict, claimed: i32) -> bool {
    verdict.score.map_or(verdict.result == claimed.cmp(&0), |score| score == claimed)
}
