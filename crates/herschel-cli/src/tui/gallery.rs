//! Finding a pattern to open or stamp, among the built-in ones and the files.

use super::Viewer;
use super::canvas::{TextCanvas, wrap};
use super::field::{TextField, path_of};
use super::input::lines_moved;
use crate::report::facts;
use crate::terminal::Screen;
use crate::terminal::picture::TextPicture;
use herschel::text::printable;
use herschel::{Builtin, Format, Shelf};
use herschel_editor::{Editor, Purpose, Refusal, Source};
use ratatui_core::layout::Constraint::{Fill, Length};
use ratatui_core::layout::{Layout, Rect};
use ratatui_core::text::{Line, Span};
use std::fs::DirEntry;

const LIST_COLUMNS: u16 = 28;

pub struct Gallery {
    field: TextField,
    items: Vec<GalleryItem>,
    chosen: usize,
    refusal: Option<String>,
}

enum GalleryItem {
    /// With its shelf's title, if it is the first there.
    Builtin(Builtin, Option<&'static str>),
    /// A path as the user would type it. A folder has a trailing slash.
    Path(String),
}

impl Gallery {
    pub fn new() -> Gallery {
        Gallery { field: TextField::default(), items: items(""), chosen: 0, refusal: None }
    }

    pub fn paste(&mut self, text: &str) {
        self.field.insert(text.trim());
        self.search();
    }

    fn search(&mut self) {
        (self.items, self.chosen) = (items(self.field.text()), 0);
    }

    /// Returns whether the gallery stays open.
    pub(super) fn press(&mut self, key: &str, viewer: &mut Viewer) -> bool {
        self.refusal = None;
        match (key, lines_moved(key), self.items.get(self.chosen)) {
            (_, Some(by), _) => {
                self.chosen = self.chosen.saturating_add_signed(by.into()).min(self.items.len().max(1) - 1)
            }
            ("Enter" | "Tab", _, Some(GalleryItem::Path(folder))) if folder.ends_with('/') => {
                self.field = TextField::with_text(folder.clone());
                self.search();
            }
            ("Enter" | "Tab", ..) => {
                let outcome = self.load(key == "Tab", &mut viewer.editor);
                self.refusal = viewer.refusal(outcome);
                return self.refusal.is_some();
            }
            _ => {
                self.field.press(key);
                self.search();
            }
        }
        true
    }

    fn load(&self, is_stamp: bool, editor: &mut Editor) -> Result<(), Refusal> {
        let purpose = |path| if is_stamp { Purpose::Stamp } else { Purpose::Open(path) };
        let typed = match self.items.get(self.chosen) {
            Some(GalleryItem::Builtin(builtin, _)) => {
                return editor.load(purpose(None), Source::Typed(builtin.name().into()));
            }
            Some(GalleryItem::Path(path)) => path.clone(),
            None => self.field.text().into(),
        };
        let path = path_of(typed.trim());
        // Reading standard input or a pipe could block for ever.
        if path.as_os_str() == "-" || path.exists() && !path.is_file() {
            return Err(format!("{typed} is not a file"));
        }
        editor.load(purpose(path.is_file().then(|| path.clone())), Source::Path(path))
    }

    pub fn draw(&self, canvas: &mut TextCanvas) {
        let footer = "↑ ↓ choose · Enter opens · Tab stamps it here · Esc closes";
        let area = canvas.centred_panel((110, 32), ["Open", footer]);
        let [search, body] = area.layout(&Layout::vertical([Length(2), Fill(1)]));
        let [list, preview] = body.layout(&Layout::horizontal([Length(LIST_COLUMNS + 2), Fill(1)]));
        let label = Span::styled("Name, kind, rule or file: ", canvas.styles.accent);
        canvas.lines(search, [self.field.line(label, search.width, canvas.styles)]);
        self.draw_list(canvas, Rect { width: list.width.min(LIST_COLUMNS), ..list });
        self.draw_preview(canvas, preview);
    }

    fn draw_list(&self, canvas: &mut TextCanvas, area: Rect) {
        let styles = canvas.styles;
        let rows = usize::from(area.height);
        let (mut lines, mut chosen) = (Vec::new(), 0);
        for (at, entry) in self.items.iter().enumerate() {
            let name = match entry {
                GalleryItem::Builtin(builtin, title) => {
                    lines.extend(title.map(|title| Line::styled(title, styles.accent)));
                    builtin.name()
                }
                GalleryItem::Path(path) => {
                    &path[path.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1)..]
                }
            };
            let (mark, style) = if at == self.chosen { ('>', styles.selected) } else { (' ', styles.plain) };
            if at == self.chosen {
                chosen = lines.len();
            }
            lines.push(Line::styled(format!("{mark} {}", printable(name)), style));
        }
        let first = chosen.saturating_sub(rows / 2).min(lines.len().saturating_sub(rows));
        canvas.lines(area, lines.into_iter().skip(first));
        if let Some(row) = area.rows().nth(chosen - first).filter(|_| !self.items.is_empty()) {
            canvas.buffer.set_style(row, styles.selected);
        }
    }

    fn draw_preview(&self, canvas: &mut TextCanvas, area: Rect) {
        let styles = canvas.styles;
        let chosen = self.items.get(self.chosen);
        let description = match (&self.refusal, chosen) {
            (Some(why), _) => vec![Line::styled(why, styles.error)],
            (_, Some(&GalleryItem::Builtin(builtin, _))) => {
                let kind = facts::with_discovery(&facts::kind(builtin), builtin);
                vec![Line::raw(kind), Line::styled(builtin.description(), styles.plain)]
            }
            (_, Some(GalleryItem::Path(path))) => vec![printable(path).into()],
            (_, None) => vec!["No name matches. Enter reads it as RLE, an apgcode or random:64x64.".into()],
        };
        let (paragraph, height) = wrap(description, area.width);
        canvas.draw(paragraph, area);
        let [_, area] = area.layout(&Layout::vertical([Length(height.saturating_add(1)), Fill(1)]));
        if let (None, Some(GalleryItem::Builtin(builtin, _))) = (&self.refusal, chosen)
            && let pattern = builtin.pattern()
            && let Some(bounds) = pattern.bounds()
        {
            let screen = Screen { window: None, colour: false };
            let lines = TextPicture::fitted(&pattern, &bounds, (area.width, area.height), screen).lines;
            let lines = lines.iter().map(|line| Line::styled(line.replace('·', " "), styles.accent));
            canvas.lines(area, lines);
        }
    }
}

/// The matches for a query: a file of exactly that name, then built-in patterns, then the folders and pattern
/// files whose names start with it.
fn items(query: &str) -> Vec<GalleryItem> {
    let (folder, start) = query.split_at(query.rfind('/').map_or(0, |slash| slash + 1));
    let listing = path_of(if folder.is_empty() { "." } else { folder }).read_dir().into_iter().flatten();
    let listed = |entry: DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        if !name.starts_with(start) || name == start || name.starts_with('.') && start.is_empty() {
            return None;
        }
        let is_pattern = Format::of_path(&name).is_some() || name.ends_with(".mcl") || name.ends_with(".zip");
        let slash = if entry.path().is_dir() { "/" } else { "" };
        (is_pattern || !slash.is_empty()).then(|| format!("{folder}{name}{slash}"))
    };
    let mut paths: Vec<String> = listing.flatten().filter_map(listed).collect();
    paths.sort();
    if path_of(query).is_dir() && !start.is_empty() {
        paths.insert(0, format!("{query}/"));
    }
    let mut items = Vec::from_iter(path_of(query).is_file().then(|| GalleryItem::Path(query.into())));
    if query.trim().is_empty() {
        for Shelf { title, patterns, .. } in Shelf::all() {
            items.extend(
                (0..).zip(patterns).map(|(at, it)| GalleryItem::Builtin(it, (at == 0).then_some(title))),
            );
        }
    } else if folder.is_empty() && (paths.is_empty() || !query.contains('.')) {
        items.extend(Builtin::search(query).into_iter().map(|builtin| GalleryItem::Builtin(builtin, None)));
    }
    items.extend(paths.into_iter().map(GalleryItem::Path));
    items
}
