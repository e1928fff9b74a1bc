//! Refuses an edit after which the arguments of a macro span a continuation line, which the preprocessor cannot read.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{NodeId, Tree, TriviaKind};

use super::macro_uses::{check_macro_uses, get_spelling};
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct ContinuedMacroCall;

impl EditCheck for ContinuedMacroCall {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        check_macro_uses(context, |usage| {
            let was_continued = usage.origin.is_some_and(|origin| is_continued(context.old.tree(), origin));
            (is_continued(tree, usage.node) && !was_continued).then(|| Violation::ContinuedMacroCall {
                macro_name: get_spelling(tree, usage.name),
                line: context.get_source_line(usage.node),
            })
        })
    }
}

fn is_continued(tree: &Tree, node: NodeId) -> bool {
    tree.trivia_in(tree.span(node)).iter().any(|trivia| trivia.kind == TriviaKind::Margin)
}
