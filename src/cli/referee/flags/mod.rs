//! The groups of flags that several subcommands share.

mod adjudication;
mod config;
mod engines;
mod event;
mod game;
mod gates;
mod imitation;
mod lineup;
mod openings;
mod plan;
mod reports;
mod resume;
mod revisions;

pub use config::Configured;
pub use engines::EngineArgs;
pub use event::{EventArgs, MAX_CONCURRENCY, STABLE_SEED, fresh_seed};
pub use game::GameArgs;
pub use gates::{FaultArgs, GateArgs, SprtArgs};
pub use lineup::Lineup;
pub use openings::OpeningArgs;
pub use reports::OutputArgs;
pub use resume::adopt_recorded_form;
pub use revisions::RevisionArgs;
