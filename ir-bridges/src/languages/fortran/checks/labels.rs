//! Refuses an edit after which a statement label or a construct name is undefined or defined twice.

use rustc_hash::FxHashMap;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::NodeId;

use crate::kinds::{LABEL, MACRO_DEFINITION, TARGET};
use crate::languages::fortran::Fortran;
use crate::languages::fortran::kinds::NAMED;
use crate::languages::fortran::structure::{construct_name, enclosing_unit};
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct Labels;

impl EditCheck for Labels {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let labels = collect_labels(context.new).into_iter();
        let mut invalid_labels: Vec<_> = labels.filter(|(_, label)| label.definitions.len() != 1).collect();
        if invalid_labels.is_empty() {
            return Vec::new();
        }
        invalid_labels.sort_by(|(left, _), (right, _)| left.cmp(right));
        let old_labels = collect_labels(context.old);
        let mut refusals = Vec::new();
        for (key, label) in invalid_labels {
            let trace = context.get_trace(key.unit);
            let old_unit = trace.origin.or(trace.replaces);
            let old_label = old_unit.and_then(|unit| old_labels.get(&LabelKey { unit, name: key.name.clone() }));
            // The source may define a label in each branch of an `#if`, or in an included file.
            if old_label.is_some_and(|old_label| old_label.definitions.len() == label.definitions.len()) {
                continue;
            }
            let violation = build_violation(context, &key, &label);
            let edits = find_responsible_edits(context, old_label, &label);
            refusals.extend(edits.into_iter().map(|edit| Refusal { edit, violation: violation.clone() }));
        }
        refusals
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct LabelKey {
    unit: NodeId,
    name: Vec<u8>,
}

/// At least one of the lists is not empty.
#[derive(Default)]
struct LabelOccurrences {
    definitions: Vec<NodeId>,
    uses: Vec<NodeId>,
}

fn collect_labels(document: &Document) -> FxHashMap<LabelKey, LabelOccurrences> {
    let tree = document.tree();
    let mut labels = FxHashMap::<_, LabelOccurrences>::default();
    for node in tree.subtree(tree.root()) {
        let name = match tree.kind(node) {
            TARGET => tree.text(node).to_vec(),
            _ if tree.flags(node).contains(NAMED) => {
                construct_name(tree, node).unwrap_or_default().to_ascii_lowercase()
            }
            _ => continue,
        };
        let unit = enclosing_unit(document, node);
        if tree.kind(unit) == MACRO_DEFINITION {
            continue;
        }
        let label = labels.entry(LabelKey { unit, name }).or_default();
        let is_use = tree.kind(node) == TARGET && tree.parent(node).is_none_or(|parent| tree.kind(parent) != LABEL);
        if is_use {
            label.uses.push(node);
        } else {
            label.definitions.push(node);
        }
    }
    labels
}

fn build_violation(context: &OutputContext, key: &LabelKey, occurrences: &LabelOccurrences) -> Violation {
    let label = decode_name(&key.name);
    match occurrences.definitions.first() {
        Some(&definition) => Violation::DuplicateLabel { label, line: context.get_source_line(definition) },
        None => Violation::UndefinedLabel { label, line: context.get_source_line(occurrences.uses[0]) },
    }
}

/// The edits that remove the last definition of the label, or else those that write the label.
fn find_responsible_edits(
    context: &OutputContext,
    old: Option<&LabelOccurrences>,
    new: &LabelOccurrences,
) -> Vec<usize> {
    let removed_definitions = old.filter(|_| new.definitions.is_empty()).into_iter().flat_map(|old| &old.definitions);
    let removing_edits: Vec<_> = removed_definitions.filter_map(|&node| context.find_enclosing_edit(node)).collect();
    if !removing_edits.is_empty() {
        return removing_edits;
    }
    new.definitions.iter().chain(&new.uses).filter_map(|&node| context.get_trace(node).edit).collect()
}
