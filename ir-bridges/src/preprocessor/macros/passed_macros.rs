//! Macros that are passed by name to another macro, which calls them: `LIST(DECLARE)` after `#define LIST(X) X(a) X(b)`.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use rwc_matcher::term::{Kind, NodeId, Term};
use rwc_matcher::{Analysis, Document};

use super::definition::find_parameter_in_source;
use super::summary::{MacroSummary, PRIMARY_PRECEDENCE};
use super::{Expansion, MacroExpander, VisibleMacros, find_enclosing_definition};
use crate::kinds::{CALL, MACRO_DEFINITION};
use crate::preprocessor::lexing::{is_word_byte, measure_blanks, measure_literal, split_first_word};
use crate::preprocessor::{MainFile, OperandUsage};
use crate::print::Position;

/// An argument that is the name of a function-like macro.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct PassedMacro {
    pub argument_index: usize,
    pub name: Box<[u8]>,
}

pub(super) struct ParameterBinding {
    pub parameter: Box<[u8]>,
    pub macro_name: Box<[u8]>,
}

pub(super) fn bind_parameters(definition: &Expansion, passed: &[PassedMacro]) -> Vec<ParameterBinding> {
    let bind_parameter = |passed: &PassedMacro| {
        let parameter = definition.parameters.as_ref()?.get(passed.argument_index)?;
        Some(ParameterBinding { parameter: parameter[..].into(), macro_name: passed.name.clone() })
    };
    passed.iter().filter_map(bind_parameter).collect()
}

impl MacroExpander<'_, '_> {
    /// The summary of the macro `callee` for the arguments of `call`.
    pub(super) fn find_call_summary(&self, call: Term, callee: Term) -> Option<Rc<MacroSummary>> {
        let spelling = self.get_spelling(callee)?;
        let summary = self.find_summary(spelling)?;
        if !summary.calls_parameter {
            return Some(summary);
        }
        let describe_argument = |(argument_index, &argument): (usize, &Term)| {
            Some(PassedMacro { argument_index, name: self.find_function_like_name(argument)?.into() })
        };
        let arguments = CALL::get_arguments(self.terms, call);
        let passed: Vec<_> = arguments.iter().enumerate().filter_map(describe_argument).collect();
        self.find_specialized_summary(spelling, &passed)
    }

    /// Whether `argument`, at `position`, is a function-like macro that the enclosing macro may call.
    pub fn is_called_argument(&self, position: Position, argument: Term) -> bool {
        self.terms.kind(argument) == Kind::ATOM
            && self.calls_parameter(position.first)
            && self.find_function_like_name(argument).is_some()
    }

    /// Whether the identifier `name` is a callee, or an argument of a macro that calls a parameter.
    pub(super) fn may_be_called(&self, name: NodeId) -> bool {
        Position::of(self.terms.tree(), name).is_some_and(|position| {
            self.terms.kind(position.parent) == CALL
                && (position.index == CALL::CALLEE || self.calls_parameter(position.first))
        })
    }

    fn calls_parameter(&self, callee: Term) -> bool {
        self.get_spelling(callee)
            .and_then(|name| self.find_summary(name))
            .is_some_and(|summary| summary.calls_parameter)
    }

    fn find_function_like_name(&self, term: Term) -> Option<&[u8]> {
        self.get_spelling(term)
            .filter(|name| self.find_summary(name).is_some_and(|summary| summary.parameters.is_some()))
    }

    /// Returns `None` unless the callee at `position` is a parameter of the `#define` around the site.
    pub(super) fn find_parameter_call_usage(&self, position: Position) -> Option<OperandUsage> {
        if !std::ptr::addr_eq(self.terms, &self.macros.document.terms) || self.terms.kind(position.first) != Kind::ATOM
        {
            return None;
        }
        let passed = find_passed_names(self.macros, self.terms.text(position.first)?)?;
        let usages = passed.names.iter().filter_map(|name| self.find_summary(name)?.get_argument_usage(position.index));
        let function_usage = self.macros.language.get_operand_usage(self.terms, position);
        let mut usage = usages.fold(function_usage, OperandUsage::merge_alternative);
        if !passed.is_complete {
            usage.required_precedence = PRIMARY_PRECEDENCE;
        }
        Some(usage)
    }
}

/// The names that the uses of a macro in the main file pass for one parameter.
pub(super) struct PassedNames {
    pub names: Vec<Box<[u8]>>,
    /// False if the parameter may also receive another macro.
    is_complete: bool,
}

/// By the node of the `#define`, and the index of the parameter.
#[derive(Default)]
struct PassedNameCache(RefCell<FxHashMap<(NodeId, usize), Rc<PassedNames>>>);

impl Analysis for PassedNameCache {
    fn compute(_: &Document) -> PassedNameCache {
        PassedNameCache::default()
    }
}

/// Returns `None` unless the `#define` around `macros.site` has a parameter with the canonical name `parameter`.
pub(super) fn find_passed_names(macros: VisibleMacros, parameter: &[u8]) -> Option<Rc<PassedNames>> {
    let tree = macros.document.tree();
    let definition = find_enclosing_definition(macros.document, macros.site)?;
    let parameter_index = find_parameter_in_source(macros.language, tree, definition, parameter)?;
    let macro_name = MACRO_DEFINITION::get_name(tree, definition)?;
    let cache = macros.document.analysis::<PassedNameCache>();
    let mut entries = cache.0.borrow_mut();
    let collect = || Rc::new(collect_passed_names(macros, macro_name, parameter_index));
    Some(entries.entry((definition, parameter_index)).or_insert_with(collect).clone())
}

/// Searches the text and not the tree, because the sections that use the macro may not have been parsed.
fn collect_passed_names(macros: VisibleMacros, macro_name: NodeId, parameter_index: usize) -> PassedNames {
    let tree = macros.document.tree();
    let text = tree.source();
    let name_span = tree.span(macro_name).range();
    let main_file = MainFile::of(macros.language, macros.document);
    let extension = macros.document.path.extension().unwrap_or_default().as_encoded_bytes();
    let is_header = matches!(extension, [b'h' | b'H', ..] | b"inc" | b"def");
    let mut passed = PassedNames { names: Vec::new(), is_complete: !is_header };
    for start in memchr::memmem::find_iter(text, &text[name_span.clone()]).filter(|&start| start != name_span.start) {
        let rest = &text[start + name_span.len()..];
        if text[..start].last().into_iter().chain(rest.first()).any(|&byte| is_word_byte(byte)) {
            continue;
        }
        let name =
            find_argument_text(rest, parameter_index).map(|argument| split_first_word(argument.trim_ascii_start()).0);
        // In another definition, the name may be a parameter.
        let may_be_parameter =
            |name| main_file.header.index.is_in_directive(start as u32) && macros.find_definitions(name).is_empty();
        passed.is_complete &= name.is_some_and(|name| !may_be_parameter(name));
        passed.names.extend(name.map(Box::from));
    }
    passed.names.sort_unstable();
    passed.names.dedup();
    passed.is_complete &= !passed.names.is_empty();
    passed
}

/// The text from the start of the argument at `argument_index`, if `text` starts with an argument list that has one.
fn find_argument_text(text: &[u8], argument_index: usize) -> Option<&[u8]> {
    let mut rest = text[measure_blanks(text)..].trim_ascii_start().strip_prefix(b"(")?;
    let mut comma_count = 0;
    let mut depth = 0_usize;
    while comma_count < argument_index {
        match rest.first()? {
            b'(' => depth += 1,
            b')' => depth = depth.checked_sub(1)?,
            b',' if depth == 0 => comma_count += 1,
            _ => {}
        }
        rest = &rest[measure_literal(rest).max(1)..];
    }
    Some(rest)
}
