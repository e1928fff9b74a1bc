//! The names of the C standard library, and whether a name of the program refers to one.

use std::sync::LazyLock;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use rwc_matcher::Document;
use rwc_matcher::term::NodeId;

use super::types::{self, Linkage};
use crate::analysis::types::{Known, unknown};
use crate::languages::c_family::preprocessing::{CFamily, find_macros};
use crate::preprocessor::{HeaderIndex, convert_to_directives};

/// Each also exists with the suffixes `f` and `l`.
const MATH_FUNCTIONS: &str = "\
    acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs fdim floor fma fmax \
    fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint \
    nextafter nexttoward pow remainder remquo rint round scalbln scalbn sin sinh sqrt tan tanh tgamma trunc \
    cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog conj cpow cproj creal csin csinh csqrt \
    ctan ctanh";

const OTHER_NAMES: &str = "\
    NULL alloca assert errno offsetof setjmp longjmp stderr stdin stdout va_arg va_copy va_end va_start \
    fpclassify isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal isunordered \
    signbit isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit tolower \
    toupper _Exit abort abs aligned_alloc at_quick_exit atexit atof atoi atol atoll bsearch calloc div exit free getenv \
    labs ldiv llabs lldiv malloc mblen mbstowcs mbtowc qsort quick_exit rand realloc srand strtod strtof strtol strtold \
    strtoll strtoul strtoull system wcstombs wctomb memccpy memchr memcmp memcpy memmove memset strcat strchr strcmp \
    strcoll strcpy strcspn strdup strerror strlen strncat strncmp strncpy strndup strpbrk strrchr strspn strstr strtok \
    strxfrm bcmp bcopy bzero index rindex clearerr fclose feof ferror fflush fgetc fgetpos fgets fopen fprintf fputc \
    fputs fread freopen fscanf fseek fsetpos ftell fwrite getc getchar gets perror printf putc putchar puts remove \
    rename rewind scanf setbuf setvbuf snprintf sprintf sscanf tmpfile tmpnam ungetc vfprintf vfscanf vprintf vscanf \
    vsnprintf vsprintf vsscanf asctime clock ctime difftime gmtime localtime mktime strftime time raise signal";

/// Whether `name` is a commonly used function or function-like facility of the standard library.
pub fn is_library_name(name: &[u8]) -> bool {
    static NAMES: LazyLock<FxHashSet<Vec<u8>>> = LazyLock::new(|| {
        let add_suffixes = |function| ["", "f", "l"].map(|suffix| format!("{function}{suffix}").into_bytes());
        let math_functions = MATH_FUNCTIONS.split(' ').flat_map(add_suffixes);
        math_functions.chain(OTHER_NAMES.split(' ').map(Vec::from)).collect()
    });
    NAMES.contains(name)
}

/// Whether `name` refers to an entity of the compiler or of the system's libraries at `site`.
pub fn is_standard_name(document: &Document, site: NodeId, name: &[u8]) -> Known<bool> {
    let is_overridden_by_flags = || {
        let flags = document.project.get_toolchain().get_flags(document.path).unwrap_or_default();
        let index = HeaderIndex::new(CFamily::of(document.syntax), convert_to_directives(&flags).into());
        index
            .macro_directives
            .iter()
            .any(|directive| directive.is_definition && index.get_text()[directive.name] == *name)
    };
    if !find_macros(document, site, name).is_empty() || is_overridden_by_flags() {
        return Ok(false);
    }
    let project_linkage = types::find_project_linkage(document, site, name)?;
    if project_linkage == Some(Linkage::Defined) {
        return Ok(false);
    }
    if let Some(header) = types::describe_missing_header(document) {
        return unknown(format!("`{}` may be redefined: {header}", name.as_bstr()));
    }
    let is_built_in = is_library_name(name) || name.starts_with(b"__builtin_");
    Ok(is_built_in || (project_linkage.is_none() && types::is_taken(document, site, name)))
}
