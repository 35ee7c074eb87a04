//! The referee as its users meet it: a process, with real engines and with mock ones.
#![cfg(target_os = "linux")]

mod audit;
mod builds;
mod check;
mod clocks;
mod config;
mod dialects;
mod evidence;
mod faults;
mod gates;
mod generic;
mod journal;
mod leaks;
mod made_up;
mod matches;
mod openings;
mod outputs;
mod own_book;
mod play;
mod processes;
mod ratings;
mod regress;
mod reports;
mod resources;
mod suite;
mod support;
mod tournaments;
mod tune;
