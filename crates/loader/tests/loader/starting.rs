//! What keeps a program from starting, and how the CPU device is found.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::{Folder, HEADER, LOADER, finish, gcc};

/// An object from the compiler for the host.
fn elf_object(folder: &Folder) -> Vec<u8> {
    fs::write(folder.path("a.c"), "int variable;").unwrap();
    assert!(Command::new("cc").args(["-c", "a.c"]).current_dir(folder.path("")).status().unwrap().success());
    fs::read(folder.path("a.o")).unwrap()
}

#[test]
fn what_is_no_image_is_named() {
    let folder = Folder::with("");
    folder.run("").fails(125, "Usage: ptxkit-loader");
    folder.run("missing").fails(125, "cannot read missing: No such file");
    folder.run("image").fails(125, "cannot run image: it is empty");
    let mut object = elf_object(&folder);
    folder.run("a.c").fails(125, "neither PTX nor a cubin");
    folder.run("a.o").fails(125, "code for the host");
    object[18..20].copy_from_slice(&190u16.to_le_bytes());
    Folder::with(&object).run("image").fails(125, "--lto-emit-asm");
    Folder::with(&object[..100]).run("image").fails(125, "the cubin is damaged");
    Folder::with(HEADER).run("image").fails(125, "it is not a whole program");
    Folder::with(format!("{HEADER}nonsense")).run("image").fails(125, "nonsense");
    let newer = format!("{HEADER}.visible .global .u32 __ptxkit_image_version = 99;");
    Folder::with(newer).run("image").fails(125, "version 99 image");
}

#[test]
fn an_image_may_have_been_saved_on_windows() {
    Folder::with(format!("\u{feff}{}", gcc::image("").replace('\n', "\r\n"))).run("image").exits(1, "image\n");
}

#[test]
fn flags_are_checked_before_anything_runs() {
    let folder = Folder::with(gcc::image(""));
    for (flags, message) in [
        ("--threads 0", "--threads is 0; it takes 1 to 1024"),
        ("--threads-z 65", "--threads-z is 65; it takes 1 to 64"),
        ("--blocks-y 65536", "--blocks-y is 65536"),
        ("--threads 64 --threads-y 32", "a block of 2048 threads is too large"),
        ("--threads many", "invalid value 'many'"),
        ("--stack 1M", "at most 512K"),
        ("--heap lots", "K, M or G"),
        ("--device tpu", "auto, gpu or cpu"),
        ("--thread 1", "unexpected argument"),
    ] {
        assert_eq!(folder.run(&format!("{flags} image")).fails(125, message).stdout, "");
    }
    folder.run("--print-resource-usage --no-parallelism image").fails(1, "kernel __main: ");
}

#[test]
fn a_copy_finds_ptxkit_on_the_path_or_by_what_it_has_unpacked() {
    let folder = Folder::with(gcc::image(""));
    // Another test's child could inherit a descriptor through which this process wrote, and keep the file busy.
    assert!(Command::new("cp").arg(LOADER).arg(folder.path("loader")).status().unwrap().success());
    let run = || {
        let mut command = Command::new(folder.path("loader"));
        command.env_clear().env("PTXKIT_VERIFY", "1").env("HOME", folder.path("home")).env("PATH", folder.path("bin"));
        finish(command.args(["--device", "cpu", "image"]).current_dir(folder.path("")))
    };
    run().fails(125, "install ptxkit");
    fs::create_dir(folder.path("bin")).unwrap();
    symlink(Path::new(LOADER).with_file_name("ptxkit"), folder.path("bin/ptxkit")).unwrap();
    run().exits(1, "image\n");
    fs::remove_file(folder.path("bin/ptxkit")).unwrap();
    run().exits(1, "image\n");
}
