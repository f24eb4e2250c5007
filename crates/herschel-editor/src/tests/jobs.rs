//! Jobs give the same results when they yield, and when they travel as packets.

use super::*;
use crate::protocol::Export;

/// It is always needed for something else.
struct Busy(JobClock);

impl JobContext for Busy {
    fn now(&self) -> Duration {
        self.0.now()
    }

    fn is_cancelled(&self) -> bool {
        false
    }

    fn must_yield(&self) -> bool {
        true
    }
}

#[test]
fn an_advance_that_yields_goes_on_and_still_ends_its_slices() {
    let mut user = User::of("r-pentomino");
    let (start, context) = (user.editor.document().clone(), Busy(JobClock::default()));
    user.editor.execute(Command::GoTo("1e300".into()));
    let (mut jobs, mut yields, mut results) = (user.editor.take_jobs(), 0, 0);
    while let Some(job) = jobs.pop() {
        match user.executor.start(job, &context) {
            Progress::Yielded(job) => (jobs, yields) = (vec![job], yields + 1),
            Progress::Done(result) => {
                user.editor.finish(result).unwrap();
                (jobs, results) = (user.editor.take_jobs(), results + 1);
            }
            _ => panic!("an advance is neither cancelled nor portable"),
        }
    }
    assert!(yields > results && results > 1, "{yields} and {results}");
    let mut simulation = Simulation::new(&start).unwrap();
    simulation.advance("1e300".parse::<Generation>().unwrap()).unwrap();
    assert_eq!(*user.editor.document(), simulation.document());
}

/// Runs the editor's one job from its packet.
pub(super) fn send_away(user: &mut User) {
    let job = user.job();
    let Progress::Portable(job) = user.executor.start(job, &user.job_clock) else { panic!("it ran here") };
    let answer = PortableJob::answer(&job.question().unwrap(), &Options::default(), &user.job_clock);
    user.editor.finish(job.result(Ok(&answer))).unwrap();
}

#[test]
fn nothing_is_lost_in_transit() {
    let table = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n@COLORS\n1 9 99 200";
    let sources = [
        format!(
            "#CXRLE Pos=-1e900,1e70 Gen=1e1000\n#N Dots\n#O Nobody\n#C a note\nx = 3, y = 1, rule = Fade\nA.B!\n{table}"
        ),
        "x = 3, y = 3, rule = B3/S23:T9,12\nbo$2bo$3o!".into(),
    ];
    for source in sources {
        let [mut near, mut far] = [(); 2].map(|()| User::of(&source));
        for kind in [Export::Rle, Export::Mc, Export::Png, Export::Gif] {
            near.editor.export(kind).and_then(|()| near.run_all_jobs()).unwrap();
            far.editor.export(kind).unwrap();
            send_away(&mut far);
            let effects = far.editor.take_effects();
            assert!(effects.len() == 1 && effects == near.editor.take_effects());
        }
        far.editor.execute(Command::WhatIsThis);
        send_away(&mut far);
        assert_eq!(far.editor.status().answer.unwrap().lines, near.asks().lines);
    }
}

#[test]
fn a_mark_follows_a_ship_round_a_torus_for_ever() {
    let mut user = User::of("x = 3, y = 3, rule = B3/S23:T20,30\nbo$2bo$3o!");
    user.asks();
    user.does(Command::Highlight(0));
    for generation in ["1", "83", "1000000000000000000000000000002"] {
        let bounds = user.goes_to(generation).pattern().bounds().unwrap();
        assert_eq!(user.types("f").editor.marks(), [bounds.grown(1)], "{generation}");
    }
}

#[test]
fn a_picture_is_decoded_elsewhere_and_only_a_large_photograph_is_shrunk() {
    let opened = |bytes: &[u8], is_theme_dark| {
        let (mut user, name) = (User::of("block"), "me.pgm".into());
        user.editor
            .load(Purpose::Open(None), Source::Uploaded { name, bytes: bytes.into(), is_theme_dark })
            .unwrap();
        send_away(&mut user);
        user.editor.document().clone()
    };
    let picture =
        |shade: fn(u32) -> u8| [b"P5 600 40 255 ".into(), Vec::from_iter((0..600 * 40).map(shade))].concat();
    let (photograph, drawing) =
        (picture(|at| (at % 600 * 256 / 600) as u8), picture(|at| (at % 7 * 40) as u8));
    let cases = [
        (&photograph, false, Some("300"), false),
        (&photograph, true, Some("300"), true),
        (&drawing, true, None, false),
    ];
    for (file, is_theme_dark, size, invert) in cases {
        let mut options = ReadOptions::default();
        (options.size, options.invert) = (size.map(|size| size.parse().unwrap()), invert);
        let document = opened(file, is_theme_dark);
        assert_eq!(document.pattern, options.read("", &file[..]).unwrap().document.pattern);
        assert_eq!(document.name.unwrap(), "me");
    }
}
