//! Small trees that own their nodes. A type is put together from a file, its headers and their macros, so it can live
//! in none of their trees.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Flags, Kind, Model, NodeId, Signature, Term, Terms, Tree};

/// A type or an expression. Equality is that of terms.
#[derive(Clone)]
pub struct Code(Arc<Node>);

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    /// Empty unless it is a token.
    pub text: Box<[u8]>,
    pub children: Vec<Code>,
    pub home: Home,
    /// How it is written. What is made and not written counts as parenthesised.
    pub flags: Flags,
}

/// Where the names in a piece of code are looked up.
#[derive(Clone)]
pub enum Home {
    /// Outside all routines.
    File,
    /// It is this node of the document.
    Source(NodeId),
    /// It stands, or will stand, in the place of this node.
    Near(NodeId),
    /// It stands outside all routines at this offset of a file, which the language has numbered.
    Outside { file: u32, offset: u32 },
    /// In the module with this name.
    Module(Arc<[u8]>),
    /// It comes from the body of the macro that this name invokes.
    Macro(Code),
}

impl Code {
    pub fn new(kind: Kind, children: impl IntoIterator<Item = Code>) -> Code {
        let children = children.into_iter().collect();
        Node { kind, text: Box::default(), children, home: Home::File, flags: Flags::PARENTHESISED }.into()
    }

    pub fn token(kind: Kind, text: impl AsRef<[u8]>) -> Code {
        Node { kind, text: text.as_ref().into(), children: Vec::new(), home: Home::File, flags: Flags::PARENTHESISED }
            .into()
    }

    /// An identifier in the place of a node of the document.
    pub fn name_at(name: &[u8], at: NodeId) -> Code {
        Node {
            kind: Kind::ATOM,
            text: name.into(),
            children: Vec::new(),
            home: Home::Near(at),
            flags: Flags::PARENTHESISED,
        }
        .into()
    }

    pub fn none() -> Code {
        thread_local!(static NONE: Code = Code::new(Kind::NONE, []));
        NONE.with(Code::clone)
    }

    /// A node of a tree other than the document's.
    pub fn of_foreign(tree: &Tree, signature: &Signature, node: NodeId) -> Code {
        Code::of_node(tree, signature, node, Home::File, &mut |child| Code::of_foreign(tree, signature, child))
    }

    /// One node of a tree, with the children that `convert` gives.
    pub fn of_node(
        tree: &Tree,
        signature: &Signature,
        node: NodeId,
        home: Home,
        convert: &mut dyn FnMut(NodeId) -> Code,
    ) -> Code {
        let (kind, flags) = (tree.kind(node), tree.flags(node));
        let text = if signature.is_token(kind) { tree.text(node).into() } else { Box::default() };
        let children = ensure_sufficient_stack(|| tree.children(node).into_iter().map(convert).collect());
        Node { kind, text, children, home, flags }.into()
    }

    pub fn with_children(&self, children: impl IntoIterator<Item = Code>) -> Code {
        let (children, home) = (children.into_iter().collect(), self.site().map_or(Home::File, Home::Near));
        Node { kind: self.kind, text: self.text.clone(), children, home, flags: self.flags }.into()
    }

    /// Another token in this one's place.
    pub fn renamed(&self, kind: Kind, text: &[u8]) -> Code {
        let home = if let Home::Source(node) = self.home { Home::Near(node) } else { self.home.clone() };
        Node { kind, text: text.into(), children: Vec::new(), home, flags: Flags::PARENTHESISED }.into()
    }

    pub fn with_child(&self, index: usize, child: Code) -> Code {
        let mut children = self.children.clone();
        children[index] = child;
        self.with_children(children)
    }

    /// A rule may build a node that lacks children; they are `none` then.
    pub fn child(&self, index: usize) -> Code {
        self.children.get(index).cloned().unwrap_or_else(Code::none)
    }

    /// No operator beside it can take one of its operands away.
    pub fn is_enclosed(&self) -> bool {
        self.flags.contains(Flags::PARENTHESISED)
    }

    pub fn is(&self, kind: Kind, text: &str) -> bool {
        self.kind == kind && *self.text == *text.as_bytes()
    }

    /// This node and all below it.
    pub fn descendants(&self) -> impl Iterator<Item = &Code> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|code| pending.extend(&code.children)))
    }

    /// The names of the macros that it was expanded from, innermost first.
    pub fn macros(&self) -> impl Iterator<Item = &Code> {
        fn invoker(code: &Code) -> Option<&Code> {
            if let Home::Macro(name) = &code.home { Some(name) } else { None }
        }
        std::iter::successors(invoker(self), |name| invoker(name))
    }

    /// Itself, or the name of the outermost macro that it was expanded from.
    pub fn origin(&self) -> &Code {
        self.macros().last().unwrap_or(self)
    }

    /// The same for all copies of this handle, and for no other code while one of them lives.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The node of the document at which its names are looked up.
    pub fn site(&self) -> Option<NodeId> {
        match self.origin().home {
            Home::Source(node) | Home::Near(node) => Some(node),
            Home::File | Home::Outside { .. } | Home::Module(_) | Home::Macro(_) => None,
        }
    }

    pub fn to_term(&self, terms: &mut Terms) -> Term {
        let children: Vec<_> =
            ensure_sufficient_stack(|| self.children.iter().map(|child| child.to_term(terms)).collect());
        let text = terms.signature().is_token(self.kind).then_some(&*self.text);
        terms.exact(self.kind, text, &children, Model::Plain)
    }
}

impl From<Node> for Code {
    fn from(node: Node) -> Code {
        Code(Arc::new(node))
    }
}

impl Deref for Code {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl PartialEq for Code {
    fn eq(&self, other: &Code) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.kind == other.kind
                && self.text == other.text
                && ensure_sufficient_stack(|| self.children == other.children))
    }
}

/// The first word in it, in backticks, by which a message can name it.
impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let word = self.descendants().filter(|code| !code.text.is_empty()).last();
        write!(formatter, "`{}`", bstr::BStr::new(word.map_or(&b"..."[..], |word| &word.text)))
    }
}

/// A chain of operators is as deep as it is long.
impl Drop for Node {
    fn drop(&mut self) {
        while let Some(Code(child)) = self.children.pop() {
            if let Some(mut child) = Arc::into_inner(child) {
                self.children.append(&mut child.children);
            }
        }
    }
}
