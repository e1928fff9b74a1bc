//! Tells the build tools that ask for no dependency file which files the phases have read.
//!
//! ccache, and CMake's Ninja generator for Fortran, read the line markers of the preprocessed text. Meson and CMake's
//! Makefile generator ask a Fortran compiler for nothing, so the driver writes a file that their build files read.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use bstr::ByteSlice;
use rwc_project::file_system::Fingerprint;

use super::dependencies::{Rules, escaped};
use super::markers::literal;
use crate::paths::resolved;
use crate::toolchain::options::SourceLanguage;

/// What the result of the phases depends on, besides the source and its headers.
pub struct PhaseInputs {
    pub files: Vec<PathBuf>,
    /// The directories in which a new rule file would take effect.
    pub directories: Vec<PathBuf>,
    /// Whether a phase is a directory, even one that `directories` omits.
    pub has_directory_phase: bool,
    pub config_path: Option<PathBuf>,
}

impl PhaseInputs {
    /// The paths as a makefile spells them.
    pub fn list_prerequisites(&self) -> impl Iterator<Item = Vec<u8>> {
        self.files.iter().chain(&self.directories).map(|path| escaped(path))
    }

    /// The line markers to append to the preprocessed text of a source in `language`.
    pub fn format_line_markers(&self, language: SourceLanguage) -> Vec<u8> {
        let mut names = self.files.clone();
        // A marker for a device makes ccache run the preprocessor each time. It cannot otherwise notice a new rule file.
        if self.has_directory_phase && !matches!(language, SourceLanguage::Fortran(_)) {
            names.push("/dev/null".into());
        }
        // The flags of a profile change the object but not the text, which is all that ccache may compare.
        if let Some(config) = self.config_path.as_ref().and_then(|path| fs::read(path).ok()) {
            names.push(format!("<profiles {:016x}>", Fingerprint::of(&config).0).into());
        }
        names.iter().flat_map(|name| [b"# 1 ", &literal(name)[..], b"\n"].concat()).collect()
    }

    /// Does nothing unless Meson, or a makefile of CMake, builds the Fortran object `output`.
    pub fn register_fortran_object(&self, output: &Path) -> Result<()> {
        let dependency_file = output.with_added_extension("d");
        let result = if is_meson_object(output) {
            // Meson's rule for Ninja names this file, although gfortran does not write it.
            fs::write(&dependency_file, self.format_rules(output)).and_then(|()| self.update_module_times(output))
        } else if let Some(target) = CMakeTarget::find(output) {
            fs::write(&dependency_file, self.format_rules(&target.make_relative(output)))
                .and_then(|()| target.include_makefile(&dependency_file))
        } else {
            Ok(())
        };
        result.with_context(|| format!("cannot record the dependencies of {}", output.display()))
    }

    /// gfortran does not rewrite an unchanged module file. If that stays older than a rule file, Ninja compiles its source
    /// in every build. Meson's scanner lists the module files as `build OBJECT | MODULES: dyndep`.
    fn update_module_times(&self, object: &Path) -> io::Result<()> {
        let get_time = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
        let input_time = self.files.iter().chain(&self.directories).filter_map(|path| get_time(path)).max();
        let scan = fs::read_to_string(object.with_file_name("depscan.dd")).unwrap_or_default();
        let prefix = format!("build {} | ", object.display());
        let outputs = scan.lines().find_map(|line| line.strip_prefix(&prefix)?.split(':').next());
        for module in outputs.unwrap_or_default().split_whitespace().map(Path::new) {
            if get_time(module).is_some_and(|time| Some(time) < input_time) {
                File::open(module)?.set_modified(SystemTime::now())?;
            }
        }
        Ok(())
    }

    fn format_rules(&self, target: &Path) -> Vec<u8> {
        let mut rules = Rules([&escaped(target)[..], b":\n"].concat());
        rules.add(self.list_prerequisites(), true);
        rules.0
    }
}

fn is_meson_object(output: &Path) -> bool {
    let is_in_target_directory = output.parent().and_then(Path::extension).is_some_and(|extension| extension == "p");
    is_in_target_directory && Path::new("meson-private").is_dir()
}

/// A target of CMake's Makefile generator.
struct CMakeTarget {
    /// Its directory, such as `CMakeFiles/name.dir`.
    directory: PathBuf,
    /// The directory in which make runs.
    build_directory: PathBuf,
}

impl CMakeTarget {
    fn find(output: &Path) -> Option<CMakeTarget> {
        let is_target_directory = |directory: &&Path| {
            directory.extension().is_some_and(|extension| extension == "dir") && directory.join("flags.make").is_file()
        };
        let directory = resolved(output.ancestors().find(is_target_directory)?);
        let build_directory = directory.ancestors().find(|above| above.join("CMakeCache.txt").is_file())?.to_owned();
        Some(CMakeTarget { directory, build_directory })
    }

    fn make_relative(&self, path: &Path) -> PathBuf {
        let path = resolved(path);
        path.strip_prefix(&self.build_directory).unwrap_or(&path).to_owned()
    }

    /// CMake overwrites all makefiles of the target when it generates them. But the objects depend on `flags.make`, so
    /// they are compiled again whenever a directive in that file is lost.
    fn include_makefile(&self, makefile: &Path) -> io::Result<()> {
        let directive = [b"-include ", &escaped(&self.make_relative(makefile))[..], b"\n"].concat();
        let mut file = File::options().read(true).append(true).open(self.directory.join("flags.make"))?;
        // Other objects of the target are compiled in parallel.
        file.lock()?;
        let mut text = Vec::new();
        file.read_to_end(&mut text)?;
        if text.contains_str(&directive) {
            return Ok(());
        }
        let modification_time = file.metadata()?.modified()?;
        file.write_all(&directive)?;
        file.set_modified(modification_time)
    }
}
