//! Comments that keep rules away from a line or a file: `rwc: ignore NAME, NAME` and `rwc: ignore-file NAME`.
//!
//! A comment after code covers its own line, and any other the next line of code. Without names it covers all rules.
//! A rule does not match where its match would start on a covered line.

use std::sync::LazyLock;

use bstr::ByteSlice;
use memchr::memmem;
use regex::bytes::Regex;

use crate::syntax::term::{Span, Tree};
use crate::{Analysis, Document};

const MARK: &[u8] = b"rwc:";

static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)rwc:[ \t]*ignore(?<file>-file)?\b(?<names>[\w, \t]*)").expect("the expression is valid")
});

#[derive(Default)]
pub struct Suppressions {
    /// Whether the text may have any, also in sections that were not parsed.
    pub may_exist: bool,
    file: Vec<Names>,
    /// In order.
    lines: Vec<(Span, Names)>,
}

/// None stands for all.
type Names = Vec<Box<[u8]>>;

pub fn may_exist(text: &[u8]) -> bool {
    memmem::find(text, MARK).is_some()
}

impl Suppressions {
    pub fn cover(&self, rule: &str, offset: u32) -> bool {
        let on_line = self.lines[self.lines.partition_point(|(line, _)| line.end < offset)..].iter();
        let on_line = on_line.take_while(|(line, _)| line.start <= offset).map(|(_, names)| names);
        on_line.chain(&self.file).any(|names| names.is_empty() || names.iter().any(|name| **name == *rule.as_bytes()))
    }
}

impl Analysis for Suppressions {
    fn compute(document: &Document) -> Suppressions {
        let (tree, text) = (document.tree(), document.tree().source());
        let mut found = Suppressions { may_exist: may_exist(text), ..Suppressions::default() };
        if !found.may_exist {
            return found;
        }
        for gap in gaps(tree) {
            let follows_code = |comment: Span| {
                gap.span.start > 0 && !text[gap.span.start as usize..comment.start as usize].contains(&b'\n')
            };
            for (comment, words) in gap.comments.iter().filter_map(|&span| Some((span, COMMENT.captures(&text[span])?)))
            {
                let names = words["names"].fields_with(|character| matches!(character, ',' | ' ' | '\t'));
                let names = names.map(Box::from).collect();
                match words.name("file") {
                    Some(_) => found.file.push(names),
                    None if follows_code(comment) => found.lines.push((line_around(text, gap.span.start), names)),
                    None => found.lines.push((line_around(text, gap.span.end), names)),
                }
            }
        }
        found
    }
}

/// All the comments and white space between two pieces of code.
struct Gap {
    span: Span,
    comments: Vec<Span>,
}

fn gaps(tree: &Tree) -> Vec<Gap> {
    let (text, mut gaps) = (tree.source(), Vec::<Gap>::new());
    for comment in tree.trivia().iter().filter(|trivia| trivia.kind.is_comment()).map(|trivia| trivia.span) {
        let end = (text.len() - text[comment.end as usize..].trim_ascii_start().len()) as u32;
        match gaps.last_mut() {
            Some(gap) if gap.span.end >= comment.start => {
                gap.span.end = end;
                gap.comments.push(comment);
            }
            _ => {
                let before = text[..comment.start as usize].trim_ascii_end();
                let start = if before == "\u{feff}".as_bytes() { 0 } else { before.len() as u32 };
                gaps.push(Gap { span: Span::new(start, end), comments: vec![comment] });
            }
        }
    }
    gaps
}

fn line_around(text: &[u8], offset: u32) -> Span {
    let (before, after) = text.split_at(offset as usize);
    Span::from(
        before.rfind_byte(b'\n').map_or(0, |end| end + 1)..before.len() + after.find_byte(b'\n').unwrap_or(after.len()),
    )
}
