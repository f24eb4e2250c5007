//! Encoding video with the user's `ffmpeg`, which gets the frames through a pipe.

use crate::report::{Failure, Outcome};
use crate::terminal::interrupt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;
use tempfile::TempDir;

const INPUT: &str = "-hide_banner -loglevel error -f yuv4mpegpipe -i -";
/// The pixel format that every player shows, and the colour space of the frames.
const COLOURS: &str = "-pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
const LOG: &str = "log";
/// The last lines of the log are those that a failure quotes.
const LINES_QUOTED: usize = 3;

#[derive(Clone, Copy)]
pub enum Container {
    Mp4,
    Webm,
}

impl Container {
    /// The name of the file, and the options for it. The codec is left to `ffmpeg`, whose builds differ in those.
    fn output(self) -> (&'static str, &'static str) {
        match self {
            Container::Mp4 => ("clip.mp4", "-crf 18 -movflags +faststart"),
            Container::Webm => ("clip.webm", "-crf 24 -b:v 0 -cpu-used 4"),
        }
    }
}

/// A running `ffmpeg`. It writes in a folder of its own, so the user's file is not touched until the video is whole.
pub struct Ffmpeg {
    child: Child,
    folder: TempDir,
    container: Container,
}

impl Ffmpeg {
    pub fn start(container: Container) -> Outcome<Ffmpeg> {
        let no_room = |error| Failure::new(format!("cannot make a temporary file for the video: {error}"));
        let folder = tempfile::Builder::new().prefix("life-").tempdir().map_err(no_room)?;
        let log = File::create(folder.path().join(LOG)).map_err(no_room)?;
        let (name, options) = container.output();
        let mut command = Command::new("ffmpeg");
        command.args([INPUT, COLOURS, options].iter().flat_map(|words| words.split(' ')));
        command.arg(folder.path().join(name)).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log);
        // In a group of its own it hears no Ctrl-C, and so finishes the frames that were reached.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x200); // CREATE_NEW_PROCESS_GROUP
        let child = command.spawn().map_err(|error| match error.kind() {
            ErrorKind::NotFound => Failure::new("a video needs the program ffmpeg, which is not on the PATH")
                .hint("install ffmpeg, or write a .gif, which needs nothing"),
            _ => Failure::new(format!("cannot start ffmpeg: {error}")),
        })?;
        Ok(Ffmpeg { child, folder, container })
    }

    pub fn input(&mut self) -> impl Write {
        self.child.stdin.as_ref().expect("it is piped, and open until the end")
    }

    /// Ends the input, waits, and gives the video.
    pub fn finish(&mut self) -> Outcome<File> {
        let status = self.wait().map_err(|error| Failure::new(format!("cannot wait for ffmpeg: {error}")))?;
        let status = status.ok_or_else(|| Failure::interrupted("before the video was written"))?;
        if !status.success() {
            let log = fs::read(self.folder.path().join(LOG)).unwrap_or_default();
            let log = String::from_utf8_lossy(&log);
            let lines: Vec<_> = log.lines().map(herschel::text::printable).collect();
            let quoted = lines[lines.len().saturating_sub(LINES_QUOTED)..].join("; ");
            let colon = if quoted.is_empty() { "" } else { ": " };
            return Err(Failure::new(format!("ffmpeg failed ({status}){colon}{quoted}")));
        }
        let video = File::open(self.folder.path().join(self.container.output().0));
        video.map_err(|error| Failure::new(format!("ffmpeg left no video: {error}")))
    }

    /// Gives no status if the user gives up the save.
    fn wait(&mut self) -> io::Result<Option<ExitStatus>> {
        drop(self.child.stdin.take());
        while self.child.try_wait()?.is_none() && interrupt::check_save().is_continue() {
            std::thread::sleep(Duration::from_millis(10));
        }
        self.child.try_wait()
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
