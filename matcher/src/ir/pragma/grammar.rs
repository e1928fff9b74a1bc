//! The pragmas of one rule file, as a graph of steps. Bridges walk it to read a pragma, and again to write one.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::OnceLock;

use smallvec::SmallVec;

use super::forecast::{Forecast, Glimpse};
use crate::syntax::term::{Kind, Symbol};

/// The words that a pragma collects under this key belong to its name: Fortran's `end` directive repeats them.
pub const HEADING_KEY: &str = "heading";

#[derive(Debug, Default)]
pub struct Grammar {
    /// The rule file that declares it.
    pub path: PathBuf,
    /// It is always in force, so code that breaks it is unparsed and no error.
    pub is_standard: bool,
    pub definitions: Vec<Definition>,
    pub steps: Vec<Step>,
    /// Reads any of the pragmas.
    pub start: StepId,
}

/// A `pragma`, or a `syntax … as node`.
#[derive(Debug, PartialEq, Eq)]
pub struct Definition {
    pub name: Symbol,
    pub role: Role,
    /// In order of first mention.
    pub keys: Vec<Symbol>,
    pub start: StepId,
    /// For each alternative of a pragma, the words with which it must start.
    pub leads: Vec<Vec<Box<[u8]>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A part of other definitions.
    Clause,
    Standalone,
    /// Holds the next statement. In Fortran, an `end` directive may close it.
    OnStatement,
    /// The same, but that must be a declaration.
    OnDeclaration,
    /// Holds a statement. In Fortran it is always written with its `end` directive.
    OnBlock,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StepId(pub u32);

/// An index into [`Definition::keys`].
pub type Key = u16;

#[derive(Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Step {
    /// Takes one thing. With a key, that becomes a child of the key's node.
    Take {
        what: Take,
        key: Option<Key>,
        next: StepId,
    },
    Choice(Box<Choice>),
    /// Enters a `syntax` that uses itself. All others are written out.
    Call {
        start: StepId,
        next: StepId,
    },
    /// The end of a clause or of a call.
    Return,
    /// From here on, the pragma with this index is read.
    Begin {
        definition: usize,
        next: StepId,
    },
    /// The end of a pragma.
    End,
}

#[derive(Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Take {
    Token(Token),
    Value(Value),
    /// The definition with this index.
    Clause(usize),
}

/// A quoted word or punctuation, in canonical spelling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    text: SmallVec<[u8; 16]>,
    pub glimpse: Glimpse,
    /// Whether a head with its glimpse is this token.
    pub is_glimpsed_whole: bool,
    pub is_word: bool,
}

/// What the host language reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Identifier,
    Integer,
    String,
    Variable,
    Expression,
    Type,
}

/// Steps to try in order. None of them is a choice itself.
#[derive(Debug, Default)]
pub struct Choice {
    pub options: Vec<StepId>,
    /// Made when the choice is first met.
    forecast: OnceLock<Forecast>,
}

impl Grammar {
    #[inline]
    pub fn step(&self, id: StepId) -> &Step {
        &self.steps[id.0 as usize]
    }

    pub fn pragmas(&self) -> impl Iterator<Item = &Definition> {
        self.definitions.iter().filter(|definition| definition.role != Role::Clause)
    }

    pub fn named(&self, name: &[u8]) -> Option<&Definition> {
        self.definitions.iter().find(|definition| definition.name.as_bytes() == name)
    }

    /// Whether both declare the same, as one file does for each file that imports it.
    pub fn agrees_with(&self, other: &Grammar) -> bool {
        self.definitions == other.definitions && self.steps == other.steps
    }
}

impl Role {
    #[inline]
    pub fn kind(self) -> Kind {
        match self {
            Role::Clause => Kind::CLAUSE,
            Role::Standalone => Kind::STANDALONE,
            Role::OnStatement | Role::OnDeclaration | Role::OnBlock => Kind::ANNOTATED,
        }
    }

    #[inline]
    pub fn takes_code(self) -> bool {
        self.kind() == Kind::ANNOTATED
    }
}

impl Value {
    /// Each with its name in a grammar.
    pub const ALL: [(&str, Value); 6] = [
        ("ident", Value::Identifier),
        ("int", Value::Integer),
        ("string", Value::String),
        ("var", Value::Variable),
        ("expr", Value::Expression),
        ("type", Value::Type),
    ];
}

impl Token {
    pub fn new(text: &[u8]) -> Token {
        let glimpse = Glimpse::of(head_of(text));
        Token {
            text: SmallVec::from_slice(text),
            glimpse,
            is_glimpsed_whole: Glimpse::is_all_of(text),
            is_word: is_word(text),
        }
    }
}

impl Deref for Token {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.text
    }
}

impl Choice {
    /// The options that can succeed before a token, if words are matched whole.
    #[inline(always)]
    pub fn before(&self, grammar: &Grammar, glimpse: Glimpse) -> &[StepId] {
        self.forecast.get_or_init(|| Forecast::new(grammar, &self.options)).before(glimpse)
    }
}

impl PartialEq for Choice {
    fn eq(&self, other: &Choice) -> bool {
        self.options == other.options
    }
}

impl Eq for Choice {}

/// The word with which `text` starts, or else its first byte.
#[inline]
pub fn head_of(text: &[u8]) -> &[u8] {
    static IS_IN_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
            byte += 1;
        }
        table
    };
    let word = text.iter().take_while(|&&byte| IS_IN_WORD[usize::from(byte)]).count();
    &text[..word.max(1).min(text.len())]
}

/// Whether a token of a grammar is a word, and not punctuation or a number.
#[inline]
pub fn is_word(token: &[u8]) -> bool {
    token.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_')
}
