#!/usr/bin/env python3
"""Generates valid C programs that a parser without a preprocessor can misread. Prints the program of the seed argument.

Types and variables have names that their spelling does not tell apart, operators have random spacing, and macros are
the headings and prefixes of statements.
"""

import random
import sys

PRELUDE = """\
typedef int count, WIDTH, value_t;
struct node { int key; struct node *next; };
int a, b, LIMIT, size_t_, table[8], *cursor, debug;
struct node item, *head;
int apply(int, int), (*callback)(int);
#define IGNORE (void)
#define TO_LONG (long)
#define IF_DEBUG(level) if (debug > level)
#define unless(condition) if (!(condition))
#define FOREVER for (;;)
#define STEP() debug++;
#define RECORD struct
"""
TYPES = ("count", "WIDTH", "value_t", "unsigned", "const long")
VARIABLES = ("a", "b", "LIMIT", "size_t_")
BINARY_OPERATORS = "+ - * / % << >> & | ^ == != < <= > >= && ||".split()
# `$e` is an expression, `$o` a unary expression, `$l` an lvalue, `$v` a variable, `$t` a type and `$s` a statement.
TEMPLATES = {
    "l": ("$v", "table[$e]", "item.key", "head->next->key", "(*cursor)", "(*head).key", "cursor[$e]"),
    "o": (
        "$l", "$l++", "--$l", "- $o", "!$o", "~$o", "($e)", "($t)$o", "($t)-$v", "($t)*cursor", "($t)($e)", "($t)+$v",
        "($t){$e}", "apply($e, $e)", "(callback)($e)", "(*callback)($e)", "sizeof($t)", "sizeof($v * $v)", "*&$l",
        "TO_LONG $v", "*($t *)&$v",
    ),
    "e": ("$o", "$e$b$e", "$e$b$e", "($v)$b$o", "($v)-$v", "($v)*$v", "($v)&$v", "$e ? $e : $e", "($l = $e)", "($e, $e)"),
    "s": (
        "$l = $e;", "$l += $e;", "apply($e, $e);", "IGNORE apply($v, $e);", "return $e;", "if ($e) $s", "while ($e) $s",
        "if ($e) { $s } else $s", "for ($l = 0; $e; $l++) $s", "do { $s } while ($e);", "{ $s\n$s }",
        "switch ($e) { case 1: $s break; default: $s }", "IF_DEBUG(1) $s", "IF_DEBUG(2)\n$s", "unless ($v) $s",
        "IF_DEBUG(3) $v = $e; else $s", "FOREVER $s", "{ STEP() $s }", "{ $t *local = 0, other = $e; $s }",
        "{ RECORD { int a; } local = { $e }; local.a = $e; }", "{ int count = $e; $v = (count)-$v * (count)*$v; }",
    ),
}  # fmt: skip
LEAF_TEMPLATES = {"l": "$v", "o": "$v", "e": "$v", "s": "$v = 1;"}
MAX_DEPTH = 6
STATEMENT_COUNT = 30


def expand_symbol(symbol: str, generator: random.Random, depth: int, types: tuple[str, ...]) -> str:
    if symbol == "v":
        return generator.choice(VARIABLES)
    if symbol == "t":
        return generator.choice(types)
    if symbol == "b":
        # A blank after these operators keeps them from merging with a prefix operator.
        operator = generator.choice(BINARY_OPERATORS)
        return f" {operator} " if operator in "+-&/" else generator.choice(("{}", " {}", " {} ")).format(operator)
    template = generator.choice(TEMPLATES[symbol]) if depth < MAX_DEPTH else LEAF_TEMPLATES[symbol]
    if "int count" in template:
        types = tuple(name for name in types if name != "count")
    first_text, *parts = template.split("$")
    return first_text + "".join(expand_symbol(part[0], generator, depth + 1, types) + part[1:] for part in parts)


def generate_program(seed: int) -> str:
    generator = random.Random(seed)
    statements = (expand_symbol("s", generator, 0, TYPES) for _ in range(STATEMENT_COUNT))
    return PRELUDE + "int run(void) {\n" + "".join(f"  {statement}\n" for statement in statements) + "}\n"


if __name__ == "__main__":
    print(generate_program(int(sys.argv[1])), end="")
