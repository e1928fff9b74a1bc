//! Storage for derivatives. That of `x` is its twin `x_d`, and the twin of an active argument is the next argument.
//!
//! An engine sees nothing of markers or of other files. Where a value with a derivative passes through one of those,
//! the derivative would be wrong, so that is an error.

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::term::{Kind, NodeId, Term};

use super::Merger;
use crate::xaif::program::{Action, Content, Head, Part, Program, Routine};
use crate::xaif::read::Revision;
use crate::xaif::symbols::SymbolId;
use crate::xaif::vocabulary::Vocabulary;
use crate::{Blame, Rejection, spelled_name, written_token};
use rwc_bridges::analysis::scopes::Scopes;
use rwc_bridges::kinds::{CALL, PARAMETER, ROUTINE};

/// All of it is empty if the document mentions no derivative.
#[derive(Default)]
pub struct Derivatives<'d> {
    active: Option<&'d FxHashSet<SymbolId>>,
    /// For each symbol, the index of the routine that it names.
    definitions: Vec<Option<usize>>,
    /// For each routine, the positions of the parameters that get a twin.
    positions: Vec<Vec<usize>>,
    twins: FxHashMap<SymbolId, Term>,
}

impl<'d> Derivatives<'d> {
    pub fn new(program: &Program, revision: &'d Revision) -> Derivatives<'d> {
        let statements = revision.routines.iter().flat_map(|routine| routine.statements.iter().flatten());
        if !statements
            .flat_map(|statement| statement.action.parts())
            .any(|part| matches!(part.head, Head::Derivative(_)))
        {
            return Derivatives::default();
        }
        let positions = program.routines.iter().zip(&revision.routines).map(|(routine, revised)| {
            let is_active = |&position: &usize| {
                routine.parameters[position].1.is_some_and(|symbol| revision.active.contains(&symbol))
            };
            (0..routine.parameters.len()).filter(|position| revised.is_active && is_active(position)).collect()
        });
        let (active, definitions) = (Some(&revision.active), program.definitions());
        Derivatives { active, definitions, positions: positions.collect(), twins: FxHashMap::default() }
    }

    pub fn positions(&self, routine: SymbolId) -> &[usize] {
        self.definition(routine).map_or(&[], |index| &self.positions[index])
    }

    fn definition(&self, routine: SymbolId) -> Option<usize> {
        *self.definitions.get(routine.0)?
    }

    fn is_active(&self, symbol: SymbolId) -> bool {
        self.active.is_some_and(|active| active.contains(&symbol))
    }
}

impl<L: Vocabulary> Merger<'_, '_, L> {
    /// Also to the routine's prototypes.
    pub fn add_derivative_parameters(&mut self, routine: &Routine) -> Result<(), Rejection> {
        let (tree, positions) = (self.tree, self.derivatives.positions(routine.symbol).to_vec());
        if positions.is_empty() {
            return Ok(());
        }
        let scopes = Scopes::of::<L>(self.document);
        let own = self.symbols[routine.symbol].origin.and_then(|name| scopes.resolve(tree, name));
        let declarers = own.into_iter().flat_map(|own| scopes.declarations_of(tree, own)).map(|other| other.declarer);
        let prototypes = declarers.filter(|&other| other != routine.node && tree.kind(other) == ROUTINE);
        let prototypes: Vec<_> =
            prototypes.filter_map(|prototype| Some(tree.children(ROUTINE::get_parameters(tree, prototype)?))).collect();
        for position in positions {
            let (parameter, Some(symbol)) = routine.parameters[position] else { continue };
            let name = self.twin_name(symbol);
            for node in prototypes.iter().filter_map(|list| list.get(position).copied()).chain([parameter]) {
                let is_whole = tree.kind(node) == PARAMETER;
                let twin = self.twin_declaration(symbol, if is_whole { NodeId(node.0 - 1) } else { node }, name);
                let twin = twin.map_err(|reason| Rejection::of_node(tree, node, reason))?;
                self.changes.insert_after(node, &[if is_whole { twin } else { name }]);
                self.local.declarations.extend((!is_whole).then_some(twin));
            }
        }
        Ok(())
    }

    /// The name of a variable's derivative, which is declared when it is first asked for.
    pub fn twin(&mut self, id: SymbolId) -> Result<Term, String> {
        let (tree, symbols, symbol) = (self.tree, self.symbols, &self.symbols[id]);
        let refuse = |reason: &str| Err(format!("`{}` cannot have a derivative: it is {reason}", symbol.name));
        if symbols[symbol.scope].routine.map(|scope| symbols[scope].node) != Some(self.local.routine) {
            return refuse("declared outside the routine; pass it as an argument");
        } else if let Some(&twin) = self.derivatives.twins.get(&id) {
            return Ok(twin);
        } else if !self.derivatives.is_active(id) {
            return refuse("not an active variable of a real or complex type");
        }
        let name = self.twin_name(id);
        let Some(origin) = symbol.origin else {
            let terms = &self.document.terms;
            let text = terms.spelling(name).or(terms.text(name)).unwrap_or_default().to_str_lossy().into_owned();
            return self.declare(&text, &symbol.description).map(|()| name);
        };
        let parameters = L::routine(tree, self.local.routine).and_then(|(_, parameters)| parameters);
        if parameters.is_some_and(|parameters| tree.contains(parameters, origin)) {
            return refuse("an argument of a routine that is not active");
        }
        let declaration = self.twin_declaration(id, origin, name)?;
        // The size of an array may depend on what is declared before it.
        match tree.parent(origin).filter(|_| L::DECLARES_IN_ORDER && symbol.description.rank > 0) {
            Some(declarer) => self.changes.insert_after(declarer, &[declaration]),
            None => self.local.declarations.push(declaration),
        }
        Ok(name)
    }

    /// Whether the statement calls a routine that takes derivatives.
    pub fn check_calls(&self, action: &Action, was: Option<NodeId>) -> Result<bool, String> {
        let (derivatives, name) = (&self.derivatives, |symbol: SymbolId| &self.symbols[symbol].name);
        if derivatives.active.is_none() {
            return Ok(false);
        }
        let variables = || {
            action.parts().filter_map(|part| if let Head::Variable(symbol) = part.head { Some(symbol) } else { None })
        };
        if let Some(passed) = variables().find(|&symbol| !derivatives.positions(symbol).is_empty()) {
            return Err(format!(
                "`{}` gets more arguments, so it cannot be passed on; mark its graph as not active",
                name(passed)
            ));
        }
        if let Action::Call(call) = action
            && let Head::Call(callee) = call[0].head
            && derivatives.definition(callee).is_none()
            && was.is_some_and(|node| !L::is_harmless(self.tree, node))
            && let Some(argument) = variables().find(|&symbol| derivatives.is_active(symbol))
        {
            return Err(format!(
                "the active `{}` is passed to `{}`, which is not in this file and so gives it no derivative",
                name(argument),
                name(callee)
            ));
        }
        Ok(action.parts().any(|part| self.takes_derivatives(part)))
    }

    pub fn check_hidden_code(&self, routine: &Routine) -> Result<(), Rejection> {
        let (tree, derivatives) = (self.tree, &self.derivatives);
        if derivatives.active.is_none() {
            return Ok(());
        }
        for &code in &routine.flow.hidden {
            let is_harmless = L::is_harmless(tree, code);
            for name in tree.subtree(code).filter(|&node| tree.kind(node) == Kind::ATOM) {
                let is_called = tree.parent(name).is_some_and(|call| tree.kind(call) == CALL);
                let [variable, callee] =
                    [false, true].map(|is_called| self.symbols.find::<L>(tree, name, is_called).ok());
                let reason = if !is_harmless && variable.is_some_and(|symbol| derivatives.twins.contains_key(&symbol)) {
                    "has a derivative, but XAIF cannot say this code, which would lose it; rewrite the code, or mark the variable as not active"
                } else if (is_called || !is_harmless)
                    && callee.is_some_and(|symbol| !derivatives.positions(symbol).is_empty())
                {
                    "now takes derivatives, but XAIF cannot say this use of it; pass it only variables, or mark its graph as not active"
                } else {
                    continue;
                };
                return Err(Rejection::of_node(tree, name, format!("`{}` {reason}", tree.text(name).as_bstr())));
            }
        }
        for vertex in &routine.flow.vertices {
            if let Content::Header(header) = &vertex.content
                && header.parts().any(|part| self.takes_derivatives(part))
            {
                let reason = "this calls a routine that now takes derivatives; move the call into an assignment".into();
                return Err(Rejection { blame: Blame::Source(vertex.caption), reason });
            }
        }
        Ok(())
    }

    fn takes_derivatives(&self, part: &Part) -> bool {
        matches!(part.head, Head::Call(callee) if !self.derivatives.positions(callee).is_empty())
    }

    fn twin_name(&mut self, id: SymbolId) -> Term {
        let symbol = &self.symbols[id];
        let own = symbol.origin.map_or(symbol.name.as_bytes(), |origin| spelled_name(self.tree, origin)).to_str_lossy();
        let suffix = if L::NAMES_ARE_IMPLICIT && !own.contains(char::is_lowercase) { "_D" } else { "_d" };
        let name = self.fresh(&format!("{own}{suffix}"));
        let name = written_token(self.document, Kind::ATOM, name.as_bytes());
        self.derivatives.twins.insert(id, name);
        name
    }

    fn twin_declaration(&mut self, id: SymbolId, name: NodeId, twin: Term) -> Result<Term, String> {
        L::twin(self.document, name, twin)
            .map_err(|reason| format!("`{}` cannot have a derivative: it is {reason}", self.symbols[id].name))
    }
}
