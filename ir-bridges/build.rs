fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The whole folder, so that a new grammar is noticed. lalrpop skips those that have not changed.
    println!("cargo::rerun-if-changed=src");
    lalrpop::Configuration::new().set_in_dir("src").process()
}
