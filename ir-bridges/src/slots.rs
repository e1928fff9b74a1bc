//! Named access to the children of a node.
//!
//! `declare_kinds!` gives each kind a type with the name of its constant, so one import provides both. For
//! `CALL "call": Expression (callee: Expression; arguments: Expression)` the type has:
//! - `CALL::CALLEE`, the index of the slot, for positions, patterns, lists of children and `Code::child`;
//! - `CALL::ARGUMENTS_START`, the index of the first child after the slots;
//! - `CALL::get_callee(tree, node)` and `CALL::get_arguments(tree, node)`, which also take `(terms, term)`.
//!
//! The accessors do not check the kind of the node. `declare_slot_groups!` names the slots that several kinds share.

use rwc_matcher::term::{Children, NodeId, Term, Terms, Tree};
use smallvec::SmallVec;

/// A container of nodes that the generated accessors can read.
pub trait NodeStore {
    type Node;
    type Child;
    type Rest;

    /// Returns the child of `parent` at `index`, without allocating.
    fn get_child(&self, parent: Self::Node, index: usize) -> Self::Child;

    /// Returns the children of `parent` from index `start` on.
    fn get_rest(&self, parent: Self::Node, start: usize) -> Self::Rest;
}

/// As with `Tree::child`, a child is `None` if its index is out of range. An omitted optional slot is a `none` node.
impl NodeStore for Tree {
    type Node = NodeId;
    type Child = Option<NodeId>;
    type Rest = SmallVec<[NodeId; 6]>;

    #[inline]
    fn get_child(&self, parent: NodeId, index: usize) -> Option<NodeId> {
        self.child(parent, index)
    }

    fn get_rest(&self, parent: NodeId, start: usize) -> Self::Rest {
        self.children(parent).into_iter().skip(start).collect()
    }
}

/// As with indexing `Terms::children`, reading a child panics if its index is out of range.
impl NodeStore for Terms<'_> {
    type Node = Term;
    type Child = Term;
    type Rest = Children;

    #[inline]
    fn get_child(&self, parent: Term, index: usize) -> Term {
        match parent.source() {
            Some(node) => self.tree().get_child(node, index).expect("a source node has a child for each slot").into(),
            None => self.generated_children(parent)[index],
        }
    }

    fn get_rest(&self, parent: Term, start: usize) -> Children {
        self.children(parent).into_iter().skip(start).collect()
    }
}

/// Returns the value of all `indices`. If they differ, it panics, which in a constant is a compile error.
pub(crate) const fn get_common_index(indices: &[usize]) -> usize {
    let mut position = 1;
    while position < indices.len() {
        assert!(indices[position] == indices[0], "the slots of a group must have the same index");
        position += 1;
    }
    indices[0]
}

/// Declares the type `$owner`, with an index constant and an accessor for each slot and for the rest.
macro_rules! declare_slots {
    (#[doc = $doc:literal] $owner:ident ($($slot:ident = $index:expr),* $(; $rest:ident = $start:expr)?)) => {
        #[doc = $doc]
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, dead_code)]
        pub enum $owner {}

        pastey::paste! {
            #[allow(dead_code)]
            impl $owner {
                $(
                    pub const [<$slot:upper>]: usize = $index;

                    #[inline]
                    pub fn [<get_ $slot>]<S: $crate::slots::NodeStore>(store: &S, parent: S::Node) -> S::Child {
                        store.get_child(parent, Self::[<$slot:upper>])
                    }
                )*
                $(
                    pub const [<$rest:upper _START>]: usize = $start;

                    pub fn [<get_ $rest>]<S: $crate::slots::NodeStore>(store: &S, parent: S::Node) -> S::Rest {
                        store.get_rest(parent, Self::[<$rest:upper _START>])
                    }
                )?
            }
        }
    };
}

/// Numbers the slots of a kind in their order, and declares them.
macro_rules! declare_kind_slots {
    (#[doc = $doc:literal] $kind:ident ($($slot:ident),* $(; $rest:ident)?)) => {
        pastey::paste! {
            #[allow(non_camel_case_types, dead_code)]
            enum [<$kind:camel SlotIndex>] { $($slot,)* $($rest)? }

            $crate::slots::declare_slots! {
                #[doc = $doc]
                $kind (
                    $($slot = [<$kind:camel SlotIndex>]::$slot as usize),*
                    $(; $rest = [<$kind:camel SlotIndex>]::$rest as usize)?
                )
            }
        }
    };
}

/// Declares slots that several kinds have at the same index: `Group { slot: [KIND::SLOT, OTHER::SLOT], }`.
macro_rules! declare_slot_groups {
    ($(#[doc = $doc:literal] $group:ident { $($slot:ident: $indices:expr,)* })*) => {$(
        $crate::slots::declare_slots! { #[doc = $doc] $group ($($slot = $crate::slots::get_common_index(&$indices)),*) }

        // An associated constant is evaluated only where it is used, but a free constant always is.
        $(const _: usize = $crate::slots::get_common_index(&$indices);)*
    )*};
}

pub(crate) use {declare_kind_slots, declare_slot_groups, declare_slots};

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::sync::Arc;

    use rwc_matcher::bridge::parse;

    use super::*;
    use crate::kinds::{ALL, CALL, ROUTINE};
    use crate::languages::c_family::C;

    #[test]
    fn indices_follow_the_signature() {
        let routine = ALL.iter().find(|info| info.kind == ROUTINE).unwrap();
        assert_eq!(routine.slots[ROUTINE::NAME].name, "name");
        assert_eq!(routine.slots[ROUTINE::BODY].name, "body");
        assert_eq!(CALL::ARGUMENTS_START, 1);
    }

    #[test]
    fn accessors_read_source_nodes() {
        let tree = parse(&C, Path::new("t.c"), Arc::new(b"int x = f(a, b + 1);".to_vec())).unwrap();
        let (call, _) = tree.kinds().find(|&(_, kind)| kind == CALL).unwrap();
        assert_eq!(tree.text(CALL::get_callee(&tree, call).unwrap()), b"f");
        assert_eq!(CALL::get_arguments(&tree, call)[..], tree.children(call)[1..]);
        for index in 0..5 {
            assert_eq!(tree.get_child(call, index), tree.child(call, index));
        }
    }

    #[test]
    #[should_panic(expected = "same index")]
    fn group_rejects_different_indices() {
        get_common_index(&[CALL::CALLEE, ROUTINE::NAME]);
    }
}
