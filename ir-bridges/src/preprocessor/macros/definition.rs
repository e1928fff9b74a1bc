//! One `#define`, parsed as code of the host language.

use rwc_matcher::term::{Kind, NodeId, Span, Tree};

use crate::kinds::{MACRO_DEFINITION, MACRO_PARAMETERS};
use crate::preprocessor::HostLanguage;

/// The definition of a macro, parsed on its own.
pub struct Expansion {
    pub tree: Tree,
    /// The canonical names of the parameters. `None` for an object-like macro.
    pub parameters: Option<Vec<Vec<u8>>>,
    pub body: Vec<NodeId>,
}

impl Expansion {
    pub(in crate::preprocessor) fn parse(language: &'static dyn HostLanguage, directive: &[u8]) -> Option<Expansion> {
        let tree = language.parse_definition(directive)?;
        let definition = tree.child(tree.root(), 0).filter(|&item| tree.kind(item) == MACRO_DEFINITION)?;
        let children = tree.children(definition);
        let [_name, parameter_list, body @ ..] = &children[..] else { return None };
        let get_name = |parameter| get_parameter_name(language, &tree, parameter).to_vec();
        let is_function_like = tree.kind(*parameter_list) == MACRO_PARAMETERS;
        let parameters = is_function_like.then(|| tree.children(*parameter_list).into_iter().map(get_name).collect());
        Some(Expansion { parameters, body: body.to_vec(), tree })
    }

    pub fn is_function_like(&self) -> bool {
        self.parameters.is_some()
    }

    /// All identifiers in the body, including the uses of parameters.
    pub fn list_identifiers(&self) -> impl Iterator<Item = NodeId> {
        let nodes = self.body.iter().flat_map(|&part| self.tree.subtree(part));
        nodes.filter(|&node| self.tree.kind(node) == Kind::ATOM)
    }

    /// The index of the parameter that the identifier `name` of the body refers to.
    pub fn find_parameter_index(&self, name: NodeId) -> Option<usize> {
        self.parameters.as_ref()?.iter().position(|parameter| parameter == self.tree.text(name))
    }

    /// Whether the body is a comma-separated list.
    pub fn is_list(&self) -> bool {
        self.body.windows(2).any(|pair| {
            let gap_start = self.tree.outer_span(pair[0]).end;
            let gap_end = self.tree.outer_span(pair[1]).start.max(gap_start);
            self.tree.source()[Span::new(gap_start, gap_end)].contains(&b',')
        })
    }
}

/// The index of the parameter with the canonical `name` in the `macro_definition` node `definition`.
pub fn find_parameter_in_source(
    language: &dyn HostLanguage,
    tree: &Tree,
    definition: NodeId,
    name: &[u8],
) -> Option<usize> {
    let mut parameters = tree.children_reversed(MACRO_DEFINITION::get_parameters(tree, definition)?);
    let parameter = parameters.find(|&parameter| get_parameter_name(language, tree, parameter) == name)?;
    Some(tree.index_in_parent(parameter))
}

/// The canonical name by which a macro's body refers to the node `parameter` of its parameter list.
pub fn get_parameter_name<'t>(language: &dyn HostLanguage, tree: &'t Tree, parameter: NodeId) -> &'t [u8] {
    match tree.subtree(parameter).find(|&node| tree.kind(node) == Kind::ATOM) {
        Some(name) => tree.text(name),
        None if language.has_case_insensitive_names() => b"__va_args__",
        None => b"__VA_ARGS__",
    }
}
