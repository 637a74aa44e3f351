//! Images as LLVM libc makes them. `conformance/llvm-libc` runs real ones.

use std::fs::{self, File};

use crate::rpc_client::Client;
use crate::rpc_client::Release::{Later, Nineteen};
use crate::{Folder, finish};

const TABLES: &str = include_str!("images/tables.ptx");
const NOTHING: [u64; 0] = [];

#[test]
fn constructors_run_by_priority_and_then_in_link_order() {
    let folder = Folder::with(TABLES);
    folder.run("image").exits(1, "123021");
    folder.run("--threads-z 2 --blocks-y 3 image").exits(7, "12300000021");
}

#[test]
fn a_later_release_has_its_constructors_run_once_whoever_calls_them() {
    let later = format!("{TABLES}.visible .global .align 8 .b8 __llvm_rpc_client[552];\n");
    Folder::with(later.replace("destroy", "call_fini_array_callbacks")).run("image").exits(1, "123021");
    let by_kernels = later.replace("call construct; /* begun */", "").replace("call destroy; /* ended */", "");
    Folder::with(&by_kernels).run("image").exits(1, "123021");
    Folder::with(by_kernels.replace("nvptx$", "")).run("image").fails(125, "nothing that calls them");
    Folder::with(later.replace("552", "560")).run("image").fails(125, "newer RPC protocol");
}

#[test]
fn a_client_that_the_loader_cannot_find_is_an_error() {
    let image = format!("{TABLES}.visible .global .align 8 .b8 _ZN11__llvm_libc3rpc6clientE[552];\n");
    Folder::with(image).run("image").fails(125, "dropped `__llvm_libc_rpc_client`");
}

#[test]
fn text_of_any_length_is_written_and_exit_ends_a_running_kernel() {
    for release in [Nineteen, Later] {
        let mut client = Client::new(release);
        let lines = [0, 56, 57, 120, 121].map(|length| "x".repeat(length));
        for line in &lines {
            client.open(5).send_bytes(line.as_bytes()).expect(&[line.len() + 1]);
        }
        client.open(1).send(&NOTHING).receive().send(&[42]).ptx("again: nanosleep.u32 1000; bra again;");
        Folder::with(client.image()).run("image").exits(42, &(lines.join("\n") + "\n"));
    }
}

#[test]
fn each_lane_prints_its_own_arguments() {
    let mut client = Client::new(Nineteen);
    client.open(21).send_bytes(b"%d %.2f %s|%3s|%s\n\0").expect(&[40]);
    client.send(&["40", "%lane", &1.5f64.to_bits().to_string(), "4096", "8192", "0"]);
    client.expect(&[0, 4096]).send_bytes(b"first\0").expect(&[0, 8192]).send_bytes(b"b\0").expect(&[24, 0]);
    let expected: String = (0..3).map(|lane| format!("{lane} 1.50 first|  b|(null)\n")).collect();
    Folder::with(client.image()).run("--threads 3 image").exits(0, &expected);
}

#[test]
fn a_null_pointer_is_printed_in_llvms_way() {
    let mut client = Client::new(Nineteen);
    client.open(21).send_bytes(b"%p %p\0").expect(&[16]).send(&[16, 0, 255]).expect(&[14, 0]);
    Folder::with(client.image()).run("image").exits(0, "(nullptr) 0xff");
}

#[test]
fn the_timer_is_past_its_first_second_as_a_gpus_is() {
    let mut client = Client::new(Nineteen);
    client.ptx("mov.u64 %word, %globaltimer; setp.lt.u64 %is, %word, 1000000000; @%is trap;");
    Folder::with(client.image()).run("image").exits(0, "");
}

#[test]
fn files_are_written_read_renamed_and_removed() {
    let mut client = Client::new(Later);
    let (file, failure) = ("%saved", [u64::MAX]);
    client.open(8).send_bytes(b"no/such\0").send(b"r").expect(&[0]);
    client.open(8).send_bytes(b"old\0").send(&[u16::from_le_bytes(*b"w+")]).receive().ptx("mov.u64 %saved, %word;");
    client.open(4).send(&[file]).send_bytes(b"one\ntwo").expect(&[7]);
    client.open(19).send(&[file]).expect(&[0]);
    client.open(17).send(&[file, "1", "0"]).expect(&[0]);
    client.open(7).send(&["80", file]).expect_bytes(b"ne\n\0");
    client.open(18).send(&[file]).expect(&[4]);
    client.open(20).send(&["65", file]).expect(&[65]);
    client.open(6).send(&["80", file]).expect_bytes(b"Atwo").expect(&[4]);
    client.open(14).send(&[file]).expect(&[1]).open(15).send(&[file]).expect(&[0]);
    client.open(16).send(&[file]).receive().open(14).send(&[file]).expect(&[0]);
    client.open(9).send(&[file]).expect(&[0]).open(9).send(&[file]).expect(&failure);
    client.open(28).send_bytes(b"old\0").send_bytes(b"new\0").expect(&[0]);
    client.open(27).send_bytes(b"image\0").expect(&[0]).open(27).send_bytes(b"image\0").expect(&failure);
    client.open(29).send_bytes(b"exit 3\0").expect(&[3 << 8]);
    let folder = Folder::with(client.image());
    folder.run("image").exits(0, "");
    assert_eq!(fs::read_to_string(folder.path("new")).unwrap(), "one\ntwo");
}

#[test]
fn standard_input_is_a_tagged_pointer() {
    let mut client = Client::new(Nineteen);
    client.open(7).send(&[3, 0x1001]).expect_bytes(b"ab\0").open(7).send(&[9, 0x1001]).expect_bytes(b"c\0");
    client.open(7).send(&[9, 0x1001]).expect_bytes(b"");
    let folder = Folder::with(client.image());
    fs::write(folder.path("input"), "abc").unwrap();
    finish(folder.command("image").stdin(File::open(folder.path("input")).unwrap())).exits(0, "");
}

#[test]
fn the_heap_is_served_while_the_kernel_runs_and_has_its_limit() {
    let mut client = Client::new(Nineteen);
    client.open(10).send(&[3000]).receive().ptx("mov.u64 %saved, %word; st.u64 [%saved+2992], 1;");
    client.open(10).send(&[3000]).expect(&[0]).open(11).send(&["%saved"]);
    client.open(10).send(&[3000]).receive().ptx("st.u64 [%word], 1;");
    Folder::with(client.image()).run("--heap 4K image").exits(0, "");
    Folder::with(client.open(11).send(&[4096]).image()).run("--heap 4K image").fails(134, "freed 0x1000");
}

#[test]
fn however_the_program_fails_its_output_comes_first() {
    let check = |flags: &str, status, message, end: fn(&mut Client) -> &mut Client| {
        let mut client = Client::new(Nineteen);
        end(client.open(2).send_bytes(b"before ").expect(&[7]));
        let folder = Folder::with(client.image());
        let log = File::create(folder.path("log")).unwrap();
        let finished = finish(folder.command(flags).arg("image").stdout(log.try_clone().unwrap()).stderr(log));
        let log = fs::read_to_string(folder.path("log")).unwrap();
        assert!(
            finished.status == Some(status) && log.starts_with("before ptxkit: ") && log.contains(message),
            "{log}"
        );
    };
    check("", 134, "null pointer", |client| client.ptx("st.u64 [%lane], 1;"));
    check("", 134, "trap", |client| client.open(2).send(&[1000]).ptx("trap;"));
    check("", 134, "aborted", |client| client.open(13).send(&NOTHING).receive().send(&NOTHING));
    check("", 134, "opcode 0x4d", |client| client.open(77).send(&NOTHING));
    check("", 134, "rpc_host_call", |client| client.open(12).send_bytes(b""));
    check("--timeout 0.5", 124, "timed out", |client| client.ptx("again: nanosleep.u32 1000; bra again;"));
}
