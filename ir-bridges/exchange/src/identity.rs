//! Persistent ids. A node's id is its number in the tree. A routine and a scope go by the id of their node, and a
//! symbol by that of the name in its first declaration. So the same source has the same ids, on any machine.

use rwc_matcher::Document;
use rwc_matcher::term::{NodeId, Tree};
use xxhash_rust::xxh3::xxh3_64;

use super::Rejection;

/// Of the formats. It rises when a document of the last version would be misread.
pub const VERSION: u64 = 1;

/// Says for which source, read in which way, a document's ids hold.
pub struct Stamp {
    pub language: String,
    /// A hash of the bytes, a hyphen, and a hash of how they were parsed.
    pub fingerprint: String,
}

impl Stamp {
    pub fn of(document: &Document) -> Stamp {
        let tree = document.tree();
        let layout =
            tree.subtree(tree.root()).map(|node| [tree.size(node), tree.span(node).start].map(u32::to_le_bytes));
        let shape = xxh3_64(layout.collect::<Vec<_>>().as_flattened().as_flattened());
        let fingerprint = format!("{:016x}-{shape:016x}", xxh3_64(tree.source()));
        Stamp { language: document.syntax.name().to_owned(), fingerprint }
    }

    pub fn check(&self, document: &Document) -> Result<(), Rejection> {
        let (own, path) = (Stamp::of(document), document.path.display());
        let reason = if self.language != own.language {
            format!("it holds `{}`, but {path} is read as `{}`", self.language, own.language)
        } else if self.fingerprint.split('-').next() != own.fingerprint.split('-').next() {
            format!("its fingerprint is stale: it was not exported from {path} as that is now; export the file again")
        } else if self.fingerprint != own.fingerprint {
            format!("{path} was parsed otherwise for the export; use the same options and the same rwc for both steps")
        } else {
            return Ok(());
        };
        Err(Rejection::of_document(reason))
    }
}

pub fn check_version(version: u64) -> Result<(), Rejection> {
    let reason =
        || format!("it has version {version} of the format, and this rwc reads {VERSION}; export the file again");
    if version == VERSION { Ok(()) } else { Err(Rejection::of_document(reason())) }
}

/// The source's node with this id, if there is one.
pub fn node_with_id(tree: &Tree, id: u32) -> Option<NodeId> {
    Some(NodeId(id)).filter(|node| node.index() < tree.node_count())
}
