//! A kernel's launch of another. clang writes the host's form for it: a call that takes the configuration, and then a
//! call of the kernel itself. The device's form fills a buffer with the arguments and passes that on.
//! CUDA Programming Guide, "Device-side Launch from PTX".

use ptxkit_target::system_calls::{GET_PARAMETER_BUFFER, LAUNCH_DEVICE};

use crate::call::{Call, typed_value};
use crate::edits::Edits;
use crate::kernels::{Kernels, annotate};
use crate::lexer::text;
use crate::module::{Instruction, Module};
use crate::syntax::{Tokens, after, attribute, inside, split_type};

const CONFIGURE: [&str; 2] = ["@__cudaPushCallConfiguration", "@cudaConfigureCall"];
/// What the guide asks the buffer to be aligned to.
const BUFFER_ALIGN: &str = "64";

/// One argument, and its place in the buffer.
struct Argument<'a> {
    ty: &'a str,
    value: &'a str,
    /// Whether `value` is the address of a structure.
    is_indirect: bool,
    offset: u64,
    size: u64,
}

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    if CONFIGURE.iter().all(|name| module.global(name).is_none()) {
        return;
    }
    let (kernels, mut declared) = (Kernels::of(module), Vec::new());
    for function in &module.globals {
        for (index, line) in function.body.iter().enumerate() {
            if Call::of(line).is_none_or(|call| !CONFIGURE.contains(&call.name())) {
                continue;
            }
            let launch = call_of_kernel(&function.body[index..]);
            match launch.and_then(|launch| rewrite(module, edits, line, launch)) {
                Some(name) => declared.extend(module.global(name).filter(|kernel| !kernels.contains(kernel))),
                None => edits.give_up(module, function, Some(line), "launch"),
            }
        }
    }
    // clang 19 does not say of another file's kernel that it is one.
    let mut annotations = Vec::from_iter(declared.iter().map(|kernel| (kernel.name.text(), "kernel", 1)));
    annotations.sort_unstable();
    annotations.dedup();
    annotate(module, edits, &annotations);
}

/// `lines` start at the configuration. A branch there skips the launch, whose call is the last thing before its target.
fn call_of_kernel<'a>(lines: &'a [Instruction<'a>]) -> Option<&'a Instruction<'a>> {
    let branch = lines.iter().find(|line| line.opcode() == "br")?;
    let end = branch.operands().get(1)?.last()?.text().strip_prefix('%')?;
    let label = lines.iter().position(|line| line.is_label() && line.tokens[0].text() == end)?;
    lines.get(label.checked_sub(2)?)
}

/// Gives the kernel's name, which is empty if the launch goes through a pointer.
fn rewrite<'a>(
    module: &Module<'_>,
    edits: &mut Edits,
    configuration: &'a Instruction<'a>,
    launch: &'a Instruction<'a>,
) -> Option<&'a str> {
    let (shape, call) = (Call::of(configuration)?, Call::of(launch)?);
    let ([grid, block, shared_bytes, stream], arguments) = (&shape.arguments[..], lay_out(module, &call.arguments)?)
    else {
        return None;
    };
    let (dim3, size) = (attribute(grid, "byval")?, arguments.last().map_or(0, |last| last.offset + last.size));
    let [grid, block, shared_bytes, stream] = [grid, block, shared_bytes, stream].map(|it| typed_value(it));
    let ((word, shared_bytes), by_value) = (shared_bytes?, format!("ptr {} align 4", text(dim3)));

    let mut code = edits.code_for(configuration);
    code.result("add i32 0, 0");
    code.replace();

    let mut code = edits.code_for(launch);
    let request = [(word, BUFFER_ALIGN), (word, &size.to_string())];
    let request = code.call(module, "ptr", &format!("@{GET_PARAMETER_BUFFER}"), &request);
    let buffer = code.value(request);
    for Argument { ty, value, is_indirect, offset, size } in arguments {
        let place = code.value(format!("getelementptr i8, ptr {buffer}, i32 {offset}"));
        let copy = [("ptr", &*place), ("ptr", value), ("i64", &size.to_string()), ("i1", "false")];
        let step = match (is_indirect, ty) {
            (true, _) => code.call(module, "void", "@llvm.memcpy.p0.p0.i64", &copy),
            (false, "i1") => format!("store i8 {}, ptr {place}", code.value(format!("zext i1 {value} to i8"))),
            (false, _) => format!("store {ty} {value}, ptr {place}"),
        };
        code.line(step);
    }
    let shared_bytes = match word {
        "i32" => shared_bytes.to_owned(),
        _ => code.value(format!("trunc {word} {shared_bytes} to i32")),
    };
    let arguments = [
        ("ptr", text(call.callee)),
        ("ptr", &buffer),
        (&by_value, grid?.1),
        (&by_value, block?.1),
        ("i32", &shared_bytes),
        ("ptr", stream?.1),
    ];
    let start = code.call(module, "i32", &format!("@{LAUNCH_DEVICE}"), &arguments);
    code.value(start);
    code.replace();
    Some(call.name())
}

/// Each argument is aligned as the kernel's parameter is.
fn lay_out<'a>(module: &Module<'_>, arguments: &[Tokens<'a>]) -> Option<Vec<Argument<'a>>> {
    let mut end = 0u64;
    let place = |&argument: &Tokens<'a>| {
        let ((ty, value), pointee) = (typed_value(argument)?, attribute(argument, "byval").map(|it| inside(it, 1)));
        let layout = module.layout(pointee.or(Some(split_type(argument)?.0))?)?;
        let declared = pointee.and_then(|_| after(argument, "align")?.text().parse().ok());
        let offset = end.next_multiple_of(layout.align.max(declared.unwrap_or(1)));
        end = offset + layout.size;
        Some(Argument { ty, value, is_indirect: pointee.is_some(), offset, size: layout.size })
    };
    arguments.iter().map(place).collect()
}
