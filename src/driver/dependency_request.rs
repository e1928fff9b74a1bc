//! The ways in which a call asks for a dependency file. The compiler is made to write it to a temporary file, from which
//! the driver writes the requested one.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bstr::ByteSlice;

use super::call::{Call, Goal};
use crate::toolchain::options::{CommandLine, CompilerOption, Input, Recipient};

const MODE_OPTIONS: [&str; 4] = ["-M", "-MM", "-MD", "-MMD"];
/// The value of each is a file name, which a blank and a target may follow. They apply if there is no option.
const VARIABLES: [&str; 2] = ["DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"];

pub struct DependencyRequest {
    /// The words of the options that select which headers are listed, and that name no file.
    mode_words: Vec<OsString>,
    destination: Destination,
    file: Option<PathBuf>,
}

/// How the compiler is told where to write.
enum Destination {
    /// With `-MF`.
    Driver,
    /// With this option of the preprocessor: `-MD`, `-MMD` or `-MF`.
    Preprocessor(OsString),
    /// With an environment variable. The compiler then appends to the file.
    Environment { variable: &'static str, target: Option<String> },
}

impl DependencyRequest {
    pub fn find(command_line: &CommandLine) -> Option<DependencyRequest> {
        let options: Vec<_> = command_line.list_options().filter(|option| DependencyRequest::is_part(option)).collect();
        let (file_options, modes): (Vec<_>, Vec<_>) = options.into_iter().partition(|option| !option.value.is_empty());
        let file = file_options.last().map(|option| PathBuf::from(&option.value));
        let destination = match file_options.iter().rfind(|option| option.name != "-MF") {
            Some(option) => Destination::Preprocessor(option.name.clone()),
            None if modes.iter().any(|option| option.recipient == Recipient::Driver) => Destination::Driver,
            None if modes.is_empty() => return DependencyRequest::find_in_environment(file),
            None if file.is_some() => Destination::Preprocessor("-MF".into()),
            None => return None,
        };
        let mode_words = modes.iter().flat_map(|option| option.words.clone()).collect();
        Some(DependencyRequest { mode_words, destination, file })
    }

    fn find_in_environment(named_file: Option<PathBuf>) -> Option<DependencyRequest> {
        let (variable, value) = VARIABLES.into_iter().find_map(|name| Some((name, env::var(name).ok()?)))?;
        let (file, target) = match value.split_once(' ') {
            Some((file, target)) => (file, Some(target.to_owned())),
            None => (value.as_str(), None),
        };
        let file = named_file.or(Some(file.into()));
        Some(DependencyRequest {
            mode_words: Vec::new(),
            destination: Destination::Environment { variable, target },
            file,
        })
    }

    /// Whether [`redirect_output`](Self::redirect_output) replaces `option`.
    pub fn is_part(option: &CompilerOption) -> bool {
        option.recipient != Recipient::ClangFrontEnd && (option.is_any_of(&MODE_OPTIONS) || option.name == "-MF")
    }

    pub fn appends_to_file(&self) -> bool {
        matches!(self.destination, Destination::Environment { .. })
    }

    /// Makes `command` write the dependencies to `file`.
    pub fn redirect_output(&self, command: &mut Command, file: &Path) {
        command.args(&self.mode_words);
        match &self.destination {
            Destination::Driver => command.arg("-MF").arg(file),
            Destination::Preprocessor(option) => {
                command.args(Recipient::Preprocessor.forward_words(vec![option.clone(), file.into()]))
            }
            Destination::Environment { variable, target } => {
                let mut value = OsString::from(file);
                value.extend(target.iter().map(|target| OsString::from(format!(" {target}"))));
                command.env(variable, value)
            }
        };
    }

    /// The file that `compiler` would write for `input`, or `None` for standard output.
    pub fn find_file(&self, call: &Call, input: &Input, compiler: Command) -> Option<PathBuf> {
        if self.file.is_some() {
            return self.file.clone();
        }
        if !requests_side_file(call) {
            return call.output.clone();
        }
        if let Some(output) = &call.output {
            return Some(output.with_extension("d"));
        }
        // These names differ between compilers and between their versions.
        let may_have_prefix = !matches!(call.goal, Goal::Object | Goal::Assembly)
            || call.command_line.find_option(&["-dumpdir", "-dumpbase"]).is_some();
        let reported_file = if may_have_prefix { query_file_name(compiler, call, input) } else { None };
        Some(reported_file.unwrap_or_else(|| input.get_default_output("d")))
    }
}

/// Whether the compiler's driver gets `-MD` or `-MMD`, and so derives the file and the target from the output.
pub fn requests_side_file(call: &Call) -> bool {
    let mut options = call.command_line.list_options();
    options.any(|option| option.recipient == Recipient::Driver && option.is_any_of(&["-MD", "-MMD"]))
}

/// Reads the name from the subcommand for `input` that `-###` prints.
fn query_file_name(mut compiler: Command, call: &Call, input: &Input) -> Option<PathBuf> {
    let output = compiler.args(&call.words).arg("-###").stdin(Stdio::null()).output().ok()?;
    let subcommands = output.stderr.lines().filter(|line| line.starts_with(b" "));
    let mut subcommands = subcommands.filter_map(|line| shlex::split(line.to_str().ok()?));
    let words = subcommands.find(|words| words.iter().any(|word| input.path == Path::new(word)))?;
    let option_index = words.iter().position(|word| ["-MD", "-MMD", "-dependency-file"].contains(&word.as_str()))?;
    words.get(option_index + 1).map(PathBuf::from)
}
