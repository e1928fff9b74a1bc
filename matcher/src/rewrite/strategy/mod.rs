//! Runs a strategy on the terms of one parsed file, and says what it changed as edits.
//!
//! A strategy turns a term into any number of terms, or fails. A rule that only reports fails: findings claim nothing.
//! A rule for runs rewrites all runs, from left to right, among the children of the node that it is tried on.

mod budget;
mod changes;
mod heap;
mod machine;
mod normal;
mod rules;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::smallvec;

pub use budget::{Budget, endless};

use crate::ensure_sufficient_stack;
use crate::eval::{Evaluator, StageError};
use crate::ir::Strategy;
use crate::language::edit::Edit;
use crate::matching::plan::Selection;
use crate::syntax::term::{Children, Cursor, Kind, NodeId, Term, Terms};
use heap::Rounds;

/// Traversals may go this deep, and three levels deeper for each node of the file.
const DEEPEST: usize = 1 << 18;

/// The edits; `None` if the strategy fails. In a `.term` file it runs on each term, and fails if it fails on all.
pub fn traverse<'a>(
    evaluator: &mut Evaluator<'_, 'a>,
    file: usize,
    strategy: &'a Strategy,
    budget: &mut Budget,
) -> Result<Option<Vec<Edit<'a>>>, StageError> {
    let root = evaluator.binder.terms().tree().root();
    let mut traversal = Traversal {
        evaluator,
        file,
        budget,
        depth: 0,
        changes: changes::Changes::default(),
        shortcuts: FxHashMap::default(),
        normalisers: Vec::new(),
        heap_after_reclaiming: 0,
    };
    let at = At { cursor: root.into(), site: root };
    let result = if traversal.terms().signature().free() {
        let mut succeeded = false;
        let result = traversal.map_children(&at, |this, term| {
            let result = this.apply(strategy, term)?;
            succeeded |= result.is_some();
            Ok(Some(result.unwrap_or_else(|| term.unchanged())))
        })?;
        result.filter(|_| succeeded)
    } else {
        traversal.apply(strategy, &at)?
    };
    Ok(result.map(|result| traversal.changes.edits(traversal.evaluator.program, traversal.terms(), &result)))
}

struct Traversal<'t, 'e, 'a> {
    evaluator: &'t mut Evaluator<'e, 'a>,
    file: usize,
    budget: &'t mut Budget,
    depth: usize,
    changes: changes::Changes,
    /// By the address of a strategy.
    shortcuts: FxHashMap<usize, Shortcut>,
    normalisers: Vec<normal::Normaliser<'a>>,
    heap_after_reclaiming: usize,
}

/// What is known of a strategy without running its parts.
#[derive(Clone)]
enum Shortcut {
    None,
    /// It is only a choice among these rules.
    Rules(Rc<Selection>),
    /// Whether it succeeds where no rule matches.
    Idle(bool),
}

/// Where a strategy is applied.
#[derive(Clone)]
struct At {
    cursor: Cursor,
    /// The source node in whose place the term stands, or else the nearest one above.
    site: NodeId,
}

impl At {
    fn term(&self) -> Term {
        self.cursor.term()
    }

    fn unchanged(&self) -> Children {
        smallvec![self.term()]
    }
}

/// What takes a term's place, or `None` if the strategy fails.
type Applied = Result<Option<Children>, StageError>;

impl<'a> Traversal<'_, '_, 'a> {
    fn apply(&mut self, strategy: &'a Strategy, at: &At) -> Applied {
        match self.shortcut(strategy) {
            Shortcut::Rules(selection) => return self.apply_rules(&selection, at),
            Shortcut::Idle(succeeds) if self.is_out_of_reach(at.term()) => return Ok(succeeds.then(|| at.unchanged())),
            _ => {}
        }
        let mark = self.changes.mark();
        let result = self.descend(at, |this| this.combine(strategy, at))?;
        if result.is_none() {
            self.changes.forget(mark);
        }
        Ok(result)
    }

    fn combine(&mut self, strategy: &'a Strategy, at: &At) -> Applied {
        let children = |this: &mut Self, at: &At, each| this.map_children(at, |this, child| this.apply(each, child));
        match strategy {
            Strategy::Rule(_) => self.apply(strategy, at),
            Strategy::Named(id) => self.apply(&self.evaluator.program.files[self.file].strategies[id.0 as usize], at),
            Strategy::Choice(options) => options.iter().find_map(|one| self.apply(one, at).transpose()).transpose(),
            Strategy::Sequence(parts) => parts.iter().try_fold(Some(at.unchanged()), |terms, part| {
                self.and_then(at, terms, |this, at| this.apply(part, at))
            }),
            Strategy::Try(inner) => Ok(self.apply(inner, at)?.or_else(|| Some(at.unchanged()))),
            Strategy::Repeat(inner) => self.repeat(inner, at),
            Strategy::All(inner) => children(self, at, inner),
            Strategy::One(inner) => self.one(inner, at),
            Strategy::TopDown(inner) => {
                let terms = self.apply(inner, at)?;
                self.and_then(at, terms, |this, at| children(this, at, strategy))
            }
            Strategy::BottomUp(inner) => {
                let terms = children(self, at, strategy)?;
                self.and_then(at, terms, |this, at| this.apply(inner, at))
            }
            Strategy::Pass(inner) => self.pass(inner, at),
            Strategy::Innermost(inner) => self.innermost(inner, at),
            Strategy::Outermost(inner) => self.outermost(inner, at),
        }
    }

    /// Also ends when the strategy succeeds without any rule having rewritten.
    #[inline(never)]
    fn repeat(&mut self, inner: &'a Strategy, at: &At) -> Applied {
        let (mut at, mut rounds) = (at.clone(), Rounds::new(self.terms()));
        loop {
            let rewrites = self.budget.rewrites();
            match self.apply(inner, &at)?.filter(|_| self.budget.rewrites() > rewrites) {
                None => return Ok(Some(at.unchanged())),
                Some(terms) if terms.len() == 1 => self.next_round(&mut rounds, &mut at, terms[0])?,
                terms => return self.and_then(&at, terms, |this, at| this.descend(at, |this| this.repeat(inner, at))),
            }
        }
    }

    #[inline(never)]
    fn one(&mut self, inner: &'a Strategy, at: &At) -> Applied {
        let mut is_done = false;
        let result = self.map_children(at, |this, child| {
            let result = if is_done { None } else { this.apply(inner, child)? };
            is_done |= result.is_some();
            Ok(result.or_else(|| Some(child.unchanged())))
        })?;
        Ok(result.filter(|_| is_done))
    }

    #[inline(never)]
    fn pass(&mut self, inner: &'a Strategy, at: &At) -> Applied {
        let first_new = self.terms().heap_len();
        let terms = self.apply(inner, at)?.or_else(|| Some(at.unchanged()));
        self.and_then(at, terms, |this, result| this.pass_over_carried(inner, result, at.term(), first_new))
    }

    /// Goes on into what is older than the result of the strategy at `tried`.
    fn pass_over_carried(&mut self, inner: &'a Strategy, at: &At, tried: Term, first_new: usize) -> Applied {
        self.descend(at, |this| match at.term() {
            term if term == tried => this.map_children(at, |this, child| this.pass(inner, child)),
            term if term.heap_index().is_none_or(|index| index < first_new) => this.pass(inner, at),
            _ => this.map_children(at, |this, child| this.pass_over_carried(inner, child, tried, first_new)),
        })
    }

    /// Applies `next` to each of the terms, which stand in the place of `at`. It fails if any application does.
    fn and_then(
        &mut self,
        at: &At,
        terms: Option<Children>,
        mut next: impl FnMut(&mut Self, &At) -> Applied,
    ) -> Applied {
        let Some(terms) = terms else { return Ok(None) };
        let mut results = Children::new();
        for term in terms {
            let Some(result) = next(self, &self.holding(at, term))? else { return Ok(None) };
            results.extend(result);
        }
        Ok(Some(results))
    }

    /// Applies `each` to the children, and rebuilds the node if one of them changes. Unparsed code has no children.
    fn map_children(&mut self, at: &At, mut each: impl FnMut(&mut Self, &At) -> Applied) -> Applied {
        let (term, tree) = (at.term(), self.terms().tree());
        if self.terms().kind(term) == Kind::OPAQUE {
            return Ok(Some(at.unchanged()));
        }
        let children = at.cursor.children(self.terms());
        let (mut groups, is_in_source) = (Vec::with_capacity(children.len()), at.cursor.in_source().is_some());
        self.budget.spend_operations(children.len() as u64);
        for cursor in children {
            let own =
                self.terms().origin(cursor.term()).filter(|&node| is_in_source || tree.parent(node) == Some(at.site));
            let Some(group) = each(self, &At { cursor, site: own.unwrap_or(at.site) })? else { return Ok(None) };
            groups.push(group);
        }
        Ok(Some(self.rebuild(at, &groups)))
    }

    #[inline(never)]
    fn rebuild(&mut self, at: &At, groups: &[Children]) -> Children {
        if groups.iter().any(|group| group.len() != 1) {
            self.changes.note_uneven(at.site);
        }
        self.evaluator.binder.call.document.terms.with_child_groups(at.term(), groups)
    }

    /// Runs one more level of a recursion, within the budget.
    #[inline(always)]
    fn descend<T>(&mut self, at: &At, level: impl FnOnce(&mut Self) -> Result<T, StageError>) -> Result<T, StageError> {
        self.budget.spend_operations(1);
        if self.budget.is_spent() || self.depth > DEEPEST + 3 * self.terms().tree().node_count() {
            return Err(self.endless(at));
        }
        self.depth += 1;
        let result = ensure_sufficient_stack(|| level(self));
        self.depth -= 1;
        result
    }

    #[cold]
    fn endless(&self, at: &At) -> StageError {
        let names = self.budget.last_arms().map(|arm| &*self.evaluator.program.rule(arm).name);
        StageError::failed(self.terms().tree().span(at.site), endless(names))
    }

    fn shortcut(&mut self, strategy: &Strategy) -> Shortcut {
        let (program, file) = (self.evaluator.program, self.file);
        let find = || match Selection::of_rules(program, file, strategy) {
            Some(selection) => Shortcut::Rules(Rc::new(selection)),
            None => program.files[file].idle_success(strategy).map_or(Shortcut::None, Shortcut::Idle),
        };
        self.shortcuts.entry(std::ptr::from_ref(strategy).addr()).or_insert_with(find).clone()
    }

    /// Whether the term is source code in which no rule can match.
    fn is_out_of_reach(&self, term: Term) -> bool {
        let candidates = self.evaluator.binder.states.candidates();
        term.source().is_some_and(|node| {
            let last = candidates[..candidates.partition_point(|&candidate| candidate <= node)].last();
            !last.is_some_and(|&last| self.terms().tree().contains(node, last))
        })
    }

    fn holding(&self, at: &At, term: Term) -> At {
        At { cursor: at.cursor.holding(term, self.terms()), site: at.site }
    }

    #[inline]
    fn terms(&self) -> &Terms<'a> {
        self.evaluator.binder.terms()
    }
}
