//! Reads `rwc.toml`. Its paths are relative to its own directory, and come out relative to the current one.

pub mod profiles;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use rwc_bridges::languages::fortran::SourceForm;
use rwc_matcher::diagnostics::Level;
use rwc_project::file_system::read_file;
use serde::{Deserialize, Deserializer};

use crate::paths::pack_name;
use crate::report::excerpt::located;
use crate::report::names::format_location;
use crate::report::text::{shown_path, visible_on_one_line};
use profiles::Section;

pub const FILE_NAME: &str = "rwc.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    pub rules: Vec<PathBuf>,
    pub paths: Vec<PathBuf>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub skip: Vec<String>,
    pub header_folders: Vec<PathBuf>,
    /// From a glob to the extension that its files are taken to have.
    pub read_as: BTreeMap<String, String>,
    #[serde(deserialize_with = "source_form")]
    pub fortran_form: Option<SourceForm>,
    pub line_length: Option<u16>,
    #[serde(deserialize_with = "levels")]
    pub levels: BTreeMap<String, Level>,
    pub profiles: BTreeMap<String, Section>,
    /// Where this was read from.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

impl Config {
    /// That of the current directory, or of the nearest one above it.
    pub fn nearest() -> Result<Config> {
        let depth = env::current_dir()?.ancestors().position(|directory| directory.join(FILE_NAME).is_file());
        let relative = |depth| std::iter::repeat_n("..", depth).chain([FILE_NAME]).collect::<PathBuf>();
        depth.map_or_else(|| Ok(Config::default()), |depth| Config::read(&relative(depth)))
    }

    pub fn read(path: &Path) -> Result<Config> {
        let bytes = read_file(path).with_context(|| format!("cannot read {}", shown_path(path)))?;
        let text = String::from_utf8_lossy(&bytes);
        let mut config: Config = toml::from_str(&text).map_err(|error| {
            let location = located(text.as_bytes(), error.span().unwrap_or_default().into());
            anyhow!("{}: {}", format_location(path, location), visible_on_one_line(error.message().as_bytes()))
        })?;
        config.path = Some(path.to_owned());
        let directory = path.parent().unwrap_or(path);
        for path in config.rules.iter_mut().chain(&mut config.paths).filter(|path| pack_name(path).is_none()) {
            *path = directory.join(&path);
        }
        config.header_folders.iter_mut().for_each(|path| *path = directory.join(&path));
        if config.paths.is_empty() {
            config.paths.push(config.get_directory().to_owned());
        }
        Ok(config)
    }

    pub fn get_directory(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).filter(|directory| *directory != "").unwrap_or(Path::new("."))
    }
}

fn source_form<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<SourceForm>, D::Error> {
    String::deserialize(deserializer)?.parse().map(Some).map_err(serde::de::Error::custom)
}

fn levels<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, Level>, D::Error> {
    #[derive(Deserialize)]
    #[serde(remote = "Level", rename_all = "lowercase")]
    enum LevelName {
        Note,
        #[serde(alias = "warn")]
        Warning,
        Error,
    }
    #[derive(Deserialize)]
    struct Named(#[serde(with = "LevelName")] Level);

    let levels = BTreeMap::<String, Named>::deserialize(deserializer)?;
    Ok(levels.into_iter().map(|(rule, Named(level))| (rule, level)).collect())
}
