//! The templates of Fortran, which print a node that has no fragment as its model.

use rwc_matcher::term::{Kind, Model, Term, Terms};

use crate::kinds::*;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::keyword;

pub fn get_template(kind: Kind) -> Option<&'static str> {
    Some(match kind {
        CALL | SHAPED | PARAMETERISED => "$0($*)",
        COINDEXED | COSHAPED => "$0[$*]",
        LAUNCH => "$0<<<$*>>>",
        MEMBER => "$0%$1",
        CONDITIONAL => "($0 ? $1 : $2)",
        ELEMENTS => "[$*]",
        NEGATE => "-$0",
        POSITIVE => "+$0",
        LOGICAL_NOT => ".not. $0",
        ADD => "$0 + $1",
        SUBTRACT => "$0 - $1",
        MULTIPLY | REPEATED => "$0*$1",
        DIVIDE => "$0/$1",
        POWER => "$0**$1",
        CONCATENATE => "$0 // $1",
        EQUAL => "$0 == $1",
        NOT_EQUAL => "$0 /= $1",
        LESS => "$0 < $1",
        LESS_EQUAL => "$0 <= $1",
        GREATER => "$0 > $1",
        GREATER_EQUAL => "$0 >= $1",
        LOGICAL_AND => "$0 .and. $1",
        LOGICAL_OR => "$0 .or. $1",
        EQUIVALENT => "$0 .eqv. $1",
        NOT_EQUIVALENT => "$0 .neqv. $1",
        DEFINED_BINARY => "$0 $1 $2",
        DEFINED_UNARY => "$0 $1",
        ASSIGN | INDEX_RANGE | INITIALISED => "$0 = $1",
        POINTER_ASSIGN | ALIAS => "$0 => $1",
        KINDED | KINDED_STRING => "$0_$1",
        COMPLEX => "($0, $1)",
        PARENTHESES => "($0)",
        RANGE => "$0:$1$(:$2$)",
        STAR => "*",
        KEYWORD => "$0=$1",
        ALTERNATE_RETURN => "*$0",
        SUBSCRIPTS => "@$0",
        TYPED => "$0 :: $1",
        IMPLIED_LOOP | CONTROLS | TARGETS | OVERLAY | PARAMETERS | MACRO_PARAMETERS => "($*)",
        COUNTER => "$0 = $1, $2$(, $3$)",

        Kind::BLOCK | SPECIFIERS | CLOSING => "$*",
        Kind::STATEMENT | LABEL | MACRO_STATEMENT | ATTRIBUTE_MACRO | BINDING => "$0",
        BRANCH => "if ($0) then\n\t$1$(\nelse\n\t$2$)\nend if",
        COUNTED_LOOP => "do $0 = $1, $2$(, $3$)\n\t$4\nend do",
        WHILE_LOOP => "do while ($0)\n\t$1\nend do",
        ENDLESS_LOOP => "do\n\t$0\nend do",
        CONCURRENT_LOOP => "do concurrent $0 $1\n\t$2\nend do",
        SWITCH => "select case ($0)\n$1\nend select",
        CASE => "case ($*)",
        DEFAULT => "case default",
        GOTO => "go to $0",
        BREAK => "exit$( $0$)",
        CONTINUE => "cycle$( $0$)",
        RETURN => "return$( $0$)",
        EMPTY => "continue",
        ARITHMETIC_IF => "if ($0) $1, $2, $3",
        COMPUTED_GOTO => "go to $0, $1",
        ASSIGNED_GOTO => "go to $0$(, $1$)",
        IO => "$0 $1$( $*$)",
        COMMAND | ATTRIBUTE => "$0$(($*)$)",

        DECLARATION => "$0$1 :: $*",
        ATTRIBUTION => "$0$( :: $*$)",
        ATTRIBUTES => "$(, $*$)",
        SIZED => "$0*($1)",
        DERIVED => "$0$(($1)$)",
        GROUP => "/$0/$( $*$)",
        VALUES => "/$*/",
        IMPLICIT_TYPE => "$0 ($*)",
        USE => "use $0$1$(, $*$)",
        ONLY => "only: $*",
        MACRO_DEFINITION => "#define $0$1$( $*$)",
        END => "$0 $1",
        _ => return None,
    })
}

/// Returns the template for the shape or the keyword of `term`, or else the template of its kind.
pub fn select_template(terms: &Terms, term: Term) -> Option<&'static str> {
    let kind = terms.kind(term);
    let children = terms.children(term);
    let get_child_kind = |index: usize| children.get(index).map(|&child| terms.kind(child));
    let is_child_empty = |index: usize| terms.children(children[index]).is_empty();
    let was_absent = matches!(terms.model(term), Model::Source(node) if terms.tree().span(node).is_empty());
    Some(match (kind, keyword(terms, term)) {
        (PARAMETERS | CONTROLS, _) if was_absent && children.is_empty() => "",
        (Kind::STATEMENT, _) if get_child_kind(ExpressionStatement::EXPRESSION) == Some(CALL) => "call $0",
        (BRANCH, _) if get_child_kind(BRANCH::YES) == Some(Kind::BODY) => "if ($0) $1",
        (BRANCH, _) if get_child_kind(BRANCH::NO) == Some(Kind::BODY) => "if ($0) then\n\t$1\nelse $2",
        (CONCURRENT_LOOP, _) if is_child_empty(CONCURRENT_LOOP::LOCALITY) => "do concurrent $0\n\t$2\nend do",
        (CONSTRUCT, _) if get_child_kind(CONSTRUCT::BODY) == Some(Kind::BODY) => "$0 $1 $2",
        (CONSTRUCT, b"select type" | b"select rank") => "$0 $1\n$2\nend select",
        (CONSTRUCT, b"change team") => "$0 $1\n\t$2\nend team",
        (CONSTRUCT, b"enum") => "enum, bind(c)\n\t$2\nend enum",
        (CONSTRUCT, b"associate") => "$0 $1\n\t$2\nend associate",
        (CONSTRUCT, b"where") => "$0 $1\n\t$2\nend where",
        (CONSTRUCT, b"forall") => "$0 $1\n\t$2\nend forall",
        (CONSTRUCT, b"block") => "$0\n\t$2\nend block",
        (CONSTRUCT, b"critical") => "$0\n\t$2\nend critical",
        (IO, b"print" | b"type" | b"accept") => "$0 $1$(, $*$)",
        (COMMAND, b"assign") => return None,
        (COMMAND, b"stop" | b"error stop" | b"pause" | b"include" | b"format" | b"import" | b"module procedure")
        | (COMMAND, b"common" | b"namelist" | b"equivalence" | b"data" | b"implicit") => "$0$( $*$)",
        (ATTRIBUTION, _) if keyword(terms, children[ATTRIBUTION::ATTRIBUTE]) == b"parameter" => "$0 ($*)",
        (ATTRIBUTION, _) if get_child_kind(ATTRIBUTION::ENTITIES_START) == Some(OVERLAY) => "$0 $*",
        (ATTRIBUTE, b"codimension") => "$0[$*]",
        (SIZED, _) if get_child_kind(SIZED::LENGTH) == Some(Kind::INTEGER) => "$0*$1",
        (INITIALISED, _) if get_child_kind(INITIALISED::VALUE) == Some(VALUES) => "$0 $1",
        (RANGE, _) if get_child_kind(RANGE::LOW) == Some(WORD) => "$0-$1",
        (USE, _) if !is_child_empty(USE::ATTRIBUTES) => "use$0 :: $1$(, $*$)",
        (END, _) if is_child_empty(END::CLOSING) => "$0",
        _ => return get_template(kind),
    })
}
