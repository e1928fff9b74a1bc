//! The [`Notation`] of C and C++.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::{UnsupportedEnsure, Violation};
use rwc_matcher::edit::{Edit, Patch};
use rwc_matcher::term::{Category, Flags, Kind, MacroRole, NodeId, Term, Terms, Tree};

use super::{argument_lists, declarations, declarators, includes, macro_roles, repair, templates};
use crate::languages::c_family::cpp_kinds::{QUALIFIED_NAME, TEMPLATE_FUNCTION, TEMPLATE_TYPE, is_cpp};
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::{create_expander, get_translation_unit};
use crate::languages::c_family::{C, CONDITIONS, precedence};
use crate::preprocessor::Extent;
use crate::preprocessor::conditions::resolve_conditionals;
use crate::preprocessor::macros::find_enclosing_definition;
use crate::print::c_like::{self, POSTFIX};
use crate::print::{
    BreakContext, EditedTree, JoinPolicy, LineBreak, Notation, Position, PragmaStyle, Precedence, Spelling,
    TermPrecedence,
};

impl Notation for C {
    fn token_len(&self, text: &[u8]) -> usize {
        c_like::get_token_length(text, templates::OPERATORS)
    }

    /// Directly after the name in `#define NAME`, a `(` would start a parameter list.
    fn needs_blank_before(&self, document: &Document, node: NodeId) -> bool {
        let tree = document.tree();
        find_enclosing_definition(document, node).is_some_and(|definition| {
            // Nodes are stored in postorder, so an absent parameter list directly follows the name.
            let name = NodeId(*tree.extent(definition).start());
            let parameters = NodeId(name.0 + 1);
            node > parameters && tree.kind(parameters) == Kind::NONE && tree.span(name).end == tree.span(node).start
        })
    }

    fn find_required_macro_role<'t>(&self, terms: &'t Terms, term: Term) -> Option<(&'t [u8], MacroRole)> {
        macro_roles::find_required_macro_role(terms, term)
    }

    fn template(&self, kind: Kind) -> Option<&'static str> {
        templates::get_template(kind)
    }

    fn is_qualified_name(&self, kind: Kind) -> bool {
        kind == QUALIFIED_NAME
    }

    fn is_template_id(&self, kind: Kind) -> bool {
        matches!(kind, TEMPLATE_FUNCTION | TEMPLATE_TYPE)
    }

    fn separator(&self, kind: Kind) -> &'static str {
        templates::get_separator(kind)
    }

    fn spell_terms(&self, document: &Document, terms: &[Term], join_policy: JoinPolicy) -> Option<Spelling> {
        declarations::spell_terms(&document.terms, terms, join_policy)
    }

    fn repair_term(&self, edited: &mut EditedTree, location: NodeId, term: Term) -> Term {
        repair::repair_term(edited, location, term)
    }

    fn can_replace_in_place(&self, document: &Document, position: Position, old: NodeId, new: Term) -> bool {
        let terms = &document.terms;
        let parent_kind = terms.kind(position.parent);
        let is_passed_macro = || create_expander(document, old).is_called_argument(position, new);
        if parent_kind == CALL && (position.index == CALL::CALLEE || is_passed_macro()) {
            // If a new macro is called, the call or its arguments can need parentheses.
            return !create_expander(document, old).may_need_parentheses(position.parent);
        }
        // A derived type surrounds the declared name, except in an expression, which declares none.
        !declarators::is_derived(terms.kind(new)) || terms.signature().category(parent_kind) == Category::Expression
    }

    fn lacks_terminator(&self, document: &Document, statement: NodeId) -> bool {
        let tree = document.tree();
        let span = tree.span(statement);
        let last_byte = tree.source()[span].last();
        let is_statement = document.terms.signature().category(tree.kind(statement)) == Category::Statement;
        if !is_statement || matches!(last_byte, Some(b';' | b':') | None) {
            return false;
        }
        let is_loop_initializer = tree.parent(statement).is_some_and(|parent| match tree.kind(parent) {
            FOR_LOOP => tree.flags(statement).contains(Flags::UNTERMINATED),
            kind => kind == DECLARATIONS && tree.next_sibling(statement).is_none(),
        });
        let ends_macro = || {
            find_enclosing_definition(document, statement)
                .is_some_and(|definition| tree.span(definition).end == span.end)
        };
        is_loop_initializer || (last_byte != Some(&b'}') && ends_macro())
    }

    fn omits_terminator(&self, document: &Document, position: Position) -> bool {
        document.terms.kind(position.parent) == FOR_LOOP && position.index == FOR_LOOP::START
    }

    fn get_precedence(&self, document: &Document, location: NodeId, term: Term) -> TermPrecedence {
        let expander = create_expander(document, location);
        let expanded = if argument_lists::ends_enclosing_argument(&expander, term) {
            Precedence::LOOSEST
        } else {
            expander.get_precedence(term, find_enclosing_definition(document, location))
        };
        TermPrecedence { written: precedence::precedence(document.terms.kind(term)), expanded }
    }

    fn get_required_precedence(
        &self,
        document: &Document,
        location: NodeId,
        position: Position,
        child: Term,
    ) -> Precedence {
        let terms = &document.terms;
        let is_operand = terms.signature().category(terms.kind(child)) == Category::Expression
            && matches!(get_slot_category(terms, position), Category::Expression | Category::Any);
        if !is_operand {
            return Precedence::LOOSEST;
        }
        // `(name)-x` is parsed as a subtraction where `name` cannot be resolved, as in a macro or a template.
        let is_ambiguous_cast = terms.kind(position.parent) == CAST
            && terms.kind(position.first) == Kind::ATOM
            && matches!(terms.kind(child), NEGATE | POSITIVE);
        if is_ambiguous_cast && (is_cpp(terms) || find_enclosing_definition(document, location).is_some()) {
            return POSTFIX;
        }
        argument_lists::get_required_precedence(&create_expander(document, location), position, child)
    }

    fn is_directive(&self, document: &Document, term: Term) -> bool {
        match document.terms.kind(term) {
            PRAGMA | Kind::STANDALONE => !document.terms.flags(term).contains(PRAGMA_OPERATOR),
            kind => matches!(kind, Kind::KEY | INCLUDE | DIRECTIVE | MACRO_DEFINITION),
        }
    }

    fn get_pragma_style(&self, document: &Document, location: NodeId, pragma: Term) -> PragmaStyle {
        let is_operator = document.terms.flags(pragma).contains(PRAGMA_OPERATOR)
            || find_enclosing_definition(document, location).is_some();
        if is_operator { PragmaStyle::Operator } else { PragmaStyle::Directive }
    }

    fn convert_comment_for_directive(&self, comment: &[u8]) -> Option<Vec<u8>> {
        comment.strip_prefix(b"//").map(|text| [b"/*", text, b" */"].concat())
    }

    fn get_line_break<'t>(&self, _: &Document, context: BreakContext, indentation: &'t [u8]) -> LineBreak<'t> {
        LineBreak { before: if context.in_directive { b" \\" } else { b"" }, after: indentation.into() }
    }

    fn compute_whole_file_patches(&self, document: &Document, edit: &Edit) -> Option<Vec<Patch>> {
        let terms = &document.terms;
        let [result] = edit.result[..] else { return None };
        if terms.kind(result) != SETTLE_CONDITIONALS || edit.range.first != document.tree().root() {
            return None;
        }
        let macro_name = terms.text(*terms.children(result).first()?)?;
        Some(resolve_conditionals(&get_translation_unit(document, Extent::Project), macro_name))
    }

    fn ensure_fragment(
        &self,
        document: &Document,
        fragment: &Tree,
        locations: &[NodeId],
    ) -> Result<Vec<Patch>, Violation> {
        if document.tree().dialect() == CONDITIONS {
            return Err(Violation::UnsupportedEnsure { cause: UnsupportedEnsure::InCondition });
        }
        includes::ensure_includes(document, fragment, locations[0])
            .map_err(|cause| Violation::UnsupportedEnsure { cause })
    }
}

fn get_slot_category(terms: &Terms, position: Position) -> Category {
    let slot = terms.signature().info(terms.kind(position.parent)).and_then(|info| info.slot(position.index));
    slot.map_or(Category::Any, |slot| slot.category)
}
