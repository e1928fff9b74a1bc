//! The `[profiles.NAME]` of `rwc.toml`, as they are written.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

/// A profile, or a part of one that a flag switches on.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Section {
    pub inherits: Option<String>,
    pub compiler: Option<Words>,
    pub flags: Words,
    pub preprocess_flags: Words,
    pub compile_flags: Words,
    pub link_flags: Words,
    pub phases: Vec<Phase>,
    /// From the name of a secondary file to its profile.
    pub secondary: BTreeMap<String, String>,
    /// By their flags.
    pub when: BTreeMap<String, Section>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a phase is a path of rules, or `{ filter = \"COMMAND\" }`")]
pub enum Phase {
    Rules(PathBuf),
    Filter { filter: Words },
}

/// A list, or one string that is split as a shell would split it.
#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "Written")]
pub struct Words(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "this must be a string, or a list of strings")]
enum Written {
    Line(String),
    List(Vec<String>),
}

impl TryFrom<Written> for Words {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Words, Self::Error> {
        match written {
            Written::Line(line) => shlex::split(&line).map(Words).ok_or("a quote is not closed"),
            Written::List(words) => Ok(Words(words)),
        }
    }
}
