//! The board in a browser, for `plyline-referee play --web`.
//!
//! `http` admits requests, each on a thread of its own, and passes them to the loop in `site`. That
//! loop alone owns the `Desk`: the game with its analysis and review. The page in `assets` keeps no
//! game and knows no rules. It sends a `Command`, and draws the state that `view` describes.

mod archive;
mod command;
mod desk;
mod download;
mod http;
mod reviewing;
mod site;
mod view;

pub use site::Site;
