//! ask osc P WxH | ship SPEED WxH | rows SPEED W | parent PATTERN G, then any of
//! sym=S rule=R count=N all smallest pop=N threads=N (1) mb=N timeout=S margin=N junk known=FILE quiet
use herschel::{Document, Format, Options};
use herschel_search::*;
use std::time::{Duration, Instant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let get = |key: &str| words.iter().find_map(|word| word.strip_prefix(key)?.strip_prefix('='));
    let number = |key| get(key).map(|text| text.parse::<u32>().unwrap());
    let has = |key: &str| words.iter().any(|word| word == key);
    let within = || match get("known") {
        Some(path) => std::fs::read_to_string(path).unwrap().parse().unwrap(),
        None => words[2]
            .split_once('x')
            .map(|(w, h)| Drawing::free(w.parse().unwrap(), h.parse().unwrap()))
            .unwrap(),
    };
    let mut question = Question::new(match words[0].as_str() {
        "osc" => Goal::Oscillator { period: words[1].parse()?, within: within() },
        "ship" => Goal::Spaceship { speed: words[1].parse()?, within: within() },
        "rows" => Goal::LongSpaceship { speed: words[1].parse()?, width: words[2].parse()? },
        _ => Goal::Parent {
            pattern: Document::resolve(&words[1])?.pattern,
            topology: Default::default(),
            generations: words[2].parse()?,
            margin: number("margin"),
            junk: has("junk"),
        },
    });
    question.symmetry = get("sym").unwrap_or("C1").parse()?;
    question.rule = get("rule").unwrap_or("B3/S23").parse()?;
    question.max_population = number("pop");
    question.wanted = if has("all") {
        Wanted::All
    } else if has("smallest") {
        Wanted::Smallest
    } else {
        Wanted::Count(number("count").unwrap_or(1).into())
    };
    let options = Options::default()
        .threads(number("threads").unwrap_or(1) as usize)
        .memory((number("mb").unwrap_or(1024) as usize) << 20);
    let (began, mut search) = (Instant::now(), Search::new(&question, &options)?);
    while search.outcome().is_none() {
        search.run(Duration::from_millis(100))?;
        if number("timeout").is_some_and(|seconds| began.elapsed().as_secs() >= seconds.into()) {
            search.give_up("time")?;
        }
        while let Some(find) = search.next_find() {
            if !has("quiet") {
                find.document.write(std::io::stdout(), Format::Rle)?;
            }
        }
    }
    let Progress { found, nodes, stage, orphan, .. } = search.progress();
    println!(
        "{:?} found={found} nodes={nodes} {stage} orphan={orphan} {:?}",
        search.outcome(),
        began.elapsed()
    );
    Ok(())
}
