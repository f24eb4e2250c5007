//! The browser's host answers any packets. Each line is a packet, with tabs for its own line ends.

#![no_main]
#![allow(dead_code, unused_imports, reason = "only the browser's part of the command is used")]

#[path = "../../crates/herschel-cli/src/editor/mod.rs"]
mod editor;

#[path = "../../crates/herschel-cli/src/web"]
mod web {
    mod download;
    pub mod host;
    mod protocol;
}

/// Stand-ins for captions, since the real ones would bring the whole command with them.
mod report {
    pub mod facts {
        pub use {
            caption as kind, caption as line, caption as rule, remark as discovery, remark as left_out,
        };

        pub fn caption<T>(_: T) -> String {
            String::new()
        }

        pub fn remark<T>(_: T) -> Option<String> {
            None
        }
    }
}

use herschel::{Options, ReadOptions, Theme};
use std::sync::Arc;
use std::time::{Duration, Instant};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut later = ReadOptions::default();
    later.memory = 1 << 20;
    let setup = editor::Setup {
        reading: later.parse("", "b2o$2o$bo!").unwrap(),
        path: None,
        theme: Theme::Dark,
        options: Options::default().threads(1).memory(64 << 20),
        later,
        skip: 0u32.into(),
        is_running: false,
    };
    let (mut host, mut clock) = (web::host::Host::new(setup, false, Arc::new(|| {})), Instant::now());
    host.hear(br#"{"surface":{"width":96,"height":64,"density":1,"isDark":true,"isCalm":false}}"#);
    for line in bytes.split(|&byte| byte == b'\n') {
        host.hear(&Vec::from_iter(line.iter().map(|&byte| if byte == b'\t' { b'\n' } else { byte })));
        std::thread::yield_now();
        clock += Duration::from_millis(40);
        host.packets(clock);
        host.hear(br#""seen""#);
    }
});
