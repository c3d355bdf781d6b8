//! The pushes on a hitbox, and how weights share them.

use std::hint::select_unpredictable;

/// Where a hitbox would be if it gave way wholly to one that has this weight.
#[derive(Clone, Copy)]
struct Push {
    to: f32,
    weight: f32,
}

/// The two pushes from one direction that count most. A hitbox that stays where it is makes one itself.
#[derive(Clone, Copy)]
pub(super) struct Pressure {
    furthest: Push,
    heaviest: Push,
}

impl Pressure {
    #[inline]
    pub(super) fn none(here: f32, weight: f32) -> Self {
        let own = Push { to: here, weight };
        Self { furthest: own, heaviest: own }
    }

    /// Where the hitbox would be if it gave way to all.
    #[inline]
    pub(super) fn furthest(&self) -> f32 {
        self.furthest.to
    }

    /// Takes in the pressure on a neighbour, in the direction of `sign`. `flush` turns that one's position
    /// into this one's. If all weights `are_equal`, the heaviest push is left as it is.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        other: &Self,
        sign: f32,
        are_equal: bool,
        flush: impl Fn(f32) -> f32,
    ) {
        let furthest = Push { to: flush(other.furthest.to), ..other.furthest };
        if are_equal {
            let is_further = sign * furthest.to > sign * self.furthest.to;
            self.furthest.to = select_unpredictable(is_further, furthest.to, self.furthest.to);
            return;
        }
        if (sign * furthest.to, furthest.weight) > (sign * self.furthest.to, self.furthest.weight) {
            self.furthest = furthest;
        }
        let heaviest = Push { to: flush(other.heaviest.to), ..other.heaviest };
        if (heaviest.weight, sign * heaviest.to) > (self.heaviest.weight, sign * self.heaviest.to) {
            self.heaviest = heaviest;
        }
    }
}

/// Where the weights put a hitbox that is `here`. Each two opposed pushes share what lies between them, in
/// inverse proportion to their weights, and the two that strain most decide.
#[inline]
pub(super) fn balance([up, down]: &[Pressure; 2], here: f32) -> f32 {
    if [up.heaviest, down.furthest, down.heaviest].iter().all(|it| it.weight == up.furthest.weight)
    {
        return up.furthest.to.midpoint(down.furthest.to);
    }
    let (mut most, mut balance) = (0.0, here);
    for up in [up.furthest, up.heaviest] {
        for down in [down.furthest, down.heaviest] {
            let [up_gives, down_gives] = [up, down].map(|push| 1.0 / f64::from(push.weight));
            let excess = f64::from(up.to) - f64::from(down.to);
            let strain = excess / (up_gives + down_gives);
            if strain > most {
                let share = if strain.is_finite() { strain * up_gives } else { excess / 2.0 };
                (most, balance) = (strain, (f64::from(up.to) - share) as f32);
            }
        }
    }
    balance
}
