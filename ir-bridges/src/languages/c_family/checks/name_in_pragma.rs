//! Refuses the rename of a symbol that an undeclared pragma may name, between parentheses or after `=`.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{FullParseRequired, Refusal};
use rwc_matcher::term::{NodeId, Tree};

use crate::analysis::scopes::Scopes;
use crate::languages::c_family::C;
use crate::languages::c_family::kinds::{PRAGMA, WORD};
use crate::print::TokenChange;
use crate::validate::detached_pragma::is_standalone_pragma;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, EditContext, Enforcement, decode_name};

pub struct NameInPragma;

impl EditCheck for NameInPragma {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_file(&self, context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        if !C::may_change_declarations(context) {
            return Ok(Vec::new());
        }
        let tree = context.document.tree();
        let pragmas = tree.kinds().filter(|&(node, kind)| kind == PRAGMA && !is_standalone_pragma::<C>(tree, node));
        let words = pragmas.flat_map(|(pragma, _)| collect_operand_words(tree, pragma));
        Ok(words.filter_map(|word| check_word(context, word)).collect())
    }
}

fn collect_operand_words(tree: &Tree, pragma: NodeId) -> Vec<NodeId> {
    let mut words = Vec::new();
    let mut depth = 0;
    let mut follows_equals = false;
    for token in tree.children(pragma) {
        let text = tree.text(token);
        depth += i32::from(text == b"(") - i32::from(text == b")");
        if tree.kind(token) == WORD && (follows_equals || depth > 0) {
            words.push(token);
        }
        follows_equals = text == b"=";
    }
    words
}

fn check_word(context: &EditContext, word: NodeId) -> Option<Refusal> {
    let tree = context.document.tree();
    let declared_name = Scopes::of::<C>(context.document).identifier(tree, tree.text(word), word)?.name;
    let TokenChange::Renamed { edit, .. } = context.get_token_change(declared_name) else { return None };
    context.is_unchanged(word).then(|| {
        let violation = Violation::NameInPragma { name: decode_name(tree.text(word)), line: context.get_line(word) };
        Refusal { edit, violation }
    })
}
