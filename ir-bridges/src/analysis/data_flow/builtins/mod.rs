//! The built-ins about names, variables and hidden code.

mod arguments;
mod code;
mod conditions;
mod names;
mod variables;

use rwc_matcher::builtin::Shape::{Any, Boolean, List, Tree};
use rwc_matcher::builtin::{Builtin, Builtins, Call, Reach, Shape};
use rwc_matcher::eval::{Stop, Value};

use super::DataFlow;

type Answer = Result<Value, Stop>;
type Row = (&'static str, &'static [Shape], Shape, fn(&mut Call, &[Value]) -> Answer, &'static str);

/// Registers the built-ins of any language with scopes.
pub fn register<L: DataFlow>(builtins: &mut Builtins) {
    #[rustfmt::skip]
    let rows: [Row; 9] = [
        ("declaration_of", &[Tree], Any, names::find_declaration::<L>, "What declares a name in this file, or `[]`."),
        ("uses", &[Tree], List, names::list_uses::<L>,
            "The names that refer to the same symbol, except in its declarations, and the macros and includes that use it."),
        ("is_used", &[Tree], Boolean, names::is_used::<L>, "Whether the symbol has a use, in the source or in hidden code."),
        ("same_entity", &[Tree, Tree], Boolean, names::is_same_symbol::<L>, "Whether two names refer to the same symbol."),
        ("is_local", &[Tree], Boolean, names::is_local::<L>, "Whether a name is declared in a scope smaller than the file."),
        ("free_variables", &[Any], List, variables::list_free::<L>,
            "The first use of each variable that code does not declare."),
        ("is_read", &[Tree, Any], Boolean, variables::is_read::<L>, "Whether the code reads the variable, or a part of it."),
        ("is_written", &[Tree, Any], Boolean, variables::is_written::<L>,
            "Whether the code assigns to the variable, or a part of it."),
        ("is_addressed", &[Tree, Any], Boolean, variables::is_addressed::<L>,
            "Whether the code passes on the variable's address."),
    ];
    add_rows(builtins, Reach::File, &rows);
    let doc = "The innermost routine around the code, or `[]`.";
    add_rows(builtins, Reach::Item, &[("enclosing_routine", &[Any], Any, code::find_enclosing_routine::<L>, doc)]);
}

/// Registers the further built-ins of a language with macros and includes.
pub fn register_preprocessed<L: DataFlow>(builtins: &mut Builtins) {
    #[rustfmt::skip]
    let rows: [Row; 17] = [
        ("is_variable", &[Tree], Boolean, names::is_variable::<L>,
            "Whether a name refers to a variable, and not to a routine, a type, a constant or a macro."),
        ("is_standard", &[Tree], Boolean, names::is_standard::<L>,
            "Whether a name, a call or an operator refers to an entity of the language or of its library."),
        ("is_standard_at", &[Any, Any], Boolean, names::is_standard_at::<L>,
            "Whether a name with this text would refer to an entity of the language or of its library at the code."),
        ("attributes_of", &[Tree], List, variables::list_attributes::<L>,
            "The properties that the declarations give a variable, as strings."),
        ("is_static", &[Tree], Boolean, variables::is_static::<L>, "Whether the variable outlives a call of its routine."),
        ("may_have_alias", &[Tree], Boolean, variables::may_have_alias::<L>,
            "Whether another name may refer to the variable's storage."),
        ("is_exposed", &[Tree], Boolean, variables::is_exposed::<L>,
            "Whether code that does not mention the variable may access it."),
        ("is_live_after", &[Tree, Any], Boolean, variables::is_live_after::<L>,
            "Whether later code may read the value that the code leaves in the variable."),
        ("is_upward_exposed", &[Tree, Any], Boolean, variables::is_upward_exposed::<L>,
            "Whether the code may read the value that the variable has at its start."),
        ("hidden_variables", &[Any], List, variables::list_hidden::<L>,
            "The free variables that the code uses other than through an identifier that a rule can replace."),
        ("hidden_code", &[Any], List, code::list_hidden_code::<L>,
            "What the macro uses and the include lines in the code expand to, in every configuration."),
        ("escaping_jumps", &[Any], List, code::list_escaping_jumps::<L>,
            "The jumps, labels, macro names and include lines by which control leaves or enters the code."),
        ("is_verbatim", &[Tree], Boolean, code::is_verbatim::<L>, "Whether a macro stringifies or pastes a token of the node."),
        ("is_regrouped", &[Any], Boolean, code::is_regrouped::<L>,
            "Whether a macro without parentheses groups the operands in the code other than its tree shows."),
        ("condition_macros", &[Any], List, conditions::list_condition_macros::<L>,
            "The macros on which the `#if` conditions around and inside the code depend, as strings."),
        ("is_compiled_with", &[Any, Any], Boolean, conditions::is_compiled_with::<L>,
            "Whether the first is compiled in every configuration in which the second is."),
        ("is_always_declared", &[Tree, Any], Boolean, conditions::is_always_declared::<L>,
            "Whether each configuration that compiles the code also compiles a declaration of the name, if any does."),
    ];
    add_rows(builtins, Reach::File, &rows);
}

fn add_rows(builtins: &mut Builtins, reach: Reach, rows: &[Row]) {
    for &(name, parameters, result, implementation, doc) in rows {
        builtins.register(Builtin { name, parameters, result, reach, doc, implementation: Box::new(implementation) });
    }
}
