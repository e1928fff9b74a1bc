//! The spellings of the options of gcc and clang: which take a value, and which long option stands for which short one.

use bstr::ByteSlice;

use super::Recipient;

/// The value of these options is the rest of the word, or else the next word. The longest match applies.
#[rustfmt::skip]
const JOINED_OR_SEPARATE: &[&str] = &[
    "-A", "-B", "-D", "-F", "-I", "-J", "-L", "-MF", "-MJ", "-MQ", "-MT", "-U", "-idirafter", "-imacros", "-imultiarch",
    "-imultilib", "-include", "-iprefix", "-iquote", "-isysroot", "-isystem", "-iwithprefix", "-iwithprefixbefore", "-l",
    "-o", "-x",
];

/// The value of these options is the next word.
#[rustfmt::skip]
const SEPARATE: &[&str] = &[
    "-G", "-R", "-T", "-Tbss", "-Tdata", "-Ttext", "-Xanalyzer", "-Xarch_device", "-Xarch_host", "-Xassembler", "-Xclang",
    "-Xcuda-fatbinary", "-Xcuda-ptxas", "-Xlinker", "-Xopenmp-target", "-Xpreprocessor", "-arch", "-aux-info",
    "-cxx-isystem", "-dependency-dot", "-dependency-file", "-dumpbase", "-dumpbase-ext", "-dumpdir", "-e",
    "-fintrinsic-modules-path", "-framework", "-h", "-iframework", "-include-pch", "-isystem-after", "-ivfsoverlay",
    "-iwithsysroot", "-main-file-name", "-meabi", "-mllvm", "-mmlir", "-module-dependency-dir", "-module-dir",
    "-mthread-model", "-resource-dir", "-serialize-diagnostics", "-specs", "-target", "-u", "-working-directory",
    "-wrapper", "-z",
];

/// Each long option with its canonical name.
const LONG_OPTIONS: &[(&str, &str, ValueForm)] = &[
    ("--all-warnings", "-Wall", ValueForm::None),
    ("--ansi", "-ansi", ValueForm::None),
    ("--assemble", "-S", ValueForm::None),
    ("--assert", "-A", ValueForm::Required),
    ("--comments", "-C", ValueForm::None),
    ("--comments-in-macros", "-CC", ValueForm::None),
    ("--compile", "-c", ValueForm::None),
    ("--config", "--config", ValueForm::Required),
    ("--coverage", "--coverage", ValueForm::None),
    ("--debug", "-g", ValueForm::None),
    ("--define-macro", "-D", ValueForm::Required),
    ("--dependencies", "-M", ValueForm::None),
    ("--dump", "-d", ValueForm::Suffix),
    ("--dumpbase", "-dumpbase", ValueForm::Required),
    ("--dumpbase-ext", "-dumpbase-ext", ValueForm::Required),
    ("--dumpdir", "-dumpdir", ValueForm::Required),
    ("--entry", "-e", ValueForm::Required),
    ("--for-assembler", "-Xassembler", ValueForm::Required),
    ("--for-linker", "-Xlinker", ValueForm::Required),
    ("--force-link", "-u", ValueForm::Required),
    ("--help", "--help", ValueForm::None),
    ("--imacros", "-imacros", ValueForm::Required),
    ("--include", "-include", ValueForm::Required),
    ("--include-barrier", "-I-", ValueForm::None),
    ("--include-directory", "-I", ValueForm::Required),
    ("--include-directory-after", "-idirafter", ValueForm::Required),
    ("--include-prefix", "-iprefix", ValueForm::Required),
    ("--include-with-prefix", "-iwithprefix", ValueForm::Required),
    ("--include-with-prefix-after", "-iwithprefix", ValueForm::Required),
    ("--include-with-prefix-before", "-iwithprefixbefore", ValueForm::Required),
    ("--language", "-x", ValueForm::Required),
    ("--library-directory", "-L", ValueForm::Required),
    ("--machine", "-m", ValueForm::Suffix),
    ("--no-line-commands", "-P", ValueForm::None),
    ("--no-standard-includes", "-nostdinc", ValueForm::None),
    ("--optimize", "-O", ValueForm::None),
    ("--output", "-o", ValueForm::Required),
    ("--param", "--param", ValueForm::Required),
    ("--prefix", "-B", ValueForm::Required),
    ("--preprocess", "-E", ValueForm::None),
    ("--print-file-name", "-print-file-name=", ValueForm::Suffix),
    ("--print-missing-file-dependencies", "-MG", ValueForm::None),
    ("--print-prog-name", "-print-prog-name=", ValueForm::Suffix),
    ("--save-temps", "-save-temps", ValueForm::None),
    ("--serialize-diagnostics", "-serialize-diagnostics", ValueForm::Required),
    ("--specs", "-specs", ValueForm::Required),
    ("--std", "-std=", ValueForm::Suffix),
    ("--stdlib", "-stdlib=", ValueForm::Suffix),
    ("--sysroot", "--sysroot", ValueForm::Required),
    ("--target", "-target", ValueForm::Required),
    ("--target-help", "--help", ValueForm::None),
    ("--traditional", "-traditional", ValueForm::None),
    ("--traditional-cpp", "-traditional-cpp", ValueForm::None),
    ("--trigraphs", "-trigraphs", ValueForm::None),
    ("--undefine-macro", "-U", ValueForm::Required),
    ("--user-dependencies", "-MM", ValueForm::None),
    ("--version", "--version", ValueForm::None),
    ("--write-dependencies", "-MD", ValueForm::None),
    ("--write-user-dependencies", "-MMD", ValueForm::None),
];

/// The first prefix that matches any other long option is replaced.
const LONG_PREFIXES: [(&str, &str); 4] =
    [("--machine-", "-m"), ("--warn-", "-W"), ("--print-", "-print-"), ("--", "-f")];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueForm {
    None,
    Required,
    /// The value is required, and belongs to the canonical name: `--std c11` is `-std=c11`.
    Suffix,
}

pub struct Spelling<'w> {
    pub name: Vec<u8>,
    pub value_form: ValueForm,
    pub joined_value: &'w [u8],
}

pub fn find_spelling(word: &[u8], recipient: Recipient) -> Spelling<'_> {
    let mut spelling = if word.starts_with(b"--") { find_long_spelling(word) } else { find_short_spelling(word) };
    if recipient == Recipient::Preprocessor && matches!(&spelling.name[..], b"-MD" | b"-MMD") {
        spelling.value_form = ValueForm::Required;
    }
    spelling
}

fn find_short_spelling(word: &[u8]) -> Spelling<'_> {
    if SEPARATE.iter().any(|name| word == name.as_bytes()) {
        return Spelling { name: word.to_vec(), value_form: ValueForm::Required, joined_value: &[] };
    }
    let matches = JOINED_OR_SEPARATE.iter().filter(|name| word.starts_with(name.as_bytes()));
    match matches.map(|name| name.len()).max() {
        Some(length) if word != b"-I-" => {
            Spelling { name: word[..length].to_vec(), value_form: ValueForm::Required, joined_value: &word[length..] }
        }
        _ => Spelling { name: word.to_vec(), value_form: ValueForm::None, joined_value: &[] },
    }
}

fn find_long_spelling(word: &[u8]) -> Spelling<'_> {
    let (written_name, joined_value) = word.split_once_str("=").unwrap_or((word, &[]));
    let exact_match = LONG_OPTIONS.iter().find(|(name, ..)| name.as_bytes() == written_name);
    match exact_match.or_else(|| find_abbreviated_option(word)) {
        Some(&(_, name, ValueForm::None)) => {
            Spelling { name: [name.as_bytes(), joined_value].concat(), value_form: ValueForm::None, joined_value: &[] }
        }
        Some(&(_, name, value_form)) => Spelling { name: name.into(), value_form, joined_value },
        None => {
            let replace_prefix =
                |(long, short): &(&str, &str)| Some([short.as_bytes(), word.strip_prefix(long.as_bytes())?].concat());
            let name = LONG_PREFIXES.iter().find_map(replace_prefix).unwrap_or_default();
            Spelling { name, value_form: ValueForm::None, joined_value: &[] }
        }
    }
}

/// gcc accepts any unambiguous prefix of a long option.
fn find_abbreviated_option(word: &[u8]) -> Option<&'static (&'static str, &'static str, ValueForm)> {
    let mut matches = LONG_OPTIONS.iter().filter(|(name, ..)| name.as_bytes().starts_with(word));
    let first = matches.next()?;
    matches.next().is_none().then_some(first)
}
