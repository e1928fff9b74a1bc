//! Writes pieces of XAIF, as an outside tool would.

use regex::Regex;

/// An exported document, and the scope of the routine that is edited: its first, unless [`Tool::enter`] says otherwise.
#[derive(Clone)]
pub struct Tool {
    pub text: String,
    scope: String,
}

impl Tool {
    pub fn new(text: String) -> Tool {
        let mut tool = Tool { text, scope: String::new() };
        tool.enter("[^\"]*");
        tool
    }

    pub fn enter(&mut self, routine: &str) {
        let graph = format!(r#"symbol_id="{routine}" scope_id="\d+" controlflowgraph_scope_id="(\d+)""#);
        self.scope = Regex::new(&graph).unwrap().captures(&self.text).unwrap()[1].to_owned();
    }

    /// The line of the statement with this index among those with this element.
    pub fn statement(&self, element: &str, index: usize) -> String {
        self.text.lines().filter(|line| line.starts_with(&format!("<xaif:{element} "))).nth(index).unwrap().to_owned()
    }

    pub fn replace(&mut self, old: &str, new: &str) -> &str {
        assert!(self.text.contains(old), "{old} is not in {}", self.text);
        self.text = self.text.replacen(old, new, 1);
        &self.text
    }

    pub fn insert_before(&mut self, assignment: usize, new: &str) -> &str {
        let old = self.statement("Assignment", assignment);
        self.replace(&old, &format!("{new}\n{old}"))
    }

    pub fn declare(&mut self, name: &str, attributes: &str) {
        let table = format!("<xaif:Scope vertex_id=\"{}\"><xaif:SymbolTable>", self.scope);
        self.replace(&table, &format!("{table}<xaif:Symbol symbol_id=\"{name}\" {attributes}/>"));
    }

    /// The content of a reference to `x` or `x[1]`.
    pub fn reference(&self, variable: &str) -> String {
        let (name, index) = variable.trim_end_matches(']').split_once('[').unwrap_or((variable, ""));
        let symbol = format!(r#"<xaif:SymbolReference vertex_id="1" symbol_id="{name}" scope_id="{}"/>"#, self.scope);
        if index.is_empty() {
            return symbol;
        }
        let index = self.element("IndexTriplet", &self.element("Index", &self.graph(index)));
        format!(r#"{symbol}<xaif:ArrayElementReference vertex_id="2">{index}</xaif:ArrayElementReference>"#)
    }

    /// An expression from its words in postfix order: numbers, variables, and intrinsics that end in `_scal`.
    pub fn graph(&self, postfix: &str) -> String {
        let (mut graph, mut stack) = (String::new(), Vec::new());
        for (id, word) in postfix.split(' ').enumerate() {
            let arity = word.matches("_scal").count();
            graph += &match word {
                _ if arity > 0 => format!(r#"<xaif:Intrinsic vertex_id="{id}" name="{word}"/>"#),
                _ if word.parse::<i64>().is_ok() => {
                    format!(r#"<xaif:Constant vertex_id="{id}" type="integer" value="{word}"/>"#)
                }
                _ if word.parse::<f64>().is_ok() => {
                    format!(r#"<xaif:Constant vertex_id="{id}" type="real" value="{word}"/>"#)
                }
                _ => format!(
                    r#"<xaif:VariableReference vertex_id="{id}">{}</xaif:VariableReference>"#,
                    self.reference(word)
                ),
            };
            for (position, source) in (1..).zip(stack.split_off(stack.len() - arity)) {
                graph += &format!(
                    r#"<xaif:ExpressionEdge edge_id="{source}" source="{source}" target="{id}" position="{position}"/>"#
                );
            }
            stack.push(id);
        }
        graph
    }

    pub fn assignment(&self, id: &str, target: &str, postfix: &str) -> String {
        let sides = self.element("AssignmentLHS", &self.reference(target))
            + &self.element("AssignmentRHS", &self.graph(postfix));
        format!(r#"<xaif:Assignment statement_id="{id}">{sides}</xaif:Assignment>"#)
    }

    /// Gives an exported assignment new sides.
    pub fn rewrite(&mut self, assignment: usize, target: &str, postfix: &str) -> &str {
        let old = self.statement("Assignment", assignment);
        self.replace(&old, &self.assignment(old.split('"').nth(1).unwrap(), target, postfix))
    }

    /// A `Sax` or a `Saxpy`, with a factor and a variable for each product.
    pub fn sum(&self, element: &str, target: &str, products: &[(&str, &str)]) -> String {
        let product = |(a, x): &(&str, &str)| {
            self.element("AX", &(self.element("A", &self.graph(a)) + &self.element("X", &self.reference(x))))
        };
        self.element(
            element,
            &(products.iter().map(product).collect::<String>() + &self.element("Y", &self.reference(target))),
        )
    }

    /// A `SetDeriv`, or one of its like.
    pub fn transfer(&self, element: &str, target: &str, source: &str) -> String {
        self.element(
            element,
            &(self.element("Tgt", &self.reference(target)) + &self.element("Src", &self.reference(source))),
        )
    }

    pub fn propagate_before(&mut self, assignment: usize, steps: &[String]) -> &str {
        self.insert_before(assignment, &self.element("DerivativePropagator", &steps.concat()))
    }

    pub fn element(&self, name: &str, content: &str) -> String {
        format!("<xaif:{name}>{content}</xaif:{name}>")
    }
}
