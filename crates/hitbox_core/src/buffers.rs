//! Work on buffers that are kept from step to step.

/// Empties a buffer for the next step. The room for a burst, as when a level is spawned, is given back.
pub fn recycle<T>(buffer: &mut Vec<T>) {
    let used = buffer.len();
    buffer.clear();
    if buffer.capacity() > 4 * used + 4096 {
        buffer.shrink_to(2 * used);
    }
}

/// Gives a buffer a length, for a caller that will write every item. It keeps old items, which saves writing them twice.
pub fn resize_for_writing<T: Clone>(buffer: &mut Vec<T>, length: usize, any: T) {
    buffer.truncate(length);
    if buffer.capacity() > 4 * length + 4096 {
        buffer.shrink_to(2 * length);
    }
    reserve_sparingly(buffer, length - buffer.len());
    buffer.resize(length, any);
}

/// Adds to a column that lasts as long as its bodies. It grows by an eighth, where doubling could leave half of it unused.
#[inline(always)]
pub fn push_sparingly<T>(column: &mut Vec<T>, value: T) {
    if column.len() == column.capacity() {
        column.reserve_exact(column.len() / 8 + 16);
    }
    column.push(value);
}

/// Makes room for some more, and an eighth on top if it has to grow.
pub fn reserve_sparingly<T>(buffer: &mut Vec<T>, more: usize) {
    if buffer.capacity() - buffer.len() < more {
        buffer.reserve_exact(more + (buffer.len() + more) / 8);
    }
}

/// The positions of the set bits of a word, lowest first.
#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then_some(word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// Sorts some lists of items onto the end of `all`, in O(n) if their `lead`s are spread evenly. A lead must never fall as
/// `order` rises.
///
/// One pass deals the items into about as many buckets, and each bucket is then sorted by itself.
pub fn bucket_sort<T: Copy, K: Ord>(
    lists: &[Vec<T>],
    all: &mut Vec<T>,
    ends: &mut Vec<u32>,
    lead: impl Fn(&T) -> u32,
    order: impl Fn(&T) -> K,
) {
    let leads = lists.iter().flatten().map(&lead);
    let (least, most) = leads.fold((u32::MAX, 0), |(a, b), it| (a.min(it), b.max(it)));
    let Some(&any) = lists.iter().flatten().next() else { return };
    let (known, count) = (all.len(), lists.iter().map(Vec::len).sum());
    reserve_sparingly(all, count);
    all.resize(known + count, any);
    deal(lists, &mut all[known..], ends, [least, most], lead, order);
}

/// The same for one list whose leads are known to be at `most` so much. It replaces what is in `sorted`.
pub(crate) fn bucket_sort_up_to<T: Copy, K: Ord>(
    list: &Vec<T>,
    sorted: &mut Vec<T>,
    ends: &mut Vec<u32>,
    most: u32,
    lead: impl Fn(&T) -> u32,
    order: impl Fn(&T) -> K,
) {
    let Some(&any) = list.first() else { return sorted.clear() };
    resize_for_writing(sorted, list.len(), any);
    deal(std::slice::from_ref(list), sorted, ends, [0, most], lead, order);
}

#[inline(always)]
fn deal<T: Copy, K: Ord>(
    lists: &[Vec<T>],
    sorted: &mut [T],
    ends: &mut Vec<u32>,
    [least, most]: [u32; 2],
    lead: impl Fn(&T) -> u32,
    order: impl Fn(&T) -> K,
) {
    let items = || lists.iter().flatten();
    let span = most - least;
    let shift = (u64::from(span) / sorted.len() as u64 + 1).ilog2();
    let bucket = |item: &T| (u64::from(lead(item) - least) >> shift) as usize;
    ends.clear();
    ends.resize((u64::from(span) >> shift) as usize + 1, 0);
    let ends = &mut ends[..];
    items().for_each(|item| ends[bucket(item)] += 1);
    let mut sum = 0;
    ends.iter_mut().for_each(|count| sum += std::mem::replace(count, sum));
    items().for_each(|item| {
        let next = &mut ends[bucket(item)];
        sorted[*next as usize] = *item;
        *next += 1;
    });
    // Most buckets hold one item or none, so only those with one out of order are looked at.
    let is_out_of_order = |[a, b]: &[T; 2]| order(b) < order(a);
    let mut done = 0;
    while let Some(index) = sorted[done..].array_windows().position(is_out_of_order) {
        let bucket = bucket(&sorted[done + index]);
        let start = bucket.checked_sub(1).map_or(0, |before| ends[before]);
        done = ends[bucket] as usize;
        sorted[start as usize..done].sort_unstable_by_key(&order);
    }
}
