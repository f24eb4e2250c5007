//! What each command does.

use crate::files::Question;
use crate::{Button, Command, Editor, Purpose, Refusal, Source, Surface, command};

impl Editor {
    /// Carries out a command, or shows why not.
    pub fn execute(&mut self, command: Command) {
        let outcome = self.apply(command);
        self.notify_if_refused(outcome);
    }

    /// Carries out a command, or gives the reason for the caller to show.
    pub fn apply(&mut self, command: Command) -> Result<(), Refusal> {
        use Command::*;
        // A preview covers only the current view, which the command may change.
        self.playback.preview = None;
        let is_in_range = |numbers: &[f64]| numbers.iter().all(|number| number.abs() < 1e6);
        match command {
            Hover(x, y) | Touch(x, y) | Drag(x, y) if !is_in_range(&[x, y]) => {
                return Err("that place is out of range".into());
            }
            Magnify(by) | Scrub(by) if !is_in_range(&[by]) => {
                return Err("that number is out of range".into());
            }
            // These leave the notice and the question in place. Any other command dismisses them.
            Hover(..) | Leave | Release | Resize(..) | Discard | Save | Play | Pause | Theme(_) => {}
            Cancel if self.question.is_some() => {
                self.question = None;
                return Ok(());
            }
            _ => (self.notice, self.question, self.postponed, self.offers_parent) = (None, None, None, false),
        }
        if !matches!(
            command,
            Hover(..) | Leave | Release | Abort | Resize(..) | Zoom(_) | Magnify(_) | Drag(..)
        ) {
            self.end_stroke();
        }
        match command {
            Enter if self.version.floating.is_some() => self.place()?,
            Run | Enter => self.run_or_pause(),
            Play if self.playback.is_running => {}
            Play => {
                self.playback.pause();
                self.run_or_pause();
            }
            Pause => self.playback.pause(),
            Space if self.cursor.is_some() && self.tool != command::Tool::Why => {
                self.pointed().map_or(Ok(()), |cell| self.flip_at(cell))?
            }
            Next | Space => self.advance(1)?,
            Step => self.advance(self.playback.speed.step())?,
            Back => self.back()?,
            FindParent => self.find_parent()?,
            Reset => self.go_to(self.first_generation().clone())?,
            Faster => self.change_speed(|speed| speed.faster()),
            Slower => self.change_speed(|speed| speed.slower()),
            Rate(rate) if rate > 0.0 => self.change_speed(|speed| speed.set_rate(rate)),
            Rate(_) => return Err("a speed is a number of generations a second, above 0".into()),
            GoTo(text) => self.go_to(text.replace(',', "").parse().map_err(|error| format!("{error}"))?)?,
            Scrub(share) => self.scrub(share)?,

            Resize(width, height) => self.set_surface(Surface { width, height, ..self.camera.surface })?,
            Zoom(by) => self.zoom_to(self.camera.zoom().round() + f64::from(by)),
            Magnify(by) => self.zoom_to(self.camera.zoom() + by),
            Scale(zoom) => self.zoom_to(zoom.into()),
            Drag(dx, dy) => self.drag([dx, dy]),
            Fit => {
                self.drop_scripted_view(false);
                self.follows_if_lost = true;
                self.fit();
            }
            Follow => {
                self.drop_scripted_view(false);
                self.is_following ^= true;
                self.follows_if_lost = false;
                self.follow();
            }
            Grid => self.has_grid ^= true,
            Calm => self.change_speed(|speed| speed.calm ^= true),
            NextTheme => {
                let later = herschel::Theme::ALL.iter().skip_while(|&&theme| theme != self.theme).nth(1);
                self.choose_theme(later.copied().unwrap_or_default());
                self.notify(format!("theme: {}", self.theme));
            }
            Theme(name) => self.choose_theme(name.parse().map_err(|error| format!("{error}"))?),

            Tool(tool) => self.choose_tool(tool),
            State(state) if self.has_state(state) => (self.state, self.tool) = (state, command::Tool::Draw),
            State(state) => return Err(format!("this rule has no state {state}")),
            NextState(by) => {
                let states = i32::from(self.document().rule.states());
                self.state = (i32::from(self.state) + i32::from(by)).rem_euclid(states) as u8;
            }
            Hover(x, y) => self.hover([x, y]),
            Leave => self.pointer = None,
            Press(button) => self.press(button)?,
            Touch(x, y) => {
                self.pointer = Some([x, y]);
                self.press(Button::Main)?;
            }
            Release => self.release()?,
            Abort => self.abort(),
            Cursor => self.toggle_cursor(),
            Arrow(dx, dy) => self.arrow(dx.into(), dy.into()),
            Extend(dx, dy) => self.extend(dx.into(), dy.into()),
            Cancel => self.cancel(),

            SelectAll => self.select_all()?,
            Cut => self.cut()?,
            Copy => self.copy()?,
            Paste => self.paste()?,
            PasteText(text) => self.paste_text(text)?,
            OpenPaste => self.open_paste()?,
            Clear => self.clear()?,
            Turn(turn) => self.turn(turn)?,
            Fill(density) => self.fill(&density)?,
            Rule(text) => self.change_rule(&text)?,
            Undo => self.undo()?,
            Redo => self.redo()?,

            New => self.open(self.blank()?, None)?,
            Start(new) => self.start_new(new)?,
            Open(text) => self.load(Purpose::Open(None), Source::Typed(text))?,
            Stamp(text) => self.load(Purpose::Stamp, Source::Typed(text))?,
            Choose(number) => self.choose_pattern(number)?,
            Save => self.pause_for_save(),
            Discard => self.confirm(),
            Quit | AskToQuit if self.is_standalone => return Err("there is nothing to quit".into()),
            Quit => self.ask_if_unsaved(Question::Quit),
            AskToQuit => self.ask(Question::Quit),

            WhatIsThis => self.what_is_this(),
            Highlight(row) => self.highlight(row)?,
            NextHighlight => self.highlight_next()?,
            Dismiss => self.fate_query = None,
            Why if self.tool == command::Tool::Why => self.choose_tool(command::Tool::Draw),
            Why => self.choose_tool(command::Tool::Why),
            MarkChanges => self.marks_changes ^= true,
        }
        Ok(())
    }

    fn cancel(&mut self) {
        if self.playback.destination().is_some() {
            self.playback.pause();
        } else if !self.stop_loading()
            && self.parent_job.take().is_none()
            && self.version.floating.take().is_none()
            && self.fate_query.take().is_none()
            && self.cursor.take().is_none()
            && !self.stop_explaining()
        {
            self.version.selection = None;
        }
    }
}
