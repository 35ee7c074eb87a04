//! Files of positions and games.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| plyline::fuzzing::positions(input));
