//! Pragmas that the compiler will see and rules cannot: those in the project's headers, and those that macros produce.
//!
//! The search follows words through every definition of a macro, and through every branch except that of an `#if 0`. So
//! it may report a pragma that some builds never see, but it misses none.

use std::rc::Rc;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use rwc_matcher::builtin::{Builtin, Builtins, Call, Reach, Shape};
use rwc_matcher::eval::{Stop, Value};
use rwc_matcher::term::{Kind, Span};
use rwc_matcher::{Analysis, Document};

use crate::languages::c_family::kinds::INCLUDE;
use crate::languages::c_family::preprocessing::{CFamily, get_translation_unit};
use crate::preprocessor::includes::Header;
use crate::preprocessor::lexing::{is_word_byte, measure_literal, split_first_word};
use crate::preprocessor::{Extent, FileId, HeaderIndex, MAIN_FILE, TranslationUnit, convert_to_directives};

const PRAGMA_OPERATOR: &[u8] = b"_Pragma";

pub fn register(builtins: &mut Builtins) {
    builtins.register(Builtin {
        name: "hidden_pragmas",
        parameters: &[Shape::Tree, Shape::String],
        result: Shape::List,
        reach: Reach::File,
        doc: "Where an `#include`, a macro's name or the `file`'s start brings in pragmas with this first word: each as `path:line`.",
        implementation: Box::new(find_hidden_pragmas),
    });
    builtins.register(Builtin {
        name: "is_mentioned",
        parameters: &[Shape::String],
        result: Shape::Boolean,
        reach: Reach::File,
        doc: "Whether this word stands in the file, in a header of the project that it includes, or in its flags.",
        implementation: Box::new(is_mentioned),
    });
}

fn find_hidden_pragmas(call: &mut Call, arguments: &[Value]) -> Result<Value, Stop> {
    let sentinel = &call.text(&arguments[1]);
    let document = &*call.document;
    let Some(node) = arguments[0].to_term()?.source() else { return Ok(Value::list([])) };
    let start = document.tree().span(node).start;
    let search = PragmaSearch { unit: get_translation_unit(document, Extent::Project), document, sentinel };
    let unit = &search.unit;
    if !matches!(document.tree().kind(node), INCLUDE | Kind::FILE) {
        let header = &unit.main_file.header;
        return Ok(Value::list(search.expands_to_pragma(&header.index, start).then(|| format_location(header, start))));
    }
    // The headers of `-include` options are included at offset 0.
    let is_included_by_node = |header: &&FileId| {
        let directive = unit.includes.find_directive(**header);
        let outermost = directive.and_then(|directive| unit.includes.list_include_chain(directive).last());
        outermost.is_some_and(|directive| directive.offset == start)
    };
    let headers = unit.includes.headers.iter().filter(is_included_by_node).map(|&header| unit.get_file(header));
    Ok(Value::list(headers.filter_map(|header| Some(format_location(header, search.find_pragma(&header.index)?)))))
}

fn is_mentioned(call: &mut Call, arguments: &[Value]) -> Result<Value, Stop> {
    let name = &call.text(&arguments[0])[..];
    let contains_name = |text: &[u8]| text.contains_str(name) && list_words(text).any(|(_, word)| word == name);
    Ok(Value::Boolean(matches_any_text(call.document, contains_name)))
}

/// Applies `predicate` to the file, to its project headers, and to its compiler options.
fn matches_any_text(document: &Document, predicate: impl Fn(&[u8]) -> bool) -> bool {
    let unit = get_translation_unit(document, Extent::Project);
    let flags = document.project.get_toolchain().get_flags(document.path);
    let files = unit.includes.headers.iter().chain([&MAIN_FILE]).map(|&file| unit.get_file(file).index.get_text());
    let options = flags.iter().flat_map(|flags| &flags.options).map(String::as_bytes);
    files.chain(options).any(predicate)
}

/// Whether any macro may produce a pragma.
struct HasPragmaOperator(bool);

impl Analysis for HasPragmaOperator {
    fn compute(document: &Document) -> HasPragmaOperator {
        HasPragmaOperator(matches_any_text(document, |text| text.contains_str(PRAGMA_OPERATOR)))
    }
}

/// The `-D` and `-U` options as directives.
struct CommandLineMacros(HeaderIndex);

impl Analysis for CommandLineMacros {
    fn compute(document: &Document) -> CommandLineMacros {
        let flags = document.project.get_toolchain().get_flags(document.path).unwrap_or_default();
        CommandLineMacros(HeaderIndex::new(CFamily::of(document.syntax), convert_to_directives(&flags).into()))
    }
}

impl CommandLineMacros {
    fn find_definition(&self, name: &[u8]) -> Option<&[u8]> {
        let text = self.0.get_text();
        let last = self.0.macro_directives.iter().rfind(|directive| text[directive.name] == *name)?;
        last.is_definition.then(|| &text[last.span])
    }
}

struct PragmaSearch<'s> {
    unit: Rc<TranslationUnit>,
    document: &'s Document<'s>,
    /// The first word of the requested pragmas.
    sentinel: &'s [u8],
}

impl PragmaSearch<'_> {
    /// The offset of a requested pragma in `header`.
    fn find_pragma(&self, header: &HeaderIndex) -> Option<u32> {
        let is_requested = |directive: &&Span| {
            let (keyword, rest) = header.split_directive(**directive);
            keyword == b"pragma" && split_first_word(rest).0 == self.sentinel
        };
        let directives = header.directives.iter().filter(is_requested).map(|directive| directive.start);
        let searched_text = if self.has_pragma_operator() { header.get_text() } else { &[] };
        let words = list_words(searched_text).map(|(offset, _)| offset as u32);
        let macro_uses = words.filter(|&offset| self.expands_to_pragma(header, offset));
        directives.chain(macro_uses).find(|&offset| !header.is_disabled(offset))
    }

    fn has_pragma_operator(&self) -> bool {
        self.document.analysis::<HasPragmaOperator>().0
    }

    /// Whether the word at `offset`, with its arguments, expands to both `_Pragma` and the sentinel.
    fn expands_to_pragma(&self, file: &HeaderIndex, offset: u32) -> bool {
        if !self.has_pragma_operator() || file.is_in_directive(offset) {
            return false;
        }
        let text = &file.get_text()[offset as usize..];
        let name = split_first_word(text).0;
        self.expands_to_word(name, PRAGMA_OPERATOR)
            && self.expands_to_word(take_invocation(text, name.len()), self.sentinel)
    }

    fn expands_to_word(&self, text: &[u8], target: &[u8]) -> bool {
        let command_line = self.document.analysis::<CommandLineMacros>();
        let mut pending = vec![text];
        let mut visited = FxHashSet::default();
        while let Some(text) = pending.pop() {
            for (_, word) in list_words(text) {
                if word == target {
                    return true;
                }
                if visited.insert(word) {
                    pending.extend(self.unit.list_directive_texts(word).chain(command_line.find_definition(word)));
                }
            }
        }
        false
    }
}

/// The words outside comments, each with its offset. Only the first word of a string is included.
fn list_words(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let start = offset;
            let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
            let word_length = rest.iter().take_while(|&&byte| is_word_byte(byte)).count();
            offset += word_length.max(measure_literal(rest)).max(1);
            match rest {
                _ if word_length > 0 => return Some((start, &rest[..word_length])),
                [b'"', content @ ..] if let word @ [_, ..] = split_first_word(content).0 => return Some((start, word)),
                _ => {}
            }
        }
    })
}

/// The name with which `text` starts, and the parenthesised arguments that follow it.
fn take_invocation(text: &[u8], name_length: usize) -> &[u8] {
    let mut end = name_length;
    let mut depth = 0;
    while let Some(&byte) = text.get(end).filter(|&&byte| depth > 0 || byte == b'(' || byte.is_ascii_whitespace()) {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        end += measure_literal(&text[end..]).max(1);
    }
    &text[..end.min(text.len())]
}

fn format_location(file: &Header, offset: u32) -> Value {
    let line = 1 + file.index.get_text()[..offset as usize].find_iter("\n").count();
    Value::string(format!("{}:{line}", file.path.display()))
}
