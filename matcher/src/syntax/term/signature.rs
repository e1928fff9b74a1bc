//! Which kinds a language has, and which children each takes. Plain data: bridges declare it, the rule compiler
//! checks against it, and the book is generated from it.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

/// The head of a node. The first few kinds mean the same in every language; bridges number the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(pub u16);

impl Kind {
    /// An identifier. In a language with [free heads](Signature::free), any name, with or without children.
    pub const ATOM: Kind = Kind(0);
    pub const INTEGER: Kind = Kind(1);
    /// Fills an optional slot that is empty.
    pub const NONE: Kind = Kind(2);
    pub const FILE: Kind = Kind(3);
    pub const BLOCK: Kind = Kind(4);
    /// The body of a control statement that has no delimiters of its own.
    pub const BODY: Kind = Kind(5);
    /// An expression that stands as a statement.
    pub const STATEMENT: Kind = Kind(6);
    /// Code that could not be parsed. Its children are the identifiers in it.
    pub const OPAQUE: Kind = Kind(7);
    /// A section that the literal filter ruled out, and that was therefore not parsed.
    pub const SKIPPED: Kind = Kind(8);
    /// A list value, while a pattern is matched against it.
    pub const LIST: Kind = Kind(9);
    /// `$x` in a fragment.
    pub const HOLE: Kind = Kind(10);
    /// `$xs...` in a fragment.
    pub const LIST_HOLE: Kind = Kind(11);
    /// This and the next three are no nodes: they name points of a [flow graph](crate::language::flow).
    pub const ENTRY: Kind = Kind(12);
    pub const EXIT: Kind = Kind(13);
    pub const WHEN_TRUE: Kind = Kind(14);
    pub const WHEN_FALSE: Kind = Kind(15);
    /// A declared pragma that holds code. See [`pragma`](crate::ir::pragma) for this and the next four.
    pub const ANNOTATED: Kind = Kind(16);
    pub const STANDALONE: Kind = Kind(17);
    pub const CLAUSE: Kind = Kind(18);
    pub const KEY: Kind = Kind(19);
    pub const PRAGMA_WORD: Kind = Kind(20);
    /// The first number that a bridge may use.
    pub const FIRST_FREE: u16 = 21;

    /// Whether a grammar declares the node, whose text is then its name.
    #[inline]
    pub fn is_declared(self) -> bool {
        (Kind::ANNOTATED..=Kind::KEY).contains(&self)
    }
}

/// What a node is, and so where it may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Category {
    Any,
    Expression,
    /// Statements and declarations, and what stands among them: labels, cases, directives.
    Statement,
    /// Only of slots: holds a `block` or a `body`.
    Body,
    Type,
    /// Only of slots: holds a name token of this kind.
    Name(Kind),
    /// Something that stands only inside one construct: a parameter, a specifier, a clause.
    Part,
}

/// The place of one child.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub name: &'static str,
    pub category: Category,
    /// May hold `none`.
    pub optional: bool,
}

/// What the text of a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    /// A word that occurs in the source as it is, so the literal filter may look for it. A name that is put into the
    /// slot of another kind of name takes that kind.
    Name,
    /// A literal, or a text that the source may spell in several ways.
    Other,
}

/// One kind. Its children are its `slots`, then any number of `rest`.
#[derive(Clone, Debug)]
pub struct KindInfo {
    pub kind: Kind,
    pub name: Cow<'static, str>,
    pub category: Category,
    pub slots: Cow<'static, [Slot]>,
    pub rest: Option<Slot>,
    /// A token is a leaf that also has a text. Rules write it as `kind("text")`.
    pub token: Option<TokenClass>,
    /// A fragment asks only for the children that it mentions, in any order, and the others survive the rewrite.
    pub open: bool,
    /// Its own tokens are the same whichever optional children it has, so a hole also matches one that is absent.
    pub framed: bool,
    pub doc: &'static str,
}

impl KindInfo {
    /// A kind without children, to be completed by the methods below.
    pub const fn new(kind: Kind, name: &'static str, category: Category, doc: &'static str) -> KindInfo {
        let (name, slots) = (Cow::Borrowed(name), Cow::Borrowed(&[] as &[Slot]));
        KindInfo { kind, name, category, slots, rest: None, token: None, open: false, framed: false, doc }
    }

    pub const fn with_rest(mut self, name: &'static str, category: Category) -> KindInfo {
        self.rest = Some(Slot { name, category, optional: false });
        self
    }

    pub const fn with_token(mut self, class: TokenClass) -> KindInfo {
        self.token = Some(class);
        self
    }

    /// The place of the child with this index.
    pub fn slot(&self, index: usize) -> Option<Slot> {
        self.slots.get(index).copied().or(self.rest)
    }

    pub fn allows_arity(&self, arity: usize) -> bool {
        arity == self.slots.len() || (arity > self.slots.len() && self.rest.is_some())
    }

    /// Whether the last children are statements, among which a pattern of several statements finds its runs.
    pub fn holds_statements(&self) -> bool {
        self.rest.is_some_and(|slot| slot.category == Category::Statement)
    }
}

/// The kinds of one language.
#[derive(Clone, Debug)]
pub struct Signature {
    by_number: Vec<Option<KindInfo>>,
    by_name: FxHashMap<Cow<'static, str>, Kind>,
    free: bool,
}

impl Signature {
    /// A language with these kinds, and with those that all languages have.
    pub fn new(kinds: impl IntoIterator<Item = KindInfo>) -> Signature {
        let mut signature = Signature { by_number: Vec::new(), by_name: FxHashMap::default(), free: false };
        for info in universal_kinds().into_iter().chain(kinds) {
            signature.add(info);
        }
        signature
    }

    /// A language in which any name is a head: `k(a)` is the atom `k` with one child.
    pub fn with_free_heads() -> Signature {
        let [atom, integer, file] = [Kind::ATOM, Kind::INTEGER, Kind::FILE];
        let mut signature = Signature { by_number: Vec::new(), by_name: FxHashMap::default(), free: true };
        let name = KindInfo::new(atom, "atom", Category::Any, "A name, with any children.");
        signature.add(name.with_token(TokenClass::Name).with_rest("children", Category::Any));
        signature.add(KindInfo::new(integer, "integer", Category::Any, "An integer.").with_token(TokenClass::Other));
        signature.add(KindInfo::new(file, "file", Category::Any, "A whole file.").with_rest("terms", Category::Any));
        signature.by_name.clear();
        signature
    }

    pub fn add(&mut self, info: KindInfo) {
        let number = usize::from(info.kind.0);
        if self.by_number.len() <= number {
            self.by_number.resize(number + 1, None);
        }
        self.by_name.insert(info.name.clone(), info.kind);
        self.by_number[number] = Some(info);
    }

    /// Whether any name is a head. No kind can be named then.
    pub fn free(&self) -> bool {
        self.free
    }

    #[inline]
    pub fn info(&self, kind: Kind) -> Option<&KindInfo> {
        self.by_number.get(usize::from(kind.0))?.as_ref()
    }

    pub fn named(&self, name: &str) -> Option<&KindInfo> {
        self.info(*self.by_name.get(name)?)
    }

    pub fn kinds(&self) -> impl Iterator<Item = &KindInfo> {
        self.by_number.iter().flatten()
    }

    /// One more than the largest kind's number.
    pub fn kind_limit(&self) -> usize {
        self.by_number.len().max(usize::from(Kind::FIRST_FREE))
    }

    #[inline]
    pub fn is_token(&self, kind: Kind) -> bool {
        self.info(kind).is_some_and(|info| info.token.is_some())
    }

    #[inline]
    pub fn is_name(&self, kind: Kind) -> bool {
        self.info(kind).is_some_and(|info| info.token == Some(TokenClass::Name))
    }

    pub fn category(&self, kind: Kind) -> Category {
        self.info(kind).map_or(Category::Any, |info| info.category)
    }

    pub fn name(&self, kind: Kind) -> &str {
        match (self.info(kind), kind) {
            (Some(info), _) => &info.name,
            (None, Kind::SKIPPED) => "skipped",
            (None, Kind::HOLE) => "hole",
            (None, Kind::LIST_HOLE) => "list_hole",
            (None, _) => "list",
        }
    }
}

fn universal_kinds() -> [KindInfo; 12] {
    use Category::{Any, Expression, Statement};
    const EXPRESSION: &[Slot] = &[Slot { name: "expression", category: Expression, optional: false }];
    [
        KindInfo::new(Kind::ATOM, "identifier", Expression, "A name: a use, or the name in a declaration.")
            .with_token(TokenClass::Name),
        KindInfo::new(Kind::INTEGER, "integer", Expression, "An integer literal.").with_token(TokenClass::Other),
        KindInfo::new(Kind::NONE, "none", Any, "An optional child that is absent."),
        KindInfo::new(Kind::FILE, "file", Any, "A whole file.").with_rest("items", Statement),
        KindInfo::new(Kind::BLOCK, "block", Statement, "A block of statements.").with_rest("statements", Statement),
        KindInfo::new(Kind::BODY, "body", Statement, "A body without braces.").with_rest("statements", Statement),
        KindInfo {
            slots: Cow::Borrowed(EXPRESSION),
            ..KindInfo::new(Kind::STATEMENT, "statement", Statement, "An expression as a statement.")
        },
        KindInfo::new(Kind::OPAQUE, "opaque", Any, "Code that could not be parsed.").with_rest("identifiers", Any),
        KindInfo::new(Kind::ENTRY, "entry", Any, "On a path: the start of the routine."),
        KindInfo::new(Kind::EXIT, "exit", Any, "On a path: the end of the routine."),
        KindInfo {
            slots: Cow::Borrowed(EXPRESSION),
            ..KindInfo::new(Kind::WHEN_TRUE, "when_true", Any, "On a path: a condition has turned out true.")
        },
        KindInfo {
            slots: Cow::Borrowed(EXPRESSION),
            ..KindInfo::new(Kind::WHEN_FALSE, "when_false", Any, "On a path: a condition has turned out false.")
        },
    ]
}
