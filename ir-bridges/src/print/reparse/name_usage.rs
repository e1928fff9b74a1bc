//! Checks a parser's assumptions about type names and macros against the term that was printed.
//!
//! A cast and a subtraction can both be printed as `(a)-b`. The re-parsed text has no declarations to tell them apart,
//! so the term itself decides.

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::term::{Category, Flags, Kind, MacroRole, MacroSyntax, Term, Terms};

use crate::kinds::CALL;
use crate::print::Notation;

/// The identifiers of a term, by how it uses them.
#[derive(Default)]
pub struct NameUsage<'t> {
    /// Types and templates.
    types: FxHashSet<&'t [u8]>,
    /// Values in parentheses, and left operands.
    values: FxHashSet<&'t [u8]>,
    /// These are kept apart from `values`, since C++ also calls types.
    callees: FxHashSet<&'t [u8]>,
    macro_roles: FxHashMap<&'t [u8], MacroRole>,
}

impl<'t> NameUsage<'t> {
    pub fn collect(notation: &dyn Notation, terms: &'t Terms, root: Term) -> NameUsage<'t> {
        let mut usage = NameUsage::default();
        for term in terms.subterms(root) {
            if let Some((name, role)) = notation.find_required_macro_role(terms, term) {
                usage.add_macro_role(name, role);
            }
            let kind = terms.kind(term);
            let Some(info) = terms.signature().info(kind) else { continue };
            for (index, &child) in terms.children(term).iter().enumerate() {
                let Some(name) = get_unqualified_name(notation, terms, child) else { continue };
                let names = match info.slot(index).map(|slot| slot.category) {
                    Some(Category::Type) => &mut usage.types,
                    _ if terms.flags(child).contains(Flags::PARENTHESISED) => &mut usage.values,
                    _ if index > 0 => continue,
                    _ if notation.is_template_id(kind) => &mut usage.types,
                    _ if kind == CALL => &mut usage.callees,
                    Some(Category::Expression) if info.category == Category::Expression => &mut usage.values,
                    _ => continue,
                };
                names.insert(name);
            }
        }
        usage
    }

    /// Only the uses of a heading that have an `else` show that it accepts one, so their role takes priority.
    fn add_macro_role(&mut self, name: &'t [u8], role: MacroRole) {
        let known_role = self.macro_roles.entry(name).or_insert(role);
        if matches!(role.syntax, MacroSyntax::Heading { accepts_else: true, .. }) {
            *known_role = role;
        }
    }

    pub fn find_macro_role(&self, name: &[u8]) -> Option<MacroRole> {
        self.macro_roles.get(name).copied()
    }

    /// Returns whether the term refutes the assumption that `name` is a type, or is none if `is_type` is false.
    pub fn contradicts(&self, name: &[u8], is_type: bool) -> bool {
        if is_type {
            !self.types.contains(name) && (self.values.contains(name) || self.callees.contains(name))
        } else {
            self.types.contains(name) && !self.values.contains(name)
        }
    }
}

/// Returns the text of an identifier, or of the last component of a qualified name.
fn get_unqualified_name<'t>(notation: &dyn Notation, terms: &'t Terms, mut name: Term) -> Option<&'t [u8]> {
    while notation.is_qualified_name(terms.kind(name)) {
        name = *terms.children(name).last()?;
    }
    terms.text(name).filter(|_| terms.kind(name) == Kind::ATOM)
}
