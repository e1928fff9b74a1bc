//! The call graph and the flow graphs of programs, as shapes with text and arrows between them.

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use rwc_matcher::term::{Span, Tree};

use super::program::{Content, Program, Routine, Sort};
use super::symbols::SymbolId;
use crate::spelled_name;

#[derive(Default)]
pub struct Diagram {
    pub figures: Vec<Figure>,
    pub arrows: Vec<Arrow>,
}

pub struct Figure {
    pub outline: Outline,
    /// As the source has them.
    pub lines: Vec<Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outline {
    Box,
    Decision,
    /// Where a routine starts or ends, or a routine that is defined elsewhere.
    Round,
    /// Where paths meet.
    Point,
}

/// Between the figures with these indices.
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub label: Vec<u8>,
}

/// The routines of one file, and whom they call. It outlives the file's tree.
pub struct Calls(Vec<Caller>);

struct Caller {
    name: String,
    /// Each is the index of one of the file's own routines, or else a name.
    callees: Vec<Result<usize, String>>,
}

impl Program<'_> {
    pub fn calls(&self) -> Calls {
        let (definitions, name) = (self.definitions(), |symbol: SymbolId| self.symbols[symbol].name.to_string());
        let caller = |routine: &Routine| Caller {
            name: name(routine.symbol),
            callees: routine.callees.iter().map(|&callee| definitions[callee.0].ok_or_else(|| name(callee))).collect(),
        };
        Calls(self.routines.iter().map(caller).collect())
    }
}

impl Calls {
    pub fn routine_names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|caller| &*caller.name)
    }
}

impl Diagram {
    /// A call leads to the routine of its own file, or else to each routine of that name.
    pub fn of_calls(files: &[Calls]) -> Diagram {
        let (mut diagram, mut by_name) = (Diagram::default(), FxHashMap::<_, Vec<_>>::default());
        for name in files.iter().flat_map(Calls::routine_names) {
            by_name.entry(name).or_default().push(diagram.add(Outline::Box, vec![name.into()]));
        }
        let mut first = 0;
        for Calls(callers) in files {
            for (from, callee) in (first..)
                .zip(callers)
                .flat_map(|(from, caller)| caller.callees.iter().map(move |callee| (from, callee)))
            {
                let targets = match callee {
                    Ok(index) => &vec![first + index],
                    Err(name) => by_name
                        .entry(name)
                        .or_insert_with(|| vec![diagram.add(Outline::Round, vec![name.clone().into()])]),
                };
                diagram.arrows.extend(targets.iter().map(|&to| Arrow { from, to, label: Vec::new() }));
            }
            first += callers.len();
        }
        diagram
    }

    /// Adds the flow graph of each routine with this canonical name.
    pub fn add_flow(&mut self, tree: &Tree, program: &Program, name: &[u8]) {
        for routine in program.routines.iter().filter(|routine| program.symbols[routine.symbol].name.as_bytes() == name)
        {
            let (first, vertices) = (self.figures.len(), &routine.flow.vertices);
            let title = program.symbols[routine.symbol].origin.filter(|&origin| origin != routine.node);
            for vertex in vertices {
                match (vertex.sort, &vertex.content) {
                    (Sort::Entry, _) => {
                        self.add(Outline::Round, vec![title.map_or(name, |title| spelled_name(tree, title)).into()])
                    }
                    (Sort::Exit, _) => self.add(Outline::Round, vec!["exit".into()]),
                    (_, Content::Block(block)) => self
                        .add(Outline::Box, block.nodes.iter().map(|&node| first_line(tree, tree.span(node))).collect()),
                    (_, Content::Header(_)) => self.add(Outline::Decision, vec![first_line(tree, vertex.caption)]),
                    _ if vertex.caption.is_empty() => self.add(Outline::Point, Vec::new()),
                    _ => self.add(Outline::Box, vec![first_line(tree, vertex.caption)]),
                };
            }
            for edge in &routine.flow.edges {
                let label = match (edge.caption, &vertices[edge.source as usize].content) {
                    (Some(case), _) => first_line(tree, case),
                    (None, Content::Header(_)) => if edge.value.is_some() { "yes" } else { "no" }.into(),
                    (None, _) => Vec::new(),
                };
                self.arrows.push(Arrow { from: first + edge.source as usize, to: first + edge.target as usize, label });
            }
        }
    }

    fn add(&mut self, outline: Outline, lines: Vec<Vec<u8>>) -> usize {
        self.figures.push(Figure { outline, lines });
        self.figures.len() - 1
    }
}

/// It ends in dots if more code follows.
fn first_line(tree: &Tree, span: Span) -> Vec<u8> {
    let mut end = span.end;
    for comment in tree.trivia_in(span).iter().rev() {
        if tree.source()[Span::new(comment.span.end.min(end), end)].trim_ascii().is_empty() {
            end = comment.span.start;
        }
    }
    let mut lines = tree.source()[Span::new(span.start, end)].trim_ascii().lines();
    let first = lines.next().unwrap_or_default().trim_ascii();
    [first, if lines.next().is_some() { b" ..." } else { b"" }].concat()
}
