//! Cells as they are drawn.

const SQRT_3: f64 = 1.732_050_807_568_877_2;
const THIRD: f64 = 1.0 / 3.0;

/// The shape of the cells, and how they tile the plane.
///
/// A pattern is always rows and columns. A *place* is a point among those, counted in cells, so that the cell (x, y) is
/// at the places from (x, y) to (x + 1, y + 1). A picture is [a linear map](Self::project) of the places, which makes
/// the cells regular and leaves rows level. So a view of any lattice samples a box of cells, as for squares, and slants
/// or stretches that. Only where single cells can be seen do their [corners](Self::corners) matter.
///
/// ```
/// use herschel::Lattice;
///
/// let hexagons = Lattice::Hexagonal;
/// let [x, y] = hexagons.project(hexagons.middle([2, 3]));
/// assert_eq!(hexagons.cell_at(hexagons.unproject([x + 0.4, y])), [2, 3]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Lattice {
    /// Squares.
    #[default]
    Square,
    /// Hexagons. Each row lies half a cell further left than the one above.
    Hexagonal,
    /// Triangles, which point down where x + y is even.
    Triangular,
}

impl Lattice {
    /// How far apart columns and rows are drawn, and how far each row is moved along. The lesser distance is 1.
    fn spacing(self) -> (f64, f64, f64) {
        match self {
            Lattice::Square => (1.0, 1.0, 0.0),
            Lattice::Hexagonal => (2.0 / SQRT_3, 1.0, -1.0 / SQRT_3),
            Lattice::Triangular => (1.0, SQRT_3, 0.0),
        }
    }

    /// Where a place is drawn.
    pub fn project(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (across, down, slant) = self.spacing();
        [across * x + slant * y, down * y]
    }

    /// The place that is drawn at a point.
    pub fn unproject(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (across, down, slant) = self.spacing();
        [(x - slant * y / down) / across, y / down]
    }

    /// The width and height in which a box of places is drawn.
    pub fn extent(self, [width, height]: [f64; 2]) -> [f64; 2] {
        self.project([width, -height]).map(f64::abs)
    }

    /// The width and height of the box of places that covers a picture of this size.
    pub fn cover(self, size: [f64; 2]) -> [f64; 2] {
        self.unproject(size)
    }

    /// The places of a cell's corners, clockwise.
    pub fn corners(self, [x, y]: [i64; 2]) -> impl ExactSizeIterator<Item = [f64; 2]> + Clone {
        #[rustfmt::skip]
        let from_middle: &[[f64; 2]] = match self {
            Lattice::Square => &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]],
            Lattice::Hexagonal => &[
                [THIRD, -THIRD], [2.0 * THIRD, THIRD], [THIRD, 2.0 * THIRD],
                [-THIRD, THIRD], [-2.0 * THIRD, -THIRD], [-THIRD, -2.0 * THIRD],
            ],
            Lattice::Triangular if (x ^ y) & 1 == 0 => &[[-1.0, -0.5], [1.0, -0.5], [0.0, 0.5]],
            Lattice::Triangular => &[[0.0, -0.5], [1.0, 0.5], [-1.0, 0.5]],
        };
        from_middle.iter().map(move |[dx, dy]| [x as f64 + 0.5 + dx, y as f64 + 0.5 + dy])
    }

    /// The place of a cell's middle.
    pub fn middle(self, cell: [i64; 2]) -> [f64; 2] {
        let corners = self.corners(cell);
        [0, 1].map(|axis| corners.clone().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64)
    }

    /// The cell that a place lies in, which is the one with the nearest middle.
    pub fn cell_at(self, place: [f64; 2]) -> [i64; 2] {
        let distance = |cell: &[i64; 2]| {
            let middle = self.middle(*cell);
            let [dx, dy] = self.project([middle[0] - place[0], middle[1] - place[1]]);
            dx * dx + dy * dy
        };
        // On an edge the first wins, which for squares is the one that the place rounds down to.
        let [x, y] = place.map(|at| at.floor() as i64);
        let near = [[x, y], [x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]];
        near.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or([x, y])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALL: [Lattice; 3] = [Lattice::Square, Lattice::Hexagonal, Lattice::Triangular];

    #[test]
    fn cells_are_regular_and_hold_the_places_just_inside_their_corners() {
        for (lattice, cell) in ALL.into_iter().flat_map(|it| [(it, [0, 0]), (it, [-3, 4]), (it, [7, -1])]) {
            let (middle, corners) = (lattice.middle(cell), Vec::from_iter(lattice.corners(cell)));
            let distance = |a: [f64; 2], b: [f64; 2]| {
                let [dx, dy] = lattice.project([a[0] - b[0], a[1] - b[1]]);
                dx.hypot(dy)
            };
            for (at, &corner) in corners.iter().enumerate() {
                let side = distance(corner, corners[(at + 1) % corners.len()]);
                assert!((side - distance(corners[0], corners[1])).abs() < 1e-9);
                assert!((distance(corner, middle) - distance(corners[0], middle)).abs() < 1e-9);
                let towards =
                    |share: f64| [0, 1].map(|axis| middle[axis] + share * (corner[axis] - middle[axis]));
                assert_eq!(lattice.cell_at(lattice.unproject(lattice.project(towards(0.99)))), cell);
                assert_ne!(lattice.cell_at(towards(1.01)), cell);
            }
        }
    }

    /// So the drawing agrees with the rules about which cells are neighbours.
    #[test]
    fn the_cells_that_touch_are_the_neighbours() {
        for (lattice, rule) in ALL.into_iter().zip(["B1/S", "B1/SH", "B1/SL"]) {
            for cell in [[0, 0], [1, 0]] {
                let document = crate::Document { rule: rule.parse().unwrap(), ..Default::default() };
                let neighbours = document.explain(&(cell[0], cell[1]).into()).unwrap().neighbours;
                let touches = |&(dx, dy): &(i32, i32)| {
                    let theirs = lattice.corners([cell[0] + i64::from(dx), cell[1] + i64::from(dy)]);
                    let is_shared =
                        |a: [f64; 2]| theirs.clone().any(|b| (a[0] - b[0]).hypot(a[1] - b[1]) < 1e-9);
                    (dx, dy) != (0, 0) && lattice.corners(cell).any(is_shared)
                };
                let touching = (0..49).map(|at| (at % 7 - 3, at / 7 - 3)).filter(touches);
                assert!(touching.eq(neighbours.iter().map(|neighbour| neighbour.offset)), "{rule}");
            }
        }
    }
}
