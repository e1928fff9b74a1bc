//! Processes items in parallel, and delivers the results in the order of the items, for any number of threads.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

/// The stack size of the main thread, so that no result depends on the thread that computes it.
const STACK_BYTES: usize = 8 << 20;

/// The number of threads for `item_count` items: `requested`, or else one for each core.
pub fn choose_thread_count(requested: Option<NonZeroUsize>, item_count: usize) -> usize {
    if item_count <= 1 {
        return 1;
    }
    let available = requested.or_else(|| thread::available_parallelism().ok());
    available.map_or(1, NonZeroUsize::get).min(item_count)
}

/// Calls `deliver` with the result of `process` for each item, until it breaks. Each thread has its own clone of
/// `state`, and the calling thread is one of them.
pub fn for_each<State: Clone + Send, Item: Sync, Output: Send>(
    thread_count: usize,
    state: &State,
    items: &[Item],
    process: impl Fn(&State, &Item) -> Output + Sync,
    deliver: impl FnMut(Output) -> ControlFlow<()> + Send,
) -> ControlFlow<()> {
    let next_index = AtomicUsize::new(0);
    let buffer = ReorderBuffer { pending: BTreeMap::new(), next_index: 0, deliver, flow: ControlFlow::Continue(()) };
    let buffer = Mutex::new(buffer);
    let run_worker = |state: &State| {
        loop {
            let index = next_index.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { break };
            let output = process(state, item);
            if buffer.lock().unwrap_or_else(PoisonError::into_inner).push(index, output).is_break() {
                break;
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..thread_count.min(items.len()) {
            let state = state.clone();
            let run_worker = &run_worker;
            // If the thread cannot be created, the others process its share.
            _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || run_worker(&state));
        }
        run_worker(state);
    });
    buffer.into_inner().unwrap_or_else(PoisonError::into_inner).flow
}

/// Like [`for_each`], and collects the results.
pub fn map<State: Clone + Send, Item: Sync, Output: Send>(
    thread_count: usize,
    state: &State,
    items: &[Item],
    process: impl Fn(&State, &Item) -> Output + Sync,
) -> Vec<Output> {
    let mut outputs = Vec::with_capacity(items.len());
    _ = for_each(thread_count, state, items, process, |output| {
        outputs.push(output);
        ControlFlow::Continue(())
    });
    outputs
}

/// Keeps each result until all earlier ones are delivered.
struct ReorderBuffer<Output, Deliver> {
    pending: BTreeMap<usize, Output>,
    next_index: usize,
    deliver: Deliver,
    flow: ControlFlow<()>,
}

impl<Output, Deliver: FnMut(Output) -> ControlFlow<()>> ReorderBuffer<Output, Deliver> {
    fn push(&mut self, index: usize, output: Output) -> ControlFlow<()> {
        self.pending.insert(index, output);
        while self.flow.is_continue()
            && let Some(output) = self.pending.remove(&self.next_index)
        {
            self.next_index += 1;
            self.flow = (self.deliver)(output);
        }
        self.flow
    }
}
