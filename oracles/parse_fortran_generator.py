"""Generates Fortran sources for parse_fortran.py.

An expression is a sequence of operands and operators, not a tree, so only the parser under test gives it a structure.
"""

from random import Random

STATEMENT_COUNT = 25
HEADING = [
    "subroutine generated(a, b, c, v, i, j, p, q, text)",
    "real(kind=8) a, b, c",
    "real(8) :: v(9), half, x",
    "logical p, q",
    "character*(*) text",
    "half(x) = x / 2 - a * b",
]
COMPARISONS = ["==", "/=", "<", "<=", ">", ">=", ".eq.", ".ne.", ".lt.", ".le.", ".gt.", ".ge."]


def generate_number(random: Random, depth: int = 2) -> str:
    def generate_operand() -> str:
        if depth == 0 or random.random() < 0.7:
            return random.choice(["a", "b", "c", "v(i)", "i", "2.d0", "1.e-1", ".5"])
        forms = ["({})", "half(a + ({}))", "sign(b=a + ({}), a=b)", "sum(mask=v > {}, array=v)", "sum(v * ({}), 1)"]
        return random.choice(forms).format(generate_number(random, depth - 1))

    operators = random.choices(["+", "-", "*", "/", "**", "* -", "** -"], [4, 4, 4, 4, 2, 1, 1], k=random.randrange(4))
    return random.choice(["", "", "-"]) + "b" + "".join(f" {operator} {generate_operand()}" for operator in operators)


def generate_condition(random: Random) -> str:
    def generate_operand() -> str:
        comparison = f"{generate_number(random, 1)} {random.choice(COMPARISONS)} {generate_number(random, 0)}"
        return random.choice(["", "", ".not. "]) + random.choice(["p", "q", comparison, "text // 'a' == 'b' // text"])

    operators = random.choices([".and.", ".or.", ".eqv.", ".neqv."], k=random.randrange(4))
    return generate_operand() + "".join(f" {operator} {generate_operand()}" for operator in operators)


def generate_statements(random: Random) -> list[str]:
    number = generate_number(random)
    condition = generate_condition(random)
    controls = random.choice(["6, *", "j, fmt=text", "iostat=i, unit=j, fmt='(f9.1)'", "*, text, iostat=i"])
    return random.choice([
        [f"a = {number}"],
        [f"p = {condition}"],
        [f"if ({condition}) c = {number}"],
        [f"write ({controls}) {number}, (v(k), k = 1, j)"],
        [f"print *, (/ 1 + i * j, i - j - 1 /), {number}"],
        ["open (j, status='old', file=text // '.dat')", "rewind j", "close (status='keep', unit=j)"],
        ["do k = i + 1, 2 * j - 1", f"v(k) = {number}", "end do"],
    ])


def format_fixed(statement: str) -> str:
    """Breaks `statement` in column 72, even inside a token."""
    return "      " + "\n     &".join(statement[start : start + 66] for start in range(0, len(statement), 66))


def format_free(statement: str) -> str:
    return "  " + "&\n  &".join(statement[start : start + 100] for start in range(0, len(statement), 100))


def generate_source(random: Random) -> tuple[str, str]:
    """Returns the extension and the text of a source in fixed or free form."""
    body = [statement for _ in range(STATEMENT_COUNT) for statement in generate_statements(random)]
    extension, format_statement = random.choice([(".f", format_fixed), (".f90", format_free)])
    return extension, "".join(format_statement(statement) + "\n" for statement in [*HEADING, *body, "end"])
