//! Templates, precedences and tokens shared by the languages that have C's operators and braces.

use rwc_matcher::term::Kind;
use rwc_matcher::text::is_word_byte;

use super::Precedence;
use crate::kinds::*;

pub const ASSIGNMENT: Precedence = Precedence(2);
pub const TERNARY: Precedence = Precedence(3);
pub const CONVERSION: Precedence = Precedence(14);
pub const PREFIX: Precedence = Precedence(15);
pub const POSTFIX: Precedence = Precedence(16);

/// Returns the template and the precedence of `kind`, if it is a left-associative binary operator.
fn get_binary_operator(kind: Kind) -> Option<(&'static str, Precedence)> {
    let (template, precedence) = match kind {
        LOGICAL_OR => ("$0 || $1", 4),
        LOGICAL_AND => ("$0 && $1", 5),
        BIT_OR => ("$0 | $1", 6),
        BIT_XOR => ("$0 ^ $1", 7),
        BIT_AND => ("$0 & $1", 8),
        EQUAL => ("$0 == $1", 9),
        NOT_EQUAL => ("$0 != $1", 9),
        LESS => ("$0 < $1", 10),
        LESS_EQUAL => ("$0 <= $1", 10),
        GREATER => ("$0 > $1", 10),
        GREATER_EQUAL => ("$0 >= $1", 10),
        SHIFT_LEFT => ("$0 << $1", 11),
        SHIFT_RIGHT => ("$0 >> $1", 11),
        ADD => ("$0 + $1", 12),
        SUBTRACT => ("$0 - $1", 12),
        MULTIPLY => ("$0 * $1", 13),
        DIVIDE => ("$0 / $1", 13),
        REMAINDER => ("$0 % $1", 13),
        _ => return None,
    };
    Some((template, Precedence(precedence)))
}

pub fn is_binary(kind: Kind) -> bool {
    get_binary_operator(kind).is_some()
}

pub fn get_template(kind: Kind) -> Option<&'static str> {
    Some(match kind {
        CALL => "$0($*)",
        INDEX => "$0[$1]",
        MEMBER => "$0.$1",
        ARROW => "$0->$1",
        NEGATE => "-$0",
        POSITIVE => "+$0",
        LOGICAL_NOT => "!$0",
        DEREFERENCE => "*$0",
        CONDITIONAL => "$0 ?$( $1 $): $2",
        ASSIGN => "$0 = $1",
        Kind::STATEMENT => "$0;",
        Kind::BLOCK => "{$(\n\t$*\n$)}",
        BRANCH => "if ($0) $1$( else $2$)",
        WHILE_LOOP => "while ($0) $1",
        SWITCH => "switch ($0) $1",
        BREAK => "break$( $0$);",
        CONTINUE => "continue$( $0$);",
        RETURN => "return$( $0$);",
        EMPTY => ";",
        _ => get_binary_operator(kind)?.0,
    })
}

pub fn get_precedence(kind: Kind) -> Precedence {
    match kind {
        ASSIGN => ASSIGNMENT,
        CONDITIONAL => TERNARY,
        CAST => CONVERSION,
        NEGATE | POSITIVE | LOGICAL_NOT | DEREFERENCE | SPAWN => PREFIX,
        CALL | INDEX | MEMBER | ARROW => POSTFIX,
        _ => get_binary_operator(kind).map_or(Precedence::TIGHTEST, |(_, precedence)| precedence),
    }
}

/// Returns the lowest precedence that child `index` of a `kind` node can have without parentheses.
pub fn get_required_precedence(kind: Kind, index: usize) -> Precedence {
    match (kind, index) {
        (CALL | INDEX | MEMBER | ARROW, AnyAccess::BASE) => POSTFIX,
        (ASSIGN, ASSIGN::TARGET) => PREFIX,
        (NEGATE | POSITIVE | LOGICAL_NOT | DEREFERENCE | SPAWN, _) | (CAST, CAST::OPERAND) => CONVERSION,
        (CONDITIONAL, CONDITIONAL::CONDITION) => TERNARY.get_next_higher(),
        (CONDITIONAL, CONDITIONAL::NO) | (CASE, _) => TERNARY,
        (CALL | ASSIGN | ELEMENTS | VARIABLE, _) => ASSIGNMENT,
        (_, AnyBinary::LEFT) => get_binary_operator(kind).map_or(Precedence::LOOSEST, |(_, precedence)| precedence),
        _ => get_binary_operator(kind).map_or(Precedence::LOOSEST, |(_, precedence)| precedence.get_next_higher()),
    }
}

/// Returns the length of the first token of `text`: a literal, a word, or the longest match in `operators`.
pub fn get_token_length(text: &[u8], operators: &[&str]) -> usize {
    match *text {
        [b'"' | b'\'', ..] => get_quoted_length(text),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => get_number_length(text),
        [first, ..] if is_word_byte(first) => text.iter().take_while(|&&byte| is_word_byte(byte)).count(),
        [b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';', ..] => 1,
        [_, second, ..] if second.is_ascii_punctuation() => {
            let matches = operators.iter().filter(|operator| text.starts_with(operator.as_bytes()));
            matches.map(|operator| operator.len()).max().unwrap_or(1)
        }
        _ => 1,
    }
}

fn get_quoted_length(text: &[u8]) -> usize {
    let quote = text[0];
    let mut length = 1;
    while length < text.len() && text[length] != quote && text[length] != b'\n' {
        length += if text[length] == b'\\' { 2 } else { 1 };
    }
    (length + 1).min(text.len())
}

fn get_number_length(text: &[u8]) -> usize {
    let is_exponent_sign = |index: usize| matches!(text[index], b'+' | b'-') && b"eEpP".contains(&text[index - 1]);
    let continues_number = |&index: &usize| is_word_byte(text[index]) || text[index] == b'.' || is_exponent_sign(index);
    1 + (1..text.len()).take_while(continues_number).count()
}
