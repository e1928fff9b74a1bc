//! Lists the `.rw` files of `rules/`, without their tests, for the binary to include, and says how it is linked.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=rules");
    // Relocating the program takes a quarter of a short run, which the compiler driver pays for each source.
    if env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    let mut entries = Vec::new();
    list(Path::new("rules"), "", &mut entries)?;
    entries.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("standard_rules.rs"), format!("&[{}]", entries.join(",\n")))
}

fn list(folder: &Path, prefix: &str, entries: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if name.ends_with(".rw") {
            entries.push(format!(
                r#"({name:?}, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/", {name:?})))"#
            ));
        } else if entry.path().is_dir() && !name.ends_with(".tests") {
            list(&entry.path(), &format!("{name}/"), entries)?;
        }
    }
    Ok(())
}
