//! Xlife's sections, blocks and includes.

use super::{assert_refused, document, glider, read};
use crate::{Format, Pattern, Simulation};

/// The `#P` and the comment each count as a row.
const BLOCK: &str = "#B g\n#P 0 -2\n#C A glider\n.*\n..*\n***\n#E\n";

fn cells(text: &str) -> Pattern {
    document(&format!("{text}\n{BLOCK}")).pattern
}

#[test]
fn sections_are_united() {
    for text in [
        "#A\n1 0\n2 1\n#R 1 2\n-1 0\n0 0\n1 0",
        "#D\n1 0\n1 1\n-2 1\n1 0\n1 0",
        "#P 1 -1\n*\n#R\n2 1\n#M x = 3, y = 2\n$3o!\n#I :none\n#B none\n#E",
    ] {
        let reading = read(text).unwrap();
        assert_eq!((reading.document.pattern, reading.format), (glider(), Some(Format::Xlife)), "{text}");
    }
}

#[test]
fn an_include_flips_then_turns_then_shifts() {
    let moved =
        |to: fn(i64, i64) -> (i64, i64)| glider().coords().unwrap().map(|(x, y, _)| to(x, y)).collect();
    assert_eq!(cells("#I :g"), glider());
    assert_eq!(cells("#I :g\n#B g\n#E"), Pattern::empty());
    assert_eq!(cells("#I :g 10 20 1"), moved(|x, y| (10 - y, 20 + x)));
    assert_eq!(cells("#I :g 0 0 -1 -1"), moved(|x, y| (-y, -x)));
    assert_eq!(cells("#I :a 5 0 1 -1\n#B a\n#I :g 0 7 2\n#E"), moved(|x, y| (12 - y, -x)));
    assert!(read(format!("#I :g\n{BLOCK}")).unwrap().is_partial);
}

#[test]
fn what_came_earlier_runs_during_a_delay() {
    assert_eq!(
        cells("#I :g\n#I :a 20 0 0 1 5\n#B a\n#I :g 0 0 0 1 3\n#E"),
        glider().shifted(2, 2).union(&glider().shifted(20, 0))
    );
    for rule in ["B36/S23", "B2/S34H", "W30"] {
        let mut run = Simulation::new(&document(&format!("#R {rule}\nbo$2bo$3o!"))).unwrap();
        run.advance(9u32).unwrap();
        assert_eq!(cells(&format!("#r {rule}\n#I :g\n#I :a 0 0 0 1 9\n#B a\n#E")), run.pattern(), "{rule}");
    }
}

#[test]
fn faults_and_limits_are_named() {
    let doubling: String = (0..30).map(|at| format!("#B {at}\n#I :{0}\n#I :{0}\n#E\n", at + 1)).collect();
    let dense = format!("#I :0\n{doubling}#B 30\n#P\n{}\n#E", "*".repeat(5000));
    assert_refused(&[
        ("#P\n*\n#I ships:lwss 5 0", "f:3:1: Xlife's #I includes another file"),
        ("#I :a", "f:1:5: the file has no block of this name"),
        ("#I :a\n#B a\n#I :b\n#E\n#B b\n#I :a\n#E", "without end"),
        (&dense, "past the limit of 2000000 cells and includes"),
        ("#I :a 0 0 0 1 2000000000\n#B a\n#E", "past the limit of 8000000 cells"),
        ("#r /2/3\n#I :a 0 0 0 1 1\n#B a\n#E", "a delayed include needs"),
        (BLOCK, "only named blocks"),
        ("#I :a\n#B a\n#P\n*", "cut short"),
        ("#I :a\n#B a\n#A\n3 3\n#E", "f:4:1: these cells need"),
        ("#I :a 0 0 left\n#B a\n#E", "f:1:11: expected a whole number"),
        ("#D A glider\n#D\n1 0\n2 1", "whether this #D is a comment"),
    ]);
}
