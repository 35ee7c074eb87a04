//! The referee as its users meet it: a process, with real engines and with mock ones.
#![cfg(target_os = "linux")]

mod audit;
mod breakdowns;
mod builds;
mod check;
mod clocks;
mod config;
mod dialects;
mod evidence;
mod faults;
mod gates;
mod generic;
mod history;
mod journal;
mod leaks;
mod made_up;
mod matches;
mod openings;
mod outputs;
mod own_book;
mod plan;
mod planned_regress;
mod play;
mod processes;
mod ratings;
mod regress;
mod replay;
mod reports;
mod repository;
mod resources;
mod runners;
mod suite;
mod support;
mod tournaments;
mod tune;
mod web;
