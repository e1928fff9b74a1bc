//! The queries from rule files to the rule set of each language.

use std::sync::Arc;

use rwc_matcher::bridge::Bridge;
use rwc_matcher::engine::RuleSet;
use rwc_matcher::ir::RuleFile;

use super::environment::{Compilation, Environment};
use super::inputs::{LanguageKey, Project, RuleEntry};

#[salsa::tracked(no_eq)]
pub fn compile_rule_file(db: &dyn Environment, entry: RuleEntry) -> Compilation {
    db.compile_rules(entry.path(db))
}

/// The result is unchanged by an edit to a rule file of another language, so that edit invalidates nothing else.
#[salsa::tracked]
pub fn list_rule_files(db: &dyn Environment, language: LanguageKey) -> Vec<ByAddress<RuleFile>> {
    let name = db.get_language(language).bridge.name();
    let entries = Project::get(db).rule_entries(db);
    let files = entries.iter().flat_map(|&entry| compile_rule_file(db, entry)).flatten();
    files.filter(|(language, _)| *language == name).map(|(_, file)| ByAddress(file.clone())).collect()
}

#[salsa::tracked(no_eq)]
pub fn build_rule_set(db: &dyn Environment, language: LanguageKey) -> RuleSet {
    let files = list_rule_files(db, language).iter().map(|file| file.0.clone()).collect();
    RuleSet::new(db.get_language(language).clone(), files)
}

/// Section trees depend on this and not on the rule set, so only an edit to a pragma declaration invalidates them.
#[salsa::tracked]
pub fn get_bridge(db: &dyn Environment, language: LanguageKey) -> ByAddress<dyn Bridge> {
    ByAddress(build_rule_set(db, language).get_language().bridge.clone())
}

/// Compares by pointer.
pub struct ByAddress<T: ?Sized>(pub Arc<T>);

impl<T: ?Sized> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
