//! Finding out whether the terminal can show pixels. Only Unix is asked.

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Choice {
    Auto,
    Text,
    Sixel,
    Kitty,
}

/// The pixels of a character, across and down, if the terminal tells them.
#[cfg(unix)]
pub fn character_size() -> Option<(usize, usize)> {
    let window = rustix::termios::tcgetwinsize(std::io::stdout()).ok()?;
    let each = |pixels: u16, count| {
        pixels.checked_div(count).filter(|each| (2..=128).contains(each)).map(usize::from)
    };
    each(window.ws_xpixel, window.ws_col).zip(each(window.ws_ypixel, window.ws_row))
}

/// Every terminal answers the request for its attributes, so that answer ends the wait. Attribute 4 is sixel.
#[cfg(unix)]
pub fn ask() -> Option<Choice> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use std::io::{self, IsTerminal, Write};

    let (input, mut output) = (Some(io::stdin()).filter(IsTerminal::is_terminal)?, io::stdout());
    // A multiplexer would take kitty's question for a title.
    let is_multiplexed =
        std::env::var("TERM").is_ok_and(|term| term.starts_with("tmux") || term.starts_with("screen"));
    let kitty = if is_multiplexed { "" } else { "\x1b_Gi=1,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\" };
    write!(output, "{kitty}\x1b[c").and_then(|()| output.flush()).ok()?;
    let mut reply = String::new();
    while !(reply.contains("\x1b[?") && reply.ends_with('c')) && reply.len() < 1024 {
        let (mut byte, patience) = ([0], Timespec { tv_sec: 2, tv_nsec: 0 });
        poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&patience)).ok().filter(|&ready| ready > 0)?;
        rustix::io::read(&input, &mut byte).ok().filter(|&count| count == 1)?;
        reply.push(byte[0].into());
    }
    let has_sixel =
        reply.rsplit_once("\x1b[?")?.1.split([';', 'c']).skip(1).any(|attribute| attribute == "4");
    if reply.contains("_Gi=1;OK") { Some(Choice::Kitty) } else { has_sixel.then_some(Choice::Sixel) }
}

#[cfg(not(unix))]
pub fn character_size() -> Option<(usize, usize)> {
    None
}

#[cfg(not(unix))]
pub fn ask() -> Option<Choice> {
    None
}
