//! Makes any bytes safe to show on a terminal, and gives them colour.

use std::fmt::{self, Display};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use bstr::ByteSlice;
use rwc_matcher::lines::BYTE_ORDER_MARK;

pub const BOLD: Style = Style::new().bold();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// Formats into a `Vec<u8>`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {
        _ = std::io::Write::write_fmt(&mut $out, format_args!($($format)*))
    };
}
pub(crate) use put;

/// Whether a stream takes colours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Colour(pub bool);

impl Colour {
    pub fn paint(self, style: Style, text: impl Display) -> impl Display {
        let style = if self.0 { style } else { Style::new() };
        fmt::from_fn(move |formatter| write!(formatter, "{style}{text}{style:#}"))
    }
}

/// One character for each character, and for each byte that is not UTF-8, so that columns stay right.
/// Of the control characters, only tabs are kept.
pub fn visible(text: &[u8]) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let picture = |character: char| match character {
        '\t' => '\t',
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER),
        // Other controls, separators of lines, and the marks that reorder the text on the screen.
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    let mut shown = String::with_capacity(text.len());
    for chunk in <[u8]>::utf8_chunks(text) {
        shown.extend(chunk.valid().chars().map(picture));
        shown.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
    }
    shown
}

/// Like [`visible`], but lines stay lines. There is no line end after the last.
pub fn visible_lines(text: &[u8]) -> String {
    text.lines().map(visible).collect::<Vec<_>>().join("\n")
}

/// Like [`visible`], with one blank in place of each line break and the indentation around it.
pub fn visible_on_one_line(text: &[u8]) -> String {
    text.lines().map(|line| visible(line.trim_ascii())).collect::<Vec<_>>().join(" ")
}

pub fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}

/// Most lines start with a path, and GitHub Actions takes one that starts with `::` for a command.
pub fn shown_path(path: &Path) -> String {
    let shown = visible(path.as_os_str().as_encoded_bytes());
    if shown.trim_start().starts_with("::") { format!("./{shown}") } else { shown }
}
