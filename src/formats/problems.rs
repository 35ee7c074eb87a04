//! Collects the errors in a file, so that they can be reported together.

use std::fmt::Display;

use super::MAX_ERRORS_SHOWN;

/// Keeps the first few error messages, and counts the rest.
#[derive(Default)]
pub struct Problems {
    shown: Vec<String>,
    count: usize,
}

impl Problems {
    pub fn add(&mut self, problem: impl Display) {
        self.count += 1;
        if self.count <= MAX_ERRORS_SHOWN {
            self.shown.push(problem.to_string());
        }
    }

    pub fn into_result(mut self) -> Result<(), String> {
        if self.count > MAX_ERRORS_SHOWN {
            let (more, count) = (self.count - MAX_ERRORS_SHOWN, self.count);
            self.shown.push(format!("and {more} more: {count} bad lines in all"));
        }
        if self.count == 0 { Ok(()) } else { Err(self.shown.join("\n")) }
    }
}
