//! The grammatical role of a macro whose expansion is not a complete expression, type or declaration.

/// How a parser must treat one use of a macro. Only the macro's definition determines it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MacroRole {
    pub syntax: MacroSyntax,
    /// Whether the parentheses after the name contain the macro's arguments.
    pub is_function_like: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MacroSyntax {
    /// The expansion has no tokens.
    Empty,
    /// Complete statements, including their terminator.
    Statement,
    /// The heading of a control statement, whose body follows the macro.
    Heading {
        /// Whether a `break` in the body refers to this heading.
        is_breakable: bool,
        /// Whether an `else` after the body belongs to this heading.
        accepts_else: bool,
    },
    /// Casts and unary operators, whose operand follows the macro.
    OperandPrefix,
    /// The keyword `return`, whose value follows the macro.
    ReturnPrefix,
    /// The heading of a structure or a union.
    RecordHeading,
    EnumHeading,
}
