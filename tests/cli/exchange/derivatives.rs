//! The output of a forward-mode engine.

use super::Trip;
use super::xaif_text::Tool;
use crate::support::has_tool;

#[test]
fn fortran_gets_derivative_storage_and_computes_the_tangent() {
    let source = "subroutine head(x, y)\n  double precision x(2), y, t\n  t = x(1)*x(2)\n  y = sin(t)\nend\n";
    let trip = Trip::new("t.f90", source);
    let mut tool = Tool::new(trip.export("xaif"));
    tool.declare("lin", r#"feType="F8" active="0" temp="1""#);
    tool.propagate_before(1, &[tool.sum("Sax", "y", &[("lin", "t")])]);
    tool.replace(
        "<xaif:DerivativePropagator>",
        &(tool.assignment("partial", "lin", "t cos_scal") + "<xaif:DerivativePropagator>"),
    );
    tool.propagate_before(0, &[tool.sum("Sax", "t", &[("x[2]", "x[1]")]), tool.sum("Saxpy", "t", &[("x[1]", "x[2]")])]);
    let wanted = "subroutine head(x, x_d, y, y_d)
  double precision x(2), y, t
  double precision :: lin
  double precision :: x_d(2)
  double precision :: y_d
  double precision :: t_d
  t_d = x(2)*x_d(1)
  t_d = t_d + x(1)*x_d(2)
  t = x(1)*x(2)
  lin = cos(t)
  y_d = lin*t_d
  y = sin(t)
end
";
    trip.gives(&tool.text, wanted);
    if has_tool("gfortran") {
        let main = "double precision y, d\ncall head([2d0, 3d0], [1d0, 10d0], y, d)\nprint '(f0.6)', d/cos(6d0)\nend\n";
        trip.project.write("main.f90", main);
        trip.project.shell("gfortran t.f90 main.f90 && ./a.out").assert_exit_code(0).assert_stdout_eq("23.000000\n");
    }
}

#[test]
fn calls_and_prototypes_in_c_pass_the_derivatives_on() {
    let source = "void inner(const double x, double *y);
void outer(double x, int n, double *y) {
    inner(x, y);
}
void inner(const double x, double *y) {
    double v[2];
    *y = x;
}
";
    let trip = Trip::new("t.c", source);
    let mut tool = Tool::new(trip.export("xaif"));
    tool.enter("inner");
    let steps = [
        tool.element("ZeroDeriv", &tool.reference("v[0]")),
        tool.transfer("DecDeriv", "v[0]", "x"),
        tool.transfer("SetNegDeriv", "y[0]", "v[0]"),
        tool.transfer("SetDeriv", "v[1]", "x"),
        tool.transfer("IncDeriv", "v[1]", "x"),
    ];
    let wanted = "void inner(const double x, double x_d, double *y, double *y_d);
void outer(double x, double x_d, int n, double *y, double *y_d) {
    inner(x, x_d, y, y_d);
}
void inner(const double x, double x_d, double *y, double *y_d) {
    double v[2];
    double v_d[2];
    v_d[0] = 0;
    v_d[0] = v_d[0] - x_d;
    *y_d = -v_d[0];
    v_d[1] = x_d;
    v_d[1] = v_d[1] + x_d;
    *y = x;
}
";
    trip.gives(tool.propagate_before(0, &steps), wanted);
}

#[test]
fn a_derivative_is_never_lost_in_silence() {
    let rejects = |path, source: &str, message| {
        let trip = Trip::new(path, source);
        let mut tool = Tool::new(trip.export("xaif"));
        trip.rejects(tool.propagate_before(0, &[tool.transfer("SetDeriv", "y", "x")]), message);
    };
    let fortran = |statement: &str| format!("subroutine s(x)\n{statement}\ny = x\nprint *, y\nend\n");
    rejects("t.f90", &fortran("read *, x"), "t.f90:2:9: error: `x` has a derivative, but XAIF cannot say this code");
    rejects("t.f90", &fortran("common /c/ y"), "`y` has a derivative");
    rejects("t.f90", &fortran("call elsewhere(x)"), "the active `x` is passed to `elsewhere`");
    rejects("t.f90", &fortran("call s(1.0)"), "`s` needs a derivative of argument 1");
    rejects("t.f90", &fortran("call s(z + 1)"), "`s` now takes derivatives");
    rejects("t.f90", &fortran("save y"), "it is saved between calls");
    rejects("t.f90", &fortran("integer y"), "it is not an active variable");
    rejects("t.f90", "function y(x)\ny = x\nend\n", "it is the result of a function");
    rejects("t.c", "double f(double x) { double y = x; return y; }", "`y` has a derivative");
}
