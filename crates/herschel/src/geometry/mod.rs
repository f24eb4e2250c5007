//! Places on the plane, the shapes of cells, the symmetries of the square, and the grids that a pattern can live on.

mod lattice;
mod rect;
mod topology;
mod transform;

pub use lattice::Lattice;
pub use rect::{Point, Rect};
pub(crate) use topology::Isometry;
pub use topology::{Topology, TopologyError};
pub use transform::Transform;
