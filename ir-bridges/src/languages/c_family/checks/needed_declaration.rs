//! Refuses an edit that drops a prototype, an `extern` declaration, a macro or the definition of a tag, if code that
//! no other declaration precedes still uses the name. `DanglingReference` covers the other definitions.

use rustc_hash::FxHashMap;
use rwc_matcher::diagnostics::{IndirectUse, Violation};
use rwc_matcher::edit::{FullParseRequired, Refusal};
use rwc_matcher::term::{Flags, Kind, NodeId};

use super::macro_free_names::collect_free_names;
use crate::analysis::scopes::{Declaration, Namespace, Scopes, Scoping};
use crate::languages::c_family::C;
use crate::languages::c_family::kinds::*;
use crate::preprocessor::macros::find_enclosing_definition;
use crate::print::{TokenChange, has_skipped_sections};
use crate::validate::names::{NameRules, collect_generated_identifiers, may_add_declarations};
use crate::validate::{EditCheck, EditContext, Enforcement, decode_name};

pub struct NeededDeclaration;

impl EditCheck for NeededDeclaration {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_file(&self, context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        if !C::may_change_declarations(context) {
            return Ok(Vec::new());
        }
        let scopes = Scopes::of::<C>(context.document);
        let dropped = collect_dropped_declarations(context, &scopes);
        if dropped.is_empty() {
            return Ok(Vec::new());
        }
        if has_skipped_sections(context.document.tree()) {
            return Err(FullParseRequired);
        }
        Ok(check_uses(UseChecker { context, scopes: &scopes, dropped }))
    }
}

/// Each declaration with the edit that drops it, by the kind and the text of its name.
type DroppedDeclarations<'d> = FxHashMap<(Kind, &'d [u8]), (&'d Declaration, usize)>;

fn collect_dropped_declarations<'d>(context: &EditContext<'d>, scopes: &'d Scopes) -> DroppedDeclarations<'d> {
    let document = context.document;
    let tree = document.tree();
    let mut dropped = DroppedDeclarations::default();
    for declaration in scopes.declarations().iter().filter(|it| !scopes.is_local(it) && !C::defines(tree, it)) {
        if let TokenChange::Dropped { edit } = context.get_token_change(declaration.name)
            && !may_add_declarations(&context.edits.all[edit])
        {
            dropped.entry((tree.kind(declaration.name), tree.text(declaration.name))).or_insert((declaration, edit));
        }
    }
    // A result that is no statement of a function may declare the name again.
    let is_in_function = |node| tree.ancestors(node).any(|outer| tree.kind(outer) == Kind::BLOCK);
    let outer_edits = context.edits.all.iter().filter(|edit| !dropped.is_empty() && !is_in_function(edit.range.first));
    let results: Vec<_> = outer_edits.flat_map(|edit| edit.result.iter().copied()).collect();
    let generated_names = collect_generated_identifiers(document, &results);
    let terms = &document.terms;
    let tags = results.iter().flat_map(|&result| terms.subterms(result)).filter(|&term| terms.kind(term) == TAG);
    let generated_tags: Vec<_> = tags.filter_map(|tag| terms.text(tag)).collect();
    dropped.retain(
        |&(kind, name), _| if kind == TAG { !generated_tags.contains(&name) } else { !generated_names.contains(name) },
    );
    dropped
}

struct UseChecker<'c> {
    context: &'c EditContext<'c>,
    scopes: &'c Scopes,
    dropped: DroppedDeclarations<'c>,
}

fn check_uses(mut checker: UseChecker) -> Vec<Refusal> {
    let context = checker.context;
    let document = context.document;
    let tree = document.tree();
    let mut free_names_by_macro = FxHashMap::default();
    let mut refusals = Vec::new();
    for (node, kind) in tree.kinds().filter(|&(_, kind)| matches!(kind, Kind::ATOM | TAG)) {
        let is_in_directive = tree.parent(node).is_some_and(|parent| matches!(tree.kind(parent), DIRECTIVE | PRAGMA));
        let is_own_token = !is_in_directive && !tree.flags(node).contains(Flags::ECHO);
        if !is_own_token || !context.is_unchanged(node) || find_enclosing_definition(document, node).is_some() {
            continue;
        }
        let text = tree.text(node);
        if let Some(edit) = checker.take_needed_declaration(kind, text, node) {
            let violation = Violation::DanglingReference { name: decode_name(text), line: context.get_line(node) };
            refusals.push(Refusal { edit, violation });
        }
        let free_names = free_names_by_macro.entry(text).or_insert_with(|| collect_free_names(document, node, text));
        for free_name in free_names.iter().filter(|_| kind == Kind::ATOM) {
            let name = free_name.get_new_text(document, context.edits);
            if let Some(edit) = checker.take_needed_declaration(Kind::ATOM, name, node) {
                let user = IndirectUse::Macro(decode_name(text));
                refusals
                    .push(Refusal { edit, violation: Violation::DroppedDeclaration { name: decode_name(name), user } });
            }
        }
    }
    refusals
}

impl<'c> UseChecker<'c> {
    /// If `name` needs a dropped declaration at `site`, returns the edit that drops it, once.
    fn take_needed_declaration(&mut self, kind: Kind, name: &[u8], site: NodeId) -> Option<usize> {
        let document = self.context.document;
        let tree = document.tree();
        let visible = match kind {
            TAG => self.scopes.lookup(tree, Namespace::Tag, name, site),
            _ => self.scopes.identifier(tree, name, site),
        }?;
        let key = (kind, tree.text(visible.name));
        let &(declaration, edit) = self.dropped.get(&key).filter(|_| !self.scopes.is_local(visible))?;
        let is_kept = |other: &Declaration| other.name <= site && self.context.is_unchanged(other.name);
        let has_other_declaration = self.scopes.declarations_of(tree, declaration).any(is_kept)
            || (kind == Kind::ATOM && self.scopes.lookup(tree, Namespace::Ordinary, name, site).is_some_and(is_kept));
        // Another configuration may get the declaration from elsewhere.
        if has_other_declaration
            || !tree.get_branches().implies(tree.span(site).start, tree.span(declaration.name).start)
        {
            return None;
        }
        self.dropped.remove(&key);
        (!C::is_declared_in_other_file(document, name)).then_some(edit)
    }
}
