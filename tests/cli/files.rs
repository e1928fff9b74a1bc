//! Which files a run reads, and what it does to them.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use crate::support::{NEW, OLD, Project, has_tool};

#[test]
fn a_file_keeps_its_mode_and_an_unchanged_one_is_not_touched() {
    let project = Project::with_sources(&["a.c"]);
    project.write("b.c", NEW);
    fs::set_permissions(project.path("a.c"), Permissions::from_mode(0o751)).unwrap();
    let stamp = |path| project.path(path).metadata().map(|it| (it.ino(), it.modified().unwrap())).unwrap();
    let before = stamp("b.c");
    project
        .rwc("apply r.rw .")
        .assert_exit_code(0)
        .assert_stdout_eq("")
        .assert_stderr_contains("2 files, 1 rewrite in 1 file, 0 refusals, ");
    assert_eq!(project.read("a.c"), NEW);
    assert_eq!(project.path("a.c").metadata().unwrap().mode() & 0o7777, 0o751);
    assert_eq!(stamp("b.c"), before);
    project.shell("ls -A").assert_stdout_eq("a.c\nb.c\nr.rw\n");
}

#[test]
fn a_file_is_rewritten_once_under_all_its_names_and_stays_behind_its_link() {
    let project = Project::with_sources(&["src/a.c"]);
    symlink("src/a.c", project.path("link.c")).unwrap();
    symlink(".", project.path("src/loop")).unwrap();
    let wrap = "`old($x)` => `old(wrap($x))`";
    project
        .rwc_with(["apply", "-e", wrap, "link.c", "src", "./src/../src/a.c", "."], "")
        .assert_exit_code(0)
        .assert_stderr_contains("1 file,");
    assert_eq!(project.read("src/a.c"), "void t(void) { old(wrap(1)); }\n");
    assert!(project.path("link.c").is_symlink());
}

#[test]
fn a_link_out_of_a_folder_is_not_followed_in_silence() {
    let project = Project::with_sources(&["src/a.c", "elsewhere/b.c"]);
    symlink("../elsewhere/b.c", project.path("src/b.c")).unwrap();
    project.rwc("apply r.rw src").assert_exit_code(0).assert_stderr_contains("src/b.c: warning: a symbolic link");
    assert_eq!(project.read("elsewhere/b.c"), OLD);
}

#[test]
fn other_hard_links_keep_the_old_text_unless_they_are_sources_too() {
    let project = Project::with_sources(&["src/a.c"]);
    for name in ["src/b.c", "backup.c"] {
        fs::hard_link(project.path("src/a.c"), project.path(name)).unwrap();
    }
    project
        .rwc("apply r.rw src")
        .assert_exit_code(0)
        .assert_stderr_contains("src/a.c: warning: it had other hard links");
    assert_eq!(["src/a.c", "src/b.c", "backup.c"].map(|path| project.read(path)), [NEW, NEW, OLD]);
}

#[test]
fn a_bad_file_is_one_error_and_the_rest_go_on() {
    let project = Project::with_sources(&["good.c", "locked.c", "read-only.c"]);
    fs::set_permissions(project.path("read-only.c"), Permissions::from_mode(0o444)).unwrap();
    project.write("binary.c", b"\x7fELF\0\0old(1);");
    project.write("wide.c", format!("\u{feff}{OLD}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    File::create(project.path("huge.c")).unwrap().set_len(1 << 30).unwrap();
    let lock = File::open(project.path("locked.c")).unwrap();
    lock.lock().unwrap();
    (project.rwc("apply r.rw . missing.c").assert_exit_code(2))
        .assert_stderr_contains("missing.c: error: cannot read it")
        .assert_stderr_contains("binary.c: error: cannot read the file: it is binary")
        .assert_stderr_contains("huge.c: error: cannot read the file: it is larger than the limit of 128 MiB")
        .assert_stderr_contains("locked.c: error: not rewritten: another program has locked it")
        .assert_stderr_contains("read-only.c: error: not rewritten: it is read-only")
        .assert_stderr_contains("wide.c: error: cannot read the file: it is in UTF-16")
        .assert_stderr_contains("6 files, 1 rewrite in 1 file, 0 refusals, 6 errors");
    assert_eq!(["good.c", "locked.c", "read-only.c"].map(|path| project.read(path)), [NEW, OLD, OLD]);
}

#[test]
fn finding_no_rules_or_no_sources_is_an_error() {
    let project = Project::with_sources(&["src/a.c"]);
    project.write("docs/notes.txt", OLD);
    project.write("ports/p.rw", "language c;\nopt_in;\nrule p { `a` => `b` }\n");
    project.rwc("check docs src").assert_exit_code(2).assert_stderr_contains("no rule file found in docs");
    project.rwc("check nowhere src").assert_exit_code(2).assert_stderr_contains("no rule file found at nowhere");
    project
        .rwc("check std:nothing src")
        .assert_exit_code(2)
        .assert_stderr_contains("no rule file found at std:nothing");
    project.rwc("check src/a.c r.rw").assert_exit_code(2).assert_stderr_contains("src/a.c is not a rule file");
    project
        .rwc("check ports src")
        .assert_exit_code(2)
        .assert_stderr_contains("opt_in")
        .assert_stderr_contains("'ports/*' names them all");
    project.rwc("check ports/* src").assert_exit_code(0).assert_stderr_contains("1 file");
    project.rwc("check std:linux/* src").assert_exit_code(0);
    project.rwc("check r.rw docs").assert_exit_code(2).assert_stderr_contains("no source file found in docs for c");
    project.rwc("check r.rw docs --allow-empty").assert_exit_code(0).assert_stderr_contains("0 files");
    project.rwc("check r.rw docs/notes.txt").assert_exit_code(2).assert_stderr_contains("give --language");
    project.rwc("apply r.rw").assert_exit_code(2).assert_stderr_contains("no PATH given");
    project
        .rwc("check --language cobol r.rw src")
        .assert_exit_code(2)
        .assert_stderr_contains("there is no language `cobol`");
    project.rwc("apply r.rw docs/notes.txt --language c").assert_exit_code(0);
    assert_eq!(project.read("docs/notes.txt"), NEW);
}

#[test]
fn ignored_and_excluded_files_and_golden_inputs_are_passed_over() {
    let project = Project::with_sources(&["src/a.c", "src/a.h", "src/vendor/v.c", "build/b.c", "r.tests/t.in.c"]);
    project.write(".git/HEAD", "");
    project.write(".gitignore", "build/\n");
    let files = |arguments: &str| project.rwc(&format!("check --format short r.rw {arguments}")).files().join(" ");
    assert_eq!(files("."), "src/a.c src/a.h src/vendor/v.c");
    assert_eq!(files(". --include *.c"), "src/a.c src/vendor/v.c");
    assert_eq!(files(". --exclude vendor --exclude *.h"), "src/a.c");
    assert_eq!(files("src --exclude src/vendor/** --include *.c"), "src/a.c");
    assert_eq!(files("src --include vendor/*.c"), "src/vendor/v.c");
    assert_eq!(files(". --no-ignore --exclude src"), "build/b.c");
    assert_eq!(files("build/b.c"), "build/b.c");
}

#[test]
fn a_path_need_not_be_utf8_nor_an_extension_in_lower_case() {
    let (project, name) = (Project::with_sources(&["LOUD.H"]), OsStr::from_bytes(b"caf\xe9.c"));
    project.write(name, OLD);
    assert_eq!(project.rwc("check --format json r.rw .").assert_exit_code(1).records()[1]["file"], "caf\u{fffd}.c");
    project.rwc_with(["apply".as_ref(), "r.rw".as_ref(), name, "LOUD.H".as_ref()], "").assert_exit_code(0);
    assert_eq!([project.read(name), project.read("LOUD.H")], [NEW, NEW]);
}

#[test]
fn standard_input_is_rewritten_to_standard_output() {
    let project = Project::with_sources(&[]);
    project.rwc_with(["apply", "r.rw", "-"], OLD).assert_exit_code(0).assert_stdout_eq(NEW);
    project.rwc_with(["apply", "r.rw", "-"], NEW).assert_exit_code(0).assert_stdout_eq(NEW);
    let checked =
        project.rwc_with("check --format short r.rw - --stdin-path x/y.c".split(' '), OLD).assert_exit_code(1);
    assert_eq!(checked.files(), ["x/y.c"]);
    project.rwc_with(["apply", "-e", "a => b", "-"], "a").assert_exit_code(2).assert_stderr_contains("--language");
}

#[test]
fn git_applies_a_diff_and_gets_what_apply_writes() {
    if !has_tool("git") {
        return;
    }
    let sources: [(&[u8], &[u8]); 5] = [
        (b"crlf.c", b"int a;\r\nvoid t(void) { old(1); }\r\nint b;\r\n"),
        (b"no newline.c", b"int a;\nvoid t(void) { old(1); }"),
        (b"sub/\"caf\xe9\".c", b"/* caf\xe9 \r \x1b[0m */\nvoid t(void) { old(1); }\n"),
        (b"bom.c", b"\xef\xbb\xbfvoid t(void) { old(1); }\n"),
        (b"far.c", b"int a = old(1);\n\n\n\n\n\n\n\n\n\nint b = old(2);\n"),
    ];
    let [patched, applied] =
        ["rwc apply --diff r.rw . > ../p.diff; git apply ../p.diff", "rwc apply r.rw ."].map(|script| {
            let project = Project::with_sources(&[]);
            sources
                .iter()
                .for_each(|(name, text)| project.write(project.path("work").join(OsStr::from_bytes(name)), text));
            project
                .shell(&format!("git init -q && cp r.rw work && cd work && {script}"))
                .assert_exit_code(0)
                .assert_stderr_contains("in 5 files");
            sources.map(|(name, _)| project.read(project.path("work").join(OsStr::from_bytes(name))))
        });
    assert_eq!(patched, applied);
    assert_eq!(applied[1], "int a;\nvoid t(void) { renewed(1); }");
}

#[test]
fn a_list_or_a_revision_limits_the_files() {
    let project = Project::with_sources(&["src/a.c", "src/b.c", "other/c.c"]);
    let listed = |paths: &str, list: &str| {
        project.rwc_with(format!("check --format short r.rw --files-from - {paths}").split_whitespace(), list)
    };
    assert_eq!(listed("", "src/b.c \r\nREADME.md\r\nother/c.c\r\n").files(), ["src/b.c", "other/c.c"]);
    assert_eq!(listed("src", "src/b.c\0other/c.c\0").files(), ["src/b.c"]);
    listed("", "").assert_exit_code(0).assert_stderr_contains("0 files");
    listed("", "gone.c\n").assert_exit_code(2).assert_stderr_contains("gone.c: error: cannot read the file");
    if has_tool("git") {
        project
            .shell("git init -q && git add . && git -c user.name=t -c user.email=t@t commit -qm first")
            .assert_exit_code(0);
        project.rwc("check r.rw --changed-since HEAD").assert_exit_code(0);
        project.write("src/b.c", format!("\n{OLD}"));
        project.write("src/new.c", OLD);
        let changed = project.shell("rm other/c.c; cd src; rwc check --format short ../r.rw --changed-since HEAD");
        assert_eq!(changed.assert_exit_code(1).files(), ["b.c", "new.c"]);
        project.rwc("check r.rw --changed-since nothing").assert_exit_code(2).assert_stderr_contains("git says");
    }
}

#[test]
fn the_order_does_not_depend_on_the_threads() {
    let project = Project::with_sources(&[]);
    let names: Vec<String> = (0..600).map(|number| format!("d{}/f{number:03}.c", number / 100)).collect();
    names.iter().enumerate().for_each(|(number, name)| project.write(name, "int x;\n".repeat(number % 7 * 50) + OLD));
    for threads in [1, 2, 7] {
        assert_eq!(project.rwc(&format!("check --format short -j {threads} r.rw .")).files(), names);
    }
}

#[test]
fn a_reader_that_goes_away_ends_a_check_quietly_and_stops_no_rewrite() {
    let project = Project::with_sources(&[]);
    project.write("r.rw", "language c;\nrule a { `old($x)` => `renewed($x)` }\nrule b { `t` => warn \"a name\" }");
    (0..20).for_each(|number| project.write(format!("f{number:02}.c"), OLD.repeat(100)));
    assert_eq!(project.shell("rwc check r.rw . | head -c 1 > /dev/null").stderr, "");
    project
        .shell("rwc check r.rw . > /dev/full")
        .assert_exit_code(2)
        .assert_stderr_contains("cannot write to standard output");
    project.shell("rwc apply r.rw . 2>&1 | head -c 1");
    assert_eq!(project.read("f19.c"), NEW.repeat(100));
}

#[test]
fn a_pipe_is_read_once_and_never_replaced() {
    let project = Project::with_sources(&["a.c"]);
    project.shell("mkdir rules; mv r.rw rules; mkfifo pipe.c rules/pipe.rw").assert_exit_code(0);
    let diff = project.shell("cat a.c > pipe.c & rwc apply --diff rules pipe.c").assert_exit_code(0).stdout;
    assert!(diff.ends_with(format!("-{OLD}+{NEW}").as_bytes()), "{diff}");
    project
        .rwc("apply rules . pipe.c")
        .assert_exit_code(2)
        .assert_stderr_contains("pipe.c: error: it is not a regular file")
        .assert_stderr_contains("1 rewrite");
}

#[test]
fn a_loop_of_links_is_an_error_only_where_it_is_named() {
    let project = Project::with_sources(&["a.c"]);
    symlink("loop.c", project.path("loop.c")).unwrap();
    project.rwc("apply r.rw .").assert_exit_code(0).assert_stderr_contains("1 file, 1 rewrite");
    project.rwc("apply r.rw a.c loop.c").assert_exit_code(2).assert_stderr_contains("loop.c: error: cannot read it");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_keeps_its_extended_attributes() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};

    let (project, mut value) = (Project::with_sources(&["a.c"]), [0; 4]);
    // Not every file system has them.
    if setxattr(project.path("a.c"), "user.note", b"kept", XattrFlags::empty()).is_ok() {
        project.rwc("apply r.rw a.c").assert_exit_code(0);
        getxattr(project.path("a.c"), "user.note", &mut value).unwrap();
        assert_eq!(&value, b"kept");
    }
}
