//! Parses a section or a fragment: hides what `scan` finds, calls tree-sitter, and converts its tree.

use rwc_matcher::bridge::{HOLE_MARK, LIST_HOLE_MARK, SyntaxError};
use rwc_matcher::lines::BYTE_ORDER_MARK;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::term::{Dialect, Kind, Span, Text, Tree, TreeBuilder};

use super::ambiguity::{AmbiguityFinder, NameOverride};
use super::concrete::{Concrete, ConcreteTree, TYPE_PLACEHOLDER, VALUE_PLACEHOLDER};
use super::convert::Converter;
use super::disguise::{HIDDEN, disguise};
use super::scan::{Hidden, Scan, scan};
use crate::languages::c_family::nested_too_deeply;
use crate::languages::c_family::text::split_first_word;

pub fn section(pragmas: &Pragmas, text: &[u8], mut span: Span, out: &mut TreeBuilder) -> Result<(), SyntaxError> {
    span.start += if text[span].starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() as u32 } else { 0 };
    let Scan { hidden, too_deep, .. } = scan(text, span);
    if let Some(bracket) = too_deep {
        return Err(nested_too_deeply(bracket));
    }
    // The blank is room for a disguise.
    let tree = parse([b" ", &visible_code(text, span, &hidden)[..]].concat(), " ".len(), text, span, out)?;
    let mut converter = Converter::new(pragmas, false, text, &hidden, out);
    if tree.root().is_error() {
        converter.statements([tree.root()].into_iter(), span);
    } else {
        converter.statements(tree.root().children(), span);
    }
    converter.finish()
}

/// One way to read a fragment: the code around it, and the path from the root to what holds it.
struct Reading {
    name: &'static str,
    around: [&'static str; 2],
    path: &'static [&'static str],
    holds_statements: bool,
}

const READINGS: [Reading; 6] = [
    Reading {
        name: "expr",
        around: ["int _ = (", "\n);"],
        path: &["declaration", "init_declarator", "parenthesized_expression"],
        holds_statements: false,
    },
    Reading {
        name: "stmt",
        around: ["void _() {", "\n}"],
        path: &["function_definition", "compound_statement"],
        holds_statements: true,
    },
    Reading { name: "decl", around: ["", "\n"], path: &[], holds_statements: true },
    Reading { name: "type", around: ["using _ =", "\n;"], path: &["alias_declaration"], holds_statements: false },
    Reading {
        name: "member",
        around: ["struct _ {", "\n};"],
        path: &["struct_specifier", "field_declaration_list"],
        holds_statements: true,
    },
    Reading {
        name: "parameter",
        around: ["void _(", "\n);"],
        path: &["declaration", "function_declarator", "parameter_list"],
        holds_statements: false,
    },
];

pub const READING_NAMES: &[&str] = &["expr", "stmt", "decl", "type", "member", "parameter"];

pub fn fragment(pragmas: &Pragmas, text: Text, wanted: Option<&str>) -> Result<Tree, SyntaxError> {
    let span = Span::from(0..text.len());
    let hidden = scan(&text, span).hidden;
    let code = visible_code(&text, span, &hidden);
    let is_code_alone = hidden.iter().all(|hidden| matches!(hidden.role, super::scan::Role::Trivia(_)));
    let is_wanted = |reading: &&Reading| match wanted {
        Some(name) => name == reading.name,
        None if reading.holds_statements => reading.name != "member",
        None => reading.name != "parameter" && is_code_alone && !code.trim_ascii_start().starts_with(b"{"),
    };
    let mut furthest = Span::empty(0);
    for reading in READINGS.iter().filter(is_wanted) {
        for ends_holes in [true, false].into_iter().filter(|&ends| !ends || reading.holds_statements) {
            let [before, after] = reading.around.map(str::as_bytes);
            let wrapped_code = [before, &with_names_for_holes(&code, ends_holes), after].concat();
            // A fragment has no declarations, so its assumptions are never checked.
            let tree = parse(wrapped_code, before.len(), &text, span, &mut TreeBuilder::default())?;
            let is_missing = |node: &Concrete| {
                node.kind() == ";" && node.span().is_empty() && node.span().start > 0 && reading.holds_statements
            };
            let holder = reading.path.iter().try_fold(tree.root(), |node, kind| node.child_of_kind(kind));
            let fault = tree.root().subtree().find(|node| node.is_error());
            let fault = fault.or_else(|| holder?.subtree().find(is_missing).filter(|_| reading.name != "member"));
            let (None, Some(holder)) = (fault, holder) else {
                furthest = furthest.max(fault.map_or(span, Concrete::span));
                continue;
            };
            let mut out = TreeBuilder::default();
            let mut converter = Converter::new(pragmas, true, &text, &hidden, &mut out);
            if reading.holds_statements {
                converter.statements(holder.children(), span);
            } else {
                holder.named_children().filter(|node| !node.span().is_empty()).for_each(|node| converter.any(node));
            }
            converter.finish()?;
            let tree = out.finish(text.clone(), Dialect::default());
            match tree.subtree(tree.root()).find(|&node| tree.kind(node) == Kind::OPAQUE) {
                Some(unread) => furthest = furthest.max(tree.span(unread)),
                None => return Ok(tree),
            }
        }
    }
    Err(SyntaxError { span: furthest, message: "this cannot be read as C++".into() })
}

/// `code` is `prefix` bytes of context, and then what `text` holds in `span`, and then more context.
/// `out` receives the assumptions about type names.
fn parse(
    mut code: Vec<u8>,
    prefix: usize,
    text: &[u8],
    span: Span,
    out: &mut TreeBuilder,
) -> Result<ConcreteTree, SyntaxError> {
    /// An override can expose another ambiguity inside the same expression.
    const MAX_REPARSE_COUNT: usize = 8;
    let covers_blanks = disguise(&mut code);
    let mut finder = AmbiguityFinder::new(text, out);
    let mut replaced_names = Vec::new();
    let mut reparse_count = 0;
    loop {
        let tree = ConcreteTree::parse(&code, prefix, span);
        let tree = tree.ok_or_else(|| SyntaxError { span, message: "the parser for C++ gave up".into() })?;
        let mut tree = if covers_blanks { tree.trimmed(text) } else { tree };
        let overrides = finder.find_overrides(tree.root());
        if overrides.is_empty() || reparse_count == MAX_REPARSE_COUNT {
            replaced_names.into_iter().for_each(|(name, kind)| tree.restore_name(name, kind));
            return Ok(tree);
        }
        for NameOverride { name, is_type, kind } in overrides {
            let start = prefix + (name.start - span.start) as usize;
            code[start..][..name.range().len()].fill(if is_type { TYPE_PLACEHOLDER } else { VALUE_PLACEHOLDER });
            replaced_names.push((name, kind));
        }
        reparse_count += 1;
    }
}

/// The text of `span`, of the same length, with blanks for what is hidden. It is ASCII, whatever the file's encoding.
fn visible_code(text: &[u8], span: Span, hidden: &[Hidden]) -> Vec<u8> {
    let mut code: Vec<_> = text[span].iter().map(|&byte| if byte.is_ascii() { byte } else { b'_' }).collect();
    for hidden in hidden {
        code[Span::new(hidden.span.start - span.start, hidden.span.end - span.start).range()].fill(HIDDEN);
    }
    code
}

/// Each hole becomes a name. With `ends_holes`, one that is a whole statement ends in `;`.
fn with_names_for_holes(code: &[u8], ends_holes: bool) -> Vec<u8> {
    let mut named = code.to_vec();
    for start in (0..code.len()).filter(|&at| matches!(code[at], HOLE_MARK | LIST_HOLE_MARK)) {
        let end = start + 1 + code[start + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (before, after) = (named[..start].trim_ascii_end(), &code[end..]);
        let next = after.trim_ascii_start();
        let starts_statement = before.last().is_none_or(|last| b";{}):".contains(last))
            || before.ends_with(b"else")
            || before.ends_with(b"do");
        let is_alone = matches!(next.first(), None | Some(b'}' | &LIST_HOLE_MARK))
            || after[..after.len() - next.len()].contains(&b'\n')
            || split_first_word(next).0 == b"else"
            || (code[start] == LIST_HOLE_MARK && !matches!(next.first(), Some(b';' | b',' | b')')));
        named[start] = b'$';
        if ends_holes && starts_statement && is_alone {
            named[end - 1] = b';';
        }
    }
    named
}
