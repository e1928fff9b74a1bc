//! Functions and guards that are written in Rust. The matcher's own, a bridge's and a library user's are registered alike.

mod call;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Index;
use std::sync::Arc;

pub use call::Call;
pub(crate) use call::FreshNames;

use super::value::{Stop, Value};
use crate::ir::BuiltinId;

type Implementation = dyn Fn(&mut Call<'_, '_>, &[Value]) -> Result<Value, Stop> + Send + Sync;

/// What the rule compiler knows about a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Known only when the rule runs.
    Any,
    Boolean,
    Integer,
    String,
    /// One node.
    Tree,
    /// One node, and a fragment that is matched against it is read as a type.
    Type,
    List,
}

/// How much of a file must be parsed to answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// The top-level item that holds the match.
    Item,
    File,
}

pub struct Builtin {
    pub name: &'static str,
    pub parameters: &'static [Shape],
    pub result: Shape,
    pub reach: Reach,
    /// One sentence, for the book and for editors.
    pub doc: &'static str,
    pub implementation: Box<Implementation>,
}

impl fmt::Debug for Builtin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

/// The built-ins that rules of one language can call.
#[derive(Clone, Debug, Default)]
pub struct Builtins {
    all: Vec<Arc<Builtin>>,
    ids: BTreeMap<&'static str, BuiltinId>,
}

impl Builtins {
    /// Replaces any built-in of the same name.
    pub fn register(&mut self, builtin: Builtin) {
        let id = *self.ids.entry(builtin.name).or_insert(BuiltinId(self.all.len()));
        match self.all.get_mut(id.0) {
            Some(earlier) => *earlier = Arc::new(builtin),
            None => self.all.push(Arc::new(builtin)),
        }
    }

    pub fn id(&self, name: &str) -> Option<BuiltinId> {
        self.ids.get(name).copied()
    }

    /// In the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = &Builtin> {
        self.ids.values().map(|&id| &self[id])
    }
}

impl Index<BuiltinId> for Builtins {
    type Output = Builtin;

    fn index(&self, id: BuiltinId) -> &Builtin {
        &self.all[id.0]
    }
}
