//! How often an expression is evaluated.

/// A number of evaluations. A loop makes it [`EvaluationCount::MANY`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EvaluationCount(pub u64);

impl EvaluationCount {
    pub const NEVER: EvaluationCount = EvaluationCount(0);
    pub const ONCE: EvaluationCount = EvaluationCount(1);
    pub const MANY: EvaluationCount = EvaluationCount(1 << 12);
}
