//! The uses of macros in the output, for the checks on their expansions.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, NodeId, Span, Tree};
use rwc_matcher::{Analysis, Document};

use crate::kinds::{CALL, MACRO_DEFINITION};
use crate::languages::fortran::parser::prescan::is_word_byte;
use crate::languages::fortran::preprocessing::{find_named_macros, has_macros, is_macro_use};
use crate::preprocessor::macros::{Expansion, find_enclosing_definition, is_macro_parameter};
use crate::validate::{OutputContext, decode_name};
use rwc_matcher::text::find_line_start;

/// A use of a macro outside all macro definitions.
pub struct MacroUse {
    pub name: NodeId,
    /// The call with its arguments, or `name` for an object-like macro.
    pub node: NodeId,
    /// The source node that `node` copies.
    pub origin: Option<NodeId>,
}

/// The identifiers of a document that name a macro.
pub struct MacroNames(pub Vec<NodeId>);

impl Analysis for MacroNames {
    fn compute(document: &Document) -> MacroNames {
        let tree = document.tree();
        let is_macro = |&(node, kind): &(NodeId, Kind)| kind == Kind::ATOM && is_macro_use(document, node);
        MacroNames(tree.kinds().filter(is_macro).map(|(node, _)| node).collect())
    }
}

/// Calls `check_use` with each macro use in the output and each of its definitions, and attributes the violations to edits.
pub fn check_macro_uses(context: &OutputContext, check_use: impl Fn(&MacroUse) -> Option<Violation>) -> Vec<Refusal> {
    if !has_macros(context.old) {
        return Vec::new();
    }
    let tree = context.new.tree();
    let check_definition = |name: NodeId, definition: &Expansion| {
        let is_invocation = |&call: &NodeId| {
            tree.kind(call) == CALL && definition.is_function_like() && tree.index_in_parent(name) == CALL::CALLEE
        };
        let node = tree.parent(name).filter(is_invocation).unwrap_or(name);
        let usage = MacroUse { name, node, origin: context.get_trace(node).origin };
        let violation = check_use(&usage)?;
        Some(Refusal { edit: find_responsible_edit(context, &usage)?, violation })
    };
    let names = context.new.analysis::<MacroNames>();
    let uses = names.0.iter().copied().filter(|&name| find_enclosing_definition(context.new, name).is_none());
    uses.filter_map(|name| {
        find_named_macros(context.new, name).iter().find_map(|definition| check_definition(name, definition))
    })
    .collect()
}

/// The first edit in the use itself, in a definition of the macro, in the line of the use, or in its statement.
fn find_responsible_edit(context: &OutputContext, usage: &MacroUse) -> Option<usize> {
    let tree = context.new.tree();
    let is_definition = |&node: &NodeId| {
        tree.kind(node) == MACRO_DEFINITION && tree.text(get_macro_name(tree, node)) == tree.text(usage.name)
    };
    let in_definitions =
        tree.subtree(tree.root()).filter(is_definition).flat_map(|definition| tree.subtree(definition));
    let statement =
        tree.ancestors(usage.node).take_while(|&outer| tree.kind(outer) != Kind::BLOCK).last().unwrap_or(usage.node);
    let line = Span::new(find_line_start(tree.source(), tree.span(usage.node).start), tree.span(usage.node).end);
    let in_line = tree.subtree(statement).filter(|&node| tree.span(node).overlaps(line));
    let mut candidates = tree.subtree(usage.node).chain(in_definitions).chain(in_line).chain(tree.subtree(statement));
    candidates.find_map(|node| context.get_trace(node).edit)
}

pub fn get_macro_name(tree: &Tree, definition: NodeId) -> NodeId {
    NodeId(*tree.extent(definition).start())
}

/// The source spelling of `name`. Unlike other Fortran names, those of macros are case-sensitive.
pub fn get_spelling(tree: &Tree, name: NodeId) -> String {
    decode_name(&tree.source()[tree.span(name)])
}

/// Whether the text in `span` has a word that is spelled as `name` is.
pub fn contains_spelling(tree: &Tree, span: Span, name: NodeId) -> bool {
    let spelling = &tree.source()[tree.span(name)];
    tree.source()[span].split(|&byte| !is_word_byte(byte)).any(|word| word == spelling)
}

/// Whether the identifier `name` is a macro or a macro parameter.
pub fn is_preprocessor_name(document: &Document, name: NodeId) -> bool {
    let tree = document.tree();
    is_macro_parameter(document, name, tree.text(name)) || is_macro_use(document, name)
}
