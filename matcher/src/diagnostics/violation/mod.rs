//! The reasons for which an edit is refused. Each has a stable code, which the book documents.

mod details;

pub use details::*;

/// A `line` counts from 1, in the text to which the edit applies.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Violation {
    // The printer has no text for the result.
    #[error("{cause}")]
    UnprintableTerm { cause: UnprintableTerm },
    #[error(
        "the result has {node_count} nodes, but this position requires exactly one; match the enclosing node \
         instead"
    )]
    ReplacementCount { node_count: usize },
    #[error("replacement `{replacement}` {difference}; change the result so that it is valid in this position")]
    RoundTripMismatch { replacement: String, difference: ParseDifference },
    #[error(
        "`{name}` is not a valid secondary file name; use one word with an optional extension, such as `kernels.cu`"
    )]
    InvalidSecondaryName { name: String },
    #[error(
        "the rule must insert code at line {line}, which another edit replaces; run the two rules one after the \
         other"
    )]
    InsertionConflict { line: u32 },
    #[error("{cause}")]
    UnsupportedEnsure { cause: UnsupportedEnsure },

    // Evaluation and control flow.
    #[error(
        "`{expression}` may have a side effect, and would be evaluated more often than before; guard the rule with \
         `pure(…)`, or make it an `unsafe rule`"
    )]
    DuplicateEvaluation { expression: String },
    #[error(
        "`{keyword}` at line {line} would no longer belong to its loop or `switch`; exclude code that contains it \
         with a guard"
    )]
    JumpTargetChange { keyword: &'static str, line: u32 },
    #[error("label `{label}` is used at line {line}, but would not be defined; keep the label in the result")]
    UndefinedLabel { label: String, line: u32 },
    #[error("label `{label}` would be defined twice, first at line {line}; do not copy labelled code")]
    DuplicateLabel { label: String, line: u32 },
    #[error("`{value}` would be the value of two cases, first at line {line}; merge the cases first")]
    DuplicateCase { value: String, line: u32 },
    #[error(
        "the jump at line {line} would enter the scope of `{name}` and skip its {skipped}; move the declaration above \
         the jump, or into a block of its own"
    )]
    JumpPastInitialization { name: String, skipped: SkippedAction, line: u32 },
    #[error("the jump at line {line} would enter a construct at label `{label}`; keep the label outside the construct")]
    JumpIntoConstruct { label: String, line: u32 },

    // Constraints of the language that its grammar does not express.
    #[error(
        "replacement `{expression}` is not an lvalue, but {required_by} requires one; exclude this position with a \
         guard"
    )]
    NotAnLvalue { expression: String, required_by: LvalueUse },
    #[error("`{name}` is {target}, so it cannot be assigned to; exclude assignments with a guard")]
    ReadOnlyTarget { name: String, target: ReadOnlyTarget },
    #[error(
        "`{list}` is an initializer list, which cannot be assigned; use a compound literal, or keep the declaration"
    )]
    InitializerListAssignment { list: String },
    #[error("parameter `{parameter}` would follow `...`; insert it before `...`")]
    ParameterAfterEllipsis { parameter: String },
    #[error(
        "the edit would drop the type definition at line {line}, which the declarator `{name}` shares; define the \
         type in a separate declaration first"
    )]
    DroppedTypeDefinition { name: String, line: u32 },
    #[error("{statement} would follow {predecessor}, which Fortran does not allow; insert it at another position")]
    StatementOrder { statement: StatementClass, predecessor: StatementClass },
    #[error("positional argument `{argument}` would follow keyword argument `{keyword}`; pass it by keyword too")]
    PositionalAfterKeyword { argument: String, keyword: String },
    #[error(
        "`{statement}` would be inside `{construct}`, which allows only assignments; exclude this position with a \
         guard"
    )]
    InvalidMaskedStatement { statement: String, construct: String },
    #[error("`{name}` is {variable}, so it cannot have this initializer; exclude such declarations with a guard")]
    InvalidInitializer { name: String, variable: UninitializableVariable },
    #[error(
        "the initializer would give `{name}` the `save` attribute, so it would be initialized only on the first call; \
         use an assignment, or write `save` explicitly"
    )]
    ImpliedSave { name: String },
    #[error("`{expression}` is not constant, but {required_by} must be; exclude this position with a guard")]
    NotAConstant { expression: String, required_by: ConstantUse },
    #[error(
        "`{expression}` is not a variable, so {selection} cannot be selected from it; assign it to a variable first, \
         or exclude it with a guard"
    )]
    InvalidDesignator { expression: String, selection: &'static str },
    #[error("`{statement}` is not allowed in the pure procedure `{procedure}`; exclude pure procedures with a guard")]
    ImpureStatement { statement: String, procedure: String },

    // The preprocessor, pragmas and sentinels.
    #[error(
        "the edit would move code across an `#if` line or another directive, at line {line}; match the code of each \
         branch separately"
    )]
    DirectiveCrossing { line: u32 },
    #[error(
        "the edit would move code onto or off a line with a `!$` or `D` sentinel, at line {line}; match conditional \
         and unconditional code separately"
    )]
    SentinelCrossing { line: u32 },
    #[error(
        "the preprocessor cannot evaluate `{expression}` in an `#if` condition; use only integers and macros there"
    )]
    InvalidIfCondition { expression: String },
    #[error(
        "macro `{macro_name}` would use itself, and the preprocessor does not expand recursively; exclude its \
         definition with a guard"
    )]
    RecursiveMacro { macro_name: String },
    #[error(
        "macro `{macro_name}` at line {line} expands to `{expansion}` without parentheses, so the edit would change \
         operator precedence; parenthesize the macro's body and parameters, or use an `unsafe rule`"
    )]
    MacroPrecedence { macro_name: String, expansion: String, line: u32 },
    #[error(
        "`{argument}` may expand to any number of arguments, but the pattern matches it as one; write the arguments \
         out, or match them with `$arguments...`"
    )]
    MacroArity { argument: String },
    #[error(
        "`{argument}` would be the first argument, but `##` requires a comma before it; keep an argument before it"
    )]
    PasteWithoutComma { argument: String },
    #[error(
        "a comma in the result would separate two arguments of macro `{macro_name}`, because braces do not protect it; \
         write the result without that comma, or make the macro variadic"
    )]
    MacroArgumentComma { macro_name: String },
    #[error(
        "the arguments of macro `{macro_name}` at line {line} would be continued on another line, which the \
         preprocessor does not allow; shorten the line first"
    )]
    ContinuedMacroCall { macro_name: String, line: u32 },
    #[error(
        "line {line} would extend past column {line_length} after macro `{macro_name}` is expanded; split the line \
         first"
    )]
    MacroLineOverflow { macro_name: String, line: u32, line_length: usize },
    #[error(
        "macro `{macro_name}` would not expand to one simple statement, which a one-line `if` {usage} may require; \
         use `if … then` there"
    )]
    MacroInLogicalIf { macro_name: String, usage: SourceLocation },
    #[error(
        "the result has no statement for the pragma at line {line}; keep its statement, or match the pragma in the \
         pattern"
    )]
    DetachedDeclaredPragma { line: u32 },
    #[error(
        "the edit would separate `{pragma}` at line {line} from the code that it applies to; declare it with \
         `pragma`, or use an `unsafe rule`"
    )]
    DetachedPragma { pragma: String, line: u32 },

    // Name resolution.
    #[error(
        "`{name}` is already declared in this scope, at line {line}; choose another name, or use \
         `fresh(\"{name}\")`"
    )]
    Redeclaration { name: String, line: u32 },
    #[error("`{other_name}` at line {line} would be renamed to `{name}` too; choose another name")]
    RenameCollision { name: String, other_name: String, line: u32 },
    #[error(
        "`{name}` at line {line} would refer to another declaration; choose another name, or use \
         `fresh(\"{name}\")`"
    )]
    NameCapture { name: String, line: u32 },
    #[error(
        "`{name}` at line {line} would no longer refer to its declaration; keep the declaration, or rewrite that \
         use too"
    )]
    DanglingReference { name: String, line: u32 },
    #[error("the result calls `{name}`, which is a local variable here (line {line}); rename that variable first")]
    CallOfVariable { name: String, line: u32 },
    #[error("`{name}` would have the implicit type {new_type} instead of {old_type}; declare it first")]
    ImplicitTypeChange { name: String, old_type: String, new_type: String },
    #[error(
        "the pragma at line {line} contains `{name}`, but has no grammar, so it would keep the old name; declare it \
         with `pragma`"
    )]
    NameInPragma { name: String, line: u32 },
    #[error("`{name}` is defined as a macro here; choose another name")]
    MacroNameCollision { name: String },
    #[error(
        "a macro at {location} forms `{name}` by token pasting, so that use would keep the name; \
         change it manually, and use an `unsafe rule`"
    )]
    PastedReference { name: String, location: String },
    #[error("`{name}` in the result would refer to the macro parameter at line {line}; rename that parameter first")]
    MacroParameterCapture { name: String, line: u32 },
    #[error(
        "the edit would change what `{name}` refers to in macro `{macro_name}`, which is used at line {line}; \
         choose another name, or rewrite the macro too"
    )]
    MacroBodyCapture { name: String, macro_name: String, line: u32 },
    #[error(
        "`{name}` at line {line} may refer to the variable that macro `{macro_name}` declares, and would keep the \
         old name; rename both in one rule"
    )]
    MacroLocalRename { name: String, macro_name: String, line: u32 },
    #[error(
        "the preprocessor may substitute macro parameter `{name}` in the string at line {line}, which would keep \
         the old name; rename it manually"
    )]
    MacroParameterInString { name: String, line: u32 },
    #[error("the directive at line {line} tests macro `{macro_name}`, and would keep the old name; rename it manually")]
    MacroInCondition { macro_name: String, line: u32 },
    #[error("the edit would drop the declaration of `{name}`, which {user} still uses; keep the declaration")]
    DroppedDeclaration { name: String, user: IndirectUse },
    #[error(
        "function `{name}` and its result variable must have the same name, but line {line} would keep the old one; \
         rename both in one rule"
    )]
    ResultNameMismatch { name: String, line: u32 },
    #[error("`pass({name})` at line {line} would no longer name a dummy argument; rename both in one rule")]
    PassArgumentRename { name: String, line: u32 },
    #[error(
        "the type-bound procedure `{name}` at line {line} would be renamed too; write it as `procedure :: {name} => \
         {name}` first"
    )]
    BindingRename { name: String, line: u32 },
    #[error("a call {call} passes `{name}` by keyword; rename `field(\"{name}\")` in the same rule")]
    KeywordArgumentRename { name: String, call: SourceLocation },
    #[error("`{name}` is also used {usage}, which would keep the old name; include that code in the rename")]
    IncompleteRename { name: String, usage: SourceLocation },
    #[error("`{name}` is already {source}; choose another name")]
    ImportedNameCollision { name: String, source: ImportedName },
    #[error("`{name}` may be declared in `{file}`, which was not found; add its directory with -I")]
    MissingInclude { name: String, file: String },
    #[error(
        "the `use` statement that the rule ensures imports `{name}`, which is another symbol at line {line}; rename \
         that symbol first"
    )]
    EnsureNameCollision { name: String, line: u32 },
    #[error("`{name}` is not accessible here, because {cause}")]
    InaccessibleName { name: String, cause: AccessRestriction },
    #[error("`{name}` is the name of {symbol}, which would conflict with the program's own symbol; use another name")]
    StandardNameCollision { name: String, symbol: &'static str },
    #[error("the name `{name}` would change, but {usage}")]
    ExternalNameChange { name: String, usage: ExternalUse },

    // The violations below are found by the pipeline and the change set, not by a check of one edit.
    #[error(
        "rules {first_rule} and {second_rule} rewrite this differently, so neither is applied; run one after the other"
    )]
    ConflictingResults { first_rule: String, second_rule: String },
    #[error(
        "rules {first_rule} and {second_rule} rewrite sequences that partly overlap, so neither is applied; run one after the other"
    )]
    OverlappingSequences { first_rule: String, second_rule: String },
    #[error("another edit moves this `#if` condition; rewrite the condition in a second run")]
    MovedCondition,
    #[error("the rule is atomic and is undecided at line {line}, so it changes nothing in this file")]
    UndecidedAtomicRule { line: u32 },
    #[error("`{name}` is not renamed, because an edit in the same atomic group was {failure} at {location}")]
    FailedRenameGroup { name: String, failure: &'static str, location: String },
    #[error("`{name}` is not renamed, because the same atomic group changes {path}, which cannot be written: {reason}")]
    UnwritableFile { name: String, path: String, reason: String },
    #[error(
        "`{name}` is not renamed, because {path} may refer to it and could not be processed; fix or exclude that file"
    )]
    UnprocessedFile { name: String, path: String },
    #[error(
        "`{name}` is not renamed, because {location} would keep the old name; \
         make the rule match there and include that file in the run, or use an `unsafe rule`"
    )]
    StaleReference { name: String, location: String },
    #[error(
        "`{name}` is not renamed, because {location} uses it in code that could not be parsed; \
         rename it there manually first, or use an `unsafe rule`"
    )]
    UnparsedReference { name: String, location: String },
    #[error(
        "`{name}` is not renamed, because `{new_name}` at {location} would refer to another declaration; choose another name"
    )]
    CapturedReference { name: String, new_name: String, location: String },
    #[error("`{name}` is not renamed, because `{new_name}` is already declared at {location}; choose another name")]
    ProjectNameCollision { name: String, new_name: String, location: String },
    #[error(
        "`{name}` is not renamed, because its declaration is not, so `{new_name}` at {location} would be a new \
         implicitly typed variable; make the rule match the declaration and include its file in the run"
    )]
    UnrenamedDeclaration { name: String, new_name: String, location: String },
    #[error("`{name}` is not deleted, because {location} still uses it; rewrite that use too, or use an `unsafe rule`")]
    DeletedSymbol { name: String, location: String },
    #[error("the compiler rejects the result at {location}: {message}")]
    CompilerDiagnostic { location: String, message: String },
}

impl Violation {
    /// Users filter on these codes, so a released code never changes.
    pub fn get_code(&self) -> &'static str {
        match self {
            Violation::UnprintableTerm { .. } => "unprintable-term",
            Violation::ReplacementCount { .. } => "replacement-count",
            Violation::RoundTripMismatch { .. } => "round-trip-mismatch",
            Violation::InvalidSecondaryName { .. } => "invalid-secondary-name",
            Violation::InsertionConflict { .. } => "insertion-conflict",
            Violation::UnsupportedEnsure { .. } => "unsupported-ensure",
            Violation::DuplicateEvaluation { .. } => "duplicate-evaluation",
            Violation::JumpTargetChange { .. } => "jump-target-change",
            Violation::UndefinedLabel { .. } => "undefined-label",
            Violation::DuplicateLabel { .. } => "duplicate-label",
            Violation::DuplicateCase { .. } => "duplicate-case",
            Violation::JumpPastInitialization { .. } => "jump-past-initialization",
            Violation::JumpIntoConstruct { .. } => "jump-into-construct",
            Violation::NotAnLvalue { .. } => "not-an-lvalue",
            Violation::ReadOnlyTarget { .. } => "read-only-target",
            Violation::InitializerListAssignment { .. } => "initializer-list-assignment",
            Violation::ParameterAfterEllipsis { .. } => "parameter-after-ellipsis",
            Violation::DroppedTypeDefinition { .. } => "dropped-type-definition",
            Violation::StatementOrder { .. } => "statement-order",
            Violation::PositionalAfterKeyword { .. } => "positional-after-keyword",
            Violation::InvalidMaskedStatement { .. } => "invalid-masked-statement",
            Violation::InvalidInitializer { .. } => "invalid-initializer",
            Violation::ImpliedSave { .. } => "implied-save",
            Violation::NotAConstant { .. } => "not-a-constant",
            Violation::InvalidDesignator { .. } => "invalid-designator",
            Violation::ImpureStatement { .. } => "impure-statement",
            Violation::DirectiveCrossing { .. } => "directive-crossing",
            Violation::SentinelCrossing { .. } => "sentinel-crossing",
            Violation::InvalidIfCondition { .. } => "invalid-if-condition",
            Violation::RecursiveMacro { .. } => "recursive-macro",
            Violation::MacroPrecedence { .. } => "macro-precedence",
            Violation::MacroArity { .. } => "macro-arity",
            Violation::PasteWithoutComma { .. } => "paste-without-comma",
            Violation::MacroArgumentComma { .. } => "macro-argument-comma",
            Violation::ContinuedMacroCall { .. } => "continued-macro-call",
            Violation::MacroLineOverflow { .. } => "macro-line-overflow",
            Violation::MacroInLogicalIf { .. } => "macro-in-logical-if",
            Violation::DetachedDeclaredPragma { .. } => "detached-declared-pragma",
            Violation::DetachedPragma { .. } => "detached-pragma",
            Violation::Redeclaration { .. } => "redeclaration",
            Violation::RenameCollision { .. } => "rename-collision",
            Violation::NameCapture { .. } => "name-capture",
            Violation::DanglingReference { .. } => "dangling-reference",
            Violation::CallOfVariable { .. } => "call-of-variable",
            Violation::ImplicitTypeChange { .. } => "implicit-type-change",
            Violation::NameInPragma { .. } => "name-in-pragma",
            Violation::MacroNameCollision { .. } => "macro-name-collision",
            Violation::PastedReference { .. } => "pasted-reference",
            Violation::MacroParameterCapture { .. } => "macro-parameter-capture",
            Violation::MacroBodyCapture { .. } => "macro-body-capture",
            Violation::MacroLocalRename { .. } => "macro-local-rename",
            Violation::MacroParameterInString { .. } => "macro-parameter-in-string",
            Violation::MacroInCondition { .. } => "macro-in-condition",
            Violation::DroppedDeclaration { .. } => "dropped-declaration",
            Violation::ResultNameMismatch { .. } => "result-name-mismatch",
            Violation::PassArgumentRename { .. } => "pass-argument-rename",
            Violation::BindingRename { .. } => "binding-rename",
            Violation::KeywordArgumentRename { .. } => "keyword-argument-rename",
            Violation::IncompleteRename { .. } => "incomplete-rename",
            Violation::ImportedNameCollision { .. } => "imported-name-collision",
            Violation::MissingInclude { .. } => "missing-include",
            Violation::EnsureNameCollision { .. } => "ensure-name-collision",
            Violation::InaccessibleName { .. } => "inaccessible-name",
            Violation::StandardNameCollision { .. } => "standard-name-collision",
            Violation::ExternalNameChange { .. } => "external-name-change",

            // The pipeline and the change set.
            Violation::ConflictingResults { .. } => "conflicting-results",
            Violation::OverlappingSequences { .. } => "overlapping-sequences",
            Violation::MovedCondition => "moved-condition",
            Violation::UndecidedAtomicRule { .. } => "undecided-atomic-rule",
            Violation::FailedRenameGroup { .. } => "failed-rename-group",
            Violation::UnwritableFile { .. } => "unwritable-file",
            Violation::UnprocessedFile { .. } => "unprocessed-file",
            Violation::StaleReference { .. } => "stale-reference",
            Violation::UnparsedReference { .. } => "unparsed-reference",
            Violation::CapturedReference { .. } => "captured-reference",
            Violation::ProjectNameCollision { .. } => "project-name-collision",
            Violation::UnrenamedDeclaration { .. } => "unrenamed-declaration",
            Violation::DeletedSymbol { .. } => "deleted-symbol",
            Violation::CompilerDiagnostic { .. } => "compiler-diagnostic",
        }
    }
}
