//! What every HTML page shares: its frame, its style, the board, and the replay and review of games.

mod document;
pub mod frames;
pub mod replay;
pub mod review;

pub use document::document;

/// The style of every page.
pub const STYLE: &str = concat!(include_str!("page.css"), include_str!("board.css"));

/// The script that draws boards and reviews. A page's own script follows it, in the same module.
pub const DRAWING_SCRIPT: &str = concat!(
    include_str!("elements.js"),
    include_str!("pieces.js"),
    include_str!("surfaces.js"),
    include_str!("board.js"),
    include_str!("review.js"),
);
