//! Finds the rule files that a command names, and hands the rule compiler to the database.

mod compiler;
mod maps;
mod selection;
pub mod standard;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
pub use compiler::{Compiler, Inline};
use ignore::WalkBuilder;
pub use maps::{loader, maps_of};
use rustc_hash::FxHashMap;
use rwc_matcher::ir::RuleFile;
use rwc_project::database::RulePath;
pub use selection::Selection;

use crate::paths::{is_rule_file, is_test_folder, pack_name, resolved};
use crate::report::text::shown_path;

pub enum Rules {
    /// Files, folders and `std:` paths.
    Paths(Vec<PathBuf>),
    Inline(Inline),
}

impl Rules {
    /// The files and folders on disk.
    pub fn paths(&self) -> Vec<PathBuf> {
        let Rules::Paths(paths) = self else { return Vec::new() };
        paths.iter().filter(|path| pack_name(path).is_none()).cloned().collect()
    }

    /// Each file once; those of a folder in the order of their paths.
    pub fn files(&self) -> Result<Vec<RulePath>> {
        let roots = match self {
            Rules::Paths(roots) => roots,
            Rules::Inline(inline) => return Ok(vec![RulePath { path: inline.path().into(), named: true }]),
        };
        let (mut files, mut positions) = (Vec::<RulePath>::new(), FxHashMap::default());
        for root in roots {
            for file in files_at(root)? {
                let position = *positions.entry(resolved(&file.path)).or_insert(files.len());
                match files.get_mut(position) {
                    Some(earlier) => earlier.named |= file.named,
                    None => files.push(file),
                }
            }
        }
        Ok(files)
    }
}

/// The rule files at one file, folder or `std:` path. There is at least one. `FOLDER/*` names each file itself.
pub fn files_at(root: &Path) -> Result<Vec<RulePath>> {
    if let Some(folder) = root.parent().filter(|_| root.ends_with("*")) {
        return Ok(files_at(folder)?.into_iter().map(|file| RulePath { named: true, ..file }).collect());
    } else if let Some(pack) = pack_name(root) {
        return standard::files(pack);
    }
    let metadata = root.metadata().with_context(|| format!("no rule file found at {}", shown_path(root)))?;
    if !metadata.is_dir() {
        ensure!(
            is_rule_file(root) || root.extension().is_none(),
            "{} is not a rule file; name a .rw file, a folder of them or a std: pack first, or give -e",
            shown_path(root)
        );
        return Ok(vec![RulePath { path: root.to_owned(), named: true }]);
    }
    let mut walk = WalkBuilder::new(root);
    walk.standard_filters(false).hidden(true).follow_links(true).filter_entry(|entry| !is_test_folder(entry.path()));
    let mut files = Vec::new();
    for entry in walk.sort_by_file_name(Ord::cmp).build() {
        let path = entry?.into_path();
        if is_rule_file(&path) && path.is_file() {
            files.push(RulePath { path, named: false });
        }
    }
    ensure!(!files.is_empty(), "no rule file found in {}: it holds no .rw file", shown_path(root));
    Ok(files)
}

/// False for a file that only defines names for others, or whose rules are all left out.
pub fn has_work(file: &RuleFile) -> bool {
    file.main.is_some() || file.rules.iter().any(|rule| !rule.imported && !rule.arms.is_empty())
}
