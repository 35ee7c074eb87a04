//! The groups of flags that several subcommands share.

mod adjudication;
mod config;
mod engines;
mod event;
mod game;
mod gates;
mod openings;
mod reports;
mod resume;

pub use config::Configured;
pub use engines::EngineArgs;
pub use event::{EventArgs, Lineup, STABLE_SEED, fresh_seed};
pub use game::GameArgs;
pub use gates::{FaultArgs, GateArgs, SprtArgs};
pub use openings::OpeningArgs;
pub use reports::OutputArgs;
pub use resume::adopt_recorded_form;
