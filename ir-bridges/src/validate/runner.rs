//! Drives the printer, runs the checks on its intermediate results, and applies the `unsafe rule` exemption.

use rwc_matcher::Document;
use rwc_matcher::edit::{Edit, FullParseRequired, Printed, Refusal};

use super::detached_declared_pragma::DetachedDeclaredPragma;
use super::directive_crossing::DirectiveCrossing;
use super::macro_arity::MacroArity;
use crate::print::{
    CodeMovement, EditedTree, FileEdits, Notation, PrintObserver, ReparsedTree, add_insertions, print_sections,
    print_whole_file_edit,
};
use crate::validate::{EditCheck, EditContext, Enforcement, OutputContext};

/// These checks need nothing from a language, so they run in all.
const COMMON_CHECKS: &[&dyn EditCheck] = &[&MacroArity, &DetachedDeclaredPragma, &DirectiveCrossing];

/// Prints `edits`, unless the printer or a check refuses one. Each refused edit is reported once, with the violation
/// that is found first: by phase, and then by the order of `language_checks`.
pub fn print_and_validate(
    notation: &dyn Notation,
    language_checks: &[&dyn EditCheck],
    document: &mut Document,
    edits: &[Edit],
) -> Result<Printed, FullParseRequired> {
    if let Some(printed) = print_whole_file_edit(notation, document, edits) {
        return Ok(printed);
    }
    let runner = CheckRunner::new(language_checks, document, edits);
    let file_edits = FileEdits::new(edits);
    let mut refusals = runner.check_edits(&EditContext::new(document, notation, &file_edits))?;
    let mut sections = print_sections(notation, document, &file_edits, &runner)?;
    refusals.append(&mut sections.refusals);
    if refusals.is_empty() {
        return add_insertions(notation, document, edits, sections);
    }
    refusals.sort_by_key(|refusal| refusal.edit);
    refusals.dedup_by_key(|refusal| refusal.edit);
    Ok(Printed::Refused(refusals))
}

struct CheckRunner<'r> {
    /// The checks that at least one of the edits can violate.
    checks: Vec<&'r dyn EditCheck>,
    edits: &'r [Edit<'r>],
}

impl<'r> CheckRunner<'r> {
    fn new(language_checks: &[&'r dyn EditCheck], document: &Document, edits: &'r [Edit]) -> CheckRunner<'r> {
        let is_needed = |&check: &&dyn EditCheck| {
            edits.iter().any(|edit| is_enforced(check, edit) && check.is_relevant(document, edit))
        };
        let checks = language_checks.iter().chain(COMMON_CHECKS).copied().filter(is_needed).collect();
        CheckRunner { checks, edits }
    }

    fn check_edits(&self, context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        let mut refusals = Vec::new();
        for &check in &self.checks {
            for (index, edit) in self.edits.iter().enumerate().filter(|(_, edit)| is_enforced(check, edit)) {
                refusals.extend(check.check_edit(context, edit).map(|violation| Refusal { edit: index, violation }));
            }
            refusals.extend(self.remove_exempt_refusals(check, check.check_file(context)?));
        }
        Ok(refusals)
    }

    fn collect_refusals(&self, run_check: impl Fn(&dyn EditCheck) -> Vec<Refusal>) -> Vec<Refusal> {
        self.checks.iter().flat_map(|&check| self.remove_exempt_refusals(check, run_check(check))).collect()
    }

    fn remove_exempt_refusals(&self, check: &dyn EditCheck, mut refusals: Vec<Refusal>) -> Vec<Refusal> {
        refusals.retain(|refusal| is_enforced(check, &self.edits[refusal.edit]));
        refusals
    }
}

impl PrintObserver for CheckRunner<'_> {
    fn inspect_edited_tree(&self, tree: &EditedTree) -> Vec<Refusal> {
        self.collect_refusals(|check| check.check_edited_tree(tree))
    }

    fn inspect_movement(&self, document: &Document, movement: &CodeMovement) -> Vec<Refusal> {
        self.collect_refusals(|check| check.check_movement(document, movement))
    }

    fn inspect_output(&self, document: &Document, output: &ReparsedTree) -> Vec<Refusal> {
        let new_document = Document::new(document.path, document.syntax, &output.tree).within(document.project);
        let context = OutputContext::new(document, &new_document, output);
        self.collect_refusals(|check| check.check_output(&context))
    }
}

fn is_enforced(check: &dyn EditCheck, edit: &Edit) -> bool {
    !edit.rule.is_unsafe || check.get_enforcement() == Enforcement::Always
}
