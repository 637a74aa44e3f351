//! Matrix instructions, against products worked out on the host. Most have small elements, so that sums are exact.

use std::fmt::Write;

use crate::device::{ENGINES, HEADER, Program, Shape, download, module};
use crate::portable::{check, is_on_the_engines, run};

type Matrix = Vec<Vec<i64>>;

/// The row and column of element `i` in the lane with this `groupID` and `threadID_in_group`, as the manual has them.
type Place = fn(usize, usize, usize) -> (usize, usize);

/// An operand's type, its elements in each lane, and their places.
type Operand = (&'static str, usize, Place);

const C8: Place = |g, t, i| (g, 2 * t + i);
const C16: Place = |g, t, i| (if i < 2 { g } else { g + 8 }, 2 * t + (i & 1));
const A_HALF: Place = |g, t, i| (if i % 4 < 2 { g } else { g + 8 }, 2 * t + (i & 1) + if i < 4 { 0 } else { 8 });
const B_HALF: Place = |g, t, i| (2 * t + (i & 1) + 8 * (i / 2), g);
const A_WORD: Place = |g, t, i| (if i % 2 == 0 { g } else { g + 8 }, if i < 2 { t } else { t + 4 });
const B_WORD: Place = |g, t, i| (t + 4 * i, g);
const A_BYTE: Place = |g, t, i| (if i % 8 < 4 { g } else { g + 8 }, 4 * t + (i & 3) + if i < 8 { 0 } else { 16 });
const B_BYTE: Place = |g, t, i| (4 * t + (i & 3) + 16 * (i / 4), g);
const A_NIBBLE: Place = |g, t, i| (if i % 16 < 8 { g } else { g + 8 }, 8 * t + (i & 7) + if i < 16 { 0 } else { 32 });
const B_NIBBLE: Place = |g, t, i| (8 * t + (i & 7) + 32 * (i / 8), g);
const A_BIT: Place = |g, t, i| (if i % 64 < 32 { g } else { g + 8 }, 32 * t + (i & 31) + if i < 64 { 0 } else { 128 });
const B_BIT: Place = |g, t, i| (32 * t + (i & 31) + 128 * (i / 32), g);

fn bits_in(ty: &str) -> usize {
    match ty {
        "tf32" => 32,
        "e4m3" | "e5m2" => 8,
        _ => ty.trim_start_matches(char::is_alphabetic).parse().unwrap(),
    }
}

fn encode(ty: &str, number: i64) -> u64 {
    let (exponent_bits, fraction_bits) = match ty {
        "f64" => (11, 52),
        "f32" | "tf32" => (8, 23),
        "bf16" => (8, 7),
        "f16" => (5, 10),
        "e5m2" => (5, 2),
        "e4m3" => (4, 3),
        _ => return number as u64 & u64::MAX >> (64 - bits_in(ty)),
    };
    let Some(power) = number.unsigned_abs().checked_ilog2() else { return 0 };
    let fraction = (number.unsigned_abs() - (1 << power)) << fraction_bits >> power;
    let exponent = u64::from(power) + (1 << (exponent_bits - 1)) - 1;
    (u64::from(number < 0) << exponent_bits | exponent) << fraction_bits | fraction
}

fn random(rng: &mut fastrand::Rng, ty: &str, rows: usize, columns: usize) -> Matrix {
    let range = match ty {
        "b1" => 0..2,
        "u4" => 0..16,
        "u8" => 0..256,
        "s8" => -128..128,
        _ => -4..5,
    };
    (0..rows).map(|_| (0..columns).map(|_| rng.i64(range.clone())).collect()).collect()
}

fn product(opcode: &str, a: &Matrix, b: &Matrix, c: &Matrix) -> Matrix {
    let term = |a: i64, b: i64| if opcode.contains("xor") { a ^ b } else { a * b };
    let sum = |row: usize, column: usize| a[row].iter().zip(b).map(|(&a, b)| term(a, b[column])).sum::<i64>();
    (0..c.len()).map(|row| (0..c[0].len()).map(|column| c[row][column] + sum(row, column)).collect()).collect()
}

/// Elements side by side, the first lowest.
fn packed(ty: &str, elements: impl Iterator<Item = i64>) -> Vec<u8> {
    let bits: Vec<u8> =
        elements.flat_map(|n| (0..bits_in(ty)).map(move |bit| (encode(ty, n) >> bit & 1) as u8)).collect();
    bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |all, bit| all << 1 | bit)).collect()
}

/// One kernel for many instructions, each with its own part of a buffer.
#[derive(Default)]
struct Batch {
    body: String,
    buffer: Vec<u8>,
    /// An opcode, where its result goes, and what that should be.
    expected: Vec<(String, usize, Vec<u8>)>,
}

impl Batch {
    fn add(&mut self, bytes: &[u8]) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(256), 0);
        start
    }

    fn expect(&mut self, opcode: &str, bytes: Vec<u8>) -> usize {
        let start = self.add(&vec![0xee; bytes.len()]);
        self.expected.push((opcode.to_owned(), start, bytes));
        start
    }

    /// Declares registers, and gives their names.
    fn declare(&mut self, ty: &str, count: usize) -> Vec<String> {
        let stem = format!("%m{}_", self.body.len());
        writeln!(self.body, ".reg .{} {stem}<{count}>;", if ty == "f64" { ty } else { "b32" }).unwrap();
        (0..count).map(|index| format!("{stem}{index}")).collect()
    }

    /// Registers that are loaded from each lane's share of the bytes at `start`, and code to store them there.
    fn fragment(&mut self, ty: &str, start: usize, bytes: usize) -> (String, String) {
        let size = bits_in(ty).max(32) / 8;
        let (registers, mut stores) = (self.declare(ty, bytes / 32 / size), String::new());
        let own = format!("mad.wide.u32 %own, %lane, {}, %buffer;", bytes / 32);
        for (index, register) in registers.iter().enumerate() {
            let (bits, offset) = (8 * size, start + index * size);
            writeln!(self.body, "{own} ld.b{bits} {register}, [%own+{offset}];").unwrap();
            writeln!(stores, "{own} st.b{bits} [%own+{offset}], {register};").unwrap();
        }
        (format!("{{{}}}", registers.join(", ")), stores)
    }

    /// `lanes` are the bytes of A, B, C and the expected D, lane after lane. `extra` is more operands.
    fn mma(&mut self, opcode: &str, types: [&str; 4], lanes: [Vec<u8>; 4], extra: &str) {
        let [a, b, c] = [0, 1, 2].map(|index| {
            let start = self.add(&lanes[index]);
            self.fragment(types[index], start, lanes[index].len()).0
        });
        let start = self.expect(opcode, lanes[3].clone());
        let (d, stores) = self.fragment(types[3], start, lanes[3].len());
        writeln!(self.body, "{opcode} {d}, {a}, {b}, {c}{extra};\n{stores}").unwrap();
    }

    fn check(self, arch: &str) {
        let ptx = format!(
            "{HEADER} .visible .entry test(.param .u64 buffer) {{
            .reg .b64 %buffer, %own; .reg .b32 %lane; ld.param.u64 %buffer, [buffer]; mov.u32 %lane, %laneid;\n{} }}",
            self.body
        );
        for outcome in run(arch, &ptx, Shape::linear(1, 32), &self.buffer) {
            assert!(!outcome.was_deoptimised);
            let wrong = self.expected.iter().filter(|(_, start, bytes)| !outcome.bytes[*start..].starts_with(bytes));
            assert_eq!(wrong.map(|(opcode, ..)| opcode).collect::<Vec<_>>(), [""; 0], "{}", outcome.device);
        }
    }
}

fn spread((ty, count, place): Operand, matrix: &Matrix) -> Vec<u8> {
    let places = (0..32).flat_map(|lane| (0..count).map(move |index| place(lane / 4, lane % 4, index)));
    packed(ty, places.map(|(row, column)| matrix[row][column]))
}

fn dense(batch: &mut Batch, [m, k]: [usize; 2], (a_type, a_place): (&'static str, Place), b: (&'static str, Place)) {
    let sums: &[_] = match a_type {
        "f16" => &["f16", "f32"],
        "f64" => &["f64"],
        "bf16" | "tf32" | "e4m3" | "e5m2" => &["f32"],
        _ => &["s32"],
    };
    let suffixes: &[_] = if a_type == "b1" { &[".xor.popc", ".and.popc"] } else { &[""] };
    let mut rng = fastrand::Rng::with_seed(batch.body.len() as u64);
    for (&sum, suffix) in sums.iter().flat_map(|sum| suffixes.iter().map(move |suffix| (sum, suffix))) {
        let opcode = format!("mma.sync.aligned.m{m}n8k{k}.row.col.{sum}.{a_type}.{}.{sum}{suffix}", b.0);
        let [left, right, c] = [(a_type, m, k), (b.0, k, 8), (sum, m, 8)].map(|(ty, m, n)| random(&mut rng, ty, m, n));
        let sums = (sum, m / 4, if m == 8 { C8 } else { C16 });
        let lanes = [
            spread((a_type, m * k / 32, a_place), &left),
            spread((b.0, k / 4, b.1), &right),
            spread(sums, &c),
            spread(sums, &product(&opcode, &left, &right, &c)),
        ];
        batch.mma(&opcode, [a_type, b.0, sum, sum], lanes, "");
    }
}

#[test]
fn mma_has_the_manuals_layouts() {
    let batch = &mut Batch::default();
    for (shapes, a, b) in [
        (&[[16, 8], [16, 16]][..], ("f16", A_HALF), ("f16", B_HALF)),
        (&[[16, 8], [16, 16]], ("bf16", A_HALF), ("bf16", B_HALF)),
        (&[[16, 4], [16, 8]], ("tf32", A_WORD), ("tf32", B_WORD)),
        (&[[8, 4]], ("f64", A_WORD), ("f64", B_WORD)),
        (&[[8, 16], [16, 16], [16, 32]], ("s8", A_BYTE), ("u8", B_BYTE)),
        (&[[8, 32], [16, 32], [16, 64]], ("u4", A_NIBBLE), ("s4", B_NIBBLE)),
        (&[[8, 128], [16, 128], [16, 256]], ("b1", A_BIT), ("b1", B_BIT)),
    ] {
        shapes.iter().for_each(|&shape| dense(batch, shape, a, b));
    }
    std::mem::take(batch).check("sm_80");
    dense(batch, [16, 32], ("e4m3", A_BYTE), ("e5m2", B_BYTE));
    std::mem::take(batch).check("sm_89");
}

#[test]
fn the_first_shape_is_four_products_at_once() {
    let (mut batch, mut rng) = (Batch::default(), fastrand::Rng::with_seed(1));
    for (a_order, b_order, c_type, d_type) in [("row", "col", "f16", "f16"), ("col", "row", "f16", "f32")] {
        let opcode = format!("mma.sync.aligned.m8n8k4.{a_order}.{b_order}.{d_type}.f16.f16.{c_type}");
        let [a, b, c] = [(8, 4), (4, 8), (8, 8)].map(|(m, n)| [(); 4].map(|()| random(&mut rng, "f16", m, n)));
        let d = [0, 1, 2, 3].map(|which| product("", &a[which], &b[which], &c[which]));
        let lanes = |ty, count, matrices: &[Matrix; 4], place: &dyn Fn(usize, usize, usize) -> (usize, usize)| {
            let element = |lane: usize, i| {
                let (row, column) = place(lane, if lane < 16 { 0 } else { 4 }, i);
                matrices[lane % 16 / 4][row][column]
            };
            packed(ty, (0..32).flat_map(|lane| (0..count).map(move |i| element(lane, i))))
        };
        let sums = |ty, matrices| {
            lanes(ty, 8, matrices, &|lane, high, i| match ty {
                "f16" => (lane % 4 + high, i),
                _ => ((lane & 1) + (i & 2) + high, (i & 4) + (lane & 2) + (i & 1)),
            })
        };
        let operands = [
            lanes("f16", 4, &a, &|lane, high, i| {
                if a_order == "row" { (lane % 4 + high, i) } else { (i + high, lane % 4) }
            }),
            lanes("f16", 4, &b, &|lane, high, i| {
                if b_order == "row" { (lane % 4, i + high) } else { (i, lane % 4 + high) }
            }),
            sums(c_type, &c),
            sums(d_type, &d),
        ];
        batch.mma(&opcode, ["f16", "f16", c_type, d_type], operands, "");
    }
    batch.check("sm_80");
}

#[test]
fn sparse_factors_are_expanded_by_their_metadata() {
    let (mut batch, mut rng) = (Batch::default(), fastrand::Rng::with_seed(2));
    // Gives the lane within its group, and the field, that describe a chunk of the upper or lower eight rows.
    let in_halves: fn(usize, usize) -> _ = |lower, chunk| (chunk / 4, 4 * lower + chunk % 4);
    let in_words: fn(usize, usize) -> _ = |lower, chunk| (lower + chunk / 8 * 2, chunk % 8);
    for (ty, sum, k, chunk, selector, first_lane, (a_place, b_place), field) in [
        ("f16", "f32", 16, 4, 3, 3, (A_HALF, B_HALF), in_halves),
        ("bf16", "f32", 32, 4, 1, 2, (A_HALF, B_HALF), in_halves),
        ("tf32", "f32", 16, 2, 0, 0, (A_WORD, B_WORD), in_halves),
        ("s8", "s32", 32, 4, 1, 2, (A_BYTE, B_BYTE), in_words),
        ("u8", "s32", 64, 4, 0, 0, (A_BYTE, B_BYTE), in_words),
        ("s4", "s32", 128, 8, 0, 0, (A_NIBBLE, B_NIBBLE), in_words),
    ] {
        let opcode = format!("mma.sp.sync.aligned.m16n8k{k}.row.col.{sum}.{ty}.{ty}.{sum}");
        let [mut a, b, c] = [(ty, 16, k), (ty, k, 8), (sum, 16, 8)].map(|(ty, m, n)| random(&mut rng, ty, m, n));
        let (mut kept, mut metadata) = (vec![Vec::new(); 16], [0i64; 32]);
        for (row, elements) in a.iter_mut().enumerate() {
            for (index, elements) in elements.chunks_mut(chunk).enumerate() {
                let code: usize =
                    rng.choice(&[4, 14, 8, 9, 12, 13][..if chunk == 2 { 2 } else { 6 }]).copied().unwrap();
                for (position, element) in elements.iter_mut().enumerate() {
                    let is_kept = [code & 3, code >> 2].contains(&(position * 4 / chunk));
                    if is_kept { kept[row].push(*element) } else { *element = 0 }
                }
                let (lane, field) = field(row / 8, index);
                metadata[row % 8 * 4 + first_lane + lane] |= (code as i64) << (4 * field);
            }
        }
        let start = batch.add(&packed("s32", metadata.into_iter()));
        let metadata = batch.fragment("s32", start, 128).0.replace(['{', '}'], "");
        let lanes = [
            spread((ty, k / 4, a_place), &kept),
            spread((ty, k / 4, b_place), &b),
            spread((sum, 4, C16), &c),
            spread((sum, 4, C16), &product("", &a, &b, &c)),
        ];
        batch.mma(&opcode, [ty, ty, sum, sum], lanes, &format!(", {metadata}, {selector}"));
    }
    batch.check("sm_80");
}

#[test]
fn wmma_multiplies_what_is_in_memory_in_either_order() {
    let (mut batch, mut rng) = (Batch::default(), fastrand::Rng::with_seed(3));
    for ([m, n, k], ty, sum, orders, padding) in [
        ([16, 16, 16], "f16", "f32", ["row", "row", "row", "col"], 16),
        ([32, 8, 16], "f16", "f16", ["col", "col", "col", "row"], 0),
        ([8, 32, 16], "bf16", "f32", ["row", "col", "row", "row"], 0),
        ([32, 8, 16], "s8", "s32", ["col", "row", "col", "col"], 32),
        ([16, 16, 8], "tf32", "f32", ["col", "row", "row", "row"], 8),
        ([8, 8, 4], "f64", "f64", ["row", "row", "col", "row"], 0),
        ([8, 8, 32], "u4", "s32", ["row", "col", "row", "row"], 32),
        ([8, 8, 128], "b1", "s32", ["row", "col", "row", "col"], 128),
    ] {
        let shape = format!("m{m}n{n}k{k}");
        let types = if ty == "f16" { format!("{sum}.{sum}") } else { format!("{sum}.{ty}.{ty}.{sum}") };
        let step = if ty == "b1" { ".xor.popc" } else { "" };
        let opcode = format!("wmma.mma{step}.sync.aligned.{}.{}.{shape}.{types}", orders[0], orders[1]);
        let [a, b, c] = [(ty, m, k), (ty, k, n), (sum, m, n)].map(|(ty, m, n)| random(&mut rng, ty, m, n));
        let d = product(&opcode, &a, &b, &c);
        let (mut fragments, mut store) = (Vec::new(), String::new());
        for ((name, ty, matrix), order) in
            [("a", ty, a), ("b", ty, b), ("c", sum, c), ("d", sum, d)].into_iter().zip(orders)
        {
            let (rows, columns) = (matrix.len(), matrix[0].len());
            let (lines, length) = if order == "row" { (rows, columns) } else { (columns, rows) };
            let stride = length + if name == "d" { 0 } else { padding };
            let element = |line: usize, along: usize| match order {
                _ if along >= length => 1,
                "row" => matrix[line][along],
                _ => matrix[along][line],
            };
            let bytes = packed(ty, (0..lines).flat_map(|line| (0..stride).map(move |along| element(line, along))));
            let count = if ty == "f16" && name < "c" { 8 } else { rows * columns * bits_in(ty).min(32) / 1024 };
            let registers = format!("{{{}}}", batch.declare(ty, count).join(", "));
            let form = format!("{name}.sync.aligned.{order}.{shape}.{ty}");
            if name == "d" {
                store = format!("wmma.store.{form} [%buffer+{}], {registers};", batch.expect(&opcode, bytes));
            } else {
                let stride = if padding == 0 { String::new() } else { format!(", {stride}") };
                let start = batch.add(&bytes);
                writeln!(batch.body, "wmma.load.{form} {registers}, [%buffer+{start}]{stride};").unwrap();
            }
            fragments.push(registers);
        }
        fragments.rotate_right(1);
        writeln!(batch.body, "{opcode} {};\n{store}", fragments.join(", ")).unwrap();
    }
    batch.check("sm_80");
}

#[test]
fn integer_sums_saturate_on_request() {
    for (modifier, expected) in [(".satfinite", 0x7fff_ffff), ("", 0x7fff_fff0 + 16 * 127 * 127)] {
        let body = format!(
            "mov.b32 %r0, 0x7f7f7f7f; mov.b32 %r1, 0x7ffffff0;
            mma.sync.aligned.m8n8k16.row.col{modifier}.s32.s8.s8.s32 {{%result, %r2}}, {{%r0}}, {{%r0}}, {{%r1, %r1}};"
        );
        check("sm_80", Shape::linear(1, 32), "", &body, |_| expected);
    }
}

#[test]
fn rows_are_loaded_stored_and_transposed_across_the_warp() {
    // Lane `n` names row `31 - n`, whose elements are 8 * row and so on.
    let set_up = "
        mov.u64 %l0, rows; mad.wide.u32 %l1, %lane, 16, %l0; mad.lo.u32 %r0, %lane, 0x80008, 0x10000;
        add.u32 %r1, %r0, 0x20002; add.u32 %r2, %r1, 0x20002; add.u32 %r3, %r2, 0x20002;
        st.shared.v4.u32 [%l1], {%r0, %r1, %r2, %r3}; bar.warp.sync -1;
        sub.u32 %r4, 31, %lane; mad.wide.u32 %l0, %r4, 16, %l0; cvta.shared.u64 %l2, %l0; cvt.u32.u64 %r5, %l0;";
    let element = |tile: u32, row: u32, column: u32| 8 * (31 - 8 * tile - row) + column;
    let plain =
        |tile, lane: u32| element(tile, lane / 4, lane % 4 * 2) | element(tile, lane / 4, lane % 4 * 2 + 1) << 16;
    let turned =
        |tile, lane: u32| element(tile, lane % 4 * 2, lane / 4) | element(tile, lane % 4 * 2 + 1, lane / 4) << 16;
    let check = |arch, code: &str, expected: &dyn Fn(u32) -> u32| {
        check(arch, Shape::linear(1, 32), ".shared .align 16 .b8 rows[512];", &format!("{set_up} {code}"), expected);
    };
    check("sm_80", "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%r0, %r1, %r2, %result}, [%r5];", &|lane| plain(3, lane));
    check("sm_80", "ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%r0, %result}, [%l2];", &|lane| turned(1, lane));
    let load = "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r0}, [%l0];";
    check("sm_80", &format!("{load} movmatrix.sync.aligned.m8n8.trans.b16 %result, %r0;"), &|lane| turned(0, lane));
    let store = "stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [%l0], {%r0};";
    check("sm_90", &format!("{load} {store} {load} mov.u32 %result, %r0;"), &|lane| turned(0, lane));
}

#[test]
fn each_board_cuts_off_small_products_as_its_tensor_cores_do() {
    if !is_on_the_engines() {
        return;
    }
    // Eight products of 1.5 * 2^-24 are added to 1. They make six units in the last place, if no bit of theirs is lost.
    let body = "
        mov.b32 %r0, 0x0c000c00; mov.b32 %r1, 0x0e000e00; mov.b32 %r2, 0x3f800000;
        mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%result, %r3, %r4, %r5}, {%r0, %r0}, {%r1}, {%r2, %r2, %r2, %r2};";
    for (board, units) in [("sm_80", 4), ("sm_89", 4), ("sm_90", 6)] {
        let program = Program::try_load_on(board.parse().unwrap(), &module("", body)).unwrap();
        for engine in ENGINES {
            let output = program.upload(&[0; 128]);
            program.launch(engine, Shape::linear(1, 32), &[&output], &[]).unwrap();
            assert_eq!(download(&output), (0x3f80_0000u32 + units).to_le_bytes().repeat(32), "{board}, {engine:?}");
        }
    }
}
