//! The flags that choose the openings.

use clap::Args;

use crate::formats::journal::record::MAX_GENERIC_PLIES;
use crate::formats::journal::settings::Settings;
use crate::referee::error::Error;
use crate::referee::openings::{OpeningChoice, OpeningPlan};
use crate::text::number;

#[derive(Args, Debug)]
pub struct OpeningArgs {
    /// Where pairs begin [default: random; balanced for regress and tune]
    #[arg(long, value_name = "FILE|random[:PLIES]|balanced[:PLIES]|none")]
    openings: Option<OpeningChoice>,
    /// Cut a file's games after this many plies, or draw openings of this length
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, 0..=MAX_GENERIC_PLIES))]
    opening_plies: Option<usize>,
    /// Play a file's openings in an order that the seed gives
    #[arg(long)]
    shuffle: bool,
    /// Begin with this opening of a file, counting from 1, and play the earlier ones last
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, 1..=usize::MAX))]
    first_opening: Option<usize>,
}

impl OpeningArgs {
    /// Takes the opening plan from these flags, or from `settings` where they are not given.
    pub fn over(&self, settings: &Settings) -> Result<OpeningPlan, Error> {
        let plan = match self.openings.clone() {
            Some(choice) => OpeningPlan { choice, plies: None, shuffle: false, first: None },
            None => OpeningPlan::of(settings)?,
        };
        Ok(OpeningPlan {
            plies: self.opening_plies.or(plan.plies),
            shuffle: self.shuffle || plan.shuffle,
            first: self.first_opening.or(plan.first),
            ..plan
        })
    }
}
