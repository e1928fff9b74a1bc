//! The binary, end to end. One test program with a module a subject, because linking is slow.

#[cfg(unix)]
mod accidents;
#[cfg(unix)]
mod build_systems;
mod cases;
#[cfg(unix)]
mod change_sets;
mod commands;
mod compatibility;
#[cfg(unix)]
mod compiler_flags;
mod config;
mod database;
mod differentiation;
mod docs;
#[cfg(unix)]
mod driver;
mod exchange;
mod explain;
mod files;
mod formats;
mod golden;
mod limits;
mod lint;
mod loops;
mod lsp;
mod openmp;
#[cfg(unix)]
mod oracles;
#[cfg(unix)]
mod parse_fortran;
mod parse_oracle_c;
#[cfg(unix)]
mod recovery;
mod review;
mod round_trip;
mod saving;
mod secondary;
mod support;
mod tokens;
mod types;
mod verify;
mod violations;
mod watch;
