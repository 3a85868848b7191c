#![no_main]

use tracerline_level::Mesh;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tracerline_fuzz::check_level(Mesh::from_obj(bytes)));
