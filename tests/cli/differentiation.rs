//! The tangents of `std:ad/forward`, compiled and run against central differences.

use bstr::ByteSlice;

use crate::support::{Project, has_tool};

/// Each program has 4 inputs and 14 outputs, and compares each output's derivative and value.
const COMPARISONS: usize = 4 * 14 * 2;

#[test]
fn c_tangents_agree_with_central_differences() {
    if has_tool("cc") {
        compare("model.c", include_str!("differentiation/model.c"), "cc model.c -lm");
    }
}

#[test]
fn fortran_tangents_agree_with_central_differences() {
    if has_tool("gfortran") {
        compare("model.f90", include_str!("differentiation/model.f90"), "gfortran -std=legacy -fcheck=all model.f90");
    }
}

fn compare(path: &str, program: &str, compile: &str) {
    let (project, apply) = (Project::empty(), format!("apply std:ad/forward {path}"));
    project.write(path, program);
    project.rwc(&apply).assert_exit_code(0);

    let run = project.shell(&format!("{compile} && ./a.out")).assert_exit_code(0);

    let numbers: Vec<f64> = run.stdout.fields().map(|number| number.to_str().unwrap().parse().unwrap()).collect();
    assert_eq!(numbers.len(), 2 * COMPARISONS);
    for (line, pair) in numbers.chunks(2).enumerate() {
        assert!((pair[0] - pair[1]).abs() <= 1e-7 * pair[1].abs().max(1.0), "line {}: {pair:?}", line + 1);
    }
    // Nothing is left to add, and no tangent counts as stale.
    project.rwc(&format!("check std:ad/forward {path}")).assert_exit_code(0);
}
