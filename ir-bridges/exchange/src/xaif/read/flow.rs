//! Checks that a routine has the arguments, vertices, headers and edges that were exported.

use super::xml::Element;
use super::{Reader, RevisedRoutine};
use crate::Rejection;
use crate::xaif::program::{Content, Header, Routine, Sort};
use crate::xaif::vocabulary::Vocabulary;

impl<'x, L: Vocabulary> Reader<'_, 'x, L> {
    pub fn routine(&self, graph: Element<'x>, routine: &Routine<'x>) -> Result<RevisedRoutine<'x>, Rejection> {
        let (name, vertices) = (&self.symbols[routine.symbol].name, &routine.flow.vertices);
        let changed = |at: Element, how: &str| {
            at.reject(format!(
                "the control flow of `{name}` has changed: {how}; only the statements in basic blocks can"
            ))
        };
        if self.symbol(graph)? != routine.symbol {
            return Err(graph.reject(format!("this is the graph of `{name}`, which cannot be renamed")));
        }
        let (mut statements, mut edges): (Vec<_>, _) = (vertices.iter().map(|_| None).collect(), Vec::new());
        for element in graph.children() {
            match element.name() {
                "ModLocal" | "Mod" | "ReadLocal" | "Read" | "OnEntry" => {}
                "ArgumentList" => self.check_arguments(element, routine)?,
                "ControlFlowEdge" => edges.push(edge(element)?.ok_or_else(|| changed(element, "this edge is new"))?),
                sort => {
                    let [id] = element.required(["vertex_id"])?;
                    let is_known = |&index: &usize| {
                        let is_of_sort = |own: Sort| own.name() == sort || (own, sort) == (Sort::Branch, "If");
                        vertices.get(index).is_some_and(|vertex| is_of_sort(vertex.sort)) && statements[index].is_none()
                    };
                    let index = id.parse().ok().filter(is_known);
                    let index =
                        index.ok_or_else(|| changed(element, &format!("this `{sort}`, with the id `{id}`, is new")))?;
                    statements[index] = Some(match &vertices[index].content {
                        Content::Block(block) => self.block(element, block)?,
                        Content::Header(header) if self.header(element)? != **header => {
                            return Err(changed(element, &format!("the header of this `{sort}` differs")));
                        }
                        _ => Vec::new(),
                    });
                }
            }
        }
        if let Some(index) = statements.iter().position(Option::is_none) {
            return Err(changed(
                graph,
                &format!("the `{}` with the id `{index}` is missing", vertices[index].sort.name()),
            ));
        }
        let mut exported: Vec<_> =
            routine.flow.edges.iter().map(|edge| (edge.source, edge.target, edge.value)).collect();
        exported.sort_unstable();
        edges.sort_unstable();
        if edges != exported {
            let lacks = |list: &[_], edge: &&(u32, u32, _)| list.binary_search(*edge).is_err();
            let odd = edges
                .iter()
                .find(|edge| lacks(&exported, edge))
                .or_else(|| exported.iter().find(|edge| lacks(&edges, edge)));
            let how = odd.map_or("an edge is repeated".into(), |(from, to, _)| {
                format!("the edge from `{from}` to `{to}` differs")
            });
            return Err(changed(graph, &how));
        }
        let [is_active] = graph.attributes(["active"])?;
        Ok(RevisedRoutine {
            is_active: graph.truth(is_active, true)?,
            statements: statements.into_iter().flatten().collect(),
        })
    }

    fn check_arguments(&self, list: Element, routine: &Routine) -> Result<(), Rejection> {
        let said = list
            .children()
            .map(|argument| Ok((argument.number(&argument.required(["position"])?[0])?, self.symbol(argument)?)));
        let mut said: Vec<(usize, _)> = said.collect::<Result<_, Rejection>>()?;
        said.sort_unstable();
        let exported =
            routine.parameters.iter().enumerate().filter_map(|(index, &(_, symbol))| Some((index + 1, symbol?)));
        if exported.eq(said) { Ok(()) } else { Err(list.reject("the arguments of a routine cannot be changed")) }
    }

    fn header(&self, vertex: Element<'x>) -> Result<Header<'x>, Rejection> {
        let mut header = Header::default();
        for part in vertex.children() {
            match part.name() {
                "Initialization" => header.initialization = Some(self.assignment(part)?),
                "Condition" => header.condition = Some(self.expression(part)?),
                "Update" => header.update = Some(self.assignment(part)?),
                _ => return Err(part.unexpected()),
            }
        }
        Ok(header)
    }
}

/// `None` if one of its ends is no id of ours.
fn edge(element: Element) -> Result<Option<(u32, u32, Option<i128>)>, Rejection> {
    let [source, target, has_value, value] =
        element.attributes(["source", "target", "has_condition_value", "condition_value"])?;
    let value =
        element.truth(has_value, false)?.then(|| element.number(value.as_deref().unwrap_or("1"))).transpose()?;
    let [source, target] = [source, target].map(|id| id?.parse().ok());
    Ok(source.zip(target).map(|(source, target)| (source, target, value)))
}
