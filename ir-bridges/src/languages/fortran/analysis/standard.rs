//! Whether a name or an operator has its intrinsic meaning.

use rwc_matcher::term::{Kind, NodeId, Term};
use rwc_matcher::{Analysis, Document};

use super::files::get_included_name;
use super::types::{self, base, element, rank};
use crate::analysis::types::{Code, Known};
use crate::kinds::*;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::preprocessing::find_macros_in_any_case;
use crate::languages::fortran::structure::keyword_of;

#[rustfmt::skip]
const INTRINSIC_SUBROUTINES: [&[u8]; 12] = [
    b"cpu_time", b"date_and_time", b"execute_command_line", b"get_command", b"get_command_argument",
    b"get_environment_variable", b"move_alloc", b"mvbits", b"random_init", b"random_number", b"random_seed",
    b"system_clock",
];

pub fn is_standard(document: &Document, code: Term, site: NodeId) -> Known<bool> {
    let terms = &document.terms;
    let name = if terms.kind(code) == CALL { CALL::get_callee(terms, code) } else { code };
    match terms.text(name).filter(|_| terms.kind(name) == Kind::ATOM) {
        Some(text) if !find_macros_in_any_case(document, site, text).is_empty() => Ok(false),
        Some(text) if INTRINSIC_SUBROUTINES.contains(&text) => {
            Ok(types::entity(document, site, text)?.is_none_or(|entity| entity.is_intrinsic()))
        }
        Some(_) => types::is_intrinsic(document, site, name),
        None => is_intrinsic_operation(document, code, site),
    }
}

/// A generic interface may extend an operator or the assignment only to operands for which it is not predefined.
pub fn is_intrinsic_operation(document: &Document, operation: Term, site: NodeId) -> Known<bool> {
    let terms = &document.terms;
    let expected: &[TypeClass] = match terms.kind(operation) {
        ADD | SUBTRACT | MULTIPLY | DIVIDE | POWER | NEGATE | POSITIVE => &[TypeClass::Numeric],
        EQUAL | NOT_EQUAL | LESS | LESS_EQUAL | GREATER | GREATER_EQUAL => &[TypeClass::Numeric, TypeClass::Character],
        LOGICAL_AND | LOGICAL_OR | LOGICAL_NOT | EQUIVALENT | NOT_EQUIVALENT => &[TypeClass::Logical],
        CONCATENATE => &[TypeClass::Character],
        ASSIGN => &[TypeClass::Numeric, TypeClass::Character, TypeClass::Logical],
        _ => return Ok(false),
    };
    if !document.analysis::<MayDefineOperators>().0 {
        return Ok(true);
    }
    let get_type = |operand| types::get_type(document, operand, site);
    let operand_types = terms.children(operation).into_iter().map(get_type).collect::<Known<Vec<_>>>()?;
    let [first, last] = [operand_types.first(), operand_types.last()].map(|of| of.cloned().unwrap_or_else(Code::none));
    let are_conformable =
        rank(&first) == rank(&last) || rank(&last) == 0 || (rank(&first) == 0 && terms.kind(operation) != ASSIGN);
    Ok(are_conformable && classify(&first) == classify(&last) && expected.contains(&classify(&first)))
}

#[derive(PartialEq, Eq)]
enum TypeClass {
    Numeric,
    Character,
    Logical,
    Derived,
}

fn classify(of: &Code) -> TypeClass {
    let scalar = base(&element(of));
    match &*scalar.text {
        _ if scalar.kind != PRIMITIVE => TypeClass::Derived,
        b"character" => TypeClass::Character,
        b"logical" => TypeClass::Logical,
        _ => TypeClass::Numeric,
    }
}

/// Whether the file names an operator, or may import one from another file.
struct MayDefineOperators(bool);

impl Analysis for MayDefineOperators {
    fn compute(document: &Document) -> MayDefineOperators {
        let tree = document.tree();
        MayDefineOperators(tree.kinds().any(|(node, kind)| {
            matches!(kind, OPERATOR | USE | Kind::OPAQUE)
                || (kind == UNIT && keyword_of(tree, node) == b"submodule")
                || get_included_name(tree, node).is_some()
        }))
    }
}
