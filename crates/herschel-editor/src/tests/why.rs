//! "Why?" says what the engine will do.

use super::*;
use herschel::{Change, Topology};

#[rustfmt::skip]
const RULES: &[&str] = &[
    "B3/S23", "B2/S", "B2/S34H", "B13/S012V", "B3-j4a/S2-i34q", "W110", "345/2/4", "B0123478/S34678", "B013568/S01",
    "WireWorld", "LifeHistory", "LifeSuper", "B013/S01History", "Drift",
    "R2,C0,M1,S9..16,B9..14,NM", "R2,C3,S2-5,B3-4,NC", "R1,C2,S2-6,B4-7,NL", "R2,C2,S3-6,B0-4,NN", "R2,C2,S7-12,B0-5,NN",
    "B2o/S2m34H", "B1/S12HT", "B456/S34L", "B0/S1LE", "12/2/5LI", "B3/S23|B2-a/S12", "B45/S34L|B1/S12LE",
    "M0,3,10,2,5,1,6,7,12,9,8,11,4,13,14,15", "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0",
];
const GRIDS: &[&str] = &[
    "", ":P7,6", ":T7,6", ":T1,2", ":T7+2,6", ":T7,6-1", ":K7*,6", ":K7,6*+1", ":C7,6", ":S6", ":T6,0",
    ":P0,5",
];
/// Each cell takes the state of the one above it.
const DRIFT: &str = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n\
    var a={0,1,2}\nvar b=a\nvar c=a\nvar d=a\nvar e=a\na,b,c,d,e,b\n";

fn soup(rule: &Rule, grid: Topology, random: &mut Random) -> (Document, Rect) {
    let far = random.pick(&["0", "1e30"]).parse::<herschel::Coord>().unwrap();
    let area = grid.extent_along(&Rect::new(&far - 3, -3, 7, 6));
    let (mut document, emptiness) = (Document::default(), 2 + random.below(3));
    let states: Vec<_> = (0..u32::try_from(&area.width).unwrap() * u32::try_from(&area.height).unwrap())
        .map(|_| [1, random.below(rule.states().into()) as u8, 0][random.below(emptiness + 1).min(2)])
        .collect();
    let cells = Pattern::from_rows(&states, usize::try_from(&area.width).unwrap());
    (document.pattern, document.rule, document.topology) =
        (cells.shifted(&area.left, &area.top), rule.clone(), grid);
    document.generation = random.below(2).into();
    (document, area.grown(3))
}

#[test]
fn every_explanation_and_mark_agrees_with_the_engine() {
    let (mut random, drift) =
        (Random(1), ReadOptions::default().read_rule("Drift", DRIFT.as_bytes()).unwrap());
    for (name, grid) in RULES.iter().flat_map(|rule| GRIDS.iter().map(move |grid| (*rule, grid))) {
        let rule = if name == "Drift" { drift.clone() } else { name.parse().unwrap() };
        let Ok(grid) = rule.fit(grid.parse().unwrap()) else { continue };
        let (now, area) = soup(&rule, grid, &mut random);
        let (next, changes) = (after(&now, 1).pattern, now.changes(&area).unwrap());
        let is_alive = |state: u8| match name {
            "Drift" => state != 0,
            _ if name.ends_with("History") || name.ends_with("Super") => state % 2 == 1,
            _ => state == 1,
        };
        for ((cell, _), change) in Pattern::filled(&area, 1).cells_by_row().zip(changes) {
            let (case, states) =
                (format!("{name}{grid} at {cell:?}"), [&now.pattern, &next].map(|it| it.get(cell.clone())));
            let wanted = match states.map(is_alive) {
                [false, true] => Some(Change::Birth),
                [true, false] => Some(Change::Death),
                _ => (name == "Drift" && states[0] != states[1]).then_some(Change::Other),
            };
            assert_eq!(change, wanted, "{case}");
            let why = now.explain(&cell);
            assert_eq!(why.is_some(), grid.extent_along(&area).contains(&cell), "{case}");
            let Some(why) = why else { continue };
            assert_eq!([why.state, why.next], states, "{case}");
            for neighbour in &why.neighbours {
                assert_eq!(
                    neighbour.state,
                    neighbour.cell.clone().map_or(0, |cell| now.pattern.get(cell)),
                    "{case}"
                );
            }
            let Some(count) = why.count.filter(|_| !name.contains(",M1")) else { continue };
            assert_eq!(why.neighbours.iter().filter(|it| it.is_counted).count(), count as usize, "{case}");
            // Where the rule's own string is a list of counts, the words must follow from it, and with B0 too.
            let lists = name.strip_prefix('B').and_then(|lists| lists.split_once("/S"));
            if let Some((birth, survival)) = lists.filter(|_| !name.contains(['-', 'y', 'o', '|'])) {
                let is_alive = why.sentences[0].starts_with("This cell is alive");
                let lives = if is_alive { survival } else { birth }.contains(&count.to_string());
                let verdicts = [["It stays dead", "It will be born"], ["It will die", "It will survive"]];
                assert_eq!(why.verdict, verdicts[usize::from(is_alive)][usize::from(lives)], "{case}");
            }
        }
    }
}

#[test]
fn the_answer_gives_the_sentence_that_decides() {
    #[rustfmt::skip]
    let cases = [
        ("B3/S23", "3o!", (1, -1), "It will be born|This cell is dead, and has 3 live neighbours.|A dead cell with exactly 3 live neighbours is born."),
        ("B3/S23", "3o!", (0, 0), "It will die|This cell is alive, and has 1 live neighbour.|A live cell with 2 or 3 live neighbours survives; any other dies."),
        ("B3/S23:P3,3", "o!", (1, 1), "is born; any other stays dead.|5 of its neighbours lie beyond the edge, where nothing lives."),
        ("B3/S23:T3,3", "3o!", (0, 1), "3 of its neighbours lie across a joined edge."),
        ("B2-a/S12", "2o!", (0, 1), "It stays dead|This cell is dead, and has 2 live neighbours, arranged as 2a.|A dead cell with exactly 2 (but not 2a)"),
        ("B0/S8", "o!", (0, 0), "has 8 live neighbours.|A dead cell with exactly 0 live neighbours is born; any other stays dead.|Now and next the background is alive"),
        ("B2o/S2m34H", "2o!", (1, 1), "It will be born|This cell is dead, and has 2 live neighbours, arranged as 2o."),
        ("B1/S|B2/S", "o!", (1, 0), "is born.|This generation is even, so it follows B1/S."),
        ("M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15", "o!", (1, 0), "It will be born|This cell is dead, and has 1 live neighbour in its block.|The block goes from number 1 to number 2."),
        ("WireWorld", "AC!", (1, 0), "From wire to electron head|This wire has 1 head next to it."),
        ("LifeHistory", "3A$.F!", (1, 0), "It will die|This cell is alive, and has 2 live neighbours.|A wall"),
        ("R2,C0,M1,S3..4,B9..9,NM", "3o!", (0, 0), "It will survive|This cell is alive, and has a count of 3.|A live cell with a count of 3 to 4 survives"),
    ];
    for (rule, cells, cell, words) in cases {
        let mut user = User::of(&format!("x = 0, y = 0, rule = {rule}\n{cells}"));
        let Why { title, lines, .. } = user.types("e").points_at(cell).editor.status().why.unwrap();
        let said = format!("{title}|{}", lines.join("|"));
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn a_tapped_cell_stays_explained_as_time_passes_and_nothing_is_drawn() {
    let mut user = User::of("3o!");
    let title = |user: &mut User| user.editor.status().why.map(|why| why.title);
    assert_eq!(title(user.types("Enter,e")).unwrap(), "Why?");
    assert_eq!(title(user.drags((5, 5), (0, 0)).points_at((1, 0))).unwrap(), "It will survive");
    assert_eq!(title(user.does(Command::Leave)).unwrap(), "It will die");
    assert_eq!(title(user.types(" ")).unwrap(), "It will be born");
    assert!(!user.editor.is_unsaved() && title(user.types("Escape")).is_none());

    let marks = |user: &mut User| user.editor.view(0).changes.map(|marks| marks.replace(' ', ""));
    assert_eq!(marks(user.types("E")).unwrap(), "x++x");
    assert_eq!(marks(user.types("2")), None);
}
