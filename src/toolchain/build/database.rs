//! Reads a `compile_commands.json`. Of each command only the flags are taken; the path that it names is never run.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::project::CompilerFlags;
use serde::Deserialize;

use super::{list_include_directories, response, unity};
use crate::input::read_data;
use crate::paths::resolved;
use crate::toolchain::compiler::Compiler;
use crate::toolchain::options::{CommandLine, SourceLanguage, select_flags};

pub struct CompilationDatabase {
    pub path: PathBuf,
    units: OnceLock<Result<FxHashMap<PathBuf, Unit>>>,
    include_directories: OnceLock<Vec<PathBuf>>,
    /// For each precompiled header without its extension, the header from which it is built.
    precompiled_headers: OnceLock<FxHashMap<PathBuf, PathBuf>>,
}

#[derive(Default)]
struct Unit {
    /// The commands that compile the file by itself.
    entries: Vec<Entry>,
    /// The generated files of unity builds that include it.
    unity_files: Vec<PathBuf>,
    flags: OnceLock<Option<Arc<CompilerFlags>>>,
}

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    command: String,
    output: Option<PathBuf>,
}

impl Entry {
    /// `None` if some are not known. With only a part of its flags, a file would be read as another build's.
    fn list_words(&self) -> Option<Vec<OsString>> {
        let words = if self.arguments.is_empty() { shlex::split(&self.command)? } else { self.arguments.clone() };
        let words = response::expand(&Vec::from_iter(words.into_iter().map(OsString::from)), &self.directory).ok()?;
        let has_missing_file = words.iter().any(|word| word.as_encoded_bytes().starts_with(b"@"));
        (!has_missing_file).then_some(words)
    }

    fn parse_flags(&self) -> Option<CompilerFlags> {
        let words = self.list_words()?;
        let command_line = CommandLine::parse(words.get(1..).unwrap_or_default());
        let mut flags = select_flags(&command_line, &self.directory);
        let is_source = |path: &Path| path.file_name() == self.file.file_name();
        let Some(input) = command_line.list_inputs().find(|input| is_source(&input.path)) else { return Some(flags) };
        // A launcher such as ccache precedes the compiler.
        let is_program = |word: &&OsString| !word.as_encoded_bytes().starts_with(b"-") && !is_source(word.as_ref());
        let programs: Vec<_> = words.iter().take_while(is_program).map(|word| word.display().to_string()).collect();
        let language = command_line.find_language(input, &programs);
        flags.language = language.map(SourceLanguage::get_name);
        if let Some(compiler) = flags.language.and_then(Compiler::for_language) {
            flags.compiler = compiler.select_program(&programs);
        }
        // For Fortran, `-x` also gives the source form, and says whether the file is preprocessed.
        if let (Some(SourceLanguage::Fortran(_)), Some(name)) = (language, &input.named_language) {
            flags.options.insert(0, format!("-x{}", name.display()));
        }
        Some(flags)
    }
}

impl CompilationDatabase {
    pub fn at(path: PathBuf) -> CompilationDatabase {
        CompilationDatabase {
            path,
            units: OnceLock::new(),
            include_directories: OnceLock::new(),
            precompiled_headers: OnceLock::new(),
        }
    }

    /// Why it could not be read, if that was tried. It then covers no file.
    pub fn get_error(&self) -> Option<&anyhow::Error> {
        self.units.get()?.as_ref().err()
    }

    /// The real paths of the files that have a command.
    pub fn list_files(&self) -> Vec<&Path> {
        let mut files: Vec<_> =
            self.list_units().filter(|(_, unit)| !unit.entries.is_empty()).map(|(path, _)| path.as_path()).collect();
        files.sort_unstable();
        files
    }

    /// Whether the file is compiled by itself, with known flags.
    pub fn has_command(&self, real_path: &Path) -> bool {
        self.find_unit(real_path).is_some_and(|unit| !unit.entries.is_empty()) && self.get_flags(real_path).is_some()
    }

    pub fn list_unity_files(&self, real_path: &Path) -> &[PathBuf] {
        self.find_unit(real_path).map_or(&[], |unit| &unit.unity_files)
    }

    /// The flags of the file's own commands, and of the unity files that include it.
    pub fn get_flags(&self, real_path: &Path) -> Option<Arc<CompilerFlags>> {
        let unit = self.find_unit(real_path)?;
        let unity_units = unit.unity_files.iter().filter_map(|file| self.find_unit(file));
        let entries = [unit].into_iter().chain(unity_units).flat_map(|unit| &unit.entries);
        unit.flags.get_or_init(|| self.combine_entries(entries).map(Arc::new)).clone()
    }

    /// The include directories of all its files.
    pub fn get_include_directories(&self) -> &[PathBuf] {
        self.include_directories.get_or_init(|| {
            let mut seen = FxHashSet::default();
            let mut directories = Vec::new();
            for flags in self.list_files().into_iter().filter_map(|file| self.get_flags(file)) {
                let own = flags.list_common_paths("-iquote").chain(list_include_directories(&flags));
                let own = own.chain(flags.list_common_paths("-idirafter"));
                directories.extend(own.filter(|&directory| seen.insert(directory.clone())).cloned());
            }
            directories
        })
    }

    fn find_unit(&self, real_path: &Path) -> Option<&Unit> {
        self.read_units().as_ref().ok()?.get(real_path)
    }

    fn combine_entries<'e>(&self, entries: impl Iterator<Item = &'e Entry>) -> Option<CompilerFlags> {
        let mut commands = Vec::new();
        for entry in entries {
            let mut flags = entry.parse_flags()?;
            self.resolve_precompiled_headers(&mut flags, &entry.directory);
            if !commands.contains(&flags) {
                commands.push(flags);
            }
        }
        let alternatives = commands.split_off(1);
        Some(CompilerFlags { alternatives, ..commands.pop()? })
    }

    /// Meson includes a header by a name under which only its precompiled form exists.
    fn resolve_precompiled_headers(&self, flags: &mut CompilerFlags, working_directory: &Path) {
        let mut directories = vec![working_directory.to_owned()];
        directories.extend(list_include_directories(flags).cloned());
        for (_, name) in flags.paths.iter_mut().filter(|(option, name)| *option == "-include" && !name.is_file()) {
            let headers = self.precompiled_headers.get_or_init(|| self.find_precompiled_headers());
            if let Some(header) =
                directories.iter().find_map(|directory| headers.get(&resolved(&directory.join(&name))))
            {
                name.clone_from(header);
            }
        }
    }

    fn find_precompiled_headers(&self) -> FxHashMap<PathBuf, PathBuf> {
        let mut headers = FxHashMap::default();
        for (path, unit) in self.list_units() {
            let outputs = unit.entries.iter().filter_map(|entry| Some(entry.directory.join(entry.output.as_ref()?)));
            for output in outputs.filter(|output| is_precompiled_header(output)) {
                headers.insert(resolved(&output.with_extension("")), path.clone());
            }
        }
        headers
    }

    fn list_units(&self) -> impl Iterator<Item = (&PathBuf, &Unit)> {
        self.read_units().iter().flatten()
    }

    fn read_units(&self) -> &Result<FxHashMap<PathBuf, Unit>> {
        self.units.get_or_init(|| {
            let text = read_data(&self.path)?;
            let text = String::from_utf8_lossy(&text);
            let entries: Vec<Entry> = serde_json::from_str(&text).context("it is not a compilation database")?;
            let mut units = FxHashMap::<_, Unit>::default();
            for mut entry in entries {
                entry.directory = self.path.with_file_name(".").join(&entry.directory);
                if let Ok(real_path) = fs::canonicalize(entry.directory.join(&entry.file)) {
                    units.entry(real_path).or_default().entries.push(entry);
                }
            }
            let mut inclusions: Vec<_> = units
                .keys()
                .flat_map(|file| unity::list_unity_sources(file).into_iter().map(move |source| (source, file.clone())))
                .collect();
            inclusions.sort();
            for (source, unity_file) in inclusions {
                units.entry(source).or_default().unity_files.push(unity_file);
            }
            Ok(units)
        })
    }
}

pub fn is_precompiled_header(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "gch" || extension == "pch")
}
