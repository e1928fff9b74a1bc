//! C's own kinds, and the shapes of its trees.
//!
//! **Declarations** are semantic. Each declarator is one sibling `variable`, `routine`, `type_alias` or
//! `member_declaration`, whose type child is the whole type: `char *v[3]` has `array(pointer(primitive), 3)`.
//! - `specifiers`, `qualified`, `pointer`, `array`, `function_type` and a primitive whose words lie apart are
//!   `SCATTERED`, with a span that covers their pieces. In a cast or a `sizeof`, the whole type's span is its text.
//!   Names, sizes, values, `parameters`, `members` and a base type in one piece are solid.
//! - With several declarators, each is `SCATTERED`; the first starts at the specifiers, and the last ends after the
//!   `;`. The later ones are `JOINED`, and repeat the shared specifiers and the base type as `ECHO` nodes, a
//!   structure or an enumeration without its body.
//! - A typedef name is an `identifier`, and a macro that makes a type is a `call`. Implicit `int` is `none`.
//! - `specifiers` holds `word`s (`static`), attributes, `assembly` names, and attribute macros (`identifier` or `call`),
//!   each flagged with where it stood. `typedef` is a token of the `type_alias` itself. A type outside a declaration
//!   has no `specifiers`, so there the attributes are among the words of a `qualified`.
//! - The declarations of a K&R definition are a `parameter_declarations`, the last child of its `parameters`.
//! - The start of a `for` is an expression, one `variable` or `declarations`. It is `UNTERMINATED`: the `;` is the loop's.
//!
//! **Macros.** An argument of a `call` is an expression, a type, a `parameter`, `parameters`, a `designated`, a `body` of
//! statements, a lone operator or keyword as a `word`, or `none`. A macro that stands as a statement without `;` is an
//! `UNTERMINATED` `statement`. A `macro_definition` spans its line without the line end. Its body is nothing, one
//! such argument, several with commas between them, or `specifiers`; each `\` is `Margin` trivia.
//!
//! **Directives.** Conditionals are trivia, and all arms are code, so a list may lack a separator and a statement its
//! end where an arm ends. A bracket that a later arm opens or closes again has no width in the earlier arm, and a list
//! that was cut short there ends in an empty `opaque`. Other directives are nodes among statements and members, and
//! `Directive` trivia elsewhere, as are `extern "C" {` and its `}`. A `#define` is also a node among `elements` and
//! `enumerators`, without a comma.
//!
//! **Fragments.** A hole that is a whole statement, body, parameter or enumerator stands there without a wrapper.

use rwc_matcher::term::{Flags, Kind, Signature};

pub use crate::kinds::{
    ADD, ARRAY, ARROW, ASSIGN, AnyAccess, AnyBinary, AnyDeclarer, AnyDerivedType, AnyMemberAccess, AnyRecord, BIT_AND,
    BIT_OR, BIT_XOR, BRANCH, BREAK, CALL, CASE, CAST, CHARACTER, CONDITIONAL, CONTINUE, DEFAULT, DEREFERENCE,
    DIRECTIVE, DIVIDE, ELEMENTS, EMPTY, EQUAL, ExpressionStatement, FIELD, FUNCTION_TYPE, GOTO, GREATER, GREATER_EQUAL,
    INCLUDE, INDEX, LABEL, LESS, LESS_EQUAL, LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR, MACRO_DEFINITION, MACRO_PARAMETERS,
    MEMBER, MEMBER_DECLARATION, MEMBERS, MULTIPLY, NEGATE, NOT_EQUAL, PARAMETER, PARAMETERS, POINTER, POSITIVE, PRAGMA,
    PRIMITIVE, QUALIFIED, REAL, REMAINDER, RETURN, ROUTINE, SHIFT_LEFT, SHIFT_RIGHT, SPAWN, SPECIFIERS, STRING, STRUCT,
    SUBTRACT, SWITCH, SYNC, TAG, TARGET, TYPE_ALIAS, UNION, VARIABLE, WHILE_LOOP, WORD,
};
use crate::kinds::{declare_kinds, first, shared};
use crate::slots::declare_slot_groups;

/// A specifier or qualifier that follows the base type: `char const`, `char __user *p`. With none of the three flags
/// of position, it precedes the base type. The qualifiers of a pointer have this flag, too.
pub const AFTER_TYPE: Flags = Flags::from_bits_retain(1 << 8);
/// A specifier inside the declarator, before the name: `char *__init f(void)`.
pub const BEFORE_NAME: Flags = Flags::from_bits_retain(1 << 9);
/// A specifier that follows the declarator: `int x __unused`.
pub const AFTER_DECLARATOR: Flags = Flags::from_bits_retain(1 << 10);
/// A `size_of` or an `align_of` without parentheses. Otherwise they are its own tokens, and any operand fits.
pub const BARE: Flags = Flags::from_bits_retain(1 << 11);
/// A `pragma_line` that is written `_Pragma("…")`.
pub const PRAGMA_OPERATOR: Flags = Flags::from_bits_retain(1 << 12);
/// `parameters` that are written `(void)`.
pub const VOID: Flags = Flags::from_bits_retain(1 << 13);
/// A `macro_loop` or a `statement` whose macro's definition, and not its layout, has determined its shape.
pub const RESOLVED_MACRO: Flags = Flags::from_bits_retain(1 << 14);
/// A `macro_loop` whose macro is the heading of an `if` or an `else`, so that it is no target of a `break`.
pub const CONDITIONAL_HEADING: Flags = Flags::from_bits_retain(1 << 15);
/// A `prefixed` whose macro expands to `return`, so that its operand is a whole expression. It shares a bit with `BARE`.
pub const RETURNS_OPERAND: Flags = BARE;

pub fn signature() -> Signature {
    #[rustfmt::skip]
    let common = shared(&[
        ADD, ARRAY, ARROW, ASSIGN, BIT_AND, BIT_OR, BIT_XOR, BRANCH, BREAK, CALL, CASE, CAST, CHARACTER, CONDITIONAL,
        CONTINUE, DEFAULT, DEREFERENCE, DIRECTIVE, DIVIDE, ELEMENTS, EMPTY, EQUAL, FIELD, FUNCTION_TYPE, GOTO, GREATER,
        GREATER_EQUAL, INCLUDE, INDEX, LABEL, LESS, LESS_EQUAL, LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR,
        MACRO_DEFINITION, MACRO_PARAMETERS, MEMBER, MEMBER_DECLARATION,
        MEMBERS, MULTIPLY, NEGATE, NOT_EQUAL, PARAMETER, PARAMETERS, POINTER, POSITIVE, PRAGMA,
        PRIMITIVE, QUALIFIED, REAL, REMAINDER, RETURN, ROUTINE, SHIFT_LEFT, SHIFT_RIGHT, SPAWN, SPECIFIERS, STRING, STRUCT,
        SUBTRACT, SWITCH, SYNC, TAG, TARGET, TYPE_ALIAS, UNION, VARIABLE, WHILE_LOOP, WORD,
    ]);
    Signature::new(
        common.chain(shared(&crate::kinds::PLACEMENTS)).chain(ALL.iter().cloned()).chain(rwc_matcher::pragma::kinds()),
    )
}

declare_kinds! { first::C;
    /// `&x`
    ADDRESS_OF "address_of": Expression (operand: Expression);
    /// `~x`
    BIT_NOT "bit_not": Expression (operand: Expression);
    /// `++x`
    PRE_INCREMENT "pre_increment": Expression (operand: Expression);
    /// `--x`
    PRE_DECREMENT "pre_decrement": Expression (operand: Expression);
    /// `x++`
    POST_INCREMENT "post_increment": Expression (operand: Expression);
    /// `x--`
    POST_DECREMENT "post_decrement": Expression (operand: Expression);
    /// `x += y`
    ADD_ASSIGN "add_assign": Expression (target: Expression, value: Expression);
    /// `x -= y`
    SUBTRACT_ASSIGN "subtract_assign": Expression (target: Expression, value: Expression);
    /// `x *= y`
    MULTIPLY_ASSIGN "multiply_assign": Expression (target: Expression, value: Expression);
    /// `x /= y`
    DIVIDE_ASSIGN "divide_assign": Expression (target: Expression, value: Expression);
    /// `x %= y`
    REMAINDER_ASSIGN "remainder_assign": Expression (target: Expression, value: Expression);
    /// `x <<= y`
    SHIFT_LEFT_ASSIGN "shift_left_assign": Expression (target: Expression, value: Expression);
    /// `x >>= y`
    SHIFT_RIGHT_ASSIGN "shift_right_assign": Expression (target: Expression, value: Expression);
    /// `x &= y`
    BIT_AND_ASSIGN "bit_and_assign": Expression (target: Expression, value: Expression);
    /// `x |= y`
    BIT_OR_ASSIGN "bit_or_assign": Expression (target: Expression, value: Expression);
    /// `x ^= y`
    BIT_XOR_ASSIGN "bit_xor_assign": Expression (target: Expression, value: Expression);
    /// `x, y`
    COMMA "comma": Expression (left: Expression, right: Expression);
    /// `sizeof`, of an expression or a type.
    SIZE_OF "size_of": Expression (operand: Any);
    /// `_Alignof` in any spelling, of an expression or a type.
    ALIGN_OF "align_of": Expression (operand: Any);
    /// `__extension__ x`, `__real__ x` or `__imag__ x`; or a macro for a cast or for `return`, before its operand.
    PREFIXED "prefixed": Expression (keyword: Part, operand: Expression);
    /// `&&label`
    LABEL_ADDRESS "label_address": Expression (target: Name(TARGET));
    /// `(type){ … }`
    COMPOUND_LITERAL "compound_literal": Expression (of: Type, elements: Part);
    /// `({ … })`
    STATEMENT_EXPRESSION "statement_expression": Expression (block: Part);
    /// `_Generic(subject, …)`
    GENERIC "generic": Expression (subject: Any; associations: Part);
    /// `type: value` in a `generic`. The `default` has no type.
    ASSOCIATION "association": Part (of?: Type, value: Expression);
    /// `.a[1] = value` among elements.
    DESIGNATED "designated": Expression (designators: Part, value: Expression);
    /// The path to what a `designated` sets.
    DESIGNATORS "designators": Part (; designators: Part);
    /// `.a`
    FIELD_DESIGNATOR "field_designator": Part (field: Name(FIELD));
    /// `[1]`
    INDEX_DESIGNATOR "index_designator": Part (index: Expression);
    /// `start:length:stride`, as an index in a pragma.
    SECTION "section": Part (start?: Expression, length?: Expression, stride?: Expression);
    /// `low ... high`, in a `case` or a designator.
    RANGE "range": Expression (low: Expression, high: Expression);
    /// String literals, and macros that stand for them, side by side; or the parts of an argument with `__VA_OPT__`.
    CONCATENATION "concatenation": Expression (; parts: Expression);
    /// `a ## b` in a macro. Only the macro's parameters are identifiers; the other parts are words.
    PASTE "paste": Expression (; parts: Any);
    /// `#a` in a macro.
    STRINGIFY "stringify": Expression (parameter: Name(Kind::ATOM));
    /// Operands or types that follow each other in arms of an `#if` that exclude each other.
    ALTERNATIVES "alternatives": Expression (; arms: Any);
    /// An `#embed` line. The names in the arguments of its parameters are identifiers.
    EMBED "embed": Expression (; tokens: Any);
    /// `asm volatile (… : … : …)`
    ASSEMBLY "assembly": Expression (specifiers: Part; sections: Part);
    /// What lies between two colons of an `assembly`: the template, operands, clobbers or labels.
    ASSEMBLY_SECTION "assembly_section": Part (; items: Any);
    /// `[name] "constraint" (value)`
    ASSEMBLY_OPERAND "assembly_operand": Part (name?: Part, constraint: Expression, value: Expression);

    /// `for (start; condition; step) body`
    FOR_LOOP "for_loop": Statement (start?: Any, condition?: Expression, step?: Expression, body: Body) framed;
    /// `do body while (condition);`
    DO_LOOP "do_loop": Statement (body: Body, condition: Expression);
    /// A macro that takes a body: `list_for_each(p, list) body`. The head is a `call` or a name.
    MACRO_LOOP "macro_loop": Statement (call: Expression, body: Body);
    /// A macro for the heading of an `if`, with an `else`. Without one, it is a `macro_loop`.
    MACRO_BRANCH "macro_branch": Statement (call: Expression, yes: Body, no: Body);
    /// A statement or a label after attributes: `[[likely]] return;`.
    ATTRIBUTED "attributed": Statement (specifiers: Part, body: Body);
    /// `goto *address;`
    COMPUTED_GOTO "computed_goto": Statement (address: Expression);
    /// `__label__ a, b;`
    LOCAL_LABELS "local_labels": Statement (; targets: Name(TARGET));
    /// The start of a `for` that declares several variables.
    DECLARATIONS "declarations": Part (; variables: Statement);
    /// A declaration without a declarator: `struct s { … };`.
    TYPE_DECLARATION "type_declaration": Statement (specifiers: Part, of?: Type);
    /// A macro that declares something, with specifiers: `static DEFINE_LOCK(lock);`.
    MACRO_DECLARATION "macro_declaration": Statement (specifiers: Part, call: Expression, value?: Expression);
    /// A function whose head a macro writes: `TEST(name) { … }`.
    MACRO_ROUTINE "macro_routine": Statement (specifiers: Part, call: Expression, body: Body);
    /// `...` among parameters. In a macro it may have a name.
    VARIADIC "variadic": Part (name?: Name(Kind::ATOM));
    /// The declarations between the parameters and the body of a K&R definition.
    PARAMETER_DECLARATIONS "parameter_declarations": Part (; declarations: Statement);
    /// `__attribute__((…))`. Each item is a `word`, or a `call` of one.
    ATTRIBUTE "attribute": Part (; items: Part);
    /// `[[…]]`. Each item is a `word`, or a `call` of one.
    STANDARD_ATTRIBUTE "standard_attribute": Part (; items: Part);

    /// What stands between the brackets of `v[static 3]`, `v[const]` or `v[*]`.
    QUALIFIED_SIZE "qualified_size": Expression (; parts: Any);
    /// `typeof(x)` in any spelling, of an expression or a type.
    TYPE_OF "type_of": Type (operand: Any);
    /// `_Atomic(type)`, `_BitInt(width)` or `typeof_unqual(x)`.
    TYPE_OPERATOR "type_operator": Type (keyword: Part, operand: Any);
    /// An enumeration type, with or without its definition.
    ENUM "enum": Type (specifiers: Part, tag?: Name(TAG), underlying?: Type, enumerators?: Part);
    /// A structure, a union or an enumeration whose heading is a macro: `RECORD { int n; }`.
    MACRO_RECORD "macro_record": Type (heading: Expression, tag?: Name(TAG), members?: Part);
    /// The constants of an enumeration. A macro that makes some is a `call`.
    ENUMERATORS "enumerators": Part (; enumerators: Part);
    /// One constant of an enumeration.
    ENUMERATOR "enumerator": Part (name: Name(Kind::ATOM), specifiers: Part, value?: Expression);

    /// As the result for a whole file: that file without the certain `#if`s on this macro around its pragmas.
    SETTLE_CONDITIONALS "settle_conditionals": Any (name: Any);
}

declare_slot_groups! {
    /// A structure, a union or an enumeration.
    AnyTaggedType {
        tag: [STRUCT::TAG, UNION::TAG, ENUM::TAG],
    }
    /// An assignment, an increment or a decrement. Only an assignment has a `value`.
    AnyUpdate {
        target: [
            ASSIGN::TARGET, ADD_ASSIGN::TARGET, SUBTRACT_ASSIGN::TARGET, MULTIPLY_ASSIGN::TARGET, DIVIDE_ASSIGN::TARGET,
            REMAINDER_ASSIGN::TARGET, SHIFT_LEFT_ASSIGN::TARGET, SHIFT_RIGHT_ASSIGN::TARGET, BIT_AND_ASSIGN::TARGET,
            BIT_OR_ASSIGN::TARGET, BIT_XOR_ASSIGN::TARGET, PRE_INCREMENT::OPERAND, PRE_DECREMENT::OPERAND,
            POST_INCREMENT::OPERAND, POST_DECREMENT::OPERAND,
        ],
        value: [
            ASSIGN::VALUE, ADD_ASSIGN::VALUE, SUBTRACT_ASSIGN::VALUE, MULTIPLY_ASSIGN::VALUE, DIVIDE_ASSIGN::VALUE,
            REMAINDER_ASSIGN::VALUE, SHIFT_LEFT_ASSIGN::VALUE, SHIFT_RIGHT_ASSIGN::VALUE, BIT_AND_ASSIGN::VALUE,
            BIT_OR_ASSIGN::VALUE, BIT_XOR_ASSIGN::VALUE,
        ],
    }
}
