//! `rwc rules`: lists rule files, each with its rules and their messages.

use std::path::PathBuf;

use anyhow::Result;
use rwc_project::database::RulePath;
use rwc_rulelang::STANDARD_PREFIX;

use crate::report::text::{BOLD, put, shown_path, visible_on_one_line};
use crate::report::{Console, RuleErrors, Status};
use crate::workspace::rules::{Compiler, Rules};

#[derive(clap::Args)]
pub struct Options {
    /// Rule files, folders of them or std: packs
    #[arg(value_name = "RULES", default_value = STANDARD_PREFIX)]
    rules: Vec<PathBuf>,
}

pub fn run(options: Options, console: &mut Console) -> Result<Status> {
    let mut database = crate::workspace::create_database(crate::workspace::languages::all(), Compiler::default());
    for RulePath { path, .. } in Rules::Paths(options.rules).files()? {
        database.set_rule_files(&[RulePath { path: path.clone(), named: false }]);
        let is_opt_in = database.list_all_rule_files().next().is_none();
        database.set_rule_files(&[RulePath { path: path.clone(), named: true }]);
        RuleErrors::check(&database)?;

        let (mut notes, mut rules) = (Vec::new(), Vec::new());
        for (index, language) in database.get_languages().iter().enumerate() {
            for file in database.list_rule_files(index) {
                notes.push(language.bridge.name());
                for rule in file.rules.iter().filter(|rule| !rule.imported || file.main.is_some()) {
                    if rules.iter().all(|(name, _)| *name != rule.name) {
                        rules.push((rule.name.clone(), rule.message.clone().unwrap_or_default()));
                    }
                }
            }
        }
        let Some(width) = rules.iter().map(|(name, _)| name.len()).max() else { continue };
        notes.extend(is_opt_in.then_some("opt-in"));
        let mut out = Vec::new();
        put!(out, "{} ({})\n", console.result_colour.paint(BOLD, shown_path(&path)), notes.join(", "));
        for (name, message) in rules {
            put!(out, "{}\n", format!("  {name:width$}  {}", visible_on_one_line(message.as_bytes())).trim_end());
        }
        console.result(&out);
    }
    Ok(Status::Success)
}
