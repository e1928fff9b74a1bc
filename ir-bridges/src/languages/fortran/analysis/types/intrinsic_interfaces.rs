//! The argument keywords of the intrinsic procedures.

use crate::languages::fortran::analysis::files::Name;

/// Each interface with the procedures that have it: functions, subroutines, and the procedures of intrinsic modules.
/// The interfaces of one procedure are in order of length.
#[rustfmt::skip]
const INTERFACES: &[(&str, &str)] = &[
    ("a", "abs cabs cdabs dabs dble dfloat dint dnint dreal float iabs idint idnint ifix present rank sngl zabs"),
    ("a b", "dsign isign same_type_as sign"),
    ("a kind", "aint anint ceiling floor int nint real storage_size"),
    ("a mold", "extends_type_of"),
    ("a p", "amod dmod mod modulo"),
    ("array", "allocated is_contiguous"),
    ("scalar", "allocated"),
    ("array dim kind", "lbound size ubound"),
    ("array dim mask", "iall iany iparity maxval minval product sum"),
    ("array dim mask kind back", "maxloc minloc"),
    ("array mask vector", "pack"),
    ("array operation dim mask identity ordered", "reduce"),
    ("array shift boundary dim", "eoshift"),
    ("array shift dim", "cshift"),
    ("array value dim mask kind back", "findloc"),
    ("c", "new_line"),
    ("c kind", "iachar ichar"),
    ("coarray dim", "this_image"),
    ("coarray dim kind", "lcobound ucobound"),
    ("coarray kind", "coshape"),
    ("coarray sub", "image_index"),
    ("i", "bit_size is_iostat_end is_iostat_eor leadz not popcnt poppar trailz"),
    ("i j", "bge bgt ble blt iand ieor ior xor"),
    ("i j mask", "merge_bits"),
    ("i j shift", "dshiftl dshiftr"),
    ("i kind", "achar char maskl maskr"),
    ("i pos", "btest ibclr ibset"),
    ("i pos len", "ibits"),
    ("i shift", "ishft lshift rshift shifta shiftl shiftr"),
    ("i shift size", "ishftc"),
    ("bits", "selected_logical_kind"),
    ("l kind", "logical"),
    ("mask dim", "all any parity"),
    ("mask dim kind", "count"),
    ("matrix", "transpose"),
    ("matrix_a matrix_b", "matmul"),
    ("mold", "null"),
    ("n x", "bessel_jn bessel_yn"),
    ("n1 n2 x", "bessel_jn bessel_yn"),
    ("name", "selected_char_kind"),
    ("p r radix", "selected_real_kind"),
    ("pointer target", "associated"),
    ("r", "selected_int_kind"),
    ("source dim ncopies", "spread"),
    ("source kind", "shape"),
    ("source mold size", "transfer"),
    ("source shape pad order", "reshape"),
    ("string", "adjustl adjustr trim"),
    ("string kind", "len len_trim"),
    ("string ncopies", "repeat"),
    ("string set back kind", "scan verify"),
    ("string substring back kind", "index"),
    ("string_a string_b", "lge lgt lle llt"),
    ("tsource fsource mask", "merge"),
    ("vector mask field", "unpack"),
    ("vector_a vector_b", "dot_product"),
    ("x", "acos acosd acosh acospi alog alog10 asin asind asinh asinpi atan atand atanh atanpi bessel_j0 bessel_j1 \
        bessel_y0 bessel_y1 ccos cexp clog cos cosd cosh cospi csin csqrt dacos dasin datan dcos dcosh dexp digits \
        dlog dlog10 dsin dsinh dsqrt dtan dtanh epsilon erf erfc erfc_scaled exp exponent fraction gamma huge isnan \
        kind log log10 log_gamma maxexponent minexponent precision radix range rrspacing sin sind sinh sinpi sizeof \
        spacing sqrt tan tand tanh tanpi tiny"),
    ("x dim", "norm2"),
    ("x i", "scale set_exponent"),
    ("x mold round", "out_of_range"),
    ("x s", "nearest"),
    ("x y", "dcmplx ddim dim dprod hypot idim"),
    ("x y kind", "cmplx"),
    ("y x", "atan atan2 atan2d atan2pi atand atanpi datan2"),
    ("z", "aimag conjg dconjg dimag"),

    ("a operation result_image stat errmsg", "co_reduce"),
    ("a result_image stat errmsg", "co_max co_min co_sum"),
    ("a source_image stat errmsg", "co_broadcast"),
    ("atom value old stat", "atomic_fetch_add atomic_fetch_and atomic_fetch_or atomic_fetch_xor"),
    ("atom old compare new stat", "atomic_cas"),
    ("atom value stat", "atomic_add atomic_and atomic_define atomic_or atomic_xor"),
    ("command length status errmsg", "get_command"),
    ("command wait exitstat cmdstat cmdmsg", "execute_command_line"),
    ("count count_rate count_max", "system_clock"),
    ("date time zone values", "date_and_time"),
    ("event count stat", "event_query"),
    ("from frompos len to topos", "mvbits"),
    ("from to stat errmsg", "move_alloc"),
    ("harvest", "random_number"),
    ("name value length status trim_name errmsg", "get_environment_variable"),
    ("number value length status errmsg", "get_command_argument"),
    ("repeatable image_distinct", "random_init"),
    ("size put get", "random_seed"),
    ("status", "exit"),
    ("string set pos back", "split"),
    ("time", "cpu_time"),
    ("value atom stat", "atomic_ref"),

    ("c_ptr_1 c_ptr_2", "c_associated"),
    ("cptr fptr", "c_f_procpointer"),
    ("cptr fptr shape lower", "c_f_pointer"),
    ("flag flag_value", "ieee_get_flag ieee_set_flag"),
    ("flag halting", "ieee_get_halting_mode ieee_set_halting_mode"),
    ("x", "c_funloc c_loc c_sizeof ieee_class ieee_is_finite ieee_is_nan ieee_is_negative ieee_is_normal"),
    ("x class", "ieee_value"),
];

/// These take any number of arguments, which are called `a1`, `a2` and so on.
const VARIADIC: &str = "amax0 amax1 amin0 amin1 dmax1 dmin1 max max0 max1 min min0 min1";

/// The shortest interfaces of the intrinsic procedure `name` that accept `argument_count` arguments.
pub fn list_intrinsic_interfaces(name: &[u8], argument_count: usize) -> Vec<Vec<Name>> {
    if contains_word(VARIADIC, name) {
        return vec![(1..=argument_count).map(|number| format!("a{number}").into_bytes().into()).collect()];
    }
    let rows = INTERFACES.iter().filter(|(_, procedures)| contains_word(procedures, name));
    let interfaces = rows.map(|(keywords, _)| keywords.split(' ').map(|it| Name::from(it.as_bytes())).collect());
    let mut interfaces: Vec<Vec<Name>> = interfaces.collect();
    interfaces.retain(|interface| interface.len() >= argument_count);
    let shortest_length = interfaces.first().map(Vec::len);
    interfaces.retain(|interface| Some(interface.len()) == shortest_length);
    interfaces
}

/// Whether `name` is a procedure of an intrinsic module.
pub fn is_module_intrinsic(name: &[u8]) -> bool {
    (name.starts_with(b"c_") || name.starts_with(b"ieee_")) && !list_intrinsic_interfaces(name, 0).is_empty()
}

fn contains_word(words: &str, name: &[u8]) -> bool {
    words.split_ascii_whitespace().any(|word| word.as_bytes() == name)
}
