//! The operators and keywords without which a kind of node cannot be written, for the literal filter.

use rwc_matcher::term::Kind;

use super::kinds::*;

/// The source of each node of this kind holds one of these. Signs that nearly all code has are left out.
pub fn of(kind: Kind) -> &'static [&'static str] {
    match kind {
        ADD | POSITIVE => &["+"],
        DIVIDE => &["/"],
        REMAINDER => &["%"],
        SHIFT_LEFT => &["<<"],
        SHIFT_RIGHT => &[">>"],
        LESS => &["<"],
        LESS_EQUAL => &["<="],
        GREATER_EQUAL => &[">="],
        EQUAL => &["=="],
        CONDITIONAL => &["?"],
        INDEX => &["[", "<:"],
        PRE_INCREMENT | POST_INCREMENT => &["++"],
        PRE_DECREMENT | POST_DECREMENT => &["--"],
        ADD_ASSIGN => &["+="],
        SUBTRACT_ASSIGN => &["-="],
        MULTIPLY_ASSIGN => &["*="],
        DIVIDE_ASSIGN => &["/="],
        REMAINDER_ASSIGN => &["%="],
        SHIFT_LEFT_ASSIGN => &["<<="],
        SHIFT_RIGHT_ASSIGN => &[">>="],

        // The words are C++'s.
        NOT_EQUAL => &["!=", "not_eq"],
        LOGICAL_NOT => &["!", "not"],
        LOGICAL_AND => &["&&", "and"],
        BIT_NOT => &["~", "compl"],
        BIT_OR => &["|", "bitor"],
        BIT_XOR => &["^", "xor"],
        BIT_AND_ASSIGN => &["&=", "and_eq"],
        BIT_OR_ASSIGN => &["|=", "or_eq"],
        BIT_XOR_ASSIGN => &["^=", "xor_eq"],

        SIZE_OF => &["sizeof"],
        GENERIC => &["_Generic"],
        FOR_LOOP => &["for"],
        WHILE_LOOP => &["while"],
        SWITCH => &["switch"],
        CASE => &["case"],
        DEFAULT => &["default"],
        GOTO | COMPUTED_GOTO => &["goto"],
        BREAK => &["break"],
        CONTINUE => &["continue"],
        SPAWN => &["ilk_spawn"],
        SYNC => &["ilk_sync"],
        UNION => &["union"],
        ENUM => &["enum"],
        PRAGMA => &["ragma"],
        _ => &[],
    }
}
