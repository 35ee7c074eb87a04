//! The screen layout, used for drawing and for hit-testing clicks.

use ratatui::layout::{Position, Rect};

use crate::rules::Square;
use crate::rules::diagram::Diagram;
use crate::rules::grid::Frame;

/// Room for the row numbers.
const GUTTER: u16 = 3;
const GAP: u16 = 2;
const LEAST_PANEL_WIDTH: u16 = 28;
/// The screen lines used by the title, the status and the buttons.
const OTHER_LINES: u16 = 3;

/// Quarto's unused pieces are drawn in rows of this many, with the piece in hand beside them.
pub const SLOTS_IN_A_ROW: usize = 4;
const SLOT: Scale = Scale { width: 6, height: 3, has_lines: false };
const RESERVE_WIDTH: u16 = 40;
const RESERVE_HEIGHT: u16 = 12;

/// The distance from one cell to the next.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub width: u16,
    pub height: u16,
    /// Whether one character column and one line of each cell are used for grid lines.
    pub has_lines: bool,
}

/// The possible cell sizes, largest first. Only the largest has room to draw a Quarto piece's
/// attributes.
const SCALES: [Scale; 5] = [
    Scale { width: 8, height: 4, has_lines: true },
    Scale { width: 6, height: 2, has_lines: true },
    Scale { width: 4, height: 2, has_lines: true },
    Scale { width: 3, height: 1, has_lines: false },
    Scale { width: 2, height: 1, has_lines: false },
];

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub frame: Frame,
    pub scale: Scale,
    /// The cells and their grid, without the labels.
    pub board: Rect,
    pub panel: Rect,
    /// The area for Quarto's unused pieces. It is empty in other games.
    pub reserve: Rect,
}

impl Layout {
    /// The largest layout that fits `screen`. If none fits, the error is the width and height that
    /// the smallest needs.
    pub fn new(screen: Rect, diagram: &Diagram) -> Result<Self, (u16, u16)> {
        let (frame, has_reserve) = (diagram.grid.frame, diagram.reserve.is_some());
        let mut needed = (0, 0);
        for &scale in &SCALES[..if has_reserve { 1 } else { SCALES.len() }] {
            let edge = u16::from(scale.has_lines);
            let (width, height) = (
                frame.width as u16 * scale.width + edge,
                frame.height as u16 * scale.height + edge,
            );
            let board = Rect::new(GUTTER, 1, width, height);
            let (left, below) = (board.right() + GAP, if has_reserve { RESERVE_HEIGHT } else { 0 });
            let beside = if has_reserve { RESERVE_WIDTH } else { LEAST_PANEL_WIDTH };
            needed = (left + beside, (height + 1).max(below + 7) + OTHER_LINES);
            if needed.0 <= screen.width && needed.1 <= screen.height {
                let room = (screen.height - OTHER_LINES).min(needed.1.max(24) - OTHER_LINES);
                let panel = Rect::new(left, 1, (screen.width - left).min(60), room - below);
                let reserve = Rect::new(left, panel.bottom(), RESERVE_WIDTH, below);
                return Ok(Self { frame, scale, board, panel, reserve });
            }
        }
        Err(needed)
    }

    /// The inside of a cell.
    pub fn cell(&self, square: Square) -> Rect {
        let Scale { width, height, has_lines } = self.scale;
        let (edge, line) = (u16::from(has_lines), self.frame.row_on(square.row) as u16);
        let (x, y) = (self.board.x + square.column as u16 * width, self.board.y + line * height);
        Rect::new(x + edge, y + edge, width - edge, height - edge)
    }

    pub fn square_at(&self, at: Position) -> Option<Square> {
        self.frame.squares().find(|&square| self.cell(square).contains(at))
    }

    /// The column whose cells, grid or label are at `at`.
    pub fn column_at(&self, at: Position) -> Option<u32> {
        (0..self.frame.width).find(|&column| {
            let Rect { x, width, .. } = self.cell(Square { column, row: 0 });
            Rect::new(x, self.board.y, width, self.board.height + 1).contains(at)
        })
    }

    /// The screen area of piece number `slot` in the reserve.
    pub fn slot(&self, slot: usize) -> Rect {
        let (column, line) = ((slot % SLOTS_IN_A_ROW) as u16, (slot / SLOTS_IN_A_ROW) as u16);
        let (x, y) = (self.reserve.x + column * SLOT.width, self.reserve.y + line * SLOT.height);
        Rect::new(x + 1, y, SLOT.width - 1, SLOT.height)
    }

    /// The area for the piece in hand, beside the unused pieces.
    pub fn hand(&self) -> Rect {
        let used = SLOTS_IN_A_ROW as u16 * SLOT.width + GAP;
        Rect { x: self.reserve.x + used, width: RESERVE_WIDTH - used, ..self.reserve }
    }
}
