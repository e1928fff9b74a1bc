//! A choice among rules.

use smallvec::SmallVec;

use super::{ArmId, Program};
use crate::ir::Strategy;

pub type Arms = SmallVec<[ArmId; 8]>;

/// Some arms, and the order in which they are tried.
pub struct Selection {
    ranks: Vec<Option<u32>>,
}

impl Selection {
    pub fn new(program: &Program, arms: impl IntoIterator<Item = ArmId>) -> Selection {
        let mut ranks = vec![None; program.arms.len()];
        for (rank, arm) in (0..).zip(arms) {
            ranks[arm as usize].get_or_insert(rank);
        }
        Selection { ranks }
    }

    /// The arms of a strategy, if it is nothing but a choice among rules.
    pub fn of_rules(program: &Program, file: usize, strategy: &Strategy) -> Option<Selection> {
        let parts = program.files[file].parts_of(strategy);
        let is_choice = |part: &&Strategy| matches!(part, Strategy::Rule(_) | Strategy::Choice(_) | Strategy::Named(_));
        parts.iter().all(is_choice).then(|| Selection::of_parts(program, file, &parts))
    }

    /// The arms of all rules that a strategy may come to apply.
    pub fn of_all_rules_in(program: &Program, file: usize, strategy: &Strategy) -> Selection {
        Selection::of_parts(program, file, &program.files[file].parts_of(strategy))
    }

    fn of_parts(program: &Program, file: usize, parts: &[&Strategy]) -> Selection {
        let rules = parts.iter().filter_map(|part| if let Strategy::Rule(rule) = part { Some(*rule) } else { None });
        Selection::new(program, rules.flat_map(|rule| program.arms_of(file, rule)))
    }

    pub fn arms(&self) -> impl Iterator<Item = ArmId> {
        (0..self.ranks.len() as ArmId).filter(|&arm| self.contains(arm))
    }

    /// Those of its arms that `other` has too.
    pub fn among(&self, other: &Selection) -> Selection {
        Selection { ranks: self.ranks.iter().zip(&other.ranks).map(|(&own, &other)| other.and(own)).collect() }
    }

    #[inline]
    pub fn contains(&self, arm: ArmId) -> bool {
        self.ranks[arm as usize].is_some()
    }

    /// Those of the arms that are selected, in order.
    #[inline]
    pub fn ordered(&self, arms: &[ArmId]) -> Arms {
        let mut arms: Arms = arms.iter().copied().filter(|&arm| self.contains(arm)).collect();
        arms.sort_unstable_by_key(|&arm| self.ranks[arm as usize]);
        arms
    }
}
