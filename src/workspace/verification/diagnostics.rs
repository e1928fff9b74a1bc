//! Runs the compiler on one unit of an overlay, and parses the diagnostics that count against an edit.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use rwc_matcher::project::CompilerFlags;

use super::overlay::OverlayDirectory;
use super::units::TranslationUnit;
use crate::toolchain::compiler::Compiler;
use crate::toolchain::find_rejected_options;

/// The warnings about implicit declarations and incompatible conversions in C, which count as errors. C++ has errors
/// for them.
const ENABLED_C_WARNINGS: [&str; 4] =
    ["implicit-function-declaration", "implicit-int", "int-conversion", "incompatible-pointer-types"];
/// Parts of the messages of similar warnings. These are enabled by default, and only one of the compilers knows each.
const DEFAULT_WARNINGS: [&str; 6] = [
    "[-Wincompatible-",
    "[-Wdiscarded-",
    "[-Wbuiltin-declaration-mismatch",
    "[-fpermissive]",
    "Type mismatch",
    "Rank mismatch",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompilerDiagnostic {
    pub location: CompilerLocation,
    /// The locations of its notes and of the template instantiations that lead to it.
    pub related_locations: Vec<CompilerLocation>,
    pub message: String,
    /// The compiler stopped, and did not read the rest of the unit.
    pub is_fatal: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompilerLocation {
    pub path: PathBuf,
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Severity {
    Fatal,
    Error,
    Warning,
    Note,
    /// g++ prints the point of instantiation before an error in a template.
    Instantiation,
}

/// The text that follows the location in a line of the compiler's output, in lower case.
const SEVERITY_MARKERS: [(&str, Severity); 5] = [
    (": fatal error: ", Severity::Fatal),
    (": error: ", Severity::Error),
    (": warning: ", Severity::Warning),
    (": note: ", Severity::Note),
    (":   required from ", Severity::Instantiation),
];

pub fn compile_unit(unit: &TranslationUnit, overlay: &OverlayDirectory) -> Result<Vec<CompilerDiagnostic>> {
    let mut arguments = vec!["-fsyntax-only".to_owned()];
    if unit.compiler == Compiler::C {
        arguments.extend(ENABLED_C_WARNINGS.map(|name| format!("-W{name}")));
        // A changed header may be a system header, through `-isystem` or through CMake's precompiled header.
        arguments.push("-Wsystem-headers".to_owned());
    }
    let output = run_compiler(unit, overlay, &arguments)?;
    let log = String::from_utf8_lossy(&output.stderr);
    let mut diagnostics = parse_log(&log, |path| overlay.unmap_path(path));
    if !output.status.success() && diagnostics.is_empty() {
        diagnostics.push(CompilerDiagnostic {
            location: CompilerLocation { path: unit.path.clone(), line: 1, column: 1 },
            related_locations: Vec::new(),
            message: log.lines().next().unwrap_or("it fails without a message").to_owned(),
            is_fatal: true,
        });
    }
    Ok(diagnostics)
}

/// Returns the preprocessor's output.
pub fn preprocess_unit(unit: &TranslationUnit, overlay: &OverlayDirectory) -> Result<Vec<u8>> {
    let mut arguments = vec!["-E".to_owned(), "-P".to_owned()];
    if unit.compiler == Compiler::Fortran {
        arguments.push("-cpp".to_owned());
    }
    Ok(run_compiler(unit, overlay, &arguments)?.stdout)
}

/// The database may be that of another compiler, so the options that the installed one rejects are omitted.
fn run_compiler(unit: &TranslationUnit, overlay: &OverlayDirectory, arguments: &[String]) -> Result<Output> {
    let run_with_flags = |flags: &CompilerFlags| {
        let mut command = build_command(unit, flags, overlay);
        command.args(arguments);
        run_command(command, unit, overlay)
    };
    let output = run_with_flags(&unit.flags)?;
    let rejected_options = if output.status.success() { Vec::new() } else { find_rejected_options(&unit.flags) };
    if rejected_options.is_empty() {
        return Ok(output);
    }
    let mut accepted_flags = unit.flags.clone();
    accepted_flags.options.retain(|option| !rejected_options.contains(option));
    run_with_flags(&accepted_flags)
}

fn build_command(unit: &TranslationUnit, flags: &CompilerFlags, overlay: &OverlayDirectory) -> Command {
    let mut command = unit.compiler.build_command(flags, |path| overlay.map_path(path));
    command.current_dir(&overlay.working_directory).arg("-fdiagnostics-color=never");
    command.args(match unit.compiler {
        Compiler::C => &["-ftabstop=1", "-x", "c"][..],
        Compiler::Cpp => &["-ftabstop=1", "-x", "c++"],
        Compiler::Fortran => &["-fno-diagnostics-show-caret", "-fmax-errors=0"],
    });
    command
}

fn run_command(mut command: Command, unit: &TranslationUnit, overlay: &OverlayDirectory) -> Result<Output> {
    let program = command.get_program().display().to_string();
    let variable = unit.compiler.get_variable();
    let remedy = format!("name a compiler with ${variable}, or pass --no-verify");
    let output = command.arg(overlay.map_path(&unit.path)).output();
    let output = output.with_context(|| format!("cannot run `{program}` to check the results; {remedy}"))?;
    ensure!(output.status.code().is_some(), "`{program}` ended with {} while it checked the results", output.status);
    Ok(output)
}

fn parse_log(log: &str, unmap_path: impl Fn(&Path) -> PathBuf) -> Vec<CompilerDiagnostic> {
    let mut diagnostics = Vec::<CompilerDiagnostic>::new();
    let mut instantiations = Vec::new();
    let mut is_last_kept = false;
    for (location, severity, message) in log.lines().filter_map(parse_line) {
        let location = CompilerLocation { path: unmap_path(&location.path), ..location };
        match severity {
            Severity::Instantiation => instantiations.push(location),
            Severity::Note => {
                if let Some(last) = diagnostics.last_mut().filter(|_| is_last_kept) {
                    last.related_locations.push(location);
                }
            }
            Severity::Fatal | Severity::Error | Severity::Warning => {
                let related_locations = std::mem::take(&mut instantiations);
                is_last_kept = severity != Severity::Warning || is_rejected_warning(message);
                if is_last_kept {
                    let message = strip_hints(message).to_owned();
                    let is_fatal = severity == Severity::Fatal;
                    diagnostics.push(CompilerDiagnostic { location, related_locations, message, is_fatal });
                }
            }
        }
    }
    diagnostics
}

fn is_rejected_warning(message: &str) -> bool {
    ENABLED_C_WARNINGS.iter().any(|name| message.contains(&format!("[-W{name}]")))
        || DEFAULT_WARNINGS.iter().any(|marker| message.contains(marker))
}

/// A suggestion depends on the other names in the file, so an edit elsewhere could make an old diagnostic look new.
fn strip_hints(message: &str) -> &str {
    let end = ["; did you mean", " [-W"].iter().filter_map(|hint| message.find(hint)).min();
    &message[..end.unwrap_or(message.len())]
}

/// Parses `path:line:column: severity: message`. The column is optional, and may be a range.
fn parse_line(line: &str) -> Option<(CompilerLocation, Severity, &str)> {
    // An indented line quotes the source.
    if line.starts_with(' ') {
        return None;
    }
    let lower_case = line.to_ascii_lowercase();
    let markers =
        SEVERITY_MARKERS.iter().filter_map(|&(marker, severity)| Some((lower_case.find(marker)?, marker, severity)));
    let (location_end, marker, severity) = markers.min_by_key(|&(offset, ..)| offset)?;
    let (prefix, last_number) = split_number(&line[..location_end])?;
    let location = match split_number(prefix) {
        Some((path, line)) => CompilerLocation { path: path.into(), line, column: last_number },
        None => CompilerLocation { path: prefix.into(), line: last_number, column: 1 },
    };
    Some((location, severity, &line[location_end + marker.len()..]))
}

/// Splits `prefix:12` or `prefix:12-15` into `prefix` and 12.
fn split_number(text: &str) -> Option<(&str, usize)> {
    let (prefix, range) = text.rsplit_once(':')?;
    Some((prefix, range.split('-').next()?.parse().ok()?))
}
