#![no_main]

use tracerline_fuzz::{Direction, play};

libfuzzer_sys::fuzz_target!(|input: &[u8]| play(Direction::ToServer, input));
