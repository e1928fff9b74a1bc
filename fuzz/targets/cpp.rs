#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| rwc_fuzz::source("t.cpp", text));
