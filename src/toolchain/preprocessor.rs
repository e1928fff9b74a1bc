//! Runs the preprocessor of the C or C++ compiler, for the analyses and to learn which options it takes.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Output, Stdio};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::thread;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use rwc_matcher::project::{CompilerDefaults, CompilerFlags, CompilerProgram};

use super::compiler::Compiler;

/// It is static, because golden tests and the compiler driver create several databases in one process.
type FlagCache<T> = LazyLock<Mutex<FxHashMap<CompilerFlags, Arc<OnceLock<T>>>>>;

fn get_or_compute<T: Clone>(cache: &FlagCache<T>, flags: &CompilerFlags, compute: impl FnOnce() -> T) -> T {
    let cell = cache.lock().unwrap_or_else(PoisonError::into_inner).entry(flags.clone()).or_default().clone();
    cell.get_or_init(compute).clone()
}

pub fn get_compiler_defaults(flags: &CompilerFlags) -> Arc<CompilerDefaults> {
    static CACHE: FlagCache<Arc<CompilerDefaults>> = LazyLock::new(Mutex::default);
    get_or_compute(&CACHE, flags, || Arc::new(query_compiler_defaults(flags).unwrap_or_default()))
}

fn query_compiler_defaults(flags: &CompilerFlags) -> Option<CompilerDefaults> {
    if let CompilerProgram::Unavailable(_) = flags.compiler {
        return None;
    }
    let output = preprocess_empty_file(flags).ok().filter(|output| output.status.success())?;
    let search_list = output.stderr.lines().skip_while(|line| !line.starts_with(b"#include <...>")).skip(1);
    let include_directories =
        search_list.map_while(|line| Some(line.strip_prefix(b" ")?.to_path().ok()?.to_owned())).collect();
    Some(CompilerDefaults { include_directories, predefined_macros: Arc::new(output.stdout) })
}

fn preprocess_empty_file(flags: &CompilerFlags) -> io::Result<Output> {
    let compiler = flags.language.and_then(Compiler::for_language).unwrap_or(Compiler::C);
    let mut command = compiler.build_command(flags, Path::to_owned);
    command.args(["-E", "-dM", "-v", "-x", compiler.get_preprocessed_language(), "-"]).output()
}

/// The options of `flags` that the installed compiler rejects, such as those for another target.
pub fn find_rejected_options(flags: &CompilerFlags) -> Vec<String> {
    static CACHE: FlagCache<Vec<String>> = LazyLock::new(Mutex::default);
    let flags = flags.without_macros_and_headers();
    let is_accepted = |flags: &CompilerFlags| preprocess_empty_file(flags).is_ok_and(|output| output.status.success());
    get_or_compute(&CACHE, &flags, || {
        let mut rejected = Vec::new();
        let mut accepted = CompilerFlags { options: Vec::new(), ..flags.clone() };
        if is_accepted(&flags) || !is_accepted(&accepted) {
            return rejected;
        }
        for option in &flags.options {
            accepted.options.push(option.clone());
            if !is_accepted(&accepted) {
                rejected.extend(accepted.options.pop());
            }
        }
        rejected
    })
}

/// Fails unless all commands of `flags` produce the same text.
pub fn preprocess(path: &Path, source: &[u8], flags: &CompilerFlags) -> io::Result<Vec<u8>> {
    let text = run_preprocessor(path, source, flags)?;
    for alternative in &flags.alternatives {
        if run_preprocessor(path, source, alternative)? != text {
            return Err(io::Error::other("the commands of the compilation database preprocess the file differently"));
        }
    }
    Ok(text)
}

fn run_preprocessor(path: &Path, source: &[u8], flags: &CompilerFlags) -> io::Result<Vec<u8>> {
    if let CompilerProgram::Unavailable(name) = &flags.compiler {
        return Err(io::Error::other(format!("the file is compiled with `{name}`; set $CC to that compiler")));
    }
    // The text is read as C, for which clang rejects a standard of C++.
    let mut flags = flags.clone();
    flags.options.retain(|option| !(option.starts_with("-std=") && option.contains("++")));
    let mut command = Compiler::C.build_command(&flags, Path::to_owned);
    command.args(["-E", "-P", "-x", "c", "-iquote"]).arg(path.with_file_name(".")).arg("-");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child =
        command.spawn().map_err(|error| io::Error::other(format!("the preprocessor could not run: {error}")))?;
    let input = child.stdin.take();
    // A second thread writes the input, because the child blocks once the pipe of its output is full.
    let output = thread::scope(|scope| {
        scope.spawn(move || input.map(|mut input| input.write_all(source)));
        child.wait_with_output()
    })?;
    if !output.status.success() {
        return Err(io::Error::other("the preprocessor refuses the file"));
    }
    Ok(output.stdout)
}
