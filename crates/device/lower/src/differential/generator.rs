//! Makes instructions from the rows of the table: its forms, at and just before their oldest version and target, and
//! near misses of them. `idioms.txt` adds spellings that compilers and libraries have, and no row would give.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use ptxkit_target::{Arch, IsaVersion};

use super::{Header, REGISTER_TYPES};
use crate::opcodes::OPCODES;
use crate::signature::{self, Expected, Kind, OperandType, Shape};
use crate::table::{Row, Spelling, slot_names};

/// The newest version that the project's ptxas reads.
const NEWEST: IsaVersion = IsaVersion::new(8, 8);
const TARGETS: &[u16] = &[50, 52, 53, 60, 61, 70, 72, 75, 80, 86, 89, 90, 100];
/// The last minor version of each major one from 4 on.
const LAST_MINORS: &[u8] = &[3, 0, 5, 8, 8];
const SAMPLES_OF_A_FORM: usize = 4;

#[rustfmt::skip]
const ODD_OPERANDS: &[&str] = &[
    "1", "16", "33", "0f3F800000", "0d3FF0000000000000", "_", "%tid.x", "%laneid", "%clock64", "in_shared", "in_global",
    "!%pred_0", "%b32_0|%pred_0", "[%b64_0]", "{%b32_0, %b32_1}", "%undeclared",
];
const ODD_ADDRESSES: &[&str] =
    &["[in_global]", "[in_shared+16]", "[in_local]", "[in_const]", "[%u64_0+32]", "[%f64_0]", "[%pred_0]", "[64]"];
#[rustfmt::skip]
const SPECIAL_REGISTERS: &[&str] = &[
    "%tid.x", "%nctaid.y", "%laneid", "%warpid", "%smid", "%gridid", "%lanemask_lt", "%clock", "%clock_hi", "%clock64",
    "%globaltimer", "%globaltimer_lo", "%pm3", "%pm3_64", "%envreg5", "%total_smem_size", "%dynamic_smem_size",
];

/// The instructions to try under each header, with the index of the row that each came from, if any.
pub fn forms(seed: u64) -> BTreeMap<Header, BTreeMap<String, Option<usize>>> {
    let every_modifier = modifiers_of(OPCODES.iter());
    let mut generator = Generator { rng: Rng::with_seed(seed), every_modifier };
    let mut batches = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (index, row) in OPCODES.iter().enumerate().filter(|(_, row)| row.lowering.is_some()) {
        for (mnemonic, form) in row.mnemonics.split('|').flat_map(|name| row.forms.iter().map(move |it| (name, it))) {
            // A form with more choices gets more samples.
            let choices = form.iter().map(|slots| slots.matches(['|', '?']).count()).sum::<usize>();
            for _ in 0..SAMPLES_OF_A_FORM + choices / 4 {
                let sample = generator.sample(row, mnemonic, form);
                for (header, instruction) in generator.variants(row, &sample) {
                    batches.entry(header).or_default().insert(instruction, Some(index));
                }
            }
        }
    }
    let idioms = include_str!("idioms.txt").lines().map(|idiom| (idiom.to_owned(), None));
    batches.entry(Header { version: NEWEST, target: Arch::CPU_DEFAULT }).or_default().extend(idioms);
    batches
}

fn modifiers_of<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<&'static str> {
    let slots = rows.flat_map(|row| row.forms).flat_map(|form| *form).flat_map(|slots| slots.split_ascii_whitespace());
    Vec::from_iter(BTreeSet::from_iter(slots.flat_map(|slot| slot_names(slot).split('|'))))
}

#[derive(Clone)]
struct Sample {
    /// The mnemonic and the modifiers.
    words: Vec<&'static str>,
    operands: Vec<String>,
}

impl Sample {
    fn text(&self) -> String {
        // What follows in a batch has to stay reachable.
        let guard = if matches!(self.words[0], "bra" | "brx" | "ret" | "exit" | "trap") { "@%pred_0 " } else { "" };
        format!("{guard}{} {}", self.words.join("."), self.operands.join(", "))
    }
}

struct Generator {
    rng: Rng,
    every_modifier: Vec<&'static str>,
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn sample(&mut self, row: &Row, mnemonic: &'static str, form: &[&'static str]) -> Sample {
        let mut words = vec![mnemonic];
        for slot in form.iter().flat_map(|slots| slots.split_ascii_whitespace()) {
            if !slot.starts_with('?') || self.rng.u8(..5) < 2 {
                words.push(self.pick(&Vec::from_iter(slot_names(slot).split('|'))));
            }
        }
        Sample { operands: self.operands(row, &words), words }
    }

    fn variants(&mut self, row: &Row, sample: &Sample) -> Vec<(Header, String)> {
        let header = |version: IsaVersion, number: u16| {
            let target = Arch::of_board(number / 10, number % 10);
            Header { version: version.max(target.first_isa().unwrap()).min(NEWEST), target }
        };
        let opcode = sample.words.join(".");
        let spelling = |number| Spelling::new(&opcode, sample.operands.len(), header(NEWEST, number).target, NEWEST);
        let oldest_arch = spelling(100).resolve().map_or(0, |resolved| resolved.oldest_arch);
        let place = TARGETS.partition_point(|&number| number < oldest_arch);
        let version = row.oldest_version(&spelling(TARGETS[place])).max(IsaVersion::new(4, 0));
        let mut headers = vec![header(version, TARGETS[place]), header(NEWEST, self.pick(&TARGETS[place..]))];
        headers.extend(version_before(version).map(|earlier| header(earlier, TARGETS[place])));
        headers.extend(place.checked_sub(1).map(|earlier| header(NEWEST, TARGETS[earlier])));
        let mut variants = Vec::from_iter(headers.into_iter().map(|header| (header, sample.text())));
        let recent = header(NEWEST, TARGETS[place].max(self.pick(&[80, 90])));
        variants.push((recent, self.with_wrong_modifier(row, sample.clone()).text()));
        variants.extend([(); 2].map(|()| (recent, self.with_wrong_operand(sample.clone()).text())));
        variants
    }

    fn with_wrong_modifier(&mut self, row: &Row, Sample { mut words, operands }: Sample) -> Sample {
        let related = modifiers_of(OPCODES.iter().filter(|other| other.mnemonics.split('|').any(|it| it == words[0])));
        let pool = if related.is_empty() || self.rng.u8(..5) == 0 { &self.every_modifier } else { &related };
        let (modifier, place) = (pool[self.rng.usize(..pool.len())], self.rng.usize(1..=words.len()));
        let last_type = words.iter().rposition(|word| OperandType::named(word).is_some());
        match (self.rng.u8(..3), last_type) {
            (0, _) if place < words.len() => _ = words.remove(place),
            (_, Some(last)) if OperandType::named(modifier).is_some() => words[last] = modifier,
            _ if words.contains(&modifier) => {}
            (1, _) if place < words.len() => words[place] = modifier,
            _ => words.insert(place, modifier),
        }
        let opcode = words.join(".");
        let row = Spelling::new(&opcode, 0, Arch::CPU_DEFAULT, NEWEST)
            .row()
            .filter(|it| it.lowering.is_some())
            .unwrap_or(row);
        Sample { operands: if self.rng.u8(..4) > 0 { self.operands(row, &words) } else { operands }, words }
    }

    fn with_wrong_operand(&mut self, mut sample: Sample) -> Sample {
        let (operands, ty) = (&mut sample.operands, self.pick(REGISTER_TYPES));
        let (place, choice) = (self.rng.usize(..operands.len().max(1)), self.rng.u8(..12));
        match operands.get_mut(place) {
            Some(_) if choice == 0 => _ = operands.pop(),
            Some(operand) if choice > 1 => {
                *operand = match operand.as_bytes()[0] {
                    b'[' if !operand.contains(',') => self.pick(ODD_ADDRESSES).to_owned(),
                    b'{' if choice > 9 => {
                        operand.replacen(&operand[1..operand.find('_').unwrap()], &format!("%{ty}"), 1)
                    }
                    b'{' if choice > 7 && !operand.contains(',') => operand.replace(['{', '}'], ""),
                    b'{' if choice > 3 => vector(ty, operand.split(',').count()),
                    b'{' => operand.replacen('{', &format!("{}, ", operand.split([',', '}']).next().unwrap()), 1),
                    _ if choice > 6 => format!("%{ty}_0"),
                    _ => self.pick(ODD_OPERANDS).to_owned(),
                }
            }
            _ => operands.push(format!("%{ty}_0")),
        }
        sample
    }

    fn operands(&mut self, row: &Row, words: &[&str]) -> Vec<String> {
        let opcode = words.join(".");
        let spelling = Spelling::new(&opcode, 0, Arch::CPU_DEFAULT, NEWEST);
        let mut operands = Vec::new();
        for (index, expected) in signature::expected(row.operands, &spelling).iter().enumerate() {
            let is_of_call = words[0] == "call";
            if !expected.is_optional || !is_of_call && self.rng.bool() {
                operands.push(self.operand(expected, index, words));
            }
        }
        operands
    }

    fn operand(&mut self, expected: &Expected, index: usize, words: &[&str]) -> String {
        let has = |word: &str| words.contains(&word);
        let (ty, length) = (self.register_type(expected.ty), vector_length(words, index));
        let axes = words.iter().find_map(|word| match *word {
            "1d" => Some(1),
            "2d" | "a1d" => Some(2),
            "3d" | "a2d" | "cube" | "acube" => Some(4),
            _ => None,
        });
        let text = match expected.shape {
            Shape::Address if words[0] == "ld" && words.iter().any(|it| it.starts_with("param")) => "[in_param]".into(),
            Shape::Address => "[%b64_0]".into(),
            Shape::Constant => match words[0] {
                "applypriority" | "discard" => "128",
                "cp" => self.pick(&["4", "8", "16", "16"]),
                _ => self.pick(&["0", "1", "2"]),
            }
            .into(),
            Shape::Other("label") => "start".into(),
            Shape::Coordinates { has_layer } => {
                let coordinates = vector(&ty, axes.unwrap_or(1));
                format!("[%b64_0, {}]", if has_layer { coordinates.replacen(&ty, "u32", 1) } else { coordinates })
            }
            Shape::Vector if words[0].starts_with('t') && index > 0 => {
                vector(&ty, axes.unwrap_or(1) / if has("a1d") || has("a2d") { 2 } else { 1 })
            }
            _ if expected.may_be_predicate && self.rng.bool() => "%pred_0".into(),
            _ if expected.may_be_sink && expected.shape == Shape::Scalar && self.rng.u8(..4) == 0 => "_".into(),
            Shape::Other(name) => name.into(),
            Shape::Vector if expected.may_be_parts && self.rng.u8(..3) == 0 => {
                vector(&format!("b{}", expected.ty.bits / 2), 2)
            }
            Shape::Vector if length.is_some() => vector(&ty, length.unwrap_or(1)),
            _ if expected.may_be_special && self.rng.u8(..3) == 0 => self.pick(SPECIAL_REGISTERS).into(),
            _ if expected.may_select && self.rng.u8(..3) == 0 && !words[0].ends_with(['2', '4']) => {
                format!("%{ty}_{index}.{}", self.pick(&["b0", "b3", "h1"]))
            }
            _ => format!("%{ty}_{index}"),
        };
        if expected.needs_pair || expected.may_be_pair && self.rng.bool() { text + "|%pred_7" } else { text }
    }

    fn register_type(&mut self, OperandType { kind, bits }: OperandType) -> String {
        match kind {
            Kind::Predicate => "pred".into(),
            Kind::Integer if bits > 8 && self.rng.bool() => format!("{}{bits}", self.pick(&["u", "s"])),
            Kind::Float if self.rng.bool() => format!("f{bits}"),
            Kind::Halves if self.rng.bool() => "f16x2".into(),
            _ => format!("b{bits}"),
        }
    }
}

fn vector(ty: &str, length: usize) -> String {
    format!("{{{}}}", Vec::from_iter((0..length).map(|index| format!("%{ty}_{}", index % 8))).join(", "))
}

fn vector_length(words: &[&str], operand: usize) -> Option<usize> {
    let stated = words.iter().find_map(|word| word.strip_prefix(['v', 'x'])?.parse().ok());
    stated.or_else(|| fragment_length(words, operand))
}

/// The registers in which each lane holds its share of a matrix. PTX ISA, "Matrix Fragments".
fn fragment_length(words: &[&str], operand: usize) -> Option<usize> {
    let has = |word: &str| words.contains(&word);
    let [m, n, k]: [usize; 3] = words.iter().find_map(|word| {
        Vec::from_iter(word.strip_prefix('m')?.split(['n', 'k']).map_while(|digits| digits.parse().ok()))
            .try_into()
            .ok()
    })?;
    let mut types = Vec::from_iter(words.iter().filter_map(|word| OperandType::named(word)));
    if let [d, c] = types[..] {
        types = vec![d, OperandType::named("f16")?, OperandType::named("f16")?, c];
    }
    let matrix = ["d", "a", "b", "c"].into_iter().position(has).unwrap_or(operand);
    let ty = *types.get(matrix).or(types.first())?;
    let is_sparse = has("sp") || has("sp::ordered_metadata");
    let elements = match matrix {
        1 | 2 if words[0] == "wmma" && ty == OperandType::named("f16")? => return Some(8),
        1 => m * k / if is_sparse { 2 } else { 1 },
        2 => n * k,
        _ => m * n,
    };
    // A warp does four such products at once.
    let products = if has("m8n8k4") && !has("f64") { 4 } else { 1 };
    Some((products * elements * ty.bits as usize / 32 / ty.bits.max(32) as usize).max(1))
}

fn version_before(IsaVersion { major, minor }: IsaVersion) -> Option<IsaVersion> {
    match minor {
        0 => Some(IsaVersion::new(major - 1, *LAST_MINORS.get(usize::from(major).checked_sub(5)?)?)),
        _ => Some(IsaVersion::new(major, minor - 1)),
    }
}
