//! Open kinds, such as `specifiers`. A pattern asks only for the children that it mentions, and the others survive:
//! the pattern binds them to hidden variables, and the result's corresponding declaration takes them from there.
//!
//! A result's declaration corresponds to the pattern's one of the same kind and name. Those that are left over on both
//! sides correspond in order.

use rwc_matcher::ir::{Arm, Expr, Head, ListPattern, Operator, Pattern, Repetition};
use rwc_matcher::term::{Kind, NodeId};

use super::read::Parsed;
use crate::lower::context::{Lowering, Site};
use crate::lower::declarations::{Captures, Declaration, Identity};
use crate::lower::kinds::Place;
use crate::lower::shapes::{anything, bind, bind_run, containing, node, not, nothing, of_kind};

impl Lowering<'_> {
    /// The pattern for `open`, a child of a declaration of this kind and name.
    pub(super) fn open_pattern(
        &mut self,
        site: Site,
        parsed: &Parsed,
        open: NodeId,
        (owner, name): (Kind, Option<Identity>),
    ) -> Pattern {
        let kind = parsed.tree.kind(open);
        let (mut demands, mut mentions) = (Vec::new(), Vec::new());
        for child in parsed.tree.children(open) {
            match self.part_pattern(site, parsed, child, Place::ANYWHERE) {
                ListPattern::One(mention) => {
                    demands.push(of_kind(kind, containing(ListPattern::One(mention.clone()))));
                    mentions.push(mention);
                }
                run if run == anything() => {}
                run => {
                    demands.push(of_kind(kind, run));
                    mentions.push(Pattern::Wildcard);
                }
            }
        }
        let captures = self.declare_open(owner, name);
        let mut all = vec![bind_run(captures.children, anything())];
        if mentions.is_empty() {
            all.push(bind_run(captures.mentioned, nothing()));
        } else {
            let mention = Pattern::Or(mentions);
            let each = Pattern::Or(vec![bind(captures.mentioned, mention.clone()), not(mention)]);
            demands.push(of_kind(kind, ListPattern::Repeat(Repetition::Any, Box::new(ListPattern::One(each)))));
        }
        demands.push(bind(captures.node, of_kind(kind, ListPattern::Sequence(all))));
        Pattern::And(demands)
    }

    /// Lowers the alternatives of a pattern so that their declarations bind the same hidden variables.
    pub fn sharing_declarations<T, L>(&mut self, options: &[T], mut lower: impl FnMut(&mut Self, &T) -> L) -> Vec<L> {
        let first = self.frame.declarations.len();
        let mut lowered = Vec::with_capacity(options.len());
        for (index, option) in options.iter().enumerate() {
            lowered.push(lower(self, option));
            self.frame.declarations[first..].iter_mut().for_each(|known| known.vacant = index + 1 < options.len());
        }
        lowered
    }

    /// Lowers a result. If it has declarations that correspond by position, which ones are left for them is known
    /// only once all its names have been seen, so it is lowered again.
    pub fn keeping_declarations<T>(&mut self, mut lower: impl FnMut(&mut Self) -> T) -> T {
        let claims = |this: &Self| this.frame.declarations.iter().filter(|known| known.claimed).count();
        let (known, claimed) = (self.frame.declarations.len(), claims(self));
        let lowered = lower(self);
        self.frame.declarations.truncate(known);
        if claims(self) > claimed { lower(self) } else { lowered }
    }

    /// Lowers one fragment of a result, whose declarations are counted from the first.
    pub(super) fn numbering_declarations<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer: Vec<_> = self.frame.declarations.iter_mut().map(|known| std::mem::take(&mut known.taken)).collect();
        let lowered = lower(self);
        self.frame.declarations.iter_mut().zip(outer).for_each(|(known, taken)| known.taken = taken);
        lowered
    }

    /// If `child` is the open child of a declaration of this kind and name, it gets what survives of the source's.
    pub(super) fn open_result(&mut self, child: Expr, (owner, name): (Kind, Option<&Identity>)) -> Expr {
        match &child {
            Expr::Node { kind, model, .. }
                if self.signature.info(*kind).is_some_and(|info| info.open)
                    && let Some(source) = self.corresponding(owner, name) =>
            {
                let (kind, model) = (*kind, model.clone());
                self.merged(child, source, |children| Expr::Node { kind, text: None, children, model })
            }
            _ => child,
        }
    }

    fn declare_open(&mut self, kind: Kind, name: Option<Identity>) -> Captures {
        if let Some(shared) = self.frame.declarations.iter_mut().find(|known| known.vacant && known.kind == kind) {
            shared.vacant = false;
            shared.names.extend(name);
            return shared.captures;
        }
        let [node, children, mentioned] = [(); 3].map(|()| self.frame.scope.hidden());
        let (captures, names) = (Captures { node, children, mentioned }, name.into_iter().collect());
        self.frame.declarations.push(Declaration {
            kind,
            names,
            captures,
            vacant: false,
            claimed: false,
            taken: false,
        });
        captures
    }

    fn corresponding(&mut self, kind: Kind, name: Option<&Identity>) -> Option<Captures> {
        let scope = &self.frame.scope;
        let is_bound =
            |variable| scope.binding(variable).is_some_and(|binding| binding.certain && !binding.sort.is_list());
        let usable =
            self.frame.declarations.iter_mut().filter(|known| known.kind == kind && is_bound(known.captures.node));
        let mut usable: Vec<_> = usable.collect();
        if let Some(namesake) = usable.iter_mut().find(|known| name.is_some_and(|name| known.names.contains(name))) {
            namesake.claimed = true;
            return Some(namesake.captures);
        }
        let next = usable.into_iter().find(|known| !known.claimed && !known.taken)?;
        next.taken = true;
        Some(next.captures)
    }

    /// The source's children, less those that only the pattern mentions, then those of `own` that are new. If that
    /// changes nothing, the value is the source's node, with its text.
    fn merged(&mut self, own: Expr, source: Captures, rebuild: impl FnOnce(Vec<Expr>) -> Expr) -> Expr {
        let [wanted, child, merged] = [(); 3].map(|()| self.frame.scope.hidden());
        let value = |variable| Box::new(Expr::Variable(variable));
        let holds_child = |list| {
            let with_child = containing(ListPattern::One(bind(child, Pattern::Wildcard)));
            Box::new(Expr::Is(value(list), Pattern::List(Box::new(with_child))))
        };
        let each_unless = |list, condition| {
            let body = Expr::If { condition, then: Box::new(Expr::List(Vec::new())), otherwise: value(child) };
            Expr::For { variable: child, list: value(list), body: Box::new(body) }
        };
        let is_dropped = Box::new(Expr::And(holds_child(source.mentioned), Box::new(Expr::Not(holds_child(wanted)))));
        let children =
            vec![each_unless(source.children, is_dropped), each_unless(wanted, holds_child(source.children))];
        let condition = Box::new(Expr::Binary(Operator::Equal, value(merged), value(source.node)));
        let body = Box::new(Expr::If { condition, then: value(source.node), otherwise: value(merged) });
        let result = Expr::Let { variable: merged, value: Box::new(rebuild(children)), body };
        let pattern = node(Head::Any, bind_run(wanted, anything()));
        Expr::Match(Box::new(own), vec![Arm { pattern, guard: None, result }])
    }
}
