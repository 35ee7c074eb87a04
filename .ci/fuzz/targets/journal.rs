//! The referee's journals, and the reports made from them.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| plyline::fuzzing::journal(input));
