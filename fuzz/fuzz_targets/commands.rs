#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| tracerline_fuzz::play_commands(input));
