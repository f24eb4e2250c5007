//! Finds a short list of gates for a rule's table.
//!
//! Every signal is known by its own table. To make a signal that is right on some neighbourhoods, we look for
//! one that we have, or for one gate on two that we have. Failing that we split the neighbourhoods by an input
//! and make each side apart; each side cares about less, so more of what we have will fit it.

use super::signal::Signal;
use super::{Gate, INPUTS, Operation};
use crate::rule::Table;

/// The neighbourhoods on which a signal must be set, and those on which it must be clear.
#[derive(Clone, Copy)]
struct Goal {
    on: Signal,
    off: Signal,
}

impl Goal {
    fn is_met_by(&self, signal: Signal) -> bool {
        (self.on & !signal | self.off & signal).is_never_set()
    }

    fn within(&self, part: Signal) -> Goal {
        Goal { on: self.on & part, off: self.off & part }
    }

    /// How far it is from being a constant.
    fn disorder(&self) -> f64 {
        (f64::from(self.on.count()) * f64::from(self.off.count())).sqrt()
    }
}

struct Netlist {
    /// The inputs, then the output of each gate.
    signals: Vec<Signal>,
    gates: Vec<(Operation, [usize; 3])>,
}

pub(super) fn compile(table: &Table) -> Vec<Gate> {
    let cell = |at: usize| Signal::from_fn(|cells| cells >> (8 - at) & 1 == 1);
    let count_bit =
        |bit: usize| Signal::from_fn(|cells| (cells & !Table::CENTRE).count_ones() >> bit & 1 == 1);
    let mut netlist =
        Netlist { signals: (0..9).map(cell).chain((0..4).map(count_bit)).collect(), gates: Vec::new() };
    let alive = Signal::from_fn(|cells| table.get(cells));
    let answer = netlist.make(Goal { on: alive, off: !alive });
    if answer < INPUTS || answer + 1 < netlist.signals.len() {
        netlist.add(Operation::And, [answer; 3]);
    }
    netlist.allocate()
}

impl Netlist {
    fn add(&mut self, operation: Operation, inputs: [usize; 3]) -> usize {
        let [a, b, c] = inputs.map(|input| self.signals[input]);
        self.signals.push(operation.apply(a, b, c));
        self.gates.push((operation, inputs));
        self.signals.len() - 1
    }

    fn make(&mut self, goal: Goal) -> usize {
        if let Some(signal) = self.signals.iter().position(|&signal| goal.is_met_by(signal)) {
            return signal;
        }
        if let Some((operation, a, b)) = self.one_gate(goal) {
            return self.add(operation, [a, b, b]);
        }
        let sides = |input: usize| [self.signals[input], !self.signals[input]].map(|part| goal.within(part));
        let splits =
            (0..INPUTS).filter(|&input| sides(input).iter().all(|side| (side.on | side.off).count() > 0));
        let disorder = |input: &usize| sides(*input).iter().map(Goal::disorder).sum::<f64>();
        let split = splits
            .min_by(|a, b| disorder(a).total_cmp(&disorder(b)))
            .expect("two neighbourhoods differ in a cell");
        let [set, clear] = sides(split);
        let (operation, side) = match [set.on, set.off, clear.on, clear.off].map(|part| part.count()) {
            [0, ..] => (Operation::AndNot, clear),
            [_, 0, ..] => (Operation::Or, clear),
            [.., 0, _] => (Operation::And, set),
            [.., 0] => (Operation::OrNot, set),
            _ => {
                let inputs = [split, self.make(set), self.make(clear)];
                return self.add(Operation::Choose, inputs);
            }
        };
        let rest = self.make(side);
        self.add(operation, [rest, split, split])
    }

    fn one_gate(&self, goal: Goal) -> Option<(Operation, usize, usize)> {
        let operations = [Operation::And, Operation::AndNot, Operation::Or, Operation::OrNot, Operation::Xor];
        let all = || self.signals.iter().copied().enumerate();
        all().flat_map(|a| all().map(move |b| (a, b))).find_map(|((a, first), (b, second))| {
            let fits = |operation: &Operation| goal.is_met_by(operation.apply(first, second, second));
            Some((operations.into_iter().find(fits)?, a, b))
        })
    }

    /// Gives each signal a register, reusing those whose signal is no longer needed so that few fill the cache.
    fn allocate(&self) -> Vec<Gate> {
        let mut last_use = vec![0; self.signals.len()];
        for (at, (_, inputs)) in self.gates.iter().enumerate() {
            inputs.iter().for_each(|&input| last_use[input] = at);
        }
        let mut registers: Vec<u8> = (0..INPUTS as u8).collect();
        let mut busy_until = [0; 256];
        busy_until[..INPUTS].copy_from_slice(&last_use[..INPUTS]);
        let gates = self.gates.iter().enumerate().map(|(at, &(operation, inputs))| {
            let output = busy_until
                .iter()
                .position(|&until| until <= at)
                .expect("nine cells need fewer signals at once");
            busy_until[output] = last_use[INPUTS + at];
            registers.push(output as u8);
            Gate { operation, inputs: inputs.map(|input| registers[input]), output: output as u8 }
        });
        gates.collect()
    }
}
