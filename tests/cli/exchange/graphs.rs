use crate::support::Project;

#[test]
fn calls_lead_across_files_and_arrays_are_no_calls() {
    let project = Project::empty();
    project.write("a.f90", "program main\n  real v(3)\n  call Solve(v(1) + norm(v), sqrt(2.0))\nend\n");
    project.write("b.f90", "subroutine solve(x, y)\n  call solve(x, y)\nend\n");
    let wanted =
        "flowchart TD\n  n0[\"main\"]\n  n1[\"solve\"]\n  n2([\"norm\"])\n  n0 --> n1\n  n0 --> n2\n  n1 --> n1\n";
    project.rwc("graph --calls --format mermaid .").assert_exit_code(0).assert_stdout_eq(wanted);
    project
        .rwc("graph --flow nothing .")
        .assert_exit_code(2)
        .assert_stderr_contains("no source defines a routine `nothing`");
}

#[test]
fn source_text_stays_text() {
    let project = Project::empty();
    project.write("t.c", b"void f(int i) {\n  while (i < 2)\n    puts(\"\\N\\\"]; <b>&lt; %%{`$$\x1b\xe9\");\n}\n");
    let dot = r#"digraph {
  n0 [shape=ellipse, label="f"];
  n1 [shape=hexagon, label="while (i < 2)"];
  n2 [shape=box, label="puts(\"\\N\\\"]; <b>&amp;lt; %%{`$$␛�\");"];
  n3 [shape=point, label=""];
  n4 [shape=ellipse, label="exit"];
  n0 -> n1;
  n1 -> n2 [label="yes"];
  n2 -> n3;
  n3 -> n1;
  n1 -> n4 [label="no"];
}
"#;
    project.rwc("graph --flow f t.c").assert_exit_code(0).assert_stdout_eq(dot);
    let mermaid = project.rwc("graph --flow f t.c --format mermaid").assert_exit_code(0).stdout.to_string();
    let label = "puts(#34;#92;N#92;#34;#93;#59; #60;b#62;#38;lt#59; #37;#37;#123;#96;#36;#36;␛�#34;)#59;";
    assert!(mermaid.contains(&format!("  n2[\"{label}\"]\n")), "{mermaid}");
}
