//! New statements as terms. The printer adds the parentheses that they need.

use std::slice::Iter;

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Kind, Model, NodeId, Term, Text, Tree};

use super::Merger;
use crate::xaif::program::{Action, Assignment, Constant, Head, Part};
use crate::xaif::symbols::{SymbolId, Symbols};
use crate::xaif::vocabulary::{Form, Vocabulary};
use crate::{plain_copy, written_token};
use rwc_bridges::kinds::{ASSIGN, CALL, DEREFERENCE};

type Parts<'p> = Iter<'p, Part<'p>>;

impl<L: Vocabulary> Merger<'_, '_, L> {
    pub fn action(&mut self, action: &Action) -> Result<Term, String> {
        match action {
            Action::Assign(Assignment { target, value }) => {
                let sides = [self.term(&mut target.iter())?, self.term(&mut value.iter())?];
                Ok(self.plain(ASSIGN, &sides))
            }
            Action::Call(call) => self.term(&mut call.iter()),
            Action::Marker => unreachable!("a marker is never new"),
        }
    }

    /// The one item that a text holds.
    pub fn parsed(&mut self, text: &str, reading: &str) -> Result<Term, String> {
        let (tree, item) = self.fragment(text, reading)?;
        Ok(plain_copy(&mut self.document.terms, &tree, item))
    }

    pub fn fragment(&self, text: &str, reading: &str) -> Result<(Tree, NodeId), String> {
        let tree = self.document.syntax.parse_fragment(Text::new(text.into()), Some(reading)).ok();
        let tree = tree.filter(|tree| tree.children(tree.root()).len() == 1 && tree.trivia().is_empty());
        let tree = tree.ok_or_else(|| format!("`{text}` cannot be written in this language"))?;
        let item = NodeId(tree.root().0 - 1);
        Ok((tree, item))
    }

    /// The next part, with its operands.
    fn term(&mut self, parts: &mut Parts) -> Result<Term, String> {
        let Part { head, operands, is_enclosed } = parts.next().expect("each part is followed by its operands");
        let term = match head {
            &Head::Call(callee) => self.call(callee, *operands, parts)?,
            &Head::Variable(symbol) => {
                let name = self.name(symbol)?;
                self.reference(symbol, name, *operands, parts)?
            }
            &Head::Derivative(symbol) => {
                let name = self.twin(symbol)?;
                self.reference(symbol, name, *operands, parts)?
            }
            Head::Section => {
                let limits = self.operands(*operands, parts)?;
                self.plain(L::SECTION.ok_or("this language has no array sections")?, &limits)
            }
            Head::Absent => self.plain(Kind::NONE, &[]),
            Head::Constant(constant) => self.constant(constant)?,
            Head::Operation(operation) => {
                let mut operands = self.operands(*operands, parts)?;
                match operation.form {
                    Form::Operator(kind) => self.plain(kind, &operands),
                    Form::Function(function) => {
                        operands.insert(0, written_token(self.document, Kind::ATOM, function.as_bytes()));
                        self.ensure_library(function)?;
                        self.plain(CALL, &operands)
                    }
                }
            }
        };
        Ok(L::PARENTHESES.filter(|_| *is_enclosed).map_or(term, |kind| self.plain(kind, &[term])))
    }

    fn operands(&mut self, count: usize, parts: &mut Parts) -> Result<Vec<Term>, String> {
        ensure_sufficient_stack(|| (0..count).map(|_| self.term(parts)).collect())
    }

    fn reference(&mut self, symbol: SymbolId, name: Term, count: usize, parts: &mut Parts) -> Result<Term, String> {
        let (subscripts, symbol) = (self.operands(count, parts)?, &self.symbols[symbol]);
        if L::NAMES_ARE_IMPLICIT && count > 0 && count != symbol.description.rank {
            return Err(format!("`{}` takes {} subscripts, and has {count}", symbol.name, symbol.description.rank));
        }
        Ok(match subscripts[..] {
            [] => name,
            [only] if symbol.is_dereferenced && self.document.terms.text(only) == Some(b"0") => {
                self.plain(DEREFERENCE, &[name])
            }
            _ => L::element(&mut self.document.terms, name, &subscripts),
        })
    }

    /// The derivative of an argument follows it, if the callee takes one.
    fn call(&mut self, callee: SymbolId, count: usize, parts: &mut Parts) -> Result<Term, String> {
        let mut children = vec![self.name(callee)?];
        for position in 0..count {
            let mut again = parts.clone();
            children.push(self.term(parts)?);
            if self.derivatives.positions(callee).contains(&position) {
                let Some(&Part { head: Head::Variable(symbol), operands, .. }) = again.next() else {
                    return Err(format!(
                        "`{}` needs a derivative of argument {}; pass an active variable",
                        self.symbols[callee].name,
                        position + 1
                    ));
                };
                let twin = self.twin(symbol)?;
                children.push(self.reference(symbol, twin, operands, &mut again)?);
            }
        }
        Ok(self.plain(CALL, &children))
    }

    fn constant(&mut self, constant: &Constant) -> Result<Term, String> {
        let term = self.parsed(&L::literal(constant), "expr")?;
        let stays_text = !matches!(constant.of, "string" | "char") || self.document.terms.text(term).is_some();
        if stays_text { Ok(term) } else { Err(format!("the quotes in `{}` need escapes", constant.value)) }
    }

    /// A function that the file uses already is declared already.
    fn ensure_library(&mut self, function: &str) -> Result<(), String> {
        if let Some(library) = L::LIBRARY.filter(|_| self.symbols.in_scope(Symbols::FILE, function).is_none()) {
            self.changes.ensure(self.fragment(library, "stmt")?.0);
        }
        Ok(())
    }

    fn plain(&mut self, kind: Kind, children: &[Term]) -> Term {
        self.document.terms.exact(kind, None, children, Model::Plain)
    }
}
