//! How long the strategies on one file may run.

use crate::matching::plan::ArmId;

/// A step takes some nanoseconds. A file has this many, and [`STEPS_PER_BYTE`] for each of its bytes.
const STEPS: u64 = 600_000_000;
const STEPS_PER_BYTE: u64 = 300;
const STEPS_PER_REWRITE: u64 = 3;
/// A step of the binder, the evaluator or a traversal takes longer.
const STEPS_PER_OPERATION: u64 = 6;

pub struct Budget {
    steps_left: u64,
    rewrites: usize,
    last_arms: [ArmId; Budget::REMEMBERED],
}

impl Budget {
    /// So many of the last rewrites are blamed for a loop.
    pub(super) const REMEMBERED: usize = 64;

    pub fn for_file(bytes: usize) -> Budget {
        Budget { steps_left: STEPS + STEPS_PER_BYTE * bytes as u64, rewrites: 0, last_arms: [0; _] }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) {
        self.steps_left = self.steps_left.saturating_sub(steps);
    }

    #[inline]
    pub(super) fn spend_operations(&mut self, operations: u64) {
        self.spend(STEPS_PER_OPERATION * operations);
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.steps_left == 0
    }

    /// Notes that `arm` has rewritten, and pays for so many rewrites.
    #[inline]
    pub(super) fn note_rewrites(&mut self, arm: ArmId, count: u64) {
        self.last_arms[self.rewrites % Budget::REMEMBERED] = arm;
        self.rewrites += 1;
        self.spend(STEPS_PER_REWRITE * count);
    }

    pub(super) fn rewrites(&self) -> usize {
        self.rewrites
    }

    pub(super) fn last_arms(&self) -> impl Iterator<Item = ArmId> {
        self.last_arms.into_iter().take(self.rewrites)
    }
}

/// The message for a strategy that does not end, and in which these rules rewrote last.
pub fn endless<'n>(rules: impl Iterator<Item = &'n str>) -> String {
    let names: Vec<_> = std::collections::BTreeSet::from_iter(rules).iter().map(|name| format!("`{name}`")).collect();
    let cause = match &names[..] {
        [] => "it goes on although no rule rewrites".to_owned(),
        [name] => format!("rule {name} goes on rewriting"),
        _ => format!("rules {} go on rewriting", names.join(", ")),
    };
    format!("the strategy does not end, so the file stays as it is: {cause}; add a guard, or run it once with `pass`")
}
