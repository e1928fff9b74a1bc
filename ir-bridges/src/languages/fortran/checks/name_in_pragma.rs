//! Refuses a rename whose old name appears in an undeclared directive of the same program unit. Without a grammar, any
//! word of the directive may be a variable.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::NodeId;

use crate::analysis::scopes::Accesses;
use crate::kinds::{PRAGMA, WORD};
use crate::languages::fortran::Fortran;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, WrittenIdentifier, decode_name};

pub struct NameInPragma;

impl EditCheck for NameInPragma {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let words = LazyCell::new(|| collect_directive_words(context.new));
        context.check_renames(|WrittenIdentifier { node, edit, .. }, old_name| {
            if !context.is_rule_edit(edit) || words.is_empty() {
                return None;
            }
            let old_text = context.old.tree().text(old_name);
            let &word = words.get(&(Fortran::implicit_scope(context.new, node), old_text))?;
            Some(Violation::NameInPragma { name: decode_name(old_text), line: context.get_source_line(word) })
        })
    }
}

/// The words of the undeclared directives, by scope and text.
fn collect_directive_words<'d>(document: &Document<'d>) -> FxHashMap<(NodeId, &'d [u8]), NodeId> {
    /// The sentinel and the name of the directive.
    const PREFIX_LENGTH: usize = 2;
    let tree = document.tree();
    let directives = tree.kinds().filter(|&(_, kind)| kind == PRAGMA);
    let tokens = directives.flat_map(|(directive, _)| tree.children(directive).into_iter().skip(PREFIX_LENGTH));
    let words = tokens.filter(|&token| tree.kind(token) == WORD);
    words.map(|word| ((Fortran::implicit_scope(document, word), tree.text(word)), word)).collect()
}
