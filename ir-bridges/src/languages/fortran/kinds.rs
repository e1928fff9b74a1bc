//! Fortran's own kinds, and the shared ones that it uses.
//!
//! What the language lets one write or leave out without a change of meaning is spelling, not a child: `::`, a
//! construct's name, the label in a `do` statement, the brackets of an array constructor.

use rwc_matcher::term::{Flags, Kind, Signature};

use crate::kinds::{self as shared, ASSIGN, FIELD, ROUTINE, TAG, TARGET, WORD, declare_kinds, first};
use crate::slots::declare_slot_groups;

/// A loop that ends at a label, which its `do` statement names.
pub const LABELLED: Flags = Flags::from_bits_retain(1 << 8);
/// A construct that starts with its name and a colon.
pub const NAMED: Flags = Flags::from_bits_retain(1 << 9);

pub fn signature() -> Signature {
    use shared::*;
    #[rustfmt::skip]
    let common = [
        REAL, STRING, FIELD, TAG, TARGET, WORD, CALL, MEMBER, CONDITIONAL, ELEMENTS, NEGATE, POSITIVE, LOGICAL_NOT, ADD,
        SUBTRACT, MULTIPLY, DIVIDE, EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, GREATER, GREATER_EQUAL, LOGICAL_AND, LOGICAL_OR,
        ASSIGN, BRANCH, WHILE_LOOP, SWITCH, CASE, DEFAULT, LABEL, GOTO, BREAK, CONTINUE, RETURN, EMPTY, PRAGMA, INCLUDE, DIRECTIVE, MACRO_DEFINITION, MACRO_PARAMETERS, ROUTINE, PARAMETERS,
        SPECIFIERS, PRIMITIVE,
    ];
    Signature::new(
        shared(&common).chain(shared(&PLACEMENTS)).chain(self::ALL.iter().cloned()).chain(rwc_matcher::pragma::kinds()),
    )
}

pub fn is_loop(kind: Kind) -> bool {
    matches!(kind, COUNTED_LOOP | shared::WHILE_LOOP | ENDLESS_LOOP | CONCURRENT_LOOP)
}

/// Whether the kind is of a statement that has a body, and is no unit.
pub fn is_construct(kind: Kind) -> bool {
    is_loop(kind) || matches!(kind, shared::BRANCH | shared::SWITCH | CONSTRUCT)
}

declare_kinds! { first::FORTRAN;
    /// `.true.` or `.false.`.
    LOGICAL "logical": Expression () token Other;
    /// A binary, octal or hexadecimal literal: `z'ff'`.
    BITS "bits": Expression () token Other;
    /// A Hollerith constant: `4Htext`.
    HOLLERITH "hollerith": Expression () token Other;
    /// A literal with a kind: `1.0_dp`.
    KINDED "kinded": Expression (literal: Expression, kind: Expression);
    /// A string with a kind: `ucs4_"text"`.
    KINDED_STRING "kinded_string": Expression (kind: Expression, literal: Expression);
    /// A complex literal: `(1.0, 0.0)`.
    COMPLEX "complex": Expression (real: Expression, imaginary: Expression);
    /// Parentheses, which fix the order of evaluation.
    PARENTHESES "parentheses": Expression (inner: Expression);
    /// `**`.
    POWER "power": Expression (left: Expression, right: Expression);
    /// `//`.
    CONCATENATE "concatenate": Expression (left: Expression, right: Expression);
    /// `.eqv.`.
    EQUIVALENT "equivalent": Expression (left: Expression, right: Expression);
    /// `.neqv.`.
    NOT_EQUIVALENT "not_equivalent": Expression (left: Expression, right: Expression);
    /// A binary operator that the program defines: `a .cross. b`.
    DEFINED_BINARY "defined_binary": Expression (left: Expression, operator: Part, right: Expression);
    /// A unary operator that the program defines: `.inverse. a`.
    DEFINED_UNARY "defined_unary": Expression (operator: Part, operand: Expression);
    /// A defined operator, or the name of a generic interface such as `operator(+)`.
    OPERATOR "operator": Part () token Other;
    /// A coarray on another image: `a[2]`.
    COINDEXED "coindexed": Expression (object: Expression; cosubscripts: Expression);
    /// A pointer assignment: `p => x`.
    POINTER_ASSIGN "pointer_assign": Expression (pointer: Expression, target: Expression);

    /// A section, bounds or a range of cases or letters: `1:n:2`.
    RANGE "range": Part (low?: Expression, high?: Expression, stride?: Expression);
    /// `*` as a unit, format, bound, length or dummy argument.
    STAR "star": Part ();
    /// An argument with its name: `dim=1`.
    KEYWORD "keyword": Part (name: Name(FIELD), value: Any);
    /// A label as an argument: `*10`.
    ALTERNATE_RETURN "alternate_return": Part (target: Name(TARGET));
    /// An array that stands for several subscripts: `@v`.
    SUBSCRIPTS "subscripts": Part (array: Expression);
    /// A type before `::`, in an array constructor, `allocate` or `forall`, and the first item after it.
    TYPED "typed": Part (of: Type, first?: Expression);
    /// An implied loop: `(a(i), i = 1, n)`. Its last child is a `counter`.
    IMPLIED_LOOP "implied_loop": Expression (; items: Expression);
    /// The variable and bounds of an implied loop: `i = 1, n`.
    COUNTER "counter": Part (variable: Expression, first: Expression, last: Expression, step?: Expression);
    /// An index of `forall` or `do concurrent`: `i = 1:n`.
    INDEX_RANGE "index_range": Part (variable: Expression, range: Part);
    /// A new name for something, in `use`, `associate`, `select type` or a declaration: `a => b`.
    ALIAS "alias": Part (name: Any, target: Any);
    /// What a statement has in parentheses after its keyword.
    CONTROLS "controls": Part (; controls: Any);

    /// `do i = first, last, step`. If the loop ends at a label, that and its statement are the last in the body.
    COUNTED_LOOP "counted_loop": Statement
        (variable: Expression, first: Expression, last: Expression, step?: Expression, body: Body);
    /// `do` without a condition.
    ENDLESS_LOOP "endless_loop": Statement (body: Body);
    /// `do concurrent`.
    CONCURRENT_LOOP "concurrent_loop": Statement (controls: Part, locality: Part, body: Body);
    /// Any other construct, by its keyword: `associate`, `block`, `where`, `forall`, `select type`, `enum`.
    CONSTRUCT "construct": Statement (keyword: Name(WORD), controls: Part, body: Body);
    /// `if (value) negative, zero, positive`.
    ARITHMETIC_IF "arithmetic_if": Statement
        (value: Expression, negative: Name(TARGET), zero: Name(TARGET), positive: Name(TARGET));
    /// `go to (10, 20), i`.
    COMPUTED_GOTO "computed_goto": Statement (targets: Part, selector: Expression);
    /// `go to i, (10, 20)`.
    ASSIGNED_GOTO "assigned_goto": Statement (variable: Expression, targets?: Part);
    /// The labels that a jump chooses from.
    TARGETS "targets": Part (; targets: Name(TARGET));
    /// Input or output, by its keyword: `read`, `write`, `print`, `open`, `rewind`.
    IO "io": Statement (keyword: Name(WORD), controls: Part; items: Expression);
    /// Any other statement, by its keyword: `stop`, `allocate`, `common`, `data`, `implicit none`, `contains`.
    COMMAND "command": Statement (keyword: Name(WORD); arguments: Any);
    /// The edit descriptors of a `format` statement, with their parentheses.
    EDITS "edits": Part () token Other;
    /// A macro that stands as a statement: `ASSERT(n > 0)`.
    MACRO_STATEMENT "macro_statement": Statement (invocation: Expression);

    /// A type, attributes and entities. An entity is a name, perhaps inside `shaped`, `sized` or `initialised`.
    DECLARATION "declaration": Statement (of: Type, attributes: Part; entities: Any);
    /// A statement that gives entities one attribute: `dimension a(3)`, `save`, `parameter (n = 1)`.
    ATTRIBUTION "attribution": Statement (attribute: Part; entities: Any);
    /// The attributes after a type or a keyword. Those that a fragment does not mention match, and survive.
    ATTRIBUTES "attributes": Part (; attributes: Part) open;
    /// An attribute, prefix or suffix: `save`, `intent(in)`, `recursive`, `result(y)`.
    ATTRIBUTE "attribute": Part (keyword: Name(WORD); arguments: Any);
    /// An entity with bounds: `a(n, *)`.
    SHAPED "shaped": Part (entity: Any; bounds: Expression);
    /// An entity with cobounds: `a[*]`.
    COSHAPED "coshaped": Part (entity: Any; cobounds: Expression);
    /// An entity or a type with a length after a star: `name*8`, `real*8`, `character*(*)`.
    SIZED "sized": Any (of: Any, length: Expression);
    /// An entity with its first value: `n = 1`, or `n /1/`.
    INITIALISED "initialised": Part (entity: Any, value: Any);
    /// A procedure that is bound to a type under its own name.
    BINDING "binding": Part (procedure: Name(Kind::ATOM));
    /// A built-in type with its kind or length: `real(dp)`, `character(len=*)`.
    PARAMETERISED "parameterised": Type (of: Type; parameters: Expression);
    /// `type(t)`, `class(*)`, `procedure(f)`, `record /s/`, and the `procedure`, `generic` or `final` of a binding.
    DERIVED "derived": Type (keyword: Name(WORD), of?: Any);
    /// A common block or a namelist with its entities: `/name/ a, b`.
    GROUP "group": Part (name?: Name(TAG); entities: Any);
    /// Objects in parentheses, in `equivalence` or a Cray `pointer`.
    OVERLAY "overlay": Part (; objects: Any);
    /// Objects and, last, their `values`, in a `data` statement.
    DATA_SET "data_set": Part (; objects: Any);
    /// Constants between slashes.
    VALUES "values": Part (; values: Expression);
    /// A constant several times: `3*0`.
    REPEATED "repeated": Part (count: Expression, value: Expression);
    /// A type and its letters, in an `implicit` statement.
    IMPLICIT_TYPE "implicit_type": Part (of: Type; letters: Part);
    /// A `use` statement. Its items are renames, or one `only`.
    USE "use": Statement (attributes: Part, module: Name(Kind::ATOM); items: Any);
    /// `only:` and the names after it.
    ONLY "only": Part (; names: Any);

    /// A `program`, `module`, `submodule`, `block data`, `module procedure`, `interface`, `type` or `structure`.
    UNIT "unit": Statement (keyword?: Name(WORD), attributes: Part, name?: Any, body: Body);
    /// The last statement in the body of a `routine` or a `unit`. It has its keyword even if that is not written.
    END "end": Statement (keyword: Name(WORD), closing: Part);
    /// The name that an `end` repeats, if any. It matches where a fragment does not mention it, and survives.
    CLOSING "closing": Part (; name: Any) open;

    /// The callee of a CUDA kernel launch: `fill<<<blocks, threads>>>`.
    LAUNCH "launch": Expression (kernel: Expression; configuration: Expression);
    /// A macro among attributes that has no comma before it, because it expands to its own comma or to nothing.
    ATTRIBUTE_MACRO "attribute_macro": Part (invocation: Expression);
}

declare_slot_groups! {
    /// A procedure or another program unit.
    AnyProgramUnit {
        name: [ROUTINE::NAME, UNIT::NAME],
    }
    /// A statement or a loop control that defines a variable.
    AnyDefinition {
        variable: [
            ASSIGN::TARGET, POINTER_ASSIGN::POINTER, COUNTED_LOOP::VARIABLE, COUNTER::VARIABLE, INDEX_RANGE::VARIABLE,
        ],
    }
    /// A node that adds parentheses, bounds, a length, a loop or an initial value to an expression or an entity.
    AnyWrapper {
        inner: [
            PARENTHESES::INNER, COINDEXED::OBJECT, IMPLIED_LOOP::ITEMS_START, SHAPED::ENTITY, SIZED::OF,
            INITIALISED::ENTITY,
        ],
    }
    /// A type with a length or with type parameters.
    AnyRefinedType {
        base: [SIZED::OF, PARAMETERISED::OF],
    }
}
