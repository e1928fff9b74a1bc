//! `rwc.toml`, and the other ways to pick rules.

use crate::support::{NEW, OLD, Project};

const BOTH: &str = "language c;\nrule first { `old($x)` => warn \"old\" }\nrule second { `t` => note \"t\" }\n";

fn rules_that_report(project: &Project, arguments: &str) -> Vec<String> {
    let records = project.rwc(&format!("check --format json {arguments}")).records();
    records.iter().map(|record| format!("{} {}", record["rule"], record["level"]).replace('"', "")).collect()
}

#[test]
fn a_bare_command_takes_rules_and_paths_from_the_nearest_file() {
    let project = Project::with_sources(&["src/a.c", "src/gen/g.c", "src/table.inc", "other/b.c"]);
    let config = "\u{feff}rules = [\"r.rw\"]\r\npaths = [\"src\"]\r\nexclude = [\"src/gen\"]\r\n[read-as]\r\n\"*.inc\" = \"c\"\r\n";
    project.write("rwc.toml", config);
    assert_eq!(project.rwc("check --format short").assert_exit_code(1).files(), ["src/a.c", "src/table.inc"]);
    assert_eq!(project.shell("cd other; rwc check --format short").files(), ["../src/a.c", "../src/table.inc"]);
    assert_eq!(project.rwc("check --format short other src/gen/g.c").files(), ["other/b.c"]);
    assert_eq!(project.rwc("check --format short --no-config r.rw src/gen").files(), ["src/gen/g.c"]);
    project.rwc("apply").assert_exit_code(0);
    assert_eq!(["src/a.c", "src/gen/g.c", "other/b.c"].map(|path| project.read(path)), [NEW, OLD, OLD]);
}

#[test]
fn rules_are_picked_by_name_and_given_levels() {
    let project = Project::with_sources(&["a.c"]);
    project.write("rules/both.rw", BOTH);
    assert_eq!(rules_that_report(&project, "rules a.c --only first"), ["first warning"]);
    assert_eq!(rules_that_report(&project, "-r rules -r r.rw a.c --skip first,second"), ["rename warning"]);
    project
        .rwc("check rules a.c --only frist")
        .assert_exit_code(2)
        .assert_stderr_contains("--only names `frist`, but no rule has that name");

    project.write("rwc.toml", "rules = [\"rules\"]\nskip = [\"second\"]\n[levels]\nfirst = \"error\"\n");
    assert_eq!(rules_that_report(&project, ""), ["first error"]);
    assert_eq!(rules_that_report(&project, "rules a.c"), ["first error"]);
    assert_eq!(rules_that_report(&project, "--only second"), ["second note"]);
    assert_eq!(rules_that_report(&project, "r.rw a.c"), ["rename warning"]);
}

#[test]
fn a_mistake_in_the_file_is_named_with_its_place() {
    let project = Project::with_sources(&["a.c"]);
    for (config, message) in [
        ("rules = [\"r.rw\"]\nexlude = []\n", "rwc.toml:2:1: unknown field `exlude`, expected one of"),
        ("rules = \"r.rw\"\n", "rwc.toml:1:9: invalid type"),
        ("[levels]\nrename = \"fatal\"\n", "rwc.toml:2:10: unknown variant `fatal`"),
        ("rules = [\"r.rw\"]\nskip = [\"nothing\"]\n", "rwc.toml names `nothing`"),
        ("rules = [\"r.rw\"]\n[read-as]\n\"*.x\" = \"pascal\"\n", "the extension `pascal`"),
    ] {
        project.write("rwc.toml", config);
        project.rwc("check").assert_exit_code(2).assert_stderr_contains(message);
    }
}

#[test]
fn a_comment_keeps_a_rule_from_its_line_or_the_next() {
    let project = Project::with_sources(&[]);
    let source = "\
void t(void) {
  old(1); // rwc: ignore rename
  CALL(2);
  /* rwc: ignore other, rename -- for the old protocol */
  // More words.

  old(
    CALL(3));
  CALL(4); /* rwc: ignore other */
  CALL(\"// rwc: ignore rename\");
  CALL(5); // rwc: ignore renamed
}
";
    project.write("a.c", source.replace("CALL", "old"));
    project.write("b.c", format!("int x; /* rwc: ignore-file rename */\nint y;\n{OLD}"));
    project.rwc("apply r.rw .").assert_exit_code(0).assert_stderr_contains("5 rewrites in 1 file");
    assert_eq!(project.read("a.c"), source.replace("CALL", "renewed"));

    project.write("both.rw", BOTH);
    project.write("c.c", "void t(void) { old(1); } // rwc: ignore first\n");
    assert_eq!(rules_that_report(&project, "both.rw c.c"), ["second note"]);
}
