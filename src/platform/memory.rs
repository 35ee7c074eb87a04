//! Large zeroed tables on huge pages.

use std::alloc::{Layout, handle_alloc_error};
use std::io;
use std::ops::{Deref, DerefMut, Range};
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Pod;
use memmap2::MmapMut;

pub const MIB: usize = 1 << 20;
const HUGE_PAGE: usize = 2 * MIB;
const SMALL_PAGE: usize = 4096;

/// Maps `bytes` of zeros, and returns the offset at which they start. Whole huge pages are used where the system has them.
fn huge_pages(bytes: usize) -> io::Result<(MmapMut, usize)> {
    let pages = MmapMut::map_anon(bytes.saturating_add(HUGE_PAGE))?;
    let offset = pages.as_ptr().align_offset(HUGE_PAGE);
    #[cfg(target_os = "linux")]
    if let Err(error) = pages.advise_range(memmap2::Advice::HugePage, offset, bytes) {
        log::debug!("no huge pages: {error}");
    }
    Ok((pages, offset))
}

/// An array of a fixed length on huge pages, which speeds up random access to it.
pub struct HugeVec<T> {
    items: NonNull<[T]>,
    _pages: MmapMut,
}

// SAFETY: the pointer leads only to plain data, in pages that this value owns.
unsafe impl<T: Pod> Send for HugeVec<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Pod> Sync for HugeVec<T> {}

impl<T: Pod> HugeVec<T> {
    /// Like a `Vec`, it ends the program if there is not enough memory.
    pub fn zeroed(len: usize) -> Self {
        let layout = Layout::array::<T>(len).expect("the size fits in memory");
        let (mut pages, offset) =
            huge_pages(layout.size()).unwrap_or_else(|_| handle_alloc_error(layout));
        let items = bytemuck::cast_slice_mut(&mut pages[offset..][..layout.size()]).into();
        Self { items, _pages: pages }
    }
}

impl<T> Deref for HugeVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the items are valid while the pages live, and only this value refers to them.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for HugeVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        unsafe { self.items.as_mut() }
    }
}

/// Memory that is aligned to a huge page and zero at first.
struct Mapping {
    first: *const AtomicU64,
    len: usize,
    is_touched: AtomicBool,
    _pages: MmapMut,
}

// SAFETY: the pointer leads only to atomics, in pages that this value owns.
unsafe impl Send for Mapping {}
// SAFETY: as for `Send`.
unsafe impl Sync for Mapping {}

impl Mapping {
    fn words(&self) -> &[AtomicU64] {
        // SAFETY: the words are aligned and inside the pages, and any bits are a valid `AtomicU64`.
        unsafe { std::slice::from_raw_parts(self.first, self.len) }
    }
}

/// Words that threads share: a mapping, or a part of one.
pub struct SharedWords {
    first: *const AtomicU64,
    len: usize,
    mapping: Arc<Mapping>,
}

// SAFETY: the pointer leads only to atomics, in a mapping that this value keeps alive.
unsafe impl Send for SharedWords {}
// SAFETY: as for `Send`.
unsafe impl Sync for SharedWords {}

impl SharedWords {
    /// Reserves `bytes` of memory. The system supplies each page when it is first touched.
    pub fn new(bytes: usize) -> io::Result<Self> {
        let (mut pages, offset) = huge_pages(bytes)?;
        let first = pages[offset..].as_mut_ptr().cast::<AtomicU64>().cast_const();
        let len = bytes / size_of::<AtomicU64>();
        let mapping = Mapping { first, len, is_touched: AtomicBool::new(false), _pages: pages };
        Ok(Self { first, len, mapping: Arc::new(mapping) })
    }

    /// A sub-range that shares the same memory.
    pub fn part(&self, range: Range<usize>) -> Self {
        let words = &self[range];
        Self { first: words.as_ptr(), len: words.len(), mapping: Arc::clone(&self.mapping) }
    }

    /// Makes the system allocate every page of the mapping now, so that a search under a clock does not wait for it.
    pub fn touch(&self) {
        self.touch_share(0, 1);
        self.mapping.is_touched.store(true, Relaxed);
    }

    /// Touches every `sharers`-th huge page, starting at page `sharer`. The system allocates a page
    /// near the core that first touches it.
    pub fn touch_share(&self, sharer: usize, sharers: usize) {
        if self.mapping.is_touched.load(Relaxed) {
            return;
        }
        let pages = self.mapping.words().chunks(HUGE_PAGE / size_of::<AtomicU64>());
        for page in pages.skip(sharer).step_by(sharers) {
            for word in page.iter().step_by(SMALL_PAGE / size_of::<AtomicU64>()) {
                // A write that changes nothing: a read would map a shared page of zeros.
                let _ = word.compare_exchange(0, 0, Relaxed, Relaxed);
            }
        }
    }

    /// Zeroes the whole mapping, not only this part.
    pub fn clear_mapping(&self) {
        self.mapping.words().iter().for_each(|word| word.store(0, Relaxed));
    }
}

impl Deref for SharedWords {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the words are a slice of the mapping's.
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
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch cannot fault, and changes nothing that the program can see.
    unsafe {
        std::arch::asm!(
            "prfm pldl1keep, [{}]",
            in(reg) std::ptr::from_ref(target),
            options(nostack, preserves_flags, readonly),
        );
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = target;
}
