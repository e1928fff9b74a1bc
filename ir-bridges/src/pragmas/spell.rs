//! Finds the text for a pragma or a clause: a way through its grammar that uses up all that its keys hold.

use rustc_hash::FxHashSet;
use rwc_matcher::pragma::{Definition, Grammar, Step, StepId, Take, Value, is_word};
use rwc_matcher::term::{Category, Children, Kind, Term, Terms};
use smallvec::SmallVec;

use crate::kinds::{STRING, WORD};

/// The states that a search may visit, beyond those of a straight way.
const PATIENCE: usize = 200_000;

#[derive(Clone, Copy)]
pub enum Piece<'g> {
    Token(&'g [u8]),
    /// `is_quoted` if the grammar spells it out.
    Item {
        key: usize,
        index: usize,
        is_quoted: bool,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    step: StepId,
    /// By key, how many items are used.
    used: SmallVec<[u32; 4]>,
    /// Where the open calls go on.
    calls: Vec<StepId>,
}

/// `keys` holds the items of each key. Where the term does not say which words to write, those win that `is_written`
/// knows from its model; else as few as possible are written.
pub fn spell<'g>(
    (grammar, definition): (&'g Grammar, &Definition),
    terms: &Terms,
    keys: &[Children],
    is_written: &dyn Fn(&[u8]) -> bool,
) -> Option<Vec<Piece<'g>>> {
    let start = State { step: definition.start, used: keys.iter().map(|_| 0).collect(), calls: Vec::new() };
    let (mut pending, mut visited, mut pieces) = (vec![(start, 0)], FxHashSet::default(), Vec::new());
    let limit = PATIENCE + 64 * keys.iter().map(Children::len).sum::<usize>();
    while let Some((mut state, length)) = pending.pop().filter(|_| visited.len() < limit) {
        if !visited.insert(state.clone()) {
            continue;
        }
        pieces.truncate(length);
        state.step = match *grammar.step(state.step) {
            Step::Take { what: Take::Token(ref text), key: None, next } => {
                pieces.push(Piece::Token(text));
                next
            }
            Step::Take { ref what, key: Some(key), next } => {
                let (key, index) = (usize::from(key), state.used[usize::from(key)] as usize);
                if !keys[key].get(index).is_some_and(|&item| fits(grammar, what, terms, item)) {
                    continue;
                }
                pieces.push(Piece::Item { key, index, is_quoted: matches!(what, Take::Token(_)) });
                state.used[key] += 1;
                next
            }
            Step::Take { key: None, .. } => continue,
            Step::Choice(ref choice) => {
                let mut options = choice.options.clone();
                options.sort_by_key(|&option| match grammar.step(option) {
                    Step::Take { what: Take::Token(text), key: None, .. } if is_word(text) && is_written(text) => 0,
                    Step::Take { key: None, .. } => 2,
                    _ => 1,
                });
                pending.extend(options.into_iter().rev().map(|step| (State { step, ..state.clone() }, length)));
                continue;
            }
            Step::Call { .. } if state.calls.len() > keys.iter().map(Children::len).sum() => continue,
            Step::Call { start, next } => {
                state.calls.push(next);
                start
            }
            Step::Return if let Some(next) = state.calls.pop() => next,
            Step::Return | Step::End if keys.iter().map(|items| items.len() as u32).eq(state.used.clone()) => {
                return Some(pieces);
            }
            Step::Begin { .. } | Step::Return | Step::End => continue,
        };
        pending.push((state, pieces.len()));
    }
    None
}

fn fits(grammar: &Grammar, what: &Take, terms: &Terms, item: Term) -> bool {
    let (kind, signature) = (terms.kind(item), terms.signature());
    match what {
        Take::Token(text) => terms.children(item).is_empty() && terms.text(item) == Some(&**text),
        Take::Clause(index) => {
            kind == Kind::CLAUSE && terms.text(item) == Some(grammar.definitions[*index].name.as_bytes())
        }
        Take::Value(Value::Identifier | Value::Variable) => signature.is_name(kind),
        Take::Value(Value::Integer) => kind == Kind::INTEGER,
        Take::Value(Value::String) => kind == STRING,
        Take::Value(Value::Expression) => signature.category(kind) == Category::Expression || kind == Kind::PRAGMA_WORD,
        Take::Value(Value::Type) => !matches!(kind, Kind::CLAUSE | WORD),
    }
}
