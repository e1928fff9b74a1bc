//! The guards and functions that Fortran adds to the rule language.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rwc_matcher::Document;
use rwc_matcher::bridge::{Arguments, Bridge, Parameters, Semantics};
use rwc_matcher::builtin::Shape::{Any, Boolean, List, Tree};
use rwc_matcher::builtin::{Builtin, Builtins, Call, Reach, Shape};
use rwc_matcher::eval::{Stop, Value};
use rwc_matcher::flow::FlowGraph;
use rwc_matcher::ir::NodeCondition;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::project::ProjectContext;
use rwc_matcher::symbols::PastedName;
use rwc_matcher::symbols::{NameReference, NewNameBinding};
use rwc_matcher::term::{Category, Cursor, Kind, Model, NodeId, Term};

use super::intrinsics::is_intrinsic_name;
use super::label_uses::list_label_uses;
use super::standard::is_standard;
use super::types::{self, modules};
use crate::analysis::data_flow;
use crate::analysis::expansion::Expandable;
use crate::analysis::expansion::list_hidden_terms;
use crate::analysis::types::Known;
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::preprocessing::{get_argument_usage, get_visible_macros, is_macro_name, is_macro_use};
use crate::languages::fortran::print::lines::is_conditional;
use crate::languages::fortran::resolution;
use crate::languages::fortran::structure;
use crate::preprocessor::macros::count_arguments;
use crate::preprocessor::pasted_names::list_pasted_names;

type Answer = Result<Value, Stop>;
type Row = (&'static str, Shape, Shape, fn(&mut Call, &Value) -> Answer, &'static str);

#[rustfmt::skip]
const BUILTINS: &[Row] = &[
    ("is_array", Any, Boolean, |call, code| holds(call, code, types::is_array),
        "Whether the name, or the `f` of `f(x)`, is an array."),
    ("is_intrinsic", Any, Boolean, |call, code| holds(call, code, types::is_intrinsic),
        "Whether the name is that of an intrinsic function here, and not of something that the program declares."),
    ("is_macro", Tree, Boolean, is_macro, "Whether a name of the source is a visible macro."),
    ("spelling", Tree, Shape::String, spelling,
        "A source node's own tokens, in lower case and without blanks or children: `.eq.`, `(//)`, `do10=,`."),
    ("construct_name", Tree, Shape::String, construct_name, "The name of a construct, or the empty string."),
    ("end_label", Tree, List, end_label, "The `label` at which a loop ends, in a list; or `[]` if it names none."),
    ("label_uses", Tree, List, label_uses,
        "The `target`s that refer to a label in its unit: of jumps, formats and `err=`, but not of `do`. \
        For a use in a macro or an included file, the name of the macro or the include line."),
    ("is_proven_standard", Tree, Boolean, is_proven_standard,
        "Like `is_standard`, but false where that is undecided, for a rule that has another result then."),
];

pub fn register_builtins(builtins: &mut Builtins) {
    crate::analysis::effects::register::<Fortran>(builtins);
    data_flow::register::<Fortran>(builtins);
    data_flow::register_preprocessed::<Fortran>(builtins);
    crate::analysis::conditionals::register(builtins, is_conditional);
    types::register(builtins);
    for (name, parameter, result, answer, doc) in BUILTINS {
        builtins.register(Builtin {
            name,
            parameters: std::slice::from_ref(parameter),
            result: *result,
            reach: Reach::File,
            doc,
            implementation: Box::new(|call, arguments| answer(call, &arguments[0])),
        });
    }
}

impl Semantics for Fortran {
    fn with_pragmas(&self, pragmas: Pragmas) -> Option<Arc<dyn Bridge>> {
        Some(Arc::new(Fortran { pragmas, ..self.clone() }))
    }

    fn dependencies(&self, path: &Path, project: &dyn ProjectContext) -> Vec<PathBuf> {
        modules::dependencies(path, project)
    }

    fn resolve_name(&self, document: &Document, name: NodeId) -> NameReference {
        super::symbols::resolve_name(document, name)
    }

    fn resolve_new_name(&self, document: &Document, name: NodeId, new_name: &[u8]) -> NewNameBinding {
        super::symbols::resolve_new_name(document, name, new_name)
    }

    fn arguments_in(&self, document: &Document, argument: NodeId) -> Arguments {
        let tree = document.tree();
        if tree.kind(argument) == Kind::ATOM && tree.text(argument) == b"__va_args__" {
            return Arguments::AsManyAsNeeded;
        }
        get_visible_macros(document, argument).map_or(Arguments::One, count_arguments)
    }

    fn check_condition(&self, document: &Document, node: Term, condition: NodeCondition) -> Result<bool, String> {
        resolution::check_condition(document, node, condition).map_err(|reason| reason.0)
    }

    fn find_parameters(&self, document: &Document, site: NodeId, list: &Cursor) -> Result<Parameters, String> {
        resolution::find_parameters(document, site, list).map_err(|reason| reason.0)
    }

    fn list_pasted_names(&self, document: &Document) -> Vec<PastedName> {
        Fortran::get_host_language(document).map_or(Vec::new(), |language| list_pasted_names(language, document))
    }

    fn is_code(&self, document: &Document, node: NodeId) -> bool {
        get_argument_usage(document, node).is_code()
    }

    /// What `call` calls is no value, `real` in `real(8)` no type, and `1.0` in `1.0_dp` no number.
    fn is_lookalike(&self, document: &Document, node: NodeId, result: &[Term]) -> bool {
        let (terms, tree, &[new]) = (&document.terms, document.tree(), result) else { return false };
        let (old, kind) = (tree.kind(node), terms.kind(new));
        let whole = || tree.parent(node).filter(|_| tree.index_in_parent(node) == 0).map(|whole| tree.kind(whole));
        match old {
            CALL => {
                terms.signature().category(kind) == Category::Expression
                    && !matches!(kind, CALL | ASSIGN | POINTER_ASSIGN)
                    && whole() == Some(Kind::STATEMENT)
            }
            PRIMITIVE => {
                (kind != PRIMITIVE || terms.text(new).is_some_and(|name| name.starts_with(b"double")))
                    && matches!(whole(), Some(PARAMETERISED | SIZED))
            }
            Kind::INTEGER | REAL | LOGICAL => {
                !matches!(kind, Kind::INTEGER | REAL | LOGICAL) && whole() == Some(KINDED)
            }
            _ => false,
        }
    }

    fn defines_object_macro(&self, document: &Document<'_>, name: NodeId) -> bool {
        crate::preprocessor::macros::defines_object_macro(document.tree(), name)
    }

    fn is_library_symbol(&self, name: &[u8]) -> bool {
        super::intrinsics::is_intrinsic_procedure_name(name)
    }

    fn has_flow(&self) -> bool {
        true
    }

    fn flow(&self, document: &Document, node: NodeId) -> Option<Rc<FlowGraph>> {
        crate::analysis::cfg::graph::<Fortran>(document, node)
    }

    fn list_hidden_terms(
        &self,
        document: &mut Document,
        code: NodeId,
        required_names: &[Box<[u8]>],
    ) -> Vec<(NodeId, Term)> {
        list_hidden_terms::<Fortran>(document, code, required_names)
    }

    fn is_no_variable(&self, document: &Document, name: NodeId) -> bool {
        super::scoping::is_undeclared(document, name)
    }

    fn may_declare(&self, document: &Document, code: NodeId) -> bool {
        use crate::languages::fortran::kinds::{CONCURRENT_LOOP, COUNTED_LOOP, END, ENDLESS_LOOP, IO};
        let kind = document.tree().kind(code);
        !crate::pragmas::is_executable(kind)
            && !matches!(kind, COUNTED_LOOP | ENDLESS_LOOP | CONCURRENT_LOOP | IO | END)
    }

    fn is_visible(&self, document: &Document, at: NodeId, name: &[u8]) -> bool {
        is_intrinsic_name(name) || is_macro_name(document, name) || types::has_visible_declaration(document, at, name)
    }
}

fn holds(call: &mut Call, code: &Value, test: fn(&Document, NodeId, Term) -> Known<bool>) -> Answer {
    for term in call.terms(code)? {
        if !test(call.document, call.site, term).map_err(|unknown| Stop::Undecided(unknown.0))? {
            return Ok(Value::Boolean(false));
        }
    }
    Ok(Value::Boolean(true))
}

/// The source node that the value is, or is a copy of.
fn source_node(call: &Call, value: &Value) -> Result<Option<NodeId>, Stop> {
    Ok(match call.document.terms.model(value.to_term()?) {
        Model::Source(node) => Some(node),
        _ => None,
    })
}

fn is_macro(call: &mut Call, name: &Value) -> Answer {
    Ok(Value::Boolean(source_node(call, name)?.is_some_and(|node| is_macro_use(call.document, node))))
}

fn spelling(call: &mut Call, node: &Value) -> Answer {
    let text = source_node(call, node)?.map(|node| structure::own_text(call.document.tree(), node));
    Ok(Value::string(text.unwrap_or_default().to_ascii_lowercase()))
}

fn construct_name(call: &mut Call, construct: &Value) -> Answer {
    let name = source_node(call, construct)?.and_then(|node| structure::construct_name(call.document.tree(), node));
    Ok(Value::string(name.unwrap_or_default().to_ascii_lowercase()))
}

fn end_label(call: &mut Call, of_loop: &Value) -> Answer {
    let label = source_node(call, of_loop)?.and_then(|node| structure::end_label(call.document.tree(), node));
    Ok(Value::list(label.map(|label| Value::node(Term::from(label)))))
}

fn label_uses(call: &mut Call, label: &Value) -> Answer {
    let Some(label) = source_node(call, label)? else {
        return Err(Stop::Undecided("the label is not in the source".into()));
    };
    let uses = list_label_uses(call.document, label).map_err(|reason| Stop::Undecided(reason.0))?;
    Ok(Value::list(uses.into_iter().map(Value::node)))
}

fn is_proven_standard(call: &mut Call, code: &Value) -> Answer {
    let term = call.term(code)?;
    Ok(Value::Boolean(is_standard(call.document, term, call.site).unwrap_or(false)))
}
