use proptest::prelude::*;

use super::formula::Vocabulary;
use super::scanner::{Occurrence, Scanner, WordId, is_word_byte};
use crate::ir::{Head, ListPattern, Pattern, RecursionId, Repetition};
use crate::syntax::term::Kind;
use crate::tests::bridge::Plain;

fn node(name: &str, children: Vec<ListPattern>) -> Pattern {
    Pattern::Node(Head::Token(Kind::ATOM, name.as_bytes().into()), Box::new(ListPattern::Sequence(children)))
}

fn atom(name: &str) -> Pattern {
    node(name, Vec::new())
}

/// Whether a text with just these words passes.
fn passes(pattern: &Pattern, present: &[&str]) -> bool {
    let syntax = Plain { names_stand_apart: true, ..Plain::new() };
    let mut vocabulary = Vocabulary::new(&syntax);
    let formula = vocabulary.needed_by(pattern);
    let words = (0..).map(WordId).zip(vocabulary.words);
    let present = words.filter(|(_, word)| present.iter().any(|name| name.as_bytes() == *word));
    formula.holds(&present.map(|(number, _)| number).collect::<Vec<_>>(), &mut |_| false)
}

#[test]
fn a_node_needs_its_head_and_one_alternative() {
    let pattern = node("f", vec![ListPattern::One(Pattern::Or(vec![atom("a"), atom("b")]))]);
    assert!(passes(&pattern, &["f", "b"]));
    assert!(!passes(&pattern, &["f"]));
    assert!(!passes(&pattern, &["a", "b"]));
}

#[test]
fn negations_and_optional_parts_need_nothing() {
    let repeated = |repetition, name| ListPattern::Repeat(repetition, Box::new(ListPattern::One(atom(name))));
    let negated = ListPattern::One(Pattern::Not(Box::new(atom("n"))));
    let [any, optional, some] = [(Repetition::Any, "a"), (Repetition::Optional, "o"), (Repetition::Some, "s")];
    let mut children = Vec::from([any, optional, some].map(|(repetition, name)| repeated(repetition, name)));
    children.push(negated);
    let pattern = node("f", children);
    assert!(passes(&pattern, &["f", "s"]));
    assert!(!passes(&pattern, &["f", "a", "o", "n"]));
}

#[test]
fn a_recursion_needs_the_words_of_its_base_case() {
    let step = node("step", vec![ListPattern::One(Pattern::Recur(RecursionId(0)))]);
    let pattern = Pattern::Recursive(RecursionId(0), Box::new(Pattern::Or(vec![step, atom("base")])));
    assert!(passes(&pattern, &["base"]));
    assert!(!passes(&pattern, &["step"]));
}

#[test]
fn a_name_with_other_bytes_needs_its_parts_and_a_number_needs_nothing() {
    assert!(passes(&atom("sys$open"), &["sys", "open"]));
    assert!(!passes(&atom("sys$open"), &["sys"]));
    let number = Head::Token(Kind::INTEGER, b"16".as_slice().into());
    assert!(passes(&Pattern::Node(number, Box::new(ListPattern::Sequence(Vec::new()))), &[]));
}

proptest! {
    #[test]
    fn every_scanner_finds_what_a_plain_search_finds(
        words in prop::collection::btree_set("[aZ_0]{1,3}|a{7,10}", 0..12),
        text in "([aZ_0]{1,3}|a{7,10}|[ (é`@{/:]){0,90}",
        whole_words: bool,
    ) {
        let (words, text): (Vec<&[u8]>, _) = (words.iter().map(|word| word.as_bytes()).collect(), text.as_bytes());
        let in_word = |at: usize| text.get(at).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let mut expected = Vec::new();
        for start in 0..text.len() {
            prop_assert_eq!(is_word_byte(text[start]), in_word(start));
            for (number, word) in (0..).zip(&words) {
                let joined = in_word(start.wrapping_sub(1)) || in_word(start + word.len());
                if text[start..].starts_with(word) && !(whole_words && joined) {
                    expected.push(Occurrence { start: start as u32, word: WordId(number) });
                }
            }
        }
        prop_assert_eq!(Scanner::new(&words, whole_words).occurrences(text), expected);
    }
}
