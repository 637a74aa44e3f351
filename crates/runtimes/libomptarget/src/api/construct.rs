//! What clang calls for `target`, `target data`, `target enter data`, `target exit data` and `target update`.

use std::ffi::{c_char, c_int, c_void};

use anyhow::{Context, Result, anyhow, ensure};
use ptxkit_cuda_abi::Address;

use super::or_die;
use crate::abi::{Clauses, Ident, KernelArguments, MapType, Mapper};
use crate::item::{self, Item};
use crate::report::{Topic, debug, info};
use crate::session::Session;
use crate::source::Label;
use crate::{libomp, mapping, region, storage};

/// Returns whether the construct was meant for a device. If it was and fails, the program ends.
fn construct(
    action: &str,
    ident: Option<&Ident>,
    device: i64,
    items: &[Item],
    body: impl FnOnce(&Session) -> Result<()>,
) -> bool {
    let place = || Label::of_construct(ident).construct();
    let on_device = || {
        let Some(session) = open(device)? else {
            debug!("The construct at {} is for the host", place());
            return Ok(false);
        };
        info!(Arguments, session.number(), "{}", item::listing(action, &place(), items));
        let outcome = body(&session);
        if Topic::Table.is_wanted() {
            let listing = session.device.stale_state().table.listing(&place());
            Topic::Table.write(session.number(), &listing);
        }
        outcome.map(|()| true)
    };
    or_die(locate(ident, on_device()))
}

/// Puts the construct's place before an error.
pub(super) fn locate<T>(ident: Option<&Ident>, result: Result<T>) -> Result<T> {
    result.map_err(|error| match Label::of_construct(ident).construct() {
        place if place.is_known() => error.context(place),
        _ => anyhow!("{error:#} (compile with -g to see names and lines)"),
    })
}

/// The device that a construct is given. `None` stands for the host.
pub(super) fn open(device: i64) -> Result<Option<Session>> {
    const DEFAULT_DEVICE: i64 = -1;
    if device != DEFAULT_DEVICE {
        return Session::open(device);
    }
    super::open(libomp::default_device()?).context("cannot use the default device (OMP_DEFAULT_DEVICE)")
}

/// Anything but 0 has the caller run the region on the host.
///
/// # Safety
/// The arguments are as clang makes them, here and in the other functions of this module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __tgt_target_kernel(
    ident: Option<&Ident>,
    device: i64,
    _teams: i32,
    _threads: i32,
    region: Address,
    arguments: &KernelArguments,
) -> c_int {
    // SAFETY: the contract above. These fields are the same in each version.
    let items = unsafe { Item::list(arguments.count as usize, arguments.clauses) };
    let ran = construct("Entering OpenMP kernel", ident, device, &items, |session| {
        let version = arguments.version;
        ensure!(
            version == KernelArguments::VERSION,
            "the region's arguments are of version {version}, which clang 19 to 22 do not make"
        );
        region::run(session, region, arguments, &items)
    });
    c_int::from(!ran)
}

fn begin(session: &Session, items: &[Item], bases: *mut Address) -> Result<()> {
    let storage = storage::of(items)?;
    let table = &mut session.lock()?.table;
    mapping::enter(session, table, &storage)?;
    for (index, item) in items.iter().enumerate().filter(|(_, item)| item.is(MapType::RETURNED)) {
        let otherwise = if item.is(MapType::NULL_IF_ABSENT) { 0 } else { item.origin() };
        let on_device = mapping::translate(table, item)?.unwrap_or(otherwise);
        // SAFETY: `bases` has an element for each item.
        unsafe { bases.add(index).write(on_device) };
    }
    Ok(())
}

fn end(session: &Session, items: &[Item], _bases: *mut Address) -> Result<()> {
    let storage = storage::of(items)?;
    let allocations = mapping::exit(session, &mut session.lock()?.table, &storage)?;
    Ok(session.release(&allocations)?)
}

fn update(session: &Session, items: &[Item], _bases: *mut Address) -> Result<()> {
    mapping::update(session, &mut session.lock()?.table, items)
}

/// The `nowait` forms are called from a task that has waited for the dependences, so their further arguments go unread.
macro_rules! data_constructs {
    ($($name:ident => $body:ident, $action:literal;)*) => {
        $(
            /// # Safety
            /// As for [`__tgt_target_kernel`].
            #[unsafe(no_mangle)]
            pub unsafe extern "C" fn $name(
                ident: Option<&Ident>,
                device: i64,
                count: u32,
                bases: *mut Address,
                starts: *const Address,
                sizes: *const i64,
                types: *const MapType,
                names: *const *const c_char,
                mappers: *const Option<Mapper>,
            ) {
                // SAFETY: the contract above.
                let items = unsafe { Item::list(count as usize, Clauses { bases, starts, sizes, types, names, mappers }) };
                construct($action, ident, device, &items, |session| $body(session, &items, bases));
            }
        )*
        versioned!($($name),*);
    };
}

// "being" is how LLVM's library spells it.
data_constructs! {
    __tgt_target_data_begin_mapper => begin, "Entering OpenMP data region with being_mapper";
    __tgt_target_data_begin_nowait_mapper => begin, "Entering OpenMP data region with being_nowait_mapper";
    __tgt_target_data_end_mapper => end, "Exiting OpenMP data region with end_mapper";
    __tgt_target_data_end_nowait_mapper => end, "Exiting OpenMP data region with end_nowait_mapper";
    __tgt_target_data_update_mapper => update, "Updating data within the OpenMP data region with update_mapper";
    __tgt_target_data_update_nowait_mapper => update,
        "Updating data within the OpenMP data region with update_nowait_mapper";
}

/// # Safety
/// As for [`__tgt_target_kernel`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __tgt_push_mapper_component(
    components: *mut c_void,
    base: Address,
    start: Address,
    size: i64,
    kind: MapType,
    name: *const c_char,
) {
    // SAFETY: the contract above; the mapper passes on the list that it was called with.
    unsafe { (*components.cast::<Vec<Item>>()).push(Item::component(base, start, size, kind, name)) };
}

/// # Safety
/// As for [`__tgt_target_kernel`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __tgt_mapper_num_components(components: *const c_void) -> i64 {
    // SAFETY: as in `__tgt_push_mapper_component`.
    unsafe { &*components.cast::<Vec<Item>>() }.len() as i64
}

versioned!(__tgt_target_kernel, __tgt_push_mapper_component, __tgt_mapper_num_components);
