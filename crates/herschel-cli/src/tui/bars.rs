//! The two lines under the board.

use super::canvas::TextCanvas;
use super::style::{Styles, rgb};
use herschel_editor::{Notice, ParentStage, Status, Tool, View};
use ratatui_core::layout::Rect;
use ratatui_core::text::{Line, Span};
use unicode_truncate::UnicodeTruncateStr;
use unicode_width::UnicodeWidthStr;

const GRAPH_COLUMNS: usize = 10;

pub fn draw(canvas: &mut TextCanvas, status: &Status, view: &View) {
    let styles = canvas.styles;
    let width = usize::from(canvas.buffer.area.width);
    let notice_style = |notice: &Notice| if notice.is_trouble { styles.error } else { styles.accent };
    let above = notice_above(canvas.buffer.area, status);
    let (text, style) = match (&status.question, &status.notice, &status.destination) {
        (Some(question), ..) => {
            let save = if status.is_unsaved { " · s save" } else { "" };
            (format!("{question}  y yes · n no{save}"), styles.accent)
        }
        _ if above.is_some() => (String::new(), styles.plain),
        _ if status.parent == Some(ParentStage::Offered) => (
            "there is no earlier generation · B finds a parent: cells that become these".into(),
            styles.accent,
        ),
        (_, Some(notice), _) => (notice.text.clone(), notice_style(notice)),
        (.., Some(destination)) => (format!("going to generation {destination} · Esc stops"), styles.dim),
        _ => (hint(status, view), styles.dim),
    };
    let mut line = Line::from(Span::styled(format!(" {text}"), style));
    // The right end shows the pointer's cell and the pattern's name, or as much of that as fits.
    let name = format!("{}{} ", status.name, if status.is_unsaved { "*" } else { "" });
    let both = format!("{}  {name}", status.place.as_deref().unwrap_or(""));
    if let Some(right) = [both, name].into_iter().find(|right| line.width() + 2 + right.width() <= width) {
        line.push_span(" ".repeat(width - line.width() - right.width()) + &right);
    }
    canvas.bar(1, status_line(status, width, styles));
    canvas.bar(0, line);
    if let Some(notice) = above {
        canvas.message(2, Span::styled(&notice.text, notice_style(notice)));
    }
}

/// The notice, if it is too long for the last row or a question is there. It is then drawn above the status
/// line, which stays visible.
pub fn notice_above(screen: Rect, status: &Status) -> Option<&Notice> {
    status
        .notice
        .as_ref()
        .filter(|notice| notice.text.width() >= screen.width.into() || status.question.is_some())
}

fn hint(status: &Status, view: &View) -> String {
    match (status.legend, &status.selection) {
        _ if status.can_open_paste => {
            "click or Enter places it · < > x y turn · O opens it instead · Esc drops it".into()
        }
        _ if status.is_floating => {
            "click or Enter places it · arrows move · < > x y turn · Esc drops it".into()
        }
        _ if status.is_lost => "the pattern is out of view · f finds it".into(),
        (Some(_), _) if view.changes.is_none() => "] zooms in to show births and deaths · E stops".into(),
        (Some([birth, death, _]), _) => format!("+ {birth} · x {death} · Space steps · E stops marking"),
        _ if status.why.is_some() => {
            "point, or k and arrows · Space steps · E marks births and deaths".into()
        }
        (_, Some(size)) => {
            format!("{size} selected · drag moves · Ctrl+X C cut, copy · < > x y turn · % fill")
        }
        _ if status.is_running => "Enter pauses · + - speed · o open · h help · q quit".into(),
        _ if status.states.len() > 2 => "Enter runs · P palette · h help · q quit".into(),
        _ => "Enter runs · Space steps · click draws · e why? · h help · q quit".into(),
    }
}

fn status_line(status: &Status, width: usize, styles: Styles) -> Line<'static> {
    let tool = match status.tool {
        Tool::Draw if status.state == 0 => "erase".into(),
        Tool::Draw if status.states.len() > 2 => {
            format!("draw {}", status.states[usize::from(status.state)].label)
        }
        tool => format!("{tool:?}").to_lowercase(),
    };
    let flag = |is_set: bool, word: &str| if is_set { format!("  {word}") } else { String::new() };
    let swatch = styles.plain.fg(rgb(status.states[usize::from(status.state)].colour));
    let mut parts = [
        (if status.is_running { " ▶" } else { " ‖" }.to_string(), styles.accent),
        (format!(" gen {}  pop {} ", status.generation, status.population), styles.plain),
        (graph(&status.graph), styles.accent),
        (flag(status.rule_name.is_some(), status.rule_name.unwrap_or("")), styles.plain),
        (format!("{} {}", if status.rule_name.is_some() { "" } else { " " }, status.rule), styles.dim),
        (format!("  {}  {}  {tool}", status.speed, status.zoom), styles.plain),
        (flag(status.states.len() > 2, "■"), swatch),
        (flag(status.is_following, "follow") + &flag(status.is_calm, "calm"), styles.accent),
    ];
    // If the line is too wide, shorten the rule, the graph and then the rule's name, each down to its minimum width.
    for (part, min) in [(4, 16), (2, 0), (3, 6)] {
        let excess = parts.iter().map(|(text, _)| text.width()).sum::<usize>().saturating_sub(width);
        let text = &mut parts[part].0;
        let kept = text.width().saturating_sub(excess).max(min);
        if kept < text.width() {
            *text = match min {
                0 => text.chars().skip(GRAPH_COLUMNS - kept).collect(),
                _ => format!("{}…", text.unicode_truncate(kept - 1).0),
            };
        }
    }
    parts.into_iter().map(|(text, style)| Span::styled(text, style)).collect()
}

/// A sparkline of the recent populations. Each bar is the mean of some consecutive frames.
fn graph(populations: &[f64]) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let chunks = populations.rchunks(populations.len().div_ceil(GRAPH_COLUMNS).max(1)).rev();
    let means: Vec<f64> =
        chunks.map(|chunk| chunk.iter().map(|value| value / chunk.len() as f64).sum()).collect();
    let (min, max) =
        means.iter().fold((f64::MAX, 0.0f64), |(min, max), &mean| (min.min(mean), max.max(mean)));
    let bar = |mean: &f64| BARS[((mean - min) / (max - min).max(1.0) * 6.0).round() as usize];
    format!("{:GRAPH_COLUMNS$}", means.iter().map(bar).collect::<String>())
}
