//! Finds the names that a file may declare outside its functions, several times faster than parsing it.
//!
//! It may report a name that is only used; parsing that one item then tells. It does not report the names of types
//! where they are used, or a question about one would parse every header.

use rwc_matcher::term::Span;

use crate::languages::c_family::parser::window::{WIDTH, Window};
use crate::languages::c_family::text::{Conditional, is_in_capitals, is_word_byte, measure_literal};
use crate::preprocessor::HeaderIndex;
use crate::preprocessor::lexing::strip_hash;

pub fn find_declared_names(file: &HeaderIndex, report: impl FnMut(Span)) {
    let mut scanner =
        Scanner { text: file.get_text(), is_cpp: file.language.get_name() == "cpp", state: State::default(), report };
    let (mut at, mut saved) = (0, Vec::new());
    for &line in &file.directives {
        scanner.scan(at, line.start as usize);
        at = line.end as usize;
        match Conditional::of(strip_hash(&file.get_text()[line])) {
            Some(conditional @ (Conditional::If | Conditional::Never)) => saved.push((scanner.state, conditional)),
            Some(Conditional::Else) => saved.last_mut().into_iter().for_each(|(state, conditional)| {
                scanner.report_pending_name();
                (scanner.state, *conditional) = (*state, Conditional::Else);
            }),
            Some(Conditional::EndIf) if let Some((state, Conditional::Never)) = saved.pop() => scanner.state = state,
            _ => {}
        }
    }
    scanner.scan(at, file.get_text().len());
}

struct Scanner<'t, Report> {
    text: &'t [u8],
    is_cpp: bool,
    state: State,
    report: Report,
}

#[derive(Clone, Copy, Default)]
struct State {
    /// The depth of braces inside a function's body or an initialiser.
    skipped_braces: u32,
    /// The depth of braces of structures, unions and enumerations.
    braces: u32,
    parentheses: u32,
    in_enumeration: bool,
    in_namespace_head: bool,
    /// From `struct`, `union` or `enum` to the end of its tag: whether it is `enum`.
    tagged: Option<bool>,
    /// The name just read, and whether it may be the declared one although another word follows.
    name: Option<(Span, bool)>,
    has_type: bool,
    /// The last punctuation, or `a` after a word.
    last: u8,
    /// Directly inside parentheses that may enclose a declarator.
    in_group: bool,
}

impl<Report: FnMut(Span)> Scanner<'_, Report> {
    fn scan(&mut self, mut at: usize, end: usize) {
        let text = &self.text[..end];
        while let Some(&byte) = text.get(at) {
            if self.state.skipped_braces > 0 {
                at = self.skip_body(text, at);
            } else if byte <= b' ' {
                at += 1;
            } else if is_word_byte(byte) {
                let length = text[at..].iter().position(|&byte| !is_word_byte(byte)).unwrap_or(end - at);
                self.scan_word(Span::from(at..at + length));
                at += length;
            } else {
                let literal = measure_literal(&text[at..]);
                if literal == 0 || byte != b'/' {
                    self.scan_punctuation(byte);
                }
                at = self.skip_irrelevant(text, at + literal.max(1));
            }
        }
    }

    /// Skips parameters and members, up to text that may contain a declarator or define a tag.
    fn skip_irrelevant(&mut self, text: &[u8], at: usize) -> usize {
        let state = &mut self.state;
        if state.parentheses > 0 && !state.in_group && !text[at..].trim_ascii_start().starts_with(b"*") {
            state.last = b'a';
            find_any_byte(text, at, b"()/\"'").unwrap_or(text.len())
        } else if state.braces > 0 && state.last == b';' && state.parentheses == 0 {
            let members = &text[at..find_any_byte(text, at, b"{}/\"'").unwrap_or(text.len())];
            at + memchr::memrchr(b';', members).map_or(0, |end| end + 1)
        } else {
            at
        }
    }

    fn skip_body(&mut self, text: &[u8], at: usize) -> usize {
        let Some(stop) = find_any_byte(text, at, b"{}/\"'") else { return text.len() };
        self.state.skipped_braces += u32::from(text[stop] == b'{');
        self.state.skipped_braces -= u32::from(text[stop] == b'}');
        stop + measure_literal(&text[stop..]).max(1)
    }

    fn scan_word(&mut self, span: Span) {
        let (word, state) = (&self.text[span], &mut self.state);
        let is_macro = || word.starts_with(b"__") || is_in_capitals(word) || word == b"asm";
        if let Some((previous, true)) = state.name.take()
            && is_macro()
        {
            (self.report)(previous);
        }
        let last = std::mem::replace(&mut state.last, b'a');
        match word {
            b"struct" | b"union" | b"enum" if state.parentheses == 0 => state.tagged = Some(word == b"enum"),
            b"class" if self.is_cpp && state.parentheses == 0 => state.tagged = state.tagged.or(Some(false)),
            b"namespace" if self.is_cpp => state.in_namespace_head = true,
            b"static" | b"extern" | b"typedef" | b"const" | b"volatile" | b"__extension__" => {}
            b"int" | b"char" | b"long" | b"short" | b"unsigned" | b"signed" | b"void" | b"double" | b"float" => {
                state.has_type = true;
            }
            _ if word.ends_with(b"inline") || word.ends_with(b"inline__") => {}
            _ if state.parentheses > 0 => state.name = state.in_group.then_some((span, false)),
            _ if state.in_enumeration => {
                if !matches!(last, b'=' | b'|' | b'+' | b'<') {
                    (self.report)(span);
                }
            }
            _ => {
                state.name = Some((span, state.has_type && state.braces == 0));
                state.has_type = true;
            }
        }
    }

    fn scan_punctuation(&mut self, byte: u8) {
        let state = &mut self.state;
        let (name, last) = (state.name.take(), std::mem::replace(&mut state.last, byte));
        let ends_name = match byte {
            b'{' | b':' => state.tagged.is_some(),
            b'(' | b')' | b';' | b',' | b'[' | b'=' => state.braces == 0,
            _ => false,
        };
        // The `T` of `T (*f)(void)` is no declared name.
        let precedes_group = |name: Span| self.text[name.end as usize..].starts_with(b" (*");
        if let Some((name, _)) = name.filter(|&(name, _)| ends_name && !precedes_group(name)) {
            (self.report)(name);
        }
        match byte {
            // The first argument of a macro may be what it declares: `static DEFINE_LOCK(lock);`.
            b'(' if state.parentheses == 0 && name.is_some_and(|(name, _)| is_in_capitals(&self.text[name])) => {
                (state.in_group, state.parentheses) = (true, 1);
            }
            b'(' => {
                let follows_name = name.is_some_and(
                    |(name, _)| matches!(self.text[name.end as usize..], [b'(', next, ..] if next != b'*'),
                );
                state.in_group = !follows_name && last != b')' && (state.parentheses == 0 || state.in_group);
                state.parentheses += 1;
            }
            b')' => (state.parentheses, state.in_group) = (state.parentheses.saturating_sub(1), false),
            b'*' if state.parentheses > 0 => state.in_group = last == b'(' || (state.in_group && name.is_none()),
            b',' if state.parentheses > 0 => state.in_group = false,
            _ if state.parentheses > 0 => {}
            // `extern "C" {`
            b'{' if last == b'"' || std::mem::take(&mut state.in_namespace_head) => {}
            b'{' => match state.tagged.take() {
                Some(is_enumeration) => (state.braces, state.in_enumeration) = (state.braces + 1, is_enumeration),
                None => (state.skipped_braces, state.has_type) = (1, false),
            },
            b'}' => {
                (state.braces, state.in_enumeration, state.has_type) = (state.braces.saturating_sub(1), false, true)
            }
            b';' => (state.has_type, state.tagged, state.in_namespace_head) = (false, None, false),
            b'*' | b'=' | b'[' => state.tagged = None,
            _ => {}
        }
        if byte == b'(' && state.parentheses == 1 && name.is_some_and(|(name, _)| !is_attribute(&self.text[name])) {
            state.tagged = None;
        }
    }

    fn report_pending_name(&mut self) {
        if let Some((name, _)) = self.state.name.filter(|_| self.state.braces == 0) {
            (self.report)(name);
        }
    }
}

fn find_any_byte<const COUNT: usize>(text: &[u8], from: usize, bytes: &[u8; COUNT]) -> Option<usize> {
    (from..text.len()).step_by(WIDTH).find_map(|start| {
        let found = Window::at(text, start, &mut None).mask(|lanes| lanes.any_of(bytes));
        (found != 0).then(|| start + found.trailing_zeros() as usize)
    })
}

/// Whether a name with arguments may appear between `struct` and its `{`.
fn is_attribute(name: &[u8]) -> bool {
    name.starts_with(b"__attribute") || name.starts_with(b"__align") || name == b"__declspec"
}
