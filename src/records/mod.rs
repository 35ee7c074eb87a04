//! Reads positions and games as people keep them in files and flags.
