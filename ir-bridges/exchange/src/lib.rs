//! Round trips through outside tools.
//!
//! A document calls the source's nodes by [ids](identity), which hold for one [`Stamp`]. On the way back, a format
//! says how the document differs from the source, as [`Changes`]. Those are printed like any rule's edits, except that
//! they stand or fall together. What did not change is never printed, so it keeps its bytes.

mod changes;
pub mod identity;
pub mod json;
mod tokens;
pub mod xaif;

pub use changes::Changes;
pub use identity::Stamp;
use rwc_bridges::languages::{c_family, fortran};
use rwc_matcher::Document;
use rwc_matcher::edit::Patch;
use rwc_matcher::term::{NodeId, Span, Tree};
pub use tokens::{plain_copy, spelled_name, written_token};

/// What a document makes of its source.
pub struct Imported {
    pub patches: Vec<Patch>,
    pub edits: usize,
}

/// Why a document cannot be imported.
#[derive(Debug)]
pub struct Rejection {
    pub blame: Blame,
    pub reason: String,
}

#[derive(Clone, Copy, Debug)]
pub enum Blame {
    Document,
    /// A byte offset in the document.
    DocumentAt(usize),
    Source(Span),
}

impl Rejection {
    pub fn of_document(reason: impl Into<String>) -> Rejection {
        Rejection { blame: Blame::Document, reason: reason.into() }
    }

    pub fn at(offset: usize, reason: impl Into<String>) -> Rejection {
        Rejection { blame: Blame::DocumentAt(offset), reason: reason.into() }
    }

    pub fn of_node(tree: &Tree, node: NodeId, reason: impl Into<String>) -> Rejection {
        Rejection { blame: Blame::Source(tree.span(node)), reason: reason.into() }
    }
}

/// XAIF for the language of a document, if it has that.
pub fn xaif_for(document: &Document) -> Option<xaif::Xaif> {
    match document.syntax.name() {
        "c" => Some(xaif::Xaif::of::<c_family::C>()),
        "fortran" => Some(xaif::Xaif::of::<fortran::Fortran>()),
        _ => None,
    }
}
