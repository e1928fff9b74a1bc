//! Which functions are declared not to return, in the file or in a header, in so many words or through macros.

use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId};

use super::Typer;
use super::declarers::Declarer;
use crate::analysis::scopes::Namespace;
use crate::analysis::types::Code;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::get_translation_unit;
use crate::preprocessor::Extent;

/// A definition need not repeat what its prototype says, but another arm of an `#if` may have a function that returns.
pub fn never_returns(document: &Document, at: NodeId, name: &[u8]) -> bool {
    let typer = Typer::at(document, at);
    let declarers = typer.placed_declarations(&Code::token(Kind::ATOM, name), Namespace::Ordinary).unwrap_or_default();
    let says_so = |one: &&Declarer| {
        one.code.kind == ROUTINE && one.code.children[..2].iter().any(|part| typer.says_no_return(part))
    };
    let (marked, others): (Vec<_>, Vec<_>) = declarers.iter().partition(says_so);
    let is_covered = |other: &&Declarer| {
        let unit = get_translation_unit(document, Extent::All);
        marked.iter().any(|one| match one.location.zip(other.location) {
            Some((one, other)) => unit.implies(other, one) || unit.is_compiled(one) == Some(true),
            None => true,
        })
    };
    let is_hidden =
        || typer.own_declarations(&Code::name_at(name, at), Namespace::Ordinary).map_or(true, |own| own.is_local);
    !marked.is_empty() && others.iter().all(is_covered) && !is_hidden()
}

impl Typer<'_, '_> {
    /// A macro says so if it does for some compiler: the function is the same for all.
    fn says_no_return(&self, part: &Code) -> bool {
        let is_the_word = |text: &[u8]| {
            let letters: Vec<u8> = text.iter().filter(|&&byte| byte != b'_').map(u8::to_ascii_lowercase).collect();
            letters.ends_with(b"noreturn")
        };
        let in_any = |parts: &[Code]| parts.iter().any(|part| self.says_no_return(part));
        match part.kind {
            WORD | Kind::ATOM if is_the_word(&part.text) => true,
            Kind::ATOM => self.unfolding(part, || Ok(in_any(&self.expansions(part)?))).unwrap_or(false),
            SPECIFIERS | QUALIFIED | ATTRIBUTE | STANDARD_ATTRIBUTE | CALL | COMMA => {
                rwc_matcher::ensure_sufficient_stack(|| in_any(&part.children))
            }
            _ => false,
        }
    }
}
