//! The rule compiler from outside: the text of rules goes in, and diagnostics or rewrites come out.

mod c_fragments;
mod diagnostics;
mod files;
mod meaning;
mod standard_library;

use std::io;
use std::path::Path;
use std::sync::Arc;

use rwc_matcher::edit::apply_patches;
use rwc_matcher::engine::{self, RuleSet, Uncached};
use rwc_matcher::term::Text;
use rwc_rulelang::{Compiled, Diagnostic, Source};

/// Compiles the first of these files, which may import the others.
fn compile_files(files: &[(&str, &[u8])]) -> Result<Vec<Compiled>, Vec<Diagnostic>> {
    let loader = |path: &Path| match files.iter().find(|(name, _)| Path::new(name) == path) {
        Some((_, text)) => Ok(Text::new(text.to_vec())),
        None => Err(io::Error::from(io::ErrorKind::NotFound)),
    };
    rwc_rulelang::compile(&Source::new(files[0].0, files[0].1), &rwc_bridges::languages(), |_| true, &loader)
}

fn compile(text: impl AsRef<[u8]>) -> Result<Vec<Compiled>, Vec<Diagnostic>> {
    compile_files(&[("main.rw", text.as_ref())])
}

/// Each diagnostic with its place, the text that it points at, and its remedy.
fn mistakes(result: Result<Vec<Compiled>, Vec<Diagnostic>>) -> String {
    let describe = |diagnostic: &Diagnostic| {
        let text = String::from_utf8_lossy(&diagnostic.source.text[diagnostic.span.range()]);
        let help = diagnostic.help.as_ref().map(|help| format!("\n    help: {help}")).unwrap_or_default();
        format!("{diagnostic}\n    at: {}{help}\n", text.chars().take(40).collect::<String>())
    };
    result.expect_err("the rules should not compile").iter().map(describe).collect()
}

/// What the rules, which are for one language, make of a source text.
fn rewrite_with(files: &[(&str, &[u8])], source: &str) -> String {
    let Compiled { language, rules } =
        compile_files(files).unwrap_or_else(|errors| panic!("{}", mistakes(Err(errors)))).remove(0);
    let language = rwc_bridges::languages().into_iter().find(|known| known.bridge.name() == language).unwrap();
    let path = Path::new("source").with_extension(language.bridge.extensions()[0]);
    let outcome =
        engine::run(&RuleSet::new(language, vec![Arc::new(rules)]), &path, Text::new(source.into()), &Uncached);
    assert_eq!(outcome.problems, []);
    String::from_utf8(apply_patches(source.as_bytes(), &outcome.patches)).unwrap()
}

fn rewrite(rules: &str, source: &str) -> String {
    rewrite_with(&[("main.rw", rules.as_bytes())], source)
}
