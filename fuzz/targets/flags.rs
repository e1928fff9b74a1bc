//! The command of an entry in `compile_commands.json`, one word a line. No word may get through that is not a flag.

#![no_main]

#[allow(dead_code, unused_imports)]
#[path = "../../src/toolchain/options/mod.rs"]
mod options;

libfuzzer_sys::fuzz_target!(|command: &str| {
    let words: Vec<_> = command.lines().map(std::ffi::OsString::from).collect();
    let allowed = options::select_flags(&options::CommandLine::parse(&words), ".".as_ref());
    assert!(allowed.options.iter().all(|option| option.starts_with('-') && !option.starts_with("-fplugin")));
    assert!(allowed.paths.iter().all(|(_, path)| !path.to_string_lossy().starts_with(['-', '@'])));
});
