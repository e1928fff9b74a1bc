//! tree-sitter's concrete syntax tree, copied into a flat array. No other module touches tree-sitter.

use std::cell::RefCell;
use std::sync::LazyLock;

use rwc_matcher::term::Span;
use tree_sitter::{Language, Parser};

/// A sequence of one of these bytes replaces an identifier that must be parsed as a type, or as a value.
pub const TYPE_PLACEHOLDER: u8 = 0xfe;
pub const VALUE_PLACEHOLDER: u8 = 0xff;

static GRAMMAR: LazyLock<Language> = LazyLock::new(|| tree_sitter_cpp::LANGUAGE.into());

/// By tree-sitter's numbers.
static KIND_NAMES: LazyLock<Vec<&'static str>> = LazyLock::new(|| {
    (0..GRAMMAR.node_kind_count() as u16).map(|id| GRAMMAR.node_kind_for_id(id).unwrap_or("")).collect()
});
static FIELD_NAMES: LazyLock<Vec<&'static str>> = LazyLock::new(|| {
    (0..=GRAMMAR.field_count() as u16).map(|id| GRAMMAR.field_name_for_id(id).unwrap_or("")).collect()
});

/// The names and numbers of the kinds that named nodes have.
pub fn named_kinds() -> impl Iterator<Item = (u16, &'static str)> {
    let is_public =
        |&(id, name): &(u16, &str)| GRAMMAR.node_kind_is_named(id) && GRAMMAR.id_for_node_kind(name, true) == id;
    (0..).zip(KIND_NAMES.iter().copied()).filter(|&(id, _)| GRAMMAR.node_kind_is_visible(id)).filter(is_public)
}

/// In pre-order.
pub struct ConcreteTree(Vec<Entry>);

struct Entry {
    kind: u16,
    field: u16,
    span: Span,
    size: u32,
    is_named: bool,
    /// Code that was skipped, or a token other than `;` that is missing.
    is_error: bool,
    has_error: bool,
}

#[derive(Clone, Copy)]
pub struct Concrete<'c>(&'c [Entry]);

impl ConcreteTree {
    /// `code` is `prefix` bytes of context, and then what the source holds in `span`, and then more context.
    pub fn parse(code: &[u8], prefix: usize, span: Span) -> Option<ConcreteTree> {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
        let (code, origins) = squeezed(code);
        let tree = PARSER.with_borrow_mut(|parser| {
            if parser.language().is_none() {
                parser.set_language(&GRAMMAR).ok()?;
            }
            parser.parse(&code, None)
        })?;
        let offset = |at: usize| (span.start + origins[at].saturating_sub(prefix as u32)).min(span.end);
        let (mut entries, mut open, mut cursor) =
            (Vec::<Entry>::with_capacity(code.len() / 2), Vec::new(), tree.walk());
        loop {
            let node = cursor.node();
            let is_error = node.is_error() || (node.is_missing() && node.kind() != ";");
            open.push(entries.len());
            entries.push(Entry {
                kind: node.kind_id(),
                field: cursor.field_id().map_or(0, u16::from),
                span: Span::new(offset(node.start_byte()), offset(node.end_byte())),
                size: 1,
                is_named: node.is_named(),
                is_error,
                has_error: is_error,
            });
            if cursor.goto_first_child() {
                continue;
            }
            loop {
                let done = open.pop()?;
                entries[done].size = (entries.len() - done) as u32;
                let Some(&parent) = open.last() else { return Some(ConcreteTree(entries)) };
                entries[parent].has_error |= entries[done].has_error;
                if cursor.goto_next_sibling() {
                    break;
                }
                cursor.goto_parent();
            }
        }
    }

    /// No node that has text starts or ends with a blank.
    pub fn trimmed(mut self, text: &[u8]) -> ConcreteTree {
        for Entry { span, .. } in self.0.iter_mut().filter(|entry| !text[entry.span].trim_ascii().is_empty()) {
            let start = span.end - text[*span].trim_ascii_start().len() as u32;
            *span = Span::new(start, start + text[*span].trim_ascii().len() as u32);
        }
        self
    }

    /// Gives the node for the placeholder at `name` the kind `kind`.
    pub fn restore_name(&mut self, name: Span, kind: &str) {
        let first = self.0.partition_point(|entry| entry.span.start < name.start);
        let same_start = self.0[first..].iter_mut().take_while(|entry| entry.span.start == name.start);
        let placeholder_kinds =
            ["sized_type_specifier", "char_literal"].map(|kind| GRAMMAR.id_for_node_kind(kind, true));
        for entry in same_start.filter(|entry| entry.span == name && placeholder_kinds.contains(&entry.kind)) {
            entry.kind = GRAMMAR.id_for_node_kind(kind, true);
        }
    }

    pub fn root(&self) -> Concrete<'_> {
        Concrete(&self.0)
    }
}

/// tree-sitter passes over a blank as slowly as over code. Returns the code with one blank for each run of them, and the
/// old offset of each of its bytes and of its end. Each sequence of placeholders becomes a type keyword or a literal.
fn squeezed(code: &[u8]) -> (Vec<u8>, Vec<u32>) {
    let (mut kept, mut origins) = (Vec::with_capacity(code.len()), Vec::with_capacity(code.len() + 1));
    let mut follows_blank = false;
    for (at, &byte) in (0..).zip(code) {
        if byte >= TYPE_PLACEHOLDER {
            follows_blank = false;
            if at == 0 || code[at as usize - 1] != byte {
                kept.extend_from_slice(if byte == TYPE_PLACEHOLDER { b"long" } else { b"'v'" });
                origins.resize(kept.len(), at);
            }
        } else if !(std::mem::replace(&mut follows_blank, byte.is_ascii_whitespace()) && follows_blank) {
            kept.push(byte);
            origins.push(at);
        }
    }
    origins.push(code.len() as u32);
    (kept, origins)
}

impl<'c> Concrete<'c> {
    pub fn kind(self) -> &'static str {
        KIND_NAMES.get(usize::from(self.0[0].kind)).copied().unwrap_or("ERROR")
    }

    pub fn kind_number(self) -> u16 {
        self.0[0].kind
    }

    /// The role that it has in its parent, or "".
    pub fn role(self) -> &'static str {
        FIELD_NAMES[usize::from(self.0[0].field)]
    }

    pub fn span(self) -> Span {
        self.0[0].span
    }

    pub fn is_named(self) -> bool {
        self.0[0].is_named
    }

    pub fn is_error(self) -> bool {
        self.0[0].is_error
    }

    pub fn has_error(self) -> bool {
        self.0[0].has_error
    }

    /// Tokens too.
    pub fn children(self) -> impl Iterator<Item = Concrete<'c>> + Clone {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || rest.split_off(..rest.first()?.size as usize).map(Concrete))
    }

    pub fn named_children(self) -> impl Iterator<Item = Concrete<'c>> + Clone {
        self.children().filter(|child| child.is_named())
    }

    pub fn child(self, role: &str) -> Option<Concrete<'c>> {
        self.children().find(|child| child.role() == role)
    }

    pub fn child_of_kind(self, kind: &str) -> Option<Concrete<'c>> {
        self.children().find(|child| child.kind() == kind)
    }

    /// Itself and all below it.
    pub fn subtree(self) -> impl Iterator<Item = Concrete<'c>> {
        (0..self.0.len()).map(move |at| Concrete(&self.0[at..][..self.0[at].size as usize]))
    }
}
