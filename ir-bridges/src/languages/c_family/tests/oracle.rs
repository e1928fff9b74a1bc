//! Our parser and lang-c, which knows every typedef, must agree on the statements and expressions of preprocessed code.
//!
//! Each writes an outline: heads in pre-order, with brackets. Types and the paths of designators are left out.

use lang_c::ast;
use lang_c::ast::{Expression, FunctionDefinition, InitDeclarator, Statement};
use lang_c::driver::{Config, parse_preprocessed};
use lang_c::span::Span;
use lang_c::visit::{self, Visit};
use proptest::prelude::*;
use rwc_matcher::bridge::Syntax;
use rwc_matcher::term::{Category, Kind, NodeId, Tree};

use super::{C, STANDARD, tree};
use crate::languages::c_family::kinds::*;

#[test]
fn agrees_on_the_sample() {
    assert_eq!(ours(STANDARD), theirs(STANDARD).unwrap());
}

proptest! {
    #[test]
    fn agrees_on_generated_code(body in statement()) {
        let text = format!("typedef int T;\nint g;\nvoid f(int a, int *p) {{ {body} }}\n");
        prop_assert_eq!(ours(&text), theirs(&text).unwrap(), "{}", text);
    }
}

fn expression() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const FORMS: &[&str] = &[
        "@ + @", "@ - @", "@ * @", "@ % @", "@ << @", "@ < @", "@ == @", "@ & @", "@ ^ @", "@ | @", "@ && @", "@ || @",
        "@ ? @ : @", "(a = @)", "(a += a = @)", "(@, @)", "(@)", "- @", "!@", "~@", "* @", "f(@, @)", "p[@]", "(@)->m++",
        "(T)(@)", "(T *)& @", "(T) -(@)", "(unsigned char)@", "sizeof(@)", "sizeof(T *) * @", "(T){ @ }.m",
    ];
    let leaves = prop::sample::select(&["a", "p", "g", "1", "(a)", "(g)", "'c'"][..]).prop_map(str::to_owned);
    leaves.prop_recursive(4, 24, 3, |inner| filled(FORMS, "@", inner))
}

fn statement() -> impl Strategy<Value = String> {
    const SIMPLE: &[&str] =
        &["a = @;", "a * (@);", "{ T * q = @, r; }", "{ T (*h)(T); }", "return @;", "{ a * g; }", ";"];
    #[rustfmt::skip]
    const NESTED: &[&str] = &[
        "if (a) #", "if (a) # else #", "while (a) #", "do # while (a);", "for (T i = 0; ; i++) #", "{ # # }",
        "switch (a) { case 1: # default: # }", "again: #",
    ];
    filled(SIMPLE, "@", expression().boxed()).prop_recursive(3, 12, 2, |inner| filled(NESTED, "#", inner))
}

fn filled(
    forms: &'static [&str],
    gap: &'static str,
    inner: BoxedStrategy<String>,
) -> impl Strategy<Value = String> + use<> {
    (prop::sample::select(forms), [inner.clone(), inner.clone(), inner])
        .prop_map(move |(form, parts)| parts.iter().fold(form.to_owned(), |text, part| text.replacen(gap, part, 1)))
}

fn ours(text: &str) -> Vec<String> {
    let (tree, mut outline) = (tree(text), Vec::new());
    outline_node(&tree, tree.root(), &mut outline);
    outline
}

fn outline_node(tree: &Tree, node: NodeId, outline: &mut Vec<String>) {
    let (kind, children) = (tree.kind(node), tree.children(node));
    let name = |index: usize| String::from_utf8_lossy(tree.text(children[index])).into_owned();
    let (head, shown) = match kind {
        Kind::ATOM => (String::from_utf8_lossy(tree.text(node)).into_owned(), &[][..]),
        Kind::INTEGER | REAL | CHARACTER | STRING | CONCATENATION => ("literal".to_owned(), &[][..]),
        VARIABLE | TYPE_ALIAS => (format!("declare {}", name(AnyDeclarer::NAME)), &children[AnyDeclarer::SUFFIX..]),
        ROUTINE => (format!("declare {}", name(ROUTINE::NAME)), &children[ROUTINE::BODY..]),
        ASSEMBLY => return,
        CALL if matches!(&*name(CALL::CALLEE), "__builtin_offsetof" | "__builtin_va_arg") => {
            ("builtin".to_owned(), &[][..])
        }
        PREFIXED if name(PREFIXED::KEYWORD) == "__extension__" => {
            return outline_node(tree, children[PREFIXED::OPERAND], outline);
        }
        CAST | COMPOUND_LITERAL => (C.signature().name(kind).to_owned(), &children[CAST::OPERAND..]),
        // Without the typedefs, `sizeof(name)` and `sizeof(name[2])` may be of a type or of a value.
        SIZE_OF | ALIGN_OF => ("size".to_owned(), &[][..]),
        Kind::NONE | FIELD | TARGET | DESIGNATORS | TYPE_DECLARATION | LABEL | CASE | DEFAULT | EMPTY => return,
        Kind::FILE | Kind::BODY | DECLARATIONS | DESIGNATED | ELEMENTS => {
            return children.iter().for_each(|&child| outline_node(tree, child, outline));
        }
        _ if C.signature().category(kind) == Category::Type => return,
        _ => (C.signature().name(kind).to_owned(), &children[..]),
    };
    outline.push(head);
    shown.iter().for_each(|&child| outline_node(tree, child, outline));
    outline.push(")".to_owned());
}

fn theirs(text: &str) -> Option<Vec<String>> {
    let mut outline = Outline(Vec::new());
    outline.visit_translation_unit(&parse_preprocessed(&Config::with_gcc(), text.to_owned()).ok()?.unit);
    Some(outline.0)
}

struct Outline(Vec<String>);

impl Outline {
    fn node(&mut self, head: &str, children: impl FnOnce(&mut Self)) {
        self.0.push(head.to_owned());
        children(self);
        self.0.push(")".to_owned());
    }
}

impl<'a> Visit<'a> for Outline {
    fn visit_expression(&mut self, expression: &'a Expression, span: &'a Span) {
        let kind = match expression {
            Expression::Identifier(name) => return self.node(&name.node.name, |_| ()),
            Expression::Constant(_) | Expression::StringLiteral(_) => return self.node("literal", |_| ()),
            Expression::SizeOfTy(_) | Expression::SizeOfVal(_) | Expression::AlignOf(_) => {
                return self.node("size", |_| ());
            }
            Expression::Comma(operands) => {
                operands[1..].iter().for_each(|_| self.0.push("comma".to_owned()));
                for (index, operand) in operands.iter().enumerate() {
                    self.visit_expression(&operand.node, &operand.span);
                    self.0.extend((index > 0).then(|| ")".to_owned()));
                }
                return;
            }
            Expression::Member(member) if member.node.operator.node == ast::MemberOperator::Direct => MEMBER,
            Expression::Member(_) => ARROW,
            Expression::Call(_) => CALL,
            Expression::OffsetOf(_) | Expression::VaArg(_) => return self.node("builtin", |_| ()),
            Expression::GenericSelection(_) => GENERIC,
            Expression::CompoundLiteral(_) => COMPOUND_LITERAL,
            Expression::Cast(_) => CAST,
            Expression::Conditional(_) => CONDITIONAL,
            Expression::Statement(_) => STATEMENT_EXPRESSION,
            Expression::UnaryOperator(unary) => unary_kind(&unary.node.operator.node),
            Expression::BinaryOperator(binary) => binary_kind(&binary.node.operator.node),
        };
        self.node(C.signature().name(kind), |outline| visit::visit_expression(outline, expression, span));
    }

    fn visit_statement(&mut self, statement: &'a Statement, span: &'a Span) {
        let kind = match statement {
            Statement::Labeled(_) | Statement::Expression(None) => {
                return visit::visit_statement(self, statement, span);
            }
            Statement::Compound(_) => Kind::BLOCK,
            Statement::Expression(_) => Kind::STATEMENT,
            Statement::Asm(_) => return self.node("statement", |_| ()),
            Statement::If(_) => BRANCH,
            Statement::Switch(_) => SWITCH,
            Statement::While(_) => WHILE_LOOP,
            Statement::DoWhile(_) => DO_LOOP,
            Statement::For(_) => FOR_LOOP,
            Statement::Goto(_) => GOTO,
            Statement::Continue => CONTINUE,
            Statement::Break => BREAK,
            Statement::Return(_) => RETURN,
        };
        self.node(C.signature().name(kind), |outline| visit::visit_statement(outline, statement, span));
    }

    fn visit_init_declarator(&mut self, declared: &'a InitDeclarator, _: &'a Span) {
        self.node(&declaration_of(&declared.declarator.node), |outline| {
            declared.initializer.iter().for_each(|value| outline.visit_initializer(&value.node, &value.span));
        });
    }

    fn visit_function_definition(&mut self, function: &'a FunctionDefinition, _: &'a Span) {
        let body = &function.statement;
        self.node(&declaration_of(&function.declarator.node), |outline| {
            outline.visit_statement(&body.node, &body.span)
        });
    }

    fn visit_declaration_specifier(&mut self, _: &'a ast::DeclarationSpecifier, _: &'a Span) {}

    fn visit_type_name(&mut self, _: &'a ast::TypeName, _: &'a Span) {}

    fn visit_designator(&mut self, _: &'a ast::Designator, _: &'a Span) {}

    fn visit_label(&mut self, _: &'a ast::Label, _: &'a Span) {}
}

fn declaration_of(declarator: &ast::Declarator) -> String {
    match &declarator.kind.node {
        ast::DeclaratorKind::Identifier(name) => format!("declare {}", name.node.name),
        ast::DeclaratorKind::Declarator(inner) => declaration_of(&inner.node),
        ast::DeclaratorKind::Abstract => "declare".to_owned(),
    }
}

fn unary_kind(operator: &ast::UnaryOperator) -> Kind {
    use ast::UnaryOperator::*;
    match operator {
        PostIncrement => POST_INCREMENT,
        PostDecrement => POST_DECREMENT,
        PreIncrement => PRE_INCREMENT,
        PreDecrement => PRE_DECREMENT,
        Address => ADDRESS_OF,
        Indirection => DEREFERENCE,
        Plus => POSITIVE,
        Minus => NEGATE,
        Complement => BIT_NOT,
        Negate => LOGICAL_NOT,
    }
}

#[rustfmt::skip]
fn binary_kind(operator: &ast::BinaryOperator) -> Kind {
    use ast::BinaryOperator::*;
    match operator {
        Index => INDEX, Multiply => MULTIPLY, Divide => DIVIDE, Modulo => REMAINDER, Plus => ADD, Minus => SUBTRACT,
        ShiftLeft => SHIFT_LEFT, ShiftRight => SHIFT_RIGHT, Less => LESS, Greater => GREATER, LessOrEqual => LESS_EQUAL,
        GreaterOrEqual => GREATER_EQUAL, Equals => EQUAL, NotEquals => NOT_EQUAL, BitwiseAnd => BIT_AND,
        BitwiseXor => BIT_XOR, BitwiseOr => BIT_OR, LogicalAnd => LOGICAL_AND, LogicalOr => LOGICAL_OR,
        Assign => ASSIGN, AssignMultiply => MULTIPLY_ASSIGN, AssignDivide => DIVIDE_ASSIGN,
        AssignModulo => REMAINDER_ASSIGN, AssignPlus => ADD_ASSIGN, AssignMinus => SUBTRACT_ASSIGN,
        AssignShiftLeft => SHIFT_LEFT_ASSIGN, AssignShiftRight => SHIFT_RIGHT_ASSIGN, AssignBitwiseAnd => BIT_AND_ASSIGN,
        AssignBitwiseXor => BIT_XOR_ASSIGN, AssignBitwiseOr => BIT_OR_ASSIGN,
    }
}
