//! The traits of a language that work on a parsed [`Document`], and [`Bridge`], which combines them with [`Syntax`].

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::document::Document;
use super::edit::{Edit, FullParseRequired, Printed};
use super::flow::FlowGraph;
use super::parser::Syntax;
use super::project::ProjectContext;
use crate::ir::NodeCondition;
use crate::ir::pragma::Pragmas;
use crate::syntax::symbols::{Name, NameReference, NameRole, NewNameBinding, PastedName, SymbolScope};
use crate::syntax::term::{Cursor, MacroRole, NodeId, Span, Term, TypeNameAssumption};

/// From terms back to text.
pub trait Printing {
    /// Turns edits, which are ordered outermost first, into patches that keep the promises of a rewrite.
    fn print(&self, document: &mut Document<'_>, edits: &[Edit<'_>]) -> Result<Printed, FullParseRequired>;

    /// The text of one term on its own.
    fn text(&self, document: &mut Document<'_>, term: Term) -> Vec<u8>;
}

/// What one argument of a call stands for once the preprocessor has run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arguments {
    One,
    /// A macro's variable arguments, for a callee that is not known to take any number.
    AsManyAsNeeded,
    Several,
}

/// What the positions in an argument list stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Parameters {
    /// The keyword for each position, or an empty name if that is not known. An argument with another keyword is a
    /// specifier, which has no position.
    Named(Vec<Name>),
    /// The arguments are text, as those of a macro are, so a keyword identifies nothing.
    Textual,
}

/// What the code means.
pub trait Semantics {
    /// The same bridge with other pragmas, if the language has any.
    fn with_pragmas(&self, _pragmas: Pragmas) -> Option<Arc<dyn Bridge>> {
        None
    }

    /// The project's files that the compiler reads for this one, each after those that it needs itself.
    fn dependencies(&self, _path: &Path, _surroundings: &dyn ProjectContext) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether the declarations of the file or its headers contradict what the parser took a name for.
    fn is_wrong(&self, _document: &Document<'_>, _guess: TypeNameAssumption) -> bool {
        false
    }

    /// The role of the macro whose name is at `name`, one of the tree's macro candidates.
    fn find_macro_role(&self, _document: &Document<'_>, _name: Span) -> Option<MacroRole> {
        None
    }

    /// False for a node that only looks like code, such as an argument that a macro pastes. No rule is tried there.
    fn is_code(&self, _document: &Document<'_>, _node: NodeId) -> bool {
        true
    }

    fn arguments_in(&self, _document: &Document<'_>, _argument: NodeId) -> Arguments {
        Arguments::One
    }

    /// Whether a result shows that its rule is about other code, of which `node` only has the shape. The match is
    /// then none: a rule that turns `f(x)` into a sum is not about Fortran's `call f(x)`.
    fn is_lookalike(&self, _document: &Document<'_>, _node: NodeId, _result: &[Term]) -> bool {
        false
    }

    /// Whether `node` satisfies the condition of a [resolution](Syntax::get_resolution), or why that is not known.
    fn check_condition(
        &self,
        _document: &Document<'_>,
        _node: Term,
        _condition: NodeCondition,
    ) -> Result<bool, String> {
        Ok(true)
    }

    /// The parameters of the argument list `list`, or why they are not known. The names in generated code are resolved
    /// at `site`.
    fn find_parameters(&self, _document: &Document<'_>, _site: NodeId, _list: &Cursor) -> Result<Parameters, String> {
        Ok(Parameters::Textual)
    }

    /// The symbol to which the name token `name` refers. It determines which renames are applied atomically.
    fn resolve_name(&self, _document: &Document<'_>, _name: NodeId) -> NameReference {
        NameReference { scope: SymbolScope::File, role: NameRole::Use }
    }

    /// What `name`, a use of a symbol that other files can refer to, would refer to if it were spelled `new_name`.
    fn resolve_new_name(&self, _document: &Document<'_>, _name: NodeId, _new_name: &[u8]) -> NewNameBinding {
        NewNameBinding::Shared
    }

    /// The identifiers that the macro uses of the document form by token pasting.
    fn list_pasted_names(&self, _document: &Document<'_>) -> Vec<PastedName> {
        Vec::new()
    }

    /// Whether `name` is the name in the definition of a macro without parameters.
    fn defines_object_macro(&self, _document: &Document<'_>, _name: NodeId) -> bool {
        false
    }

    /// Whether the compiler or its library provides the external symbol `name` to a program that does not define it.
    fn is_library_symbol(&self, _name: &[u8]) -> bool {
        false
    }

    /// Whether the language has control flow.
    fn has_flow(&self) -> bool {
        false
    }

    /// The flow of the innermost routine that holds `node`, or is `node`.
    fn flow(&self, _document: &Document<'_>, _node: NodeId) -> Option<Rc<FlowGraph>> {
        None
    }

    /// The terms that macro uses and include lines in `code` add to it, each with the source node that hides it. An
    /// expansion that lacks one of `required_names` may be omitted.
    fn list_hidden_terms(
        &self,
        _document: &mut Document<'_>,
        _code: NodeId,
        _required_names: &[Box<[u8]>],
    ) -> Vec<(NodeId, Term)> {
        Vec::new()
    }

    /// Whether it is certain that this identifier of a pragma names no variable. All sections are parsed.
    fn is_no_variable(&self, _document: &Document<'_>, _name: NodeId) -> bool {
        false
    }

    /// Whether this code under a pragma may be a declaration.
    fn may_declare(&self, _document: &Document<'_>, _code: NodeId) -> bool {
        true
    }

    /// Whether a name that does not occur in the file means something at `node`: a keyword, or a header's name.
    /// It must be false where that is undecided, because callers search for a name for which it is false.
    fn is_visible(&self, _document: &Document<'_>, _node: NodeId, _name: &[u8]) -> bool {
        false
    }
}

pub trait Bridge: Syntax + Printing + Semantics {}

impl<T: Syntax + Printing + Semantics> Bridge for T {}
