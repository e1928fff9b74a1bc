//! Declared pragmas, as plain data: the rule compiler makes them, and bridges read and write by them.
//!
//! They add no kind to a signature. A pragma, a clause and a key are tokens of the five [`kinds`], whose text is the
//! declared name, so that rule files which know nothing of each other can share one tree.

mod forecast;
mod grammar;

use std::path::Path;
use std::sync::{Arc, LazyLock};

pub use forecast::Glimpse;
pub use grammar::{
    Choice, Definition, Grammar, HEADING_KEY, Key, Role, Step, StepId, Take, Token, Value, head_of, is_word,
};

use crate::syntax::term::{Category, Kind, KindInfo, NodeId, TokenClass, Tree};

/// The grammars that are in force for one language.
#[derive(Clone, Debug, Default)]
pub struct Pragmas {
    /// Those of the rule files. A pragma that breaks one is an error.
    pub declared: Vec<Arc<Grammar>>,
    /// Those that are always in force.
    pub standard: Vec<Arc<Standard>>,
}

/// A grammar that is compiled only when it is first needed.
#[derive(Debug)]
pub struct Standard {
    pub path: &'static str,
    /// The first word of all its pragmas, and of the names of all its definitions.
    pub sentinel: &'static str,
    pub grammar: LazyLock<Arc<Grammar>, Box<dyn FnOnce() -> Arc<Grammar> + Send>>,
}

impl Pragmas {
    pub const NONE: Pragmas = Pragmas { declared: Vec::new(), standard: Vec::new() };

    /// These and more. Fails if two files declare one name, or the same first words.
    pub fn with(&self, more: &[Arc<Grammar>]) -> Result<Pragmas, String> {
        let mut pragmas = self.clone();
        for grammar in more {
            // A copy of a standard file, as in a checkout of the packs, declares nothing new.
            let is_own = |standard: &&Arc<Standard>| grammar.definitions[0].name.starts_with(standard.sentinel);
            let standard = self.standard.iter().filter(is_own).map(|standard| &*standard.grammar);
            if !pragmas.declared.iter().chain(standard).any(|known| known.agrees_with(grammar)) {
                pragmas.declared.iter().try_for_each(|known| check_apart(known, grammar))?;
                pragmas.declared.push(grammar.clone());
            }
        }
        Ok(pragmas)
    }

    pub fn standard_at(&self, path: &Path) -> Option<&Standard> {
        self.standard.iter().map(|standard| &**standard).find(|standard| path == Path::new(standard.path))
    }

    /// The definition of a pragma's or a clause's node.
    pub fn named(&self, name: &[u8]) -> Option<(&Grammar, &Definition)> {
        let standard = self.standard.iter().filter(|standard| name.starts_with(standard.sentinel.as_bytes()));
        let mut grammars = self.declared.iter().chain(standard.map(|standard| &*standard.grammar));
        grammars.find_map(|grammar| Some((&**grammar, grammar.named(name)?)))
    }
}

fn check_apart(one: &Grammar, other: &Grammar) -> Result<(), String> {
    let clashes = |own: &&Definition| {
        other.definitions.iter().any(|rival| match rival.name == own.name {
            true => own.role != Role::Clause || rival.keys != own.keys,
            false => rival.leads.iter().any(|lead| own.leads.contains(lead)),
        })
    };
    one.definitions.iter().find(clashes).map_or(Ok(()), |definition| {
        let (name, one, other) = (&*definition.name, one.path.display(), other.path.display());
        Err(format!("{one} and {other} both declare the pragma `{name}`; declare it in one file, and import that"))
    })
}

/// The node itself, unless it is a pragma.
pub fn code_under(tree: &Tree, mut node: NodeId) -> NodeId {
    while tree.kind(node) == Kind::ANNOTATED {
        node.0 -= 1;
    }
    node
}

/// What a language with pragmas adds to its signature.
pub fn kinds() -> [KindInfo; 5] {
    let named = |kind, name, category, rest, doc| {
        KindInfo::new(kind, name, category, doc).with_token(TokenClass::Other).with_rest(rest, Category::Any)
    };
    [
        named(
            Kind::ANNOTATED,
            "annotated",
            Category::Statement,
            "parts",
            "A declared pragma: its keys, then its code.",
        ),
        named(Kind::STANDALONE, "standalone", Category::Statement, "keys", "A declared pragma that holds no code."),
        named(Kind::CLAUSE, "pragma_clause", Category::Part, "keys", "What a `syntax … as node` has read."),
        named(Kind::KEY, "pragma_key", Category::Part, "items", "What one key of a pragma has collected."),
        KindInfo::new(Kind::PRAGMA_WORD, "pragma_word", Category::Part, "A quoted word or an `ident` of a pragma.")
            .with_token(TokenClass::Name),
    ]
}
