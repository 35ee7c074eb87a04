//! The `plyline-referee` program: plays engine processes against each other.
