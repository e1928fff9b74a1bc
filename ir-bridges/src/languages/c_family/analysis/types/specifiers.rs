//! What the macros among a declaration's specifiers add to its type: qualifiers, as `#define READ_ONLY const` does, and
//! the words of an arithmetic type, as `complex` does. Any other macro there is an attribute.

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::Kind;

use super::Typer;
use crate::analysis::types::{Code, Known, qualified, unknown, unqualified};
use crate::languages::c_family::canonical_primitive;
use crate::languages::c_family::kinds::*;

#[derive(Default, PartialEq)]
struct Additions {
    /// A macro that is a qualifier in only some builds stands for itself.
    qualifiers: Vec<Code>,
    primitives: Vec<Code>,
}

impl Typer<'_, '_> {
    /// The type that a declaration writes.
    pub(super) fn specified(&self, declarer: &Code) -> Known<Code> {
        let (written, words) = (
            self.elaborate(&declarer.child(AnyDeclarer::DECLARED_TYPE))?,
            &declarer.child(AnyDeclarer::SPECIFIERS).children,
        );
        let placed = |is_after_star| {
            self.additions(words.iter().filter(|word| word.flags.contains(BEFORE_NAME) == is_after_star))
        };
        let (to_base, to_pointer) = (placed(false)?, placed(true)?);
        let whole = if to_base == Additions::default() { written } else { self.extend_base(&written, &to_base)? };
        if to_pointer.qualifiers.is_empty() { Ok(whole) } else { qualify_pointer(&whole, &to_pointer.qualifiers) }
    }

    /// The type with the words of a `qualified` node.
    pub(super) fn with_words(&self, of: &Code, words: &[Code]) -> Known<Code> {
        self.extend(of, &self.additions(words.iter())?)
    }

    fn additions<'w>(&self, mut words: impl Iterator<Item = &'w Code>) -> Known<Additions> {
        let mut additions = Additions::default();
        words.try_for_each(|word| self.add_word(word, &mut additions))?;
        Ok(additions)
    }

    fn extend_base(&self, of: &Code, additions: &Additions) -> Known<Code> {
        let (bare, qualifiers) = unqualified(of);
        match bare.kind {
            POINTER | ARRAY | FUNCTION_TYPE => Ok(qualified(
                bare.with_child(
                    AnyDerivedType::INNER,
                    ensure_sufficient_stack(|| self.extend_base(&bare.child(AnyDerivedType::INNER), additions))?,
                ),
                &qualifiers,
            )),
            _ => self.extend(of, additions),
        }
    }

    fn extend(&self, of: &Code, additions: &Additions) -> Known<Code> {
        if additions.primitives.is_empty() {
            return Ok(qualified(of.clone(), &additions.qualifiers));
        }
        let (bare, qualifiers) = unqualified(of);
        let mut all = Additions { qualifiers, primitives: Vec::new() };
        self.add_word(&bare, &mut all)?;
        let primitives = all.primitives.iter().chain(&additions.primitives);
        let mut words: Vec<&[u8]> =
            primitives.flat_map(|primitive| primitive.text.split(|&byte| byte == b' ')).collect();
        // On its own, `signed` has been read as `int`.
        if words.contains(&&b"char"[..]) {
            words.iter_mut().filter(|word| **word == b"int").for_each(|word| *word = b"signed");
        }
        words.dedup_by(|word, previous| word == previous && *word != b"long");
        let merged = Code::token(PRIMITIVE, canonical_primitive(&words));
        Ok(qualified(qualified(merged, &all.qualifiers), &additions.qualifiers))
    }

    fn add_word(&self, word: &Code, additions: &mut Additions) -> Known<()> {
        match word.kind {
            WORD if [&b"const"[..], b"volatile", b"restrict", b"_Atomic"].contains(&&*word.text) => {
                additions.qualifiers.push(word.clone());
            }
            PRIMITIVE => additions.primitives.push(word.clone()),
            SPECIFIERS | QUALIFIED => word.children.iter().try_for_each(|part| self.add_word(part, additions))?,
            Kind::ATOM if word.is(Kind::ATOM, "complex") => {
                additions.primitives.push(Code::token(PRIMITIVE, "_Complex"))
            }
            // Names that start so are attributes, which are not worth reading headers for.
            Kind::ATOM if !word.text.starts_with(b"__") => self.add_macro(word, additions)?,
            _ => {}
        }
        Ok(())
    }

    fn add_macro(&self, name: &Code, additions: &mut Additions) -> Known<()> {
        let meaning = |body: &Code| {
            let mut own = Additions::default();
            self.unfolding(name, || self.add_word(body, &mut own))?;
            // It is spelled by a macro because some compilers lack it, and it changes no value.
            own.qualifiers.retain(|word| !word.is(WORD, "restrict"));
            Ok(own)
        };
        let mut meanings = self.expansions(name).unwrap_or_default().iter().map(meaning).collect::<Known<Vec<_>>>()?;
        meanings.dedup();
        let Some(last) = meanings.pop() else { return Ok(()) };
        if meanings.iter().any(|other| other.primitives != last.primitives) {
            return unknown(format!("what {name} adds to a type differs among the arms of an `#if`"));
        }
        additions.primitives.extend(last.primitives);
        additions.qualifiers.extend(if meanings.is_empty() { last.qualifiers } else { vec![name.clone()] });
        Ok(())
    }
}

/// For a macro that follows a `*`. The tree does not say which, if there are several.
fn qualify_pointer(of: &Code, words: &[Code]) -> Known<Code> {
    let (bare, target) = (unqualified(of).0, unqualified(of).0.child(AnyDerivedType::INNER));
    match bare.kind {
        ARRAY | FUNCTION_TYPE => {
            Ok(bare.with_child(AnyDerivedType::INNER, ensure_sufficient_stack(|| qualify_pointer(&target, words))?))
        }
        POINTER if !target.descendants().any(|part| part.kind == POINTER) => Ok(qualified(of.clone(), words)),
        _ => unknown("a macro qualifies one of several pointers"),
    }
}
