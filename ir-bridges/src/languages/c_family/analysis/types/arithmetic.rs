//! Promotions, the usual arithmetic conversions, and arithmetic on pointers. A result keeps an operand's alias wherever
//! it is that operand's type: `n + 1` is a `size_t` if `n` is.

use rwc_matcher::term::Kind;

use super::{Typer, pointer, primitive};
use crate::analysis::types::{Class, Code, Known, qualified, unknown, unqualified};
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::text::parse_integer;

/// From `int` up, each unsigned type after its signed one.
const PROMOTED: [&str; 11] = [
    "int",
    "unsigned",
    "long",
    "unsigned long",
    "long long",
    "unsigned long long",
    "__int128",
    "unsigned __int128",
    "float",
    "double",
    "long double",
];
const COMPLEX: &[u8] = b" _Complex";
const FIRST_FLOATING: usize = 8;
const NARROW: [&str; 6] = ["_Bool", "char", "signed char", "unsigned char", "short", "unsigned short"];

pub(super) fn class(name: &[u8]) -> Class {
    match rank(name) {
        Some(FIRST_FLOATING..) => Class::Floating,
        Some(_) => Class::Integer,
        None => Class::Other,
    }
}

pub(super) fn complex(real: &[u8]) -> Code {
    Code::token(PRIMITIVE, [real, COMPLEX].concat())
}

/// A real type is its own.
pub(super) fn real_part(of: &Code) -> Code {
    of.text.strip_suffix(COMPLEX).map_or_else(|| of.clone(), |real| Code::token(PRIMITIVE, real))
}

/// Of an integer type from `int` up.
pub(super) fn bits(name: &[u8], long_width: u32) -> u32 {
    rank(name).and_then(|rank| [32, long_width, 64, 128].get(rank / 2).copied()).unwrap_or(0)
}

/// The index in `PROMOTED` of a type, once it is promoted.
fn rank(name: &[u8]) -> Option<usize> {
    let is_narrow = NARROW.iter().any(|narrow| narrow.as_bytes() == name);
    PROMOTED.iter().position(|promoted| promoted.as_bytes() == name).or(is_narrow.then_some(0))
}

fn common_rank(left: usize, right: usize, long_width: u32) -> usize {
    let (low, high) = (left.min(right), left.max(right));
    let is_as_wide = || bits(PROMOTED[low].as_bytes(), long_width) == bits(PROMOTED[high].as_bytes(), long_width);
    high + usize::from(high < FIRST_FLOATING && high % 2 == 0 && low % 2 == 1 && is_as_wide())
}

impl Typer<'_, '_> {
    pub(super) fn operation(&self, operation: &Code) -> Known<Code> {
        let (left, right) = (operation.child(AnyBinary::LEFT), operation.child(AnyBinary::RIGHT));
        match operation.kind {
            LOGICAL_NOT => Ok(primitive("int")),
            kind if (EQUAL..=LOGICAL_OR).contains(&kind) => Ok(primitive("int")),
            NEGATE | POSITIVE | BIT_NOT | SHIFT_LEFT | SHIFT_RIGHT => {
                let operand = self.operand(&left)?;
                self.converted(&operand, &operand)
            }
            CONDITIONAL => {
                self.choice(if right.kind == Kind::NONE { &left } else { &right }, &operation.child(CONDITIONAL::NO))
            }
            ADD | SUBTRACT => {
                let left = self.operand(&left)?;
                let is_pointer = self.class(&left)? == Class::Pointer;
                if is_pointer && operation.kind == ADD {
                    return Ok(left);
                }
                let right = self.operand(&right)?;
                match (is_pointer, self.class(&right)? == Class::Pointer) {
                    (true, true) => Ok(Code::token(Kind::ATOM, "ptrdiff_t")),
                    (true, false) => Ok(left),
                    (false, true) => Ok(right),
                    (false, false) => self.converted(&left, &right),
                }
            }
            _ => self.converted(&self.operand(&left)?, &self.operand(&right)?),
        }
    }

    /// The type of an expression's value: without qualifiers, and a pointer for an array or a function.
    pub(super) fn value_type(&self, expression: &Code) -> Known<Code> {
        let declared = self.type_of(expression)?;
        self.whatever(&declared, |resolved| {
            Ok(match resolved.kind {
                ARRAY => pointer(resolved.child(ARRAY::ELEMENT)),
                FUNCTION_TYPE => pointer(declared.clone()),
                QUALIFIED if declared.kind != QUALIFIED => resolved.child(QUALIFIED::OF),
                _ => unqualified(&declared).0,
            })
        })
    }

    /// A bit-field that an `int` can hold is promoted to one, whatever its declared type.
    fn operand(&self, expression: &Code) -> Known<Code> {
        let value = self.value_type(expression)?;
        match self.bit_field_width(expression) {
            Some(Some(..32)) => Ok(primitive("int")),
            Some(_) if value != primitive("int") => unknown("it computes with a bit-field of uncertain width"),
            _ => Ok(value),
        }
    }

    pub(super) fn bit_field_width(&self, expression: &Code) -> Option<Option<i128>> {
        if !matches!(expression.kind, MEMBER | ARROW) {
            let expansion = self.expansions(expression).ok()?.pop()?;
            return self.unfolding(expression, || Ok(self.bit_field_width(&expansion))).ok()?;
        }
        // A copy is typed afresh, and its own member is looked up last.
        self.type_of(&expression.with_child(AnyMemberAccess::FIELD, expression.child(AnyMemberAccess::FIELD))).ok()?;
        self.language.last_width.take()
    }

    /// The usual arithmetic conversions.
    fn converted(&self, left: &Code, right: &Code) -> Known<Code> {
        let (lefts, rights) = (self.ranks(left)?, self.ranks(right)?);
        // One alias stands for one type, whichever that is.
        let pairs: Vec<_> = match left == right {
            true => lefts.iter().zip(&rights).collect(),
            false => lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right))).collect(),
        };
        let long_width = self.select_long_width(|width| {
            Vec::from_iter(pairs.iter().map(|(left, right)| common_rank(left.rank, right.rank, width)))
        })?;
        let common = |(left, right): &(&Ranked, &Ranked)| common_rank(left.rank, right.rank, long_width);
        let is_complex = |(left, right): &(&Ranked, &Ranked)| left.is_complex || right.is_complex;
        let is_result =
            |own: &Ranked, pair| own.is_promoted && own.rank == common(pair) && own.is_complex == is_complex(pair);
        if pairs.iter().all(|pair| is_result(pair.0, pair)) && (left.kind != PRIMITIVE || right.kind == PRIMITIVE) {
            Ok(left.clone())
        } else if pairs.iter().all(|pair| is_result(pair.1, pair)) {
            Ok(right.clone())
        } else {
            let varying = if lefts.len() > 1 { left } else { right };
            let result = |pair| match PROMOTED[common(pair)] {
                real if is_complex(pair) => Ok(complex(real.as_bytes())),
                real => Ok(primitive(real)),
            };
            self.agreed(varying, pairs.iter().map(result))
        }
    }

    fn ranks(&self, of: &Code) -> Known<Vec<Ranked>> {
        let ranked = |resolved: &Code| match unqualified(resolved).0 {
            enumeration if enumeration.kind == ENUM => {
                Ok(Ranked { rank: self.rank_of_enumeration(&enumeration)?, is_promoted: false, is_complex: false })
            }
            name if let Some(rank) = rank(&name.text) => {
                Ok(Ranked { rank, is_promoted: name.is(PRIMITIVE, PROMOTED[rank]), is_complex: false })
            }
            name if let Some(rank @ FIRST_FLOATING..) = name.text.strip_suffix(COMPLEX).and_then(rank) => {
                Ok(Ranked { rank, is_promoted: true, is_complex: true })
            }
            _ => unknown(format!("{of} is not a standard arithmetic type")),
        };
        self.resolved(of)?.iter().map(ranked).collect()
    }

    /// As gcc and clang choose it: unsigned unless a value is negative.
    fn rank_of_enumeration(&self, enumeration: &Code) -> Known<usize> {
        self.with_definitions(enumeration, |definitions| {
            let parts = || definitions.iter().flat_map(|definition| definition.descendants());
            let values =
                || parts().filter(|part| part.kind == ENUMERATOR).map(|enumerator| enumerator.child(ENUMERATOR::VALUE));
            let is_small = |code: &Code| parse_integer(&code.text).is_some_and(|value| value >> 31 == 0);
            let is_own =
                |name: &Code| parts().any(|part| part.kind == ENUMERATOR && part.child(ENUMERATOR::NAME) == *name);
            let is_plain = |code: &Code| match code.kind {
                Kind::INTEGER => is_small(code),
                Kind::ATOM => is_own(code),
                SHIFT_LEFT => parse_integer(&code.child(SHIFT_LEFT::RIGHT).text).is_some_and(|bits| bits < 31),
                kind => matches!(kind, Kind::NONE | ADD | BIT_OR | CHARACTER),
            };
            let is_negative = |value: &Code| value.kind == NEGATE && is_small(&value.child(NEGATE::OPERAND));
            let is_usual = |one: &Code| {
                one.child(ENUM::SPECIFIERS).children.is_empty() && one.child(ENUM::UNDERLYING).kind == Kind::NONE
            };
            match definitions.iter().all(is_usual) {
                true if values().any(|value| is_negative(&value)) => Ok(0),
                true if values().all(|value| value.descendants().all(is_plain)) => Ok(1),
                _ => unknown(format!("the compiler chooses the integer type of {enumeration}")),
            }
        })
    }

    fn choice(&self, yes: &Code, no: &Code) -> Known<Code> {
        let (left, right) = (self.operand(yes)?, self.operand(no)?);
        let void = primitive("void");
        match (self.class(&left)?, self.class(&right)?) {
            (Class::Pointer, Class::Pointer) if self.is_null(no) => Ok(left),
            (Class::Pointer, Class::Pointer) if self.is_null(yes) => Ok(right),
            (Class::Pointer, Class::Pointer) => self.merged(&left, &right).map(Ok).unwrap_or_else(|| {
                let ((one, first), (other, second)) =
                    (unqualified(&self.target(&left)?), unqualified(&self.target(&right)?));
                let target = if [&one, &other].contains(&&void) {
                    void
                } else {
                    self.agreed(&one, [Ok(one.clone()), Ok(other)])?
                };
                Ok(pointer(qualified(target, &[first, second].concat())))
            }),
            (Class::Pointer, Class::Integer) => Ok(left),
            (Class::Integer, Class::Pointer) => Ok(right),
            _ if left == void || right == void => Ok(void),
            (Class::Other, Class::Other) if self.ranks(&left).is_err() => {
                self.agreed(&left, [Ok(left.clone()), Ok(right)])
            }
            _ => self.converted(&left, &right),
        }
    }

    fn is_null(&self, expression: &Code) -> bool {
        match expression.kind {
            Kind::INTEGER => parse_integer(&expression.text) == Some(0),
            CAST => {
                expression.child(CAST::TO) == pointer(primitive("void"))
                    && self.is_null(&expression.child(CAST::OPERAND))
            }
            _ => expression.is(Kind::ATOM, "NULL") || expression.is(Kind::ATOM, "nullptr"),
        }
    }
}

struct Ranked {
    rank: usize,
    /// Promotion leaves the type as it is.
    is_promoted: bool,
    is_complex: bool,
}
