//! The threads that make pictures and colours.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The parsers of TeX, Mermaid and SVG recurse.
const STACK_BYTES: usize = 64 << 20;
/// Enough that one slow diagram holds up no other picture.
const THREADS: usize = 3;

pub static FOR_PICTURES: LazyLock<ThreadPool> = LazyLock::new(|| pool(THREADS));

pub static FOR_SHORT_CODE: LazyLock<ThreadPool> = LazyLock::new(|| pool(1));

/// Scrolling through code keeps these busy all the time, so they leave the window a core.
pub static FOR_LONG_CODE: LazyLock<ThreadPool> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    pool((cores - 1).clamp(1, THREADS))
});

fn pool(threads: usize) -> ThreadPool {
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    builder.build().expect("the system can start threads")
}
