//! The looks that a picture can have, and their colours.

use super::dots::{AGE_FRAMES, NEWBORN, SIGNAL};
use super::{Colour, Dots, Viewport};
use crate::pattern::{Pattern, State};
use crate::rule::{Rule, RuleOrigin};
use crate::text::quoted;
use std::fmt;
use std::str::FromStr;

/// A look for pictures and viewers. It is read from its name, and displays as that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Bright cells on a dark ground.
    #[default]
    Dark,
    /// Dark cells on white, for print.
    Light,
    /// Cells coloured by their age, with fading trails where they died.
    Age,
    /// Stones on a Go board, as Conway first played it.
    Go,
}

/// A name that is no theme's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is not a theme; the themes are {}", quoted(.0), Theme::ALL.iter().map(|theme| theme.name()).collect::<Vec<_>>().join(", "))]
pub struct ThemeError(String);

/// A theme's colours for one rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Palette {
    /// Dead cells.
    pub background: Colour,
    /// The lines between cells.
    pub grid: Colour,
    /// What lies beyond a board's edge.
    pub outside: Colour,
    /// Labels.
    pub text: Colour,
    /// The fullest dots, where a dot holds many cells. It is the theme's, whatever colours a rule gives its states.
    pub dense: Colour,
    /// The mark of a birth.
    pub born: Colour,
    /// The mark of a death.
    pub died: Colour,
    /// Whether dots should be [aged](Dots::aged) before they are coloured.
    pub shows_age: bool,
    /// Whether cells are round, and stand where the grid's lines cross.
    pub has_stones: bool,
    states: [Colour; 256],
    rule: Rule,
}

/// The least contrast of a cell with the background: what WCAG asks of a graphic.
const LEGIBLE: f32 = 3.0;
/// The least for a colour that a rule's file chose, which is changed as little as can be, and for sparse wire.
const VISIBLE: f32 = 2.0;
/// The distance at which two colours are easily told apart.
const APART: u8 = 40;

// Ramps run between yellow and blue, or light and dark, which the common kinds of colour blindness keep apart.
const AGES: [Colour; 4] = colours([0xfffbd6, 0xffd24a, 0xf2708a, 0x56b4e9]);
const TRAIL: Colour = Colour::hex(0x4640a8);
const DYING_ON_DARK: [Colour; 4] = colours([0xffc845, 0xe8703a, 0xb8429c, 0x6456c8]);
const DYING_ON_LIGHT: [Colour; 4] = colours([0x1f6fc0, 0x9a5cb8, 0xe0702a, 0xb8901c]);
const DYING_STONES: [Colour; 4] = colours([0x1458b8, 0x7a3aa8, 0xb02a30, 0x7a5a28]);

const fn colours([a, b, c, d]: [u32; 4]) -> [Colour; 4] {
    [Colour::hex(a), Colour::hex(b), Colour::hex(c), Colour::hex(d)]
}

impl Theme {
    /// Every theme, the default first.
    pub const ALL: &[Theme] = &[Theme::Dark, Theme::Light, Theme::Age, Theme::Go];

    /// Its name, such as `dark`.
    pub fn name(self) -> &'static str {
        match self {
            Theme::Dark => "dark",
            Theme::Light => "light",
            Theme::Age => "age",
            Theme::Go => "go",
        }
    }
}

impl Palette {
    /// A rule of many states shows them in place of ages. A rule's own colours are used in every theme, made darker
    /// or lighter where they would be hard to see, and its own background in the default one.
    pub fn new(theme: Theme, rule: &Rule) -> Palette {
        let own_ground = own_colour(rule, 0).filter(|_| theme == Theme::Dark);
        let is_light = own_ground.is_some_and(|ground| ground.0.map(u32::from).iter().sum::<u32>() > 3 * 128);
        let (ground, [alive, born, died], later) = match if is_light { Theme::Light } else { theme } {
            Theme::Dark | Theme::Age => {
                ([0x0e1320, 0x1f283b, 0x2a3142, 0xc5cedd], [0x9be3ff, 0xffd24a, 0xe8703a], DYING_ON_DARK)
            }
            Theme::Light => {
                ([0xffffff, 0xdde1e7, 0xc9ced6, 0x2b3340], [0x1b2433, 0x1f83d1, 0xd55e00], DYING_ON_LIGHT)
            }
            Theme::Go => {
                ([0xe3b96b, 0x8a6a33, 0x6b4a24, 0x2e2110], [0x17171a, 0xfafaf5, 0xa32a15], DYING_STONES)
            }
        };
        let [background, grid, outside, text] = colours(ground);
        let (background, grid) = own_ground.map_or((background, grid), |own| (own, own.mixed(text, 0.12)));
        let [dense, born, died] = [alive, born, died].map(Colour::hex);
        let states = state_colours(rule, [background, dense], &later);
        let (shows_age, has_stones) = (theme == Theme::Age && rule.states() == 2, theme == Theme::Go);
        let rule = rule.clone();
        Palette { background, grid, outside, text, dense, born, died, shows_age, has_stones, states, rule }
    }

    /// The colour of a cell in this state.
    pub fn state(&self, state: State) -> Colour {
        self.states[usize::from(state)]
    }

    /// What the rule calls this state, if anything. It may come from a file.
    pub fn name(&self, state: State) -> Option<&str> {
        match self.rule.tabular() {
            Some(rule) => rule.styles.get(usize::from(state))?.name.as_deref(),
            None if self.rule.is_cyclic() => None,
            None => Some(["dead", "alive", "dying"][usize::from(state.min(2))]),
        }
    }

    /// As [`Viewport::sample`]. But if the rule has states that lie still, as wire does, a dot of many cells
    /// [tells](Dots::first_signal) whether it holds any others, so that a circuit is seen to run at any scale.
    pub fn sample(&self, viewport: &Viewport, pattern: &Pattern) -> Dots {
        match self.rule.tabular() {
            Some(rule) if viewport.scale_log2() > 0 && self.wire().is_some() => {
                viewport.sample_signals(pattern, &rule.quiet)
            }
            _ => viewport.sample(pattern),
        }
    }

    /// The colour of the first quiet state after 0, if the rule has both such a state and one that is not quiet.
    fn wire(&self) -> Option<Colour> {
        let quiet = &self.rule.tabular()?.quiet;
        let state = (1..quiet.len()).find(|&state| quiet[state])?;
        (quiet[0] && quiet.contains(&false)).then(|| self.states[state])
    }

    /// The colour of each byte that these dots can hold.
    pub fn colours(&self, dots: &Dots) -> [Colour; 256] {
        match (dots.aged, dots.scale_log2()) {
            (true, _) => std::array::from_fn(|byte| self.age(byte as u8)),
            (false, 0) => self.states,
            (false, _) => self.shades(self.wire().filter(|_| dots.has_signals)),
        }
    }

    /// The byte from which dots are [`Self::dense`]. Life is rarely fuller than 0.4, but wires and trails are solid.
    pub(crate) fn full_shade(&self) -> u8 {
        if self.rule.states() == 2 { 160 } else { u8::MAX }
    }

    /// Even a lone cell must show, so shades start well clear of the background. Wire is dim, and signals stand out.
    fn shades(&self, wire: Option<Colour>) -> [Colour; 256] {
        let faintest = |colour, contrast| self.background.towards(colour, contrast, self.background);
        let ramp = |[from, to]: [Colour; 2], byte: u8, full: u8| {
            from.mixed(to, (f32::from(byte) / f32::from(full)).min(1.0).powf(0.7))
        };
        let cells = [faintest(self.dense, LEGIBLE), self.dense];
        let wire = wire.map(|wire| [VISIBLE, LEGIBLE].map(|contrast| faintest(wire, contrast)));
        std::array::from_fn(|byte| match (byte as u8, wire) {
            (0, _) => self.background,
            (byte, None) => ramp(cells, byte, self.full_shade()),
            (byte @ ..SIGNAL, Some(wire)) => ramp(wire, byte, SIGNAL),
            (byte, Some(_)) => ramp([cells[0].mixed(self.dense, 0.7), self.dense], byte - SIGNAL, SIGNAL / 2),
        })
    }

    fn age(&self, byte: u8) -> Colour {
        let share = |frames: u8| f32::from(frames) / f32::from(AGE_FRAMES);
        match byte.checked_sub(NEWBORN) {
            // Most cells die young, so the first few frames get most of the ramp.
            Some(age) => Colour::along(&AGES, share(age).powf(0.4)),
            None => self.background.mixed(TRAIL, share(byte).powf(1.6)),
        }
    }
}

/// The colour of each of a rule's states, each legible and no two alike.
fn state_colours(rule: &Rule, [dead, alive]: [Colour; 2], later: &[Colour]) -> [Colour; 256] {
    let mut states = [alive; 256];
    states[0] = dead;
    let count = usize::from(rule.states());
    let own_contrast = match rule.tabular().map(|rule| &rule.origin) {
        // They were chosen for this very background.
        _ if own_colour(rule, 0) == Some(dead) => 1.0,
        Some(RuleOrigin::File(_) | RuleOrigin::Golly(_)) => VISIBLE,
        _ => LEGIBLE,
    };
    for state in 1..count {
        let own = own_colour(rule, state);
        let contrast = own.map_or(LEGIBLE, |_| own_contrast);
        let colour = match own {
            Some(own) => own,
            None if state == 1 => alive,
            // A table's states have no order, so those that follow each other get colours far apart.
            None if rule.tabular().is_some() => Colour::along(later, ((state - 2) as f32 * 0.618).fract()),
            None => Colour::along(later, (state - 2) as f32 / (count - 3).max(2) as f32),
        };
        // Two colours that both had to be darkened may have become alike, so the later goes further.
        let is_apart =
            |colour: &Colour| own.is_none() || states[..state].iter().all(|it| it.distance(*colour) >= APART);
        let mut choices = (0..if contrast == LEGIBLE { 5 } else { 1 })
            .map(|step| colour.legible(contrast + step as f32, dead));
        let colour = choices.find(is_apart).unwrap_or_else(|| colour.legible(contrast, dead));
        let mut alike = (0..=u8::MAX).map(|change| Colour([colour.0[0], colour.0[1], colour.0[2] ^ change]));
        states[state] = alike
            .find(|alike| !states[..state].contains(alike) && alike.contrast(dead) >= contrast)
            .unwrap_or(colour);
    }
    states
}

fn own_colour(rule: &Rule, state: usize) -> Option<Colour> {
    rule.tabular()?.styles[state].colour.map(Colour)
}

impl FromStr for Theme {
    type Err = ThemeError;

    fn from_str(text: &str) -> Result<Theme, ThemeError> {
        let theme = Theme::ALL.iter().find(|theme| theme.name().eq_ignore_ascii_case(text));
        theme.copied().ok_or_else(|| ThemeError(text.into()))
    }
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn solid_cells_of_many_states_are_shaded_in_the_themes_own_colour() {
        let palette = Palette::new(Theme::Light, &"LifeHistory".parse().unwrap());
        let shades = palette.shades(None);
        assert_eq!(shades[255], Palette::new(Theme::Light, &Rule::LIFE).state(1));
        assert_ne!(shades[200], shades[255]);
    }

    /// A palette in each theme, for a rule of each built-in family.
    fn palettes() -> impl Iterator<Item = Palette> {
        let rules = [
            "Life",
            "WireWorld",
            "LifeHistory",
            "LifeSuper",
            "/2/3",
            "Star Wars",
            "Fireworks",
            "ModernArt",
            "Hutton32",
            "LifeInvestigator",
            "R1/T1/C14/NN",
        ];
        let rules = rules.into_iter().map(|rule| rule.parse::<Rule>().unwrap());
        rules.flat_map(|rule| Theme::ALL.iter().map(move |&theme| Palette::new(theme, &rule)))
    }

    #[test]
    fn contrast_is_as_wcag_has_it() {
        let contrast = |rgb| (Colour::hex(rgb).contrast(Colour([255; 3])) * 100.0).round();
        assert_eq!([0, 0x777777, 0xff0000, 0x0000ff].map(contrast), [2100.0, 448.0, 400.0, 859.0]);
    }

    #[test]
    fn every_state_and_every_density_is_legible_in_every_theme() {
        for palette in palettes() {
            let (Palette { rule, background, .. }, shades) = (&palette, palette.shades(None));
            for colour in palette.states[1..rule.states().into()].iter().chain(&shades[1..]) {
                assert!(colour.contrast(*background) >= 3.0, "{rule}: {colour} on {background}");
            }
        }
    }

    #[test]
    fn a_few_states_stay_far_apart_in_every_theme() {
        for palette in palettes().filter(|palette| palette.rule.states() <= 7) {
            let states = &palette.states[..palette.rule.states().into()];
            for (first, second) in (0..states.len()).flat_map(|at| states[..at].iter().zip([states[at]; 7])) {
                assert!(first.distance(second) >= 40, "{}: {first} and {second}", palette.rule);
            }
        }
    }

    #[test]
    fn one_electron_shows_on_solid_wire_at_any_scale() {
        let wire = Pattern::filled(&crate::Rect::new(0, 1, 1i128 << 101, 1i128 << 100), 3);
        let circuit = wire.difference(&[(0, 1)].into_iter().collect()).union(&[(0, 1)].into_iter().collect());
        for (&theme, scale) in Theme::ALL.iter().flat_map(|theme| [1, 4, 5, 100].map(|scale| (theme, scale)))
        {
            let palette = Palette::new(theme, &"WireWorld".parse().unwrap());
            let dots = palette.sample(&Viewport::new((0, 1), scale, 2, 1), &circuit);
            let [signal, wire] = [0, 1].map(|at| palette.colours(&dots)[usize::from(dots.bytes[at])]);
            assert!(
                signal.contrast(wire) > 2.0 && wire.contrast(palette.background) > 2.0,
                "{theme} {scale}"
            );
        }
    }

    #[test]
    fn every_state_has_a_colour_of_its_own() {
        for (theme, states) in
            Theme::ALL.iter().flat_map(|theme| (3..=256).map(move |states| (theme, states)))
        {
            let palette = Palette::new(*theme, &format!("B2/S/C{states}").parse().unwrap());
            let colours: HashSet<_> = (0..states).map(|state| palette.state(state as State)).collect();
            assert_eq!(colours.len(), states, "{theme}");
        }
    }
}
