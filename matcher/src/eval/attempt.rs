//! Tries a rule at one place, and writes down what it reports.

use std::sync::Arc;

use super::guards::{Rest, Subject};
use super::suppression::Suppressions;
use super::{Answer, Evaluator, Interrupt, Stop, Value};
use crate::diagnostics::{Finding, Level, Problem, ProblemKind};
use crate::language::edit::FullParseRequired;
use crate::language::parser::SyntaxError;
use crate::matching::plan::{ArmId, PlannedArm};
use crate::syntax::term::{Children, Kind, NodeId, Span};

/// The steps that one arm may take at one place: this many, and [`STEPS_PER_NODE`] for each node of the file.
const STEPS: u64 = 40_000_000;
const STEPS_PER_NODE: u64 = 200;

pub enum Effect {
    Rewrite(Children),
    Report(Level, String),
    Undecided(String),
}

/// A rule's wish to rewrite a node, or so many siblings.
pub struct RewriteCandidate {
    pub arm: ArmId,
    pub length: usize,
    /// `None` if it is undecided.
    pub result: Option<Children>,
    /// If the result was put together for a declaration of several entities: what becomes of each, and by which arm.
    pub entities: Vec<Option<(ArmId, Children)>>,
}

impl RewriteCandidate {
    fn whole(arm: ArmId, length: usize, result: Option<Children>) -> RewriteCandidate {
        RewriteCandidate { arm, length, result, entities: Vec::new() }
    }
}

/// Why no more rules are run on a file.
pub enum StageError {
    Failed(Box<Problem>),
    /// The stage must run again, with all sections parsed.
    FullParseRequired,
}

impl StageError {
    pub fn failed(span: Span, message: String) -> StageError {
        StageError::Failed(Box::new(Problem::new(span, ProblemKind::Failed, message)))
    }

    pub fn rule_failed(span: Span, rule: &Arc<str>, message: String) -> StageError {
        StageError::Failed(Box::new(Problem::for_rule(span, ProblemKind::Failed, rule, message)))
    }
}

impl From<FullParseRequired> for StageError {
    fn from(_: FullParseRequired) -> StageError {
        StageError::FullParseRequired
    }
}

impl From<SyntaxError> for StageError {
    fn from(error: SyntaxError) -> StageError {
        StageError::Failed(Box::new(error.into()))
    }
}

/// The reports and problems of a stage. Their lines and columns are computed at the end of the run.
#[derive(Clone, Default)]
pub struct DiagnosticSink {
    pub findings: Vec<Finding>,
    pub problems: Vec<Problem>,
}

impl<'e, 'a> Evaluator<'e, 'a> {
    /// Tries those arms of one rule that may match here. The first that matches wins; after one that is undecided,
    /// only a report can.
    pub fn try_rule(
        &mut self,
        arms: &[ArmId],
        subject: &dyn Fn(&PlannedArm) -> Value,
    ) -> Result<Option<RewriteCandidate>, StageError> {
        let (mut is_undecided, mut is_divided, mut claim) = (false, false, None);
        for (index, &arm) in arms.iter().enumerate() {
            let (planned, rule) = (self.program.planned(arm), self.program.rule(arm));
            if is_undecided && !planned.may_report {
                continue;
            }
            if self.program.arm(arm).takes_one_entity
                && let Some(declaration) = self.with_several_entities(subject(planned))
            {
                if !std::mem::replace(&mut is_divided, true)
                    && let Some(divided) = self.try_entities(&arms[index..], &declaration)?
                {
                    return Ok(if is_undecided { claim } else { Some(divided) });
                }
                continue;
            }
            let Some((length, effect)) = self.try_arm(arm, subject(planned))? else { continue };
            match effect {
                Effect::Rewrite(_) if is_undecided => {}
                Effect::Rewrite(result) => return Ok(Some(RewriteCandidate::whole(arm, length, Some(result)))),
                Effect::Report(level, message) => {
                    let (location, rule) = (self.root_span().into(), rule.name.clone());
                    self.diagnostics.findings.push(Finding { location, rule, level, message, replacement: None });
                    break;
                }
                Effect::Undecided(reason) => {
                    let message = format!("rule `{}` is undecided here: {reason}", rule.name);
                    let problem = Problem::for_rule(self.root_span(), ProblemKind::Undecided, &rule.name, message);
                    self.diagnostics.problems.push(problem);
                    claim = claim.or(planned.may_rewrite.then_some(RewriteCandidate::whole(arm, length, None)));
                    is_undecided = true;
                }
            }
        }
        Ok(claim)
    }

    /// Tries one arm on a node, or on the start of a list of siblings. Also says how many nodes it matched.
    pub fn try_arm(&mut self, arm: ArmId, subject: Value) -> Result<Option<(usize, Effect)>, StageError> {
        let answer = self.in_arm(arm, |this| this.rewrite(arm, subject));
        let effect = match answer {
            Ok(None) => return Ok(None),
            _ if self.is_suppressed(arm)? => return Ok(None),
            Ok(Some(result)) => Effect::Rewrite(result),
            Err(Interrupt::Report(level, message)) => Effect::Report(level, message),
            Err(Interrupt::Stop(Stop::Undecided(reason))) => Effect::Undecided(reason),
            Err(Interrupt::Stop(Stop::Error(reason))) => {
                let rule = &self.program.rule(arm).name;
                return Err(StageError::rule_failed(
                    self.root_span(),
                    rule,
                    format!("rule `{rule}` fails here: {reason}"),
                ));
            }
            Err(Interrupt::FullParseRequired) => return Err(StageError::FullParseRequired),
        };
        Ok(Some((self.root.as_list().map_or(1, |run| run.len()), effect)))
    }

    /// Whether rules are tried at a source node at all.
    pub fn is_code(&self, node: NodeId) -> bool {
        let (document, opaque) = (&*self.binder.call.document, self.binder.states.opaque());
        let (tree, next_opaque) = (document.tree(), opaque.get(opaque.partition_point(|&other| other <= node)));
        let is_term = match tree.kind(node) {
            Kind::NONE | Kind::SKIPPED => false,
            // A part of a condition, and not its line, that holds a macro.
            _ if self.in_conditions => {
                tree.ancestors(node).nth(1).is_some()
                    && tree.subtree(node).rev().any(|inner| tree.kind(inner) == Kind::ATOM)
            }
            Kind::FILE => !document.terms.signature().free(),
            _ => true,
        };
        is_term
            && !next_opaque.is_some_and(|&opaque| tree.contains(opaque, node))
            && self.binder.call.bridge.is_code(document, node)
    }

    /// Does `work` with the arm's variables, and with a new budget.
    #[inline]
    pub(super) fn in_arm<T>(&mut self, arm: ArmId, work: impl FnOnce(&mut Self) -> T) -> T {
        let terms = self.binder.terms();
        let steps = STEPS + STEPS_PER_NODE * (terms.tree().node_count() + terms.heap_len()) as u64;
        self.binder.steps_left = steps;
        self.file = self.program.planned(arm).file;
        let caller = self.binder.frames.enter(self.program.arm(arm).variables);
        let answer = work(self);
        self.binder.frames.leave(caller);
        self.steps_taken += steps - self.binder.steps_left;
        answer
    }

    /// Whether a comment keeps the arm's rule from what it has matched.
    fn is_suppressed(&self, arm: ArmId) -> Result<bool, StageError> {
        let suppressions = self.binder.call.document.analysis::<Suppressions>();
        if suppressions.may_exist && self.is_partial {
            return Err(StageError::FullParseRequired);
        }
        Ok(suppressions.may_exist && suppressions.cover(&self.program.rule(arm).name, self.root_span().start))
    }

    fn rewrite(&mut self, id: ArmId, subject: Value) -> Answer<Option<Children>> {
        let arm = &self.program.arm(id).arm;
        self.binder.respellings.clear();
        if !self.solve_arm(id, subject, &mut |this| this.guard_holds(arm))? {
            return Ok(None);
        }
        let value = self.value(&arm.result)?;
        let mut result = self.binder.call.terms(&value)?;
        self.restore_argument_spelling(&mut result);
        self.check_other_entities(id, &result)?;
        let document = &*self.binder.call.document;
        let node = if let Value::Node(root) = &self.root { root.in_source() } else { None };
        Ok(Some(result)
            .filter(|result| !node.is_some_and(|node| self.binder.call.bridge.is_lookalike(document, node, result))))
    }

    /// Searches for a match of the arm's pattern under which the rest holds.
    #[inline]
    pub(super) fn solve_arm(&mut self, id: ArmId, subject: Value, rest: Rest<'_, 'e, 'a>) -> Answer<bool> {
        let arm = &self.program.arm(id).arm;
        let subject = match (&self.program.planned(id).run, subject) {
            (Some(plan), Value::List(siblings)) => {
                self.root = Value::List(siblings.part(0..1));
                Subject::Run(plan, siblings)
            }
            (_, node) => {
                self.root = node.clone();
                Subject::Value(self.program.plan(&arm.pattern), node, false)
            }
        };
        self.solve_pattern(subject, rest)
    }

    fn root_span(&self) -> Span {
        self.binder.call.span_near(&self.root)
    }
}
