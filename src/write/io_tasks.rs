//! Runs one file system operation for many files.

use rwc_project::parallel;

/// The operations mostly wait for the disk, so the number of threads does not depend on the number of cores.
const MAX_THREAD_COUNT: usize = 4;
const ITEMS_PER_THREAD: usize = 32;

/// Calls `operation` for all `items`, and returns the first error.
pub fn run_io_tasks<Item: Sync, Error: Send>(
    items: &[Item],
    operation: impl Fn(&Item) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let thread_count = items.len().div_ceil(ITEMS_PER_THREAD).min(MAX_THREAD_COUNT);
    parallel::map(thread_count, &(), items, |(), item| operation(item)).into_iter().collect()
}
