//! Ties a child process to its parent.
