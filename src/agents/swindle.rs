//! Picks, among equally good moves in a drawn or lost position, the one that is hardest to answer.

use crate::rules::{Game, Move};
use crate::search::proof::{Oracle, Proof};
use crate::search::solver::Solver;
use crate::search::{Budget, Stopped};

/// The move, of those that keep the proven value, after which the largest share of replies throw the result away.
///
/// It judges moves in the proof's order for as long as the budget lasts.
pub fn hardest_to_answer<G: Game, S: Solver<G>>(
    oracle: Oracle<G, S>,
    position: &G::Position,
    proof: &Proof<G, S>,
    budget: &mut Budget,
) -> Move {
    let value = proof.bounds().lower;
    let rivals: Vec<Move> = proof
        .candidates()
        .iter()
        .filter(|rival| rival.bounds.upper >= value)
        .map(|rival| rival.mv)
        .collect();
    let (mut best, mut best_share) = (proof.best().mv, 0.0);
    for &mv in rivals.iter().filter(|_| rivals.len() > 1) {
        match share_of_mistakes(oracle, &oracle.game.play(position, mv), value, budget) {
            Ok(share) if share > best_share => (best, best_share) = (mv, share),
            Ok(_) => {}
            Err(Stopped) => break,
        }
    }
    best
}

/// The share of the replies in `child` that give us a better result than `value`; 0 if `child` does not keep `value`.
fn share_of_mistakes<G: Game, S: Solver<G>>(
    oracle: Oracle<G, S>,
    child: &G::Position,
    value: i32,
    budget: &mut Budget,
) -> Result<f64, Stopped> {
    if oracle.exceeds(budget, child, -value)? {
        return Ok(0.0);
    }
    let mut mistakes = 0;
    for reply in oracle.game.moves(child) {
        mistakes +=
            u32::from(oracle.exceeds(budget, &oracle.game.play(child, reply), value.signum())?);
    }
    Ok(f64::from(mistakes) / f64::from(oracle.game.move_count(child).max(1)))
}
