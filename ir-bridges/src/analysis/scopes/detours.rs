//! The names that are not looked up where they stand in the tree.

use rustc_hash::FxHashMap;
use rwc_matcher::term::{Kind, NodeId, Tree};

#[derive(Clone, Copy)]
pub enum Detour {
    /// The names in this part of a routine's specifiers follow its parameters in the text, and see what its body does.
    AfterParameters { part: NodeId, body: NodeId },
    /// As in `std::max`, it means no local thing, unless a node of this kind declares that.
    Qualified { name: NodeId, unless: Kind },
}

#[derive(Default)]
pub struct Detours {
    /// Parts with their bodies, in order.
    after_parameters: Vec<(NodeId, NodeId)>,
    qualified: FxHashMap<NodeId, Kind>,
}

impl Detours {
    /// Whether a name may mean a local thing that a node of this kind declares.
    pub fn allow_local(&self, name: NodeId, declarer: Kind) -> bool {
        self.qualified.get(&name).is_none_or(|&allowed| declarer == allowed)
    }

    /// If the name follows a routine's parameters, the part that holds it and the routine's body.
    pub fn after_parameters(&self, tree: &Tree, name: NodeId) -> Option<(NodeId, NodeId)> {
        let later = &self.after_parameters[self.after_parameters.partition_point(|&(part, _)| part < name)..];
        later.first().copied().filter(|&(part, _)| tree.contains(part, name))
    }
}

impl FromIterator<Detour> for Detours {
    fn from_iter<I: IntoIterator<Item = Detour>>(all: I) -> Detours {
        let mut detours = Detours::default();
        for detour in all {
            match detour {
                Detour::AfterParameters { part, body } => detours.after_parameters.push((part, body)),
                Detour::Qualified { name, unless } => _ = detours.qualified.insert(name, unless),
            }
        }
        detours.after_parameters.sort_unstable();
        detours
    }
}
