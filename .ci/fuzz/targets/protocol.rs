//! Whole sessions in every dialect.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| plyline::fuzzing::protocol(input));
