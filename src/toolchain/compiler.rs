//! The compilers that rwc may run. Only the environment and the profiles of the driver name them. A compilation
//! database can do no more than choose between the default compiler and the installed clang.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rwc_matcher::project::{CompilerFlags, CompilerProgram};

/// This variable is set for each compiler that rwc starts. If that compiler is `rwc cc`, it then runs no phases, which
/// could start a compiler again.
pub const PLAIN_COMPILER: &str = "RWC_PLAIN_COMPILER";

/// Compilers that predefine other macros than gcc and clang do.
#[rustfmt::skip]
const VENDOR_COMPILERS: [&str; 14] = [
    "armcc", "armclang", "cl", "clang-cl", "emcc", "icc", "icpc", "icpx", "icx", "nvc", "nvc++", "nvcc", "pgcc", "xlc",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compiler {
    C,
    Cpp,
    Fortran,
}

impl Compiler {
    pub fn for_language(name: &str) -> Option<Compiler> {
        match name {
            "c" => Some(Compiler::C),
            "cpp" => Some(Compiler::Cpp),
            "fortran" => Some(Compiler::Fortran),
            _ => None,
        }
    }

    pub fn get_language_name(self) -> &'static str {
        match self {
            Compiler::C => "c",
            Compiler::Cpp => "cpp",
            Compiler::Fortran => "fortran",
        }
    }

    /// The environment variable that names the compiler.
    pub fn get_variable(self) -> &'static str {
        match self {
            Compiler::C => "CC",
            Compiler::Cpp => "CXX",
            Compiler::Fortran => "FC",
        }
    }

    fn get_default_program(self) -> &'static str {
        match self {
            Compiler::C => "cc",
            Compiler::Cpp => "c++",
            Compiler::Fortran => "gfortran",
        }
    }

    /// The value of `-x` for a source that is preprocessed.
    pub fn get_preprocessed_language(self) -> &'static str {
        match self {
            Compiler::C => "c",
            Compiler::Cpp => "c++",
            Compiler::Fortran => "f95-cpp-input",
        }
    }

    /// The compiler that stands in for a command of a compilation database, which starts with the words `programs`.
    pub fn select_program(self, programs: &[String]) -> CompilerProgram {
        let name = programs.last().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
        let name = name.strip_suffix(".exe").unwrap_or(name);
        if self == Compiler::Fortran || env::var_os(self.get_variable()).is_some() {
            return CompilerProgram::Default;
        }
        if VENDOR_COMPILERS.contains(&name) || is_cross_compiler(name) {
            return CompilerProgram::Unavailable(name.to_owned());
        }
        if !name.contains("clang") {
            return CompilerProgram::Default;
        }
        let clang = if self == Compiler::Cpp { "clang++" } else { "clang" };
        match is_installed(clang) {
            true => CompilerProgram::Command(vec![clang.to_owned()]),
            false => CompilerProgram::Unavailable(name.to_owned()),
        }
    }

    /// A command with `flags`, whose paths are mapped by `map_path`. Its messages are in English, and its standard input
    /// is empty.
    pub fn build_command(self, flags: &CompilerFlags, map_path: impl Fn(&Path) -> PathBuf) -> Command {
        let words = match &flags.compiler {
            CompilerProgram::Command(words) => words.clone(),
            _ => env::var(self.get_variable()).ok().and_then(|line| shlex::split(&line)).unwrap_or_default(),
        };
        let mut command = Command::new(words.first().map_or(self.get_default_program(), String::as_str));
        command.env("LC_ALL", "C").env(PLAIN_COMPILER, "1").stdin(Stdio::null());
        command.args(words.iter().skip(1)).args(&flags.options);
        for (option, path) in &flags.paths {
            command.arg(option).arg(map_path(path));
        }
        command
    }
}

/// Whether the program `name` has the prefix of another target than this machine, as `arm-none-eabi-gcc` does.
fn is_cross_compiler(name: &str) -> bool {
    let Some(prefix_end) = ["-gcc", "-g++", "-cc", "-c++", "-clang"].iter().find_map(|tool| name.find(tool)) else {
        return false;
    };
    let target = &name[..prefix_end];
    let is_host = target.starts_with(env::consts::ARCH) && target.contains(env::consts::OS);
    !is_host && target != "rwc"
}

fn is_installed(program: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|directory| directory.join(program).is_file())
}
