//! What the generic checks need to know about C and C++.

use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use rwc_matcher::Document;
use rwc_matcher::term::{Category, Kind, NodeId, Span, Terms, Tree};

use crate::languages::c_family::analysis::headers::find_header_mentions;
use crate::languages::c_family::cpp_kinds::RANGE_FOR;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::{create_expander, get_argument_usage, get_translation_unit};
use crate::languages::c_family::{C, CONDITIONS};
use crate::preprocessor::Extent;
use crate::preprocessor::evaluation_count::EvaluationCount;
use crate::print::{EditTrace, FileEdits, Position};
use crate::validate::detached_pragma::PragmaRules;
use crate::validate::duplicate_evaluation::EvaluationRules;
use crate::validate::jump_target_change::JumpRules;
use crate::validate::macro_precedence::PrecedenceRules;
use crate::validate::names::NameRules;
use crate::validate::{EditContext, OutputContext};

impl EvaluationRules for C {
    fn count_evaluations(document: &Document, location: NodeId, position: Position) -> EvaluationCount {
        create_expander(document, location).get_operand_usage(position).evaluation_count
    }
}

impl PrecedenceRules for C {
    fn is_regrouped(document: &Document, operand: NodeId) -> bool {
        let tree = document.tree();
        // A branch of an `#if` requires a high precedence only as a precaution.
        let is_alternative = tree.parent(operand).is_some_and(|parent| tree.kind(parent) == ALTERNATIVES);
        !is_alternative && create_expander(document, operand).is_regrouped(operand)
    }
}

impl JumpRules for C {
    fn is_jump_target(jump_kind: Kind, kind: Kind) -> bool {
        C::is_loop(kind) || (jump_kind == BREAK && kind == SWITCH)
    }
}

impl PragmaRules for C {
    const STANDALONE_KEYWORDS: &str = "diagnostic warning error message STDC pack push_macro pop_macro region endregion \
        mark scop endscop once weak visibility push_options pop_options optimize target poison system_header comment \
        redefine_extname intrinsic function ident attribute";

    fn is_loop(kind: Kind) -> bool {
        matches!(kind, FOR_LOOP | WHILE_LOOP | DO_LOOP | RANGE_FOR | MACRO_LOOP)
    }

    fn applies_to_statement(tree: &Tree, pragma: NodeId, code: NodeId) -> bool {
        let is_statement = match tree.kind(code) {
            ROUTINE => tree.children_reversed(code).next().is_some_and(|body| tree.kind(body) != Kind::NONE),
            LABEL | CASE | DEFAULT | INCLUDE | DIRECTIVE | MACRO_DEFINITION | Kind::STANDALONE => false,
            _ => tree.parent(pragma).is_some_and(|list| matches!(tree.kind(list), Kind::BLOCK | Kind::BODY)),
        };
        is_statement && !has_blank_line_between(tree, pragma, code)
    }
}

fn has_blank_line_between(tree: &Tree, pragma: NodeId, code: NodeId) -> bool {
    let start = tree.span(pragma).end;
    let gap = &tree.source()[Span::new(start, tree.span(code).start.max(start))];
    gap.lines_with_terminator().skip(1).any(|line| line.ends_with(b"\n") && line.trim_ascii().is_empty())
}

impl NameRules for C {
    fn may_change_declarations(context: &EditContext) -> bool {
        let tree = context.document.tree();
        !replaces_only_expressions(context.document, context.edits, tree.span(tree.root()))
    }

    /// Most edits replace an expression by one that consists of its own operands and of names that the section does
    /// not declare. Detecting that is much faster than resolving each name.
    fn may_change_local_names(context: &OutputContext) -> bool {
        if context.old.tree().dialect() == CONDITIONS {
            return false;
        }
        if !replaces_only_expressions(context.old, context.edits, context.old_span) {
            return true;
        }
        let tree = context.new.tree();
        let mut generated_names = FxHashSet::default();
        for (node, kind) in tree.kinds() {
            let EditTrace { origin, edit: Some(edit), .. } = context.get_trace(node) else { continue };
            let range = context.edits.all[edit].range;
            let is_from_outside = origin.is_some_and(|origin| !range.contains(context.old.tree(), origin));
            if is_from_outside || may_declare(&context.old.terms, kind) {
                return true;
            }
            if origin.is_none() && is_name(kind) {
                generated_names.insert(tree.text(node));
            }
        }
        !generated_names.is_empty() && may_declare_any(context, &generated_names)
    }

    fn is_reference(document: &Document, name: NodeId) -> bool {
        get_argument_usage(document, name).is_reference()
    }

    fn is_declared_in_other_file(document: &Document, name: &[u8]) -> bool {
        [Extent::Project, Extent::All].into_iter().any(|extent| {
            let unit = get_translation_unit(document, extent);
            !unit.list_defining_headers(name).is_empty() || !find_header_mentions(document, extent, name).is_empty()
        })
    }
}

fn replaces_only_expressions(document: &Document, edits: &FileEdits, span: Span) -> bool {
    edits.replace_only_expressions(&document.terms, span, |kind| may_declare(&document.terms, kind))
}

/// Whether the output copies one of `names` from the source in a position other than that of an operand.
fn may_declare_any(context: &OutputContext, names: &FxHashSet<&[u8]>) -> bool {
    let tree = context.new.tree();
    let signature = context.new.terms.signature();
    let is_operand =
        |node| tree.parent(node).is_some_and(|parent| signature.category(tree.kind(parent)) == Category::Expression);
    tree.kinds().any(|(node, kind)| {
        is_name(kind)
            && context.get_trace(node).origin.is_some()
            && names.contains(tree.text(node))
            && !is_operand(node)
    })
}

fn may_declare(terms: &Terms, kind: Kind) -> bool {
    matches!(kind, PARAMETERS | ENUMERATORS | MEMBERS) || terms.signature().category(kind) == Category::Statement
}

fn is_name(kind: Kind) -> bool {
    matches!(kind, Kind::ATOM | TAG | TARGET)
}
