//! Names the shared library, so that a program finds it on its search path and not where it was built.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux" | "android") => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libtracerline_c.so"),
        Ok("macos") => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libtracerline_c.dylib"),
        _ => {}
    }
    println!("cargo::rerun-if-changed=build.rs");
}
