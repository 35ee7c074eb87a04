//! The referee as its users meet it: a process, with real engines and with mock ones.
#![cfg(target_os = "linux")]

mod audit;
mod check;
mod dialects;
mod faults;
mod gates;
mod journal;
mod matches;
mod play;
mod processes;
mod reports;
mod support;
