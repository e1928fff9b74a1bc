//! Says how far each arm of a rule gets at one place in a source, and what stops it.
//!
//! The answers come from the matcher that ordinary runs use, so they cannot disagree with those runs. It is asked more
//! often and about smaller patterns, and records nothing when nobody asks.

mod mismatch;

use std::path::Path;

pub use mismatch::{Cause, Mismatch};

use crate::Document;
use crate::eval::{Evaluator, Value};
pub use crate::eval::{Trial, Verdict};
use crate::language::builtin::{Call, FreshNames};
use crate::language::parser::SyntaxError;
use crate::matching::plan::{ArmId, Program};
use crate::pipeline::{RuleSet, SectionParser};
use crate::syntax::term::{Category, Cursor, Kind, KindInfo, NodeId, Span, Text, Tree};

/// A line of a source, or one byte of it.
pub struct Scene<'s> {
    rules: &'s RuleSet,
    path: &'s Path,
    sections: &'s dyn SectionParser,
    tree: Tree,
    asked: Span,
    /// Where a match could start: first what starts in `asked`, then the rest of its statement.
    subjects: Vec<NodeId>,
}

pub enum Attempt<'s> {
    /// At each place where the pattern matches.
    Matched(Vec<Trial>),
    Missed(Mismatch<'s>),
}

impl Attempt<'_> {
    pub fn trials(&self) -> &[Trial] {
        if let Attempt::Matched(trials) = self { trials } else { &[] }
    }
}

impl<'s> Scene<'s> {
    pub fn new(
        rules: &'s RuleSet,
        path: &'s Path,
        text: &Text,
        sections: &'s dyn SectionParser,
        asked: Span,
    ) -> Result<Scene<'s>, SyntaxError> {
        let bridge = &*rules.get_language().bridge;
        let tree = sections.parse_file(bridge, path, &crate::syntax::lines::with_line_feeds(text))?;
        let is_statement = |node| bridge.signature().category(tree.kind(node)) == Category::Statement;
        let mut touched: Vec<_> = tree.subtree(tree.root()).filter(|&node| tree.span(node).overlaps(asked)).collect();
        touched.retain(|&node| tree.kind(node) != Kind::NONE && (node != tree.root() || !bridge.signature().free()));
        let starts_here = |node| tree.span(node).start >= asked.start;
        // A line in the middle of a statement stands for that statement, but not for the constructs around it.
        let innermost = touched.iter().copied().find(|&node| is_statement(node));
        let statement = innermost.filter(|&node| !holds_statements(rules, &tree, node));
        touched.retain(|&node| starts_here(node) || statement.is_some_and(|statement| tree.contains(statement, node)));
        touched.sort_by_key(|&node| (!starts_here(node), tree.pre_order_key(node)));
        Ok(Scene { rules, path, sections, tree, asked, subjects: touched })
    }

    /// One for each arm of a rule, which is given by its indices in [`RuleSet::files`]. None if there is no code here.
    pub fn attempts(&self, file: usize, rule: usize) -> Vec<Attempt<'s>> {
        let program = self.rules.get_program();
        let attempt = |arm| {
            let trials = self.each_subject(program, arm, |evaluator, subject| evaluator.trial(arm, subject));
            match trials.is_empty() {
                true => Attempt::Missed(mismatch::find(self, program.arm(arm))),
                false => Attempt::Matched(trials),
            }
        };
        program.arms_of(file, rule).filter(|_| !self.subjects.is_empty()).map(attempt).collect()
    }

    /// Whether a match with this span is one that was asked about.
    pub fn concerns(&self, span: Span) -> bool {
        span.overlaps(self.asked) && self.subjects.iter().any(|&node| self.tree.span(node).start == span.start)
    }

    pub fn touches(&self, span: Span) -> bool {
        span.overlaps(self.asked)
    }

    /// The code here that could not be parsed.
    pub fn unparsed(&self) -> impl Iterator<Item = Span> {
        let opaque = self.tree.kinds().filter(|&(_, kind)| kind == Kind::OPAQUE).map(|(node, _)| self.tree.span(node));
        opaque.filter(|span| span.overlaps(self.asked))
    }

    /// What `ask` answers at the subjects, or for an arm that matches runs at the siblings from each on.
    fn each_subject<T>(
        &self,
        program: &Program,
        arm: ArmId,
        mut ask: impl FnMut(&mut Evaluator, &Value) -> Option<T>,
    ) -> Vec<T> {
        let (bridge, tree) = (&*self.rules.get_language().bridge, &self.tree);
        let mut document = Document::new(self.path, bridge, tree).within(self.sections.get_project());
        let mut fresh_names = FreshNames::default();
        let call = Call { document: &mut document, bridge, site: tree.root(), fresh_names: &mut fresh_names };
        let mut evaluator = Evaluator::new(program, call, false);
        let answers = self.subjects.iter().filter_map(|&node| {
            let mut subject = Value::node(node);
            if program.planned(arm).run.is_some() {
                let parent = tree.parent(node).filter(|&parent| holds_statements(self.rules, tree, parent))?;
                let siblings = evaluator.binder.children(&Cursor::from(parent));
                subject = Value::List(siblings.part(tree.index_in_parent(node)..siblings.len()));
            }
            evaluator.binder.call.site = node;
            ask(&mut evaluator, &subject)
        });
        answers.collect()
    }
}

fn holds_statements(rules: &RuleSet, tree: &Tree, node: NodeId) -> bool {
    let signature = rules.get_language().bridge.signature();
    signature.free() || signature.info(tree.kind(node)).is_some_and(KindInfo::holds_statements)
}
