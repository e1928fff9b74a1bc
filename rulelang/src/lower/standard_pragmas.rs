//! The pragmas that are always in force: OpenMP and OpenACC.

use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use rwc_matcher::bridge::Language;
use rwc_matcher::pragma::{Grammar, Pragmas, Standard};
use rwc_matcher::term::Text;

use crate::Source;

/// Each file, and the first word of its pragmas.
const GRAMMARS: [(&str, &str); 2] = [("std:openmp/syntax.rw", "omp"), ("std:openacc/syntax.rw", "acc")];

/// `load` supplies the built-in rule files. A grammar is compiled when its first pragma is met.
pub fn with_standard_pragmas(language: Language, load: fn(&Path) -> io::Result<Text>) -> Language {
    let standard = GRAMMARS.map(|(path, sentinel)| {
        let plain = language.bridge.clone();
        let compile = move || {
            let source = Source { path: path.into(), text: load(path.as_ref()).unwrap_or_default() };
            crate::compile_pragmas(&source, &*plain).expect("the built-in grammars compile")
        };
        let compile: Box<dyn FnOnce() -> Arc<Grammar> + Send> = Box::new(compile);
        Arc::new(Standard { path, sentinel, grammar: LazyLock::new(compile) })
    });
    language.with_pragmas(Pragmas { declared: Vec::new(), standard: standard.into() })
}
