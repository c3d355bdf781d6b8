//! Finds the faults in a bot's path, from its positions and the level's triangles alone.
//!
//! The rules are the same for every engine. None asks a bot to touch the level, to climb a stair or
//! to keep its ground, so padding is no fault, and nor is a lack of stairs or snapping.

use bevy::math::DVec3;

use super::{
    controller::{SNAP, STEP_UP},
    geometry::{HALF_SIZE, Surface},
    play::Move,
};

/// How deep a capsule may end in a triangle. All lengths are in metres.
const MAX_DEPTH: f64 = 0.01;
/// How much further than asked a bot may go. It is well over any padding, together with the 2 cm
/// that Jolt moves forward on a stair.
const LEAP_ALLOWANCE: f64 = 0.1;
/// The shortest move back and forth that is a tremble.
const TREMBLE: f64 = 0.001;
/// The shortest move back and forth that is a shake.
const SHAKE: f64 = 0.02;
/// Shaking is judged over this many steps with one input.
const SHAKE_STEPS: usize = 12;
/// How often a bot must turn back in those steps. One bounce out of a corner is not a shake.
const SHAKE_REVERSALS: usize = 5;
/// A bot stalls if it makes less than this share of its move.
const STALL_SHARE: f64 = 0.25;
/// Open floor has nothing but itself this near the capsule. It is well over any padding.
const OPEN_MARGIN: f64 = 0.1;
/// The steepest open floor, in degrees. On a steeper one, sliding may rightly slow a bot.
const OPEN_SLOPE: f64 = 20.0;
/// How far a corner of a triangle may be from a plane, and still lie in it.
const FLATNESS: f64 = 0.001;
/// A fault within this many steps of the last of its kind is the same one going on.
const EPISODE_STEPS: usize = 30;
/// The triangles near a path are gathered for this many steps at a time. It only affects speed.
const BATCH_STEPS: usize = 30;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
    /// The centre of the capsule passed through a triangle.
    Through,
    /// The capsule ended deeper than `MAX_DEPTH` in a triangle.
    Inside,
    /// The bot went further than its move, a slope, a stair and a snap explain.
    Leapt,
    /// With one input held, the bot went back and forth by over `SHAKE`.
    Shook,
    /// With one input held, the bot went back and forth by over `TREMBLE`, but did not shake.
    Trembled,
    /// The bot all but stopped on a flat, open floor.
    Stalled,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Through, Self::Inside, Self::Leapt, Self::Shook, Self::Trembled, Self::Stalled];
}

/// Gives each fault's kind and first step.
pub fn faults(level: &Surface, path: &[Move]) -> Vec<(Kind, usize)> {
    let (mut faults, mut last_seen) = (Vec::new(), [None; Kind::ALL.len()]);
    for (batch, moves) in path.chunks(BATCH_STEPS).enumerate() {
        let surface = surroundings(level, moves);
        for (step, it) in (batch * BATCH_STEPS..).zip(moves) {
            let so_far = &path[..=step];
            let has = |kind: &Kind| match kind {
                Kind::Through => passes_through(&surface, it),
                Kind::Inside => surface.depth(it.to) > MAX_DEPTH,
                Kind::Leapt => leaps(it),
                Kind::Shook => shakes(so_far, SHAKE),
                Kind::Trembled => shakes(so_far, TREMBLE) && !shakes_near(path, step),
                Kind::Stalled => stalls(&surface, it),
            };
            for kind in Kind::ALL.into_iter().filter(has) {
                let last = last_seen[kind as usize].replace(step);
                if last.is_none_or(|last| step - last > EPISODE_STEPS) {
                    faults.push((kind, step));
                }
            }
        }
    }
    faults
}

/// The triangles that these moves could come near.
fn surroundings(level: &Surface, moves: &[Move]) -> Surface {
    let points = || moves.iter().flat_map(|it| [it.from, it.from + it.asked, it.to]);
    let reach = HALF_SIZE + f64::from(STEP_UP) + OPEN_MARGIN;
    let (min, max) = (points().fold(DVec3::MAX, DVec3::min), points().fold(DVec3::MIN, DVec3::max));
    Surface(level.within(min - reach, max + reach).copied().collect())
}

/// A bot may have gone round an edge that the straight line cuts, so some bent paths are tried too.
fn passes_through(surface: &Surface, &Move { from, asked, to, .. }: &Move) -> bool {
    let bends = [from, from + asked, from.with_x(to.x), from.with_y(to.y), from.with_z(to.z)];
    let late_bends = [to.with_x(from.x), to.with_y(from.y), to.with_z(from.z)];
    let is_blocked = |bend| surface.is_crossed_by(from, bend) || surface.is_crossed_by(bend, to);
    bends.into_iter().chain(late_bends).all(is_blocked)
}

/// Sliding may turn all of a move sideways, and the steepest floor rises as far as it runs.
fn leaps(it: &Move) -> bool {
    let (made, run) = (it.made(), it.asked.with_y(0.0).length());
    let highest = it.asked.y.max(0.0) + run + f64::from(STEP_UP);
    let lowest = it.asked.y.min(0.0) - run - f64::from(SNAP);
    let excess = [made.with_y(0.0).length() - it.asked.length(), made.y - highest, lowest - made.y];
    !made.is_finite() || excess.iter().any(|&excess| excess > LEAP_ALLOWANCE)
}

/// Whether the path ends with a bot that goes back and forth by over `size`, and gets nowhere.
fn shakes(path: &[Move], size: f64) -> bool {
    let Some(moves) = path.last_chunk::<SHAKE_STEPS>() else { return false };
    let is_reversal = |pair: &&[Move]| {
        let (first, second) = (pair[0].made(), pair[1].made());
        // The second move turns by over 120 degrees.
        first.length().min(second.length()) > size
            && first.dot(second) < -0.5 * first.length() * second.length()
    };
    let travel: f64 = moves.iter().map(|it| it.made().length()).sum();
    moves.iter().all(|it| it.input == moves[0].input && !it.input.jump)
        && moves[0].from.distance(moves[SHAKE_STEPS - 1].to) < travel / 2.0
        && moves.windows(2).filter(is_reversal).count() >= SHAKE_REVERSALS
}

/// Whether the bot shakes at about this step. A shake is also a tremble, but should count once.
fn shakes_near(path: &[Move], step: usize) -> bool {
    let steps = step.saturating_sub(SHAKE_STEPS)..path.len().min(step + SHAKE_STEPS);
    steps.into_iter().any(|step| shakes(&path[..=step], SHAKE))
}

fn stalls(surface: &Surface, it: &Move) -> bool {
    let run = it.asked.with_y(0.0);
    // A landing or a jump may rightly take up most of a move.
    it.asked.y.abs() < run.length()
        && it.made().dot(run) < STALL_SHARE * run.length_squared()
        && is_open_floor(surface, it.from, run)
}

/// Whether a bot is over one gentle plane for the whole of a run, and near nothing else.
fn is_open_floor(surface: &Surface, from: DVec3, run: DVec3) -> bool {
    let Some((floor, _)) = surface.near(from, OPEN_MARGIN).next() else { return false };
    if floor.normal.y.abs() < OPEN_SLOPE.to_radians().cos() {
        return false;
    }
    let along_floor = run.with_y(-floor.normal.dot(run) / floor.normal.y);
    [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().all(|share| {
        let centre = from + along_floor * share;
        let near = || surface.near(centre, OPEN_MARGIN).map(|(triangle, _)| triangle);
        near().flat_map(|it| it.corners).all(|corner| floor.height_of(corner).abs() < FLATNESS)
            && near().any(|it| it.is_under(centre))
            && floor.height_of(centre) * floor.normal.y > 0.0
    })
}

#[cfg(test)]
mod tests;
