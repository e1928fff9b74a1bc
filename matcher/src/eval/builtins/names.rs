//! Names that clash with nothing.

use rustc_hash::FxHashSet;

use crate::language::builtin::Call;
use crate::language::value::{Stop, Value};
use crate::syntax::term::Kind;
use crate::{Analysis, Document};

/// The canonical texts of all names in the file.
struct NamesInFile(FxHashSet<Box<[u8]>>);

impl Analysis for NamesInFile {
    fn compute(document: &Document) -> NamesInFile {
        let (tree, signature) = (document.tree(), document.terms.signature());
        let names = tree.subtree(tree.root()).filter(|&node| signature.is_name(tree.kind(node)));
        let distinct: FxHashSet<&[u8]> = names.map(|node| tree.text(node)).collect();
        NamesInFile(distinct.into_iter().map(Box::from).collect())
    }
}

pub(crate) fn fresh(call: &mut Call, arguments: &[Value]) -> Result<Value, Stop> {
    let stem = call.checked_text(&arguments[0])?;
    let (in_file, bridge) = (call.document.analysis::<NamesInFile>(), call.bridge);
    loop {
        let next_number = call.fresh_names.next_number.entry(stem.clone()).or_default();
        let spelling = match std::mem::replace(next_number, *next_number + 1) {
            0 => stem.to_vec(),
            number => [&stem, format!("_{number}").as_bytes()].concat(),
        };
        let name = bridge.canonical_name(&spelling);
        let is_taken = in_file.0.contains(&*name) || bridge.is_visible(call.document, call.site, &name);
        if !is_taken && call.fresh_names.given.insert(name.to_vec()) {
            return Ok(Value::node(call.token(Kind::ATOM, &spelling)));
        }
    }
}
