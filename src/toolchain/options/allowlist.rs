//! Selects the options that change the meaning of a source. A database may come with an untrusted project, and other
//! options can load code or write files, so only listed options are selected.

use std::fs;
use std::path::{Path, PathBuf};

use rwc_matcher::project::CompilerFlags;

use super::{CommandLine, CompilerOption, Recipient};

#[rustfmt::skip]
const PLAIN_OPTIONS: &[&str] = &[
    "-ansi", "-cpp", "-nobuiltininc", "-nocpp", "-nostdinc", "-nostdinc++", "-nostdlibinc", "-posix", "-pthread",
    "-traditional-cpp", "-trigraphs", "-undef",
];

/// A word or a number follows each of these.
const OPTION_PREFIXES: [&str; 3] = ["-std=", "-stdlib=", "-O"];

/// All options that start with `-m` describe the target, except for these, which name files.
const NON_TARGET_PREFIXES: [&str; 4] = ["-module", "-migrate", "-mt-migrate", "-mlink-"];

/// Each follows `-f` or `-fno-`, and may have a value after `=`.
#[rustfmt::skip]
const FEATURES: &[&str] = &[
    // The dialects of C and C++.
    "abi-version", "access-control", "aligned-allocation", "aligned-new", "allow-parameterless-variadic-functions",
    "asm", "blocks", "borland-extensions", "bracket-depth", "building-libgcc", "char8_t", "concepts", "concepts-ts", "cond-mismatch",
    "contracts", "coroutines", "coroutines-ts", "cxx-exceptions", "delayed-template-parsing", "digraphs",
    "dollars-in-identifiers", "double-square-bracket-attributes", "elide-constructors", "enable-matrix", "exceptions",
    "exec-charset", "ext-numeric-literals", "extended-identifiers", "fixed-point", "freestanding", "gimple",
    "gnu-keywords", "gnu-tm", "gnu89-inline", "gnuc-version", "hosted", "implicit-constexpr", "input-charset",
    "lax-vector-conversions", "max-include-depth", "ms-compatibility", "ms-compatibility-version", "ms-extensions",
    "new-inheriting-ctors", "new-ttp-matching", "non-call-exceptions", "nonansi-builtins", "operator-names",
    "permissive", "plan9-extensions", "rtti", "sized-deallocation", "threadsafe-statics", "trigraphs", "weak",
    "wide-exec-charset",
    // The representation of types.
    "pack-struct", "short-enums", "short-wchar", "signed-bitfields", "signed-char", "single-precision-constant",
    "strict-flex-arrays", "unsigned-bitfields", "unsigned-char",
    // Arithmetic.
    "associative-math", "cx-fortran-rules", "cx-limited-range", "excess-precision", "fast-math", "finite-math-only",
    "fp-contract", "fp-model", "math-errno", "permitted-flt-eval-methods", "reciprocal-math", "rounding-math",
    "signaling-nans", "signed-zeros", "trapping-math", "trapv", "unsafe-math-optimizations", "wrapv",
    // Code generation that predefines macros.
    "PIC", "PIE", "asynchronous-unwind-tables", "cf-protection", "dwarf2-cfi-asm", "inline", "leading-underscore",
    "pic", "pie", "sanitize", "unwind-tables",
    // Directives.
    "openacc", "openmp", "openmp-simd", "openmp-version",
    // Fortran.
    "all-intrinsics", "allow-argument-mismatch", "allow-invalid-boz", "allow-leading-underscore", "automatic",
    "backslash", "coarray", "cray-pointer", "d-lines-as-code", "d-lines-as-comments", "dollar-ok", "f2c", "fixed-form",
    "free-form", "implicit-none", "max-array-constructor", "max-identifier-length", "max-stack-var-size",
    "module-private", "pad-source", "range-check", "realloc-lhs", "recursive", "second-underscore", "underscoring",
    "unsigned",
];

/// Each follows `-f` or `-fno-`, and starts the names of a family of options.
#[rustfmt::skip]
const FEATURE_PREFIXES: &[&str] = &[
    "builtin", "constexpr-", "dec", "default-", "fixed-line-length", "free-line-length", "integer-", "real-",
    "stack-protector", "template-depth",
];

/// Paths in `command_line` are relative to `directory`.
pub fn select_flags(command_line: &CommandLine, directory: &Path) -> CompilerFlags {
    let system_root = command_line.find_option(&["-isysroot"]).or(command_line.find_option(&["--sysroot"]));
    let mut selector = FlagSelector {
        directory,
        system_root: system_root.map(|option| option.value.to_string_lossy().into_owned()).unwrap_or_default(),
        include_prefix: String::new(),
        flags: CompilerFlags::default(),
    };
    for option in command_line.list_options() {
        selector.add_option(option);
    }
    selector.flags
}

struct FlagSelector<'d> {
    directory: &'d Path,
    system_root: String,
    /// The value of the most recent `-iprefix`.
    include_prefix: String,
    flags: CompilerFlags,
}

impl FlagSelector<'_> {
    fn add_option(&mut self, option: &CompilerOption) {
        let name = option.name.to_string_lossy();
        let value = option.value.to_string_lossy();
        // The compiler would read further options from the file that a leading `@` names.
        let starts_with_identifier = value.starts_with(|first: char| first.is_alphabetic() || "_$".contains(first));
        match &*name {
            "-D" | "-U" | "-A" if starts_with_identifier => self.flags.options.push(format!("{name}{value}")),
            "-target" if is_word(&value) => self.flags.options.push(format!("--target={value}")),
            // The modules that the build wrote to the directory of `-J` are read from there.
            "-I" | "-J" => self.add_directory("-I", &value),
            "-iquote" => self.add_directory("-iquote", &value),
            "-isystem" | "-cxx-isystem" => self.add_directory("-isystem", &value),
            "-idirafter" | "-isystem-after" => self.add_directory("-idirafter", &value),
            "-iwithsysroot" => self.add_directory("-isystem", &format!("={value}")),
            "-isysroot" => self.add_directory("-isysroot", &value),
            "--sysroot" => self.add_directory("--sysroot", &value),
            "-iprefix" => self.include_prefix = value.into_owned(),
            "-iwithprefix" => self.add_directory("-isystem", &format!("{}{value}", self.include_prefix)),
            "-iwithprefixbefore" => self.add_directory("-I", &format!("{}{value}", self.include_prefix)),
            "-I-" => self.restrict_directories_to_quotes(),
            "-fintrinsic-modules-path" => self.add_directory("-fintrinsic-modules-path", &value),
            name if let Some(path) = name.strip_prefix("-fintrinsic-modules-path=") => {
                self.add_directory("-fintrinsic-modules-path", path);
            }
            "-include" => self.add_file("-include", &value),
            "-imacros" => self.add_file("-imacros", &value),
            // A precompiled header has the old text, so the header that it is named after is read instead.
            "-include-pch" => self.add_file("-include", value.rsplit_once('.').map_or(&value, |(header, _)| header)),
            name if !option.takes_value && !option.lacks_value => self.add_plain_option(name, option.recipient),
            _ => {}
        }
    }

    fn add_plain_option(&mut self, name: &str, recipient: Recipient) {
        // clang's front end has its own `-m` options, which its driver does not take.
        let is_allowed = PLAIN_OPTIONS.contains(&name)
            || OPTION_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || is_allowed_feature(name)
            || (recipient == Recipient::Driver && is_target_option(name));
        if is_allowed && is_word(name) {
            // flang has `=` where gfortran has `-`.
            self.flags.options.push(name.replace("-line-length=", "-line-length-"));
        }
    }

    fn add_directory(&mut self, option: &'static str, path: &str) {
        let below_root = path.strip_prefix('=').or(path.strip_prefix("$SYSROOT"));
        let path = below_root.map_or(path.to_owned(), |rest| format!("{}{rest}", self.system_root));
        if let Ok(real_path) = fs::canonicalize(self.directory.join(path)) {
            self.flags.paths.push((option, real_path));
        }
    }

    /// A file that is not in the working directory keeps its name, and is searched as a header is.
    fn add_file(&mut self, option: &'static str, name: &str) {
        let path = match fs::canonicalize(self.directory.join(name)) {
            Ok(real_path) if real_path.is_file() => real_path,
            Err(_) if !name.starts_with(['-', '@']) => PathBuf::from(name),
            _ => return,
        };
        if !self.flags.paths.contains(&(option, path.clone())) {
            self.flags.paths.push((option, path));
        }
    }

    fn restrict_directories_to_quotes(&mut self) {
        for (option, _) in self.flags.paths.iter_mut().filter(|(option, _)| *option == "-I") {
            *option = "-iquote";
        }
    }
}

fn is_allowed_feature(name: &str) -> bool {
    let Some(feature) = name.strip_prefix("-fno-").or(name.strip_prefix("-f")) else { return false };
    let feature_name = feature.split_once('=').map_or(feature, |(name, _)| name);
    FEATURES.contains(&feature_name) || FEATURE_PREFIXES.iter().any(|prefix| feature.starts_with(prefix))
}

fn is_target_option(name: &str) -> bool {
    name.starts_with("-m") && !NON_TARGET_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Whether `text` can name neither another directory nor a response file.
fn is_word(text: &str) -> bool {
    text.chars().all(|character| character.is_ascii_alphanumeric() || "._-+=,".contains(character))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toolchain::options::tests::parse_line;

    #[test]
    fn options_that_load_code_or_write_files_are_dropped() {
        let directory = tempfile::tempdir().unwrap();
        let line = "-Wp,-MD,f,-DC -DA=1 -D B -D @more -std=c11 -I . -o -m32 -fplugin=x.so --plugin=x.so -specs=s -B. \
                    -wrapper sh -MD -MF d -Xclang -load -Xclang x.so @flags -save-temps -fopenmp -fdump-tree-all -c t.c \
                    -mllvm -mx -module-dependency-dir d -include -fplugin=x.so -include @more -fsanitize-ignorelist=f \
                    -Xpreprocessor -fplugin=x.so -fmodules -fmodule-mapper=m -march=../x -mbmi2 -mlzcnt -mthread-model";

        let flags = select_flags(&parse_line(line), directory.path());

        assert_eq!(flags.options, ["-DA=1", "-DB", "-std=c11", "-fopenmp", "-mbmi2", "-mlzcnt", "-DC"]);
        assert_eq!(flags.paths, [("-I", directory.path().canonicalize().unwrap())]);
    }
}
