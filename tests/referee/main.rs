//! The referee as its users meet it: a process, with real engines and with mock ones.
#![cfg(target_os = "linux")]

mod audit;
mod check;
mod dialects;
mod evidence;
mod faults;
mod gates;
mod journal;
mod made_up;
mod matches;
mod outputs;
mod play;
mod processes;
mod reports;
mod support;
