//! Refuses a rename that gives two file-scope symbols, or two members of one type, the same name.

use std::marker::PhantomData;

use rustc_hash::FxHashMap;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, FullParseRequired, Refusal};
use rwc_matcher::term::NodeId;

use crate::analysis::scopes::{Declaration, Namespace, Scopes};
use crate::validate::names::{DeclarationChange, NameRules, are_mutually_exclusive};
use crate::validate::{EditCheck, EditContext, Enforcement, decode_name};

pub struct RenameCollision<L>(pub PhantomData<L>);

impl<L: NameRules> EditCheck for RenameCollision<L> {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        L::may_affect_names(document, edit)
    }

    fn check_file(&self, context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        let changes = context.get_declaration_changes::<L>()?;
        if changes.is_empty() {
            return Ok(Vec::new());
        }
        let scopes = Scopes::of::<L>(context.document);
        let declarations = group_by_new_name(context, &scopes, changes);
        Ok(changes.iter().filter_map(|change| check_change::<L>(context, &declarations, change)).collect())
    }
}

/// Two declarations conflict if their keys are equal.
#[derive(PartialEq, Eq, Hash)]
struct ScopedName<'n> {
    namespace: Namespace,
    scope: NodeId,
    name: &'n [u8],
}

impl<'n> ScopedName<'n> {
    fn new(declaration: &Declaration, name: &'n [u8]) -> ScopedName<'n> {
        let namespace = match declaration.namespace {
            Namespace::Macro => Namespace::Ordinary,
            namespace => namespace,
        };
        ScopedName { namespace, scope: declaration.scope, name }
    }
}

type DeclarationsByName<'d> = FxHashMap<ScopedName<'d>, Vec<&'d Declaration>>;

/// For each new name in `changes`, all declarations that have it after the edits.
fn group_by_new_name<'d>(
    context: &EditContext<'d>,
    scopes: &'d Scopes,
    changes: &'d [DeclarationChange],
) -> DeclarationsByName<'d> {
    let tree = context.document.tree();
    let mut groups = DeclarationsByName::default();
    for change in changes {
        if let Some(new_name) = &change.new_name {
            groups.entry(ScopedName::new(&change.declaration, new_name)).or_default().push(&change.declaration);
        }
    }
    for declaration in scopes.declarations() {
        if let Some(group) = groups.get_mut(&ScopedName::new(declaration, tree.text(declaration.name)))
            && context.is_unchanged(declaration.name)
        {
            group.push(declaration);
        }
    }
    groups
}

fn check_change<'d, L: NameRules>(
    context: &EditContext,
    declarations: &DeclarationsByName<'d>,
    change: &'d DeclarationChange,
) -> Option<Refusal> {
    let tree = context.document.tree();
    let old_name = change.declaration.name;
    let new_name = change.new_name.as_deref()?;
    // A rule that rewrites a whole declaration may define what another one only declares.
    let is_token_rename = context.edits.replaced.contains(&old_name);
    let range = context.edits.all[change.edit].range;
    let conflict = declarations.get(&ScopedName::new(&change.declaration, new_name))?.iter().find(|other| {
        tree.text(other.name) != tree.text(old_name)
            && (is_token_rename || L::defines(tree, other))
            && !range.contains(tree, other.name)
            && !are_mutually_exclusive(tree, old_name, other.name)
    })?;
    let name = decode_name(new_name);
    let line = context.get_line(conflict.name);
    let violation = match tree.text(conflict.name) {
        other_name if other_name == new_name => Violation::Redeclaration { name, line },
        other_name => Violation::RenameCollision { name, other_name: decode_name(other_name), line },
    };
    Some(Refusal { edit: change.edit, violation })
}
