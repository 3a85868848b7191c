//! The choice of vector instructions, for this project's tests and benchmark; not part of the public API.

use fearless_simd::Level;

/// A set of vector instructions that this processor has. All give the same hits, bit for bit.
#[derive(Clone, Copy, Debug)]
pub struct VectorWidth {
    name: &'static str,
    pub(crate) instructions: Level,
}

impl VectorWidth {
    /// Every set that can be used here, the widest first.
    pub fn available() -> Vec<Self> {
        let detected = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let sets = [
            ("avx512", detected.as_avx512().map(Level::Avx512)),
            ("avx2", detected.as_avx2().map(Level::Avx2)),
            ("sse4.2", detected.as_sse4_2().map(Level::Sse4_2)),
            ("sse2", detected.as_sse2().map(Level::Sse2)),
            ("scalar", detected.is_fallback().then_some(detected)),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let sets = match detected.is_fallback() {
            true => [("scalar", Some(detected))],
            false => [(if cfg!(target_arch = "aarch64") { "neon" } else { "simd128" }, Some(detected))],
        };
        sets.into_iter().filter_map(|(name, set)| Some(Self { name, instructions: set? })).collect()
    }

    /// Its name, such as `"avx2"` or `"neon"`.
    pub fn name(self) -> &'static str {
        self.name
    }
}
