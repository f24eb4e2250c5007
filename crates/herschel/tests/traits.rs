//! The traits that users count on. Losing one of them, even by a private field, would break their code.

use herschel::*;
use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;

fn movable<T: Debug + Send + 'static>() {}
fn value<T: Clone + Debug + Send + Sync + 'static>() {}
fn key<T: Clone + Debug + Eq + Hash + Send + Sync + 'static>() {}
fn error<T: Error + Send + Sync + 'static>() {}

macro_rules! each {
    ($check:ident: $($type:ty),*) => { $($check::<$type>();)* };
}

#[test]
fn public_types_have_the_usual_traits() {
    each!(movable: Simulation, os::AtomicFile, os::FileLock);
    each!(value: Chart, os::MemoryLimit, view::Dots, view::Palette);
    each!(key: view::Colour, view::Viewport);
    each!(value: Budget, Document, Fate, Haul, Location, LongLived, Object, Observation, Options, Picture);
    each!(value: Entry, Law, PictureOptions, Portrait, ReadOptions, Reading, Tally, Tracks);
    each!(key: Builtin, BuiltinKind, Cause, Coord, Cutoff, EngineChoice, Format, Generation, Grower, Pattern);
    each!(key: PictureFormat, PictureSize, Point, Population, Rect, Rule, Rulestring, SeedRange, Speed);
    each!(key: Symmetry, Theme, Topology, Transform, Trend, FateKind);
    each!(error: Diagnostic, HaulError, NumberError, PictureError, RuleError, RunError, SymmetryError);
    each!(error: RootError, ThemeError, TopologyError, WriteError);
}
