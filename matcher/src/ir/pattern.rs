use crate::syntax::term::Kind;

/// A slot in the frame of one rule arm or one function call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(pub u32);

/// Names a `rec`. Unique within one pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecursionId(pub u32);

/// What a pattern asks of the node itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Any,
    /// Any node of this kind; for a token, whatever its text.
    Kind(Kind),
    /// A token of this kind with this canonical text.
    Token(Kind, Box<[u8]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// `_`
    Wildcard,
    Node(Head, Box<ListPattern>),
    /// `$x:p`. If the variable is bound already, an equality test.
    Bind(Variable, Box<Pattern>),
    Not(Box<Pattern>),
    And(Vec<Pattern>),
    Or(Vec<Pattern>),
    /// `any(p)`
    Anywhere(Box<Pattern>),
    /// A statement, which may have declared pragmas. The pattern inside matches no pragma.
    UnderPragmas(Box<Pattern>),
    /// A node of a fragment that its tree alone does not describe. The pattern inside is the node as it is written.
    Resolved(Resolution, Box<Pattern>),
    /// `rec r(p)`
    Recursive(RecursionId, Box<Pattern>),
    /// `@r`
    Recur(RecursionId),
    /// Matches a list value, not a node. Never stands below a [`Pattern::Node`].
    List(Box<ListPattern>),
}

/// What the language must say about a node before a fragment can match it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resolution {
    /// The children after the fixed slots are arguments, which are identified by a position or a keyword. A keyword
    /// argument is a node of the kind `keyword`, whose children are the name and the value.
    Arguments {
        keyword: Kind,
    },
    /// Another construct has the same tree, and only nodes that satisfy the condition match.
    Condition(NodeCondition),
    Group(ChildGroup),
}

/// A child of a pattern that also matches several adjacent children, as one node of their parent's kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChildGroup {
    pub kind: Kind,
    pub child_index: usize,
    /// The number of children of the pattern.
    pub child_count: usize,
}

/// The number of a condition among those of its language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeCondition(pub u8);

impl Pattern {
    /// The name and the pattern of the value, if this is a node of the kind `keyword` with a literal name.
    pub fn split_keyword_argument(&self, keyword: Kind) -> Option<(&[u8], &Pattern)> {
        let Pattern::Node(head, children) = self else { return None };
        match children.elements()[..] {
            [ListPattern::One(Pattern::Node(Head::Token(_, name), _)), ListPattern::One(value)] => {
                (*head == Head::Kind(keyword)).then_some((name, value))
            }
            _ => None,
        }
    }

    /// The tree patterns directly below this one.
    pub fn parts(&self) -> Vec<&Pattern> {
        match self {
            Pattern::Wildcard | Pattern::Recur(_) => Vec::new(),
            Pattern::Node(_, list) | Pattern::List(list) => list.patterns(),
            Pattern::And(parts) | Pattern::Or(parts) => parts.iter().collect(),
            Pattern::Bind(_, one)
            | Pattern::Not(one)
            | Pattern::Anywhere(one)
            | Pattern::UnderPragmas(one)
            | Pattern::Resolved(_, one)
            | Pattern::Recursive(_, one) => {
                vec![one]
            }
        }
    }

    /// Whether, as the pattern of a rule arm, it matches a run of siblings.
    pub fn is_run(&self) -> bool {
        match self {
            Pattern::List(_) => true,
            Pattern::Bind(_, inner) => inner.is_run(),
            Pattern::And(parts) | Pattern::Or(parts) => parts.iter().any(Pattern::is_run),
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ListPattern {
    One(Pattern),
    Sequence(Vec<ListPattern>),
    Or(Vec<ListPattern>),
    Repeat(Repetition, Box<ListPattern>),
    /// `$x:[LIST]`
    Bind(Variable, Box<ListPattern>),
}

impl ListPattern {
    /// `...`
    pub fn anything() -> ListPattern {
        ListPattern::Repeat(Repetition::Any, Box::new(ListPattern::One(Pattern::Wildcard)))
    }

    /// What it matches one after the other. None of them is a sequence.
    pub fn elements(&self) -> Vec<&ListPattern> {
        match self {
            ListPattern::Sequence(parts) => parts.iter().flat_map(ListPattern::elements).collect(),
            _ => vec![self],
        }
    }

    /// The outermost tree patterns in it.
    pub fn patterns(&self) -> Vec<&Pattern> {
        match self {
            ListPattern::One(pattern) => vec![pattern],
            ListPattern::Sequence(parts) | ListPattern::Or(parts) => {
                parts.iter().flat_map(ListPattern::patterns).collect()
            }
            ListPattern::Repeat(_, inner) | ListPattern::Bind(_, inner) => inner.patterns(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Repetition {
    /// `*`
    Any,
    /// `+`
    Some,
    /// `?`
    Optional,
}
