//! Texts that very many nodes have, though no source spells them. A tree stores each of them once.

use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// A text that lives as long as the process. Equal texts give the same symbol, and symbols are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub(super) number: usize,
    text: &'static str,
}

impl Symbol {
    pub fn new(text: &str) -> Symbol {
        static KNOWN: Mutex<Option<FxHashMap<&str, Symbol>>> = Mutex::new(None);
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let known = known.get_or_insert_default();
        known.get(text).copied().unwrap_or_else(|| {
            let symbol = Symbol { number: known.len(), text: String::leak(text.into()) };
            known.insert(symbol.text, symbol);
            symbol
        })
    }
}

impl Deref for Symbol {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.text
    }
}
