//! The rule compiler, as the database calls it.

use std::io;
use std::path::Path;
use std::sync::Arc;

use rwc_matcher::bridge::Language;
use rwc_matcher::ir::RuleFile;
use rwc_matcher::term::Text;
use rwc_project::database::{Compilation, RuleCompiler, RuleError, RulePath};
use rwc_rulelang::{Compiled, Diagnostic, Loader, Source};

use super::{Rules, Selection, standard};
use crate::report::text::shown_path;

/// A rule that is given on the command line.
#[derive(Clone)]
pub enum Inline {
    Arms(String),
    /// A pattern with any guard, or else a fragment without its backticks. Each match is a note.
    Pattern(String),
}

impl Inline {
    /// What stands for a path in messages.
    pub fn path(&self) -> &'static str {
        match self {
            Inline::Arms(_) => "-e",
            Inline::Pattern(_) => "PATTERN",
        }
    }

    fn compile(&self, language: &Language) -> Result<RuleFile, Vec<Diagnostic>> {
        let compile = |arms: String| rwc_rulelang::compile_arms(&Source::new(self.path(), arms), "inline", language);
        match self {
            Inline::Arms(arms) => compile(arms.clone()),
            Inline::Pattern(pattern) => compile(format!("{pattern}\n=> note \"\"")).or_else(|errors| {
                if pattern.contains('`') { Err(errors) } else { compile(format!("`{pattern}`\n=> note \"\"")) }
            }),
        }
    }
}

#[derive(Default)]
pub struct Compiler {
    inline: Option<Inline>,
    selection: Selection,
    /// The only language to compile for.
    language: Option<String>,
}

impl Compiler {
    pub fn new(rules: &Rules, selection: &Selection, language: Option<&str>) -> Compiler {
        let inline = if let Rules::Inline(inline) = rules { Some(inline.clone()) } else { None };
        Compiler { inline, selection: selection.clone(), language: language.map(str::to_owned) }
    }

    fn compile_source(
        &self,
        file: &RulePath,
        text: Text,
        languages: &[Language],
        loader: &dyn Loader,
    ) -> Result<Vec<Compiled>, Vec<Diagnostic>> {
        let source = Source { path: file.path.clone(), text };
        if !file.named && rwc_rulelang::header(&source)?.opt_in {
            return Ok(Vec::new());
        }
        rwc_rulelang::compile(&source, languages, |name| self.wants(name), loader)
    }

    fn wants(&self, language: &str) -> bool {
        self.language.as_ref().is_none_or(|only| only == language)
    }
}

impl RuleCompiler for Compiler {
    fn compile(
        &self,
        file: &RulePath,
        languages: &[Language],
        read: &dyn Fn(&Path) -> io::Result<Text>,
    ) -> Compilation {
        let load = |path: &Path| standard::read_or(path, read);
        let compiled = match &self.inline {
            Some(inline) => (languages.iter().filter(|language| self.wants(language.bridge.name())))
                .map(|language| Ok(Compiled { language: language.bridge.name(), rules: inline.compile(language)? }))
                .collect(),
            None => {
                let text = load(&file.path).map_err(|error| vec![unreadable(&file.path, &error)])?;
                self.compile_source(file, text, languages, &load)
            }
        };
        let selected = |Compiled { language, rules }| (language, Arc::new(self.selection.apply(rules)));
        compiled
            .map(|compiled| compiled.into_iter().map(selected).collect())
            .map_err(|diagnostics| diagnostics.into_iter().map(|error| Arc::new(error) as RuleError).collect())
    }
}

fn unreadable(path: &Path, error: &io::Error) -> RuleError {
    Arc::new(io::Error::other(format!("cannot read the rule file {}: {error}", shown_path(path))))
}
