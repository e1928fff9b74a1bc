//! The compiler for `.rw` files: from their bytes to a [`RuleFile`] for each of their languages.
//!
//! The passes are `syntax` (bytes to a syntax tree), `imports` (the files that one needs), `names` (what each file
//! can see in one language) and `lower` (checks, and compiled rules). Only the last knows a language, through its bridge.
//!
#![doc = include_str!("../README.md")]

mod diagnostic;
pub mod ide;
mod limits;
mod lower;
mod resolve;
mod source;
pub mod syntax;

use std::sync::Arc;

use rwc_matcher::bridge::{Language, Syntax};
use rwc_matcher::ir::RuleFile;
use rwc_matcher::pragma::Grammar;
use rwc_matcher::term::Span;

pub use crate::ide::map::{ArmMap, ConditionMap, Place, RuleMap};
pub use crate::lower::standard_pragmas::with_standard_pragmas;
pub use crate::source::{Loader, STANDARD_PREFIX, Source};
pub use diagnostic::{Diagnostic, Label};

use crate::lower::grammars;
use crate::resolve::imports::{ANY_LANGUAGE, ModuleId, Modules};
use crate::resolve::names::Names;
use diagnostic::{Diagnostics, did_you_mean, one_of};
use syntax::ast;

/// What a rule file says before its items.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// As they are written. `any` stands for all.
    pub languages: Vec<String>,
    /// The file runs only when it is named itself, not when its folder is.
    pub opt_in: bool,
}

/// A rule file, compiled for one language.
#[derive(Debug)]
pub struct Compiled {
    /// The name of the language.
    pub language: &'static str,
    pub rules: RuleFile,
}

/// Compiles a file for each language that it names and that `wanted` accepts.
pub fn compile(
    source: &Source,
    languages: &[Language],
    wanted: impl Fn(&str) -> bool,
    loader: &dyn Loader,
) -> Result<Vec<Compiled>, Vec<Diagnostic>> {
    let mut diagnostics = Diagnostics::default();
    let compiled = Modules::load(source, loader, &mut diagnostics).map(|modules| {
        let mut chosen = find_languages(source, &modules.root().file.languages, languages, &mut diagnostics);
        chosen.retain(|language| wanted(language.bridge.name()));
        chosen.into_iter().map(|language| compile_for(&modules, language, None, &mut diagnostics)).collect()
    });
    diagnostics.or(compiled)
}

/// Where the rules that [`compile`] gives for this language were written, in the same order.
pub fn map_rules(source: &Source, language: &Language, loader: &dyn Loader) -> Result<Vec<RuleMap>, Vec<Diagnostic>> {
    let (mut diagnostics, mut maps) = (Diagnostics::default(), Vec::new());
    if let Some(modules) = Modules::load(source, loader, &mut diagnostics) {
        compile_for(&modules, language, Some(&mut maps), &mut diagnostics);
    }
    diagnostics.or(Some(maps))
}

/// Compiles a text that holds only the arms of one rule, which gets the name `name`.
pub fn compile_arms(source: &Source, name: &str, language: &Language) -> Result<RuleFile, Vec<Diagnostic>> {
    let mut diagnostics = Diagnostics::default();
    let compiled = syntax::parse_arms(source, &mut diagnostics).map(|arms| {
        let name = ast::Name { text: name.into(), span: Span::default() };
        let rule = ast::Rule { name, message: None, atomic: false, is_unsafe: false, arms };
        let file = ast::File { languages: Vec::new(), items: vec![ast::Item::Rule(rule)] };
        compile_for(&Modules::single(source, file), language, None, &mut diagnostics).rules
    });
    diagnostics.or(compiled)
}

/// Compiles the pragmas of a file that imports nothing, as a standard grammar.
pub fn compile_pragmas(source: &Source, syntax: &dyn Syntax) -> Result<Arc<Grammar>, Vec<Diagnostic>> {
    let mut diagnostics = Diagnostics::default();
    let compiled = syntax::parse_file(source, &mut diagnostics).map(|file| {
        let modules = Modules::single(source, file);
        let names = Names::new(&modules, syntax.name(), &mut diagnostics);
        let grammar = grammars::compile((&modules, &names), modules.root_id(), syntax, &mut diagnostics);
        Arc::new(Grammar { is_standard: true, ..grammar.unwrap_or_default() })
    });
    diagnostics.or(compiled)
}

/// Reads a file's header without parsing its items. The names of the languages are not checked.
pub fn header(source: &Source) -> Result<Header, Vec<Diagnostic>> {
    let mut diagnostics = Diagnostics::default();
    let header = syntax::parse_header(source, &mut diagnostics).map(|(languages, opt_in)| Header {
        languages: languages.into_iter().map(|name| name.text.into()).collect(),
        opt_in,
    });
    diagnostics.or(header)
}

fn compile_for(
    modules: &Modules,
    language: &Language,
    maps: Option<&mut Vec<RuleMap>>,
    diagnostics: &mut Diagnostics,
) -> Compiled {
    let names = Names::new(modules, language.bridge.name(), diagnostics);
    let is_standard =
        |id| language.bridge.pragmas().is_some_and(|known| known.standard_at(&modules[id].source.path).is_some());
    let declaring = (0..=modules.root_id().0).map(ModuleId).filter(|&id| !is_standard(id));
    let grammars: Vec<_> = declaring
        .filter_map(|id| grammars::compile((modules, &names), id, &*language.bridge, diagnostics))
        .map(Arc::new)
        .collect();
    let language = language.declaring(&grammars).unwrap_or_else(|clash| {
        diagnostics.error(&modules.root().source, Span::default(), clash);
        language.clone()
    });
    let rules = RuleFile { grammars, ..lower::lower(modules, &names, &language, maps, diagnostics) };
    Compiled { language: language.bridge.name(), rules }
}

fn find_languages<'a>(
    source: &Source,
    named: &[ast::Name],
    known: &'a [Language],
    diagnostics: &mut Diagnostics,
) -> Vec<&'a Language> {
    if named.iter().any(|name| &*name.text == ANY_LANGUAGE) {
        return known.iter().collect();
    }
    let known_names = || known.iter().map(|language| language.bridge.name());
    let mut found: Vec<&Language> = Vec::new();
    for ast::Name { text, span } in named {
        let is_meant = |language: &&Language| language.bridge.name() == &**text;
        match known.iter().find(is_meant) {
            _ if found.iter().any(is_meant) => _ = diagnostics.error(source, *span, format!("`{text}` is named twice")),
            Some(language) => found.push(language),
            None => {
                let all = || format!("write {}", one_of(known_names().map(|name| format!("`{name}`"))));
                let help = did_you_mean(text, "", known_names()).unwrap_or_else(all);
                diagnostics.error(source, *span, format!("unknown language `{text}`")).help(help);
            }
        }
    }
    found
}
