//! Turning the Parquet crate's failures into ours. The crate still panics on some corrupt pages.

use std::{
    cell::Cell,
    io,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

use parquet::errors::ParquetError;

use crate::io::open::failure::{damage, refusal};

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// What `decode` gives, with an error or a panic as damage.
pub fn decoded<T>(decode: impl FnOnce() -> Result<T, ParquetError>) -> io::Result<T> {
    silence_panics_while_decoding();
    IS_DECODING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(false);
    result.unwrap_or(Err(ParquetError::General("corrupt data".into()))).map_err(|cause| match cause {
        ParquetError::NYI(feature) => refusal(format!("it uses a part of Parquet that is not supported ({feature})")),
        cause => damage(format!("the Parquet file is cut off or damaged, and the rest cannot be read ({cause})")),
    })
}

/// A panic is printed before it is caught, and a damaged file would look like a crash. Every other panic still goes to
/// the hook that was there before.
fn silence_panics_while_decoding() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_DECODING.get() {
                earlier_hook(info);
            }
        }));
    });
}
