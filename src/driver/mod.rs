//! The compiler driver: `rwc cc` takes gcc's command line, runs a profile's phases on each source, and hands the
//! result to the real compiler. Whatever the phases leave alone, the compiler does as if it had been called itself.
//!
//! 1. `call` reads the command line, and `profile` the part of `rwc.toml` that it selects.
//! 2. `phases` turns each source into a unit. `origins` knows where its lines come from, and `markers` says so in it.
//! 3. `staging` puts the unit where its includes are found, and `compile` runs the compiler on it.
//! 4. `dependencies` makes the dependency file speak of the user's files, and `build_systems` informs the tools that
//!    ask for none.

mod build_systems;
mod call;
mod compile;
mod dependencies;
mod dependency_request;
mod markers;
mod origins;
mod phases;
mod process;
mod profile;
mod staging;

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::toolchain::compiler::PLAIN_COMPILER;
use anyhow::{Context, Result, bail};
use call::{Call, Goal};
use clap::ColorChoice;
use phases::{Pipeline, Unit};
use process::{Ended, cannot_run};
use profile::Profile;

use crate::config::Config;
use crate::config::profiles::Phase;
use crate::report::Console;
use crate::toolchain::options::SourceLanguage;

const LINK_PREFIX: &str = "rwc-";
const OPTION_PREFIX: &str = "--rwc-";
const CONFIG_VARIABLE: &str = "RWC_CONFIG";

/// A call of rwc as a compiler.
pub struct Invocation {
    profile: String,
    arguments: Vec<OsString>,
}

/// The driver's own options, which the compiler never sees.
#[derive(Default)]
struct Options {
    config: Option<PathBuf>,
    profile: Option<String>,
    phases: Vec<Phase>,
    /// Where generated sources are kept. An empty path stands for the folder of the output.
    keep: Option<PathBuf>,
}

impl Invocation {
    /// `rwc cc …`, or `rwc-NAME …` unless one of rwc's commands follows: that is rwc under another name.
    pub fn of_this_process(is_command: impl Fn(&str) -> bool) -> Option<Invocation> {
        let mut arguments: Vec<_> = env::args_os().collect();
        let first = arguments.get(1).and_then(|first| first.to_str());
        let link = Path::new(arguments.first()?).file_name()?.to_str()?.strip_prefix(LINK_PREFIX);
        let (profile, own_words) = match (first, link) {
            (Some(name), _) if profile::usual_compiler(name).is_some() => (name.to_owned(), 2),
            (_, Some(name)) if !first.is_some_and(is_command) => (name.to_owned(), 1),
            _ => return None,
        };
        Some(Invocation { profile, arguments: arguments.split_off(own_words) })
    }

    pub fn run(self) -> ExitCode {
        let mut console = Console::new(ColorChoice::Auto);
        let Err(error) = self.drive(&mut console) else { return ExitCode::SUCCESS };
        match error.downcast_ref::<Ended>() {
            Some(ended) => ended.imitate(),
            None => {
                console.error(&error.context("rwc"));
                ExitCode::FAILURE
            }
        }
    }

    fn drive(self, console: &mut Console) -> Result<()> {
        let expanded = crate::toolchain::build::response::expand(&self.arguments, ".".as_ref())?;
        let (options, mut arguments) = Options::take_from(&expanded)?;
        let path = options.config.or_else(|| env::var_os(CONFIG_VARIABLE).map(PathBuf::from));
        let config = path.map_or_else(Config::nearest, |path| Config::read(&path))?;
        let mut profile = Profile::select(&config, &options.profile.unwrap_or(self.profile), &mut arguments)?;
        profile.phases.extend(options.phases);

        let call = Call::parse(&arguments);
        let mut pipeline = Pipeline::new(&config, &call, console);
        // Even without phases, the output depends on the configuration.
        let is_configured = !profile.phases.is_empty() || config.path.is_some();
        if is_configured && env::var_os(PLAIN_COMPILER).is_none() && call.compiles() {
            let units = pipeline.units(&profile)?;
            let inputs = pipeline.collect_inputs();
            let is_fortran = |unit: &Unit| matches!(unit.language, Some(SourceLanguage::Fortran(_)));
            let compiles_fortran_object = call.goal == Goal::Object && units.iter().any(is_fortran);
            if let Some(output) = call.output.as_ref().filter(|_| compiles_fortran_object) {
                inputs.register_fortran_object(output)?;
            }
            let adds_markers = call.prints_line_markers() && units.iter().any(|unit| unit.language.is_some());
            if adds_markers || call.dependencies.is_some() || units.iter().any(|unit| unit.generated.is_some()) {
                return compile::all(&call, &profile, &units, inputs, options.keep.as_deref());
            }
        }
        // Response files stay as they are, since their words may be too many for a command line.
        let words = if arguments == expanded { &self.arguments } else { &arguments };
        let mut command = profile.command()?;
        command.args(words).args(profile.flags_for(call.get_stages()));
        Err(command.exec()).with_context(|| cannot_run(&command))
    }
}

impl Options {
    fn take_from(arguments: &[OsString]) -> Result<(Options, Vec<OsString>)> {
        let (mut options, mut others) = (Options::default(), Vec::new());
        for argument in arguments {
            let Some(option) = argument.to_str().and_then(|word| word.strip_prefix(OPTION_PREFIX)) else {
                others.push(argument.clone());
                continue;
            };
            match option.split_once('=').unwrap_or((option, "")) {
                ("keep", folder) => options.keep = Some(folder.into()),
                ("config", path) if !path.is_empty() => options.config = Some(path.into()),
                ("profile", name) if !name.is_empty() => options.profile = Some(name.to_owned()),
                ("rules", path) if !path.is_empty() => options.phases.push(Phase::Rules(path.into())),
                _ => bail!(
                    "there is no option {OPTION_PREFIX}{option}; \
                     there are --rwc-rules=RULES, --rwc-profile=NAME, --rwc-config=FILE and --rwc-keep[=DIR]"
                ),
            }
        }
        Ok((options, others))
    }
}
