//! Model files of every kind.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| plyline::fuzzing::models(input));
