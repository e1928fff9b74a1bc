//! Programs print the same before and after the packs that change their loops and their threads.

use std::fs;

use bstr::BString;

use crate::support::{Project, REPOSITORY, has_tool};

/// Each pack has these among its golden tests.
const PROGRAMS: [(&str, &str); 2] = [("program.in.c", "gcc"), ("program-fortran.in.f90", "gfortran -fcheck=bounds,do")];

#[test]
fn unrolling_keeps_the_results() {
    keeps_the_results("loops/unroll", "std:loops");
}

#[test]
fn tiling_keeps_the_results() {
    keeps_the_results("loops/tile", "std:loops");
}

#[test]
fn interchange_keeps_the_results() {
    keeps_the_results("loops/interchange", "std:loops");
}

#[test]
fn fusion_keeps_the_results() {
    keeps_the_results("loops/fuse", "std:loops");
}

#[test]
fn parallel_loops_keep_the_results() {
    keeps_the_results("openmp/parallelize", "std:openmp/parallelize");
}

#[test]
fn explicit_sharing_keeps_the_results() {
    keeps_the_results("openmp/default-none", "std:openmp/default-none");
}

#[test]
fn requests_are_served_beside_all_other_packs() {
    let project = Project::empty();
    project.write("t.c", "void t(int *v) {\n#pragma rw unroll(2)\nfor (int i = 0; i < 9; i++) v[i] = 0;\n}\n");
    project.rwc(&format!("apply {REPOSITORY}/rules t.c")).assert_exit_code(0);
    project.shell("grep -c 'v\\[i + 1] = 0' t.c").assert_stdout_eq("1\n");
}

fn keeps_the_results(pack: &str, rules: &str) {
    for (file, compiler) in PROGRAMS {
        if !compiler.split(' ').next().is_some_and(has_tool) {
            continue;
        }
        let (project, source) =
            (Project::empty(), fs::read(format!("{REPOSITORY}/rules/{pack}.tests/{file}")).unwrap());
        let outputs = |threads: &[u8]| -> Vec<BString> {
            project.shell(&format!("{compiler} -fopenmp {file} -o program -lm")).assert_exit_code(0);
            let run = |count| project.shell(&format!("OMP_NUM_THREADS={count} ./program")).assert_exit_code(0).stdout;
            threads.iter().map(run).collect()
        };
        project.write(file, &source);
        let before = outputs(&[1]).remove(0);
        assert!(!before.is_empty(), "{pack}: {file} prints nothing");

        project.rwc(&format!("apply {rules} {file}")).assert_exit_code(0);
        assert_ne!(project.read(file), source, "{pack}: {file} is as it was");
        project.shell(&format!("grep 'rw ' {file}")).assert_stdout_eq("");
        assert_eq!(outputs(&[1, 4]), [before.clone(), before], "{pack}: {file}");
    }
}
