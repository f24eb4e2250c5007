use super::Viewport;

/// What a [`Viewport`] shows of a pattern, a byte for each dot. [`Palette::colours`](super::Palette::colours)
/// gives the bytes their colours.
///
/// A dot of one cell holds that cell's state. A larger one holds the square root of the share of its cells that
/// are not dead, on a scale to 255; it is 0 only if they all are. [`Palette::sample`](super::Palette::sample)
/// may halve that scale, to [tell signals from wires](Self::first_signal).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dots {
    pub(super) viewport: Viewport,
    pub(crate) bytes: Vec<u8>,
    pub(crate) aged: bool,
    pub(super) has_signals: bool,
}

/// Where signals are shown, the bytes below this are densities of wire, and the rest are densities of signals.
pub(super) const SIGNAL: u8 = 128;

/// Ages are distinguished up to this many frames, and trails last as long.
pub(crate) const AGE_FRAMES: u8 = 32;
/// Aged dots count down from [`AGE_FRAMES`] to 0 once they are dead, and up from this while they live.
pub(super) const NEWBORN: u8 = AGE_FRAMES + 1;

impl Dots {
    /// The window that they fill.
    pub fn viewport(&self) -> &Viewport {
        &self.viewport
    }

    /// A dot is 2 to this power cells a side.
    pub fn scale_log2(&self) -> u32 {
        self.viewport.scale_log2()
    }

    /// All the dots, row after row from the top.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The dots, row by row from the top.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.bytes.chunks(usize::from(self.viewport.columns()).max(1))
    }

    /// The lowest byte that stands for live cells. Any between 0 and this is a trail.
    pub fn first_alive(&self) -> u8 {
        if self.aged { NEWBORN } else { 1 }
    }

    /// The lowest byte of a dot that holds a cell which can change its neighbourhood, such as an electron on a wire.
    /// It is `None` unless dots hold many cells, and the rule has states that lie still.
    pub fn first_signal(&self) -> Option<u8> {
        self.has_signals.then_some(SIGNAL)
    }

    /// The same dots, each with a byte that tells for how many frames it has been alive, or how lately it was.
    ///
    /// `earlier` is what this gave for the frame before. Its window may lie elsewhere, but one of another scale
    /// is ignored.
    pub fn aged(mut self, earlier: Option<&Dots>) -> Dots {
        let (mut before, first_alive) = (vec![0; self.viewport.columns().into()], self.first_alive());
        let earlier = earlier.filter(|earlier| earlier.aged && earlier.scale_log2() == self.scale_log2());
        let earlier = earlier.map(|dots| (dots, dots.viewport.dot_of(&self.viewport.cell_at(0, 0))));
        for (y, row) in self.bytes.chunks_mut(before.len().max(1)).enumerate() {
            if let Some((earlier, (left, top))) = earlier {
                earlier.read_row(left, top + y as i64, &mut before);
            }
            for (dot, &before) in row.iter_mut().zip(&before) {
                *dot = match *dot >= first_alive {
                    true => (before + 1).clamp(NEWBORN, NEWBORN + AGE_FRAMES),
                    false => before.min(NEWBORN).saturating_sub(1),
                };
            }
        }
        Dots { aged: true, has_signals: false, ..self }
    }

    /// Fills `row` with the dots from (`left`, `y`) on, and with 0 where there are none.
    fn read_row(&self, left: i64, y: i64, row: &mut [u8]) {
        row.fill(0);
        let Some(own) = usize::try_from(y).ok().and_then(|y| self.rows().nth(y)) else { return };
        let (from, to) = (own.get(left.max(0) as usize..), row.get_mut((-left).max(0) as usize..));
        to.unwrap_or_default().iter_mut().zip(from.unwrap_or_default()).for_each(|(to, from)| *to = *from);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pattern;

    #[test]
    fn ages_and_trails_stay_with_their_cells_as_the_window_moves() {
        let frame = |cells: &[i32], left: i32, earlier: Option<&Dots>| {
            let pattern: Pattern = cells.iter().map(|&x| (x, 0)).collect();
            Viewport::new((left, 0), 0, 4, 1).sample(&pattern).aged(earlier)
        };
        let first = frame(&[1, 2], 0, None);
        let mut later = frame(&[2, 3], 1, Some(&first));
        assert_eq!(later.as_bytes(), [AGE_FRAMES, NEWBORN + 1, NEWBORN, 0]);
        assert_eq!(frame(&[1], -1, Some(&later)).as_bytes(), [0, 0, NEWBORN, AGE_FRAMES]);
        for _ in 0..300 {
            later = frame(&[2], 1, Some(&later));
        }
        assert_eq!(later.as_bytes(), [0, NEWBORN + AGE_FRAMES, 0, 0]);
    }
}
