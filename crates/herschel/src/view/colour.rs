use std::fmt;

/// Red, green and blue, in sRGB. It displays as `#rrggbb`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    pub(super) const fn hex(rgb: u32) -> Colour {
        Colour([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    /// The colour that lies a `share`, from 0 to 1, of the way to `other`.
    pub fn mixed(self, other: Colour, share: f32) -> Colour {
        let mix = |from: u8, to: u8| f32::from(from) + (f32::from(to) - f32::from(from)) * share;
        Colour(std::array::from_fn(|channel| mix(self.0[channel], other.0[channel]).round() as u8))
    }

    /// WCAG's contrast ratio with another colour, from 1 to 21.
    pub fn contrast(self, other: Colour) -> f32 {
        let [first, second] = [self, other].map(|colour| colour.luminance() + 0.05);
        first.max(second) / first.min(second)
    }

    /// The greatest difference in one channel.
    pub(super) fn distance(self, other: Colour) -> u8 {
        self.0.into_iter().zip(other.0).fold(0, |most, (ours, theirs)| most.max(ours.abs_diff(theirs)))
    }

    fn luminance(self) -> f32 {
        let linear = |channel: u8| match f32::from(channel) / 255.0 {
            low @ ..=0.04045 => low / 12.92,
            high => ((high + 0.055) / 1.055).powf(2.4),
        };
        let [red, green, blue] = self.0.map(linear);
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    /// The first colour on the way to `end` that has this contrast with `ground`, or else `end`.
    pub(super) fn towards(self, end: Colour, contrast: f32, ground: Colour) -> Colour {
        let is_faint = |colour: Colour| colour.contrast(ground) < contrast;
        if !is_faint(self) {
            return self;
        }
        let (mut faint, mut clear) = (0.0, 1.0);
        for _ in 0..8 {
            let middle = (faint + clear) / 2.0;
            *if is_faint(self.mixed(end, middle)) { &mut faint } else { &mut clear } = middle;
        }
        self.mixed(end, clear)
    }

    /// The same hue, made just dark or light enough to have this contrast with `ground`.
    pub(super) fn legible(self, contrast: f32, ground: Colour) -> Colour {
        let [black, white] = [Colour([0; 3]), Colour([255; 3])];
        let end = if ground.contrast(black) > ground.contrast(white) { black } else { white };
        self.towards(end, contrast, ground)
    }

    /// The colour that lies a `share` of the way along two or more evenly spaced stops.
    pub(super) fn along(stops: &[Colour], share: f32) -> Colour {
        let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
        let before = (place as usize).min(stops.len() - 2);
        stops[before].mixed(stops[before + 1], place - before as f32)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}
