//! The `plyline` program: the protocol loop and its subcommands.
