//! Both programs as people and agents run them. Each test has its own home, socket and processes.

mod anchoring;
mod bad_input;
mod change_sets;
mod clients;
mod closing;
mod command_line;
#[cfg(target_os = "linux")]
mod crashes;
mod damage;
#[cfg(target_os = "linux")]
mod drafts;
mod events;
mod faults;
mod files;
mod folders;
mod git;
mod grants;
mod helper;
mod http;
mod links;
#[cfg(target_os = "linux")]
mod load;
mod log;
mod pdf;
mod released;
#[cfg(target_os = "linux")]
mod reloads;
#[cfg(target_os = "linux")]
mod review;
mod rounds;
mod sources;
#[cfg(target_os = "linux")]
mod ssh;
mod support;
mod tools;
#[cfg(target_os = "linux")]
mod versions;
#[cfg(target_os = "linux")]
mod window;
mod workspaces;
#[cfg(target_os = "linux")]
mod writing;
