//! A problem as variables and constraints.

use crate::problem::BoxProblem;
use crate::symmetry::Map;
use std::ops::Range;

/// A column, a row and a generation.
pub(super) type Site = (i32, i32, i32);

/// A set of sites that the symmetry makes equal. Variables are numbered in the order of the search.
pub(super) type Variable = u32;

/// Stands for every site that must be dead, such as those outside the box.
pub(super) const DEAD: Variable = 0;

/// A 3×3 neighbourhood, row by row, and then its centre a generation later.
pub(super) type Constraint = [Variable; 10];

/// The variable of each site.
pub(super) struct Grid {
    pub problem: BoxProblem,
    /// So many cells at each side of the box are kept dead.
    pub margin: i32,
    /// By generation, row and column.
    variables: Vec<Variable>,
    /// The first site of each variable.
    pub sites: Vec<Site>,
}

impl Grid {
    pub fn new(problem: BoxProblem, margin: i32) -> Grid {
        let variables = vec![DEAD; (problem.width * problem.height * problem.period) as usize];
        let mut grid = Grid { problem, margin, variables, sites: vec![(-1, -1, 0)] };
        let in_gutter = |(x, _, _): Site| grid.problem.gutter && x == grid.problem.width / 2;
        for site in grid.scan() {
            let orbit: Option<Vec<usize>> = grid.orbit(site).map(|site| grid.index(site)).collect();
            if let Some(orbit) = orbit.filter(|orbit| grid.variables[orbit[0]] == DEAD && !in_gutter(site)) {
                orbit.iter().for_each(|&index| grid.variables[index] = grid.sites.len() as Variable);
                grid.sites.push(site);
            }
        }
        grid
    }

    /// The variable of a site anywhere on the plane, in any generation.
    pub fn variable(&self, site: Site) -> Variable {
        self.index(site).map_or(DEAD, |index| self.variables[index])
    }

    /// One constraint from each set that the symmetry makes equal.
    pub fn constraints(&self) -> Vec<Constraint> {
        let BoxProblem { width, height, period, shift, .. } = self.problem;
        // Generation `period` may stick out of the box.
        let range = |side: i32, shift: i32| self.margin + shift.min(-1)..side - self.margin + shift.max(1);
        let cells = range(height, shift.1).flat_map(|y| range(width, shift.0).map(move |x| (x, y)));
        let sites = cells.flat_map(|(x, y)| (0..period).map(move |t| (x, y, t)));
        let constraint = |(x, y, t): Site| -> Constraint {
            std::array::from_fn(|i| match i as i32 {
                9 => self.variable((x, y, t + 1)),
                i => self.variable((x + i % 3 - 1, y + i / 3 - 1, t)),
            })
        };
        let firsts = sites.filter(|&site| self.orbit(site).all(|image| site <= image));
        firsts.map(constraint).filter(|constraint| *constraint != [DEAD; 10]).collect()
    }

    /// Every site within the margin, cell by cell.
    pub fn all_sites(&self) -> impl Iterator<Item = Site> + use<> {
        let BoxProblem { width, height, period, .. } = self.problem;
        let (columns, rows) = (self.inner(width), self.inner(height));
        rows.flat_map(move |y| columns.clone().flat_map(move |x| (0..period).map(move |t| (x, y, t))))
    }

    /// A site, and then its images under the symmetry.
    fn orbit(&self, (x, y, t): Site) -> impl Iterator<Item = Site> {
        let image = move |map: &Map, t| (map.apply((x, y)).0, map.apply((x, y)).1, t);
        let images = self.problem.symmetries.iter().map(move |map| image(map, t));
        let glide = self.problem.glide.iter().map(move |map| image(map, t + self.problem.period / 2));
        [(x, y, t)].into_iter().chain(images).chain(glide).map(|site| self.in_first_period(site))
    }

    /// Whether a rigid motion of space and time takes patterns with the symmetry to patterns with the symmetry.
    pub fn keeps_symmetry(&self, motion: impl Fn(Site) -> Site) -> bool {
        // No two maps of a box agree on a site so far out.
        let site = (1 << 24, 1 << 20, 0);
        let moved: Vec<Site> = self.orbit(motion(site)).collect();
        self.orbit(site).all(|image| moved.contains(&self.in_first_period(motion(image))))
    }

    /// The site in generations `0..period` that has the same state.
    fn in_first_period(&self, (x, y, t): Site) -> Site {
        let BoxProblem { period, shift, .. } = self.problem;
        let periods = t.div_euclid(period);
        (x - periods * shift.0, y - periods * shift.1, t.rem_euclid(period))
    }

    fn inner(&self, side: i32) -> Range<i32> {
        self.margin..side - self.margin
    }

    fn index(&self, site: Site) -> Option<usize> {
        let BoxProblem { width, height, .. } = self.problem;
        let (x, y, t) = self.in_first_period(site);
        (self.inner(width).contains(&x) && self.inner(height).contains(&y))
            .then(|| ((t * height + y) * width + x) as usize)
    }

    /// The sites in the order of the search: line by line across the narrower side, with each cell's phases together.
    fn scan(&self) -> Vec<Site> {
        let BoxProblem { width, height, shift, ref known, ref symmetries, glide, .. } = self.problem;
        // Conflicts come soonest at a ship's front, and beside what is drawn.
        let drawn = self.all_sites().filter(|&(x, y, t)| t == 0 && known.get(x, y) == Some(true));
        let offsets = drawn.map(|(x, y, _)| (i64::from(2 * x - width + 1), i64::from(2 * y - height + 1)));
        let lean = offsets.fold((0, 0), |sum, offset| (sum.0 + offset.0, sum.1 + offset.1));
        let sign = |shift: i32, lean: i64| if (shift, lean) > (0, 0) { -1 } else { 1 };
        let signs = (sign(shift.0, lean.0), sign(shift.1, lean.1));
        // Lengths in half cells. A mirror halves the lines that cross it.
        let mirrors = || symmetries.iter().chain(&glide).filter(|map| !map.swap && map.flip_x != map.flip_y);
        let row = (width - 2 * self.margin) * if mirrors().any(|map| map.flip_x) { 1 } else { 2 };
        let column = (height - 2 * self.margin) * if mirrors().any(|map| map.flip_y) { 1 } else { 2 };
        // By rows, an orthogonal ship's phase is fixed at once, which is worth two cells of width.
        let by_rows = row <= column + if shift.0 == 0 && shift.1 != 0 { 2 * 2 } else { 0 };
        let mut sites: Vec<Site> = self.all_sites().collect();
        sites.sort_by_key(|&(x, y, t)| {
            let (x, y) = (signs.0 * x, signs.1 * y);
            if by_rows { (y, x, t) } else { (x, y, t) }
        });
        sites
    }
}
