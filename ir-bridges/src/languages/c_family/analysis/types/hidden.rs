//! `macro_bodies`: the code that macros hide.

use rustc_hash::FxHashSet;
use rwc_matcher::builtin::{Builtin, Builtins, Call, Reach, Shape};
use rwc_matcher::eval::{Stop, Value};
use rwc_matcher::term::Kind;

use super::Typer;
use super::macros::Substitution;
use crate::analysis::scopes::Namespace;
use crate::analysis::types::{Code, Known, Unknown, unknown};
use crate::languages::c_family::kinds::*;

pub fn register(builtins: &mut Builtins) {
    builtins.register(Builtin {
        name: "macro_bodies",
        parameters: &[Shape::Any],
        result: Shape::List,
        reach: Reach::Item,
        doc: "The bodies of the macros that the code uses, and of those that they use. Only an argument that is one token is put in.",
        implementation: Box::new(macro_bodies),
    });
}

fn macro_bodies(call: &mut Call, arguments: &[Value]) -> Result<Value, Stop> {
    let (terms, typer) = (call.terms(&arguments[0])?, Typer::at(call.document, call.site));
    let bodies = typer.hidden_in(terms.iter().map(|&term| typer.term(term, call.site)).collect());
    let bodies = bodies.map_err(|Unknown(reason)| Stop::Undecided(reason))?;
    Ok(Value::list(bodies.iter().map(|body| Value::node(body.to_term(&mut call.document.terms)))))
}

impl Typer<'_, '_> {
    /// Larger arguments are looked into where they are written, so nesting does not multiply the work.
    fn hidden_in(&self, mut pending: Vec<Code>) -> Known<Vec<Code>> {
        let (mut bodies, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(code) = pending.pop() {
            let is_call = code.kind == CALL && code.child(CALL::CALLEE).kind == Kind::ATOM;
            pending.extend(code.children.iter().skip(usize::from(is_call)).cloned());
            if !is_call && code.kind != Kind::ATOM {
                continue;
            }
            let token = |argument: &Code| if argument.children.is_empty() { argument.clone() } else { Code::none() };
            let (name, arguments) = (
                if is_call { code.child(CALL::CALLEE) } else { code.clone() },
                Vec::from_iter(code.children.iter().skip(CALL::ARGUMENTS_START).map(token)),
            );
            let definitions = self.definitions(&name);
            if definitions.is_empty() && name.macros().next().is_none() {
                self.rule_out_unseen_macro(&name)?;
            }
            let spelling = || Vec::from_iter([&name].into_iter().chain(&arguments).map(|part| part.text.clone()));
            if definitions.is_empty() || !seen.insert((spelling(), is_call)) {
                continue;
            }
            for definition in definitions.iter().filter(|definition| is_call || definition.parameters.is_none()) {
                let body = self
                    .unfolding(&name, || Ok(Substitution { definition, name: &name, arguments: &arguments }.body()))?;
                let is_renamed = is_call && definition.parameters.is_none();
                let called = |part: &Code| Code::new(CALL, [part.clone()].into_iter().chain(arguments.clone()));
                let body = body
                    .into_iter()
                    .map(|part| if is_renamed && part.kind == Kind::ATOM { called(&part) } else { part });
                let first = bodies.len();
                bodies.extend(body);
                pending.extend_from_slice(&bodies[first..]);
            }
        }
        Ok(bodies)
    }

    fn rule_out_unseen_macro(&self, name: &Code) -> Known<()> {
        let is_declared = || self.declarations(name, Namespace::Ordinary).map_or(true, |all| !all.is_empty());
        match (!is_declared()).then(|| self.missing_header()).flatten() {
            Some(missing) => unknown(format!("{name} may be a macro: {missing}")),
            None => Ok(()),
        }
    }
}
