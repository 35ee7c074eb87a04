//! Proof and disproof numbers: estimates of the work that it takes to settle a node either way.

use crate::learn::network::POLICY_UNIT;
use crate::search::alphabeta::value::Value;

pub const INFINITE: u32 = u32::MAX;

/// What is known of a node. Its mover's goal is to win if it attacks, and otherwise to leave the
/// attacker with no threat.
#[derive(Clone, Copy)]
pub struct Entry {
    /// The estimated work to show that the mover reaches its goal. It is 0 once that is shown.
    pub proof: u32,
    /// The estimated work to show that it does not.
    pub disproof: u32,
    /// If the attacker is proven to win, the most plies that it takes.
    pub plies: Option<u16>,
}

impl Entry {
    pub fn decided(has_mover_won: bool, plies: Option<u16>) -> Self {
        let (proof, disproof) = if has_mover_won { (0, INFINITE) } else { (INFINITE, 0) };
        Self { proof, disproof, plies }
    }

    /// The initial estimate for a node that resembles one where the attacker is proven to win.
    pub fn likely_won(is_attacking: bool) -> Self {
        let (proof, disproof) = if is_attacking { (2, 256) } else { (256, 2) };
        Self { proof, disproof, plies: None }
    }

    /// The initial estimate for the node after an attacking move. `value` is the network's value
    /// for the attacker before the move, and `policy_gap` is how far the move ranks below the best.
    pub fn after_attack(value: Value, policy_gap: i32, is_four: bool) -> Self {
        // A four leaves one reply, so it looks cheap, but most fours lead nowhere.
        let (lead, cost) = (lead(value), policy_gap * 5 / 8 + i32::from(is_four) * POLICY_UNIT / 2);
        Self { proof: number(lead), disproof: number(cost - lead), plies: None }
    }

    /// The initial estimate for the node after a defending move. `value` is the network's value for
    /// the defender before the move. Most of the defender's fours only delay the threat.
    pub fn after_defence(value: Value, is_four: bool) -> Self {
        let lead = lead(value) - i32::from(is_four) * POLICY_UNIT;
        Self { proof: number(lead), disproof: number(-lead), plies: None }
    }

    /// A node's entry, from those of its `children`. If the defender is to move, its other moves
    /// lose within `plies`.
    pub fn of_parent(
        children: impl Iterator<Item = Self> + Clone,
        is_attacking: bool,
        plies: u16,
    ) -> Self {
        let proof = children.clone().map(|child| child.disproof).min().unwrap_or(INFINITE);
        let proofs = children.clone().map(|child| u64::from(child.proof));
        let (most, sum) = (proofs.clone().max().unwrap_or(0), proofs.sum::<u64>());
        // The attacker's moves often transpose, so a plain sum would count much work several times.
        let disproof = if is_attacking { most + (sum - most) / 4 } else { sum };
        let wins = children.filter_map(|child| Some(child.plies? + 1));
        match (proof, disproof) {
            (0, _) => Self::decided(true, if is_attacking { wins.min() } else { None }),
            (_, 0) => Self::decided(false, (!is_attacking).then(|| wins.fold(plies, u16::max))),
            _ => Self { proof, disproof: disproof.min((INFINITE - 1).into()) as u32, plies: None },
        }
    }
}

/// Half the logarithm of the odds that `value` stands for, on the policy's scale.
fn lead(value: Value) -> i32 {
    value.clamp(-1000, 1000) as i32 * POLICY_UNIT / 400
}

/// About 64 times e to the power `exponent`, which is on the policy's scale. It is at least 1.
fn number(exponent: i32) -> u32 {
    let bits = (6 * 256 + exponent * 369 / POLICY_UNIT).clamp(0, 16 * 256) as u32;
    (256 + bits % 256) << (bits / 256) >> 8
}
