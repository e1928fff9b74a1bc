//! Finds the smallest edits that turn source nodes into new terms, and has them printed.
//!
//! Like a rule's result, an edit carries over only nodes from its own place. So code that moves is one edit, of the
//! node that holds both of its places.

use std::collections::BTreeMap;
use std::sync::Arc;

use rwc_matcher::bridge::Bridge;
use rwc_matcher::edit::{Edit, NodeRange, Printed};
use rwc_matcher::ir::{Arm, Expr, Pattern, Rule, RuleArm};
use rwc_matcher::term::{NodeId, Span, Term, Terms, Tree};
use rwc_matcher::{Document, ensure_sufficient_stack, too_large};

use super::{Blame, Imported, Rejection};
use rwc_bridges::kinds::{CASE, DEFAULT, LABEL};

#[derive(Default)]
pub struct Changes {
    splices: BTreeMap<NodeId, Splice>,
    /// For each generated term, the first and last source node that it carries over.
    carried: Vec<Option<NodeRange>>,
    ensured: Option<Arc<Tree>>,
}

/// What happens around one node.
#[derive(Default)]
struct Splice {
    before: Vec<Term>,
    /// The last sibling that is replaced with it, and what takes their place.
    instead: Option<(NodeId, Vec<Term>)>,
    after: Vec<Term>,
}

/// A part of the work on a list.
enum Step<'t> {
    Pair(NodeId, Term),
    Delete(NodeId),
    Before(NodeId, &'t [Term]),
    After(NodeId, &'t [Term]),
}

impl Changes {
    /// Makes `term` take the place of `node`. Its parts that are copies of the node's parts keep their text.
    pub fn replace(&mut self, terms: &Terms, node: NodeId, term: Term) {
        if term.source() != Some(node) && !ensure_sufficient_stack(|| self.replace_parts(terms, node, term)) {
            self.splices.entry(node).or_default().instead = Some((node, vec![term]));
        }
    }

    /// The same for a run of siblings. False, with nothing done, if there is none, or if code comes from elsewhere.
    pub fn replace_run(&mut self, terms: &Terms, old: &[NodeId], new: &[Term]) -> bool {
        if let Some(steps) = self.align(terms, old, new) {
            self.take(terms, steps);
            return true;
        }
        let stays = |&(&node, &term): &(&NodeId, &Term)| Term::from(node) == term;
        let start = old.iter().zip(new).take_while(stays).count();
        let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(stays).count();
        for (old, new) in [(&old[start..old.len() - end], &new[start..new.len() - end]), (old, new)] {
            if let (Some(&first), Some(&last)) = (old.first(), old.last())
                && self.carry_only(terms, new, NodeRange { first, last })
            {
                self.splices.entry(first).or_default().instead = Some((last, new.to_vec()));
                return true;
            }
        }
        false
    }

    /// Puts `new` before the node, and before all that is inserted there so far.
    pub fn insert_before(&mut self, node: NodeId, new: &[Term]) {
        self.splices.entry(node).or_default().before.splice(..0, new.iter().copied());
    }

    /// Puts `new` after the node, and before all that is inserted there so far.
    pub fn insert_after(&mut self, node: NodeId, new: &[Term]) {
        self.splices.entry(node).or_default().after.splice(..0, new.iter().copied());
    }

    /// Asks for one fragment, as a rule's `ensure` does.
    pub fn ensure(&mut self, fragment: Tree) {
        self.ensured = Some(Arc::new(fragment));
    }

    /// If the printer refuses one edit, there are no patches at all.
    pub fn print(self, bridge: &dyn Bridge, document: &mut Document) -> Result<Imported, Vec<Rejection>> {
        let (tree, name) = (document.tree(), "import".into());
        let rule = Rule { name, message: None, imported: false, atomic: true, is_unsafe: false, arms: Vec::new() };
        let ensuring = self.ensured.map(|fragment| RuleArm {
            ensures: vec![fragment],
            ..RuleArm::plain(Arm { pattern: Pattern::Wildcard, guard: None, result: Expr::Root }, 0)
        });
        let edit = |(range, result)| Edit { range, result, rule: &rule, arms: Vec::from_iter(&ensuring) };
        let mut edits: Vec<_> =
            self.splices.into_iter().flat_map(|(node, splice)| splice.results(node)).map(edit).collect();
        edits.sort_by_key(|edit| (*tree.extent(edit.range.first).start(), std::cmp::Reverse(edit.range.last)));

        let rejection = |edit: &Edit, reason| Rejection { blame: Blame::Source(edit.range.span(tree)), reason };
        if edits.is_empty() {
            return Ok(Imported { patches: Vec::new(), edits: 0 });
        } else if let Some(edit) = too_large(&document.terms, &edits) {
            return Err(vec![rejection(
                edit,
                "the new code is too large to be written: it has millions of nodes".into(),
            )]);
        }
        match bridge.print(document, &edits).expect("an import parses all of its file") {
            Printed::Done { emitted, .. } if !emitted.is_empty() => {
                Err(vec![Rejection::of_document("an import cannot emit a secondary file")])
            }
            Printed::Done { patches, replacements, .. } => {
                Ok(Imported { patches, edits: replacements.iter().flatten().count() })
            }
            Printed::Refused(refusals) => {
                let refused =
                    refusals.into_iter().map(|refusal| (refusal.edit, format!("refused: {}", refusal.violation)));
                Err(refused.map(|(edit, reason)| rejection(&edits[edit], reason)).collect())
            }
        }
    }

    /// False if the node has to be replaced as a whole.
    fn replace_parts(&mut self, terms: &Terms, node: NodeId, term: Term) -> bool {
        let (old, new) = (terms.tree().children(node), terms.children(term));
        let info = terms.signature().info(terms.kind(term));
        let Some(info) = info.filter(|info| terms.origin(term) == Some(node) && info.allows_arity(new.len())) else {
            return false;
        };
        let fixed = info.slots.len();
        let stay_in_their_slots = (0..fixed).all(|at| self.carry_only(terms, &new[at..=at], NodeRange::node(old[at])));
        if !stay_in_their_slots || !self.replace_run(terms, &old[fixed..], &new[fixed..]) {
            return false;
        }
        (0..fixed).for_each(|at| self.replace(terms, old[at], new[at]));
        true
    }

    fn take(&mut self, terms: &Terms, steps: Vec<Step>) {
        for step in steps {
            match step {
                Step::Pair(node, term) => self.replace(terms, node, term),
                Step::Delete(node) => self.splices.entry(node).or_default().instead = Some((node, Vec::new())),
                Step::Before(node, new) => self.splices.entry(node).or_default().before.extend(new),
                Step::After(node, new) => self.splices.entry(node).or_default().after.extend(new),
            }
        }
    }

    /// Pairs each new term with the old sibling that it is made from. `None` if code moves from one to another, or if
    /// no sibling shows where a new one goes.
    fn align<'t>(&mut self, terms: &Terms, old: &[NodeId], new: &'t [Term]) -> Option<Vec<Step<'t>>> {
        let (tree, mut steps, mut old_at, mut new_at) = (terms.tree(), Vec::new(), 0, 0);
        for (at, &term) in new.iter().enumerate() {
            let Some(carried) = self.carried(terms, term) else { continue };
            let index = old_at + old[old_at..].partition_point(|&node| node < carried.last);
            let node = *old.get(index).filter(|&&node| self.carry_only(terms, &[term], NodeRange::node(node)))?;
            fill_gap(tree, old, old_at..index, &new[new_at..at], &mut steps)?;
            steps.push(Step::Pair(node, term));
            (old_at, new_at) = (index + 1, at + 1);
        }
        fill_gap(tree, old, old_at..old.len(), &new[new_at..], &mut steps)?;
        Some(steps)
    }

    fn carry_only(&mut self, terms: &Terms, new: &[Term], from: NodeRange) -> bool {
        let mut carried = new.iter().filter_map(|&term| self.carried(terms, term));
        carried.all(|NodeRange { first, last }| from.contains(terms.tree(), first) && from.contains(terms.tree(), last))
    }

    fn carried(&mut self, terms: &Terms, term: Term) -> Option<NodeRange> {
        let of = |known: &[Option<NodeRange>], term: Term| match term.heap_index() {
            Some(index) => known[index],
            None => term.source().map(NodeRange::node),
        };
        for newer in terms.generated_since(self.carried.len()) {
            let parts = terms.generated_children(newer).iter().filter_map(|&child| of(&self.carried, child));
            let cover = |one: NodeRange, other: NodeRange| NodeRange {
                first: one.first.min(other.first),
                last: one.last.max(other.last),
            };
            self.carried.push(parts.chain(terms.origin(newer).map(NodeRange::node)).reduce(cover));
        }
        of(&self.carried, term)
    }
}

/// Makes terms that are all new take the place of `old[gone]`.
fn fill_gap<'t>(
    tree: &Tree,
    old: &[NodeId],
    gone: std::ops::Range<usize>,
    new: &'t [Term],
    steps: &mut Vec<Step<'t>>,
) -> Option<()> {
    let (paired, more) = new.split_at(new.len().min(gone.len()));
    steps.extend(old[gone.clone()].iter().zip(paired).map(|(&node, &term)| Step::Pair(node, term)));
    steps.extend(old[gone.start + paired.len()..gone.end].iter().map(|&node| Step::Delete(node)));
    if more.is_empty() {
        return Some(());
    }
    let (previous, next) = (old[..gone.end].last().copied(), old.get(gone.end).copied());
    let are_parted = |previous, next| {
        let (from, to) = (tree.span(previous).end, tree.span(next).start);
        from < to && tree.trivia_in(Span::new(from, to)).iter().any(|trivia| trivia.kind.is_directive())
    };
    let leads_on = |node| matches!(tree.kind(node), LABEL | CASE | DEFAULT);
    steps.push(match (previous, next) {
        (Some(previous), Some(next)) if gone.is_empty() && are_parted(previous, next) => return None,
        (Some(previous), next) if next.is_none() || !leads_on(previous) => Step::After(previous, more),
        (_, next) => Step::Before(next?, more),
    });
    Some(())
}

impl Splice {
    /// What goes after the first node of a replaced run is an edit inside that of the run.
    fn results(self, node: NodeId) -> impl Iterator<Item = (NodeRange, Vec<Term>)> {
        let Splice { before, instead, mut after } = self;
        let (last, middle) = instead.unwrap_or((node, vec![node.into()]));
        let inner = (last != node && !after.is_empty())
            .then(|| (NodeRange::node(node), [vec![node.into()], std::mem::take(&mut after)].concat()));
        [(NodeRange { first: node, last }, [before, middle, after].concat())].into_iter().chain(inner)
    }
}
