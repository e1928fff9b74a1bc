//! `rwc watch` and `rwc test --watch`, on the real file system.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::support::{NEW, OLD, Project, RENAME, RWC};

struct Watch {
    child: Child,
    lines: Receiver<String>,
}

impl Watch {
    fn start(project: &Project, arguments: &str) -> Watch {
        let ((reader, writer), (sender, lines)) = (std::io::pipe().unwrap(), channel());
        let mut command = project.command(RWC);
        let child =
            command.args(arguments.split(' ')).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        std::thread::spawn(move || BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap())));
        Watch { child, lines }
    }

    #[track_caller]
    fn expect(&self, text: &str) {
        let mut passed = Vec::new();
        while let Ok(line) = self.lines.recv_timeout(Duration::from_secs(30)) {
            if line.contains(text) {
                return;
            }
            passed.push(line);
        }
        panic!("no line says {text:?}: {passed:#?}");
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// As an editor does: by renaming, so that no half-written file is seen.
fn save(project: &Project, path: &str, text: &str) {
    project.write(format!("{path}~"), text);
    fs::rename(project.path(format!("{path}~")), project.path(path)).unwrap();
}

#[test]
fn a_watch_follows_sources_folders_and_rules() {
    let project = Project::with_sources(&["src/a.c", "src/b.c"]);
    let watch = Watch::start(&project, "watch --format short r.rw src");
    watch.expect("checked 2 of 2 files, 2 possible rewrites");

    save(&project, "src/a.c", NEW);
    watch.expect("checked 1 of 2 files, 1 possible rewrite ");
    project.write("src/b.c", format!("\n\n{OLD}"));
    watch.expect("src/b.c:3:16: warning[rename]");
    project.write("src/new/c.c", OLD);
    watch.expect("of 3 files, 2 possible rewrites");
    fs::rename(project.path("src/new"), project.path("moved")).unwrap();
    watch.expect("of 2 files, 1 possible rewrite ");

    fs::rename(project.path("src"), project.path("away")).unwrap();
    watch.expect("no source file found");
    fs::rename(project.path("away"), project.path("src")).unwrap();
    watch.expect("of 2 files, 1 possible rewrite ");

    save(&project, "r.rw", "language c;\nrule broken {");
    watch.expect("r.rw:2");
    save(&project, "src/a.c", "void t(void) { other(); }\n");
    save(&project, "r.rw", "language c;\nimport \"lib/names.rw\";\nrule found { wanted => note \"found\" }\n");
    watch.expect("names.rw");
    save(&project, "lib/names.rw", "language c;\npattern wanted = `other()`;\n");
    watch.expect("src/a.c:1:16: note[found]");
    watch.expect("checked 2 of 2 files");
    save(&project, "lib/names.rw", "language c;\npattern wanted = `old($_)`;\n");
    watch.expect("src/b.c:3:16: note[found]");
}

#[test]
fn a_watch_follows_its_configuration() {
    let project = Project::with_sources(&["src/a.c", "other/b.c"]);
    project.write("rwc.toml", "rules = [\"r.rw\"]\npaths = [\"src\"]\n");
    let watch = Watch::start(&project, "watch");
    watch.expect("of 1 file,");
    save(&project, "rwc.toml", "rules = [\"r.rw\"]\npath = []\n");
    watch.expect("unknown field `path`");
    save(&project, "rwc.toml", "rules = [\"r.rw\"]\npaths = [\"src\", \"other\"]\n");
    watch.expect("of 2 files,");
}

#[test]
fn golden_tests_run_again_when_a_rule_or_a_case_changes() {
    let project = Project::with_sources(&["r.tests/one.in.c"]);
    let watch = Watch::start(&project, "test --watch");
    watch.expect("0 passed, 1 failed");
    save(&project, "r.tests/one.out.c", NEW);
    watch.expect("1 passed, 0 failed");
    save(&project, "r.tests/two.in.c", NEW);
    watch.expect("2 passed, 0 failed");
    save(&project, "r.rw", &RENAME.replace("renewed", "other"));
    watch.expect("1 passed, 1 failed");
}

#[test]
fn a_change_to_a_header_or_a_module_checks_its_users_again() {
    let project = Project::empty();
    project.write("r.rw", "language c, fortran; rule typed { `f($x)` => note \"is ${type($x)}\" }");
    project.write("src/a.c", "#include <shared.h>\nint a = f(x);\n");
    project.write("src/b.c", "char y;\nint b = f(y);\n");
    project.write("include/shared.h", "#include \"deep/inner.h\"\n");
    project.write("include/deep/inner.h", "long x;\n");
    let watch = Watch::start(&project, "watch --format short -I include r.rw src");
    watch.expect("is long");
    watch.expect("checked 2 of 2 files");
    save(&project, "include/deep/inner.h", "short x;\n");
    watch.expect("src/a.c:2:9: note[typed]: is short");
    watch.expect("checked 1 of 2 files");
    fs::remove_file(project.path("include/deep/inner.h")).unwrap();
    watch.expect("undecided");
    save(&project, "include/deep/inner.h", "double x;\n");
    watch.expect("is double");

    save(&project, "src/m.f90", "module m\ninteger :: x\nend module\n");
    save(&project, "src/p.f90", "program p\nuse m\ny = f(x)\nend program\n");
    watch.expect("is integer");
    save(&project, "src/m.f90", "module m\nlogical :: x\nend module\n");
    watch.expect("is logical");
}
