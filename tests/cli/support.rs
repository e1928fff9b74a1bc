//! A scratch folder to run the binary in.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bstr::{BString, ByteSlice};
use tempfile::TempDir;

pub const RWC: &str = env!("CARGO_BIN_EXE_rwc");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

pub const RENAME: &str = "language c;\n/// Use the new name.\nrule rename { `old($x)` => `renewed($x)` }\n";
pub const OLD: &str = "void t(void) { old(1); }\n";
pub const NEW: &str = "void t(void) { renewed(1); }\n";

pub struct Project {
    folder: TempDir,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: BString,
    pub stderr: String,
}

impl Project {
    pub fn empty() -> Project {
        Project { folder: tempfile::tempdir().unwrap() }
    }

    /// With [`RENAME`] as `r.rw`, and [`OLD`] under each of these paths.
    pub fn with_sources(paths: &[&str]) -> Project {
        let project = Project::empty();
        project.write("r.rw", RENAME);
        paths.iter().for_each(|path| project.write(path, OLD));
        project
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, text: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, path: impl AsRef<Path>) -> BString {
        fs::read(self.path(path)).unwrap().into()
    }

    /// A program that runs in the folder, and finds `rwc` on its path.
    pub fn command(&self, program: &str) -> Command {
        let path = format!("{}:{}", Path::new(RWC).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env("PATH", path).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// Runs `rwc` with arguments that are separated by blanks.
    pub fn rwc(&self, arguments: &str) -> Run {
        self.rwc_with(arguments.split_whitespace(), "")
    }

    pub fn rwc_with(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>, input: impl AsRef<[u8]>) -> Run {
        finish(self.command(RWC).args(arguments), input.as_ref())
    }

    pub fn shell(&self, script: &str) -> Run {
        finish(self.command("sh").args(["-c", script]), b"")
    }
}

impl Run {
    #[track_caller]
    pub fn assert_exit_code(self, status: i32) -> Run {
        assert_eq!(self.status, status, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn assert_stderr_contains(self, text: &str) -> Run {
        assert!(self.stderr.contains(text), "the messages lack {text:?}: {self:#?}");
        self
    }

    #[track_caller]
    pub fn assert_stdout_eq(self, text: &str) -> Run {
        assert_eq!(self.stdout, text, "{self:#?}");
        self
    }

    /// The results of `--format json`.
    pub fn records(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_slice(line).unwrap()).collect()
    }

    /// What stands before the first colon of each line of results.
    pub fn files(&self) -> Vec<&str> {
        self.stdout.lines().map(|line| line.to_str().unwrap().split(':').next().unwrap()).collect()
    }
}

/// Whether a test can use this program. Under CI, a missing one fails the test.
pub fn has_tool(program: &str) -> bool {
    let is_there = Command::new(program).arg("--version").output().is_ok();
    if !is_there {
        assert!(std::env::var_os("CI").is_none(), "{program} is not installed");
        // The test harness would swallow `eprintln!`.
        _ = writeln!(std::io::stderr(), "skipped, because {program} is not installed");
    }
    is_there
}

fn finish(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The program need not read it.
    _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let stderr = output.stderr.to_str_lossy().into_owned();
    Run { status: output.status.code().unwrap_or(-1), stdout: output.stdout.into(), stderr }
}
