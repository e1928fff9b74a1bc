//! Holds a document against the program that was exported. It may differ in the statements between markers and in new
//! symbols. Any other difference is a [`Rejection`], since to pass over it would lose a change in silence.

mod expressions;
mod flow;
mod statements;
mod xml;

use std::marker::PhantomData;

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::Document;
use rwc_matcher::term::{NodeId, Signature, Tree};
use xml::Element;
pub use xml::Xml;

use super::program::{Action, Program, STATEMENT_PREFIX};
use super::symbols::{Description, Role, SHAPES, ScopeId, Symbol, SymbolId, Symbols};
use super::vocabulary::Vocabulary;
use super::write::scope_number;
use crate::identity::check_version;
use crate::{Rejection, Stamp};

/// What a document says, where it may differ from the program. Its new symbols are added to the program's.
pub struct Revision<'x> {
    /// One for each of the program's.
    pub routines: Vec<RevisedRoutine<'x>>,
    pub active: FxHashSet<SymbolId>,
}

pub struct RevisedRoutine<'x> {
    pub is_active: bool,
    /// For each vertex. Only a basic block has any.
    pub statements: Vec<Vec<Statement<'x>>>,
}

pub struct Statement<'x> {
    /// The index, in the exported block, of the statement with the same id.
    pub was: Option<usize>,
    pub action: Action<'x>,
    /// Where it stands in the document.
    pub offset: usize,
}

struct Reader<'r, 'x, L> {
    tree: &'r Tree,
    signature: &'r Signature,
    symbols: &'r Symbols<'x>,
    scopes: FxHashMap<u32, ScopeId>,
    language: PhantomData<L>,
}

pub fn revision<'x, L: Vocabulary>(
    document: &Document,
    program: &mut Program<'x>,
    xml: &'x Xml,
) -> Result<Revision<'x>, Rejection> {
    let root = xml.root();
    if root.name() != "CallGraph" {
        return Err(root.reject("this is not XAIF, whose outermost element is a `CallGraph`"));
    }
    let hierarchy = root.child("ScopeHierarchy")?;
    stamp(hierarchy)?.check(document)?;
    let Program { symbols, routines } = program;
    let scopes =
        (0..symbols.scopes.len()).map(|index| (scope_number(symbols, ScopeId(index)), ScopeId(index))).collect();
    let active = read_symbols(hierarchy, &scopes, symbols)?;

    let reader = Reader::<L> {
        tree: document.tree(),
        signature: document.terms.signature(),
        symbols,
        scopes,
        language: PhantomData,
    };
    let indices: FxHashMap<_, _> = routines.iter().enumerate().map(|(index, routine)| (routine.node, index)).collect();
    let mut revised: Vec<_> = routines.iter().map(|_| None).collect();
    for element in root.children() {
        match element.name() {
            "ControlFlowGraph" => {
                let [id] = element.required(["vertex_id"])?;
                let index =
                    id.parse().ok().and_then(|id| indices.get(&NodeId(id))).filter(|&&index| revised[index].is_none());
                let &index = index
                    .ok_or_else(|| element.reject(format!("the routine id `{id}` is unknown, or is used twice")))?;
                revised[index] = Some(reader.routine(element, &routines[index])?);
            }
            "ScopeHierarchy" | "AliasSetMap" | "DUUDSetMap" | "DOSetMap" | "CallGraphEdge" => {}
            _ => return Err(element.unexpected()),
        }
    }
    let present = |(revised, routine): (Option<_>, &super::program::Routine)| {
        revised.ok_or_else(|| {
            root.reject(format!(
                "the routine `{}` is missing; routines cannot be removed",
                symbols[routine.symbol].name
            ))
        })
    };
    Ok(Revision { routines: revised.into_iter().zip(&*routines).map(present).collect::<Result<_, _>>()?, active })
}

fn stamp(hierarchy: Element) -> Result<Stamp, Rejection> {
    for scope in hierarchy.children_named("Scope") {
        let [annotation] = scope.attributes(["annotation"])?;
        if let [STATEMENT_PREFIX, version, rest @ ..] =
            &annotation.unwrap_or_default().split(' ').collect::<Vec<_>>()[..]
        {
            check_version(scope.number(version)?)?;
            if let [language, fingerprint] = rest {
                return Ok(Stamp { language: language.to_string(), fingerprint: fingerprint.to_string() });
            }
        }
    }
    Err(hierarchy
        .reject("no scope has the annotation with the source's fingerprint; start from `rwc export`, and keep it"))
}

/// Adds the new symbols, and returns all that are active.
fn read_symbols<'x>(
    hierarchy: Element<'x>,
    scopes: &FxHashMap<u32, ScopeId>,
    symbols: &mut Symbols<'x>,
) -> Result<FxHashSet<SymbolId>, Rejection> {
    let mut active = FxHashSet::default();
    for scope in hierarchy.children_named("Scope") {
        let [id] = scope.required(["vertex_id"])?;
        let id = known_scope(scopes, scope, &id)?;
        for element in scope.children().flat_map(|table| table.children_named("Symbol")) {
            let (symbol, is_active) = read_symbol(element, id)?;
            let said = symbol.description.clone();
            let id = symbols.add(symbol);
            let Symbol { name, description, .. } = &symbols[id];
            if !agrees(&said, description) {
                return Err(element.reject(format!(
                    "`{name}` has another kind, type or shape in this scope; add a new symbol instead"
                )));
            }
            active.extend((is_active && description.can_be_active()).then_some(id));
        }
    }
    Ok(active)
}

/// A tool may leave out what is optional.
fn agrees(said: &Description, known: &Description) -> bool {
    (said.kind(), said.of, said.shape()) == (known.kind(), known.of, known.shape())
        && (said.spelling.is_empty() || said.spelling == known.spelling)
        && (said.bounds.is_empty() || said.bounds == known.bounds)
}

fn read_symbol(element: Element, scope: ScopeId) -> Result<(Symbol, bool), Rejection> {
    const TYPES: [&str; 8] = ["real", "integer", "complex", "bool", "char", "string", "opaque", "void"];
    let [name, kind, of, spelling, shape, is_active, is_pointer] =
        element.attributes(["symbol_id", "kind", "type", "feType", "shape", "active", "pointer"])?;
    let name = name.ok_or_else(|| element.reject("this `Symbol` has no `symbol_id`"))?;
    let (of, shape) = (of.as_deref().unwrap_or("real"), shape.as_deref().unwrap_or("scalar"));
    let bounds = element.children_named("DimensionBounds").map(|bounds| {
        let [lower, upper] = bounds.required(["lower", "upper"])?;
        Ok((bounds.number(&lower)?, bounds.number(&upper)?))
    });
    let description = Description {
        role: if kind.as_deref() == Some("subroutine") { Role::Procedure } else { Role::Variable },
        of: TYPES
            .into_iter()
            .find(|&known| known == of)
            .ok_or_else(|| element.reject(format!("XAIF has no type `{of}`")))?,
        spelling: spelling.unwrap_or_default().into_owned(),
        rank: SHAPES.iter().position(|&known| known == shape).unwrap_or(SHAPES.len()),
        bounds: bounds.collect::<Result<_, Rejection>>()?,
        is_pointer: element.truth(is_pointer, false)? || kind.as_deref() == Some("pointer"),
    };
    Ok((Symbol::new(name, scope, None, description), element.truth(is_active, true)?))
}

fn known_scope(scopes: &FxHashMap<u32, ScopeId>, element: Element, id: &str) -> Result<ScopeId, Rejection> {
    let scope = id.parse().ok().and_then(|number| scopes.get(&number));
    scope.copied().ok_or_else(|| element.reject(format!("the scope id `{id}` is unknown")))
}

impl<'x, L> Reader<'_, 'x, L> {
    /// The symbol that an element names.
    fn symbol(&self, element: Element) -> Result<SymbolId, Rejection> {
        let [name, scope] = element.required(["symbol_id", "scope_id"])?;
        let symbol = self.symbols.in_scope(known_scope(&self.scopes, element, &scope)?, &name);
        symbol.ok_or_else(|| {
            element.reject(format!("the symbol id `{name}` is unknown in scope {scope}; add it to that scope's table"))
        })
    }
}
