//! Buffers that are kept from step to step.

/// Empties a buffer for the next step. The room for a burst, as when a level is spawned, is given back.
pub(crate) fn recycle<T>(buffer: &mut Vec<T>) {
    let used = buffer.len();
    buffer.clear();
    if buffer.capacity() > 4 * used + 4096 {
        buffer.shrink_to(2 * used);
    }
}
