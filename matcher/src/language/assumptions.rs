//! A section is parsed without the rest of its file, so the parser must assume whether `a` in `(a)-b` is a type, and
//! that `A` in `A f(x);` is no macro with a grammatical role. The assumptions are checked once the tree is complete, and
//! only a section with a wrong assumption is parsed again.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::bridge::Bridge;
use super::parser::Syntax;
use super::project::ProjectContext;
use crate::Document;
use crate::syntax::term::{MacroRole, Span, Tree, TreeBuilder, TypeNameAssumption};

/// The tree that agrees with the declarations of the file and its headers.
pub fn resolve_ambiguities(bridge: &dyn Bridge, path: &Path, tree: Tree, project: &dyn ProjectContext) -> Tree {
    correct_tree(bridge, path, &tree, project).unwrap_or(tree)
}

/// Like [`resolve_ambiguities`], but returns `None` if `tree` is correct.
pub(crate) fn correct_tree(
    bridge: &dyn Bridge,
    path: &Path,
    tree: &Tree,
    project: &dyn ProjectContext,
) -> Option<Tree> {
    let document = Document::new(path, bridge, tree).within(project);
    let is_wrong = |assumption| bridge.is_wrong(&document, assumption);
    correct_assumptions(bridge, tree, is_wrong, |name| bridge.find_macro_role(&document, name))
}

/// Parses the same sections again with the wrong assumptions inverted. Returns `None` if all are right.
pub fn correct_assumptions(
    syntax: &dyn Syntax,
    tree: &Tree,
    mut is_wrong: impl FnMut(TypeNameAssumption) -> bool,
    mut find_macro_role: impl FnMut(Span) -> Option<MacroRole>,
) -> Option<Tree> {
    /// A correction can expose further assumptions, in code that was first parsed as part of a type.
    const MAX_REPARSE_COUNT: usize = 8;
    let mut wrong_names = FxHashSet::default();
    let mut checked_candidates = FxHashSet::default();
    let mut macro_roles = Vec::new();
    let mut latest: Option<Tree> = None;
    for _ in 0..MAX_REPARSE_COUNT {
        let known_count = wrong_names.len() + macro_roles.len();
        let current = latest.as_ref().unwrap_or(tree);
        for &assumption in current.get_assumptions() {
            if !wrong_names.contains(&assumption.name) && is_wrong(assumption) {
                wrong_names.insert(assumption.name);
            }
        }
        for &name in current.get_macro_candidates().iter().filter(|&&name| checked_candidates.insert(name)) {
            macro_roles.extend(find_macro_role(name).map(|role| (name, role)));
        }
        if wrong_names.len() + macro_roles.len() == known_count {
            break;
        }
        latest = Some(reparse_sections(syntax, tree, wrong_names.iter().copied().collect(), &macro_roles)?);
    }
    latest
}

/// Parses the sections that contain a name of `wrong_names` or `macro_roles` again, and copies the others.
fn reparse_sections(
    syntax: &dyn Syntax,
    tree: &Tree,
    mut wrong_names: Vec<Span>,
    macro_roles: &[(Span, MacroRole)],
) -> Option<Tree> {
    let mut builder = TreeBuilder::with_corrections(wrong_names.clone(), macro_roles.to_vec());
    wrong_names.extend(macro_roles.iter().map(|&(name, _)| name));
    wrong_names.sort_unstable();
    let items = tree.children(tree.root());
    for &section in tree.sections() {
        let next_wrong_name = wrong_names.get(wrong_names.partition_point(|name| name.start < section.start));
        if next_wrong_name.is_some_and(|name| name.start < section.end) {
            syntax.parse_section(tree.source(), section, tree.dialect(), &mut builder).ok()?;
        } else {
            builder.append_section(tree, &items, section, section.start);
        }
    }
    Some(builder.finish(tree.shared_source(), tree.dialect()).with_sections(tree.sections().to_vec()))
}
