//! The pairs of a crowd that are two [`Upright`]s, which one formula separates whatever their shapes.
//!
//! The links are cut into *strips* by place. Strips that are not neighbours share no hitbox, so a sweep takes the even ones side by
//! side and then the odd ones, with the same bits on any number of threads. Within a strip, a [`Batch`] holds four links that share no
//! hitbox, and the result is that of taking them one by one.

use std::{
    ops::Range,
    sync::atomic::{AtomicBool, Ordering},
};

use glam::{Vec3A, Vec4};

use super::{
    batch::{Batch, LANES, Linkable, Motion},
    contact::Footing,
};
use crate::{
    buffers::recycle,
    crowd::Groups,
    pair::Upright,
    threads::{Threads, runs, share},
};

/// A strip has at least this many links, unless it is the last. A push gets through at most two strips in a sweep, so with
/// fewer a crowd would overlap more.
const STRIP: usize = 4096;

#[derive(Default)]
struct Strip {
    /// The places of the lower ends of its links. Its batches count from the first of them.
    lows: Range<usize>,
    /// The place after the highest of their ends.
    end: usize,
    /// For each hitbox, the first batch that is after all of its links so far.
    ready: Vec<u32>,
    link_count: usize,
    /// The links of each batch, and their number. The spare lanes link a hitbox with itself.
    links: Vec<[[u32; 2]; LANES]>,
    sizes: Vec<u8>,
    batches: Vec<Batch>,
}

/// What tells whether a push could bring two hitboxes together.
#[derive(Clone, Copy)]
struct Reach {
    center: Vec3A,
    /// The core, and in `w` the radius with the margin. That is NaN for a hitbox that cannot be linked.
    extent: Vec4,
}

impl Reach {
    const NONE: Self = Self { center: Vec3A::ZERO, extent: Vec4::NAN };

    fn is_none(&self) -> bool {
        self.extent.w.is_nan()
    }
}

/// A hitbox. It can be linked if it has a `shape`, which is where its move began.
pub(super) struct Offer {
    pub(super) shape: Option<Upright>,
    pub(super) motion: Motion,
    pub(super) inverse_mass: f32,
    pub(super) margin: f32,
    pub(super) footing: Option<Footing>,
}

/// Lists the links that some pairs of members make: the places of the two ends of each, the lower first.
#[inline(never)]
fn find_links(pairs: &[[u32; 2]], places: &[u32], reaches: &[Reach], found: &mut Vec<[u32; 2]>) {
    found.resize(pairs.len(), [0; 2]);
    let (links, mut count) = (&mut found[..], 0);
    for pair in pairs {
        let [a, b] = [places[pair[0] as usize], places[pair[1] as usize]];
        let [own, other] = [&reaches[a as usize], &reaches[b as usize]];
        // Their boxes are near, but round corners may still keep them out of reach.
        let extent = own.extent + other.extent;
        let gaps = (own.center - other.center).abs() - Vec3A::from_vec4(extent);
        links[count] = [a.min(b), a.max(b)];
        count += usize::from(gaps.max(Vec3A::ZERO).length_squared() <= extent.w * extent.w);
    }
    found.truncate(count);
}

#[derive(Default)]
pub(super) struct Links {
    /// These four are by place. They are left over unless the island is a crowd.
    pub(super) motions: Vec<Motion>,
    bodies: Vec<Linkable>,
    footings: Vec<Option<Footing>>,
    reaches: Vec<Reach>,
    /// The links of each run of pairs.
    found: Vec<Vec<[u32; 2]>>,
    /// The links by their higher ends, and then those ends by the lower.
    lows: Groups<[u32; 2]>,
    highs: Groups<u32>,
    /// Those beyond the ones in use are left over.
    strips: Vec<Strip>,
    strips_in_use: usize,
    /// Whether all its hitboxes are 2D.
    pub(super) is_2d: bool,
}

impl Links {
    pub(super) fn clear(&mut self) {
        self.strips_in_use = 0;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.strips_in_use == 0
    }

    /// Whether they have so many strips that a push needs a further sweep to get as far.
    pub(super) fn are_vast(&self) -> bool {
        self.strips_in_use > 4
    }

    /// Takes in what is offered for each of so many places.
    #[inline(always)]
    pub(super) fn take_in(
        &mut self,
        count: usize,
        threads: Threads,
        offer: impl Fn(usize) -> Offer + Sync,
    ) {
        let Self { motions, bodies, footings, reaches, .. } = self;
        motions.resize(count, Motion::default());
        bodies.resize(count, Linkable::default());
        footings.resize(count, None);
        reaches.resize(count, Reach::NONE);
        let (length, helpers) = runs(count);
        let lists = motions.chunks_mut(length).zip(bodies.chunks_mut(length));
        let lists = lists.zip(footings.chunks_mut(length).zip(reaches.chunks_mut(length)));
        share(
            threads,
            lists.enumerate(),
            helpers,
            |(run, ((motions, bodies), (footings, reaches)))| {
                let lists = motions.iter_mut().zip(bodies).zip(footings.iter_mut().zip(reaches));
                for (place, ((motion, body), (footing, reach))) in (run * length..).zip(lists) {
                    let offer = offer(place);
                    (*motion, *footing, *reach) = (offer.motion, offer.footing, Reach::NONE);
                    *body = offer
                        .shape
                        .map_or(Linkable::default(), |it| Linkable::new(&it, offer.inverse_mass));
                    if let Some(shape) = offer.shape {
                        reach.center = shape.center + Vec3A::from_vec4(motion.moved);
                        reach.extent = shape.core.extend(shape.radius + offer.margin);
                    }
                }
            },
        );
    }

    /// Links those of some `pairs` of members that it can, and lists the `others`. `places` leads from a member to its hitbox.
    pub(super) fn build(
        &mut self,
        pairs: &[[u32; 2]],
        places: &[u32],
        others: &mut Vec<[u32; 2]>,
        threads: Threads,
    ) {
        // A pair is a third of the work of a body.
        let (reaches, (length, helpers)) = (&self.reaches[..], runs(pairs.len() / 3));
        self.found.resize_with(pairs.len().div_ceil(3 * length), Vec::new);
        let jobs = pairs.chunks(3 * length).zip(&mut self.found);
        share(threads, jobs, helpers, |(pairs, found)| find_links(pairs, places, reaches, found));
        if reaches.iter().any(Reach::is_none) {
            let is_unlinked = |&index: &u32| reaches[places[index as usize] as usize].is_none();
            others.extend(pairs.iter().filter(|pair| pair.iter().any(is_unlinked)));
        }
        let found = self.found.iter().flatten();
        // Dealing them by the higher end first leaves each group of those in order.
        self.lows.fill(reaches.len(), found.map(|&[low, high]| (high, [low, high])));
        self.highs.fill(reaches.len(), self.lows.all().iter().map(|&[low, high]| (low, high)));
        self.cut_into_strips();

        let Self { bodies, footings, highs, strips, strips_in_use, .. } = self;
        let has_walkers = footings.iter().any(Option::is_some);
        let strips = strips[..*strips_in_use].iter_mut();
        share(threads, strips, strips_in_use.saturating_sub(1), |strip| {
            let first = strip.lows.start;
            strip.fill(highs, &bodies[first..], has_walkers.then(|| &footings[first..]));
        });
    }

    /// A strip extends past every hitbox that the one before it links to, so strips two apart share no hitbox.
    fn cut_into_strips(&mut self) {
        let (count, mut first, mut reached) = (self.reaches.len(), 0, 0);
        while first < count {
            let (mut low, mut links, mut end) = (first, 0, first);
            for highs in self.highs.range(first..count) {
                if links >= STRIP && low >= reached {
                    break;
                }
                end = highs.last().map_or(end, |&high| end.max(high as usize + 1));
                (low, links) = (low + 1, links + highs.len());
            }
            if links > 0 {
                if self.strips_in_use == self.strips.len() {
                    self.strips.push(Strip::default());
                }
                let strip = &mut self.strips[self.strips_in_use];
                (strip.lows, strip.end, strip.link_count) = (first..low, end, links);
                self.strips_in_use += 1;
            }
            (first, reached) = (low, end);
        }
    }

    /// Separates each pair once, and returns whether any had to be. If they are to `GIVE_UP`, each of two first gives up its own
    /// advance on the other.
    pub(super) fn sweep<const GIVE_UP: bool>(&mut self, backwards: bool, threads: Threads) -> bool {
        let Self { motions, footings, strips, strips_in_use, is_2d, .. } = self;
        let any = AtomicBool::new(false);
        for parity in if backwards { [1, 0] } else { [0, 1] } {
            let strips = strips[..*strips_in_use].iter().skip(parity).step_by(2);
            let (helpers, mut rest, mut taken) =
                (strips.len().saturating_sub(1), &mut motions[..], 0);
            let jobs = strips.map(|strip| {
                let own = rest.split_off_mut(..strip.end - taken).expect("strips are in order");
                let skipped = strip.lows.start - std::mem::replace(&mut taken, strip.end);
                (strip, &mut own[skipped..])
            });
            share(threads, jobs, helpers, |(strip, motions)| {
                let footings = &footings[strip.lows.start..];
                let has_pushed = match is_2d {
                    true => strip.sweep::<GIVE_UP, true>(backwards, motions, footings),
                    false => strip.sweep::<GIVE_UP, false>(backwards, motions, footings),
                };
                any.fetch_or(has_pushed, Ordering::Relaxed);
            });
        }
        any.into_inner()
    }

    pub(super) fn depths(&self) -> impl Iterator<Item = f64> {
        self.strips[..self.strips_in_use].iter().flat_map(move |strip| {
            let first = strip.lows.start;
            let footings = &self.footings[first..];
            let depths =
                strip.batches.iter().map(move |it| it.depths(&self.motions[first..], footings));
            depths.flat_map(|depths| depths.as_dvec4().to_array())
        })
    }
}

impl Strip {
    /// Puts each link in the first batch that has room and comes after the earlier links of its ends. The lists begin at the
    /// strip's first place.
    fn fill(
        &mut self,
        highs: &Groups<u32>,
        bodies: &[Linkable],
        footings: Option<&[Option<Footing>]>,
    ) {
        let first = self.lows.start;
        self.ready.clear();
        self.ready.resize(self.end.max(self.lows.end) - first, 0);
        // At worst, each link has a batch to itself.
        self.sizes.clear();
        self.sizes.resize(self.link_count + 1, 0);
        recycle(&mut self.links);
        let (ready, sizes, links) = (&mut self.ready[..], &mut self.sizes[..], &mut self.links);
        let mut open = 0;
        for (low, highs) in highs.range(self.lows.clone()).enumerate() {
            let mut earliest = ready[low] as usize;
            for high in highs.iter().map(|&it| it as usize - first) {
                let mut batch = earliest.max(ready[high] as usize).max(open);
                while usize::from(sizes[batch]) >= LANES {
                    open += usize::from(open == batch);
                    batch += 1;
                }
                if batch >= links.len() {
                    links.push(Default::default());
                }
                links[batch][usize::from(sizes[batch])] = [high as u32, low as u32];
                sizes[batch] += 1;
                earliest = batch + 1;
                ready[high] = earliest as u32;
            }
        }
        recycle(&mut self.batches);
        if self.batches.capacity() < self.links.len() {
            self.batches.reserve_exact(self.links.len() + self.links.len() / 8);
        }
        self.batches.extend(self.links.iter().map(|&it| Batch::new(it, bodies, footings)));
    }

    /// Returns whether any pair had to be separated. The lists begin at the strip's first place.
    fn sweep<const GIVE_UP: bool, const IS_2D: bool>(
        &self,
        backwards: bool,
        motions: &mut [Motion],
        footings: &[Option<Footing>],
    ) -> bool {
        let mut has_pushed = false;
        if backwards {
            for batch in self.batches.iter().rev() {
                has_pushed |= batch.separate::<GIVE_UP, IS_2D>(motions, footings);
            }
        } else {
            for batch in &self.batches {
                has_pushed |= batch.separate::<GIVE_UP, IS_2D>(motions, footings);
            }
        }
        has_pushed
    }
}
