//! Spells declarations. In the tree, each declared name is a node with its own specifiers and type, so `int a, *b;` is
//! two siblings. Their text shares the specifiers and the base type.

use std::collections::VecDeque;

use rwc_matcher::term::{Children, Flags, Kind, Model, Term, Terms};
use rwc_matcher::text::starts_line;

use super::declarators::{Declarator, is_derived};
use crate::languages::c_family::cpp_kinds::{ARGUMENTS, BRACED_ARGUMENTS, is_cpp};
use crate::languages::c_family::kinds::*;
use crate::print::{JoinPolicy, Part, Position, Spelling};

/// Spells the first of `siblings`, and the following ones that share its declaration.
pub fn spell_terms(terms: &Terms, siblings: &[Term], join_policy: JoinPolicy) -> Option<Spelling> {
    let term = siblings[0];
    let parts = match terms.kind(term) {
        VARIABLE | ROUTINE | TYPE_ALIAS | MEMBER_DECLARATION | PARAMETER => {
            return Some(spell_declaration(terms, siblings, join_policy));
        }
        DECLARATIONS if !terms.children(term).is_empty() => {
            let mut parts = spell_declaration(terms, &terms.children(term), JoinPolicy::WherePossible).parts;
            // The template of the `for` loop provides the semicolon.
            parts.pop();
            parts
        }
        kind if is_derived(kind) => {
            let declarator = Declarator::new(terms, term, None, VecDeque::new());
            let mut parts = declarator.spell_base(terms);
            declarator.append_to(&mut parts);
            parts
        }
        PRIMITIVE if is_cpp(terms) && terms.text(term) == Some(b"_Bool") => vec![Part::Token(b"bool".to_vec())],
        STRUCT if is_cpp(terms) => spell_class(terms, term),
        PARAMETERS => spell_parameters(terms, term)?,
        ASSOCIATION if terms.kind(ASSOCIATION::get_of(terms, term)) == Kind::NONE => {
            vec![Part::Text("default: "), Part::for_child(terms, term, ASSOCIATION::VALUE)]
        }
        INCLUDE => vec![Part::Text("#include "), Part::Token(terms.text(term)?.to_vec())],
        _ => return None,
    };
    Some(Spelling { count: 1, parts })
}

fn spell_declaration(terms: &Terms, siblings: &[Term], join_policy: JoinPolicy) -> Spelling {
    let first = Declaration::new(terms, siblings[0]);
    let may_join = |&&next: &&Term| {
        matches!(terms.kind(next), VARIABLE | ROUTINE | TYPE_ALIAS | MEMBER_DECLARATION)
            && (join_policy == JoinPolicy::WherePossible || terms.flags(next).contains(Flags::JOINED))
    };
    let candidates = siblings[1..].iter().take_while(may_join).map(|&next| Declaration::new(terms, next));
    let joined: Vec<_> = candidates.take_while(|next| first.can_join(terms, next)).collect();
    let count = 1 + joined.len();
    let has_semicolon = first.has_semicolon(terms);

    let mut parts = Vec::new();
    if terms.kind(first.term) == TYPE_ALIAS {
        parts.push(Part::Text("typedef "));
    }
    parts.extend(spell_leading_specifiers(terms, first.term, BEFORE_TYPE));
    parts.extend(first.declarator.spell_base(terms));
    parts.extend(spell_trailing_specifiers(terms, first.term, AFTER_TYPE));
    first.append_to(terms, &mut parts);
    for next in joined {
        parts.push(Part::Text(","));
        next.append_to(terms, &mut parts);
    }
    if has_semicolon {
        parts.push(Part::Text(";"));
    }
    Spelling { count, parts }
}

/// One declared name.
struct Declaration {
    term: Term,
    declarator: Declarator,
}

impl Declaration {
    fn new(terms: &Terms, term: Term) -> Declaration {
        let children = terms.children(term);
        let mut name: VecDeque<_> = spell_leading_specifiers(terms, term, BEFORE_NAME).collect();
        if terms.kind(children[AnyDeclarer::NAME]) != Kind::NONE {
            name.push_back(Part::for_child(terms, term, AnyDeclarer::NAME));
        }
        if terms.kind(term) == ROUTINE {
            name.push_back(Part::for_child(terms, term, ROUTINE::PARAMETERS));
        }
        let type_position = Position::of_child(terms, term, AnyDeclarer::DECLARED_TYPE);
        Declaration {
            term,
            declarator: Declarator::new(terms, children[AnyDeclarer::DECLARED_TYPE], Some(type_position), name),
        }
    }

    fn has_semicolon(&self, terms: &Terms) -> bool {
        match terms.kind(self.term) {
            PARAMETER => false,
            ROUTINE => terms.kind(ROUTINE::get_body(terms, self.term)) == Kind::NONE,
            _ => true,
        }
    }

    /// Returns whether `next` can follow this declaration after a comma.
    fn can_join(&self, terms: &Terms, next: &Declaration) -> bool {
        let is_alias = |declaration: &Declaration| terms.kind(declaration.term) == TYPE_ALIAS;
        if is_alias(self) != is_alias(next) || !self.has_semicolon(terms) || !next.has_semicolon(terms) {
            return false;
        }
        let specifiers = self.get_shared_specifiers(terms);
        let next_specifiers = next.get_shared_specifiers(terms);
        let has_same_specifiers = specifiers.len() == next_specifiers.len()
            && specifiers.iter().zip(&next_specifiers).all(|(&own, &other)| terms.equal(own, other));
        let base = self.declarator.base;
        let next_base = next.declarator.base;
        // In `struct s { … } a, b;`, the base type of `b` only refers to the definition.
        let refers_to_definition = matches!(terms.kind(base), STRUCT | UNION | ENUM)
            && terms.flags(next_base).contains(Flags::ECHO)
            && terms.kind(base) == terms.kind(next_base)
            && terms.equal(AnyTaggedType::get_tag(terms, base), AnyTaggedType::get_tag(terms, next_base));
        has_same_specifiers && (refers_to_definition || terms.equal(base, next_base))
    }

    /// Returns the specifiers and the qualifiers that apply to all declarators of a joined declaration.
    fn get_shared_specifiers(&self, terms: &Terms) -> Children {
        let mut shared = terms.children(AnyDeclarer::get_specifiers(terms, self.term));
        shared.retain(|specifier| !terms.flags(*specifier).intersects(BEFORE_NAME | AFTER_DECLARATOR));
        if let Some(qualified) = self.declarator.qualified {
            shared.extend(QUALIFIED::get_words(terms, qualified));
        }
        shared
    }

    /// Appends the declarator, and the bit width, initializer or body that follows it.
    fn append_to(self, terms: &Terms, parts: &mut Vec<Part>) {
        let Declaration { term, declarator } = self;
        let kind = terms.kind(term);
        let children = terms.children(term);
        let last_index = children.len() - 1;
        let last_kind = terms.kind(children[last_index]);
        let append_last_child = |parts: &mut Vec<Part>, prefix| {
            if last_kind != Kind::NONE {
                parts.extend([Part::Text(prefix), Part::for_child(terms, term, last_index)]);
            }
        };
        declarator.append_to(parts);
        if kind == MEMBER_DECLARATION {
            append_last_child(parts, " : ");
        }
        parts.extend(spell_trailing_specifiers(terms, term, AFTER_DECLARATOR));
        match kind {
            VARIABLE if matches!(last_kind, ARGUMENTS | BRACED_ARGUMENTS) => append_last_child(parts, ""),
            VARIABLE => append_last_child(parts, " = "),
            ROUTINE => append_last_child(parts, if is_body_on_new_line(terms, term) { "\n" } else { " " }),
            _ => {}
        }
    }
}

/// Spells a C++ class, whose specifiers include the keyword `class` and the base classes.
fn spell_class(terms: &Terms, class: Term) -> Vec<Part> {
    let children = terms.children(class);
    let has_keyword =
        terms.children(children[STRUCT::SPECIFIERS]).first().is_some_and(|&first| terms.text(first) == Some(b"class"));
    let mut parts = vec![Part::Text(if has_keyword { "" } else { "struct " })];
    parts.extend(spell_leading_specifiers(terms, class, BEFORE_TYPE));
    parts.push(Part::for_child(terms, class, STRUCT::TAG));
    if terms.kind(children[STRUCT::MEMBERS]) != Kind::NONE {
        parts.push(Part::Text(" "));
        parts.extend(spell_leading_specifiers(terms, class, AFTER_DECLARATOR));
        parts.push(Part::for_child(terms, class, STRUCT::MEMBERS));
    }
    parts
}

/// Spells `(void)` for a list that has become empty, and the parameters of a K&R definition.
fn spell_parameters(terms: &Terms, list: Term) -> Option<Vec<Part>> {
    let children = terms.children(list);
    let Some((&last, names)) = children.split_last() else {
        let is_empty_in_rule = matches!(terms.model(list), Model::Fragment(model) if model.tree.size(model.node) == 1);
        return (!is_empty_in_rule && !is_cpp(terms)).then(|| vec![Part::Text("(void)")]);
    };
    if terms.kind(last) != PARAMETER_DECLARATIONS {
        return None;
    }
    let mut parts = Vec::new();
    for index in 0..names.len() {
        parts.extend([Part::Text(if index == 0 { "(" } else { ", " }), Part::for_child(terms, list, index)]);
    }
    parts.extend([Part::Text(")\n"), Part::for_child(terms, list, names.len())]);
    Some(parts)
}

/// The position of a specifier that has none of the position flags.
const BEFORE_TYPE: Flags = Flags::empty();

/// Spells the specifiers of `declaration` that have the flag `position`, with a blank after each.
fn spell_leading_specifiers<'t>(
    terms: &'t Terms,
    declaration: Term,
    position: Flags,
) -> impl Iterator<Item = Part> + 't {
    iter_specifiers(terms, declaration, position).flat_map(|specifier| [specifier, Part::Text(" ")])
}

/// Spells the specifiers of `declaration` that have the flag `position`, with a blank before each.
fn spell_trailing_specifiers<'t>(
    terms: &'t Terms,
    declaration: Term,
    position: Flags,
) -> impl Iterator<Item = Part> + 't {
    iter_specifiers(terms, declaration, position).flat_map(|specifier| [Part::Text(" "), specifier])
}

fn iter_specifiers<'t>(terms: &'t Terms, declaration: Term, position: Flags) -> impl Iterator<Item = Part> + 't {
    let get_position = |specifier| {
        let mut positions = [AFTER_DECLARATOR, BEFORE_NAME, AFTER_TYPE].into_iter();
        positions.find(|&flag| terms.flags(specifier).contains(flag)).unwrap_or(BEFORE_TYPE)
    };
    let list = AnyDeclarer::get_specifiers(terms, declaration);
    let specifiers = terms.children(list).into_iter().enumerate();
    specifiers
        .filter(move |&(_, specifier)| get_position(specifier) == position)
        .map(move |(index, _)| Part::for_child(terms, list, index))
}

fn is_body_on_new_line(terms: &Terms, routine: Term) -> bool {
    let (tree, node) = match terms.model(routine) {
        Model::Plain => return true,
        Model::Source(node) => (terms.tree(), node),
        Model::Fragment(model) => (&*model.tree, model.node),
    };
    ROUTINE::get_body(tree, node).is_some_and(|body| starts_line(tree.source(), tree.span(body).start))
}
