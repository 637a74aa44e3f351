//! Images as `nvptx-ld` leaves them.

use crate::{Folder, HEADER};

const START: &str = "
.extern .func (.param .u32 result) main(.param .u32 argc, .param .u64 argv);
.visible .entry __main(.param .u64 status, .param .u32 argc, .param .u64 argv) {
    .reg .u32 %count, %result;
    .reg .u64 %status, %words;
    ld.param.u64 %status, [status];
    ld.param.u32 %count, [argc];
    ld.param.u64 %words, [argv];
    call (%result), main, (%count, %words);
    st.u32 [%status], %result;
    ret;
}";

/// Two modules. `main` prints its last argument, does `body`, and returns `argc`.
pub fn image(body: &str) -> String {
    let main = format!(
        "
.extern .func (.param .u32 count) vprintf(.param .u64 format, .param .u64 arguments);
.global .b8 format[4] = {{37, 115, 10, 0}};
.visible .func (.param .u32 result) main(.param .u32 argc, .param .u64 argv) {{
    .reg .u32 %count, %ignored;
    .reg .u64 %format, %last;
    ld.param.u32 %count, [argc];
    ld.param.u64 %last, [argv];
    mad.wide.u32 %last, %count, 8, %last;
    sub.u64 %last, %last, 8;
    cvta.global.u64 %format, format;
    call (%ignored), vprintf, (%format, %last);
    {body}
    st.param.u32 [result], %count;
    ret;
}}"
    );
    format!("{HEADER}{START}\0{HEADER}{main}\0")
}

#[test]
fn the_modules_are_linked_and_main_gives_the_status() {
    Folder::with(image("")).run("image first --threads").exits(3, "--threads\n");
}

#[test]
fn the_flags_of_nvptx_run_are_taken() {
    let folder = Folder::with(image(""));
    folder.run("-S 65536 -H0x100000 -L 2 -O 0 -g -G image").exits(1, "image\nimage\n");
    folder.run("--stack-size=65536 --heap-size=1048576 --lanes=1 --optlevel=4 --lineinfo image").exits(1, "image\n");
}

#[test]
fn a_program_that_stores_no_status_gives_255() {
    Folder::with(image("exit;")).run("image").exits(255, "image\n");
}

#[test]
fn output_outlives_a_trap_and_a_timeout() {
    assert_eq!(Folder::with(image("trap;")).run("image").fails(134, "trap").stdout, "image\n");
    let stuck = Folder::with(image("again: nanosleep.u32 1000; bra again;")).run("--timeout 500ms image");
    assert_eq!(stuck.fails(124, "timed out after 500ms").stdout, "image\n");
}

#[test]
fn a_missing_symbol_is_named() {
    Folder::with(image("").replacen("main(", "other(", 1).replacen(" main,", " other,", 1))
        .run("image")
        .fails(125, "other");
}
