//! The types of the intrinsic functions' results.

use super::numeric::family;
use super::{Typer, any_string, element, primitive, rank, shaped};
use crate::analysis::types::{Code, Known, unknown};
use crate::kinds::{ELEMENTS, FIELD};
use crate::languages::fortran::kinds::{IMPLIED_LOOP, KEYWORD};

#[derive(Clone, Copy)]
enum Gives {
    /// The type of the first argument.
    Same,
    /// What a sum of the arguments has.
    Common,
    /// The same, but real for a complex argument.
    Magnitude,
    /// This type. If it takes a kind, the position of that argument.
    Fixed(&'static str, Option<usize>),
    String,
}

#[derive(Clone, Copy)]
enum Rank {
    Elemental,
    Scalar,
    /// A scalar, or one dimension less with `dim`.
    Reduced,
    /// A vector, or a scalar with `dim`.
    Bounds,
    Vector,
    /// That of the first argument, and so many dimensions more.
    OfFirst(usize),
    /// A vector, or one dimension less with `dim`.
    Location,
    /// That of a product of matrices and vectors.
    Product,
    /// As many as the second argument has elements.
    Reshaped,
}

use Gives::*;
use Rank::*;

#[rustfmt::skip]
const RESULTS: &[(Gives, Rank, &str)] = &[
    (Same, Elemental, "acos acosh adjustl adjustr asin asinh atan atan2 atanh bessel_j0 bessel_j1 bessel_y0 bessel_y1 \
        conjg cos cosh erf erfc erfc_scaled exp fraction gamma hypot iand ibclr ibits ibset ieor ior ishft ishftc log \
        log10 log_gamma merge nearest not rrspacing scale set_exponent shifta shiftl shiftr sign sin sinh spacing sqrt \
        tan tanh transpose alog alog10 amax1 amin1 amod ccos cexp clog csin csqrt dabs dacos dasin datan datan2 dcos \
        dcosh ddim dexp dint dlog dlog10 dmax1 dmin1 dmod dnint dsign dsin dsinh dsqrt dtan dtanh iabs idim isign max0 \
        min0 cdcos cdexp cdlog cdsin cdsqrt dconjg zcos zexp zlog zsin zsqrt"),
    (Common, Elemental, "dim max min mod modulo"),
    (Magnitude, Elemental, "abs aimag cabs cdabs zabs dimag dreal"),
    (Same, Scalar, "epsilon huge tiny bit_size"),
    (Common, Scalar, "dot_product"),
    (Same, Reduced, "sum product maxval minval norm2 all any parity iall iany iparity"),
    (Same, Vector, "pack"),
    (Same, OfFirst(0), "cshift eoshift"),
    (Same, OfFirst(1), "spread"),
    (Same, Reshaped, "reshape"),
    (Common, Product, "matmul"),
    (Fixed("integer", Some(3)), Location, "maxloc minloc"),
    (Fixed("integer", Some(1)), Elemental, "int nint floor ceiling ichar iachar len_trim ifix idint idnint"),
    (Fixed("integer", Some(3)), Elemental, "index scan verify"),
    (Fixed("integer", None), Elemental, "exponent leadz trailz popcnt poppar max1 min1"),
    (Fixed("integer", Some(2)), Scalar, "size"),
    (Fixed("integer", Some(1)), Scalar, "len storage_size"),
    (Fixed("integer", None), Scalar, "kind rank digits precision radix range maxexponent minexponent \
        selected_int_kind selected_real_kind selected_char_kind"),
    (Fixed("integer", Some(2)), Reduced, "count"),
    (Fixed("integer", Some(2)), Bounds, "lbound ubound"),
    (Fixed("integer", Some(1)), Vector, "shape"),
    (Fixed("real", Some(1)), Elemental, "real aint anint float sngl amax0 amin0"),
    (Fixed("double precision", None), Elemental, "dble dfloat dprod"),
    (Fixed("complex", Some(2)), Elemental, "cmplx"),
    (Fixed("double complex", None), Elemental, "dcmplx"),
    (Fixed("logical", None), Elemental, "btest lge lgt lle llt bge bgt ble blt is_iostat_end is_iostat_eor"),
    (Fixed("logical", Some(1)), Elemental, "logical"),
    (Fixed("logical", None), Scalar, "allocated associated present is_contiguous same_type_as extends_type_of"),
    (Fixed("character", None), Elemental, "char achar"),
    (Fixed("character", None), Scalar, "new_line"),
    (String, Scalar, "trim repeat"),
];

impl Typer<'_, '_> {
    pub(super) fn intrinsic_type(&self, name: &Code, arguments: &[Code]) -> Known<Code> {
        let row =
            RESULTS.iter().find(|(.., names)| names.split_ascii_whitespace().any(|own| own.as_bytes() == &*name.text));
        let Some(&(gives, shape, _)) = row else { return unknown(format!("the result of {name} depends on values")) };
        let plain: Vec<_> = arguments.iter().filter(|argument| argument.kind != KEYWORD).collect();
        let named = |keyword| {
            arguments
                .iter()
                .find(|one| one.kind == KEYWORD && one.child(KEYWORD::NAME).is(FIELD, keyword))
                .map(|one| one.child(KEYWORD::VALUE))
        };
        let types = || plain.iter().map(|argument| self.type_of(argument)).collect::<Known<Vec<_>>>();
        let first = || {
            plain
                .first()
                .map_or_else(|| unknown(format!("{name} has only named arguments")), |first| self.type_of(first))
        };
        let result = match gives {
            Same => element(&first()?),
            Common => {
                types()?.iter().try_fold(element(&first()?), |sum, next| self.common_type(&sum, &element(next)))?
            }
            Magnitude => match element(&first()?) {
                complex if family(&complex) == "complex" => self.create_type("real", &self.get_kind(&complex)),
                other => other,
            },
            Fixed(own, Some(position)) => match named("kind").or(plain.get(position).copied().cloned()) {
                Some(kind) => self.create_type(own, &kind),
                None if matches!(&*name.text, b"aint" | b"anint") => element(&first()?),
                None if *name.text == *b"real" && family(&element(&first()?)) == "complex" => {
                    self.create_type(own, &self.get_kind(&element(&first()?)))
                }
                None => primitive(own),
            },
            Fixed(own, None) => primitive(own),
            String => any_string(),
        };
        let has_dimension = || -> Known<bool> {
            let second = plain.get(1).map(|second| self.type_of(second)).transpose()?;
            Ok(named("dim").is_some() || second.is_some_and(|second| family(&second) == "integer"))
        };
        let dimensions = match shape {
            Elemental => self.widest(arguments.iter().filter(|one| !one.child(KEYWORD::NAME).is(FIELD, "kind")))?,
            OfFirst(more) => rank(&first()?) + more,
            Product => types()?.iter().map(rank).sum::<usize>().saturating_sub(2),
            Reshaped => match plain.get(1).filter(|shape| shape.kind == ELEMENTS) {
                Some(shape)
                    if self.widest(shape.children.iter())? == 0
                        && shape.children.iter().all(|it| it.kind != IMPLIED_LOOP) =>
                {
                    shape.children.len()
                }
                _ => return unknown(format!("the rank of {name} depends on values")),
            },
            Reduced | Location if has_dimension()? => rank(&first()?).saturating_sub(1),
            Bounds => usize::from(!has_dimension()?),
            Scalar | Reduced => 0,
            Vector | Location => 1,
        };
        Ok(shaped(result, dimensions))
    }
}
