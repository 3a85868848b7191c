#![no_main]

use tracerline_level::Mesh;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Any external buffer is the input itself, so that the fuzzer controls it too.
    tracerline_fuzz::check_level(Mesh::from_gltf(bytes, |_| Ok(bytes.to_vec())));
});
