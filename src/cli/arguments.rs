//! Parses a program's arguments. If the subcommand belongs to the other program, the error says so.

use std::ffi::OsString;

use clap::Parser;
use clap::error::ErrorKind;

/// Each program, with the subcommands that only it has.
const SUBCOMMANDS: [(&str, &str); 2] = [
    ("plyline", "perft solve analyze bench train book list"),
    (
        "plyline-referee",
        "match tournament regress tune suite ratings stats openings check audit play \
         replay history bisect",
    ),
];

/// Parses a whole command line. As in clap, a request for help or the version is an error too.
pub fn parse<Cli: Parser>(arguments: Vec<OsString>) -> Result<Cli, clap::Error> {
    let word = arguments.get(1).and_then(|word| word.to_str()).unwrap_or_default();
    let owner = SUBCOMMANDS.iter().find(|(_, names)| names.split(' ').any(|name| name == word));
    if let Some((program, _)) = owner
        && *program != Cli::command().get_name()
    {
        let message = format!("`{word}` is a subcommand of {program}; run `{program} {word}`\n");
        return Err(clap::Error::raw(ErrorKind::InvalidSubcommand, message));
    }
    Cli::try_parse_from(arguments)
}
