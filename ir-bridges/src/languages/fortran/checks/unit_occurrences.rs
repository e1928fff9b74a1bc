//! The occurrences of the identifiers that edits write or replace, grouped by the scope of an undeclared name.

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId};

use crate::analysis::scopes::Accesses;
use crate::languages::fortran::Fortran;
use crate::validate::OutputContext;

pub struct UnitOccurrences<'c> {
    document: &'c Document<'c>,
    occurrences: FxHashMap<(NodeId, &'c [u8]), Vec<NodeId>>,
}

impl<'c> UnitOccurrences<'c> {
    pub fn collect(context: &OutputContext<'c>) -> UnitOccurrences<'c> {
        let tree = context.new.tree();
        let mut changed_names = FxHashSet::default();
        for identifier in context.get_written_identifiers() {
            changed_names.insert(tree.text(identifier.node));
            changed_names.extend(context.find_old_text(identifier.node));
        }
        let mut occurrences = FxHashMap::<_, Vec<_>>::default();
        for (node, _) in
            tree.kinds().filter(|&(node, kind)| kind == Kind::ATOM && changed_names.contains(tree.text(node)))
        {
            occurrences.entry((Fortran::implicit_scope(context.new, node), tree.text(node))).or_default().push(node);
        }
        UnitOccurrences { document: context.new, occurrences }
    }

    /// The identifiers of the output that have the text `name`, in the scope around `location`.
    pub fn get_occurrences(&self, location: NodeId, name: &'c [u8]) -> impl Iterator<Item = NodeId> {
        let scope = Fortran::implicit_scope(self.document, location);
        self.occurrences.get(&(scope, name)).into_iter().flatten().copied()
    }
}
