use crate::num::{Coord, Generation};
use num_integer::gcd;
use std::fmt;

/// How fast and which way something moves. It displays as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6`.
///
/// ```
/// use herschel::{Builtin, Fate};
///
/// let fate = Fate::of(&Builtin::named("lwss").unwrap().document())?;
/// assert_eq!(fate.speed().unwrap().to_string(), "c/2 orthogonal");
/// # Ok::<(), herschel::RunError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Speed {
    far: u64,
    near: u64,
    period: u64,
}

impl Speed {
    /// The speed of what moves `dx` cells right and `dy` down in a period.
    ///
    /// ```
    /// assert_eq!(herschel::Speed::new(-1, 1, 4).to_string(), "c/4 diagonal");
    /// ```
    pub fn new(dx: i64, dy: i64, period: u64) -> Speed {
        let (across, down) = (dx.unsigned_abs(), dy.unsigned_abs());
        Speed { far: across.max(down), near: across.min(down), period }
    }

    /// `None` for what stays in place.
    pub(super) fn of((dx, dy): &(Coord, Coord), period: &Generation) -> Option<Speed> {
        let speed = Speed::new(dx.try_into().ok()?, dy.try_into().ok()?, period.try_into().ok()?);
        (speed.far > 0).then_some(speed)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Speed { far, near, period } = *self;
        let direction = match near {
            0 => "orthogonal",
            _ if near == far => "diagonal",
            _ => return write!(f, "({far},{near})c/{period}"),
        };
        let common = gcd(far, period).max(1);
        let cells = if far == common { String::new() } else { (far / common).to_string() };
        let generations = if period == common { String::new() } else { format!("/{}", period / common) };
        write!(f, "{cells}c{generations} {direction}")
    }
}
