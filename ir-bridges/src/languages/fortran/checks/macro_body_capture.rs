//! Refuses a rename whose old or new name appears in the body of a macro that the same program unit uses.

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::NodeId;
use rwc_matcher::{Analysis, Document};

use super::macro_uses::{MacroNames, get_spelling, is_preprocessor_name};
use crate::analysis::effects::macro_names;
use crate::kinds::MACRO_DEFINITION;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::preprocessing::{has_macros, is_defined_only_in_file};
use crate::preprocessor::macros::find_enclosing_definition;
use crate::print::find_top_level_item;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct MacroBodyCapture;

impl EditCheck for MacroBodyCapture {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        if !has_macros(context.new) {
            return Vec::new();
        }
        context.check_renames(|identifier, old_name| check_rename(context, old_name, identifier.node))
    }
}

fn check_rename(context: &OutputContext, old_name: NodeId, new_name: NodeId) -> Option<Violation> {
    if is_preprocessor_name(context.old, old_name) {
        return None;
    }
    let old_tree = context.old.tree();
    let new_tree = context.new.tree();
    let use_with_old_name = find_macro_using(context.new, new_name, old_tree.text(old_name));
    let use_with_new_name = find_macro_using(context.old, old_name, new_tree.text(new_name));
    match (use_with_old_name, use_with_new_name) {
        (Some(new_use), Some(old_use)) if is_swap(context, [new_tree.text(new_use), old_tree.text(old_use)]) => None,
        (Some(new_use), _) => Some(Violation::MacroBodyCapture {
            name: get_spelling(old_tree, old_name),
            macro_name: get_spelling(new_tree, new_use),
            line: context.get_source_line(new_use),
        }),
        (None, Some(old_use)) => Some(Violation::MacroBodyCapture {
            name: get_spelling(new_tree, new_name),
            macro_name: get_spelling(old_tree, old_use),
            line: context.get_old_line(old_use),
        }),
        (None, None) => None,
    }
}

/// Whether the edits may swap two names in the bodies of the macros too, which requires that the file defines them.
fn is_swap(context: &OutputContext, names: [&[u8]; 2]) -> bool {
    let is_defined_in_file = |name| is_defined_only_in_file(context.new, name);
    let is_in_definition = |&node: &NodeId| find_enclosing_definition(context.old, node).is_some();
    names.into_iter().all(is_defined_in_file) && context.edits.replaced.iter().any(is_in_definition)
}

/// A macro use in the top-level item around `location` whose expansion contains `name`.
pub fn find_macro_using(document: &Document, location: NodeId, name: &[u8]) -> Option<NodeId> {
    let uses = document.analysis::<ExpandedNames>();
    if uses.0.is_empty() {
        return None;
    }
    uses.0.get(&(find_top_level_item(document.tree(), location), name.to_vec())).copied()
}

/// Maps a top-level item and a name to a macro use in that item whose expansion contains the name.
struct ExpandedNames(FxHashMap<(NodeId, Vec<u8>), NodeId>);

impl Analysis for ExpandedNames {
    fn compute(document: &Document) -> ExpandedNames {
        let tree = document.tree();
        let mut uses = FxHashMap::default();
        if !has_macros(document) {
            return ExpandedNames(uses);
        }
        let items = tree.children(tree.root());
        let mut visited = FxHashSet::default();
        for &usage in &document.analysis::<MacroNames>().0 {
            let item = items[items.partition_point(|&item| item < usage)];
            if tree.kind(item) != MACRO_DEFINITION && visited.insert((item, tree.text(usage))) {
                let names = macro_names::<Fortran>(document, usage, tree.text(usage));
                uses.extend(names.into_iter().map(|name| ((item, name), usage)));
            }
        }
        ExpandedNames(uses)
    }
}
