//! Macros in declarations: as the type, and as attributes.

use std::sync::Arc;

use bstr::ByteSlice;
use rwc_matcher::term::{Kind, NodeId};

use super::Typer;
use super::table::Entity;
use crate::analysis::types::{Code, Home, Known, unknown};
use crate::kinds::*;
use crate::languages::fortran::preprocessing::find_macros_in_any_case;
use crate::preprocessor::macros::Expansion;

impl Typer<'_, '_> {
    /// The type that `written` expands to, if it is a macro. All its definitions must agree.
    pub(super) fn expand_type(&self, written: &Code) -> Known<Code> {
        if !matches!(written.kind, Kind::ATOM | CALL) {
            return Ok(written.clone());
        }
        let definitions = self.find_definitions(written);
        if definitions.is_empty() {
            return unknown(format!("no definition of the macro {written} was found"));
        }
        let expand = |definition: &Arc<Expansion>| match definition.body[..] {
            [body] if !definition.is_function_like() && written.kind == Kind::ATOM => {
                self.unfolding(written, || self.expand_type(&self.convert_body(definition, body, &written.home)))
            }
            _ => unknown(format!("the type that the macro {written} expands to is not known")),
        };
        self.agreed(written, definitions.iter().map(expand))
    }

    /// Whether a macro among the attributes of `entity` may expand to the attribute `keyword`.
    pub(super) fn may_have_macro_attribute(&self, entity: &Entity, keyword: &str) -> bool {
        entity.attribute_macros.iter().any(|invocation| {
            let definitions = self.find_definitions(invocation);
            let has_keyword = |it: &Arc<Expansion>| it.tree.source().to_ascii_lowercase().contains_str(keyword);
            definitions.is_empty() || definitions.iter().any(has_keyword)
        })
    }

    /// The macros of another file's module are not visible here, so they have no definitions.
    fn find_definitions(&self, invocation: &Code) -> Vec<Arc<Expansion>> {
        let name = if invocation.kind == CALL { invocation.child(CALL::CALLEE) } else { invocation.clone() };
        name.site().map_or(Vec::new(), |site| find_macros_in_any_case(self.document, site, &name.text))
    }

    /// The `node` of a macro's body, whose names are looked up in `home`.
    fn convert_body(&self, definition: &Expansion, node: NodeId, home: &Home) -> Code {
        let signature = self.document.terms.signature();
        let convert_child = &mut |child| self.convert_body(definition, child, home);
        Code::of_node(&definition.tree, signature, node, home.clone(), convert_child)
    }
}
