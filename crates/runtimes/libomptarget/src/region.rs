//! A target region: map its data, run its kernel, and unmap the data.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ptxkit_cuda_abi::{Address, Direction, Error, LaunchShape, function_attribute};

use crate::abi::{KernelArguments, LaunchEnvironment, MapType};
use crate::item::Item;
use crate::module::Kernel;
use crate::report::{Hex, debug, info};
use crate::session::{Buffer, Session};
use crate::settings::settings;
use crate::shape::{self, Request, Shape};
use crate::state::State;
use crate::table::Table;
use crate::{mapping, storage, transfer};

/// Where the reduction buffer starts in the allocation that it shares with the launch environment.
const REDUCTION_OFFSET: usize = 256;

/// A kernel's arguments, and the memory that lives only for this launch.
struct Arguments<'a> {
    values: Vec<u64>,
    buffers: Vec<Buffer<'a>>,
    /// Pointers that go to the device as they are, for lack of a mapping.
    untranslated: Vec<Item<'a>>,
}

pub fn run<'a>(session: &'a Session, region: Address, request: &KernelArguments, items: &[Item<'a>]) -> Result<()> {
    let mut storage = storage::of(items)?;
    let mut state = session.lock()?;
    let kernel = find_kernel(session, &mut state, region)?;
    mapping::enter(session, &mut state.table, &storage)?;
    // Another thread may map what has no entry now, and that reference is not this region's to release.
    let is_unified = state.table.is_unified;
    storage
        .pieces
        .retain(|item| item.size != 0 && !is_unified || item.host().is_ok_and(|host| state.table.find(host).is_some()));
    let mut arguments = Arguments::new(session, &kernel)?;
    arguments.add(session, &mut state.table, items)?;
    drop(state);

    let shape = shape_of(session, &kernel, request)?;
    let (name, mode, [blocks, ..], [threads, ..]) = (&kernel.name, kernel.limits.mode, shape.grid, shape.block);
    info!(
        Launch,
        session.number(),
        "Launching kernel {name} with {blocks} blocks and {threads} threads in {mode} mode"
    );
    // SAFETY: clang gives the kernel a parameter for the launch environment and for each item that it marks as one.
    unsafe { session.run(kernel.function, shape, &arguments.values) }
        .map_err(|error| arguments.explain(error, shape, is_unified))?;

    let allocations = mapping::exit(session, &mut session.lock()?.table, &storage)?;
    Ok(session.release(&allocations)?)
}

fn find_kernel(session: &Session, state: &mut State, region: Address) -> Result<Arc<Kernel>> {
    for module in &mut state.modules {
        if let Some(kernel) = module.kernel(session, region)? {
            return Ok(kernel);
        }
    }
    bail!("the program has no device code for this region; link it with `ptxkit cc -fopenmp`")
}

fn shape_of(session: &Session, kernel: &Kernel, arguments: &KernelArguments) -> Result<LaunchShape> {
    const NO_TEAMS_CONSTRUCT: i32 = -1;
    let given = |value: i32, clause| match value {
        0 => Ok(None),
        1.. => Ok(Some(value as u32)),
        _ => Err(anyhow!("{clause} is {value}")),
    };
    let teams =
        if arguments.teams[0] == NO_TEAMS_CONSTRUCT { Some(1) } else { given(arguments.teams[0], "num_teams")? };
    let request = Request {
        teams: teams.or(settings().teams.map(Into::into)),
        threads: given(arguments.threads[0], "thread_limit or num_threads")?,
        thread_limit: settings().team_threads.map(Into::into),
        trip_count: Some(arguments.trip_count).filter(|&trips| trips > 0),
    };
    debug!("The loop's trip count is {}", arguments.trip_count);
    let Shape { blocks, threads } = shape::choose(request, kernel.limits, session.device.capacity)?;

    let shared_bytes = arguments.dynamic_shared_bytes.max(settings().dynamic_shared_bytes);
    let attribute = function_attribute::MAX_DYNAMIC_SHARED_BYTES;
    if shared_bytes > 0 {
        // The lock keeps another thread from lowering the limit again.
        let _state = session.lock()?;
        if shared_bytes > session.driver.function_attribute(kernel.function, attribute)? as u32 {
            let raised = session.driver.set_function_attribute(kernel.function, attribute, shared_bytes as i32);
            ensure!(raised.is_ok(), "the device cannot give a team {shared_bytes} bytes of dynamic shared memory");
        }
    }
    // Only `ompx_bare` has more than one dimension. The others are 0 then.
    let [[_, grid_y, grid_z], [_, block_y, block_z]] =
        [arguments.teams, arguments.threads].map(|sizes| sizes.map(|size| size.max(1) as u32));
    Ok(LaunchShape { grid: [blocks, grid_y, grid_z], block: [threads, block_y, block_z], shared_bytes })
}

impl<'a> Arguments<'a> {
    /// Starts with the launch environment, which only a reduction across teams looks at.
    fn new(session: &'a Session, kernel: &Kernel) -> Result<Self> {
        let mut arguments = Self { values: vec![0], buffers: Vec::new(), untranslated: Vec::new() };
        if kernel.reduction_bytes > 0 {
            let buffer = session.buffer(REDUCTION_OFFSET + kernel.reduction_bytes);
            let buffer =
                buffer.with_context(|| format!("cannot allocate {} bytes to reduce in", kernel.reduction_bytes))?;
            let reduction_buffer = buffer.address() + REDUCTION_OFFSET as u64;
            session.write(buffer.address(), &LaunchEnvironment { reduction_counters: [0; 2], reduction_buffer })?;
            arguments.values[0] = buffer.address();
            arguments.buffers.push(buffer);
        }
        Ok(arguments)
    }

    fn add(&mut self, session: &'a Session, table: &mut Table, items: &[Item<'a>]) -> Result<()> {
        let mut values = vec![None; items.len()];
        for (index, item) in items.iter().enumerate() {
            if item.is(MapType::KERNEL_PARAMETER) {
                let value = self.value_of(session, table, item)?;
                debug!("Argument {} is {}, for {}", self.values.len(), Hex(value), item.label.item());
                self.values.push(value);
                values[index] = Some(value);
            } else if item.kind.contains(MapType::POINTEE | MapType::LITERAL)
                && let Some(parent) = item.kind.parent()
                && let Some(variable) = table.find(item.host()?).map(|entry| entry.translate(item.start))
            {
                // A lambda's reference to a variable that is mapped. The base is its place in the closure.
                match (&items[parent], values[parent]) {
                    (closure, Some(copy)) if closure.is(MapType::PRIVATE) => {
                        session.write(copy + (item.base - closure.base), &variable)?;
                    }
                    _ => mapping::attach(session, table, item.base, variable)?,
                }
            }
        }
        Ok(())
    }

    fn value_of(&mut self, session: &'a Session, table: &mut Table, item: &Item<'a>) -> Result<u64> {
        if item.is(MapType::LITERAL) {
            return Ok(item.base);
        }
        if item.is(MapType::PRIVATE) {
            return self.private_copy(session, item).with_context(|| format!("cannot copy {}", item.label.item()));
        }
        let translated = mapping::translate(table, item)?;
        if translated.is_none() {
            self.untranslated.push(*item);
        }
        // Since OpenMP 5.1 a pointer without a mapping keeps its value, which may be a device address already.
        Ok(translated.unwrap_or(item.origin()))
    }

    fn private_copy(&mut self, session: &'a Session, item: &Item) -> Result<Address> {
        let (host, size) = (item.host()?, item.size as usize);
        let buffer = session.buffer(size)?;
        let address = buffer.address();
        self.buffers.push(buffer);
        if item.is(MapType::TO) && size > 0 {
            transfer::announce_named(session, &item.label.item().name, &host, address, Direction::HostToDevice);
            // SAFETY: the source is the item's storage.
            unsafe { session.copy(address, host.start, size, Direction::HostToDevice) }?;
        }
        Ok(address.wrapping_add(item.base.wrapping_sub(item.start)))
    }

    fn explain(&self, error: Error, shape: LaunchShape, is_unified: bool) -> anyhow::Error {
        let hint = match error {
            Error::ILLEGAL_ADDRESS if is_unified => String::new(),
            Error::ILLEGAL_ADDRESS => {
                let suspects: Vec<_> = self.untranslated.iter().map(|item| item.label.item().to_string()).collect();
                match &*suspects {
                    [] => "; check that all the data that it reaches is mapped".to_owned(),
                    _ => format!("; what {} points to is not mapped", suspects.join(" or ")),
                }
            }
            Error::HARDWARE_STACK_ERROR => "; LIBOMPTARGET_STACK_SIZE sets the size of each thread's stack".to_owned(),
            Error::INVALID_VALUE | Error::LAUNCH_OUT_OF_RESOURCES => {
                format!("; it has {} teams of {} threads", shape.grid[0], shape.block[0])
            }
            _ => String::new(),
        };
        anyhow!("the target region failed: {error}{hint}")
    }
}
