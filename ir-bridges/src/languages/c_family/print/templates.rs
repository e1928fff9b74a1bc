//! The templates of C and C++. Declarations and derived types have none: see `declarations` and `declarators`.

use rwc_matcher::term::Kind;

use crate::languages::c_family::cpp_kinds::*;
use crate::languages::c_family::kinds::*;

#[rustfmt::skip]
pub const OPERATORS: &[&str] = &[
    "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
    "<<=", ">>=", "...", "##", "/*", "//", "<:", "<%", "::",
];

pub fn get_template(kind: Kind) -> Option<&'static str> {
    Some(match kind {
        ADDRESS_OF => "&$0",
        BIT_NOT => "~$0",
        PRE_INCREMENT => "++$0",
        PRE_DECREMENT => "--$0",
        POST_INCREMENT => "$0++",
        POST_DECREMENT => "$0--",
        ADD_ASSIGN => "$0 += $1",
        SUBTRACT_ASSIGN => "$0 -= $1",
        MULTIPLY_ASSIGN => "$0 *= $1",
        DIVIDE_ASSIGN => "$0 /= $1",
        REMAINDER_ASSIGN => "$0 %= $1",
        SHIFT_LEFT_ASSIGN => "$0 <<= $1",
        SHIFT_RIGHT_ASSIGN => "$0 >>= $1",
        BIT_AND_ASSIGN => "$0 &= $1",
        BIT_OR_ASSIGN => "$0 |= $1",
        BIT_XOR_ASSIGN => "$0 ^= $1",
        COMMA => "$0, $1",
        CAST => "($0)$1",
        SIZE_OF => "sizeof($0)",
        ALIGN_OF => "_Alignof($0)",
        PREFIXED => "$0 $1",
        SPAWN => "cilk_spawn $0",
        LABEL_ADDRESS => "&&$0",
        COMPOUND_LITERAL => "($0)$1",
        STATEMENT_EXPRESSION => "($0)",
        ELEMENTS => "{$( $* $)}",
        GENERIC => "_Generic($0$(, $*$))",
        ASSOCIATION => "$0: $1",
        DESIGNATED => "$0 = $1",
        FIELD_DESIGNATOR => ".$0",
        INDEX_DESIGNATOR => "[$0]",
        RANGE => "$0 ... $1",
        STRINGIFY => "#$0",
        DESIGNATORS | CONCATENATION | PASTE | ALTERNATIVES | ASSEMBLY_SECTION | SPECIFIERS | QUALIFIED_SIZE => "$*",
        ASSEMBLY => "__asm__ $0 ($*)",
        ASSEMBLY_OPERAND => "$([$0] $)$1 ($2)",

        FOR_LOOP => "for ($0;$( $1$);$( $2$)) $3",
        DO_LOOP => "do $0 while ($1);",
        MACRO_LOOP | ATTRIBUTED => "$0 $1",
        MACRO_BRANCH => "$0 $1 else $2",
        CASE => "case $*:",
        DEFAULT => "default:",
        LABEL => "$0:",
        GOTO => "goto $0;",
        COMPUTED_GOTO => "goto *$0;",
        SYNC => "cilk_sync;",
        LOCAL_LABELS => "__label__ $*;",
        SECTION => "$0:$1$(:$2$)",
        PRAGMA => "#pragma $*",
        DIRECTIVE | EMBED => "#$*",
        MACRO_DEFINITION => "#define $0$1$( $*$)",

        DECLARATIONS | PARAMETER_DECLARATIONS => "$*",
        TYPE_DECLARATION => "$0 $1;",
        MACRO_DECLARATION => "$0 $1$( = $2$);",
        MACRO_ROUTINE => "$0 $1 $2",
        PARAMETERS | MACRO_PARAMETERS => "($*)",
        VARIADIC => "$0...",
        ATTRIBUTE => "__attribute__(($*))",
        STANDARD_ATTRIBUTE => "[[$*]]",
        TYPE_OF => "typeof($0)",
        TYPE_OPERATOR => "$0($1)",
        STRUCT => "struct $0 $1$( $2$)",
        UNION => "union $0 $1$( $2$)",
        ENUM => "enum $0 $1$( : $2$) $3",
        MACRO_RECORD => "$0$( $1$)$( $2$)",
        MEMBERS => "{$(\n\t$*\n$)}",
        ENUMERATORS => "{ $* }",
        ENUMERATOR => "$0$( $1$)$( = $2$)",

        ARGUMENTS => "($*)",
        BRACED_ARGUMENTS => "{$*}",
        DEFAULT_VALUE => "= $0",
        RANGE_FOR => "for ($0 : $1) $2",
        CONSTANT_BRANCH => "if constexpr ($0) $1$( else $2$)",
        QUALIFIED_NAME | TEMPLATE_TYPE => "$*",
        TEMPLATE_ARGUMENTS => "<$*>",
        _ => return crate::print::c_like::get_template(kind),
    })
}

pub fn get_separator(kind: Kind) -> &'static str {
    match kind {
        DESIGNATORS | TEMPLATE_TYPE => "",
        PASTE => " ## ",
        QUALIFIED_NAME => "::",
        ASSEMBLY => " : ",
        CONCATENATION | ALTERNATIVES | SPECIFIERS | QUALIFIED | QUALIFIED_SIZE | PRAGMA | DIRECTIVE | EMBED => " ",
        _ => ", ",
    }
}
