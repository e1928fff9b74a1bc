//! Names and declares new symbols. A symbol id is only a wish: a name that is taken, or is no identifier, is changed.

use bstr::ByteSlice;
use rwc_matcher::term::{Kind, NodeId, Span, Term};

use super::Merger;
use crate::xaif::symbols::{Description, Role, SymbolId};
use crate::xaif::vocabulary::{Operation, Vocabulary};
use crate::{Rejection, spelled_name, written_token};
use rwc_bridges::analysis::scopes::Scopes;

/// Leaves room for a suffix within Fortran's 63 characters.
const LONGEST_NAME: usize = 50;

impl<L: Vocabulary> Merger<'_, '_, L> {
    /// A new symbol is declared when its name is first asked for.
    pub fn name(&mut self, id: SymbolId) -> Result<Term, String> {
        let symbol = &self.symbols[id];
        if let Some(origin) = symbol.origin {
            return Ok(written_token(self.document, Kind::ATOM, spelled_name(self.tree, origin)));
        } else if let Some(&name) = self.local.names.get(&id) {
            return Ok(name);
        }
        let Description { role, of, .. } = symbol.description;
        let name = if role == Role::Variable { self.fresh(&symbol.name) } else { symbol.name.to_string() };
        // Without a type, a function would get the one that its first letter implies.
        if role == Role::Variable || (L::NAMES_ARE_IMPLICIT && of != "void") {
            self.declare(&name, &symbol.description)?;
        }
        let name = written_token(self.document, Kind::ATOM, name.as_bytes());
        self.local.names.insert(id, name);
        Ok(name)
    }

    pub fn declare(
        &mut self,
        name: &str,
        Description { of, spelling, rank, bounds, is_pointer, .. }: &Description,
    ) -> Result<(), String> {
        if *is_pointer || bounds.len() != *rank {
            return Err(format!(
                "the new symbol `{name}` must be a scalar, or have `DimensionBounds` for each dimension"
            ));
        }
        let size = spelling.strip_prefix(['F', 'I', 'C']).and_then(|size| size.parse().ok());
        let text = if spelling.is_empty() || size.is_some() { L::type_text(of, size) } else { Some(spelling.clone()) };
        let text =
            text.ok_or_else(|| format!("the new symbol `{name}` needs a `feType`, which is its type in source text"))?;
        self.fragment(&text, "type")?;
        let text =
            L::declaration(&text, name, bounds).ok_or_else(|| format!("the bounds of `{name}` must start at 0"))?;
        let declaration = self.parsed(&text, "decl")?;
        self.local.declarations.push(declaration);
        Ok(())
    }

    /// An identifier that means nothing in the routine.
    pub fn fresh(&mut self, wish: &str) -> String {
        let (tree, routine, bridge) = (self.tree, self.local.routine, self.bridge);
        let mut stem: String =
            wish.chars().take(LONGEST_NAME).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
            stem.insert(0, 't');
        }
        let names = tree.subtree(routine).filter(|&node| tree.kind(node) == Kind::ATOM);
        let taken = self.local.taken.get_or_insert_with(|| names.map(|name| tree.text(name).to_vec()).collect());
        let (scopes, inside, mut name) = (Scopes::of::<L>(self.document), NodeId(routine.0 - 1), stem.clone());
        for suffix in 1.. {
            let canonical = bridge.canonical_name(name.as_bytes()).into_owned();
            let is_visible = scopes.identifier(tree, &canonical, inside).is_some()
                || bridge.is_visible(self.document, inside, &canonical)
                || canonical.to_str().is_ok_and(|name| Operation::of_function::<L>(name).is_some());
            if !is_visible && taken.insert(canonical) {
                break;
            }
            name = format!("{stem}_{suffix}");
        }
        name
    }

    /// They go after the routine's own specifications, or before its first statement, outside any `#if`.
    pub fn place_declarations(&mut self) -> Result<(), Rejection> {
        let (tree, routine, declarations) =
            (self.tree, self.local.routine, std::mem::take(&mut self.local.declarations));
        if declarations.is_empty() {
            return Ok(());
        }
        let body = NodeId(routine.0 - 1);
        let is_unconditional = |node: &&NodeId| {
            !tree.get_branches().enters_conditional(Span::new(tree.span(routine).start, tree.span(**node).start))
        };
        let statements = tree.children(body);
        let (specification, rest) = statements.split_at(L::specification_len(self.document, &statements));
        let last = specification.iter().rfind(|&&node| tree.kind(node) != Kind::STATEMENT);
        match (last.filter(is_unconditional), rest.first().filter(is_unconditional)) {
            (Some(&last), _) => self.changes.insert_after(last, &declarations),
            (None, Some(&first)) => self.changes.insert_before(first, &declarations),
            (None, None) => {
                return Err(Rejection::of_node(
                    tree,
                    routine,
                    "this routine has no place for a new declaration; start it with a statement outside any `#if`",
                ));
            }
        }
        Ok(())
    }
}
