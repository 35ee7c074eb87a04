//! The public Rust API, as another crate sees it.

mod api;
