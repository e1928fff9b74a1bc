//! Prints a program as XAIF, with one statement a line.

use std::slice::Iter;

use quick_xml::escape::escape;
use rwc_matcher::lines::Lines;
use rwc_matcher::term::NodeId;
use rwc_matcher::{Document, ensure_sufficient_stack};

use super::program::{Action, Assignment, Block, Content, Head, Header, Part, Program, Routine, STATEMENT_PREFIX};
use super::symbols::{ScopeId, Symbol, SymbolId, Symbols};
use crate::identity::{Stamp, VERSION};

const OPENING: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>
<xaif:CallGraph xmlns:xaif=\"http://www.mcs.anl.gov/XAIF\" xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\" \
xsi:schemaLocation=\"http://www.mcs.anl.gov/XAIF xaif.xsd\" program_name=\"source\" prefix=\"ad_\">\n";

/// Key 0 stands for "nothing is known", and is the default of each reference.
const ANALYSES: &str = "<xaif:AliasSetMap><xaif:AliasSet key=\"0\"/></xaif:AliasSetMap>
<xaif:DUUDSetMap><xaif:StmtIdSet key=\"0\"/></xaif:DUUDSetMap>
<xaif:DOSetMap><xaif:StmtIdSet key=\"0\"/></xaif:DOSetMap>\n";

pub fn export(document: &Document, program: &Program) -> String {
    let (lines, symbols) = (&document.analysis::<Lines>(), &program.symbols);
    let mut writer = Writer { document, symbols, lines, out: OPENING.to_owned() };
    writer.scopes();
    writer.out += ANALYSES;
    program.routines.iter().for_each(|routine| writer.routine(routine));
    let definitions = program.definitions();
    let calls = program.routines.iter().flat_map(|caller| {
        caller.callees.iter().filter_map(|callee| Some((caller.node, program.routines[definitions[callee.0]?].node)))
    });
    for (index, (caller, callee)) in calls.enumerate() {
        writer.edge("CallGraphEdge", index, caller.0, callee.0).empty().line();
    }
    writer.end("CallGraph").line();
    writer.out
}

/// Scopes are numbered from 1 in XAIF, and no scope is the first node.
pub fn scope_number(symbols: &Symbols, scope: ScopeId) -> u32 {
    if scope == Symbols::FILE { 1 } else { symbols[scope].node.0 + 1 }
}

struct Writer<'w, 'a> {
    document: &'w Document<'a>,
    symbols: &'w Symbols<'w>,
    lines: &'w Lines,
    out: String,
}

type Parts<'p> = Iter<'p, Part<'p>>;

impl Writer<'_, '_> {
    /// An engine keeps the annotation of a scope, and so the stamp goes there.
    fn scopes(&mut self) {
        let (symbols, Stamp { language, fingerprint }) = (self.symbols, Stamp::of(self.document));
        let in_order = || (0..1).chain((1..symbols.scopes.len()).rev()).map(ScopeId);
        self.start("ScopeHierarchy").open().line();
        for scope in in_order() {
            self.start("Scope").number("vertex_id", scope_number(symbols, scope));
            if scope == Symbols::FILE {
                self.word("annotation", &format!("{STATEMENT_PREFIX} {VERSION} {language} {fingerprint}"));
            }
            self.open().start("SymbolTable").open().line();
            symbols[scope].symbols.iter().for_each(|&symbol| self.symbol(&symbols[symbol]));
            self.end("SymbolTable").end("Scope").line();
        }
        for (index, (scope, parent)) in in_order().filter_map(|scope| Some((scope, symbols[scope].parent?))).enumerate()
        {
            self.edge("ScopeEdge", index, scope_number(symbols, scope), scope_number(symbols, parent)).empty().line();
        }
        self.end("ScopeHierarchy").line();
    }

    fn symbol(&mut self, Symbol { name, description, .. }: &Symbol) {
        self.start("Symbol").text("symbol_id", name).word("kind", description.kind()).word("type", description.of);
        self.optional_text("feType", &description.spelling).word("shape", description.shape());
        self.word("active", if description.can_be_active() { "true" } else { "false" });
        if description.is_pointer {
            self.word("pointer", "true");
        }
        if description.bounds.is_empty() || description.shape() == "void" {
            return self.empty().line();
        }
        self.open();
        for &(lower, upper) in &description.bounds {
            self.start("DimensionBounds").number("lower", lower).number("upper", upper).empty();
        }
        self.end("Symbol").line();
    }

    fn routine(&mut self, Routine { node, symbol, scope, parameters, flow, .. }: &Routine) {
        let scope = scope_number(self.symbols, *scope);
        self.start("ControlFlowGraph")
            .number("vertex_id", node.0)
            .name(*symbol)
            .number("controlflowgraph_scope_id", scope);
        self.word("structured", if flow.has_jumps { "false" } else { "true" }).open().line();
        self.start("ArgumentList").open();
        for (index, symbol) in parameters.iter().enumerate().filter_map(|(index, &(_, symbol))| Some((index, symbol?)))
        {
            self.start("ArgumentSymbolReference").number("position", index + 1).name(symbol).empty();
        }
        self.end("ArgumentList").line();
        for (index, vertex) in flow.vertices.iter().enumerate() {
            self.start(vertex.sort.name()).number("vertex_id", index);
            match &vertex.content {
                Content::Nothing => self.empty(),
                Content::Header(header) => {
                    self.position(vertex.caption.start).header(index, header).end(vertex.sort.name())
                }
                Content::Block(block) => self.block(block).end(vertex.sort.name()),
            }
            .line();
        }
        for (index, edge) in flow.edges.iter().enumerate() {
            self.edge("ControlFlowEdge", index, edge.source, edge.target);
            if let Some(value) = edge.value {
                self.word("has_condition_value", "true").number("condition_value", value);
            }
            self.empty().line();
        }
        self.end("ControlFlowGraph").line();
    }

    fn header(&mut self, vertex: usize, Header { initialization, condition, update }: &Header) -> &mut Self {
        let step = |this: &mut Self, element: &str, assignment: &Option<Assignment>| {
            if let Some(assignment) = assignment {
                this.start(element)
                    .word("statement_id", &format!("{element}{vertex}"))
                    .assignment(assignment)
                    .end(element);
            }
        };
        step(self.open(), "Initialization", initialization);
        condition.iter().for_each(|condition| self.graph("Condition", &mut condition.iter()));
        step(self, "Update", update);
        self
    }

    fn block(&mut self, block: &Block) -> &mut Self {
        let (tree, scope) = (self.document.tree(), scope_number(self.symbols, block.scope));
        self.number("scope_id", scope).open().line();
        for (&node, action) in block.nodes.iter().zip(&block.actions) {
            let start = tree.span(node).start;
            match action {
                Action::Assign(assignment) => {
                    self.statement("Assignment", node).position(start).assignment(assignment).end("Assignment")
                }
                Action::Call(call) => {
                    self.statement("SubroutineCall", node).position(start).subroutine_call(&mut call.iter())
                }
                Action::Marker => {
                    let kind = self.document.terms.signature().name(tree.kind(node));
                    let annotation = format!("{kind}, line {}", self.lines.line_of(start));
                    self.statement("Marker", node).text("annotation", &annotation).empty()
                }
            }
            .line();
        }
        self
    }

    fn assignment(&mut self, Assignment { target, value }: &Assignment) -> &mut Self {
        self.open().start("AssignmentLHS").reference(&target[0], &mut target[1..].iter()).end("AssignmentLHS");
        self.graph("AssignmentRHS", &mut value.iter());
        self
    }

    fn subroutine_call(&mut self, parts: &mut Parts) -> &mut Self {
        let Some(&Part { head: Head::Call(callee), operands, .. }) = parts.next() else { return self };
        self.name(callee).number("formalArgCount", operands).open();
        for position in 1..=operands {
            self.start("Argument").number("position", position).open().vertex(parts, &mut 0);
            self.end("Argument");
        }
        self.end("SubroutineCall")
    }

    /// The next expression, inside an element of this name.
    fn graph(&mut self, element: &str, parts: &mut Parts) {
        self.start(element).open().vertex(parts, &mut 0);
        self.end(element);
    }

    /// The next part and its operands. `count` is that of the graph's vertices so far, and so the last id.
    fn vertex(&mut self, parts: &mut Parts, count: &mut usize) {
        let Some(part) = parts.next() else { return };
        *count += 1;
        let id = *count;
        match &part.head {
            Head::Variable(_) | Head::Derivative(_) => {
                self.start("VariableReference").number("vertex_id", id).reference(part, parts).end("VariableReference");
            }
            Head::Constant(constant) => {
                self.start("Constant").number("vertex_id", id).word("type", constant.of);
                self.optional_text("feType", &constant.front_end_type).text("value", &constant.value).empty();
            }
            Head::Call(function) => {
                self.start("FunctionCall").number("vertex_id", id).name(*function).open();
                for _ in 0..part.operands {
                    let Some(argument) = parts.next() else { break };
                    self.start("Argument").reference(argument, parts).end("Argument");
                }
                self.end("FunctionCall");
            }
            Head::Operation(operation) => {
                let element = if operation.is_boolean() { "BooleanOperation" } else { "Intrinsic" };
                let notes: Vec<_> =
                    operation.function_name().into_iter().chain(part.is_enclosed.then_some(Part::ENCLOSED)).collect();
                self.start(element).number("vertex_id", id).word("name", operation.name);
                self.optional_text("annotation", &notes.join(" ")).empty();
                for position in 1..=part.operands {
                    let operand = *count + 1;
                    ensure_sufficient_stack(|| self.vertex(parts, count));
                    self.edge("ExpressionEdge", operand - 2, operand, id).number("position", position).empty();
                }
            }
            Head::Section | Head::Absent => {}
        }
    }

    /// Completes a start tag, and writes the content of a reference to a variable.
    fn reference(&mut self, variable: &Part, parts: &mut Parts) -> &mut Self {
        let Head::Variable(symbol) = variable.head else { return self };
        self.open().start("SymbolReference").word("vertex_id", "1").name(symbol).empty();
        if variable.operands == 0 {
            return self;
        }
        self.start("ArrayElementReference").word("vertex_id", "2").open();
        (0..variable.operands).for_each(|_| self.subscript(parts));
        self.end("ArrayElementReference").edge("VariableReferenceEdge", 0, 1, 2).empty()
    }

    /// A section whose last index is left out has an empty `Bound`, or it would be one element.
    fn subscript(&mut self, parts: &mut Parts) {
        let starts_with = |parts: &Parts, head| parts.as_slice().first().is_some_and(|part| part.head == head);
        self.start("IndexTriplet").open();
        if starts_with(parts, Head::Section) {
            parts.next();
            for element in ["Index", "Bound", "Stride"] {
                match starts_with(parts, Head::Absent) && element != "Bound" {
                    true => _ = parts.next(),
                    false => self.graph(element, parts),
                }
            }
        } else {
            self.graph("Index", parts);
        }
        self.end("IndexTriplet");
    }

    fn statement(&mut self, element: &str, node: NodeId) -> &mut Self {
        self.start(element).put([" statement_id=\"", STATEMENT_PREFIX, itoa::Buffer::new().format(node.0), "\""])
    }

    fn position(&mut self, offset: u32) -> &mut Self {
        let line = self.lines.line_of(offset);
        self.number("lineNumber", line)
    }

    fn name(&mut self, symbol: SymbolId) -> &mut Self {
        let (symbols, symbol) = (self.symbols, &self.symbols[symbol]);
        self.text("symbol_id", &symbol.name).number("scope_id", scope_number(symbols, symbol.scope))
    }

    fn edge<N: itoa::Integer>(&mut self, element: &str, index: usize, source: N, target: N) -> &mut Self {
        self.start(element).number("edge_id", index + 1).number("source", source).number("target", target)
    }

    fn start(&mut self, element: &str) -> &mut Self {
        self.put(["<xaif:", element])
    }

    fn number(&mut self, attribute: &str, value: impl itoa::Integer) -> &mut Self {
        self.word(attribute, itoa::Buffer::new().format(value))
    }

    fn optional_text(&mut self, attribute: &str, value: &str) -> &mut Self {
        if value.is_empty() { self } else { self.text(attribute, value) }
    }

    fn text(&mut self, attribute: &str, value: &str) -> &mut Self {
        self.word(attribute, &escape(value))
    }

    /// For a value that needs no escapes.
    fn word(&mut self, attribute: &str, value: &str) -> &mut Self {
        self.put([" ", attribute, "=\"", value, "\""])
    }

    fn open(&mut self) -> &mut Self {
        self.put([">"])
    }

    fn empty(&mut self) -> &mut Self {
        self.put(["/>"])
    }

    fn end(&mut self, element: &str) -> &mut Self {
        self.put(["</xaif:", element, ">"])
    }

    fn line(&mut self) {
        self.out.push('\n');
    }

    #[inline]
    fn put<const N: usize>(&mut self, pieces: [&str; N]) -> &mut Self {
        self.out.extend(pieces);
        self
    }
}
