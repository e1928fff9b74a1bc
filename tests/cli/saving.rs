//! Rule files, sources, golden files and `rwc.toml` as editors save them give the clean file's result.

use bstr::ByteSlice;

use crate::support::Project;

const RULES: &str = "language c; // é\nimport \"NAMES\";\nrule r {\n    old_call($x) => `\n        if ($x) {\n            renewed();\n        }\n    `\n}\n";
const NAMES: &str = "language c;\npattern old_call($x) = `old($x);`;\n";
const CONFIG: &str = "# é\nrules = [\"R.RW\"]\n    paths = [\"A.H\"]\n";
const OLD: &str = "void t(void) {\n    old(1);\n}\n";
const NEW: &str = "void t(void) {\n    if (1) {\n        renewed();\n    }\n}\n";

type Way = fn(&str) -> Vec<u8>;

const CRLF: Way = |text| text.replace('\n', "\r\n").into();
const BYTE_ORDER_MARK: Way = |text| format!("\u{feff}{text}").into();
const LATIN_1: Way = |text| text.chars().map(|character| character as u8).collect();
const TABS: Way = |text| text.replace("    ", "\t").into();
const UTF_16: Way = |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();

fn project() -> Project {
    let project = Project::empty();
    for (path, text) in [("R.RW", &*RULES.replace("NAMES", "NAMES.RW")), ("NAMES.RW", NAMES), ("rwc.toml", CONFIG)] {
        project.write(path, text);
    }
    for (path, text) in [("A.H", OLD), ("R.tests/a.in.c", OLD), ("R.tests/a.out.c", NEW)] {
        project.write(path, text);
    }
    project
}

fn save(project: &Project, paths: &[&str], way: Way) {
    paths.iter().for_each(|path| project.write(path, way(project.read(path).to_str().unwrap())));
}

#[test]
fn rules_and_settings_mean_the_same_however_they_are_saved() {
    for way in [CRLF, BYTE_ORDER_MARK, LATIN_1, TABS] {
        let project = project();
        save(&project, &["R.RW", "NAMES.RW", "rwc.toml"], way);
        project.rwc("apply").assert_exit_code(0);
        assert_eq!(project.read("A.H"), NEW);
    }
}

#[test]
fn a_source_keeps_the_way_in_which_it_is_saved() {
    for way in [CRLF, BYTE_ORDER_MARK, LATIN_1, TABS] {
        let project = project();
        project.write("A.H", way(&format!("/* é */\n{OLD}")));
        project.rwc("apply R.RW .").assert_exit_code(0).assert_stderr_contains("1 file,");
        assert_eq!(project.read("A.H"), way(&format!("/* é */\n{NEW}")));
    }
}

#[test]
fn a_golden_test_passes_whichever_of_its_files_an_editor_has_converted() {
    for way in [CRLF, BYTE_ORDER_MARK] {
        for paths in [&["R.tests/a.in.c"][..], &["R.tests/a.out.c"], &["R.tests/a.in.c", "R.tests/a.out.c"]] {
            let project = project();
            save(&project, paths, way);
            project.rwc("test").assert_exit_code(0).assert_stderr_contains("1 passed");
        }
    }
    let project = project();
    project.write("R.tests/a.out.c", NEW.replacen('\n', "\r\n", 1));
    project.rwc("test").assert_exit_code(1);
}

#[test]
fn utf_16_is_named_as_the_cause() {
    for path in ["R.RW", "NAMES.RW", "rwc.toml", "A.H", "R.tests/a.in.c", "R.tests/a.out.c"] {
        let project = project();
        save(&project, &[path], UTF_16);
        project
            .shell("rwc apply && rwc test")
            .assert_exit_code(2)
            .assert_stderr_contains(path)
            .assert_stderr_contains("UTF-16");
    }
}
