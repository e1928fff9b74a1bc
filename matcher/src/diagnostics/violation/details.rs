//! The structured fields of violations. Each is displayed as its part of the message.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum UnprintableTerm {
    #[error("a `{kind}` cannot have {child_count} children; check the sequences in the result")]
    ChildCount { kind: String, child_count: usize },
    #[error("the result has more than {max_node_count} nodes; avoid copying a capture in nested edits")]
    TooLarge { max_node_count: usize },
    #[error("there is no syntax for a new `{kind}`; capture it from the source, or write it as a fragment")]
    NoTemplate { kind: String },
    #[error(
        "the grammar of pragma `{pragma}` has no syntax for `{term}`; check its keys, and that the grammar gives a \
         key to each value"
    )]
    PragmaGrammar { pragma: String, term: String },
}

/// How the re-parsed output differs from the term that the rule generated.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum ParseDifference {
    #[error("is a syntax error here")]
    SyntaxError,
    #[error("parses as `{actual}`, expected `{expected}`")]
    Node { actual: String, expected: String },
    #[error("parses with {actual} children in `{kind}`, expected {expected}")]
    ChildCount { kind: String, actual: usize, expected: usize },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum UnsupportedEnsure {
    #[error("the language {language} does not support `ensure`; remove it from the rule")]
    Language { language: &'static str },
    #[error("`ensure` supports only {supported} in this language; insert other code with `define_before`")]
    Fragment { supported: &'static str },
    #[error("`ensure` cannot add an `#include` line for an `#if` condition; rewrite the condition manually")]
    InCondition,
    #[error("the rule ensures a `use` statement, but this code is outside every program unit; add it manually")]
    OutsideProgramUnit,
    #[error(
        "the rule ensures a `use` statement after line {line}, which has several statements; split that line first"
    )]
    SharedLine { line: u32 },
    #[error(
        "the rule ensures `use {module}` in module `{user}`, so the module would depend on itself; exclude this code \
         with a guard"
    )]
    CircularUse { module: String, user: String },
    #[error("the rule ensures `use {module}`, but that module is defined later, at line {line}; move it up first")]
    LaterModule { module: String, line: u32 },
}

/// The construct that requires an lvalue, which Fortran calls a variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum LvalueUse {
    #[error("the assignment")]
    Assignment,
    /// An operator, or the keyword of a statement.
    #[error("`{0}`")]
    Token(String),
    #[error("this argument of `{0}`")]
    Argument(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum ReadOnlyTarget {
    #[error("a constant")]
    Constant,
    #[error("an array")]
    Array,
    #[error("a function")]
    Function,
    #[error("a string literal")]
    StringLiteral,
    #[error("subscripted but not an array")]
    UndeclaredArray,
    #[error("an `intent(in)` argument")]
    InputArgument,
    #[error("the variable of an enclosing loop")]
    LoopVariable,
}

/// The part of a declaration that is executed when control passes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum SkippedAction {
    #[error("initializer")]
    Initializer,
    #[error("variable array size")]
    ArraySize,
    #[error("initialization for the `cleanup` attribute")]
    Cleanup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum UninitializableVariable {
    #[error("declared `extern`")]
    Extern,
    #[error("an array whose size is not constant")]
    VariableLengthArray,
    #[error("an array or a structure")]
    Aggregate,
    #[error("an argument")]
    Argument,
    #[error("the result of a function")]
    FunctionResult,
    #[error("allocatable")]
    Allocatable,
    #[error("a pointer")]
    Pointer,
    #[error("a variable of a pure procedure")]
    PureLocal,
}

/// The construct that requires a constant expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum ConstantUse {
    #[error("this initializer")]
    Initializer,
    #[error("the value of a case")]
    CaseValue,
    #[error("the value of an enumerator")]
    Enumerator,
    #[error("the width of a bit-field")]
    BitFieldWidth,
    #[error("the size of this array")]
    ArraySize,
    #[error("a kind")]
    Kind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum AccessRestriction {
    #[error("an interface body has no host association; add an `import` statement, or `ensure` a `use` statement")]
    InterfaceBody,
    #[error("it is private to module `{0}`; make it public, or exclude this code with a guard")]
    Private(String),
    #[error("the `use` statement of module `{0}` does not import it; `ensure` a `use` statement that does")]
    NotImported(String),
    #[error("it is defined later, at line {0}; move its definition up first")]
    DefinedLater(u32),
}

/// How a name is visible outside the source code, with the remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum ExternalUse {
    #[error("it is the entry point of the program; use an `unsafe rule` if that is intended")]
    EntryPoint,
    #[error("the string at line {0} refers to the symbol; rewrite that string in the same rule")]
    StringLiteral(u32),
    #[error("the program uses it as the value of `__func__` at line {0}; use an `unsafe rule` if that is intended")]
    FunctionName(u32),
    #[error("it is part of the input and output of a namelist; use an `unsafe rule` and update the data files")]
    Namelist,
    #[error("it is the binding label that C code refers to; write `bind(c, name=\"…\")` first")]
    BindingLabel,
}

/// The classes of Fortran statements, in the order in which a program unit must contain them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, thiserror::Error)]
pub enum StatementClass {
    #[error("a `use` statement")]
    Use,
    #[error("an `import` statement")]
    Import,
    #[error("an `implicit` statement")]
    Implicit,
    #[error("a declaration")]
    Declaration,
    #[error("an executable statement")]
    Executable,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum SourceLocation {
    /// A line of the edited file.
    #[error("at line {0}")]
    Line(u32),
    #[error("in `{}`", .0.display())]
    File(PathBuf),
}

/// Code that uses a name without appearing in the scope of its declaration.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum IndirectUse {
    #[error("macro `{0}`")]
    Macro(String),
    #[error("the included file `{}`", .0.display())]
    IncludedFile(PathBuf),
}

/// Where a new name conflicts with a symbol that is shared between program units.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum ImportedName {
    #[error("used in the included file `{}`", .0.display())]
    IncludedFile(PathBuf),
    #[error("declared in the header `{}`", .0.display())]
    Header(PathBuf),
    #[error("imported into this unit from a module or an included file")]
    Module,
    #[error("a name in `{}`, which uses this module", .0.display())]
    ModuleUser(PathBuf),
}
