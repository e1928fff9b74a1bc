//! The default kinds of a file, which options such as `-fdefault-real-8` and `-freal-4-real-8` change.

use rwc_matcher::project::CompilerFlags;
use rwc_matcher::{Analysis, Document};

#[derive(PartialEq, Eq)]
pub(super) struct KindOptions {
    /// It is the kind of `logical` too.
    default_integer: i64,
    default_real: i64,
    double_precision: i64,
    /// The kinds that the compiler replaces wherever they are written: the type, the written kind and its replacement.
    promotions: Vec<(String, i64, i64)>,
}

pub(super) struct FileKinds {
    pub options: KindOptions,
    /// Whether another command compiles the file with other kinds.
    pub is_ambiguous: bool,
}

impl Analysis for FileKinds {
    fn compute(document: &Document) -> FileKinds {
        let flags = document.project.get_toolchain().get_flags(document.path).unwrap_or_default();
        let options = KindOptions::parse(&flags);
        let is_ambiguous = flags.alternatives.iter().any(|other| KindOptions::parse(other) != options);
        FileKinds { options, is_ambiguous }
    }
}

impl KindOptions {
    fn parse(flags: &CompilerFlags) -> KindOptions {
        let is_enabled = |feature: &str| {
            let mut settings = flags.options.iter().filter_map(|option| option.strip_suffix(feature));
            settings.rfind(|prefix| matches!(*prefix, "-f" | "-fno-")) == Some("-f")
        };
        let promotions = flags.options.iter().filter_map(|option| parse_promotion(option)).collect();
        let mut kinds = KindOptions { default_integer: 4, default_real: 4, double_precision: 8, promotions };
        let wide_real = [8, 10, 16].into_iter().find(|kind| is_enabled(&format!("default-real-{kind}")));
        kinds.default_integer = if is_enabled("default-integer-8") { 8 } else { kinds.promote_kind("integer", 4) };
        kinds.default_real = wide_real.unwrap_or(kinds.promote_kind("real", 4));
        kinds.double_precision = match wide_real {
            _ if is_enabled("default-double-8") => 8,
            Some(_) => 16,
            None => kinds.promote_kind("real", 8),
        };
        kinds
    }

    /// The kind of the type `name` without a parameter.
    pub fn get_default_kind(&self, name: &[u8]) -> i64 {
        match name {
            b"double precision" | b"double complex" => self.double_precision,
            b"real" | b"complex" => self.default_real,
            _ => self.default_integer,
        }
    }

    pub fn has_promotions(&self) -> bool {
        !self.promotions.is_empty()
    }

    /// The kind that a type of `family` gets if it is declared with `written_kind`.
    pub fn promote_kind(&self, family: &str, written_kind: i64) -> i64 {
        let family = if family == "complex" { "real" } else { family };
        let promotion = self.promotions.iter().rfind(|(name, kind, _)| name == family && *kind == written_kind);
        promotion.map_or(written_kind, |&(.., replacement)| replacement)
    }

    /// The kinds with which a type of `family` can be declared to get `kind`.
    pub fn list_written_kinds(&self, family: &str, kind: i64) -> impl Iterator<Item = i64> {
        let candidates = [4, 8].into_iter().filter(move |&other| other != kind).chain([kind]);
        candidates.filter(move |&written_kind| self.promote_kind(family, written_kind) == kind)
    }
}

/// Parses an option such as `-freal-4-real-8`.
fn parse_promotion(option: &str) -> Option<(String, i64, i64)> {
    match option.strip_prefix("-f")?.split('-').collect::<Vec<_>>()[..] {
        [family @ ("integer" | "real"), written_kind, _, replacement] => {
            Some((family.to_owned(), written_kind.parse().ok()?, replacement.parse().ok()?))
        }
        _ => None,
    }
}
