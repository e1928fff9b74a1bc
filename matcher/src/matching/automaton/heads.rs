//! Sorts nodes into the classes that the tests can tell apart by their heads alone.

use rustc_hash::FxHashMap;

use crate::syntax::term::{Kind, Signature};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HeadTest {
    Any,
    Kinds(Box<[Kind]>),
    Token(Kind, Box<[u8]>),
}

/// A kind, or one of the tokens that some test names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeadId(pub(super) u32);

pub(super) struct Heads {
    /// By head, the items with which the lists of its own tests start. The kinds come first.
    starts: Vec<Vec<u32>>,
    /// By head, the kind.
    kinds: Vec<Kind>,
    starts_of_any: Vec<u32>,
    /// By kind.
    tokens: Vec<Option<Box<Tokens>>>,
}

/// The texts that tests ask of one kind of token.
struct Tokens {
    /// A bit for each [`sketch`]. Most other texts are told from these without being hashed.
    sketches: [u64; SKETCHES / 64],
    heads: FxHashMap<Box<[u8]>, HeadId>,
}

const SKETCHES: usize = 1 << 14;

#[inline]
fn sketch(text: &[u8]) -> usize {
    let ends = text.first().zip(text.last());
    ends.map_or(0, |(&first, &last)| (usize::from(first) << 7) ^ usize::from(last) ^ (text.len() * 0x2c9)) % SKETCHES
}

impl Heads {
    pub fn new(signature: &Signature) -> Heads {
        let kinds: Vec<_> = (0..signature.kind_limit() as u16).map(Kind).collect();
        let (starts, tokens) = kinds.iter().map(|_| (Vec::new(), None)).unzip();
        Heads { starts, kinds, starts_of_any: Vec::new(), tokens }
    }

    pub fn add(&mut self, test: HeadTest, start: &[u32]) {
        match test {
            HeadTest::Any => self.starts_of_any.extend(start),
            HeadTest::Kinds(kinds) => kinds.iter().for_each(|kind| self.starts[usize::from(kind.0)].extend(start)),
            HeadTest::Token(kind, text) => {
                let empty = || Box::new(Tokens { sketches: [0; _], heads: FxHashMap::default() });
                let tokens = self.tokens[usize::from(kind.0)].get_or_insert_with(empty);
                tokens.sketches[sketch(&text) / 64] |= 1 << (sketch(&text) % 64);
                let head = tokens.heads.entry(text).or_insert_with(|| {
                    self.starts.push(Vec::new());
                    self.kinds.push(kind);
                    HeadId(self.kinds.len() as u32 - 1)
                });
                self.starts[head.0 as usize].extend(start);
            }
        }
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    /// The text is read only if some test asks for a token of this kind.
    #[inline]
    pub fn classify<'t>(&self, kind: Kind, text: impl FnOnce() -> &'t [u8]) -> HeadId {
        let named = self.tokens[usize::from(kind.0)].as_ref().and_then(|tokens| {
            let text = text();
            let sketch = sketch(text);
            (tokens.sketches[sketch / 64] >> (sketch % 64) & 1 != 0).then(|| tokens.heads.get(text).copied())?
        });
        named.unwrap_or(HeadId(kind.0.into()))
    }

    /// By kind, whether any test can hold for its head.
    pub fn tested_kinds(&self) -> impl Iterator<Item = bool> {
        let own = self.tokens.iter().zip(&self.starts);
        own.map(|(tokens, starts)| tokens.is_some() || !starts.is_empty() || !self.starts_of_any.is_empty())
    }

    /// The items with which the children of such a node may start.
    pub fn start(&self, head: HeadId) -> Vec<u32> {
        let kind = usize::from(self.kinds[head.0 as usize].0);
        [&self.starts_of_any[..], &self.starts[kind], &self.starts[head.0 as usize]].concat()
    }
}
