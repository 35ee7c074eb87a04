//! The groups of flags that several subcommands share.

mod engines;
mod event;
mod game;
mod gates;
mod reports;

pub use engines::EngineArgs;
pub use event::{EventArgs, fresh_seed};
pub use game::GameArgs;
pub use gates::{FaultArgs, GateArgs, SprtArgs};
pub use reports::OutputArgs;
