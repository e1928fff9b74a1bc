//! What is remembered of the declarations in a pattern, so that a result keeps the specifiers that neither mentions.

use rwc_matcher::ir::{Expr, Head, ListPattern, Pattern, Variable};
use rwc_matcher::term::{Category, Kind, KindInfo};

/// A node of a pattern that has an open child.
pub struct Declaration {
    pub kind: Kind,
    /// One for each alternative of the pattern.
    pub names: Vec<Identity>,
    pub captures: Captures,
    /// It belongs to an earlier alternative, and the one that is being lowered may share it.
    pub vacant: bool,
    /// A declaration of the result has its name.
    pub claimed: bool,
    /// A declaration of the result fragment that is being lowered corresponds to it by position.
    pub taken: bool,
}

#[derive(Clone, Copy)]
pub struct Captures {
    pub node: Variable,
    pub children: Variable,
    /// The children that the pattern asks for.
    pub mentioned: Variable,
}

/// What a declaration is named by.
#[derive(PartialEq, Eq)]
pub enum Identity {
    Text(Box<[u8]>),
    Variable(Variable),
}

impl Identity {
    pub fn of_pattern(name: &ListPattern) -> Option<Identity> {
        let ListPattern::One(name) = name else { return None };
        let mut first_parts = std::iter::successors(Some(name), |name| match name {
            Pattern::And(parts) => parts.first(),
            _ => None,
        });
        first_parts.find_map(|name| match name {
            Pattern::Bind(variable, _) => Some(Identity::Variable(*variable)),
            Pattern::Node(Head::Token(_, text), _) => Some(Identity::Text(text.clone())),
            _ => None,
        })
    }

    pub fn of_result(name: &Expr) -> Option<Identity> {
        match name {
            Expr::Variable(variable) => Some(Identity::Variable(*variable)),
            Expr::Node { text, .. } => text.clone().map(Identity::Text),
            _ => None,
        }
    }
}

/// The index of the child that names a node.
pub fn name_slot(info: Option<&KindInfo>) -> Option<usize> {
    info?.slots.iter().position(|slot| matches!(slot.category, Category::Name(_)))
}
