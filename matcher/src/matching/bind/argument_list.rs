//! The arguments of one node, with their keywords and positions. The language is asked only when that is necessary.

use std::cell::OnceCell;

use smallvec::SmallVec;

use crate::language::bridge::Parameters;
use crate::language::builtin::Call;
use crate::language::value::{List, Value};
use crate::syntax::symbols::Name;
use crate::syntax::term::{Cursor, Kind, Terms};

pub struct ArgumentList {
    pub owner: Cursor,
    /// The children of `owner` that are arguments, as they are written.
    pub written: List,
    pub arguments: SmallVec<[Argument; 4]>,
    parameters: OnceCell<Result<Parameters, String>>,
}

pub struct Argument {
    pub keyword: Option<Name>,
    pub value: Cursor,
}

/// What identifies an argument regardless of its spelling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArgumentKey {
    Position(usize),
    /// The keyword of an argument that has no known position.
    Specifier(Name),
}

impl ArgumentList {
    pub fn new(terms: &Terms, owner: &Cursor, written: List, keyword_kind: Kind) -> ArgumentList {
        let split = |argument: Cursor| {
            if terms.kind(argument.term()) == keyword_kind
                && let [name, value] = &argument.children(terms).collect::<SmallVec<[_; 2]>>()[..]
            {
                return Argument { keyword: terms.text(name.term()).map(Name::from), value: value.clone() };
            }
            Argument { keyword: None, value: argument }
        };
        let arguments = written.iter().filter_map(|argument| argument.to_cursor().ok()).map(split).collect();
        ArgumentList { owner: owner.clone(), written, arguments, parameters: OnceCell::new() }
    }

    pub fn get_parameters(&self, call: &Call) -> Result<&Parameters, String> {
        let find = || call.bridge.find_parameters(call.document, call.site, &self.owner);
        self.parameters.get_or_init(find).as_ref().map_err(String::clone)
    }

    /// The keyword that the argument at `position` has or could have.
    pub fn find_parameter_name(&self, call: &Call, position: usize) -> Result<Option<&Name>, String> {
        let Parameters::Named(names) = self.get_parameters(call)? else { return Ok(None) };
        match names.get(position) {
            Some(name) if name.is_empty() => Err(format!("the name of argument {} is not known", position + 1)),
            name => Ok(name),
        }
    }

    pub fn find_keyword(&self, name: &[u8]) -> Option<usize> {
        self.arguments.iter().position(|argument| argument.keyword.as_deref() == Some(name))
    }

    pub fn get_key(&self, call: &Call, index: usize) -> Result<ArgumentKey, String> {
        let Some(keyword) = &self.arguments[index].keyword else { return Ok(ArgumentKey::Position(index)) };
        let Parameters::Named(names) = self.get_parameters(call)? else { return Ok(ArgumentKey::Position(index)) };
        let position = names.iter().position(|name| name == keyword);
        Ok(position.map_or_else(|| ArgumentKey::Specifier(keyword.clone()), ArgumentKey::Position))
    }

    /// The argument at `index` without its keyword, unless that is part of the text of a macro argument.
    pub fn get_value(&self, index: usize) -> Value {
        match self.parameters.get() {
            Some(Ok(Parameters::Textual)) => self.written[index].clone(),
            _ => Value::Node(self.arguments[index].value.clone()),
        }
    }
}
