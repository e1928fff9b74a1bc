//! What a loop at one position needs: its garbage is reclaimed, and it is stopped if it repeats itself or keeps growing.

use super::{At, Traversal};
use crate::eval::StageError;
use crate::syntax::term::{Term, Terms};

/// The heap is not compacted for fewer new terms than these.
const LEAST_GARBAGE: usize = if cfg!(debug_assertions) { 1 << 6 } else { 1 << 15 };
/// A heap may hold so many live terms, and four for each node of the file.
const MOST_TERMS: usize = 1 << 23;

/// One loop that rewrites at one position.
pub struct Rounds {
    /// The terms from this heap index on were made by the loop, which holds the only handles to them.
    first_new: usize,
    count: u32,
    /// The term at the last round whose number is a power of two.
    earlier: Term,
}

impl Rounds {
    pub fn new(terms: &Terms) -> Rounds {
        Rounds { first_new: terms.heap_len(), count: 0, earlier: terms.tree().root().into() }
    }
}

impl Traversal<'_, '_, '_> {
    /// Moves on to `term`, into which the term at `at` was rewritten.
    #[inline(never)]
    pub(super) fn next_round(&mut self, rounds: &mut Rounds, at: &mut At, term: Term) -> Result<(), StageError> {
        // Comparing takes time, so only short cycles in long loops are looked for. The budget ends the others.
        const FIRST_WATCHED: u32 = 64;
        const LONGEST_CYCLE: u32 = 24;
        rounds.count += 1;
        let since = rounds.count - (1 << rounds.count.ilog2());
        let is_watched = rounds.count > FIRST_WATCHED && (1..=LONGEST_CYCLE).contains(&since);
        let [earlier, now] = [rounds.earlier, term].map(|term| self.terms().bulk(term));
        let may_be_equal = is_watched && earlier == now && now < u32::MAX;
        if self.budget.is_spent() || (may_be_equal && self.terms().equal(rounds.earlier, term)) {
            return Err(self.endless(at));
        }
        if since == 0 {
            rounds.earlier = term;
        }
        self.move_on(rounds, at, term)
    }

    /// Moves on to `term`, and perhaps reclaims what else the loop has made.
    #[inline(never)]
    pub(super) fn move_on(&mut self, rounds: &mut Rounds, at: &mut At, term: Term) -> Result<(), StageError> {
        let (length, mut roots) = (self.terms().heap_len(), [term, rounds.earlier]);
        let (own, unseen) = (length - rounds.first_new, length.saturating_sub(self.heap_after_reclaiming));
        if own.min(unseen) >= LEAST_GARBAGE && unseen >= own / 2 {
            let relocation = self.evaluator.reclaim(rounds.first_new, &mut roots);
            self.normalisers.iter_mut().for_each(|normaliser| normaliser.relocate(&relocation));
            self.heap_after_reclaiming = self.terms().heap_len();
            if self.heap_after_reclaiming > MOST_TERMS + 4 * self.terms().tree().node_count() {
                return Err(self.endless(at));
            }
        }
        (*at, rounds.earlier) = (self.holding(at, roots[0]), roots[1]);
        Ok(())
    }
}
