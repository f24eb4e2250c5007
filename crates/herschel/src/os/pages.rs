//! Large blocks of zeroed memory, which take no room until they are touched.
//!
//! Linux maps them, so they grow without a copy and can use huge pages. Other systems, and WebAssembly, allocate them.

pub(crate) use system::Pages;

#[cfg(target_os = "linux")]
mod system {
    use memmap2::{Advice, MmapOptions, MmapRaw, RemapOptions};
    use std::io;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    /// From this size on, huge pages save more in page faults and address translation than they waste.
    const HUGE_PAGE: usize = 2 << 20;
    /// A multiple of every system's ordinary page size.
    const LARGEST_PAGE: usize = 64 << 10;

    /// At least as many bytes as were asked for, aligned to a cache line.
    pub(crate) struct Pages {
        map: MmapRaw,
        /// The end of the pages that threads have chosen to pre-fault.
        prefaulted: AtomicUsize,
    }

    impl Pages {
        pub fn new(bytes: usize) -> io::Result<Pages> {
            let pages = Pages {
                map: MmapOptions::new().len(rounded(bytes)).map_anon()?.into(),
                prefaulted: 0.into(),
            };
            pages.ask_for_huge_pages();
            Ok(pages)
        }

        /// Keeps the bytes that still fit, perhaps at another address. After an error nothing has changed.
        #[allow(unsafe_code)]
        pub fn resize(&mut self, bytes: usize) -> io::Result<()> {
            // SAFETY: the mapping is anonymous, and only raw pointers into it are given out.
            unsafe { self.map.remap(rounded(bytes), RemapOptions::new().may_move(true))? };
            self.ask_for_huge_pages();
            self.prefaulted.fetch_min(self.len(), Relaxed);
            Ok(())
        }

        pub fn len(&self) -> usize {
            self.map.len()
        }

        pub fn as_mut_ptr(&mut self) -> *mut u8 {
            self.map.as_mut_ptr()
        }

        /// Pre-faults one of the huge pages that are up to so many `ahead` of the `used` bytes, and that no other thread
        /// has chosen. Threads that first write to a page together would each clear one. Little is wasted if no more is used.
        pub fn prefault(&self, used: usize, ahead: usize) {
            let end = self.len().min(used + (ahead * HUGE_PAGE).min(used / 8));
            let next = |chosen: usize| chosen.max(used.next_multiple_of(HUGE_PAGE));
            let choose = |chosen| (next(chosen) < end).then(|| next(chosen) + HUGE_PAGE);
            if let Ok(chosen) = self.prefaulted.fetch_update(Relaxed, Relaxed, choose) {
                let _ = self.map.advise_range(Advice::PopulateWrite, next(chosen), HUGE_PAGE);
            }
        }

        fn ask_for_huge_pages(&self) {
            if self.len() >= HUGE_PAGE {
                // Only advice: without huge pages everything still works.
                let _ = self.map.advise(Advice::HugePage);
            }
        }
    }

    /// The kernel aligns a mapping to huge pages only if it is a whole number of them.
    fn rounded(bytes: usize) -> usize {
        bytes.max(1).next_multiple_of(if bytes >= HUGE_PAGE { HUGE_PAGE } else { LARGEST_PAGE })
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::io::{self, ErrorKind};

    /// It is aligned by hand, since an allocator that is asked for this alignment touches every page to zero it.
    const CACHE_LINE: usize = 64;

    pub(crate) struct Pages(Vec<u8>);

    impl Pages {
        pub fn new(bytes: usize) -> io::Result<Pages> {
            let padded = bytemuck::allocation::try_zeroed_vec(bytes.saturating_add(CACHE_LINE));
            padded.map(Pages).map_err(|()| ErrorKind::OutOfMemory.into())
        }

        pub fn resize(&mut self, bytes: usize) -> io::Result<()> {
            let (mut new, kept) = (Pages::new(bytes)?, bytes.min(self.len()));
            let (from, to) = (self.start(), new.start());
            new.0[to..][..kept].copy_from_slice(&self.0[from..][..kept]);
            *self = new;
            Ok(())
        }

        pub fn len(&self) -> usize {
            self.0.len() - CACHE_LINE
        }

        pub fn as_mut_ptr(&mut self) -> *mut u8 {
            self.0.as_mut_ptr().wrapping_add(self.start())
        }

        pub fn prefault(&self, _used: usize, _ahead: usize) {}

        fn start(&self) -> usize {
            self.0.as_ptr().addr().wrapping_neg() % CACHE_LINE
        }
    }
}
