use std::iter::once;

use regex::bytes::Regex;
use smallvec::{SmallVec, smallvec};

use super::{Arm, Pattern, Variable};
use crate::syntax::term::{FragmentNode, Kind};

/// An index into [`RuleFile::functions`](super::RuleFile::functions).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub u32);

/// The number of a built-in among those of its language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinId(pub(crate) usize);

/// A result or a guard.
#[derive(Debug)]
pub enum Expr {
    Variable(Variable),
    /// `$root`
    Root,
    /// `$file`
    File,
    Boolean(bool),
    Integer(i64),
    String(Box<[u8]>),
    /// `"text $x"`: the texts of the parts, joined.
    Interpolation(Vec<Expr>),
    /// A new node. Lists among the children are spliced in, but a child in a fixed slot of a fragment's node stays one
    /// child (see [`Terms::fit_slot`](crate::syntax::term::Terms::fit_slot)).
    Node {
        kind: Kind,
        /// The canonical text of a token.
        text: Option<Box<[u8]>>,
        children: Vec<Expr>,
        model: Option<FragmentNode>,
    },
    /// `kind(e)` for a token kind: a token with the text of `e`.
    Token(Kind, Box<Expr>),
    /// The children of a fragment's root. One of them is that child's value; any other number is a list.
    Fragment(Vec<(FragmentNode, Expr)>),
    List(Vec<Expr>),
    /// `e[$x := e2, …]`
    Replace(Box<Expr>, Vec<Replacement>),
    Let {
        variable: Variable,
        value: Box<Expr>,
        body: Box<Expr>,
    },
    For {
        variable: Variable,
        list: Box<Expr>,
        body: Box<Expr>,
    },
    /// What the condition binds is visible in `then`.
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Match(Box<Expr>, Vec<Arm>),
    Call(FunctionId, Vec<Expr>),
    Builtin(BuiltinId, Vec<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Is(Box<Expr>, Pattern),
    /// `e ~ "regex"`
    Regex(Box<Expr>, Regex),
    Inside(Pattern),
    /// `reaches` and `reached_from`
    Flow {
        direction: Direction,
        target: Pattern,
        avoiding: Option<Pattern>,
    },
    /// `note`, `warn` and `error`: a whole result, or a branch of one.
    Report(Level, Box<Expr>),
}

impl Expr {
    /// The expressions directly below this one, in the order in which they are evaluated.
    pub fn operands(&self) -> SmallVec<[&Expr; 4]> {
        match self {
            Expr::Variable(_) | Expr::Root | Expr::File | Expr::Inside(_) | Expr::Flow { .. } => smallvec![],
            Expr::Boolean(_) | Expr::Integer(_) | Expr::String(_) => smallvec![],
            Expr::Token(_, one) | Expr::Not(one) | Expr::Is(one, _) | Expr::Regex(one, _) | Expr::Report(_, one) => {
                smallvec![&**one]
            }
            Expr::Let { value: first, body: second, .. }
            | Expr::For { list: first, body: second, .. }
            | Expr::Binary(_, first, second)
            | Expr::And(first, second)
            | Expr::Or(first, second) => smallvec![&**first, &**second],
            Expr::If { condition, then, otherwise } => smallvec![&**condition, &**then, &**otherwise],
            Expr::Interpolation(all)
            | Expr::Node { children: all, .. }
            | Expr::List(all)
            | Expr::Call(_, all)
            | Expr::Builtin(_, all) => all.iter().collect(),
            Expr::Fragment(items) => items.iter().map(|(_, item)| item).collect(),
            Expr::Replace(subject, all) => once(&**subject).chain(all.iter().map(|one| &one.with)).collect(),
            Expr::Match(subject, arms) => {
                once(&**subject).chain(arms.iter().flat_map(|arm| arm.guard.iter().chain([&arm.result]))).collect()
            }
        }
    }

    /// The parts between its `and`s.
    pub fn conjuncts(&self) -> Vec<&Expr> {
        match self {
            Expr::And(left, right) => [left.conjuncts(), right.conjuncts()].concat(),
            _ => vec![self],
        }
    }

    /// The patterns directly below this expression.
    pub fn patterns(&self) -> SmallVec<[&Pattern; 2]> {
        match self {
            Expr::Is(_, pattern) | Expr::Inside(pattern) => smallvec![pattern],
            Expr::Flow { target, avoiding, .. } => once(target).chain(avoiding).collect(),
            Expr::Match(_, arms) => arms.iter().map(|arm| &arm.pattern).collect(),
            _ => smallvec![],
        }
    }
}

#[derive(Debug)]
pub struct Replacement {
    pub variable: Variable,
    /// `$xs... := e`: the run is replaced as a whole, not each element.
    pub whole_run: bool,
    pub with: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// `reaches`
    Forward,
    /// `reached_from`
    Backward,
}

impl Direction {
    pub fn opposite(self) -> Direction {
        if self == Direction::Forward { Direction::Backward } else { Direction::Forward }
    }
}

/// Of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Note,
    Warning,
    Error,
}
