//! Runs the cases of `tests/cases/*.toml`: rules, an input, and the right output. [`Case`] gives their form.
//!
//! To add a suite, add its file and its name to the list below. `CASE=text cargo test cases` runs the cases whose
//! names contain that text.

use std::collections::BTreeMap;
use std::panic;
use std::path::Path;

use bstr::BString;
use serde::Deserialize;

use crate::support::{Project, has_tool};
use crate::tokens::tokens;

macro_rules! suites {
    ($($name:ident),* $(,)?) => {$(
        #[test]
        fn $name() {
            run_suite(include_str!(concat!("../cases/", stringify!($name), ".toml")));
        }
    )*};
}

suites! {
    c,
    c_macros,
    c23,
    ir_syntax,
    calculus,
    changesets,
    compilation_database,
    data_flow,
    directives,
    cpp,
    fortran,
    pragmas,
    pragma_edits,
    fortran_layout,
    fortran_macros,
    fortran_names,
    fortran_packs,
    fortran_spellings,
    fortran_statements,
    printing,
    meaning,
    filtering,
    flow,
    types,
    headers,
    insertions,
    renames,
    trace,
    constraints,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    name: String,
    /// The source's name, which gives the language.
    file: String,
    /// One of three: the arms of one rule, a whole rule file, or a `std:` path.
    rule: Option<String>,
    rules: Option<String>,
    pack: Option<String>,
    input: String,
    /// More files, by path. Rule files go beside the rules, others beside the source.
    files: BTreeMap<String, String>,
    /// The other files beside the source are in the run too.
    whole_folder: bool,
    /// Like `whole_folder`, and those files must be unchanged unless `outputs` has them.
    project: bool,
    outputs: BTreeMap<String, String>,
    /// Absent if the source must stay as it is.
    output: Option<Outputs>,
    /// `tokens` ignores layout, but not comments. Otherwise bytes are compared.
    compare: String,
    /// `crlf` or `cr`
    eol: String,
    /// `latin-1`
    encoding: String,
    args: Vec<String>,
    /// The exit status of `apply`.
    exit: i32,
    /// Texts that the messages must hold, in any case.
    stderr: Vec<String>,
    /// All lines on which `check` reports, and texts that its messages must hold.
    findings: Option<Vec<u64>>,
    messages: Vec<String>,
    /// False if the result is not meant for a compiler.
    compiles: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Outputs {
    One(String),
    EquallyRight(Vec<String>),
}

fn run_suite(text: &str) {
    let cases = &toml::from_str::<BTreeMap<String, Vec<Case>>>(text).unwrap()["case"];
    let picked = cases.iter().filter(|case| case.name.contains(&std::env::var("CASE").unwrap_or_default()));
    let failed: Vec<_> =
        picked.filter(|case| panic::catch_unwind(|| case.run()).is_err()).map(|case| &case.name).collect();
    assert!(failed.is_empty(), "these cases failed: {failed:#?}");
}

impl Case {
    fn run(&self) {
        println!("case: {}", self.name);
        let (project, source) = (self.lay_out(), format!("src/{}", self.file));
        let path = if self.whole_folder || self.project { "src" } else { &source };
        let rwc = |command: &[&str]| {
            let arguments = self.args.iter().map(String::as_str).chain([self.pack.as_deref().unwrap_or("rules"), path]);
            project.rwc_with(command.iter().copied().chain(arguments), "")
        };
        if let Some(lines) = &self.findings {
            let records = rwc(&["check", "--format", "json"]).assert_exit_code(i32::from(!lines.is_empty())).records();
            assert_eq!(*lines, records.iter().map(|record| record["line"].as_u64().unwrap()).collect::<Vec<_>>());
            for text in &self.messages {
                assert!(records.iter().any(|record| record["message"].as_str().unwrap().contains(text)), "{records:?}");
            }
        }
        let applied = rwc(&["apply"]).assert_exit_code(self.exit);
        for text in &self.stderr {
            assert!(applied.stderr.to_lowercase().contains(&text.to_lowercase()), "no {text:?} in {}", applied.stderr);
        }
        let (actual, outputs) = (project.read(&source), self.outputs());
        assert!(outputs.iter().any(|output| self.same(&actual, output)), "wanted:\n{}\ngot:\n{actual}", outputs[0]);
        for (path, input) in self.files.iter().filter(|_| self.project) {
            assert_eq!(project.read(format!("src/{path}")), *self.outputs.get(path).unwrap_or(input), "{path}");
        }
        if let Some(compiler) = self.compiler().filter(|_| self.compiles != Some(false) && !self.uses_other_module())
            && has_tool(compiler.split(' ').next().unwrap())
        {
            project.shell(&format!("cd src && {compiler} -fsyntax-only -w -fopenmp {}", self.file)).assert_exit_code(0);
        }
    }

    fn lay_out(&self) -> Project {
        let project = Project::empty();
        project.write(format!("src/{}", self.file), self.encode(&self.input));
        for (path, text) in &self.files {
            project.write(Path::new(if path.ends_with(".rw") { "rules" } else { "src" }).join(path), text);
        }
        let arms = self.rule.as_ref().map(|arms| format!("language {};\nrule r {{\n{arms}\n}}\n", self.language()));
        arms.iter().chain(&self.rules).for_each(|rules| project.write("rules/main.rw", rules));
        project
    }

    fn uses_other_module(&self) -> bool {
        self.project && self.language() == "fortran" && self.input.contains("use ")
    }

    fn extension(&self) -> String {
        self.file.rsplit('.').next().unwrap().to_lowercase()
    }

    fn language(&self) -> String {
        match self.extension().as_str() {
            "h" => "c".to_owned(),
            "f" | "f90" => "fortran".to_owned(),
            same => same.to_owned(),
        }
    }

    fn compiler(&self) -> Option<&'static str> {
        match self.language().as_str() {
            "c" => Some("gcc -fopenacc"),
            "cpp" => Some("g++"),
            "fortran" => Some("gfortran -std=legacy -fopenacc"),
            _ => None,
        }
    }

    fn encode(&self, text: &str) -> BString {
        let text = match self.eol.as_str() {
            "crlf" => text.replace('\n', "\r\n"),
            "cr" => text.replace('\n', "\r"),
            _ => text.to_owned(),
        };
        if self.encoding == "latin-1" {
            text.chars().map(|it| u8::try_from(it).unwrap()).collect()
        } else {
            text.into()
        }
    }

    fn outputs(&self) -> Vec<BString> {
        match &self.output {
            None => vec![self.encode(&self.input)],
            Some(Outputs::One(output)) => vec![self.encode(output)],
            Some(Outputs::EquallyRight(outputs)) => outputs.iter().map(|output| self.encode(output)).collect(),
        }
    }

    fn same(&self, actual: &BString, wanted: &BString) -> bool {
        if self.compare != "tokens" {
            return actual == wanted;
        }
        let [actual, wanted] = [actual, wanted].map(|bytes| bytes.iter().copied().map(char::from).collect::<String>());
        actual.matches("\r\n").count() == if self.eol == "crlf" { actual.matches('\n').count() } else { 0 }
            && tokens(&actual, &self.extension()) == tokens(&wanted, &self.extension())
    }
}
