//! The kinds that C++ adds to C's, as far as the notation and the analyses that the two share must know them.

use rwc_matcher::term::Terms;

use crate::kinds::{AnyDerivedType, BRANCH, SWITCH, WHILE_LOOP, declare_kinds, first};
use crate::slots::{declare_slot_groups, get_common_index};

pub fn is_cpp(terms: &Terms) -> bool {
    terms.signature().info(REFERENCE).is_some()
}

declare_kinds! { first::CPP;
    /// `T &`
    REFERENCE "reference": Type (to: Type);
    /// `T &&`
    RVALUE_REFERENCE "rvalue_reference": Type (to: Type);
    /// The `(a, b)` of `T x(a, b)` or of `new T(a, b)`.
    ARGUMENTS "arguments": Part (; arguments: Expression);
    /// The `{a, b}` of `T x{a, b}`.
    BRACED_ARGUMENTS "braced_arguments": Part (; arguments: Expression);
    /// The `= value` of a parameter or a member, among its specifiers.
    DEFAULT_VALUE "default_value": Part (value: Expression);
    /// `for (T x : range) body`
    RANGE_FOR "range_for": Statement (variable: Part, range: Expression, body: Body);
    /// `if constexpr`
    CONSTANT_BRANCH "constant_branch": Statement (condition: Expression, yes: Body, no?: Body);
    /// A condition that declares something: `T x = e`, or `T x = e; x > 0`.
    CONDITION "declaring_condition": Expression (; parts: Any);
    /// `public:`, `protected:` or `private:`.
    ACCESS "access": Statement () token Other;
    /// `namespace name {` or `extern "C" {`. It is a sibling of the items that follow it.
    NAMESPACE_START "namespace_start": Statement (; words: Any);
    /// The brace that closes a `namespace_start`.
    NAMESPACE_END "namespace_end": Statement ();
    /// `new`, with its parts as they are written.
    NEW "new_expression": Expression (; parts: Any);
    /// `delete`, with its parts as they are written.
    DELETE "delete_expression": Expression (; parts: Any);
    /// `co_await`, with its parts as they are written.
    AWAIT "co_await_expression": Expression (; parts: Any);
    /// A lambda: its captures, parameters and body.
    LAMBDA "lambda_expression": Expression (; parts: Any);
    /// `catch (…) { … }`
    CATCH "catch_clause": Part (; parts: Any);
    /// `throw`, with its parts as they are written.
    THROW "throw_statement": Statement (; parts: Any);
    /// `: public Base`, among the specifiers of a class.
    BASES "base_class_clause": Part (; parts: Any);
    /// `name<arguments>` as a type.
    TEMPLATE_TYPE "template_type": Type (; parts: Any);
    /// The `<arguments>` of a template.
    TEMPLATE_ARGUMENTS "template_argument_list": Part (; arguments: Any);
    /// `name<arguments>` as a function.
    TEMPLATE_FUNCTION "template_function": Expression (; parts: Any);
    /// The `[a, b]` of `auto [a, b] = e`.
    BINDINGS "structured_binding_declarator": Any (; parts: Any);
    /// A function that is no `routine`, such as one whose body is a `try`.
    FUNCTION_DEFINITION "function_definition": Statement (; parts: Any);
    /// A name and its parameters, in a declaration that is no `routine`.
    FUNCTION_DECLARATOR "function_declarator": Any (; parts: Any);
    /// `a::b`
    QUALIFIED_NAME "qualified_identifier": Expression (; parts: Any);
}

declare_slot_groups! {
    /// A statement whose condition may declare a variable.
    AnyConditionalStatement {
        condition: [BRANCH::CONDITION, CONSTANT_BRANCH::CONDITION, WHILE_LOOP::CONDITION, SWITCH::SUBJECT],
    }
    /// The name of a template, followed by its arguments.
    AnyTemplateInstance {
        name: [TEMPLATE_TYPE::PARTS_START, TEMPLATE_FUNCTION::PARTS_START],
    }
}

// The slot of `AnyDerivedType` also applies to references.
const _: usize = get_common_index(&[AnyDerivedType::INNER, REFERENCE::TO, RVALUE_REFERENCE::TO]);
