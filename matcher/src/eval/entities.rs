//! A declaration that lists several entities, under arms that are about one. Each entity is tried as a declaration of
//! its own, and neighbours that are still declared alike share a statement again.

use super::{Evaluator, RewriteCandidate, StageError, Stop, Value};
use crate::matching::plan::{ArmId, Arms};
use crate::syntax::term::{Children, Cursor, Model, Term, Terms};

impl Evaluator<'_, '_> {
    pub(super) fn with_several_entities(&self, subject: Value) -> Option<Cursor> {
        let (Value::Node(cursor), terms) = (subject, self.binder.terms()) else { return None };
        (terms.children(cursor.term()).len() > shared_parts(terms, cursor.term()) + 1).then_some(cursor)
    }

    pub(super) fn try_entities(
        &mut self,
        arms: &[ArmId],
        declaration: &Cursor,
    ) -> Result<Option<RewriteCandidate>, StageError> {
        let arms: Arms = arms.iter().copied().filter(|&arm| self.program.arm(arm).takes_one_entity).collect();
        let mut entities = Vec::new();
        for single in singles(&mut self.binder.call.document.terms, declaration.term()) {
            let single = declaration.holding(single, self.binder.terms());
            let claim = self.try_rule(&arms, &|_| Value::Node(single.clone()))?;
            entities.push(claim.and_then(|claim| Some((claim.arm, claim.result?))));
        }
        Ok(self.entity_claim(declaration.term(), entities))
    }

    /// Inside a larger pattern, a declaration is not divided. So the result must keep the entities that were passed over.
    pub(super) fn check_other_entities(&self, arm: ArmId, result: &[Term]) -> Result<(), Stop> {
        let terms = self.binder.terms();
        let others = self.program.arm(arm).other_entities.iter().filter_map(|&others| self.binder.frames.get(others));
        let is_kept = |other: &Term| result.iter().any(|&part| terms.subterms(part).any(|own| own == *other));
        match others.flat_map(Value::flattened).filter_map(|other| other.to_term().ok()).find(|it| !is_kept(it)) {
            Some(lost) => Err(Stop::Undecided(format!(
                "the result would drop {}, which is declared in the same statement; write `$before..., $v, $after...`",
                terms.display(lost)
            ))),
            None => Ok(()),
        }
    }

    /// Adds to one rule's claim what a later rule makes of the entities that it leaves alone.
    pub fn join_claims(&mut self, declaration: Term, first: &mut RewriteCandidate, later: RewriteCandidate) {
        let entities = first.entities.iter().cloned().zip(later.entities).map(|(first, later)| first.or(later));
        if let Some(joined) = self.entity_claim(declaration, entities.collect()) {
            *first = RewriteCandidate { arm: first.arm, ..joined };
        }
    }

    fn entity_claim(
        &mut self,
        declaration: Term,
        entities: Vec<Option<(ArmId, Children)>>,
    ) -> Option<RewriteCandidate> {
        let (arm, terms) = (entities.iter().flatten().next()?.0, &mut self.binder.call.document.terms);
        let (kind, shared) = (terms.kind(declaration), shared_parts(terms, declaration));
        let mut statements: Vec<(Term, Children)> = Vec::new();
        for (single, claimed) in singles(terms, declaration).into_iter().zip(&entities) {
            let result = claimed.as_ref().map_or(std::slice::from_ref(&single), |(_, result)| result);
            for (index, &statement) in result.iter().enumerate() {
                let own = terms.children(statement);
                let is_alike = |(last, parts): &(Term, Children)| {
                    [*last, statement].iter().all(|&term| terms.kind(term) == kind)
                        && parts.iter().zip(&own).take(shared).all(|(&left, &right)| terms.equal(left, right))
                };
                match statements.last_mut().filter(|last| index == 0 && is_alike(last)) {
                    Some((_, parts)) => parts.extend(own.into_iter().skip(shared)),
                    None => statements.push((statement, own)),
                }
            }
        }
        // Each copy of the source's statement would bring all its comments.
        let (tree, origin) = (terms.tree(), terms.origin(declaration));
        let has_comments =
            origin.is_some_and(|node| tree.trivia_in(tree.span(node)).iter().any(|it| it.kind.is_comment()));
        let has_copies = statements.len() > 1 && has_comments;
        let result = statements.into_iter().map(|(statement, parts)| match terms.children(statement) == parts {
            _ if has_copies && terms.origin(statement) == origin => terms.node(kind, None, &parts, Model::Plain),
            true => statement,
            false => terms.with_children(statement, &parts),
        });
        Some(RewriteCandidate { arm, length: 1, result: Some(result.collect()), entities })
    }
}

/// How many children come before the entities.
fn shared_parts(terms: &Terms, declaration: Term) -> usize {
    terms.signature().info(terms.kind(declaration)).map_or(0, |info| info.slots.len())
}

/// One declaration for each entity.
fn singles(terms: &mut Terms, declaration: Term) -> Vec<Term> {
    let children = terms.children(declaration);
    let (shared, entities) = children.split_at(shared_parts(terms, declaration));
    entities.iter().map(|&entity| terms.with_children(declaration, &[shared, &[entity]].concat())).collect()
}
