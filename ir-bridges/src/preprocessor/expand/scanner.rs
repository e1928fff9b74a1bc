//! Finds the macro uses in a file, and joins their expansions with the text between them.

use rwc_matcher::Document;
use rwc_matcher::term::Span;

use super::definitions::MacroTable;
use super::lexer::{Lexer, PreprocessorMode, Token, TokenClass};
use super::macro_use::expand_use;
use super::{ExpandedUse, MacroUse, MappedText, Origin, SourceMap, UnexpandedUse};
use crate::preprocessor::lexing::split_first_word;
use crate::preprocessor::{HeaderIndex, HostLanguage, MainFile};

/// A part of the file in which macros are expanded.
#[derive(Clone, Copy)]
enum ScanRange {
    Code(Span),
    /// The text after the name in a `#define`. Its macros are expanded only where that macro is used.
    MacroBody(Span),
}

/// Whether `range` of the document contains the name of a macro, outside comments and conditions.
pub fn has_macro_uses(language: &'static dyn HostLanguage, document: &Document, range: Span) -> bool {
    let table = MacroTable::new(language, document);
    list_scan_ranges(language, document, range, table.mode).into_iter().any(|scan_range| {
        let (ScanRange::Code(span) | ScanRange::MacroBody(span)) = scan_range;
        Lexer::new(document.tree().source(), span, table.mode).any(|token| is_macro_name(&table, &token))
    })
}

/// Expands the outermost macro uses in `range` of the document, in order.
pub fn expand_text(language: &'static dyn HostLanguage, document: &Document, range: Span) -> Vec<MacroUse> {
    let table = MacroTable::new(language, document);
    let text = document.tree().source();
    let mut uses = Vec::new();
    for scan_range in list_scan_ranges(language, document, range, table.mode) {
        let (ScanRange::Code(span) | ScanRange::MacroBody(span)) = scan_range;
        let mut lexer = Lexer::new(text, span, table.mode);
        while let Some(name) = lexer.find(|token| is_macro_name(&table, token)) {
            let found = match scan_range {
                ScanRange::Code(_) => expand_use(&table, text, &name, &lexer),
                ScanRange::MacroBody(_) => {
                    let name_span = Span::new(name.origin.get_offset(), lexer.offset as u32);
                    Some(Err(UnexpandedUse::new(&table, text, name_span, &name.text, "is used in another macro")))
                }
            };
            if let Some(Ok(ExpandedUse { span, .. }) | Err(UnexpandedUse { span, .. })) = &found {
                lexer.offset = span.end as usize;
            }
            uses.extend(found);
        }
    }
    uses
}

/// `text` with each of `uses` replaced by its alternative at `index`, or by its last one.
/// `map` relates `text` to the file.
pub fn join_expansions(
    language: &'static dyn HostLanguage,
    text: &[u8],
    map: &SourceMap,
    uses: &[ExpandedUse],
    index: usize,
) -> MappedText {
    let separates_all_tokens = PreprocessorMode::of(language) == PreprocessorMode::Standard;
    let mut output = MappedText::default();
    let mut offset = 0;
    for macro_use in uses {
        output.copy_mapped(text, map, Span::new(offset, macro_use.span.start));
        let site = map.get_source_span(macro_use.span);
        let tokens = &macro_use.alternatives[index.min(macro_use.alternatives.len() - 1)];
        for (position, token) in tokens.iter().enumerate() {
            if separates_all_tokens || (position > 0 && token.has_leading_space) {
                output.text.push(b' ');
            }
            let origin = match token.origin {
                Origin::Source(offset) => map.get_origin(offset),
                Origin::Hidden(offset) => Origin::Hidden(map.get_origin(offset).get_offset()),
            };
            output.append(&token.text, origin, site);
        }
        if separates_all_tokens {
            output.text.push(b' ');
        }
        offset = macro_use.span.end;
    }
    output.copy_mapped(text, map, Span::new(offset, text.len() as u32));
    output
}

fn is_macro_name(table: &MacroTable, token: &Token) -> bool {
    token.class == TokenClass::Identifier && !table.find_candidates(&token.text, token.origin.get_offset()).is_empty()
}

/// The parts of `range` between its directives, and the code inside those. They are in order.
fn list_scan_ranges(
    language: &'static dyn HostLanguage,
    document: &Document,
    range: Span,
    mode: PreprocessorMode,
) -> Vec<ScanRange> {
    let index = &MainFile::of(language, document).header.index;
    let directive_indices = index.count_directives_before(range.start)..index.count_directives_before(range.end);
    let directives = index.directives[directive_indices].iter();
    let mut gaps: Vec<_> = directives.map(|&span| (span, find_code_in_directive(index, span))).collect();
    if mode == PreprocessorMode::Traditional {
        // The lexer knows only the comments of C.
        let comments = document.tree().trivia_in(range).iter().filter(|trivia| trivia.kind.is_comment());
        gaps.extend(comments.map(|comment| (comment.span, None)));
        gaps.sort_by_key(|(span, _)| *span);
    }
    let mut scan_ranges = Vec::new();
    let mut offset = range.start;
    for (gap, inner) in gaps.into_iter().chain([(Span::empty(range.end), None)]) {
        if offset < gap.start && !index.is_disabled(offset) {
            scan_ranges.push(ScanRange::Code(Span::new(offset, gap.start)));
        }
        scan_ranges.extend(inner.filter(|_| !index.is_disabled(gap.start)));
        offset = offset.max(gap.end);
    }
    scan_ranges
}

fn find_code_in_directive(index: &HeaderIndex, directive: Span) -> Option<ScanRange> {
    let (keyword, rest) = index.split_directive(directive);
    let get_span = |suffix: &[u8]| Span::new(directive.end - suffix.len() as u32, directive.end);
    match keyword {
        b"define" => Some(ScanRange::MacroBody(get_span(split_first_word(rest).1))),
        // The words before the first parenthesis name the pragma.
        b"pragma" => Some(ScanRange::Code(get_span(&rest[memchr::memchr(b'(', rest)?..]))),
        _ => None,
    }
}
