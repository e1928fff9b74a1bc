//! What one occurrence of a variable's name does with the variable.

use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId};

use super::{Declaration, Scopes, Scoping};
use crate::kinds::{ASSIGN, MEMBER, PARAMETER, VARIABLE};

/// What a language's own kinds do with their operands.
pub trait Accesses: Scoping {
    /// What `parent` does with its child `operand`, which is `name` or a part of it. `None` leaves it to the shared kinds.
    fn access(
        document: &Document,
        parent: NodeId,
        operand: NodeId,
        declaration: Option<&Declaration>,
    ) -> Option<Access>;

    /// Whether an identifier names a variable, and not a routine, a type or a constant.
    fn names_variable(document: &Document, _name: NodeId, declaration: Option<&Declaration>) -> bool {
        declaration
            .is_some_and(|declaration| matches!(document.tree().kind(declaration.declarer), VARIABLE | PARAMETER))
    }

    /// Whether a name that nothing in the tree declares belongs to its implicit scope, or why that is not known.
    fn is_implicitly_local(_document: &Document, _name: NodeId) -> Result<bool, String> {
        Ok(false)
    }

    /// The node within which a name without a declaration means one thing.
    fn implicit_scope(document: &Document, _name: NodeId) -> NodeId {
        document.tree().root()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Neither reads nor writes, as `sizeof` does.
    Mention,
    Read,
    Write,
    /// Reads and writes.
    Update,
    /// Hands the variable itself to other code.
    Address,
    /// Selects a part, with which the next parent does something.
    Select,
    Unknown,
}

pub fn access<L: Accesses>(document: &Document, name: NodeId, declaration: Option<&Declaration>) -> Access {
    let tree = document.tree();
    if let Some(declaration) = declaration.filter(|declaration| declares::<L>(document, name, declaration)) {
        let has_value = tree.next_sibling(name).is_some_and(|value| tree.kind(value) != Kind::NONE);
        let is_set = has_value && tree.kind(declaration.declarer) == VARIABLE;
        return if is_set { Access::Write } else { Access::Mention };
    }
    let operands = std::iter::once(name).chain(tree.ancestors(name));
    let mut accesses = operands.zip(tree.ancestors(name)).map(|(operand, parent)| {
        L::access(document, parent, operand, declaration).unwrap_or(
            match (tree.kind(parent), tree.index_in_parent(operand)) {
                (ASSIGN, ASSIGN::TARGET) => Access::Write,
                (MEMBER, MEMBER::OBJECT) => Access::Select,
                (Kind::OPAQUE, _) => Access::Unknown,
                _ => Access::Read,
            },
        )
    });
    accesses.find(|&access| access != Access::Select).unwrap_or(Access::Read)
}

/// Whether `name` stands in one of the declarations of what it refers to.
pub fn declares<L: Scoping>(document: &Document, name: NodeId, declaration: &Declaration) -> bool {
    Scopes::of::<L>(document).declarations_of(document.tree(), declaration).any(|one| one.name == name)
}
