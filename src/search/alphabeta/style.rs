//! How selective a game's heuristic search is.

use super::parameters::Parameters;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// Whether unlikely moves are searched less deeply, or not at all.
    pub is_selective: bool,
    pub parameters: Parameters,
}

impl Style {
    /// Every move is searched to the full depth.
    pub const FULL_WIDTH: Self = Self { is_selective: false, parameters: Parameters::PLAIN };

    pub const fn selective(parameters: Parameters) -> Self {
        Self { is_selective: true, parameters }
    }
}
