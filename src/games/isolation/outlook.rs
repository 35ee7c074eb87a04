//! A long-term bonus for territory, added to the network early in a game.
//!
//! The network learns from quick games, in which an early lead in territory is soon squandered, so it
//! rates all early positions alike. A deep search keeps such a lead, and this term tells it to seek one.

use super::features::{Description, Location};
use crate::search::alphabeta::value::Value;

/// The bonus grows with the number of open cells between these limits. Below the lower one, the
/// network is enough.
const LEAST_CELLS: i32 = 55;
const MOST_CELLS: i32 = 99;
/// The weighted sum is divided by this, and multiplied by the open cells above [`LEAST_CELLS`].
const PARTS: i32 = 78;

/// The mover's bonus on a board of `cells` cells. `locations` has the mover first.
///
/// The weights were tuned by games against a weaker hunter, since an equal one nearly always wins.
#[inline(always)]
pub fn outlook(
    description: &Description,
    locations: [Location; 2],
    open_cells: i32,
    cells: i32,
) -> Value {
    if open_cells <= LEAST_CELLS {
        return 0;
    }
    let hunters_place = description.block;
    let (hunter, prey) =
        (description.territory(hunters_place), description.territory(1 - hunters_place));
    let for_prey = 10 * (prey.cells - hunter.cells)
        + 25 * (prey.scarcer_colour - hunter.scarcer_colour)
        + 15 * (prey.passable - hunter.passable)
        + 10 * (prey.hubs + hunter.hubs - 30)
        - 42 * (hunter.live_targets - 4)
        - 24 * (locations[hunters_place].centrality() - 4);
    // Cells that both knights reach in the same number of moves go to the mover, so subtract the
    // usual advantage of having the move. That advantage falls as the board fills and the knights
    // move apart.
    let (lead, tempo) = if hunters_place == 0 { (-for_prey, 2000) } else { (for_prey, 450) };
    let lead = lead - tempo * open_cells.pow(2) / cells.pow(2);
    Value::from(lead * (open_cells.min(MOST_CELLS) - LEAST_CELLS) / PARTS)
}
