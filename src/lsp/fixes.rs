//! Code actions. Each is a run of the rules in which all other edits are excluded, planned as `rwc apply` would plan it
//! for this one file. So it is validated, and includes what its rule ensures.

use std::sync::Arc;

use rwc_matcher::diagnostics::{Finding, Outcome, ProblemKind};
use rwc_matcher::edit::{Patch, apply_patches};
use rwc_matcher::engine::EditExclusions;
use rwc_matcher::term::{Span, Text};
use rwc_project::change_set::ChangeSet;
use rwc_project::database::{FileResult, Source};
use serde_json::{Value, json};

use super::diagnostics::of_finding;
use super::mirror::Document;
use super::protocol::{ActionParams, Positions};
use crate::report::text::visible_on_one_line;
use crate::workspace::Workspace;

pub const QUICK_FIX: &str = "quickfix";
pub const FIX_ALL: &str = "source.fixAll.rwc";

/// Each fix takes several runs, and a selection may cover the whole file.
const MAX_FINDINGS: usize = 8;
const MAX_TITLE_LENGTH: usize = 60;

pub fn list_actions(workspace: &Workspace, source: Source, document: &Document, request: &ActionParams) -> Vec<Value> {
    let fixer = Fixer { workspace, source, document, positions: Positions::new(&document.text) };
    let result = workspace.database.check_source(source);
    let mut actions = Vec::new();
    if is_requested(request, QUICK_FIX) {
        let [start, end] = [request.range.start, request.range.end].map(|position| fixer.positions.offset(position));
        let is_selected = |rewrite: &&Finding| rewrite.location.span.start <= end && start <= rewrite.location.span.end;
        for rewrite in result.outcome.list_rewrites().filter(is_selected).take(MAX_FINDINGS) {
            fixer.add_quick_fixes(rewrite, &mut actions);
        }
    }
    if is_requested(request, FIX_ALL) && !result.outcome.patches.is_empty() {
        let title = "rwc: make all rewrites in this file".to_owned();
        let fix = Fix { title, exclusions: EditExclusions::default(), result: result.clone() };
        actions.push(fixer.build_action(FIX_ALL, fix, None));
    }
    actions
}

fn is_requested(request: &ActionParams, kind: &str) -> bool {
    let includes_kind =
        |prefix: &String| kind.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    request.context.only.as_ref().is_none_or(|prefixes| prefixes.iter().any(includes_kind))
}

struct Fixer<'f> {
    workspace: &'f Workspace,
    source: Source,
    document: &'f Document,
    positions: Positions<'f>,
}

/// A subset of the file's edits.
struct Fix {
    title: String,
    exclusions: EditExclusions,
    result: Arc<FileResult>,
}

impl Fixer<'_> {
    fn add_quick_fixes(&self, rewrite: &Finding, actions: &mut Vec<Value>) {
        for (index, fix) in self.list_fixes(rewrite).into_iter().enumerate() {
            let mut action = self.build_action(QUICK_FIX, fix, Some(rewrite));
            let is_duplicate = |other: &Value| other["title"] == action["title"] && other["edit"] == action["edit"];
            if !actions.iter().any(is_duplicate) {
                action["diagnostics"] = json!([of_finding(rewrite, &self.positions, &self.workspace.settings.levels)]);
                action["isPreferred"] = (index == 0).into();
                actions.push(action);
            }
        }
    }

    /// The action is disabled if it would not make `required_rewrite`, or nothing at all.
    fn build_action(&self, kind: &str, fix: Fix, required_rewrite: Option<&Finding>) -> Value {
        let mut action = json!({ "title": fix.title, "kind": kind });
        let outcome = &self.resolve_groups(&fix).outcome;
        let is_cancelled =
            outcome.patches.is_empty() || required_rewrite.is_some_and(|it| find_rewrite(outcome, it).is_none());
        let is_new_refusal = |it: &&_| !fix.result.outcome.problems.contains(it);
        let refusal = outcome.problems.iter().filter(is_new_refusal).find(|it| it.kind == ProblemKind::Refused);
        match (
            refusal.filter(|_| is_cancelled),
            build_text_edits(&self.positions, &self.document.text, &outcome.patches),
        ) {
            (Some(refusal), _) => action["disabled"] = json!({ "reason": refusal.message }),
            // Without its secondary file, the code that a rule moves there would be lost.
            (None, Some(edits)) if outcome.emitted.is_empty() => {
                action["edit"] = json!({ "changes": { &self.document.uri: edits } });
            }
            _ => action["disabled"] = json!({ "reason": "this cannot be done in the editor; run `rwc apply`" }),
        }
        action
    }

    /// The result of `fix` without the renames that other files would have to follow.
    fn resolve_groups(&self, fix: &Fix) -> Arc<FileResult> {
        let database = &self.workspace.database;
        let mut change_set = ChangeSet::default();
        change_set.add_partial_result(self.source, fix.result.clone(), fix.exclusions.clone());
        self.workspace.resolve_groups(&mut change_set);
        change_set.get_result(database, self.source)
    }

    /// The fixes that include `rewrite`, the smallest first. An edit of an `atomic rule` cannot be made alone, and the
    /// edits of strategies build on each other.
    fn list_fixes(&self, rewrite: &Finding) -> Vec<Fix> {
        let get_old_text = |finding: &Finding| &self.document.text[finding.location.span.range()];
        let is_name = get_old_text(rewrite).iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_same_edit = |other: &Finding| {
            let renames_same_name = is_name && get_old_text(other).eq_ignore_ascii_case(get_old_text(rewrite));
            other.rule == rewrite.rule && (other.location.span == rewrite.location.span || renames_same_name)
        };
        let mut single = self.select_edits(is_same_edit);
        single.title = describe_rewrite(find_rewrite(&single.result.outcome, rewrite));
        let of_rule = self.select_edits(|other| other.rule == rewrite.rule);
        let mut fixes = vec![single, Fix { title: "make all its rewrites in this file".to_owned(), ..of_rule }];
        let includes_rewrite = |fix: &Fix| find_rewrite(&fix.result.outcome, rewrite).is_some();
        fixes.retain(includes_rewrite);
        fixes.dedup_by(|later, earlier| later.result.outcome.patches == earlier.result.outcome.patches);
        if fixes.is_empty() {
            let strategies =
                self.run_rules(EditExclusions { skips_strategies: false, ..self.select_edits(|_| false).exclusions });
            fixes.extend(
                Some(Fix { title: "run the strategies on this file".to_owned(), ..strategies })
                    .filter(includes_rewrite),
            );
        }
        fixes.into_iter().map(|fix| Fix { title: format!("{}: {}", rewrite.rule, fix.title), ..fix }).collect()
    }

    /// Excludes the edits of the default pass that are not selected, including those that an exclusion uncovers.
    fn select_edits(&self, is_selected: impl Fn(&Finding) -> bool) -> Fix {
        let mut exclusions = EditExclusions { skips_strategies: true, ..EditExclusions::default() };
        loop {
            let fix = self.run_rules(exclusions.clone());
            let others = fix.result.outcome.list_rewrites().filter(|rewrite| !is_selected(rewrite));
            exclusions.edits.extend(others.map(Finding::get_edit_id));
            if exclusions.edits.len() == fix.exclusions.edits.len() {
                return fix;
            }
        }
    }

    fn run_rules(&self, exclusions: EditExclusions) -> Fix {
        let result = self.workspace.database.check_text(self.source, &self.document.text, &exclusions);
        Fix { title: String::new(), exclusions, result: Arc::new(result) }
    }
}

fn find_rewrite<'o>(outcome: &'o Outcome, rewrite: &Finding) -> Option<&'o Finding> {
    outcome.list_rewrites().find(|other| other.get_edit_id() == rewrite.get_edit_id())
}

fn describe_rewrite(rewrite: Option<&Finding>) -> String {
    let new_text = visible_on_one_line(rewrite.and_then(|rewrite| rewrite.replacement.as_deref()).unwrap_or_default());
    match new_text.chars().count() {
        0 => "delete this".to_owned(),
        1..MAX_TITLE_LENGTH => format!("change to `{new_text}`"),
        _ => "rewrite this".to_owned(),
    }
}

/// The edits replace whole lines, because a patch may start inside a character or a line end. Returns `None` if a line
/// is not UTF-8.
fn build_text_edits(positions: &Positions, text: &Text, patches: &[Patch]) -> Option<Vec<Value>> {
    let get_lines = |patch: &Patch| positions.lines_of(patch.span);
    let share_line = |earlier: &Patch, later: &Patch| {
        get_lines(later).start < get_lines(earlier).end || get_lines(later).start == get_lines(earlier).start
    };
    let build_edit = |group: &[Patch]| {
        let span = get_lines(&group[0]).cover(get_lines(&group[group.len() - 1]));
        let make_relative = |patch: &Patch| Patch {
            span: Span::new(patch.span.start - span.start, patch.span.end - span.start),
            text: patch.text.clone(),
        };
        let relative_patches: Vec<_> = group.iter().map(make_relative).collect();
        let new_text = String::from_utf8(apply_patches(&text[span.range()], &relative_patches)).ok()?;
        Some(json!({ "range": positions.range(span), "newText": new_text }))
    };
    patches.chunk_by(share_line).map(build_edit).collect()
}
