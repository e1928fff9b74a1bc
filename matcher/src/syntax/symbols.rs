//! What a name refers to, as far as is needed to apply a rename atomically.

use crate::syntax::term::NodeId;

/// The canonical text of a name.
pub type Name = Box<[u8]>;

/// One occurrence of a name. Two occurrences refer to the same symbol if they have the same text and scope.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NameReference {
    pub scope: SymbolScope,
    pub role: NameRole,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SymbolScope {
    /// The symbol is visible only inside this node.
    Local(NodeId),
    /// The symbol is visible only in this file, like a `static` function.
    File,
    /// Other files can refer to the symbol.
    Project(SymbolOwner),
    /// The name can refer to a symbol of any scope, like a free name in the body of a macro.
    Any,
}

impl SymbolScope {
    /// Whether other files can refer to the symbol.
    pub fn is_shared(&self) -> bool {
        matches!(self, SymbolScope::Project(_) | SymbolScope::Any)
    }
}

/// Distinguishes symbols of one name that other files can refer to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SymbolOwner {
    Global,
    Module(Name),
    /// The name may come from a module or an included file that was not found.
    Unknown,
}

/// What a use of a shared symbol would refer to under a new name, judging by the declarations before the rename.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NewNameBinding {
    /// A symbol that other files can refer to, which the rename may declare.
    Shared,
    /// A symbol of this file or of a local scope, which hides any shared symbol.
    Private,
    /// A new implicitly typed variable, unless the rename declares the name.
    ImplicitVariable,
    /// The name is that in the definition of a macro, which replaces every later token with the new name.
    Macro,
}

/// The variants are ordered by how much other files depend on the occurrence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NameRole {
    Use,
    /// A declaration whose uses cannot be found by name alone, like that of a member, or that only this file sees, like
    /// a prototype outside a header.
    Declaration,
    /// A declaration that other files include, like a prototype in a header.
    SharedDeclaration,
    Definition,
}

/// An identifier that a macro forms by token pasting.
pub struct PastedName {
    pub name: Name,
    /// The start of the macro's use.
    pub offset: u32,
}
