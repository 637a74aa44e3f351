//! What Rust has to know of a unit of compiled code. It travels in the shared object, so that code from the cache runs
//! with no analysis of the kernel.
//!
//! It is lines of JSON: the [`Header`], and then each [`Step`], which is read when the code first calls for it.

use ptxkit_ir::{Instruction, OriginId, Width};
use serde::{Deserialize, Serialize};

use crate::runtime::Refill;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    pub form: Form,
    /// How many ranges the code remembers.
    pub slots: u32,
    /// What the code is to be told before it starts.
    pub anchors: Vec<(Anchor, AnchorFact)>,
    pub scratch_bytes: u32,
    /// What the code keeps for a thread block: values at barriers, and interleaved stacks.
    pub spill_bytes: u32,
    /// The most that its functions take of the host's stack: all of them once, and the largest that is recursive.
    pub native_bytes: u64,
    pub native_bytes_for_each_call: u64,
    /// What the code trusts the launch to have.
    pub variables: usize,
    pub stack_bytes: u32,
    /// Whether a higher tier would make other code.
    pub is_quick: bool,
    pub coverage: Coverage,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Form {
    /// One call runs a rectangle of thread blocks to their ends.
    Grid {
        /// Whether the lanes of a gang are neighbours in one warp. If not, they go along `axis`, `blocks_at_once` at a time.
        is_linear: bool,
        axis: u8,
        blocks_at_once: u32,
        /// How many mappings are worth trying, counting this one.
        mappings: u32,
        description: String,
    },
    /// One call runs one warp in one function, and may be suspended.
    Warp {
        lanes: u32,
        /// The registers from which it takes its arguments.
        parameters: Vec<(u32, Cell)>,
        results: Vec<Cell>,
    },
}

/// A pointer that stays the same throughout a launch, and that addresses count from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Anchor {
    /// With its offset among the kernel's parameters.
    Parameter(u64),
    /// The address of the variable with this number.
    Variable(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AnchorFact {
    /// The host's address for it.
    Host,
    /// At how many multiples of `align` from the anchor on its range has room for `bytes`.
    Count { writes: bool, bytes: u32, align: u32 },
}

/// The worst that can happen in a kernel's code, apart from a failed check and a wait that lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Coverage {
    Inline,
    /// Rust carries out some instruction.
    CallsBack,
    /// The interpreter has to go on with a warp that reaches some instruction.
    Deoptimises,
}

/// Something that Rust does for compiled code. The operands are in the scratch area, one cell after another.
#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    pub origin: u32,
    pub lanes: u32,
    pub inputs: Vec<Input>,
    /// They replace the inputs.
    pub outputs: Vec<(u32, Cell)>,
    pub action: Action,
}

/// How a value lies in the scratch area: as a 64-bit scalar, as a packed vector, or as a mask if it is a predicate.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cell {
    #[serde(with = "WidthName")]
    pub width: Width,
    pub is_scalar: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Input {
    pub cell: Cell,
    pub register: u32,
    /// It is one term of an address, and is added to the register.
    pub term: Option<TermOf>,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct TermOf {
    /// What each lane adds to a scalar. It is empty if that is nothing.
    pub offsets: Vec<u64>,
    pub signed: bool,
    pub scale: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Action {
    /// Carries out ops. If they are accesses whose check has failed, it refills that one's slot.
    Execute {
        ops: Vec<OpText>,
        refill: Refill,
    },
    Barrier(OpText),
    /// The end of a trip round a loop that may be waiting. Register 0 has the lanes that lock step is holding back.
    Trip,
    /// Saves a call for the interpreter. After its registers come its frame's address, the top of the stack before and
    /// after the frame was made, and the lanes at each of `blocks`.
    Stop {
        function: u32,
        blocks: Vec<u32>,
    },
    /// Calls a function that is not in the unit. If none is named, the last input is its address.
    Call {
        function: Option<u32>,
    },
    /// The last input is the address.
    InvalidCall,
    StackOverflow,
    Exit,
}

/// An instruction, which is kept as the number of its origin and its op in the IR's text form.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "(u32, String)", try_from = "(u32, String)")]
pub struct OpText(pub Instruction);

impl Cell {
    /// Each cell has room for the widest value.
    pub fn bytes(lanes: u32) -> u32 {
        8 * lanes
    }
}

impl From<OpText> for (u32, String) {
    fn from(op: OpText) -> Self {
        (op.0.origin.0, op.0.op.to_string())
    }
}

impl TryFrom<(u32, String)> for OpText {
    type Error = ptxkit_ir::ParseError;

    fn try_from((origin, text): (u32, String)) -> Result<Self, Self::Error> {
        text.parse().map(|op| Self(Instruction { op, origin: OriginId(origin) }))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Width")]
enum WidthName {
    Pred,
    B8,
    B16,
    B32,
    B64,
}

pub fn write(header: &Header, steps: &[Step]) -> String {
    let lines = [serde_json::to_string(header)].into_iter().chain(steps.iter().map(serde_json::to_string));
    lines.map(|line| line.expect("a manifest has no maps") + "\n").collect()
}
