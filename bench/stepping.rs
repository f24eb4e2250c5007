//! The Rust side of stepping.py: steps a pattern one generation at a time, and prints the sum of the populations.
use herschel::{Document, Options, Simulation};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, pattern, steps] = &Vec::from_iter(std::env::args())[..] else { return Err("give PATTERN STEPS".into()) };
    let mut simulation = Simulation::with_options(&Document::resolve(pattern)?, &Options::default().threads(1))?;
    let mut total = 0;
    for _ in 0..steps.parse::<u32>()? {
        simulation.advance(1u32)?;
        total += u64::try_from(&simulation.population())?;
    }
    println!("{total}");
    Ok(())
}
