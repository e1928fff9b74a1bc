//! Arguments that a macro converts to a string.
//!
//! If the macro also evaluates the argument, as `assert` does, the string quotes the code and follows a rewrite. If it
//! does not, the argument is the content of a string literal, and no rule applies to it.

use rustc_hash::FxHashMap;
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::Kind;

use super::VisibleMacros;
use super::enclosing_arguments::{Argument, list_enclosing_arguments};
use crate::preprocessor::ParameterRole;

/// Whether no use of the node `macros.site` is code.
pub(super) fn is_only_stringified(macros: VisibleMacros) -> bool {
    let tree = macros.document.tree();
    // `STRINGIFY_EXPANDED(name)` is how a macro's value or a symbol's name reaches a string, so it remains a reference.
    let is_reference =
        tree.kind(macros.site) == Kind::ATOM || !macros.find_invoked_definitions(tree, macros.site).is_empty();
    let mut classifier = UseClassifier { macros, is_reference, known: FxHashMap::default() };
    list_enclosing_arguments(macros).iter().any(|alternatives| {
        alternatives.iter().map(|argument| classifier.classify_argument(argument)).max() == Some(Use::OnlyString)
    })
}

/// The greatest variant among the occurrences of a parameter describes the argument.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Unused,
    OnlyString,
    Code,
}

struct UseClassifier<'d, 'a> {
    macros: VisibleMacros<'d, 'a>,
    is_reference: bool,
    known: FxHashMap<Argument, Use>,
}

impl UseClassifier<'_, '_> {
    fn classify_argument(&mut self, argument: &Argument) -> Use {
        if let Some(&known) = self.known.get(argument) {
            return known;
        }
        // A macro is not expanded inside its own expansion, so there it is a function.
        self.known.insert(argument.clone(), Use::Code);
        let definitions = argument.find_definitions(self.macros);
        let mut result = if definitions.is_empty() { Use::Code } else { Use::Unused };
        for definition in &definitions {
            let tree = &definition.tree;
            let Some(parameter) = argument.find_parameter(definition) else { continue };
            let string_use = if argument.is_expanded && self.is_reference { Use::Code } else { Use::OnlyString };
            if self.macros.language.substitutes_in_literal(tree, parameter) {
                result = result.max(string_use);
            }
            for name in definition.list_identifiers().filter(|&name| tree.text(name) == parameter) {
                result = result.max(match self.macros.language.get_parameter_role(tree, name) {
                    ParameterRole::Stringified => string_use,
                    _ => self.classify_forwarded(&argument.list_forwarded(self.macros, definition, name)),
                });
            }
        }
        self.known.insert(argument.clone(), result);
        result
    }

    /// One occurrence is code only if all the arguments around it are.
    fn classify_forwarded(&mut self, arguments: &[Argument]) -> Use {
        let is_string =
            arguments.iter().any(|inner| ensure_sufficient_stack(|| self.classify_argument(inner)) == Use::OnlyString);
        if is_string { Use::OnlyString } else { Use::Code }
    }
}
