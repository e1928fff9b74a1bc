//! Checks the items of one file for one language, and turns them into a [`RuleFile`].
//!
//! Of imported files, only what is used is lowered. After a mistake lowering goes on with a stand-in, so that one
//! run reports them all; the result is then thrown away.

mod bindings;
mod call;
mod context;
mod declarations;
mod expr;
mod fragment;
pub(crate) mod grammars;
mod guard;
mod items;
mod kinds;
mod mapping;
mod operators;
mod pattern;
mod pragma;
mod scope;
mod shapes;
mod sort;
pub(crate) mod standard_pragmas;
mod strategy;

use rwc_matcher::bridge::Language;
use rwc_matcher::ir::RuleFile;

use crate::diagnostic::Diagnostics;
use crate::ide::map::RuleMap;
use crate::resolve::imports::Modules;
use crate::resolve::names::Names;
use crate::syntax::ast::Item;
use context::Lowering;

pub fn lower(
    modules: &Modules,
    names: &Names,
    language: &Language,
    maps: Option<&mut Vec<RuleMap>>,
    diagnostics: &mut Diagnostics,
) -> RuleFile {
    let mut lowering = Lowering::new(modules, names, language, diagnostics);
    lowering.maps = maps;
    let (root, items) = (modules.root_id(), || modules.root().items(language.bridge.name()));
    // Rules come first, because the first of a file's rules wins and strategies name them in any order.
    for item in items() {
        if let Item::Rule(rule) = item {
            lowering.rule(root, rule);
        }
    }
    let mut main = None;
    for item in items() {
        match item {
            Item::Function(definition) => _ = lowering.function(root, definition),
            Item::Strategy(definition) if &*definition.name.text == "main" => {
                main = Some(lowering.named_strategy(root, definition));
            }
            Item::Strategy(definition) => _ = lowering.named_strategy(root, definition),
            _ => {}
        }
    }
    for item in items() {
        if let Item::Pattern(definition) = item {
            lowering.check_named_pattern(root, definition);
        }
    }
    let (rules, functions, strategies) =
        (lowering.rules.finish(), lowering.functions.finish(), lowering.strategies.finish());
    let functions = functions.into_iter().map(|(function, _)| function).collect();
    RuleFile { path: modules.root().source.path.clone(), rules, functions, strategies, main, grammars: Vec::new() }
}
