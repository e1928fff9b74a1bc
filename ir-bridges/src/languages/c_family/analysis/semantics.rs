//! What C's own kinds and its names mean to the analyses that all languages share.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rwc_matcher::Document;
use rwc_matcher::bridge::{Arguments, Bridge, Semantics};
use rwc_matcher::builtin::Builtins;
use rwc_matcher::flow::FlowGraph;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::project::ProjectContext;
use rwc_matcher::symbols::{NameReference, NewNameBinding, PastedName};
use rwc_matcher::term::{Flags, Kind, MacroRole, NodeId, Span, Term, TypeNameAssumption};

use super::{control, types};
use crate::analysis::effects::{self, Action, Effects, Meaning, Question};
use crate::analysis::expansion::list_hidden_terms;
use crate::analysis::scopes::{Declaration, Scopes};
use crate::analysis::{cfg, data_flow};
use crate::languages::c_family::cpp_kinds::*;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::parser::lexer::{Class, class_of_word};
use crate::languages::c_family::preprocessing::{CFamily, find_macros, get_argument_usage, get_translation_unit};
use crate::languages::c_family::{C, text};
use crate::preprocessor::macros::{Expansion, is_macro_parameter};
use crate::preprocessor::pasted_names::list_pasted_names;
use crate::preprocessor::{Extent, list_project_headers};

pub fn register_builtins(builtins: &mut Builtins) {
    control::register(builtins);
    super::hidden_pragmas::register(builtins);
    types::register(builtins);
    effects::register::<C>(builtins);
    data_flow::register::<C>(builtins);
    data_flow::register_preprocessed::<C>(builtins);
    crate::analysis::conditionals::register(builtins, |_, _| false);
    crate::analysis::types::register::<types::Types>(builtins);
}

impl Semantics for C {
    fn with_pragmas(&self, pragmas: Pragmas) -> Option<Arc<dyn Bridge>> {
        Some(Arc::new(C { pragmas, ..*self }))
    }

    fn dependencies(&self, path: &Path, project: &dyn ProjectContext) -> Vec<PathBuf> {
        list_project_headers(CFamily::of(self), path, project)
    }

    fn resolve_name(&self, document: &Document<'_>, name: NodeId) -> NameReference {
        super::symbols::resolve_name(document, name)
    }

    fn resolve_new_name(&self, document: &Document, name: NodeId, new_name: &[u8]) -> NewNameBinding {
        super::symbols::resolve_new_name(document, name, new_name)
    }

    fn is_wrong(&self, document: &Document<'_>, guess: TypeNameAssumption) -> bool {
        super::assumptions::is_wrong(document, guess)
    }

    fn find_macro_role(&self, document: &Document<'_>, name: Span) -> Option<MacroRole> {
        super::macro_roles::find_macro_role(document, name)
    }

    fn list_pasted_names(&self, document: &Document<'_>) -> Vec<PastedName> {
        list_pasted_names(CFamily::of(self), document)
    }

    fn is_code(&self, document: &Document<'_>, node: NodeId) -> bool {
        let tree = document.tree();
        let is_in_directive = || tree.parent(node).is_some_and(|line| matches!(tree.kind(line), PRAGMA | DIRECTIVE));
        let is_literal = matches!(tree.kind(node), Kind::INTEGER | REAL | STRING);
        !(is_literal && is_in_directive()) && get_argument_usage(document, node).is_code()
    }

    fn arguments_in(&self, document: &Document<'_>, argument: NodeId) -> Arguments {
        super::arguments::count(document, argument)
    }

    /// A parameter that another macro pastes can be renamed, but is no value. A macro cannot be named by a keyword.
    fn is_lookalike(&self, document: &Document<'_>, node: NodeId, result: &[Term]) -> bool {
        if document.tree().kind(node) != Kind::ATOM {
            return false;
        }
        match *result {
            [new] if super::keywords::renames_macro_to_keyword(document, node, new) => true,
            [new] if document.terms.kind(new) == Kind::ATOM => false,
            _ => get_argument_usage(document, node).requires_identifier(),
        }
    }

    fn defines_object_macro(&self, document: &Document<'_>, name: NodeId) -> bool {
        crate::preprocessor::macros::defines_object_macro(document.tree(), name)
    }

    fn is_library_symbol(&self, name: &[u8]) -> bool {
        super::library_names::is_library_symbol(name)
    }

    fn has_flow(&self) -> bool {
        true
    }

    fn flow(&self, document: &Document, node: NodeId) -> Option<Rc<FlowGraph>> {
        cfg::graph::<C>(document, node)
    }

    fn list_hidden_terms(
        &self,
        document: &mut Document,
        code: NodeId,
        required_names: &[Box<[u8]>],
    ) -> Vec<(NodeId, Term)> {
        list_hidden_terms::<C>(document, code, required_names)
    }

    fn is_no_variable(&self, document: &Document<'_>, name: NodeId) -> bool {
        let (tree, scopes) = (document.tree(), Scopes::of::<C>(document));
        if let Some(declaration) = scopes.resolve(tree, name) {
            return matches!(tree.kind(declaration.declarer), ROUTINE | TYPE_ALIAS | ENUMERATOR);
        }
        let pragma = tree.ancestors(name).find(|&outer| matches!(tree.kind(outer), Kind::ANNOTATED | Kind::STANDALONE));
        let is_in_code = |own: &Declaration| pragma.is_some_and(|pragma| tree.contains(pragma, own.name));
        // A name that the code uses without a declaration comes from a macro.
        let is_unexplained = |other: NodeId| {
            tree.text(other) == tree.text(name)
                && !tree.flags(other).contains(Flags::MUST_BE_DECLARED)
                && scopes.resolve(tree, other).is_none()
        };
        let may_declare = |(node, kind)| match kind {
            Kind::ATOM => is_unexplained(node),
            _ => matches!(kind, Kind::OPAQUE | MACRO_DECLARATION | MACRO_LOOP),
        };
        if let Some(kind) = types::declarer_kind(document, name, tree.text(name)) {
            return matches!(kind, ROUTINE | TYPE_ALIAS | ENUMERATOR);
        }
        !scopes.declarations().iter().any(|own| tree.text(own.name) == tree.text(name) && is_in_code(own))
            && !tree.kinds().any(may_declare)
            && !types::is_taken(document, name, tree.text(name))
            && get_translation_unit(document, Extent::All).includes.missing_header.is_none()
    }

    fn may_declare(&self, document: &Document<'_>, code: NodeId) -> bool {
        let tree = document.tree();
        let first = tree.text(NodeId(*tree.extent(code).start()));
        match tree.kind(code) {
            Kind::STATEMENT => text::is_in_capitals(first) || !find_macros(document, code, first).is_empty(),
            FOR_LOOP | DO_LOOP | RANGE_FOR | MACRO_LOOP => false,
            kind => !crate::pragmas::is_executable(kind),
        }
    }

    fn is_visible(&self, document: &Document<'_>, at: NodeId, name: &[u8]) -> bool {
        class_of_word(name) != Class::Name
            || is_standard_constant(name)
            || types::has_visible_declaration(document, at, name)
    }
}

impl Effects for C {
    fn action(kind: Kind) -> Option<Action> {
        match kind {
            PRE_INCREMENT | PRE_DECREMENT | POST_INCREMENT | POST_DECREMENT | ASSEMBLY | MACRO_LOOP | MACRO_BRANCH
            | INCLUDE => Some(Action::Changes),
            _ if (ADD_ASSIGN..=BIT_XOR_ASSIGN).contains(&kind) => Some(Action::Changes),
            NEW | DELETE | AWAIT => Some(Action::Changes),
            COMMA | COMPOUND_LITERAL => Some(Action::Reads),
            SIZE_OF | ALIGN_OF | CONCATENATION | STRINGIFY | LABEL_ADDRESS => Some(Action::Measures),
            _ => None,
        }
    }

    fn expansions(document: &Document, at: NodeId, name: &[u8], is_called: bool) -> Vec<Arc<Expansion>> {
        let mut expansions = find_macros(document, at, name);
        if expansions.is_empty() && text::is_in_capitals(name) && !is_standard_constant(name) {
            expansions = get_translation_unit(document, Extent::All).find_macros(name, document.tree().span(at).start);
        }
        expansions.retain(|expansion| is_called || expansion.parameters.is_none());
        expansions
    }

    fn meaning(document: &Document, at: NodeId, name: &[u8], is_called: bool, question: Question) -> Meaning {
        if is_macro_parameter(document, at, name) && !is_called {
            return Meaning::Unknown("is a macro's parameter, and may stand for any expression");
        }
        if question == Question::Pure {
            return Meaning::Known(if is_called { Action::Changes } else { Action::Reads });
        }
        if is_standard_constant(name) || name == b"__builtin_offsetof" {
            return Meaning::Known(Action::Measures);
        }
        match types::declarer_kind(document, at, name) {
            Some(ENUMERATOR | TYPE_ALIAS) => Meaning::Known(Action::Computes),
            Some(_) => Meaning::Known(Action::Reads),
            None if is_called && !text::is_in_capitals(name) => Meaning::Known(Action::Changes),
            None => Meaning::Unknown("is not declared in this file or its headers"),
        }
    }
}

fn is_standard_constant(name: &[u8]) -> bool {
    matches!(name, b"NULL" | b"nullptr" | b"true" | b"false" | b"offsetof" | b"__LINE__" | b"__FILE__")
}
