//! Typed protocol messages, with their parsers and printers. Knows no game.
