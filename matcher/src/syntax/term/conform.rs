//! Fits generated children to their slots, so that a generated node has the shape that the parser would give it.

use super::{Category, Children, Kind, Model, Slot, Term, Terms};

impl<'a> Terms<'a> {
    /// Generates a node, and fits each child to its slot. A wrong number of children is left for the printer to refuse.
    pub fn node(&mut self, kind: Kind, text: Option<&[u8]>, children: &[Term], model: Model<'a>) -> Term {
        let Some(info) = self.signature().info(kind).filter(|_| !self.signature().free()) else {
            return self.exact(kind, text, children, model);
        };
        let mut fitted = Children::new();
        for (index, &child) in children.iter().enumerate() {
            match info.slots.get(index) {
                Some(&slot) => fitted.push(self.fit_slot(slot, &[child]).unwrap_or(child)),
                None => self.fit_rest(info.rest.map_or(Category::Any, |slot| slot.category), child, &mut fitted),
            }
        }
        self.exact(kind, text, &fitted, model)
    }

    /// `term` with each child replaced by a group of terms; `term` itself if that changes nothing. An expression
    /// statement whose expression becomes statements, or nothing, gives way to them.
    pub fn with_child_groups(&mut self, term: Term, groups: &[Children]) -> Children {
        if groups.iter().map(|group| &group[..]).eq(self.children(term).chunks(1)) {
            return Children::from_slice(&[term]);
        }
        let kind = self.kind(term);
        if kind == Kind::STATEMENT && !self.is_one_expression(&groups[0]) {
            return self.as_statements(&groups[0]);
        }
        let mut children = Children::new();
        let slots = self.signature().info(kind).map_or(&[][..], |info| &info.slots);
        for (index, group) in groups.iter().enumerate() {
            match slots.get(index).and_then(|&slot| self.fit_slot(slot, group)) {
                Some(child) => children.push(child),
                None => children.extend_from_slice(group),
            }
        }
        Children::from_slice(&[self.with_children(term, &children)])
    }

    /// What stands for `terms` among statements.
    pub fn as_statements(&mut self, terms: &[Term]) -> Children {
        let mut statements = Children::new();
        terms.iter().for_each(|&term| self.fit_rest(Category::Statement, term, &mut statements));
        statements
    }

    /// Whether `terms` can be the expression of an expression statement.
    pub fn is_one_expression(&self, terms: &[Term]) -> bool {
        matches!(terms, &[term] if self.signature().category(self.kind(term)) != Category::Statement)
    }

    /// The one term that stands for `terms` in a slot, if there is one: a body holds any number of statements, and
    /// nothing is `none` where that may stand.
    pub fn fit_slot(&mut self, slot: Slot, terms: &[Term]) -> Option<Term> {
        match (slot.category, terms) {
            (_, []) if slot.optional => Some(self.exact(Kind::NONE, None, &[], Model::Plain)),
            (_, &[term]) if self.kind(term) == Kind::NONE && slot.optional => Some(term),
            (Category::Body, &[term]) if matches!(self.kind(term), Kind::BLOCK | Kind::BODY) => Some(term),
            (Category::Body, _) => Some(self.node(Kind::BODY, None, terms, Model::Plain)),
            (Category::Name(kind), &[term]) => Some(self.as_name(kind, term)),
            (Category::Expression, &[term]) => Some(self.as_name(Kind::ATOM, term)),
            (_, &[term]) => Some(term),
            _ => None,
        }
    }

    /// Adds what stands for `term` in a list of this category.
    pub fn fit_rest(&mut self, category: Category, term: Term, list: &mut Children) {
        let kind = self.kind(term);
        match category {
            Category::Statement if kind == Kind::BODY => list.extend(self.children(term)),
            Category::Statement if kind == Kind::NONE => {}
            Category::Statement if self.signature().category(kind) == Category::Expression => {
                list.push(self.exact(Kind::STATEMENT, None, &[term], Model::Plain));
            }
            Category::Name(kind) => list.push(self.as_name(kind, term)),
            Category::Expression => list.push(self.as_name(Kind::ATOM, term)),
            _ => list.push(term),
        }
    }

    /// A captured member name may become a variable, and the other way round.
    fn as_name(&mut self, kind: Kind, term: Term) -> Term {
        let own = self.kind(term);
        match self.text(term) {
            Some(text) if self.signature().is_name(own) && own != kind => {
                let text = text.to_vec();
                match self.spelling(term).map(<[u8]>::to_vec) {
                    Some(spelling) => self.spelled_token(kind, &text, &spelling),
                    None => self.token(kind, &text, self.model(term)),
                }
            }
            _ => term,
        }
    }
}
