//! Writes images that start as LLVM libc's do, and in which one warp talks to the host on port 0.

use crate::HEADER;

/// What differs between releases: the symbol for the client, and the top byte of an opcode.
#[derive(Clone, Copy)]
pub enum Release {
    Nineteen,
    Later,
}

/// The body of `_start`. Operands are PTX's: `%lane` is the lane's number, and `%saved` is free for use.
pub struct Client {
    release: Release,
    code: String,
    has_received: bool,
}

const TRANSPORT: &str = "
.func wait_for_turn() {
    .reg .u64 %inbox, %outbox;
    .reg .u32 %in, %out;
    .reg .pred %differ;
    ld.global.u64 %inbox, [CLIENT+8];
    ld.global.u64 %outbox, [CLIENT+16];
again:
    nanosleep.u32 64;
    ld.volatile.u32 %in, [%inbox];
    ld.volatile.u32 %out, [%outbox];
    setp.ne.u32 %differ, %in, %out;
    @%differ bra again;
    membar.sys;
    ret;
}
.func hand_over(.param .u32 lanes) {
    .reg .u64 %outbox;
    .reg .u32 %mask, %value;
    .reg .pred %leads;
    ld.param.u32 %mask, [lanes];
    ld.global.u64 %outbox, [CLIENT+16];
    membar.sys;
    bar.warp.sync %mask;
    mov.u32 %value, %laneid;
    setp.eq.u32 %leads, %value, 0;
    @%leads atom.xor.b32 %value, [%outbox], 1;
    bar.warp.sync %mask;
    ret;
}";

impl Client {
    pub fn new(release: Release) -> Self {
        Self { release, code: String::new(), has_received: false }
    }

    pub fn ptx(&mut self, code: &str) -> &mut Self {
        self.code += &format!("    {code}\n");
        self
    }

    pub fn open(&mut self, number: u32) -> &mut Self {
        let opcode = match self.release {
            Release::Nineteen => number,
            Release::Later => u32::from(b'c') << 24 | number,
        };
        self.has_received = false;
        self.ptx(&format!("call wait_for_turn; st.u32 [%header], %mask; st.u32 [%header+8], {opcode};"))
    }

    pub fn send(&mut self, words: &[impl ToString]) -> &mut Self {
        self.has_received = false;
        self.ptx("call wait_for_turn;");
        for (index, word) in words.iter().enumerate() {
            self.ptx(&format!("st.u64 [%packet+{}], {};", 8 * index, word.to_string()));
        }
        self.ptx("call hand_over, (%mask);")
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        framed(bytes).chunks(8).fold(self, |client, packet| client.send(packet))
    }

    /// Leaves the packet's first word in `%word`.
    pub fn receive(&mut self) -> &mut Self {
        if std::mem::replace(&mut self.has_received, true) {
            self.ptx("call hand_over, (%mask);");
        }
        self.ptx("call wait_for_turn; ld.u64 %word, [%packet];")
    }

    /// Traps unless the next packet starts with these words.
    pub fn expect(&mut self, words: &[impl ToString]) -> &mut Self {
        self.receive();
        for (index, word) in words.iter().enumerate() {
            let (offset, word) = (8 * index, word.to_string());
            self.ptx(&format!("ld.u64 %word, [%packet+{offset}]; setp.ne.u64 %is, %word, {word}; @%is trap;"));
        }
        self
    }

    pub fn expect_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        framed(bytes).chunks(8).fold(self, |client, packet| client.expect(packet))
    }

    /// `_begin` and `_end` do nothing.
    pub fn image(&self) -> String {
        let symbols = match self.release {
            Release::Nineteen => ".visible .global .u64 __llvm_libc_rpc_client = generic(CLIENT);",
            Release::Later => "",
        };
        let code = &self.code;
        let text = format!(
            "{HEADER}
.visible .global .align 8 .b8 CLIENT[552];
{symbols}
{TRANSPORT}
.visible .entry _begin(.param .u32 argc, .param .u64 argv, .param .u64 envp) {{ ret; }}
.visible .entry _end(.param .u32 status) {{ ret; }}
.visible .entry _start(.param .u32 argc, .param .u64 argv, .param .u64 envp, .param .u64 status) {{
    .reg .u64 %header, %packet, %lane, %word, %saved;
    .reg .u32 %mask, %id;
    .reg .pred %is;
    activemask.b32 %mask;
    mov.u32 %id, %laneid;
    cvt.u64.u32 %lane, %id;
    ld.global.u64 %header, [CLIENT+24];
    ld.global.u64 %packet, [CLIENT+32];
    mad.lo.u64 %packet, %lane, 64, %packet;
{code}    ret;
}}"
        );
        text.replace("CLIENT", if symbols.is_empty() { "__llvm_rpc_client" } else { "client" })
    }
}

/// The count of the bytes, and then themselves.
fn framed(bytes: &[u8]) -> Vec<u64> {
    let word = |chunk: &[u8]| chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    [bytes.len() as u64].into_iter().chain(bytes.chunks(8).map(word)).collect()
}
