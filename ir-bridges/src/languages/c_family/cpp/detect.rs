//! Tells a C++ header from a C header, since both are called `.h`.

use bstr::ByteSlice;
use memchr::memmem;
use rwc_matcher::term::{Span, TriviaKind};
use rwc_matcher::text::starts_line;

use super::scan::{Role, scan};
use crate::languages::c_family::text::split_first_word;

const KEYWORDS: [&[u8]; 6] = [b"namespace", b"class", b"template", b"using", b"public", b"private"];

/// Whether a line starts as only C++ can, outside every `#if` that asks for `__cplusplus`.
pub fn is_cpp(text: &[u8]) -> bool {
    let keywords = KEYWORDS.iter().flat_map(|keyword| memmem::find_iter(text, keyword));
    let lines: Vec<_> = keywords.chain(memmem::find_iter(text, b"std::")).filter(|&at| is_telling(text, at)).collect();
    if lines.is_empty() {
        return false;
    }
    let (mut shielded, mut open) = (Vec::new(), Vec::new());
    for hidden in scan(text, Span::from(0..text.len())).hidden {
        match hidden.role {
            Role::Trivia(TriviaKind::If) => open.push(hidden.span),
            Role::Trivia(TriviaKind::EndIf) => {
                shielded
                    .extend(open.pop().map(|start| start.cover(hidden.span)).filter(|&arms| asks_for_cpp(&text[arms])));
            }
            Role::Opening => {}
            _ => shielded.push(hidden.span),
        }
    }
    lines.iter().any(|&at| !shielded.iter().any(|span| span.range().contains(&at)))
}

fn is_telling(text: &[u8], at: usize) -> bool {
    let (keyword, rest) = split_first_word(&text[at..]);
    let (name, after_name) = split_first_word(rest);
    let next = |text: &[u8]| text.trim_ascii_start().first().copied().unwrap_or_default();
    match keyword {
        b"std" => text[..at].rsplit_str("\n").next().is_some_and(|line| !line.contains(&b'"')),
        _ if !starts_line(text, at as u32) => false,
        b"template" => next(rest) == b'<',
        b"public" | b"private" => next(rest) == b':',
        b"namespace" => !name.is_empty() && b"{:".contains(&next(after_name)) || next(rest) == b'{',
        b"class" => !name.is_empty() && b"{:;".contains(&next(after_name)),
        b"using" => name == b"namespace" || !name.is_empty() && b"=:".contains(&next(after_name)),
        _ => false,
    }
}

fn asks_for_cpp(arms: &[u8]) -> bool {
    arms.lines().next().is_some_and(|condition| condition.contains_str("__cplusplus"))
}
