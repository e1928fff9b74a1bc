//! One version of the changed files, with the diagnostics of the units that were compiled against it.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashSet;
use rwc_project::file_system::Fingerprint;
use rwc_project::parallel;

use super::diagnostics::{CompilerDiagnostic, compile_unit};
use super::overlay::{OverlayDirectory, read_if_redirected};
use super::units::{ChangedFiles, TranslationUnit};

pub struct Snapshot<'s> {
    files: &'s ChangedFiles,
    units: &'s [TranslationUnit],
    pub overlay: OverlayDirectory,
    /// For each changed file, the fingerprint of its content in the overlay.
    fingerprints: Vec<Option<Fingerprint>>,
    /// For each unit, its most recent compilation.
    compilations: Vec<Option<Compilation>>,
}

#[derive(Clone)]
struct Compilation {
    /// The fingerprints of the changed files that the unit read.
    inputs: Vec<Option<Fingerprint>>,
    diagnostics: Vec<CompilerDiagnostic>,
}

impl<'s> Snapshot<'s> {
    /// Each of `files` must be written before a unit is compiled.
    pub fn new(files: &'s ChangedFiles, units: &'s [TranslationUnit]) -> io::Result<Snapshot<'s>> {
        let unit_files = units.iter().flat_map(|unit| unit.dependencies.iter().chain([&unit.path]));
        let read_files: FxHashSet<&Path> = unit_files.map(PathBuf::as_path).collect();
        let flag_paths = units.iter().flat_map(|unit| &unit.flags.paths).map(|(_, path)| path.as_path());
        let search_directories = flag_paths.chain(read_files.iter().filter_map(|file| file.parent())).collect();
        let unchanged_files = read_files.into_iter().filter(|file| files.find_index(file).is_none());
        let copied_files: Vec<_> = unchanged_files.filter_map(|file| Some((file, read_if_redirected(file)?))).collect();
        let changed_paths = files.iter().map(|file| file.path.as_path());
        let paths = changed_paths.chain(copied_files.iter().map(|(file, _)| *file)).collect();
        let overlay = OverlayDirectory::new(&paths, &search_directories)?;
        for (file, text) in &copied_files {
            overlay.write_file(file, text)?;
        }
        Ok(Snapshot {
            files,
            units,
            overlay,
            fingerprints: vec![None; files.len()],
            compilations: vec![None; units.len()],
        })
    }

    pub fn write_file(&mut self, file: usize, text: &[u8]) -> io::Result<()> {
        self.fingerprints[file] = Some(Fingerprint::of(text));
        self.overlay.write_file(&self.files[file].path, text)
    }

    /// Compiles the module suppliers of `unit` and then `unit`, each unless its inputs are unchanged.
    pub fn get_diagnostics(&mut self, unit: usize) -> Result<Vec<CompilerDiagnostic>> {
        for &supplier in &self.units[unit].module_suppliers {
            self.compile_if_outdated(supplier)?;
        }
        Ok(self.compile_if_outdated(unit)?.diagnostics.clone())
    }

    /// Compiles the units that use no module in parallel. Most runs compile no unit a second time.
    pub fn compile_independent_units(&mut self, thread_count: usize) -> Result<()> {
        let units: Vec<_> =
            (0..self.units.len()).filter(|&unit| self.units[unit].module_suppliers.is_empty()).collect();
        let results =
            parallel::map(thread_count, &(), &units, |(), &unit| compile_unit(&self.units[unit], &self.overlay));
        for (unit, diagnostics) in units.into_iter().zip(results) {
            self.compilations[unit] = Some(Compilation { inputs: self.list_inputs(unit), diagnostics: diagnostics? });
        }
        Ok(())
    }

    fn compile_if_outdated(&mut self, unit: usize) -> Result<&Compilation> {
        let inputs = self.list_inputs(unit);
        let compilation = match self.compilations[unit].take() {
            Some(previous) if previous.inputs == inputs => previous,
            _ => Compilation { inputs, diagnostics: compile_unit(&self.units[unit], &self.overlay)? },
        };
        Ok(self.compilations[unit].insert(compilation))
    }

    fn list_inputs(&self, unit: usize) -> Vec<Option<Fingerprint>> {
        self.units[unit].changed_files.iter().map(|&file| self.fingerprints[file]).collect()
    }
}
