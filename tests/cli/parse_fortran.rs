//! Runs the oracle that compares the Fortran parser with gfortran, on generated sources.

use crate::support::{Project, REPOSITORY, has_tool};

fn get_oracle_command(options: &str) -> String {
    format!("python3 -B '{REPOSITORY}/oracles/parse_fortran.py' --rwc '{}' {options}", env!("CARGO_BIN_EXE_rwc"))
}

#[test]
fn parenthesized_and_respelled_code_compiles_to_the_same_assembly() {
    if !has_tool("gfortran") || !has_tool("python3") {
        return;
    }
    let output = Project::empty().shell(&get_oracle_command("--generated 12 --seed 1")).assert_exit_code(0);
    assert!(
        output.stdout.to_string().contains("12 compile, 0 with unparsed code, 12 changed, 0 differ"),
        "{}",
        output.stdout
    );
}

#[test]
fn the_oracle_detects_a_wrong_associativity() {
    if !has_tool("gfortran") || !has_tool("python3") {
        return;
    }
    let project = Project::empty();
    project.write("power.f90", "subroutine t(a, b, c)\n  a = a**b**c\nend subroutine\n");
    project.write("wrong.rw", "language fortran;\nrule wrong { `$a**$b**$c` => `($a**$b)**$c` }\n");
    let output = project.shell(&get_oracle_command("--rules wrong.rw power.f90")).assert_exit_code(1);
    assert!(output.stdout.to_string().contains("power.f90: compiles to different code"), "{}", output.stdout);
}
