//! One generation of a rule on many cells at once.
//!
//! A kernel knows nothing of how cells are laid out. An engine hands it a [`Strip`]: a run of vectors in which
//! each bit of a vector lies just above the same bit of the next, each with the vectors of its west and east
//! neighbours. So one source serves every engine and every vector width.
//!
//! Everything that touches a vector is `#[inline(always)]`: it must end up inside the function that
//! [`Kernel::run`] compiles for the processor at hand, or the instructions become calls.

mod circuit;
mod generations;
pub(crate) mod interleaved;
mod life;
mod row_sums;
mod sums;
mod tabular;
mod ternary;
mod totalistic;
mod wireworld;

use crate::pattern::planes_for;
use crate::rule::{Diagram, Rule, RuleOrigin, Table, Tabular};
use circuit::{Circuit, Slots};
use fearless_simd::{Level, Simd, SimdBase};
use generations::Generations;
use interleaved::RowWidth;
use life::Life;
use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::Arc;
use tabular::ManyStates;
use totalistic::Totalistic;
use wireworld::WireWorld;

/// Like `fearless_simd::dispatch!`, but with no separate copy for SSE4.2, which adds little that engines use.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $body:expr) => {{
        let level: fearless_simd::Level = $level;
        match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            (Some($simd), ..) => dispatch!(@with $simd => $body),
            (_, Some($simd), _) => dispatch!(@with $simd => $body),
            (.., Some($simd)) => dispatch!(@with $simd => $body),
            _ => unreachable!("every x86-64 processor has SSE2"),
        }
    }};
    (@with $simd:ident => $body:expr) => {
        fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            move || $body,
        )
    };
}
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;

/// The processor's widest vector of cells.
pub(crate) type Vector<S> = <S as Simd>::u32s;

/// Anything that holds one bit for each of some cells.
trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}
impl<T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>> Bits for T {}

/// One of the vectors that these words fill.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, words: &[u32], vector: usize) -> Vector<S> {
    // Indexing whole chunks costs one bounds check, which loops can often drop.
    let words: &[u32] = match Vector::<S>::LEN {
        16 => &words.as_chunks::<16>().0[vector],
        8 => &words.as_chunks::<8>().0[vector],
        _ => &words.as_chunks::<4>().0[vector],
    };
    Vector::<S>::from_slice(simd, words)
}

#[inline(always)]
pub(crate) fn store<S: Simd>(words: &mut [u32], vector: usize, cells: Vector<S>) {
    cells.store_slice(match Vector::<S>::LEN {
        16 => &mut words.as_chunks_mut::<16>().0[vector],
        8 => &mut words.as_chunks_mut::<8>().0[vector],
        _ => &mut words.as_chunks_mut::<4>().0[vector],
    });
}

/// The cells that a kernel reads and the place for those that it writes.
pub(crate) trait Strip<S: Simd> {
    /// The most rows that a strip of this type has.
    const LONGEST: usize;
    /// Set if the strip wraps round, so that rows 0 and `len + 1` are rows `len` and 1 with their lanes rotated.
    const WRAP: Option<RowWidth>;

    /// The number of rows to compute.
    fn len(&self) -> usize;

    /// West, centre and east. Row 0 is the one above the first to compute, and `len + 1` the one below the last.
    fn row(&self, plane: usize, row: usize) -> [Vector<S>; 3];

    /// Stores the next state of a row from 1 to `len`.
    fn put(&mut self, plane: usize, row: usize, cells: Vector<S>);
}

/// A family of rules, as logic on vectors.
pub(crate) trait Logic: Sync {
    /// The number of bits in a cell's state.
    #[inline(always)]
    fn planes(&self) -> usize {
        1
    }

    /// Takes a strip from an even or an `odd` generation to the next.
    fn step<S: Simd>(&self, simd: S, odd: bool, strip: &mut impl Strip<S>, scratch: &mut Scratch);
}

/// An engine's inner loop, which is compiled for each family of rules and each vector level.
pub(crate) trait KernelJob {
    fn run<S: Simd>(self, simd: S, logic: &impl Logic);
}

/// Working memory for one thread.
#[derive(Default)]
pub(crate) struct Scratch {
    slots: Option<Box<Slots>>,
    rows: Option<Box<tabular::RowBatch>>,
}

enum AnyLogic {
    Life(Life),
    Totalistic(Totalistic),
    Circuit(Circuit),
    /// The best-known Generations rules have three or four states, and run twice as fast in code specialised for two
    /// planes.
    FewStateGenerations(Generations<Totalistic, 2>),
    TotalisticGenerations(Generations<Totalistic>),
    CircuitGenerations(Generations<Circuit>),
    WireWorld(WireWorld),
    ManyStates(ManyStates),
}

impl AnyLogic {
    fn of_tabular(rule: &Arc<Tabular>) -> AnyLogic {
        match rule.origin {
            RuleOrigin::WireWorld => AnyLogic::WireWorld(WireWorld),
            _ => AnyLogic::ManyStates(ManyStates::new(rule)),
        }
    }

    fn of_life_like(tables: [Table; 2], states: u16) -> AnyLogic {
        match (Totalistic::new(&tables), states) {
            (_, 2) if tables == [Table::LIFE; 2] => AnyLogic::Life(Life),
            (Some(counts), 2) => AnyLogic::Totalistic(counts),
            (Some(counts), states @ ..=4) => AnyLogic::FewStateGenerations(Generations::new(counts, states)),
            (Some(counts), states) => AnyLogic::TotalisticGenerations(Generations::new(counts, states)),
            (None, 2) => AnyLogic::Circuit(Circuit::new(&tables)),
            (None, states) => AnyLogic::CircuitGenerations(Generations::new(Circuit::new(&tables), states)),
        }
    }
}

/// A rule compiled for this processor. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Kernel {
    family: Arc<AnyLogic>,
    level: Level,
    planes: usize,
    alternates: bool,
}

impl Kernel {
    /// The rule must [have one](Rule::has_kernel).
    pub fn new(rule: &Rule) -> Kernel {
        Self::at_level(rule, Level::new())
    }

    pub fn at_level(rule: &Rule, level: Level) -> Kernel {
        let (family, alternates) = match rule.tables() {
            Some(tables) => (AnyLogic::of_life_like(tables, rule.states()), tables[0] != tables[1]),
            None => (AnyLogic::of_tabular(rule.tabular().expect("the range is 1")), rule.strobes()),
        };
        Kernel { family: Arc::new(family), level, planes: planes_for(rule.states()), alternates }
    }

    /// Each vector level that has code of its own and that this processor can run.
    #[cfg(test)]
    pub fn levels() -> Vec<Level> {
        let levels = [
            Some(Level::baseline()),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx512().map(Level::Avx512),
        ];
        levels.into_iter().flatten().collect()
    }

    pub fn level(&self) -> Level {
        self.level
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    /// Whether even and odd generations follow different tables, as with B0.
    pub fn alternates(&self) -> bool {
        self.alternates
    }

    /// Roughly how many times longer than Conway's rule it takes.
    pub fn cost(&self) -> usize {
        match &*self.family {
            AnyLogic::Life(_) => 1,
            AnyLogic::Totalistic(_) | AnyLogic::FewStateGenerations(_) => self.planes + 1,
            AnyLogic::TotalisticGenerations(_) => 2 * self.planes,
            AnyLogic::Circuit(circuit) => circuit.cost(),
            AnyLogic::WireWorld(_) => 2,
            AnyLogic::ManyStates(logic) => logic.cost(),
            AnyLogic::CircuitGenerations(logic) => logic.two_state.cost() + 2 * self.planes,
        }
    }

    /// The diagram for an even or `odd` generation, if the rule is looked up a cell at a time.
    pub fn diagram(&self, odd: bool) -> Option<&Diagram> {
        if let AnyLogic::ManyStates(logic) = &*self.family { logic.diagram(odd) } else { None }
    }

    /// The number of 32-bit lanes in a vector.
    pub fn lanes(&self) -> usize {
        dispatch!(self.level, simd => lanes_of(simd))
    }

    pub fn run(&self, job: impl KernelJob) {
        match &*self.family {
            AnyLogic::Life(logic) => run_at(self.level, logic, job),
            AnyLogic::Totalistic(logic) => run_at(self.level, logic, job),
            AnyLogic::Circuit(logic) => run_at(self.level, logic, job),
            AnyLogic::WireWorld(logic) => run_at(self.level, logic, job),
            AnyLogic::ManyStates(logic) => run_at(self.level, logic, job),
            AnyLogic::FewStateGenerations(logic) => run_at(self.level, logic, job),
            AnyLogic::TotalisticGenerations(logic) => run_at(self.level, logic, job),
            AnyLogic::CircuitGenerations(logic) => run_at(self.level, logic, job),
        }
    }
}

fn lanes_of<S: Simd>(_: S) -> usize {
    Vector::<S>::LEN
}

#[inline(never)]
fn run_at(level: Level, logic: &impl Logic, job: impl KernelJob) {
    dispatch!(level, simd => job.run(simd, logic))
}
