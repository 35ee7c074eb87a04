//! Both sides of the Gomocup protocol.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| plyline::fuzzing::gomocup(input));
