//! The renames in one file. The change set joins the records of all files into atomic groups.

use std::sync::Arc;

use crate::syntax::lines::Location;
use crate::syntax::symbols::{Name, NameReference, NewNameBinding};
use crate::syntax::term::Kind;

/// An edit that gives a name token another text, or deletes its declaration. It represents all edits of the file that
/// differ only in location.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RenameRecord {
    pub name: Name,
    /// The kind of the token, which is its namespace.
    pub kind: Kind,
    pub reference: NameReference,
    pub status: RenameStatus,
    pub rule: Arc<str>,
    pub is_unsafe: bool,
    /// The location of the edit, which contains the token.
    pub location: Location,
}

/// The variants after `Deleted` are failures, ordered by how directly they explain the failure of a group.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RenameStatus {
    Applied {
        new_name: Name,
        binding: NewNameBinding,
    },
    /// The edit is applied, and deletes a declaration that other files can refer to.
    Deleted,
    /// The edit was refused or excluded.
    Rejected,
    /// A guard was undecided at the token, so it is not known whether the rule renames it.
    Undecided,
    /// Another edit in one of the edit's atomic groups failed.
    Cancelled,
}

impl RenameRecord {
    /// Returns `None` unless the edit is applied.
    pub fn get_new_name(&self) -> Option<&[u8]> {
        if let RenameStatus::Applied { new_name, .. } = &self.status { Some(new_name) } else { None }
    }

    pub fn is_applied(&self) -> bool {
        matches!(self.status, RenameStatus::Applied { .. } | RenameStatus::Deleted)
    }
}
