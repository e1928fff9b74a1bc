//! Rules, as users write them, on source text.

mod c;
mod passes;
mod results;
mod strategies;

use std::io;
use std::path::Path;
use std::sync::Arc;

use rwc_matcher::edit::apply_patches;
use rwc_matcher::engine::{RuleSet, Uncached, run};
use rwc_matcher::term::Text;
use rwc_rulelang::{Source, compile};

/// The new text, and a line for each report and problem.
struct Ran {
    text: String,
    said: Vec<String>,
}

/// Runs rule files, which are named `0.rw`, `1.rw` and so on.
fn run_files(language: &str, files: &[&str], input: &str) -> Ran {
    let languages: Vec<_> = rwc_bridges::languages().into_iter().filter(|it| it.bridge.name() == language).collect();
    let no_imports = |_: &Path| io::Result::<Text>::Err(io::ErrorKind::NotFound.into());
    let files = files.iter().enumerate().map(|(number, items)| {
        let source = Source::new(format!("{number}.rw"), format!("language {language};\n{items}"));
        let compiled = compile(&source, &languages, |_| true, &no_imports);
        Arc::new(compiled.unwrap_or_else(|errors| panic!("{}", errors[0].render(false))).remove(0).rules)
    });
    let rules = RuleSet::new(languages[0].clone(), files.collect());
    let outcome = run(&rules, Path::new("input"), Arc::new(input.into()), &Uncached);
    let has_rewrites = outcome.findings.iter().any(|finding| finding.replacement.is_some());
    assert!(has_rewrites || outcome.patches.is_empty(), "a change is no finding");
    let reports = outcome.findings.iter().filter(|finding| finding.replacement.is_none());
    let reports = reports.map(|report| (report.location.start, report.message.clone()));
    let problems = outcome.problems.iter().map(|one| (one.location.start, format!("{:?}: {}", one.kind, one.message)));
    let said = reports.chain(problems).map(|(at, message)| format!("{}:{} {message}", at.line, at.column));
    Ran { text: String::from_utf8(apply_patches(input.as_bytes(), &outcome.patches)).unwrap(), said: said.collect() }
}

impl Ran {
    /// Each line that was said must hold the expected text.
    #[track_caller]
    fn gives(self, text: &str, said: &[&str]) {
        let says_so =
            self.said.len() == said.len() && self.said.iter().zip(said).all(|(line, part)| line.contains(part));
        assert!(says_so, "said {:#?}, not {said:#?}", self.said);
        assert_eq!(self.text, text);
    }
}

fn on_terms(items: &str, input: &str) -> Ran {
    run_files("term", &[items], input)
}

/// One rule with these arms.
#[track_caller]
fn rewrites(arms: &str, input: &str, output: &str) {
    on_terms(&format!("rule r {{ {arms} }}"), input).gives(output, &[]);
}
