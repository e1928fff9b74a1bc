//! Fortran in XAIF. Specification statements are in the symbol tables, and in no basic block.

use bstr::ByteSlice;
use rwc_matcher::Document;
use rwc_matcher::term::{Kind, Model, NodeId, Term, Terms, Tree};

use crate::plain_copy;
use crate::xaif::{Constant, Description, Operation, Role, Vocabulary};
use rwc_bridges::analysis::scopes::Scopes;
use rwc_bridges::analysis::types::{Code, Typer};
use rwc_bridges::kinds::*;
use rwc_bridges::languages::fortran::Fortran;
use rwc_bridges::languages::fortran::kinds::*;
use rwc_bridges::languages::fortran::symbols::{
    Nature, Types, base, element, enclosing_unit, entity, is_statement_function, keyword_of, nature, rank, result_name,
};

macro_rules! operations {
    ($($own:expr),*; $($($function:literal)|+ $arity:literal $name:literal),*) => {
        &[$($own,)* $($(Operation::function($function, $arity, $name),)+)*]
    };
}

impl Vocabulary for Fortran {
    const OPERATIONS: &[Operation] = operations![
        Operation::operator(POWER, 2, "pow_scal_scal"), Operation::operator(NOT_EQUIVALENT, 2, "xor");
        "sin" | "dsin" 1 "sin_scal", "cos" | "dcos" 1 "cos_scal", "tan" | "dtan" 1 "tan_scal",
        "asin" | "dasin" 1 "arcsin_scal", "acos" | "dacos" 1 "arccos_scal", "atan" | "datan" 1 "arctan_scal",
        "sinh" | "dsinh" 1 "sinh_scal", "cosh" | "dcosh" 1 "cosh_scal", "tanh" | "dtanh" 1 "tanh_scal",
        "exp" | "dexp" 1 "exp_scal", "log" | "dlog" | "alog" 1 "ln_scal", "log10" | "dlog10" | "alog10" 1 "log10",
        "sqrt" | "dsqrt" 1 "sqrt_scal", "abs" | "dabs" | "iabs" | "cabs" 1 "abs_scal",
        "sign" | "dsign" | "isign" 2 "sign_scal_scal", "mod" | "dmod" | "amod" 2 "mod_scal_scal",
        "min" | "dmin1" | "amin1" | "min0" 2 "nc_min_scal_scal", "max" | "dmax1" | "amax1" | "max0" 2 "nc_max_scal_scal",
        "int" | "idint" | "ifix" 1 "int_scal", "nint" | "idnint" 1 "nint_scal", "aimag" | "dimag" 1 "imag_scal",
        "dble" | "real" | "float" | "dfloat" | "sngl" | "dreal" 1 "real_scal",
        "sum" 1 "sum_arr", "minval" 1 "nc_minval", "maxval" 1 "nc_maxval", "size" 1 "size", "len" 1 "len",
        "trim" 1 "trim", "ichar" 1 "ichar"
    ];
    const NAMES_ARE_IMPLICIT: bool = true;
    const PARENTHESES: Option<Kind> = Some(PARENTHESES);
    const SECTION: Option<Kind> = Some(RANGE);

    fn routine(tree: &Tree, node: NodeId) -> Option<(Option<NodeId>, Option<NodeId>)> {
        let children = tree.children(node);
        let name = children.get(AnyProgramUnit::NAME).copied().filter(|&name| tree.kind(name) == Kind::ATOM);
        let is_interface =
            || tree.ancestors(node).nth(1).is_some_and(|unit| keyword_of(tree, unit).ends_with(b"interface"));
        match tree.kind(node) {
            _ if tree.kind(*children.last()?) != Kind::BLOCK => None,
            ROUTINE if !is_interface() => Some((Some(name?), Some(children[ROUTINE::PARAMETERS]))),
            UNIT if matches!(keyword_of(tree, node), b"" | b"program" | b"module procedure") => Some((name, None)),
            _ => None,
        }
    }

    fn specification_len(document: &Document, statements: &[NodeId]) -> usize {
        let (tree, mut len) = (document.tree(), 0);
        let owner = statements.first().and_then(|&first| tree.ancestors(first).nth(1));
        if !owner.is_some_and(|owner| matches!(tree.kind(owner), ROUTINE | UNIT) || keyword_of(tree, owner) == b"block")
        {
            return 0;
        }
        for (index, &statement) in statements.iter().enumerate() {
            match (tree.kind(statement), keyword_of(tree, statement)) {
                (DECLARATION | ATTRIBUTION | USE | UNIT | INCLUDE, _) | (CONSTRUCT, b"enum") => len = index + 1,
                (
                    COMMAND,
                    b"implicit" | b"implicit none" | b"import" | b"include" | b"common" | b"equivalence" | b"namelist"
                    | b"data",
                ) => {
                    len = index + 1;
                }
                (Kind::STATEMENT, _) if is_statement_function(document, statement).unwrap_or(false) => len = index + 1,
                (LABEL | PRAGMA | DIRECTIVE | MACRO_DEFINITION | Kind::STANDALONE | Kind::OPAQUE, _)
                | (COMMAND, b"format" | b"entry") => {}
                _ => break,
            }
        }
        len
    }

    fn is_frame(tree: &Tree, statement: NodeId) -> bool {
        tree.kind(statement) == END || (tree.kind(statement) == COMMAND && keyword_of(tree, statement) == b"contains")
    }

    fn is_harmless(tree: &Tree, statement: NodeId) -> bool {
        let kind = tree.kind(statement);
        matches!(kind, DECLARATION | ATTRIBUTION | USE | UNIT | PRAGMA)
            || (kind == IO && matches!(keyword_of(tree, statement), b"write" | b"print"))
    }

    fn counter(tree: &Tree, node: NodeId) -> Option<[NodeId; 4]> {
        (tree.kind(node) == COUNTED_LOOP).then(|| tree.children(node).first_chunk().copied())?
    }

    fn constant<'a>(document: &Document<'a>, node: NodeId) -> Option<Constant<'a>> {
        let tree = document.tree();
        let text = |token: NodeId| tree.text(token).to_str().ok();
        match tree.kind(node) {
            Kind::INTEGER => {
                text(node).filter(|digits| digits.len() <= 38).map(|digits| Constant::plain("integer", digits))
            }
            LOGICAL => Some(Constant::plain("bool", if tree.text(node).starts_with(b".t") { "true" } else { "false" })),
            STRING => {
                Some(Constant::plain("string", text(node)?.strip_prefix('"')?.strip_suffix('"')?.replace("\"\"", "\"")))
            }
            REAL => {
                let (value, precision) = match text(node)? {
                    double if double.contains('d') => (double.replace('d', "e").into(), "F8"),
                    single => (single.into(), "F4"),
                };
                Some(Constant { of: "real", value, front_end_type: precision.into() })
                    .filter(|real| real.value.parse::<f64>().is_ok())
            }
            KINDED => {
                let [literal, kind] = tree.children(node)[..] else { return None };
                Some(Constant {
                    front_end_type: format!("_{}", text(kind)?).into(),
                    ..Fortran::constant(document, literal)?
                })
            }
            _ => None,
        }
    }

    /// A real number that a tool writes has double precision unless it says otherwise.
    fn literal(Constant { of, value, front_end_type }: &Constant) -> String {
        let kind = if front_end_type.starts_with('_') { &**front_end_type } else { "" };
        let has_exponent = value.contains(['e', 'E']);
        match *of {
            "string" | "char" => format!("'{}'", value.replace('\'', "''")),
            "bool" => format!(".{value}.{kind}"),
            "real" if kind.is_empty() && front_end_type != "F4" && has_exponent => value.replace(['e', 'E'], "d"),
            "real" if kind.is_empty() && front_end_type != "F4" => format!("{value}d0"),
            "real" if !has_exponent && !value.contains('.') => format!("{value}.0{kind}"),
            _ => format!("{value}{kind}"),
        }
    }

    fn describe(document: &Document, name: NodeId) -> Description {
        let (tree, nature) = (document.tree(), nature(document, name, document.tree().text(name)).ok());
        if nature == Some(Nature::Intrinsic) {
            return Description::new(Role::Intrinsic);
        }
        let (declared, call) =
            (Declared::of(document, name), tree.parent(name).filter(|&call| tree.kind(call) == CALL));
        let is_subroutine = call.is_some_and(|call| {
            tree.kind(NodeId(call.0 + 1)) == Kind::STATEMENT && tree.index_in_parent(name) == CALL::CALLEE
        });
        let role = match nature {
            _ if declared.is_result => Role::Variable,
            _ if nature == Some(Nature::Procedure) || is_defined_in_file(document, name) || is_subroutine => {
                return Description::new(Role::Procedure);
            }
            Some(Nature::Constant { .. }) => Role::Constant,
            _ => Role::Variable,
        };
        let Some((of, rank)) = type_and_rank(document, name) else {
            let role = if nature.is_none() { Role::Unknown } else { role };
            return Description { rank: declared.bounds.len(), ..Description::new(role) };
        };
        let bounds = declared.bounds.iter().map(|&bound| match &tree.children(bound)[..] {
            &[lower, upper, _] if tree.kind(bound) == RANGE => Some((integer(tree, lower)?, integer(tree, upper)?)),
            _ => Some((1, integer(tree, bound)?)),
        });
        let (bounds, is_pointer) = (bounds.collect::<Option<_>>().unwrap_or_default(), declared.has(tree, b"pointer"));
        Description { role, of: class(&of), spelling: spelling(document, &of), rank, bounds, is_pointer }
    }

    fn type_text(of: &str, size: Option<u8>) -> Option<String> {
        Some(match (of, size) {
            ("real", None | Some(8)) => "double precision".into(),
            ("complex", None | Some(8)) => "complex(kind(1d0))".into(),
            ("real" | "integer" | "complex", None | Some(4)) => of.into(),
            ("real" | "integer" | "complex", Some(size)) => format!("{of}({size})"),
            ("bool", _) => "logical".into(),
            ("char", _) => "character".into(),
            _ => return None,
        })
    }

    fn declaration(of: &str, name: &str, bounds: &[(i128, i128)]) -> Option<String> {
        let bound =
            |&(lower, upper): &(i128, i128)| if lower == 1 { upper.to_string() } else { format!("{lower}:{upper}") };
        let bounds = bounds.iter().map(bound).collect::<Vec<_>>().join(", ");
        Some(if bounds.is_empty() { format!("{of} :: {name}") } else { format!("{of} :: {name}({bounds})") })
    }

    fn element(terms: &mut Terms, array: Term, subscripts: &[Term]) -> Term {
        terms.exact(CALL, None, &[&[array], subscripts].concat(), Model::Plain)
    }

    fn twin(document: &mut Document, name: NodeId, twin: Term) -> Result<Term, &'static str> {
        let (tree, declared) = (document.tree(), Declared::of(document, name));
        if declared.is_result {
            return Err("the result of a function; make that a subroutine");
        } else if declared.is_initialised || declared.has(tree, b"save") {
            return Err("saved between calls; pass it as an argument, or mark it as not active");
        } else if [&b"pointer"[..], b"target", b"allocatable", b"optional"].iter().any(|word| declared.has(tree, word))
        {
            return Err("a pointer, a target, allocatable or optional");
        }
        let (of, _) = type_and_rank(document, name)
            .filter(|_| declared.is_local)
            .ok_or("not the routine's own; declare it there, or pass it as an argument")?;
        let terms = &mut document.terms;
        let of = of.to_term(terms);
        let by_value = declared.attributes.iter().filter(|&&attribute| keyword_of(tree, attribute) == b"value");
        let attributes: Vec<_> = by_value.map(|&attribute| plain_copy(terms, tree, attribute)).collect();
        let attributes = terms.exact(ATTRIBUTES, None, &attributes, Model::Plain);
        let shaped: Vec<_> =
            [twin].into_iter().chain(declared.bounds.iter().map(|&bound| plain_copy(terms, tree, bound))).collect();
        let entity = if declared.bounds.is_empty() { twin } else { terms.exact(SHAPED, None, &shaped, Model::Plain) };
        Ok(terms.exact(DECLARATION, None, &[of, attributes, entity], Model::Plain))
    }
}

/// What a name has besides its type, gathered from all the statements about it.
#[derive(Default)]
struct Declared {
    bounds: Vec<NodeId>,
    attributes: Vec<NodeId>,
    is_initialised: bool,
    is_result: bool,
    /// It cannot be a name of a module, of a host or of an `associate`.
    is_local: bool,
}

impl Declared {
    fn of(document: &Document, name: NodeId) -> Declared {
        let (tree, scopes, mut declared) = (document.tree(), Scopes::of::<Fortran>(document), Declared::default());
        let found = scopes.resolve(tree, name);
        for one in found.into_iter().flat_map(|found| scopes.declarations_of(tree, found)) {
            match (tree.kind(one.declarer), &tree.children(one.declarer)[..]) {
                (DECLARATION, &[_, attributes, ..]) => declared.attributes.extend(tree.children_reversed(attributes)),
                (ATTRIBUTION, &[attribute, ..]) => declared.attributes.push(attribute),
                _ => {}
            }
            for wrapper in tree.ancestors(one.name).take_while(|&wrapper| wrapper != one.declarer) {
                match tree.kind(wrapper) {
                    SHAPED => declared.bounds = SHAPED::get_bounds(tree, wrapper).into_vec(),
                    kind => declared.is_initialised |= kind == INITIALISED,
                }
            }
        }
        let dimension = declared.attributes.iter().find(|&&attribute| keyword_of(tree, attribute) == b"dimension");
        if let Some(&dimension) = dimension.filter(|_| declared.bounds.is_empty()) {
            declared.bounds = ATTRIBUTE::get_arguments(tree, dimension).into_vec();
        }
        let unit = enclosing_unit(document, name);
        let result = (tree.kind(unit) == ROUTINE).then(|| result_name(tree, unit)).flatten();
        declared.is_result =
            result.is_some_and(|result| tree.text(result) == tree.text(name)) && tree.parent(name) != Some(unit);
        declared.is_local = match found {
            Some(found) => !matches!(tree.kind(found.declarer), USE | ONLY | Kind::BLOCK),
            None => {
                let has_host = Fortran::routine(tree, enclosing_unit(document, unit)).is_some();
                !has_host && matches!(entity(document, name, tree.text(name)), Ok(None))
            }
        };
        declared
    }

    fn has(&self, tree: &Tree, keyword: &[u8]) -> bool {
        self.attributes.iter().any(|&attribute| keyword_of(tree, attribute) == keyword)
    }
}

/// For an array, the type is that of its elements.
fn type_and_rank(document: &Document, name: NodeId) -> Option<(Code, usize)> {
    let typer = Typer::<Types>::new(document);
    typer.type_of(&typer.source(name)).ok().map(|of| (element(&of), rank(&of)))
}

fn class(of: &Code) -> &'static str {
    match &*base(of).text {
        b"integer" | b"byte" => "integer",
        b"real" | b"double precision" => "real",
        b"complex" | b"double complex" => "complex",
        b"logical" => "bool",
        b"character" => "string",
        _ => "opaque",
    }
}

fn spelling(document: &Document, of: &Code) -> String {
    if of.kind == PRIMITIVE {
        return of.text.to_str_lossy().into_owned();
    }
    let mut scratch = Document::new(document.path, document.syntax, document.tree());
    let term = of.to_term(&mut scratch.terms);
    String::from_utf8(rwc_bridges::print::format_terms(&Fortran::default(), &mut scratch, &[term]))
        .ok()
        .filter(|text| !text.contains(char::is_control))
        .unwrap_or_default()
}

fn integer(tree: &Tree, node: NodeId) -> Option<i128> {
    match tree.kind(node) {
        Kind::INTEGER => tree.text(node).to_str().ok()?.parse::<i64>().ok().map(i128::from),
        NEGATE if tree.size(node) == 2 => integer(tree, NodeId(node.0 - 1)).map(|magnitude| -magnitude),
        _ => None,
    }
}

/// Whether the name is that of an external routine or a unit in the same file.
fn is_defined_in_file(document: &Document, name: NodeId) -> bool {
    let (tree, scopes) = (document.tree(), Scopes::of::<Fortran>(document));
    scopes.resolve(tree, name).is_some_and(|declaration| matches!(tree.kind(declaration.declarer), ROUTINE | UNIT))
}
