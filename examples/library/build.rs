// build.rs
use std::{env, process::Command};

fn run(program: &str, options: &[&str], more: &[&str]) {
    let status = Command::new(program).args(options).args(more).status();
    assert!(status.expect(program).success(), "{program} failed");
}

fn main() {
    let out = env::var("OUT_DIR").unwrap();
    for (name, level) in [("avx2", "x86-64-v3"), ("plain", "x86-64")] {
        let [rust, assembly, object] = ["rs", "s", "o"].map(|kind| format!("{out}/{name}.{kind}"));
        let (march, prefix) = (format!("-march={level}"), format!("--symbol-prefix={name}_"));
        let options = ["kernel/bright.jazz", &march, &prefix, "-fvisibility=hidden"];
        run("loopc", &options, &["--pointers", "--emit=rust", "-o", &rust]);
        run("loopc", &options, &["--validate", "-o", &assembly]);
        run("cc", &["-c", "-o"], &[&object, &assembly]);
        run("ar", &["rcs"], &[&format!("{out}/lib{name}.a"), &object]);
        println!("cargo::rustc-link-lib=static={name}");
    }
    println!("cargo::rustc-link-search=native={out}");
    // The whole folder, and so each file that is required.
    println!("cargo::rerun-if-changed=kernel");
}
