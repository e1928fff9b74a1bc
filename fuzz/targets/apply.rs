#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| rwc_fuzz::Pair::split(input).map_or((), rwc_fuzz::apply));
