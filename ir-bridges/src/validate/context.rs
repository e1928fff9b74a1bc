//! The input of the two phases of a check, with the results that several checks share.

use std::cell::OnceCell;

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{FullParseRequired, Refusal};
use rwc_matcher::term::{Kind, NodeId, Span};

use super::names::{DeclarationChange, NameMapping, NameRules, collect_declaration_changes};
use crate::print::{EditTrace, FileEdits, Notation, ReparsedTree, TokenChange, format_snippet, get_line_number};

/// The edits of one file, before printing.
pub struct EditContext<'c> {
    pub document: &'c Document<'c>,
    pub notation: &'c dyn Notation,
    pub edits: &'c FileEdits<'c>,
    declaration_changes: OnceCell<Result<Vec<DeclarationChange>, FullParseRequired>>,
}

impl<'c> EditContext<'c> {
    pub(super) fn new(document: &'c Document, notation: &'c dyn Notation, edits: &'c FileEdits) -> EditContext<'c> {
        EditContext { document, notation, edits, declaration_changes: OnceCell::new() }
    }

    pub fn get_line(&self, node: NodeId) -> u32 {
        get_line_number(self.document, self.document.tree().span(node).start)
    }

    pub fn get_token_change(&self, token: NodeId) -> TokenChange<'c> {
        self.edits.get_token_change(&self.document.terms, token)
    }

    pub fn is_unchanged(&self, token: NodeId) -> bool {
        self.get_token_change(token) == TokenChange::Stays
    }

    /// The file-scope and member declarations that the edits rename, and the definitions that they drop.
    pub fn get_declaration_changes<L: NameRules>(&self) -> Result<&[DeclarationChange], FullParseRequired> {
        let changes = self.declaration_changes.get_or_init(|| collect_declaration_changes::<L>(self));
        changes.as_deref().map_err(|&error| error)
    }
}

/// The re-parsed output of one section or placement, beside the source file.
pub struct OutputContext<'c> {
    pub old: &'c Document<'c>,
    /// Contains only the section or the placement.
    pub new: &'c Document<'c>,
    pub edits: &'c FileEdits<'c>,
    /// The source text that `new` replaces. Declarations outside it remain visible.
    pub old_span: Span,
    output: &'c ReparsedTree<'c>,
    name_mapping: OnceCell<Option<NameMapping>>,
    written_identifiers: OnceCell<Vec<WrittenIdentifier>>,
}

/// An identifier of the output that an edit adds or renames.
#[derive(Clone, Copy)]
pub struct WrittenIdentifier {
    pub node: NodeId,
    /// The source identifier that it replaces, which has another text.
    pub old_node: Option<NodeId>,
    pub edit: usize,
}

impl<'c> OutputContext<'c> {
    pub(super) fn new(old: &'c Document, new: &'c Document, output: &'c ReparsedTree) -> OutputContext<'c> {
        OutputContext {
            old,
            new,
            edits: output.edits,
            old_span: output.old_span,
            output,
            name_mapping: OnceCell::new(),
            written_identifiers: OnceCell::new(),
        }
    }

    /// How the edits produced `new_node`.
    pub fn get_trace(&self, new_node: NodeId) -> EditTrace {
        self.output.get_trace(new_node)
    }

    /// The innermost edit whose range contains `old_node`.
    pub fn find_enclosing_edit(&self, old_node: NodeId) -> Option<usize> {
        self.output.edits.find_enclosing_edit(self.old.tree(), old_node)
    }

    /// The source node of the same kind that `new_node` copies or replaces.
    pub fn find_old_node(&self, new_node: NodeId) -> Option<NodeId> {
        let trace = self.get_trace(new_node);
        trace.origin.or(trace.replaces).filter(|&old| self.old.tree().kind(old) == self.new.tree().kind(new_node))
    }

    /// The text of the token that `new_node` copies or replaces.
    pub fn find_old_text(&self, new_node: NodeId) -> Option<&'c [u8]> {
        self.find_old_node(new_node).map(|old_node| self.old.tree().text(old_node))
    }

    pub fn is_unchanged(&self, old_token: NodeId) -> bool {
        self.edits.get_token_change(&self.old.terms, old_token) == TokenChange::Stays
    }

    /// Whether a rule made `edit`. The edits of an imported document have an author who has seen the whole file.
    pub fn is_rule_edit(&self, edit: usize) -> bool {
        !self.edits.all[edit].arms.is_empty()
    }

    pub fn get_old_line(&self, old_node: NodeId) -> u32 {
        get_line_number(self.old, self.old.tree().span(old_node).start)
    }

    /// The source line of `new_node`, or of the edit that generated it.
    pub fn get_source_line(&self, new_node: NodeId) -> u32 {
        self.get_old_line(self.get_source_node(new_node))
    }

    /// The source node that `new_node` or its nearest ancestor copies or replaces.
    pub fn get_source_node(&self, new_node: NodeId) -> NodeId {
        let find_old_location = |node| {
            let trace = self.get_trace(node);
            trace.origin.or(trace.replaces).or(trace.edit.map(|edit| self.edits.all[edit].range.first))
        };
        let mut path = std::iter::once(new_node).chain(self.new.tree().ancestors(new_node));
        path.find_map(find_old_location).unwrap_or(self.old.tree().root())
    }

    /// The edit that generated `new_node`, or else one that changed its subtree.
    pub fn find_edit_in(&self, new_node: NodeId) -> Option<usize> {
        self.new.tree().subtree(new_node).rev().find_map(|node| self.get_trace(node).edit)
    }

    /// Whether `new_name` replaces a name with another text.
    pub fn is_renamed(&self, new_name: NodeId) -> bool {
        self.find_old_text(new_name).is_some_and(|old_text| old_text != self.new.tree().text(new_name))
    }

    /// The first line of the text of `new_node`, for a message.
    pub fn format_node(&self, new_node: NodeId) -> String {
        let tree = self.new.tree();
        format_snippet(&tree.source()[tree.span(new_node)])
    }

    /// Returns `None` if the edits cannot change what a local name refers to.
    pub fn get_name_mapping<L: NameRules>(&self) -> Option<&NameMapping> {
        let build_mapping = || L::may_change_local_names(self).then(|| NameMapping::new::<L>(self));
        self.name_mapping.get_or_init(build_mapping).as_ref()
    }

    pub fn get_written_identifiers(&self) -> &[WrittenIdentifier] {
        let tree = self.new.tree();
        let describe_identifier = |(node, _)| {
            let edit = self.get_trace(node).edit?;
            let is_written = self.find_old_text(node) != Some(tree.text(node));
            is_written.then(|| WrittenIdentifier { node, old_node: self.find_old_node(node), edit })
        };
        self.written_identifiers.get_or_init(|| {
            tree.kinds().filter(|&(_, kind)| kind == Kind::ATOM).filter_map(describe_identifier).collect()
        })
    }

    /// Calls `check_rename` with each written identifier and the source identifier that it replaces.
    pub fn check_renames(
        &self,
        mut check_rename: impl FnMut(WrittenIdentifier, NodeId) -> Option<Violation>,
    ) -> Vec<Refusal> {
        let find_refusal = |&identifier: &WrittenIdentifier| {
            let violation = check_rename(identifier, identifier.old_node?)?;
            Some(Refusal { edit: identifier.edit, violation })
        };
        self.get_written_identifiers().iter().filter_map(find_refusal).collect()
    }
}
