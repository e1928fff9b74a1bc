//! Expression graphs, whose vertices and edges may come in any order, as trees.

use std::borrow::Cow;

use rwc_matcher::ensure_sufficient_stack;
use smallvec::SmallVec;

use super::Reader;
use super::xml::Element;
use crate::Rejection;
use crate::xaif::program::{Constant, Expression, Head, Part};
use crate::xaif::vocabulary::{Operation, Vocabulary};

/// A vertex may be an operand several times, and is then written as often. This limits the growth.
const MOST_USES_OF_A_VERTEX: usize = 64;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    target: usize,
    position: i64,
    source: usize,
}

impl<'x, L: Vocabulary> Reader<'_, 'x, L> {
    pub fn expression(&self, graph: Element<'x>) -> Result<Expression<'x>, Rejection> {
        let mut parts = Expression::new();
        self.graph(graph, &mut parts).map(|()| parts)
    }

    pub fn graph(&self, graph: Element<'x>, parts: &mut Expression<'x>) -> Result<(), Rejection> {
        let (edges, vertices): (SmallVec<[_; 8]>, SmallVec<[_; 8]>) =
            graph.children().partition(|child| child.name() == "ExpressionEdge");
        if let ([], &[only]) = (&edges[..], &vertices[..]) {
            return self.vertex(only, 0, parts);
        }
        let edges = resolved(&edges, &vertices)?;
        let mut is_operand = SmallVec::<[_; 16]>::from_elem(false, vertices.len());
        edges.iter().for_each(|edge| is_operand[edge.source] = true);
        let mut pending: SmallVec<[_; 8]> = (0..vertices.len()).filter(|&vertex| !is_operand[vertex]).collect();
        if pending.len() != 1 {
            return Err(
                graph.reject(format!("this expression has {} results; its edges must lead to one", pending.len()))
            );
        }
        let limit = parts.len() + MOST_USES_OF_A_VERTEX * graph.size();
        while let Some(vertex) = pending.pop() {
            let incoming = &edges[edges.partition_point(|edge| edge.target < vertex)
                ..edges.partition_point(|edge| edge.target <= vertex)];
            if parts.len() > limit {
                return Err(
                    graph.reject("this expression has a cycle, or shares too much to be written; use temporaries")
                );
            } else if incoming.windows(2).any(|pair| pair[0].position == pair[1].position) {
                return Err(vertices[vertex].reject("two of its operands have the same position"));
            }
            self.vertex(vertices[vertex], incoming.len(), parts)?;
            pending.extend(incoming.iter().rev().map(|edge| edge.source));
        }
        Ok(())
    }

    fn vertex(&self, vertex: Element<'x>, operands: usize, parts: &mut Expression<'x>) -> Result<(), Rejection> {
        match vertex.name() {
            "Intrinsic" | "BooleanOperation" => parts.push(operation::<L>(vertex, operands)?),
            name if operands > 0 => return Err(vertex.reject(format!("no edge can lead into a `{name}`"))),
            "VariableReference" => self.reference(vertex, parts)?,
            "Constant" => parts.push(Part::new(Head::Constant(constant(vertex)?), 0)),
            "FunctionCall" => {
                parts.push(Part::new(Head::Call(self.symbol(vertex)?), vertex.children().count()));
                vertex.children().try_for_each(|argument| self.reference(argument, parts))?;
            }
            _ => return Err(vertex.unexpected()),
        }
        Ok(())
    }

    pub fn reference(&self, reference: Element<'x>, parts: &mut Expression<'x>) -> Result<(), Rejection> {
        let (mut symbol, mut subscripts) = (None, None);
        for child in reference.children() {
            match child.name() {
                "SymbolReference" if symbol.is_none() => symbol = Some(self.symbol(child)?),
                "ArrayElementReference" if subscripts.is_none() => subscripts = Some(child),
                "VariableReferenceEdge" => {}
                _ => return Err(child.unexpected()),
            }
        }
        let symbol = symbol.ok_or_else(|| reference.reject("this reference has no `SymbolReference`"))?;
        let [is_derivative] = reference.attributes(["deriv"])?;
        let head =
            if reference.truth(is_derivative, false)? { Head::Derivative(symbol) } else { Head::Variable(symbol) };
        let subscripts = || subscripts.into_iter().flat_map(Element::children);
        parts.push(Part::new(head, subscripts().count()));
        subscripts().try_for_each(|triplet| ensure_sufficient_stack(|| self.subscript(triplet, parts)))
    }

    fn subscript(&self, triplet: Element<'x>, parts: &mut Expression<'x>) -> Result<(), Rejection> {
        let limits = ["Index", "Bound", "Stride"].map(|name| triplet.children_named(name).next());
        if let [Some(index), None, None] = limits {
            return self.graph(index, parts);
        }
        parts.push(Part::new(Head::Section, 3));
        for limit in limits {
            match limit.filter(|limit| limit.size() > 1) {
                Some(limit) => self.graph(limit, parts)?,
                None => parts.push(Part::new(Head::Absent, 0)),
            }
        }
        Ok(())
    }
}

/// The edges between the indices of the vertices, sorted.
fn resolved(edges: &[Element], vertices: &[Element]) -> Result<SmallVec<[Edge; 8]>, Rejection> {
    let mut ids = SmallVec::<[(Cow<str>, usize); 8]>::new();
    for (index, vertex) in vertices.iter().enumerate() {
        let [id] = vertex.attributes(["vertex_id"])?;
        ids.push((id.unwrap_or("1".into()), index));
    }
    ids.sort_unstable();
    if let Some([_, (id, index)]) = ids.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(vertices[*index].reject(format!("the vertex id `{id}` is used twice in this expression")));
    }
    let mut resolved = SmallVec::<[Edge; 8]>::new();
    for edge in edges {
        let [source, target, position] = edge.required(["source", "target", "position"])?;
        let index = |id: &str| match ids.binary_search_by(|(other, _)| (**other).cmp(id)) {
            Ok(found) => Ok(ids[found].1),
            Err(_) => Err(edge.reject(format!("the vertex id `{id}` is unknown in this expression"))),
        };
        resolved.push(Edge { target: index(&target)?, position: edge.number(&position)?, source: index(&source)? });
    }
    resolved.sort_unstable();
    Ok(resolved)
}

fn operation<L: Vocabulary>(vertex: Element, operands: usize) -> Result<Part<'static>, Rejection> {
    let [name, annotation] = vertex.attributes(["name", "annotation"])?.map(Option::unwrap_or_default);
    let is_noted = |word: &str| annotation.split(' ').any(|note| note == word);
    let mut forms = Operation::all::<L>().filter(|operation| operation.name == name);
    let usual =
        forms.next().ok_or_else(|| vertex.reject(format!("the operation `{name}` is unknown in this language")))?;
    let noted =
        (!annotation.is_empty()).then(|| forms.find(|operation| operation.function_name().is_some_and(is_noted)));
    if usual.arity != operands {
        return Err(vertex.reject(format!("`{name}` takes {} operands, and has {operands}", usual.arity)));
    }
    Ok(Part {
        head: Head::Operation(noted.flatten().unwrap_or(usual)),
        operands,
        is_enclosed: is_noted(Part::ENCLOSED),
    })
}

fn constant(vertex: Element) -> Result<Constant, Rejection> {
    let [of, value, front_end_type] = vertex.attributes(["type", "value", "feType"])?.map(Option::unwrap_or_default);
    let (of, value) = match (&*of, &*value) {
        ("integer", _) => vertex.number::<i128>(&value).map(|_| ("integer", value))?,
        ("real" | "double", digits) if digits.ends_with(|c: char| c.is_ascii_digit() || c == '.') => {
            let value: Cow<str> =
                if digits.contains(['d', 'D']) { digits.replace(['d', 'D'], "e").into() } else { value };
            vertex.number::<f64>(&value).map(|_| ("real", value))?
        }
        ("bool", _) => ("bool", if vertex.truth(Some(value), false)? { "true" } else { "false" }.into()),
        ("string", _) => ("string", value),
        ("char", _) => ("char", value),
        _ => return Err(vertex.reject(format!("`{value}` is no constant of the type `{of}`"))),
    };
    Ok(Constant { of, value, front_end_type })
}
