//! Terms, `T ::= a | k(T*)`, in two stores behind one handle.
//!
//! A [`Tree`] is the flat, immutable parse of a source file. [`Terms`] adds a heap for what rules generate, which
//! points at the source nodes that it carries over. Layout and comments are in neither: they stay in the source
//! bytes, and are found through spans.

mod builder;
mod conform;
mod cursor;
mod display;
mod macro_role;
mod reclaim;
mod regroup;
mod signature;
mod span;
mod store;
mod symbol;
mod tree;

pub use builder::{Mark, TreeBuilder};
pub use cursor::{Cursor, Position};
pub use macro_role::{MacroRole, MacroSyntax};
pub(crate) use reclaim::Relocation;
pub use regroup::Regrouping;
pub use signature::{Category, Kind, KindInfo, Signature, Slot, TokenClass};
pub use span::Span;
pub(crate) use store::BYTES_PER_NODE;
pub use store::{Children, FragmentNode, Model, Term, Terms};
pub use symbol::Symbol;
pub use tree::{Dialect, Flags, NodeId, Text, Tree, Trivia, TriviaKind, TypeNameAssumption};
