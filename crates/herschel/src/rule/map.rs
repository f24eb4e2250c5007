//! MAP rules: a whole table in base64.

use super::Table;
use super::neighbourhood::Neighbourhood;

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The table at the start of `data`, and the number of states that follows it, if any.
pub(super) fn read(data: &str) -> Option<(Table, Option<&str>)> {
    Neighbourhood::ALL.into_iter().find_map(|around| {
        let (digits, rest) = data.split_at_checked(around.fillings().count().div_ceil(6))?;
        let states = match rest.strip_prefix("==").unwrap_or(rest) {
            "" => None,
            rest => Some(rest.strip_prefix(['/', '_']).filter(|states| states.len() <= 3)?),
        };
        let values = digits.bytes().map(|digit| BASE64.iter().position(|&known| known == digit));
        let values: Vec<usize> = values.collect::<Option<_>>()?;
        let mut alive = [false; Table::FULL + 1];
        for (bit, cells) in around.fillings().enumerate() {
            alive[cells] = values[bit / 6] >> (5 - bit % 6) & 1 == 1;
        }
        Some((Table::from_fn(|cells| alive[around.within(cells)]), states))
    })
}

pub(super) fn write(table: &Table) -> String {
    let bits: Vec<bool> = Neighbourhood::of(table).fillings().map(|cells| table.get(cells)).collect();
    let value = |bits: &[bool]| bits.iter().zip((0..6).rev()).map(|(&bit, at)| usize::from(bit) << at).sum();
    bits.chunks(6).map(value).map(|value: usize| char::from(BASE64[value])).collect()
}
