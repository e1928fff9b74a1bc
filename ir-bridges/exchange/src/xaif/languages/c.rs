//! C in XAIF. A pointer is an array of unknown size, `*p` is `p[0]`, and `x += y` is `x = x + y`.

use bstr::ByteSlice;
use rwc_matcher::Document;
use rwc_matcher::term::{Kind, Model, NodeId, Term, Terms, Tree};

use crate::plain_copy;
use crate::xaif::{Constant, Description, Operation, Role, Update, Vocabulary};
use rwc_bridges::analysis::scopes::{Namespace, Scopes};
use rwc_bridges::analysis::types::{Class, Code, Typer, unqualified};
use rwc_bridges::languages::c_family::kinds::*;
use rwc_bridges::languages::c_family::{C, Types};

/// Each function with its `float` and `long double` forms.
macro_rules! operations {
    ($($own:expr),*; $($function:literal $arity:literal $name:literal),*) => {
        &[$($own,)* $(
            Operation::function($function, $arity, $name),
            Operation::function(concat!($function, "f"), $arity, $name),
            Operation::function(concat!($function, "l"), $arity, $name),
        )*]
    };
}

impl Vocabulary for C {
    const OPERATIONS: &[Operation] = operations![
        Operation::operator(REMAINDER, 2, "mod_scal_scal");
        "sin" 1 "sin_scal", "cos" 1 "cos_scal", "tan" 1 "tan_scal", "asin" 1 "arcsin_scal", "acos" 1 "arccos_scal",
        "atan" 1 "arctan_scal", "sinh" 1 "sinh_scal", "cosh" 1 "cosh_scal", "tanh" 1 "tanh_scal", "exp" 1 "exp_scal",
        "log" 1 "ln_scal", "log10" 1 "log10", "sqrt" 1 "sqrt_scal", "pow" 2 "pow_scal_scal", "fabs" 1 "abs_scal",
        "fmod" 2 "mod_scal_scal", "copysign" 2 "sign_scal_scal", "lround" 1 "nint_scal",
        "fmin" 2 "nc_min_scal_scal", "fmax" 2 "nc_max_scal_scal"
    ];
    const LIBRARY: Option<&str> = Some("#include <math.h>");
    const NAMES_ARE_IMPLICIT: bool = false;

    fn routine(tree: &Tree, node: NodeId) -> Option<(Option<NodeId>, Option<NodeId>)> {
        let (ROUTINE, &[_, _, name, parameters, body]) = (tree.kind(node), &tree.children(node)[..]) else {
            return None;
        };
        (tree.kind(body) == Kind::BLOCK && tree.kind(name) == Kind::ATOM).then_some((Some(name), Some(parameters)))
    }

    fn is_harmless(tree: &Tree, statement: NodeId) -> bool {
        let first = NodeId(*tree.extent(statement).start());
        match tree.kind(statement) {
            VARIABLE => tree.kind(NodeId(statement.0 - 1)) == Kind::NONE,
            Kind::STATEMENT
                if tree.kind(first) == Kind::ATOM && matches!(tree.text(first), b"printf" | b"fprintf" | b"assert") =>
            {
                !tree.subtree(statement).any(|part| tree.kind(part) == ASSIGN || C::update(tree, part).is_some())
            }
            kind => kind == PRAGMA,
        }
    }

    fn update(tree: &Tree, node: NodeId) -> Option<Update> {
        let children = tree.children(node);
        let operator = match (tree.kind(node), &children[..]) {
            (ADD_ASSIGN | PRE_INCREMENT | POST_INCREMENT, _) => ADD,
            (SUBTRACT_ASSIGN | PRE_DECREMENT | POST_DECREMENT, _) => SUBTRACT,
            (MULTIPLY_ASSIGN, _) => MULTIPLY,
            (DIVIDE_ASSIGN, _) => DIVIDE,
            (REMAINDER_ASSIGN, _) => REMAINDER,
            // A `static` variable gets its value only once.
            (VARIABLE, &[specifiers, of, name, value]) if tree.size(specifiers) == 1 && tree.kind(of) != ARRAY => {
                return Some(Update { target: name, operator: None, value: Some(value) });
            }
            _ => return None,
        };
        Some(Update {
            target: children[AnyUpdate::TARGET],
            operator: Some(operator),
            value: children.get(AnyUpdate::VALUE).copied(),
        })
    }

    fn constant<'a>(document: &Document<'a>, node: NodeId) -> Option<Constant<'a>> {
        let (tree, kind) = (document.tree(), document.tree().kind(node));
        let text =
            matches!(kind, Kind::INTEGER | REAL | STRING | CHARACTER).then(|| tree.text(node).to_str().ok())??;
        let between = |quote: char| text.strip_prefix(quote)?.strip_suffix(quote);
        match kind {
            STRING => Some(Constant::plain("string", between('"')?)),
            CHARACTER => Some(Constant::plain("char", between('\'')?)),
            REAL => {
                let digits = text.trim_end_matches(['f', 'F', 'l', 'L']);
                let precision = match &text[digits.len()..] {
                    "" => "F8",
                    "f" | "F" => "F4",
                    _ => "F16",
                };
                digits.parse::<f64>().is_ok().then(|| Constant {
                    of: "real",
                    value: digits.into(),
                    front_end_type: precision.into(),
                })
            }
            _ => {
                let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
                let is_decimal =
                    digits.bytes().all(|byte| byte.is_ascii_digit()) && (digits.len() == 1 || !digits.starts_with('0'));
                // A larger one has another type in decimal than in other bases.
                let small = || i32::try_from(document.syntax.integer_value(text.as_bytes())?).ok();
                let value = if is_decimal && digits.len() <= 20 { digits.into() } else { small()?.to_string().into() };
                let suffix = if digits == text { "".into() } else { format!("_{}", &text[digits.len()..]).into() };
                Some(Constant { of: "integer", value, front_end_type: suffix })
            }
        }
    }

    fn literal(Constant { of, value, front_end_type }: &Constant) -> String {
        match (*of, &**front_end_type) {
            ("string", _) => format!("\"{value}\""),
            ("char", _) => format!("'{value}'"),
            ("bool", _) => u8::from(value == "true").to_string(),
            ("real", precision) => {
                let point = if value.contains(['.', 'e', 'E']) { "" } else { ".0" };
                let suffix = [("F4", "f"), ("F16", "L")].into_iter().find(|&(known, _)| known == precision);
                format!("{value}{point}{}", suffix.map_or("", |(_, suffix)| suffix))
            }
            (_, suffix) => format!("{value}{}", suffix.strip_prefix('_').unwrap_or_default()),
        }
    }

    fn describe(document: &Document, name: NodeId) -> Description {
        let (tree, scopes) = (document.tree(), Scopes::of::<C>(document));
        let declaration = scopes.resolve(tree, name).filter(|found| found.namespace == Namespace::Ordinary);
        let is_in_library =
            || C::OPERATIONS.iter().any(|known| known.function_name().map(str::as_bytes) == Some(tree.text(name)));
        let Some(declaration) = declaration else {
            let is_called = tree
                .parent(name)
                .is_some_and(|call| tree.kind(call) == CALL && tree.index_in_parent(name) == CALL::CALLEE);
            let is_intrinsic = is_called && scopes.resolve(tree, name).is_none() && is_in_library();
            return Description::new(if is_intrinsic { Role::Intrinsic } else { Role::Unknown });
        };
        let is_defined =
            || scopes.declarations_of(tree, declaration).any(|one| C::routine(tree, one.declarer).is_some());
        match tree.kind(declaration.declarer) {
            ROUTINE if is_in_library() && !is_defined() => Description::new(Role::Intrinsic),
            ROUTINE => Description::new(Role::Procedure),
            ENUMERATOR => Description { of: "integer", ..Description::new(Role::Constant) },
            _ => {
                // A K&R definition gives the type in a later declaration.
                let typed = scopes
                    .declarations_of(tree, declaration)
                    .filter_map(|one| AnyDeclarer::get_declared_type(tree, one.declarer));
                let typer = Typer::new(document);
                let of = typed.filter(|&of| tree.kind(of) != Kind::NONE).map(|of| typer.source(of)).next();
                of.map_or(Description::new(Role::Variable), |of| variable(&typer, of))
            }
        }
    }

    fn type_text(of: &str, size: Option<u8>) -> Option<String> {
        let text = match (of, size) {
            ("real", Some(4)) => "float",
            ("real", None | Some(8)) => "double",
            ("real", _) => "long double",
            ("integer", Some(8)) => "long long",
            ("integer" | "bool", _) => "int",
            ("complex", Some(4)) => "float _Complex",
            ("complex", _) => "double _Complex",
            ("char", _) => "char",
            _ => return None,
        };
        Some(text.into())
    }

    fn declaration(of: &str, name: &str, bounds: &[(i128, i128)]) -> Option<String> {
        let sizes = bounds.iter().map(|&(lower, upper)| (lower == 0).then(|| format!("[{}]", upper.saturating_add(1))));
        Some(format!("{of} {name}{};", sizes.collect::<Option<String>>()?))
    }

    fn element(terms: &mut Terms, array: Term, subscripts: &[Term]) -> Term {
        subscripts.iter().fold(array, |array, &index| terms.exact(INDEX, None, &[array, index], Model::Plain))
    }

    fn twin(document: &mut Document, name: NodeId, twin: Term) -> Result<Term, &'static str> {
        let (tree, terms) = (document.tree(), &mut document.terms);
        let declarer = tree.parent(name).unwrap_or(name);
        let (kind, &[specifiers, of, ..]) = (tree.kind(declarer), &tree.children(declarer)[..]) else {
            return Err("not declared with a type");
        };
        let is_lasting = |word| tree.kind(word) == WORD && matches!(tree.text(word), b"static" | b"extern");
        if tree.kind(of) == Kind::NONE {
            return Err("a parameter in the style of K&R; write a prototype");
        } else if tree.subtree(specifiers).any(is_lasting) {
            return Err("static; pass it as an argument");
        } else if kind == VARIABLE && tree.subtree(of).any(|part| tree.kind(part) == POINTER) {
            return Err("a local pointer; use the array that it points to");
        }
        let of = plain_copy(terms, tree, of);
        let of = without_qualifiers(terms, of);
        let [specifiers, value] = [SPECIFIERS, Kind::NONE].map(|kind| terms.exact(kind, None, &[], Model::Plain));
        let parts = [specifiers, of, twin, value];
        Ok(terms.exact(kind, None, if kind == PARAMETER { &parts[..3] } else { &parts }, Model::Plain))
    }
}

fn variable(typer: &Typer<Types>, mut of: Code) -> Description {
    let (mut description, mut sizes) = (Description::new(Role::Variable), Vec::new());
    let resolved = |of: &Code| match of.kind {
        Kind::ATOM | QUALIFIED => {
            typer.resolved(of).ok().filter(|all| all.len() == 1).map(|all| unqualified(&all[0]).0)
        }
        _ => Some(of.clone()),
    };
    while let Some(bare) = resolved(&of).filter(|_| sizes.len() <= u8::MAX.into()) {
        match bare.kind {
            POINTER | ARRAY => {
                let size = Some(bare.child(ARRAY::SIZE)).filter(|size| size.kind == Kind::INTEGER);
                sizes.push(size.and_then(|size| typer.document.syntax.integer_value(&size.text)));
                description.is_pointer |= bare.kind == POINTER;
                of = bare.child(AnyDerivedType::INNER);
                continue;
            }
            ENUM => description.of = "integer",
            PRIMITIVE => {
                description.spelling = bare.text.to_str_lossy().into_owned();
                description.of = match typer.class(&bare) {
                    _ if bare.text.contains_str("omplex") => "complex",
                    _ if bare.text.ends_with(b"char") => "char",
                    Ok(Class::Integer) => "integer",
                    Ok(Class::Floating) => "real",
                    _ => "opaque",
                };
            }
            _ => {}
        }
        break;
    }
    description.rank = sizes.len();
    description.bounds = sizes.into_iter().map(|size| Some((0, size? - 1))).collect::<Option<_>>().unwrap_or_default();
    description
}

/// A derivative is written to even where its variable is `const`.
fn without_qualifiers(terms: &mut Terms, of: Term) -> Term {
    let mut children = terms.children(of);
    match terms.kind(of) {
        QUALIFIED => without_qualifiers(terms, children[QUALIFIED::OF]),
        POINTER | ARRAY => {
            children[AnyDerivedType::INNER] =
                rwc_matcher::ensure_sufficient_stack(|| without_qualifiers(terms, children[AnyDerivedType::INNER]));
            terms.with_children(of, &children)
        }
        _ => of,
    }
}
