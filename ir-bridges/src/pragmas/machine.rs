//! Walks a grammar over one pragma, and makes its nodes on the way. It backtracks through every choice, so the text
//! fits if any reading does, and a reading that fails leaves nothing behind.

use bstr::ByteSlice;
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::pragma::{Definition, Glimpse, Grammar, HEADING_KEY, Key, Step, StepId, Take, Token, Value};
use rwc_matcher::term::{Flags, Kind, Mark};

use super::Host;
use super::keys::{self, Keys};
use crate::kinds::WORD;

/// A grammar can be ambiguous enough to take exponential time. It is given up after this many tries without progress.
const PATIENCE: u32 = 100_000;
/// How deep clauses may lie in clauses.
const MAX_NESTING: u8 = 64;

/// How a text is read for which one look at each token is not enough.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    WholeWords,
    /// `paralleldo` is two words.
    JoinedWords,
    /// Notes what could stand at the furthest place.
    Diagnosing,
}

/// One that is `QUICK` reads whole words, knows no holes, and tries only the options that the next token leaves.
pub struct Machine<'m, 'g, H, const QUICK: bool> {
    host: &'m mut H,
    grammar: &'g Grammar,
    manner: Manner,
    /// Only pragmas that take code are tried.
    needs_code: bool,
    /// Of the next token.
    glimpse: Glimpse,
    keys: Keys<'g>,
    /// Whether some keys came in another order than the declared one.
    is_jumbled: bool,
    tries: u32,
    /// The furthest position of a try, and the number of that try.
    progress: (usize, u32),
    furthest: usize,
    expected: Vec<String>,
}

/// Where reading goes on after a `Return`.
struct Caller<'c, 'g> {
    next: StepId,
    /// If a clause is being read, the keys around it, its first node and its first position.
    clause: Option<(Keys<'g>, Mark, usize)>,
    nesting: u8,
    outer: Option<&'c Caller<'c, 'g>>,
}

impl<'m, 'g, H: Host, const QUICK: bool> Machine<'m, 'g, H, QUICK> {
    #[inline]
    pub fn new(host: &'m mut H, grammar: &'g Grammar, manner: Manner, needs_code: bool) -> Self {
        let keys = Keys::new(&grammar.definitions[0], host.out().mark(), host.offset());
        let (glimpse, expected) = (host.glimpse(), Vec::new());
        let (is_jumbled, tries, progress, furthest) = Default::default();
        Machine { host, grammar, manner, needs_code, glimpse, keys, is_jumbled, tries, progress, furthest, expected }
    }

    /// Adds the keys of the first pragma that fits all of the text. If none does, the host is left as it was.
    #[inline]
    pub fn read(&mut self) -> Option<&'g Definition> {
        let mark = self.host.out().mark();
        self.attempt(self.grammar.start, None).then_some(())?;
        if self.is_jumbled {
            keys::merge_rounds(self.host, mark);
        }
        Some(self.keys.definition)
    }

    /// The furthest position at which one of these pragmas fails, and what could have stood there.
    pub fn diagnose(mut self, meant: &[&'g Definition]) -> (usize, Vec<String>) {
        for definition in meant {
            self.keys.definition = definition;
            self.attempt(definition.start, None);
        }
        (self.furthest, self.expected)
    }

    /// Reads to the pragma's end, or else undoes all.
    #[inline(always)]
    fn attempt(&mut self, step: StepId, caller: Option<&Caller<'_, 'g>>) -> bool {
        let (position, mark, glimpse, keys) = (self.host.position(), self.host.out().mark(), self.glimpse, self.keys);
        self.descend(step, caller) || {
            self.host.seek(position);
            self.host.out().rewind(mark);
            (self.glimpse, self.keys) = (glimpse, keys);
            false
        }
    }

    /// Every recursion passes through here.
    #[inline(always)]
    fn descend(&mut self, step: StepId, caller: Option<&Caller<'_, 'g>>) -> bool {
        const UNCHECKED: u32 = 24;
        self.tries += 1;
        if self.tries < UNCHECKED { self.run(step, caller) } else { self.descend_with_checks(step, caller) }
    }

    #[cold]
    fn descend_with_checks(&mut self, step: StepId, caller: Option<&Caller<'_, 'g>>) -> bool {
        let is_patient = self.tries - self.progress.1 < PATIENCE;
        if is_patient && self.host.position() > self.progress.0 {
            self.progress = (self.host.position(), self.tries);
        }
        is_patient && ensure_sufficient_stack(|| self.run(step, caller))
    }

    fn run(&mut self, mut step: StepId, mut caller: Option<&Caller<'_, 'g>>) -> bool {
        let grammar = self.grammar;
        loop {
            step = match *grammar.step(step) {
                Step::Take { what: Take::Token(ref token), key, next } => {
                    if !self.token(token, key) {
                        return false;
                    }
                    next
                }
                Step::Take { what: Take::Value(value), key, next } => {
                    if !self.value(value, key) {
                        return false;
                    }
                    next
                }
                Step::Take { what: Take::Clause(_), key, next } if !QUICK && self.is_whole_hole() => {
                    self.value(Value::Identifier, key);
                    next
                }
                Step::Take { what: Take::Clause(index), key, next } => {
                    return self.clause(&grammar.definitions[index], key, next, caller);
                }
                Step::Choice(ref choice) => {
                    let options = if QUICK { choice.before(grammar, self.glimpse) } else { &choice.options };
                    match *options {
                        [only] => only,
                        [] => return false,
                        [ref earlier @ .., _] if earlier.iter().any(|&option| self.attempt(option, caller)) => {
                            return true;
                        }
                        [.., last] => last,
                    }
                }
                Step::Begin { definition, next } => {
                    self.keys.definition = &grammar.definitions[definition];
                    if self.needs_code && !self.keys.definition.role.takes_code() {
                        return false;
                    }
                    next
                }
                Step::Call { start, next } => {
                    let nesting = caller.map_or(0, |caller| caller.nesting);
                    return self.descend(start, Some(&Caller { next, clause: None, nesting, outer: caller }));
                }
                Step::Return => {
                    let Some(inner) = caller else { return false };
                    if let Some((keys, mark, from)) = inner.clause {
                        self.finish_clause(keys, mark, from);
                    }
                    caller = inner.outer;
                    inner.next
                }
                Step::End if self.host.ahead().is_empty() => {
                    self.keys.finish(self.host.out());
                    return true;
                }
                Step::End => return self.fail(|| "the pragma's end".into()),
            };
        }
    }

    #[inline(always)]
    fn token(&mut self, token: &Token, key: Option<Key>) -> bool {
        let from = self.host.position();
        if QUICK && self.glimpse != token.glimpse {
            return false;
        }
        let is_skipped = QUICK && token.is_glimpsed_whole && self.host.skip_head(token.len());
        if !is_skipped && !self.host.eat(token, self.manner != Manner::JoinedWords) {
            self.host.seek(from);
            let is_open = |key: Key| *self.keys.definition.keys[usize::from(key)] != *HEADING_KEY;
            return match !QUICK && key.is_some_and(is_open) && self.host.hole() == Some(Kind::HOLE) {
                true => self.value(Value::Identifier, key),
                false => self.fail(|| format!("`{}`", token.as_bstr())),
            };
        }
        if self.turn_to(key) {
            let span = self.host.span(from, self.host.position());
            let node = self.host.out().leaf(if token.is_word { Kind::PRAGMA_WORD } else { WORD }, span);
            if !(is_skipped && H::SPELLS_CANONICALLY) && self.host.source()[span] != **token {
                self.host.out().set_text(node, token);
            }
            self.keys.cover(span);
        }
        self.look();
        true
    }

    #[inline(always)]
    fn value(&mut self, value: Value, key: Option<Key>) -> bool {
        let (is_kept, from, mark) = (self.turn_to(key), self.host.position(), self.host.out().mark());
        if !self.host.value(value) {
            self.host.seek(from);
            return self.fail(|| describe(value).into());
        }
        if value == Value::Variable && !self.grammar.is_standard {
            let node = self.host.out().so_far().root();
            self.host.out().add_flags(node, Flags::MUST_BE_DECLARED);
        }
        match is_kept {
            true => self.keys.cover(self.host.span(from, self.host.position())),
            false => self.host.out().rewind(mark),
        }
        self.look();
        true
    }

    #[inline(always)]
    fn clause(&mut self, own: &'g Definition, key: Option<Key>, next: StepId, outer: Option<&Caller<'_, 'g>>) -> bool {
        let nesting = outer.map_or(0, |outer| outer.nesting) + 1;
        if nesting > MAX_NESTING {
            return self.fail(|| "less nesting".into());
        }
        let (is_kept, mark) = (self.turn_to(key), self.host.out().mark());
        let caller = Caller { next, clause: Some((self.keys, mark, self.host.position())), nesting, outer };
        self.keys = Keys { is_muted: !is_kept, ..Keys::new(own, mark, self.host.offset()) };
        self.descend(own.start, Some(&caller))
    }

    #[inline(always)]
    fn finish_clause(&mut self, mut outer: Keys<'g>, mark: Mark, from: usize) {
        if !self.keys.is_muted {
            let span = self.host.span(from, self.host.position());
            self.keys.finish(self.host.out());
            self.host.out().named(Kind::CLAUSE, &self.keys.definition.name, Flags::empty(), mark, span);
            outer.cover(span);
        }
        self.keys = outer;
    }

    /// Whether the next item becomes a node. If so, its key is now the open one.
    #[inline(always)]
    fn turn_to(&mut self, key: Option<Key>) -> bool {
        let Some(key) = key.filter(|_| !self.keys.is_muted) else { return false };
        if key != self.keys.open {
            self.is_jumbled |= key < self.keys.open;
            self.keys.turn_to(key, self.host.out());
        }
        true
    }

    #[inline(always)]
    fn look(&mut self) {
        if QUICK {
            self.glimpse = self.host.glimpse();
        }
    }

    /// A hole before a parenthesis is only the first word of a clause.
    fn is_whole_hole(&mut self) -> bool {
        self.host.hole().is_some() && {
            let (position, mark) = (self.host.position(), self.host.out().mark());
            let is_whole = self.host.value(Value::Identifier) && !self.host.ahead().starts_with(b"(");
            self.host.seek(position);
            self.host.out().rewind(mark);
            is_whole
        }
    }

    #[inline]
    fn fail(&mut self, expected: impl FnOnce() -> String) -> bool {
        let position = self.host.position();
        if !QUICK && self.manner == Manner::Diagnosing && position >= self.furthest {
            if position > std::mem::replace(&mut self.furthest, position) {
                self.expected.clear();
            }
            let new = Some(expected()).filter(|expected| !self.expected.contains(expected));
            self.expected.extend(new);
        }
        false
    }
}

fn describe(value: Value) -> &'static str {
    match value {
        Value::Identifier => "a name",
        Value::Integer => "an integer",
        Value::String => "a string",
        Value::Variable => "a variable",
        Value::Expression => "an expression",
        Value::Type => "a type",
    }
}
