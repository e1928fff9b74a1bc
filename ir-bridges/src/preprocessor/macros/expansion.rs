//! The properties of expressions after the visible macros are expanded through any number of levels: precedence,
//! assignability and evaluation counts.

use std::cell::{OnceCell, RefCell};
use std::iter::successors;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use rwc_matcher::term::{Flags, Kind, NodeId, Term, Terms};
use rwc_matcher::{Analysis, Document, ensure_sufficient_stack};

use super::definition::find_parameter_in_source;
use super::passed_macros::{ParameterBinding, PassedMacro};
use super::summary::{ARGUMENT_PRECEDENCE, MacroSummary, PRIMARY_PRECEDENCE};
use super::{Expansion, VisibleMacros};
use crate::kinds::{CALL, MEMBER};
use crate::preprocessor::{MainFile, OperandUsage};
use crate::print::{Position, Precedence};

/// Answers questions about terms that are printed at one source node. No expanded text is ever built.
pub struct MacroExpander<'e, 'a> {
    pub macros: VisibleMacros<'e, 'a>,
    /// The terms of the document, or those of a definition while it is summarized.
    pub(super) terms: &'e Terms<'e>,
    pub(super) cache: Rc<ExpansionCache>,
    pub(super) region: OnceCell<Region>,
    /// The parameters of the summarized definition that are macros.
    pub(super) bindings: Vec<ParameterBinding>,
}

/// A part of the main file throughout which the same macros are visible.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Region {
    /// The code after this number of directives.
    AfterDirectives(usize),
    /// The bodies of all macros. They see later definitions as well as earlier ones, so their position hardly matters.
    MacroBodies,
}

#[derive(Default)]
pub(super) struct ExpansionCache {
    pub summaries: RefCell<FxHashMap<SummaryKey, Option<Rc<MacroSummary>>>>,
    /// Without this cache, a long chain of operators would take quadratic time.
    precedences: RefCell<FxHashMap<PrecedenceKey, Precedence>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct SummaryKey {
    pub first_definition: *const Expansion,
    pub definition_count: usize,
    /// The macros that the definitions use may be redefined between two regions.
    pub region: Region,
    pub passed: Vec<PassedMacro>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PrecedenceKey {
    term: Term,
    enclosing_definition: Option<NodeId>,
    region: Region,
}

impl Analysis for ExpansionCache {
    fn compute(_: &Document) -> ExpansionCache {
        ExpansionCache::default()
    }
}

impl<'e, 'a> MacroExpander<'e, 'a> {
    pub fn new(macros: VisibleMacros<'e, 'a>) -> MacroExpander<'e, 'a> {
        let document = macros.document;
        MacroExpander {
            macros,
            terms: &document.terms,
            cache: document.analysis(),
            region: OnceCell::new(),
            bindings: Vec::new(),
        }
    }

    /// The lowest precedence that `term` may have. The parameters of `enclosing_definition` may be any argument.
    pub fn get_precedence(&self, term: Term, enclosing_definition: Option<NodeId>) -> Precedence {
        let children = self.terms.children(term);
        let is_cached = !children.is_empty() && std::ptr::addr_eq(self.terms, &self.macros.document.terms);
        let key = is_cached.then(|| PrecedenceKey { term, enclosing_definition, region: self.get_region() });
        if let Some(known) = key.and_then(|key| self.cache.precedences.borrow().get(&key).copied()) {
            return known;
        }
        let mut precedence = self.get_root_precedence(term, enclosing_definition);
        for (index, &child) in children.iter().enumerate() {
            let position = Position { parent: term, first: children[0], index };
            let usage = self.get_operand_usage(position);
            if !usage.is_exposed || self.terms.flags(child).contains(Flags::PARENTHESISED) {
                continue;
            }
            let child_precedence = ensure_sufficient_stack(|| self.get_precedence(child, enclosing_definition));
            let gets_parentheses = child_precedence < usage.required_precedence && self.is_new_operand(position, child);
            if !gets_parentheses {
                precedence = precedence.min(child_precedence);
            }
        }
        if let Some(key) = key {
            self.cache.precedences.borrow_mut().insert(key, precedence);
        }
        precedence
    }

    /// The precedence of `term` without regard to its operands.
    pub fn get_root_precedence(&self, term: Term, enclosing_definition: Option<NodeId>) -> Precedence {
        if enclosing_definition.is_some_and(|definition| self.is_parameter_of(definition, term)) {
            return ARGUMENT_PRECEDENCE;
        }
        match self.find_invoked_summary(term) {
            Some(summary) => summary.precedence,
            None => self.macros.language.get_precedence(self.terms.kind(term)),
        }
    }

    /// What the parent does with the child at `position`. For a macro's argument, that is what the expansion does.
    pub fn get_operand_usage(&self, position: Position) -> OperandUsage {
        self.find_argument_usage(position)
            .unwrap_or_else(|| self.macros.language.get_operand_usage(self.terms, position))
    }

    /// Returns `None` unless the child at `position` is an argument of a visible macro.
    pub fn find_argument_usage(&self, position: Position) -> Option<OperandUsage> {
        let Position { parent, first, index } = position;
        if self.terms.kind(parent) != CALL || index == CALL::CALLEE {
            return None;
        }
        self.find_parameter_call_usage(position)
            .or_else(|| self.find_call_summary(parent, first)?.get_argument_usage(index))
    }

    /// The precedence that the macro argument at `position` needs, in the macro's body and around the macro's use.
    /// Returns `None` if it is not an argument of a visible macro.
    pub fn find_argument_precedence(&self, position: Position) -> Option<Precedence> {
        let usage = self.find_argument_usage(position)?;
        if !usage.is_exposed {
            return Some(usage.required_precedence);
        }
        let find_enclosing_use = |inner: &Position| {
            self.find_argument_usage(*inner).filter(|usage| usage.is_exposed)?;
            self.find_unparenthesised_position(inner.parent.source()?)
        };
        let call = self.terms.origin(position.parent).and_then(|call| self.find_unparenthesised_position(call));
        let contexts = successors(call, find_enclosing_use);
        let requirements = contexts.map(|context| self.get_operand_usage(context).required_precedence);
        Some(requirements.fold(usage.required_precedence, Precedence::max))
    }

    /// Whether `call` invokes a macro that lacks parentheses around its body or around one of its parameters.
    pub fn may_need_parentheses(&self, call: Term) -> bool {
        self.find_invoked_summary(call).is_some_and(|summary| {
            let mut parameters = summary.parameters.iter().flatten();
            summary.precedence < PRIMARY_PRECEDENCE
                || parameters.any(|usage| usage.required_precedence > ARGUMENT_PRECEDENCE)
        })
    }

    /// The object of which `term` selects a member, or else `term` itself.
    pub fn get_base_object(&self, mut term: Term) -> Term {
        while self.terms.kind(term) == MEMBER {
            term = MEMBER::get_object(self.terms, term);
        }
        term
    }

    pub fn is_lvalue(&self, term: Term) -> bool {
        let base = self.get_base_object(term);
        match self.find_invoked_summary(base) {
            Some(summary) => summary.is_lvalue,
            None => self.macros.language.is_lvalue(self.terms.kind(base)),
        }
    }

    /// Whether the source assigns to `node` or to one of its members, or takes its address.
    pub fn is_used_as_lvalue(&self, node: NodeId) -> bool {
        let tree = self.terms.tree();
        let selection = tree.ancestors(node).take_while(|&parent| tree.kind(parent) == MEMBER).last().unwrap_or(node);
        Position::of(tree, selection).is_some_and(|position| self.get_operand_usage(position).requires_lvalue)
    }

    /// The summary of the macro that replaces all of `term`.
    pub(super) fn find_invoked_summary(&self, term: Term) -> Option<Rc<MacroSummary>> {
        let is_call = self.terms.kind(term) == CALL;
        let summary = match is_call {
            true => self.find_call_summary(term, CALL::get_callee(self.terms, term)),
            false => self.find_summary(self.get_spelling(term)?),
        };
        summary.filter(|summary| summary.parameters.is_some() == is_call)
    }

    pub(super) fn get_spelling(&self, term: Term) -> Option<&[u8]> {
        let spelling = self.macros.language.get_term_spelling(self.terms, term)?;
        let binding = self.bindings.iter().find(|binding| self.terms.text(term) == Some(&binding.parameter));
        Some(binding.map_or(spelling, |binding| &binding.macro_name))
    }

    pub(super) fn get_region(&self) -> Region {
        *self.region.get_or_init(|| {
            let VisibleMacros { language, document, site } = self.macros;
            let index = &MainFile::of(language, document).header.index;
            let offset = document.tree().span(site).start;
            if index.is_in_directive(offset) {
                return Region::MacroBodies;
            }
            Region::AfterDirectives(index.count_directives_before(offset))
        })
    }

    pub(super) fn find_unparenthesised_position(&self, node: NodeId) -> Option<Position> {
        let tree = self.terms.tree();
        if tree.flags(node).contains(Flags::PARENTHESISED) { None } else { Position::of(tree, node) }
    }

    fn is_parameter_of(&self, definition: NodeId, term: Term) -> bool {
        let name = self.terms.text(term).filter(|_| self.terms.kind(term) == Kind::ATOM);
        name.is_some_and(|name| {
            find_parameter_in_source(self.macros.language, self.terms.tree(), definition, name).is_some()
        })
    }

    /// Whether a rule has moved `child` to `position`. The printer adds parentheses only to such an operand.
    fn is_new_operand(&self, position: Position, child: Term) -> bool {
        let original = child.source().and_then(|node| Position::of(self.terms.tree(), node));
        let keeps_role = original.is_some_and(|original| {
            original.index == position.index && self.terms.kind(original.parent) == self.terms.kind(position.parent)
        });
        position.parent.source().is_none() && !keeps_role
    }
}
