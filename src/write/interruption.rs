//! Handles the signals that ask the process to end: removes temporary files, and says what state the files are in.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, RwLock};
use std::{fs, io};

use tempfile::TempDir;

type CleanupAction = Arc<dyn Fn() + Send + Sync>;

/// [`defer_signals`] holds a read lock. The signal handler takes the write lock before it ends the process.
static CRITICAL_SECTIONS: RwLock<()> = RwLock::new(());
static CLEANUP_ACTIONS: Mutex<BTreeMap<usize, CleanupAction>> = Mutex::new(BTreeMap::new());
static SIGNAL_MESSAGE: Mutex<Option<String>> = Mutex::new(None);

/// A signal that arrives during `action` takes effect after it. Calls must not nest.
pub fn defer_signals<T>(action: impl FnOnce() -> T) -> T {
    install_handler();
    let _critical_section = CRITICAL_SECTIONS.read().unwrap_or_else(PoisonError::into_inner);
    action()
}

/// From now on, a signal prints whether files were changed.
pub fn enable_signal_message() {
    *lock_mutex(&SIGNAL_MESSAGE) = Some("no file was changed".to_owned());
    install_handler();
}

/// Does nothing unless [`enable_signal_message`] was called.
pub fn update_signal_message(message: String) {
    if let Some(current) = lock_mutex(&SIGNAL_MESSAGE).as_mut() {
        *current = message;
    }
}

/// Runs an action when it is dropped, or when a signal ends the process. The action may run twice.
pub struct CleanupGuard {
    id: usize,
    action: CleanupAction,
}

impl CleanupGuard {
    pub fn new(action: impl Fn() + Send + Sync + 'static) -> CleanupGuard {
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
        let guard = CleanupGuard { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), action: Arc::new(action) };
        lock_mutex(&CLEANUP_ACTIONS).insert(guard.id, guard.action.clone());
        guard
    }
}

impl Drop for CleanupGuard {
    fn drop(&mut self) {
        (self.action)();
        lock_mutex(&CLEANUP_ACTIONS).remove(&self.id);
    }
}

/// It is removed when it is dropped, or when a signal ends the process.
pub struct TemporaryDirectory {
    path: PathBuf,
    _cleanup: CleanupGuard,
}

impl TemporaryDirectory {
    pub fn new(prefix: &str) -> io::Result<TemporaryDirectory> {
        /// A compiler may still be writing into the directory.
        const MAX_REMOVAL_ATTEMPTS: usize = 10;
        defer_signals(|| {
            let path = TempDir::with_prefix(prefix)?.keep();
            let removed_path = path.clone();
            let remove = move || _ = (0..MAX_REMOVAL_ATTEMPTS).find(|_| fs::remove_dir_all(&removed_path).is_ok());
            Ok(TemporaryDirectory { path, _cleanup: CleanupGuard::new(remove) })
        })
    }

    pub fn get_path(&self) -> &Path {
        &self.path
    }
}

/// The signals that end the process, except those that it was told to ignore, as by `nohup`. A handler would undo that.
#[cfg(unix)]
pub fn list_termination_signals() -> impl Iterator<Item = i32> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let parse_mask = |line: &str| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok();
    let ignored_mask = status.lines().find_map(parse_mask).unwrap_or(0);
    [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(move |signal| ignored_mask >> (signal - 1) & 1 == 0)
}

fn install_handler() {
    static INSTALLATION: Once = Once::new();
    #[cfg(unix)]
    INSTALLATION.call_once(spawn_signal_thread);
}

#[cfg(unix)]
fn spawn_signal_thread() {
    use signal_hook::consts::SIGXFSZ;
    use signal_hook::iterator::Signals;

    // Once SIGXFSZ is caught, a write past `ulimit -f` fails with an ordinary error.
    let Ok(mut signals) = Signals::new(list_termination_signals().chain([SIGXFSZ])) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            let _exclusive = CRITICAL_SECTIONS.write();
            lock_mutex(&CLEANUP_ACTIONS).values().for_each(|action| action());
            if let Some(message) = &*lock_mutex(&SIGNAL_MESSAGE) {
                _ = writeln!(io::stderr(), "\ninterrupted: {message}");
            }
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

pub(super) fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
