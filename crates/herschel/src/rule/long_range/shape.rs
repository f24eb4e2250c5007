//! The neighbourhoods of long range, each known by its letter.

#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// What follows the N, in its printed form.
    pub text: String,
    pub range: i32,
    /// For `@`, `W` and the [`TRIANGLES`], row by row.
    weights: Vec<i8>,
    /// What each state adds to a count, if not just state 1.
    pub state_weights: Vec<u8>,
    /// Whether it is turned upside down where x + y is odd.
    pub is_triangular: bool,
    /// The sum of all weights, and that of the positive ones.
    pub total: i32,
    pub positive_total: i32,
}

const SHAPES: [(char, &str); 17] = [
    ('M', "a square"),
    ('N', "a diamond"),
    ('C', "a circle"),
    ('2', "a Euclidean circle"),
    ('B', "a checkerboard"),
    ('D', "a checkerboard that has its corners"),
    ('+', "a cross"),
    ('X', "a saltire"),
    ('*', "a star"),
    ('#', "a hash sign"),
    ('H', "a hexagon"),
    ('A', "an asterisk"),
    ('3', "a tripod"),
    ('L', "a patch of triangles"),
    ('G', "a square, weighted towards its middle,"),
    ('W', "a square, with a weight for each cell,"),
    ('@', "a shape that is given cell by cell,"),
];

/// LifeViewer's neighbourhoods of a triangle that points down: the suffix, three rows of five places, and the words.
pub(super) const TRIANGLES: [(&str, [u8; 3], &str); 7] = [
    ("L", [0b11111, 0b11011, 0b01110], "the twelve that touch it"),
    ("LE", [0b00100, 0b01010, 0b00000], "the three that share an edge with it"),
    ("LV", [0b11011, 0b10001, 0b01110], "the nine that share only a corner with it"),
    ("LI", [0b10101, 0b01010, 0b00100], "the six that touch it and point the other way"),
    ("LO", [0b01010, 0b10001, 0b01010], "the six that touch it and point the same way"),
    ("LB", [0b01110, 0b11011, 0b01010], "the nine that touch it, and do not lie straight across a corner"),
    ("LR", [0b10001, 0b00000, 0b00100], "the three that lie straight across its corners"),
];

impl Shape {
    /// One of the [`TRIANGLES`].
    pub fn triangles(suffix: &str) -> Shape {
        let rows = TRIANGLES.iter().filter(|(known, ..)| *known == suffix).flat_map(|&(_, rows, _)| rows);
        let rows = [0].into_iter().chain(rows).chain([0]);
        let weights = rows.flat_map(|row| (0..5).map(move |x| (row >> x & 1) as i8)).collect();
        Shape { text: suffix.into(), range: 1, weights, is_triangular: true, ..Shape::default() }.totalled()
    }

    /// If it is one of the [`TRIANGLES`], its neighbours in words.
    pub fn triangles_in_words(&self) -> Option<&'static str> {
        let known = TRIANGLES.iter().find(|(suffix, ..)| *suffix == self.text && !self.weights.is_empty());
        known.map(|&(.., words)| words)
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(self.letter(), 'A' | '3') || self.text.ends_with('H')
    }

    /// Reads what follows the N, in capitals.
    pub fn read(text: &str, range: u32, states: u16) -> Result<Shape, String> {
        let Some((letter, rest)) =
            SHAPES.iter().find_map(|&(letter, _)| Some((letter, text.strip_prefix(letter)?)))
        else {
            let letters = SHAPES.map(|(letter, _)| letter.to_string()).join(" ");
            return Err(format!("N is followed by one of {letters}"));
        };
        let longest = match letter {
            'L' => 250,
            'G' => 50,
            _ => 500,
        };
        if !(1..=longest).contains(&range) {
            return Err(format!("the range must be from 1 to {longest}"));
        }
        let is_triangular = text.ends_with('L');
        let mut shape = Shape { text: text.into(), range: range as i32, is_triangular, ..Shape::default() };
        match (letter, rest.strip_suffix(['H', 'L']).unwrap_or(rest)) {
            ('@', digits) => shape.read_cells(digits)?,
            ('W', digits) => shape.read_weights(digits, states)?,
            _ if rest.is_empty() => {}
            _ => return Err(format!("nothing can follow N{letter}")),
        }
        Ok(shape.totalled())
    }

    fn totalled(self) -> Shape {
        let weights = || self.places().map(|(x, y)| self.weight(x, y));
        Shape { total: weights().sum(), positive_total: weights().map(|weight| weight.max(0)).sum(), ..self }
    }

    /// The offsets of the cells that are within reach.
    pub fn places(&self) -> impl Iterator<Item = (i32, i32)> {
        let reach = self.reach();
        (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| (x, y)))
    }

    fn cells(&self) -> usize {
        (2 * self.range as usize + 1).pow(2)
    }

    fn read_cells(&mut self, text: &str) -> Result<(), String> {
        let wanted = self.cells() / 4;
        let digits = hexadecimal(text).filter(|digits| digits.len() == wanted);
        let digits = digits.ok_or_else(|| format!("at this range N@ takes {wanted} hexadecimal digits"))?;
        self.weights =
            digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| (digit >> bit & 1) as i8)).collect();
        self.weights.insert(self.weights.len() / 2, 0);
        Ok(())
    }

    fn read_weights(&mut self, text: &str, states: u16) -> Result<(), String> {
        let (cells, (weights, of_states)) = (self.cells(), text.split_once(',').unzip());
        let digits =
            hexadecimal(weights.unwrap_or(text)).filter(|digits| [cells, 2 * cells].contains(&digits.len()));
        let digits = digits
            .ok_or_else(|| format!("at this range NW takes {cells} or {} hexadecimal digits", 2 * cells))?;
        let weight = |digits: &[u8]| {
            let size = digits[1..].iter().fold(digits[0] & 7, |high, low| high << 4 | low) as i8;
            if digits[0] & 8 == 0 { size } else { -size }
        };
        self.weights = digits.chunks(digits.len() / cells).map(weight).collect();
        if let Some(text) = of_states {
            let digits = hexadecimal(text).filter(|digits| digits.len() == usize::from(states));
            self.state_weights =
                digits.ok_or("the weights of the states are one hexadecimal digit for each")?;
        }
        Ok(())
    }

    pub fn letter(&self) -> char {
        self.text.as_bytes()[0].into()
    }

    pub fn in_words(&self) -> &'static str {
        SHAPES.iter().find(|&&(letter, _)| letter == self.letter()).map_or("", |&(_, words)| words)
    }

    /// How far away a neighbour can be, along either axis. Triangles are half as wide as they are high.
    pub fn reach(&self) -> i32 {
        self.range * if self.letter() == 'L' { 2 } else { 1 }
    }

    /// The weight of the cell that is `x` to the right and `y` below. Both are within the reach.
    pub fn weight(&self, x: i32, y: i32) -> i32 {
        let (range, reach, across, down) = (self.range, self.reach(), x.abs(), y.abs());
        i32::from(match self.letter() {
            'M' => true,
            'N' => across + down <= range,
            'C' => x * x + y * y <= range * range + range,
            '2' => x * x + y * y <= range * range,
            'B' => (across + down) % 2 == 1,
            'D' => (across + down) % 2 == 0,
            '+' => x == 0 || y == 0,
            'X' => across == down,
            '*' => x == 0 || y == 0 || across == down,
            '#' => across == 1 || down == 1,
            'H' => (x - y).abs() <= range,
            'A' => x == 0 || y == 0 || x == y,
            '3' => x == 0 && y < 0 || y == 0 && x < 0 || x == y && x > 0,
            'L' if self.weights.is_empty() => down <= range && across + down <= 2 * range + i32::from(y < 0),
            'G' => return (range + 1 - across) * (range + 1 - down),
            _ => return self.weights[((y + reach) * (2 * reach + 1) + x + reach) as usize].into(),
        })
    }

    /// Directions along which the weights rarely change: those of its edges, or of the lines that it is made of.
    pub fn edge_directions(&self) -> &'static [(i32, i32)] {
        match self.letter() {
            'M' | '+' | '#' => &[(1, 0), (0, 1)],
            'N' | 'X' => &[(1, 1), (-1, 1)],
            'B' | 'D' => &[(2, 0), (0, 2)],
            '*' => &[(1, 0), (0, 1), (1, 1), (-1, 1)],
            'H' | 'A' | '3' => &[(1, 0), (0, 1), (1, 1)],
            'L' if !self.weights.is_empty() => &[],
            'L' => &[(1, 0), (1, 1), (-1, 1)],
            'G' => &[(1, 0), (1, 0), (0, 1), (0, 1)],
            _ => &[(0, 1)],
        }
    }
}

/// What follows the N for a square with these weights, row by row, and with those of the states if there are any.
pub(crate) fn weighted_shape(of_places: &[i32], of_states: &[i32]) -> Result<String, String> {
    let heaviest = of_places.iter().map(|weight| weight.unsigned_abs()).max().unwrap_or(0);
    if heaviest > 127 || of_states.iter().any(|weight| !(0..16).contains(weight)) {
        return Err("a cell's weight must be from -127 to 127, and a state's from 0 to 15".into());
    }
    let (width, sign) = if heaviest < 8 { (1, 0x8) } else { (2, 0x80) };
    let place = |&weight: &i32| format!("{:0width$X}", if weight < 0 { sign - weight } else { weight });
    let states: String = of_states.iter().map(|weight| format!("{weight:X}")).collect();
    let comma = if states.is_empty() { "" } else { "," };
    Ok(format!("W{}{comma}{states}", of_places.iter().map(place).collect::<String>()))
}

pub(super) fn hexadecimal(text: &str) -> Option<Vec<u8>> {
    text.chars().map(|digit| digit.to_digit(16).map(|value| value as u8)).collect()
}
