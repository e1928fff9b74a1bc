//! A language as the evaluator uses it.

use std::path::Path;
use std::sync::Arc;

use super::builtins;
use crate::ir::pragma::{Grammar, Pragmas};
use crate::language::bridge::Bridge;
use crate::language::builtin::Builtins;

/// A bridge, and the built-ins that its rules can call.
#[derive(Clone)]
pub struct Language {
    pub bridge: Arc<dyn Bridge>,
    pub builtins: Builtins,
}

impl Language {
    /// A language with the core built-ins.
    pub fn new(bridge: impl Bridge + 'static) -> Language {
        Language { bridge: Arc::new(bridge), builtins: Builtins::default() }.with_builtins(builtins::register)
    }

    /// Adds the built-ins that need to know the language, such as `pure` and `type`.
    pub fn with_builtins(mut self, register: impl FnOnce(&mut Builtins)) -> Language {
        register(&mut self.builtins);
        self
    }

    pub fn with_pragmas(self, pragmas: Pragmas) -> Language {
        Language { bridge: self.bridge.with_pragmas(pragmas).unwrap_or(self.bridge), ..self }
    }

    /// The language with the pragmas of some rule files too, or why they do not go together.
    pub fn declaring(&self, grammars: &[Arc<Grammar>]) -> Result<Language, String> {
        match self.bridge.pragmas().filter(|_| !grammars.is_empty()) {
            Some(known) => Ok(self.clone().with_pragmas(known.with(grammars)?)),
            None => Ok(self.clone()),
        }
    }
}

/// The language that shares the file's extension with the one chosen for it, and takes it over because of its text.
pub fn taken_over<'l>(
    languages: impl Iterator<Item = &'l Language>,
    chosen: usize,
    path: &Path,
    text: &[u8],
) -> Option<usize> {
    let extension = path.extension()?.to_str()?;
    let mut others = languages
        .enumerate()
        .filter(|(index, other)| *index != chosen && other.bridge.extensions().contains(&extension));
    others.find(|(_, other)| other.bridge.takes_over(text)).map(|(index, _)| index)
}
