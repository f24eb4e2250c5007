//! Where one pattern of a text ends and the next starts.
//!
//! No cells are read, so a fault in one pattern hides none after it. A cut depends only on the lines up to the second
//! pattern's first, so a stream can be cut as it comes.

use super::text::{self, after_word, filled_lines, is_comment};
use super::{apgcode, detect, grid, notes, rle, unreadable};
use crate::format::{Cause, Diagnostic, Format};
use std::io::{BufRead, BufReader, Read};

/// The longest text of one pattern in a stream.
const MOST_STREAMED: usize = 4 << 20;
/// What follows a `!` on its line is scanned once for each pattern in it, so it must be short.
const LONGEST_JOINED: usize = 4096;

/// What a text is that holds patterns.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Whole {
    /// Unmarked lines around a pattern are its notes.
    File,
    /// A file of typed grids alone, with no fences between them. In any other,
    /// rows with no header are notes or parts of one pattern.
    Grids { are_hashes_cells: bool },
    /// An unmarked line is meant as a pattern, even if it is none.
    List,
}

impl Whole {
    pub fn of_file(text: &str) -> Self {
        let are_grids = filled_lines(text).all(|line| detect::header_format(line).is_none())
            && !text.contains('\x0c')
            && detect::detect(text).is_ok_and(|found| {
                found.format == Format::TypedGrid && !filled_lines(found.body).any(grid::opens_literal)
            });
        if !are_grids {
            return Self::File;
        }
        let mut rows = filled_lines(text).filter(|line| !is_comment(line) && grid::is_row(line)).peekable();
        Self::Grids { are_hashes_cells: rows.peek().is_none() || rows.any(|row| row.contains('#')) }
    }
}

/// Two offsets. They differ if RLE lacks its `!`: it then ends after the next header, so that it is refused.
pub(super) struct Cut {
    pub end: usize,
    pub next: usize,
}

/// What the lines of a pattern have been so far.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Comments,
    /// Plain words, which RLE may follow with no header.
    Titles,
    /// Other unmarked text, which a header may follow.
    Prose,
    /// Rows with no header.
    Rows,
    /// Rows below a `!` comment.
    Plaintext,
    /// RLE, before its `!`.
    Runs,
    /// The header of another format, and then what follows it.
    Header,
    Body,
    /// All of RLE, or an apgcode.
    Ended,
}

/// The empty lines and comments since the last other line.
#[derive(Default)]
struct Gap<'a> {
    comment: Option<&'a str>,
    /// Whether a comment is of a kind that stands above its pattern.
    is_heading: bool,
    has_empty_line: bool,
    /// Whether it is more than the doubled line ends of a double-spaced text.
    is_wide: bool,
}

/// The first cut in a text, if it holds a second pattern.
pub(super) fn first_cut(text: &str, whole: Whole) -> Option<Cut> {
    use Stage::*;
    let offset = |place: &str| text::split_at(text, place).0.len();
    let (mut stage, mut gap, mut rest) = (Comments, Gap::default(), text);
    let (mut has_name, mut is_plaintext, mut is_script_open) = (false, false, false);
    let (mut empty_lines, mut is_single_spaced) = (1, false);
    let (mut has_block, mut was_place) = (false, false);
    let (is_list, are_grids) = (whole == Whole::List, matches!(whole, Whole::Grids { .. }));
    loop {
        if matches!(stage, Runs | Body) && gap.comment.is_none() {
            rest = past_plain_cells(rest)?;
        }
        let mut lines = text::lines(rest);
        let line = lines.next()?;
        // A form feed parts two fenced or quoted patterns.
        if line.starts_with('\x0c') && stage != Comments && !rest.trim_start().is_empty() {
            return Some(Cut { end: offset(line), next: offset(line) + 1 });
        }
        let line = line.trim();
        rest = lines.next().map_or(text::end(rest), |next| text::split_at(rest, next).1);
        if line.is_empty() || stage == Rows && grid::is_empty_row(line) {
            // Comments that follow a pattern's end directly, and stand apart from the next, are its own.
            gap.comment = gap.comment.filter(|_| gap.has_empty_line || gap.is_heading || stage != Ended);
            empty_lines += 1;
            gap.has_empty_line = true;
            gap.is_wide |= empty_lines > 1;
            continue;
        }
        is_single_spaced |= std::mem::take(&mut empty_lines) == 0;
        if is_xlife_part(line) {
            return None;
        }
        let header = detect::header_format(line);
        let is_name = line.starts_with("!Name:");
        let is_row = || grid::is_row(line);
        // One pair alone may be a size.
        let is_place = are_grids && grid::is_place(line);
        let continues_places = std::mem::replace(&mut was_place, is_place) && is_place;
        let is_cells = || is_row() || continues_places;
        // Lines such as `#-----#` frame comments, and dashes underline a title.
        let is_frame = whole == Whole::Grids { are_hashes_cells: false }
            && line.starts_with('#')
            && !line.contains(char::is_alphanumeric);
        let is_heading = || match gap.comment {
            Some(_) => !is_cells() || line.bytes().all(|byte| byte == b'-'),
            None => grid::is_title(line),
        };
        let is_note = header.is_none()
            && match stage {
                _ if is_frame => true,
                Rows if are_grids && gap.has_empty_line && is_heading() => true,
                Comments | Rows | Plaintext => is_comment_among_rows(line),
                Runs => line.starts_with('#'),
                _ => is_comment(line) && after_word(line, "#L").is_none(),
            };
        let runs = || text::split_while(line, |c| c != '!').0;
        let is_whole_rle = || line.ends_with('!') && rle::is_runs(line) && runs().contains(['o', '$']);
        let needs_no_header = || is_whole_rle() || apgcode::is_code(line) && !line.contains(' ');
        // Life 1.05 needs no header, and its blocks are one pattern.
        has_block |= after_word(line, "#P").is_some();
        let is_apart = gap.is_wide || gap.has_empty_line && is_single_spaced;
        let is_parted = gap.comment.is_some() && is_apart && !has_block;
        let starts_another = match stage {
            Comments | Header => false,
            Titles | Prose => is_list,
            Rows if whole == Whole::File => false,
            Rows => is_parted && !is_note && is_cells() || is_list && (header.is_some() || needs_no_header()),
            Plaintext if is_note => is_name && has_name,
            Plaintext => {
                header.is_some() || is_parted || needs_no_header() && !grid::is_dotted(runs().trim())
            }
            Runs => header.is_some() && !line.starts_with('#'),
            Body => header.is_some() || is_name || needs_no_header(),
            Ended if is_note => is_name || notes::corner(line).is_some(),
            Ended if is_list => true,
            Ended if header.is_some() => header != Some(Format::Rle) || line.contains(['y', 'Y']),
            // A script's own RLE may run over many lines.
            Ended => !is_script_open && (rle::is_runs(line) && rle::is_bare(line) || needs_no_header()),
        };
        if starts_another {
            // Any header but RLE's stands above its comments.
            let comment = gap.comment.filter(|_| header.is_none_or(|format| format == Format::Rle));
            let next = offset(comment.unwrap_or(line));
            return Some(Cut { end: if stage == Runs { offset(text::end(line)) } else { next }, next });
        }

        has_name |= is_name;
        is_plaintext |= line.starts_with('!') && stage == Comments;
        if stage == Ended && (line.contains("[[") || line.contains("]]")) {
            is_script_open = line.rfind("[[") > line.rfind("]]");
        }
        if is_note {
            gap.comment = gap.comment.or(Some(line));
            gap.is_heading |= ["#N", "#O", "#R", "#CXRLE"].iter().any(|label| line.starts_with(label));
            stage = if stage == Header { Body } else { stage };
            continue;
        }
        gap = Gap::default();
        stage = match (stage, header) {
            (Runs | Ended, _) => stage,
            (Header, None) | (Body, _) => Body,
            (Header, Some(_)) => Header,
            (_, Some(Format::Rle)) => Runs,
            (_, Some(_)) => Header,
            _ if are_grids && is_cells() => Rows,
            (Comments, _) if rle::is_bare(line) || is_whole_rle() => Runs,
            (Comments, _) if is_list && rle::is_runs(line) && (!is_row() || line.ends_with("b!")) => Runs,
            (Comments, _) if apgcode::is_code(line) => Ended,
            (Comments | Plaintext, _) if is_plaintext => Plaintext,
            (Rows, _) if is_whole_rle() => Runs,
            (Comments | Rows, _) if is_row() || rle::is_runs(line) => Rows,
            (Titles, _) if rle::is_bare(line) && rle::is_runs(line) => Runs,
            (Comments | Titles, _) if detect::is_plain_title(line) => Titles,
            // Only a list is sure to have no header below.
            (Rows, _) if is_list => Rows,
            _ => Prose,
        };
        if let Some((_, after)) = line.split_once('!').filter(|_| stage == Runs) {
            stage = Ended;
            // Files that lack a last line end may have been joined.
            if after.len() < LONGEST_JOINED && after.contains(['!', '$', '=', '#', '[']) {
                rest = text::split_at(text, after).1;
            }
        }
    }
}

/// The text from the first line that may be more than cells: an end, a comment, a header, an apgcode or a form feed.
fn past_plain_cells(text: &str) -> Option<&str> {
    // One search must not run far past what the other finds.
    const CHUNK: usize = 4096;
    let mark = text.as_bytes().chunks(CHUNK).enumerate().find_map(|(at, chunk)| {
        let first = memchr::memchr3(b'!', b'#', b'=', chunk);
        let before = &chunk[..first.unwrap_or(chunk.len())];
        Some(at * CHUNK + memchr::memchr3(b'[', b'_', 0x0c, before).or(first)?)
    })?;
    Some(&text[memchr::memrchr2(b'\r', b'\n', &text.as_bytes()[..mark]).map_or(0, |end| end + 1)..])
}

/// Rows may be drawn with `#`, and a spreadsheet's errors start with it.
fn is_comment_among_rows(line: &str) -> bool {
    let is_row = grid::is_dotted(line) || grid::starts_with_error_value(line);
    line.starts_with('!') || line.starts_with('#') && !is_row && line.contains(char::is_alphanumeric)
}

/// Xlife's blocks and includes make one pattern of many.
fn is_xlife_part(line: &str) -> bool {
    line.starts_with("#M ") || notes::refuse_xlife_directive(line, false).is_err()
}

/// Cuts a stream of UTF-8 into the texts of its patterns, as they come, for [`Haul::search_texts`](crate::Haul).
///
/// It is cut as a file is, except that a line after a pattern's end is a note only if it is marked as a comment. An
/// error is the last item: the stream could not be read, or one text took more than 4 MiB.
///
/// ```
/// let texts: Result<Vec<_>, _> = herschel::pattern_texts("3o!\nxq4_153\n".as_bytes()).collect();
/// assert_eq!(texts?, ["3o!\n", "xq4_153\n"]);
/// # Ok::<(), herschel::Diagnostic>(())
/// ```
pub fn pattern_texts(input: impl Read) -> impl Iterator<Item = Result<String, Diagnostic>> {
    let mut input = BufReader::with_capacity(1 << 16, input);
    let (mut text, mut start, mut has_ended) = (String::new(), 0, false);
    std::iter::from_fn(move || {
        loop {
            let rest = &text[start..];
            if let Some(Cut { end, next }) = first_cut(rest, Whole::List) {
                start += next;
                return Some(Ok(rest[..end].into()));
            }
            text.drain(..std::mem::take(&mut start));
            if has_ended {
                return Some(std::mem::take(&mut text)).filter(|last| !last.trim().is_empty()).map(Ok);
            }
            match whole_lines(&mut input, MOST_STREAMED.saturating_sub(text.len())) {
                Ok(more) if more.is_empty() => has_ended = true,
                Ok(more) => text += String::from_utf8_lossy(&more).trim_start_matches('\u{feff}'),
                Err(error) => {
                    (text, has_ended) = (String::new(), true);
                    return Some(Err(error.advise("the rest of the input is not read")));
                }
            }
        }
    })
}

/// Waits for a line, and gives it with the whole lines that have come after it.
fn whole_lines(input: &mut BufReader<impl Read>, most: usize) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    input.take(most as u64 + 1).read_until(b'\n', &mut bytes).map_err(|error| unreadable(&error))?;
    if bytes.len() > most {
        let message =
            format!("it is past the limit of {} MiB for a pattern in a stream", MOST_STREAMED >> 20);
        return Err(Diagnostic::new(Cause::Limit, message));
    }
    let more = memchr::memrchr(b'\n', input.buffer()).map_or(0, |end| end + 1);
    bytes.extend(&input.buffer()[..more]);
    input.consume(more);
    Ok(bytes)
}
