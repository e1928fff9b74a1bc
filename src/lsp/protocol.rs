//! The protocol's ways to name files and places, and the parts of its messages that the server reads.

use std::path::PathBuf;

use bstr::{ByteSlice, ByteVec};
use percent_encoding::percent_decode_str;
use rwc_matcher::term::Span;
use serde::{Deserialize, Serialize};

/// Both count from 0, and `character` in UTF-16 code units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(Deserialize)]
pub struct TextDocument {
    pub uri: String,
    pub text: Option<String>,
}

#[derive(Deserialize)]
pub struct WholeText {
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentParams {
    pub text_document: TextDocument,
    #[serde(default)]
    pub content_changes: Vec<WholeText>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PositionParams {
    pub text_document: TextDocument,
    pub position: Position,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ActionParams {
    pub text_document: TextDocument,
    pub range: Range,
    #[serde(default)]
    pub context: ActionContext,
}

#[derive(Default, Deserialize)]
pub struct ActionContext {
    pub only: Option<Vec<String>>,
}

/// Nothing for what is not a local file.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let path = uri.strip_prefix("file://").filter(|path| path.starts_with('/'))?;
    percent_decode_str(&path[usize::from(cfg!(windows))..]).collect::<Vec<u8>>().into_path_buf().ok()
}

/// Converts between the offsets and the positions of one text.
pub struct Positions<'t> {
    text: &'t [u8],
    line_starts: Vec<u32>,
    /// The end of each character of several bytes, and how many more bytes than code units the text has up to there.
    excess: Vec<(u32, u32)>,
}

impl<'t> Positions<'t> {
    pub fn new(text: &'t [u8]) -> Positions<'t> {
        let (mut line_starts, mut excess, mut total) = (vec![0], Vec::new(), 0);
        for (start, end, character) in text.char_indices() {
            if character == '\n' || (character == '\r' && text.get(end) != Some(&b'\n')) {
                line_starts.push(end as u32);
            } else if end - start > 1 {
                total += (end - start - character.len_utf16()) as u32;
                excess.push((end as u32, total));
            }
        }
        Positions { text, line_starts, excess }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// A position after the end of its line, or of the text, stands for that end.
    pub fn offset(&self, Position { line, character }: Position) -> u32 {
        let start = self.line_start(line);
        let content = self.text[Span::new(start, self.line_start(line.saturating_add(1)))]
            .trim_end_with(|end| "\r\n".contains(end));
        let mut starts = content.char_indices().map(|(at, ..)| start + at as u32);
        starts.find(|&at| self.units(at) - self.units(start) >= character).unwrap_or(start + content.len() as u32)
    }

    /// The whole lines that a span touches.
    pub fn lines_of(&self, span: Span) -> Span {
        let [first, last] = [span.start, span.end].map(|offset| self.position(offset));
        Span::new(self.line_start(first.line), self.line_start(last.line + u32::from(last.character > 0)))
    }

    fn position(&self, offset: u32) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        Position { line: line as u32, character: self.units(offset) - self.units(self.line_starts[line]) }
    }

    fn line_start(&self, line: u32) -> u32 {
        self.line_starts.get(line as usize).copied().unwrap_or(self.text.len() as u32)
    }

    /// The code units before an offset.
    fn units(&self, offset: u32) -> u32 {
        offset - self.excess[..self.excess.partition_point(|&(end, _)| end <= offset)].last().map_or(0, |last| last.1)
    }
}
