//! Reads the text form. It checks the syntax alone, and leaves the rest to [`crate::verify`].

use std::fmt;
use std::str::FromStr;

use super::words::{Spelt, Words};
use crate::{
    Access, BarrierKind, BasicBlock, BasicBlockId, Call, Callee, Check, Frame, Function, FunctionId, Guard, Id,
    Instruction, Location, Op, Operation, Origin, Parameter, Program, Proxy, Reg, Semantics, SharedVariable, SiteId,
    SourcePosition, Special, Terminator, Value, Width,
};

/// Registers are numbered densely, so a huge number would take memory out of all proportion to the text.
const MOST_REGISTERS: usize = 1 << 24;

/// A line that is not in the text form.
#[derive(Debug, PartialEq, Eq)]
pub struct ParseError {
    pub line: usize,
    pub text: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: cannot read `{}`", self.line, self.text)
    }
}

impl FromStr for Program {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut parser = Parser { program: Program::new(ptxkit_target::Arch::of_board(8, 0)), is_in_block: false };
        for (line, text) in (1..).zip(text.lines()) {
            parser.line(text.trim()).ok_or_else(|| ParseError { line, text: text.trim().to_owned() })?;
        }
        match parser.is_in_block {
            true => Err(ParseError { line: text.lines().count(), text: "a block without a terminator".to_owned() }),
            false => Ok(parser.program),
        }
    }
}

impl FromStr for Op {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        assignment(&Vec::from_iter(text.split_whitespace()))
            .ok_or_else(|| ParseError { line: 1, text: text.to_owned() })
    }
}

struct Parser {
    program: Program,
    /// Whether the last block has yet to get its terminator.
    is_in_block: bool,
}

impl Parser {
    fn line(&mut self, line: &str) -> Option<()> {
        // A path may hold anything.
        if let Some((index, path)) = line.strip_prefix("file ").and_then(|rest| rest.split_once(' ')) {
            self.program.files.insert(index.parse().ok()?, path.to_owned());
            return Some(());
        }
        match Vec::from_iter(line.split(';').next()?.split_whitespace())[..] {
            [] => Some(()),
            ref tokens if self.is_in_block => self.instruction(tokens),
            ["function", number, name, "(", ref lists @ .., ")"] => {
                let arrow = lists.windows(3).position(|tokens| tokens == [")", "->", "("])?;
                let (parameters, results) = (ids('r', &lists[..arrow])?, ids('r', &lists[arrow + 3..])?);
                let function = Function { name: name.to_owned(), parameters, results, ..Function::default() };
                (self.program.functions.push(function) == id('f', number)?).then_some(())
            }
            ref tokens if self.program.functions.is_empty() => self.program_header(tokens),
            ref tokens => self.function_header(tokens),
        }
    }

    fn program_header(&mut self, tokens: &[&str]) -> Option<()> {
        let (program, number) = (&mut self.program, |token: &str| token.parse::<u32>().ok());
        let info = &mut program.info;
        match *tokens {
            ["target", arch] => program.target = arch.parse().ok()?,
            ["parameters", bytes, ref parameters @ ..] => {
                let parameter = |token: &&str| {
                    let (offset, size) = token.split_once(':')?;
                    Some(Parameter { offset: number(offset)?, size: number(size)? })
                };
                info.parameter_bytes = number(bytes)?;
                info.parameters = parameters.iter().map(parameter).collect::<Option<_>>()?;
            }
            ["shared", bytes] => info.static_shared_bytes = number(bytes)?,
            ["shared_padding", bytes] => info.shared_padding = number(bytes)?,
            ["dynamic_shared"] => info.uses_dynamic_shared = true,
            ["local", bytes] => info.local_bytes = number(bytes)?,
            ["dynamic_stack"] => info.has_dynamic_stack = true,
            ["max_threads", threads] => info.max_threads = Some(number(threads)?),
            ["required_block", x, y, z] => info.required_block = Some([number(x)?, number(y)?, number(z)?]),
            ["sites", count] => program.site_count = number(count)?,
            ["shared_variable", name, address, size] => {
                let variable = SharedVariable { name: name.to_owned(), address: number(address)?, size: number(size)? };
                program.shared_variables.push(variable);
            }
            ["callable", address, function] => {
                program.callable.insert(value(address)?.constant()?, id('f', function)?);
            }
            _ => return None,
        }
        Some(())
    }

    /// A line of a function that is outside its blocks, or the label that starts one.
    fn function_header(&mut self, tokens: &[&str]) -> Option<()> {
        let function = self.program.functions.last_mut()?;
        match *tokens {
            [label] if let Some(label) = label.strip_suffix(':') => {
                self.is_in_block = true;
                return (function.blocks.push(BasicBlock::empty(Terminator::Exit)) == id('b', label)?).then_some(());
            }
            ["frame", size, align] => function.frame = Frame { size: size.parse().ok()?, align: align.parse().ok()? },
            ["zeroed", ref registers @ ..] => function.zeroed = ids('r', registers)?,
            ["waiting_latches", ref blocks @ ..] => function.waiting_latches = ids('b', blocks)?,
            [width, ref registers @ ..] => {
                let width = whole(width, field)?;
                for reg in ids::<Reg>('r', registers)? {
                    while function.registers.len() <= Some(reg.index()).filter(|&index| index < MOST_REGISTERS)? {
                        function.registers.push(Width::Pred);
                    }
                    function.registers[reg] = width;
                }
            }
            [] => {}
        }
        Some(())
    }

    fn instruction(&mut self, tokens: &[&str]) -> Option<()> {
        let block = |token| id::<BasicBlockId>('b', token);
        let terminator = match *tokens {
            ["jump", target] => Terminator::Jump(block(target)?),
            ["branch", condition, then, otherwise] => {
                Terminator::Branch { condition: id('r', condition)?, then: block(then)?, otherwise: block(otherwise)? }
            }
            ["return"] => Terminator::Return,
            ["exit"] => Terminator::Exit,
            _ => {
                let (code, positions) = split_at_token(tokens, "at").unwrap_or((tokens, &[]));
                let op = assignment(code)?;
                let (function, location) =
                    (FunctionId::new(self.program.functions.len() - 1), self.location(positions)?);
                let origin =
                    self.program.origins.push(Origin { function, ptx_offset: 0, location, has_own_line: true });
                self.last_block()?.instructions.push(Instruction { op, origin });
                return Some(());
            }
        };
        (self.last_block()?.terminator, self.is_in_block) = (terminator, false);
        Some(())
    }

    fn last_block(&mut self) -> Option<&mut BasicBlock> {
        self.program.functions.last_mut()?.blocks.last_mut()
    }

    fn location(&mut self, positions: &[&str]) -> Option<Location> {
        let mut location = None;
        for &token in positions.iter().rev() {
            let position = match Vec::from_iter(token.split(':').map(str::parse))[..] {
                [Ok(file), Ok(line), Ok(column)] => Some(SourcePosition { file, line, column }),
                _ if token == "?" => None,
                _ => return None,
            };
            location = Some(Location { position, inlined_at: location.map(|call| self.program.call_sites.push(call)) });
        }
        Some(location.unwrap_or_default())
    }
}

/// An op with its results and its guard.
fn assignment(tokens: &[&str]) -> Option<Op> {
    let (dsts, code) = split_at_token(tokens, "=").unwrap_or((&[], tokens));
    let (code, guard) = match *code {
        [ref code @ .., "proven"] => (code, Guard::Proven),
        [ref code @ .., "if", passed, delta] => (code, Guard::If([id('r', passed)?, id('r', delta)?])),
        [ref code @ .., "passed", passed, delta] => (code, Guard::Passed([id('r', passed)?, id('r', delta)?])),
        _ => (code, Guard::None),
    };
    let (dsts, (mnemonic, operands)) = (ids('r', dsts)?, code.split_first()?);
    let mut op = whole(mnemonic, |words| op(words, &dsts, operands)).filter(|op| op.writes() == dsts)?;
    if guard != Guard::None {
        op.access_mut()?.guard = guard;
    }
    Some(op)
}

fn op(words: &mut Words<'_>, dsts: &[Reg], operands: &[&str]) -> Option<Op> {
    let dst = dsts.first().copied();
    if let Some(operation) = Operation::parse_if_there(words) {
        let given = values(operands).filter(|given| given.len() == operation.arity())?;
        let args = std::array::from_fn(|index| given.get(index).copied().unwrap_or(Value::ZERO));
        return Some(Op::Compute { operation, dst: dst?, args });
    }
    if let Some(special) = Special::parse_if_there(words) {
        return operands.is_empty().then_some(Op::Special { special, dst: dst? });
    }
    let call = |callee, arguments| {
        Some(Op::Call(Box::new(Call { callee, arguments: values(arguments)?, results: dsts.to_vec() })))
    };
    Some(match (words.next()?, operands) {
        ("load", [address, site]) => Op::Load { access: access(words, address, site, dsts.len())?, dsts: dsts.into() },
        ("store", [address, site, stored @ ..]) => {
            Op::Store { access: access(words, address, site, stored.len())?, values: values(stored)?.into() }
        }
        ("atomic", [address, site, a, b]) => Op::Atomic {
            op: field(words)?,
            access: access(words, address, site, 1)?,
            dst,
            args: [value(a)?, value(b)?],
        },
        ("check", [address, reach, condition]) => {
            let (base, offset) = base_and_offset(address)?;
            Op::Check(Box::new(Check {
                space: field(words)?,
                intent: field(words)?,
                bytes: field(words)?,
                align: field(words)?,
                base_width: base_width(words)?,
                base,
                offset,
                reach: value(reach)?,
                condition: value(condition)?,
                dsts: dsts.try_into().ok()?,
            }))
        }
        ("first_lane", [own]) => Op::FirstLane { dst: dst?, value: value(own)? },
        ("leading_lanes", [predicate, is_sure]) => {
            Op::LeadingLanes { dst: dst?, predicate: value(predicate)?, is_sure: value(is_sure)? }
        }
        ("fence", []) => Op::Fence { semantics: field(words)?, proxy: proxy(words) },
        ("async_commit", []) => Op::AsyncCommit,
        ("async_wait", []) => Op::AsyncWait { newest_groups: field(words)? },
        ("collective", [members, a, b]) => {
            let (kind, purpose) = (field(words)?, field(words)?);
            Op::Collective { kind, purpose, members: value(members)?, dst: dst?, args: [value(a)?, value(b)?] }
        }
        ("barrier", _) => {
            let (kind, rest) = match (words.next()?, operands) {
                ("wait", rest) => (BarrierKind::Wait, rest),
                ("arrive", rest) => (BarrierKind::Arrive, rest),
                ("count", [predicate, rest @ ..]) => {
                    (BarrierKind::Count { predicate: value(predicate)?, dst: dst? }, rest)
                }
                _ => return None,
            };
            let rest = values(rest).filter(|rest| rest.len() <= 2)?;
            let is_aligned = bool::parse("aligned", words)?;
            Op::Barrier { kind, is_aligned, id: *rest.first()?, threads: rest.get(1).copied() }
        }
        ("call", [function, arguments @ ..]) => call(Callee::Direct(id('f', function)?), arguments)?,
        ("call_indirect", [address, arguments @ ..]) => call(Callee::Indirect(value(address)?), arguments)?,
        ("system", arguments) => call(Callee::System(field(words)?), arguments)?,
        ("alloca", [size]) => Op::Alloca { dst: dst?, size: value(size)?, align: field(words)? },
        ("restore_stack", [top]) => Op::RestoreStack { top: value(top)? },
        ("sleep", []) => Op::Sleep,
        ("trap", []) => Op::Trap,
        _ => return None,
    })
}

fn access(words: &mut Words<'_>, address: &str, site: &str, count: usize) -> Option<Access> {
    let (base, offset) = base_and_offset(address)?;
    Some(Access {
        space: field(words)?,
        width: field(words)?,
        semantics: Semantics::parse_if_there(words).unwrap_or(Semantics::WEAK),
        proxy: proxy(words),
        is_async: bool::parse("async", words)?,
        is_widened: bool::parse("widened", words)?,
        is_probe: bool::parse("probe", words)?,
        base_width: base_width(words)?,
        count: count.try_into().ok()?,
        base,
        offset,
        site: id::<SiteId>('s', site)?,
        guard: Guard::None,
    })
}

fn base_and_offset(address: &str) -> Option<(Value, i64)> {
    let address = address.strip_prefix('[')?.strip_suffix(']')?;
    let (base, offset) = address.split_at(address.find(['+', '-'])?);
    Some((value(base)?, offset.parse().ok()?))
}

fn base_width(words: &mut Words<'_>) -> Option<Width> {
    Some(if bool::parse("a32", words)? { Width::B32 } else { Width::B64 })
}

fn proxy(words: &mut Words<'_>) -> Proxy {
    Proxy::parse_if_there(words).unwrap_or(Proxy::Generic)
}

fn field<T: Spelt>(words: &mut Words<'_>) -> Option<T> {
    T::parse("", words)
}

/// What `parse` makes of a mnemonic, if it takes all of it.
fn whole<T>(mnemonic: &str, parse: impl FnOnce(&mut Words<'_>) -> Option<T>) -> Option<T> {
    let mut words = mnemonic.split('.').peekable();
    parse(&mut words).filter(|_| words.next().is_none())
}

fn split_at_token<'a>(tokens: &'a [&'a str], token: &str) -> Option<(&'a [&'a str], &'a [&'a str])> {
    tokens.iter().position(|other| *other == token).map(|place| (&tokens[..place], &tokens[place + 1..]))
}

fn id<I: Id>(prefix: char, token: &str) -> Option<I> {
    Some(I::new(token.strip_prefix(prefix)?.parse::<u32>().ok()? as usize))
}

fn ids<I: Id>(prefix: char, tokens: &[&str]) -> Option<Vec<I>> {
    tokens.iter().map(|token| id(prefix, token)).collect()
}

fn value(token: &str) -> Option<Value> {
    let constant = || token.strip_prefix("0x").map_or(token.parse(), |digits| u64::from_str_radix(digits, 16)).ok();
    id('r', token).map(Value::Reg).or_else(|| constant().map(Value::Const))
}

fn values(tokens: &[&str]) -> Option<Vec<Value>> {
    tokens.iter().map(|token| value(token)).collect()
}
