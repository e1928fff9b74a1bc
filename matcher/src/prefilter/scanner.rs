//! Finds every occurrence of a fixed set of words, in one pass whose cost hardly depends on how many there are.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

/// Up to this many words, a vectorised search for each is faster than one search for all.
const MOST_SEPARATE_SEARCHES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct WordId(pub u32);

impl WordId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Occurrence {
    pub start: u32,
    pub word: WordId,
}

#[derive(Debug)]
pub(super) enum Scanner {
    Few { finders: Vec<Finder<'static>>, whole_words: bool },
    WholeWords(WordTable),
    Substrings(AhoCorasick),
}

impl Scanner {
    /// No word is empty. Whole words consist of [word bytes](is_word_byte).
    pub fn new(words: &[&[u8]], whole_words: bool) -> Scanner {
        if words.len() > MOST_SEPARATE_SEARCHES {
            if whole_words {
                return Scanner::WholeWords(WordTable::new(words));
            }
            // Building fails only if the automaton outgrows its state numbers, and separate searches have no limit.
            if let Ok(automaton) = AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(words) {
                return Scanner::Substrings(automaton);
            }
        }
        Scanner::Few { finders: words.iter().map(|word| Finder::new(word).into_owned()).collect(), whole_words }
    }

    /// In the order of the text.
    pub fn occurrences(&self, text: &[u8]) -> Vec<Occurrence> {
        let mut found = Vec::new();
        let mut add =
            |start: usize, word: usize| found.push(Occurrence { start: start as u32, word: WordId(word as u32) });
        match self {
            Scanner::Few { finders, whole_words } => {
                for (word, finder) in finders.iter().enumerate() {
                    let starts = overlapping_starts(finder, text);
                    let wanted = |&start: &usize| !whole_words || stands_apart(text, start, finder.needle().len());
                    starts.filter(wanted).for_each(|start| add(start, word));
                }
            }
            Scanner::WholeWords(table) => table.find_all(text, add),
            Scanner::Substrings(automaton) => {
                automaton.find_overlapping_iter(text).for_each(|hit| add(hit.start(), hit.pattern().as_usize()));
            }
        }
        found.sort_unstable();
        found
    }
}

#[inline]
pub(super) fn is_word_byte(byte: u8) -> bool {
    // Without branches, so that a loop over it is vectorised.
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10) | (byte == b'_')
}

fn overlapping_starts<'a>(finder: &'a Finder, text: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    std::iter::successors(finder.find(text), |&last| Some(last + 1 + finder.find(&text[last + 1..])?))
}

fn stands_apart(text: &[u8], start: usize, len: usize) -> bool {
    let neighbours = [text[..start].last(), text.get(start + len)];
    !neighbours.into_iter().flatten().any(|&byte| is_word_byte(byte))
}

/// Looks up each word of a text. A table of bits turns nearly all of them away first.
#[derive(Debug)]
pub(super) struct WordTable {
    sieve: Box<[u64; SIEVE_BITS / 64]>,
    numbers: FxHashMap<Box<[u8]>, usize>,
    /// Keeps as many bytes of a word's start as the shortest word has, and at most eight.
    prefix_mask: u64,
}

const SIEVE_BITS: usize = 1 << 16;
const BLOCK: usize = 64;

impl WordTable {
    fn new(words: &[&[u8]]) -> WordTable {
        let prefix_len = words.iter().map(|word| word.len()).fold(8, usize::min);
        let mut table = WordTable {
            sieve: Box::new([0; SIEVE_BITS / 64]),
            numbers: words.iter().enumerate().map(|(number, &word)| (word.into(), number)).collect(),
            prefix_mask: u64::MAX >> (64 - 8 * prefix_len),
        };
        for word in words {
            let bit = table.sieve_bit(word);
            table.sieve[bit / 64] |= 1 << (bit % 64);
        }
        table
    }

    fn find_all(&self, text: &[u8], mut found: impl FnMut(usize, usize)) {
        let mut follows_word = 0;
        for (index, block) in text.chunks(BLOCK).enumerate() {
            let in_word = word_bits(block);
            let mut starts = in_word & !(in_word << 1 | follows_word);
            follows_word = in_word >> (BLOCK - 1);
            while starts != 0 {
                let start = index * BLOCK + starts.trailing_zeros() as usize;
                starts &= starts - 1;
                if let Some(number) = self.word_at(&text[start..]) {
                    found(start, number);
                }
            }
        }
    }

    #[inline]
    fn word_at(&self, rest: &[u8]) -> Option<usize> {
        let bit = self.sieve_bit(rest);
        if self.sieve[bit / 64] & 1 << (bit % 64) == 0 {
            return None;
        }
        let len = rest.iter().position(|&byte| !is_word_byte(byte)).unwrap_or(rest.len());
        self.numbers.get(&rest[..len]).copied()
    }

    #[inline]
    fn sieve_bit(&self, rest: &[u8]) -> usize {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let prefix = u64::from_le_bytes(padded(rest)) & self.prefix_mask;
        (prefix.wrapping_mul(GOLDEN_RATIO) >> (64 - SIEVE_BITS.ilog2())) as usize
    }
}

/// One bit for each byte of the block, set for those of words.
#[inline]
fn word_bits(block: &[u8]) -> u64 {
    /// Multiplying by this moves the low bit of each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = padded::<BLOCK>(block);
    for byte in &mut flags {
        *byte = u8::from(is_word_byte(*byte));
    }
    let groups = flags.as_chunks::<8>().0.iter().rev();
    groups.fold(0, |bits, group| bits << 8 | u64::from_le_bytes(*group).wrapping_mul(GATHER) >> 56)
}

/// The first bytes of a text, with zeros for those that it lacks.
#[inline]
fn padded<const LEN: usize>(text: &[u8]) -> [u8; LEN] {
    text.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|index| text.get(index).copied().unwrap_or(0)))
}
