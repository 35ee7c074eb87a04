//! The public Rust API, as another crate sees it.

mod api;

/// The programs of the first release. That they compile is the test.
#[allow(dead_code)]
mod released {
    mod plyline_main;
    mod referee_main;
}
