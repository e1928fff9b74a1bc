//! Checks renamed and deleted declarations against the whole project: no reference to the old name may remain, and no
//! other symbol may have the new name.

use rustc_hash::FxHashMap;
use rwc_matcher::diagnostics::{RenameRecord, RenameStatus, Violation};
use rwc_matcher::symbols::{NameReference, NameRole, NewNameBinding, SymbolOwner, SymbolScope};

use super::PlanningContext;
use super::included_files::{depends_on, list_searched_files};
use super::pasted_references::find_pasted_references;
use super::planned_file::PlannedFile;
use super::references::{NameSet, Occurrence};
use super::rename_groups::{GroupFailure, GroupKey, GroupMember, RenameGroup, RenameGroups, format_location};
use crate::database::{Database, Source};
use crate::parallel;

struct ProjectChecker<'c> {
    database: &'c Database,
    files: FxHashMap<Source, &'c PlannedFile>,
    /// The old names that remain after the run.
    remaining: ScanResult,
    /// The new names that exist before the run.
    preexisting: ScanResult,
}

#[derive(Default)]
struct ScanResult {
    occurrences: FxHashMap<GroupKey, Vec<(Source, Occurrence)>>,
    /// For each language family, the first file that could not be searched.
    unreadable_files: FxHashMap<&'static str, Source>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FileVersion {
    Original,
    Rewritten,
}

pub fn find_failures(
    context: &PlanningContext,
    files: &[PlannedFile],
    groups: &RenameGroups,
) -> Vec<(GroupKey, GroupFailure)> {
    // A file on which a rule failed may declare any renamed name.
    let failed_sources: Vec<_> = files.iter().filter(|file| file.has_failed).map(|file| file.source).collect();
    let is_checked = |group: &RenameGroup| !failed_sources.is_empty() || list_checked_members(group).next().is_some();
    let groups: Vec<_> = groups.iter().filter(|(_, group)| is_checked(group)).collect();
    if groups.is_empty() {
        return Vec::new();
    }
    let declarations: Vec<_> = groups.iter().flat_map(|(_, group)| list_checked_members(group)).collect();
    let declaring_sources = declarations.iter().map(|member| member.file.source).collect();
    let sources =
        if declarations.is_empty() { failed_sources } else { list_searched_files(context, declaring_sources) };

    let files = files.iter().map(|file| (file.source, file)).collect();
    let old_names = NameSet::new(groups.iter().map(|(key, _)| &*key.name));
    let new_names = NameSet::new(declarations.iter().filter_map(|member| member.record.get_new_name()));
    let checker = ProjectChecker {
        database: context.database,
        remaining: scan_sources(context, &files, &sources, old_names.as_ref(), FileVersion::Rewritten),
        preexisting: scan_sources(context, &files, &sources, new_names.as_ref(), FileVersion::Original),
        files,
    };
    let declares_shared_name =
        |(_, group): &&(&GroupKey, &RenameGroup)| list_checked_declarations(group).next().is_some();
    let shared_keys = groups.iter().filter(declares_shared_name).map(|&(key, _)| key).collect();
    let pasted_references = find_pasted_references(context, &sources, &shared_keys);
    let find_pasted_reference = |key: &GroupKey| {
        Some(Violation::PastedReference { location: pasted_references.get(key)?.clone(), name: key.format_name() })
    };
    let find_failure = |(key, group): (&GroupKey, &RenameGroup)| {
        let violation = (checker.find_unprocessed_file(key, group))
            .or_else(|| checker.find_stale_reference(key, group))
            .or_else(|| find_pasted_reference(key))
            .or_else(|| checker.find_collision(key, group))
            .or_else(|| checker.find_includer_collision(key, group))
            .or_else(|| checker.find_use_of_deleted(key, group))?;
        Some((key.clone(), group.create_failure(violation)))
    };
    groups.into_iter().filter_map(find_failure).collect()
}

/// The renamed and the deleted declarations on which other files depend.
fn list_checked_members<'f>(group: &RenameGroup<'f>) -> impl Iterator<Item = GroupMember<'f>> {
    let is_checked = |record: &RenameRecord| {
        let is_visible = record.reference.role >= NameRole::SharedDeclaration || renames_macro(record);
        is_visible && record.reference.scope.is_shared() && !record.is_unsafe
    };
    group.list_applied().filter(move |member| is_checked(member.record))
}

/// The renamed declarations whose references can be found by their name.
fn list_checked_declarations<'f>(group: &RenameGroup<'f>) -> impl Iterator<Item = GroupMember<'f>> {
    list_checked_members(group).filter(|GroupMember { record, .. }| {
        record.reference.role >= NameRole::SharedDeclaration && record.status != RenameStatus::Deleted
    })
}

fn renames_macro(record: &RenameRecord) -> bool {
    matches!(record.status, RenameStatus::Applied { binding: NewNameBinding::Macro, .. })
}

fn scan_sources(
    context: &PlanningContext,
    files: &FxHashMap<Source, &PlannedFile>,
    sources: &[Source],
    names: Option<&NameSet>,
    version: FileVersion,
) -> ScanResult {
    let scan_source = |database: &Database, source: &Source| {
        let changed_file = files.get(source).filter(|file| file.has_patches && version == FileVersion::Rewritten);
        let result = changed_file.map(|file| file.get_result(database));
        names?.find_occurrences(database, *source, result.as_ref().map_or(&[], |result| &result.outcome.patches))
    };
    let results = parallel::map(context.thread_count, context.database, sources, scan_source);
    let mut scan = ScanResult::default();
    for (&source, occurrences) in sources.iter().zip(results) {
        if occurrences.is_none() {
            let family = context.database.get_source_language(source).bridge.get_family();
            scan.unreadable_files.entry(family).or_insert(source);
        }
        for occurrence in occurrences.into_iter().flatten() {
            let key = GroupKey::new(context.database, source, &occurrence.name);
            scan.occurrences.entry(key).or_default().push((source, occurrence));
        }
    }
    scan
}

impl ScanResult {
    fn list_occurrences(&self, key: &GroupKey) -> &[(Source, Occurrence)] {
        self.occurrences.get(key).map_or(&[], Vec::as_slice)
    }
}

impl ProjectChecker<'_> {
    fn find_unprocessed_file(&self, key: &GroupKey, group: &RenameGroup) -> Option<Violation> {
        let is_missing_from_group = |(source, occurrence): &&(Source, Occurrence)| {
            let has_failed = self.files.get(source).is_some_and(|file| file.has_failed);
            has_failed
                && occurrence.reference.scope.is_shared()
                && (occurrence.reference.role != NameRole::Use || group.is_atomic())
        };
        let failed_source =
            self.remaining.list_occurrences(key).iter().find(is_missing_from_group).map(|(source, _)| source);
        let unreadable_source =
            || list_checked_declarations(group).next().and(self.remaining.unreadable_files.get(key.family));
        let path = self.database.get_path(*failed_source.or_else(unreadable_source)?).display().to_string();
        Some(Violation::UnprocessedFile { name: key.format_name(), path })
    }

    fn find_stale_reference(&self, key: &GroupKey, group: &RenameGroup) -> Option<Violation> {
        let occurrences = self.remaining.list_occurrences(key);
        // After a swap of two names, the old name refers to the other symbol.
        let is_new_name_in = |file: &PlannedFile| {
            file.renames.iter().any(|it| it.reference.role != NameRole::Use && it.get_new_name() == Some(&key.name))
        };
        let (source, occurrence) = list_checked_declarations(group)
            .filter(|declaration| !occurrences.is_empty() && !is_new_name_in(declaration.file))
            .find_map(|declaration| self.find_reference_to(group, declaration.record, occurrences))?;
        let name = key.format_name();
        let location = format_location(self.database.get_path(*source), occurrence.location);
        Some(match occurrence.is_unparsed {
            true => Violation::UnparsedReference { name, location },
            false => Violation::StaleReference { name, location },
        })
    }

    /// A tree with several programs may define one name several times. A definition that remains accounts for the
    /// references in its own file, and for those in its directory unless a definition in that directory is renamed.
    fn find_reference_to<'o>(
        &self,
        group: &RenameGroup,
        declaration: &RenameRecord,
        occurrences: &'o [(Source, Occurrence)],
    ) -> Option<&'o (Source, Occurrence)> {
        let get_directory = |source: Source| self.database.get_path(source).parent();
        let mut candidates = occurrences.iter().filter(|(_, occurrence)| may_be_same_symbol(occurrence, declaration));
        let renamed_definitions =
            list_checked_declarations(group).filter(|it| it.record.reference.role == NameRole::Definition);
        let renamed_directories: Vec<_> = renamed_definitions.map(|it| get_directory(it.file.source)).collect();
        if renamed_directories.is_empty() {
            return candidates.next();
        }
        let definitions =
            candidates.clone().filter(|(_, occurrence)| occurrence.reference.role == NameRole::Definition);
        let defining_sources: Vec<_> = definitions.map(|&(source, _)| source).collect();
        candidates.find(|&&(source, _)| {
            let directory = get_directory(source);
            let is_defined_nearby = defining_sources.iter().any(|&other| get_directory(other) == directory);
            !defining_sources.contains(&source) && (!is_defined_nearby || renamed_directories.contains(&directory))
        })
    }

    /// A prototype of the new name does not collide with a renamed definition, so only the strongest role counts.
    fn find_collision(&self, key: &GroupKey, group: &RenameGroup) -> Option<Violation> {
        let role = list_checked_declarations(group).map(|member| member.record.reference.role).max()?;
        list_checked_declarations(group).find_map(|GroupMember { record, .. }| {
            let new_key = GroupKey { name: record.get_new_name()?.into(), ..*key };
            let (source, occurrence) =
                self.preexisting.list_occurrences(&new_key).iter().find(|(source, occurrence)| {
                    let is_renamed =
                        || self.files.get(source).is_some_and(|file| file.renames_declaration(&new_key.name));
                    occurrence.reference.role == role && may_be_same_symbol(occurrence, record) && !is_renamed()
                })?;
            let location = format_location(self.database.get_path(*source), occurrence.location);
            Some(Violation::ProjectNameCollision { name: key.format_name(), new_name: new_key.format_name(), location })
        })
    }

    /// A declaration in a header conflicts with the private symbols of its includers, and a macro with all their names.
    fn find_includer_collision(&self, key: &GroupKey, group: &RenameGroup) -> Option<Violation> {
        list_checked_members(group).find_map(|GroupMember { file, record }| {
            let new_key = GroupKey { name: record.get_new_name()?.into(), ..*key };
            let is_captured = |(source, occurrence): &&(Source, Occurrence)| {
                let NameReference { scope, role } = &occurrence.reference;
                let is_private_symbol = *scope == SymbolScope::File && occurrence.kind == record.kind;
                let is_renamed = || self.files.get(source).is_some_and(|file| file.renames_declaration(&new_key.name));
                *role != NameRole::Use
                    && (is_private_symbol || (renames_macro(record) && *scope != SymbolScope::Any))
                    && !is_renamed()
                    && depends_on(self.database, *source, file.source)
            };
            let (source, occurrence) = self.preexisting.list_occurrences(&new_key).iter().find(is_captured)?;
            let location = format_location(self.database.get_path(*source), occurrence.location);
            Some(Violation::ProjectNameCollision { name: key.format_name(), new_name: new_key.format_name(), location })
        })
    }

    /// A use needs a definition in any file, and a declaration in its own file or in one that it includes.
    fn find_use_of_deleted(&self, key: &GroupKey, group: &RenameGroup) -> Option<Violation> {
        let mut deletions = list_checked_members(group).filter(|member| member.record.status == RenameStatus::Deleted);
        deletions.find_map(|GroupMember { file, record }| {
            let is_same_symbol =
                |it: &Occurrence| it.reference.scope != SymbolScope::Any && may_be_same_symbol(it, record);
            let occurrences = self.remaining.list_occurrences(key).iter().filter(|(_, it)| is_same_symbol(it));
            let (uses, declarations): (Vec<_>, Vec<_>) =
                occurrences.partition(|(_, it)| it.reference.role == NameRole::Use);
            let is_unresolved = |user: Source| match record.reference.role {
                NameRole::Definition => {
                    // A header may declare a symbol that this file only defined a second time.
                    let weakest_role =
                        if user == file.source { NameRole::SharedDeclaration } else { NameRole::Definition };
                    declarations.iter().all(|(_, it)| it.reference.role < weakest_role)
                }
                _ => {
                    let sees = |other: Source| other == user || depends_on(self.database, user, other);
                    sees(file.source) && !declarations.iter().any(|&&(other, _)| sees(other))
                }
            };
            let (source, occurrence) = uses.into_iter().find(|(source, _)| is_unresolved(*source))?;
            let location = format_location(self.database.get_path(*source), occurrence.location);
            Some(Violation::DeletedSymbol { name: key.format_name(), location })
        })
    }
}

fn may_be_same_symbol(occurrence: &Occurrence, declaration: &RenameRecord) -> bool {
    let has_same_owner = match (&occurrence.reference.scope, &declaration.reference.scope) {
        (SymbolScope::Project(SymbolOwner::Unknown), _) => true,
        (SymbolScope::Project(owner), SymbolScope::Project(declared_owner)) => owner == declared_owner,
        _ => true,
    };
    occurrence.reference.scope.is_shared() && occurrence.kind == declaration.kind && has_same_owner
}
