//! Runs the compiler once for each unit, and links if the call does. An object holds the code of its unit's secondary
//! files too, or else it does not exist. Before the object stage, they count as further inputs of the call.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::build_systems::PhaseInputs;
use super::call::{Call, Goal, Stages};
use super::dependencies::Rules;
use super::dependency_request::requests_side_file;
use super::markers::literal;
use super::phases::{Generated, Unit};
use super::process::{Ended, Supervisor};
use super::profile::Profile;
use super::staging::{Scratch, Staged};
use crate::toolchain::options::{Argument, CompilerOption, Recipient};

/// With these, the compiler writes files that it names after its output.
const WITH_SIDE_FILES: [&str; 7] =
    ["--coverage", "-ftest-coverage", "-fprofile-", "-save-temps", "-gsplit-dwarf", "-fstack-usage", "-fdump-"];

struct Compilation<'c> {
    call: &'c Call,
    profile: &'c Profile,
    inputs: PhaseInputs,
    keep: Option<&'c Path>,
    supervisor: Supervisor,
    scratch: Scratch,
}

/// Like the compiler, it goes on to the next unit after an error, but does not link.
pub fn all(call: &Call, profile: &Profile, units: &[Unit], inputs: PhaseInputs, keep: Option<&Path>) -> Result<()> {
    let mut compilation =
        Compilation { call, profile, inputs, keep, supervisor: Supervisor::new()?, scratch: Scratch::new()? };
    let (mut objects, mut result) = (Vec::new(), Ok(()));
    for unit in units {
        match compilation.unit(unit) {
            Ok(output) => objects.push(output),
            Err(error) if matches!(error.downcast_ref(), Some(Ended::Status(_))) => result = Err(error),
            Err(error) => return Err(error),
        }
    }
    result?;
    if call.goal == Goal::Program { compilation.link(objects) } else { Ok(()) }
}

impl Compilation<'_> {
    /// Returns the output, if the compiler has written one.
    fn unit(&mut self, unit: &Unit) -> Result<Option<PathBuf>> {
        let (call, input) = (self.call, unit.input);
        if call.goal == Goal::Program && unit.generated.is_none() && unit.language.is_none() {
            return Ok(None);
        }
        let named = |extension| call.output.clone().unwrap_or_else(|| input.get_default_output(extension));
        let (option, output) = match call.goal {
            Goal::Program => (Some("-c"), Some(self.scratch.file("o"))),
            Goal::Object if unit.generated.is_none() => (Some("-c"), call.output.clone()),
            Goal::Object => (Some("-c"), Some(named("o"))),
            Goal::Assembly => (Some("-S"), Some(named("s"))),
            Goal::SyntaxCheck => (Some("-fsyntax-only"), None),
            Goal::Preprocessed => (Some("-E"), Some(self.scratch.file("i"))),
            // With `-E`, gfortran prints the source too, and does not read its modules.
            Goal::DependenciesOnly => (["-E", "-c"].into_iter().find(|option| call.has_option(option)), None),
        };
        let staged = unit.generated.as_ref().map(|generated| self.stage(generated)).transpose()?;
        let flags = call.list_flags().filter(|flag| !flag.is_for_linker());
        let mut command = self.command(self.profile, unit.generated.as_ref().zip(staged.as_ref()), flags)?;
        command.args(option).args(output.iter().flat_map(|output| [Path::new("-o"), output]));
        command.args(input.format_words(staged.as_ref().map_or(&input.path, |staged| &staged.path)));
        if call.goal == Goal::Program {
            command.args(self.names_as_in_one_step(unit));
        }
        let rules_file = self.ask_for_dependencies(&mut command);
        let mut result = self.supervisor.run(&mut command);

        let mut rules = rules_file.and_then(|file| fs::read(file).ok()).map(Rules);
        if result.is_ok() && !unit.secondaries.is_empty() {
            result = self.add_secondaries(unit, option.unwrap_or("-E"), output.as_deref(), &mut rules);
        }
        if let Some(mut rules) = rules {
            staged.iter().for_each(|staged| rules.rename(&staged.path, &input.path));
            self.write_dependencies(unit, rules)?;
        }
        if let Some(mut text) =
            output.as_ref().filter(|_| call.goal == Goal::Preprocessed).and_then(|it| fs::read(it).ok())
        {
            staged.iter().for_each(|staged| text = text.replace(literal(&staged.path), literal(&input.path)));
            if let Some(language) = unit.language.filter(|_| call.prints_line_markers() && result.is_ok()) {
                text.extend(self.inputs.format_line_markers(language));
            }
            deliver(call.output.as_deref(), &text)?;
        }
        result.map(|()| output)
    }

    /// Takes the secondary files as far as `option` has taken the unit, whose output they join.
    fn add_secondaries(
        &mut self,
        unit: &Unit,
        option: &str,
        output: Option<&Path>,
        rules: &mut Option<Rules>,
    ) -> Result<()> {
        let mut add = || {
            let mut objects = Vec::new();
            for secondary @ (_, generated) in &unit.secondaries {
                let own = self.secondary(unit, secondary, option, rules)?;
                match (self.call.goal, output) {
                    (Goal::Program | Goal::Object, _) => objects.push(own),
                    (Goal::Preprocessed, Some(output)) => {
                        fs::write(output, [fs::read(output)?, fs::read(own)?].concat())?
                    }
                    (Goal::Assembly, Some(output)) => {
                        deliver(Some(&assembly_beside(output, generated)), &fs::read(own)?)?
                    }
                    _ => {}
                }
            }
            output
                .filter(|object| object.is_file() && !objects.is_empty())
                .map_or(Ok(()), |object| self.merge(object, &objects))
        };
        add().inspect_err(|_| {
            output.filter(|output| output.is_file()).into_iter().for_each(|output| _ = fs::remove_file(output))
        })
    }

    /// With `ld -r`, which the compiler runs because it knows the target.
    fn merge(&mut self, object: &Path, others: &[PathBuf]) -> Result<()> {
        let (mut command, merged) = (self.profile.command()?, self.scratch.file("o"));
        command.args(
            self.call
                .list_flags()
                .filter(|flag| flag.starts_with("-m") || flag.name == "-target")
                .flat_map(|flag| &flag.words),
        );
        self.supervisor.run(command.args(["-r", "-nostdlib", "-o"]).arg(&merged).arg(object).args(others))?;
        deliver(Some(object), &fs::read(merged)?)
    }

    /// Returns its output, and adds its headers to `rules`.
    fn secondary(
        &mut self,
        unit: &Unit,
        (profile, generated): &(Profile, Generated),
        option: &str,
        rules: &mut Option<Rules>,
    ) -> Result<PathBuf> {
        let (staged, output) = (self.stage(generated)?, self.scratch.file("o"));
        let is_same_compiler = profile.compiler == self.profile.compiler;
        let flags = self.call.list_flags().filter(|flag| !flag.is_for_linker() && !flag.is_for_dependencies());
        let mut command = self.command(
            profile,
            Some((generated, &staged)),
            flags.filter(|flag| is_same_compiler || flag.is_portable()),
        )?;
        command.args([option, "-o"]).arg(&output);
        match generated.path.extension() == unit.input.path.extension() {
            true => command.args(unit.input.format_words(&staged.path)),
            false => command.arg(&staged.path),
        };
        let own_rules = is_same_compiler.then(|| self.ask_for_dependencies(&mut command)).flatten();
        self.supervisor.run(&mut command)?;
        if let Some((rules, own)) = rules.as_mut().zip(own_rules.and_then(|file| fs::read(file).ok())) {
            rules.add(Rules(own).prerequisites().into_iter().skip(1), self.call.has_option("-MP"));
        }
        if self.call.goal == Goal::Preprocessed {
            fs::write(&output, fs::read(&output)?.replace(literal(&staged.path), literal(&generated.path)))?;
        }
        Ok(output)
    }

    /// The call as it was, with each compiled input's object in its place.
    fn link(&mut self, objects: Vec<Option<PathBuf>>) -> Result<()> {
        let (mut command, mut objects) = (self.profile.command()?, objects.into_iter());
        for argument in &self.call.command_line.arguments {
            match argument {
                Argument::Option(flag) if flag.is_for_dependencies() || !self.call.passes_on(flag) => &mut command,
                Argument::Option(flag) => command.args(&flag.words),
                Argument::Input(input)
                    if !input.is_for_linker()
                        && let Some(object) = objects.next().flatten() =>
                {
                    command.arg(object)
                }
                Argument::Input(input) => command.args(input.format_words(&input.path)),
            };
        }
        command.args(self.call.output.iter().flat_map(|output| [Path::new("-o"), output]));
        self.supervisor.run(command.args(self.profile.flags_for(self.call.get_stages())))
    }

    fn command<'f>(
        &self,
        profile: &Profile,
        staged: Option<(&Generated, &Staged)>,
        flags: impl Iterator<Item = &'f CompilerOption>,
    ) -> Result<Command> {
        let (mut command, is_like_gcc) = (profile.command()?, profile.compiler == self.profile.compiler);
        command
            .args(staged.iter().flat_map(|(generated, staged)| staged.search_flags(generated.language, is_like_gcc)));
        command.args(flags.flat_map(|flag| &flag.words));
        command.args(profile.flags_for(Stages { links: false, ..self.call.get_stages() }));
        command.args(
            staged.filter(|_| is_like_gcc).map(|(generated, staged)| staged.name_flag(&generated.path, self.call)),
        );
        Ok(command)
    }

    /// Also keeps a copy if the call asks for one: `a.rwc.c` for `a.c`.
    fn stage(&mut self, generated: &Generated) -> Result<Staged> {
        if let Some(folder) = self.keep {
            let beside_output = self.call.output.as_deref().and_then(Path::parent).filter(|_| folder == "");
            let (folder, path) = (beside_output.unwrap_or(folder), &generated.path);
            let kept = folder.join(path.file_name().unwrap_or_default()).with_extension("rwc");
            fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
            deliver(Some(&kept.with_added_extension(path.extension().unwrap_or_default())), &generated.text)?;
        }
        self.scratch.stage(generated, self.call)
    }

    /// Returns where the compiler will write them.
    fn ask_for_dependencies(&mut self, command: &mut Command) -> Option<PathBuf> {
        let request = self.call.dependencies.as_ref()?;
        let file = self.scratch.file("d");
        request.redirect_output(command, &file);
        Some(file)
    }

    /// Adds the inputs of the phases to `rules`, and writes them to where the compiler would have.
    fn write_dependencies(&self, unit: &Unit, mut rules: Rules) -> Result<()> {
        let Some(request) = &self.call.dependencies else { return Ok(()) };
        rules.add(self.inputs.list_prerequisites(), self.call.has_option("-MP"));
        match request.find_file(self.call, unit.input, self.profile.command()?) {
            Some(file) if request.appends_to_file() => {
                let opened = fs::File::options().create(true).append(true).open(&file);
                let result = opened.and_then(|mut opened| opened.write_all(&rules.0));
                result.with_context(|| format!("cannot write {}", file.display()))
            }
            file => deliver(file.as_deref(), &rules.0),
        }
    }

    /// The flags by which targets and side files are named as if the compiler had compiled and linked at once.
    fn names_as_in_one_step(&self, Unit { input, .. }: &Unit) -> Vec<OsString> {
        let (call, mut words) = (self.call, Vec::new());
        let is_target = |flag: &CompilerOption| flag.recipient == Recipient::Driver && flag.is_any_of(&["-MT", "-MQ"]);
        if requests_side_file(call) && !call.list_flags().any(is_target) {
            words.extend(["-MQ".into(), call.output.clone().unwrap_or_else(|| input.get_default_output("o")).into()]);
        }
        if call.list_flags().any(|flag| WITH_SIDE_FILES.iter().any(|start| flag.starts_with(start))) {
            let program = call.output.clone().unwrap_or("a".into());
            let is_namesake =
                call.command_line.list_inputs().count() == 1 && program.file_name() == input.path.file_stem();
            let mut base = program.into_os_string();
            if !is_namesake {
                base.extend(["-".as_ref(), input.path.file_stem().unwrap_or_default()]);
            }
            words.extend(["-dumpdir".into(), "".into(), "-dumpbase".into(), base]);
        }
        words
    }
}

/// `out.kernels.s` for `out.s`. What is no file, as standard output, takes both.
fn assembly_beside(output: &Path, secondary: &Generated) -> PathBuf {
    let name = secondary.path.file_stem().map(Path::new).and_then(Path::extension);
    match output.is_file() {
        true => {
            output.with_extension(name.unwrap_or_default()).with_added_extension(output.extension().unwrap_or_default())
        }
        false => output.to_owned(),
    }
}

/// Without a path, or with `-`, to standard output.
fn deliver(path: Option<&Path>, text: &[u8]) -> Result<()> {
    match path.filter(|path| *path != "-") {
        // Half a file would be up to date for make.
        Some(path) => fs::write(path, text)
            .inspect_err(|_| _ = path.is_file().then(|| fs::remove_file(path)))
            .with_context(|| format!("cannot write {}", path.display())),
        None => match io::stdout().write_all(text) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                Err(Ended::Signal(signal_hook::consts::SIGPIPE).into())
            }
            written => written.context("cannot write to standard output"),
        },
    }
}
