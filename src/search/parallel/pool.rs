//! The helper threads of a searching thread. They sleep between searches, and end when it does.

use std::cell::RefCell;
use std::rc::Rc;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::stack::STACK_BYTES;

thread_local! {
    static POOL: RefCell<Option<Rc<ThreadPool>>> = const { RefCell::new(None) };
}

/// A pool of exactly `helpers` threads, or `None` if the system refuses to start them.
fn pool_of(helpers: usize) -> Option<Rc<ThreadPool>> {
    POOL.with_borrow_mut(|pool| {
        if pool.as_ref().is_none_or(|pool| pool.current_num_threads() != helpers) {
            let builder = ThreadPoolBuilder::new().num_threads(helpers).stack_size(STACK_BYTES);
            let built = builder.thread_name(|number| format!("helper {}", number + 1)).build();
            *pool = built
                .inspect_err(|error| log::warn!("no helper threads: {error}"))
                .ok()
                .map(Rc::new);
        }
        pool.clone()
    })
}

/// Runs `job` on `threads` threads at once, with each one's number. The calling thread is 0, and runs alone if no helpers can be started.
pub fn on_each_thread(threads: usize, job: &(dyn Fn(usize) + Sync)) {
    match (threads > 1).then(|| pool_of(threads - 1)).flatten() {
        Some(pool) => pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, helper| job(1 + helper.index()));
            job(0);
        }),
        None => job(0),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Mutex;
    use std::thread;

    use super::*;

    #[test]
    fn each_number_keeps_a_thread_of_its_own_from_one_job_to_the_next() {
        let seen = Mutex::new(HashSet::new());
        for _ in 0..3 {
            on_each_thread(16, &|number| {
                seen.lock().unwrap().insert((number, thread::current().id()));
            });
        }
        let seen = seen.into_inner().unwrap();
        let threads: HashSet<_> = seen.iter().map(|&(_, thread)| thread).collect();
        assert_eq!((seen.len(), threads.len()), (16, 16));
    }
}
