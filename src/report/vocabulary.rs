//! How kinds and built-ins are written out, in the book and in editors.

use rwc_matcher::builtin::{Builtin, Shape};
use rwc_matcher::term::{Category, KindInfo, Signature, Slot};

/// The kind with its children, each as `name: what it holds`. `?` marks one that may be `none`, and `...` a list.
pub fn form(info: &KindInfo, signature: &Signature) -> String {
    let child = |slot: &Slot, mark| format!("{}{mark}: {}", slot.name, category_name(slot.category, signature));
    let fixed = info.slots.iter().map(|slot| child(slot, if slot.optional { "?" } else { "" }));
    let text = info.token.map(|_| "\"text\"".to_owned());
    let children: Vec<String> =
        text.into_iter().chain(fixed).chain(info.rest.map(|slot| child(&slot, "..."))).collect();
    if children.is_empty() { info.name.to_string() } else { format!("{}({})", info.name, children.join(", ")) }
}

pub fn call(builtin: &Builtin) -> String {
    let parameters: Vec<_> = builtin.parameters.iter().map(|&shape| shape_name(shape)).collect();
    format!("{}({})", builtin.name, parameters.join(", "))
}

pub fn category_name(category: Category, signature: &Signature) -> String {
    match category {
        Category::Name(kind) => signature.name(kind).to_owned(),
        _ => format!("{category:?}").to_lowercase(),
    }
}

pub fn shape_name(shape: Shape) -> String {
    format!("{shape:?}").to_lowercase()
}
