use super::Trip;
use super::xaif_text::Tool;
use crate::support::has_tool;

const PROGRAM: &str = "      PROGRAM P
      DOUBLE PRECISION X, Y
      X = 3
      WRITE (*, '(F5.1)') X
C     The square, and one more.
      Y = X*X  +  1
      WRITE (*, '(F5.1)') Y
      IF (Y .GT. X) Y = 0
      END
";

fn open(path: &'static str, source: &str) -> (Trip, Tool) {
    let trip = Trip::new(path, source);
    let tool = Tool::new(trip.export("xaif"));
    (trip, tool)
}

/// The vertices of the flow graphs, with each edge as `source>target=value`.
fn outline(document: &str) -> String {
    let pattern = r#"(?m)^<xaif:(?:ControlFlowEdge \S+ source="(\d+)" target="(\d+)"(?:.*value="(\d+)")?|(\w+) (?:vertex|statement)_id)"#;
    let graphs = &document[document.find("<xaif:Entry").unwrap()..];
    let pattern = regex::Regex::new(pattern).unwrap();
    let word = |found: regex::Captures| match (found.get(4), found.get(3)) {
        (Some(element), _) => element.as_str().to_owned(),
        (None, value) => format!(
            "{}>{}{}",
            &found[1],
            &found[2],
            value.map_or(String::new(), |value| format!("={}", value.as_str()))
        ),
    };
    pattern.captures_iter(graphs).map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_assignment_is_split_between_two_writes_and_the_program_still_runs() {
    let (trip, mut tool) = open("t.f", PROGRAM);
    tool.declare("tmp", r#"feType="F8" temp="true""#);
    tool.rewrite(1, "y", "tmp 1 add_scal_scal");
    tool.insert_before(1, &tool.assignment("new", "tmp", "x x mul_scal_scal"));
    let wanted = PROGRAM
        .replace("X, Y\n", "X, Y\n      DOUBLE PRECISION :: tmp\n")
        .replace("C     The", "      tmp = X*X\nC     The")
        .replace("X*X  +", "tmp +");
    trip.gives(&tool.text, wanted);
    if has_tool("gfortran") {
        trip.project
            .shell("gfortran -fimplicit-none t.f && ./a.out")
            .assert_exit_code(0)
            .assert_stdout_eq("  3.0\n 10.0\n");
    }
}

#[test]
fn new_c_code_gets_free_names_braces_and_its_header() {
    let (trip, mut tool) =
        open("t.c", "double t;\nvoid f(double *y, double x) {\n    if (x > t)\n        *y = x;\n}\n");
    tool.declare("t", "");
    tool.rewrite(0, "y[0]", "t x 2.5 sub_scal_scal mul_scal_scal");
    tool.insert_before(0, &tool.assignment("new", "t", "x sin_scal"));
    let wanted = "#include <math.h>\ndouble t;\nvoid f(double *y, double x) {\n    double t_1;\n    if (x > t) {\n        \
                  t_1 = sin(x);\n        *y = t_1 * (x - 2.5);\n    }\n}\n";
    trip.gives(&tool.text, wanted);
}

#[test]
fn statements_are_removed_and_reordered_and_a_loop_keeps_its_label() {
    let (trip, mut tool) =
        open("t.f", "      A = 1 ! one\n      B =  2\n      C = 3\n      DO 10 I = 1, 3\n   10 A = A + I\n      END\n");
    let [a, b, c, last] = [0, 1, 2, 3].map(|index| tool.statement("Assignment", index));
    tool.replace(&format!("{a}\n{b}\n{c}"), &format!("{b}\n{a}"));
    tool.replace(&last, &(last.clone() + &tool.assignment("new", "b", "a")));
    trip.gives(
        &tool.text,
        "      B =  2\n      A = 1 ! one\n      DO 10 I = 1, 3\n      A = A + I\n   10 B = A\n      END\n",
    );
}

#[test]
fn a_changed_statement_keeps_its_precision_its_intrinsics_and_its_parentheses() {
    let source = "subroutine s(x, y)\n  y = (real(x) + 0.1) + 1.5d-3 * 2.0_dp\nend\n";
    let (trip, mut tool) = open("t.f90", source);
    let old = tool.statement("Assignment", 0);
    trip.gives(tool.replace(&old, &old.replace("symbol_id=\"y\"", "symbol_id=\"x\"")), source.replace("y =", "x ="));
}

#[test]
fn a_statement_stays_in_its_arm_of_an_if() {
    let (trip, mut tool) = open("t.c", "void f(int a) {\n    a = 1;\n#ifdef X\n    a = 2;\n#endif\n}\n");
    assert_eq!(
        outline(&tool.text),
        "Entry BasicBlock Assignment Branch BasicBlock Assignment EndBranch Exit 0>1 1>2 2>3=1 3>4 2>4 4>5"
    );
    tool.insert_before(1, &tool.assignment("new", "a", "7"));
    trip.gives(&tool.text, "void f(int a) {\n    a = 1;\n#ifdef X\n    a = 7;\n    a = 2;\n#endif\n}\n");
}

#[test]
fn loops_branches_and_jumps_have_their_vertices_and_edges() {
    let outline_of = |path, source| outline(&Trip::new(path, source).export("xaif"));
    assert_eq!(
        outline_of("t.f90", "do i = 1, 3\n  if (i > 1) exit\n  call g(i)\nend do\nend\n"),
        "Entry ForLoop Branch Goto EndBranch BasicBlock SubroutineCall EndLoop Exit 0>1 1>2=1 2>3=1 2>4 4>5 5>6 6>1 1>7 3>7"
    );
    assert_eq!(
        outline_of("t.c", "int f(int i) { switch (i) { case 4: case 5: i++; break; default: s.a = 1; } return i; }"),
        "Entry Branch BasicBlock Assignment BasicBlock Marker EndBranch BasicBlock Marker Exit 0>1 1>2=4 1>2=5 1>3 3>4 2>4 4>5 5>6"
    );
}

#[test]
fn symbols_have_their_types_and_shapes() {
    let fortran = Trip::new("t.f90", "subroutine s(a, k)\nimplicit real(8) (a-c)\ndimension a(0:2, 4)\nk = 1\nend\n")
        .export("xaif");
    let bounds = r#"><xaif:DimensionBounds lower="0" upper="2"/><xaif:DimensionBounds lower="1" upper="4"/>"#;
    assert!(
        fortran.contains(&format!(
            r#""a" kind="variable" type="real" feType="real(8)" shape="matrix" active="true"{bounds}"#
        )),
        "{fortran}"
    );
    assert!(
        fortran.contains(r#""k" kind="variable" type="integer" feType="integer" shape="scalar" active="false""#),
        "{fortran}"
    );
    let c = Trip::new("t.c", "typedef float real;\nvoid g(void) {}\nvoid f(const real *v) { g(); }\n").export("xaif");
    assert!(
        c.contains(r#""v" kind="variable" type="real" feType="float" shape="vector" active="true" pointer="true""#),
        "{c}"
    );
    assert_eq!(c.matches("<xaif:CallGraphEdge").count(), 1);
}

#[test]
fn what_cannot_be_imported_is_an_error_and_nothing_is_written() {
    let (trip, tool) = open("t.f", PROGRAM);
    let rejects = |old: &str, new: &str, message| trip.rejects(tool.clone().replace(old, new), message);
    let [first, second, assignment] =
        [tool.statement("Marker", 0), tool.statement("Marker", 1), tool.statement("Assignment", 1)];
    rejects(
        &format!("{first}\n{assignment}\n{second}"),
        &format!("{second}\n{assignment}\n{first}"),
        "is out of order",
    );
    rejects(&second, "", "markers cannot be removed");
    rejects(&second, &format!(r#"{second}<xaif:Marker statement_id="m"/>"#), "the marker id `m` is unknown");
    rejects(&assignment, &tool.assignment("rwc99999", "x", "1"), "the statement id `rwc99999` is unknown");
    rejects(&assignment, &assignment.repeat(2), "is used twice");
    rejects(&assignment, &tool.assignment("new", "z", "1"), "the symbol id `z` is unknown");
    rejects(&assignment, &tool.assignment("new", "x", "x gamma_scal"), "the operation `gamma_scal` is unknown");
    rejects(&assignment, &tool.assignment("new", "x", "x y"), "this expression has 2 results");
    rejects(&assignment, &tool.assignment("new", "x[1]", "1"), "`x` takes 0 subscripts");
    rejects(
        r#""x" kind="variable" type="real""#,
        r#""x" kind="variable" type="integer""#,
        "`x` has another kind, type or shape",
    );
    rejects("greater_than", "less_than", "the control flow of `p` has changed: the header of this `Branch` differs");
    rejects(r#"source="0" target="1""#, r#"source="0" target="2""#, "the edge from `0` to `2` differs");
    rejects("<xaif:Exit ", r#"<xaif:Label vertex_id="l"/><xaif:Exit "#, "this `Label`, with the id `l`, is new");
    rejects("</xaif:CallGraph>", "", "it ends too soon");
    rejects(
        "<xaif:CallGraph ",
        "<!DOCTYPE a [<!ENTITY e SYSTEM \"t.f\">]><xaif:CallGraph ",
        "document:2:1: error: a DOCTYPE is not read",
    );
}

#[test]
fn new_storage_is_not_shared_between_threads() {
    let (trip, mut tool) = open("t.f90", "real a(9)\n!$omp parallel do\ndo i = 1, 9\n  a(i) = i\nend do\nend\n");
    tool.declare("t", "");
    trip.rejects(
        tool.insert_before(0, &tool.assignment("new", "t", "i")),
        "threads could share the new storage of `t`",
    );
}

#[test]
fn nothing_is_put_where_it_would_not_run_or_mean_something_else() {
    let (trip, tool) = open("t.f90", "subroutine s(x, sin)\nreal sin(2)\nx = 1\nreturn\nend\n");
    let marker = tool.statement("Marker", 0);
    trip.rejects(
        tool.clone().replace(&marker, &(marker.clone() + &tool.assignment("new", "x", "2"))),
        "must stay the last",
    );
    trip.rejects(tool.clone().rewrite(0, "x", "1 sin_scal"), "`sin` is not the intrinsic here");
}

#[test]
fn an_operand_may_become_a_variable_of_another_implicit_type() {
    let (trip, mut tool) = open("t.f90", "subroutine s(x, y, i)\ny = x\nend\n");
    trip.gives(tool.rewrite(0, "y", "i"), "subroutine s(x, y, i)\ny = i\nend\n");
}

#[test]
fn the_neighbours_of_a_new_statement_keep_their_place_and_their_bytes() {
    let (trip, mut tool) = open("t.f90", "!$tool mark(x)\nx = 1   ! one\nx = 2\nend\n");
    tool.insert_before(1, &tool.assignment("second", "x", "4"));
    tool.insert_before(0, &tool.assignment("first", "x", "3"));
    trip.gives(&tool.text, "!$tool mark(x)\nx = 3\nx = 1   ! one\nx = 4\nx = 2\nend\n");
}
