//! Turns a revision into changes of the source. A statement that says what was exported is not touched.

mod declarations;
mod derivatives;
mod terms;

use std::marker::PhantomData;

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::Document;
use rwc_matcher::bridge::Bridge;
use rwc_matcher::term::{Kind, Model, NodeId, Term, Tree};

use super::program::{Action, Block, Content, Head, Program, Routine};
use super::read::{RevisedRoutine, Revision, Statement};
use super::symbols::{Role, SymbolId, Symbols};
use super::vocabulary::Vocabulary;
use crate::{Changes, Rejection};
use derivatives::Derivatives;
use rwc_bridges::kinds::VARIABLE;

struct Merger<'m, 'a, L> {
    bridge: &'m dyn Bridge,
    document: &'m mut Document<'a>,
    tree: &'a Tree,
    symbols: &'m Symbols<'m>,
    derivatives: Derivatives<'m>,
    changes: Changes,
    local: Local,
    language: PhantomData<L>,
}

/// What is new in the routine that is being merged.
struct Local {
    routine: NodeId,
    /// The canonical names that it has, once one is asked for.
    taken: Option<FxHashSet<Vec<u8>>>,
    /// Of the symbols that the document adds.
    names: FxHashMap<SymbolId, Term>,
    declarations: Vec<Term>,
}

impl Local {
    fn new(routine: NodeId) -> Local {
        Local { routine, taken: None, names: FxHashMap::default(), declarations: Vec::new() }
    }
}

pub fn changes<L: Vocabulary>(
    bridge: &dyn Bridge,
    document: &mut Document,
    program: &Program,
    revision: &Revision,
) -> Result<Changes, Rejection> {
    let (tree, symbols, derivatives) = (document.tree(), &program.symbols, Derivatives::new(program, revision));
    let (changes, local) = (Changes::default(), Local::new(tree.root()));
    let mut merger =
        Merger::<L> { bridge, document, tree, symbols, derivatives, changes, local, language: PhantomData };
    let mut added = FxHashMap::<_, Vec<_>>::default();
    for (index, symbol) in symbols.all.iter().enumerate().filter(|(_, symbol)| symbol.is_new_variable()) {
        let outside = || {
            Rejection::of_document(format!(
                "the new variable `{}` must be in a scope of the routine that uses it",
                symbol.name
            ))
        };
        added.entry(symbols[symbol.scope].routine.ok_or_else(outside)?.0).or_default().push(SymbolId(index));
    }
    for (routine, revised) in program.routines.iter().zip(&revision.routines) {
        merger.routine(routine, revised, added.remove(&routine.scope.0).unwrap_or_default())?;
    }
    program.routines.iter().try_for_each(|routine| merger.check_hidden_code(routine))?;
    Ok(merger.changes)
}

impl<L: Vocabulary> Merger<'_, '_, L> {
    fn routine(&mut self, routine: &Routine, revised: &RevisedRoutine, added: Vec<SymbolId>) -> Result<(), Rejection> {
        self.local = Local::new(routine.node);
        for symbol in added {
            self.name(symbol).map_err(Rejection::of_document)?;
        }
        self.add_derivative_parameters(routine)?;
        for (vertex, statements) in routine.flow.vertices.iter().zip(&revised.statements) {
            if let Content::Block(block) = &vertex.content {
                self.block(block, statements)?;
            }
        }
        self.place_declarations()
    }

    fn block(&mut self, block: &Block, statements: &[Statement]) -> Result<(), Rejection> {
        let mut new = Vec::with_capacity(statements.len());
        for statement in statements {
            new.push(self.statement(block, statement).map_err(|reason| Rejection::at(statement.offset, reason))?);
        }
        if block.nodes.iter().map(|&node| Term::from(node)).eq(new.iter().copied()) {
            return Ok(());
        }
        if let Some(last) = statements.last().filter(|last| block.is_closed && !matches!(last.action, Action::Marker)) {
            return Err(Rejection::at(
                last.offset,
                "the marker before this is a jump or opens a construct, so it must stay the last of its block",
            ));
        }
        let kept: FxHashSet<_> = statements.iter().filter_map(|statement| Some(block.nodes[statement.was?])).collect();
        if let Some(&lost) = block.nodes.iter().find(|&node| self.tree.kind(*node) == VARIABLE && !kept.contains(node))
        {
            return Err(Rejection::of_node(
                self.tree,
                lost,
                "this assignment is also a declaration, so it must keep its block and its id",
            ));
        }
        self.changes.replace_run(&self.document.terms, &block.nodes, &new);
        Ok(())
    }

    fn statement(&mut self, block: &Block, Statement { was, action, .. }: &Statement) -> Result<Term, String> {
        let was = was.map(|index| (block.nodes[index], &block.actions[index]));
        let gains_arguments = self.check_calls(action, was.map(|(node, _)| node))?;
        if let Some((node, _)) = was.filter(|&(_, exported)| exported == action && !gains_arguments) {
            return Ok(node.into());
        }
        self.check_names(block, action)?;
        let work = self.action(action)?;
        let terms = &mut self.document.terms;
        match (was, action) {
            (None, _) => Ok(terms.exact(Kind::STATEMENT, None, &[work], Model::Plain)),
            (Some((node, _)), _) if self.tree.kind(node) != VARIABLE => Ok(terms.with_children(node.into(), &[work])),
            (Some((node, Action::Assign(old))), Action::Assign(new)) if old.target == new.target => {
                let mut parts = terms.children(node.into());
                parts.pop();
                parts.extend(terms.children(work).pop());
                Ok(terms.with_children(node.into(), &parts))
            }
            _ => Err("this assignment is also a declaration, so it must keep its target".into()),
        }
    }

    /// Each variable and intrinsic must be what its name means in the block.
    fn check_names(&self, block: &Block, action: &Action) -> Result<(), String> {
        let symbols = self.symbols;
        for (index, part) in action.parts().enumerate() {
            if let Head::Operation(operation) = part.head
                && let Some(function) = operation.function_name()
                && let Some(namesake) =
                    symbols.outwards(block.scope).find_map(|scope| symbols.in_scope(scope, function))
                && symbols[namesake].description.role != Role::Intrinsic
            {
                return Err(format!("`{function}` is not the intrinsic here, but a name of the program; rename that"));
            }
            let (Head::Variable(id) | Head::Derivative(id)) = part.head else { continue };
            let (symbol, mut scopes) = (&symbols[id], symbols.outwards(block.scope));
            let is_visible = match symbol.origin {
                Some(_) => {
                    scopes.find_map(|scope| {
                        symbols.in_scope(scope, &symbol.name).filter(|&found| symbols[found].origin.is_some())
                    }) == Some(id)
                }
                None => {
                    scopes.any(|scope| scope == symbol.scope)
                        && symbols[symbol.scope].routine == symbols[block.scope].routine
                }
            };
            let is_new = symbol.origin.is_none() || matches!(part.head, Head::Derivative(_));
            if !is_visible {
                return Err(format!("`{}` is of a scope that this block cannot see", symbol.name));
            } else if block.is_annotated && is_new && (index == 0 || matches!(action, Action::Call(_))) {
                return Err(format!(
                    "under a pragma, threads could share the new storage of `{}`; remove the pragma first",
                    symbol.name
                ));
            }
        }
        Ok(())
    }
}
