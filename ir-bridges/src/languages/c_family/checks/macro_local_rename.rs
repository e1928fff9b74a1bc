//! Refuses the rename of a variable that a macro declares, if an argument of that macro or the code after its use may
//! refer to the variable.

use rustc_hash::FxHashMap;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{FullParseRequired, Refusal};
use rwc_matcher::term::{Kind, NodeId};

use super::macro_free_names::get_first_token;
use crate::analysis::scopes::{Namespace, Scopes};
use crate::kinds::CALL;
use crate::languages::c_family::C;
use crate::preprocessor::macros::find_enclosing_definition;
use crate::print::TokenChange;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, EditContext, Enforcement, decode_name};

pub struct MacroLocalRename;

impl EditCheck for MacroLocalRename {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_file(&self, context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        if !C::may_change_declarations(context) {
            return Ok(Vec::new());
        }
        let renames = collect_renames(context);
        if renames.is_empty() {
            return Ok(Vec::new());
        }
        let tree = context.document.tree();
        let mut refusals = Vec::new();
        for (node, _) in tree.kinds().filter(|&(_, kind)| kind == Kind::ATOM) {
            let Some(renames) = renames.get(tree.text(node)).filter(|_| context.is_unchanged(node)) else { continue };
            for rename in
                renames.iter().filter(|rename| may_refer_into_macro(context.document, node, rename.macro_name))
            {
                let violation = Violation::MacroLocalRename {
                    name: decode_name(tree.text(node)),
                    macro_name: decode_name(rename.macro_name),
                    line: context.get_line(node),
                };
                refusals.push(Refusal { edit: rename.edit, violation });
            }
        }
        Ok(refusals)
    }
}

struct RenameInMacro<'c> {
    edit: usize,
    macro_name: &'c [u8],
}

/// The renamed declarations inside macro definitions, by their old name.
fn collect_renames<'c>(context: &EditContext<'c>) -> FxHashMap<&'c [u8], Vec<RenameInMacro<'c>>> {
    let tree = context.document.tree();
    let scopes = Scopes::of::<C>(context.document);
    let mut renames = FxHashMap::<_, Vec<_>>::default();
    for declaration in scopes.declarations().iter().filter(|declaration| declaration.namespace == Namespace::Ordinary) {
        if let Some(definition) = find_enclosing_definition(context.document, declaration.name)
            && let TokenChange::Renamed { edit, .. } = context.get_token_change(declaration.name)
        {
            let rename = RenameInMacro { edit, macro_name: get_first_token(tree, definition) };
            renames.entry(tree.text(declaration.name)).or_default().push(rename);
        }
    }
    renames
}

/// Whether `name` is undeclared, or is in an argument of the macro `macro_name`.
fn may_refer_into_macro(document: &Document, name: NodeId, macro_name: &[u8]) -> bool {
    let tree = document.tree();
    let is_undeclared =
        Scopes::of::<C>(document).resolve(tree, name).is_none() && find_enclosing_definition(document, name).is_none();
    is_undeclared
        || tree.ancestors(name).any(|call| tree.kind(call) == CALL && get_first_token(tree, call) == macro_name)
}
