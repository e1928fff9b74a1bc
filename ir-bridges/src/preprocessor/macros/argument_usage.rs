//! Decides whether a node in a macro's argument is still code after expansion. It is not if the macro pastes it to
//! another token, uses it as the name of a member, or only converts it to a string.

use rustc_hash::FxHashSet;
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::enclosing_arguments::{Argument, list_enclosing_arguments};
use super::stringification::is_only_stringified;
use super::{Expansion, VisibleMacros, is_macro_parameter};
use crate::kinds::FIELD;
use crate::preprocessor::ParameterRole;

/// What the visible macros do with a node in their arguments, directly or through other macros.
#[derive(Default)]
pub struct MacroArgumentUsage {
    is_pasted: bool,
    /// Whether the node is pasted before the macros in it are expanded.
    is_pasted_unexpanded: bool,
    is_member_name: bool,
    is_stringified: bool,
    is_only_stringified: bool,
    /// Whether some use of the argument leaves its first token unchanged.
    is_preserved: bool,
    /// Whether the node is a parameter of the enclosing macro or a macro, which is replaced before anything is pasted.
    is_substituted: bool,
}

impl MacroArgumentUsage {
    /// Analyses the node `macros.site`.
    pub fn of(macros: VisibleMacros) -> MacroArgumentUsage {
        let VisibleMacros { language, document, site: node } = macros;
        let tree = document.tree();
        let mut usage = MacroArgumentUsage::default();
        let mut pending: Vec<_> = list_enclosing_arguments(macros).into_iter().flatten().collect();
        let mut visited = FxHashSet::default();
        while let Some(argument) = pending.pop() {
            if let Some(member_index) = language.find_member_argument(&argument.callee) {
                let is_member = argument.index == member_index;
                usage.is_member_name |= argument.starts_with_node && is_member && tree.kind(node) != FIELD;
                usage.is_preserved |= argument.starts_with_node && !is_member;
                continue;
            }
            let definitions = argument.find_definitions(macros);
            if definitions.is_empty() {
                usage.is_preserved |= argument.starts_with_node;
            } else if visited.insert(argument.clone()) {
                for definition in &definitions {
                    usage.add_definition(macros, definition, &argument, &mut pending);
                }
            }
        }
        usage.is_only_stringified = usage.is_stringified && is_only_stringified(macros);
        if !usage.is_code() && tree.kind(node) == Kind::ATOM {
            let is_expanded_macro = || {
                usage.is_pasted
                    && !usage.is_pasted_unexpanded
                    && !macros.find_invoked_definitions(tree, node).is_empty()
            };
            usage.is_substituted = is_macro_parameter(document, node, tree.text(node)) || is_expanded_macro();
        }
        usage
    }

    pub fn is_code(&self) -> bool {
        self.is_substituted || !(self.is_pasted || self.is_member_name || self.is_only_stringified)
    }

    /// Whether only another identifier can replace the node.
    pub fn requires_identifier(&self) -> bool {
        self.is_substituted
    }

    /// Whether an identifier with this usage refers to a declaration.
    pub fn is_reference(&self) -> bool {
        self.is_code() || (self.is_preserved && !self.is_only_stringified)
    }

    /// Records each use of `argument` in `definition`, and adds to `pending` the arguments in which it is passed on.
    fn add_definition(
        &mut self,
        macros: VisibleMacros,
        definition: &Expansion,
        argument: &Argument,
        pending: &mut Vec<Argument>,
    ) {
        let tree = &definition.tree;
        let Some(parameter) = argument.find_parameter(definition) else { return };
        self.is_stringified |= macros.language.substitutes_in_literal(tree, parameter);
        for name in definition.list_identifiers().filter(|&name| tree.text(name) == parameter) {
            let forwarded = argument.list_forwarded(macros, definition, name);
            let is_passed_on = forwarded.iter().any(|inner| inner.starts_with_node);
            pending.extend(forwarded);
            match macros.language.get_parameter_role(tree, name) {
                ParameterRole::Pasted if is_node_pasted(tree, name, argument) => {
                    self.is_pasted = true;
                    self.is_pasted_unexpanded |= !argument.is_expanded;
                }
                ParameterRole::MemberName => {
                    let has_own_parameter = definition.find_parameter_index(name) == Some(argument.index);
                    self.is_member_name |= argument.starts_with_node && has_own_parameter;
                }
                ParameterRole::Stringified => self.is_stringified = true,
                ParameterRole::Code | ParameterRole::Pasted => self.is_preserved |= !is_passed_on,
            }
        }
    }
}

/// Whether the analysed node contains a token of `argument` that the pasted `parameter` joins with its neighbour.
fn is_node_pasted(definition: &Tree, parameter: NodeId, argument: &Argument) -> bool {
    let span = definition.span(parameter).range();
    let is_token_byte = |byte: &&u8| !byte.is_ascii_whitespace() && **byte != b'\\';
    // A `/` belongs to a comment, which may be the empty one of the traditional preprocessor, or precede a `##`.
    let is_paste = |neighbour: Option<&u8>| matches!(neighbour, Some(b'#' | b'/' | b'%' | b':'));
    let previous_byte = definition.source()[..span.start].iter().rfind(is_token_byte);
    let next_byte = definition.source()[span.end..].iter().find(is_token_byte);
    (argument.starts_with_node && is_paste(previous_byte)) || (argument.ends_with_node && is_paste(next_byte))
}
