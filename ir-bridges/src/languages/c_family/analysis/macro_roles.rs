//! Derives the grammatical role of a macro from the tokens of its visible definitions.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use rwc_matcher::term::{MacroRole, MacroSyntax, Span};
use rwc_matcher::{Analysis, Document};

use super::assumptions::{Nature, nature};
use crate::languages::c_family::parser::is_spelled_as_type;
use crate::languages::c_family::parser::lexer::{Class, Lexed, Origin, Token};
use crate::languages::c_family::preprocessing::get_translation_unit;
use crate::preprocessor::Extent;
use crate::preprocessor::macros::Expansion;

/// Bounds the recursion through a chain of macros, each of which ends in the next.
const MAX_DEPTH: u32 = 64;

pub fn find_macro_role(document: &Document, name: Span) -> Option<MacroRole> {
    find_macro_role_at(document, &document.tree().source()[name], name.start)
}

pub fn find_macro_role_at(document: &Document, name: &[u8], offset: u32) -> Option<MacroRole> {
    RoleFinder { document, offset }.find_role(name, 0)
}

/// The syntax of each definition that has been classified. The translation unit keeps the definitions alive.
#[derive(Default)]
struct RoleCache(RefCell<FxHashMap<*const Expansion, Option<MacroRole>>>);

impl Analysis for RoleCache {
    fn compute(_: &Document) -> RoleCache {
        RoleCache::default()
    }
}

struct RoleFinder<'f, 'a> {
    document: &'f Document<'a>,
    offset: u32,
}

/// A token outside all brackets of a macro's body, or a pair of brackets with its content.
#[derive(Clone, Copy)]
struct Unit<'t> {
    class: Class,
    text: &'t [u8],
    content: &'t [Token],
}

impl RoleFinder<'_, '_> {
    fn find_role(&self, name: &[u8], depth: u32) -> Option<MacroRole> {
        let definitions = get_translation_unit(self.document, Extent::Project).find_macros(name, self.offset);
        let mut roles = definitions.iter().map(|definition| self.get_cached_role(definition, depth));
        let first_role = roles.next()??;
        roles.try_fold(first_role, |merged, role| merge_roles(merged, role?))
    }

    fn get_cached_role(&self, definition: &Arc<Expansion>, depth: u32) -> Option<MacroRole> {
        let cache = self.document.analysis::<RoleCache>();
        let key = Arc::as_ptr(definition);
        if let Some(&known) = cache.0.borrow().get(&key) {
            return known;
        }
        // A macro is not expanded inside its own expansion.
        cache.0.borrow_mut().insert(key, None);
        let role = if depth < MAX_DEPTH { self.classify_definition(definition, depth + 1) } else { None };
        cache.0.borrow_mut().insert(key, role);
        role
    }

    fn classify_definition(&self, definition: &Expansion, depth: u32) -> Option<MacroRole> {
        let text = definition.tree.source();
        let mut lexed = Lexed::default();
        lexed.read(text, Span::from(0..text.len()), Origin::Source);
        let tokens = &lexed.tokens[lexed.directives.first()?.first_token..];
        // The `#`, the keyword, the name and any parameter list precede the body.
        let body_start = 3 + usize::from(definition.is_function_like());
        let units = split_units(text, tokens)?;
        let body = units.get(body_start..)?;
        let mut role = MacroRole { syntax: MacroSyntax::Empty, is_function_like: definition.is_function_like() };
        let (name_index, has_arguments) = match body {
            [] => return Some(role),
            [.., Unit { class: Class::OpenParen, .. }] => (body.len().saturating_sub(2), true),
            _ => (body.len() - 1, false),
        };
        let name = body[name_index];
        let is_parameter = definition.parameters.iter().flatten().any(|parameter| parameter == name.text);
        let may_be_macro = name.class == Class::Name && !is_parameter;
        let last_role = may_be_macro.then(|| self.find_role(name.text, depth)).flatten();
        role.syntax = match last_role {
            // `#define ALIAS TARGET` passes the arguments that follow it to `TARGET`.
            Some(target) if body.len() == 1 && !role.is_function_like => return Some(target),
            Some(last) if last.is_function_like == has_arguments && last.syntax != MacroSyntax::Empty => {
                combine_with_last_macro(&body[..name_index], last.syntax)?
            }
            _ => classify_statements(body)
                .or_else(|| classify_type_heading(body))
                .or_else(|| self.classify_prefix(definition, body))?,
        };
        Some(role)
    }

    /// Operators with a side effect and `&` are excluded, because the analyses do not look for them in a prefix.
    fn classify_prefix(&self, definition: &Expansion, body: &[Unit]) -> Option<MacroSyntax> {
        let is_prefix = |unit: &Unit| match unit.class {
            Class::OpenParen => self.is_type_name(definition, unit.content),
            class => matches!(class, Class::Bang | Class::Tilde),
        };
        match body {
            [Unit { class: Class::Return, .. }, rest @ ..] => {
                rest.iter().all(is_prefix).then_some(MacroSyntax::ReturnPrefix)
            }
            _ => body.iter().all(is_prefix).then_some(MacroSyntax::OperandPrefix),
        }
    }

    fn is_type_name(&self, definition: &Expansion, tokens: &[Token]) -> bool {
        match tokens {
            [name] if name.class == Class::Name => {
                let name = &definition.tree.source()[name.span];
                // The parser applies the role only before an operand, where a parameter in parentheses is a type.
                let is_parameter = definition.parameters.iter().flatten().any(|parameter| parameter == name);
                is_parameter
                    || is_spelled_as_type(name)
                    || nature(self.document, name, self.offset, Extent::Project) == Some(Nature::Type)
            }
            [first, ..] if first.class.is_specifier() => true,
            [.., last] => last.class == Class::Star,
            [] => false,
        }
    }
}

/// Returns `None` if a bracket in `tokens`, which end with an `End`, has no partner.
fn split_units<'t>(text: &'t [u8], mut tokens: &'t [Token]) -> Option<Vec<Unit<'t>>> {
    let mut units = Vec::new();
    while let Some(token) = tokens.first().filter(|token| token.class != Class::End) {
        let last_index = token.reach as usize;
        if token.class == Class::Unknown || tokens[last_index].span.is_empty() {
            return None;
        }
        units.push(Unit {
            class: token.class,
            text: &text[token.span],
            content: tokens.get(1..last_index).unwrap_or(&[]),
        });
        tokens = &tokens[last_index + 1..];
    }
    Some(units)
}

fn contains_any(units: &[Unit], classes: &[Class]) -> bool {
    units.iter().any(|unit| classes.contains(&unit.class))
}

/// The syntax of a body that consists of `leading` units and a macro with the syntax `last`.
fn combine_with_last_macro(leading: &[Unit], last: MacroSyntax) -> Option<MacroSyntax> {
    match last {
        MacroSyntax::Heading { is_breakable, accepts_else } => Some(MacroSyntax::Heading {
            is_breakable: is_breakable || has_breakable_heading(leading),
            accepts_else: accepts_else || has_open_if(leading),
        }),
        MacroSyntax::OperandPrefix | MacroSyntax::ReturnPrefix if !leading.is_empty() => None,
        _ => Some(last),
    }
}

fn classify_statements(body: &[Unit]) -> Option<MacroSyntax> {
    let classes: Vec<_> = body.iter().map(|unit| unit.class).collect();
    let heading = MacroSyntax::Heading { is_breakable: has_breakable_heading(body), accepts_else: has_open_if(body) };
    match classes[..] {
        [.., Class::Else] | [.., Class::If | Class::For | Class::Switch, Class::OpenParen] => Some(heading),
        [.., Class::While, Class::OpenParen] => (!ends_do_loop(&classes)).then_some(heading),
        [.., Class::Semicolon] => Some(MacroSyntax::Statement),
        _ => None,
    }
}

fn ends_do_loop(classes: &[Class]) -> bool {
    let count_keyword = |keyword| classes.iter().filter(|&&class| class == keyword).count();
    count_keyword(Class::While) <= count_keyword(Class::Do)
}

fn has_breakable_heading(units: &[Unit]) -> bool {
    contains_any(units, &[Class::For, Class::While, Class::Switch])
}

/// Whether the last `if` of `units` has neither an `else` nor a complete body.
fn has_open_if(units: &[Unit]) -> bool {
    let is_relevant =
        |unit: &&Unit| matches!(unit.class, Class::If | Class::Else | Class::Semicolon | Class::OpenBrace);
    units.iter().rfind(is_relevant).is_some_and(|unit| unit.class == Class::If)
}

fn classify_type_heading(body: &[Unit]) -> Option<MacroSyntax> {
    let last_statement = body.rsplit(|unit| unit.class == Class::Semicolon).next()?;
    if contains_any(last_statement, &[Class::OpenBrace, Class::Star, Class::Assign]) {
        return None;
    }
    let keyword_index =
        last_statement.iter().position(|unit| matches!(unit.class, Class::Struct | Class::Union | Class::Enum))?;
    // In `struct s f(void)`, the structure is the result type of a function.
    let is_function_heading = last_statement[keyword_index..].windows(3).any(|units| {
        matches!([units[0].class, units[1].class, units[2].class], [Class::Name, Class::Name, Class::OpenParen])
    });
    let is_enum = last_statement[keyword_index].class == Class::Enum;
    (!is_function_heading).then_some(if is_enum { MacroSyntax::EnumHeading } else { MacroSyntax::RecordHeading })
}

/// The role of a macro that has either definition. An empty definition fits every role.
fn merge_roles(first: MacroRole, second: MacroRole) -> Option<MacroRole> {
    let syntax = match (first.syntax, second.syntax) {
        _ if first.is_function_like != second.is_function_like => return None,
        (MacroSyntax::Empty, syntax) | (syntax, MacroSyntax::Empty) => syntax,
        (
            MacroSyntax::Heading { is_breakable, accepts_else },
            MacroSyntax::Heading { is_breakable: is_other_breakable, accepts_else: other_accepts_else },
        ) => MacroSyntax::Heading {
            is_breakable: is_breakable && is_other_breakable,
            accepts_else: accepts_else || other_accepts_else,
        },
        (syntax, other) if syntax == other => syntax,
        _ => return None,
    };
    Some(MacroRole { syntax, ..first })
}
