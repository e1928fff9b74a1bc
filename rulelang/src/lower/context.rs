//! The state of lowering, and the limits that every step of it observes.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::bridge::Language;
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::ir::{Function, RecursionId, Rule, Strategy, Variable};
use rwc_matcher::pragma::{Definition, Grammar, Key};
use rwc_matcher::term::{Signature, Span, Tree};

use super::declarations::Declaration;
use super::scope::Scope;
use super::sort::Sort;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ide::map::{Part, RuleMap};
use crate::limits;
use crate::resolve::imports::{ModuleId, Modules};
use crate::resolve::names::{Found, Names, Namespace};
use crate::source::Source;
use crate::syntax::ast::{self, Name};

pub struct Lowering<'a> {
    pub modules: &'a Modules,
    pub names: &'a Names<'a>,
    pub language: &'a Language,
    pub signature: &'a Signature,
    pub diagnostics: &'a mut Diagnostics,
    pub rules: Numbered<Rule>,
    pub functions: Numbered<(Function, Sort)>,
    pub strategies: Numbered<Strategy>,
    /// The named patterns that have been used, and so checked.
    pub expanded: FxHashSet<ItemKey>,
    pub frame: Frame,
    /// Where the rules so far were written, if that is asked for.
    pub maps: Option<&'a mut Vec<RuleMap>>,
    /// The pragma or key whose children are being lowered.
    pub enclosing: Option<Declared<'a>>,
    /// A limit on size was passed, so nothing more is lowered.
    exhausted: bool,
}

/// A pragma or a clause, or one of its keys.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub grammar: &'a Grammar,
    pub definition: &'a Definition,
    pub key: Option<Key>,
}

/// An item, by its file and the place of its name.
pub type ItemKey = (ModuleId, Span);

/// What belongs to one arm of a rule, or to one function.
#[derive(Default)]
pub struct Frame {
    pub scope: Scope,
    /// What `$root` is. Nothing while the rule's own pattern is being lowered.
    pub root: Option<Sort>,
    /// The `rec`s around the pattern that is being lowered.
    pub recursions: Vec<Recursion>,
    /// The number of nodes above that pattern.
    pub descent: u32,
    /// Tells `rec`s, and uses of named patterns, apart.
    pub serial: u32,
    pub pattern_fragments: Vec<Arc<Tree>>,
    /// Whether the statements in fragments match under pragmas, as they do in a rule's own pattern.
    pub looks_under_pragmas: bool,
    /// Whether the pattern is that of a guard.
    pub is_guard: bool,
    /// A fragment that declares one entity is to match among several, as it does in a rule's own pattern and in a guard.
    pub among_entities: bool,
    /// The rule's pattern is one fragment, or a choice of them. If it is a declaration, each entity is tried alone.
    pub is_only_fragments: bool,
    /// How many fragments are such declarations.
    pub single_entities: usize,
    pub other_entities: Vec<Variable>,
    pub declarations: Vec<Declaration>,
    /// Where its patterns were written, if that is asked for.
    pub written: Vec<Part>,
    /// A pattern had a mistake, so nothing is known about what it binds.
    pub bindings_unknown: bool,
    nesting: usize,
    parts: usize,
}

pub struct Recursion {
    pub owner: u32,
    pub name: Box<str>,
    pub id: RecursionId,
    pub descent: u32,
}

/// Where a piece of syntax was written.
#[derive(Clone, Copy)]
pub struct Site<'s> {
    pub module: ModuleId,
    /// The use of a named pattern, if it was written in one.
    pub expansion: Option<&'s Expansion<'s>>,
}

pub struct Expansion<'s> {
    /// Not 0. The pattern's own variables belong to this number.
    pub owner: u32,
    pub definition: &'s ast::Definition<ast::Pattern>,
    pub arguments: &'s [ast::Pattern],
    pub caller: Site<'s>,
}

impl<'s> Site<'s> {
    pub fn top(module: ModuleId) -> Site<'s> {
        Site { module, expansion: None }
    }

    /// To whom the variables that are written here belong.
    pub fn owner(self) -> u32 {
        self.expansion.map_or(0, |expansion| expansion.owner)
    }

    /// The pattern that stands for a parameter, and where that was written.
    pub fn argument(self, name: &Name) -> Option<(Site<'s>, &'s ast::Pattern)> {
        let expansion = self.expansion?;
        let position = expansion.definition.parameters.iter().position(|parameter| parameter.text == name.text)?;
        Some((expansion.caller, expansion.arguments.get(position)?))
    }
}

/// Items that get their number when they are first mentioned, and their value once they are lowered.
pub struct Numbered<T> {
    numbers: FxHashMap<ItemKey, usize>,
    values: Vec<Option<T>>,
}

impl<T> Numbered<T> {
    fn new() -> Self {
        Numbered { numbers: FxHashMap::default(), values: Vec::new() }
    }

    /// The item's number, and whether it is new.
    pub fn reserve(&mut self, key: ItemKey) -> (usize, bool) {
        let number = *self.numbers.entry(key).or_insert(self.values.len());
        let is_new = number == self.values.len();
        self.values.extend(is_new.then_some(None));
        (number, is_new)
    }

    pub fn set(&mut self, number: usize, value: T) {
        self.values[number] = Some(value);
    }

    pub fn get(&self, number: usize) -> Option<&T> {
        self.values[number].as_ref()
    }

    pub fn finish(self) -> Vec<T> {
        self.values.into_iter().flatten().collect()
    }
}

impl<'a> Lowering<'a> {
    pub fn new(
        modules: &'a Modules,
        names: &'a Names<'a>,
        language: &'a Language,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Lowering {
            modules,
            names,
            language,
            signature: language.bridge.signature(),
            diagnostics,
            rules: Numbered::new(),
            functions: Numbered::new(),
            strategies: Numbered::new(),
            expanded: FxHashSet::default(),
            frame: Frame::default(),
            enclosing: None,
            maps: None,
            exhausted: false,
        }
    }

    pub fn source(&self, site: Site) -> &'a Source {
        &self.modules[site.module].source
    }

    pub fn text(&self, site: Site, span: Span) -> &'a [u8] {
        &self.source(site).text[span.range()]
    }

    pub fn error(&mut self, site: Site, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        let diagnostic = self.diagnostics.error(&self.modules[site.module].source, span, message);
        if let Some(expansion) = site.expansion.filter(|expansion| expansion.caller.module == site.module) {
            diagnostic.label(expansion.definition.name.span, "in this named pattern");
        }
        diagnostic
    }

    /// Finds one of the file's own or imported names.
    pub fn look_up<T: Copy>(&mut self, space: &Namespace<'a, T>, site: Site, name: &Name) -> Option<Found<'a, T>> {
        let found = space.get(site.module, &name.text)?;
        if let Some(rival) = found.rival {
            let [one, other] = [found.module, rival].map(|module| self.modules[module].source.path.display());
            self.error(site, name.span, format!("`{}` is defined in both `{one}` and `{other}`", name.text))
                .help("rename one of them, or define it in this file");
        }
        Some(found)
    }

    /// Lowers an arm, a function or a strategy, which share no variables with what mentions them.
    pub fn in_new_frame<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.frame);
        let lowered = ensure_sufficient_stack(|| self.below(None, lower));
        self.frame = outer;
        lowered
    }

    /// Lowers one more level of syntax, unless that passes a limit.
    pub fn nested<T>(&mut self, site: Site, span: Span, lower: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.exhausted || self.diagnostics.is_full() {
            return None;
        }
        let (nesting, parts, variables) = (limits::NESTING, limits::EXPANDED_SIZE, limits::VARIABLES);
        let excess = if self.frame.nesting >= nesting {
            format!("this is nested more than {nesting} levels deep")
        } else if self.frame.parts >= parts {
            format!("with its named patterns written out, this has more than {parts} parts")
        } else if self.frame.scope.len() >= variables {
            format!("this has more than {variables} variables")
        } else {
            self.frame.parts += 1;
            self.frame.nesting += 1;
            let lowered = ensure_sufficient_stack(|| lower(self));
            self.frame.nesting -= 1;
            return lowered;
        };
        self.exhausted = true;
        self.error(site, span, excess).help("move a part of it into a `fn`, or repeat it with `rec`");
        None
    }
}
