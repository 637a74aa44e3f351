//! The entry of a unit that runs a warp at a time. Its arguments and results go through the scratch area.

use ptxkit_ir::{Reg, Width};

use super::{Output, context};
use crate::llvm::{Head, Text, Type, Val};
use crate::manifest::{Cell, Form};
use crate::plan::Body;

impl Output<'_> {
    /// Gives its name. It returns 1 if the warp has been deoptimised, and else 0.
    pub fn warp_entry(&mut self, text: &mut Text) -> String {
        let (plan, gang) = (self.plan, self.plan.warp_gang());
        let (body, lanes) = (Body::new(plan, plan.root, plan.warp_role(plan.root), gang), gang.lanes);
        let root = self.function_name(plan.root, body.role, gang);
        text.claims(&root);
        self.function(text, &body);

        let cell = |&reg: &Reg| Cell { width: body.function.registers[reg], is_scalar: lanes == 1 };
        let [parameters, results] =
            [&body.function.parameters, &body.function.results].map(|list| Vec::from_iter(list.iter().map(cell)));
        let type_of = |cell: &Cell| match cell.width {
            Width::Pred => Type::int(lanes),
            width if lanes == 1 => Type::of(width),
            width => Type::of(width).times(lanes),
        };
        let (outer, context) = (text.start_function(), Type::POINTER.named("%context"));
        let (scratch, size) = (context!(text, &context, Type::POINTER, scratch), u64::from(Cell::bytes(lanes)));
        let mut arguments =
            vec![context.clone(), Type::I32.named("%thread"), text.resize(&Type::I32.named("%mask"), lanes, false)];
        arguments.extend([Type::I64.named("%top"), Type::POINTER.named("%calls")]);
        for (index, ty) in (0..).zip(parameters.iter().map(type_of)) {
            let place = text.offset_by(&scratch, index * size);
            let value = text.load(if ty.lanes.is_some() { ty } else { Type::I64 }, &place);
            arguments.push(text.resize(&value, ty.bits(), false));
        }
        let types =
            Vec::from_iter(results.iter().map(type_of).chain(self.has_flag(plan.root, lanes).then_some(Type::BOOL)));
        let mut returned = text.invoke_for_all(&root, &types, &Vec::from_iter(&arguments));
        let flag: Val = returned.pop_if(|_| types.len() > results.len()).unwrap_or(Type::BOOL.constant(0));
        for (index, value) in (0..).zip(&returned) {
            let (place, wide) = (
                text.offset_by(&scratch, index * size),
                value.ty.lanes.is_none().then(|| text.resize(value, 64, false)),
            );
            text.store(wide.as_ref().unwrap_or(value), &place);
        }
        let code = text.resize(&flag, 32, false);
        text.line(format_args!("ret {code}"));
        let name = self.symbol(plan.root, format_args!("warp"));
        text.end_function(
            Head { before: "internal i32", name: &name, parameters: super::ENTRY_PARAMETERS, after: "" },
            outer,
        );

        self.header.scratch_bytes =
            self.header.scratch_bytes.max(parameters.len().max(results.len()) as u32 * size as u32);
        self.header.form =
            Form::Warp { lanes, parameters: plan.arguments.iter().map(|reg| reg.0).zip(parameters).collect(), results };
        name
    }
}
