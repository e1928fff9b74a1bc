//! `--interactive`: asks the user about each edit. After each "no" the rules run again without that edit, so the result
//! is validated like any other.

use std::io::{self, BufRead};
use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashSet;
use rwc_matcher::diagnostics::Finding;
use rwc_matcher::edit::{Patch, apply_patches};
use rwc_matcher::engine::EditExclusions;
use rwc_matcher::term::Text;
use rwc_project::change_set::ChangeSet;
use rwc_project::database::{Database, Source};

use crate::report::Console;
use crate::report::diff::{self, Look};
use crate::report::names::format_location;
use crate::report::text::{BOLD, put, shown_path, visible_on_one_line};
use crate::workspace::Workspace;
use crate::workspace::verification::VerificationMode;

const PROMPT: &str = "Make this edit: [y]es, [n]o, [a]ll that remain, [q]uit? ";

/// The verified change set with the edits that the user accepts.
pub fn plan_reviewed_changes(
    workspace: &mut Workspace,
    mode: VerificationMode,
    console: &mut Console,
) -> Result<ChangeSet> {
    let mut change_set = workspace.collect_results(&workspace.sources.clone(), console);
    workspace.resolve_groups(&mut change_set);
    let database = &workspace.database;
    let mut reviewer = Reviewer { console, state: ReviewState::Asking };
    for source in change_set.list_changed_sources().collect::<Vec<_>>() {
        if reviewer.state == ReviewState::AcceptingAll {
            break;
        }
        // A file that has changed since is reported when it is to be written.
        let Ok(text) = change_set.read_planned_text(database, source) else { continue };
        let exclusions = reviewer.review_file(database, source, &text, change_set.get_exclusions(source));
        if !exclusions.edits.is_empty() || exclusions.skips_strategies {
            change_set.decline_edits(database, source, exclusions);
            // The user is not asked about the other edits of a declined group.
            if reviewer.state == ReviewState::Asking && change_set.is_in_shared_group(source) {
                workspace.resolve_groups(&mut change_set);
            }
        }
    }
    workspace.resolve_groups(&mut change_set);
    workspace.verify_changes(mode, &mut change_set)?;
    Ok(change_set)
}

struct Reviewer<'r> {
    console: &'r mut Console,
    state: ReviewState,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ReviewState {
    Asking,
    AcceptingAll,
    DecliningAll,
}

impl Reviewer<'_> {
    /// Adds the declined edits to `exclusions`. The edits of strategies build on the others, so they come last, as one.
    fn review_file(
        &mut self,
        database: &Database,
        source: Source,
        text: &Text,
        mut exclusions: EditExclusions,
    ) -> EditExclusions {
        let path = database.get_path(source);
        exclusions.skips_strategies = true;
        let mut accepted = FxHashSet::default();
        let without_strategies = loop {
            let result = database.check_text(source, text, &exclusions);
            let declined_count = exclusions.edits.len();
            for rewrite in result.outcome.list_rewrites() {
                let id = rewrite.get_edit_id();
                if accepted.contains(&id) || self.confirm_change(|console| show_edit(console, path, text, rewrite)) {
                    accepted.insert(id);
                } else if exclusions.edits.insert(id) && self.state == ReviewState::Asking {
                    break;
                }
            }
            if exclusions.edits.len() == declined_count {
                break apply_patches(text, &result.outcome.patches);
            }
        };
        exclusions.skips_strategies = false;
        let with_strategies = apply_patches(text, &database.check_text(source, text, &exclusions).outcome.patches);
        if with_strategies != without_strategies {
            let heading = format!("{}: what the strategies do", shown_path(path));
            let show =
                |console: &mut Console| show_diff(console, &heading, path, &without_strategies, &with_strategies);
            exclusions.skips_strategies = !self.confirm_change(show);
        }
        exclusions
    }

    /// Returns whether the change that `show` displays is accepted. The end of the input counts as quitting.
    fn confirm_change(&mut self, show: impl FnOnce(&mut Console)) -> bool {
        if self.state == ReviewState::Asking {
            show(self.console);
        }
        while self.state == ReviewState::Asking {
            self.console.message(PROMPT.as_bytes());
            let line = io::stdin().lock().split(b'\n').next().and_then(Result::ok);
            match line.map(|line| line.trim_ascii().to_ascii_lowercase()).as_deref() {
                Some(b"y" | b"yes") => return true,
                Some(b"n" | b"no") => return false,
                Some(b"a" | b"all") => self.state = ReviewState::AcceptingAll,
                Some(b"q" | b"quit") | None => self.state = ReviewState::DecliningAll,
                Some(_) => {}
            }
        }
        self.state == ReviewState::AcceptingAll
    }
}

fn show_edit(console: &mut Console, path: &Path, text: &[u8], rewrite: &Finding) {
    let patch = Patch { span: rewrite.location.span, text: rewrite.replacement.clone().unwrap_or_default().into() };
    let message = visible_on_one_line(rewrite.message.as_bytes());
    let heading = format!("{}: {}: {message}", format_location(path, rewrite.location), rewrite.rule);
    show_diff(console, &heading, path, text, &apply_patches(text, &[patch]));
}

fn show_diff(console: &mut Console, heading: &str, path: &Path, old: &[u8], new: &[u8]) {
    let colour = console.result_colour;
    let mut output = Vec::new();
    put!(output, "\n{}\n", colour.paint(BOLD, heading));
    diff::write_patch(&mut output, path, Some(old), new, Look::Readable(colour));
    console.result(&output);
}
