//! The integer expressions of `#if` directives. They have C's syntax in every host language.

use std::ops::Index;

pub type Name = Box<[u8]>;

/// A condition, or the body of a macro that a condition uses.
pub struct Expression {
    /// Operands precede their operator, so the last node is the root. The flat list can be dropped without recursion.
    pub(super) nodes: Vec<Node>,
    pub(super) parameters: Vec<Name>,
}

#[derive(Clone, Copy)]
pub struct NodeIndex(pub(super) u32);

pub enum Node {
    Integer(i128),
    Name(Name),
    Defined(Name),
    Call(Name, Vec<NodeIndex>),
    Not(NodeIndex),
    Negate(NodeIndex),
    Binary(BinaryOperator, NodeIndex, NodeIndex),
    Conditional {
        condition: NodeIndex,
        if_true: NodeIndex,
        if_false: NodeIndex,
    },
    /// An operand whose value depends on the target, such as a character literal, or an argument that is no expression.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BinaryOperator {
    LogicalOr,
    LogicalAnd,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Expression {
    pub(super) fn get_root(&self) -> NodeIndex {
        NodeIndex(self.nodes.len() as u32 - 1)
    }
}

impl Index<NodeIndex> for Expression {
    type Output = Node;

    fn index(&self, node: NodeIndex) -> &Node {
        &self.nodes[node.0 as usize]
    }
}

impl BinaryOperator {
    /// Returns `None` on overflow and on division by zero.
    pub(super) fn apply(self, left: i128, right: i128) -> Option<i128> {
        use BinaryOperator::*;
        let is_true = match self {
            Add => return left.checked_add(right),
            Subtract => return left.checked_sub(right),
            Multiply => return left.checked_mul(right),
            Divide => return left.checked_div(right),
            Remainder => return left.checked_rem(right),
            ShiftLeft => return left.checked_shl(right.try_into().ok()?),
            ShiftRight => return left.checked_shr(right.try_into().ok()?),
            BitAnd => return Some(left & right),
            BitOr => return Some(left | right),
            BitXor => return Some(left ^ right),
            LogicalAnd => left != 0 && right != 0,
            LogicalOr => left != 0 || right != 0,
            Equal => left == right,
            NotEqual => left != right,
            Less => left < right,
            LessEqual => left <= right,
            Greater => left > right,
            GreaterEqual => left >= right,
        };
        Some(is_true.into())
    }
}
