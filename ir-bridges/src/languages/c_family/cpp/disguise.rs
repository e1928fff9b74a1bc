//! Shows tree-sitter other text, of the same length, for code that it would misread. `convert` reads the source again.
//!
//! A macro among a declaration's specifiers, as in `class API Shape {`, becomes an attribute. It is known by its
//! capitals, and by the declaration having one name too many; so no code that is C++ as it stands is changed. The same
//! goes for one after a function's parameters.

use std::ops::Range;

use bstr::ByteSlice;

use super::scan::literal_len_at;
use crate::languages::c_family::text::{is_in_capitals, is_word_byte};

/// The blank that stands for the bytes of a comment or a directive. No disguise may start or end on one.
pub const HIDDEN: u8 = b'\x0c';

/// `code` has no comments. Returns whether a disguise covers blanks, which the spans of nodes must lose again.
pub fn disguise(code: &mut [u8]) -> bool {
    // tree-sitter knows a spliced line in a string only with Unix line ends, and it does not know `->*`.
    for (real, shown) in [(b"\\\r\n", b"   "), (b"->*", b".* ")] {
        for at in code.find_iter(real).collect::<Vec<_>>() {
            code[at..at + real.len()].copy_from_slice(shown);
        }
    }
    let macros = specifier_macros(code);
    macros.iter().for_each(|word| as_attribute(code, word.clone()));
    !macros.is_empty()
}

/// A short name takes the blanks beside it too.
fn as_attribute(code: &mut [u8], mut word: Range<usize>) {
    const SHORTEST: usize = "[[a]]".len();
    let is_blank = |at: usize| code.get(at).is_some_and(|&byte| byte.is_ascii_whitespace() && byte != HIDDEN);
    while word.len() < SHORTEST {
        match word.start.checked_sub(1) {
            _ if is_blank(word.end) => word.end += 1,
            Some(before) if is_blank(before) => word.start = before,
            _ => return,
        }
    }
    code[word.clone()].fill(b'a');
    code[word.start..word.start + 2].fill(b'[');
    code[word.end - 2..word.end].fill(b']');
}

/// Looks at each run of words that only blanks part.
fn specifier_macros(code: &[u8]) -> Vec<Range<usize>> {
    let (mut macros, mut run, mut at) = (Vec::new(), Vec::<Range<usize>>::new(), 0);
    // The open parentheses, and the one that was closed directly before the run.
    let (mut open, mut closed) = (Vec::new(), None);
    while let Some(&byte) = code.get(at) {
        let length = name_len(&code[at..]);
        if length > 0 {
            run.push(at..at + length);
        } else if !byte.is_ascii_whitespace() {
            let capitals = || run.iter().filter(|&word| is_in_capitals(&code[word.clone()])).cloned();
            if let Some(opener) = closed.filter(|_| capitals().next().is_some())
                && let Some(end) = end_of_heading(code, opener, &run, at)
            {
                macros.extend(capitals().map(|word| if Some(&word) == run.last() { word.start..end } else { word }));
            } else if run.len() > 1 && capitals().next().is_some() {
                macros.extend(surplus(code, &run, byte).unwrap_or_default());
            }
            run.clear();
            open.extend((byte == b'(').then_some(at));
            closed = if byte == b')' { open.pop() } else { None };
        }
        at += if length > 0 { length } else { literal_len_at(code, at).max(1) };
    }
    macros
}

/// If the run stands between a function's parameters, which start at `opener`, and its body or its `;`: where it ends,
/// with the arguments of its last macro. `next` is the place after it.
fn end_of_heading(code: &[u8], opener: usize, run: &[Range<usize>], next: usize) -> Option<usize> {
    const NO_FUNCTIONS: &str = "if constexpr while for switch do else case return throw new delete sizeof alignas \
        decltype typeof co_return co_yield and or not";
    let before = code[..opener].trim_ascii_end();
    let up_to_word = before.trim_end_with(|it| "()[]<>=!+-*/%&|^~,".contains(it)).trim_ascii_end();
    let name = &up_to_word[up_to_word.iter().rposition(|&byte| !is_word_byte(byte)).map_or(0, |other| other + 1)..];
    let is_function = up_to_word.len() == before.len()
        && !(name.is_empty() || name.starts_with(b"__") || is_in_capitals(name))
        && !NO_FUNCTIONS.split(' ').any(|keyword| keyword.as_bytes() == name);
    let may_follow = |word: &Range<usize>| {
        let word = &code[word.clone()];
        is_in_capitals(word) || matches!(word, b"const" | b"volatile" | b"noexcept" | b"override" | b"final")
    };
    ((is_function || name == b"operator") && run.iter().all(may_follow)).then_some(())?;
    if code[next] != b'(' {
        return b"{;:=".contains(&code[next]).then_some(run.last()?.end);
    }
    let end = next + 1 + code[next + 1..].find_byteset("()")? + 1;
    let has_body = matches!(code[end..].trim_ascii_start(), [b'{' | b':', ..]);
    (has_body && code[end - 1] == b')' && is_in_capitals(&code[run.last()?.clone()])).then_some(end)
}

/// Of a name, with its qualifiers.
fn name_len(code: &[u8]) -> usize {
    let mut length = 0;
    loop {
        length += code[length..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        if length == 0 || !code[length..].starts_with(b"::") {
            return length;
        }
        length += "::".len();
    }
}

/// The words in capitals, if the run is the start of a declaration without just those. `next` follows it.
fn surplus(code: &[u8], run: &[Range<usize>], next: u8) -> Option<Vec<Range<usize>>> {
    let (mut names, mut has_primitive, mut class_key) = (Vec::new(), false, None);
    for word in run {
        match &code[word.clone()] {
            b"const" | b"volatile" | b"static" | b"extern" | b"inline" | b"virtual" | b"explicit" | b"constexpr"
            | b"friend" | b"typedef" | b"mutable" | b"thread_local" | b"typename" | b"final" | b"register"
            | b"enum" => {}
            b"void" | b"bool" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double" | b"signed"
            | b"unsigned" => has_primitive = true,
            key @ (b"class" | b"struct" | b"union") => class_key = Some(key),
            b"return" | b"else" | b"do" | b"case" | b"goto" | b"new" | b"delete" | b"throw" | b"sizeof"
            | b"operator" | b"using" | b"namespace" | b"template" | b"public" | b"protected" | b"private" | b"and"
            | b"or" | b"not" | b"xor" | b"bitand" | b"bitor" | b"compl" | b"not_eq" | b"and_eq" | b"or_eq"
            | b"xor_eq" | b"co_return" | b"co_await" | b"co_yield" | b"if" | b"for" | b"while" | b"switch" | b"try"
            | b"requires" | b"concept" | b"export" | b"consteval" | b"constinit" | b"noexcept" | b"override"
            | b"asm" | b"decltype" => return None,
            [b'_', b'_', ..] | [b'0'..=b'9', ..] => return None,
            _ => names.push(word.clone()),
        }
    }
    let is_type_alone = matches!((class_key, next), (_, b'*' | b'&') | (Some(_), b'{' | b':') | (Some(b"class"), b';'));
    let last = &run[run.len() - 1];
    let mut parts = code[last.clone()].rsplit_str("::");
    let has_no_type = next == b'~' || (next == b'(' && parts.next() == parts.next());
    let allowed = if is_type_alone || has_no_type { 1 } else { 2 };
    let count = (names.len() + usize::from(has_primitive)).checked_sub(allowed)?;
    names.retain(|word| word != last && is_in_capitals(&code[word.clone()]));
    (names.len() == count).then_some(names)
}
