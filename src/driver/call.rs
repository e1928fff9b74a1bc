//! One call of the driver: where the compiler stops, what it writes, and the options that are passed on unchanged.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::dependency_request::DependencyRequest;
use crate::toolchain::options::{CommandLine, CompilerOption, Input, Recipient};

const GOAL_OPTIONS: [(&str, Goal); 6] = [
    ("-c", Goal::Object),
    ("-S", Goal::Assembly),
    ("-fsyntax-only", Goal::SyntaxCheck),
    ("-E", Goal::Preprocessed),
    ("-M", Goal::DependenciesOnly),
    ("-MM", Goal::DependenciesOnly),
];

/// With an option that starts with one of these, the compiler only prints information.
const QUERY_PREFIXES: [&str; 8] =
    ["-###", "--help", "--version", "-dumpversion", "-dumpfullversion", "-dumpmachine", "-dumpspecs", "-print-"];

pub struct Call {
    /// The arguments as they were given, without the driver's own.
    pub words: Vec<OsString>,
    pub command_line: CommandLine,
    pub goal: Goal,
    pub output: Option<PathBuf>,
    pub dependencies: Option<DependencyRequest>,
}

/// Where the compiler stops. Of several, the last in this order counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Program,
    Object,
    Assembly,
    SyntaxCheck,
    Preprocessed,
    DependenciesOnly,
}

/// Which of a profile's flags a command needs.
#[derive(Clone, Copy)]
pub struct Stages {
    pub preprocesses: bool,
    pub compiles: bool,
    pub links: bool,
}

impl Call {
    pub fn parse(words: &[OsString]) -> Call {
        let command_line = CommandLine::parse(words);
        let goal = command_line.list_options().filter_map(find_goal).max().unwrap_or(Goal::Program);
        let output = command_line.list_options().rfind(|option| is_output(option)).map(|option| (&option.value).into());
        let dependencies = DependencyRequest::find(&command_line);
        Call { words: words.to_vec(), command_line, goal, output, dependencies }
    }

    /// False for a query, and for a call that the compiler will refuse.
    pub fn compiles(&self) -> bool {
        let is_query = |option: &CompilerOption| QUERY_PREFIXES.iter().any(|prefix| option.starts_with(prefix));
        let source_count = self.list_sources().count();
        let has_one_output = matches!(self.goal, Goal::Object | Goal::Assembly | Goal::Preprocessed);
        let has_output_conflict = source_count > 1 && has_one_output && self.output.is_some();
        let is_complete = !self.command_line.list_options().any(|option| option.lacks_value);
        source_count > 0 && is_complete && !has_output_conflict && !self.list_flags().any(is_query)
    }

    pub fn get_stages(&self) -> Stages {
        let preprocesses = self.list_sources().next().is_some();
        let links = self.goal == Goal::Program && self.command_line.list_inputs().next().is_some();
        Stages { preprocesses, compiles: preprocesses && self.goal < Goal::Preprocessed, links }
    }

    /// The inputs that are not only for the linker.
    pub fn list_sources(&self) -> impl Iterator<Item = &Input> {
        self.command_line.list_inputs().filter(|input| !input.is_for_linker())
    }

    /// The options that are passed on unchanged.
    pub fn list_flags(&self) -> impl Iterator<Item = &CompilerOption> {
        self.command_line.list_options().filter(|option| self.passes_on(option))
    }

    pub fn passes_on(&self, option: &CompilerOption) -> bool {
        let is_requested = self.dependencies.is_some() && DependencyRequest::is_part(option);
        find_goal(option).is_none() && !is_output(option) && !is_requested
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.command_line.find_option(&[name]).is_some()
    }

    /// What follows `prefix` in each option that starts with it.
    pub fn list_joined_values(&self, prefix: &str) -> impl Iterator<Item = &[u8]> {
        self.list_flags().filter_map(move |flag| flag.name.as_bytes().strip_prefix(prefix.as_bytes()))
    }

    /// In the order in which `#include "…"` searches them.
    pub fn list_include_directories(&self) -> impl Iterator<Item = &Path> {
        let list_values =
            |name| self.list_flags().filter(move |flag| flag.name == name).map(|flag| Path::new(&flag.value));
        ["-iquote", "-I", "-isystem", "-idirafter"].into_iter().flat_map(list_values)
    }

    /// Whether the call prints preprocessed text with line markers.
    pub fn prints_line_markers(&self) -> bool {
        self.goal == Goal::Preprocessed && !self.has_option("-P") && !self.has_option("-dM")
    }
}

fn find_goal(option: &CompilerOption) -> Option<Goal> {
    let (_, goal) = GOAL_OPTIONS.iter().find(|(name, _)| option.name == *name)?;
    (option.recipient == Recipient::Driver).then_some(*goal)
}

fn is_output(option: &CompilerOption) -> bool {
    option.recipient == Recipient::Driver && option.name == "-o" && !option.value.is_empty()
}

impl CompilerOption {
    pub fn is_for_linker(&self) -> bool {
        self.recipient == Recipient::Driver && (self.is_any_of(&["-l", "-L", "-Xlinker"]) || self.starts_with("-Wl,"))
    }

    /// Whether any compiler takes it: it says where headers are, or defines a macro.
    pub fn is_portable(&self) -> bool {
        self.is_any_of(&["-I", "-D", "-U", "-isystem", "-include"])
    }

    /// Whether it only goes with `-M` and its family.
    pub fn is_for_dependencies(&self) -> bool {
        self.is_any_of(&["-MT", "-MQ", "-MP", "-MG"])
    }
}

impl Input {
    pub fn is_for_linker(&self) -> bool {
        let extension = self.path.extension().unwrap_or_default();
        let is_library = self.path.file_name().is_some_and(|name| name.as_bytes().contains_str(".so."));
        self.named_language.is_none() && (is_library || ["o", "a", "so", "lo", "obj"].iter().any(|it| extension == *it))
    }

    /// The words that name `path` as an input of this one's language.
    pub fn format_words(&self, path: &Path) -> Vec<OsString> {
        match &self.named_language {
            Some(language) => vec!["-x".into(), language.clone(), path.into(), "-x".into(), "none".into()],
            None => vec![path.into()],
        }
    }

    /// What the compiler calls an output for which it is given no name: `a.o` for `src/a.c`.
    pub fn get_default_output(&self, extension: &str) -> PathBuf {
        Path::new(self.path.file_name().unwrap_or_default()).with_extension(extension)
    }
}
