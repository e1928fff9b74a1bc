//! Where each token's text stands in a file, so that many questions about names do not each search all of it.

use rustc_hash::FxHashMap;

use super::term::{NodeId, Signature, Tree};

pub struct Occurrences {
    numbers: FxHashMap<Box<[u8]>, u32>,
    /// By the number of a text.
    places: Vec<Vec<NodeId>>,
}

/// The text of a token, by its number in the file; `None` if the file does not have it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Token(Option<u32>);

impl Occurrences {
    pub fn new(tree: &Tree, signature: &Signature) -> Occurrences {
        let (mut numbers, mut places) = (FxHashMap::<&[u8], u32>::default(), Vec::new());
        for (node, _) in tree.kinds().filter(|&(_, kind)| signature.is_token(kind)) {
            let number = *numbers.entry(tree.text(node)).or_insert(places.len() as u32);
            places.resize_with(numbers.len(), Vec::new);
            places[number as usize].push(node);
        }
        Occurrences { numbers: numbers.into_iter().map(|(text, number)| (text.into(), number)).collect(), places }
    }

    pub fn token(&self, text: &[u8]) -> Token {
        Token(self.numbers.get(text).copied())
    }

    /// The tokens of any kind that have this text, in order.
    pub fn of(&self, Token(number): Token) -> &[NodeId] {
        number.map_or(&[], |number| &self.places[number as usize])
    }
}
