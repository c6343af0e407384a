//! What this process holds, for finding leaks.

#[derive(Clone, Copy)]
pub struct Usage {
    pub threads: usize,
    pub open_files: usize,
    /// Allocated and not yet freed, by any library.
    pub heap_kb: usize,
    resident_kb: usize,
}

#[expect(unsafe_code, reason = "only the C library knows what is allocated")]
unsafe extern "C" {
    /// Ten counts, of which the fifth and the eighth are the bytes in use.
    safe fn mallinfo2() -> Counts;
}

#[repr(C)]
struct Counts([usize; 10]);

impl Usage {
    pub fn now() -> Self {
        let count = |folder| std::fs::read_dir(folder).unwrap().count();
        let (status, Counts(heap)) = (std::fs::read_to_string("/proc/self/status").unwrap(), mallinfo2());
        let resident = status.split_whitespace().skip_while(|word| *word != "VmRSS:").nth(1).unwrap();
        Self {
            threads: count("/proc/self/task"),
            open_files: count("/proc/self/fd"),
            heap_kb: (heap[4] + heap[7]) / 1_000,
            resident_kb: resident.parse().unwrap(),
        }
    }

    /// Asserts that the process holds no more than it did then, but for some of the heap.
    #[track_caller]
    pub fn assert_kept(self, what: &str, slack_kb: usize) {
        // A thread that has been joined is listed for a moment longer.
        let mut now = Self::now();
        for _ in 0..100 {
            if now.threads > self.threads {
                std::thread::sleep(std::time::Duration::from_millis(50));
                now = Self::now();
            }
        }
        println!("{what}: {self}, and then {now}");
        assert!(
            now.threads <= self.threads && now.open_files <= self.open_files && now.heap_kb <= self.heap_kb + slack_kb,
            "{what} leaked"
        );
    }
}

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { threads, open_files, heap_kb, resident_kb } = self;
        write!(f, "{threads} threads, {open_files} open files, {heap_kb} kB allocated, {resident_kb} kB resident")
    }
}
