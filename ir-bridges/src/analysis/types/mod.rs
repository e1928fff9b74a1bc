//! The types of expressions, for any language that says what its names, literals and operators give.
//!
//! A type is never guessed. Where a declaration cannot be found, or the arms of an `#if` disagree, the answer is
//! [`Unknown`] with the reason. Other files are read only when an answer needs them.

mod aliases;
mod builtins;
mod code;
mod infer;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub use aliases::{qualified, unqualified};
pub use builtins::register;
pub use code::{Code, Home, Node};
use rustc_hash::FxHashMap;
use rwc_matcher::builtin::Reach;
use rwc_matcher::term::{Flags, NodeId, Term};
use rwc_matcher::{Analysis, Document, ensure_sufficient_stack};

/// Macros and aliases can multiply the work for one question without end.
const MOST_STEPS: u32 = 200_000;
const DEEPEST_UNFOLDING: u32 = 400;
/// Smaller nodes are converted and typed again faster than they are looked up.
const SMALLEST_REMEMBERED: u32 = 8;

/// What a language adds to the shared kinds.
pub trait Typing: Default + 'static {
    /// How much of a file must be parsed.
    const REACH: Reach;

    /// The type of a name, a literal or one of the language's own kinds. `None` leaves it to the shared kinds.
    fn own_type(typer: &Typer<Self>, expression: &Code) -> Option<Known<Code>>;

    /// The type that one of the shared operators gives.
    fn operation(typer: &Typer<Self>, operation: &Code) -> Known<Code>;

    /// The type of a member of a type that is no alias.
    fn member(typer: &Typer<Self>, record: &Code, field: &Code) -> Known<Code>;

    /// Each type that an alias may stand for. Empty if the type is no alias.
    fn aliased(_typer: &Typer<Self>, _alias: &Code) -> Known<Vec<Code>> {
        Ok(Vec::new())
    }

    /// The type that is meant by one that is written in the code.
    fn elaborate(_typer: &Typer<Self>, written: &Code) -> Known<Code> {
        Ok(written.clone())
    }

    /// Whether something that has the form of an expression names a type.
    fn names_type(_typer: &Typer<Self>, _code: &Code) -> bool {
        false
    }

    /// Of a type that is no alias.
    fn class(resolved: &Code) -> Class;

    /// Of an expression or a type, `subject`, whose type is `declared`.
    fn class_of(typer: &Typer<Self>, _subject: &Code, declared: &Code) -> Known<Class> {
        typer.class(declared)
    }

    /// The other ways to write a type.
    fn spellings(_typer: &Typer<Self>, _form: &Code) -> Vec<Code> {
        Vec::new()
    }

    /// If [`spellings`](Self::spellings) may omit some, returns the reason and all that it may omit.
    fn list_possible_spellings(_typer: &Typer<Self>, _form: &Code) -> Option<(Unknown, Vec<Code>)> {
        None
    }

    fn is_declared(typer: &Typer<Self>, name: &Code) -> Known<bool>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Integer,
    Floating,
    Pointer,
    Other,
}

/// Why a type is not known, as a clause.
#[derive(Clone, Debug)]
pub struct Unknown(pub String);

pub type Known<T> = Result<T, Unknown>;

pub fn unknown<T>(reason: impl Into<String>) -> Known<T> {
    Err(Unknown(reason.into()))
}

/// Answers one question about the code at one place.
pub struct Typer<'t, 'a, L> {
    pub document: &'t Document<'a>,
    /// What the language keeps while the question is open.
    pub language: L,
    /// The code that the question is about. Only the builds that compile it count.
    pub viewpoint: Cell<Option<NodeId>>,
    memory: Rc<Memory>,
    steps: Cell<u32>,
    depth: Cell<u32>,
}

/// With these, a question at each operator of a long chain takes linear time in all.
#[derive(Default)]
struct Memory {
    code: RefCell<FxHashMap<NodeId, Code>>,
    types: RefCell<FxHashMap<NodeId, Known<Code>>>,
}

impl Analysis for Memory {
    fn compute(_: &Document) -> Memory {
        Memory::default()
    }
}

impl<'t, 'a, L: Typing> Typer<'t, 'a, L> {
    pub fn new(document: &'t Document<'a>) -> Self {
        let (language, memory) = (L::default(), document.analysis());
        Typer { document, language, viewpoint: None.into(), memory, steps: 0.into(), depth: 0.into() }
    }

    pub fn at(document: &'t Document<'a>, viewpoint: NodeId) -> Self {
        Typer { viewpoint: Some(viewpoint).into(), ..Typer::new(document) }
    }

    /// The type as it is declared: with its aliases and its qualifiers.
    pub fn type_of(&self, expression: &Code) -> Known<Code> {
        let infer = || {
            ensure_sufficient_stack(|| L::own_type(self, expression).unwrap_or_else(|| self.shared_type(expression)))
        };
        match expression.home {
            Home::Source(node) if self.document.tree().size(node) >= SMALLEST_REMEMBERED => {
                let known = self.memory.types.borrow().get(&node).cloned();
                known.unwrap_or_else(|| {
                    let outer = self.viewpoint.replace(Some(node));
                    let answer = infer();
                    self.viewpoint.set(outer);
                    self.memory.types.borrow_mut().insert(node, answer.clone());
                    answer
                })
            }
            _ => infer(),
        }
    }

    /// A term that stands, or will stand, in the place of `site`. Its source nodes keep their own places.
    pub fn term(&self, term: Term, site: NodeId) -> Code {
        let terms = &self.document.terms;
        term.source().map(|node| self.source(node)).unwrap_or_else(|| {
            let children = terms.generated_children(term).iter().map(|&child| self.term(child, site).enclosed());
            let (children, text) =
                (ensure_sufficient_stack(|| children.collect()), terms.text(term).unwrap_or_default().into());
            Node { kind: terms.kind(term), text, children, home: Home::Near(site), flags: Flags::PARENTHESISED }.into()
        })
    }

    pub fn source(&self, node: NodeId) -> Code {
        let (tree, signature) = (self.document.tree(), self.document.terms.signature());
        let known = self.memory.code.borrow().get(&node).cloned();
        known.unwrap_or_else(|| {
            let code = Code::of_node(tree, signature, node, Home::Source(node), &mut |child| self.source(child));
            if tree.size(node) >= SMALLEST_REMEMBERED {
                self.memory.code.borrow_mut().insert(node, code.clone());
            }
            code
        })
    }

    /// Goes on into what a name stands for. That may lead back to the name, so there is a limit.
    pub fn unfolding<T>(&self, name: &Code, go_on: impl FnOnce() -> Known<T>) -> Known<T> {
        self.steps.set(self.steps.get() + 1);
        if self.depth.get() >= DEEPEST_UNFOLDING {
            self.steps.set(MOST_STEPS);
        }
        if self.steps.get() >= MOST_STEPS {
            return unknown(format!("what {name} stands for is circular or too large"));
        }
        self.depth.set(self.depth.get() + 1);
        let answer = ensure_sufficient_stack(go_on);
        self.depth.set(self.depth.get() - 1);
        answer
    }
}

impl Code {
    /// The same code in parentheses.
    pub fn enclosed(self) -> Code {
        if self.is_enclosed() {
            return self;
        }
        let mut node = Node::clone(&self);
        node.flags |= Flags::PARENTHESISED;
        node.into()
    }
}
