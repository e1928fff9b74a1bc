//! The IR's own kinds, and the shared ones that it uses.
//!
//! Where the IR writes a name before its type, the kind is its own, so that children lie in the order of the source.
//! The head of `ref<T>` or `int<4>` is a `tag`, and a name that `alias` gives is an identifier.

use rwc_matcher::term::{Kind, Signature};

pub use crate::kinds::{
    ADD, ARROW, ASSIGN, AnyRecord, BIT_AND, BIT_OR, BIT_XOR, BRANCH, BREAK, CALL, CASE, CAST, CHARACTER, CONDITIONAL,
    CONTINUE, DEFAULT, DEREFERENCE, DIVIDE, ELEMENTS, EMPTY, EQUAL, FIELD, GREATER, GREATER_EQUAL, INDEX, LESS,
    LESS_EQUAL, LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR, MEMBER, MEMBERS, MULTIPLY, NEGATE, NOT_EQUAL, PARAMETERS,
    PRIMITIVE, REAL, REMAINDER, RETURN, ROUTINE, SHIFT_LEFT, SHIFT_RIGHT, SPAWN, SPECIFIERS, STRING, STRUCT, SUBTRACT,
    SWITCH, SYNC, TAG, UNION, VARIABLE, WHILE_LOOP,
};
use crate::kinds::{declare_kinds, first, shared};
use crate::slots::declare_slot_groups;

pub fn signature() -> Signature {
    #[rustfmt::skip]
    let common = shared(&[
        ADD, ARROW, ASSIGN, BIT_AND, BIT_OR, BIT_XOR, BRANCH, BREAK, CALL, CASE, CAST, CHARACTER, CONDITIONAL, CONTINUE,
        DEFAULT, DEREFERENCE, DIVIDE, ELEMENTS, EMPTY, EQUAL, FIELD, GREATER, GREATER_EQUAL, INDEX, LESS, LESS_EQUAL,
        LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR, MEMBER, MEMBERS, MULTIPLY, NEGATE, NOT_EQUAL, PARAMETERS, PRIMITIVE, REAL,
        REMAINDER, RETURN, ROUTINE, SHIFT_LEFT, SHIFT_RIGHT, SPAWN, SPECIFIERS, STRING, STRUCT, SUBTRACT, SWITCH, SYNC,
        TAG, UNION, VARIABLE, WHILE_LOOP,
    ]);
    Signature::new(common.chain(ALL.iter().cloned()))
}

declare_kinds! { first::IR;
    /// `true` or `false`.
    BOOLEAN "boolean": Expression () token Other;
    /// `lit("name" : T)`, or `lit("name")` for an identifier.
    LITERAL "literal": Expression (spelling: Expression, of?: Type);
    /// `type_lit(T)`, of a type or a number.
    TYPE_LITERAL "type_literal": Expression (of: Any);
    /// `x.as(T)`
    CONVERSION "conversion": Expression (operand: Expression, of: Type);
    /// The argument `x : T`.
    TYPED_ARGUMENT "typed_argument": Expression (value: Expression, of: Type);
    /// `(a, b)`
    TUPLE "tuple": Expression (; elements: Expression);
    /// `<T>{ a, b }`
    CONSTRUCT "construct": Expression (of: Type; values: Expression);
    /// `<T>(target){ a, b }`, which initializes the memory that `target` refers to.
    CONSTRUCT_AT "construct_at": Expression (of: Type, target: Expression; values: Expression);
    /// `(x : T) -> R { … }`
    LAMBDA "lambda": Expression (parameters: Part, result: Type, body: Body);
    /// `function (x : T) -> R { … }`, whose parameters are references.
    FUNCTION "function": Expression (parameters: Part, result: Type, body: Body);
    /// `(x : T) => e`
    CLOSURE "closure": Expression (parameters: Part, value: Expression);
    /// `(x : T) => { … }`
    BLOCK_CLOSURE "block_closure": Expression (parameters: Part, body: Body);
    /// `let x = e in e`
    LET_IN "let_in": Expression (name: Name(Kind::ATOM), value: Expression, within: Expression);
    /// `job { … }`
    JOB_BLOCK "job_block": Expression (body: Body);
    /// `job[] => f()`
    JOB "job": Expression (work: Expression);
    /// `job[least ...] => f()`
    JOB_FROM "job_from": Expression (least: Expression, work: Expression);
    /// `job[least .. most : multiple] => f()`
    JOB_BETWEEN "job_between": Expression (least: Expression, most: Expression, multiple?: Expression, work: Expression);
    /// `sync g`, which waits for one group.
    SYNC_GROUP "sync_group": Expression (group: Expression);

    /// `using "ext";`
    USING "using": Statement (; extensions: Expression);
    /// `alias N = T;`
    ALIAS "alias": Statement (name: Type, of: Type);
    /// `decl f : T;`
    DECLARATION "declaration": Statement (name: Name(Kind::ATOM), of: Type);
    /// `def f = (x : T) -> R { … };`
    DEFINITION "definition": Statement (name: Name(Kind::ATOM), value: Expression);
    /// `def struct N { … };`
    TYPE_DEFINITION "type_definition": Statement (of: Type);
    /// `f : T;` in a structure or union.
    TYPED_FIELD "typed_field": Statement (field: Name(FIELD), of: Type);
    /// `auto x = e;`
    AUTO_VARIABLE "auto_variable": Statement (name: Name(Kind::ATOM), value: Expression);
    /// `let x = e;`, which names the expression and not its value.
    LET_BINDING "let_binding": Statement (name: Name(Kind::ATOM), value: Expression);
    /// `for (T i = from .. to : step) { … }`. It stops before `to`.
    RANGE_LOOP "range_loop": Statement
        (of: Type, variable: Name(Kind::ATOM), from: Expression, to: Expression, step?: Expression, body: Body);

    /// The parameter `x : T`.
    TYPED_NAME "typed_name": Part (name: Name(Kind::ATOM), of: Type);

    /// A type with arguments: `ref<T>`, `int<4>`, `array<T, 3>`.
    INSTANCE "instance": Type (head: Name(TAG); arguments: Any);
    /// `'a`
    TYPE_VARIABLE "type_variable": Type () token Other;
    /// `'a<T>`
    GENERIC_TYPE_VARIABLE "generic_type_variable": Type (head: Type; arguments: Any);
    /// `#n`, the value of a variable as the argument of a type.
    SIZE_VARIABLE "size_variable": Type (name: Name(Kind::ATOM));
    /// `^name`, which refers to the enclosing structure or union.
    TAG_REFERENCE "tag_reference": Type (tag: Name(TAG));
    /// `(A, B)`
    TUPLE_TYPE "tuple_type": Type (; elements: Type);
    /// `(A, B) -> R`
    LAMBDA_TYPE "lambda_type": Type (parameters: Type, result: Type);
    /// `(A, B) => R`
    CLOSURE_TYPE "closure_type": Type (parameters: Type, result: Type);
}

declare_slot_groups! {
    /// A `let` statement or a `let` expression.
    AnyLetBinding {
        name: [LET_BINDING::NAME, LET_IN::NAME],
        value: [LET_BINDING::VALUE, LET_IN::VALUE],
    }
    /// A lambda, a function or a closure.
    AnyFunction {
        parameters: [LAMBDA::PARAMETERS, FUNCTION::PARAMETERS, CLOSURE::PARAMETERS, BLOCK_CLOSURE::PARAMETERS],
    }
    /// The type of a lambda or a closure.
    AnyFunctionType {
        result: [LAMBDA_TYPE::RESULT, CLOSURE_TYPE::RESULT],
    }
}
