//! The roles that the macros of a term must have, so that its text is parsed as the same term.

use rwc_matcher::term::{Kind, MacroRole, MacroSyntax, NodeId, Term, Terms};

use crate::languages::c_family::analysis::macro_roles::find_macro_role_at;
use crate::languages::c_family::cpp_kinds::is_cpp;
use crate::languages::c_family::kinds::*;
use crate::print::EditedTree;

/// A fragment `IGNORE f(x);` is parsed as a prototype. Returns the statement that it is if `IGNORE` has a role.
pub fn convert_prototype_to_call(edited: &mut EditedTree, location: NodeId, routine: Term) -> Option<Term> {
    let terms = edited.terms();
    let [_, macro_name, callee, parameters, body] = terms.children(routine)[..] else { return None };
    let is_new_prototype = edited.get_original(routine).is_none() && edited.is_absent(body) && !is_cpp(terms);
    if !is_new_prototype || terms.kind(macro_name) != Kind::ATOM {
        return None;
    }
    let role = find_macro_role_at(edited.document, terms.text(macro_name)?, edited.tree().span(location).start)?;
    let convert_to_argument = |parameter| match terms.kind(parameter) {
        PARAMETER => PARAMETER::get_of(terms, parameter),
        _ => parameter,
    };
    let arguments = terms.children(parameters).into_iter().map(convert_to_argument);
    let call_children: Vec<_> = [callee].into_iter().chain(arguments).collect();
    let call = edited.create_node(CALL, &call_children);
    match role.syntax {
        MacroSyntax::OperandPrefix | MacroSyntax::ReturnPrefix => {
            let prefixed = edited.create_node(PREFIXED, &[macro_name, call]);
            Some(edited.create_node(Kind::STATEMENT, &[prefixed]))
        }
        MacroSyntax::Heading { .. } => {
            let statement = edited.create_node(Kind::STATEMENT, &[call]);
            let body = edited.create_node(Kind::BODY, &[statement]);
            Some(edited.create_node(MACRO_LOOP, &[macro_name, body]))
        }
        _ => None,
    }
}

pub fn find_required_macro_role<'t>(terms: &'t Terms, term: Term) -> Option<(&'t [u8], MacroRole)> {
    let has_flag = |flag| terms.flags(term).contains(flag);
    let syntax = match terms.kind(term) {
        Kind::STATEMENT if has_flag(RESOLVED_MACRO) => MacroSyntax::Statement,
        MACRO_LOOP if has_flag(RESOLVED_MACRO) || terms.origin(term).is_none() => {
            MacroSyntax::Heading { is_breakable: !has_flag(CONDITIONAL_HEADING), accepts_else: false }
        }
        MACRO_BRANCH => MacroSyntax::Heading { is_breakable: false, accepts_else: true },
        PREFIXED if has_flag(RETURNS_OPERAND) => MacroSyntax::ReturnPrefix,
        PREFIXED => MacroSyntax::OperandPrefix,
        MACRO_RECORD => match terms.kind(MACRO_RECORD::get_members(terms, term)) {
            ENUMERATORS => MacroSyntax::EnumHeading,
            MEMBERS => MacroSyntax::RecordHeading,
            _ => return None,
        },
        _ => return None,
    };
    let macro_use = *terms.children(term).first()?;
    let is_function_like = terms.kind(macro_use) == CALL;
    let name = if is_function_like { CALL::get_callee(terms, macro_use) } else { macro_use };
    let spelling = terms.text(name).filter(|_| terms.kind(name) == Kind::ATOM)?;
    Some((spelling, MacroRole { syntax, is_function_like }))
}
