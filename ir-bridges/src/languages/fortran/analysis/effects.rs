//! What evaluating Fortran's own kinds and names does, for `pure` and `constant`.

use std::sync::Arc;

use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId, Term};

use super::intrinsics::asks_about_the_run;
use super::standard::is_intrinsic_operation;
use super::types::{Nature, is_array, nature};
use crate::analysis::effects::{Action, Effects, Meaning, Question};
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::operators::{Level, level};
use crate::languages::fortran::preprocessing::{find_macros_in_any_case, has_macros, has_non_macro_spelling};
use crate::preprocessor::macros::{Expansion, is_macro_parameter};

impl Effects for Fortran {
    fn action(kind: Kind) -> Option<Action> {
        match kind {
            POINTER_ASSIGN | DEFINED_BINARY | DEFINED_UNARY | IO | COMMAND | COUNTED_LOOP | MACRO_STATEMENT => {
                Some(Action::Changes)
            }
            COINDEXED => Some(Action::Reads),
            _ => None,
        }
    }

    /// A section, a substring and an element of a component are no calls.
    fn selection(document: &Document, at: NodeId, call: Term) -> Option<Meaning> {
        let (terms, children) = (&document.terms, document.terms.children(call));
        if children[CALL::ARGUMENTS_START..].iter().any(|&argument| terms.kind(argument) == RANGE) {
            return Some(Meaning::Known(Action::Computes));
        }
        (terms.kind(children[CALL::CALLEE]) == MEMBER).then(|| match is_array(document, at, call) {
            Ok(is_array) => Meaning::Known(if is_array { Action::Computes } else { Action::Changes }),
            Err(_) => Meaning::Unknown("a component may be a procedure, and its declaration is not in sight"),
        })
    }

    fn is_defined_operation(document: &Document, at: NodeId, operation: Term) -> bool {
        let kind = document.terms.kind(operation);
        level(kind) < Level::Primary && matches!(is_intrinsic_operation(document, operation, at), Ok(false))
    }

    fn expansions(document: &Document, at: NodeId, name: &[u8], is_called: bool) -> Vec<Arc<Expansion>> {
        let mut definitions = find_macros_in_any_case(document, at, name);
        definitions.retain(|definition| is_called || !definition.is_function_like());
        definitions
    }

    fn may_be_no_macro(document: &Document, name: &[u8]) -> bool {
        has_non_macro_spelling(document, name)
    }

    fn meaning(document: &Document, at: NodeId, name: &[u8], is_called: bool, question: Question) -> Meaning {
        if has_macros(document) && is_macro_parameter(document, at, name) {
            return Meaning::Unknown("is a macro's parameter, and may stand for any expression");
        } else if !is_called && question == Question::Pure {
            return Meaning::Known(Action::Reads);
        }
        Meaning::Known(match nature(document, at, name) {
            Err(_) => return Meaning::Unknown("may be declared in a file that is not in sight, or by a macro"),
            Ok(Nature::Constant { .. }) => Action::Computes,
            Ok(Nature::Intrinsic) if question == Question::Constant && !asks_about_the_run(name) => Action::Computes,
            Ok(nature) if nature == Nature::Array || !is_called => Action::Reads,
            Ok(_) => Action::Changes,
        })
    }
}
