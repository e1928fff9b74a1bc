//! The analyses that the name checks share.
//!
//! Local names are resolved in the source and in the output of each section, and compared ([`NameMapping`]). File-scope
//! names are visible in all sections, so they are checked once, from what the edits do to each declaration
//! ([`DeclarationChange`]).

mod declaration_changes;
mod mapping;

use rwc_matcher::Document;
use rwc_matcher::edit::Edit;
use rwc_matcher::term::{NodeId, Tree};

use crate::analysis::scopes::Scoping;
use crate::validate::{EditContext, OutputContext};
pub use declaration_changes::{DeclarationChange, collect_generated_identifiers};
pub use mapping::NameMapping;

pub(super) use declaration_changes::collect_declaration_changes;

/// What the name checks need from a language. The `may_…` functions are fast, conservative filters.
pub trait NameRules: Scoping {
    fn may_affect_names(_document: &Document, _edit: &Edit) -> bool {
        true
    }

    fn may_change_declarations(_context: &EditContext) -> bool {
        true
    }

    fn may_change_local_names(_context: &OutputContext) -> bool {
        true
    }

    /// Whether the source identifier `name` refers to a declaration. A macro argument that is pasted does not.
    fn is_reference(_document: &Document, _name: NodeId) -> bool {
        true
    }

    /// Whether a file that `document` includes declares `name`.
    fn is_declared_in_other_file(_document: &Document, _name: &[u8]) -> bool {
        false
    }
}

/// Whether declarations that are not in the output may come with `edit`. An `ensure` fragment is inserted after the
/// checks, and the author of an imported document has seen the whole file.
pub fn may_add_declarations(edit: &Edit) -> bool {
    edit.arms.is_empty() || edit.arms.iter().any(|arm| !arm.ensures.is_empty())
}

/// Whether the two nodes are in different branches of one `#if`.
pub fn are_mutually_exclusive(tree: &Tree, first: NodeId, second: NodeId) -> bool {
    tree.get_branches().are_mutually_exclusive(tree.span(first).start, tree.span(second).start)
}
