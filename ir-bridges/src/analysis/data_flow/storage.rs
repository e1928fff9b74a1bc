//! How long a variable lives, and which other names and which other code can access it.

use super::DataFlow;
use super::occurrences::{get_access, has_access, is_captured};
use crate::analysis::expansion::{Region, View, get_item};
use crate::analysis::scopes::{Access, Symbol};
use crate::analysis::types::Known;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct StorageFlags: u8 {
        /// The variable outlives a call of its routine.
        const STATIC = 1 << 0;
        /// Another name may refer to its storage.
        const ALIASED = 1 << 1;
        /// Its value is observable outside its routine for another reason, as that of a dummy argument is.
        const OBSERVABLE = 1 << 2;
    }
}

/// A property of a variable, by its keyword, and what it implies for the variable's storage.
#[derive(Clone)]
pub struct Attribute {
    pub name: Box<[u8]>,
    pub flags: StorageFlags,
}

pub fn is_static<L: DataFlow>(view: &View, symbol: &Symbol) -> Known<bool> {
    has_flag::<L>(view, symbol, StorageFlags::STATIC)
}

pub fn may_have_alias<L: DataFlow>(view: &View, symbol: &Symbol) -> Known<bool> {
    if has_flag::<L>(view, symbol, StorageFlags::ALIASED)? {
        return Ok(true);
    }
    let routine = Region::new(view.get_tree(), [get_item(view.document, symbol.site)]);
    Ok(L::RETAINS_ADDRESSES && has_access::<L>(view, symbol, &routine, &[Access::Address])?)
}

/// Whether an access may happen anywhere other than at the names in the flow graph of the variable's routine.
pub fn has_untracked_accesses<L: DataFlow>(view: &View, symbol: &Symbol) -> Known<bool> {
    Ok(is_captured::<L>(view.document, symbol)
        || has_flag::<L>(view, symbol, StorageFlags::all())?
        || may_have_alias::<L>(view, symbol)?)
}

/// Whether source code that does not mention the variable may access it.
pub fn is_exposed<L: DataFlow>(view: &View, symbol: &Symbol) -> Known<bool> {
    let is_hidden_use =
        |name| view.find_source_node(name).is_none() && get_access::<L>(view.document, name) != Access::Mention;
    Ok(symbol.list_names::<L>(view.document).into_iter().any(is_hidden_use)
        || has_untracked_accesses::<L>(view, symbol)?)
}

/// Fails if an included file that was not found may give the variable more attributes.
pub fn list_attributes<L: DataFlow>(view: &View, symbol: &Symbol) -> Known<Vec<Attribute>> {
    if symbol.scope != view.get_tree().root() {
        view.require_expanded(&Region::new(view.get_tree(), [symbol.scope]), Some(&symbol.text))?;
    }
    L::list_attributes(view.document, symbol)
}

fn has_flag<L: DataFlow>(view: &View, symbol: &Symbol, flags: StorageFlags) -> Known<bool> {
    let has_any_flag =
        |attributes: Vec<Attribute>| attributes.iter().any(|attribute| attribute.flags.intersects(flags));
    if L::list_attributes(view.document, symbol).is_ok_and(has_any_flag) {
        return Ok(true);
    }
    list_attributes::<L>(view, symbol).map(|_| false)
}
