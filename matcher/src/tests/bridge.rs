//! The least language: a term on each line, whose heads are single letters, as in `f(ag(b))`.

use crate::Document;
use crate::language::bridge::{Printing, Semantics};
use crate::language::edit::{Edit, FullParseRequired, Printed};
use crate::language::parser::{Syntax, SyntaxError};
use crate::syntax::term::{Dialect, Kind, Signature, Span, Term, Text, Tree, TreeBuilder};

pub struct Plain {
    pub signature: Signature,
    pub names_stand_apart: bool,
}

impl Plain {
    pub fn new() -> Plain {
        Plain { signature: Signature::with_free_heads(), names_stand_apart: false }
    }
}

impl Syntax for Plain {
    fn name(&self) -> &'static str {
        "plain"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn names_stand_apart(&self) -> bool {
        self.names_stand_apart
    }

    fn sections(&self, text: &[u8], _: Dialect) -> Vec<Span> {
        let ends = memchr::memchr_iter(b'\n', text).map(|end| end + 1);
        ends.scan(0, |start, end| Some(Span::from(std::mem::replace(start, end)..end))).collect()
    }

    fn parse_section(&self, text: &[u8], section: Span, _: Dialect, out: &mut TreeBuilder) -> Result<(), SyntaxError> {
        let mut open = Vec::new();
        for at in section.range() {
            match text[at] {
                b'(' => open.push((out.mark(), at - 1)),
                b')' => {
                    let (mark, head) = open.pop().unwrap();
                    let node = out.node(Kind::ATOM, mark, Span::from(head..at + 1));
                    out.set_text(node, &text[head..=head]);
                }
                letter if letter != b'\n' && text[at + 1] != b'(' => drop(out.leaf(Kind::ATOM, Span::from(at..at + 1))),
                _ => {}
            }
        }
        Ok(())
    }

    fn readings(&self) -> &'static [&'static str] {
        &[]
    }

    fn parse_fragment(&self, text: Text, _: Option<&str>) -> Result<Tree, SyntaxError> {
        crate::language::parser::parse(self, "".as_ref(), text)
    }

    fn literal_len(&self, _: &[u8]) -> usize {
        0
    }
}

impl Printing for Plain {
    fn print(&self, _: &mut Document<'_>, _: &[Edit<'_>]) -> Result<Printed, FullParseRequired> {
        unreachable!("the rules of these tests only report")
    }

    fn text(&self, document: &mut Document<'_>, term: Term) -> Vec<u8> {
        document.terms.display(term).into_bytes()
    }
}

impl Semantics for Plain {}
