//! Runs a profile's phases on the sources of a call, in memory. A finding of the level `error`, a refused edit or a
//! filter that fails ends the call, as an error of the compiler would.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rwc_bridges::languages::fortran::Fortran;
use rwc_matcher::bridge::Syntax;
use rwc_matcher::diagnostics::{Level, Outcome};
use rwc_matcher::edit::{Patch, apply_patches};
use rwc_matcher::project::{CompilerFlags, CompilerProgram};
use rwc_matcher::term::Text;
use rwc_project::change_set::SecondaryFile;
use rwc_project::database::{Database, FileResult, SourcePath};
use rwc_project::file_system::{read_file, read_stream};

use super::build_systems::PhaseInputs;
use super::call::{Call, Stages};
use super::markers::marked;
use super::origins::{Change, Origins, patches_between};
use super::process::{self, Ended};
use super::profile::{Profile, command_of};
use crate::config::Config;
use crate::config::profiles::Phase;
use crate::paths::{is_rule_file, resolved};
use crate::report::{Console, Format, Reporter, RuleErrors};
use crate::toolchain::InstalledToolchain;
use crate::toolchain::build::OneCommand;
use crate::toolchain::options::{CommandLine, Input, SourceLanguage, select_flags};
use crate::workspace::rules::{Compiler, Rules, Selection};
use crate::workspace::sources::language_named;

/// Tells a filter which file it is given.
const SOURCE_VARIABLE: &str = "RWC_SOURCE";
/// Secondary files may emit others, but not for ever.
const DEEPEST: usize = 8;

/// An input of the call, after the phases.
pub struct Unit<'c> {
    pub input: &'c Input,
    /// `None` if phases do not run on such an input.
    pub language: Option<SourceLanguage>,
    /// `None` if the compiler can read the input itself.
    pub generated: Option<Generated>,
    pub secondaries: Vec<(Profile, Generated)>,
}

/// A text for the compiler, with its line markers.
pub struct Generated {
    /// The file that it stands for. That of a secondary one does not exist.
    pub path: PathBuf,
    pub language: SourceLanguage,
    pub text: Vec<u8>,
}

pub struct Pipeline<'p, 'c> {
    config: &'p Config,
    call: &'c Call,
    console: &'p mut Console,
    /// Each pack is compiled once for each language.
    databases: Vec<(PathBuf, SourceLanguage, Database)>,
    filters: Vec<PathBuf>,
}

/// A source as the user wrote it.
struct Original<'o> {
    name: &'o Path,
    text: Text,
    language: SourceLanguage,
}

/// A text between two phases.
struct Draft {
    path: PathBuf,
    text: Text,
    origins: Origins,
    is_on_disk: bool,
}

impl<'p, 'c> Pipeline<'p, 'c> {
    pub fn new(config: &'p Config, call: &'c Call, console: &'p mut Console) -> Pipeline<'p, 'c> {
        Pipeline { config, call, console, databases: Vec::new(), filters: Vec::new() }
    }

    /// One for each input that is not only for the linker.
    pub fn units(&mut self, profile: &Profile) -> Result<Vec<Unit<'c>>> {
        self.call.list_sources().map(|input| self.unit(input, profile)).collect()
    }

    pub fn collect_inputs(&self) -> PhaseInputs {
        let rules = self.databases.iter().flat_map(|(.., database)| database.list_known_paths());
        let all = rules.filter(|path| is_rule_file(path)).chain(self.filters.clone()).chain(self.config.path.clone());
        let mut files: Vec<_> = all.filter(|path| path.is_file()).map(|path| resolved(&path)).collect();
        files.sort();
        files.dedup();
        let phase_paths = self.databases.iter().map(|(path, ..)| path.ancestors().find(|path| !path.ends_with("*")));
        let roots: Vec<_> = phase_paths.flatten().filter(|path| path.is_dir()).map(resolved).collect();
        let enclosing = files.iter().flat_map(|file| file.ancestors().skip(1));
        let mut directories: Vec<_> = enclosing
            .filter(|directory| roots.iter().any(|root| directory.starts_with(root)) && !self.may_write_to(directory))
            .map(Path::to_owned)
            .collect();
        directories.sort();
        directories.dedup();
        PhaseInputs {
            files,
            directories,
            has_directory_phase: !roots.is_empty(),
            config_path: self.config.path.clone(),
        }
    }

    /// A directory that the build modifies would always be newer than the output.
    fn may_write_to(&self, directory: &Path) -> bool {
        let sources = self.call.list_sources().map(|input| input.path.as_path());
        let mut paths = sources.chain(self.call.output.as_deref()).chain([Path::new(".")]);
        paths.any(|path| resolved(path).starts_with(directory))
    }

    fn unit(&mut self, input: &'c Input, profile: &Profile) -> Result<Unit<'c>> {
        let language = self.call.command_line.find_language(input, &profile.compiler);
        let mut unit = Unit { input, language, generated: None, secondaries: Vec::new() };
        let Some(language) = language.filter(|_| !profile.phases.is_empty()) else { return Ok(unit) };
        let (name, text) = match input.path == Path::new("-") {
            true => (Path::new("<stdin>"), read_stream(io::stdin().lock())),
            false => (&*input.path, read_file(&input.path)),
        };
        let text = match text {
            // The compiler says that in its own words.
            Err(_) if !input.path.is_file() => return Ok(unit),
            text => text.with_context(|| format!("cannot read {}", name.display()))?,
        };
        let (origins, is_on_disk) = (Origins::of_source(&text), input.path.is_file());
        let draft = Draft { path: input.path.clone(), text: text.clone(), origins, is_on_disk };
        let original = Original { name, text, language };
        let draft = self.run(&original, draft, profile, 0, &mut unit.secondaries)?;
        // What came through a pipe cannot be read again.
        if !draft.is_on_disk || !unit.secondaries.is_empty() {
            unit.generated = Some(original.generated(draft));
        }
        Ok(unit)
    }

    fn run(
        &mut self,
        original: &Original,
        mut draft: Draft,
        profile: &Profile,
        depth: usize,
        secondaries: &mut Vec<(Profile, Generated)>,
    ) -> Result<Draft> {
        ensure!(depth <= DEEPEST, "{}: secondary files emit one another without end", original.name.display());
        for (index, phase) in profile.phases.iter().enumerate() {
            let Outcome { patches, emitted, .. } = match phase {
                Phase::Rules(rules) => self.run_rules(rules, profile, original, &draft)?,
                Phase::Filter { filter } => {
                    Outcome { patches: self.run_filter(&filter.0, &draft)?, ..Outcome::default() }
                }
            };
            if patches.is_empty() && emitted.is_empty() {
                continue;
            }
            let mut change = Change::new(&draft.text, &patches);
            for secondary in SecondaryFile::collect(&emitted) {
                let own = profile.for_secondary(self.config, &secondary.name.word, &profile.phases[index + 1..])?;
                let (path, text) = (secondary.name.beside(&draft.path), Text::new(secondary.join_fragments()));
                let origins = draft.origins.of_emitted(&mut change, &text);
                let done =
                    self.run(original, Draft { path, text, origins, is_on_disk: false }, &own, depth + 1, secondaries)?;
                secondaries.push((own, original.generated(done)));
            }
            let text = Text::new(apply_patches(&draft.text, &patches));
            draft = Draft { origins: draft.origins.after(&mut change, &text), text, is_on_disk: false, ..draft };
        }
        Ok(draft)
    }

    fn run_filter(&mut self, words: &[String], draft: &Draft) -> Result<Vec<Patch>> {
        let mut command = command_of(words).context("a `filter` must name a program")?;
        self.filters.extend(words.iter().map(PathBuf::from).filter(|path| path.is_absolute()));
        let output = process::filter(command.env(SOURCE_VARIABLE, &draft.path), &draft.text).inspect_err(|error| {
            if let Some(ended) = error.downcast_ref::<Ended>() {
                let (path, program) = (draft.path.display(), &words[0]);
                self.console.message(format!("{path}: error: the filter `{program}` ended with {ended}\n").as_bytes());
            }
        })?;
        Ok(patches_between(&draft.text, &output))
    }

    fn run_rules(&mut self, rules: &Path, profile: &Profile, original: &Original, draft: &Draft) -> Result<Outcome> {
        let known =
            self.databases.iter().position(|(path, language, _)| path == rules && *language == original.language);
        let index = known.unwrap_or(self.databases.len());
        if known.is_none() {
            self.databases.push((
                rules.to_owned(),
                original.language,
                self.database(rules, profile, original.language)?,
            ));
        }
        let database = &mut self.databases[index].2;
        let language = language_named(database.get_languages(), original.language.get_name())?;
        if !draft.is_on_disk {
            database.set_text(&draft.path, Some(draft.text.clone()));
        }
        let source = database.get_source(&SourcePath { path: draft.path.clone(), language, read_as: None });
        let mut outcome = database.check_source(source).outcome.clone();

        let findings = outcome.findings.iter_mut().map(|finding| &mut finding.location);
        for location in findings.chain(outcome.problems.iter_mut().map(|problem| &mut problem.location)) {
            location.start.line = draft.origins.of_line(location.start.line.saturating_sub(1) as usize) as u32 + 1;
        }
        let (levels, checked) = (&self.config.levels, FileResult { outcome, ..FileResult::default() });
        let mut reporter = Reporter::new(Format::Short, levels, self.console);
        (reporter.lists_rewrites, reporter.result_colour) = (false, reporter.message_colour);
        let named = database.get_source(&SourcePath { path: original.name.to_owned(), language, read_as: None });
        let report = reporter.report(database, named, &checked);
        self.console.message(&[report.results, report.messages].concat());
        let mut reports = checked.outcome.findings.iter().filter(|finding| finding.replacement.is_none());
        let has_error = reports.any(|finding| *levels.get(&*finding.rule).unwrap_or(&finding.level) == Level::Error);
        ensure!(!has_error && report.statistics.refusals + report.statistics.failures == 0, Ended::Status(1));
        Ok(checked.outcome)
    }

    fn database(&self, rules: &Path, profile: &Profile, language: SourceLanguage) -> Result<Database> {
        let rules = Rules::Paths(vec![rules.to_owned()]);
        let selection = Selection { skip: self.config.skip.clone(), ..Selection::default() };
        let compiler = Compiler::new(&rules, &selection, Some(language.get_name()));
        let toolchain =
            InstalledToolchain::for_build(Arc::new(OneCommand(self.select_flags(profile, language).into())));
        let form = if let SourceLanguage::Fortran(form) = language { Some(form) } else { None };
        let fortran = Fortran { form, toolchain: Some(toolchain.clone()), ..Fortran::default() };
        let mut database = crate::workspace::create_database(crate::workspace::languages::with(fortran), compiler);
        database.set_toolchain(toolchain);
        database.set_rule_files(&rules.files()?);
        RuleErrors::check(&database)?;
        Ok(database)
    }

    /// The flags with which the compiler of `profile` will read a source in `language`.
    fn select_flags(&self, profile: &Profile, language: SourceLanguage) -> CompilerFlags {
        let mut words: Vec<_> = profile.compiler.iter().skip(1).map(OsString::from).collect();
        words.extend(self.call.list_flags().flat_map(|flag| flag.words.clone()));
        words.extend(profile.flags_for(Stages { links: false, ..self.call.get_stages() }).map(OsString::from));
        let mut flags = select_flags(&CommandLine::parse(&words), Path::new("."));
        flags.compiler = CompilerProgram::Command(profile.compiler.clone());
        flags.language = Some(language.get_name());
        if let SourceLanguage::Fortran(_) = language {
            // By default the compiler ignores the later columns, so code there is no error.
            flags.options.insert(0, "-ffixed-line-length-72".to_owned());
            let named_languages = self.call.list_sources().filter_map(|input| input.named_language.as_ref());
            let preprocessed = named_languages.filter(|name| name.as_encoded_bytes().ends_with(b"-cpp-input"));
            flags.options.splice(0..0, preprocessed.map(|_| "-cpp".to_owned()));
        }
        flags
    }
}

impl Original<'_> {
    fn generated(&self, Draft { path, text, origins, .. }: Draft) -> Generated {
        let bridge = match self.language {
            SourceLanguage::C => Some(rwc_bridges::languages::c_family::C.clone()),
            SourceLanguage::Cpp => Some(rwc_bridges::languages::c_family::cpp::CPP),
            SourceLanguage::Fortran(_) => None,
        };
        let syntax = bridge.as_ref().map(|bridge| bridge as &dyn Syntax);
        Generated { path, language: self.language, text: marked(&text, &origins, &self.text, self.name, syntax) }
    }
}
