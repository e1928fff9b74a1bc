//! The properties of types that depend on the compiler's flags.

use std::ffi::c_long;

use bstr::ByteSlice;
use rwc_matcher::project::CompilerFlags;
use rwc_matcher::{Analysis, Document};

use super::Typer;
use crate::analysis::types::{Known, unknown};

struct HasSinglePrecisionLiterals(bool);

impl Analysis for HasSinglePrecisionLiterals {
    fn compute(document: &Document) -> HasSinglePrecisionLiterals {
        let flags = document.project.get_toolchain().get_flags(document.path).unwrap_or_default();
        let setting = flags.options.iter().rfind(|option| option.ends_with("single-precision-constant"));
        HasSinglePrecisionLiterals(setting.is_some_and(|option| option == "-fsingle-precision-constant"))
    }
}

impl Typer<'_, '_> {
    /// A number of bits in a `long` for which `compute` gives the right result. The compiler is asked only if it matters.
    pub(super) fn select_long_width<T: PartialEq>(&self, compute: impl Fn(u32) -> T) -> Known<u32> {
        if compute(32) == compute(64) { Ok(64) } else { self.get_long_width() }
    }

    /// Whether a floating literal without a suffix is a `float`.
    pub(super) fn has_single_precision_literals(&self) -> bool {
        self.document.analysis::<HasSinglePrecisionLiterals>().0
    }

    fn get_long_width(&self) -> Known<u32> {
        let toolchain = self.document.project.get_toolchain();
        let Some(flags) = toolchain.get_flags(self.document.path) else { return Ok(c_long::BITS) };
        let query_width = |command: &CompilerFlags| {
            let defaults = toolchain.get_compiler_defaults(&command.without_macros_and_headers());
            let (_, value) = defaults.predefined_macros.split_once_str("#define __SIZEOF_LONG__ ")?;
            Some(if value.starts_with(b"4") { 32 } else { 64 })
        };
        match query_width(&flags) {
            Some(width) if flags.alternatives.iter().all(|other| query_width(other) == Some(width)) => Ok(width),
            _ => unknown("the width of `long` is not known for the compiler and the flags of this file"),
        }
    }
}
