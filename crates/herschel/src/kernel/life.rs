//! Conway's rule, in 16 logic instructions a vector, or in 7½ where an instruction can take three inputs.

use super::ternary::{self, Gates};
use super::trios::{Nine, step_by_trios};
use super::{Bits, Logic, Scratch, Strip, Vector};
use fearless_simd::Simd;

pub(super) struct Life;

impl Logic for Life {
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, _: bool, strip: &mut impl Strip<S>, _: &mut Scratch) {
        step(simd, strip);
    }
}

/// Conway's rule too, with gates that the level lacks.
#[cfg(target_arch = "x86_64")]
impl Logic for super::skylake::Skylake {
    #[inline(always)]
    fn step<S: Simd>(&self, _: S, _: bool, strip: &mut impl Strip<S>, _: &mut Scratch) {
        step(*self, strip);
    }
}

#[inline(always)]
fn step<S: Simd, G: Gates<S>>(gates: G, strip: &mut impl Strip<S>) {
    step_by_trios(
        gates,
        strip,
        #[inline(always)]
        |nine| if G::ARE_NATIVE { by_ternary_gates(gates, nine) } else { by_binary_gates(nine) },
    );
}

#[inline(always)]
fn by_binary_gates<B: Bits>(Nine { centre, pair: [a, b], outer, uneven, .. }: Nine<B>) -> B {
    let (odd, mixed) = (a.ones ^ b.ones ^ outer.ones, (a.ones ^ b.ones) | uneven);
    // `other` is clear for totals of 3 and 4, and of 0, 7 and 8, which `in_range` tells apart.
    let other = mixed ^ outer.twos ^ (a.twos ^ b.twos);
    let in_range = (mixed | outer.mixed) ^ (a.twos & b.twos);
    (odd | centre) & in_range & !other
}

#[inline(always)]
fn by_ternary_gates<S: Simd>(
    gates: impl Gates<S>,
    Nine { centre, pair: [a, b], outer, .. }: Nine<Vector<S>>,
) -> Vector<S> {
    // Both rows of the pair share these three.
    let first = gates.gate::<{ ternary::MAJORITY }>([a.ones, a.twos, b.twos]);
    let second = gates.gate::<0x8e>([a.ones, a.twos, b.twos]);
    let third = gates.gate::<0x42>([a.ones, b.ones, second]);
    let odd = gates.gate::<{ ternary::ODD }>([outer.ones, a.ones, b.ones]);
    let rest = gates.gate::<0xb8>([second, third, odd]);
    let in_range = gates.gate::<0x16>([rest, first, outer.twos]);
    gates.gate::<0xe0>([in_range, odd, centre])
}
