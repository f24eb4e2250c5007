//! Integers of any size. Real patterns pass 10^60 cells, and people save them at generation 2^1000.

use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;
use std::ops::{Add, AddAssign, Mul, Neg, Shl, Shr, Sub};
use std::str::FromStr;

/// Every number that is read stays below 2 to this power, which has 1,205 digits.
pub(crate) const MAX_BITS: u64 = 4000;

/// Why some text is not the number that was asked for, or a number does not fit a primitive.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NumberError {
    /// The text is in none of the accepted forms.
    #[error("expected a whole number, such as 5206, 1_000_000, 1e12 or 2^100")]
    NotANumber,
    /// A count was below zero.
    #[error("it cannot be negative")]
    Negative,
    /// The number is beyond the limit for reading.
    #[error("it is beyond the limit of 2^{MAX_BITS}")]
    TooLarge,
    /// The number does not fit the type that it was converted to.
    #[error("the number does not fit the type")]
    OutOfRange,
}

macro_rules! big_integer {
    ($(#[$doc:meta])* $name:ident($inner:ty) from $($primitive:ty),*) => {
        $(#[$doc])*
        ///
        /// It converts from primitives, and back with `try_into`. As text it may be written `5206`,
        /// `1_000_000`, `1e12`, `2.5e6`, `10^30` or `2^100`. It is serialised as a string of its digits.
        #[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) $inner);

        impl $name {
            /// Whether this is 0.
            pub fn is_zero(&self) -> bool {
                self.0.bits() == 0
            }

            /// The nearest float, which is infinite beyond about 10^308.
            pub fn to_f64(&self) -> f64 {
                self.0.to_string().parse().unwrap_or(f64::NAN)
            }
        }

        $(impl From<$primitive> for $name {
            fn from(value: $primitive) -> Self {
                Self(value.into())
            }
        }

        impl TryFrom<&$name> for $primitive {
            type Error = NumberError;
            fn try_from(value: &$name) -> Result<Self, NumberError> {
                (&value.0).try_into().map_err(|_| NumberError::OutOfRange)
            }
        })*

        impl From<&$name> for $name {
            fn from(value: &$name) -> Self {
                value.clone()
            }
        }

        impl FromStr for $name {
            type Err = NumberError;
            fn from_str(text: &str) -> Result<Self, NumberError> {
                Ok(Self(parse(text)?.try_into().map_err(|_| NumberError::Negative)?))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let number = plain(&String::deserialize(deserializer)?);
                let number = number.and_then(|number| number.try_into().map_err(|_| NumberError::Negative));
                number.map(Self).map_err(de::Error::custom)
            }
        }

        impl<T: Into<$name>> AddAssign<T> for $name {
            fn add_assign(&mut self, other: T) {
                self.0 += other.into().0;
            }
        }

        operator!($name, Add, add);
        operator!($name, Mul, mul);
    };
}

macro_rules! operator {
    ($name:ident, $trait:ident, $method:ident) => {
        impl<T: Into<$name>> $trait<T> for $name {
            type Output = $name;
            fn $method(self, other: T) -> $name {
                $name(self.0.$method(other.into().0))
            }
        }

        impl<T: Into<$name>> $trait<T> for &$name {
            type Output = $name;
            fn $method(self, other: T) -> $name {
                $name((&self.0).$method(other.into().0))
            }
        }
    };
}

big_integer! {
    /// A place or a distance along one axis, of any size. x grows right and y grows down.
    Coord(BigInt) from i32, i64, i128, u32, u64, usize
}
big_integer! {
    /// A moment, or a number of generations, of any size.
    Generation(BigUint) from u32, u64, u128, usize
}
big_integer! {
    /// A number of cells, of any size.
    Population(BigUint) from u32, u64, u128, usize
}

operator!(Coord, Sub, sub);

macro_rules! shift {
    ($(#[$doc:meta])* $trait:ident, $method:ident) => {
        $(#[$doc])*
        impl $trait<u32> for Coord {
            type Output = Coord;
            fn $method(self, bits: u32) -> Coord {
                Coord(self.0.$method(bits))
            }
        }

        $(#[$doc])*
        impl $trait<u32> for &Coord {
            type Output = Coord;
            fn $method(self, bits: u32) -> Coord {
                Coord((&self.0).$method(bits))
            }
        }
    };
}

shift! {
    /// Multiplies by a power of two.
    Shl, shl
}
shift! {
    /// Divides by a power of two, rounding down.
    Shr, shr
}

impl Neg for Coord {
    type Output = Coord;
    fn neg(self) -> Coord {
        Coord(-self.0)
    }
}

impl Neg for &Coord {
    type Output = Coord;
    fn neg(self) -> Coord {
        Coord(-&self.0)
    }
}

impl TryFrom<&Coord> for Generation {
    type Error = NumberError;
    fn try_from(distance: &Coord) -> Result<Self, NumberError> {
        distance.0.to_biguint().map(Generation).ok_or(NumberError::Negative)
    }
}

impl Generation {
    /// Whether it is odd, which matters in a rule that [strobes](crate::Rule::strobes).
    pub fn is_odd(&self) -> bool {
        self.0.bit(0)
    }

    /// The generations from `earlier` to this one, or `None` if it is later.
    pub fn since(&self, earlier: &Generation) -> Option<Generation> {
        (self >= earlier).then(|| Generation(&self.0 - &earlier.0))
    }
}

fn parse(text: &str) -> Result<BigInt, NumberError> {
    let text = text.trim();
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let magnitude = if let Some((base, exponent)) = unsigned.split_once('^') {
        power(digits(base)?, digits(exponent)?)?
    } else if let Some((mantissa, exponent)) = unsigned.split_once(['e', 'E']) {
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = digits(exponent.strip_prefix('+').unwrap_or(exponent))?;
        let scaled = digits(&format!("{whole}{fraction}"))? * power(10u32.into(), exponent)?;
        let divisor = power(10u32.into(), fraction.replace('_', "").len().into())?;
        if (&scaled % &divisor).bits() != 0 {
            return Err(NumberError::NotANumber);
        }
        scaled / divisor
    } else {
        digits(unsigned)?
    };
    if magnitude.bits() > MAX_BITS {
        return Err(NumberError::TooLarge);
    }
    let value = BigInt::from(magnitude);
    Ok(if text.starts_with('-') { -value } else { value })
}

/// A number as it is displayed. It may be past the limit for reading, as a run can take it there.
fn plain(text: &str) -> Result<BigInt, NumberError> {
    match text.strip_prefix('-') {
        Some(unsigned) => Ok(-BigInt::from(digits(unsigned)?)),
        None => Ok(digits(text)?.into()),
    }
}

fn digits(text: &str) -> Result<BigUint, NumberError> {
    if text.starts_with('_') || !text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_') {
        return Err(NumberError::NotANumber);
    }
    // Conversion is quadratic, so a hopeless length is refused before it.
    if text.trim_start_matches('0').len() as u64 > MAX_BITS {
        return Err(NumberError::TooLarge);
    }
    text.parse().map_err(|_| NumberError::NotANumber)
}

fn power(base: BigUint, exponent: BigUint) -> Result<BigUint, NumberError> {
    match u32::try_from(&exponent) {
        Ok(exponent) if base.bits().saturating_sub(1) * u64::from(exponent) <= MAX_BITS => {
            Ok(base.pow(exponent))
        }
        _ => Err(NumberError::TooLarge),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_form() {
        for (text, value) in [
            ("5206", 5206),
            ("1_000_000", 1_000_000),
            ("2.5e6", 2_500_000),
            ("10^30", 10u128.pow(30)),
            ("2^100", 1 << 100),
        ] {
            assert_eq!(text.parse(), Ok(Generation::from(value)));
        }
        assert_eq!("-1e3".parse(), Ok(Coord::from(-1000)));
    }

    #[test]
    fn names_the_cause_of_a_refusal() {
        for text in ["", "ten", "1.5", "1.55e1", "e5", "2^", "1e-3", "--1", "_"] {
            assert_eq!(text.parse::<Generation>(), Err(NumberError::NotANumber), "{text}");
        }
        assert_eq!("-1".parse::<Generation>(), Err(NumberError::Negative));
        for text in ["2^4000", "1e99999999999", &"9".repeat(1_000_000)] {
            assert_eq!(text.parse::<Generation>(), Err(NumberError::TooLarge));
        }
    }
}
