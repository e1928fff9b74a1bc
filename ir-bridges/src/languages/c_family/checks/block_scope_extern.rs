//! Refuses a rename that separates a block-scope `extern` declaration or prototype from the other declarations of its
//! symbol, or joins it with those of another symbol.

use rustc_hash::FxHashMap;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{FullParseRequired, Refusal};

use super::specifiers::has_linkage;
use crate::analysis::scopes::{Declaration, Scopes};
use crate::languages::c_family::C;
use crate::languages::c_family::kinds::MEMBERS;
use crate::print::{TokenChange, has_skipped_sections};
use crate::validate::names::{NameRules, are_mutually_exclusive};
use crate::validate::{EditCheck, EditContext, Enforcement, decode_name};

pub struct BlockScopeExtern;

impl EditCheck for BlockScopeExtern {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_file(&self, context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        if !C::may_change_declarations(context) {
            return Ok(Vec::new());
        }
        let tree = context.document.tree();
        let scopes = Scopes::of::<C>(context.document);
        let is_linked = |it: &&Declaration| has_linkage(tree, it.declarer) && tree.kind(it.scope) != MEMBERS;
        let mut renamed = Vec::new();
        let mut unchanged = FxHashMap::<_, Vec<_>>::default();
        for declaration in scopes.declarations().iter().filter(is_linked) {
            match context.get_token_change(declaration.name) {
                TokenChange::Renamed { edit, to } => renamed.push((declaration, edit, to)),
                TokenChange::Stays => unchanged.entry(tree.text(declaration.name)).or_default().push(declaration),
                TokenChange::Dropped { .. } => {}
            }
        }
        if !renamed.is_empty() && has_skipped_sections(tree) {
            return Err(FullParseRequired);
        }
        let check_rename = |(declaration, edit, new_name): (&Declaration, usize, &[u8])| {
            // The other checks compare the declarations at file scope with each other.
            let find_other = |name: &[u8]| {
                let others = unchanged.get(name)?.iter();
                let mut others = others.filter(|other| scopes.is_local(declaration) || scopes.is_local(other));
                let other = others.find(|other| !are_mutually_exclusive(tree, declaration.name, other.name))?;
                Some((decode_name(name), context.get_line(other.name)))
            };
            let capture = find_other(new_name).map(|(name, line)| Violation::NameCapture { name, line });
            let separation = || find_other(tree.text(declaration.name));
            let violation =
                capture.or_else(|| separation().map(|(name, line)| Violation::DanglingReference { name, line }))?;
            Some(Refusal { edit, violation })
        };
        Ok(renamed.into_iter().filter_map(check_rename).collect())
    }
}
