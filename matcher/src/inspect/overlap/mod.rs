//! Finds rules that get in each other's way, from the rules alone: arms that never run, and rewrites that collide.
//!
//! Both searches are bounded, and may miss a case. What they report is so: a shadow is proved, and a collision is
//! confirmed by running both rules on its witness.

mod collision;
mod cover;
mod sketch;

pub use collision::{Collision, collisions};

use crate::matching::plan::{ArmId, Program};
use crate::pipeline::RuleSet;

/// An arm, by its indices in [`RuleSet::files`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArmPath {
    pub file: usize,
    pub rule: usize,
    pub arm: usize,
}

/// An arm that never runs, since an earlier one takes all that it matches.
pub struct Shadow {
    pub hidden: ArmPath,
    pub by: ArmPath,
}

pub fn shadows(rules: &RuleSet) -> Vec<Shadow> {
    let program = rules.get_program();
    let shadow = |later: ArmId| {
        let first = program.arms_of(program.planned(later).file, 0).start;
        let earlier = (first..later).find(|&earlier| {
            let [general, special] = [earlier, later].map(|arm| &program.arm(arm).arm);
            general.guard.is_none()
                && comes_first(program, earlier, later)
                && cover::covers(&general.pattern, &special.pattern)
        })?;
        Some(Shadow { hidden: ArmPath::of(program, later), by: ArmPath::of(program, earlier) })
    };
    (0..program.arms.len() as ArmId).filter(|&arm| !program.rule(arm).imported).filter_map(shadow).collect()
}

/// Whether, of two arms of one file, the later has no effect where both match.
fn comes_first(program: &Program, earlier: ArmId, later: ArmId) -> bool {
    let (first, second) = (program.planned(earlier), program.planned(later));
    // Reports claim nothing, a longer run beats a shorter one, and a strategy has its own order.
    let always_claims = |arm| !program.planned(arm).may_report && program.planned(arm).run.is_none();
    first.rule == second.rule
        || (program.files[first.file].main.is_none()
            && (program.arms_of(first.file, first.rule).start..=earlier).chain([later]).all(always_claims))
}

impl ArmPath {
    fn of(program: &Program, arm: ArmId) -> ArmPath {
        let (file, rule) = (program.planned(arm).file, program.planned(arm).rule);
        ArmPath { file, rule, arm: (arm - program.arms_of(file, rule).start) as usize }
    }
}
