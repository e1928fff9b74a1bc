//! Refuses an edit that changes a name which the linker or the running program sees.
//!
//! `__func__` in a diagnostic is expected to follow a rename, so only its other uses count.

use bstr::ByteSlice;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::{ExternalUse, Violation};
use rwc_matcher::edit::{FullParseRequired, Refusal};
use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::text::is_word_byte;

use super::expanded_definitions::collect_definitions;
use super::macro_free_names::get_first_token;
use super::specifiers::has_linkage;
use crate::analysis::scopes::{Declaration, Scoping};
use crate::languages::c_family::C;
use crate::languages::c_family::kinds::*;
use crate::validate::names::DeclarationChange;
use crate::validate::{EditCheck, EditContext, Enforcement, OutputContext, decode_name};

/// The attributes and the functions that take the name of a symbol as a string.
const SYMBOL_LOOKUPS: &[&str] = &["alias", "ifunc", "weakref", "dlsym", "dlvsym", "GetProcAddress"];
/// A function or a macro reports a diagnostic if its name contains one of these.
const DIAGNOSTIC_WORDS: &[&str] = &[
    "abort", "assert", "bug", "dbg", "die", "err", "fail", "fatal", "info", "log", "notice", "panic", "printk",
    "trace", "warn",
];

pub struct ExternalNameChange;

impl EditCheck for ExternalNameChange {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_file(&self, context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        let tree = context.document.tree();
        let is_symbol_rename = |change: &&DeclarationChange| {
            let declaration = &change.declaration;
            change.new_name.is_some() && C::defines(tree, declaration) && has_linkage(tree, declaration.declarer)
        };
        let renames: Vec<_> = context.get_declaration_changes::<C>()?.iter().filter(is_symbol_rename).collect();
        if renames.is_empty() {
            return Ok(Vec::new());
        }
        let strings = tree.kinds().filter(|&(node, kind)| kind == STRING && names_symbols(tree, node));
        let strings: Vec<_> = strings.map(|(node, _)| node).filter(|&node| context.is_unchanged(node)).collect();
        let check_rename = |change: &DeclarationChange| {
            let usage = find_external_use(context, &change.declaration, &strings)?;
            let name = decode_name(tree.text(change.declaration.name));
            Some(Refusal { edit: change.edit, violation: Violation::ExternalNameChange { name, usage } })
        };
        Ok(renames.into_iter().filter_map(check_rename).collect())
    }

    /// Checks the code that an edit moves into a new function.
    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let old_tree = context.old.tree();
        let check_routine = |(routine, _)| {
            let trace = context.get_trace(routine);
            let edit = trace.edit.filter(|_| trace.origin.is_none())?;
            let new_name = tree.text(ROUTINE::get_name(tree, routine)?);
            let names = tree.subtree(routine).filter(|&node| tree.kind(node) == Kind::ATOM);
            names.filter_map(|name| context.get_trace(name).origin).find_map(|origin| {
                let old_routine = old_tree.ancestors(origin).find(|&outer| old_tree.kind(outer) == ROUTINE)?;
                let old_name = old_tree.text(ROUTINE::get_name(old_tree, old_routine)?);
                let usage = || ExternalUse::FunctionName(context.get_old_line(origin));
                let is_changed = old_name != new_name && reads_function_name(context.old, origin);
                let violation = || Violation::ExternalNameChange { name: decode_name(old_name), usage: usage() };
                is_changed.then(|| Refusal { edit, violation: violation() })
            })
        };
        tree.kinds().filter(|&(_, kind)| kind == ROUTINE).filter_map(check_routine).collect()
    }
}

fn find_external_use(context: &EditContext, definition: &Declaration, strings: &[NodeId]) -> Option<ExternalUse> {
    let tree = context.document.tree();
    let name = tree.text(definition.name);
    let is_function = tree.kind(definition.declarer) == ROUTINE;
    if is_function && name == b"main" {
        return Some(ExternalUse::EntryPoint);
    }
    let contains_name =
        |&&string: &&NodeId| tree.text(string).split(|&byte| !is_word_byte(byte)).any(|word| word == name);
    if let Some(&string) = strings.iter().find(contains_name) {
        return Some(ExternalUse::StringLiteral(context.get_line(string)));
    }
    let mut names = tree.subtree(definition.declarer).filter(|&node| is_function && tree.kind(node) == Kind::ATOM);
    let usage = names.find(|&node| reads_function_name(context.document, node) && context.is_unchanged(node))?;
    Some(ExternalUse::FunctionName(context.get_line(usage)))
}

/// Whether `string` is assembly code, or an argument of one of the [`SYMBOL_LOOKUPS`].
fn names_symbols(tree: &Tree, string: NodeId) -> bool {
    let Some(user) = tree.ancestors(string).find(|&outer| tree.kind(outer) != CONCATENATION) else { return false };
    let callee = get_first_token(tree, user).trim_with(|letter| letter == '_');
    match tree.kind(user) {
        ASSEMBLY_SECTION => tree.index_in_parent(user) == ASSEMBLY::SECTIONS_START,
        CALL => SYMBOL_LOOKUPS.iter().any(|lookup| lookup.as_bytes() == callee),
        _ => false,
    }
}

/// Whether the identifier `name` is or expands to a use of `__func__` outside a diagnostic.
fn reads_function_name(document: &Document, name: NodeId) -> bool {
    let tree = document.tree();
    let has_use = |tree: &Tree| tree.kinds().any(|(node, _)| is_function_name_value(tree, node));
    let expands_to_use = || {
        let definitions = collect_definitions(document, name, tree.text(name), |inner| !is_diagnostic_name(inner));
        definitions.iter().any(|definition| has_use(&definition.tree))
    };
    is_function_name_value(tree, name)
        || (!is_diagnostic_name(tree.text(name)) && expands_to_use() && !is_in_diagnostic(tree, name))
}

fn is_function_name_value(tree: &Tree, node: NodeId) -> bool {
    tree.kind(node) == Kind::ATOM
        && matches!(tree.text(node), b"__func__" | b"__FUNCTION__" | b"__PRETTY_FUNCTION__")
        && !is_in_diagnostic(tree, node)
}

/// Whether `node` is a direct argument of a call that reports a diagnostic or writes to `stderr`.
fn is_in_diagnostic(tree: &Tree, node: NodeId) -> bool {
    let call = tree.parent(node).filter(|&call| tree.kind(call) == CALL);
    let is_stream = |argument| tree.kind(argument) == Kind::ATOM && tree.text(argument) == b"stderr";
    call.is_some_and(|call| {
        is_diagnostic_name(get_first_token(tree, call)) || tree.children_reversed(call).any(is_stream)
    })
}

fn is_diagnostic_name(name: &[u8]) -> bool {
    let name = name.to_ascii_lowercase();
    DIAGNOSTIC_WORDS.iter().any(|word| name.contains_str(word))
}
