//! What each file's names mean in one language. A file's own name hides an imported one, and a nearer import hides
//! a farther one. Patterns, functions and strategies are named in different places, so each have their own names.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::imports::{Module, ModuleId, Modules};
use crate::diagnostic::Diagnostics;
use crate::syntax::ast::{Declaration, Definition, Expr, Item, Name, Pattern, Rule, Strategy};

/// What a strategy can name.
#[derive(Clone, Copy)]
pub enum Runnable<'a> {
    Rule(&'a Rule),
    Strategy(&'a Definition<Strategy>),
}

pub struct Names<'a> {
    pub patterns: Namespace<'a, &'a Definition<Pattern>>,
    pub functions: Namespace<'a, &'a Definition<Expr>>,
    pub runnables: Namespace<'a, Runnable<'a>>,
    pub grammars: Namespace<'a, &'a Declaration>,
}

/// For each file, all that it sees.
pub struct Namespace<'a, T>(Vec<FxHashMap<&'a str, Found<'a, T>>>);

#[derive(Clone, Copy)]
pub struct Found<'a, T> {
    pub item: T,
    pub module: ModuleId,
    /// Another file, as near as `module`, that has the same name.
    pub rival: Option<ModuleId>,
    name: &'a Name,
    /// The number of imports in between.
    distance: u32,
}

impl<'a> Names<'a> {
    pub fn new(modules: &'a Modules, language: &'a str, diagnostics: &mut Diagnostics) -> Names<'a> {
        let patterns = Namespace::new(modules, language, diagnostics, |item| match item {
            Item::Pattern(definition) => Some((&definition.name, definition)),
            _ => None,
        });
        let functions = Namespace::new(modules, language, diagnostics, |item| match item {
            Item::Function(definition) => Some((&definition.name, definition)),
            _ => None,
        });
        let runnables = Namespace::new(modules, language, diagnostics, |item| match item {
            Item::Rule(rule) => Some((&rule.name, Runnable::Rule(rule))),
            Item::Strategy(definition) => Some((&definition.name, Runnable::Strategy(definition))),
            _ => None,
        });
        let grammars = Namespace::new(modules, language, diagnostics, |item| match item {
            Item::Grammar(declaration) => Some((&declaration.name, declaration)),
            _ => None,
        });
        Names { patterns, functions, runnables, grammars }
    }
}

impl<'a, T: Copy> Namespace<'a, T> {
    pub fn get(&self, from: ModuleId, name: &str) -> Option<Found<'a, T>> {
        self.0[from.0].get(name).copied()
    }

    pub fn visible(&self, from: ModuleId) -> impl Iterator<Item = &'a str> {
        self.0[from.0].keys().copied()
    }

    fn new(
        modules: &'a Modules,
        language: &'a str,
        diagnostics: &mut Diagnostics,
        select: impl Fn(&'a Item) -> Option<(&'a Name, T)>,
    ) -> Self {
        let mut namespace = Namespace(Vec::new());
        for module in modules.iter() {
            let mut seen = namespace.imported(module, language);
            for (name, item) in module.items(language).filter_map(&select) {
                let own = Found { item, module: ModuleId(namespace.0.len()), rival: None, name, distance: 0 };
                if let Some(earlier) = seen.insert(&name.text, own).filter(|earlier| earlier.distance == 0) {
                    diagnostics
                        .error(&module.source, name.span, format!("`{}` is defined twice", name.text))
                        .label(earlier.name.span, "first defined here")
                        .help("rename one of them");
                }
            }
            namespace.0.push(seen);
        }
        namespace
    }

    fn imported(&self, module: &Module, language: &str) -> FxHashMap<&'a str, Found<'a, T>> {
        let imports = module.items(language).filter_map(|item| match item {
            Item::Import(target) => module.imports.get(&target.0),
            _ => None,
        });
        let mut seen: FxHashMap<_, Found<T>> = FxHashMap::default();
        for (&text, found) in imports.flat_map(|import| &self.0[import.0]) {
            let found = Found { distance: found.distance + 1, ..*found };
            match seen.entry(text) {
                Entry::Occupied(mut known) if known.get().distance <= found.distance => {
                    if known.get().distance == found.distance && known.get().module != found.module {
                        known.get_mut().rival = Some(found.module);
                    }
                }
                entry => _ = entry.insert_entry(found),
            }
        }
        seen
    }
}
