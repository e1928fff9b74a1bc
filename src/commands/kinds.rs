//! `rwc kinds`: lists a language's kinds or built-ins as a Markdown table. The book's pages of them are this output.

use anyhow::Result;

use crate::report::text::put;
use crate::report::vocabulary::{call, category_name, form, shape_name};
use crate::report::{Console, Status};
use crate::workspace::sources::language_named;

#[derive(clap::Args)]
pub struct Options {
    /// The name after `language` in a rule file
    language: String,
    /// List the built-in functions and guards instead
    #[arg(long)]
    builtins: bool,
}

pub fn run(options: Options, console: &mut Console) -> Result<Status> {
    let languages = crate::workspace::languages::all();
    let (language, mut out) = (&languages[language_named(&languages, &options.language)?], Vec::new());
    let signature = language.bridge.signature();
    if options.builtins {
        put!(out, "| Built-in | Gives | Meaning |\n|---|---|---|\n");
        for builtin in language.builtins.iter() {
            put!(out, "| `{}` | {} | {} |\n", call(builtin), shape_name(builtin.result), cell(builtin.doc));
        }
    } else if signature.free() {
        put!(out, "The language `{}` has no kinds: any name is a head, with any children.\n", options.language);
    } else {
        put!(out, "| Kind | Is | Meaning |\n|---|---|---|\n");
        for info in signature.kinds() {
            let (form, category) = (form(info, signature), category_name(info.category, signature));
            put!(out, "| `{form}` | {category} | {} |\n", cell(info.doc));
        }
    }
    console.result(&out);
    Ok(Status::Success)
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}
