//! The flags that `ptxkit run` and `ptxkit-loader` have in common.

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use ptxkit_cuapi::CompilerOptions;
use ptxkit_cuda_abi::LaunchShape;
use ptxkit_target::limits::{MAX_BLOCK_DIM, MAX_GRID_DIM, MAX_THREADS_PER_BLOCK};

/// How a whole program is run. The default is what no flags give.
#[derive(Args, Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// Threads in each block, each of which runs main [default: 1]
    #[arg(long, visible_alias = "threads-x", value_name = "N")]
    pub threads: Option<u32>,
    /// The height of a block
    #[arg(long, value_name = "N")]
    pub threads_y: Option<u32>,
    /// The depth of a block
    #[arg(long, value_name = "N")]
    pub threads_z: Option<u32>,
    /// Blocks in the grid [default: 1]
    #[arg(long, visible_alias = "blocks-x", value_name = "N")]
    pub blocks: Option<u32>,
    /// The height of the grid
    #[arg(long, value_name = "N")]
    pub blocks_y: Option<u32>,
    /// The depth of the grid
    #[arg(long, value_name = "N")]
    pub blocks_z: Option<u32>,
    /// Each thread's stack, such as 64K [default: what the device and the grid allow, up to 512K]
    #[arg(long, visible_alias = "stack-size", value_name = "SIZE", value_parser = size)]
    pub stack: Option<usize>,
    /// What malloc may hand out, such as 2G [default: a quarter of the free memory, up to 4G]
    #[arg(long, visible_alias = "heap-size", value_name = "SIZE", value_parser = size)]
    pub heap: Option<usize>,
    /// End the program with status 124 after so many seconds, or a time such as 500ms or 2m
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub timeout: Option<Duration>,
    #[arg(skip)]
    pub compiler: CompilerOptions,
    /// Whether to say what each kernel takes of the device.
    #[arg(skip)]
    pub prints_resources: bool,
}

impl Settings {
    /// The grid that runs `main`.
    pub(crate) fn shape(&self) -> Result<LaunchShape> {
        let block = [self.threads, self.threads_y, self.threads_z].map(|size| size.unwrap_or(1));
        let grid = [self.blocks, self.blocks_y, self.blocks_z].map(|size| size.unwrap_or(1));
        for (flag, sizes, limits) in [("--threads", block, MAX_BLOCK_DIM), ("--blocks", grid, MAX_GRID_DIM)] {
            for ((axis, size), most) in ["", "-y", "-z"].into_iter().zip(sizes).zip(limits) {
                ensure!((1..=most).contains(&size), "{flag}{axis} is {size}; it takes 1 to {most}");
            }
        }
        let shape = LaunchShape { grid, block, shared_bytes: 0 };
        let threads = shape.threads_per_block();
        ensure!(
            threads <= MAX_THREADS_PER_BLOCK,
            "a block of {threads} threads is too large; the most is {MAX_THREADS_PER_BLOCK}, so use --blocks for more"
        );
        Ok(shape)
    }
}

fn size(text: &str) -> Result<usize, &'static str> {
    const EXPECTED: &str = "expected a number of bytes, which may end in K, M or G";
    let text = text.to_ascii_lowercase();
    if let Some(digits) = text.strip_prefix("0x") {
        return usize::from_str_radix(digits, 16).map_err(|_| EXPECTED);
    }
    let (number, unit) = number_and_unit(&text);
    let shift = match unit {
        "" | "b" => 0,
        "k" | "kb" | "kib" => 10,
        "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        _ => return Err(EXPECTED),
    };
    number.parse().ok().and_then(|count: usize| count.checked_mul(1 << shift)).ok_or(EXPECTED)
}

fn time(text: &str) -> Result<Duration, &'static str> {
    const EXPECTED: &str = "expected a number of seconds, or a number that ends in ms, s, m or h";
    let (number, unit) = number_and_unit(text);
    let seconds = match unit {
        "ms" => 0.001,
        "" | "s" => 1.0,
        "m" => 60.0,
        "h" => 3600.0,
        _ => return Err(EXPECTED),
    };
    number.parse().ok().and_then(|count: f64| Duration::try_from_secs_f64(count * seconds).ok()).ok_or(EXPECTED)
}

fn number_and_unit(text: &str) -> (&str, &str) {
    text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_count_in_powers_of_two() {
        let sizes = ["4096", "0x1000", "4k", "4KiB", "3M", "2GB"].map(size);
        assert_eq!(sizes, [4096, 4096, 4096, 4096, 3 << 20, 2 << 30].map(Ok));
        for wrong in ["", "K", "-1", "1.5M", "4X", "0x", "99999999999999G"] {
            assert!(size(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_time_is_in_seconds_unless_it_says_otherwise() {
        let times = ["2", "0.5", "250ms", "3s", "2m", "1h"].map(time);
        assert_eq!(times, [2000, 500, 250, 3000, 120_000, 3_600_000].map(|ms| Ok(Duration::from_millis(ms))));
        for wrong in ["", "s", "-1", "1d", "inf", "1e99"] {
            assert!(time(wrong).is_err(), "{wrong}");
        }
    }
}
