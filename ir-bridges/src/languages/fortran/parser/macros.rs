//! Macros in declarations. The preprocessor separates names at blanks, even in fixed form.

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use rwc_matcher::term::Kind;

use super::cursor::{Parsed, Parser};
use super::declaration::PRIMITIVES;
use super::prescan::is_word_byte;
use super::statement::{Role, is_statement_keyword};
use crate::kinds::*;
use crate::languages::fortran::kinds::*;

impl Parser<'_> {
    /// A declaration whose type is a hole or a macro: `REAL_T :: x`, or `REAL_T x` in a specification part.
    pub fn declaration_with_macro(&mut self) -> Parsed<Role> {
        let start = self.start();
        let is_placeholder = self.at_hole() || self.peek() == b'$';
        let may_be_type = !self.is_fragment && self.may_declare() && self.may_be_type_macro();
        self.macro_invocation()?;
        let is_declaration =
            is_placeholder || may_be_type || self.rest().contains_str("::") || self.at_routine_keyword();
        is_declaration.then(|| self.after_type(start))?
    }

    /// A name as the preprocessor delimits it, perhaps with arguments.
    pub fn macro_invocation(&mut self) -> Parsed {
        if !self.is_fixed {
            return self.designator();
        }
        let start = self.start();
        let length = self.get_source_word().len();
        (length > 0).then(|| self.token(Kind::ATOM, length))?;
        self.selectors(start)
    }

    /// Whether a macro such as `REAL_T` starts here, which without its blanks would be a keyword and a name.
    pub fn at_fixed_form_type_macro(&self) -> bool {
        if !self.is_fixed {
            return false;
        }
        let word = self.get_source_word();
        let keyword_length = PRIMITIVES.iter().find_map(|keyword| self.keyword_length(keyword));
        let suffix = keyword_length.and_then(|length| word.get(length));
        suffix.is_some_and(|&first| first == b'_' || self.find_macro() == Some(true))
    }

    /// The length of the keyword of an attribute, without a macro that follows it after a blank.
    pub fn get_attribute_length(&self) -> usize {
        const KEYWORDS: &str = "allocatable contiguous optional parameter pointer private public save target value";
        let word = if self.is_fixed { self.get_source_word() } else { &[] };
        let is_keyword = KEYWORDS.split(' ').any(|keyword| word.eq_ignore_ascii_case(keyword.as_bytes()));
        if self.is_fixed && is_keyword { word.len() } else { self.name_length() }
    }

    /// The name that starts here, as it is written, up to the first blank or line break of the source.
    fn get_source_word(&self) -> &[u8] {
        let start = self.ahead() as usize;
        let offsets = self.statement.offsets[self.position..].iter().take(self.name_length());
        let length = offsets.zip(start..).take_while(|&(&offset, expected)| offset as usize == expected).count();
        &self.source[start..start + length]
    }

    /// A statement with a keyword that could not be parsed, such as `use MODULE(x)`, is no declaration.
    fn may_be_type_macro(&self) -> bool {
        self.find_macro().unwrap_or_else(|| !is_statement_keyword(self.get_source_word()))
    }

    /// If the source defines the name that starts here as a macro: whether it may expand to a type.
    fn find_macro(&self) -> Option<bool> {
        self.defined_macros.get_or_init(|| collect_macros(self.source)).get(self.get_source_word()).copied()
    }

    /// False inside an executable construct, and after an executable statement.
    fn may_declare(&self) -> bool {
        let nodes = self.out.so_far();
        let previous = (nodes.node_count() > 0).then(|| nodes.kind(nodes.root()));
        let follows_executable = previous.is_some_and(|kind| {
            is_loop(kind) || matches!(kind, Kind::STATEMENT | IO | BRANCH | SWITCH | GOTO | RETURN | EMPTY | LABEL)
        });
        self.nesting == 0 && !self.context.in_executable_construct && !follows_executable
    }
}

fn collect_macros(source: &[u8]) -> FxHashMap<&[u8], bool> {
    let mut macros = FxHashMap::default();
    for offset in memchr::memchr_iter(b'#', source) {
        let Some(rest) = source[offset + 1..].trim_ascii_start().strip_prefix(b"define") else { continue };
        let (name, body) = split_word(rest.lines().next().unwrap_or_default());
        let body = if body.starts_with(b"(") { body.split_once_str(")").map_or(body, |(_, rest)| rest) } else { body };
        *macros.entry(name).or_default() |= may_be_type(body);
    }
    macros
}

/// Whether the `body` of a macro starts with the keyword of a type, or is one name, which may be another macro.
fn may_be_type(body: &[u8]) -> bool {
    let (word, rest) = split_word(body);
    let word = word.to_ascii_lowercase();
    let is_keyword =
        ["double", "type", "class", "procedure"].iter().chain(PRIMITIVES).any(|it| word.starts_with(it.as_bytes()));
    is_keyword || (rest.trim_ascii().is_empty() && !word.is_empty() && word != b"call") || rest.trim_ascii() == b"\\"
}

fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    text.split_at(text.iter().take_while(|&&byte| is_word_byte(byte)).count())
}
