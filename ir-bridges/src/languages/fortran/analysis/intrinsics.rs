//! The names that come with the compiler: the standard's functions, gfortran's that change nothing, and named kinds.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

const NAMES: &str = "\
    abs achar acos acosd acosh acospi adjustl adjustr aimag aint all allocated anint any asin asind asinh asinpi \
    associated atan atan2 atan2d atan2pi atand atanh atanpi bessel_j0 bessel_j1 bessel_jn bessel_y0 bessel_y1 \
    bessel_yn bge bgt bit_size ble blt btest ceiling char cmplx conjg cos cosd cosh coshape cospi count cshift dble \
    digits dim dot_product dprod dshiftl dshiftr eoshift epsilon erf erfc erfc_scaled exp exponent extends_type_of \
    findloc floor fraction gamma huge hypot iachar iall iand iany ibclr ibits ibset ichar ieor image_index index int \
    ior iparity is_contiguous is_iostat_end is_iostat_eor ishft ishftc kind lbound lcobound leadz len len_trim lge lgt \
    lle llt log log10 log_gamma logical maskl maskr matmul max maxexponent maxloc maxval merge merge_bits min \
    minexponent minloc minval mod modulo nearest new_line nint norm2 not null out_of_range pack parity popcnt poppar \
    precision present product radix range rank real reduce repeat reshape rrspacing same_type_as scale scan \
    selected_char_kind selected_int_kind selected_logical_kind selected_real_kind set_exponent shape shifta shiftl \
    shiftr sign sin sind sinh sinpi size spacing spread sqrt storage_size sum tan tand tanh tanpi tiny trailz transfer \
    transpose trim ubound ucobound unpack verify \
    alog alog10 amax0 amax1 amin0 amin1 amod cabs ccos cexp clog csin csqrt dabs dacos dasin datan datan2 dcos dcosh \
    ddim dexp dint dlog dlog10 dmax1 dmin1 dmod dnint dsign dsin dsinh dsqrt dtan dtanh float iabs idim idint idnint \
    ifix isign max0 max1 min0 min1 sngl \
    cdabs cdcos cdexp cdlog cdsin cdsqrt dcmplx dconjg dfloat dimag dreal zabs zcos zexp zlog zsin zsqrt \
    algama besj0 besj1 besjn besy0 besy1 besyn cotan cotand dacosh dasinh datanh dbesj0 dbesj1 dbesjn dbesy0 dbesy1 \
    dbesyn dcosd dcotan derf derfc dgamma dlgama dsind dtand imag imagpart isnan lgamma lnblnk lshift realpart rshift \
    sizeof xor";

/// Only the running program knows their values.
const OF_THE_RUN: [&[u8]; 4] = [b"command_argument_count", b"iargc", b"num_images", b"this_image"];

pub fn is_intrinsic_name(name: &[u8]) -> bool {
    static SET: LazyLock<FxHashSet<&[u8]>> = LazyLock::new(|| NAMES.split(' ').map(str::as_bytes).collect());
    SET.contains(name) || asks_about_the_run(name)
}

/// The subroutines of the standard, and the procedures of gfortran that have an effect.
const OTHER_PROCEDURES: &str = "\
    atomic_add atomic_and atomic_cas atomic_define atomic_fetch_add atomic_fetch_and atomic_fetch_or atomic_fetch_xor \
    atomic_or atomic_ref atomic_xor co_broadcast co_max co_min co_reduce co_sum cpu_time date_and_time event_query \
    execute_command_line get_command get_command_argument get_environment_variable move_alloc mvbits random_init \
    random_number random_seed system_clock \
    abort access alarm backtrace chdir chmod complex ctime dtime etime exit fdate fget fgetc flush fnum fput fputc free \
    fseek fstat ftell gerror getarg getcwd getenv getgid getlog getpid getuid gmtime hostnm idate ierrno irand isatty \
    itime kill link loc long lstat ltime malloc mclock perror ran rand rename secnds second short signal sleep srand \
    stat symlnk system time ttynam umask unlink";

/// Whether a reference to `name` means an intrinsic function or subroutine, unless the program declares otherwise.
pub fn is_intrinsic_procedure_name(name: &[u8]) -> bool {
    is_intrinsic_name(name) || OTHER_PROCEDURES.split(' ').any(|known| known.as_bytes() == name)
}

pub fn asks_about_the_run(name: &[u8]) -> bool {
    OF_THE_RUN.contains(&name)
}

const NAMED_KINDS: [(&str, i64); 11] = [
    ("int8", 1),
    ("int16", 2),
    ("int32", 4),
    ("int64", 8),
    ("real32", 4),
    ("real64", 8),
    ("real128", 16),
    ("c_int", 4),
    ("c_int64_t", 8),
    ("c_float", 4),
    ("c_double", 8),
];

/// The value of a kind that a module of the compiler names.
pub fn named_kind(name: &[u8]) -> Option<i64> {
    NAMED_KINDS.iter().find(|(own, _)| own.as_bytes() == name).map(|&(_, value)| value)
}
