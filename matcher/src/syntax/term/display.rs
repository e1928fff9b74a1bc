//! Terms in the notation of patterns, so that what `rwc parse` prints can be pasted into a rule.

use std::fmt::Write;

use bstr::ByteSlice;

use super::{Kind, Term, Terms};

impl Terms<'_> {
    /// The term on one line.
    pub fn display(&self, term: Term) -> String {
        enum Step {
            Term(Term),
            Text(&'static str),
        }
        let mut out = String::new();
        let mut pending = vec![Step::Term(term)];
        while let Some(step) = pending.pop() {
            match step {
                Step::Text(text) => out.push_str(text),
                Step::Term(term) => {
                    self.write_head(term, &mut out);
                    let children = self.children(term);
                    if !children.is_empty() {
                        pending.push(Step::Text(")"));
                    }
                    for (index, &child) in children.iter().enumerate().rev() {
                        pending.extend([Step::Term(child), Step::Text(if index == 0 { "(" } else { ", " })]);
                    }
                }
            }
        }
        out
    }

    /// Writes the term without its children.
    pub fn write_head(&self, term: Term, out: &mut String) {
        let (kind, signature) = (self.kind(term), self.signature());
        let Some(text) = self.text(term) else { return out.push_str(signature.name(kind)) };
        let is_word = || {
            text.first().is_some_and(|first| !first.is_ascii_digit())
                && text.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        };
        let stands_bare = match kind {
            Kind::INTEGER => signature.free() || text.iter().all(u8::is_ascii_digit),
            Kind::ATOM => signature.free() && is_word(),
            Kind::PRAGMA_WORD => is_word(),
            _ => kind.is_declared(),
        };
        if stands_bare {
            out.push_str(&text.to_str_lossy());
            if kind == Kind::KEY && self.children(term).is_empty() {
                out.push_str("()");
            }
        } else if kind == Kind::ATOM {
            write_quoted(text, out);
        } else {
            out.extend([signature.name(kind), "("]);
            write_quoted(text, out);
            out.push(')');
        }
    }
}

/// Writes a string of the rule language.
fn write_quoted(text: &[u8], out: &mut String) {
    out.push('"');
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\\' | '$' => out.extend(['\\', character]),
                ' '..='~' => out.push(character),
                '\n' | '\r' | '\t' | '\0' | '\u{80}'.. => out.extend(character.escape_debug()),
                _ => _ = write!(out, "\\x{:02x}", u32::from(character)),
            }
        }
        chunk.invalid().iter().for_each(|byte| _ = write!(out, "\\x{byte:02x}"));
    }
    out.push('"');
}
