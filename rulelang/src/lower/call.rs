//! `name(…)` in a result: a function of the file, else a built-in, else a new node.

use bstr::ByteSlice;
use rwc_matcher::builtin::Shape;
use rwc_matcher::ir::{BuiltinId, Expr};
use rwc_matcher::term::{Kind, KindInfo, Span};

use super::context::{Lowering, Site};
use super::expr::{Value, Want};
use super::kinds::Place;
use super::shapes::Length;
use super::sort::Sort;
use crate::diagnostic::counted;
use crate::syntax::ast::{self, ExprForm, Head, Name};
use crate::syntax::strings;

impl Lowering<'_> {
    pub fn apply(
        &mut self,
        site: Site,
        span: Span,
        head: &Head,
        written: Option<&[ast::Expr]>,
        want: Want,
    ) -> Option<Value> {
        let arguments = written.unwrap_or_default();
        let is_string = matches!((head, written, want.code), (Head::Quoted(_), None, None));
        if !is_string && let Some(meaning) = self.declared(site, head, written.is_none(), true) {
            return Some(self.declared_result(site, span, meaning, arguments, want.place()));
        }
        let name = match *head {
            Head::Name(ref name) => name,
            Head::Quoted(quoted) if written.is_none() => return Some((self.string(site, quoted), Sort::STRING)),
            Head::Quoted(quoted) => {
                let text = strings::plain(self.source(site), quoted, self.diagnostics);
                return self.new_node(site, span, (&text, quoted.0), arguments, want.place());
            }
        };
        if let Some(found) = self.look_up(&self.names.functions, site, name) {
            let lowered = arguments.iter().map(|argument| self.expr(site, argument, Want::VALUE).0).collect();
            self.check_argument_count(site, name, found.item.parameters.len(), arguments.len())?;
            let (function, sort) = self.function(found.module, found.item);
            return Some((Expr::Call(function, lowered), sort));
        }
        // Where any name is an atom, `true` as code is one, and so is the bare name of a built-in that needs arguments.
        let free = self.signature.free();
        match (self.language.builtins.id(&name.text), name.text.parse()) {
            (_, Ok(truth)) if written.is_none() && !(free && want.code.is_some()) => {
                Some((Expr::Boolean(truth), Sort::BOOLEAN))
            }
            (Some(builtin), _)
                if written.is_some() || !free || self.language.builtins[builtin].parameters.is_empty() =>
            {
                self.builtin(site, name, builtin, arguments)
            }
            _ => self.new_node(site, span, (name.text.as_bytes(), name.span), arguments, want.place()),
        }
    }

    fn builtin(&mut self, site: Site, name: &Name, id: BuiltinId, arguments: &[ast::Expr]) -> Option<Value> {
        let builtin = &self.language.builtins[id];
        self.check_argument_count(site, name, builtin.parameters.len(), arguments.len())?;
        let each = arguments.iter().zip(builtin.parameters);
        let lowered = each.map(|(argument, &shape)| self.operand(site, argument, shape).0).collect();
        Some((Expr::Builtin(id, lowered), Sort::of(builtin.result)))
    }

    fn check_argument_count(&mut self, site: Site, name: &Name, needed: usize, given: usize) -> Option<()> {
        if needed == given {
            return Some(());
        }
        let could_be_kind = self.signature.free() || self.signature.named(&name.text).is_some();
        let message =
            format!("the function `{}` takes {}, not {given}", name.text, counted(needed, "argument", "arguments"));
        self.error(site, name.span, message).help =
            could_be_kind.then(|| format!("a node of this name is written `\"{}\"(…)`", name.text));
        None
    }

    fn new_node(
        &mut self,
        site: Site,
        span: Span,
        (name, name_span): (&[u8], Span),
        arguments: &[ast::Expr],
        place: Place,
    ) -> Option<Value> {
        if self.signature.free() {
            let children = arguments.iter().map(|child| self.expr(site, child, Want::CODE).0).collect();
            return Some((Expr::Node { kind: Kind::ATOM, text: Some(name.into()), children, model: None }, Sort::TREE));
        }
        let builtins = self.language.builtins.iter().map(|builtin| builtin.name);
        let others = self.names.functions.visible(site.module).chain(builtins);
        let Some(info) = self.kind(site, name_span, &name.to_str_lossy(), "a function", others) else {
            arguments.iter().for_each(|argument| _ = self.expr(site, argument, Want::VALUE));
            return None;
        };
        self.check_category(site, span, info.kind, place);
        let node = match (info.token, arguments) {
            (None, _) => Expr::Node {
                kind: info.kind,
                text: None,
                children: self.below(None, |this| this.children(site, span, info, arguments)),
                model: None,
            },
            (Some(_), [text]) => Expr::Token(info.kind, Box::new(self.operand(site, text, Shape::String).0)),
            (Some(_), _) => {
                self.error(site, span, format!("`{}` is a token, and needs its text", info.name))
                    .help(format!("write `{}(\"…\")`", info.name));
                return None;
            }
        };
        Some((node, Sort::TREE))
    }

    fn children(&mut self, site: Site, span: Span, info: &KindInfo, arguments: &[ast::Expr]) -> Vec<Expr> {
        // With a child for every slot, and no list after them, no list can be spliced in.
        let is_full = info.rest.is_none() && arguments.len() == info.slots.len() && arguments.len() > 1;
        let mut before = Length::default();
        let each = arguments.iter().map(|argument| {
            let place = Place::child(Some(info), before);
            let (child, sort) = self.expr(site, argument, Want::at(place));
            let is_variable = matches!(*argument.form, ExprForm::Variable(_));
            if is_full && is_variable && sort.is_list() && !place.takes_lists() && !place.optional {
                self.mismatch(site, argument.span, sort, Sort::TREE);
            }
            before = before.then(if sort.is_list() || !sort.is_exact() { Length::ANY } else { Length::ONE });
            child
        });
        let children = each.collect();
        self.check_arity(site, span, info, before);
        children
    }
}
