//! Swings and ricochets agree with their motion sampled finely, and measured by the oracle.

use std::f32::consts::PI;

use fastrand::Rng;

use crate::{
    oracle::{Form, Posed, gap},
    scene::*,
};

const SAMPLES: u32 = 300;

/// How far from touching two shapes may be that are said to. They are some units across.
const TOLERANCE: f64 = 2e-3;

struct Fight {
    s: Scene,
    rng: Rng,
    is_2d: bool,
}

impl Fight {
    fn new(seed: u64) -> Self {
        println!("seed {seed}");
        Self { s: Scene::default(), rng: Rng::with_seed(seed), is_2d: seed.is_multiple_of(2) }
    }

    fn vector(&mut self, reach: f32) -> Vec3 {
        let vector = (vec3(self.rng.f32(), self.rng.f32(), self.rng.f32()) * 2.0 - 1.0) * reach;
        if self.is_2d { vector.with_z(0.0) } else { vector }
    }

    /// It turns by less than half a turn.
    fn pose(&mut self, reach: f32) -> Transform {
        let axis = if self.is_2d { Vec3::Z } else { self.vector(1.0).normalize() };
        let rotation = Quat::from_axis_angle(axis, (self.rng.f32() * 2.0 - 1.0) * 0.95 * PI);
        Transform::from_translation(self.vector(reach)).with_rotation(rotation)
    }

    fn form(&mut self, size: f32) -> Form {
        let [thin, long] = [0.1 * size, size].map(|most| 0.05 + most * self.rng.f32());
        match self.rng.u8(..4) {
            0 => Form::Box(vec3(2.0 * long, thin, if self.is_2d { 0.0 } else { long })),
            1 => Form::Ball(thin + long / 4.0),
            2 => Form::Capsule(thin, 2.0 * long),
            _ if self.is_2d => {
                Form::Hull(vec![vec2(-thin, 0.0), vec2(long, -thin), vec2(0.0, long)])
            }
            _ => Form::Polytope(Vec::from_iter((0..6).map(|_| self.vector(long + 0.5)))),
        }
    }

    fn spawn(&mut self, Posed { form, pose }: &Posed, with: impl Bundle) -> Entity {
        self.s.world().spawn((form.hitbox(self.is_2d), *pose, with)).id()
    }

    /// A chain of entities, each with its poses before and after the step. The last has the hitbox.
    fn swinger(&mut self, size: f32) -> Swinger {
        let (form, mut links) = (self.form(size), Vec::<(Entity, [Transform; 2])>::new());
        for _ in 0..self.rng.u8(1..4) {
            let (from, by) = (self.pose(4.0), self.pose(2.0));
            let to = if self.rng.u8(..4) == 0 { from } else { from * by };
            let mut link = self.s.world().spawn(from);
            if let Some(&(parent, _)) = links.last() {
                link.insert(ChildOf(parent));
            }
            links.push((link.id(), [from, to]));
        }
        let entity = links.last().unwrap().0;
        self.s.edit(entity).insert((form.hitbox(self.is_2d), SweptRotation));
        Swinger { entity, form, links }
    }

    /// Checks the start, if any, of two that were apart against their gap at each time. Returns whether they met.
    #[track_caller]
    fn check(&self, [own, other]: [Entity; 2], gap_at: impl Fn(f32) -> f64) -> bool {
        let hit = self.s.starts_of(own).into_iter().find(|hit| hit.other == other);
        let clear_until = hit.map_or(1.0, |hit| hit.fraction);
        for time in (0..=SAMPLES).map(|it| clear_until * it as f32 / SAMPLES as f32) {
            assert!(gap_at(time) > -TOLERANCE, "{} at {time}, and {hit:?}", gap_at(time));
        }
        assert!(hit.is_none_or(|hit| gap_at(hit.fraction) < TOLERANCE), "{hit:?}");
        hit.is_some()
    }
}

struct Swinger {
    entity: Entity,
    form: Form,
    links: Vec<(Entity, [Transform; 2])>,
}

impl Swinger {
    fn at(&self, time: f32) -> Posed {
        let links = self.links.iter().map(|(_, [from, to])| {
            let rotation = from.rotation.as_dquat().slerp(to.rotation.as_dquat(), time.into());
            Transform::from_translation(from.translation.lerp(to.translation, time))
                .with_rotation(rotation.as_quat())
        });
        Posed { form: self.form.clone(), pose: links.reduce(|all, it| all * it).unwrap() }
    }
}

#[test]
fn a_swing_hits_what_its_sampled_motion_does_at_the_same_time_and_in_order() {
    let mut met = 0;
    for seed in 0..seeds(40) {
        let mut f = Fight::new(seed);
        let sword = f.swinger(8.0);
        let mut others = Vec::from_iter((0..3).map(|_| f.swinger(4.0)));
        for _ in 0..6 {
            let (form, nudge, time) = (f.form(2.0), f.pose(3.0), f.rng.f32());
            let pose = sword.at(time).pose * nudge;
            let entity = f.spawn(&Posed { form: form.clone(), pose }, ());
            others.push(Swinger { entity, form, links: vec![(entity, [pose; 2])] });
        }
        f.s.step();
        for &(link, [_, to]) in others.iter().chain([&sword]).flat_map(|it| &it.links) {
            f.s.edit(link).insert(to);
        }
        assert!(f.s.step().starts_of(sword.entity).is_sorted_by_key(|hit| hit.fraction));
        for other in &others {
            let gap_at = |time| gap(&sword.at(time), &other.at(time), f.is_2d);
            met +=
                u64::from(gap_at(0.0) > TOLERANCE && f.check([sword.entity, other.entity], gap_at));
        }
    }
    assert!(met > seeds(40), "{met}");
}

/// Half the width of the room.
const ROOM: f32 = 12.0;

impl Fight {
    /// Walls around the origin, and some solids between them.
    fn room(&mut self) -> Vec<(Entity, Posed)> {
        let axes = &Vec3::AXES[..if self.is_2d { 2 } else { 3 }];
        let mut solids = Vec::from_iter(axes.iter().flat_map(|&axis| {
            let wall = Form::Box((1.0 - axis) * 3.0 * ROOM + axis * 0.01);
            [ROOM, -ROOM].map(|side| wall.at(axis * side))
        }));
        solids.extend((0..6).map(|_| Posed { form: self.form(6.0), pose: self.pose(ROOM) }));
        solids.into_iter().map(|solid| (self.spawn(&solid, Solid::Static), solid)).collect()
    }
}

/// Where a shot is at a time, by the bounces that it was told of.
fn flown(start: Vec3, by: Vec3, bounces: &[BounceEvent], time: f32) -> Vec3 {
    let (mut at, mut velocity, mut since) = (start, by, 0.0);
    for bounce in bounces.iter().take_while(|it| it.fraction <= time) {
        at += velocity * (bounce.fraction - since);
        (velocity, since) = (bounce.direction * by.length(), bounce.fraction);
    }
    at + velocity * (time - since)
}

#[test]
fn a_ricochet_is_mirrored_where_it_touches_and_hits_what_its_sampled_path_does() {
    let (mut met, mut bounced) = (0, 0);
    for seed in 0..seeds(24) {
        let mut f = Fight::new(seed);
        let (solids, shot, is_2d) =
            (f.room(), Posed { form: f.form(1.0), pose: f.pose(0.0) }, f.is_2d);
        let gap_to = |other: &Posed, at| {
            gap(&Posed { pose: shot.pose.with_translation(at), ..shot.clone() }, other, is_2d)
        };
        let mut starts = std::iter::repeat_with(|| f.vector(ROOM));
        let start = starts.find(|&at| solids.iter().all(|it| gap_to(&it.1, at) > 0.1)).unwrap();
        let targets = [(); 6].map(|()| Posed { form: f.form(6.0), pose: f.pose(ROOM) });
        let targets = targets.map(|target| (f.spawn(&target, ()), target));
        let by = f.vector(80.0);
        let moved = Posed { pose: shot.pose.with_translation(start + by), ..shot.clone() };
        let entity = f.spawn(&moved, (Bounce, SweptFrom(start)));
        if f.rng.bool() {
            f.s.edit(entity).insert(Solid::Dynamic);
        }

        let end = f.s.step().edit(entity).get::<Transform>().unwrap().translation;
        let at = |time| flown(start, by, &f.s.bounces, time);
        assert!(f64::from(end.distance(at(1.0))) < TOLERANCE, "{end} {}", at(1.0));
        for time in (0..=SAMPLES).map(|it| it as f32 / SAMPLES as f32) {
            assert!(solids.iter().all(|it| gap_to(&it.1, at(time)) > -TOLERANCE), "{time}");
        }
        let mut direction = by.normalize();
        for bounce in &f.s.bounces {
            let solid = &solids.iter().find(|it| it.0 == bounce.other).unwrap().1;
            // Only along the true normal does the gap grow as fast as the shot moves.
            for away in [0.0, 0.01, 1.0] {
                let gap = gap_to(solid, at(bounce.fraction) + away * bounce.normal);
                assert!((gap - f64::from(away)).abs() < TOLERANCE, "{gap} {bounce:?}");
            }
            assert!(bounce.direction.abs_diff_eq(direction.reflect(bounce.normal), 1e-4));
            (direction, bounced) = (bounce.direction, bounced + 1);
        }
        for (other, target) in &targets {
            let gap_at = |time| gap_to(target, at(time));
            met += u64::from(gap_at(0.0) > TOLERANCE && f.check([entity, *other], gap_at));
        }
    }
    assert!(met > seeds(24) / 2 && bounced > 3 * seeds(24), "{met} {bounced}");
}

#[test]
fn a_ricochet_never_leaves_its_room() {
    for seed in 0..seeds(8) {
        let mut f = Fight::new(seed);
        let (solids, is_2d) = (f.room(), f.is_2d);
        let mut shots = Vec::new();
        while shots.len() < 8 {
            let shot = Posed { form: f.form(0.5), pose: f.pose(ROOM) };
            if solids.iter().all(|it| gap(&shot, &it.1, is_2d) > 0.0) {
                let speed = 2_f32.powi(f.rng.i32(0..9));
                shots.push((f.spawn(&shot, Bounce), f.vector(speed)));
            }
        }
        f.s.step();
        for _ in 0..100 {
            for &(shot, velocity) in &shots {
                f.s.edit(shot).get_mut::<Transform>().unwrap().translation += velocity;
            }
            f.s.step();
            for (shot, velocity) in &mut shots {
                let bounce = f.s.bounces.iter().rfind(|it| it.entity == *shot);
                *velocity = bounce.map_or(*velocity, |it| it.direction * velocity.length());
                let bounds = f.s.bounds(*shot);
                let reach = bounds.min.abs().max(bounds.max.abs());
                assert!(reach.xy().max_element() <= ROOM && (is_2d || reach.z <= ROOM), "{reach}");
            }
        }
    }
}
