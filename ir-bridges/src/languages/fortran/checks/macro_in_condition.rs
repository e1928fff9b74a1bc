//! Refuses the rename of a macro that an `#if` tests. Rules do not rewrite the conditions of Fortran files.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};

use super::macro_uses::{contains_spelling, get_macro_name, get_spelling};
use crate::languages::fortran::Fortran;
use crate::languages::fortran::preprocessing::has_macros;
use crate::preprocessor::macros::find_enclosing_definition;
use crate::print::get_line_number;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct MacroInCondition;

impl EditCheck for MacroInCondition {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let old_tree = context.old.tree();
        let tree = context.new.tree();
        if !has_macros(context.new) {
            return Vec::new();
        }
        context.check_renames(|identifier, old_name| {
            let definition = find_enclosing_definition(context.new, identifier.node)?;
            if get_macro_name(tree, definition) != identifier.node {
                return None;
            }
            let mut directives = old_tree.trivia().iter().filter(|trivia| trivia.kind.is_directive());
            let directive = directives.find(|directive| contains_spelling(old_tree, directive.span, old_name))?;
            let line = get_line_number(context.old, directive.span.start);
            Some(Violation::MacroInCondition { macro_name: get_spelling(old_tree, old_name), line })
        })
    }
}
