//! Picks, among equally good moves in a drawn or lost position, the one that is hardest to answer.

use crate::rules::{Game, Move};
use crate::search::ordering::sort_by_key;
use crate::search::proof::root::{Proof, SolverHandle};
use crate::search::proof::solver::{Solvability, Solver};
use crate::search::{Budget, Stopped};

/// Chooses, among the moves that keep the proven value, the one that gives the opponent the largest
/// share of wrong replies.
///
/// One of the `blocking_moves` is played if there is one. A losing side first ranks its moves by
/// the share of replies that delay the end, which takes only shallow searches. Moves are judged in
/// order for as long as the budget lasts.
pub fn hardest_to_answer<G: Game, S: Solver<G>>(
    handle: SolverHandle<G, S>,
    position: &G::Position,
    proof: &Proof<G, S>,
    blocking_moves: &[Move],
    budget: &mut Budget,
) -> Move {
    let value = proof.bounds().lower;
    let contenders = proof.candidates().iter().filter(|candidate| candidate.bounds.upper >= value);
    let mut choices: Vec<Move> = contenders.map(|candidate| candidate.mv).collect();
    if choices.iter().any(|mv| blocking_moves.contains(mv)) {
        choices.retain(|mv| blocking_moves.contains(mv));
    }
    // Finding the replies that throw a win away takes full proofs, so it is tried only when those are in reach.
    let is_in_reach = handle.solver.solvability(handle.game, position, 0) != Solvability::Remote;
    for threshold in [value].into_iter().chain((value < -1 && is_in_reach).then_some(-1)) {
        if choices.len() < 2 {
            break;
        }
        let judge = |&mv: &Move| {
            let share = share_of_mistakes(
                handle,
                &handle.game.play(position, mv),
                value,
                threshold,
                budget,
            );
            share.ok().map(|share| share.map(|share| (mv, share)))
        };
        let mut judged: Vec<(Move, i64)> = choices.iter().map_while(judge).flatten().collect();
        if judged.is_empty() {
            // No move could be judged. Keep the first pass's ranking if there was one; otherwise
            // only the proof's move is known to keep the value.
            return if threshold == value { proof.best().mv } else { choices[0] };
        }
        sort_by_key(&mut judged, &|&(_, share)| -share);
        choices = judged.into_iter().map(|(mv, _)| mv).collect();
    }
    choices[0]
}

/// The share, in millionths, of the replies in `child` that give us more than `threshold`; `None` if `child` does not keep `value`.
fn share_of_mistakes<G: Game, S: Solver<G>>(
    handle: SolverHandle<G, S>,
    child: &G::Position,
    value: i32,
    threshold: i32,
    budget: &mut Budget,
) -> Result<Option<i64>, Stopped> {
    // Answers that need no search count no nodes, so the budget must be checked here.
    if budget.is_spent() {
        return Err(Stopped);
    }
    if handle.exceeds(budget, child, -value)? {
        return Ok(None);
    }
    let mut mistakes = 0;
    for reply in handle.game.moves(child) {
        mistakes +=
            u32::from(handle.exceeds(budget, &handle.game.play(child, reply), threshold)?);
    }
    Ok(Some(1_000_000 * i64::from(mistakes) / i64::from(handle.game.move_count(child).max(1))))
}
