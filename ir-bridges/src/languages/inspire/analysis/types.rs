//! What the IR adds to the analysis of types. Every name has the type that it is declared with, and nothing converts
//! by itself: a variable of type `ref<T>` is no `T` until it is dereferenced.

use rwc_matcher::builtin::Reach;
use rwc_matcher::term::{Kind, NodeId};

use crate::analysis::scopes::Scopes;
use crate::analysis::types::{self, Class, Code, Known, Typing, unknown};
use crate::languages::inspire::Ir;
use crate::languages::inspire::kinds::*;

type Typer<'t, 'a> = types::Typer<'t, 'a, Types>;

#[derive(Default)]
pub struct Types;

impl Typing for Types {
    const REACH: Reach = Reach::File;

    fn own_type(typer: &Typer, expression: &Code) -> Option<Known<Code>> {
        let get_child = |index| expression.child(index);
        let signature = |kind, result| {
            let parameter_list = get_child(AnyFunction::PARAMETERS);
            let parameters = parameter_list.children.iter().map(|parameter| parameter.child(TYPED_NAME::OF));
            Code::new(kind, [Code::new(TUPLE_TYPE, parameters), result])
        };
        Some(match expression.kind {
            Kind::ATOM => name_type(typer, expression),
            Kind::INTEGER => {
                let has = |letter| expression.text.contains(&letter);
                let bytes = if expression.text.ends_with(b"ll") {
                    16
                } else if has(b'l') {
                    8
                } else {
                    4
                };
                Ok(sized(if has(b'u') { "uint" } else { "int" }, bytes))
            }
            REAL => Ok(sized("real", if expression.text.ends_with(b"f") { 4 } else { 8 })),
            BOOLEAN => Ok(Code::token(PRIMITIVE, "bool")),
            CHARACTER => Ok(Code::token(PRIMITIVE, "char")),
            CONVERSION => Ok(get_child(CONVERSION::OF)),
            TYPED_ARGUMENT => typer.type_of(&get_child(TYPED_ARGUMENT::VALUE)),
            CONSTRUCT_AT => Ok(get_child(CONSTRUCT_AT::OF)),
            BLOCK_CLOSURE => unknown("the result type of a closure with a block is not inferred"),
            LITERAL if get_child(LITERAL::OF).kind == Kind::NONE => Ok(Code::token(Kind::ATOM, "identifier")),
            LITERAL => Ok(get_child(LITERAL::OF)),
            LET_IN => typer.type_of(&get_child(LET_IN::WITHIN)),
            TUPLE => expression
                .children
                .iter()
                .map(|one| typer.type_of(one))
                .collect::<Known<Vec<_>>>()
                .map(|all| Code::new(TUPLE_TYPE, all)),
            LAMBDA => Ok(signature(LAMBDA_TYPE, get_child(LAMBDA::RESULT))),
            CLOSURE => typer.type_of(&get_child(CLOSURE::VALUE)).map(|result| signature(CLOSURE_TYPE, result)),
            ASSIGN | SYNC_GROUP => Ok(Code::token(PRIMITIVE, "unit")),
            CALL => derived(typer, &get_child(CALL::CALLEE), |callee| {
                let is_plain = |result: &Code| result.descendants().all(|part| part.kind != TYPE_VARIABLE);
                Some(callee.child(AnyFunctionType::RESULT))
                    .filter(|result| matches!(callee.kind, LAMBDA_TYPE | CLOSURE_TYPE) && is_plain(result))
            }),
            DEREFERENCE => {
                derived(typer, &get_child(DEREFERENCE::OPERAND), |of| argument(of, "ref").or(argument(of, "ptr")))
            }
            INDEX => part_type(typer, &get_child(INDEX::ARRAY), |whole| argument(whole, "array")),
            MEMBER => part_type(typer, &get_child(MEMBER::OBJECT), |whole| {
                Types::member(typer, whole, &get_child(MEMBER::FIELD)).ok()
            }),
            ARROW | SPAWN | CONSTRUCT | STRING => unknown("the IR's library gives its type"),
            _ => return None,
        })
    }

    fn operation(typer: &Typer, operation: &Code) -> Known<Code> {
        let operands = match operation.kind {
            kind if kind == LOGICAL_NOT || (EQUAL..=LOGICAL_OR).contains(&kind) => {
                return Ok(Code::token(PRIMITIVE, "bool"));
            }
            SHIFT_LEFT | SHIFT_RIGHT => &operation.children[..1],
            CONDITIONAL => &operation.children[CONDITIONAL::YES..],
            _ => &operation.children[..],
        };
        let values = operands.iter().map(|operand| {
            let declared = typer.type_of(operand)?;
            typer.whatever(&declared, |resolved| Ok(argument(resolved, "ref").unwrap_or_else(|| declared.clone())))
        });
        let values = values.collect::<Known<Vec<_>>>()?;
        typer.agreed(operation, values.iter().cloned().map(Ok)).or_else(|_| {
            // Of two sizes of one sort of number, the larger wins.
            let resolved =
                values.iter().map(|value| typer.whatever(value, |one| Ok(one.clone()))).collect::<Known<Vec<_>>>()?;
            let is_like = |one: &Code| {
                Types::class(one) != Class::Other && one.child(INSTANCE::HEAD) == resolved[0].child(INSTANCE::HEAD)
            };
            let widest = resolved.iter().max_by_key(|one| {
                (one.child(INSTANCE::ARGUMENTS_START).text.len(), one.child(INSTANCE::ARGUMENTS_START).text.clone())
            });
            widest
                .filter(|_| resolved.iter().all(is_like))
                .cloned()
                .map_or_else(|| unknown("its operands have different types"), Ok)
        })
    }

    fn member(_: &Typer, record: &Code, field: &Code) -> Known<Code> {
        let members = record.child(AnyRecord::MEMBERS);
        let found = match record.kind {
            TUPLE_TYPE => str::from_utf8(&field.text)
                .ok()
                .and_then(|index| record.children.get(index.parse::<usize>().ok()?).cloned()),
            _ => members
                .children
                .iter()
                .find(|member| member.child(TYPED_FIELD::FIELD).text == field.text)
                .map(|member| member.child(TYPED_FIELD::OF)),
        };
        found.map_or_else(|| unknown(format!("no member {field} was found in {record}")), Ok)
    }

    fn aliased(typer: &Typer, alias: &Code) -> Known<Vec<Code>> {
        let tree = typer.document.tree();
        let meaning = |item: NodeId| match tree.kind(item) {
            ALIAS => {
                Some(typer.source(item)).filter(|one| one.child(ALIAS::NAME) == *alias).map(|one| one.child(ALIAS::OF))
            }
            TYPE_DEFINITION => Some(typer.source(item).child(TYPE_DEFINITION::OF))
                .filter(|one| one.child(AnyRecord::TAG).text == alias.text),
            _ => None,
        };
        Ok(Vec::from_iter(
            (alias.kind == Kind::ATOM).then(|| tree.children_reversed(tree.root()).find_map(meaning)).flatten(),
        ))
    }

    fn class(resolved: &Code) -> Class {
        match (resolved.kind, &*resolved.child(INSTANCE::HEAD).text) {
            (INSTANCE, b"int" | b"uint") => Class::Integer,
            (INSTANCE, b"real") => Class::Floating,
            (INSTANCE, b"ptr") => Class::Pointer,
            _ => Class::Other,
        }
    }

    fn is_declared(typer: &Typer, name: &Code) -> Known<bool> {
        Ok(declarer(typer, name).is_some())
    }
}

fn declarer(typer: &Typer, name: &Code) -> Option<NodeId> {
    Some(Scopes::of::<Ir>(typer.document).identifier(typer.document.tree(), &name.text, name.site()?)?.declarer)
}

fn name_type(typer: &Typer, name: &Code) -> Known<Code> {
    let Some(node) = declarer(typer, name) else { return unknown(format!("no declaration of {name} was found")) };
    let (tree, part) = (typer.document.tree(), |index| typer.source(typer.document.tree().children(node)[index]));
    match tree.kind(node) {
        RANGE_LOOP => Ok(part(0)),
        VARIABLE | DECLARATION | TYPED_NAME => Ok(part(1)),
        AUTO_VARIABLE | LET_BINDING | LET_IN | DEFINITION => typer.unfolding(name, || typer.type_of(&part(1))),
        _ => unknown(format!("{name} is no value")),
    }
}

fn derived(typer: &Typer, operand: &Code, derive: impl Fn(&Code) -> Option<Code>) -> Known<Code> {
    let declared = typer.type_of(operand)?;
    typer.whatever(&declared, |resolved| {
        derive(resolved).map_or_else(|| unknown(format!("{declared} cannot be used so")), Ok)
    })
}

/// A part of a reference is a reference to that part.
fn part_type(typer: &Typer, whole: &Code, part: impl Fn(&Code) -> Option<Code>) -> Known<Code> {
    derived(typer, whole, |whole| match argument(whole, "ref") {
        Some(target) => Some(
            whole.with_child(INSTANCE::ARGUMENTS_START, part(&typer.whatever(&target, |one| Ok(one.clone())).ok()?)?),
        ),
        None => part(whole),
    })
}

/// The `T` of `head<T, …>`.
fn argument(of: &Code, head: &str) -> Option<Code> {
    (of.kind == INSTANCE && of.child(INSTANCE::HEAD).is(TAG, head)).then(|| of.child(INSTANCE::ARGUMENTS_START))
}

fn sized(head: &str, bytes: u8) -> Code {
    Code::new(INSTANCE, [Code::token(TAG, head), Code::token(Kind::INTEGER, bytes.to_string())])
}
