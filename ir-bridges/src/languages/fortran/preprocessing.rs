//! Connects Fortran to the shared preprocessor, which gfortran runs in traditional mode.
//!
//! Fortran ignores case and the preprocessor does not, so a name is a macro only where it is spelled as one. The
//! functions of this module return at once for a file without macros.

use std::cell::OnceCell;
use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::project::CompilerFlags;
use rwc_matcher::term::{Kind, NodeId, Span, Term, Terms, Tree, TreeBuilder};
use rwc_matcher::text::find_line_start;
use rwc_matcher::{Analysis, Document};
use smallvec::SmallVec;

use super::Format;
use super::analysis::files::Name;
use super::kinds::*;
use super::operators::{Level, demand, level};
use super::parser::parse_section;
use super::parser::prescan::is_word_byte;
use super::parser::prescan::line::{Class, FIXED_MARGIN, Lines};
use super::structure::{is_action, keyword};
use crate::kinds::*;
use crate::preprocessor::evaluation_count::EvaluationCount;
use crate::preprocessor::lexing::{Conditional, split_first_word, strip_hash};
use crate::preprocessor::macros::{
    ARGUMENT_PRECEDENCE, Expansion, MacroArgumentUsage, MacroExpander, VisibleMacros, find_enclosing_definition,
};
use crate::preprocessor::{Extent, HostLanguage, OperandUsage, ParameterRole, StatementContext, TranslationUnit};
use crate::print::{Position, Precedence};

pub struct FortranHost;

/// Whether the file, one of its `#include`d files or its command line defines any macro.
pub fn has_macros(document: &Document) -> bool {
    !document.analysis::<MacroSpellings>().by_name.is_empty()
}

/// Whether the file, one of its `#include`d files or its command line defines a macro with the canonical `name`.
pub fn is_macro_name(document: &Document, name: &[u8]) -> bool {
    document.analysis::<MacroSpellings>().by_name.contains_key(name)
}

/// Returns `None` if the document has no macros.
pub fn get_visible_macros<'d, 'a>(document: &'d Document<'a>, site: NodeId) -> Option<VisibleMacros<'d, 'a>> {
    has_macros(document).then_some(VisibleMacros { language: &FortranHost, document, site })
}

/// Returns `None` if the document has no macros.
pub fn create_expander<'d, 'a>(document: &'d Document<'a>, site: NodeId) -> Option<MacroExpander<'d, 'a>> {
    get_visible_macros(document, site).map(MacroExpander::new)
}

/// The definitions of the macro that the source node `node` names or calls.
pub fn find_named_macros(document: &Document, node: NodeId) -> Vec<Arc<Expansion>> {
    get_visible_macros(document, node).map_or(Vec::new(), |macros| macros.find_named_definitions(document.tree(), node))
}

pub fn is_macro_use(document: &Document, node: NodeId) -> bool {
    !find_named_macros(document, node).is_empty()
}

/// The definitions at `site` of all macros whose canonical name is `name`.
pub fn find_macros_in_any_case(document: &Document, site: NodeId, name: &[u8]) -> Vec<Arc<Expansion>> {
    let macros = VisibleMacros { language: &FortranHost, document, site };
    let spellings = document.analysis::<MacroSpellings>();
    spellings.list_spellings(name).iter().flat_map(|spelling| macros.find_definitions(spelling)).collect()
}

/// Whether the document spells the canonical `name` of a macro also in a way that no macro matches.
pub fn has_non_macro_spelling(document: &Document, name: &[u8]) -> bool {
    let tree = document.tree();
    let spellings = document.analysis::<MacroSpellings>();
    let collect_names = || {
        let identifiers = tree.kinds().filter(|&(_, kind)| kind == Kind::ATOM).map(|(node, _)| node);
        let is_ambiguous =
            |&node: &NodeId| spellings.by_name.contains_key(tree.text(node)) && !spellings.contains(tree, node);
        identifiers.filter(is_ambiguous).map(|node| tree.text(node).into()).collect()
    };
    spellings.ambiguous_names.get_or_init(collect_names).contains(name)
}

/// Whether no header defines a macro with the canonical `name`.
pub fn is_defined_only_in_file(document: &Document, name: &[u8]) -> bool {
    let unit = TranslationUnit::of(&FortranHost, document, Extent::Project);
    let spellings = document.analysis::<MacroSpellings>();
    spellings.list_spellings(name).iter().all(|spelling| unit.list_defining_headers(spelling).is_empty())
}

pub fn get_argument_usage(document: &Document, node: NodeId) -> MacroArgumentUsage {
    get_visible_macros(document, node).map(MacroArgumentUsage::of).unwrap_or_default()
}

/// The precedence of `term` at `site` after expansion. For example, `N` is a sum after `#define N 1+2`.
pub fn get_expanded_precedence(document: &Document, site: NodeId, term: Term) -> Precedence {
    match create_expander(document, site) {
        Some(expander) => expander.get_precedence(term, find_enclosing_definition(document, site)),
        None => level(document.terms.kind(term)).into(),
    }
}

/// What the parent at `position` does with its child, after expansion at `site`.
pub fn get_operand_usage(document: &Document, site: NodeId, position: Position) -> OperandUsage {
    match create_expander(document, site) {
        Some(expander) => expander.get_operand_usage(position),
        None => FortranHost.get_operand_usage(&document.terms, position),
    }
}

impl From<Level> for Precedence {
    fn from(level: Level) -> Precedence {
        if level == Level::Primary { Precedence::TIGHTEST } else { Precedence(ARGUMENT_PRECEDENCE.0 + level as u8) }
    }
}

/// Relates the canonical names by which Fortran's analyses ask to the spellings by which macros are defined.
#[derive(Default)]
struct MacroSpellings {
    by_name: FxHashMap<Name, SmallVec<[Name; 1]>>,
    /// The canonical names for which [`has_non_macro_spelling`] is true.
    ambiguous_names: OnceCell<FxHashSet<Name>>,
}

impl Analysis for MacroSpellings {
    fn compute(document: &Document) -> MacroSpellings {
        let mut result = MacroSpellings::default();
        if !may_use_macros(document) {
            return result;
        }
        for spelling in TranslationUnit::of(&FortranHost, document, Extent::Project).list_macro_names() {
            let spellings = result.by_name.entry(spelling.to_ascii_lowercase().into()).or_default();
            if !spellings.iter().any(|known| **known == *spelling) {
                spellings.push(spelling.into());
            }
        }
        result
    }
}

impl MacroSpellings {
    fn list_spellings(&self, name: &[u8]) -> &[Name] {
        self.by_name.get(name).map_or(&[], SmallVec::as_slice)
    }

    fn contains(&self, tree: &Tree, name: NodeId) -> bool {
        self.list_spellings(tree.text(name)).iter().any(|spelling| **spelling == tree.source()[tree.span(name)])
    }
}

/// A file without directives can get macros only from its command line, and only if its flags or its extension make a
/// compiler preprocess it.
fn may_use_macros(document: &Document) -> bool {
    let extension = document.path.extension().unwrap_or_default().as_encoded_bytes();
    let has_preprocessed_extension = extension.starts_with(b"F") || extension == b"fpp";
    let is_preprocessed =
        |flags: &CompilerFlags| super::flags::is_preprocessed(flags).unwrap_or(has_preprocessed_extension);
    !FortranHost.find_directives(document.tree().source()).is_empty()
        || document.project.get_toolchain().get_flags(document.path).as_deref().is_some_and(is_preprocessed)
}

impl HostLanguage for FortranHost {
    fn get_name(&self) -> &'static str {
        "fortran"
    }

    fn has_system_headers(&self) -> bool {
        false
    }

    fn has_case_insensitive_names(&self) -> bool {
        true
    }

    fn find_directives(&self, text: &[u8]) -> Vec<Span> {
        let mut directives = Vec::new();
        let mut offset = 0;
        while let Some(distance) = text[offset..].find_byte(b'#') {
            let line_start = find_line_start(text, (offset + distance) as u32);
            let Some(line) = Lines::from(text, Format::FREE, line_start as usize).next() else { break };
            offset = line.span.end as usize;
            if let Class::Preprocessor { start } = line.class {
                let directive = Span::new(start, line.span.end);
                // An included file has no source form of its own, so only the text can tell a `#` in column 6 from a
                // continuation mark.
                let may_be_continuation = (start - line_start) as usize == FIXED_MARGIN - 1;
                if text[directive].starts_with(b"#") && (!may_be_continuation || has_known_keyword(&text[directive])) {
                    directives.push(directive);
                }
            }
        }
        directives
    }

    fn find_include_statements(&self, text: &[u8]) -> Vec<(Span, Span)> {
        let find_in_line = |line: &[u8]| {
            let line_start = text.element_offset(line.first()?)? as u32;
            let (statement, name) = find_include_statement(line)?;
            Some((statement.shifted(line_start), name.shifted(line_start)))
        };
        text.lines().filter_map(find_in_line).collect()
    }

    fn parse_definition(&self, directive: &[u8]) -> Option<Tree> {
        let mut builder = TreeBuilder::default();
        parse_section(directive, Span::from(0..directive.len()), Format::FREE, &Pragmas::default(), &mut builder)
            .ok()?;
        Some(builder.finish(Arc::new(directive.to_vec()), Format::FREE.into()))
    }

    fn get_precedence(&self, kind: Kind) -> Precedence {
        level(kind).into()
    }

    fn get_operand_usage(&self, terms: &Terms, position: Position) -> OperandUsage {
        let kind = terms.kind(position.parent);
        let is_operation = level(kind) < Level::Primary;
        OperandUsage {
            required_precedence: if is_operation { demand(kind, position.index).into() } else { Precedence::LOOSEST },
            is_exposed: is_operation,
            requires_lvalue: requires_lvalue(terms, position),
            evaluation_count: count_evaluations(terms, position),
            statement_context: StatementContext::Inherited,
        }
    }

    fn is_lvalue(&self, kind: Kind) -> bool {
        matches!(kind, Kind::ATOM | CALL | COINDEXED | Kind::OPAQUE)
    }

    fn ends_in_last_child(&self, kind: Kind) -> bool {
        matches!(kind, Kind::BLOCK | Kind::STATEMENT | MACRO_STATEMENT)
    }

    /// A logical `if` accepts one action statement, other than another `if`.
    fn is_multiple_statements(&self, terms: &Terms, body: Term) -> bool {
        let is_accepted = |statement| is_action(terms, statement) && terms.kind(statement) != BRANCH;
        terms.kind(body) == Kind::BLOCK && !matches!(terms.children(body)[..], [only] if is_accepted(only))
    }

    fn substitutes_in_literal(&self, definition: &Tree, parameter: &[u8]) -> bool {
        let has_parameter = |literal: &[u8]| {
            literal.split(|&byte| !is_word_byte(byte)).any(|word| word.eq_ignore_ascii_case(parameter))
        };
        definition
            .kinds()
            .any(|(node, kind)| kind == STRING && has_parameter(&definition.source()[definition.span(node)]))
    }

    /// In traditional mode, an empty comment between two words pastes them. Other compilers use `##`.
    fn get_parameter_role(&self, definition: &Tree, parameter: NodeId) -> ParameterRole {
        let span = definition.span(parameter).range();
        let before = &definition.source()[..span.start];
        let after = &definition.source()[span.end..];
        let is_word = |byte: Option<&u8>| byte.is_some_and(|&byte| is_word_byte(byte));
        let has_paste_operator =
            before.trim_ascii_end().ends_with(b"##") || after.trim_ascii_start().starts_with(b"##");
        let has_empty_comment = before.strip_suffix(b"/**/").is_some_and(|rest| is_word(rest.last()))
            || after.strip_prefix(b"/**/").is_some_and(|rest| is_word(rest.first()));
        if has_paste_operator || has_empty_comment { ParameterRole::Pasted } else { ParameterRole::Code }
    }
}

/// An `include` line has no label and no continuation. Returns its span from the keyword on, and that of the file name.
fn find_include_statement(line: &[u8]) -> Option<(Span, Span)> {
    const KEYWORD: &[u8] = b"include";
    let statement = line.trim_ascii_start();
    let (_, operand) =
        statement.split_at_checked(KEYWORD.len()).filter(|(word, _)| word.eq_ignore_ascii_case(KEYWORD))?;
    let [quote @ (b'"' | b'\''), rest @ ..] = operand.trim_ascii_start() else { return None };
    let name_start = line.len() - rest.len();
    let name = Span::from(name_start..name_start + rest.find_byte(*quote)?);
    Some((Span::from(line.len() - statement.len()..line.len()), name))
}

fn has_known_keyword(directive: &[u8]) -> bool {
    let directive = strip_hash(directive);
    matches!(split_first_word(directive).0, b"define" | b"undef" | b"include") || Conditional::of(directive).is_some()
}

fn requires_lvalue(terms: &Terms, Position { parent, index, .. }: Position) -> bool {
    match (terms.kind(parent), index) {
        (ASSIGN | POINTER_ASSIGN | COUNTED_LOOP | COUNTER, AnyDefinition::VARIABLE) => true,
        (IO, IO::ITEMS_START..) => matches!(keyword(terms, parent), b"read" | b"accept" | b"decode"),
        (COMMAND, COMMAND::ARGUMENTS_START..) => {
            matches!(keyword(terms, parent), b"allocate" | b"deallocate" | b"nullify")
        }
        _ => false,
    }
}

fn count_evaluations(terms: &Terms, Position { parent, index, .. }: Position) -> EvaluationCount {
    match (terms.kind(parent), index) {
        (COUNTED_LOOP, COUNTED_LOOP::BODY) | (WHILE_LOOP | ENDLESS_LOOP | CONCURRENT_LOOP, _) => EvaluationCount::MANY,
        (IMPLIED_LOOP, _) if index + 1 < terms.children(parent).len() => EvaluationCount::MANY,
        _ => EvaluationCount::ONCE,
    }
}
