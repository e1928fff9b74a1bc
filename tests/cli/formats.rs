//! What `check` prints.

use bstr::ByteSlice;
use serde_json::{Value, json};

use crate::support::{Project, RENAME};

fn project() -> Project {
    let project = Project::empty();
    project.write("r.rw", format!("{RENAME}rule risky {{ `risk($x)` => error \"100% risky: $x\" }}\n"));
    project.write("a, b.c", "void t(void) {\n\t/* é */ old(1);\n\trisk(\"{\x1b[2J\u{9b}\" +\n\t     1);\n}\n");
    project
}

#[test]
fn json_has_one_object_a_line() {
    assert_eq!(
        project().rwc("check --format json r.rw .").assert_exit_code(1).records(),
        [
            json!({"file": "a, b.c", "line": 2, "column": 10, "end_line": 2, "end_column": 16, "rule": "rename",
                   "level": "warning", "message": "Use the new name.", "replacement": "renewed(1)"}),
            json!({"file": "a, b.c", "line": 3, "column": 2, "end_line": 4, "end_column": 9, "rule": "risky",
                   "level": "error", "message": "100% risky: \"{\x1b[2J\u{9b}\" +\n\t     1"}),
        ]
    );
}

#[test]
fn short_and_github_have_one_line_a_finding() {
    project().rwc("check --format short r.rw .").assert_exit_code(1).assert_stdout_eq(
        "a, b.c:2:10: warning[rename]: Use the new name. => `renewed(1)`\n\
         a, b.c:3:2: error[risky]: 100% risky: \"{␛[2J\u{fffd}\" + 1\n",
    );
    project().rwc("check --format github r.rw .").assert_exit_code(1).assert_stdout_eq(
        "::warning file=a%2C b.c,line=2,endLine=2,col=10,endColumn=16,title=rename::Use the new name.%0A=> `renewed(1)`\n\
         ::error file=a%2C b.c,line=3,endLine=4,title=risky::100%25 risky: \"{␛[2J\u{fffd}\" +%0A\t     1\n",
    );
}

#[test]
fn sarif_is_one_document_with_or_without_results() {
    let project = project();
    project.write("clean.c", "int x;\n");
    let log = |arguments, status| {
        serde_json::from_slice::<Value>(&project.rwc(arguments).assert_exit_code(status).stdout).unwrap()
    };
    assert_eq!(log("check --format sarif r.rw clean.c", 0)["runs"][0]["results"], json!([]));

    let run = &log("check --format sarif r.rw . gone.c", 2)["runs"][0];
    let place = json!({"artifactLocation": {"uri": "a%2C%20b.c"},
                       "region": {"startLine": 2, "startColumn": 10, "endLine": 2, "endColumn": 16}});
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"], place);
    assert!(run["results"][1]["message"]["text"].as_str().unwrap().starts_with("100% risky: \"{{"));
    assert_eq!(
        run["tool"]["driver"]["rules"][0],
        json!({"id": "rename", "shortDescription": {"text": "Use the new name."}})
    );
    let notification = &run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"];
    assert!(notification.as_str().unwrap().starts_with("gone.c: error"));
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
}

#[test]
fn control_characters_of_the_source_are_never_printed_raw() {
    let project = project();
    project.write("r.tests/t.in.c", project.read("a, b.c"));
    project.write("bad.rw", "language c;\nrule r { `f(\"\x1b[2J\u{9b}\")` => $unbound }\n");
    let formats = ["human", "short", "json", "sarif", "github"].map(|format| format!("check --format {format} r.rw ."));
    let others = ["apply --diff --color always r.rw .", "search risk", "parse .", "test r.rw", "check bad.rw ."];
    for arguments in formats.iter().map(String::as_str).chain(others) {
        let run = project.rwc(arguments);
        let all = [&run.stdout[..], run.stderr.as_bytes()].concat();
        assert!(
            all.contains_str("2J") && !all.contains_str("\x1b[2J") && !all.contains_str("\u{9b}"),
            "{arguments}: {run:?}"
        );
    }
}

#[test]
fn colours_are_for_terminals_and_those_who_ask() {
    let is_coloured = |script| project().shell(script).assert_exit_code(1).stdout.contains(&0x1b);
    assert!(!is_coloured("rwc check r.rw ."));
    assert!(is_coloured("rwc check r.rw . --color always"));
    assert!(is_coloured("CLICOLOR_FORCE=1 rwc check r.rw ."));
    assert!(!is_coloured("CLICOLOR_FORCE=1 NO_COLOR=1 rwc check r.rw ."));
}

#[test]
fn the_human_format_gives_the_same_columns_in_any_encoding() {
    let project = Project::with_sources(&[]);
    project.write("bom.c", "\u{feff}int a = old(1);\r\n");
    project.write("latin.c", b"\n/* \xe9\xb0 */ int a = old(1);");
    project.write("long.c", format!("int a = {}old(1);", "1 + ".repeat(200)));
    let shown = project.rwc("check r.rw .").assert_exit_code(1).stdout;
    for place in ["bom.c:1:9", "latin.c:2:18", "long.c:1:809"] {
        assert!(shown.contains_str(place), "{shown}");
    }
}

#[test]
fn no_path_acts_on_a_terminal_or_as_a_workflow_command() {
    let (project, names) = (Project::empty(), ["::error::a", "b\n::error::\x1b[2J"]);
    for name in names {
        project.write(format!("{name}.c"), "int v = old(1), w = old(2) @;\n");
        project.write(format!("{name}.rw"), RENAME);
        project.write(format!("bad/{name}.rw"), "language c;\nrule r { a => $unbound }\n");
    }
    project.write("bad.toml", "\"\\n::error::\" = 1\n");
    project.write("r.rw", RENAME);
    let formats = ["human", "short", "json", "sarif", "github"].map(|format| format!("check --format {format} r.rw ."));
    let others = ["apply --diff r.rw .", "search old", "parse .", "check bad .", "lint .", "check --config bad.toml"];
    for arguments in formats.iter().map(String::as_str).chain(others) {
        let run = project.rwc(arguments);
        let all = [&run.stdout[..], run.stderr.as_bytes()].concat();
        let acts = |line: &[u8]| line.trim_start().starts_with(b"::error::") || line.contains(&0x1b);
        assert!(all.contains_str("error") && !all.lines().any(acts), "{arguments}: {run:?}");
    }
}
