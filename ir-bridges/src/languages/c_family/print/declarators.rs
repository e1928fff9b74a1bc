//! Spells derived types, which C writes inside out: `array(pointer(char), 3)` with the name `v` is `char *v[3]`.

use std::collections::VecDeque;

use rwc_matcher::term::{Kind, Term, Terms};

use crate::languages::c_family::cpp_kinds::{REFERENCE, RVALUE_REFERENCE};
use crate::languages::c_family::kinds::*;
use crate::print::{Part, Position};

/// Returns whether a type of this kind is written around the declared name.
pub fn is_derived(kind: Kind) -> bool {
    matches!(kind, POINTER | REFERENCE | RVALUE_REFERENCE | ARRAY | FUNCTION_TYPE | QUALIFIED)
}

/// A type that is split into its base type and the parts around the declared name.
pub struct Declarator {
    pub base: Term,
    base_position: Option<Position>,
    /// The `qualified` node whose qualifiers apply to `base`.
    pub qualified: Option<Term>,
    parts: VecDeque<Part>,
}

impl Declarator {
    /// Splits `full_type`, which is at `position`. `name` is empty for an abstract declarator.
    pub fn new(terms: &Terms, full_type: Term, position: Option<Position>, name: VecDeque<Part>) -> Declarator {
        let mut declarator = Declarator { base: full_type, base_position: position, qualified: None, parts: name };
        let mut has_prefix_operator = false;
        while is_derived(terms.kind(declarator.base)) {
            let derived = declarator.base;
            let kind = terms.kind(derived);
            // A suffix has a higher precedence than `*` and `&`, as in `(*p)[3]`.
            if matches!(kind, ARRAY | FUNCTION_TYPE) && std::mem::take(&mut has_prefix_operator) {
                declarator.parts.push_front(Part::Text("("));
                declarator.parts.push_back(Part::Text(")"));
            }
            has_prefix_operator |= matches!(kind, POINTER | REFERENCE | RVALUE_REFERENCE);
            declarator.add_derivation(terms, derived);
            declarator.base = AnyDerivedType::get_inner(terms, derived);
            declarator.base_position = Some(Position::of_child(terms, derived, AnyDerivedType::INNER));
        }
        declarator
    }

    fn add_derivation(&mut self, terms: &Terms, derived: Term) {
        match terms.kind(derived) {
            POINTER => {
                for (_, qualifier) in iter_qualifiers(terms, self.qualified.take()).rev() {
                    if !self.parts.is_empty() {
                        self.parts.push_front(Part::Text(" "));
                    }
                    self.parts.push_front(qualifier);
                }
                self.parts.push_front(Part::Text("*"));
            }
            REFERENCE => self.parts.push_front(Part::Text("&")),
            RVALUE_REFERENCE => self.parts.push_front(Part::Text("&&")),
            ARRAY => {
                self.parts.extend([Part::Text("["), Part::for_child(terms, derived, ARRAY::SIZE), Part::Text("]")])
            }
            FUNCTION_TYPE => self.parts.push_back(Part::for_child(terms, derived, FUNCTION_TYPE::PARAMETERS)),
            _ => self.qualified = Some(derived),
        }
    }

    /// Spells the base type with its qualifiers.
    pub fn spell_base(&self, terms: &Terms) -> Vec<Part> {
        let follows_type = |&(qualifier, _): &(Term, Part)| terms.flags(qualifier).contains(AFTER_TYPE);
        let (after, before): (Vec<_>, Vec<_>) = iter_qualifiers(terms, self.qualified).partition(follows_type);
        let mut parts: Vec<_> = before.into_iter().flat_map(|(_, qualifier)| [qualifier, Part::Text(" ")]).collect();
        parts.extend(self.base_position.map(Part::Child));
        parts.extend(after.into_iter().flat_map(|(_, qualifier)| [Part::Text(" "), qualifier]));
        parts
    }

    /// Appends everything but the base type to `parts`.
    pub fn append_to(self, parts: &mut Vec<Part>) {
        if !matches!(self.parts.front(), None | Some(Part::Text("["))) {
            parts.push(Part::Text(" "));
        }
        parts.extend(self.parts);
    }
}

fn iter_qualifiers<'t>(
    terms: &'t Terms,
    qualified: Option<Term>,
) -> impl DoubleEndedIterator<Item = (Term, Part)> + 't {
    qualified.into_iter().flat_map(move |qualified| {
        let children = terms.children(qualified);
        (1..children.len()).map(move |index| (children[index], Part::for_child(terms, qualified, index)))
    })
}
