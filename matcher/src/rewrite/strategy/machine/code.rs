//! Compiles first-order rules into code for the machine.

use rustc_hash::FxHashMap;

use crate::ir::{Expr, ListPattern, Pattern, Variable};
use crate::matching::automaton::{HeadId, States};
use crate::matching::plan::{ArmId, Extent, Form, ListPlan, Program, Selection};
use crate::syntax::term::{Kind, Model};

/// Computes one term, into a slot of its own. The first slots of a rule's frame are the children of the term that it
/// rewrites; that term itself is never built.
pub struct Instruction {
    /// Of the node that has the operands as children, and whose normal form is wanted. `None` to copy one operand.
    pub constructor: Option<u32>,
    pub operands: Box<[Operand]>,
    pub slot: u32,
    /// Whether the term is the rule's result.
    pub is_last: bool,
}

/// The term in a slot, or a child of it.
#[derive(Clone, Copy)]
pub struct Operand {
    pub slot: u32,
    pub child: Option<u32>,
}

/// A node of a rule's result.
pub struct Constructor<'a> {
    pub kind: Kind,
    pub text: Box<[u8]>,
    pub model: Model<'a>,
    pub arity: u32,
    pub head: HeadId,
}

#[derive(Default)]
pub struct Code<'a> {
    pub instructions: Vec<Instruction>,
    pub constructors: Vec<Constructor<'a>>,
    /// Where the code of each arm starts.
    pub entries: FxHashMap<ArmId, u32>,
    /// No frame has more slots, with those of the operands of an instruction.
    pub largest_frame: usize,
    next_slot: u32,
}

/// For each variable, the indices of the children that lead to it.
type Paths = FxHashMap<Variable, Vec<u32>>;

impl<'a> Code<'a> {
    /// `None` unless, for every arm, the automaton alone decides whether it matches, its variables stand at fixed
    /// places, and its result is one term that is built of them.
    pub fn compile(program: &'a Program, states: &States, selection: &Selection) -> Option<Code<'a>> {
        let mut code = Code::default();
        for id in selection.arms() {
            let (arm, mut paths) = (&program.arm(id).arm, Paths::default());
            let plan = program.planned(id).run.is_none().then(|| program.plan(&arm.pattern))?;
            let Form::Node(_, ListPlan { extent: Extent::Fixed(arity), .. }) = plan.form else { return None };
            (arm.guard.is_none() && plan.may == plan.must).then_some(())?;
            find_paths(&arm.pattern, &[], &mut paths);
            code.entries.insert(id, code.instructions.len() as u32);
            code.next_slot = arity;
            let result = code.result(&arm.result, &paths, states)?;
            if result.child.is_some() || result.slot < arity {
                code.emit(None, [result].into());
            }
            code.instructions.last_mut()?.is_last = true;
        }
        Some(code)
    }

    fn result(&mut self, result: &'a Expr, paths: &Paths, states: &States) -> Option<Operand> {
        let (kind, text, children, model) = match result {
            Expr::Variable(variable) => return self.fetch(paths.get(variable)?),
            Expr::Fragment(items) => {
                let [(item, result)] = &items[..] else { return None };
                return item.tree.trivia().is_empty().then(|| self.result(result, paths, states))?;
            }
            Expr::Node { kind, text, children, model } => (*kind, text.clone()?, &children[..], model.as_ref()),
            Expr::String(text) => (Kind::ATOM, text.clone(), &[][..], None),
            Expr::Integer(integer) => (Kind::INTEGER, integer.to_string().into_bytes().into(), &[][..], None),
            _ => return None,
        };
        let operands = children.iter().map(|child| self.result(child, paths, states)).collect::<Option<_>>()?;
        let (head, model) = (states.head(kind, Some(&text)), model.map_or(Model::Plain, Model::Fragment));
        self.constructors.push(Constructor { kind, text, model, arity: children.len() as u32, head });
        Some(self.emit(Some(self.constructors.len() as u32 - 1), operands))
    }

    fn fetch(&mut self, path: &[u32]) -> Option<Operand> {
        let (&slot, below) = path.split_first()?;
        Some(below.iter().fold(Operand { slot, child: None }, |parent, &index| {
            let parent = if parent.child.is_some() { self.emit(None, [parent].into()) } else { parent };
            Operand { child: Some(index), ..parent }
        }))
    }

    fn emit(&mut self, constructor: Option<u32>, operands: Box<[Operand]>) -> Operand {
        let slot = self.next_slot;
        self.next_slot += 1;
        self.largest_frame = self.largest_frame.max(self.next_slot as usize + operands.len());
        self.instructions.push(Instruction { constructor, operands, slot, is_last: false });
        Operand { slot, child: None }
    }
}

/// Variables whose place is not fixed get no path, so a result that uses one is not compiled.
fn find_paths(pattern: &Pattern, path: &[u32], paths: &mut Paths) {
    match pattern {
        Pattern::Bind(variable, inner) => {
            paths.insert(*variable, path.to_vec());
            find_paths(inner, path, paths);
        }
        Pattern::And(parts) => parts.iter().for_each(|part| find_paths(part, path, paths)),
        Pattern::Node(_, list) => {
            let children = if let ListPattern::Sequence(all) = &**list { all } else { std::slice::from_ref(&**list) };
            for (index, child) in (0..).zip(children) {
                let ListPattern::One(child) = child else { break };
                find_paths(child, &[path, &[index]].concat(), paths);
            }
        }
        _ => {}
    }
}
