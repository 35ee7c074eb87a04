//! Large zeroed tables on huge pages.

use std::io;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};

use memmap2::MmapMut;

pub const MIB: usize = 1 << 20;
const HUGE_PAGE: usize = 2 * MIB;
const SMALL_PAGE: usize = 4096;

/// Words that threads share, aligned to a huge page and zero at first.
pub struct SharedWords {
    first: *const AtomicU64,
    len: usize,
    touched: bool,
    _mapping: MmapMut,
}

// SAFETY: the pointer leads only to atomics, in a mapping that this value owns.
unsafe impl Send for SharedWords {}
// SAFETY: as for `Send`.
unsafe impl Sync for SharedWords {}

impl SharedWords {
    /// Reserves `bytes` of memory. The system supplies each page when it is first touched.
    pub fn new(bytes: usize) -> io::Result<Self> {
        let mut mapping = MmapMut::map_anon(bytes.saturating_add(HUGE_PAGE))?;
        let offset = mapping.as_ptr().align_offset(HUGE_PAGE);
        #[cfg(target_os = "linux")]
        if let Err(error) = mapping.advise_range(memmap2::Advice::HugePage, offset, bytes) {
            log::debug!("no huge pages: {error}");
        }
        let first = mapping[offset..].as_mut_ptr().cast::<AtomicU64>().cast_const();
        Ok(Self { first, len: bytes / size_of::<AtomicU64>(), touched: false, _mapping: mapping })
    }

    /// Takes every page from the system now, so that a search under a clock does not wait for it.
    pub fn touch(&mut self) {
        if !std::mem::replace(&mut self.touched, true) {
            for word in self.iter().step_by(SMALL_PAGE / size_of::<AtomicU64>()) {
                // A write that changes nothing: a read would map a shared page of zeros.
                let _ = word.compare_exchange(0, 0, Ordering::Relaxed, Ordering::Relaxed);
            }
        }
    }

    /// Advances the epoch by which a table tells its live entries, and zeroes the words when epochs run out.
    pub fn next_epoch(&mut self, epoch: &mut u8) {
        *epoch = epoch.checked_add(1).unwrap_or_else(|| {
            // SAFETY: the words lie inside the mapping, and `&mut self` rules out any other access.
            unsafe { self.first.cast_mut().write_bytes(0, self.len) };
            1
        });
    }
}

impl Deref for SharedWords {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the words are aligned and inside the mapping, and any bits are a valid `AtomicU64`.
        unsafe { std::slice::from_raw_parts(self.first, self.len) }
    }
}

/// Starts loading the cache line that holds `target`.
#[inline(always)]
pub fn prefetch<T>(target: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch changes nothing that the program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(target).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = target;
}
