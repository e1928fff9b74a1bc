//! Runs `oracles/parse_c.py` on seeded programs and on the C files of this repository.

use bstr::ByteSlice;

use crate::support::{Project, REPOSITORY, Run, has_tool};

const RWC: &str = env!("CARGO_BIN_EXE_rwc");

fn run_oracle(project: &Project, arguments: &str) -> Run {
    project.shell(&format!("python3 -B '{REPOSITORY}/oracles/parse_c.py' {arguments}"))
}

#[test]
fn seeded_programs_have_the_nodes_that_clang_finds() {
    if has_tool("clang") && has_tool("python3") {
        let arguments = format!("--rwc '{RWC}' --generate 20 --seed 1 --tolerance 0 '{REPOSITORY}/tests/sample'");
        let run = run_oracle(&Project::empty(), &arguments).assert_exit_code(0);
        assert!(run.stdout.contains_str("in 22 files"), "{}", run.stdout);
    }
}

#[test]
fn a_node_that_rwc_lacks_is_reported() {
    if has_tool("clang") && has_tool("python3") {
        let project = Project::empty();
        // Only clang gets this definition, so rwc cannot parse the returned value.
        project.write("t.c", "int f(int a) {\n  return (a + 1) PLUS 2;\n}\n");
        let run = run_oracle(&project, &format!("--rwc '{RWC}' . -- -DPLUS=+")).assert_exit_code(1);
        assert!(run.stdout.contains_str("t.c:2:11: rwc has no `add` node"), "{}", run.stdout);
    }
}
