//! Gates of three inputs on the first processors with AVX-512, Skylake and Cascade Lake.
//!
//! They lack later instructions that our library of vectors asks for, and so get AVX2's vectors. But the gate works on
//! those too. It is written in assembly: a compiler that knew of AVX-512 would copy memory in its wide vectors, for
//! which these processors slow their clock.
#![allow(unsafe_code)]

use super::Vector;
use super::ternary::Gates;
use fearless_simd::{Avx2, Level, Simd, SimdBase, SimdFrom, u32x8};
use std::arch::asm;
use std::arch::x86_64::__m256i;

/// Proof that the processor has them.
#[derive(Clone, Copy)]
pub(super) struct Skylake(Avx2);

impl Skylake {
    /// At AVX2's level only.
    pub fn at(level: Level) -> Option<Self> {
        let has_gates = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vl");
        level.as_avx2().filter(|_| has_gates && level.as_avx512().is_none()).map(Self)
    }

    pub fn simd(self) -> Avx2 {
        self.0
    }

    #[inline(always)]
    fn raw(self, words: &[u32]) -> __m256i {
        u32x8::from_slice(self.0, words).into()
    }
}

impl<S: Simd> Gates<S> for Skylake {
    const ARE_NATIVE: bool = true;

    #[inline(always)]
    fn gate<const TABLE: i32>(self, [mut a, b, c]: [Vector<S>; 3]) -> Vector<S> {
        let (x, y, z) = (self.raw(a.as_slice()), self.raw(b.as_slice()), self.raw(c.as_slice()));
        // SAFETY: `at` has found the features.
        let cells = unsafe { gate::<TABLE>(x, y, z) };
        u32x8::simd_from(self.0, cells).store_slice(a.as_mut_slice());
        a
    }
}

/// # Safety
///
/// The processor must have AVX-512F and AVX-512VL.
#[inline]
#[target_feature(enable = "avx")]
unsafe fn gate<const TABLE: i32>(mut a: __m256i, b: __m256i, c: __m256i) -> __m256i {
    // SAFETY: the caller vouches for the instruction, which touches only these registers.
    unsafe {
        asm!(
            "vpternlogd {}, {}, {}, {}",
            inout(ymm_reg) a, in(ymm_reg) b, in(ymm_reg) c, const TABLE,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    a
}
