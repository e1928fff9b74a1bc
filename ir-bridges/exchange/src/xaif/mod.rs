//! XAIF, the format in which differentiation engines see a program.
//!
//! `lower` turns a tree into a [`Program`]: symbols, and flow graphs whose statements are either said in full or are
//! markers. `write` prints that, and `diagram` draws it. On the way back, `read` holds a document against the same
//! program and accepts only new statements and symbols, which `merge` turns into changes of the source.
//!
//! All of it is written over the shared kinds. A language takes part through its [`Vocabulary`].

pub mod diagram;
mod languages;
mod lower;
mod merge;
mod program;
mod read;
mod symbols;
mod vocabulary;
mod write;

use std::panic::resume_unwind;
use std::rc::Rc;
use std::thread;

pub use program::{Constant, Program};
use rwc_matcher::Document;
use rwc_matcher::bridge::Bridge;
pub use symbols::{Description, Role};
pub use vocabulary::{Form, Operation, Update, Vocabulary};
pub use write::export;

use crate::{Changes, Rejection};
use rwc_bridges::analysis::scopes::Scopes;

/// The two directions, for one language.
#[derive(Clone, Copy)]
pub struct Xaif {
    pub program: for<'a> fn(&Document<'a>) -> Program<'a>,
    pub import: fn(&dyn Bridge, &mut Document, &str) -> Result<Changes, Rejection>,
    /// From which its symbols come.
    pub scopes: fn(&Document) -> Rc<Scopes>,
}

impl Xaif {
    pub fn of<L: Vocabulary>() -> Xaif {
        Xaif { program: lower::program::<L>, import: import::<L>, scopes: Scopes::of::<L> }
    }
}

fn import<L: Vocabulary>(bridge: &dyn Bridge, document: &mut Document, text: &str) -> Result<Changes, Rejection> {
    // A document is ten times the size of its source, so the two take about as long.
    let (xml, mut program) = thread::scope(|scope| {
        let (parser, program) = (scope.spawn(|| read::Xml::parse(text)), lower::program::<L>(document));
        (parser.join().unwrap_or_else(|panic| resume_unwind(panic)), program)
    });
    let xml = xml?;
    let revision = read::revision::<L>(document, &mut program, &xml)?;
    merge::changes::<L>(bridge, document, &program, &revision)
}
