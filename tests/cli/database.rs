//! The incremental database, with the real rule compiler and the C bridge.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use rwc_matcher::bridge::Language;
use rwc_matcher::term::Text;
use rwc_project::database::{
    Compilation, Database, FileResult, RuleCompiler, RuleError, RulePath, Services, SourcePath,
};
use rwc_project::file_system::Disk;
use rwc_rulelang::Source;

use crate::support::{Project, RENAME};

const RULE_FILES: [&str; 3] = ["r.rw", "user.rw", "terms.rw"];
const SOURCES: [&str; 2] = ["a.c", "b.c"];

struct Compiler;

fn create_services() -> Services {
    Services { languages: rwc_bridges::languages(), rule_compiler: Box::new(Compiler), file_system: Box::new(Disk) }
}

impl RuleCompiler for Compiler {
    fn compile(
        &self,
        file: &RulePath,
        languages: &[Language],
        read: &dyn Fn(&Path) -> io::Result<Text>,
    ) -> Compilation {
        let source = Source { path: file.path.clone(), text: read(&file.path).unwrap() };
        match rwc_rulelang::compile(&source, languages, |_| true, &read) {
            Ok(compiled) => Ok(compiled.into_iter().map(|it| (it.language, Arc::new(it.rules))).collect()),
            Err(errors) => Err(errors.into_iter().map(|error| Arc::new(error) as RuleError).collect()),
        }
    }
}

fn project() -> Project {
    let project = Project::with_sources(&SOURCES);
    project.write("names.rw", names("other()"));
    let typed = "rule typed { `other($x)` => note \"${type($x)}\" }";
    project.write(
        "user.rw",
        format!("language c; import \"names.rw\"; rule found {{ wanted => note \"found\" }} {typed}"),
    );
    project.write("terms.rw", "language term;\nrule swap { a => b }\n");
    project
}

fn names(wanted: &str) -> String {
    format!("language c;\npattern wanted = `{wanted}`;\n")
}

/// What is wrong with the rules, and each source's outcome.
fn answers(database: &mut Database, project: &Project) -> (Vec<String>, [Arc<FileResult>; 2]) {
    database.set_rule_files(&RULE_FILES.map(|name| RulePath { path: project.path(name), named: true }));
    let language = database.get_languages().iter().position(|language| language.bridge.name() == "c").unwrap();
    let source = |name| database.get_source(&SourcePath { path: project.path(name), language, read_as: None });
    let errors = database.list_rule_errors().iter().map(ToString::to_string).collect();
    (errors, SOURCES.map(|name| database.check_source(source(name)).clone()))
}

#[test]
fn an_edit_reruns_only_the_queries_that_depend_on_it() {
    let (project, counts) = (project(), Arc::new(Mutex::new(BTreeMap::<String, usize>::new())));
    let log = counts.clone();
    let observer = move |query: &str| *log.lock().unwrap().entry(query.to_owned()).or_default() += 1;
    let mut database = Database::with_observer(create_services(), observer);
    let reruns = |database: &mut Database| {
        answers(database, &project);
        let counts = std::mem::take(&mut *counts.lock().unwrap());
        counts.iter().map(|(query, count)| format!("{count} {query}")).collect::<Vec<_>>().join(", ")
    };
    let save = |database: &mut Database, name: &str, text: &str| {
        project.write(name, text);
        database.invalidate_file(&project.path(name));
        reruns(database)
    };
    let type_in = |database: &mut Database, second_argument: &str| {
        let function = |name, argument| format!("void {name}(void) {{ old({argument}); }}\n");
        let text = [function("f", "1"), function("g", second_argument), function("h", "3")].concat();
        database.set_text(&project.path("a.c"), Some(Text::new(text.into_bytes())));
        reruns(database)
    };
    let database = &mut database;

    assert_eq!(
        reruns(database),
        "1 build_rule_set, 2 check_source, 3 compile_rule_file, 1 evaluate_query, 1 list_rule_files",
        "a closed file keeps no tree"
    );
    assert_eq!(reruns(database), "");
    assert_eq!(save(database, "b.c", "int b = old(2);"), "1 check_source");
    assert_eq!(type_in(database, "2"), "1 check_source, 1 get_bridge, 3 parse_section");
    assert_eq!(type_in(database, "2 + 2"), "1 check_source, 1 parse_section", "one function of an open file");
    assert_eq!(save(database, "a.c", ""), "", "the disk does not count while the file is open");
    let one_rule_file = "1 build_rule_set, 2 check_source, 1 compile_rule_file, 1 get_bridge, 1 list_rule_files";
    assert_eq!(save(database, "r.rw", &RENAME.replace("renewed", "newer")), one_rule_file);
    assert_eq!(save(database, "names.rw", &names("another()")), one_rule_file, "an import");
    assert_eq!(
        save(database, "terms.rw", "language term;"),
        "1 compile_rule_file, 1 list_rule_files",
        "another language's rules"
    );
    assert_eq!(save(database, "b.c", "#include \"b.h\"\nint b = old(2);"), "1 check_source, 1 evaluate_query");
    assert_eq!(save(database, "b.h", "#define N 1"), "1 check_source, 2 evaluate_query", "a header appears");
    assert_eq!(
        save(database, "b.h", "#define N 2"),
        "1 check_source, 2 evaluate_query",
        "only the source that includes it"
    );
    assert_eq!(save(database, "unused.h", "#define N 3"), "");
}

#[derive(Clone, Debug)]
enum Change {
    Save(&'static str, String),
    Type(&'static str, String),
    Close(&'static str),
    Delete(&'static str),
    Forget,
}

fn change() -> impl Strategy<Value = Change> {
    let items = [
        "void f(void) { old(1); }\n",
        "int g(int x) {\n  return old(old(x)) + other();\n}\n",
        "#define M(x) old(x)\n",
        "#include \"outer.h\"\nint typed = other(shared);\n",
        "#include \"inner.h\"\nint typed = other(shared);\n",
        "#ifdef A\n",
        "#endif\n",
        "// rwc: ignore rename\n",
        "void broken(void) { if old ? ; }\n",
        "int renewed = other();\n",
        "{ ",
        "/* ",
    ];
    let text = prop::collection::vec(prop::sample::select(items.to_vec()), 0..7).prop_map(|items| items.concat());
    let source = || prop::sample::select(SOURCES.to_vec());
    let rules =
        prop::sample::select(vec![RENAME.to_owned(), RENAME.replace("renewed($x)", "$x * $x"), "rule {".into()]);
    let wanted = prop::sample::select(vec!["other()", "old($_)", "$_ + $_", "("]);
    let header = || prop::sample::select(vec!["outer.h", "inner.h"]);
    let declarations = || prop::sample::select(vec!["int shared;", "char *shared;", "#include \"inner.h\"\n", ""]);
    prop_oneof![
        3 => (header(), declarations()).prop_map(|(name, text)| Change::Save(name, text.into())),
        2 => (header(), declarations()).prop_map(|(name, text)| Change::Type(name, text.into())),
        1 => header().prop_map(Change::Delete),
        3 => (source(), text.clone()).prop_map(|(name, text)| Change::Save(name, text)),
        5 => (source(), text).prop_map(|(name, text)| Change::Type(name, text)),
        1 => source().prop_map(Change::Close),
        1 => source().prop_map(Change::Delete),
        1 => rules.prop_map(|text| Change::Save("r.rw", text)),
        1 => wanted.prop_map(|wanted| Change::Save("names.rw", names(wanted))),
        1 => Just(Change::Forget),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn any_series_of_changes_gives_the_answers_of_a_cold_run(changes in prop::collection::vec(change(), 1..16)) {
        compare_with_cold_runs(changes);
    }
}

/// The cold run reads from disk what the warm one has open, so it also parses without the cache of sections.
fn compare_with_cold_runs(changes: Vec<Change>) {
    let (project, mut open) = (project(), BTreeSet::new());
    let mut warm = Database::new(create_services());
    project.write("outer.h", "#include \"inner.h\"\n");
    project.write("inner.h", "long shared;");
    SOURCES.iter().for_each(|name| project.write(name, "#include \"outer.h\"\nint typed = other(shared);\n"));
    answers(&mut warm, &project);
    for change in changes {
        match change {
            Change::Save(name, text) => {
                project.write(name, text);
                warm.invalidate_file(&project.path(name));
                if open.remove(name) {
                    warm.set_text(&project.path(name), None);
                }
            }
            Change::Type(name, text) => {
                project.write(name, &text);
                open.insert(name);
                warm.set_text(&project.path(name), Some(Text::new(text.into_bytes())));
            }
            Change::Close(name) => {
                open.remove(name);
                warm.set_text(&project.path(name), None);
            }
            Change::Delete(name) => {
                _ = std::fs::remove_file(project.path(name));
                warm.invalidate_file(&project.path(name));
                if open.remove(name) {
                    warm.set_text(&project.path(name), None);
                }
            }
            Change::Forget => warm.evict_results(),
        }
        let mut cold = Database::new(create_services());
        assert_eq!(answers(&mut warm, &project), answers(&mut cold, &project));
    }
}
