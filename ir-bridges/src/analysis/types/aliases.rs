//! Looks through aliases and qualifiers. An alias may stand for several types, one for each arm of an `#if`; an answer
//! is known if it is the same for all.

use super::{Class, Code, Known, Typer, Typing, Unknown, unknown};
use crate::kinds::{ARRAY, AnyDerivedType, FUNCTION_TYPE, PARAMETER, PARAMETERS, POINTER, QUALIFIED, WORD};
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::Kind;

const QUALIFIERS: [&str; 4] = ["const", "volatile", "restrict", "_Atomic"];
/// More than any real chain of aliases has.
const MOST_FORMS: usize = 1000;

impl<L: Typing> Typer<'_, '_, L> {
    /// Each type that this one may be, with no alias at its top.
    pub fn resolved(&self, of: &Code) -> Known<Vec<Code>> {
        let (bare, qualifiers) = unqualified(of);
        let (meanings, mut all) = (L::aliased(self, &bare)?, Vec::new());
        if meanings.is_empty() {
            return Ok(vec![of.clone()]);
        }
        for meaning in meanings {
            let resolved = self.unfolding(&bare, || self.resolved(&meaning))?;
            all.extend(resolved.into_iter().map(|resolved| qualified(resolved, &qualifiers)));
        }
        all.dedup();
        Ok(all)
    }

    /// The type that `derive` gives, whatever `of` stands for.
    pub fn whatever(&self, of: &Code, derive: impl FnMut(&Code) -> Known<Code>) -> Known<Code> {
        self.agreed(of, self.resolved(of)?.iter().map(derive))
    }

    /// The type that all candidates mean. `name` is what they come from.
    pub fn agreed(&self, name: &Code, candidates: impl IntoIterator<Item = Known<Code>>) -> Known<Code> {
        let merged = candidates.into_iter().reduce(|left, right| {
            let (left, right) = (left?, right?);
            self.merged(&left, &right).ok_or_else(|| disagreement(name))
        });
        merged.unwrap_or_else(|| unknown(format!("{name} is not declared")))
    }

    /// The first form that both types have. One may lack an array's size or a function's parameters.
    pub fn merged(&self, left: &Code, right: &Code) -> Option<Code> {
        if left == right {
            return Some(left.clone());
        }
        if matches!(left.kind, ARRAY | FUNCTION_TYPE) && left.kind == right.kind {
            let is_open = |of: &Code| {
                of.child(ARRAY::SIZE).kind == Kind::NONE
                    || of.child(FUNCTION_TYPE::PARAMETERS) == Code::new(PARAMETERS, [])
            };
            if let Some((_, complete)) = [(left, right), (right, left)].into_iter().find(|(one, _)| is_open(one)) {
                return Some(complete.with_child(
                    AnyDerivedType::INNER,
                    ensure_sufficient_stack(|| {
                        self.merged(&left.child(AnyDerivedType::INNER), &right.child(AnyDerivedType::INNER))
                    })?,
                ));
            }
        }
        let rights = self.forms(right).0;
        self.forms(left).0.into_iter().find(|form| rights.contains(form))
    }

    pub fn class(&self, of: &Code) -> Known<Class> {
        let classes: Vec<_> = self.resolved(of)?.iter().map(|resolved| L::class(&unqualified(resolved).0)).collect();
        if classes.iter().all(|&class| class == classes[0]) { Ok(classes[0]) } else { Err(disagreement(of)) }
    }

    /// The type, and then the type with one more alias replaced, for as long as that is possible. The second part says
    /// why, if an alias is left.
    pub fn forms(&self, of: &Code) -> (Vec<Code>, Option<Unknown>) {
        let mut forms = vec![of.clone()];
        while forms.len() < MOST_FORMS {
            match self.unfolded(&forms[forms.len() - 1]) {
                Ok(Some(next)) => forms.push(next),
                Ok(None) => return (forms, None),
                Err(reason) => return (forms, Some(reason)),
            }
        }
        (vec![of.clone()], Some(Unknown(format!("what {of} stands for is circular or too large"))))
    }

    /// With its first alias replaced, at any depth. `None` if it has none.
    fn unfolded(&self, of: &Code) -> Known<Option<Code>> {
        let parts = match of.kind {
            QUALIFIED
                if let Some(open) =
                    of.children[QUALIFIED::WORDS_START..].iter().find(|word| word.kind == Kind::ATOM) =>
            {
                return unknown(format!("{open} is a qualifier in only some arms of an `#if`"));
            }
            QUALIFIED => {
                return Ok(self
                    .unfolded(&of.child(QUALIFIED::OF))?
                    .map(|inner| qualified(inner, &of.children[QUALIFIED::WORDS_START..])));
            }
            POINTER | ARRAY => AnyDerivedType::INNER..AnyDerivedType::INNER + 1,
            PARAMETER => PARAMETER::OF..PARAMETER::OF + 1,
            FUNCTION_TYPE | PARAMETERS => 0..of.children.len(),
            _ => {
                let meanings = L::aliased(self, of)?;
                let agreed = || self.unfolding(of, || self.agreed(of, meanings.iter().cloned().map(Ok)));
                return (!meanings.is_empty()).then(agreed).transpose();
            }
        };
        for index in parts {
            if let Some(part) = ensure_sufficient_stack(|| self.unfolded(&of.child(index)))? {
                return Ok(Some(of.with_child(index, part)));
            }
        }
        Ok(None)
    }
}

fn disagreement(name: &Code) -> Unknown {
    Unknown(format!("the declarations of {name} disagree, as in the arms of an `#if`"))
}

/// The type without its qualifiers, and those.
pub fn unqualified(of: &Code) -> (Code, Vec<Code>) {
    if of.kind == QUALIFIED {
        (of.child(QUALIFIED::OF), of.children[QUALIFIED::WORDS_START..].to_vec())
    } else {
        (of.clone(), Vec::new())
    }
}

/// The type with those of `words` that are qualifiers, or names of macros that may stand for some. An array's go to its
/// elements.
pub fn qualified(of: Code, words: &[Code]) -> Code {
    if words.is_empty() {
        return of;
    } else if of.kind == ARRAY {
        return of.with_child(
            AnyDerivedType::INNER,
            ensure_sufficient_stack(|| qualified(of.child(AnyDerivedType::INNER), words)),
        );
    }
    let (bare, own) = unqualified(&of);
    let find = |qualifier| own.iter().chain(words).find(|word| word.is(WORD, qualifier)).cloned();
    let macros = own.iter().chain(words).filter(|word| word.kind == Kind::ATOM).cloned();
    let mut words: Vec<_> = QUALIFIERS.into_iter().filter_map(find).chain(macros).collect();
    words.dedup();
    if words.is_empty() { bare } else { Code::new(QUALIFIED, [bare].into_iter().chain(words)) }
}
