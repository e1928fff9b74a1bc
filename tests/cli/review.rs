//! `rwc apply --interactive`.

use bstr::ByteSlice;

use crate::support::{NEW, OLD, Project, has_tool};

const THREE: &str = "int a = old(old(1));\nint b = old(3);\n";

fn review(project: &Project, answers: &str) -> crate::support::Run {
    project.rwc_with(["apply", "--interactive", "r.rw", "."], answers).assert_exit_code(0)
}

#[test]
fn each_edit_is_made_or_not_as_answered() {
    let project = Project::with_sources(&["b.c", "c.c"]);
    project.write("a.c", THREE);
    let run = review(&project, "n\nwhat\ny\nn\na\n").assert_stderr_contains("3 rewrites in 3 files");
    assert!(run.stdout.contains_str("-int a = old(old(1));\n+int a = old(renewed(1));\n int b = old(3);\n"), "{run:?}");
    assert_eq!(
        ["a.c", "b.c", "c.c"].map(|path| project.read(path)),
        ["int a = old(renewed(1));\nint b = old(3);\n", NEW, NEW]
    );
}

#[test]
fn quitting_keeps_what_was_accepted_and_so_does_the_end_of_the_input() {
    for answers in ["y\nq\ny\ny\n", "y\n"] {
        let project = Project::with_sources(&["b.c"]);
        project.write("a.c", THREE);
        review(&project, answers);
        assert_eq!([project.read("a.c"), project.read("b.c")], ["int a = renewed(old(1));\nint b = old(3);\n", OLD]);
    }
}

#[test]
fn edits_that_stand_together_fall_together_and_take_their_include_along() {
    let project = Project::empty();
    project.write("r.rw", "language c;\natomic rule r { `old($x)` => `renewed($x)` ensure `#include <new.h>` }\n");
    project.write("a.c", THREE);
    review(&project, "y\nn\n");
    assert_eq!(project.read("a.c"), THREE);
}

#[test]
fn a_terminal_gets_coloured_diffs_and_prompts() {
    if !has_tool("python3") {
        return;
    }
    let project = Project::with_sources(&["a.c", "b.c"]);
    let script = "
import os, pty
child, terminal = pty.fork()
if child == 0:
    os.execvpe('rwc', ['rwc', 'apply', '-i', 'r.rw', '.'], {**os.environ, 'TERM': 'xterm'})
for answer, ending in [(b'n\\n', b'? '), (b'y\\n', b'? '), (b'', b' ms\\r\\n')]:
    shown = b''
    while not shown.endswith(ending):
        shown += os.read(terminal, 4096)
    os.write(1, shown)
    os.write(terminal, answer)
exit(os.waitpid(child, 0)[1])
";
    project.write("drive.py", script);
    let shown = project.shell("python3 drive.py").assert_exit_code(0).stdout;
    assert!(shown.contains_str("\x1b[32m+void t(void) { renewed(1); }"), "{shown}");
    assert_eq!([project.read("a.c"), project.read("b.c")], [OLD, NEW]);
}
