//! The variables of one frame: their names, and what is known to be bound at the point that is being lowered.

use rwc_matcher::ir::Variable;
use rwc_matcher::term::Span;

use super::sort::Sort;
use crate::syntax::ast::Name;

#[derive(Default)]
pub struct Scope {
    /// By variable, where it is first mentioned. A hidden one has an empty name.
    variables: Vec<Name>,
    /// The variables that can be named here, innermost last, each with the use of a named pattern that owns it.
    visible: Vec<(u32, Variable)>,
    /// Grows with each binding, and shrinks when a scope ends. The last entry for a variable counts.
    log: Vec<(Variable, Binding)>,
    /// The variables through which patterns compare with `$root` and `$file`. They are always bound.
    pub aliases: Vec<(Special, Variable)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub sort: Sort,
    /// Bound whichever alternative matched.
    pub certain: bool,
    /// A repetition gathers its list. If another alternative matched, it has gathered nothing.
    pub collects: bool,
}

impl Binding {
    pub fn certain(sort: Sort) -> Binding {
        Binding { sort, certain: true, collects: false }
    }
}

/// The variables that every rule has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Root,
    File,
}

impl Special {
    pub fn named(name: &Name) -> Option<Special> {
        match &*name.text {
            "root" => Some(Special::Root),
            "file" => Some(Special::File),
            _ => None,
        }
    }
}

/// A point to which a scope can go back.
#[derive(Clone, Copy)]
pub struct Mark {
    visible: usize,
    log: usize,
}

/// What was bound since a mark, with each variable once.
pub type Bindings = Vec<(Variable, Binding)>;

impl Scope {
    /// The number of variables.
    pub fn len(&self) -> usize {
        self.variables.len()
    }

    pub fn name(&self, variable: Variable) -> &Name {
        &self.variables[variable.0 as usize]
    }

    /// A variable that no rule can name.
    pub fn hidden(&mut self) -> Variable {
        self.add(Name { text: "".into(), span: Span::default() })
    }

    /// A new variable, bound from here on, which hides any other of its name.
    pub fn declare(&mut self, name: &Name, sort: Sort) -> Variable {
        let variable = self.add(name.clone());
        self.visible.push((0, variable));
        self.bind(variable, Binding::certain(sort));
        variable
    }

    /// The variable that a pattern means by this name. It may be new.
    pub fn mention(&mut self, owner: u32, name: &Name) -> Variable {
        self.find(owner, name).unwrap_or_else(|| {
            let variable = self.add(name.clone());
            self.visible.push((owner, variable));
            variable
        })
    }

    pub fn alias(&mut self, special: Special) -> Variable {
        let known = self.aliases.iter().find(|(other, _)| *other == special).map(|&(_, variable)| variable);
        known.unwrap_or_else(|| {
            let variable = self.hidden();
            self.aliases.push((special, variable));
            variable
        })
    }

    pub fn find(&self, owner: u32, name: &Name) -> Option<Variable> {
        let is_meant = |&&(other, variable): &&(u32, Variable)| other == owner && self.name(variable).text == name.text;
        self.visible.iter().rfind(is_meant).map(|&(_, variable)| variable)
    }

    /// Whether the frame has a variable of this name, even one that cannot be named here.
    pub fn ever_had(&self, name: &Name) -> bool {
        self.variables.iter().any(|known| known.text == name.text)
    }

    /// The names that a result can use.
    pub fn usable_names(&self) -> impl Iterator<Item = &str> {
        let own = self.visible.iter().filter(|(owner, _)| *owner == 0);
        own.map(|&(_, variable)| &*self.name(variable).text).chain(["root", "file"])
    }

    pub fn binding(&self, variable: Variable) -> Option<Binding> {
        self.log.iter().rfind(|(bound, _)| *bound == variable).map(|&(_, binding)| binding)
    }

    pub fn was_bound_at(&self, mark: Mark, variable: Variable) -> bool {
        self.log[..mark.log].iter().any(|(bound, _)| *bound == variable)
    }

    pub fn bind(&mut self, variable: Variable, binding: Binding) {
        self.log.push((variable, binding));
    }

    pub fn mark(&self) -> Mark {
        Mark { visible: self.visible.len(), log: self.log.len() }
    }

    /// Forgets the names and the bindings since `mark`.
    pub fn leave(&mut self, mark: Mark) {
        self.visible.truncate(mark.visible);
        self.log.truncate(mark.log);
    }

    /// Takes back the bindings since `mark`. The names stay.
    pub fn unbind(&mut self, mark: Mark) -> Bindings {
        let mut bindings = self.log.split_off(mark.log);
        bindings.reverse();
        bindings.sort_by_key(|(variable, _)| *variable);
        bindings.dedup_by_key(|(variable, _)| *variable);
        bindings
    }

    /// Binds what is bound after one of these alternatives. A variable that is a list in any of them counts as one.
    pub fn bind_any_of(&mut self, alternatives: Vec<Bindings>) {
        let (count, mut all) = (alternatives.len(), alternatives.concat());
        all.sort_by_key(|(variable, _)| *variable);
        for group in all.chunk_by(|left, right| left.0 == right.0) {
            let (variable, first) = group[0];
            let merged = group.iter().fold(first, |merged, (_, binding)| Binding {
                sort: Sort { depth: merged.sort.depth.max(binding.sort.depth), ..merged.sort.or(binding.sort) },
                certain: merged.certain && binding.certain && group.len() == count,
                collects: merged.collects && binding.collects,
            });
            self.bind(variable, merged);
        }
    }

    fn add(&mut self, name: Name) -> Variable {
        self.variables.push(name);
        Variable(self.variables.len() as u32 - 1)
    }
}
