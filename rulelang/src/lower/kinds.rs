//! Checks against a language's signature, for patterns and results alike: which kinds there are, how many children
//! each takes, and what may stand where.

use rwc_matcher::term::{Category, Kind, KindInfo, Span, TokenClass};

use super::context::{Lowering, Site};
use super::shapes::Length;
use crate::diagnostic::{counted, did_you_mean};

/// The place of a child.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub category: Category,
    /// A slot for exactly one child, not a position in a list.
    pub fixed: bool,
    pub optional: bool,
    /// See [`KindInfo::framed`].
    pub framed: bool,
}

impl Place {
    pub const ANYWHERE: Place = Place::among(Category::Any);

    pub const fn among(category: Category) -> Place {
        Place { category, fixed: false, optional: false, framed: false }
    }

    /// The place of the child that comes after so many others.
    pub fn child(parent: Option<&KindInfo>, before: Length) -> Place {
        let Some(info) = parent else { return Place::ANYWHERE };
        let fixed = before.least < info.slots.len();
        match info.slot(before.least).filter(|_| !fixed || before.least == before.most) {
            Some(slot) => Place { category: slot.category, fixed, optional: slot.optional, framed: info.framed },
            None => Place::ANYWHERE,
        }
    }

    /// The place of the elements of a list that stands here, and that may go on into the next slots.
    pub fn elements(self) -> Place {
        if self.fixed { Place::ANYWHERE } else { self }
    }

    /// The kind that a name has here.
    pub fn name_kind(self) -> Kind {
        if let Category::Name(kind) = self.category { kind } else { Kind::ATOM }
    }

    /// Whether a list of nodes can become the one child that stands here.
    pub fn takes_lists(self) -> bool {
        !self.fixed || self.category == Category::Body
    }
}

impl<'a> Lowering<'a> {
    /// Finds a kind by its name. `others` are the other names that could have been meant.
    pub fn kind(
        &mut self,
        site: Site,
        span: Span,
        name: &str,
        what: &str,
        others: impl Iterator<Item = &'a str>,
    ) -> Option<&'a KindInfo> {
        let found = self.signature.named(name);
        if found.is_none() {
            let candidates = others.chain(self.signature.kinds().map(|info| &*info.name));
            let help = did_you_mean(name, "", candidates).unwrap_or_else(|| {
                format!("code stands in backticks, as in `{name}`; `rwc parse` shows the kinds that it is made of")
            });
            let language = self.language.bridge.name();
            self.error(site, span, format!("`{name}` is neither {what} nor a kind of the language `{language}`"))
                .help(help);
        }
        found
    }

    pub fn check_arity(&mut self, site: Site, span: Span, info: &KindInfo, given: Length) {
        let needed = info.slots.len();
        if given.most >= needed && (given.least <= needed || info.rest.is_some()) {
            return;
        }
        let at_least = if info.rest.is_some() { "at least " } else { "" };
        let given = if given.most < needed { given.most } else { given.least };
        let message = format!("`{}` has {at_least}{}, not {given}", info.name, counted(needed, "child", "children"));
        let slots =
            info.slots.iter().map(|slot| format!("{}{}", slot.name, if slot.optional { " or none" } else { "" }));
        let children: Vec<_> = slots.chain(info.rest.map(|slot| format!("{}...", slot.name))).collect();
        self.error(site, span, message).help(format!("it is written `{}({})`", info.name, children.join(", ")));
    }

    /// Only what no source text can give is refused: among a macro's arguments there are types and blocks, and a name
    /// or a macro's call may be a type.
    pub fn check_category(&mut self, site: Site, span: Span, kind: Kind, place: Place) {
        let Some(info) = self.signature.info(kind) else { return };
        let fits = match (place.category, info.category) {
            (Category::Expression, Category::Statement) => !place.fixed && matches!(kind, Kind::BLOCK | Kind::BODY),
            (Category::Expression, Category::Type) => !place.fixed,
            (Category::Name(wanted), _) if wanted == kind => true,
            (Category::Type, Category::Expression) => kind == Kind::ATOM || info.rest.is_some(),
            (Category::Name(_), Category::Expression) => info.token.is_some() || info.rest.is_some(),
            (Category::Type | Category::Name(_), Category::Statement) => false,
            (Category::Statement | Category::Body | Category::Name(_), Category::Type) => false,
            _ => true,
        };
        if !fits {
            let (needed, found) = (describe(place.category), describe(info.category));
            let diagnostic = self.error(site, span, format!("{needed} must stand here, but this is {found}"));
            if kind == Kind::STATEMENT {
                diagnostic.help("leave out the `;`");
            }
        }
    }

    /// The text by which a token of this kind is compared.
    pub fn canonical(&self, kind: Kind, text: &[u8]) -> Box<[u8]> {
        match self.signature.info(kind).and_then(|info| info.token) {
            Some(TokenClass::Name) => self.language.bridge.canonical_name(text).into(),
            _ => text.into(),
        }
    }
}

fn describe(category: Category) -> &'static str {
    match category {
        Category::Expression => "an expression",
        Category::Statement | Category::Body => "a statement",
        Category::Type => "a type",
        Category::Name(_) => "a name",
        Category::Any | Category::Part => "a part of a construct",
    }
}
