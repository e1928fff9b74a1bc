//! The keywords, and a table that gives the class of any common token without a branch.

use std::sync::LazyLock;

use logos::Logos;

use super::Class;

const KEYWORDS: &[(Class, &str)] = &[
    (
        Class::Primitive,
        "void char short int long float double signed __signed __signed__ unsigned _Bool _Complex \
         __complex __complex__ __int128 __auto_type",
    ),
    (Class::Struct, "struct"),
    (Class::Union, "union"),
    (Class::Enum, "enum"),
    (Class::TypeOf, "typeof __typeof __typeof__"),
    (Class::TypeOperator, "typeof_unqual __typeof_unqual__ _BitInt"),
    (Class::Const, "const __const __const__"),
    (Class::Volatile, "volatile __volatile __volatile__"),
    (Class::Restrict, "restrict __restrict __restrict__"),
    (Class::Atomic, "_Atomic"),
    (Class::Storage, "static extern register auto inline __inline __inline__ _Noreturn _Thread_local __thread"),
    (Class::Typedef, "typedef"),
    (Class::Attribute, "__attribute__ __attribute"),
    (Class::If, "if"),
    (Class::Else, "else"),
    (Class::For, "for"),
    (Class::While, "while"),
    (Class::Do, "do"),
    (Class::Switch, "switch"),
    (Class::Case, "case"),
    (Class::Default, "default"),
    (Class::Goto, "goto"),
    (Class::Break, "break"),
    (Class::Continue, "continue"),
    (Class::Return, "return"),
    (Class::LocalLabel, "__label__"),
    (Class::Pragma, "_Pragma"),
    (Class::Sync, "cilk_sync _Cilk_sync"),
    (Class::Spawn, "cilk_spawn _Cilk_spawn"),
    (Class::SizeOf, "sizeof"),
    (Class::AlignOf, "_Alignof alignof __alignof __alignof__"),
    (Class::Generic, "_Generic"),
    (Class::Asm, "asm __asm __asm__"),
    (Class::Extension, "__extension__"),
    (Class::ComplexPart, "__real __real__ __imag __imag__"),
];

/// The signs that are a whole token whenever no other operator touches them.
const SIGNS: &str = "( ) [ ] { } , ; . -> ++ -- & * + - ~ ! / % << >> < > <= >= == != ^ | && || ? : = += -= |= &=";

/// Names that may start a string or a character.
const PREFIXES: &str = "L u U u8";

/// The bytes of a spelling that the table compares.
const HEAD: usize = size_of::<u64>();
const MASKS: usize = 128;
const SLOT_BITS: u32 = 11;

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(Vocabulary::new);

/// A perfect hash table.
pub struct Vocabulary {
    multiplier: u64,
    /// Indices of entries. No spelling matches entry 0.
    slots: [u8; 1 << SLOT_BITS],
    entries: [Entry; 256],
    /// By first byte, for a spelling without an entry.
    defaults: [Class; 256],
    /// By length, the bits of the head.
    masks: [u64; MASKS],
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Entry {
    head: u64,
    length: u32,
    class: Class,
}

impl Vocabulary {
    /// The class of a run of `length` bytes that starts with `bytes`, or `Unknown` if only the full lexer can tell.
    #[inline]
    pub fn class(&self, bytes: [u8; HEAD], length: u32) -> Class {
        let head = u64::from_le_bytes(bytes) & self.masks[length as usize % MASKS];
        let entry = self.entries[usize::from(self.slots[slot(head, length, self.multiplier)])];
        let is_listed = (entry.head ^ head) | u64::from(entry.length ^ length) == 0;
        [self.defaults[usize::from(bytes[0])], entry.class][usize::from(is_listed)]
    }

    fn new() -> Vocabulary {
        let signs =
            SIGNS.split(' ').flat_map(|sign| Class::lexer(sign.as_bytes()).flatten().map(move |class| (class, sign)));
        let prefixes = PREFIXES.split(' ').map(|prefix| (Class::Unknown, prefix));
        let listed: Vec<_> = keywords().chain(signs).chain(prefixes).map(Entry::new).collect();
        let mut entries = [Entry { head: 0, length: 0, class: Class::Unknown }; 256];
        entries[1..=listed.len()].copy_from_slice(&listed);
        let starts_name = |byte: u8| byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'$' | 0x80..);
        let defaults = std::array::from_fn(|byte| if starts_name(byte as u8) { Class::Name } else { Class::Unknown });
        let mut multiplier = 1u64;
        loop {
            multiplier = multiplier.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let mut slots = [0; 1 << SLOT_BITS];
            let is_perfect = (1..).zip(&listed).all(|(index, entry)| {
                let taken = std::mem::replace(&mut slots[slot(entry.head, entry.length, multiplier)], index);
                taken == 0 || entries[usize::from(taken)] == *entry
            });
            if is_perfect {
                let masks = std::array::from_fn(|length| !u64::MAX.unbounded_shl(8 * length as u32));
                return Vocabulary { multiplier, slots, entries, defaults, masks };
            }
        }
    }
}

impl Entry {
    fn new((class, spelling): (Class, &str)) -> Entry {
        let bytes = std::array::from_fn(|index| spelling.as_bytes().get(index).copied().unwrap_or(0));
        let length = spelling.len() as u32;
        Entry {
            head: u64::from_le_bytes(bytes),
            length,
            class: if spelling.len() > HEAD { Class::Unknown } else { class },
        }
    }
}

#[inline]
fn slot(head: u64, length: u32, multiplier: u64) -> usize {
    (head.wrapping_add(u64::from(length) << 32).wrapping_mul(multiplier) >> (u64::BITS - SLOT_BITS)) as usize
}

fn keywords() -> impl Iterator<Item = (Class, &'static str)> {
    KEYWORDS.iter().flat_map(|&(class, spellings)| spellings.split(' ').map(move |spelling| (class, spelling)))
}

/// The class of a keyword, or else `Name`.
pub fn class_of_word(word: &[u8]) -> Class {
    static SORTED: LazyLock<Vec<(&[u8], Class)>> = LazyLock::new(|| {
        let mut sorted: Vec<_> = keywords().map(|(class, spelling)| (spelling.as_bytes(), class)).collect();
        sorted.sort_unstable();
        sorted
    });
    SORTED.binary_search_by_key(&word, |&(spelling, _)| spelling).map_or(Class::Name, |found| SORTED[found].1)
}
