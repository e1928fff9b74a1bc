//! The edits that must not be made in one document, and the atomic groups that fail with them.
//!
//! A group is the edits of an `atomic rule`, or the edits that rename one symbol. The change set extends the groups of
//! renames to the other files, using the records that are collected here.

use rustc_hash::{FxHashMap, FxHashSet};

use super::renames::{RenameRecorder, is_token_rename};
use crate::diagnostics::{RenameRecord, RenameStatus};
use crate::ir::Rule;
use crate::language::edit::{Edit, NodeRange};
use crate::syntax::symbols::{Name, NameRole, SymbolScope};
use crate::syntax::term::NodeId;

/// The symbols of one name that must not be renamed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SymbolSet {
    /// The symbol that other files can refer to.
    has_shared: bool,
    has_all: bool,
    scopes: FxHashSet<SymbolScope>,
}

impl SymbolSet {
    pub fn shared() -> SymbolSet {
        SymbolSet { has_shared: true, ..SymbolSet::default() }
    }

    pub fn all() -> SymbolSet {
        SymbolSet { has_all: true, ..SymbolSet::default() }
    }

    pub fn contains(&self, scope: &SymbolScope) -> bool {
        self.has_all || if scope.is_shared() { self.has_shared } else { self.scopes.contains(scope) }
    }

    fn insert(&mut self, scope: &SymbolScope) {
        match scope {
            SymbolScope::Any => self.has_all = true,
            SymbolScope::Project(_) => self.has_shared = true,
            SymbolScope::Local(_) | SymbolScope::File => _ = self.scopes.insert(scope.clone()),
        }
    }
}

pub type FailedRenames = FxHashMap<Name, SymbolSet>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct EditKey {
    range: NodeRange,
    rule: RuleKey,
}

impl EditKey {
    fn new(edit: &Edit) -> EditKey {
        EditKey { range: edit.range, rule: RuleKey::new(edit.rule) }
    }
}

/// The address of a rule. Its name is unique only within its file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RuleKey(usize);

impl RuleKey {
    fn new(rule: &Rule) -> RuleKey {
        RuleKey(std::ptr::from_ref(rule).addr())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GroupTracking {
    /// No rule can rename a declaration, so only atomic rules form groups.
    AtomicRules,
    AtomicRulesAndRenames,
    /// A rejected edit affects no other, but the groups that failed earlier stay failed.
    Frozen,
}

pub struct RejectedEdits<'a> {
    tracking: GroupTracking,
    edits: FxHashSet<EditKey>,
    atomic_rules: FxHashSet<RuleKey>,
    renames: FailedRenames,
    /// If set, all other edits are rejected.
    allowed_edits: Option<FxHashSet<EditKey>>,
    /// The rejected edits whose groups have not been cancelled yet.
    pending: Vec<(Edit<'a>, RenameStatus)>,
    /// The nodes at which a rule that may rewrite was undecided, in the current round.
    undecided: Vec<(NodeId, &'a Rule)>,
    failure_records: Vec<RenameRecord>,
}

impl<'a> RejectedEdits<'a> {
    /// `renames` are those that failed in other files.
    pub fn new(tracking: GroupTracking, renames: FailedRenames) -> RejectedEdits<'a> {
        RejectedEdits {
            tracking,
            edits: FxHashSet::default(),
            atomic_rules: FxHashSet::default(),
            renames,
            allowed_edits: None,
            pending: Vec::new(),
            undecided: Vec::new(),
            failure_records: Vec::new(),
        }
    }

    /// The state for the `#if` conditions of the same file. A group that failed in the code fails there too, but not
    /// the reverse. A condition has no scopes, so it is matched with the code's symbols by name.
    pub fn freeze<'c>(self) -> RejectedEdits<'c> {
        let non_local = self
            .renames
            .into_iter()
            .filter(|(_, symbols)| symbols.contains(&SymbolScope::File) || symbols.contains(&SymbolScope::Any));
        let renames = non_local.map(|(name, _)| (name, SymbolSet::all())).collect();
        RejectedEdits { atomic_rules: self.atomic_rules, ..RejectedEdits::new(GroupTracking::Frozen, renames) }
    }

    pub fn is_allowed(&self, edit: &Edit) -> bool {
        let key = EditKey::new(edit);
        !self.edits.contains(&key)
            && !self.atomic_rules.contains(&key.rule)
            && self.allowed_edits.as_ref().is_none_or(|allowed| allowed.contains(&key))
    }

    pub fn reject(&mut self, edit: &Edit<'a>) {
        self.add_edit(edit, RenameStatus::Rejected);
    }

    /// Rejects all other edits, so that a rejection can no longer uncover new ones.
    pub fn allow_only(&mut self, edits: &[Edit]) {
        self.allowed_edits = Some(edits.iter().map(EditKey::new).collect());
    }

    pub fn add_undecided(&mut self, node: NodeId, rule: &'a Rule) {
        self.undecided.push((node, rule));
    }

    pub fn start_round(&mut self) {
        self.undecided.clear();
    }

    /// Whether [`cancel_groups`](Self::cancel_groups) may resolve names, which needs the whole file.
    pub fn has_failed_renames(&self, recorder: RenameRecorder) -> bool {
        let is_rename = |edit| {
            !super::renames::find_renamed_tokens(&recorder.document.terms, edit).is_empty()
                || !recorder.find_deleted_names(edit).is_empty()
        };
        self.tracking == GroupTracking::AtomicRulesAndRenames
            && (!self.renames.is_empty() || self.pending.iter().any(|(edit, _)| is_rename(edit)))
    }

    /// For each atomic rule that is undecided at a node, rejects the first of its `proposed` edits. Returns those edits,
    /// each with the node.
    pub fn reject_undecided_atomic_rules<'p>(&mut self, proposed: &'p [Edit<'a>]) -> Vec<(&'p Edit<'a>, NodeId)> {
        let mut seen = FxHashSet::default();
        let undecided = self.undecided.iter().filter(|(_, rule)| rule.atomic && seen.insert(RuleKey::new(rule)));
        let rejected: Vec<_> = undecided
            .filter(|_| self.tracking != GroupTracking::Frozen)
            .filter_map(|&(node, rule)| Some((proposed.iter().find(|edit| std::ptr::eq(edit.rule, rule))?, node)))
            .collect();
        rejected.iter().for_each(|(edit, _)| self.reject(edit));
        rejected
    }

    /// Rejects each of the `proposed` edits that shares a group with a rejected edit, transitively.
    pub fn cancel_groups(&mut self, recorder: RenameRecorder, proposed: &[Edit<'a>]) {
        if self.pending.is_empty() && self.renames.is_empty() {
            return;
        }
        let list_renames = |edit| match self.tracking {
            GroupTracking::AtomicRules => Vec::new(),
            _ => recorder.record_edit(edit, &RenameStatus::Cancelled).collect(),
        };
        let renames_by_edit: Vec<Vec<RenameRecord>> = proposed.iter().map(list_renames).collect();
        let links = RenameLinks::new(renames_by_edit.iter().flatten());
        loop {
            for (edit, status) in std::mem::take(&mut self.pending) {
                self.fail_groups(recorder, &links, &edit, &status);
            }
            for (edit, renames) in proposed.iter().zip(&renames_by_edit) {
                if self.atomic_rules.contains(&RuleKey::new(edit.rule)) || renames.iter().any(|it| self.has_failed(it))
                {
                    self.add_edit(edit, RenameStatus::Cancelled);
                }
            }
            if self.pending.is_empty() {
                return;
            }
        }
    }

    /// The records of the renames that failed, and of the `applied` edits.
    pub fn take_records<'e>(
        &mut self,
        recorder: RenameRecorder,
        applied: impl Iterator<Item = &'e Edit<'e>>,
    ) -> Vec<RenameRecord> {
        if self.tracking == GroupTracking::AtomicRules {
            return Vec::new();
        }
        let tree = recorder.document.tree();
        let is_name = |node: NodeId| recorder.document.terms.signature().is_name(tree.kind(node));
        let undecided = (self.undecided.iter())
            .filter(|&&(node, _)| self.tracking != GroupTracking::Frozen && is_name(node))
            .map(|&(node, rule)| recorder.record_token(node, tree.span(node), rule, RenameStatus::Undecided));
        let applied = applied.flat_map(|edit| recorder.record_applied_edit(edit));
        let mut seen = FxHashSet::default();
        let is_new = |record: &RenameRecord| {
            // Other files cannot tell two local symbols apart.
            let scope = Some(record.reference.scope.clone()).filter(SymbolScope::is_shared);
            let RenameRecord { name, kind, status, rule, .. } = record.clone();
            seen.insert((name, kind, scope, record.reference.role, status, rule))
        };
        self.failure_records.drain(..).chain(undecided).chain(applied).filter(is_new).collect()
    }

    fn add_edit(&mut self, edit: &Edit<'a>, status: RenameStatus) {
        if self.edits.insert(EditKey::new(edit)) && self.tracking != GroupTracking::Frozen {
            self.pending.push((edit.clone(), status));
        }
    }

    fn fail_groups(&mut self, recorder: RenameRecorder, links: &RenameLinks, edit: &Edit, status: &RenameStatus) {
        if edit.rule.atomic {
            self.atomic_rules.insert(RuleKey::new(edit.rule));
        }
        if self.tracking != GroupTracking::AtomicRulesAndRenames {
            return;
        }
        for record in recorder.record_edit(edit, status) {
            let scope = &record.reference.scope;
            // A rule that replaces some calls of `old` with calls of `new` is not a rename of the symbol.
            let is_group = is_token_rename(&recorder.document.terms, edit)
                || record.reference.role != NameRole::Use
                || links.declared.get(&*record.name).is_some_and(|symbols| symbols.contains(scope));
            if is_group {
                let scope = if links.unscoped.contains(&*record.name) { &SymbolScope::Any } else { scope };
                self.renames.entry(record.name.clone()).or_default().insert(scope);
            }
            self.failure_records.push(record);
        }
    }

    fn has_failed(&self, record: &RenameRecord) -> bool {
        self.renames.get(&record.name).is_some_and(|symbols| symbols.contains(&record.reference.scope))
    }
}

/// What the proposed edits rename, by name.
#[derive(Default)]
struct RenameLinks<'r> {
    /// The symbols of which a declaration is renamed.
    declared: FxHashMap<&'r [u8], SymbolSet>,
    /// The names that are renamed where they can refer to a symbol of any scope, which joins all those symbols.
    unscoped: FxHashSet<&'r [u8]>,
}

impl<'r> RenameLinks<'r> {
    fn new(records: impl Iterator<Item = &'r RenameRecord>) -> RenameLinks<'r> {
        let mut links = RenameLinks::default();
        for RenameRecord { name, reference, .. } in records {
            if reference.role != NameRole::Use {
                links.declared.entry(name).or_default().insert(&reference.scope);
            }
            if reference.scope == SymbolScope::Any {
                links.unscoped.insert(name);
            }
        }
        links
    }
}
