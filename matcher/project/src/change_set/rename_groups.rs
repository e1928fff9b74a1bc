//! The atomic groups of renames across files, and the failures that their own edits cause.
//!
//! A group contains the renames of one name wherever it refers to a symbol that several files can see. It is atomic if
//! it renames a declaration. Symbols of one name in different modules or namespaces share a group: that cancels more
//! edits than necessary after a failure, but never too few.

use std::path::Path;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use rwc_matcher::diagnostics::{EditId, Location, Problem, ProblemKind, RenameRecord, RenameStatus, Violation};
use rwc_matcher::engine::SymbolSet;
use rwc_matcher::symbols::{Name, NameRole, NewNameBinding, SymbolScope};

use super::PlanningContext;
use super::planned_file::PlannedFile;
use crate::database::{Database, Source};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct GroupKey {
    pub family: &'static str,
    pub name: Name,
}

impl GroupKey {
    pub fn new(database: &Database, source: Source, name: &[u8]) -> GroupKey {
        GroupKey { family: database.get_source_language(source).bridge.get_family(), name: name.into() }
    }

    pub fn format_name(&self) -> String {
        self.name.to_str_lossy().into_owned()
    }
}

pub type RenameGroups<'f> = FxHashMap<GroupKey, RenameGroup<'f>>;

#[derive(Default)]
pub struct RenameGroup<'f> {
    /// In the order of the files.
    members: Vec<GroupMember<'f>>,
    /// A renamed name can refer to local symbols too, so their renames are members.
    includes_locals: bool,
}

#[derive(Clone, Copy)]
pub struct GroupMember<'f> {
    pub file: &'f PlannedFile,
    pub record: &'f RenameRecord,
}

pub struct GroupFailure {
    symbols: SymbolSet,
    violation: Violation,
    /// The kind of the problem that is reported in each file of the group.
    kind: ProblemKind,
}

pub fn collect_groups<'f>(database: &Database, files: &'f [PlannedFile]) -> RenameGroups<'f> {
    let mut groups = RenameGroups::default();
    for file in files {
        for record in &file.renames {
            let group = groups.entry(GroupKey::new(database, file.source, &record.name)).or_default();
            group.includes_locals |= record.reference.scope == SymbolScope::Any;
            group.members.push(GroupMember { file, record });
        }
    }
    for group in groups.values_mut().filter(|group| !group.includes_locals) {
        group.members.retain(|member| member.record.reference.scope.is_shared());
    }
    groups.retain(|_, group| group.list_applied().next().is_some());
    groups
}

/// The groups that fail because of one of their edits or files.
pub fn find_failures(context: &PlanningContext, groups: &RenameGroups) -> Vec<(GroupKey, GroupFailure)> {
    let mut write_errors = FxHashMap::default();
    let mut get_write_error = |source: Source| {
        let check = || (context.check_writable)(context.database.get_path(source)).err().map(|error| error.to_string());
        write_errors.entry(source).or_insert_with(check).clone()
    };
    let find_failure = |(key, group): (&GroupKey, &RenameGroup)| {
        let failure = (group.find_failed_edit(context.database, key))
            .or_else(|| group.find_misbound_use(context.database, key))
            .or_else(|| group.find_unwritable_file(context.database, key, &mut get_write_error))?;
        Some((key.clone(), failure))
    };
    groups.iter().filter_map(find_failure).collect()
}

/// Adds the renames of `file` that belong to a failed group to its exclusions. Returns whether there were any.
pub fn exclude_failed_renames(
    database: &Database,
    file: &mut PlannedFile,
    failures: &FxHashMap<GroupKey, GroupFailure>,
) -> bool {
    let mut excluded = FxHashMap::default();
    for record in file.renames.iter().filter(|record| record.is_applied() && !failures.is_empty()) {
        if let Some(failure) = failures.get(&GroupKey::new(database, file.source, &record.name))
            && failure.symbols.contains(&record.reference.scope)
            && !file.exclusions.renames.contains_key(&record.name)
        {
            excluded.entry(record.name.clone()).or_insert_with(|| (failure, failure.create_problem(record)));
        }
    }
    if excluded.is_empty() {
        return false;
    }
    file.keep_refusals(database);
    for (name, (failure, problem)) in excluded {
        file.exclusions.renames.insert(name, failure.symbols.clone());
        file.problems.push(problem);
    }
    true
}

impl GroupFailure {
    fn create_problem(&self, record: &RenameRecord) -> Problem {
        Problem { kind: self.kind, ..Problem::for_violation(record.location, &record.rule, &self.violation) }
    }
}

impl<'f> RenameGroup<'f> {
    pub fn list_applied(&self) -> impl Iterator<Item = GroupMember<'f>> {
        self.members.iter().copied().filter(|member| member.record.is_applied())
    }

    /// The sources with applied edits, if the group is atomic and there are several.
    pub fn list_shared_sources(&self) -> Vec<Source> {
        let mut sources: Vec<_> = self.list_applied().map(|member| member.file.source).collect();
        sources.dedup();
        if sources.len() > 1 && self.is_atomic() { sources } else { Vec::new() }
    }

    pub fn is_atomic(&self) -> bool {
        self.list_declarations().next().is_some()
    }

    pub fn create_failure(&self, violation: Violation) -> GroupFailure {
        let symbols = if self.includes_locals { SymbolSet::all() } else { SymbolSet::shared() };
        GroupFailure { symbols, violation, kind: ProblemKind::Refused }
    }

    fn list_declarations(&self) -> impl Iterator<Item = &RenameRecord> {
        self.members.iter().map(|member| member.record).filter(|record| record.reference.role != NameRole::Use)
    }

    fn find_failed_edit(&self, database: &Database, key: &GroupKey) -> Option<GroupFailure> {
        if !self.is_atomic() {
            return None;
        }
        let is_failure = |member: &&GroupMember| match member.record.status {
            RenameStatus::Applied { .. } | RenameStatus::Deleted => false,
            // Another rule that is undecided at the same name is no part of the rename.
            RenameStatus::Undecided => self.list_applied().any(|applied| applied.record.rule == member.record.rule),
            RenameStatus::Rejected | RenameStatus::Cancelled => true,
        };
        let GroupMember { file, record } = self.members.iter().filter(is_failure).min_by_key(|it| &it.record.status)?;
        let is_declined =
            file.declined_edits.contains(&EditId { span: record.location.span, rule: record.rule.clone() });
        let failure = match record.status {
            _ if is_declined => "declined",
            RenameStatus::Undecided => "undecided",
            RenameStatus::Cancelled => "cancelled",
            _ => "refused",
        };
        let location = format_location(database.get_path(file.source), record.location);
        let violation = Violation::FailedRenameGroup { name: key.format_name(), failure, location };
        let kind = if is_declined { ProblemKind::Skipped } else { ProblemKind::Refused };
        Some(GroupFailure { kind, ..self.create_failure(violation) })
    }

    /// A renamed use must refer to the renamed declaration if there is one, and otherwise to any declaration.
    fn find_misbound_use(&self, database: &Database, key: &GroupKey) -> Option<GroupFailure> {
        let renames_declaration = self.list_declarations().any(|it| it.is_applied() && it.reference.scope.is_shared());
        self.members.iter().find_map(|GroupMember { file, record }| {
            let RenameStatus::Applied { new_name, binding } = &record.status else { return None };
            let is_misbound = match binding {
                NewNameBinding::Shared | NewNameBinding::Macro => false,
                NewNameBinding::Private => renames_declaration && !file.renames_declaration(new_name),
                NewNameBinding::ImplicitVariable => !renames_declaration,
            };
            if !is_misbound {
                return None;
            }
            let name = key.format_name();
            let new_name = new_name.to_str_lossy().into_owned();
            let location = format_location(database.get_path(file.source), record.location);
            Some(self.create_failure(match binding {
                NewNameBinding::ImplicitVariable => Violation::UnrenamedDeclaration { name, new_name, location },
                _ => Violation::CapturedReference { name, new_name, location },
            }))
        })
    }

    fn find_unwritable_file(
        &self,
        database: &Database,
        key: &GroupKey,
        get_write_error: &mut impl FnMut(Source) -> Option<String>,
    ) -> Option<GroupFailure> {
        self.list_shared_sources().into_iter().find_map(|source| {
            let reason = get_write_error(source)?;
            let path = database.get_path(source).display().to_string();
            Some(self.create_failure(Violation::UnwritableFile { name: key.format_name(), path, reason }))
        })
    }
}

/// `path:line:column`
pub fn format_location(path: &Path, location: Location) -> String {
    format!("{}:{}:{}", path.display(), location.start.line, location.start.column)
}
