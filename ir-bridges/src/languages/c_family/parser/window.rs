//! Classifies 64 bytes at once, so that a scan steps from one interesting byte to the next without a branch for each.

use wide::u8x16;

pub const WIDTH: usize = 64;

/// The bytes that may be read after a window.
const OVERHANG: usize = 8;

/// Some bytes of a text, with blanks for those past its end.
pub struct Window<'t>(&'t Bytes);

pub type Bytes = [u8; WIDTH + OVERHANG];

impl<'t> Window<'t> {
    /// `spare` is used only near the end of the text.
    #[inline]
    pub fn at(text: &'t [u8], start: usize, spare: &'t mut Option<Bytes>) -> Window<'t> {
        let rest = &text[start..];
        Window(rest.first_chunk().unwrap_or_else(|| {
            let bytes = spare.insert([b' '; WIDTH + OVERHANG]);
            bytes[..rest.len()].copy_from_slice(rest);
            bytes
        }))
    }

    /// One bit for each byte that passes the test.
    #[inline]
    pub fn mask(&self, test: impl Fn(Lanes) -> u8x16) -> u64 {
        let chunks = self.0.as_chunks().0.iter().enumerate();
        chunks.fold(0, |mask, (index, &chunk)| {
            mask | u64::from(test(Lanes(u8x16::from_array(chunk))).to_bitmask()) << (16 * index)
        })
    }

    #[inline]
    pub fn bytes_from(&self, offset: u32) -> [u8; OVERHANG] {
        self.0[offset as usize % WIDTH..].first_chunk().copied().unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
pub struct Lanes(u8x16);

impl Lanes {
    #[inline]
    pub fn any_of<const COUNT: usize>(self, bytes: &[u8; COUNT]) -> u8x16 {
        bytes.iter().fold(u8x16::splat(0), |found, &byte| found | self.0.simd_eq(u8x16::splat(byte)))
    }

    #[inline]
    pub fn between(self, low: u8, high: u8) -> u8x16 {
        let above_low = self.0 - u8x16::splat(low);
        above_low.min(u8x16::splat(high - low)).simd_eq(above_low)
    }
}
