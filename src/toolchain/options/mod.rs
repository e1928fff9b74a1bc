//! The parser for gcc's command line, which the compiler driver and the reader of compilation databases share.
//!
//! Each option gets its canonical name and keeps its words. So the other modules test for one spelling, and an option
//! that they do not know still reaches the compiler.

mod allowlist;
mod language;
mod spellings;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

pub use allowlist::select_flags;
use bstr::ByteSlice;
pub use language::SourceLanguage;
use spellings::{ValueForm, find_spelling};

#[derive(Default)]
pub struct CommandLine {
    /// The forwarded options are last, because the compiler proper receives them after those of the driver.
    pub arguments: Vec<Argument>,
}

pub enum Argument {
    Input(Input),
    Option(CompilerOption),
}

pub struct Input {
    pub path: PathBuf,
    /// The value of the `-x` option that applies to it.
    pub named_language: Option<OsString>,
}

pub struct CompilerOption {
    /// The canonical name. It includes the value, unless the option is one that can take a separate value.
    pub name: OsString,
    pub value: OsString,
    takes_value: bool,
    /// Whether the command line ends before the value.
    pub lacks_value: bool,
    pub recipient: Recipient,
    /// The words that pass this option to a compiler.
    pub words: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recipient {
    Driver,
    /// The option is forwarded with `-Wp,` or `-Xpreprocessor`.
    Preprocessor,
    /// The option is forwarded with `-Xclang`.
    ClangFrontEnd,
}

impl CommandLine {
    /// `words` excludes the program, and its response files are expanded.
    pub fn parse(words: &[OsString]) -> CommandLine {
        let mut arguments = Vec::new();
        let mut named_language = None;
        let mut preprocessor_words = Vec::new();
        let mut front_end_words = Vec::new();
        let mut remaining = words.iter();
        while let Some(word) = remaining.next() {
            if word == "-" || !word.as_encoded_bytes().starts_with(b"-") {
                arguments.push(Argument::Input(Input { path: word.into(), named_language: named_language.clone() }));
                continue;
            }
            let option = CompilerOption::parse(word, &mut remaining, Recipient::Driver);
            match option.name.as_encoded_bytes() {
                name if let Some(list) = name.strip_prefix(b"-Wp,") => {
                    preprocessor_words.extend(list.split_str(",").map(convert_to_word));
                }
                _ if option.value.is_empty() => arguments.push(Argument::Option(option)),
                b"-x" => named_language = Some(option.value).filter(|name| name != "none"),
                b"-Xpreprocessor" => preprocessor_words.push(option.value),
                b"-Xclang" => front_end_words.push(option.value),
                _ => arguments.push(Argument::Option(option)),
            }
        }
        let mut command_line = CommandLine { arguments };
        command_line.add_forwarded_options(&preprocessor_words, Recipient::Preprocessor);
        command_line.add_forwarded_options(&front_end_words, Recipient::ClangFrontEnd);
        command_line
    }

    pub fn list_inputs(&self) -> impl Iterator<Item = &Input> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Input(input) => Some(input),
            Argument::Option(_) => None,
        })
    }

    pub fn list_options(&self) -> impl DoubleEndedIterator<Item = &CompilerOption> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Option(option) => Some(option),
            Argument::Input(_) => None,
        })
    }

    /// The last option that has one of `names`.
    pub fn find_option(&self, names: &[&str]) -> Option<&CompilerOption> {
        self.list_options().rfind(|option| option.is_any_of(names))
    }

    fn add_forwarded_options(&mut self, words: &[OsString], recipient: Recipient) {
        let mut remaining = words.iter();
        while let Some(word) = remaining.next() {
            let option = CompilerOption::parse(word, &mut remaining, recipient);
            self.arguments.push(Argument::Option(option));
        }
    }
}

impl CompilerOption {
    fn parse<'w>(
        word: &OsString,
        remaining: &mut impl Iterator<Item = &'w OsString>,
        recipient: Recipient,
    ) -> CompilerOption {
        let spelling = find_spelling(word.as_encoded_bytes(), recipient);
        let mut words = vec![word.clone()];
        let mut name = convert_to_word(&spelling.name);
        let mut value = convert_to_word(spelling.joined_value);
        let mut lacks_value = false;
        if spelling.value_form != ValueForm::None && value.is_empty() {
            words.extend(remaining.next().cloned());
            lacks_value = words.len() == 1;
            value = words.get(1).cloned().unwrap_or_default();
        }
        if spelling.value_form == ValueForm::Suffix {
            name.push(std::mem::take(&mut value));
        }
        let takes_value = spelling.value_form == ValueForm::Required;
        CompilerOption { name, value, takes_value, lacks_value, recipient, words: recipient.forward_words(words) }
    }

    pub fn is_any_of(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.name == *name)
    }

    pub fn starts_with(&self, prefix: &str) -> bool {
        self.name.as_encoded_bytes().starts_with(prefix.as_bytes())
    }
}

impl Recipient {
    /// The words by which a compiler's driver passes `words` to this recipient.
    pub fn forward_words(self, words: Vec<OsString>) -> Vec<OsString> {
        let has_comma = words.iter().any(|word| word.as_encoded_bytes().contains(&b','));
        let prefix = match self {
            Recipient::Driver => return words,
            // clang accepts `-MD` for its preprocessor only in this form.
            Recipient::Preprocessor if !has_comma => {
                return vec![[OsString::from("-Wp"), words.join(OsStr::new(","))].join(OsStr::new(","))];
            }
            Recipient::Preprocessor => "-Xpreprocessor",
            Recipient::ClangFrontEnd => "-Xclang",
        };
        words.into_iter().flat_map(|word| [prefix.into(), word]).collect()
    }
}

fn convert_to_word(bytes: &[u8]) -> OsString {
    bytes.to_os_str_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    pub fn parse_line(line: &str) -> CommandLine {
        CommandLine::parse(&Vec::from_iter(line.split_whitespace().map(OsString::from)))
    }

    #[test]
    fn every_spelling_has_the_canonical_name_and_value() {
        for (line, name, value) in [
            ("-DA", "-D", "A"),
            ("-D A", "-D", "A"),
            ("--define-macro=A=1", "-D", "A=1"),
            ("--def A", "-D", "A"),
            ("-Wp,-D -Xpreprocessor A", "-D", "A"),
            ("--warn-p,-DA", "-D", "A"),
            ("--include a.h", "-include", "a.h"),
            ("-includea.h", "-include", "a.h"),
            ("-Xclang -include-pch -Xclang a.pch", "-include-pch", "a.pch"),
            ("-iwithprefixbeforedir", "-iwithprefixbefore", "dir"),
            ("--std c11", "-std=c11", ""),
            ("--machine avx2", "-mavx2", ""),
            ("--machine-no-avx2", "-mno-avx2", ""),
            ("--optimize=2", "-O2", ""),
            ("--no-signed-char", "-fno-signed-char", ""),
            ("--write-user-dep", "-MMD", ""),
            ("-Wp,-MMD,a.d", "-MMD", "a.d"),
            ("-undef", "-undef", ""),
        ] {
            let command_line = parse_line(&format!("{line} a.c"));
            let options: Vec<_> = command_line.list_options().map(|option| [&option.name, &option.value]).collect();
            assert_eq!(options, [[name, value]], "{line}");
            assert_eq!(command_line.list_inputs().count(), 1, "{line}");
        }
    }
}
