//! The kinds that mean the same in several languages, so that one rule or one analysis serves them all.
//! A bridge picks the ones that it has, and declares the rest in its own `kinds` module.

use rwc_matcher::term::{Kind, KindInfo};

use crate::slots::{declare_slot_groups, declare_slots};

/// Declares a constant for each kind, numbered from the first argument, and the table `ALL` that describes them.
/// Each kind also gets a type of the same name, with the indices and accessors of its slots: see [`crate::slots`].
///
/// A line reads `CONSTANT "name": Category (slot: Category, slot?: Category; rest: Category) options;`.
/// The options are `token Name`, `token Other`, `open` and `framed`.
macro_rules! declare_kinds {
    ($first:expr; $(
        #[doc = $doc:literal]
        $constant:ident $name:literal: $category:ident
        ($($slot:ident $(? $([$optional:tt])?)?: $of:expr),* $(; $rest:ident: $rest_of:expr)?)
        $(token $class:ident)? $(open $([$open:tt])?)? $(framed $([$framed:tt])?)?;
    )*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Number { $($constant),* }

        $(#[doc = $doc] pub const $constant: rwc_matcher::term::Kind =
            rwc_matcher::term::Kind($first + Number::$constant as u16);)*

        $($crate::slots::declare_kind_slots! { #[doc = $doc] $constant ($($slot),* $(; $rest)?) })*

        pub static ALL: &[rwc_matcher::term::KindInfo] = {
            #[allow(unused_imports)]
            use rwc_matcher::term::{Category::*, KindInfo, Slot, TokenClass};
            use std::borrow::Cow;
            &[$(KindInfo {
                kind: $constant,
                name: Cow::Borrowed($name),
                category: $category,
                slots: Cow::Borrowed(&[$(Slot {
                    name: stringify!($slot),
                    category: $of,
                    optional: $crate::kinds::present!($(yes $($optional)?)?),
                }),*]),
                rest: $crate::kinds::first_or!($(Some(Slot { name: stringify!($rest), category: $rest_of, optional: false }),)? None),
                token: $crate::kinds::first_or!($(Some(TokenClass::$class),)? None),
                open: $crate::kinds::present!($(yes $($open)?)?),
                framed: $crate::kinds::present!($(yes $($framed)?)?),
                doc: $doc.trim_ascii(),
            }),*]
        };
    };
}

macro_rules! first_or {
    ($first:expr $(, $otherwise:expr)?) => {
        $first
    };
}

macro_rules! present {
    () => {
        false
    };
    (yes) => {
        true
    };
}

#[allow(unused_imports)]
pub(crate) use {declare_kinds, first_or, present};

/// The first number of each language's own kinds.
pub mod first {
    pub const C: u16 = 128;
    pub const IR: u16 = 224;
    pub const FORTRAN: u16 = 288;
    pub const CPP: u16 = 480;
    /// Added to tree-sitter's own numbers.
    pub const TREE_SITTER: u16 = 512;
}

/// The descriptions of some of the shared kinds.
pub fn shared(kinds: &[Kind]) -> impl Iterator<Item = KindInfo> {
    kinds.iter().map(|kind| ALL[usize::from(kind.0 - Kind::FIRST_FREE)].clone())
}

declare_kinds! { Kind::FIRST_FREE;
    /// A floating-point literal.
    REAL "real": Expression () token Other;
    /// A string literal, with its quotes.
    STRING "string": Expression () token Other;
    /// A character literal, with its quotes.
    CHARACTER "character": Expression () token Other;
    /// The name of a member.
    FIELD "field": Part () token Name;
    /// The name of a structure, union or enumeration.
    TAG "tag": Part () token Name;
    /// The name or number of a label.
    TARGET "target": Part () token Name;
    /// A keyword, or any other word that names nothing in the program.
    WORD "word": Part () token Other;

    /// A call. In Fortran, also an array element.
    CALL "call": Expression (callee: Expression; arguments: Expression);
    /// An array element.
    INDEX "index": Expression (array: Expression, index: Expression);
    /// A member of a structure.
    MEMBER "member": Expression (object: Expression, field: Name(FIELD));
    /// A member of the structure that a pointer points to.
    ARROW "arrow": Expression (pointer: Expression, field: Name(FIELD));
    /// A conversion to a type.
    CAST "cast": Expression (to: Type, operand: Expression);
    /// One of two values, chosen by a condition.
    CONDITIONAL "conditional": Expression (condition: Expression, yes?: Expression, no: Expression);
    /// A list of values: an initialiser or an array constructor.
    ELEMENTS "elements": Expression (; elements: Expression);

    /// Unary minus.
    NEGATE "negate": Expression (operand: Expression);
    /// Unary plus.
    POSITIVE "positive": Expression (operand: Expression);
    /// Logical negation.
    LOGICAL_NOT "logical_not": Expression (operand: Expression);
    /// What a pointer points to.
    DEREFERENCE "dereference": Expression (operand: Expression);

    /// Addition.
    ADD "add": Expression (left: Expression, right: Expression);
    /// Subtraction.
    SUBTRACT "subtract": Expression (left: Expression, right: Expression);
    /// Multiplication.
    MULTIPLY "multiply": Expression (left: Expression, right: Expression);
    /// Division.
    DIVIDE "divide": Expression (left: Expression, right: Expression);
    /// The remainder of a division.
    REMAINDER "remainder": Expression (left: Expression, right: Expression);
    /// A shift to the left.
    SHIFT_LEFT "shift_left": Expression (left: Expression, right: Expression);
    /// A shift to the right.
    SHIFT_RIGHT "shift_right": Expression (left: Expression, right: Expression);
    /// Bitwise and.
    BIT_AND "bit_and": Expression (left: Expression, right: Expression);
    /// Bitwise or.
    BIT_OR "bit_or": Expression (left: Expression, right: Expression);
    /// Bitwise exclusive or.
    BIT_XOR "bit_xor": Expression (left: Expression, right: Expression);
    /// Equality.
    EQUAL "equal": Expression (left: Expression, right: Expression);
    /// Inequality.
    NOT_EQUAL "not_equal": Expression (left: Expression, right: Expression);
    /// Less than.
    LESS "less": Expression (left: Expression, right: Expression);
    /// Less than or equal.
    LESS_EQUAL "less_equal": Expression (left: Expression, right: Expression);
    /// Greater than.
    GREATER "greater": Expression (left: Expression, right: Expression);
    /// Greater than or equal.
    GREATER_EQUAL "greater_equal": Expression (left: Expression, right: Expression);
    /// Logical and.
    LOGICAL_AND "logical_and": Expression (left: Expression, right: Expression);
    /// Logical or.
    LOGICAL_OR "logical_or": Expression (left: Expression, right: Expression);
    /// An assignment.
    ASSIGN "assign": Expression (target: Expression, value: Expression);

    /// An `if` statement. An `else if` is a `body` that holds one `branch`.
    BRANCH "branch": Statement (condition: Expression, yes: Body, no?: Body);
    /// A loop that tests its condition first.
    WHILE_LOOP "while_loop": Statement (condition: Expression, body: Body);
    /// A choice by value. Its cases are siblings of the statements in its body.
    SWITCH "switch": Statement (subject: Expression, body: Body);
    /// A case of a `switch`.
    CASE "case": Statement (; values: Expression);
    /// The default case of a `switch`.
    DEFAULT "default": Statement ();
    /// A label. It is a sibling of the statement that follows it.
    LABEL "label": Statement (target: Name(TARGET));
    /// A jump to a label.
    GOTO "goto": Statement (target: Name(TARGET));
    /// Leaves a loop or a `switch`: `break`, or Fortran's `exit`.
    BREAK "break": Statement (construct?: Name(TARGET));
    /// Starts a loop's next round: `continue`, or Fortran's `cycle`.
    CONTINUE "continue": Statement (construct?: Name(TARGET));
    /// Leaves a routine.
    RETURN "return": Statement (value?: Expression);
    /// A statement that does nothing: `;`, or Fortran's `continue`.
    EMPTY "empty": Statement ();
    /// Starts work that may run beside what follows: `cilk_spawn f(x)`.
    SPAWN "spawn": Expression (work: Expression);
    /// Waits for all the work that the routine has spawned: `cilk_sync;`.
    SYNC "sync": Statement ();
    /// A pragma without a declared grammar. Its children are its tokens. It is a sibling of the code that follows it.
    PRAGMA "pragma_line": Statement (; tokens: Any);
    /// An included file, with its quotes or angle brackets.
    INCLUDE "include": Statement () token Other;
    /// `#define`
    MACRO_DEFINITION "macro_definition": Statement (name: Name(Kind::ATOM), parameters?: Part; body: Any);
    /// The parameters of a macro: identifiers, and in C perhaps a `variadic`.
    MACRO_PARAMETERS "macro_parameters": Part (; parameters: Any);
    /// Any other preprocessor line among statements.
    DIRECTIVE "directive": Statement (; tokens: Any);

    /// In a result: code for the place before the definition that holds the match.
    DEFINE_BEFORE "define_before": Statement (; code: Statement);
    /// In a result: code for the place after the definition that holds the match.
    DEFINE_AFTER "define_after": Statement (; code: Statement);
    /// In a result: code for the secondary file of this name.
    EMIT "emit": Statement (name: Any; code: Statement);

    /// A function or subroutine. A prototype has no body.
    ROUTINE "routine": Statement (specifiers: Part, result?: Type, name: Name(Kind::ATOM), parameters: Part, body?: Body);
    /// The parameters of a routine. `(void)` has none.
    PARAMETERS "parameters": Part (; parameters: Part);
    /// One parameter.
    PARAMETER "parameter": Part (specifiers: Part, of?: Type, name?: Name(Kind::ATOM));
    /// The declaration of one variable. `int a, b;` is two siblings.
    VARIABLE "variable": Statement (specifiers: Part, of?: Type, name: Name(Kind::ATOM), value?: Expression);
    /// Another name for a type.
    TYPE_ALIAS "type_alias": Statement (specifiers: Part, of: Type, name: Name(Kind::ATOM));
    /// Storage classes, attributes and attribute macros. Those that a fragment does not mention match, and survive.
    SPECIFIERS "specifiers": Part (; specifiers: Part) open;

    /// A built-in type, in its shortest spelling.
    PRIMITIVE "primitive": Type () token Other;
    /// A type with `const`, `volatile`, `restrict` or `_Atomic`, in that order however they are written.
    QUALIFIED "qualified": Type (of: Type; words: Part);
    /// A pointer type.
    POINTER "pointer": Type (to: Type);
    /// An array type.
    ARRAY "array": Type (element: Type, size?: Expression);
    /// The type of a function.
    FUNCTION_TYPE "function_type": Type (result: Type, parameters: Part);
    /// A structure type, with or without its definition.
    STRUCT "struct": Type (specifiers: Part, tag?: Name(TAG), members?: Part);
    /// A union type, with or without its definition.
    UNION "union": Type (specifiers: Part, tag?: Name(TAG), members?: Part);
    /// The members of a structure or union.
    MEMBERS "members": Part (; members: Statement);
    /// The declaration of one member.
    MEMBER_DECLARATION "member_declaration": Statement (specifiers: Part, of: Type, field?: Name(FIELD), width?: Expression);
}

/// The kinds by which a result sends code elsewhere. No source has them.
pub const PLACEMENTS: [Kind; 3] = [DEFINE_BEFORE, DEFINE_AFTER, EMIT];

declare_slot_groups! {
    /// A declaration of one name. Its `suffix` follows the name: an initialiser, parameters or a bit width.
    AnyDeclarer {
        specifiers: [
            VARIABLE::SPECIFIERS, ROUTINE::SPECIFIERS, TYPE_ALIAS::SPECIFIERS, PARAMETER::SPECIFIERS,
            MEMBER_DECLARATION::SPECIFIERS,
        ],
        declared_type: [VARIABLE::OF, ROUTINE::RESULT, TYPE_ALIAS::OF, PARAMETER::OF, MEMBER_DECLARATION::OF],
        name: [VARIABLE::NAME, ROUTINE::NAME, TYPE_ALIAS::NAME, PARAMETER::NAME, MEMBER_DECLARATION::FIELD],
        suffix: [VARIABLE::VALUE, ROUTINE::PARAMETERS, MEMBER_DECLARATION::WIDTH],
    }
    /// A type that is derived from one inner type.
    AnyDerivedType {
        inner: [POINTER::TO, ARRAY::ELEMENT, FUNCTION_TYPE::RESULT, QUALIFIED::OF],
    }
    /// A structure or a union.
    AnyRecord {
        specifiers: [STRUCT::SPECIFIERS, UNION::SPECIFIERS],
        tag: [STRUCT::TAG, UNION::TAG],
        members: [STRUCT::MEMBERS, UNION::MEMBERS],
    }
    /// An expression that calls, subscripts, dereferences or selects from its base.
    AnyAccess {
        base: [CALL::CALLEE, INDEX::ARRAY, MEMBER::OBJECT, ARROW::POINTER, DEREFERENCE::OPERAND],
    }
    /// A binary operation, represented by the arithmetic operators and `bit_and`.
    AnyBinary {
        left: [ADD::LEFT, SUBTRACT::LEFT, MULTIPLY::LEFT, DIVIDE::LEFT, REMAINDER::LEFT, BIT_AND::LEFT],
        right: [ADD::RIGHT, SUBTRACT::RIGHT, MULTIPLY::RIGHT, DIVIDE::RIGHT, REMAINDER::RIGHT, BIT_AND::RIGHT],
    }
    /// A logical negation, conjunction or disjunction.
    AnyLogicalOperation {
        first_operand: [LOGICAL_NOT::OPERAND, LOGICAL_AND::LEFT, LOGICAL_OR::LEFT],
    }
    /// A selection of a member, directly or through a pointer.
    AnyMemberAccess {
        field: [MEMBER::FIELD, ARROW::FIELD],
    }
}

declare_slots! {
    /// The slot of `Kind::STATEMENT`, which the matcher declares.
    ExpressionStatement (expression = 0)
}
