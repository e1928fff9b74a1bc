//! The external symbols of the C library. A program that defines one replaces it for all code, even without its header.

use super::standard_library::is_library_name;

/// These are in addition to the names of ISO C.
const POSIX_SYMBOLS: &str = "\
    accept access alarm basename bind brk chdir chmod chown close closedir connect creat \
    daylight dirname dlclose dlopen dlsym dup dup2 environ execl execv execve execvp fcntl fdopen ffs fileno fork \
    fstat fsync getcwd getline getopt getpid gettimeofday getuid glob ioctl isatty kill link listen lseek lstat \
    mkdir mkstemp mmap mount munmap nanosleep nice open opendir optarg optind pause pclose pipe poll popen pread \
    pwrite random read readdir readlink realpath recv rmdir sbrk select send setenv shutdown sigaction sleep \
    socket srandom stat stpcpy strcasecmp strlcat strlcpy strncasecmp strnlen symlink sync syslog times timezone truncate umask uname \
    unlink usleep wait waitpid write gamma j0 j1 jn y0 y1 yn";

pub fn is_library_symbol(name: &[u8]) -> bool {
    is_library_name(name) || POSIX_SYMBOLS.split(' ').any(|symbol| symbol.as_bytes() == name)
}

/// Whether a system header or the compiler may define `name` as an object-like macro, judging by its spelling.
pub fn may_be_system_macro(name: &[u8]) -> bool {
    const LOWER_CASE_MACROS: &str = "alignas alignof and bool complex errno false h_errno i386 imaginary linux \
        noreturn not or s6_addr sa_handler st_atime st_ctime st_mtime static_assert thread_local true unix xor";
    !name.iter().any(u8::is_ascii_lowercase) || LOWER_CASE_MACROS.split(' ').any(|known| known.as_bytes() == name)
}
