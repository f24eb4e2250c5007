//! Any rule at all, as a list of gates made when the rule is loaded.
//!
//! Each gate runs across a batch of vectors before the next is looked at, so that the looking costs little.

mod signal;
mod synthesis;

use super::sums::{Neighbours, Sum};
use super::woven::Woven;
use super::{Logic, Scratch, Strip, Vector};
use crate::rule::Table;
use fearless_simd::{Simd, SimdBase};
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// One program for each parity. Its last gate gives the next state.
pub(super) struct Circuit([Vec<Gate>; 2]);

/// The first registers hold the nine cells from NW to SE, then the four bits of the count of neighbours.
const INPUTS: usize = 9 + 4;

#[derive(Clone, Copy)]
struct Gate {
    operation: Operation,
    inputs: [u8; 3],
    output: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    And,
    AndNot,
    Or,
    OrNot,
    Xor,
    /// The second input where the first is set, else the third.
    Choose,
}

impl Operation {
    #[inline(always)]
    fn apply<T>(self, a: T, b: T, c: T) -> T
    where
        T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>,
    {
        match self {
            Self::And => a & b,
            Self::AndNot => a & !b,
            Self::Or => a | b,
            Self::OrNot => a | !b,
            Self::Xor => a ^ b,
            Self::Choose => c ^ a & (b ^ c),
        }
    }
}

type Register = Woven<128>;

/// One register for every value of a byte, so that no index needs a check.
#[derive(Default)]
pub(super) struct Registers(Option<Box<[Register; 256]>>);

#[cold]
fn new_registers() -> Box<[Register; 256]> {
    vec![Register::BLANK; 256].try_into().unwrap_or_else(|_| unreachable!("the length is that of the array"))
}

impl Circuit {
    pub fn new(tables: &[Table; 2]) -> Self {
        let even = synthesis::compile(&tables[0]);
        let odd = if tables[0] == tables[1] { even.clone() } else { synthesis::compile(&tables[1]) };
        Self([even, odd])
    }
}

impl Logic for Circuit {
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, odd: bool, strip: &mut impl Strip<S>, scratch: &mut Scratch) {
        step_batches(simd, &self.0[usize::from(odd)], strip, scratch.0.0.get_or_insert_with(new_registers));
    }
}

#[inline(always)]
fn step_batches<S: Simd, T: Strip<S>>(
    simd: S,
    gates: &[Gate],
    strip: &mut T,
    registers: &mut [Register; 256],
) {
    let batch = T::BATCH.min(128 / Vector::<S>::LEN);
    let answer = usize::from(gates.last().map_or(0, |gate| gate.output));
    for first in (0..strip.len()).step_by(batch) {
        let rows = batch.min(strip.len() - first);
        let (mut up, mut mid) = (strip.row(0, first), strip.row(0, first + 1));
        for at in 0..rows {
            let down = strip.row(0, first + at + 2);
            let [c1, c2, c4, c8] = Neighbours::<S> {
                above: Sum::of_two(up[0], up[2]).plus(up[1]),
                beside: Sum::of_two(mid[0], mid[2]),
                below: Sum::of_two(down[0], down[2]).plus(down[1]),
                centre: mid[1],
            }
            .count();
            let inputs =
                [up[0], up[1], up[2], mid[0], mid[1], mid[2], down[0], down[1], down[2], c1, c2, c4, c8];
            for (register, input) in registers.iter_mut().zip(&inputs) {
                register.set::<S>(at, *input);
            }
            (up, mid) = (mid, down);
        }
        for gate in gates {
            match gate.operation {
                Operation::And => run_gate(simd, Operation::And, gate, batch, registers),
                Operation::AndNot => run_gate(simd, Operation::AndNot, gate, batch, registers),
                Operation::Or => run_gate(simd, Operation::Or, gate, batch, registers),
                Operation::OrNot => run_gate(simd, Operation::OrNot, gate, batch, registers),
                Operation::Xor => run_gate(simd, Operation::Xor, gate, batch, registers),
                Operation::Choose => run_gate(simd, Operation::Choose, gate, batch, registers),
            }
        }
        for at in 0..rows {
            strip.put(0, first + at + 1, registers[answer].get(simd, at));
        }
    }
}

#[inline(always)]
fn run_gate<S: Simd>(
    simd: S,
    operation: Operation,
    gate: &Gate,
    batch: usize,
    registers: &mut [Register; 256],
) {
    let [a, b, c] = [gate.inputs[0] as usize, gate.inputs[1] as usize, gate.inputs[2] as usize];
    let output = usize::from(gate.output);
    for at in 0..batch {
        let value = operation.apply(
            registers[a].get(simd, at),
            registers[b].get(simd, at),
            registers[c].get(simd, at),
        );
        registers[output].set::<S>(at, value);
    }
}
