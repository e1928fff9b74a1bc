//! Where the parts of compiled rules were written. Compiled rules hold no places, so that a run pays nothing for them:
//! a tool that needs places compiles the file once more, and finds each pattern again by its fingerprint.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use rwc_matcher::ir::Pattern;
use rwc_matcher::term::Span;

use crate::source::Source;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub source: Source,
    pub span: Span,
}

/// For one of [`RuleFile::rules`](rwc_matcher::ir::RuleFile::rules). Its spans are in the file of its name.
pub struct RuleMap {
    pub name: Place,
    pub arms: Vec<ArmMap>,
}

pub struct ArmMap {
    pub pattern: Span,
    /// The parts of the guard between its `and`s.
    pub conditions: Vec<ConditionMap>,
    pub result: Span,
    /// By variable, without the `$`. Those that the compiler adds are empty.
    pub variables: Vec<Box<str>>,
    pub(crate) parts: Vec<Part>,
}

pub struct ConditionMap {
    pub span: Span,
    /// The values that it tests, if it is a comparison, an `is` or a `~`.
    pub operands: Vec<Span>,
}

/// A tree pattern as it was written, with those in it.
pub(crate) struct Part {
    fingerprint: u64,
    place: Place,
    inner: Vec<Part>,
}

impl ArmMap {
    /// The places around `wanted`, which lies in the arm's pattern `root`, outermost first. They lead through named
    /// patterns, and end with its own unless the compiler has added it.
    pub fn places(&self, root: &Pattern, wanted: &Pattern) -> Vec<&Place> {
        let mut places = Vec::new();
        search(root, wanted, &mut self.parts.iter().collect(), &mut places);
        places
    }
}

impl Part {
    pub(crate) fn new(pattern: &Pattern, place: Place, inner: Vec<Part>) -> Part {
        Part { fingerprint: FxBuildHasher.hash_one(pattern), place, inner }
    }
}

/// Of equal parts, the first that is `unmet` is the next, because patterns are lowered from left to right.
fn search<'m>(pattern: &Pattern, wanted: &Pattern, unmet: &mut Vec<&'m Part>, places: &mut Vec<&'m Place>) -> bool {
    let fingerprint = FxBuildHasher.hash_one(pattern);
    if let Some(index) = unmet.iter().position(|part| part.fingerprint == fingerprint) {
        let part = unmet.remove(index);
        places.push(&part.place);
        let is_found = search(pattern, wanted, &mut part.inner.iter().collect(), places);
        places.truncate(places.len() - usize::from(!is_found));
        return is_found;
    }
    if !std::ptr::eq(pattern, wanted) {
        return rwc_matcher::ensure_sufficient_stack(|| {
            pattern.parts().into_iter().any(|part| search(part, wanted, unmet, places))
        });
    }
    // Alternatives that the compiler has added follow the one that was written.
    if let Pattern::Or(alternatives) = pattern
        && alternatives
            .iter()
            .filter(|one| unmet.iter().any(|part| part.fingerprint == FxBuildHasher.hash_one(one)))
            .count()
            == 1
    {
        search(&alternatives[0], &alternatives[0], unmet, places);
    }
    true
}
