/// An index into [`RuleFile::strategies`](super::RuleFile::strategies).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StrategyId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Strategy {
    /// An index into [`RuleFile::rules`](super::RuleFile::rules).
    Rule(usize),
    /// A named strategy, which may recurse.
    Named(StrategyId),
    /// `s | t`
    Choice(Vec<Strategy>),
    /// `s then t`
    Sequence(Vec<Strategy>),
    Pass(Box<Strategy>),
    Try(Box<Strategy>),
    Repeat(Box<Strategy>),
    All(Box<Strategy>),
    One(Box<Strategy>),
    TopDown(Box<Strategy>),
    BottomUp(Box<Strategy>),
    Innermost(Box<Strategy>),
    Outermost(Box<Strategy>),
}

impl Strategy {
    /// The strategies directly below this one.
    pub fn operands(&self) -> &[Strategy] {
        use Strategy::*;
        match self {
            Rule(_) | Named(_) => &[],
            Choice(parts) | Sequence(parts) => parts,
            Pass(inner) | Try(inner) | Repeat(inner) | All(inner) | One(inner) | TopDown(inner) | BottomUp(inner)
            | Innermost(inner) | Outermost(inner) => std::slice::from_ref(inner),
        }
    }
}
