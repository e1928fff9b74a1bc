//! One profile, with what it inherits and what the call's flags switch on. Its paths hold in the current folder.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::call::Stages;
use crate::config::Config;
use crate::config::profiles::{Phase, Section, Words};
use crate::paths::{pack_name, resolved};

/// In a word of a profile, the folder of `rwc.toml`.
const ROOT: &str = "{root}";
/// The profiles whose compilers are running, so that one that leads back to itself is noticed.
const RUNNING_VARIABLE: &str = "RWC_RUNNING_PROFILES";

#[derive(Clone, Default)]
pub struct Profile {
    pub name: String,
    pub compiler: Vec<String>,
    pub phases: Vec<Phase>,
    flags: Vec<String>,
    preprocess_flags: Vec<String>,
    compile_flags: Vec<String>,
    link_flags: Vec<String>,
    secondary: BTreeMap<String, String>,
    switched_on: Vec<OsString>,
}

/// The compiler of a profile that exists even without `rwc.toml`.
pub fn usual_compiler(profile: &str) -> Option<&'static str> {
    match profile {
        "cc" => Some("gcc"),
        "c++" => Some("g++"),
        "fc" => Some("gfortran"),
        _ => None,
    }
}

impl Profile {
    /// Takes the flags that switch sections on out of `arguments`.
    pub fn select(config: &Config, name: &str, arguments: &mut Vec<OsString>) -> Result<Profile> {
        let mut profile = Profile::read(config, name, arguments)?;
        let is_switch = |word: &OsString| {
            config.profiles.values().any(|section| word.to_str().is_some_and(|word| section.when.contains_key(word)))
        };
        profile.switched_on = arguments.extract_if(.., |word| is_switch(word)).collect();
        Ok(profile)
    }

    /// The profile of a secondary file that is emitted before the `later` phases. Without one of its own, it gets those.
    pub fn for_secondary(&self, config: &Config, word: &str, later: &[Phase]) -> Result<Profile> {
        let Some(name) = self.secondary.get(word) else {
            return Ok(Profile { phases: later.to_vec(), ..self.clone() });
        };
        let mut profile = Profile::read(config, name, &self.switched_on)?;
        if profile.compiler.is_empty() {
            profile.compiler.clone_from(&self.compiler);
        }
        Ok(Profile { switched_on: self.switched_on.clone(), ..profile })
    }

    pub fn command(&self) -> Result<Command> {
        let name = &self.name;
        let running = env::var(RUNNING_VARIABLE).unwrap_or_default();
        ensure!(!running.lines().any(|it| it == name), "the compiler of the profile `{name}` is rwc; name a real one");
        let missing = || format!("the profile `{name}` has no compiler; give it `compiler`, or `inherits = \"cc\"`");
        let mut command = command_of(&self.compiler).with_context(missing)?;
        // Our allocator turns huge pages off. The compiler would inherit that, and be slower for it.
        #[cfg(target_os = "linux")]
        let _ = rustix::thread::disable_transparent_huge_pages(false);
        command.env(RUNNING_VARIABLE, format!("{running}\n{name}"));
        Ok(command)
    }

    /// They follow the call's own flags, and so overrule them.
    pub fn flags_for(&self, Stages { preprocesses, compiles, links }: Stages) -> impl Iterator<Item = &String> {
        let all = [
            (true, &self.flags),
            (preprocesses, &self.preprocess_flags),
            (compiles, &self.compile_flags),
            (links, &self.link_flags),
        ];
        all.into_iter().filter(|(is_needed, _)| *is_needed).flat_map(|(_, flags)| flags)
    }

    fn read(config: &Config, name: &str, switches: &[OsString]) -> Result<Profile> {
        let (mut line, mut next) = (Vec::new(), Some(name));
        while let Some(name) = next {
            ensure!(!line.contains(&name), "the profile `{name}` inherits from itself");
            let section = config.profiles.get(name);
            if section.is_none() && usual_compiler(name).is_none() {
                let place = config.path.as_deref().unwrap_or(Path::new("an rwc.toml in this folder or above it"));
                bail!("there is no profile `{name}`; add `[profiles.{name}]` to {}", place.display());
            }
            line.push(name);
            next = section.and_then(|section| section.inherits.as_deref());
        }
        let compiler = line.iter().find_map(|name| usual_compiler(name)).into_iter().map(str::to_owned).collect();
        let mut profile = Profile { name: name.to_owned(), compiler, ..Profile::default() };
        for section in line.iter().rev().filter_map(|name| config.profiles.get(*name)) {
            profile.add(section, config.get_directory());
            for (flag, part) in &section.when {
                let is_plain = part.inherits.is_none() && part.when.is_empty();
                ensure!(is_plain, "the section for `{flag}` can have neither `inherits` nor `when`");
                if switches.iter().any(|word| word == flag.as_str()) {
                    profile.add(part, config.get_directory());
                }
            }
        }
        Ok(profile)
    }

    fn add(&mut self, section: &Section, folder: &Path) {
        let root = resolved(folder);
        let words = |Words(words): &Words| -> Vec<String> {
            words.iter().map(|word| word.replace(ROOT, &root.to_string_lossy())).collect()
        };
        let program = |written: &Words| {
            let mut words = words(written);
            if let Some(path) = words.first_mut().filter(|first| first.contains('/')) {
                *path = root.join(&path).to_string_lossy().into_owned();
            }
            words
        };
        if let Some(compiler) = &section.compiler {
            self.compiler = program(compiler);
        }
        self.flags.extend(words(&section.flags));
        self.preprocess_flags.extend(words(&section.preprocess_flags));
        self.compile_flags.extend(words(&section.compile_flags));
        self.link_flags.extend(words(&section.link_flags));
        self.secondary.extend(section.secondary.clone());
        self.phases.extend(section.phases.iter().map(|phase| match phase {
            Phase::Rules(path) if pack_name(path).is_none() => Phase::Rules(folder.join(path)),
            Phase::Rules(_) => phase.clone(),
            Phase::Filter { filter } => Phase::Filter { filter: Words(program(filter)) },
        }));
    }
}

/// `None` if there is no word.
pub fn command_of(words: &[String]) -> Option<Command> {
    let (program, arguments) = words.split_first()?;
    let mut command = Command::new(program);
    command.args(arguments);
    Some(command)
}
