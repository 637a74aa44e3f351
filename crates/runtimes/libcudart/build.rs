fn main() {
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libcudart.so.12");
    // A plug-in that is closed and opened again must find the contexts that this library retained.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}
