//! Tidying up when Ctrl-C or a plain `kill` ends the program. Most commands leave nothing behind in any case.

/// Runs `tidy` at the signal, and then lets the signal end the program as it would have.
#[cfg(unix)]
pub fn on_interrupt(tidy: impl FnOnce() + Send + 'static) {
    use signal_hook::{
        consts::{SIGINT, SIGTERM},
        iterator::Signals,
        low_level::emulate_default_handler,
    };

    // Without a handler the work is still done right, so a failure here stops nothing.
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
    let _ = std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            tidy();
            let _ = emulate_default_handler(signal);
        }
    });
}

#[cfg(not(unix))]
pub fn on_interrupt(_: impl FnOnce() + Send + 'static) {}
