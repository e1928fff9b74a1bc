//! `e[$x := e2]`: replacement by position.
//!
//! The paths from the captures up to `e` are merged into one tree of *spots*, which is then rebuilt from below. Where
//! `e` is not above the captures but a new term that carries them over, they are found in it by their identity.

use rustc_hash::FxHashMap;

use super::{Answer, Evaluator, List, Value};
use crate::ensure_sufficient_stack;
use crate::ir::{Expr, Replacement};
use crate::syntax::term::{Category, Children, Cursor, Position, Term, Terms};

#[derive(Default)]
struct Spots {
    all: Vec<Spot>,
    by_position: FxHashMap<Position, usize>,
    by_parent_and_index: FxHashMap<(usize, usize), usize>,
    /// The cursors that were met, so that their positions stay distinct.
    met: Vec<Cursor>,
    /// The spots above which there is none. Those of `e` come first.
    tops: Vec<usize>,
    /// The spots that are rebuilt, in order, and the last one for each term.
    rebuilt: Vec<usize>,
    rank_by_term: FxHashMap<Term, usize>,
}

struct Spot {
    term: Term,
    /// Each with its index among the children.
    below: Vec<(usize, usize)>,
    /// What takes its place: first what was asked for, and in the end what is rebuilt.
    replacement: Option<Children>,
    /// What replaces empty runs next to it, or among its children if it has none.
    before: Children,
    after: Children,
    inside: Children,
}

impl<'a> Evaluator<'_, 'a> {
    #[inline(never)]
    pub(super) fn replace(&mut self, subject: &'a Expr, replacements: &'a [Replacement]) -> Answer<Value> {
        let (subject, mut spots) = (self.value(subject)?, Spots::default());
        let mut own_spots = Vec::new();
        for element in subject.flattened() {
            let cursor = element.to_cursor().or_else(|_| self.binder.call.term(element).map(Cursor::from))?;
            own_spots.push(spots.top(cursor));
        }
        for replacement in replacements {
            let captured = self.variable(replacement.variable)?;
            self.mark(&mut spots, replacement, captured)?;
        }
        self.binder.spend(spots.all.len() as u64)?;
        let terms = &mut self.binder.call.document.terms;
        let own_count = spots.tops.partition_point(|top| Some(top) <= own_spots.iter().max());
        let (own, elsewhere) = spots.tops.split_at(own_count);
        let (own, elsewhere) = (own.to_vec(), elsewhere.to_vec());
        elsewhere.into_iter().for_each(|top| spots.rebuild(terms, top, None));
        let carried = Some(0..spots.rebuilt.len()).filter(|ranks| !ranks.is_empty());
        own.into_iter().for_each(|top| spots.rebuild(terms, top, carried.clone()));
        let result: Children = own_spots.into_iter().flat_map(|spot| spots.result(spot)).collect();
        Ok(subject.reshaped(result))
    }

    fn mark(&mut self, spots: &mut Spots, replacement: &'a Replacement, captured: Value) -> Answer<()> {
        let elements = match &captured {
            Value::List(list) if replacement.whole_run && is_one_run(list) => list.clone(),
            Value::List(list) => return list.iter().try_for_each(|inner| self.mark(spots, replacement, inner.clone())),
            _ => List::from_iter([captured.clone()]),
        };
        let with = self.with(replacement.variable, captured, &replacement.with)?;
        let (mut with, terms) = (self.binder.call.terms(&with)?, self.binder.terms());
        for element in elements.iter() {
            let spot = spots.reach(terms, element.to_cursor()?);
            spots.all[spot].replacement.get_or_insert(std::mem::take(&mut with));
        }
        if elements.is_empty() {
            spots.insert(terms, &elements, with);
        }
        Ok(())
    }
}

/// A memoised function returns the same new statement for several positions, but each needs a host of its own.
fn unshare_statement(terms: &mut Terms, term: Term) -> Term {
    let is_statement = terms.signature().category(terms.kind(term)) == Category::Statement;
    if !is_statement || terms.origin(term).is_some() || !terms.fragment_items(term).is_empty() {
        return term;
    }
    let children = terms.children(term);
    terms.with_children(term, &children)
}

/// As opposed to a list of runs.
fn is_one_run(list: &List) -> bool {
    list.run().is_some() || matches!(list.first(), Some(Value::Node(_)))
}

impl Spots {
    fn top(&mut self, cursor: Cursor) -> usize {
        self.by_position.get(&cursor.position()).copied().unwrap_or_else(|| {
            let spot = self.add(cursor.term());
            self.tops.push(spot);
            self.remember(cursor, spot);
            spot
        })
    }

    /// The spot of a cursor, with all spots above it.
    fn reach(&mut self, terms: &Terms, mut cursor: Cursor) -> usize {
        let mut path = Vec::new();
        while let Some(parent) = cursor.parent(terms).filter(|_| !self.by_position.contains_key(&cursor.position())) {
            path.push(std::mem::replace(&mut cursor, parent));
        }
        let top = self.top(cursor);
        path.into_iter().rfold(top, |parent, cursor| {
            let index = cursor.index(terms);
            let spot = self.by_parent_and_index.get(&(parent, index)).copied().unwrap_or_else(|| {
                let spot = self.add(cursor.term());
                self.all[parent].below.push((index, spot));
                self.by_parent_and_index.insert((parent, index), spot);
                spot
            });
            self.remember(cursor, spot);
            spot
        })
    }

    /// Puts terms in the place of an empty run, next to a neighbour that is part of `e` if there is one.
    fn insert(&mut self, terms: &Terms, run: &List, with: Children) {
        let Some((parent, _)) = run.run() else { return };
        let [previous, next] = run.neighbours().map(|neighbour| neighbour.and_then(|value| value.to_cursor().ok()));
        let is_known = |cursor: &Cursor| self.by_position.contains_key(&cursor.position());
        let next = next.filter(|next| is_known(next) || !previous.as_ref().is_some_and(is_known));
        let anchor = self.reach(terms, next.clone().or(previous.clone()).unwrap_or_else(|| parent.clone()));
        let Spot { before, after, inside, .. } = &mut self.all[anchor];
        match (next, previous) {
            (Some(_), _) => before.extend(with),
            (None, Some(_)) => after.extend(with),
            (None, None) => inside.extend(with),
        }
    }

    fn add(&mut self, term: Term) -> usize {
        let [before, after, inside] = Default::default();
        self.all.push(Spot { term, below: Vec::new(), replacement: None, before, after, inside });
        self.all.len() - 1
    }

    fn remember(&mut self, cursor: Cursor, spot: usize) {
        self.by_position.insert(cursor.position(), spot);
        self.met.push(cursor);
    }

    /// Leaves the final terms in the spot's `replacement`. Spots of the `carried` ranks are looked for by identity.
    fn rebuild(&mut self, terms: &mut Terms, spot: usize, carried: Option<std::ops::Range<usize>>) {
        let (term, first_below) = (self.all[spot].term, self.rebuilt.len());
        let mut rebuilt = match carried {
            Some(ranks) if self.all[spot].below.is_empty() => self.graft(terms, term, &ranks),
            _ => {
                let mut groups: Vec<Children> = terms.children(term).chunks(1).map(Children::from_slice).collect();
                for (index, child) in self.all[spot].below.clone() {
                    ensure_sufficient_stack(|| self.rebuild(terms, child, None));
                    groups[index] = self.result(child).collect();
                }
                terms.with_child_groups(term, &groups)
            }
        };
        if !self.all[spot].inside.is_empty() {
            rebuilt = Children::from_elem(terms.with_children(term, &self.all[spot].inside), 1);
        }
        if let Some(asked) = self.all[spot].replacement.take() {
            // Captures that lie inside this one are replaced in what its replacement carries over.
            let ranks = first_below..self.rebuilt.len();
            let graft =
                |term| if ranks.is_empty() { Children::from_elem(term, 1) } else { self.graft(terms, term, &ranks) };
            rebuilt = asked.into_iter().flat_map(graft).collect();
            if let Some(host) = terms.origin(term) {
                let is_sequence = rebuilt.len() > 1;
                for new in &mut rebuilt {
                    *new = if is_sequence { unshare_statement(terms, *new) } else { *new };
                    terms.note_host(*new, host);
                }
            }
        }
        self.all[spot].replacement = Some(rebuilt);
        self.rank_by_term.insert(term, self.rebuilt.len());
        self.rebuilt.push(spot);
    }

    /// `term`, with the results of the spots of these ranks wherever their terms occur in it.
    fn graft(&self, terms: &mut Terms, term: Term, ranks: &std::ops::Range<usize>) -> Children {
        let spot_of =
            |term| self.rank_by_term.get(&term).filter(|rank| ranks.contains(rank)).map(|&rank| self.rebuilt[rank]);
        if let Some(spot) = spot_of(term) {
            return self.result(spot).collect();
        }
        let children = terms.children(term);
        // A source node that is no spot can hold spots only if they lie directly below it.
        let visit = |child: Term| match term.source() {
            Some(_) if spot_of(child).is_none() => Children::from_elem(child, 1),
            _ => self.graft(terms, child, ranks),
        };
        let mut groups: Vec<_> = ensure_sufficient_stack(|| children.iter().copied().map(visit).collect());
        // In a copy that an earlier replacement made, the neighbour of an empty run may be gone, but not its position.
        if let Some(spot) = terms.origin(term).and_then(|node| spot_of(node.into())).map(|spot| &self.all[spot]) {
            let count = terms.children(spot.term).len();
            for (index, Spot { term: neighbour, before, after, .. }) in
                spot.below.iter().map(|&(at, it)| (at, &self.all[it]))
            {
                if before.is_empty() && after.is_empty() {
                    continue;
                }
                let copied = children
                    .iter()
                    .position(|&child| child == *neighbour || terms.origin(child).map(Term::from) == Some(*neighbour));
                let index = copied.unwrap_or(if index + 1 == count { children.len().saturating_sub(1) } else { index });
                if let Some(group) = groups.get_mut(index).filter(|_| children[index] != *neighbour) {
                    group.insert_from_slice(0, before);
                    group.extend_from_slice(after);
                }
            }
        }
        terms.with_child_groups(term, &groups)
    }

    fn result(&self, spot: usize) -> impl Iterator<Item = Term> {
        let Spot { before, replacement, after, .. } = &self.all[spot];
        before.iter().chain(replacement.iter().flatten()).chain(after).copied()
    }
}
