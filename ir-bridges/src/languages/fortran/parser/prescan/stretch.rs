//! Sixteen bytes of code at once, sorted into classes with a bit for each byte. Tokens are so short that looking at
//! one byte after the other spends its time on mispredicted branches.

use std::ops::Range;

use rwc_matcher::bridge::{HOLE_MARK, LIST_HOLE_MARK};
use wide::u8x16;

pub const WIDTH: usize = 16;

/// Whether the byte can be part of a name or a number.
#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | HOLE_MARK | LIST_HOLE_MARK);
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Plain code. It ends before a control character, one of `!"#$&';@`, and an `h` that follows a digit.
pub struct Stretch {
    pub length: u32,
    pub equals: u32,
    lowered: [u8; 2 * WIDTH],
    blanks: u32,
    words: u32,
    opening: u32,
    closing: u32,
}

impl Stretch {
    /// Of at most `limit` bytes of `text`, which follow `last` in their statement.
    #[inline]
    pub fn new(text: &[u8], limit: usize, last: u8) -> Stretch {
        let bytes = u8x16::from_array(text.first_chunk().copied().unwrap_or_else(|| padded(text)));
        let is = |byte| bytes.simd_eq(u8x16::splat(byte));
        let within = |bytes: u8x16, first: u8, last: u8| {
            let distance = bytes - u8x16::splat(first);
            distance.min(u8x16::splat(last - first)).simd_eq(distance)
        };
        let lower = bytes | (within(bytes, b'A', b'Z') & u8x16::splat(0x20));
        let (digits, blanks) = (within(bytes, b'0', b'9'), is(b' '));
        let special = within(bytes, 0, b'\'') & !(blanks | is(b'%')) | is(b';') | is(b'@');
        let blanks = blanks.to_bitmask();
        let after_digits = followers(digits.to_bitmask(), last.is_ascii_digit(), blanks);
        let stops = special.to_bitmask() | (after_digits & lower.simd_eq(u8x16::splat(b'h')).to_bitmask());
        let length = (stops | 1 << limit.min(WIDTH)).trailing_zeros();
        let mut lowered = [0; 2 * WIDTH];
        lowered[..WIDTH].copy_from_slice(lower.as_array());
        Stretch {
            length,
            equals: is(b'=').to_bitmask() & below(length),
            lowered,
            blanks,
            words: (within(lower, b'a', b'z') | digits | is(b'_')).to_bitmask(),
            opening: (is(b'(') | is(b'[')).to_bitmask(),
            closing: (is(b')') | is(b']')).to_bitmask(),
        }
    }

    /// How many more brackets open than close before a position.
    #[inline]
    pub fn depth_before(&self, position: u32) -> i32 {
        let (opening, closing) = (self.opening & below(position), self.closing & below(position));
        (opening | (!closing & below(WIDTH as u32)) << WIDTH).count_ones() as i32 - WIDTH as i32
    }

    /// The words that only blanks part from the word before.
    #[inline]
    pub fn words_set_apart(&self, last: u8, follows_blank: bool) -> u32 {
        followers(self.words, is_word_byte(last), self.blanks)
            & self.words
            & (self.blanks << 1 | u32::from(follows_blank))
    }

    /// What lies between the blanks.
    #[inline]
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let filled = !self.blanks & below(self.length);
        let mut edges = filled ^ (filled << 1);
        let mut next = move || {
            let edge = (edges != 0).then(|| edges.trailing_zeros() as usize);
            edges &= edges.wrapping_sub(1);
            edge
        };
        std::iter::from_fn(move || Some(next()?..next()?))
    }

    /// The bytes from a position on, in lower case.
    #[inline]
    pub fn lowered_from(&self, position: usize) -> &[u8] {
        &self.lowered[position % WIDTH..][..WIDTH]
    }

    /// `None` if it is empty.
    #[inline]
    pub fn ends_in_blank(&self) -> Option<bool> {
        Some(self.blanks >> self.length.checked_sub(1)? & 1 != 0)
    }
}

/// The distance to the first line feed, or to the end. Lines are too short for a call of `memchr` to pay.
#[inline]
pub fn line_length(text: &[u8]) -> usize {
    let (chunks, rest) = text.as_chunks::<WIDTH>();
    for (index, &chunk) in chunks.iter().enumerate() {
        let ends = u8x16::from_array(chunk).simd_eq(u8x16::splat(b'\n')).to_bitmask();
        if ends != 0 {
            return index * WIDTH + ends.trailing_zeros() as usize;
        }
    }
    text.len() - rest.len() + rest.iter().take_while(|&&byte| byte != b'\n').count()
}

#[cold]
fn padded(text: &[u8]) -> [u8; WIDTH] {
    std::array::from_fn(|index| text.get(index).copied().unwrap_or(0))
}

#[inline]
fn below(position: u32) -> u32 {
    (1 << position) - 1
}

/// The first byte after each member of a class that is no blank. The sum carries each bit across its blanks.
#[inline]
fn followers(class: u32, has_one_before: bool, blanks: u32) -> u32 {
    ((class << 1 | u32::from(has_one_before)) + blanks) & !blanks
}
