//! What code does with variables: reads, writes, storage association, liveness, and the jumps that cross its boundary.
//!
//! Every answer is computed on the [views](super::expansion) of the code, so it includes macros and included files.

mod builtins;
mod jumps;
mod liveness;
mod occurrences;
mod storage;

pub use builtins::{register, register_preprocessed};
pub use jumps::list_hidden_jumps;
use rwc_matcher::Document;
use rwc_matcher::term::{NodeId, Term};
pub use storage::{Attribute, StorageFlags};

use super::cfg::Control;
use super::expansion::{Expandable, HiddenNames};
use super::scopes::{Access, Accesses, Symbol};
use super::types::Known;
use crate::kinds::{ASSIGN, VARIABLE};

/// What a language adds to the analyses of this module.
pub trait DataFlow: Accesses + Control + Expandable {
    /// Whether a variable can be accessed at any later time once its address is passed on.
    const RETAINS_ADDRESSES: bool = true;

    /// The properties that the declarations give the variable `symbol`.
    fn list_attributes(_document: &Document, _symbol: &Symbol) -> Known<Vec<Attribute>> {
        Ok(Vec::new())
    }

    /// If `node` defines a name through which code accesses variables that it does not mention, returns that definition.
    fn find_proxy(_document: &Document, _node: NodeId) -> Option<Proxy> {
        None
    }

    /// Whether a macro or an included file may declare `name` in a scope around `site`.
    fn may_hide_declaration(document: &Document, site: NodeId, name: &[u8]) -> bool
    where
        Self: Sized,
    {
        HiddenNames::of::<Self>(document, site).may_contain(name)
    }

    /// Whether the write through `name` replaces the whole value of the variable.
    fn overwrites(document: &Document, name: NodeId) -> bool {
        let tree = document.tree();
        tree.parent(name).is_some_and(|parent| matches!(tree.kind(parent), ASSIGN | VARIABLE))
    }

    /// Whether the name, call or operator `code` refers to an entity of the language or of its library.
    fn is_standard(_document: &Document, _code: Term, _site: NodeId) -> Known<bool> {
        Ok(false)
    }
}

/// A nested routine, a statement function or a namelist group.
pub struct Proxy {
    pub name: Box<[u8]>,
    pub definition: NodeId,
    /// The identifiers in the definition that may refer to variables outside it.
    pub names: Vec<NodeId>,
    /// What a use of the proxy does with those variables. `None` if it executes the definition.
    pub access: Option<Access>,
}
