#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sphincs_tests::manifest(bytes));
