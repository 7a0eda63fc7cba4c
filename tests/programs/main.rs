//! Both programs as people and agents run them. Each test has its own home, socket and processes.

mod anchoring;
#[cfg(target_os = "linux")]
mod as_on_a_mac;
mod bad_input;
mod branches;
mod change_sets;
mod clients;
mod closing;
mod command_line;
#[cfg(target_os = "linux")]
mod connect;
#[cfg(target_os = "linux")]
mod crashes;
mod damage;
#[cfg(target_os = "linux")]
mod drafts;
mod events;
mod exchange;
mod faults;
mod files;
mod folders;
mod git;
mod grants;
mod helper;
mod http;
mod inbox;
mod links;
#[cfg(target_os = "linux")]
mod load;
mod log;
#[cfg(target_os = "linux")]
mod notifications;
mod outside;
mod pdf;
#[cfg(target_os = "linux")]
mod plans;
mod pull_requests;
mod released;
#[cfg(target_os = "linux")]
mod reloads;
#[cfg(target_os = "linux")]
mod review;
mod rounds;
mod servers;
mod sources;
#[cfg(target_os = "linux")]
mod ssh;
mod started;
mod structure;
mod support;
mod ties;
mod tools;
#[cfg(target_os = "linux")]
mod turns;
#[cfg(target_os = "linux")]
mod versions;
mod waking;
#[cfg(target_os = "linux")]
mod window;
mod workspaces;
#[cfg(target_os = "linux")]
mod writing;
