//! Picks rules by their names.

use anyhow::{Result, bail};
use rwc_matcher::ir::RuleFile;
use rwc_project::database::Database;

#[derive(Clone, Default)]
pub struct Selection {
    /// If there are any, no other rule runs.
    pub only: Vec<String>,
    pub skip: Vec<String>,
    /// Names that some rule must have, each with where it was given. A misspelt one would go unnoticed otherwise.
    pub expected: Vec<(String, String)>,
}

impl Selection {
    /// Takes the arms from the rules that are not to run. A strategy runs whole or not at all, since a part of its
    /// steps could leave the code half transformed.
    pub fn apply(&self, mut file: RuleFile) -> RuleFile {
        let lists = |names: &[String], name: &str| names.iter().any(|listed| listed == name);
        let is_picked = |name: &str| self.only.is_empty() || lists(&self.only, name);
        let names = || file.rules.iter().map(|rule| &*rule.name);
        if file.main.is_none() {
            let left_out = file.rules.iter_mut().filter(|rule| !is_picked(&rule.name) || lists(&self.skip, &rule.name));
            left_out.for_each(|rule| rule.arms.clear());
        } else if !names().any(is_picked) || names().any(|name| lists(&self.skip, name)) {
            file.main = None;
            file.rules.iter_mut().for_each(|rule| rule.arms.clear());
        }
        file
    }

    pub fn check_names(&self, database: &Database) -> Result<()> {
        let files: Vec<_> = database.list_all_rule_files().collect();
        for (name, origin) in &self.expected {
            if !files.iter().flat_map(|file| &file.rules).any(|rule| *rule.name == **name) {
                bail!("{origin} names `{name}`, but no rule has that name; `rwc rules RULES` lists them");
            }
        }
        Ok(())
    }
}
