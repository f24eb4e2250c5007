//! When threads had better not share a board.

use crate::engine::Crew;
use std::time::Duration;

/// Says when to work alone. Threads that meet all the time are slower than one if other programs have their cores.
#[derive(Default)]
pub(super) struct Teamwork {
    /// The seconds that one thread took for a unit of work.
    alone: Option<f64>,
    /// The seconds for which to go on alone.
    respite: f64,
    /// Tests keep their threads, however slow.
    is_loyal: bool,
}

impl Teamwork {
    /// So a team that keeps losing costs a fifth of the time at most.
    const RESPITE_PER_LOSS: f64 = 4.0;

    pub fn of(crew: &Crew) -> Self {
        Self { is_loyal: crew.is_eager(), ..Self::default() }
    }

    pub fn is_on(&self) -> bool {
        self.alone.is_some() && (self.respite <= 0.0 || self.is_loyal)
    }

    /// Takes note of work that was done as it said.
    pub fn record(&mut self, units: u64, time: Duration) {
        let (units, seconds) = (units as f64, time.as_secs_f64());
        match self.alone.filter(|_| self.is_on()) {
            Some(alone) => self.respite = (seconds - alone * units) * Self::RESPITE_PER_LOSS,
            None => (self.alone, self.respite) = (Some(seconds / units), self.respite - seconds),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_team_rests_after_it_has_lost_time_and_is_then_tried_again() {
        let mut teamwork = Teamwork::default();
        let is_on_after = [100, 60, 130, 100, 100, 60].map(|milliseconds| {
            teamwork.record(10, Duration::from_millis(milliseconds));
            teamwork.is_on()
        });
        assert_eq!(is_on_after, [true, true, false, false, true, true]);
    }
}
