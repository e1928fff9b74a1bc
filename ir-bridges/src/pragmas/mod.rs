//! Declared pragmas, written once for all languages.
//!
//! A parser hands each pragma to [`read`], as a [`Host`], and gets a node without its code. When a list of statements
//! is complete, [`bind`] gives each such node the code that follows it. [`spell`] goes the other way.

mod bind;
mod keys;
mod machine;
mod spell;

pub use bind::{Standing, bind};
use bstr::ByteSlice;
use keys::Keys;
use machine::{Machine, Manner};
use rwc_matcher::bridge::SyntaxError;
use rwc_matcher::pragma::{Definition, Glimpse, Grammar, Pragmas, Value, head_of};
use rwc_matcher::term::{Flags, Kind, Mark, Span, TreeBuilder};
pub use spell::{Piece, spell};

use crate::kinds::{BRANCH, BREAK, CONTINUE, EMPTY, GOTO, PRAGMA, RETURN, SWITCH, WHILE_LOOP};

/// A parser that stands before the first word of a pragma. A method that fails may leave it anywhere.
pub trait Host {
    /// Whether blanks may be missing between words.
    const JOINS_WORDS: bool;
    /// Whether the source always spells a token as [`Host::ahead`] does.
    const SPELLS_CANONICALLY: bool;

    /// In a fragment, holes may stand and nothing stays unparsed.
    fn is_fragment(&self) -> bool;

    fn out(&mut self) -> &mut TreeBuilder;

    fn position(&self) -> usize;

    fn seek(&mut self, position: usize);

    /// At least the next token, in canonical spelling. Empty at the pragma's end.
    fn ahead(&self) -> &[u8];

    /// Of the head of what is ahead.
    fn glimpse(&self) -> Glimpse;

    /// Takes that head, which has this length, unless it is only a part of a token.
    fn skip_head(&mut self, length: usize) -> bool;

    /// Where the next token starts in the source.
    fn offset(&self) -> u32;

    /// The source between two positions. Empty, at `from`, if they are the same.
    fn span(&self, from: usize, to: usize) -> Span;

    fn source(&self) -> &[u8];

    /// Takes this text. If `whole`, it must not end in the middle of a word.
    fn eat(&mut self, text: &[u8], whole: bool) -> bool;

    /// Reads one node, or a hole that stands for it.
    fn value(&mut self, value: Value) -> bool;

    /// The kind of the hole that stands here, if this is a fragment.
    fn hole(&self) -> Option<Kind>;
}

pub enum Reading {
    /// No grammar starts with its words.
    Undeclared,
    /// The last node is the pragma. If it takes code, it is `UNTERMINATED` until its list is [bound](bind).
    Declared {
        needs_binding: bool,
    },
    /// It breaks a standard grammar, and is unparsed code.
    Unparsed,
    Broken(SyntaxError),
}

/// Reads the pragma that lies in `span`.
pub fn read(host: &mut impl Host, pragmas: &Pragmas, span: Span) -> Reading {
    let (mark, standard) = (host.out().mark(), standard_for(pragmas, host.ahead()));
    let declared = pragmas.declared.iter().find_map(|grammar| read_keys(host, grammar, false));
    if let Some(&Definition { ref name, role, .. }) = declared.or_else(|| read_keys(host, standard?, false)) {
        let flags = if role.takes_code() { Flags::UNTERMINATED } else { Flags::empty() };
        host.out().named(role.kind(), name, flags, mark, span);
        return Reading::Declared { needs_binding: role.takes_code() };
    }
    let mut binding = pragmas.declared.iter().map(|grammar| &**grammar).chain(standard.filter(|_| host.is_fragment()));
    let error = binding.find_map(|grammar| diagnose(host, grammar));
    error.map_or(if standard.is_some() { Reading::Unparsed } else { Reading::Undeclared }, Reading::Broken)
}

/// Reads a Fortran directive whose `end` the host passes over, if it can close a declared one. It stays a
/// `pragma_line` unless [`bind`] finds its partner.
pub fn read_end(host: &mut impl Host, pragmas: &Pragmas, span: Span) -> bool {
    let (mark, standard) = (host.out().mark(), standard_for(pragmas, host.ahead()));
    let mut grammars = pragmas.declared.iter().map(|grammar| &**grammar).chain(standard);
    let definition = grammars
        .find_map(|grammar| read_keys(host, grammar, true).or_else(|| read_lead_only(host, grammar, mark, span)));
    definition.map(|definition| host.out().named(PRAGMA, &definition.name, Flags::CLOSING, mark, span)).is_some()
}

/// Whether a kind that languages share, or the absence of code, certainly declares nothing.
pub fn is_executable(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::NONE
            | Kind::STATEMENT
            | Kind::BLOCK
            | EMPTY
            | BRANCH
            | SWITCH
            | WHILE_LOOP
            | GOTO
            | BREAK
            | CONTINUE
            | RETURN
    )
}

/// The standard grammar for a pragma that starts with this text. Asking for no other keeps those uncompiled.
#[inline]
fn standard_for<'p>(pragmas: &'p Pragmas, ahead: &[u8]) -> Option<&'p Grammar> {
    let head = head_of(ahead);
    pragmas.standard.iter().find(|standard| standard.sentinel.as_bytes() == head).map(|standard| &**standard.grammar)
}

/// Adds the keys of the first pragma that fits all of the text.
#[inline]
fn read_keys<'g, H: Host>(host: &mut H, grammar: &'g Grammar, needs_code: bool) -> Option<&'g Definition> {
    let whole = match host.is_fragment() {
        true => Machine::<H, false>::new(host, grammar, Manner::WholeWords, needs_code).read(),
        false => Machine::<H, true>::new(host, grammar, Manner::WholeWords, needs_code).read(),
    };
    if whole.is_some() || !H::JOINS_WORDS {
        return whole;
    }
    Machine::<H, false>::new(host, grammar, Manner::JoinedWords, needs_code).read()
}

/// An `end` directive need not repeat more than the first words.
fn read_lead_only<'g>(host: &mut impl Host, grammar: &'g Grammar, mark: Mark, span: Span) -> Option<&'g Definition> {
    let definition = grammar.pragmas().find(|own| own.role.takes_code() && starts_with_lead(host, own, true))?;
    Keys::new(definition, mark, span.start).finish(host.out());
    Some(definition)
}

/// What is wrong, if the text starts with the words of one of the grammar's pragmas.
fn diagnose(host: &mut impl Host, grammar: &Grammar) -> Option<SyntaxError> {
    let start = host.position();
    let meant: Vec<_> = grammar.pragmas().filter(|definition| starts_with_lead(host, definition, false)).collect();
    let (position, expected) = Machine::<_, false>::new(host, grammar, Manner::Diagnosing, false).diagnose(&meant);
    let (last, others) = expected.split_last()?;
    let choices = if others.is_empty() { last.clone() } else { format!("{} or {last}", others.join(", ")) };
    host.seek(position);
    let found = match head_of(host.ahead()) {
        [] => "the pragma ends".to_owned(),
        _ if host.hole().is_some() => "found a hole".to_owned(),
        token => format!("found `{}`", token.as_bstr()),
    };
    host.seek(start);
    Some(SyntaxError { span: host.span(position, position), message: format!("expected {choices}, but {found}") })
}

/// Whether the text starts with the definition's first words, and if `only`, ends after them.
fn starts_with_lead(host: &mut impl Host, definition: &Definition, only: bool) -> bool {
    let start = host.position();
    definition.leads.iter().any(|lead| {
        let fits = lead.iter().all(|word| host.eat(word, true)) && (!only || host.ahead().is_empty());
        host.seek(start);
        fits
    })
}
