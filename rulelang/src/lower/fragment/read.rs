//! From a fragment to its tree. Every byte that the bridge sees can be traced back to the rule file.

use std::sync::Arc;

use bstr::ByteSlice;
use rwc_matcher::bridge::{HOLE_MARK, LIST_HOLE_MARK, Syntax};
use rwc_matcher::term::{Category, Kind, NodeId, Span, Text, Tree};

use crate::diagnostic::one_of;
use crate::lower::context::{Lowering, Site};
use crate::lower::kinds::Place;
use crate::syntax::ast;
use crate::syntax::strings::{self, Embedded};

pub struct Parsed {
    pub tree: Arc<Tree>,
    pub span: Span,
    pub text: Marked,
}

/// The text that the bridge parses.
#[derive(Default)]
pub struct Marked {
    /// Each with its offset in the rule file.
    bytes: Vec<(u8, u32)>,
    pub holes: Vec<Hole>,
}

pub struct Hole {
    /// Nothing for `$_` and `...`.
    pub content: Option<Embedded>,
    pub is_run: bool,
    pub span: Span,
}

impl Parsed {
    /// Returns `None` if the text of the fragment is not valid in `reading`.
    pub(super) fn parse_alternative(&self, syntax: &(impl Syntax + ?Sized), reading: &str) -> Option<Arc<Tree>> {
        syntax.parse_fragment(self.tree.shared_source(), Some(reading)).ok().map(Arc::new)
    }

    /// The hole that this node is, if it is one.
    pub fn hole(&self, node: NodeId) -> Option<&Hole> {
        self.text.holes.get(hole_number(&self.tree, node)?)
    }
}

impl Lowering<'_> {
    pub(super) fn read_fragment(&mut self, site: Site, fragment: &ast::Fragment, place: Place) -> Option<Parsed> {
        let bridge = &*self.language.bridge;
        let reading = self.reading(site, fragment, place)?;
        let (file, inside) = (&self.source(site).text[..], strings::inside(fragment.span));
        let text = Marked::new(file, inside, bridge).inspect_err(|&at| {
            let message =
                format!("this {} starts no hole", if file[at as usize] == b'$' { "`$`" } else { "control character" });
            self.error(site, Span::new(at, at + 1), message)
                .help("a hole is `$x`, `$xs...` or `${…}`, and a dollar is `$$`");
        });
        let mut text = text.ok()?;
        text.drop_indentation(file, inside.start);
        let parsed = bridge.parse_fragment(Text::new(text.bytes.iter().map(|&(byte, _)| byte).collect()), reading);
        let tree = parsed.inspect_err(|error| {
            let message =
                format!("this fragment is not valid {}: {}", bridge.name(), text.unmark(&error.message, file));
            self.error(site, text.origin(error.span).unwrap_or(Span::new(inside.end, inside.end + 1)), message);
        });
        let tree = Arc::new(tree.ok()?);
        let mut lost = vec![true; text.holes.len()];
        for number in tree.subtree(tree.root()).filter_map(|node| hole_number(&tree, node)) {
            lost.get_mut(number).into_iter().for_each(|lost| *lost = false);
        }
        if let Some(number) = lost.iter().position(|&lost| lost) {
            self.error(site, text.holes[number].span, "a hole cannot stand here")
                .help("a hole is a whole node; in a result, `name(\"…\")` makes a name from a string");
            return None;
        }
        Some(Parsed { tree, span: fragment.span, text })
    }

    /// What follows `ensure`.
    pub fn ensured(&mut self, site: Site, fragment: &ast::Fragment) -> Option<Arc<Tree>> {
        let parsed = self.read_fragment(site, fragment, Place::ANYWHERE)?;
        if let Some(hole) = parsed.text.holes.first() {
            self.error(site, hole.span, "what `ensure` asks for cannot have holes");
        }
        Some(parsed.tree)
    }

    /// The prefix, or else `type` where a type is needed. Nothing at all if the prefix is unknown.
    fn reading(&mut self, site: Site, fragment: &ast::Fragment, place: Place) -> Option<Option<&'static str>> {
        let readings = self.language.bridge.readings();
        let find = |wanted: &str| readings.iter().copied().find(|known| *known == wanted);
        let Some(prefix) = &fragment.reading else {
            return Some(find("type").filter(|_| place.category == Category::Type));
        };
        if find(&prefix.text).is_none() {
            let known = one_of(readings.iter().map(|known| format!("`{known}`")));
            self.error(site, prefix.span, format!("a fragment cannot be read as `{}`", prefix.text))
                .help(if readings.is_empty() { "leave out the prefix".into() } else { format!("write {known}") });
        }
        find(&prefix.text).map(Some)
    }
}

impl Marked {
    /// Where a part of this text was written. Nothing for its very end.
    pub fn origin(&self, span: Span) -> Option<Span> {
        let start = self.bytes.get(span.start as usize)?.1;
        let last = span
            .end
            .checked_sub(1)
            .and_then(|last| self.bytes.get(last as usize))
            .map_or(start, |last| last.1.max(start));
        let hole = self.holes.iter().find(|hole| hole.span.start == last);
        Some(Span::new(start, hole.map_or(last + 1, |hole| hole.span.end)))
    }

    /// Resolves escapes and marks holes. Fails with the offset of a byte that may not stand in a fragment.
    fn new(file: &[u8], mut rest: Span, syntax: &(impl Syntax + ?Sized)) -> Result<Marked, u32> {
        let (mut marked, mut literal_end) = (Marked::default(), 0);
        marked.bytes.reserve(rest.len());
        while !rest.is_empty() {
            let (at, text) = (rest.start, &file[rest]);
            if at >= literal_end {
                literal_end = at + syntax.literal_len(text) as u32;
            }
            let (kept, length) = match text {
                [b'$', b'$' | b'`', ..] => (&text[1..2], 2),
                [b'$', b'.', b'.', b'.', ..] => (&text[1..4], 4),
                [b'\r', b'\n', ..] => (&text[1..2], 2),
                [b'\r', ..] => (&b"\n"[..], 1),
                [HOLE_MARK | LIST_HOLE_MARK, ..] => return Err(at),
                [b'$', ..] | [b'.', b'.', b'.', ..] if at >= literal_end => {
                    rest.start = marked.add_hole(file, rest).ok_or(at)?;
                    continue;
                }
                _ => (&text[..1], 1),
            };
            marked.bytes.extend(kept.iter().map(|&byte| (byte, at)));
            rest.start += length;
        }
        Ok(marked)
    }

    /// Adds the hole with which `rest` starts, and returns its end.
    fn add_hole(&mut self, file: &[u8], rest: Span) -> Option<u32> {
        let (content, end) = match Embedded::read(file, rest) {
            Some((Embedded::Variable(name), end)) if &*name.text == "_" => (None, end),
            Some((content, end)) => (Some(content), end),
            None if file[rest].starts_with(b"...") => (None, rest.start),
            None => return None,
        };
        let is_run = file[Span::new(end, rest.end)].starts_with(b"...");
        let span = Span::new(rest.start, if is_run { end + 3 } else { end });
        let mark = if is_run { LIST_HOLE_MARK } else { HOLE_MARK };
        let number = self.holes.len().to_string();
        self.bytes.extend([mark].into_iter().chain(number.bytes()).map(|byte| (byte, span.start)));
        if file.get(span.end as usize).is_some_and(u8::is_ascii_digit) {
            self.bytes.push((b' ', span.end));
        }
        self.holes.push(Hole { content, is_run, span });
        Some(span.end)
    }

    /// Drops blank lines and blanks at both ends, and the indentation that all lines share. A first line that starts
    /// right after the backtick, at `start`, is indented as far as its column.
    fn drop_indentation(&mut self, file: &[u8], start: u32) {
        let is_blank = |&(byte, _): &(u8, u32)| byte.is_ascii_whitespace();
        let indentation = |line: &[(u8, u32)]| line.iter().position(|byte| !is_blank(byte));
        let lines = || self.bytes.split_inclusive(|&(byte, _)| byte == b'\n');
        if let Some(later) = lines().skip(1).filter_map(indentation).min() {
            let column = file[..start as usize].iter().rev().take(later).take_while(|&&byte| byte != b'\n').count();
            let common = lines().next().and_then(indentation).map_or(later, |own| later.min(column + own));
            let dedented = lines().enumerate().flat_map(|(number, line)| match indentation(line) {
                Some(own) if number == 0 => &line[own..],
                Some(_) => &line[common..],
                None => &line[line.len() - 1..],
            });
            self.bytes = dedented.copied().skip_while(|&(byte, _)| byte == b'\n').collect();
        } else {
            self.bytes.drain(..indentation(&self.bytes).unwrap_or(0));
        }
        self.bytes.truncate(self.bytes.iter().rposition(|byte| !is_blank(byte)).map_or(0, |last| last + 1));
    }

    /// A bridge's message, with each mark in it put back as the hole was written.
    fn unmark(&self, message: &str, file: &[u8]) -> String {
        let mut parts = message.split([char::from(HOLE_MARK), char::from(LIST_HOLE_MARK)]);
        let mut out = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (number, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
            let hole = number.parse().ok().and_then(|number: usize| self.holes.get(number));
            out.extend([hole.map_or("$".into(), |hole| file[hole.span].to_str_lossy()), rest.into()]);
        }
        out
    }
}

fn hole_number(tree: &Tree, node: NodeId) -> Option<usize> {
    if !matches!(tree.kind(node), Kind::HOLE | Kind::LIST_HOLE) {
        return None;
    }
    let digits =
        tree.text(node).iter().skip_while(|byte| !byte.is_ascii_digit()).take_while(|byte| byte.is_ascii_digit());
    digits
        .map(|digit| usize::from(digit - b'0'))
        .try_fold(0_usize, |number, digit| number.checked_mul(10)?.checked_add(digit))
}
