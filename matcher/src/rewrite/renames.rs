//! Finds the names that an edit renames.

use smallvec::SmallVec;

use crate::diagnostics::{RenameRecord, RenameStatus};
use crate::ir::{Head, Pattern, Rule};
use crate::language::bridge::Bridge;
use crate::language::edit::Edit;
use crate::syntax::symbols::{NameReference, NameRole, NewNameBinding, SymbolScope};
use crate::syntax::term::{Category, Kind, NodeId, Signature, Span, Term, Terms};
use crate::{Document, ensure_sufficient_stack};

/// A name token of the source, and the token that replaces it.
#[derive(Clone, Copy)]
pub struct RenamedToken {
    pub old: NodeId,
    pub new: Term,
}

/// Whether a match of `pattern` can contain the name in a declaration. Renames form atomic groups only if a declaration
/// is renamed, so rules without such a pattern need no analysis of symbols.
pub fn may_match_declaration(signature: &Signature, pattern: &Pattern) -> bool {
    let recurse = |part: &Pattern| may_match_declaration(signature, part);
    ensure_sufficient_stack(|| match pattern {
        Pattern::Node(Head::Kind(kind) | Head::Token(kind, _), _) => {
            let is_executable = signature.category(*kind) == Category::Expression || *kind == Kind::STATEMENT;
            signature.is_name(*kind) || !is_executable
        }
        Pattern::And(parts) => parts.iter().all(recurse),
        Pattern::Or(parts) => parts.iter().any(recurse),
        Pattern::Bind(_, inner) | Pattern::Resolved(_, inner) => recurse(inner),
        _ => true,
    })
}

/// Whether the whole edit replaces one name token with another.
pub fn is_token_rename(terms: &Terms, edit: &Edit) -> bool {
    let is_single_node = edit.range.first == edit.range.last;
    is_single_node && matches!(edit.result[..], [new] if is_other_name(terms, edit.range.first, new))
}

/// The tokens that `edit` renames. In a larger edit, such as `old($x)` to `new($x)`, these are the names that the rule
/// writes at the position of another name.
pub fn find_renamed_tokens(terms: &Terms, edit: &Edit) -> SmallVec<[RenamedToken; 1]> {
    let tree = terms.tree();
    let mut renamed = SmallVec::new();
    if is_token_rename(terms, edit) {
        renamed.push(RenamedToken { old: edit.range.first, new: edit.result[0] });
        return renamed;
    }
    if edit.range.nodes(tree).count() != edit.result.len() {
        return renamed;
    }
    let mut pending: SmallVec<[(NodeId, Term); 8]> = edit.range.nodes(tree).zip(edit.result.iter().copied()).collect();
    while let Some((old, new)) = pending.pop() {
        if new.source().is_some() || terms.kind(new) != tree.kind(old) {
            continue;
        }
        if is_other_name(terms, old, new) {
            renamed.push(RenamedToken { old, new });
            continue;
        }
        let old_children = tree.children(old);
        let new_children = terms.generated_children(new);
        // In lists of different lengths the positions do not correspond, except for a leading name such as a callee.
        let comparable_count = match old_children.first() {
            _ if old_children.len() == new_children.len() => old_children.len(),
            Some(&first) => usize::from(terms.signature().is_name(tree.kind(first))),
            None => 0,
        };
        pending.extend(old_children.into_iter().zip(new_children.iter().copied()).take(comparable_count));
    }
    renamed
}

fn is_other_name(terms: &Terms, old: NodeId, new: Term) -> bool {
    let signature = terms.signature();
    signature.is_name(terms.tree().kind(old))
        && signature.is_name(terms.kind(new))
        && terms.text(new) != Some(terms.tree().text(old))
}

/// Creates the rename records of one document.
#[derive(Clone, Copy)]
pub struct RenameRecorder<'r, 'a> {
    pub bridge: &'r dyn Bridge,
    pub document: &'r Document<'a>,
}

impl RenameRecorder<'_, '_> {
    /// One record with `status` for each token that `edit` renames.
    pub fn record_edit(&self, edit: &Edit, status: &RenameStatus) -> impl Iterator<Item = RenameRecord> {
        let tokens = find_renamed_tokens(&self.document.terms, edit).into_iter();
        let names = tokens.map(|token| token.old).chain(self.find_deleted_names(edit));
        names.map(|name| self.record_token(name, self.get_span(edit), edit.rule, status.clone()))
    }

    pub fn record_applied_edit(&self, edit: &Edit) -> impl Iterator<Item = RenameRecord> {
        // What the rule ensures may declare the new name.
        let is_checked = !edit.rule.is_unsafe && edit.arms.iter().all(|arm| arm.ensures.is_empty());
        let deleted_names = self.find_deleted_names(edit).into_iter();
        let deletions =
            deleted_names.map(|name| self.record_token(name, self.get_span(edit), edit.rule, RenameStatus::Deleted));
        deletions.chain(find_renamed_tokens(&self.document.terms, edit).into_iter().map(move |token| {
            let record = self.record_token(token.old, self.get_span(edit), edit.rule, RenameStatus::Cancelled);
            let new_name = self.document.terms.text(token.new).unwrap_or_default();
            let binding = match record.reference {
                NameReference { scope: SymbolScope::Project(_), role: NameRole::Use } if is_checked => {
                    self.bridge.resolve_new_name(self.document, token.old, new_name)
                }
                _ if !edit.rule.is_unsafe && self.bridge.defines_object_macro(self.document, token.old) => {
                    NewNameBinding::Macro
                }
                _ => NewNameBinding::Shared,
            };
            RenameRecord { status: RenameStatus::Applied { new_name: new_name.into(), binding }, ..record }
        }))
    }

    /// The names in the declarations that `edit` deletes and that other files may depend on.
    pub fn find_deleted_names(&self, edit: &Edit) -> Vec<NodeId> {
        let terms = &self.document.terms;
        let tree = terms.tree();
        // What the rule ensures may declare the name.
        if !edit.result.is_empty() || edit.rule.is_unsafe || edit.arms.iter().any(|arm| !arm.ensures.is_empty()) {
            return Vec::new();
        }
        let is_shared_declaration = |name| {
            let NameReference { scope, role } = self.bridge.resolve_name(self.document, name);
            role >= NameRole::SharedDeclaration && scope.is_shared() && !self.bridge.is_library_symbol(tree.text(name))
        };
        let mut names = Vec::new();
        let mut pending: Vec<_> = edit.range.nodes(tree).collect();
        while let Some(node) = pending.pop() {
            match tree.kind(node) {
                Kind::BLOCK | Kind::BODY | Kind::STATEMENT => {}
                kind if terms.signature().is_name(kind) => {
                    names.extend(Some(node).filter(|&name| is_shared_declaration(name)))
                }
                kind if terms.signature().category(kind) == Category::Expression => {}
                _ => pending.extend(tree.children_reversed(node)),
            }
        }
        names
    }

    pub fn record_token(&self, token: NodeId, span: Span, rule: &Rule, status: RenameStatus) -> RenameRecord {
        let tree = self.document.tree();
        RenameRecord {
            name: tree.text(token).into(),
            kind: tree.kind(token),
            reference: self.bridge.resolve_name(self.document, token),
            status,
            rule: rule.name.clone(),
            is_unsafe: rule.is_unsafe,
            location: span.into(),
        }
    }

    fn get_span(&self, edit: &Edit) -> Span {
        edit.range.span(self.document.tree())
    }
}
