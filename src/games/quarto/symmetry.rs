//! Quarto's symmetries: 32 of the board (8 when 2x2 blocks win) times 384 of the pieces.

use super::rules::{Pieces, members};
use crate::rules::Square;

/// Row permutations that preserve the diagonals when also applied to the columns. The identity
/// comes first; it alone also preserves the 2x2 blocks.
const ORDERS: [[u32; 4]; 4] = [[0, 1, 2, 3], [0, 2, 1, 3], [1, 0, 3, 2], [1, 3, 0, 2]];

/// For each symmetry of the board, the images of the sets in the low and in the high eight cells.
static IMAGES: [[[u16; 256]; 2]; 32] = {
    let mut images = [[[0; 256]; 2]; 32];
    let mut entry: usize = 0;
    while entry < 32 * 2 * 256 {
        let (symmetry, half, set) = (entry / 512, entry / 256 % 2, entry % 256);
        if set != 0 {
            let cell = 8 * half + set.trailing_zeros() as usize;
            let order = ORDERS[symmetry / 8];
            let square = Square { column: order[cell % 4], row: order[cell / 4] };
            let image = super::FRAME.image(square, symmetry as u32 % 8);
            images[symmetry][half][set] =
                images[symmetry][half][set & (set - 1)] | 1 << (4 * image.row + image.column);
        }
        entry += 1;
    }
    images
};

/// The least of the positions that differ from this one only by symmetry.
pub fn canonical(position: &Pieces, squares: bool) -> Pieces {
    if *position == Pieces::START {
        return *position;
    }
    let images = IMAGES[..if squares { 8 } else { 32 }].iter().map(|[low, high]| {
        let image = |set: u16| low[usize::from(set & 0xff)] | high[usize::from(set >> 8)];
        let taken = image(position.taken);
        let mut planes = position.planes.map(image);
        // Rename the pieces so that the one in hand, or else the one on the first cell, is 0.
        for (attribute, plane) in planes.iter_mut().enumerate() {
            let is_set = position.hand.map_or(*plane & taken & taken.wrapping_neg() != 0, |hand| {
                hand >> attribute & 1 != 0
            });
            *plane ^= if is_set { taken } else { 0 };
        }
        planes.sort_unstable();
        (taken, planes)
    });
    let (taken, planes) = images.min().unwrap_or_default();
    let mut least = Pieces { planes, taken, hand: position.hand.map(|_| 0), ..*position };
    let used =
        members(taken).filter_map(|cell| least.piece_on(cell)).chain(least.hand.map(u32::from));
    least.unused = used.fold(u16::MAX, |unused, piece| unused & !(1 << piece));
    least
}
