//! The share of the machine that this process was given, by a batch system or `mpirun` for example.

use std::ffi::{CStr, c_int, c_void};
use std::fs;
use std::path::Path;

/// The host's memory, or less if a control group says so.
pub(crate) fn memory() -> u64 {
    let physical = system_value(libc::_SC_PHYS_PAGES) * system_value(libc::_SC_PAGESIZE);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    memory_limit(&groups, Path::new("/sys/fs/cgroup")).map_or(physical, |limit| limit.min(physical))
}

/// The tightest limit on the process's group or on one above it, in either version of the hierarchy.
fn memory_limit(groups: &str, root: &Path) -> Option<u64> {
    let places = groups.lines().filter_map(|line| match line.split_once(':')?.1.split_once(":/")? {
        ("", group) => Some((root.to_owned(), group, "memory.max")),
        ("memory", group) => Some((root.join("memory"), group, "memory.limit_in_bytes")),
        _ => None,
    });
    let files =
        places.flat_map(|(top, group, name)| Path::new(group).ancestors().map(move |up| top.join(up).join(name)));
    files.filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok()).min()
}

/// Zero if the system does not know.
pub(crate) fn system_value(name: c_int) -> u64 {
    // SAFETY: `sysconf` takes any name.
    unsafe { libc::sysconf(name) }.try_into().unwrap_or(0)
}

/// The cores among which the program's OpenMP runtime binds its threads.
///
/// A new thread inherits its parent's cores, so under `OMP_PROC_BIND` the whole device would crowd onto one.
#[derive(Clone, Copy)]
pub(crate) struct Places(libc::cpu_set_t);

impl Places {
    /// `None` unless the program has been asked to bind its threads.
    pub fn of_process() -> Option<Self> {
        ["OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY"].into_iter().find_map(std::env::var_os)?;
        // SAFETY: the OpenMP specification gives these types, and the buffer is as long as the runtime says.
        unsafe {
            let place_count = function::<unsafe extern "C" fn() -> c_int>(c"omp_get_num_places")?;
            let size_of_place = function::<unsafe extern "C" fn(c_int) -> c_int>(c"omp_get_place_num_procs")?;
            let list_place = function::<unsafe extern "C" fn(c_int, *mut c_int)>(c"omp_get_place_proc_ids")?;
            let mut set = std::mem::zeroed();
            for place in 0..place_count() {
                let mut cores = vec![0; size_of_place(place).try_into().ok()?];
                list_place(place, cores.as_mut_ptr());
                for core in cores.into_iter().filter(|core| (0..libc::CPU_SETSIZE).contains(core)) {
                    libc::CPU_SET(core as usize, &mut set);
                }
            }
            (libc::CPU_COUNT(&set) > 0).then_some(Self(set))
        }
    }

    /// Lets this thread, and those that it starts, use all the places. If that fails it keeps the cores that it has.
    pub fn spread_this_thread(self) {
        // SAFETY: the size is the set's.
        unsafe { libc::sched_setaffinity(0, size_of_val(&self.0), &self.0) };
    }
}

/// # Safety
/// `F` is the type of a pointer to the function of this name.
unsafe fn function<F: Copy>(name: &CStr) -> Option<F> {
    // SAFETY: the name is a C string, and the rest is the contract above.
    unsafe { std::mem::transmute_copy::<*mut c_void, Option<F>>(&libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr())) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_memory_limit_above_the_process_counts() {
        let root = tempfile::tempdir().unwrap();
        let limits = [
            ("job/memory.max", "3000\n"),
            ("job/step/memory.max", "max\n"),
            ("job/other/memory.max", "10\n"),
            ("memory/old/memory.limit_in_bytes", "2000\n"),
        ];
        for (name, limit) in limits {
            let file = root.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, limit).unwrap();
        }
        assert_eq!(memory_limit("0::/job/step\n", root.path()), Some(3000));
        assert_eq!(memory_limit("5:cpu,cpuacct:/job/other\n4:memory:/old\n", root.path()), Some(2000));
        assert_eq!(memory_limit("0::/\n", root.path()), None);
    }
}
